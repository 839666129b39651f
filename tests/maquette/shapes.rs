//! The shapes that are made by hand, from the file to the exports.

use std::collections::HashSet;

use glam::{Quat, Vec3};
use image::RgbaImage;

use crate::meshes::export;
use crate::support::pictures::{assert_renderers_agree, psnr_db};
use crate::support::{Folder, placed};

fn with_shapes(figure: &str, shapes: &str) -> Folder {
    let folder = Folder::empty();
    folder.write(
        "sessions/it.ron",
        format!("(version: 1, figure: \"{figure}\", shapes: [\n{shapes}\n])"),
    );
    folder
}

/// Counts the pixels in which the channels that are `lit` are well above the others.
pub fn count_hue(picture: &RgbaImage, lit: [bool; 3]) -> usize {
    let is_it = |pixel: &&image::Rgba<u8>| {
        let channels = |wanted: bool| {
            (0..3).filter(move |&at| lit[at] == wanted).map(|at| i32::from(pixel[at]))
        };
        pixel[3] > 200 && channels(true).min().unwrap() > 2 * channels(false).max().unwrap() + 25
    };
    picture.pixels().filter(is_it).count()
}

pub const MAGENTA: [bool; 3] = [true, false, true];
pub const CYAN: [bool; 3] = [false, true, true];
const BLUE: [bool; 3] = [false, false, true];

#[test]
fn each_kind_has_its_half_extents_and_its_turn() {
    for kind in ["ball", "box", "cylinder", "cone", "ring"] {
        let folder = with_shapes(
            "blank",
            &format!(
                "(name: \"a\", kind: {kind}, at: (1, 2, 3), turn: (0, 0, 90), size: (0.4, 0.1, 0.3))"
            ),
        );
        let [min_m, max_m] = folder.model("it").bounds_m();
        let half_m = Vec3::new(0.1, 0.4, 0.3);
        assert!(min_m.abs_diff_eq(Vec3::new(1.0, 2.0, 3.0) - half_m, 0.02), "{kind}: {min_m}");
        assert!(max_m.abs_diff_eq(Vec3::new(1.0, 2.0, 3.0) + half_m, 0.02), "{kind}: {max_m}");
    }
}

#[test]
fn the_grid_gives_the_surface_that_the_whole_list_does_in_its_order() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut point_m = move || Vec3::new(random.f32(), random.f32(), random.f32());
    let balls = Vec::from_iter((0..300).map(|index| {
        (point_m(), 0.03 + 0.08 * point_m().x, index % 4 == 3, 0.02 * (index % 3) as f32)
    }));
    let line = |(index, (at_m, radius_m, cuts, blend_m)): (usize, &(Vec3, f32, bool, f32))| {
        let (does, Vec3 { x, y, z }) = (if *cuts { "cut" } else { "add" }, at_m);
        format!(
            "(name: \"b{index}\", kind: ball, at: ({x}, {y}, {z}), size: ({radius_m}, {radius_m}, {radius_m}), does: {does}, blend: {blend_m}),\n"
        )
    };
    let folder = with_shapes("blank", &String::from_iter(balls.iter().enumerate().map(line)));
    let wanted_m = |p: Vec3| {
        balls.iter().fold(1e9f32, |so_far_m, &(at_m, radius_m, cuts, blend_m)| {
            let side = if cuts { -1.0 } else { 1.0 };
            let (a, b) = (side * so_far_m, p.distance(at_m) - radius_m);
            side * (a.min(b)
                - (blend_m - (a - b).abs()).max(0.0).powi(2) * 0.25 / blend_m.max(1e-6))
        })
    };
    let near_m =
        Vec::from_iter((0..40_000).map(|_| point_m()).filter(|&p| wanted_m(p).abs() < 0.004));
    assert!(near_m.len() > 500);
    for (&point_m, found_m) in near_m.iter().zip(folder.model("it").distances_m(near_m.clone())) {
        assert!(
            (found_m - wanted_m(point_m)).abs() < 0.002,
            "{point_m}: {found_m}, not {}",
            wanted_m(point_m)
        );
    }
}

#[test]
fn a_shape_and_its_twin_follow_their_bones_through_poses_and_knobs() {
    let folder = with_shapes(
        "goblin",
        r#"(name: "orb", kind: ball, on: "LeftFoot", size: (0.15, 0.15, 0.15), mirror: true)"#,
    );
    let mut model = folder.model("it");
    for (knob, value) in
        [("pose", "rest"), ("pose", "run"), ("leg_length", "1.2"), ("orb.size_y", "0.15")]
    {
        model.set(knob, value);
        model.phase = 0.3;
        let feet_m = ["LeftFoot", "RightFoot"].map(|name| model.landmark_m(name));
        let around_m = feet_m.iter().flat_map(|&it| {
            (0..6).map(move |step| it + Quat::from_rotation_y(step as f32) * Vec3::Z * 0.14)
        });
        assert!(model.distances_m(around_m.collect()).iter().all(|&it| it < 0.0), "{knob}={value}");
    }
}

