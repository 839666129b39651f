//! Tests how a dressed mesh is divided: `--merge`, `--keep-covered` and `--lods`, and its thin parts.

use glam::Vec3;
use serde_json::json;

use crate::meshes::{export, is_closed};
use crate::support::glb::{Glb, played};
use crate::support::{Folder, number};

/// Returns a folder with the figure `it`, a ball on a bone, and the parts `cap` and `rod`.
fn ball_with_parts() -> Folder {
    let folder = Folder::empty();
    let ball = "struct Own { Body: mq_Bone, cap: mq_Socket, body: mq_Socket }
        fn rig() -> Own {
            let up = vec3f(0.0, 1.0, 0.0);
            let bone = mq_bone(mq_Bone(), 0.1 * sin(6.2831853 * mq_phase) * up, up, vec3f(1.0, 0.0, 0.0));
            let socket = mq_socket(bone, 0.1 * sin(6.2831853 * mq_phase) * up, up, vec3f(0.0, 0.0, 1.0), 1.0);
            return Own(bone, socket, mq_socket(bone, 0.1 * sin(6.2831853 * mq_phase) * up, up, vec3f(0.0, 0.0, 1.0), 1.0));
        }
        fn shape(p: vec3f) -> f32 { return length(p - vec3f(0.0, 0.1 * sin(6.2831853 * mq_phase), 0.0)) - 0.5; }";
    folder.figure("", &[("it.wgsl", ball)]);
    for (name, shape) in [
        ("cap", "max(length(p) - 0.51, 0.2 - p.y)"),
        (
            "rod",
            "min(sd_capsule(p, vec3f(0.8, -0.5, 0.0), vec3f(0.8, 0.5, 0.0), 0.002), distance(p, vec3f(0.8, 0.5, 0.0)) - 0.15)",
        ),
    ] {
        let knob_file = format!(
            r#"(version: 1, worn: (at: "cap"), sources: ["lib/shapes.wgsl", "{name}.wgsl"])"#
        );
        folder.write(&format!("knobs/{name}.ron"), knob_file);
        folder.write(
            &format!("shaders/{name}.wgsl"),
            format!("fn shape(p: vec3f) -> f32 {{ return {shape}; }}"),
        );
    }
    folder
}

#[test]
fn covered_skin_goes_unless_it_is_kept_and_pieces_can_be_merged() {
    let folder = ball_with_parts();
    let (glb, report) = export(&folder, "it --wear cap --wear rod --skin", 1000);
    assert_eq!(report["meshes"], json!(["it", "cap_mesh", "rod"]));
    assert!(is_closed(&glb.faces_m("")) && glb.nearest_vertex_m("it", Vec3::Y * 0.5) > 0.3);
    assert!(
        played(&folder.path("mesh.glb"), &[0.0])[0].frames[0].nodes_m.contains_key("body_socket")
    );

    let (glb, _) = export(&folder, "it --wear cap --skin --keep-covered", 1000);
    assert!(is_closed(&glb.faces_m("it")) && is_closed(&glb.faces_m("cap_mesh")));
    assert!(glb.nearest_vertex_m("it", Vec3::Y * 0.5) < 0.15);

    let (glb, report) = export(&folder, "it --wear cap --wear rod --skin --merge", 1000);
    assert!(report["meshes"] == json!(["it"]) && glb.json["meshes"].as_array().unwrap().len() == 1);
    assert!(
        is_closed(&glb.faces_m("")) && glb.nearest_vertex_m("it", Vec3::new(0.8, -0.5, 0.0)) < 0.05
    );
}

#[test]
fn at_a_small_budget_a_thin_rod_is_kept() {
    let folder = ball_with_parts();
    for budget in [150, 400] {
        let (glb, _) = export(&folder, "it --wear rod --skin", budget);
        let rod_m = glb.faces_m("rod");
        assert!(
            is_closed(&rod_m) && rod_m.as_flattened().iter().any(|at_m| at_m.y < -0.4),
            "{budget}"
        );
    }
}

#[test]
fn levels_of_detail_share_maps_and_bones_and_a_coarser_one_starts_further_off() {
    let folder = ball_with_parts();
    let export = |flags: &str| {
        folder.json(&format!("export mesh it --wear cap --skin --merge {flags} -o mesh.glb"))
    };
    let (report, glb) = (export("--lods 1500,200,40"), Glb::read(&folder.path("mesh.glb")));
    assert!(
        glb.json["skins"].as_array().unwrap().len() == 1
            && glb.json["images"].as_array().unwrap().len() == 3
    );
    let from_m = |level: usize| number(&report["lods"][level]["from_m"]);
    for (level, budget) in [1500, 200, 40].into_iter().enumerate() {
        let faces_m = glb.faces_m(&format!("it_LOD{level}"));
        assert!(
            report["lods"][level]["triangles"] == faces_m.len() && is_closed(&faces_m),
            "{report}"
        );
        assert!((budget * 8 / 10..=budget).contains(&faces_m.len()));
        assert!(
            (number(&glb.json["nodes"][level]["extras"]["from_m"]) - from_m(level)).abs() < 0.01
        );
    }
    assert!(from_m(0) < from_m(1) && from_m(1) < from_m(2), "{report}");
    let middles_m = &played(&folder.path("mesh.glb"), &[0.25])[0].frames[0].middles_m;
    assert!(middles_m.values().all(|at_m| (at_m.y - 0.1).abs() < 0.05), "{middles_m:?}");
    for (flags, words) in [
        ("--lods 900,100 --triangles 500", "allows only 500"),
        ("--lods 90,80,70,60,50,40,30", "1 to 6"),
    ] {
        assert!(
            folder.refusal(&format!("export mesh it {flags} -o a.glb"))["message"]
                .to_string()
                .contains(words)
        );
    }
}

#[test]
fn a_painted_figures_levels_start_at_distances_that_a_game_can_use() {
    let report =
        Folder::empty().json("export mesh gnome --lods 2000,200 --texture 512 -o mesh.glb");
    let [fine_m, coarse_m] = [0, 1].map(|level| number(&report["lods"][level]["from_m"]));
    assert!(fine_m < 12.0 && coarse_m > 1.4 * fine_m, "{fine_m} and {coarse_m}");
}
