//! Lists the figures for a person to choose from, and says what sort each one is.

use super::WorkbenchFolder;
use crate::diagnostic::Logged;

/// A figure of the folder, or a built-in one.
pub struct CatalogueEntry {
    pub name: String,
    /// Whether its knob file is the user's.
    pub is_own: bool,
    /// Whether it is made to be worn.
    pub is_part: bool,
    /// The first of the figures that it extends, or else itself. Figures of one family share their
    /// knobs. A figure that cannot be loaded has none.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub family: Option<String>,
}

impl WorkbenchFolder {
    /// Loads every figure, which is too slow to do at each frame. The user's own come first, and
    /// within each of the two sets the parts come last.
    pub fn catalogue(&self) -> Vec<CatalogueEntry> {
        let own = self.names_in("knobs");
        let entry = |name: String| {
            let figure = self.figure(&name).or_log("list a figure");
            CatalogueEntry {
                is_own: own.contains(&name),
                is_part: figure.as_ref().is_some_and(|it| it.settings.worn.is_some()),
                family: figure.and_then(|it| it.lineage.last().cloned()),
                name,
            }
        };
        let mut entries = Vec::from_iter(self.figure_names().into_iter().map(entry));
        entries.sort_by_key(|entry| (!entry.is_own, entry.is_part));
        entries
    }
}
