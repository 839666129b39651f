# Plays the imported files, and saves a sheet of pictures for each in the folder that follows `--`.
extends SceneTree

const CELL_PX := 300
const COLUMNS := 6
const BORROWED := ["Idle", "Walking_A", "Running_A", "1H_Melee_Attack_Chop", "Cheer", "Sit_Floor_Idle"]

var view := SubViewport.new()
var camera := Camera3D.new()
var caption := Label.new()
var cells: Array[Image] = []


func _initialize() -> void:
	set_the_stage()
	await process_frame
	for file in ["warrior", "gnome"]:
		await play_own_clips(file)
		await play_borrowed_clips(file)
	await play_sprites()
	quit()


func set_the_stage() -> void:
	view.size = Vector2i(CELL_PX, CELL_PX)
	view.msaa_3d = Viewport.MSAA_4X
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	camera.fov = 26
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color(0.55, 0.65, 0.7)
	# Metal shows what it reflects, so there is a sky.
	camera.environment.sky = Sky.new()
	camera.environment.sky.sky_material = ProceduralSkyMaterial.new()
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_SKY
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-35, 20, 0)
	caption.modulate = Color.BLACK
	for node in [camera, sun, caption]:
		view.add_child(node)
	root.add_child(view)


func show_figure(file: String) -> Node3D:
	var figure: Node3D = load("res://%s.glb" % file).instantiate()
	view.add_child(figure)
	var height_m: float = figure.find_children("*", "MeshInstance3D").map(func(it): return it.get_aabb().end.y).max()
	camera.look_at_from_position(height_m * Vector3(1.4, 0.9, 2.6), height_m * Vector3(0, 0.55, 0))
	return figure


func take_picture(words: String) -> void:
	caption.text = words
	await process_frame
	await RenderingServer.frame_post_draw
	cells.append(view.get_texture().get_image())


func take_clip(player: AnimationPlayer, clip: String) -> void:
	var animation := player.get_animation(clip)
	player.play(clip)
	player.seek(0.4 * animation.length, true)
	player.pause()
	await take_picture(clip + ("" if animation.loop_mode == Animation.LOOP_NONE else " (loops)"))


func save_sheet(file: String) -> void:
	var rows := ceili(cells.size() / float(COLUMNS))
	var sheet := Image.create(COLUMNS * CELL_PX, rows * CELL_PX, false, cells[0].get_format())
	for index in cells.size():
		var corner := CELL_PX * Vector2i(index % COLUMNS, floori(index / float(COLUMNS)))
		sheet.blit_rect(cells[index], Rect2i(Vector2i.ZERO, view.size), corner)
	sheet.save_png(OS.get_cmdline_user_args()[0].path_join(file + ".png"))
	cells.clear()


func play_own_clips(file: String) -> void:
	var figure := show_figure(file)
	var player: AnimationPlayer = figure.get_node("AnimationPlayer")
	for clip in player.get_animation_list():
		await take_clip(player, clip)
	for mesh: MeshInstance3D in figure.find_children("*", "MeshInstance3D"):
		for index in mesh.get_blend_shape_count():
			mesh.set_blend_shape_value(index, 1.0)
		if mesh.get_blend_shape_count() > 0:
			await take_picture("with its morphs")
	save_sheet(file)
	figure.free()


# KayKit has no shoulder bones, so its upper arms turn against the chest. Godot does not allow for that.
func allow_for_shoulders(animation: Animation, skeleton: Skeleton3D) -> void:
	for side: String in ["Left", "Right"]:
		var undo := skeleton.get_bone_rest(skeleton.find_bone(side + "Shoulder")).basis.get_rotation_quaternion().inverse()
		var track := animation.find_track("%GeneralSkeleton:" + side + "UpperArm", Animation.TYPE_ROTATION_3D)
		for key in animation.track_get_key_count(track):
			animation.track_set_key_value(track, key, undo * animation.track_get_key_value(track, key))


func play_borrowed_clips(file: String) -> void:
	var knight: Node = load("res://knight.glb").instantiate()
	var figure := show_figure(file + "_humanoid")
	var player: AnimationPlayer = figure.get_node("AnimationPlayer")
	var library := AnimationLibrary.new()
	for clip: String in BORROWED:
		var animation: Animation = knight.get_node("AnimationPlayer").get_animation(clip).duplicate()
		allow_for_shoulders(animation, figure.find_children("*", "Skeleton3D")[0])
		library.add_animation(clip, animation)
	player.add_animation_library("kaykit", library)
	for clip: String in BORROWED:
		await take_clip(player, "kaykit/" + clip)
	save_sheet(file + "_borrowed")
	figure.free()
	knight.free()


func play_sprites() -> void:
	var sprite := AnimatedSprite2D.new()
	sprite.sprite_frames = load("res://sprites.tres")
	sprite.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	sprite.position = view.size / 2.0
	sprite.scale = Vector2(4, 4)
	view.add_child(sprite)
	for clip in sprite.sprite_frames.get_animation_names():
		sprite.animation = clip
		sprite.frame = 2
		await take_picture(clip)
	save_sheet("sprites")
