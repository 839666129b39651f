//! The knob panel and the board.

use egui::{Event, Key, Modifiers};

use super::Artist;
use crate::support::{BALL_SOURCE, Folder};

#[test]
fn a_drag_of_any_of_the_gnomes_knobs_compiles_nothing_and_its_release_folds_once() {
    let folder = Folder::empty();
    let mut artist = Artist::opens(&folder, "gnome");
    assert_eq!(artist.studio().builds(), [1, 1]);
    assert!(!artist.sees("(rebuilds)"));
    let numbers = folder.knobs("gnome").into_iter().filter(|knob| knob["kind"] == "Number");
    for (index, knob) in numbers.enumerate() {
        let name = knob["name"].as_str().unwrap();
        let (label, before) =
            (name[..1].to_uppercase() + &name[1..].replace('_', " "), artist.value(name));
        let end =
            artist.holds_and_moves(&label, if knob["value"] == knob["min"] { 0.1 } else { -0.1 });
        assert_ne!(artist.value(name), before, "{name}");
        artist.waits("the drag to be drawn", |artist| artist.studio().is_up_to_date());
        assert!(artist.sees("Quick preview"));
        assert_eq!(artist.studio().builds(), [1, 1 + index.min(2) as u32], "{name}");
        if index < 2 {
            artist.lets_go(end);
            artist.rests();
            assert!(artist.sees("Finished picture"));
            assert_eq!(artist.studio().builds(), [1, 2 + index as u32]);
        } else {
            // Escape puts the value back, so there is nothing new to fold.
            artist.presses(Key::Escape);
            artist.lets_go(end);
            assert_eq!(artist.value(name), before);
        }
    }
}

#[test]
fn a_number_is_dragged_finely_snapped_typed_and_reset() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "ball");
    for (modifiers, wanted) in
        [(Modifiers::NONE, "0.672"), (Modifiers::SHIFT, "0.5172"), (Modifiers::COMMAND, "0.67")]
    {
        artist.harness.event(Event::ModifiersChanged(modifiers));
        artist.drags("Radius", 0.123);
        artist.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        assert_eq!(artist.value("radius"), wanted);
        artist.clicks("Reset Radius");
        assert!(artist.value("radius") == "0.5" && !artist.sees("Reset Radius"));
    }
    for (typed, wanted) in [("150 cm", "1.5"), ("0,25", "0.25"), ("3", "3.0")] {
        artist.sets("Radius", typed);
        assert_eq!(artist.value("radius"), wanted);
    }
    artist.sets("Radius", "tall");
    assert!(artist.sees("expected a number") && artist.value("radius") == "3.0");
    artist.presses(Key::Escape);

    artist.clicks("Flattened");
    artist.chooses("Pattern", "Striped");
    assert_eq!([artist.value("flattened"), artist.value("pattern")], ["true", "striped"]);
    artist.clicks("Reset the Shape group");
    assert_eq!(
        ["radius", "flattened", "pattern"].map(|knob| artist.value(knob)),
        ["0.5", "false", "striped"]
    );
    artist.commands(Key::F);
    artist.types("strip");
    assert!(artist.sees("Stripes") && !artist.sees("Flattened"));
}

#[test]
fn loading_hovering_and_scrolling_change_nothing() {
    let folder = Folder::example();
    folder.edit("sessions/big-ball.ron", "0.75", "0.593");
    let mut artist = Artist::opens(&folder, "big-ball");
    artist.harness.event(Event::PointerMoved(artist.rect("Radius").center()));
    artist.waits_for("Half the ball's height.");
    let (unit, phase) = (egui::MouseWheelUnit::Line, egui::TouchPhase::Move);
    artist.harness.event(Event::MouseWheel {
        unit,
        phase,
        source: egui::MouseWheelSource::Unknown,
        delta: egui::vec2(0.0, -3.0),
        modifiers: Modifiers::NONE,
    });
    artist.rests();
    assert_eq!((artist.value("radius"), artist.studio().builds()), ("0.593".into(), [1, 1]));
    assert_eq!(artist.studio().title(), "big-ball - Maquette");
}

#[test]
fn a_knob_that_must_be_a_constant_says_so_and_still_works() {
    let folder = Folder::example();
    folder.edit(BALL_SOURCE, "fn shape", "const twice = 2.0 * radius;\nfn shape");
    let mut artist = Artist::opens(&folder, "ball");
    artist.sets("Radius (rebuilds)", "0.25");
    artist.waits_for("12 m · 32 px");
}

