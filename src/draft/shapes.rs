//! Gives a dressed figure the shapes of its knob files and of a session, each with its knobs and a material.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::outfit::qualified;
use super::{Draft, Figure, FigureShape};
use crate::diagnostic::Fallible;
use crate::knob::shape::{Shape, ShapeEffect, ShapeField};
use crate::knob::sprite::Material;
use crate::knob::{Knob, Value, name, shape_file};
use crate::limits;

/// The label of the tab that shows the knobs of all shapes.
pub const SHAPES_TAB: &str = "Shapes";
/// A grab, a fit and a study try each knob in turn, so they leave the shapes after these alone.
const MOST_TRIED: usize = 48;

impl Figure {
    /// Returns the shapes that the knob files of each piece list, under their qualified names.
    pub(super) fn listed_shapes(&self) -> impl Iterator<Item = (usize, Shape)> {
        let pieces = self.outfit.pieces.iter().map(|piece| (piece.name.as_str(), &*piece.figure));
        let all = pieces.chain(self.outfit.pieces.is_empty().then_some(("", self))).enumerate();
        all.flat_map(|(index, (piece, figure))| {
            let own = figure.settings.shapes.iter().flatten();
            own.map(move |shape| {
                (index, Shape { name: qualified(piece, &shape.name), ..shape.clone() })
            })
        })
    }

    pub(super) fn add_listed_shapes(&mut self) -> Fallible<()> {
        self.add_shapes(self.listed_shapes().collect(), false)?;
        let defaults = std::mem::take(&mut self.outfit.shape_defaults);
        self.set_knob_defaults(&defaults)
    }

    /// Returns the figure with a session's shapes after its own.
    pub fn with_shapes(mut self, shapes: &[Shape]) -> Fallible<Self> {
        self.add_shapes(shapes.iter().map(|shape| (0, shape.clone())).collect(), true)?;
        Ok(self)
    }

    /// Returns how many knobs come before those of the shapes. Only these reach the figure's code.
    pub fn coded_knob_count(&self) -> usize {
        self.outfit.shapes.first().map_or(self.knobs.len(), |first| first.first_knob)
    }

    /// Returns how many of the first knobs a study tries.
    #[cfg(feature = "cli")]
    pub fn tried_knob_count(&self) -> usize {
        self.outfit.shapes.get(MOST_TRIED).map_or(self.knobs.len(), |shape| shape.first_knob)
    }

    /// Returns, in canonical form, the names that a new shape cannot have, since they begin the names of knobs.
    pub fn names_of_parts_and_shapes(&self) -> HashSet<String> {
        let parts = self.outfit.pieces.iter().map(|piece| &piece.name);
        parts
            .chain(self.outfit.shapes.iter().map(|it| &it.shape.name))
            .map(|it| name::canonical(it))
            .collect()
    }

    fn add_shapes(&mut self, shapes: Vec<(usize, Shape)>, is_added: bool) -> Fallible<()> {
        let all =
            self.outfit.shapes.iter().map(|it| &it.shape).chain(shapes.iter().map(|it| &it.1));
        shape_file::check_count(all).map_err(|message| self.place().error(message))?;
        let mut names = self.names_of_parts_and_shapes();
        for (piece, shape) in shapes {
            self.become_first_piece();
            if !names.insert(name::canonical(&shape.name)) {
                let message = format!(
                    "The shape `{}` has the name of a part or of another shape. Rename it.",
                    shape.name
                );
                return Err(self.place().error(message));
            }
            let mut hasher = DefaultHasher::new();
            (self.outfit.shapes_fingerprint, format!("{shape:?}")).hash(&mut hasher);
            self.outfit.shapes_fingerprint = hasher.finish();
            let (first_knob, material) = (self.knobs.len(), self.material_for(&shape));
            self.add_knobs_of(&shape);
            self.outfit.shapes.push(FigureShape { shape, piece, first_knob, material, is_added });
        }
        Ok(())
    }

    fn add_knobs_of(&mut self, shape: &Shape) {
        let (place, group) = (self.place(), name::label(&shape.name.replace('.', ": ")));
        let is_grabbed = self.outfit.shapes.len() < MOST_TRIED
            && shape.does != ShapeEffect::Paint
            && !shape.is_hidden;
        for (field, value) in shape.values() {
            let name = qualified(&shape.name, &field.name());
            self.knobs.push(Knob {
                label: field.label(),
                part: Some(shape.name.clone()),
                group: group.clone(),
                tab: SHAPES_TAB.into(),
                is_by_hand: !(is_grabbed
                    && matches!(
                        field,
                        ShapeField::At(_) | ShapeField::Size(_) | ShapeField::Point(..)
                    )),
                follows_default: true,
                ..Knob::new(name, shape.knob_kind(field, &value), value, place.clone())
            });
        }
    }

    /// Returns the material of an earlier shape with the same colour, or else a new one while there is room.
    fn material_for(&mut self, shape: &Shape) -> usize {
        let is_alike = |other: &&FigureShape| {
            (other.shape.color, &other.shape.picture) == (shape.color, &shape.picture)
        };
        if let Some(other) = self.outfit.shapes.iter().find(is_alike) {
            return other.material;
        }
        let (name, declared) = (shape.name.clone(), self.place());
        self.materials.push(Material { name, letter: None, color: None, flat: false, declared });
        self.materials.truncate(limits::MATERIALS);
        self.materials.len() - 1
    }
}

impl Draft {
    /// Returns one of the figure's shapes, with the numbers that its knobs have.
    pub fn shape(&self, index: usize) -> Shape {
        let FigureShape { shape, first_knob, .. } = &self.figure.outfit.shapes[index];
        let mut own = shape.clone();
        for (field, value) in shape.fields().into_iter().zip(&self.values[*first_knob..]) {
            own.set(field, value);
        }
        own
    }

    /// Returns the session's shapes, with the numbers that their knobs have.
    pub fn added_shapes(&self) -> Vec<Shape> {
        let added = self.figure.outfit.shapes.iter().enumerate().filter(|(_, it)| it.is_added);
        let drawable = |(index, _)| {
            let mut shape = self.shape(index);
            shape.make_drawable();
            shape
        };
        added.map(drawable).collect()
    }

    /// Returns the draft with the knobs of one shape set to the numbers of `changed`, which has the same fields.
    #[cfg(feature = "window")]
    pub fn with_shape(&self, index: usize, changed: &Shape) -> Self {
        let knobs = (self.figure.outfit.shapes[index].first_knob..).zip(changed.values());
        knobs.fold(self.clone(), |mut draft, (knob, (_, value))| {
            std::sync::Arc::make_mut(&mut draft.values)[knob] = value;
            draft
        })
    }

    /// Returns a number that differs between drafts whose shapes do.
    pub fn shapes_fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.figure.outfit.shapes_fingerprint.hash(&mut hasher);
        for value in &self.values[self.figure.coded_knob_count()..] {
            match value {
                Value::Color(color) => color.0.hash(&mut hasher),
                number => number.as_number().map(f64::to_bits).hash(&mut hasher),
            }
        }
        hasher.finish()
    }
}
