//! The built-in elk and deer, measured from their fields.

use glam::Vec3;
use maquette::under_test::TestSubject;

use crate::support::Folder;
use crate::support::field::{crossing_m, loose_tubes_m};
use crate::support::pictures::{
    assert_renderers_agree, at_every_extreme, covered, pieces, random_values,
};

const HOOVES: [&str; 4] = ["hoof_lh", "hoof_rh", "hoof_lf", "hoof_rf"];
const ANTLER_PART: u32 = 6;

struct Gait {
    name: &'static str,
    /// The phase at which each of `HOOVES` lands.
    footfalls: [f32; 4],
    /// The share of the cycle for which a hoof is on the ground.
    duty: f32,
}

const GAITS: [Gait; 5] = [
    Gait { name: "walk", footfalls: [0.0, 0.5, 0.25, 0.75], duty: 0.66 },
    Gait { name: "trot", footfalls: [0.5, 0.0, 0.0, 0.5], duty: 0.42 },
    Gait { name: "gallop", footfalls: [0.0, 0.08, 0.44, 0.54], duty: 0.30 },
    Gait { name: "bound", footfalls: [0.0, 0.02, 0.40, 0.44], duty: 0.26 },
    Gait { name: "stot", footfalls: [0.0; 4], duty: 0.15 },
];

fn withers_height_m(animal: &mut TestSubject) -> f32 {
    // The height is measured a little behind the landmark, where the neck has not begun to rise.
    let foot_m =
        animal.landmark_m("withers").with_y(0.0) - Vec3::Z * 0.04 * animal.number("height_m");
    crossing_m(animal, foot_m, foot_m.with_y(2.0)).unwrap()[1].y
}

/// Returns the height of the lowest surface on the vertical through a hoof's landmark.
fn sole_height_m(animal: &mut TestSubject, hoof: &str) -> f32 {
    let hoof_m = animal.landmark_m(hoof);
    crossing_m(animal, hoof_m - Vec3::Y * 0.06, hoof_m + Vec3::Y * 0.1).unwrap()[0].y
}

#[test]
fn the_cow_and_the_doe_have_the_studys_heights_and_lengths() {
    for (subject, height_m, torso_h) in [("elk-cow", 1.45, 1.09), ("deer-doe", 0.92, 1.03)] {
        let mut animal = Folder::empty().model(subject);
        let found_m = withers_height_m(&mut animal);
        assert!((found_m / height_m - 1.0).abs() < 0.03, "{subject}: {found_m} m");
        // The torso runs from the buttock, beside the tail, to the breast, under the neck.
        let mut ends_m = |x: f32, y: f32| {
            let [from, to] = [-0.9, 0.9].map(|z| Vec3::new(x, y, z) * height_m);
            crossing_m(&mut animal, from, to).unwrap().map(|it| it.z)
        };
        let front_m = [0.62, 0.65, 0.68].map(|y| ends_m(0.0, y)[1]).into_iter().fold(0.0, f32::max);
        let rear_m = [0.72, 0.76, 0.8].map(|y| ends_m(0.06, y)[0]).into_iter().fold(0.0, f32::min);
        let found_h = (front_m - rear_m) / height_m;
        assert!((found_h / torso_h - 1.0).abs() < 0.03, "{subject}: {found_h} H");
    }
}

#[test]
fn in_every_pose_and_gait_it_is_one_piece_and_does_not_sink() {
    for subject in ["elk-bull", "deer-doe"] {
        let mut animal = Folder::empty().model(subject);
        let still = ["stand", "alert", "graze", "bugle", "bedded"].map(|pose| (pose, 1));
        for (pose, phases) in still.into_iter().chain(GAITS.map(|gait| (gait.name, 12))) {
            animal.set("pose", pose);
            for step in 0..phases {
                animal.phase = step as f32 / 12.0;
                assert_eq!(loose_tubes_m(&mut animal), [], "{subject}, {pose} {step}");
                let lowest_m = animal.bounds_m()[0].y;
                assert!(lowest_m > -0.01, "{subject}, {pose} {step}: {lowest_m} m");
            }
        }
    }
}

