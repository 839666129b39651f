//! The layout holds still, and knobs and code are easy to find.

use egui::Key;

use super::TestUser;
use crate::support::Folder;

#[test]
fn the_viewport_keeps_its_place_and_the_board_reads_from_near_to_far() {
    let folder = Folder::empty();
    let members =
        ["deer-fawn", "elk-bull", "gnome-elder"].map(|name| format!("(name: {name:?}),")).concat();
    folder.write(
        "sessions/herd.ron",
        format!(r#"(version: 1, figure: "elk", line_up: [{members}])"#),
    );
    let mut user = TestUser::without_waiting(&folder, "herd", [1280.0, 720.0], 1.0);
    user.waits_for("gnome-elder · ");
    let viewport = user.rect("Viewport");
    for button in
        ["Front", "Side", "Clear", "¾", "Pin", "Rear", "Clay", "Silhouette", "Pixel ladder"]
    {
        let places = |distance| {
            user.labelled(distance)
                .into_iter()
                .filter(move |(label, _)| label.starts_with(distance))
        };
        let firsts = ["2 m", "5 m", "12 m"]
            .map(|distance| places(distance).next().map(|(_, rect)| (rect.top(), rect.left())));
        assert!(
            firsts[0].is_some() && firsts.iter().flatten().is_sorted(),
            "before {button}: {firsts:?}"
        );
        user.clicks(button);
        user.waits("the pictures", |user| user.studio().is_up_to_date());
        assert_eq!(user.rect("Viewport"), viewport, "{button}");
    }
}

#[test]
fn knobs_come_in_tabs_hide_when_idle_and_an_exact_match_is_found_first() {
    let folder = Folder::example();
    folder.edit("knobs/ball.ron", r#"label: "Paint","#, r#"label: "Paint", tab: "Coat","#);
    folder.edit("knobs/ball.ron", r#"label: "Shape","#, r#"label: "Shape", tab: "Form","#);
    folder.edit("knobs/ball.ron", "max: 12", r#"max: 12, when: {"pattern": "striped"}"#);
    folder.edit(
        "knobs/ball.ron",
        "Toggle(",
        r#"Toggle(name: "thick_coat", default: false), Toggle("#,
    );
    let mut user = TestUser::opens(&folder, "ball");
    assert!(user.sees("Radius") && !user.sees("Pattern"));
    user.clicks("Coat tab");
    assert!(!user.sees("Radius") && !user.sees("Stripes"));
    user.chooses("Pattern", "Striped");
    assert!(user.sees("Stripes"));
    user.presses_command(Key::F);
    user.types("coat");
    assert!(user.rect("Coat").top() < user.rect("Thick coat").top());

    folder.edit("knobs/ball.ron", r#""pattern": "striped""#, r#""patern": "striped""#);
    assert!(folder.refusal("knobs ball")["message"].as_str().unwrap().contains("`pattern`"));
}

#[test]
fn the_orcs_pose_comes_first_and_he_has_no_beak_to_paint() {
    let folder = Folder::empty();
    let mut user = TestUser::without_waiting(&folder, "orc", [1280.0, 720.0], 1.0);
    user.waits_for("Left arm raise");
    user.presses_command(Key::F);
    user.types("beak");
    assert!(!user.sees("Beak colour"));
    user.sets("Beak length", "5");
    assert!(user.sees("Beak colour"));
}

#[test]
fn in_the_code_pane_a_search_is_of_the_code() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    user.presses_command(Key::E);
    user.clicks("Source text");
    user.presses_command(Key::F);
    user.types("PALE");
    assert!(user.sees("1 of 2") && user.sees("Flattened"));
    user.presses(Key::Enter);
    assert!(user.sees("2 of 2"));
    user.presses(Key::Escape);
    user.types("!pale");
    user.presses_command(Key::S);
    assert!(folder.read(crate::support::BALL_SOURCE).contains("vec3f(0.8), !pale)"));
}
