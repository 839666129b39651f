//! The built-in heads and bodies, and knob files that include others.

use glam::Vec3;

use crate::support::pictures::{assert_renderers_agree, at_every_extreme, covered, pieces};
use crate::support::{Folder, repository};

#[test]
fn one_arm_raised_and_its_mirror_give_mirrored_fields() {
    let folder = Folder::empty();
    let mut random = fastrand::Rng::with_seed(9);
    let point_m = |_| {
        Vec3::from([(); 3].map(|()| random.f32())) * Vec3::new(2.0, 2.4, 0.8)
            - Vec3::new(1.0, 0.0, 0.4)
    };
    let points_m: Vec<Vec3> = (0..20_000).map(point_m).collect();
    let field = |knob: &str, flip: f32| {
        let mut orc = folder.model("orc");
        orc.set(knob, 100);
        orc.distances_m(points_m.iter().map(|it| it.with_x(flip * it.x)).collect())
    };
    let (left, mirrored, right) = (
        field("left_arm_raise", 1.0),
        field("right_arm_raise", -1.0),
        field("right_arm_raise", 1.0),
    );
    // Far from the surface, the tube grid gives only a bound.
    let most_m = |other: &[f32]| {
        left.iter()
            .zip(other)
            .filter(|it| it.0.abs() < 0.03)
            .map(|(a, b)| (a - b).abs())
            .fold(0.0, f32::max)
    };
    assert!(most_m(&mirrored) < 0.001 && most_m(&right) > 0.1, "{} m", most_m(&mirrored));
}

#[test]
fn the_orcs_have_their_heights_and_a_raised_arm_lifts_its_shoulder() {
    for (subject, height_m) in [("orc", 1.96), ("orc-big", 2.02), ("orc-gaunt", 1.98)] {
        let [low_m, high_m] = Folder::empty().model(subject).bounds_m();
        assert!(
            low_m.y.abs() < 0.01 && (high_m.y / height_m - 1.0).abs() < 0.015,
            "{subject}: {high_m}"
        );
    }
    let mut man = Folder::empty().model("body");
    let rest_m = man.landmark_m("shoulder_left");
    man.set("pose", "arms_overhead");
    assert!(
        man.landmark_m("shoulder_left").y > rest_m.y + 0.01
            && man.landmark_m("hand_left").y > man.landmark_m("head").y
    );
}

#[test]
fn the_renderers_agree_and_no_extreme_tears_a_body_apart() {
    let folder = Folder::empty();
    assert_renderers_agree(&folder, "orc", 144);
    at_every_extreme(&folder, "body", |man, case| {
        assert_eq!(pieces(covered(&man.picture(40.0, 72), 8)).len(), 1, "{case}");
    });
}

#[test]
fn the_variants_of_the_head_and_the_body_only_override_defaults() {
    let heads = ["man", "old-woman", "orc", "goblin", "hound", "bird"];
    let bodies = ["goblin", "orc", "orc-big", "orc-gaunt"].map(|name| format!("characters/{name}"));
    for member in heads.map(|name| format!("heads/head-{name}")).into_iter().chain(bodies) {
        let text = std::fs::read_to_string(repository(&format!("knobs/{member}.ron"))).unwrap();
        assert!(
            text.contains("extends:") && !text.contains("groups:") && !text.contains("sources:"),
            "{member}"
        );
    }
    let folder = Folder::empty();
    let worn = folder.knobs("orc");
    assert!(
        folder
            .knobs("head-orc")
            .iter()
            .all(|knob| worn.iter().any(|it| it["name"] == knob["name"]))
    );
}

#[test]
fn a_knob_file_includes_anothers_knobs_and_a_take_or_a_copy_keeps_them() {
    let folder = Folder::example();
    folder
        .write("knobs/toy.ron", r#"(version: 1, includes: ["ball"], sources: ["ball/ball.wgsl"])"#);
    folder.write("knobs/small-toy.ron", r#"(version: 1, extends: "toy", includes: ["marble"])"#);
    assert_eq!(
        (folder.value("toy", "radius"), folder.value("small-toy", "radius")),
        (0.5.into(), folder.value("marble", "radius"))
    );
    folder.ok("save small-toy --pin -o kept.ron");
    folder.ok("new copy --from small-toy");
    let wanted = folder.knobs("small-toy");
    folder.edit("knobs/ball.ron", "title:", "includes: [\"toy\"], title:");
    assert!(folder.refusal("knobs toy")["message"].to_string().contains("circle"));
    assert!(folder.knobs("kept.ron@before") == wanted && folder.knobs("copy") == wanted);
}
