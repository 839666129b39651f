# Sets three files to be imported with Godot's humanoid profile, as Advanced Import Settings would.
extends SceneTree

# KayKit's name for each bone of the profile. Maquette's bones have the profile's own names.
const KAYKIT_TRUNK := {"Root": "root", "Hips": "hips", "Spine": "spine", "Chest": "chest", "Head": "head"}
const KAYKIT_LIMBS := {
	"UpperArm": "upperarm", "LowerArm": "lowerarm", "Hand": "wrist",
	"UpperLeg": "upperleg", "LowerLeg": "lowerleg", "Foot": "foot", "Toes": "toes",
}


func _init() -> void:
	var kaykit := KAYKIT_TRUNK.duplicate()
	for bone: String in KAYKIT_LIMBS:
		kaykit["Left" + bone] = KAYKIT_LIMBS[bone] + ".l"
		kaykit["Right" + bone] = KAYKIT_LIMBS[bone] + ".r"
	map_bones("knight", kaykit)
	var missing := map_bones("warrior_humanoid", {}) + map_bones("gnome_humanoid", {})
	quit(0 if missing.is_empty() else 1)


# Returns the bones that the profile requires and the file lacks.
func map_bones(file: String, names: Dictionary) -> Array[String]:
	var scene: Node = load("res://%s.glb" % file).instantiate()
	var skeleton: Skeleton3D = scene.find_children("*", "Skeleton3D")[0]
	var map := BoneMap.new()
	map.profile = SkeletonProfileHumanoid.new()
	var missing: Array[String] = []
	for index in map.profile.bone_size:
		var bone := String(map.profile.get_bone_name(index))
		var own: String = names.get(bone, bone)
		if skeleton.find_bone(own) >= 0:
			map.set_skeleton_bone_name(bone, own)
		elif map.profile.is_required(index):
			missing.append(bone)
	print("%s has %d bones. Of those that the profile requires, it lacks: %s" % [file, skeleton.get_bone_count(), missing])
	ResourceSaver.save(map, "res://%s_map.tres" % file)

	var retarget := {
		"retarget/bone_map": load("res://%s_map.tres" % file),
		"retarget/rest_fixer/fix_silhouette/enable": true,
		"retarget/rest_fixer/fix_silhouette/filter": [&"LeftFoot", &"RightFoot", &"LeftToes", &"RightToes"],
		"retarget/remove_tracks/unmapped_bones": 1,
	}
	var settings := ConfigFile.new()
	settings.load("res://%s.glb.import" % file)
	settings.set_value("params", "_subresources", {"nodes": {"PATH:%s" % scene.get_path_to(skeleton): retarget}})
	settings.save("res://%s.glb.import" % file)
	scene.free()
	return missing
