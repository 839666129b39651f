//! Coming back to work: the last session, its comparison, and the pictures on the shelf.

use egui::Key;

use super::Artist;
use crate::support::Folder;

#[test]
fn a_start_reopens_the_last_session_and_compares_as_it_was_saved() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "big-ball");
    artist.presses(Key::P);
    artist.clicks("Wipe");
    artist.presses(Key::C);
    artist.commands(Key::S);
    drop(artist);
    let mut artist = Artist::opens(&folder, "");
    assert!(artist.sees("Working on big-ball") && !artist.sees("Before: "));
    artist.presses(Key::C);
    artist.rests();
    assert_eq!((artist.count("12 m · "), artist.count("Before: ")), (1, 1));
    drop(artist);
    std::fs::remove_file(folder.path("sessions/big-ball.ron")).unwrap();
    assert_eq!(Artist::opens(&folder, "").studio().title(), "ball - Maquette");
}

#[test]
fn a_thumbnail_stays_with_its_session_and_is_there_at_the_next_start() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "ball");
    artist.commands(Key::L);
    artist.waits("a thumbnail", |artist| artist.picture_on("Open big-ball").is_some());
    let own = artist.picture_on("Open big-ball");
    for (name, coat) in [("aa", "#0000ff"), ("ab", "#00ff00")] {
        folder.ok(&format!("save ball --set coat={coat} -o sessions/{name}.ron"));
        artist.waits("its thumbnail", |artist| {
            assert!(artist.picture_on("Open big-ball") == own);
            let card = format!("Open {name}");
            let picture = artist.sees(&card).then(|| artist.picture_on(&card)).flatten();
            assert!(picture != own);
            picture.is_some()
        });
    }
    drop(artist);
    let mut artist = Artist::without_waiting(&folder, "ball", [1600.0, 1000.0], 1.0);
    artist.commands(Key::L);
    assert!(artist.picture_on("Open big-ball") == own);
    artist.commands(Key::L);
    artist.clicks("Figure: Ball");
    artist.waits("a portrait", |artist| {
        artist.picture_on("marble").is_some_and(|shown| shown.len() == 4 * 128 * 128)
    });
}

#[test]
#[cfg(not(target_os = "macos"))]
fn a_deleted_session_is_in_the_trash_and_if_it_was_open_it_is_unsaved_work() {
    let folder = Folder::example();
    let mut artist = Artist::opens(&folder, "big-ball");
    artist.commands(Key::L);
    artist.chooses("More for big-ball", "Move to the trash");
    assert!(
        !folder.path("sessions/big-ball.ron").exists()
            && artist.studio().title().contains("unsaved")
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
    let artist = Artist::opens(
        &folder,
        &folder.path("knobs/./../knobs/.././pinned.ron").display().to_string(),
    );
    assert_eq!(artist.studio().title(), "pinned - Maquette");
}

#[test]
fn her_sessions_come_first_with_their_ages_are_drawn_first_and_can_be_searched() {
    let folder = Folder::example();
    folder.write("sessions/zed.ron", r#"(version: 1, figure: "marble", note: "For the Crypt")"#);
    let file = std::fs::File::options().write(true).open(folder.path("sessions/big-ball.ron"));
    let three_days = std::time::Duration::from_secs(3 * 24 * 3600 + 60);
    file.unwrap().set_modified(std::time::SystemTime::now() - three_days).unwrap();
    let mut artist = Artist::opens(&folder, "ball");
    artist.commands(Key::L);
    let [zed, big, example] =
        ["zed", "big-ball", "deer-buck"].map(|name| artist.rect(&format!("Open {name}")));
    assert!(zed.left() < big.left() && big.bottom() < artist.rect("EXAMPLES").top());
    assert!(artist.rect("EXAMPLES").bottom() < example.top());
    assert!(artist.sees("Marble · just now") && artist.sees("Ball · 3 days ago"));
    artist.waits("her portraits", |artist| {
        let are_drawn =
            ["Open zed", "Open big-ball"].iter().all(|it| artist.picture_on(it).is_some());
        assert!(are_drawn || artist.picture_on("Open deer-buck").is_none());
        are_drawn
    });

    for (search, found) in [("crypt", "zed"), ("marble", "zed"), ("CALF elk", "elk-calf")] {
        artist.commands(Key::F);
        artist.types(search);
        artist.waits_for(&format!("Open {found}"));
        assert!(!artist.sees("Open big-ball") && !artist.sees("Open deer-buck"));
        artist.presses(Key::Escape);
    }
    artist.commands(Key::F);
    artist.types("no such thing");
    artist.waits_for("No session has that");
}
