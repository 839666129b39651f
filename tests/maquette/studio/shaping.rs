//! Grab, Fit and Vary in the studio.

use egui::{Key, PointerButton, vec2};
use egui_kittest::kittest::Queryable;

use super::TestUser;
use crate::support::Folder;

#[test]
fn a_grab_highlights_names_and_turns_a_knob_in_one_step_and_compiles_nothing() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    let (viewport, builds) = (user.rect("Viewport"), user.studio().builds());
    let top = viewport.center() - vec2(0.0, 150.0);
    user.presses(Key::D);
    user.points_at(user.rect("Radius").center());
    user.waits_for("What Radius moves");
    user.points_at(top);
    assert!(user.sees("Radius is highlighted") && !user.sees("What Radius moves"));

    user.drags_and_holds(top, vec2(0.0, -40.0));
    assert!(user.number("radius") > 0.52 && user.sees("Radius: 0.5"));
    user.waits("the drag to be drawn", |user| user.studio().is_up_to_date());
    assert_eq!(user.studio().builds(), builds);
    user.presses(Key::Escape);
    user.releases(top);
    assert_eq!(user.studio().title(), "ball - Maquette");

    for _ in 0..2 {
        let before = user.number("radius");
        user.drags_and_holds(top, vec2(0.0, 30.0));
        user.releases(top + vec2(0.0, 30.0));
        user.waits("a smaller ball", |user| user.number("radius") < before);
    }
    user.presses_command(Key::Z);
    assert!(user.number("radius") < 0.5);
    user.presses_command(Key::Z);
    assert_eq!(user.value("radius"), "0.5");

    user.clicks("Lock radius");
    user.points_at(top);
    user.waits_for("No unlocked knob moves this");
    user.drags_and_holds(top, vec2(0.0, -40.0));
    user.releases(top);
    assert_eq!(user.value("radius"), "0.5");
}

#[test]
fn a_picture_is_cut_out_scaled_by_two_clicks_and_fitted_in_one_step() {
    let folder = Folder::empty();
    let picture = folder.picture("render gnome --set hat_height=2.0 --set belly=0.33");
    let on_paper =
        |x, y| image::Rgb([if picture.get_pixel(x, y)[3] > 127 { 30u8 } else { 240 }; 3]);
    image::RgbImage::from_fn(512, 512, on_paper).save(folder.path("drawing.png")).unwrap();
    let mut user = TestUser::opens(&folder, "gnome");
    user.chooses("View", "Reference picture…");
    user.enters("drawing.png");
    user.clicks("Cut out");
    user.waits_for_pictures();
    let overlap = |user: &TestUser| -> u32 {
        let said = user.harness.get_by_label_contains("Overlap ").value().unwrap();
        said.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().unwrap()
    };
    assert!((50..90).contains(&overlap(&user)));

    user.clicks("Fit to picture");
    user.clicks("Cancel the fit");
    user.waits_for_pictures();
    assert!(user.sees("Fit to picture") && user.value("belly") == "0.255");
    user.clicks("Fit to picture");
    user.presses(Key::Escape);
    user.waits_for_pictures();
    assert!(user.sees("Fit to picture") && user.value("belly") == "0.255");
    user.clicks("Fit to picture");
    user.waits_for("Fitted: overlap");
    user.waits_for_pictures();
    assert!((user.number("hat_height") - 2.0).abs() < 0.06 && user.value("stature") == "0.8");
    assert!(overlap(&user) >= 96, "{}", overlap(&user));
    user.presses_command(Key::Z);
    assert_eq!([user.value("hat_height"), user.value("belly")], ["1.56", "0.255"]);
    user.presses_command(Key::Y);

    user.clicks("Set scale");
    for up in [0.0, 200.0] {
        let at = user.rect("Viewport").center() - vec2(0.0, up);
        user.button(at, PointerButton::Primary, true);
        user.releases(at);
    }
    let shown = user
        .harness
        .query_all_by_label("How far apart are they?")
        .find_map(|field| field.value().filter(|text| text.ends_with(" m")));
    let shown_m: f32 = shown.unwrap().trim_end_matches(" m").parse().unwrap();
    user.enters(&format!("{} cm", 150.0 * shown_m));
    user.clicks("Fit to picture");
    user.waits("a larger gnome", |user| user.value("stature") != "0.8");
    assert!((user.number("stature") - 1.2).abs() < 0.04, "{}", user.value("stature"));
}

#[test]
fn a_variation_is_adopted_varied_again_and_sent_to_a_line_up_that_stays_with_its_session() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    user.clicks("Lock stripes");
    user.clicks("Vary");
    user.clicks("Most different at 12 m");
    user.waits_for("Click one to use it.");
    let (parent, chosen) = (user.picture_on("Use variation 1"), user.picture_on("Use variation 2"));
    assert!(parent.is_some() && parent != chosen);
    user.clicks("Use variation 1");
    assert!(user.value("radius") != "0.5" && user.value("stripes") == "4");
    user.waits_for("Click one to use it.");
    assert!(user.picture_on("Use variation 2") != chosen);
    user.clicks("Send to the line-up");
    user.waits_for("Variation 9 ▾");
    user.presses_command(Key::S);
    user.enters("variations");

    user.presses_command(Key::O);
    user.enters("big-ball");
    assert!(!user.sees("Variation"));
    user.presses_command(Key::O);
    user.enters("variations");
    user.chooses("Variation 2 ▾", "Take out of the line-up");
    user.waits_for_pictures();
    assert_eq!(user.count("12 m · "), 9);
    user.clicks("Clear");
    assert!(!user.sees("Variation") && user.count("12 m · ") == 1);
}
