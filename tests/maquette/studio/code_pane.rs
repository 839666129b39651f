//! Keys that are meant for the code pane never act as shortcuts.

use egui::{Key, PointerButton, Pos2, pos2, vec2};
use egui_kittest::kittest::Queryable;

use super::TestUser;
use crate::support::{BALL_SOURCE, Folder};

/// Returns the pane's text.
fn clicks_and_types_p(user: &mut TestUser, at: Pos2) -> String {
    user.presses(Key::Escape);
    user.button(at, PointerButton::Primary, true);
    user.button(at, PointerButton::Primary, false);
    user.runs_frames();
    user.presses(Key::P);
    user.types("P");
    assert!(!user.sees("pinned"), "at {at}");
    user.harness.get_by_label("Source text").value().unwrap()
}

#[test]
fn a_click_anywhere_in_the_pane_gives_it_the_keys() {
    let folder = Folder::example();
    let source = "//\nfn shape(p: vec3f) -> f32 { return length(p) - radius; }\n//";
    folder.write(BALL_SOURCE, source);
    let mut user = TestUser::opens(&folder, "ball");
    user.presses_command(Key::E);
    let (text, heading) = (user.rect("Source text"), user.rect("Open in my editor"));
    let right = text.right() - 30.0;
    let below = pos2(right, 900.0);
    assert_eq!(clicks_and_types_p(&mut user, below), format!("{source}P"));
    assert!(clicks_and_types_p(&mut user, pos2(right, text.top() + 5.0)).starts_with("//P\n"));
    let gutter = text.min + vec2(10.0, 5.0);
    assert!(clicks_and_types_p(&mut user, gutter).starts_with("P//P\n"));
    let (edge, beside_heading) = (gutter - vec2(12.0, 0.0), pos2(right, heading.center().y));
    assert!(clicks_and_types_p(&mut user, edge).starts_with("PP//"));
    assert!(clicks_and_types_p(&mut user, beside_heading).starts_with("PPP//"));

    user.clicks("Discard my text");
    user.presses_command(Key::G);
    user.waits_for_pictures();
    assert!(!clicks_and_types_p(&mut user, below).is_empty());
    user.presses_command(Key::E);
    folder.write(BALL_SOURCE, source.to_owned() + &"x".repeat(260 << 10));
    user.waits_for("too long to show");
    assert_eq!(clicks_and_types_p(&mut user, below), "");

    user.clicks("Viewport");
    user.presses(Key::P);
    assert!(user.sees("pinned"));
}
