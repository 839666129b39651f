//! The Outfit tab offers what can be worn, and knobs that would do nothing are hidden.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::Artist;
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
    let mut artist = Artist::without_waiting(&folder, "gnome", [1000.0, 1000.0], 1.0);
    artist.clicks("Outfit tab");
    artist.waits("the parts to be tried on", |artist| {
        assert!(!artist.sees("Wear Tunic") && !artist.sees("Wear Mane"));
        artist.sees("16 other parts do not fit")
    });
    assert!(artist.sees("Wear Ruff") && artist.sees("Wear Axe"));

    artist.waits_for("12 m · ");
    artist.clicks("Wear Helmet");
    artist.clicks("Head ▾");
    assert_eq!(artist.harness.query_all_by_label("Head").count(), 1);
    assert_eq!(artist.rect("Right upper arm").height(), artist.rect("Root").height());
    artist.presses(Key::Escape);

    // The helmet switches his hat off.
    artist.clicks("Shape tab");
    assert!(!artist.sees("Hat height") && artist.sees("Beard length"));
    artist.clicks("Wears beard");
    assert!(!artist.sees("Beard length") && !artist.sees("Beard width"));
}

#[test]
fn either_spelling_of_colour_finds_every_colour() {
    let folder = Folder::example();
    let more = r##"Color(name: "rim_color", default: "#000000"), Toggle(name: "own_colour", default: true), Color("##;
    folder.edit("knobs/ball.ron", "Color(", more);
    let mut artist = Artist::without_waiting(&folder, "ball", [1000.0, 700.0], 1.0);
    for search in ["colour", "color", "COLOU"] {
        artist.commands(Key::F);
        artist.types(search);
        let found = ["Rim color", "Own colour", "Coat", "Radius"].map(|knob| artist.sees(knob));
        assert_eq!(found, [true, true, true, false], "{search}");
        artist.presses(Key::Escape);
    }
}
