//! Numbers in the code pane, and what an edit has to wait for.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::TestUser;
use crate::support::{BALL_SOURCE, Folder};

const BALL: &str = "const girth = 0.25;
fn shape(p: vec3f) -> f32 { return distance(p, vec3f(0.0, 0.6, 0.0)) - 1.0 * girth; }
fn paint(hit: mq_Hit) -> mq_Surface {
    var look: mq_Surface;
    look.color = vec3f(0.8, 0.3, 0.1);
    return look;
}
";

fn opens_the_code(folder: &Folder) -> TestUser {
    let mut user = TestUser::opens(folder, "ball");
    user.presses_command(Key::E);
    user.waits_for_pictures();
    user
}

fn code(user: &TestUser) -> String {
    user.harness.get_by_label("Source text").value().unwrap()
}

#[test]
fn a_number_is_dragged_with_one_compile_and_a_colour_is_picked_with_none() {
    let folder = Folder::example();
    folder.write(BALL_SOURCE, BALL);
    let mut user = opens_the_code(&folder);
    let [live, _] = user.studio().builds();
    let width = user.rect("The number 0.25").width();
    user.drags("The number 0.25", 250.0 / width);
    assert_eq!(code(&user), BALL.replace("0.25", "0.5"));
    user.waits_for("12 m · 64 px");
    user.waits_for_pictures();
    assert!(user.sees("Finished picture"));

    let held = user.holds_and_moves("The number 1.0", -2.0);
    assert!(!code(&user).contains("1.0 * girth"));
    user.presses(Key::Escape);
    user.releases(held);
    assert_eq!(code(&user), BALL.replace("0.25", "0.5"));

    user.clicks("The number 0.8");
    user.clicks("Pick a colour");
    let hex = user.harness.get_all_by_value("#e79559").next().unwrap().rect().center();
    user.button(hex, egui::PointerButton::Primary, true);
    user.button(hex, egui::PointerButton::Primary, false);
    user.presses_command(Key::A);
    user.types("#00ff00");
    user.waits_for_pictures();
    user.presses_command(Key::S);
    let wanted = BALL.replace("0.25", "0.5").replace("0.8, 0.3, 0.1", "0.0, 1.0, 0.0");
    assert_eq!((folder.read(BALL_SOURCE), user.studio().builds()[0]), (wanted, live + 1));
}

#[test]
fn one_command_makes_a_knob_of_a_number_a_constant_or_a_colour_in_files_as_windows_saves_them() {
    let folder = Folder::example();
    let from_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    folder.write(BALL_SOURCE, from_windows(BALL));
    folder.write("knobs/ball.ron", from_windows(&folder.read("knobs/ball.ron")));
    let before = folder.picture("render ball --size 48x48");
    let mut user = opens_the_code(&folder);
    user.presses_command(Key::K);
    assert!(user.sees("First click a number"));

    user.clicks("The number 0.6");
    user.presses_command(Key::K);
    for (name, cause) in [("radius", "in use"), ("look", "in use"), ("loop", "cannot be called")] {
        user.presses_command(Key::A);
        user.enters(name);
        assert!(user.sees(cause), "{name}");
    }
    user.presses_command(Key::A);
    user.enters("lift");
    user.waits_for("Lift");
    user.clicks("The number 0.25");
    user.presses_command(Key::K);
    user.presses(Key::Enter);
    user.clicks("The number 0.8");
    user.clicks("Make the colour a knob…");
    user.enters("skin");
    user.waits_for_pictures();

    let values = ["lift", "girth", "skin"].map(|knob| user.value(knob));
    assert_eq!(values, ["0.6", "0.25", "#e79559"]);
    let wanted = BALL.replace("const girth = 0.25;\n", "").replace("0.6", "lift");
    let wanted = wanted.replace("vec3f(0.8, 0.3, 0.1)", "skin").replace('\n', "\r\n");
    assert_eq!(folder.read(BALL_SOURCE).trim_start_matches('\u{feff}'), wanted);
    let knobs = folder.read("knobs/ball.ron");
    assert!(knobs.contains("// The smallest figure") && !knobs.replace("\r\n", "").contains('\n'));
    let after = folder.picture("render ball --size 48x48");
    assert_eq!(crate::support::pictures::agreement(&before, &after), 1.0);
}

#[test]
fn no_knob_is_made_that_another_figure_of_the_same_source_would_lack() {
    let folder = Folder::example();
    folder.write(BALL_SOURCE, BALL);
    folder.write("knobs/twin.ron", r#"(version: 1, sources: ["ball/ball.wgsl"])"#);
    let knobs = folder.read("knobs/ball.ron");
    let mut user = opens_the_code(&folder);
    user.clicks("The number 0.6");
    user.presses_command(Key::K);
    user.enters("lift");
    assert!(user.sees("`twin` uses this source too"));
    assert_eq!([BALL_SOURCE, "knobs/ball.ron"].map(|file| folder.read(file)), [BALL, &knobs]);
}

#[test]
fn going_back_to_earlier_code_a_take_or_a_figure_compiles_nothing() {
    let folder = Folder::example();
    folder.write("knobs/twin.ron", r#"(version: 1, title: "Twin", sources: ["twin.wgsl"])"#);
    folder.write("shaders/twin.wgsl", BALL);
    let first = folder.read(BALL_SOURCE);
    let mut user = TestUser::opens(&folder, "ball");
    // A renderer that is still busy with the old code would be ended, and lose its programs.
    let rests = |user: &mut TestUser| {
        user.waits_until_steady("idle renderers", 3, |it| it.studio().is_idle())
    };
    let saves = |user: &mut TestUser, text: &str, height: &str| {
        rests(user);
        folder.write(BALL_SOURCE, text);
        user.waits_for(height);
        rests(user);
    };
    // The menu of figures would compile others, for its thumbnails.
    let opens = |user: &mut TestUser, figure: &str| {
        user.presses_command(Key::O);
        user.enters(figure);
        assert!(user.studio().title().starts_with(figure));
        rests(user);
    };
    saves(&mut user, &first.replace("- radius;", "- radius / 2;"), "12 m · 32 px");
    opens(&mut user, "twin");
    let builds = user.studio().builds();

    opens(&mut user, "ball");
    user.presses(Key::K);
    saves(&mut user, &first, "12 m · 64 px");
    user.presses(Key::Num1);
    user.waits_for("12 m · 32 px");
    rests(&mut user);
    assert_eq!(user.studio().builds(), builds);
}

#[test]
fn a_mended_error_gives_way_to_building_at_once() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    folder.edit(BALL_SOURCE, "- radius;", "- radios;");
    user.waits_for("ball.wgsl:2:54");
    // So much code that no driver has compiled it by the next frame.
    let terms = "+ 1e-6 * sin(p.x * radius + cos(p.y))".repeat(200);
    folder.edit(BALL_SOURCE, "- radios;", &format!("- radius {terms};"));
    user.waits_for("Building…");
    assert!(!user.sees("ball.wgsl:2:54") && !user.sees("Out of date"));
    user.waits_for_pictures();
    assert!(!user.sees("Building…"));
}
