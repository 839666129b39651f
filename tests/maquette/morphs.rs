//! Tests the morph targets of `export mesh --morphs`.

use glam::Vec3;
use serde_json::json;

use crate::meshes::export;
use crate::support::{Folder, number, slow_cases};

#[test]
fn each_target_lies_on_the_field_at_that_end_of_its_knob() {
    let folder = Folder::empty();
    let cases = [
        ("gnome", &["nose_size", "hat_height", "belly"][..]),
        ("head-man", &["chin_size", "nose_length"]),
    ];
    for (subject, knobs) in slow_cases(1, cases) {
        let (glb, report) =
            export(&folder, &format!("{subject} --texture 256 --morphs {}", knobs.join(",")), 3500);
        assert_eq!(report["diagnostics"], json!([]));
        let names = knobs.iter().flat_map(|knob| ["min", "max"].map(|end| format!("{knob}_{end}")));
        let (names, all) = (Vec::from_iter(names), folder.knobs(subject));
        assert_eq!(glb.json["meshes"][0]["extras"]["targetNames"], json!(names));
        for name in &names {
            let (knob, end) = name.rsplit_once('_').unwrap();
            let mut model = folder.model(subject);
            model.set(knob, number(&all.iter().find(|it| it["name"] == knob).unwrap()[end]));
            let vertices_m = glb.morphed_m(name);
            let centroids_m = vertices_m.chunks(3).map(|own_m| own_m.iter().sum::<Vec3>() / 3.0);
            let distances_m = model.distances_m(centroids_m.collect());
            let [min_m, max_m] = model.bounds_m();
            let height_m = max_m.y - min_m.y;
            let far_off = distances_m.iter().filter(|it| it.abs() > 0.005 * height_m).count();
            assert!(50 * far_off < distances_m.len(), "{name}: {far_off}");
            let reach_m = vertices_m.iter().copied().reduce(Vec3::max).unwrap();
            assert!(reach_m.abs_diff_eq(max_m, 0.01 * height_m), "{name}: {reach_m}, {max_m}");
            if knob == "nose_size" {
                let rest_m = glb.attribute::<Vec3>("POSITION");
                let mut below_the_belt =
                    rest_m.iter().zip(&vertices_m).filter(|(was, _)| was.y < 0.3);
                assert!(
                    below_the_belt.all(|(was_m, now_m)| was_m.distance(*now_m) < 1e-4),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn a_ball_that_triples_or_shrinks_to_a_third_keeps_its_shape_at_any_budget() {
    let folder = Folder::empty();
    let shape = "fn shape(p: vec3f) -> f32 { return length(p) - size; }";
    let knob = r#"Number(name: "size", default: 0.06, min: 0.02, max: 0.2)"#;
    folder.figure(knob, &[("it.wgsl", shape)]);
    for budget in [20, 600] {
        let (glb, report) = export(&folder, "it --morphs size", budget);
        assert!(!report["diagnostics"].to_string().contains("morph"), "{report}");
        let coarseness_m = number(&report["max_distance_m"]) as f32;
        for (target, scale) in [("size_min", 0.02f32 / 0.06), ("size_max", 0.2 / 0.06)] {
            let rest_m = glb.attribute::<Vec3>("POSITION");
            for (was_m, now_m) in rest_m.into_iter().zip(glb.morphed_m(target)) {
                let wanted_m = was_m * scale;
                let error_m = (now_m.length() - wanted_m.length()).abs();
                assert!(error_m < coarseness_m * scale.max(1.0), "{budget}, {scale}: {error_m}");
                // A ball's field does not say how its surface slides, so that is held only roughly.
                let slide_m = now_m.distance(wanted_m);
                assert!(slide_m < 0.2 * was_m.distance(wanted_m), "{budget}, {scale}: {slide_m}");
            }
        }
    }
}

#[test]
fn a_skinned_mesh_has_a_morph_that_moves_its_joints_and_says_what_that_costs() {
    let line = "gnome --clips idle --texture 64 --morphs belly";
    let (glb, report) = export(&Folder::empty(), line, 600);
    let depth_m = |vertices_m: Vec<Vec3>| {
        let under_the_hat = vertices_m.iter().filter(|at_m| at_m.y < 0.7);
        under_the_hat.map(|at_m| -at_m.z).fold(0.0, f32::max)
    };
    assert!(depth_m(glb.morphed_m("belly_max")) > depth_m(glb.attribute("POSITION")) + 0.1);
    let warnings = report["diagnostics"].to_string();
    assert!(warnings.contains("`belly_max` moves the joint") && !warnings.contains("In the morph"));
}

#[test]
fn a_garment_follows_its_wearers_morph() {
    let line = "body --wear tunic --texture 64 --morphs muscle";
    let (glb, report) = export(&Folder::empty(), line, 2000);
    assert!(!report["diagnostics"].to_string().contains("morph"), "{report}");
    assert_eq!(
        glb.target_names(),
        ["muscle_min", "muscle_max", "tunic_muscle_min", "tunic_muscle_max"]
    );
    for mesh in [0, 1] {
        let target = &glb.json["meshes"][mesh]["primitives"][0]["targets"][1]["POSITION"];
        let furthest_m = number(&glb.json["accessors"][number(target) as usize]["max"][0]);
        assert!(furthest_m > 0.005, "mesh {mesh}: {furthest_m}");
    }
}

#[test]
fn every_expression_is_a_morph_that_moves_the_face() {
    // `mesh_pictures` judges the other two expressions, `blink` and `jaw_open`, by their pictures.
    for subject in slow_cases(1, ["head-man", "gnome"]) {
        let line = format!("{subject} --texture 256 --morphs smile,anger,fear");
        let (glb, _) = export(&Folder::empty(), &line, 3500);
        let names = ["smile_max", "anger_max", "fear_max"];
        assert_eq!(glb.target_names(), names);
        let rest_m = glb.attribute::<Vec3>("POSITION");
        for name in names {
            let mut moves_m = glb
                .morphed_m(name)
                .into_iter()
                .zip(&rest_m)
                .map(|(now_m, was_m)| now_m.distance(*was_m));
            assert!(moves_m.any(|by_m| by_m > 0.002), "{subject}, {name}");
        }
    }
}

#[test]
fn a_knob_that_no_morph_can_follow_is_refused_with_the_reason_and_no_file() {
    let folder = Folder::empty();
    let knobs = r#"Number(name: "moon", default: -0.1, min: -0.1, max: 0.2), Toggle(name: "lit", default: true),
        Number(name: "gap", default: -0.1, min: -0.1, max: 0.1), Number(name: "away", default: 0.75, min: 0.4, max: 0.75)"#;
    let shape = "fn shape(p: vec3f) -> f32 {
        let halves = max(length(p) - 0.5, gap - abs(p.x));
        let satellite = distance(p, vec3f(0.0, -away, 0.0)) - 0.2;
        return min(min(halves, satellite), distance(p, vec3f(0.0, 1.5, 0.0)) - moon);
    }";
    folder.figure(knobs, &[("it.wgsl", shape)]);
    folder.write(
        "knobs/pegged.ron",
        r#"(version: 1, extends: "it", sources: ["peg.wgsl"], mesh: (sockets: ["peg"]))"#,
    );
    folder.write(
        "shaders/peg.wgsl",
        "struct Peg { peg: vec3f } fn rig() -> Peg { return Peg(vec3f(0.0, -away, 0.0)); }",
    );
    for (line, words) in [
        ("it --morphs moon", "the mesh cannot follow"),
        ("it --morphs gap", "cannot be a morph: at 0.1"),
        ("it --morphs away", "joins the surface"),
        ("it --morphs lit", "only a number knob"),
        ("it --morphs mon", "Did you mean `moon`?"),
        ("pegged --morphs away", "moves the socket"),
    ] {
        let refusal = folder.refusal(&format!("export mesh {line} --triangles 300 -o a.glb"));
        assert!(refusal["message"].to_string().contains(words), "{refusal}");
        assert!(!folder.path("a.glb").exists());
    }
}

#[test]
fn a_morph_that_shrinks_the_figure_to_nothing_is_refused_for_that_reason() {
    let ring =
        "fn shape(p: vec3f) -> f32 { return length(vec2f(length(p.xz) - 0.5, p.y)) - size; }";
    // At 0 the ring has no inside, and below 0 it has no surface either.
    for min in slow_cases(1, [0.0, -0.1]) {
        let folder = Folder::empty();
        let knob = format!(r#"Number(name: "size", default: 0.3, min: {min}, max: 0.3)"#);
        folder.figure(&knob, &[("it.wgsl", ring)]);
        let refusal = folder.refusal("export mesh it --morphs size --triangles 100 -o a.glb");
        assert!(refusal["message"].to_string().contains("to nothing"), "{refusal}");
    }
}
