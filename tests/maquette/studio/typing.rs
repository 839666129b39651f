//! A typed number is taken, however it was begun and however it is ended.

use egui::{Event, Key, Modifiers, PointerButton};

use super::Artist;
use crate::support::Folder;

#[test]
fn a_number_is_taken_even_if_the_click_and_every_key_come_within_one_slow_frame() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "ball");
    // With a take, the key 1 would show that.
    artist.presses(Key::K);
    let (pos, modifiers) = (artist.rect("Radius").center(), Modifiers::NONE);
    artist.points_at(pos);
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
    let key = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    let events =
        [button(true), button(false), key(Key::Num1), Event::Text("1".into()), key(Key::Enter)];
    artist.harness.input_mut().events.extend(events);
    artist.steps();
    assert!(artist.value("radius") == "1.0" && !artist.sees("Looking at"));
}

#[test]
fn a_number_is_taken_after_a_double_click_and_when_a_click_takes_its_field_away() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "ball");
    let pos = artist.rect("Radius").center();
    for pressed in [true, false, true, false] {
        artist.button(pos, PointerButton::Primary, pressed);
    }
    artist.enters("0.75");
    assert_eq!(artist.value("radius"), "0.75");

    for (typed, away, back) in [("0.3", "Judging", "Knobs"), ("0.4", "Shape group", "Shape group")]
    {
        artist.clicks("Radius");
        artist.types(typed);
        artist.clicks(away);
        assert_eq!(artist.value("radius"), typed, "{away}");
        artist.clicks(back);
    }

    artist.clicks("Radius");
    artist.types("0.6x");
    artist.clicks("Viewport");
    assert!(artist.sees("Not taken") && artist.value("radius") == "0.4");
    artist.clicks("Viewport");
    assert!(!artist.sees("Not taken") && artist.value("radius") == "0.4");
}
