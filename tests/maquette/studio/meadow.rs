//! The meadow's page.

use egui::{Event, Key, Modifiers, MouseWheelUnit};

use super::Artist;
use crate::meadow::{GROUND_SOURCE, with_plain_ground};
use crate::support::{BALL_SOURCE, Folder};

/// How many chunks and sprites have been painted, once it has stayed so for a while.
fn settled(artist: &mut Artist) -> [usize; 2] {
    let calm_frames = std::cell::Cell::new(0);
    artist.waits("the meadow", |artist| {
        calm_frames.set(if artist.studio().meadow_tally().is_some() {
            calm_frames.get() + 1
        } else {
            0
        });
        calm_frames.get() > 15
    });
    artist.studio().meadow_tally().unwrap()
}

#[test]
fn a_drag_or_a_save_repaints_the_animals_and_no_ground_and_the_ground_reloads() {
    let folder = with_plain_ground(Folder::example());
    let mut artist = Artist::opens(&folder, "ball");
    artist.presses(Key::H);
    let [chunks, sprites] = settled(&mut artist);
    assert!(
        chunks > 20 && sprites > 0 && artist.sees("Meadow, level 1") && !artist.sees("· 0 animals")
    );
    artist.drags("Radius", 0.2);
    let dragged = settled(&mut artist);
    folder.edit(BALL_SOURCE, "vec3f(0.8)", "vec3f(0.1)");
    artist.waits("new sprites", |artist| {
        artist.studio().meadow_tally().is_some_and(|it| it[1] > dragged[1])
    });
    assert!(dragged[1] > sprites && settled(&mut artist)[0] == chunks);

    folder.edit(GROUND_SOURCE, "ink_turf", "ink_trf");
    artist.waits_for("ink_turf");
    assert!(artist.sees("Meadow, level 1"));
    folder.edit(GROUND_SOURCE, "ink_trf", "1 + ink_turf");
    artist.waits("new ground", |artist| {
        artist.studio().meadow_tally().is_some_and(|it| it[0] >= 2 * chunks)
    });
    assert!(!artist.sees("ink_turf"));
}

#[test]
fn a_zoom_keeps_the_point_under_the_pointer_and_settles_on_a_level() {
    let folder = with_plain_ground(Folder::example());
    let mut artist = Artist::opens(&folder, "ball");
    artist.presses(Key::H);
    let middle = artist.rect("Meadow, ").center();
    // 256 screen pixels are 10 m on level 1, at a magnification of 2.
    artist.harness.event(Event::PointerMoved(middle + egui::vec2(256.0, 0.0)));
    let arrives = |artist: &mut Artist, level: u32, east_m: f64| {
        artist.waits("the zoom", |artist| {
            artist.sees(&format!("level {level}"))
                && (artist.studio().meadow_place_m()[0] - east_m).abs() < 0.05
        });
        settled(artist);
    };
    artist.presses(Key::Plus);
    arrives(&mut artist, 0, 5.0);
    // No one event of this pinch is large enough for a step.
    for _ in 0..8 {
        artist.harness.event(Event::Zoom(0.97));
        artist.harness.step();
    }
    arrives(&mut artist, 1, 0.0);
    let (unit, phase, modifiers) = (MouseWheelUnit::Point, egui::TouchPhase::Move, Modifiers::NONE);
    artist.harness.event(Event::MouseWheel {
        unit,
        delta: egui::vec2(0.0, -60.0),
        source: egui::MouseWheelSource::Unknown,
        phase,
        modifiers,
    });
    arrives(&mut artist, 2, -10.0);
    artist.drags("Meadow, ", 0.1);
    assert!(artist.studio().meadow_place_m()[0] < -15.0);
}

#[test]
fn the_company_is_saved_and_one_that_is_gone_is_a_warning() {
    let folder = with_plain_ground(Folder::example());
    folder.ok("save marble -o sessions/a-marble.ron");
    let mut artist = Artist::opens(&folder, "big-ball");
    artist.presses(Key::H);
    let alone = settled(&mut artist);
    artist.chooses("Company: 0", "a-marble");
    assert!(settled(&mut artist)[1] > alone[1]);
    artist.commands(Key::S);
    assert!(folder.read("sessions/big-ball.ron").contains("\"a-marble\""));

    std::fs::remove_file(folder.path("sessions/a-marble.ron")).unwrap();
    artist.waits_for("`a-marble` is left out of the herd");
    assert!(artist.sees("Company: 1") && !artist.sees("· 0 animals"));
}
