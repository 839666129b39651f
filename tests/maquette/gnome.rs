//! The built-in gnome, as the hardest ordinary figure that the renderers must agree on.

use crate::support::pictures::{
    assert_renderers_agree, at_every_extreme, covered, pieces, random_values,
};
use crate::support::{Folder, number};

#[test]
fn folded_live_and_plain_agree_at_the_defaults_and_at_random_values() {
    let folder = Folder::empty();
    assert_renderers_agree(&folder, "gnome", 512);
    for seed in [1, 2] {
        assert_renderers_agree(
            &folder,
            &format!("gnome{}", random_values(&folder, "gnome", seed)),
            320,
        );
    }
}

#[test]
fn no_knobs_extreme_clips_splits_or_sinks_the_gnome() {
    at_every_extreme(&Folder::empty(), "gnome", |gnome, case| {
        assert!(gnome.bounds_m()[0].y.abs() < 0.01, "{case}");
        let [tuned, plain] = gnome.pictures(60.0, 96);
        let solid = covered(&tuned, 8);
        assert!(
            solid.iter().all(|at| at.truncate().min_element() > 0 && at.max_element() < 95),
            "{case}"
        );
        assert_eq!(pieces(solid).len(), 1, "{case}");
        // The plain renderer uses no tiles and no bounding box, so it cannot clip him.
        let differing =
            tuned.pixels().zip(plain.pixels()).filter(|(a, b)| a[3].abs_diff(b[3]) > 64);
        assert_eq!(differing.count(), 0, "{case}");
    });
}

#[test]
fn every_built_in_figure_and_session_checks_without_a_warning() {
    let report = Folder::empty().json("check");
    assert_eq!(report["diagnostics"], serde_json::json!([]));
    let figures = report["figures"].as_array().unwrap();
    let gnome = figures.iter().find(|figure| figure["name"] == "gnome").unwrap();
    assert!((number(&gnome["max_m"][1]) - 1.26).abs() < 0.03);
    assert_eq!(
        figures.iter().filter(|it| it["name"].as_str().unwrap().starts_with("gnome-")).count(),
        6
    );
}
