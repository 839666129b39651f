//! The code pane as an editor, and how it and the picture point at each other.

use egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use super::TestUser;
use crate::support::Folder;
use crate::tracing::SNOWMAN;

const GIRTH: &str =
    r#"Number(name: "girth", default: 0.5, min: 0.1, max: 1.0, help: "How wide it is.")"#;

impl TestUser {
    fn opens_code_of_it(folder: &Folder) -> Self {
        let mut user = Self::without_waiting(folder, "it", [1600.0, 1000.0], 1.0);
        user.presses_command(Key::E);
        user.clicks("Source text");
        user
    }

    fn pane_text(&self) -> String {
        self.harness.get_by_label("Source text").value().unwrap()
    }

    /// Types all of `text` within one frame, as a quick typist does on a slow computer.
    fn types_quickly(&mut self, text: &str) {
        let key = |key| Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        let event = |letter: char| match letter {
            '\n' => key(Key::Enter),
            '\t' => key(Key::Tab),
            '\x1b' => key(Key::Escape),
            _ => Event::Text(letter.into()),
        };
        self.harness.input_mut().events.extend(text.chars().map(event));
        (0..5).for_each(|_| self.runs_frames());
    }
}

#[test]
fn names_are_completed_and_followed_and_lines_are_indented_and_commented() {
    let folder = Folder::empty();
    folder.figure(GIRTH, &[("it.wgsl", " ")]);
    let mut user = TestUser::opens_code_of_it(&folder);
    user.presses_command(Key::A);
    user.types_quickly("fn shape(p: vec3f) -> f32 {\nreturn sd_sph\t(p, gi");
    assert!(user.sees("How wide it is.") && user.sees("fn sd_sphere(p: vec3f, radius: f32)"));
    user.types_quickly("\n);\n}");
    let typed = "fn shape(p: vec3f) -> f32 {\n    return sd_sphere(p, girth);\n}";
    assert_eq!(user.pane_text(), typed);
    user.waits_for("12 m · 64 px");

    (0..6).for_each(|_| user.presses(Key::ArrowLeft));
    user.presses_command(Key::Slash);
    assert_eq!(user.pane_text(), typed.replace("return", "// return"));
    user.presses_command(Key::Z);
    assert_eq!(user.pane_text(), typed);
    user.presses(Key::F12);
    assert_eq!(user.pane_text(), folder.read("knobs/it.ron"));
    user.clicks("Back");
    (0..9).for_each(|_| user.presses(Key::ArrowLeft));
    user.presses(Key::F12);
    assert!(user.pane_text().contains("fn sd_sphere") && user.sees("Read-only"));
    user.clicks("Back");
    user.presses_command(Key::ArrowDown);
    user.types_quickly(" // End.\x1b");
    user.presses_command(Key::S);
    assert!(!user.studio().has_dialog());
    assert_eq!(folder.read("shaders/it.wgsl"), format!("{typed} // End."));
}

