//! Tests `export mesh --skin`, by playing the file in three.js.

use glam::{Quat, Vec3};
use serde_json::{Value as Json, json};

use crate::meshes::export;
use crate::support::glb::{Glb, PlayedClip, PlayedFrame, played};
use crate::support::{Folder, number};

/// Returns the two ends of a clip, and then pairs of phases that are one key apart and lie between
/// keys.
fn phases() -> Vec<f32> {
    let pairs =
        (0..7).flat_map(|at| [0.0, 1.0 / 60.0].map(|more| 0.071 + 0.137 * at as f32 + more));
    [0.0, 1.0].into_iter().chain(pairs).collect()
}

fn names(list: &Json) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

/// Checks that the vertices on the ground move backward at the clip's speed.
fn assert_feet_do_not_slide(clip: &PlayedClip, speed_m_per_s: f32, height_m: f32) {
    let mut slips_m = Vec::new();
    for [from, to] in clip.frames[2..].as_chunks().0 {
        let gone_m = Vec3::NEG_Z * speed_m_per_s * clip.length_s * (to.phase - from.phase);
        let pairs = from.vertices_m.iter().zip(&to.vertices_m);
        let planted = pairs.filter(|(from_m, to_m)| from_m.y.max(to_m.y) < 0.002 * height_m);
        slips_m.extend(planted.map(|(from_m, to_m)| (to_m - from_m - gone_m).with_y(0.0).length()));
    }
    slips_m.sort_by(f32::total_cmp);
    let slip_m = slips_m[slips_m.len() * 9 / 10];
    assert!(slip_m < 0.001 * height_m, "{}: {slip_m} m", clip.name);
}

/// Checks that every clip stays on the figure's field. Returns the file, the report and the clips.
fn assert_plays_on_its_field(subject: &str, wanted: &[&str]) -> (Glb, Json, Vec<PlayedClip>) {
    let folder = Folder::empty();
    let (glb, report) = export(&folder, &format!("{subject} --skin --texture 256"), 3500);
    let (clips, height_m) =
        (played(&folder.path("mesh.glb"), &phases()), number(&report["height_m"]) as f32);
    assert!(wanted.iter().all(|name| names(&report["clips"]).contains(name)), "{report}");
    assert_eq!(names(&report["clips"]), Vec::from_iter(clips.iter().map(|clip| &clip.name)));
    let mut model = folder.model(subject);
    for (index, clip) in clips.iter().enumerate() {
        let (reported, case) = (&report["clips"][index], format!("{subject}, {}", clip.name));
        let share = |key: &str| number(&reported[key]) as f32 / height_m;
        assert!(
            share("mean_distance_m") < 0.003 && share("p98_distance_m") < 0.015,
            "{case}: {reported}"
        );
        assert!((number(&reported["length_s"]) as f32 - clip.length_s).abs() < 1e-4, "{case}");
        assert!((30.0 * clip.length_s - (30.0 * clip.length_s).round()).abs() < 1e-3, "{case}");
        model.set("pose", clip.name.trim_end_matches("-loop"));
        for PlayedFrame { phase, vertices_m: corners_m, .. } in clip.frames[2..].iter().step_by(4) {
            model.phase = *phase;
            let errors =
                model.distances_m(corners_m.clone()).into_iter().map(|m| m.abs() / height_m);
            let mut errors = Vec::from_iter(errors);
            errors.sort_by(f32::total_cmp);
            let (mean, p98) =
                (errors.iter().sum::<f32>() / errors.len() as f32, errors[errors.len() * 98 / 100]);
            assert!(mean < 0.003 && p98 < 0.015, "{case} at {phase}: {mean}, {p98}");
        }
        let lowest_m =
            clip.frames.iter().flat_map(|it| &it.vertices_m).map(|at_m| at_m.y).fold(0.0, f32::min);
        assert!(lowest_m > -0.01 * height_m, "{case} sinks to {lowest_m} m");
        let ends_m = clip.frames[0].vertices_m.iter().zip(&clip.frames[1].vertices_m);
        let gap_m = ends_m.map(|(first_m, last_m)| first_m.distance(*last_m)).fold(0.0, f32::max);
        assert_eq!(gap_m < 1e-3, clip.name != "fall", "{case}");
        let speed_m_per_s =
            number(&glb.json["animations"][index]["extras"]["speed_m_per_s"]) as f32;
        assert!((speed_m_per_s - number(&reported["speed_m_per_s"]) as f32).abs() < 1e-4, "{case}");
        if !["fall", "stot-loop"].contains(&clip.name.as_str()) {
            assert_feet_do_not_slide(clip, speed_m_per_s, height_m);
        }
    }
    (glb, report, clips)
}

#[test]
fn the_orc_and_the_man_play_on_their_fields_with_few_folds() {
    for subject in ["orc", "body"] {
        let wanted = ["idle-loop", "walk-loop", "run-loop", "attack", "hit", "fall"];
        let (glb, report, clips) = assert_plays_on_its_field(subject, &wanted);
        let reported = report["clips"].as_array().unwrap().iter();
        let folds = reported.filter(|it| it["name"].as_str().unwrap().starts_with("arms_"));
        let folds = Vec::from_iter(folds.map(|it| number(&it["folded"])));
        assert!(folds.len() == 3 && folds.iter().sum::<f64>() <= 20.0, "{subject}: {folds:?}");

        let (mut model, attack) =
            (Folder::empty().model(subject), clips.iter().find(|it| it.name == "attack"));
        model.set("pose", "attack");
        for PlayedFrame { phase, nodes_m, .. } in &attack.unwrap().frames[2..] {
            model.phase = *phase;
            for socket in
                ["head", "chest", "back", "hip", "weapon_hand", "shoulder_left", "forearm_right"]
            {
                let has_bones_name = ["head", "chest"].contains(&socket);
                let node = if has_bones_name { format!("{socket}_socket") } else { socket.into() };
                assert!(
                    nodes_m[&node].distance(model.landmark_m(socket)) < 0.02,
                    "{socket} at {phase}"
                );
            }
        }
        assert_is_humanoid(&glb, &report);
    }
}

