//! Tests the clips of a skinned mesh: their keys, their loops, and what moves without a bone.

use glam::Vec3;
use serde_json::json;

use crate::meshes::export;
use crate::support::glb::played;
use crate::support::{Folder, number};

/// Returns a folder with the figure `it`, whose rig has the bones `Body` and `Arm`. `motion` sets `at`
/// and `along`, which are where the arm starts and points, and the number `tall`.
fn moving(motion: &str, shape: &str, knob_file: &str) -> Folder {
    let folder = Folder::empty();
    folder.write(
        "knobs/it.ron",
        format!(r#"(version: 1, sources: ["lib/shapes.wgsl", "it.wgsl"], {knob_file})"#),
    );
    let source = format!(
        "struct Own {{ Body: mq_Bone, Arm: mq_Bone, at: vec3f, along: vec3f, tall: f32, tip: mq_Socket }}
        fn rig() -> Own {{
            var at = vec3f(0.0, 0.5, 0.0);
            var along = vec3f(1.0, 0.0, 0.0);
            var tall = 1.0;
            let turn = 6.2831853 * mq_phase;
            {motion}
            let up = vec3f(0.0, 1.0, 0.0);
            let body = mq_bone(mq_Bone(), at - 0.4 * up, at, vec3f(1.0, 0.0, 0.0));
            let arm = mq_bone(body, at, at + 0.3 * along, up);
            return Own(body, arm, at, along, tall, mq_socket(arm, at + 0.3 * along, up, along, 1.0));
        }}
        fn shape(p: vec3f) -> f32 {{ let q = p - mq_rig.at; return {shape}; }}"
    );
    folder.write("shaders/it.wgsl", source);
    folder
}

#[test]
fn a_squash_and_a_breath_leave_as_animated_morphs() {
    let blob = "sd_ellipsoid(q, vec3f(0.35 / sqrt(mq_rig.tall), 0.3 * mq_rig.tall, 0.35 / sqrt(mq_rig.tall)))";
    for amount in [0.3, 0.02] {
        let folder = moving(&format!("tall += {amount} * sin(turn);"), blob, "");
        let (_, report) = export(&folder, "it --skin", 600);
        assert!(
            report["clips"][0]["loops"] == true && report["diagnostics"] == json!([]),
            "{report}"
        );
        let frames = played(&folder.path("mesh.glb"), &[0.25, 0.75]).remove(0).frames;
        for (frame, tall) in frames.iter().zip([1.0 + amount, 1.0 - amount]) {
            let top_m = frame.vertices_m.iter().map(|at_m| at_m.y - 0.5).fold(0.0, f32::max);
            assert!((top_m / 0.3 - tall).abs() < 0.005 + 0.15 * amount, "{amount}: {top_m}");
        }
    }
}

#[test]
fn a_fast_rotor_turns_the_right_way_and_a_still_bone_has_two_keys() {
    for turns in [40.0_f32, 60.0, 120.0] {
        let motion = format!("along = vec3f(cos({turns:?} * turn), 0.0, sin({turns:?} * turn));");
        let folder =
            moving(&motion, "sd_capsule(q, vec3f(0.0), 0.3 * mq_rig.along, 0.05)", "cycle_s: 4.0");
        let (glb, report) = export(&folder, "it --skin", 100);
        assert_eq!(report["diagnostics"], json!([]));
        for frame in played(&folder.path("mesh.glb"), &[0.003, 0.507]).remove(0).frames {
            let (sin, cos) = (std::f32::consts::TAU * turns * frame.phase).sin_cos();
            assert!(
                frame.nodes_m["tip"].distance(Vec3::new(0.3 * cos, 0.5, 0.3 * sin)) < 0.002,
                "{turns}"
            );
        }
        let body_times = number(&glb.json["animations"][0]["samplers"][0]["input"]) as usize;
        assert_eq!(glb.json["accessors"][body_times]["count"], 2);
    }
}

#[test]
fn a_clip_that_does_not_close_is_no_loop_and_lasts_whole_frames() {
    let folder = moving("at.z = 0.5 * mq_phase;", "length(q) - 0.2", "cycle_s: 1.11");
    let (_, report) = export(&folder, "it --skin", 100);
    assert!(
        report["clips"][0]["loops"] == false && report["clips"][0]["length_s"] == 1.1,
        "{report}"
    );
    assert!(report["diagnostics"].to_string().contains("does not end as it starts"));
    let end = played(&folder.path("mesh.glb"), &[1.0]).remove(0).frames.remove(0);
    assert!((end.nodes_m["tip"].z - 0.5).abs() < 0.001);
}

#[test]
fn with_root_motion_the_root_travels_one_stride() {
    let folder = moving(
        "at.y += 0.02 * sin(turn);",
        "length(q) - 0.2",
        "cycle_s: 1.11, clips: (speed_m_per_s: 2.0)",
    );
    for (flag, stride_m) in [("--skin", 0.0), ("--root-motion", 2.22)] {
        export(&folder, &format!("it {flag}"), 100);
        let frames = played(&folder.path("mesh.glb"), &[0.5, 1.0]).remove(0).frames;
        assert!(
            frames.iter().all(|it| (it.nodes_m["Root"].z - stride_m * it.phase).abs() < 1e-3),
            "{flag}"
        );
    }
}

#[test]
fn a_clip_that_sets_a_knob_moves_its_morph() {
    let knobs = r#"clips: (knob: "pose"), groups: [(label: "All", knobs: [Choice(name: "pose", default: "rest", options: ["rest"]),
        Number(name: "size", default: 0.2, min: 0.2, max: 0.3)])]"#;
    let folder = moving("", "length(q) - size", knobs);
    let keys = r#"[(at_s: 0.0, knobs: {"size": 0.2}), (at_s: 0.5, knobs: {"size": 0.3})]"#;
    folder.write(
        "clips/swell.ron",
        format!(r#"(version: 1, figure: "it", length_s: 1.0, keys: {keys})"#),
    );
    let (glb, _) = export(&folder, "it --clips swell --morphs size", 400);
    assert_eq!(glb.target_names(), ["size_max"]);
    let clip = played(&folder.path("mesh.glb"), &[0.0, 0.5]).remove(0);
    for (frame, size_m) in clip.frames.iter().zip([0.2, 0.3]) {
        assert!(
            frame.vertices_m.iter().all(|it| (it.distance(Vec3::Y * 0.5) - size_m).abs() < 0.01)
        );
    }
    assert_eq!(clip.name, "swell-loop");
}

