//! The manual's examples compile, and its links lead somewhere.

use std::path::PathBuf;

use crate::support::{Folder, number, repository};

/// Returns the path and the text of each page of the manual.
pub fn pages() -> Vec<(PathBuf, String)> {
    let docs = repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain(["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(repository));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// Returns a folder with the manual's examples. A code block whose first line is a comment with a
/// path is written to that file.
pub fn folder_of_examples() -> Folder {
    let folder = Folder::empty();
    for (_, text) in pages() {
        for block in text.split("```").skip(1).step_by(2) {
            let (_, code) = block.split_once('\n').unwrap();
            let comment = code.lines().next().and_then(|line| line.strip_prefix("// "));
            if let Some(path) = comment.filter(|it| it.contains('/')) {
                folder.write(path, code);
            }
        }
    }
    assert!(folder.path("knobs").read_dir().unwrap().count() > 0);
    folder
}

#[test]
fn every_example_file_checks_without_a_warning() {
    let folder = folder_of_examples();
    assert_eq!(folder.json("check")["diagnostics"], serde_json::json!([]));
    let fox = folder.json("sprite fox --px 7 --text");
    assert!(fox["painter"] == "glyph" && fox["letters"].as_object().unwrap().len() == 3, "{fox}");
    let (_, skinned) = crate::meshes::export(&folder, "fox --skin", 1500);
    let (clip, height_m) = (&skinned["clips"][0], number(&skinned["height_m"]));
    assert!(
        clip["name"] == "fox-loop" && number(&clip["p98_distance_m"]) < 0.015 * height_m,
        "{skinned}"
    );
    let [first, second] =
        [0.0, 0.25].map(|phase| folder.picture(&format!("sprite fox --px 24 --phase {phase}")));
    assert!(first != second && first.pixels().filter(|it| it[3] == 255).count() > 200);
}

#[test]
fn every_link_leads_to_a_file() {
    for (page, text) in pages() {
        for link in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                link.is_empty() || link.starts_with("http") || page.with_file_name(link).exists(),
                "{link} in {page:?}"
            );
        }
    }
}