#[test]
fn cells_have_the_same_physical_pixels_at_every_display_scale() {
    let folder = Folder::example();
    for scale in [1.0, 1.25, 1.5, 2.0] {
        let artist = Artist::with_screen(&folder, "ball", [1300.0 * scale, 800.0 * scale], scale);
        assert!(artist.sees("12 m · 64 px") && artist.sees("5 m · 155 px"), "at {scale}");
        let pictures = artist.studio().pictures();
        assert!(pictures.len() == 4 && pictures.iter().all(|[_, _, shown, _, own]| shown == own));
    }
}

#[test]
fn in_a_small_window_the_near_cell_is_a_crop_and_the_far_ones_are_whole() {
    let folder = Folder::example();
    assert!(!Artist::opens(&folder, "ball").sees("crop"));
    let mut artist = Artist::with_screen(&folder, "big-ball", [1000.0, 640.0], 1.0);
    assert!(artist.sees("2 m · 551 px · crop") && artist.count("crop") == 1);
    let before = artist.studio().pictures();
    artist.drags("2 m · 551 px", 0.2);
    assert_ne!(artist.studio().pictures(), before);
    artist.presses(Key::B);
    assert!(!artist.sees("Radius") && artist.sees("12 m"));
}

#[test]
fn a_part_is_worn_nudged_kept_in_a_take_taken_off_and_brought_back() {
    let folder = Folder::example();
    folder.write(
        "knobs/bauble.ron",
        r#"(version: 1, extends: "marble", title: "Bauble", worn: (at: "Root", held: true))"#,
    );
    let mut artist = Artist::opens(&folder, "ball");
    artist.clicks("Outfit tab");
    artist.clicks("Wear Bauble");
    artist.clicks("WARDROBE");
    artist.sets("Up", "0.25");
    assert_eq!(artist.number("bauble.nudge_y"), 0.25);
    artist.presses(Key::K);
    artist.clicks("Take off");
    assert!(artist.studio().value("bauble.nudge_y").is_none() && !artist.sees("fitting no knob"));
    artist.commands(Key::Z);
    assert_eq!(artist.number("bauble.nudge_y"), 0.25);
    artist.commands(Key::S);
    artist.enters("dressed");
    artist.waits("the session", |_| folder.path("sessions/dressed.ron").exists());
    assert_eq!(folder.value("dressed", "bauble.nudge_y"), 0.25);
}

#[test]
fn a_part_that_is_new_since_the_pin_is_reverted_by_its_title() {
    let folder = Folder::example();
    folder.write(
        "knobs/bauble.ron",
        r#"(version: 1, extends: "marble", title: "Glass eye", worn: (at: "Root", held: true))"#,
    );
    let mut artist = Artist::opens(&folder, "ball");
    artist.clicks("Pin");
    artist.clicks("Outfit tab");
    artist.clicks("Wear Glass eye");
    assert_eq!(artist.number("bauble.nudge_y"), 0.0);
    artist.clicks("Revert Glass eye");
    assert!(artist.studio().value("bauble.nudge_y").is_none());
}

#[test]
fn a_window_of_next_to_no_size_harms_no_page() {
    let folder = crate::meadow::with_plain_ground(Folder::example());
    let mut artist = Artist::opens(&folder, "ball");
    artist.presses(Key::P);
    for page in
        ["Code", "Board", "Meadow", "Shelf", "Study", "Sprites", "Mesh", "Code", "Pixel ladder"]
    {
        artist.clicks(page);
        for size in [[1.0, 1.0], [340.0, 90.0], [1600.0, 1000.0]] {
            artist.harness.set_size(size.into());
            artist.steps();
        }
    }
    artist.waits_for("8 px · render");
}

#[test]
fn an_export_is_the_same_at_any_display_scale() {
    let folder = Folder::example();
    let mut artist = Artist::with_screen(&folder, "ball", [2000.0, 1200.0], 1.5);
    artist.chooses("File", "Export board…");
    artist.enters("scaled");
    artist.waits("the board", |_| folder.path("scaled.png").exists());
    assert!(folder.png("scaled.png") == folder.picture("board ball"));
}
