//! The knob panel and the board.

use egui::{Event, Key, Modifiers};

use super::TestUser;
use crate::support::{BALL_SOURCE, Folder};

#[test]
fn a_drag_of_any_of_the_gnomes_knobs_compiles_nothing_and_its_release_folds_once() {
    let folder = Folder::empty();
    // The window is tall enough to show every slider.
    let mut user = TestUser::with_screen(&folder, "gnome", [1600.0, 1320.0], 1.0);
    assert_eq!(user.studio().builds(), [1, 1]);
    assert!(!user.sees("(slow)"));
    let numbers = folder.knobs("gnome").into_iter().filter(|knob| knob["kind"] == "Number");
    for (index, knob) in numbers.enumerate() {
        let name = knob["name"].as_str().unwrap();
        let label = match name {
            "stature" => "Scale".into(),
            "hat_height" => "Hat tip height".into(),
            _ => name[..1].to_uppercase() + &name[1..].replace('_', " "),
        };
        let before = user.value(name);
        let end =
            user.holds_and_moves(&label, if knob["value"] == knob["min"] { 0.1 } else { -0.1 });
        assert_ne!(user.value(name), before, "{name}");
        user.waits("the drag to be drawn", |user| user.studio().is_up_to_date());
        assert!(user.sees("Quick preview"));
        assert_eq!(user.studio().builds(), [1, 1 + index.min(2) as u32], "{name}");
        if index < 2 {
            user.releases(end);
            user.waits_for_pictures();
            assert!(user.sees("Finished picture"));
            assert_eq!(user.studio().builds(), [1, 2 + index as u32]);
        } else {
            // Escape puts the value back, so there is nothing new to fold.
            user.presses(Key::Escape);
            user.releases(end);
            assert_eq!(user.value(name), before);
        }
    }
}

#[test]
fn a_number_is_dragged_finely_snapped_typed_and_reset() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    for (modifiers, wanted) in
        [(Modifiers::NONE, "0.672"), (Modifiers::SHIFT, "0.5172"), (Modifiers::COMMAND, "0.67")]
    {
        user.harness.event(Event::ModifiersChanged(modifiers));
        user.drags("Radius", 0.123);
        user.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        assert_eq!(user.value("radius"), wanted);
        user.clicks("Reset Radius");
        assert!(user.value("radius") == "0.5" && !user.sees("Reset Radius"));
    }
    for (typed, wanted) in [("150 cm", "1.5"), ("0,25", "0.25"), ("3", "3.0")] {
        user.sets("Radius", typed);
        assert_eq!(user.value("radius"), wanted);
    }
    user.sets("Radius", "tall");
    assert!(user.sees("expected a number") && user.value("radius") == "3.0");
    user.presses(Key::Escape);

    user.clicks("Flattened");
    user.chooses("Pattern", "Striped");
    assert_eq!([user.value("flattened"), user.value("pattern")], ["true", "striped"]);
    user.clicks("Reset the Shape group");
    assert_eq!(
        ["radius", "flattened", "pattern"].map(|knob| user.value(knob)),
        ["0.5", "false", "striped"]
    );
    user.presses_command(Key::F);
    user.types("strip");
    assert!(user.sees("Stripes") && !user.sees("Flattened"));
}

#[test]
fn loading_hovering_and_scrolling_change_nothing() {
    let folder = Folder::example();
    folder.edit("sessions/big-ball.ron", "0.75", "0.593");
    let mut user = TestUser::opens(&folder, "big-ball");
    user.harness.event(Event::PointerMoved(user.rect("Radius").center()));
    user.waits_for("Half the ball's height.");
    let (unit, phase) = (egui::MouseWheelUnit::Line, egui::TouchPhase::Move);
    user.harness.event(Event::MouseWheel {
        unit,
        phase,
        source: egui::MouseWheelSource::Unknown,
        delta: egui::vec2(0.0, -3.0),
        modifiers: Modifiers::NONE,
    });
    user.waits_for_pictures();
    assert_eq!((user.value("radius"), user.studio().builds()), ("0.593".into(), [1, 1]));
    assert_eq!(user.studio().title(), "big-ball - Maquette");
}

