//! The Pose tool, the timeline, importing animations, and riders.

use egui::{Key, vec2};

use super::TestUser;
use crate::poses::place_m;
use crate::support::Folder;

impl TestUser {
    fn starts_posing(folder: &Folder, subject: &str) -> Self {
        let mut user = Self::opens(folder, subject);
        user.presses(Key::F);
        user.presses(Key::J);
        user.waits_for_pictures();
        user
    }

    fn clicks_timeline(&mut self, share: f32) {
        let lane = self.rect("Timeline").shrink2(vec2(12.0, 0.0));
        let at = lane.left_top() + vec2(share * lane.width(), 6.0);
        self.button(at, egui::PointerButton::Primary, true);
        self.releases(at);
    }
}

#[test]
fn a_dragged_handle_follows_the_pointer_with_the_feet_planted_in_one_step_and_compiles_nothing() {
    let folder = Folder::empty();
    let mut user = TestUser::starts_posing(&folder, "goblin");
    let (builds, hand, hips, foot) = (
        user.studio().builds(),
        user.handle("Right hand"),
        user.handle("Hips"),
        user.handle("Left foot"),
    );
    user.drags_and_holds(hand, vec2(-60.0, -150.0));
    assert!(user.handle("Right hand").distance(hand + vec2(-60.0, -150.0)) < 4.0);
    user.waits("the drag to be drawn", |user| user.studio().is_up_to_date());
    assert_eq!(user.studio().builds(), builds);
    user.presses(Key::Escape);
    user.releases(hand);
    assert_eq!(user.studio().title(), "goblin - Maquette");

    user.drags_and_holds(hips, vec2(10.0, 50.0));
    assert!(
        user.handle("Hips").distance(hips + vec2(10.0, 50.0)) < 2.0
            && user.handle("Left foot").distance(foot) < 1.0
    );
    user.points_at(hips - vec2(0.0, 300.0));
    assert!(user.handle("Hips").y > hips.y - 60.0 && user.handle("Left foot").distance(foot) < 1.0);
    user.releases(hips - vec2(0.0, 300.0));
    assert_eq!(user.value("pose"), "rest_edited");
    user.presses_command(Key::Z);
    assert_eq!(user.studio().title(), "goblin - Maquette");
}

#[test]
fn a_pose_is_mirrored_flipped_turned_by_rings_within_limits_and_reset() {
    let folder = Folder::empty();
    let mut user = TestUser::starts_posing(&folder, "body");
    let height = |user: &TestUser, name: &str| user.handle(name).y - user.handle("Hips").y;
    user.pulls("Handle: Right hand", vec2(-80.0, -200.0));
    assert!(height(&user, "Right hand") < height(&user, "Left hand") - 100.0);
    user.clicks("Flip");
    assert!(height(&user, "Left hand") < height(&user, "Right hand") - 100.0);
    user.clicks("Mirror");
    user.pulls("Handle: Left hand", vec2(0.0, -60.0));
    assert!((height(&user, "Left hand") - height(&user, "Right hand")).abs() < 2.0);

    user.clicks("Handle: Head");
    user.pulls("Handle: Tilt the head", vec2(300.0, 100.0));
    user.presses_command(Key::S);
    user.enters("posed");
    let saved = folder.read("sessions/posed.ron");
    let turn = saved.split("\"Head\": (").nth(1).unwrap().split(')').next().unwrap();
    let tilt_deg: f32 = turn.rsplit(' ').next().unwrap().parse().unwrap();
    assert!((tilt_deg.abs() - 35.0).abs() < 0.5, "{turn}");
    user.presses(Key::Escape);
    user.clicks("Reset pose");
    assert!(height(&user, "Left hand") > -20.0);
}

#[test]
fn a_cheer_is_keyed_kept_and_played_by_the_whole_family() {
    let folder = Folder::empty();
    let mut user = TestUser::starts_posing(&folder, "goblin");
    user.clicks("Add key");
    user.sets("Length", "2");
    user.clicks_timeline(0.5);
    user.pulls("Handle: Right hand", vec2(-50.0, -320.0));
    user.waits_for("Ghost of the key before");
    user.chooses("Animate a knob", "Expression");
    user.clicks("Smile");
    user.sets("Smile key", "0.8");
    user.chooses("Easing", "Slow down");

    let half_second = vec2((user.rect("Timeline").width() - 24.0) / 4.0, 0.0);
    user.pulls("Key at 1.00 s", -half_second);
    user.clicks("Copy");
    user.clicks_timeline(0.75);
    user.clicks("Paste");
    assert!(user.sees("Key at 0.50 s") && user.sees("Key at 1.50 s") && user.count("Key at") == 3);
    user.clicks("Delete");
    assert_eq!(user.count("Key at"), 2);

    user.clicks("Keep as…");
    user.enters("Walk");
    assert!(user.sees("Choose another name"));
    user.clicks("Cancel");
    user.clicks("Keep as…");
    user.enters("Big cheer");
    assert_eq!(user.value("pose"), "big_cheer");
    let file = folder.read("clips/big_cheer.ron");
    assert!(
        file.contains("figure: \"body\"")
            && file.contains("\"smile\": 0.8")
            && file.contains("slow_down"),
        "{file}"
    );
    let mut orc = folder.model("orc");
    assert!(
        place_m(&mut orc, "big_cheer", 0.25, "RightHand").y
            > place_m(&mut orc, "big_cheer", 0.0, "RightHand").y + 0.6
    );
}

#[test]
fn an_edited_clip_becomes_a_take_when_another_pose_is_chosen() {
    let folder = Folder::empty();
    let mut user = TestUser::starts_posing(&folder, "gnome");
    user.pulls("Handle: Head", vec2(40.0, 0.0));
    user.chooses("Edit", "Reset all knobs");
    assert!(user.value("pose") == "stand" && user.sees("Stand edited"));
}

#[test]
fn a_dropped_animation_is_imported_with_a_mended_map_and_a_broken_one_says_why() {
    let folder = Folder::from_fixture("posed");
    folder.write("broken.glb", "glTF");
    folder.edit("stroll.bvh", "JOINT Head", "JOINT Noggin");
    let mut user = TestUser::opens(&folder, "goblin");
    user.drops(&folder.path("broken.glb"));
    user.waits_for("cut short");
    user.clicks("Cancel");
    user.drops(&folder.path("stroll.bvh"));
    user.waits_for("their parents: Head");
    user.chooses("Partner of Head", "Noggin");
    assert!(!user.sees("their parents: Head"));
    user.clicks("Import 1 clip");
    user.waits("the clip", |user| user.value("pose") == "stroll");
    assert!(folder.read("clips/stroll.ron").contains("figure: \"body\""));
}

#[test]
fn a_saved_session_is_added_as_a_rider_and_sits_down() {
    let folder = Folder::empty();
    folder.ok("save gnome --set hat_color=#2040e0 -o sessions/a-friend.ron");
    let mut user = TestUser::opens(&folder, "elk");
    user.clicks("Outfit");
    user.clicks("WARDROBE");
    user.chooses("Add a rider", "a-friend");
    assert!(user.value("a-friend.pose") == "sit" && user.value("a-friend.hat_color") == "#2040e0");
    assert!(user.sees("Saddle"));
}