#[test]
fn a_parts_own_bones_join_the_skeleton_and_swing_it() {
    let folder = moving("", "length(q) - 0.2", "");
    folder.write(
        "knobs/tail.ron",
        r#"(version: 1, sources: ["lib/shapes.wgsl", "lib/space.wgsl", "tail.wgsl"])"#,
    );
    folder.write(
        "shaders/tail.wgsl",
        "struct Tail { Top: mq_Bone, End: mq_Bone, knee: vec3f, end: vec3f }
        fn rig() -> Tail {
            let knee = vec3f(0.0, -0.3, 0.0);
            let end = knee + rotate_z(knee, 0.8 * sin(6.2831853 * mq_phase));
            let top = mq_bone(mq_Bone(), vec3f(0.0), knee, vec3f(0.0, 0.0, 1.0));
            return Tail(top, mq_bone(top, knee, end, vec3f(0.0, 0.0, 1.0)), knee, end);
        }
        fn shape(p: vec3f) -> f32 {
            return min(sd_capsule(p, vec3f(0.0), mq_rig.knee, 0.04), sd_capsule(p, mq_rig.knee, mq_rig.end, 0.04));
        }",
    );
    for place in ["tip", "Root"] {
        let (glb, report) = export(&folder, &format!("it --wear tail@{place} --skin"), 800);
        assert_eq!(report["bones"], json!(["Root", "Body", "Arm", "tail_Top", "tail_End"]));
        assert!(number(&report["clips"][0]["p98_distance_m"]) < 0.015, "{report}");
        let root = glb.json["nodes"].as_array().unwrap().iter().find(|it| it["name"] == "Root");
        assert_eq!(
            root.unwrap()["children"].as_array().unwrap().len(),
            1,
            "the tail hangs from the body"
        );
        let frames = played(&folder.path("mesh.glb"), &[0.25, 0.75]).remove(0).frames;
        assert!(
            frames[0].middles_m["tail"].distance(frames[1].middles_m["tail"]) > 0.15,
            "{place}"
        );
    }
}
