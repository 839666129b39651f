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
    /// The present's cells in each vision that has been shown.
    outlines: HashMap<usize, Vec<OutlineCell>>,
    /// The pictures of the members that have been shown, by member, distance and vision.
    images: HashMap<[usize; 3], Arc<CanvasImage>>,
}

/// The present at one distance, with its lost outline marked.
pub struct OutlineCell {
    pub distance_m: f32,
    pub image: Arc<CanvasImage>,
    pub is_lost: bool,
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
        Ok(Self { cast, outlines: HashMap::new(), images: HashMap::new() })
    }

    pub fn outlines(&mut self, vision: Vision) -> &[OutlineCell] {
        let board = &self.cast.board;
        let cells = self.cast.members[0].cells.iter().zip(&board.distances_m);
        let outlines = cells.map(|(cell, &distance_m)| {
            let staged = cell.staged(board, vision, None);
            let remarks = staged.backdrop_caption(board).into_iter().chain(cell.scale_caption());
            OutlineCell {
                distance_m,
                image: CanvasImage::new(staged.marked(0.0)),
                is_lost: staged.outline.share >= 0.005,
                caption: staged.outline.caption(),
                remark: Vec::from_iter(remarks).join(", "),
            }
        });
        self.outlines.entry(vision as usize).or_insert_with(|| outlines.collect())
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