#[test]
fn a_knob_that_must_be_a_constant_says_so_and_still_works() {
    let folder = Folder::example();
    folder.edit(BALL_SOURCE, "fn shape", "const twice = 2.0 * radius;\nfn shape");
    let mut user = TestUser::opens(&folder, "ball");
    user.sets("Radius (slow)", "0.25");
    user.waits_for("12 m · 32 px");
}

#[test]
fn cells_have_the_same_physical_pixels_at_every_display_scale() {
    let folder = Folder::example();
    for scale in [1.0, 1.25, 1.5, 2.0] {
        let user = TestUser::with_screen(&folder, "ball", [1300.0 * scale, 800.0 * scale], scale);
        assert!(user.sees("12 m · 64 px") && user.sees("5 m · 155 px"), "at {scale}");
        let pictures = user.studio().pictures();
        assert!(pictures.len() == 4 && pictures.iter().all(|[_, _, shown, _, own]| shown == own));
    }
}

#[test]
fn in_a_small_window_the_near_cell_is_a_crop_and_the_far_ones_are_whole() {
    let folder = Folder::example();
    assert!(!TestUser::opens(&folder, "ball").sees("crop"));
    let mut user = TestUser::with_screen(&folder, "big-ball", [1000.0, 640.0], 1.0);
    assert!(user.sees("2 m · 551 px · crop") && user.count("crop") == 1);
    let before = user.studio().pictures();
    user.drags("2 m · 551 px", 0.2);
    assert_ne!(user.studio().pictures(), before);
    user.presses(Key::B);
    assert!(!user.sees("Radius") && user.sees("12 m"));
}

#[test]
fn a_part_is_worn_nudged_kept_in_a_take_taken_off_and_brought_back() {
    let folder = Folder::example();
    folder.write(
        "knobs/bauble.ron",
        r#"(version: 1, extends: "marble", title: "Bauble", worn: (at: "Root", held: true))"#,
    );
    let mut user = TestUser::opens(&folder, "ball");
    user.clicks("Outfit tab");
    user.clicks("Wear Bauble");
    user.clicks("WARDROBE");
    user.sets("Up", "0.25");
    assert_eq!(user.number("bauble.nudge_y"), 0.25);
    user.presses(Key::K);
    user.clicks("Take off");
    assert!(user.studio().value("bauble.nudge_y").is_none() && !user.sees("WITH NO KNOB"));
    user.presses_command(Key::Z);
    assert_eq!(user.number("bauble.nudge_y"), 0.25);
    user.presses_command(Key::S);
    user.enters("dressed");
    user.waits("the session", |_| folder.path("sessions/dressed.ron").exists());
    assert_eq!(folder.value("dressed", "bauble.nudge_y"), 0.25);
}

#[test]
fn a_part_that_is_new_since_the_pin_is_reverted_by_its_title() {
    let folder = Folder::example();
    folder.write(
        "knobs/bauble.ron",
        r#"(version: 1, extends: "marble", title: "Glass eye", worn: (at: "Root", held: true))"#,
    );
    let mut user = TestUser::opens(&folder, "ball");
    user.clicks("Pin");
    user.clicks("Outfit tab");
    user.clicks("Wear Glass eye");
    assert_eq!(user.number("bauble.nudge_y"), 0.0);
    user.clicks("Revert Glass eye");
    assert!(user.studio().value("bauble.nudge_y").is_none());
}

#[test]
fn a_window_of_next_to_no_size_harms_no_page() {
    let folder = crate::meadow::with_plain_ground(Folder::example());
    let mut user = TestUser::opens(&folder, "ball");
    user.presses(Key::P);
    for page in
        ["Code", "Board", "Meadow", "Shelf", "Study", "Sprites", "Mesh", "Code", "Pixel ladder"]
    {
        user.clicks(page);
        for size in [[1.0, 1.0], [340.0, 90.0], [1600.0, 1000.0]] {
            user.harness.set_size(size.into());
            user.runs_frames();
        }
    }
    user.waits_for("8 px · render");
}

#[test]
fn an_export_is_the_same_at_any_display_scale() {
    let folder = Folder::example();
    let mut user = TestUser::with_screen(&folder, "ball", [2000.0, 1200.0], 1.5);
    user.chooses("File", "Export board…");
    user.enters("scaled");
    user.waits("the board", |_| folder.path("scaled.png").exists());
    assert!(folder.png("scaled.png") == folder.picture("board ball"));
}
