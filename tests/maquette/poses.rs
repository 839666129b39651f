//! Keyed clips, riders, and the built-in actions with a weapon and a shield in hand.

use glam::Vec3;
use maquette::under_test::TestSubject;

use crate::docs::folder_of_examples;
use crate::meshes::export;
use crate::support::glb::played;
use crate::support::pictures::psnr_db;
use crate::support::{Folder, number, placed};

/// Returns where a socket, a bone or a landmark is at one phase of one clip.
pub fn place_m(model: &mut TestSubject, clip: &str, phase: f32, name: &str) -> Vec3 {
    model.set("pose", clip);
    model.phase = phase;
    model.landmark_m(name)
}

#[test]
fn a_clip_plays_on_every_member_of_its_family_with_its_feet_planted_and_compiles_nothing() {
    let folder = Folder::from_fixture("posed");
    for figure in ["goblin", "orc-big"] {
        let mut model = folder.model(figure);
        let rest = model.picture(60.0, 96);
        let compiled = model.kernels_compiled();
        let mut moved_m =
            |name| place_m(&mut model, "nod", 0.5, name) - place_m(&mut model, "rest", 0.5, name);
        assert!(moved_m("Hips").y < -0.03 && moved_m("LeftFoot").length() < 0.001, "{figure}");
        assert!(moved_m("eye_left").y < moved_m("Head").y - 0.01, "{figure}");
        model.set("pose", "nod");
        assert_ne!(model.picture(60.0, 96), rest);
        assert_eq!(model.kernels_compiled(), compiled);
    }
    assert!(folder.refusal("knobs gnome --set pose=nod")["message"].to_string().contains("nod"));
}

#[test]
fn a_clip_sets_its_knobs_and_leaves_in_a_skinned_mesh() {
    let folder = Folder::from_fixture("posed");
    folder.write(
        "clips/grin.ron",
        r#"(version: 1, figure: "body", keys: [(knobs: {"jaw_open": 20})])"#,
    );
    let face = |flags: &str| {
        folder.picture(&format!("render body --size 160x160 --renderer live {flags}"))
    };
    let grin = face("--set pose=grin");
    assert!(psnr_db(&grin, &face("--set jaw_open=20")) > 70.0 && psnr_db(&grin, &face("")) < 60.0);

    let (_, report) = export(&folder, "goblin --clips nod", 1500);
    assert!(number(&report["clips"][0]["mean_distance_m"]) < 0.01, "{report}");
    let clip = played(&folder.path("mesh.glb"), &[0.5]).remove(0);
    let wanted_m = place_m(&mut folder.model("goblin"), "nod", 0.5, "head");
    assert!(
        clip.name == "nod-loop" && clip.frames[0].nodes_m["head_socket"].distance(wanted_m) < 0.002
    );
}

