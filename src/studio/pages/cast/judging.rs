//! What the Cast page shows: the cast, and the pictures that are made of it.

use std::collections::HashMap;
use std::sync::Arc;

use strum::VariantArray;

use crate::board::cast::{Cast, CastPair};
use crate::diagnostic::Fallible;
use crate::render::Renderer;
use crate::session::Take;
use crate::studio::widgets::canvas::CanvasImage;
use crate::view::{Settings, Vision};

pub struct Judged {
    /// The present is its first member.
    pub cast: Cast,
    pub outlines: Vec<OutlineCell>,
    /// The pictures of the members that have been shown, by member, distance and vision.
    images: HashMap<[usize; 3], Arc<CanvasImage>>,
}

/// The present at one distance, with its lost outline marked.
pub struct OutlineCell {
    pub distance_m: f32,
    pub image: Arc<CanvasImage>,
    pub caption: String,
    pub remark: String,
}

impl Judged {
    #[expect(clippy::ptr_arg, reason = "a preview lends its input as it holds it")]
    pub fn new(
        renderer: &mut Renderer,
        takes: &Vec<Take>,
        settings: &Settings,
        progress: &dyn Fn(f32),
    ) -> Fallible<Self> {
        let cast = Cast::new(renderer, takes, settings, Vision::VARIANTS, progress)?;
        let board = &cast.board;
        let outlines =
            cast.members[0].cells.iter().zip(&board.distances_m).map(|(cell, &distance_m)| {
                let staged = cell.staged(board, board.vision, None);
                let remarks = Vec::from_iter(
                    staged.backdrop_caption(board).into_iter().chain(cell.scale_caption()),
                );
                let image = CanvasImage::new(staged.marked(0.0));
                OutlineCell {
                    distance_m,
                    image,
                    caption: staged.outline.caption(),
                    remark: remarks.join(", "),
                }
            });
        Ok(Self { outlines: outlines.collect(), cast, images: HashMap::new() })
    }

    pub fn pair_images(&mut self, pair: &CastPair) -> [Arc<CanvasImage>; 2] {
        pair.members.map(|member| {
            let cell = &self.cast.members[member].cells[pair.distance];
            let new =
                || CanvasImage::new(cell.staged(&self.cast.board, pair.vision, Some(0)).opaque());
            self.images
                .entry([member, pair.distance, pair.vision as usize])
                .or_insert_with(new)
                .clone()
        })
    }

    /// Returns the width of the widest of these pairs, side by side.
    pub fn pairs_width_points(&self, ui: &egui::Ui, pairs: &[CastPair]) -> f32 {
        let width_px = |pair: &CastPair| -> u32 {
            pair.members
                .iter()
                .map(|&it| self.cast.members[it].cells[pair.distance].framing.area.size_px().x)
                .sum()
        };
        pairs.iter().map(width_px).fold(0, u32::max) as f32 / ui.pixels_per_point()
            + 2.0 * ui.spacing().item_spacing.x
    }
}
