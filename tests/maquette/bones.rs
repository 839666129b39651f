//! Bones and sockets in users' figures, and a `rig` that follows another.

use glam::Vec3;
use serde_json::json;

use crate::meshes::export;
use crate::support::glb::played;
use crate::support::{Folder, placed};

const FINGER: &str =
    "struct Finger { Base: mq_Bone, joints: array<mq_Bone, 1>, nail: mq_Socket, tip: vec3f }
fn rig() -> Finger {
    var it: Finger;
    let knuckle = vec3f(0.0, 0.5, 0.0);
    let bend = 0.6 - 0.6 * cos(6.283185 * mq_phase);
    it.tip = knuckle + 0.5 * vec3f(0.0, cos(bend), sin(bend));
    it.Base = mq_bone(mq_Bone(), vec3f(0.0), knuckle, vec3f(1.0, 0.0, 0.0));
    it.joints[0] = mq_bone(it.Base, knuckle, it.tip, vec3f(1.0, 0.0, 0.0));
    it.nail = mq_socket(it.joints[0], it.tip, it.tip - knuckle, vec3f(0.0, 0.0, 1.0), 2.0);
    return it;
}
fn shape(p: vec3f) -> f32 {
    let knuckle = vec3f(0.0, 0.5, 0.0);
    return min(sd_capsule(p, vec3f(0.0), knuckle, 0.08), sd_capsule(p, knuckle, mq_rig.tip, 0.08));
}";

fn finger(source: &str) -> Folder {
    let folder = Folder::empty();
    folder.figure("", &[("lib/shapes.wgsl", ""), ("it.wgsl", source)]);
    folder
}

#[test]
fn a_shape_with_two_bones_bends_at_any_budget() {
    let folder = finger(FINGER);
    for budget in [400, 12_000] {
        let (glb, report) = export(&folder, "it --skin", budget);
        assert_eq!(report["bones"], json!(["Root", "Base", "joints_0"]));
        let nail = glb.json["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "nail");
        assert_eq!(nail.unwrap()["scale"], json!([2.0, 2.0, 2.0]));
        let clip = played(&folder.path("mesh.glb"), &[0.5]).remove(0);
        let tip_m = Vec3::new(0.0, 0.5 + 0.5 * 1.2f32.cos(), 0.5 * 1.2f32.sin());
        assert!(clip.name == "it-loop" && clip.frames[0].nodes_m["nail"].distance(tip_m) < 1e-3);
        let mut model = folder.model("it");
        model.phase = 0.5;
        let errors_m = model.distances_m(clip.frames[0].vertices_m.clone());
        // On the inside of the bent knuckle, the surface is pressed into itself.
        let pressed = errors_m.iter().filter(|m| **m < -0.015).count();
        let furthest_m = errors_m.iter().copied().fold(0.0, f32::max);
        assert!(
            furthest_m < 0.015 && 50 * pressed < errors_m.len(),
            "{budget}: {furthest_m} m, {pressed}"
        );
    }
}

#[test]
fn faults_in_bones_are_named() {
    for (from, to, words) in [
        (
            "knuckle, it.tip, vec3f(1.0",
            "knuckle, it.tip / bend, vec3f(1.0",
            "The bone `joints_0` is NaN",
        ),
        (
            "    it.joints[0] =",
            "    it.Base.number = 7u; it.joints[0] =",
            "that `mq_bone` has not made",
        ),
        ("1.0), 2.0)", "1.0), 0.0)", "The scale of the socket `nail` must be above 0"),
        ("Base", "Root", "already a bone called `Root`"),
        (
            "    return it;",
            "for (var n = 0; n < 9999; n++) { _ = mq_bone(it.Base, knuckle, it.tip, knuckle); } return it;",
            "at most 254 bones",
        ),
        (
            "    return min(",
            "    _ = mq_bone(mq_Bone(), p, p, p); return min(",
            "Only `rig` may call `mq_bone`",
        ),
        (
            "    return it;",
            "if bend > 1.0 { _ = mq_bone(it.Base, knuckle, it.tip, knuckle); } return it;",
            "makes other bones",
        ),
    ] {
        let refusal =
            placed(&finger(&FINGER.replace(from, to)).refusal("export mesh it --skin -o a.glb"));
        assert!(refusal.starts_with("it.wgsl:") && refusal.contains(words), "{refusal}");
    }
    let folder = finger(FINGER);
    folder.edit(
        "knobs/it.ron",
        "groups:",
        r#"clips: (bind: "tee", speed_m_per_s: "pace"), groups:"#,
    );
    let warnings = folder.checked("it").1;
    assert!(
        warnings.len() == 2 && warnings.iter().all(|it| it.starts_with("it.ron:1:")),
        "{warnings:?}"
    );
}

#[test]
fn a_figure_that_extends_the_gnome_has_its_own_rig_and_his_bones() {
    let folder = Folder::empty();
    folder.write(
        "knobs/it.ron",
        r#"(version: 1, extends: "gnome", sources: ["lib/tubes.wgsl", "it.wgsl"])"#,
    );
    folder.write(
        "shaders/it.wgsl",
        "struct Pole { top: vec3f }
        fn rig() -> Pole {
            let top = vec3f(0.6, 2.0, 0.0);
            tube(4u, 0u, 0.0, false);
            tube_to(vec3f(0.6, 0.1, 0.0), vec2f(0.03), vec3f(0.0));
            tube_to(top, vec2f(0.03), vec3f(0.0));
            return Pole(top);
        }",
    );
    let (size_m, warnings) = folder.checked("it");
    assert!(warnings.is_empty() && (size_m.y - 2.03).abs() < 0.01, "{warnings:?}");
    let mut model = folder.model("it");
    model.set("pose", "walk");
    assert!(model.landmark_m("top").y == 2.0 && model.number("speed_m_per_s") > 0.3);
    folder.ok("export glsl it --set pose=wave -o it.glsl");
}