#[test]
fn the_manuals_fox_and_dodo_and_the_elk_are_posed_by_their_bones() {
    let folder = folder_of_examples();
    for (figure, bone, turn) in
        [("fox", "Head", "0, 0, 60"), ("dodo", "Head", "0, 70, 0"), ("elk", "Neck", "0, 0, 50")]
    {
        let keys = format!(r#"keys: [(turns: {{"{bone}": ({turn})}})]"#);
        folder.write(
            &format!("clips/{figure}/look.ron"),
            format!(r#"(version: 1, figure: "{figure}", {keys})"#),
        );
        let mut model = folder.model(figure);
        let ahead_m = model.bounds_m()[1].z;
        model.set("pose", "look");
        assert!(model.bounds_m()[1].z < 0.92 * ahead_m, "{figure}");
    }
}

#[test]
fn a_faulty_clip_is_a_warning_with_its_place_and_the_figure_still_draws() {
    for (from, to, words) in [
        ("at_s: 0.5", "at_s: 0.0", "nod.ron:3: The clip `nod` is left out. This key must be later"),
        ("(25, 0, 0)", "(NaN, 0, 0)", "must be finite"),
        ("smile", "smlie", "smile"),
        ("\"rest\"", "\"nap\"", "not `nap`"),
        ("length_s: 1.0", "length_s: 0", "from 0.01 to 120"),
    ] {
        let folder = Folder::from_fixture("posed");
        folder.edit("clips/nod.ron", from, to);
        let warning = placed(&folder.json("knobs body")["diagnostics"][0]);
        assert!(warning.starts_with("nod.ron:") && warning.contains(words), "{warning}");
    }
    let folder = Folder::from_fixture("posed");
    folder.edit("clips/nod.ron", "Head", "Haed");
    let warnings = folder.checked("goblin --set pose=nod").1;
    assert!(
        warnings[0].contains("no bone `Haed`") && warnings[0].contains("`Head`"),
        "{warnings:?}"
    );
}

#[test]
fn a_take_keeps_its_clip_and_a_session_keeps_the_one_that_it_holds() {
    let folder = Folder::from_fixture("posed");
    folder.ok("save goblin --set pose=nod -o sessions/a.ron");
    folder.ok("save a --pin -o sessions/b.ron");
    let hips_m = |subject| {
        let mut model = folder.model(subject);
        model.phase = 0.5;
        model.landmark_m("Hips")
    };
    let kept_m = hips_m("b");
    folder.edit("clips/nod.ron", "-0.1", "-0.3");
    assert!(hips_m("b@before") == kept_m && hips_m("b").y < kept_m.y - 0.05);

    folder.ok("save saluting --set belly=0.3 -o sessions/again.ron");
    assert!(folder.read("sessions/again.ron").contains(r#""RightUpperArm": (-100, 0, 0)"#));
}

#[test]
fn a_session_rides_the_elk_in_its_own_pose_and_colours_at_a_walk_and_a_gallop() {
    let folder = Folder::from_fixture("posed");
    folder.ok("save elk --wear saluting@saddle -o sessions/ride.ron");
    assert_eq!(folder.value("ride", "saluting.hat_color"), "#2040e0");
    let (mut ride, mut elk) = (folder.model("ride"), folder.model("elk"));
    for (gait, phase) in [("walk", 0.2), ("gallop", 0.1), ("gallop", 0.6)] {
        let saddle_m = place_m(&mut elk, gait, phase, "saddle");
        place_m(&mut ride, gait, phase, "saddle");
        let above_m = Vec::from_iter([0.04, 0.15, 0.3].map(|up_m| saddle_m + Vec3::Y * up_m));
        assert!(ride.distances_m(above_m).iter().all(|&it| it < 0.01), "{gait}");
    }
    let blue = ride
        .picture(60.0, 160)
        .pixels()
        .filter(|it| it[3] > 200 && it[2] / 2 > it[0].max(it[1]))
        .count();
    assert!(blue > 30, "{blue}");
    folder.edit("sessions/saluting.ron", "lantern", "ride");
    assert!(
        folder.refusal("check elk --wear ride@saddle")["message"]
            .to_string()
            .contains("wears itself")
    );
}

#[test]
fn the_warriors_actions_join_his_idle_his_blade_lands_and_his_shield_stays_above_ground() {
    let mut warrior = Folder::empty().model("orc-warrior");
    warrior.set("pose", "idle");
    let idle_m = warrior.bounds_m();
    for (clip, phase) in
        [("attack", 0.0), ("attack", 0.999), ("hit", 0.0), ("hit", 0.999), ("fall", 0.0)]
    {
        for hand in ["weapon_hand", "off_hand"] {
            let jump_m = place_m(&mut warrior, "idle", 0.0, hand).distance(place_m(
                &mut warrior,
                clip,
                phase,
                hand,
            ));
            assert!(jump_m < 0.04, "{clip} at {phase}: {hand} jumps {jump_m} m");
        }
        let [low_m, high_m] = warrior.bounds_m();
        assert!(
            low_m.distance(idle_m[0]).max(high_m.distance(idle_m[1])) < 0.08,
            "{clip} at {phase}"
        );
    }
    let fist_m = place_m(&mut warrior, "attack", 0.55, "weapon_hand");
    let front_m = warrior.bounds_m()[1].z;
    assert!(front_m > fist_m.z + 0.6);
    let ahead_m = (0..200).map(|step| {
        Vec3::new(0.04 * (step % 10) as f32 - 0.2, 0.4 + 0.05 * (step / 10) as f32, front_m - 0.15)
    });
    assert!(warrior.distances_m(ahead_m.collect()).iter().any(|&it| it < 0.03));
    for phase in [0.4, 0.6, 0.8, 0.999] {
        place_m(&mut warrior, "fall", phase, "Hips");
        assert!(warrior.bounds_m()[0].y > -0.07, "{phase}");
    }
}

#[test]
fn the_cervids_attack_flinch_and_fall_from_where_they_stand() {
    for figure in ["elk", "deer"] {
        let mut model = Folder::empty().model(figure);
        let standing_m = place_m(&mut model, "stand", 0.0, "head");
        for (clip, phase) in [("attack", 0.42), ("hit", 0.2), ("fall", 0.999)] {
            assert!(
                place_m(&mut model, clip, 0.0, "head").distance(standing_m) < 0.01,
                "{figure} {clip}"
            );
            assert!(
                place_m(&mut model, clip, phase, "head").distance(standing_m) > 0.15,
                "{figure} {clip}"
            );
            assert!(model.bounds_m()[0].y > -0.1, "{figure} {clip}");
        }
    }
}