fn assert_is_humanoid(glb: &Glb, report: &Json) {
    let node = |name: &str| {
        &glb.json["nodes"][names(&glb.json["nodes"]).iter().position(|it| *it == name).unwrap()]
    };
    let arms = ["Left", "Right"].map(|side| {
        ["Shoulder", "UpperArm", "LowerArm", "Hand"].map(|it| side.to_owned() + it).to_vec()
    });
    let legs = ["Left", "Right"].map(|side| {
        ["UpperLeg", "LowerLeg", "Foot", "Toes"].map(|it| side.to_owned() + it).to_vec()
    });
    let spine = ["Hips", "Spine", "Chest", "Neck", "Head"].map(String::from).to_vec();
    for name in arms.iter().chain(&legs).chain([&spine]).flat_map(|chain| &chain[1..]) {
        let offset_m: Vec3 = serde_json::from_value(node(name)["translation"].clone()).unwrap();
        assert!(offset_m.normalize().y > 0.9999 && node(name).get("scale").is_none(), "{name}");
    }
    let fist: Quat = serde_json::from_value(node("weapon_hand")["rotation"].clone()).unwrap();
    assert!(fist.angle_between(Quat::IDENTITY) > 1.0);

    // Neither thigh drags the cloth that hangs from the belt, or the other thigh's side.
    let bones = report["bones"].as_array().unwrap();
    let corners = glb
        .attribute::<[u8; 4]>("JOINTS_0")
        .into_iter()
        .zip(glb.attribute::<[f32; 4]>("WEIGHTS_0"));
    for ((own, shares), at_m) in corners.zip(glb.attribute::<Vec3>("POSITION")) {
        let share = |ending: &str| -> f32 {
            (0..4)
                .filter(|&at| bones[own[at] as usize].as_str().unwrap().ends_with(ending))
                .map(|at| shares[at])
                .sum()
        };
        assert!(
            share("LoinclothMiddle") + share("LoinclothEnd") < 0.5 || share("UpperLeg") < 0.05,
            "{at_m}"
        );
        assert!(at_m.x > -0.1 || share("LeftUpperLeg") < 0.1, "{at_m}");
    }
}

#[test]
fn motion_without_a_bone_gets_a_warning_and_a_likely_clip_knob_is_named() {
    let folder = Folder::empty();
    folder.write(
        "knobs/hop.ron",
        r#"(version: 1, sources: ["hop.wgsl"],
        groups: [(label: "All", knobs: [Choice(name: "pose", default: "hop", options: ["hop", "skip"])])])"#,
    );
    folder.write(
        "shaders/hop.wgsl",
        "fn rig() { mq_bone(mq_Bone(), vec3f(0.0, 0.5 + 0.01 * sin(6.283 * mq_phase), 0.0), vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0)); }
        fn shape(p: vec3f) -> f32 { return length(p - vec3f(0.0, 0.8 + 0.7 * sin(6.283 * mq_phase), 0.0)) - 0.2; }",
    );
    let export = "export mesh hop --triangles 200 -o hop.glb";
    assert!(folder.ok(&format!("{export} --skin")).messages.contains("needs a bone"));
    assert!(
        folder.run(&format!("{export} --clips skip")).messages.contains("clips: (knob: \"pose\")")
    );
}

#[test]
fn the_gnome_plays_on_his_field_and_his_buckle_is_metal() {
    let (glb, report, _) =
        assert_plays_on_its_field("gnome", &["idle-loop", "walk-loop", "wave-loop", "dig-loop"]);
    assert!(!names(&report["clips"]).contains(&"bind"));
    let orm = glb.texture("/pbrMetallicRoughness/metallicRoughnessTexture");
    let metal = orm.pixels().filter(|it| it[2] > 128).count();
    assert!((10..3000).contains(&metal), "{metal}");
}

#[test]
fn the_elk_and_the_deer_play_their_gaits_and_poses() {
    for subject in crate::support::slow_cases(1, ["elk", "deer"]) {
        assert_plays_on_its_field(
            subject,
            &["graze-loop", "bedded-loop", "walk-loop", "gallop-loop"],
        );
    }
}

#[test]
fn clips_are_chosen_by_name_and_a_skinned_mesh_takes_morphs() {
    let folder = Folder::empty();
    let (glb, _) = export(&folder, "gnome --clips Wave,walk-loop --morphs nose_size", 600);
    assert_eq!(names(&glb.json["animations"]), ["walk-loop", "wave-loop"]);
    assert_eq!(
        glb.json["meshes"][0]["extras"]["targetNames"],
        json!(["nose_size_min", "nose_size_max"])
    );
    for (line, words) in [
        ("gnome --clips walk,trot", "There is no clip `trot`. The clips are stand, idle"),
        ("head --skin", "Make them in `rig` with `mq_bone"),
    ] {
        let refusal = folder.refusal(&format!("export mesh {line} --triangles 300 -o a.glb"));
        assert!(refusal["message"].to_string().contains(words), "{refusal}");
        assert!(!folder.path("a.glb").exists());
    }
}
