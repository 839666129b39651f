//! Adds, changes and renames the shapes of the document's session.

use std::collections::HashSet;

use super::Document;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::outfit::qualified;
use crate::knob::name::{self, QualifiedName};
use crate::knob::shape::Shape;
use crate::knob::shape_file;
use crate::session::unused_name;

fn knob_names(shapes: &[Shape]) -> HashSet<String> {
    shapes
        .iter()
        .flat_map(|shape| shape.fields().into_iter().map(|it| qualified(&shape.name, &it.name())))
        .collect()
}

impl Document {
    /// Returns the session's shapes, with the numbers that their knobs have.
    pub fn shapes(&self) -> Vec<Shape> {
        let mut shapes = self.session().shapes.clone();
        shape_file::fold_in(&mut shapes, &mut self.session().values.clone());
        shapes
    }

    /// Replaces the shapes, and forgets what the session held for knobs that are now gone.
    pub fn set_shapes(&mut self, shapes: Vec<Shape>) -> Fallible<()> {
        let own =
            self.on_disk.iter().flat_map(|figure| &figure.outfit.shapes).filter(|it| !it.is_added);
        shape_file::check_count(own.map(|it| &it.shape).chain(&shapes))
            .map_err(Diagnostic::error)?;
        let session = self.session_mut();
        session.fold_shapes();
        let gone = &knob_names(&session.shapes) - &knob_names(&shapes);
        session.rename_knobs(|name| (!gone.contains(name)).then(|| name.into()));
        session.shapes = shapes;
        self.reload();
        Ok(())
    }

    fn taken_names(&self) -> HashSet<String> {
        let own = self.session().shapes.iter().map(|shape| name::canonical(&shape.name));
        own.chain(self.on_disk.iter().flat_map(|figure| figure.names_of_parts_and_shapes()))
            .collect()
    }

    /// Adds shapes after the others, and returns the names that they got.
    pub fn add_shapes(&mut self, mut added: Vec<Shape>) -> Fallible<Vec<String>> {
        let mut taken = self.taken_names();
        for shape in &mut added {
            let stem = shape.name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
            let stem = if stem.is_empty() { "shape" } else { stem };
            shape.name = unused_name(stem, "_", |name| taken.contains(&name::canonical(name)));
            taken.insert(name::canonical(&shape.name));
        }
        let names = added.iter().map(|shape| shape.name.clone()).collect();
        self.set_shapes([self.shapes(), added].concat()).map(|()| names)
    }

    pub fn rename_shape(&mut self, old: &str, new: &str) -> Fallible<()> {
        shape_file::check_name(new)?;
        if !name::same(old, new) && self.taken_names().contains(&name::canonical(new)) {
            return Err(Diagnostic::error(format!(
                "A shape or a worn part is called “{new}” already."
            )));
        }
        let session = self.session_mut();
        session.rename_knobs(|name| match QualifiedName::parse(name) {
            QualifiedName { part: Some(part), own } if name::same(part, old) => {
                Some(qualified(new, own))
            }
            _ => Some(name.into()),
        });
        session
            .shapes
            .iter_mut()
            .filter(|shape| shape.name == old)
            .for_each(|shape| shape.name = new.into());
        self.reload();
        Ok(())
    }
}
