//! A review page works in a browser, and its comments come back into the studio.

use std::process::Command;

use serde_json::Value as Json;

use crate::studio::TestUser;
use crate::support::{CommandOutput, Folder, placed, repository};

const NOTE: &str = "</script><img src=x onerror=alert(1)><!-- & \u{2028} $1";

#[test]
fn a_reader_comments_in_chromium_and_the_studio_shows_it_at_its_view() {
    let folder = Folder::from_fixture("v1");
    folder.write(
        "sessions/a & b.ron",
        format!(r#"(version: 1, figure: "worm", note: {NOTE:?}, knobs: {{ "girth": 0.15 }})"#),
    );
    folder.ok("export review a~&~b big-ball -o page.html");
    let page = folder.read("page.html");
    let data = page.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0;
    let subject = &serde_json::from_str::<Json>(data).unwrap()["subjects"][0];
    assert_eq!(subject["note"], NOTE);
    assert!(subject["comparison"]["changes"][0]["text"].as_str().unwrap().contains("Girth"));
    let count = |key: &str| subject[key].as_array().unwrap().len();
    assert_eq!(["turntable", "board", "clips"].map(count), [24, 3, 1]);
    assert!(page.len() < 10_000_000 && !page.contains("fn rig"));
    assert!(!page.contains(folder.root.to_str().unwrap()));

    let mut node = Command::new("node");
    node.arg(repository("tests/validator/review.mjs"));
    let ran =
        CommandOutput::capture(node.args(["page.html", "back.json"].map(|it| folder.path(it))));
    assert_eq!(ran.status, Some(0), "{}", ran.messages);

    let mut user = TestUser::opens(&folder, "a & b");
    user.drops(&folder.path("back.json"));
    assert!(user.sees(r#"1. Too <b>wide</b> & "flat""#));
    assert!(user.sees("Comment 1") && !user.sees("Comment 2"));
    // The reader pinned the first comment in the middle of the picture.
    let (pin, viewport) = (user.rect("Comment 1"), user.rect("Viewport"));
    assert!(pin.center().distance(viewport.center()) < 0.15 * viewport.height(), "{pin}");
    user.clicks("2. The back needs more detail.");
    assert!(user.sees("Comment 2") && !user.sees("Comment 1"));
}

#[test]
fn a_page_needs_its_extension_and_has_a_limit() {
    let folder = Folder::example();
    assert!(placed(&folder.refusal("export review ball -o page.png")).contains(".html"));
    let refusal = folder.refusal(&format!("export review {} -o page.html", "ball ".repeat(13)));
    assert!(placed(&refusal).contains("room for 12") && !folder.path("page.html").exists());
}