#[test]
fn no_change_of_the_list_after_the_first_shape_compiles_anything() {
    let (ball, cut) = (
        r#"(name: "a", kind: ball, at: (0, 0.5, 0.3), size: (0.1, 0.1, 0.1)),"#,
        r#"(name: "b", kind: box, at: (0, 0.5, 0.4), does: cut),"#,
    );
    let folder = with_shapes("gnome", ball);
    let mut model = folder.model("it");
    let (mut last, compiled) =
        ([model.picture(20.0, 96), model.folded_picture(20.0, 96)], model.kernels_compiled());
    let stroke = r##"(name: "c", kind: stroke, on: "head", points: [(0, 0, 0, 0.02), (0.2, 0, 0.1, 0.02)], color: "#00ff00"),"##;
    for list in [
        [ball, cut].concat(),
        [cut, ball].concat(),
        [stroke, ball].concat(),
        stroke.replace("0.2", "-0.2"),
    ] {
        folder
            .write("sessions/it.ron", format!("(version: 1, figure: \"gnome\", shapes: [{list}])"));
        model.reload(&folder.root);
        let now = [model.picture(20.0, 96), model.folded_picture(20.0, 96)];
        assert!(now[0] != last[0] && now[1] != last[1], "{list}");
        last = now;
    }
    assert_eq!(model.kernels_compiled(), compiled);
}

#[test]
fn shapes_are_knobs_that_are_saved_kept_in_takes_and_compared() {
    let folder = Folder::from_fixture("shaped");
    assert_eq!(folder.value("imp", "horn.size_y"), 0.1);
    folder.ok(
        "save imp --pin --set horn.size_y=0.16 --set tail.point_3_radius=2cm -o sessions/older.ron",
    );
    let saved = folder.read("sessions/older.ron");
    assert!(
        saved.contains("size: (0.03, 0.16, 0.03)") && !saved.contains("horn.size_y"),
        "{saved}"
    );
    assert!(
        folder.value("older", "tail.point_3_radius") == 0.02
            && folder.value("older@before", "horn.size_y") == 0.1
    );
    assert!(
        folder
            .json("compare older --distances 12 -o sheet.png")
            .to_string()
            .contains("horn.size_y")
    );
    assert_renderers_agree(&folder, "older", 96);
}

#[test]
fn paint_and_a_decal_reach_pictures_sprites_and_a_skinned_mesh() {
    let folder = Folder::from_fixture("shaped");
    let has_all = |picture: &RgbaImage| {
        [MAGENTA, CYAN, BLUE].map(|hue| count_hue(picture, hue) > 0) == [true; 3]
    };
    assert!(has_all(&folder.picture("render imp --set pose=idle --yaw 0 --size 200x200")));
    assert!(has_all(
        &folder
            .picture("export sprites imp --set pose=idle --yaw 0 --px 96 --facings 1 --frames 1")
    ));
    let (glb, _) = export(&folder, "imp --skin --clips idle", 4000);
    let (base, shield_m) = (glb.base_texture(), glb.faces_m("shield"));
    let is_on_shield = [MAGENTA, BLUE].map(|hue| {
        let has_hue =
            |color| count_hue(&image::RgbaImage::from_pixel(1, 1, image::Rgba(color)), hue) > 0;
        HashSet::<bool>::from_iter(
            glb.faces_with(&base, has_hue).iter().map(|it| shield_m.contains(it)),
        )
    });
    assert_eq!(is_on_shield, [[true].into(), [false].into()]);
}

#[test]
fn an_exported_shader_spells_out_the_shapes_under_their_names() {
    let folder = Folder::from_fixture("shaped");
    folder.ok("export wgsl imp -o imp.wgsl");
    let code = folder.read("imp.wgsl");
    assert!(code.contains("fn mq_hand_war_paint(") && !code.contains("textureLoad"));
    for format in ["glsl", "hlsl", "msl", "shadertoy"] {
        folder.ok(&format!("export {format} imp -o imp-{format}.txt"));
    }
}

#[test]
fn a_shape_on_a_missing_bone_is_a_warning_and_stays_in_the_session() {
    let folder = with_shapes("gnome", r#"(name: "horn", kind: cone, on: "Haed")"#);
    let (_, warnings) = folder.checked("it");
    assert!(
        warnings.len() == 1 && warnings[0].contains("`horn` is kept but not drawn"),
        "{warnings:?}"
    );
    folder.ok("save it -o again.ron");
    assert!(folder.read("again.ron").contains(r#"on: "Haed""#));
    let render = |subject: &str| folder.picture(&format!("render {subject} --size 96x96"));
    assert!(psnr_db(&render("it"), &render("gnome")) > 50.0);
}

#[test]
fn a_faulty_shape_is_refused_with_its_line_and_its_cause() {
    let many =
        String::from_iter((0..2000).map(|index| format!("(name: \"s{index}\", kind: ball), ")));
    for (shape, words) in [
        (r#"(name: "b", kind: ball, size: (0.1, 0, 0.1))"#, "Each must be above 0"),
        (r#"(name: "b", kind: ball, at: (NaN, 0, 0))"#, "NaN"),
        (r#"(name: "b", kind: ball, blend: inf)"#, "over 100,000"),
        (r#"(name: "A", kind: box)"#, "Two shapes are called `A`"),
        (r#"(name: "b.c", kind: box)"#, "none of . = @"),
        (r#"(name: "b", kind: blob)"#, "blob"),
        (r#"(name: "b", kind: stroke, points: [(0, 0, 0, 1)])"#, "from 2 to 16"),
        (r#"(name: "b", kind: ball, does: paint)"#, "needs a `color`"),
        (r#"(name: "b", kind: picture, picture: "AAAA")"#, "must be a PNG"),
        (&many, "at most 2000 shapes"),
    ] {
        let folder = with_shapes("gnome", &format!("(name: \"a\", kind: ball),\n{shape}"));
        let refusal = placed(&folder.refusal("knobs it"));
        assert!(refusal.contains("it.ron:3") && refusal.contains(words), "{refusal:.300}");
    }
}