#[test]
fn a_knob_file_is_mended_in_the_pane_and_sources_are_listed_and_added() {
    let folder = Folder::empty();
    folder.figure(GIRTH, &[("bug/it.wgsl", "fn shape(p: vec3f) -> f32 { return legs(p); }")]);
    folder.write("shaders/bug/legs.wgsl", "fn legs(p: vec3f) -> f32 { return length(p) - girth; }");
    let good = folder.read("knobs/it.ron");
    folder.write("knobs/it.ron", &good[..good.len() - 1]);
    let mut user = TestUser::opens_code_of_it(&folder);
    user.presses_command(Key::ArrowDown);
    user.types(") // Mended.");
    user.waits_for("List it");
    assert_eq!(user.value("girth"), "0.5");

    user.clicks("List it");
    user.waits_for("12 m · 64 px");
    user.chooses("it.ron ▾", "Add a source…");
    user.enters("wings");
    assert!(
        user.sees("bug/wings.wgsl ▾") && folder.read("shaders/bug/wings.wgsl").starts_with("//")
    );
    let listed = good.replace("it.wgsl\"", r#"it.wgsl", "bug/legs.wgsl", "bug/wings.wgsl""#);
    assert_eq!(folder.read("knobs/it.ron"), listed + " // Mended.");

    user.chooses("bug/wings.wgsl ▾", "Add a source…");
    user.enters("legs.wgsl");
    assert!(
        user.sees("lists bug/legs.wgsl already")
            && folder.read("shaders/bug/legs.wgsl").contains("fn legs")
    );
}

#[test]
fn a_source_that_is_listed_and_missing_is_made_by_adding_it() {
    let folder = Folder::empty();
    folder.figure("", &[("bug/it.wgsl", SNOWMAN)]);
    let mut user = TestUser::opens_code_of_it(&folder);
    user.waits_for_pictures();
    folder.edit("knobs/it.ron", r#"it.wgsl""#, r#"it.wgsl", "bug/tail.wgsl""#);
    user.waits_for("does not exist");
    let listing = folder.read("knobs/it.ron");
    user.chooses("bug/it.wgsl ▾", "Add a source…");
    user.enters("tail");
    user.waits_for("bug/tail.wgsl ▾");
    assert!(!user.sees("does not exist") && folder.read("knobs/it.ron") == listing);
}

#[test]
fn an_error_in_a_pinned_take_is_blamed_on_the_take_and_not_on_the_mended_code() {
    let folder = Folder::empty();
    folder.figure("", &[("it.wgsl", "fn shape(p: vec3f) -> f32 { return length(p) - radios; }")]);
    let mut user = TestUser::opens_code_of_it(&folder);
    user.waits_for("`radios` is not declared");
    assert!(!user.sees("Click in the text to type"));
    user.presses(Key::Escape);
    user.waits_for("Click in the text to type");
    user.presses(Key::P);
    folder.edit("shaders/it.wgsl", "radios", "0.5");
    user.waits_for("The take “pinned” cannot be drawn");
    user.waits_for("12 m · 64 px");
    assert!(!user.sees("Out of date") && !user.sees("OUT OF DATE"));
}

#[test]
fn a_click_on_the_figure_leads_to_its_line_which_is_tinted_and_has_values() {
    let folder = Folder::empty();
    folder.figure("", &[("it.wgsl", SNOWMAN)]);
    let mut user = TestUser::opens_code_of_it(&folder);
    user.waits_for_pictures();
    let (builds, viewport) = (user.studio().builds(), user.rect("Viewport"));
    user.clicks_at(viewport.center() + vec2(0.0, 0.2 * viewport.height()));
    user.waits_for("What line 2 makes");
    assert!(user.sees("it.wgsl:12") && !user.sees("it.wgsl:6"));

    user.clicks("it.wgsl:5");
    user.waits_for("What line 5 makes");
    user.points_at(egui::pos2(
        user.rect("Source text").left() + 120.0,
        user.rect("The number 0.25").center().y,
    ));
    user.waits_for("head = 0.");

    user.types(" ");
    user.waits("the tint to go", |user| !user.sees("What line"));
    user.clicks("Clear");
    assert!(!user.sees("it.wgsl:5") && user.studio().builds()[0] == builds[0]);
}

#[test]
fn a_line_that_joins_a_solid_to_a_running_distance_tints_only_that_solid() {
    let folder = Folder::empty();
    let source = "fn shape(p: vec3f) -> f32 {
    var d = length(p - vec3f(0.0, 0.3, 0.0)) - 0.31;
    d = min(d, length(p - vec3f(0.0, 0.3, 0.0)) - 0.11);
    d = smooth_union(d, length(p - vec3f(0.0, 0.8, 0.0)) - 0.22, 0.01);
    return d;
}";
    folder.figure("", &[("it.wgsl", source)]);
    let mut user = TestUser::opens_code_of_it(&folder);
    user.clicks("The number 0.22");
    user.waits_for("What line 4 makes");
    // The ball of line 3 lies inside the first one.
    user.clicks("The number 0.11");
    user.waits_until_steady("the tracing", 5, |user| user.studio().is_idle());
    assert!(!user.sees("What line"));
}
