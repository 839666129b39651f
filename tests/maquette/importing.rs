//! `import clips`. The fixture has one walk three times: as BVH with CMU's names; as glTF with Unreal's, on the
//! spot, in an A pose and with z up; and as FBX with Mixamo's.

use serde_json::json;

use crate::poses::place_m;
use crate::support::{Folder, number, placed};

#[test]
fn one_walk_gives_one_clip_from_each_format_whatever_its_names_axes_and_rest_pose() {
    let folder = Folder::from_fixture("posed");
    let imported = ["bvh", "gltf", "fbx"].map(|kind| {
        let report = folder.json(&format!("import clips stroll.{kind} --for body"));
        assert!(report["files"][0].as_str().unwrap().ends_with("stroll.ron"), "{report}");
        assert_eq!(report["unmatched"], json!(["LeftShoulder", "RightShoulder"]), "{kind}");
        let clip = &report["clips"][0];
        assert!(
            clip["loops"] == true && (number(&clip["travel"]) - 1.0 / 0.84).abs() < 0.02,
            "{kind}: {clip}"
        );
        let mut body = folder.model("body");
        ["LeftHand", "RightHand", "LeftFoot", "RightLowerLeg", "Head"]
            .map(|bone| place_m(&mut body, "stroll", 0.25, bone))
    });
    let [left_m, right_m, .., head_m] = imported[0];
    assert!(left_m.y < 1.0 && right_m.y > head_m.y && right_m.x < -0.3);
    for other in &imported[1..] {
        assert!(other.iter().zip(imported[0]).all(|(a, b)| a.distance(b) < 0.02), "{imported:?}");
    }
}

#[test]
fn a_planted_foot_neither_slides_nor_sinks_on_a_goblin_or_a_big_orc() {
    let folder = Folder::from_fixture("posed");
    folder.ok("import clips stroll.bvh --for body");
    for figure in ["goblin", "orc-big"] {
        let mut model = folder.model(figure);
        let standing_m = place_m(&mut model, "rest", 0.0, "LeftFoot");
        let planted_m = [0.05, 0.2, 0.35, 0.55].map(|phase| {
            place_m(&mut model, "stroll", phase, "LeftFoot")
                + glam::Vec3::Z * phase * model.speed_m_per_s()
        });
        let holds = |it: &glam::Vec3| {
            it.distance(planted_m[0]) < 0.006 && (it.y - standing_m.y).abs() < 0.006
        };
        assert!(planted_m.iter().all(holds), "{figure}: {planted_m:?} {standing_m}");
    }
}

#[test]
fn a_bone_with_no_partner_is_named_and_can_be_given_one() {
    let folder = Folder::from_fixture("posed");
    folder.edit("stroll.bvh", "JOINT RightHand", "JOINT Claw 7");
    let warning = placed(&folder.json("import clips stroll.bvh --for gnome")["diagnostics"][0]);
    assert!(warning.contains("RightHand") && warning.contains("--map"), "{warning}");
    let report = folder.json("import clips stroll.bvh --for gnome --map RightHand=Claw~7");
    assert!(report["map"]["RightHand"] == "Claw 7" && report["unmatched"] == json!([]), "{report}");
    for (flags, words) in [
        ("--map RightHand=Clow~7", "Claw 7"),
        ("--map Wing=Hips", "no bone `Wing`"),
        ("--clips run", "no animation"),
    ] {
        let refusal =
            placed(&folder.refusal(&format!("import clips stroll.bvh --for gnome {flags}")));
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_broken_or_huge_file_is_refused_with_its_cause_and_nothing_is_written() {
    for (file, from, to, words) in [
        ("stroll.bvh", "Frames: 31", "Frames: 32", "the file ends"),
        ("stroll.bvh", "Frames: 31", "Frames: 2000000000", "up to 100000 frames"),
        ("stroll.bvh", "0.0333333", "1000", "a clip may last 120"),
        ("stroll.bvh", "OFFSET 0 12 0", "OFFSET 0 twelve 0", "stroll.bvh:8: Expected a number"),
        ("stroll.gltf", "\"count\": 31", "\"count\": 4000000000", "too many keys"),
        ("stroll.gltf", "\"children\": [2]", "\"children\": [0]", "circle"),
        ("stroll.gltf", "data:application/octet-stream;base64,", "../", "own folder"),
        ("stroll.fbx", "Connections", "}}Connections", "no animation of any bone"),
    ] {
        let folder = Folder::from_fixture("posed");
        folder.edit(file, from, to);
        let refusal = placed(&folder.refusal(&format!("import clips {file} --for body")));
        assert!(refusal.starts_with(file) && refusal.contains(words), "{refusal:.300}");
        assert!(!folder.path("clips/stroll.ron").exists());
    }
}
