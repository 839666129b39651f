//! What the pictures and their captions show can be trusted.

use egui::Key;

use super::TestUser;
use crate::support::{BALL_SOURCE, Folder};

impl TestUser {
    /// Returns the count of changed pixels, as it is worded in each cell's caption.
    fn counts(&self) -> Vec<String> {
        let captions = self.labelled("m · ").into_iter().map(|(caption, _)| caption);
        let count = |caption: String| {
            let words = caption.split([',', '·']).find(|words| words.contains("px changed"))?;
            Some(words.trim().to_owned())
        };
        captions.filter_map(count).collect()
    }

    /// Returns how many of the viewport's pixels the figure covers.
    fn covered_px(&self) -> usize {
        self.picture_on("Viewport").unwrap().chunks(4).filter(|pixel| pixel[3] > 127).count()
    }
}

#[test]
fn a_pin_changes_no_pixel_and_a_count_without_a_tilde_is_the_final_one() {
    let folder = Folder::from_fixture("v1");
    let mut user = TestUser::opens(&folder, "worm");
    user.harness.key_press(Key::P);
    user.waits("the before to be finished", |user| {
        let counts = user.counts();
        assert!(counts.iter().all(|count| count == "0 px changed"), "{counts:?}");
        counts.len() == 3 && user.studio().is_at_rest()
    });
    user.sets("Girth", "0.12");
    let certain = std::cell::RefCell::new(Vec::new());
    user.waits("the counts", |user| {
        let counts = user.counts().into_iter().filter(|count| !count.starts_with('~'));
        let counts = Vec::from_iter(counts);
        certain.borrow_mut().extend(counts.clone());
        counts.len() == 3 && user.studio().is_at_rest()
    });
    let last = user.counts();
    assert!(certain.borrow().iter().all(|count| last.contains(count)), "{certain:?}, {last:?}");
    assert!(!last.contains(&"0 px changed".into()));
}

#[test]
fn the_judging_tab_redraws_nothing_and_grey_values_leave_no_colour() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    let places = user.studio().pictures();
    user.clicks("Judging");
    assert!(user.studio().is_at_rest());
    assert_eq!(user.studio().pictures(), places);

    user.clicks("Grass background");
    user.clicks("Grey values");
    user.waits_for_pictures();
    for label in ["Viewport", "2 m · ", "12 m · "] {
        let picture = user.picture_on(label).or_else(|| {
            let foot = user.rect(label).center_bottom();
            user.studio().picture_at([foot.x as i32, foot.y as i32 - 40])
        });
        let is_grey = |pixel: &[u8]| pixel[0] == pixel[1] && pixel[1] == pixel[2];
        assert!(picture.unwrap().chunks(4).all(is_grey), "{label}");
    }
    // The session keeps the colour that was chosen.
    user.presses_command(Key::S);
    user.enters("on-grass");
    assert!(folder.read("sessions/on-grass.ron").contains("#6f874c"));
}

#[test]
fn a_session_is_framed_alike_whatever_was_open_before_and_even_while_that_plays() {
    let folder = Folder::example();
    folder.edit(BALL_SOURCE, "vec3f(0.8)", "vec3f(0.8 * mq_phase)");
    folder.ok("save ball --set radius=0.5 -o sessions/smaller.ron");
    let alone_px = TestUser::opens(&folder, "smaller").covered_px();
    let mut user = TestUser::opens(&folder, "big-ball");
    let big_px = user.covered_px();
    for plays in [false, true] {
        if plays {
            user.presses(Key::Space);
            user.waits("it to play", |user| user.studio().phase() > 0.0);
        }
        user.presses_command(Key::O);
        user.enters("smaller");
        user.waits_for("12 m · 64 px");
        if plays {
            user.presses(Key::Space);
        }
        user.waits_for_pictures();
        assert_eq!(user.covered_px(), alone_px);
        user.presses_command(Key::Z);
        user.waits_for_pictures();
        assert_eq!(user.covered_px(), big_px);
    }
}

#[test]
fn play_on_a_still_pose_says_so_keeps_the_finished_picture_and_starts_with_a_pose_that_moves() {
    let folder = Folder::empty();
    let pose = r#"Choice(name: "motion", default: "stand", options: ["stand", "bob"])"#;
    let shape = "fn shape(p: vec3f) -> f32 {
        return length(p - vec3f(0.0, 0.5 + select(0.0, 0.2 * mq_phase, motion == motion_bob), 0.0)) - 0.4;
    }";
    folder.figure(pose, &[("it.wgsl", shape)]);
    folder.edit("knobs/it.ron", "version: 1,", r#"version: 1, clips: (knob: "motion"),"#);
    let mut user = TestUser::opens(&folder, "it");
    user.harness.key_press(Key::Space);
    user.waits("the notice", |user| {
        assert!(user.sees("Finished picture") && user.studio().phase() == 0.0);
        user.sees("“Stand” does not move")
    });
    user.chooses("Motion", "Bob");
    user.waits("it to play", |user| user.studio().phase() > 0.0);
    assert!(!user.sees("does not move"));
}
