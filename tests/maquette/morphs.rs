//! `export mesh --morphs`.

use glam::Vec3;
use serde_json::json;

use crate::meshes::export;
use crate::support::{Folder, number};

#[test]
fn each_target_lies_on_the_field_at_that_end_of_its_knob() {
    let folder = Folder::empty();
    for (subject, knobs) in
        [("gnome", ["nose_size", "hat_height"]), ("head-man", ["chin_size", "nose_length"])]
    {
        let (glb, _) =
            export(&folder, &format!("{subject} --texture 256 --morphs {}", knobs.join(",")), 3500);
        let names = knobs.map(|knob| ["min", "max"].map(|end| format!("{knob}_{end}")));
        assert_eq!(glb.json["meshes"][0]["extras"]["targetNames"], json!(names.as_flattened()));
        let (rest_m, all) = (glb.attribute::<Vec3>("POSITION"), folder.knobs(subject));
        for (target, name) in names.as_flattened().iter().enumerate() {
            let (knob, end) = name.rsplit_once('_').unwrap();
            let mut model = folder.model(subject);
            model.set(knob, number(&all.iter().find(|it| it["name"] == knob).unwrap()[end]));
            let moves_m = glb.at_corners::<Vec3>(&format!("/targets/{target}/POSITION"));
            let corners_m =
                Vec::from_iter(rest_m.iter().zip(moves_m).map(|(at_m, by_m)| at_m + by_m));
            let middles_m = corners_m.chunks(3).map(|own_m| own_m.iter().sum::<Vec3>() / 3.0);
            let distances_m = model.distances_m(middles_m.collect());
            let [min_m, max_m] = model.bounds_m();
            let height_m = max_m.y - min_m.y;
            let strays = distances_m.iter().filter(|it| it.abs() > 0.005 * height_m).count();
            assert!(50 * strays < distances_m.len(), "{name}: {strays}");
            let top_m = corners_m.iter().map(|at_m| at_m.y).fold(0.0, f32::max);
            assert!((top_m - max_m.y).abs() < 0.01 * height_m, "{name}: {top_m}, {max_m}");
        }
    }
}

#[test]
fn every_expression_is_a_morph_that_moves_the_face() {
    for subject in ["head-man", "gnome"] {
        let line = format!("{subject} --texture 256 --morphs smile,anger,fear,blink,jaw_open");
        let (glb, _) = export(&Folder::empty(), &line, 3500);
        for target in [1, 3, 5, 7, 9] {
            let moves_m = glb.at_corners::<Vec3>(&format!("/targets/{target}/POSITION"));
            assert!(moves_m.iter().any(|by_m| by_m.length() > 0.002), "{subject}, {target}");
        }
    }
}

#[test]
fn a_knob_that_no_morph_can_follow_is_refused_with_the_reason_and_no_file() {
    let folder = Folder::empty();
    let knobs = r#"Number(name: "moon", default: -0.1, min: -0.1, max: 0.2), Toggle(name: "lit", default: true)"#;
    let shape = "fn shape(p: vec3f) -> f32 { return min(length(p) - 0.5, distance(p, vec3f(0.0, 1.5, 0.0)) - moon); }";
    folder.figure(knobs, &[("it.wgsl", shape)]);
    for (line, words) in [
        ("it --morphs moon", "the mesh cannot follow"),
        ("it --morphs lit", "only a number knob"),
        ("it --morphs mon", "Did you mean `moon`?"),
        ("orc --morphs stature", "moves the socket"),
    ] {
        let refusal = folder.refusal(&format!("export mesh {line} --triangles 300 -o a.glb"));
        assert!(refusal["message"].to_string().contains(words), "{refusal}");
        assert!(!folder.path("a.glb").exists());
    }
}
