//! Tests `maquette vary`, which writes random variations of a figure.

use serde_json::Value as Json;

use crate::support::{Folder, number};

/// Runs `vary` with these arguments, and returns the files that it wrote.
fn files(folder: &Folder, line: &str) -> Vec<String> {
    let report = folder.json(&format!("vary {line}"));
    report["files"].as_array().unwrap().iter().map(|file| file.as_str().unwrap().into()).collect()
}

#[test]
fn variations_differ_stay_within_their_amount_and_follow_their_seed() {
    let folder = Folder::empty();
    let (parent, first) =
        (folder.knobs("gnome-elder"), files(&folder, "gnome-elder --count 5 --amount 0.2 -o a"));
    let texts = |files: &[String]| Vec::from_iter(files.iter().map(|file| folder.read(file)));
    assert_eq!(std::collections::HashSet::<String>::from_iter(texts(&first)).len(), 5);
    for file in &first {
        for (own, old) in folder.knobs(file).iter().zip(&parent) {
            if own["kind"] == "Number" {
                let [value, was, min, max] =
                    [&own["value"], &old["value"], &own["min"], &own["max"]].map(number);
                assert!(
                    (value - was).abs() <= 0.201 * (max - min) && (min..=max).contains(&value),
                    "{own}"
                );
            } else {
                assert_eq!(own["value"], old["value"]);
            }
        }
    }
    assert_eq!(texts(&files(&folder, "gnome-elder --count 5 --amount 0.2 -o b")), texts(&first));
    // Other variations go beside the first, and replace none.
    let (kept, other) = (texts(&first), files(&folder, "gnome-elder --count 5 --seed 1 -o a"));
    assert!(texts(&first) == kept && texts(&other).iter().all(|text| !kept.contains(text)));
}

#[test]
fn locked_hidden_and_unnamed_knobs_stay() {
    let folder = Folder::empty();
    folder.write(
        "cow.ron",
        r#"(version: 1, figure: "elk", knobs: {"sex": "female"}, locked: ["back_line"])"#,
    );
    let changed = |flags: &str| -> Vec<Json> {
        let knobs = folder.knobs(&files(&folder, &format!("cow.ron --count 1 -o out {flags}"))[0]);
        let pairs = knobs.into_iter().zip(folder.knobs("cow.ron"));
        pairs.filter(|(new, old)| new != old).map(|(new, _)| new["name"].clone()).collect()
    };
    let free = changed("");
    assert!(free.contains(&"belly_line".into()), "{free:?}");
    assert!(!free.contains(&"back_line".into()) && !free.contains(&"antler_size".into()));
    assert_eq!(changed("--only body_color,neck_length"), ["neck_length", "body_color"]);
}

#[test]
fn knobs_marked_by_hand_stay_unless_they_are_named() {
    let folder = Folder::empty();
    let varied =
        |flags: &str| files(&folder, &format!("orc --wear axe --count 1 -o out {flags}")).remove(0);
    let free = varied("");
    assert_ne!(folder.value(&free, "jaw_width"), folder.value("orc", "jaw_width"));
    for knob in ["head_twist", "left_elbow", "axe.nudge_y"] {
        assert_eq!(folder.value(&free, knob), 0.0, "{knob}");
    }
    assert_ne!(folder.value(&varied("--only head_twist"), "head_twist"), 0.0);
}

#[test]
fn variations_chosen_to_differ_at_12_m_differ_more_than_random_ones() {
    let folder = Folder::example();
    let least_gap = |flags: String| {
        let files = files(&folder, &format!("ball --count 4 --only radius -o out {flags}"));
        let mut areas: Vec<f64> =
            files.iter().map(|file| number(&folder.value(file, "radius")).powi(2)).collect();
        areas.sort_by(f64::total_cmp);
        areas.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::MAX, f64::min)
    };
    let over_seeds =
        |flags| (0..3).map(|seed| least_gap(format!("--seed {seed} {flags}"))).sum::<f64>();
    let (apart, by_chance) = (over_seeds("--apart-at 12"), over_seeds(""));
    assert!(apart > 1.5 * by_chance, "{apart} and {by_chance}");
}
