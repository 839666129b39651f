//! The meadow's page.

use egui::{Event, Key, Modifiers, MouseWheelUnit};

use super::TestUser;
use crate::meadow::{GROUND_SOURCE, with_plain_ground};
use crate::support::{BALL_SOURCE, Folder};

/// Waits until the meadow is all painted, and returns how many chunks and sprites that took.
fn settled(user: &mut TestUser) -> [usize; 2] {
    user.waits_until_steady("the meadow", 15, |it| it.studio().meadow_painted_counts().is_some());
    user.studio().meadow_painted_counts().unwrap()
}

#[test]
fn a_drag_or_a_save_repaints_the_animals_and_no_ground_and_the_ground_reloads() {
    let folder = with_plain_ground(Folder::example());
    let mut user = TestUser::opens(&folder, "ball");
    user.presses(Key::H);
    let [chunks, sprites] = settled(&mut user);
    assert!(
        chunks > 20
            && sprites > 0
            && user.sees("Meadow, zoom level 1")
            && !user.sees("· 0 animals")
    );
    user.drags("Radius", 0.2);
    let dragged = settled(&mut user);
    folder.edit(BALL_SOURCE, "vec3f(0.8)", "vec3f(0.1)");
    user.waits("new sprites", |user| {
        user.studio().meadow_painted_counts().is_some_and(|it| it[1] > dragged[1])
    });
    assert!(dragged[1] > sprites && settled(&mut user)[0] == chunks);

    folder.edit(GROUND_SOURCE, "ink_turf", "ink_trf");
    user.waits_for("ink_turf");
    assert!(user.sees("Meadow, zoom level 1"));
    folder.edit(GROUND_SOURCE, "ink_trf", "1 + ink_turf");
    user.waits("new ground", |user| {
        user.studio().meadow_painted_counts().is_some_and(|it| it[0] >= 2 * chunks)
    });
    assert!(!user.sees("ink_turf"));
}

#[test]
fn a_zoom_keeps_the_point_under_the_pointer_and_settles_on_a_level() {
    let folder = with_plain_ground(Folder::example());
    let mut user = TestUser::opens(&folder, "ball");
    user.presses(Key::H);
    let middle = user.rect("Meadow, ").center();
    // 256 screen pixels are 10 m on level 1, at a magnification of 2.
    user.harness.event(Event::PointerMoved(middle + egui::vec2(256.0, 0.0)));
    let arrives = |user: &mut TestUser, level: u32, east_m: f64| {
        user.waits("the zoom", |user| {
            user.sees(&format!("level {level}"))
                && (user.studio().meadow_place_m()[0] - east_m).abs() < 0.05
        });
        settled(user);
    };
    user.presses(Key::Plus);
    arrives(&mut user, 0, 5.0);
    // No one event of this pinch is large enough for a step.
    for _ in 0..8 {
        user.harness.event(Event::Zoom(0.97));
        user.harness.step();
    }
    arrives(&mut user, 1, 0.0);
    let (unit, phase, modifiers) = (MouseWheelUnit::Point, egui::TouchPhase::Move, Modifiers::NONE);
    user.harness.event(Event::MouseWheel {
        unit,
        delta: egui::vec2(0.0, -60.0),
        source: egui::MouseWheelSource::Unknown,
        phase,
        modifiers,
    });
    arrives(&mut user, 2, -10.0);
    user.drags("Meadow, ", 0.1);
    assert!(user.studio().meadow_place_m()[0] < -15.0);
}

#[test]
fn the_company_is_saved_and_one_that_is_gone_is_a_warning() {
    let folder = with_plain_ground(Folder::example());
    folder.ok("save marble -o sessions/a-marble.ron");
    let mut user = TestUser::opens(&folder, "big-ball");
    user.presses(Key::H);
    let alone = settled(&mut user);
    user.chooses("Company: 0", "a-marble");
    assert!(settled(&mut user)[1] > alone[1]);
    user.presses_command(Key::S);
    assert!(folder.read("sessions/big-ball.ron").contains("\"a-marble\""));

    std::fs::remove_file(folder.path("sessions/a-marble.ron")).unwrap();
    user.waits_for("`a-marble` is left out of the herd");
    assert!(user.sees("Company: 1") && !user.sees("· 0 animals"));
}
