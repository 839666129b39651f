//! Tests `export mesh`: the budget, the topology, and how well the mesh keeps the figure's shape.

use std::collections::{HashMap, HashSet};

use glam::Vec3;
use image::RgbaImage;

use crate::support::glb::Glb;
use crate::support::pictures::random_values;
use crate::support::{BALL_SOURCE, Folder, built_in_figures, number};

/// Exports `mesh.glb`, checks that it is manifold and within its budget, and returns it with the
/// report.
pub fn export(folder: &Folder, subject: &str, budget: usize) -> (Glb, serde_json::Value) {
    let report = folder.json(&format!("export mesh {subject} --triangles {budget} -o mesh.glb"));
    let glb = Glb::read(&folder.path("mesh.glb"));
    assert!(
        glb.faces_m("").len() <= budget && report["triangles"] == glb.faces_m("").len(),
        "{subject}: {report}"
    );
    assert_manifold(&glb.faces_m(""), subject);
    (glb, report)
}

/// Checks the mesh with its vertices welded by position, as an importer would.
fn assert_manifold(faces_m: &[[Vec3; 3]], subject: &str) {
    let (mut faces, mut sides) = (HashSet::new(), HashSet::new());
    for face_m in faces_m {
        let mut vertices @ [a, b, c] = face_m.map(position_bits);
        vertices.sort_unstable();
        assert!(faces.insert(vertices), "{subject} has a face twice: {face_m:?}");
        let is_new = [[a, b], [b, c], [c, a]].map(|side| sides.insert(side));
        assert!(is_new == [true; 3], "{subject} has an edge with over two faces: {face_m:?}");
    }
}

/// Returns the intersection over union of the mesh's silhouette and the figure's, both from 2 m.
fn overlap(folder: &Folder, subject: &str, glb: &Glb, yaw_deg: f32) -> f32 {
    const FOCAL_PX: f32 = 771.2;
    let field: RgbaImage = folder.picture(&format!(
        "render {subject} --distance 2 --yaw {yaw_deg} --pitch 0 --pass silhouette"
    ));
    let report = folder.json(&format!("check {subject}"));
    let [low_m, high_m] = ["min_m", "max_m"].map(|it| number(&report["figures"][0][it][1]) as f32);
    let seen_px = |point_m: Vec3| {
        let turned_m = glam::Quat::from_rotation_y(yaw_deg.to_radians())
            * (point_m - Vec3::Y * low_m.midpoint(high_m));
        glam::Vec2::new(turned_m.x, -turned_m.y) * FOCAL_PX / (2.0 - turned_m.z)
    };
    let mut meshed = HashSet::new();
    for [a, b, c] in glb.faces_m("").into_iter().map(|it| it.map(seen_px)) {
        let [min, max] = [a.min(b).min(c), a.max(b).max(c)].map(|it| it.floor().as_ivec2());
        let pixels =
            (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| glam::IVec2::new(x, y)));
        let sides = |at: glam::Vec2| {
            [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(at - from))
        };
        meshed.extend(pixels.filter(|at| sides(at.as_vec2() + 0.5).iter().all(|it| *it <= 0.0)));
    }
    // The picture is cropped by whole pixels, so the two are aligned by their centroids.
    let covered: Vec<_> = field
        .enumerate_pixels()
        .filter(|it| it.2[3] >= 128)
        .map(|it| glam::IVec2::new(it.0 as i32, it.1 as i32))
        .collect();
    let middle = |all: Vec<glam::IVec2>| {
        all.iter().map(|it| it.as_dvec2()).sum::<glam::DVec2>() / all.len() as f64
    };
    let shift =
        (middle(meshed.iter().copied().collect()) - middle(covered.clone())).round().as_ivec2();
    let both = covered.iter().filter(|at| meshed.contains(&(**at + shift))).count();
    both as f32 / (covered.len() + meshed.len() - both) as f32
}

fn assert_overlaps(folder: &Folder, subject: &str, glb: &Glb, least: f32) {
    for yaw_deg in [0.0, 90.0] {
        let overlap = overlap(folder, subject, glb, yaw_deg);
        assert!(overlap >= least, "{subject} from {yaw_deg}°: {overlap}");
    }
}

