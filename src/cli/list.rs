//! The command `list`, which names everything that other commands can be given.

use std::collections::BTreeSet;

use serde::Serialize;

use super::invocation::Invocation;
use crate::text::one_line;

#[derive(Serialize)]
struct ListedName {
    name: String,
    /// Whether its file is the user's, and not a built-in one.
    own: bool,
}

impl Invocation<'_> {
    pub fn list(&mut self) {
        let workbench = self.workbench(None);
        let catalogue = workbench.catalogue();
        let figures = |is_part: bool| {
            let entries = catalogue.iter().filter(|entry| entry.is_part == is_part);
            Vec::from_iter(entries.map(|it| ListedName { name: it.name.clone(), own: it.is_own }))
        };
        let files = |top_folder: &str, names: BTreeSet<String>| {
            let own = workbench.names_in(top_folder);
            let marked =
                names.into_iter().map(|name| ListedName { own: own.contains(&name), name });
            let mut listed = Vec::from_iter(marked);
            listed.sort_by_key(|it| !it.own);
            listed
        };
        for (key, heading, names) in [
            ("figures", "Figures", figures(false)),
            ("parts", "Parts, for --wear", figures(true)),
            ("sessions", "Sessions", files("sessions", workbench.session_names())),
            ("games", "Games, for --game", files("games", workbench.game_names())),
        ] {
            self.output.line(heading);
            for ListedName { name, own } in &names {
                self.output.line(format!(
                    "  {}{}",
                    one_line(name),
                    if *own { " (yours)" } else { "" }
                ));
            }
            self.output.key(key, names);
        }
    }
}
