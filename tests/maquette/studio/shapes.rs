//! The Shape tool, the list of shapes, and making parts and code of them.

use egui::{Key, PointerButton, Pos2, vec2};

use super::TestUser;
use crate::shapes::{CYAN, MAGENTA, count_hue};
use crate::support::Folder;
use crate::support::pictures::psnr_db;

impl TestUser {
    /// Waits until every picture shows the last change, however coarsely.
    fn waits_for_a_frame(&mut self) {
        self.waits_until_steady("a frame", 3, |user| user.studio().is_up_to_date());
    }

    fn starts_shaping(folder: &Folder, subject: &str) -> Self {
        let mut user = Self::opens(folder, subject);
        user.presses(Key::F);
        user.presses(Key::E);
        user.waits_for_a_frame();
        user
    }

    /// Returns where the Pose tool shows the handle of this name.
    fn finds(&mut self, handle: &str) -> Pos2 {
        self.presses(Key::J);
        self.waits_for_a_frame();
        let at = self.handle(handle);
        self.presses(Key::E);
        self.waits_for_a_frame();
        at
    }

    pub fn clicks_at(&mut self, at: Pos2) {
        self.button(at, PointerButton::Primary, true);
        self.releases(at);
    }

    fn puts(&mut self, brush: &str, at: Pos2, name: &str) {
        self.clicks(brush);
        self.clicks_at(at);
        self.waits_for(&format!("Select {name}"));
        self.waits_for_a_frame();
    }

    /// Saves the session, and returns the line of each shape.
    fn saves_shapes(&mut self, folder: &Folder, name: &str) -> Vec<String> {
        self.presses_with(egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, Key::S);
        self.enters(name);
        let text = folder.read(&format!("sessions/{name}.ron"));
        text.lines().filter(|line| line.contains("kind: ")).map(Into::into).collect()
    }
}

#[test]
fn a_click_lands_on_the_skin_and_each_drag_is_one_step_that_compiles_nothing() {
    let folder = Folder::empty();
    let mut user = TestUser::starts_shaping(&folder, "gnome");
    let middle = user.rect("Viewport").center();
    user.puts("Ball", middle, "Ball");
    assert!(user.handle("Move").distance(middle) < 12.0);
    assert!(user.sees("adds, on head"), "{:?}", user.labelled("adds, on"));
    let (builds, size, start) =
        (user.studio().builds()[0], user.number("ball.size_x"), user.handle("Move"));

    user.pulls("Handle: Move", vec2(40.0, 30.0));
    user.waits_for_a_frame();
    assert!(user.handle("Move").distance(start + vec2(40.0, 30.0)) < 2.0);
    user.pulls("Handle: Width", vec2(30.0, 0.0));
    assert!(user.number("ball.size_x") > 1.8 * size && user.number("ball.size_y") == size);
    user.waits_for_a_frame();
    let turn = ["x", "y", "z"].map(|it| user.number(&format!("ball.turn_{it}")));
    user.pulls("Handle: Turn about y", vec2(30.0, 0.0));
    assert_ne!(["x", "y", "z"].map(|it| user.number(&format!("ball.turn_{it}"))), turn);
    user.puts("Cone", middle + vec2(0.0, 120.0), "Cone");
    for button in ["Up", "Cut", "Mirror", "Copy", "Delete"] {
        user.clicks(button);
        user.waits_for_a_frame();
    }
    // Only the live program counts, since any pause lets the finished picture be folded.
    assert_eq!(user.studio().builds()[0], builds);
    let saved = user.saves_shapes(&folder, "mine");
    assert!(
        saved.len() == 2 && saved[0].contains("does: cut") && saved[0].contains("mirror: true"),
        "{saved:?}"
    );

    (0..8).for_each(|_| user.presses_command(Key::Z));
    assert!(user.number("ball.size_x") == size && !user.sees("Select Cone"));
    user.waits_for_a_frame();
    user.clicks_at(start + vec2(40.0, 30.0));
    user.waits_for("Handle: Move");
    user.presses_command(Key::Z);
    user.waits("the ball to go back", |user| user.handle("Move").distance(start) < 1.0);
    user.clicks("Rename…");
    user.enters("wart");
    assert_eq!(user.number("wart.size_x"), size);
}