fn position_bits(point_m: Vec3) -> [u32; 3] {
    (point_m + 0.0).to_array().map(f32::to_bits)
}

pub fn is_closed(faces_m: &[[Vec3; 3]]) -> bool {
    let mut edges: HashMap<_, u32> = HashMap::new();
    for edge in faces_m.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        *edges.entry(edge.map(position_bits)).or_default() += 1;
    }
    edges.iter().all(|([from, to], count)| *count == 1 && edges.contains_key(&[*to, *from]))
}

#[test]
fn a_field_that_overstates_its_depth_leaves_no_holes() {
    let folder = Folder::example();
    let source = "fn shape(p: vec3f) -> f32 { let d = length(p) - 0.5; return d * select(1.0, 20.0, d < 0.0); }";
    folder.write(BALL_SOURCE, source);
    assert!(is_closed(&export(&folder, "ball", 1000).0.faces_m("")));
}

#[test]
fn a_balls_mesh_is_closed_round_symmetric_and_the_same_twice() {
    let folder = Folder::example();
    let (glb, report) = export(&folder, "ball", 1000);
    let faces_m = glb.faces_m("");
    for [a, b, c] in &faces_m {
        assert!((b - a).cross(c - a).dot(a - Vec3::Y * 0.5) > 0.0);
        for point_m in [*a, a.midpoint(*b), (a + b + c) / 3.0] {
            assert!((point_m.distance(Vec3::Y * 0.5) - 0.5).abs() < 0.005, "{point_m}");
        }
    }
    assert!(faces_m.len() > 950 && is_closed(&faces_m));
    let vertices: HashSet<_> = faces_m.as_flattened().iter().copied().map(position_bits).collect();
    assert!(
        faces_m.as_flattened().iter().all(|it| vertices.contains(&position_bits(it.with_x(-it.x))))
    );
    assert!(
        number(&report["mean_distance_m"]) < number(&report["max_distance_m"])
            && number(&report["max_distance_m"]) < 0.005
    );

    let bytes = || {
        folder.ok("export mesh big-ball --triangles 700 -o twice.glb");
        std::fs::read(folder.path("twice.glb")).unwrap()
    };
    assert!(bytes() == bytes());
}

#[test]
fn every_built_in_figures_mesh_is_valid() {
    let folder = Folder::empty();
    let alike = crate::support::parts_like_another();
    for figure in built_in_figures().into_iter().filter(|name| !alike.contains(name)) {
        assert!(export(&folder, &figure, 400).0.faces_m("").len() > 200, "{figure}");
    }
}

#[test]
fn the_orc_and_his_head_keep_their_outlines_eyes_tusks_and_sockets() {
    let folder = Folder::empty();
    for (subject, budget, nodes) in [("orc", 3500, 12), ("head-orc", 1000, 1)] {
        let (glb, report) = export(&folder, subject, budget);
        assert_overlaps(&folder, subject, &glb, 0.97);
        assert_eq!(
            (&report["symmetric"], glb.json["nodes"].as_array().unwrap().len()),
            (&true.into(), nodes)
        );
        let glowing_m = glb.faces_with(&glb.texture("/emissiveTexture"), |[red, ..]| red > 100);
        assert!(glowing_m.len() < budget / 20, "{subject}");
        let mut model = folder.model(subject);
        for side in ["left", "right"] {
            assert!(
                glb.nearest_vertex_m("", model.landmark_m(&format!("tusk_{side}"))) < 0.006,
                "{subject}"
            );
            let eye_m = model.landmark_m(&format!("eye_{side}"));
            assert!(
                glowing_m.as_flattened().iter().any(|it| it.distance(eye_m) < 0.025),
                "{subject}"
            );
        }
    }
}

#[test]
fn the_gnome_keeps_his_outline_and_his_painted_eyes() {
    let folder = Folder::empty();
    let (glb, _) = export(&folder, "gnome --set eye_color=#00ff00", 3000);
    assert_overlaps(&folder, "gnome", &glb, 0.97);
    assert!(
        glb.base_texture().pixels().filter(|it| it[1] > 80 && it[1] / 2 > it[0].max(it[2])).count()
            > 20
    );
}

