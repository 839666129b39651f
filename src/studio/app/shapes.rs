//! Carries out what is done with shapes as a whole: taking up a picture, and making a part or code of them.

use std::path::Path;
use std::sync::Arc;

use super::state::Studio;
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::draft::Draft;
use crate::draft::outfit::ROOT;
use crate::knob::decal::Decal;
use crate::knob::shape::Shape;
use crate::knob::wearing::Wear;
use crate::limits;
use crate::rig::{PlacedShape, RigLayout, ShapePlace};
use crate::shaping::ShapeBrush;
use crate::studio::model::SubjectId;
use crate::view::Photo;

impl Studio {
    pub(super) fn select_shapes(&mut self, names: Vec<String>) {
        if !names.is_empty() {
            self.panels.sidebar.show_shapes();
        }
        self.view.selected_shapes = names;
    }

    /// Makes a picture the Shape tool's brush.
    pub(super) fn choose_decal(&mut self, path: &Path) -> Fallible<()> {
        let file = crate::text::read_bytes(path, limits::REFERENCE_BYTES)?;
        let photo = Photo::decode(&file).map_err(|error| error.or_at(&Place::from_path(path)))?;
        let decal = Decal::from_pixels(photo.picture.size_px(), photo.picture.bytes())?;
        self.view.brush = Some(ShapeBrush::Picture(decal.into()));
        Ok(())
    }

    /// Returns the present, and where its shapes lie.
    fn laid_out(&mut self) -> Fallible<(Draft, Arc<RigLayout>)> {
        let draft = self.draft()?;
        let surveyed = self.pictures.survey(SubjectId::Now, &draft).filter(|it| it.draft == draft);
        let waiting =
            || Diagnostic::error("The figure is still being drawn. Try again in a moment.");
        Ok((draft, surveyed.ok_or_else(waiting)?.report.layout.clone().unwrap_or_default()))
    }

    /// Writes the selected shapes as a part, which the figure then wears in their place.
    pub(super) fn make_part_of_shapes(&mut self, name: &str) -> Fallible<()> {
        let (draft, layout) = self.laid_out()?;
        let (outfit, selected) = (&draft.figure.outfit, &self.view.selected_shapes);
        let placed =
            Vec::from_iter(layout.shapes.iter().filter(|it| selected.contains(&it.shape.name)));
        let first = placed
            .first()
            .ok_or_else(|| Diagnostic::error("First select shapes that are drawn."))?;
        // A part cannot be worn on another, so it goes where that one is worn.
        let carrier = outfit.pieces.iter().find(|piece| piece.name == first.shape.on);
        let at = carrier.map_or(first.shape.on.as_str(), |piece| &piece.at);
        let (at, place) = [at, ROOT]
            .into_iter()
            .find_map(|at| Some((at, layout.shape_place(at)?)))
            .expect("the root is a place");
        let own = |placed: &&PlacedShape| {
            let mut shape = placed.moved_to(
                &draft.shape(placed.index),
                ROOT,
                ShapePlace { bone_m: None, ..place },
            );
            let twins = layout.shapes.iter().filter(|it| it.index == placed.index);
            shape.is_mirrored &= twins.clone().all(|it| it.shape.on == at);
            shape.name += if placed.is_twin { " twin" } else { "" };
            (!placed.is_twin || !shape.is_mirrored).then_some(shape)
        };
        self.document.workbench.new_part(
            name,
            at,
            &Vec::from_iter(placed.iter().filter_map(own)),
        )?;
        let is_left = |shape: &Shape| placed.iter().all(|it| it.shape.name != shape.name);
        self.document.set_shapes(self.document.shapes().into_iter().filter(is_left).collect())?;
        self.document.wear(Wear { part: name.into(), at: None });
        self.view.selected_shapes.clear();
        self.panels.sidebar.wardrobe.invalidate();
        self.panels.sidebar.show_wardrobe();
        let path = self.document.workbench.knob_path(name);
        self.panels
            .notices
            .set_status(format!("Wrote {}. It is in the wardrobe, and is worn.", path.display()));
        Ok(())
    }

    /// Writes a figure that has the session's parts, and its shapes as a source. That figure is then opened, and the session stays as it is.
    pub(super) fn turn_shapes_into_code(&mut self, name: &str) -> Fallible<()> {
        let (draft, layout) = self.laid_out()?;
        self.document.workbench.new_figure_of_shapes(name, &draft, &layout)?;
        self.switch(|document| document.open_figure(name));
        self.view.shows_code = false;
        self.panels.code.toggle(&mut self.view, false);
        if let Some((_, source)) =
            self.document.figure().and_then(|it| it.undressed().sources.last())
        {
            self.panels.code.go_to(&source.file.whole(), &self.document);
        }
        let path = self.document.workbench.knob_path(name);
        self.panels.notices.set_status(format!("Wrote {} and its source.", path.display()));
        Ok(())
    }
}