#[test]
fn a_drawn_horn_tapers_its_points_can_be_dragged_and_it_becomes_a_part_that_looks_the_same() {
    let folder = Folder::empty();
    let mut user = TestUser::starts_shaping(&folder, "goblin");
    let hand = user.finds("Left hand") + vec2(0.0, 8.0);
    user.clicks("Horn");
    user.drags_and_holds(hand, vec2(70.0, -30.0));
    user.releases(hand + vec2(70.0, -30.0));
    user.waits_for("Handle: Point 3");
    let radius = user.number("horn.point_3_radius");
    assert!(radius < 0.3 * user.number("horn.point_1_radius"));
    user.waits_for_a_frame();
    let (tip, edge) = (user.handle("Point 3"), user.handle("Thickness at point 3"));
    user.pulls("Handle: Thickness at point 3", 0.7 * (edge - tip));
    user.waits_for_a_frame();
    user.pulls("Handle: Point 3", vec2(0.0, -30.0));
    user.waits_for_a_frame();
    assert!(
        user.number("horn.point_3_radius") > 2.0 * radius
            && user.handle("Point 3").distance(tip - vec2(0.0, 30.0)) < 2.0
    );

    user.puts("Ball", user.handle("Point 3") + vec2(20.0, -20.0), "Ball");
    user.clicks("Select all");
    user.clicks("Mirror");
    user.waits_for_a_frame();
    let saved = user.saves_shapes(&folder, "shaped");
    let place = |line: &str| line.split('"').nth(3).map(String::from);
    assert_eq!(
        place(&saved[0]),
        place(&saved[1]),
        "a click in the air goes with the selected shape"
    );
    user.clicks("Make a part…");
    user.enters("claws");
    user.waits_for("Take off Claws");
    assert!(user.saves_shapes(&folder, "worn").is_empty());
    let [shaped, worn] = ["shaped", "worn"]
        .map(|it| folder.picture(&format!("render {it} --size 160x160 --renderer live")));
    assert!(psnr_db(&shaped, &worn) > 45.0);
    assert!(folder.checked("gnome --wear claws").1.is_empty());
}

#[test]
fn a_figure_starts_from_nothing_and_a_dropped_picture_is_painted_upright_without_its_metadata() {
    let folder = Folder::empty();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 600, 600);
    encoder.set_color(png::ColorType::Rgba);
    encoder.add_text_chunk("Comment".into(), "taken at home".into()).unwrap();
    let pixel = |at: u32| {
        if at / 600 < 300 && at % 600 < 300 { [255, 0, 255, 255] } else { [0, 255, 255, 255] }
    };
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&Vec::from_iter((0..600 * 600).flat_map(pixel)))
        .unwrap();
    folder.write("flag.png", &file);

    let mut user = TestUser::starts_shaping(&folder, "blank");
    let middle = user.rect("Viewport").center();
    user.puts("Box", middle, "Box");
    let face = user.handle("Move");
    user.drops(&folder.path("flag.png"));
    user.waits_for_a_frame();
    user.clicks_at(face);
    user.waits_for("Select Picture");
    let saved = user.saves_shapes(&folder, "crate");
    let digits = saved[1].split("picture: \"").nth(1).unwrap().trim_end_matches(['"', ')', ',']);
    let stored = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, digits).unwrap();
    assert!(
        image::load_from_memory(&stored).unwrap().width() == 256
            && !stored.windows(4).any(|it| it == b"home")
    );
    let picture = folder.picture("render crate --yaw 0 --size 200x200");
    let quarter = |x, y| image::imageops::crop_imm(&picture, x, y, 100, 100).to_image();
    assert!(count_hue(&quarter(0, 0), MAGENTA) > 30 && count_hue(&quarter(100, 100), CYAN) > 30);
    assert_eq!(count_hue(&quarter(100, 100), MAGENTA), 0);
}

#[test]
fn shapes_turn_into_code_that_draws_the_same_picture_in_any_pose() {
    let folder = Folder::from_fixture("shaped");
    let mut user = TestUser::starts_shaping(&folder, "imp");
    user.clicks("Turn into code…");
    user.enters("coded");
    let source = folder.read("shaders/coded/shapes.wgsl");
    assert!(
        source.contains("fn sculpted_horn(") && source.contains("fn sculpted_war_paint("),
        "{source}"
    );
    assert!(
        folder.checked("coded").1.is_empty()
            && folder.read("knobs/coded.ron").contains("\"spare\"")
    );
    for flags in ["", "--set pose=run --phase 0.3"] {
        let [shaped, coded] = ["imp", "coded"].map(|it| {
            folder.picture(&format!("render {it} {flags} --size 160x160 --renderer live"))
        });
        assert!(psnr_db(&shaped, &coded) > 45.0, "{flags}: {}", psnr_db(&shaped, &coded));
    }
}