#[test]
fn random_gnomes_and_solids_that_touch_are_manifold() {
    let folder = Folder::example();
    for seed in 0..4 {
        export(
            &folder,
            &format!("gnome --texture 256{}", random_values(&folder, "gnome", seed)),
            1500,
        );
    }
    let checkers = "max(0.1 * sin(9.0 * p.x + 1.0) * sin(9.0 * p.z), length(p) - 0.6)";
    folder.write(BALL_SOURCE, format!("fn shape(p: vec3f) -> f32 {{ return {checkers}; }}"));
    for budget in [30, 800] {
        export(&folder, "ball", budget);
    }
}

#[test]
fn a_flag_that_an_export_does_not_use_warns() {
    let folder = Folder::example();
    for (line, unused) in [
        ("mesh ball --triangles 50 -o a.glb --pass grey --yaw 9 --phase 0.5", &["yaw", "pass"][..]),
        ("mesh ball --triangles 50 -o a.glb --yaw 9 --sheet a.png", &[]),
        ("wgsl ball -o a.wgsl --light noon --phase 0.5", &["light"]),
        ("shadertoy ball -o a.glsl --yaw 9 --back-light", &["back-light"]),
        ("sprites ball --px 8 -o s.png --yaw 9 --pass grey", &["pass"]),
    ] {
        let report = folder.json(&format!("export {line}"));
        let messages = report["diagnostics"].as_array().unwrap().iter();
        let flags = messages
            .filter_map(|it| it["message"].as_str()?.strip_prefix("`--")?.split('`').next());
        assert_eq!(Vec::from_iter(flags), unused, "{line}");
    }
}

#[test]
fn the_bull_keeps_his_outline_and_every_tine() {
    const ANTLER_PART: u32 = 6;
    let folder = Folder::empty();
    let (glb, report) = export(&folder, "elk-bull", 6000);
    assert_overlaps(&folder, "elk-bull", &glb, 0.95);
    let mut tines_m = folder.model("elk-bull").paths_m(Some(ANTLER_PART));
    // The burr at the foot of each beam is a closed ring, and has no tip.
    tines_m.retain(|path_m| path_m[0].distance(path_m[path_m.len() - 1]) > 0.02);
    assert!(tines_m.len() == 12 && report["lost_share"] == 0.0, "{report}");
    for tine_m in tines_m {
        assert!(glb.nearest_vertex_m("", *tine_m.last().unwrap()) < 0.025, "{tine_m:?}");
    }
}

#[test]
fn what_cannot_be_seen_is_dropped_and_what_is_lost_is_told() {
    let folder = Folder::example();
    let shape = |body: &str| {
        folder.write(BALL_SOURCE, format!("fn shape(p: vec3f) -> f32 {{ return {body}; }}"))
    };
    shape("min(abs(length(p) - 0.45) - 0.05, length(p) - 0.2)");
    assert!(
        export(&folder, "ball", 600)
            .0
            .faces_m("")
            .as_flattened()
            .iter()
            .all(|it| it.length() > 0.47)
    );
    shape("length(max(abs(p - 0.3) - vec3f(0.5, 0.4, 0.0), vec3f(0.0))) - 0.001");
    assert_eq!(export(&folder, "ball", 200).1["lost_share"], 0.0);
    shape("min(length(p) - 0.5, length(p - vec3f(0.1, 0.7, 0.0)) - 0.05)");
    for budget in [8, 13] {
        let (_, report) = export(&folder, "ball", budget);
        assert!(report["diagnostics"][0]["message"].to_string().contains("Lost"), "{report}");
    }
}

#[test]
fn an_empty_or_endless_field_gets_an_error_and_no_file() {
    let folder = Folder::example();
    for (field, words) in [("length(p) + 1.0", "empty"), ("p.y", "without end")] {
        folder.write(BALL_SOURCE, format!("fn shape(p: vec3f) -> f32 {{ return {field}; }}"));
        let refusal =
            folder.refusal("export mesh ball --triangles 500 -o mesh.glb --sheet sheet.png");
        assert!(
            refusal["message"].to_string().contains(words) && refusal["line"] == 1,
            "{refusal}"
        );
        assert!(!folder.path("mesh.glb").exists() && !folder.path("sheet.png").exists());
    }
}
