//! The Outfit tab offers what can be worn, and knobs that would do nothing are hidden.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::TestUser;
use crate::support::Folder;

#[test]
fn the_gnome_is_offered_what_fits_him_and_each_place_once_on_one_line() {
    let folder = Folder::empty();
    let collar = "struct Wearer { Neck: mq_Anchor, belly: f32 }
        fn rig(wearer: Wearer) -> Wearer { return wearer; }
        fn shape(p: vec3f) -> f32 { return distance(p, mq_rig.Neck.position) - mq_rig.belly; }";
    for (name, code) in [("ruff", collar), ("mane", &collar.replace("Neck", "Withers"))] {
        folder.write(&format!("shaders/{name}.wgsl"), code);
        let worn = r#"worn: (at: "Root", fits: "gnome")"#;
        let text = format!(r#"(version: 1, {worn}, sources: ["{name}.wgsl"])"#);
        folder.write(&format!("knobs/{name}.ron"), text);
    }
    let mut user = TestUser::without_waiting(&folder, "gnome", [1000.0, 1000.0], 1.0);
    user.clicks("Outfit tab");
    user.waits("the parts to be tried on", |user| {
        assert!(user.sees("Wear Tunic") && !user.sees("Wear Saddle") && !user.sees("Wear Mane"));
        user.sees("2 other parts do not fit")
    });
    assert!(["Ruff", "Axe", "Cape"].iter().all(|part| user.sees(&format!("Wear {part}"))));

    user.waits_for("12 m · ");
    user.clicks("Figure tab");
    user.sets("Height", "188 cm");
    assert!((user.number("stature") - 1.2).abs() < 0.005, "{}", user.value("stature"));
    user.clicks("Outfit tab");
    user.clicks("Wear Helmet");
    user.clicks("Head ▾");
    assert_eq!(user.harness.query_all_by_label("Head").count(), 1);
    assert_eq!(user.rect("Right upper arm").height(), user.rect("Root").height());
    user.presses(Key::Escape);

    // The helmet switches his hat off.
    user.clicks("Figure tab");
    assert!(!user.sees("Hat tip height") && user.sees("Beard length"));
    user.clicks("Wears beard");
    assert!(!user.sees("Beard length") && !user.sees("Beard width"));
}

#[test]
fn either_spelling_of_colour_finds_every_colour() {
    let folder = Folder::example();
    let more = r##"Color(name: "rim_color", default: "#000000"), Toggle(name: "own_colour", default: true), Color("##;
    folder.edit("knobs/ball.ron", "Color(", more);
    let mut user = TestUser::without_waiting(&folder, "ball", [1000.0, 700.0], 1.0);
    for search in ["colour", "color", "COLOU"] {
        user.presses_command(Key::F);
        user.types(search);
        let found = ["Rim color", "Own colour", "Coat", "Radius"].map(|knob| user.sees(knob));
        assert_eq!(found, [true, true, true, false], "{search}");
        user.presses(Key::Escape);
    }
}

#[test]
fn a_garment_opens_on_its_own_knobs_and_its_own_code() {
    let folder = Folder::example();
    folder.write(
        "shaders/wrap.wgsl",
        "fn shape(p: vec3f) -> f32 { return mq_host.distance - depth; }",
    );
    let knobs = r#"groups: [(label: "Wrap", knobs: [Number(name: "depth", default: 0.01, min: 0.0, max: 0.1)])]"#;
    let worn = r#"worn: (at: "Root", fits: "ball")"#;
    folder.write(
        "knobs/wrap.ron",
        format!(r#"(version: 1, {worn}, sources: ["wrap.wgsl"], {knobs})"#),
    );
    let mut user = TestUser::without_waiting(&folder, "wrap", [1000.0, 700.0], 1.0);
    assert!(user.sees("Depth") && !user.sees("Radius"));
    user.presses_command(Key::E);
    user.waits_for("wrap.wgsl");
}
