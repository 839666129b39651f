//! The studio's exports add themselves to the build list.

use super::TestUser;
use crate::support::{Folder, eventually};

#[test]
fn a_listed_export_of_the_saved_session_is_made_alike_by_the_build() {
    let folder = Folder::example();
    folder.ok("save ball --distances 12 -o sessions/mine.ron");
    folder.write("build.ron", "// Ours.\n(version: 1, commands: [])");
    let mut user = TestUser::opens(&folder, "mine");
    user.sets("Radius", "0.4");
    user.chooses("File", "Export board…");
    user.clicks("Add it to the project's build");
    user.clicks("Export");
    user.waits_for("save first");
    user.clicks("Save the session");
    user.clicks("Cancel");
    user.chooses("File", "Export board…");
    user.enters("out/my board.png");
    eventually("the export", || folder.path("out/my board.png").exists());
    let (list, exported) = (folder.read("build.ron"), folder.png("out/my board.png"));
    assert!(list.contains("// Ours.") && list.contains("board sessions/mine.ron -o"), "{list}");
    std::fs::remove_file(folder.path("out/my board.png")).unwrap();
    folder.ok("build");
    assert!(folder.png("out/my board.png") == exported);
}