#[test]
fn hooves_land_in_the_tables_order_and_stay_planted_at_one_speed() {
    let mut elk = Folder::empty().model("elk-cow");
    for Gait { name, footfalls, duty } in GAITS {
        elk.set("pose", name);
        let mut steps_m = Vec::new();
        for (hoof, lands) in HOOVES.into_iter().zip(footfalls) {
            let mut places_m = Vec::new();
            for share in [0.02, 0.34, 0.66, 0.98] {
                elk.phase = lands + share * duty;
                let sole_m = sole_height_m(&mut elk, hoof);
                assert!(sole_m.abs() < 0.01, "{name}, {hoof} at {share}: {sole_m} m");
                places_m.push(elk.landmark_m(hoof).z);
            }
            steps_m.extend(places_m.windows(2).map(|pair| pair[0] - pair[1]));
            for share in [0.2, 0.5, 0.8] {
                elk.phase = lands + duty + share * (1.0 - duty);
                assert!(sole_height_m(&mut elk, hoof) > 0.02, "{name}, {hoof} swings at {share}");
            }
        }
        let is_even = |step_m: &f32| *step_m > 0.02 && (step_m / steps_m[0] - 1.0).abs() < 0.02;
        assert!(steps_m.iter().all(is_even), "{name}: {steps_m:?}");
    }
}

#[test]
fn a_grazing_muzzle_reaches_the_grass_ahead_of_the_forefeet() {
    for subject in ["elk-bull", "elk-cow", "elk-calf", "deer-doe"] {
        let mut animal = Folder::empty().model(subject);
        animal.set("pose", "graze");
        let nose_m = animal.landmark_m("nose");
        let lowest_m = crossing_m(&mut animal, nose_m.with_y(0.0), nose_m.with_y(1.0)).unwrap()[0];
        assert!(lowest_m.y < 0.1 * animal.number("height_m"), "{subject}: {lowest_m}");
        assert!(lowest_m.z > animal.landmark_m("hoof_lf").z + 0.1, "{subject}");
    }
}

#[test]
fn antlers_follow_the_calendar_and_lie_back_in_a_bugle() {
    let mut elk = Folder::empty().model("elk");
    // This returns the height of the animal's top above its poll, and how far the middle of an
    // antler's beam lies under the surface.
    let mut antlers_m = |knobs: [&str; 3]| {
        ["sex", "age", "season"].into_iter().zip(knobs).for_each(|(knob, it)| elk.set(knob, it));
        let beam = elk.paths_m(Some(ANTLER_PART)).into_iter().max_by_key(Vec::len);
        let depth_m = beam.map_or(0.0, |beam| -elk.distances_m(vec![beam[beam.len() / 2]])[0]);
        (elk.bounds_m()[1].y - elk.landmark_m("poll").y, depth_m)
    };
    let (bone_m, bone_depth_m) = antlers_m(["male", "adult", "autumn"]);
    let (velvet_m, velvet_depth_m) = antlers_m(["male", "adult", "summer"]);
    let (spike_m, _) = antlers_m(["male", "yearling", "autumn"]);
    assert!(
        bone_m > velvet_m && velvet_m > spike_m && spike_m > 0.3,
        "{bone_m} {velvet_m} {spike_m}"
    );
    assert!(velvet_depth_m > 1.2 * bone_depth_m);
    assert!((antlers_m(["male", "adult", "winter"]).0 - bone_m).abs() < 0.03);
    for bare in
        [["male", "adult", "spring"], ["female", "adult", "autumn"], ["male", "young", "autumn"]]
    {
        assert!(antlers_m(bare).0 < 0.3, "{bare:?}");
    }

    let mut bull = Folder::empty().model("elk");
    let mut rise = |pose: &str| {
        bull.set("pose", pose);
        let (root_m, tip_m) = (bull.landmark_m("antler_root"), bull.landmark_m("antler_tip"));
        assert!(bull.distances_m(vec![tip_m])[0] < 0.01 && tip_m.z < root_m.z);
        (tip_m - root_m).normalize().y
    };
    assert!(rise("bugle") < rise("stand") - 0.5);
}

