//! A typed number is taken, however it was begun and however it is ended.

use egui::{Event, Key, Modifiers, PointerButton};

use super::TestUser;
use crate::support::Folder;

#[test]
fn a_number_is_taken_even_if_the_click_and_every_key_come_within_one_slow_frame() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    // With a take, the key 1 would show that.
    user.presses(Key::K);
    let (pos, modifiers) = (user.rect("Radius").center(), Modifiers::NONE);
    user.points_at(pos);
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
    let key = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    let events =
        [button(true), button(false), key(Key::Num1), Event::Text("1".into()), key(Key::Enter)];
    user.harness.input_mut().events.extend(events);
    user.runs_frames();
    assert!(user.value("radius") == "1.0" && !user.sees("Looking at"));
}

#[test]
fn a_number_is_taken_after_a_double_click_and_when_a_click_takes_its_field_away() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    let pos = user.rect("Radius").center();
    for pressed in [true, false, true, false] {
        user.button(pos, PointerButton::Primary, pressed);
    }
    user.enters("0.75");
    assert_eq!(user.value("radius"), "0.75");

    for (typed, away, back) in [("0.3", "Judging", "Knobs"), ("0.4", "Shape group", "Shape group")]
    {
        user.clicks("Radius");
        user.types(typed);
        user.clicks(away);
        assert_eq!(user.value("radius"), typed, "{away}");
        user.clicks(back);
    }

    user.clicks("Radius");
    user.types("0.6x");
    user.clicks("Viewport");
    assert!(user.sees("Not accepted") && user.value("radius") == "0.4");
    user.clicks("Viewport");
    assert!(!user.sees("Not accepted") && user.value("radius") == "0.4");
}
