//! The *build list* is the file `build.ron`, which has the commands that make all of a project's exports.

use ron::value::RawValue;
use serde::Deserialize;

use super::WorkbenchFolder;
use crate::diagnostic::{Fallible, Place};
use crate::limits;
use crate::ron_file::RonFile;
use crate::text::TextFile;

pub const FILE_NAME: &str = "build.ron";

#[derive(Deserialize)]
#[serde(rename = "Build", deny_unknown_fields)]
struct StoredList<'a> {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(borrow)]
    commands: Vec<&'a RawValue>,
}

pub struct ListedCommand {
    pub line: String,
    pub place: Place,
}

impl ListedCommand {
    /// Splits the line at the spaces that are not between double quotes. A backslash and a `#` are plain letters
    /// here, unlike in a shell, so that a Windows path and a colour need no care.
    pub fn words(&self) -> Fallible<Vec<String>> {
        let mut is_quoted = false;
        let words = self.line.split(|letter: char| {
            is_quoted ^= letter == '"';
            letter.is_whitespace() && !is_quoted
        });
        let words =
            words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect();
        if is_quoted {
            Err(self.place.error("This command has a quote that is not closed."))
        } else {
            Ok(words)
        }
    }
}

fn parse(text: &TextFile) -> Fallible<Vec<ListedCommand>> {
    let file = RonFile(text);
    let stored: StoredList = file.root(1)?;
    if let Some(raw) = stored.commands.get(limits::BUILD_COMMANDS) {
        return Err(file
            .place(raw)
            .error(format!("A build may have {} commands.", limits::BUILD_COMMANDS)));
    }
    let places = crate::ron_file::PlaceFinder::new(file);
    stored
        .commands
        .iter()
        .map(|raw| Ok(ListedCommand { line: file.parse(raw)?, place: places.place(raw) }))
        .collect()
}

impl WorkbenchFolder {
    pub fn build_list(&self) -> Fallible<Vec<ListedCommand>> {
        let path = self.root.join(FILE_NAME);
        if !path.exists() {
            let example = r#"(version: 1, commands: ["board gnome -o out/gnome.png"])"#;
            return Err(Place::from_path(&path).error(format!(
                "There is no list of what to build. Write one, such as {example}"
            )));
        }
        parse(&TextFile::read(&path, limits::TEXT_BYTES)?)
    }

    /// Adds the command with these words, which writes `output`. It replaces any that writes the same file.
    #[cfg(feature = "window")]
    pub fn add_to_build_list(&self, words: &[&str], output: &str) -> Fallible<super::WriteReport> {
        let path = self.root.join(FILE_NAME);
        let old = path.exists().then(|| TextFile::read(&path, limits::TEXT_BYTES)).transpose()?;
        let mut commands = old.as_ref().map_or(Ok(Vec::new()), parse)?;
        let quoted =
            |word: &&str| if word.contains(' ') { format!("\"{word}\"") } else { (*word).into() };
        let line = Vec::from_iter(words.iter().chain(&["-o", output]).map(quoted)).join(" ");
        let writes_it = |it: &ListedCommand| {
            it.words().is_ok_and(|words| {
                words.array_windows().any(|[flag, file]| flag == "-o" && file == output)
            })
        };
        match commands.iter().position(writes_it) {
            Some(index) => commands[index].line = line,
            None => commands.push(ListedCommand { line, place: Place::from_path(&path) }),
        }
        let lines =
            commands.iter().map(|it| format!("        {},\n", crate::ron_file::quoted(&it.line)));
        let new =
            format!("(\n    version: 1,\n    commands: [\n{}    ],\n)\n", String::from_iter(lines));
        let new = old.map_or(new.clone(), |old| crate::ron_comments::carry_over(&old.text, &new));
        self.write_revisions(&[(&path, new.as_bytes())])
    }
}