#[test]
fn a_seed_gives_one_animal_and_fifty_spread_by_about_three_percent() {
    let folder = Folder::empty();
    let picture = |seed| {
        folder.picture(&format!("render elk --set seed={seed} --size 64x64 --renderer live"))
    };
    assert!(picture(7) == picture(7) && picture(7) != picture(8));
    let mut cow = folder.model("elk-cow");
    let height_m = |seed| {
        cow.set("seed", seed);
        withers_height_m(&mut cow)
    };
    let heights_m: Vec<f32> = (1..=50).map(height_m).collect();
    let mean_m = heights_m.iter().sum::<f32>() / 50.0;
    let spread =
        (heights_m.iter().map(|it| (it / mean_m - 1.0).powi(2)).sum::<f32>() / 49.0).sqrt();
    assert!((0.02..0.04).contains(&spread), "{spread}");
}

#[test]
fn folded_live_and_plain_agree_at_the_defaults_and_at_random_values() {
    let folder = Folder::empty();
    assert_renderers_agree(&folder, "elk", 128);
    let varied = format!("elk --set pose=trot --phase 0.3{}", random_values(&folder, "elk", 1));
    assert_renderers_agree(&folder, &varied, 112);
}

#[test]
fn no_knobs_extreme_tears_the_elk_apart() {
    at_every_extreme(&Folder::empty(), "elk", |elk, case| {
        assert_eq!(loose_tubes_m(elk), [], "{case}");
        assert!(elk.bounds_m()[0].y.abs() < 0.015, "{case}");
    });
    let side = Folder::empty().picture("render elk --yaw 90 --size 300x300 --pass silhouette");
    assert_eq!(pieces(covered(&side, 8)).len(), 1);
}

#[test]
fn shorter_legs_lower_the_elk_and_leave_his_head_alone() {
    let mut elk = Folder::empty().model("elk");
    let [short, long] = [0.7, 1.0].map(|stretch| {
        elk.set("leg_stretch", stretch);
        (withers_height_m(&mut elk), elk.landmark_m("poll").distance(elk.landmark_m("nose")))
    });
    assert!(short.0 < 0.9 * long.0 && (short.1 / long.1 - 1.0).abs() < 0.02, "{short:?}, {long:?}");
}

#[test]
fn a_low_wrist_never_folds_its_foot_up_into_the_forearm() {
    let folder = Folder::empty();
    for beast in ["wolf", "boar", "bear"] {
        let mut animal = folder.model(beast);
        for (gait, step) in
            ["walk", "trot"].into_iter().flat_map(|it| (0..16).map(move |n| (it, n)))
        {
            animal.set("pose", gait);
            animal.phase = step as f32 / 16.0;
            let [wrist_m, foot_m] = ["knee_lf", "hoof_lf"].map(|name| animal.landmark_m(name));
            assert!(foot_m.y < wrist_m.y, "{beast}, {gait} at {}", animal.phase);
        }
    }
}

#[test]
fn every_beast_is_one_piece_on_the_ground_in_every_gait() {
    let folder = Folder::empty();
    for beast in ["wolf", "boar", "horse", "bear"] {
        let mut animal = folder.model(beast);
        let still = ["stand", "graze", "bedded"].map(|pose| (pose, 0.0));
        let moving = GAITS.into_iter().flat_map(|gait| [(gait.name, 0.1), (gait.name, 0.6)]);
        for (pose, phase) in still.into_iter().chain(moving).chain([("attack", 0.4), ("hit", 0.3)])
        {
            animal.set("pose", pose);
            animal.phase = phase;
            assert_eq!(loose_tubes_m(&mut animal), [], "{beast}, {pose} at {phase}");
            let lowest_m = animal.bounds_m()[0].y;
            assert!(lowest_m > -0.03, "{beast}, {pose} at {phase}: {lowest_m} m");
        }
    }
}
