//! Coming back to work: the last session, its comparison, and the pictures on the shelf.

use egui::Key;

use super::TestUser;
use crate::support::Folder;

#[test]
fn a_start_reopens_the_last_session_and_compares_as_it_was_saved() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "big-ball");
    user.presses(Key::P);
    user.clicks("Wipe");
    user.presses(Key::C);
    user.presses_command(Key::S);
    drop(user);
    let mut user = TestUser::opens(&folder, "");
    assert!(user.sees("Working on big-ball") && !user.sees("Before: "));
    user.presses(Key::C);
    user.waits_for_pictures();
    assert_eq!((user.count("12 m · "), user.count("Before: ")), (1, 1));
    drop(user);
    std::fs::remove_file(folder.path("sessions/big-ball.ron")).unwrap();
    assert_eq!(TestUser::opens(&folder, "").studio().title(), "ball - Maquette");
}

#[test]
fn a_thumbnail_stays_with_its_session_and_is_there_at_the_next_start() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "ball");
    user.presses_command(Key::L);
    user.waits("a thumbnail", |user| user.picture_on("Open big-ball").is_some());
    let own = user.picture_on("Open big-ball");
    for (name, coat) in [("aa", "#0000ff"), ("ab", "#00ff00")] {
        folder.ok(&format!("save ball --set coat={coat} -o sessions/{name}.ron"));
        user.waits("its thumbnail", |user| {
            assert!(user.picture_on("Open big-ball") == own);
            let card = format!("Open {name}");
            let picture = user.sees(&card).then(|| user.picture_on(&card)).flatten();
            assert!(picture != own);
            picture.is_some()
        });
    }
    drop(user);
    let mut user = TestUser::without_waiting(&folder, "ball", [1600.0, 1000.0], 1.0);
    user.presses_command(Key::L);
    assert!(user.picture_on("Open big-ball") == own);
    user.presses_command(Key::L);
    user.clicks("Figure: Ball");
    user.waits("a portrait", |user| {
        user.picture_on("marble").is_some_and(|shown| shown.len() == 4 * 128 * 128)
    });
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_deleted_session_is_in_the_trash_and_if_it_was_open_it_is_unsaved_work() {
    let folder = Folder::example();
    let mut user = TestUser::opens(&folder, "big-ball");
    user.presses_command(Key::L);
    user.chooses("More for big-ball", "Move to the trash");
    assert!(
        !folder.path("sessions/big-ball.ron").exists() && user.studio().title().contains("unsaved")
    );
    let mut trashed = trash::os_limited::list().unwrap();
    trashed.retain(|item| {
        same_file::is_same_file(&item.original_parent, folder.path("sessions")).unwrap_or(false)
    });
    trash::os_limited::restore_all(trashed).unwrap();
    assert_eq!(folder.value("big-ball", "radius"), 0.75);
}

#[test]
fn a_session_with_takes_is_no_unsaved_work_however_its_path_is_spelt() {
    let folder = Folder::example();
    folder.ok("save ball --pin -o pinned.ron");
    let user = TestUser::opens(
        &folder,
        &folder.path("knobs/./../knobs/.././pinned.ron").display().to_string(),
    );
    assert_eq!(user.studio().title(), "pinned - Maquette");
}

#[test]
fn the_users_sessions_come_first_with_their_ages_are_drawn_first_and_can_be_searched() {
    let folder = Folder::example();
    folder.write("sessions/zed.ron", r#"(version: 1, figure: "marble", note: "For the Crypt")"#);
    let file = std::fs::File::options().write(true).open(folder.path("sessions/big-ball.ron"));
    let three_days = std::time::Duration::from_secs(3 * 24 * 3600 + 60);
    file.unwrap().set_modified(std::time::SystemTime::now() - three_days).unwrap();
    let mut user = TestUser::opens(&folder, "ball");
    user.presses_command(Key::L);
    let [zed, big, example] =
        ["zed", "big-ball", "deer-buck"].map(|name| user.rect(&format!("Open {name}")));
    assert!(zed.left() < big.left() && big.bottom() < user.rect("EXAMPLES").top());
    assert!(user.rect("EXAMPLES").bottom() < example.top());
    assert!(user.sees("Marble · just now") && user.sees("Ball · 3 days ago"));
    user.waits("the user's thumbnails", |user| {
        let are_drawn =
            ["Open zed", "Open big-ball"].iter().all(|it| user.picture_on(it).is_some());
        assert!(are_drawn || user.picture_on("Open deer-buck").is_none());
        are_drawn
    });

    for (search, found) in [("crypt", "zed"), ("marble", "zed"), ("CALF elk", "elk-calf")] {
        user.presses_command(Key::F);
        user.types(search);
        user.waits_for(&format!("Open {found}"));
        assert!(!user.sees("Open big-ball") && !user.sees("Open deer-buck"));
        user.presses(Key::Escape);
    }
    user.presses_command(Key::F);
    user.types("no such thing");
    user.waits_for("No session has that");
}
