//! Makes files of a session's shapes: a part for the wardrobe, or a figure that has them as code.

use super::WorkbenchFolder;
use super::new_figure::{NewFile, check_figure_name};
use super::riders::extending_file;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::knob::shape::Shape;
use crate::knob::shape_file;
use crate::limits;
use crate::program::shape_code::{self, LIBRARY};
use crate::rig::RigLayout;
use crate::ron_file::{on_one_line, quoted};

impl WorkbenchFolder {
    /// Writes a part of these shapes, which lie in the frame of the `place` where it is worn.
    pub fn new_part(&self, name: &str, place: &str, shapes: &[Shape]) -> Fallible<()> {
        check_figure_name(name)?;
        let text = format!(
            "(\n    version: 1,\n    worn: (at: {}),\n    {},\n)\n",
            quoted(place),
            shape_file::to_ron(shapes, 1)
        );
        self.write_new(vec![NewFile { path: self.locate_knob_file(name)?, text }]).map(drop)
    }

    /// Writes a figure that extends that of `draft`, and has the session's shapes as a source. Pictures stay in
    /// its knob file, and so do the shapes that `layout` does not draw.
    pub fn new_figure_of_shapes(
        &self,
        name: &str,
        draft: &Draft,
        layout: &RigLayout,
    ) -> Fallible<()> {
        check_figure_name(name)?;
        let (figure, listed) = (&draft.figure, &draft.figure.outfit.shapes);
        let coded =
            layout.shapes.iter().filter(|it| listed[it.index].is_added && it.decal.is_none());
        let coded = Vec::from_iter(coded);
        if figure.undressed().sources.keys().any(|path| path.as_str() == LIBRARY) {
            let advice = "This figure has shapes as code already. Make a part of the new ones, or keep them as shapes.";
            return Err(Diagnostic::error(advice));
        }
        let is_alone = figure.sources.is_empty() && listed.iter().all(|it| it.is_added);
        let (code, places) = shape_code::as_source(&coded, is_alone);
        if coded.is_empty() || places.len() > limits::PLACES {
            let message = format!(
                "This needs shapes that are drawn and are no pictures, on up to {} places.",
                limits::PLACES
            );
            return Err(Diagnostic::error(message));
        }
        let mut kept = draft.added_shapes();
        kept.retain(|shape| coded.iter().all(|it| it.shape.name != shape.name));
        let source = format!("{name}/shapes.wgsl");
        let mut fields = vec![format!("sources: {}", on_one_line(&vec![LIBRARY, &source]))];
        fields.extend((!places.is_empty()).then(|| format!("places: {}", on_one_line(&places))));
        let knobs = NewFile {
            path: self.locate_knob_file(name)?,
            text: extending_file(draft, &kept, &fields),
        };
        self.write_new(vec![
            knobs,
            NewFile { path: self.root.join("shaders").join(source), text: code },
        ])
        .map(drop)
    }
}
