//! *Stages* a cell: stands the figure on a backdrop or on the plain background, and shows both in the
//! board's vision.

use glam::{IVec2, UVec2, Vec2};
use rayon::prelude::*;

use super::cast_shadow::CastShadow;
use super::difference::REMOVED;
use super::lost_outline::LostOutline;
use super::tile::Tile;
use super::{CellFraming, Look};
use crate::color::Rgb;
use crate::draft::Draft;
use crate::picture::{Picture, Pixel, PixelBox};
use crate::render::{Method, Renderer, Stop};
use crate::view::{Backdrop, BoardSettings, Camera, Measure};

/// All that decides what is behind a cell's pixels.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub board: &'a BoardSettings,
    /// The cell's camera. The point that it aims at lies on the board's `backdrop_spot`.
    pub camera: Camera,
    pub shadow: Option<&'a CastShadow>,
}

/// A cell as the player sees it.
pub struct StagedCell {
    /// Its colours include what is behind the figure, and its alpha only tells where the figure is.
    pub seen: Picture,
    /// The figure alone, in the board's vision.
    pub figure: Picture,
    pub outline: LostOutline,
    /// The index of the backdrop that it stands on, if the board has any.
    pub backdrop: Option<usize>,
}

impl BoardSettings {
    /// Returns whether cells are judged for a game or a vision. Their captions then give the lost outline.
    pub fn is_staged(&self) -> bool {
        !self.shown_backdrops().is_empty()
            || self.pitch_deg.is_some()
            || self.vision != Default::default()
    }

    /// Draws a figure's shadow, if the board has a backdrop for it to fall on.
    pub fn cast_shadow(
        &self,
        renderer: &mut Renderer,
        method: Method,
        draft: &Draft,
        look: &Look,
        measure: &Measure,
    ) -> Result<Option<CastShadow>, Stop> {
        if !self.has_cast_shadows() {
            return Ok(None);
        }
        let shot = CastShadow::shot(look, measure);
        Ok(Some(CastShadow::new(&shot, &renderer.draw(draft, method, &shot)?.product)))
    }

    pub fn has_cast_shadows(&self) -> bool {
        self.pass.is_lit() && !self.backdrops.is_empty()
    }
}

impl<'a> Stage<'a> {
    pub fn new(
        board: &'a BoardSettings,
        framing: &CellFraming,
        shadow: Option<&'a CastShadow>,
    ) -> Self {
        Self { board, camera: framing.cell_camera(), shadow }
    }

    /// Returns the colour that is seen behind each pixel of the cell.
    fn behind(self, backdrop: Option<&'a Backdrop>) -> impl Fn(IVec2) -> Rgb + Sync + 'a {
        let Self { board, camera, shadow } = self;
        let size_px = backdrop.map_or(Vec2::ZERO, |it| it.size_px().as_vec2());
        let spot_px = (size_px * (0.5 + board.backdrop_spot)).floor().as_ivec2();
        let (corner_px, plain) =
            (spot_px - camera.center_px.round().as_ivec2(), board.shown_background());
        move |at: IVec2| {
            let Some(backdrop) = backdrop else { return plain };
            let mut color = backdrop.at(corner_px + at).over(board.background);
            let darkness = shadow.map_or(0.0, |it| it.darkness(&camera, at.as_vec2() + 0.5));
            if darkness > 0.004 {
                color = color.mixed(Rgb([0; 3]), darkness);
            }
            board.vision.seen(board.pass.shown(color))
        }
    }

    /// Stages a figure on the backdrop that hides most of its outline.
    pub fn on_worst(self, figure: Picture) -> StagedCell {
        self.on(figure, None)
    }

    /// Stages a figure on the backdrop with this index, or else on the worst.
    pub fn on(self, figure: Picture, chosen: Option<usize>) -> StagedCell {
        let figure = self.board.vision.seen_picture(figure);
        let (backdrop, outline) = self.worst_outline(&figure, chosen);
        StagedCell { seen: self.composed(&figure, backdrop), figure, outline, backdrop }
    }

    /// Returns only the `seen` picture of [`Self::on`], which is quicker.
    pub fn seen_on(self, figure: Picture, backdrop: Option<usize>) -> Picture {
        self.composed(&self.board.vision.seen_picture(figure), backdrop)
    }

    fn worst_outline(
        self,
        figure: &Picture,
        chosen: Option<usize>,
    ) -> (Option<usize>, LostOutline) {
        let backdrops = self.board.shown_backdrops();
        let chosen = chosen.filter(|&index| index < backdrops.len());
        let outline = |index: Option<usize>| {
            (index, LostOutline::new(figure, self.behind(index.map(|index| &backdrops[index]))))
        };
        let tried = (0..backdrops.len()).filter(|&index| chosen.is_none_or(|it| it == index));
        // Of equals the last is taken, so the order is reversed.
        let worst =
            tried.rev().map(Some).map(outline).max_by(|a, b| a.1.share.total_cmp(&b.1.share));
        worst.unwrap_or_else(|| outline(None))
    }

    fn composed(self, figure: &Picture, backdrop: Option<usize>) -> Picture {
        let behind =
            self.behind(backdrop.and_then(|index| self.board.shown_backdrops().get(index)));
        let (mut seen, width_px) = (figure.clone(), figure.size_px().x.max(1) as usize);
        seen.pixels_mut().par_chunks_mut(width_px).enumerate().with_min_len(32).for_each(
            |(y, row)| {
                for (x, pixel) in (0..).zip(row).filter(|(_, pixel)| pixel.alpha < 255) {
                    pixel.color = pixel.over(behind(IVec2::new(x, y as i32)));
                }
            },
        );
        seen
    }
}

impl StagedCell {
    /// Returns the cell as an opaque picture.
    pub fn opaque(&self) -> Picture {
        opaque(self.seen.clone())
    }

    /// Returns the picture for a tile. With no backdrop it is the figure alone, since the sheet has the
    /// plain background already.
    pub(super) fn for_tile(&self) -> Picture {
        if self.backdrop.is_some() { self.opaque() } else { self.figure.clone() }
    }

    /// Returns the cell with its lost outline marked, and the rest dimmed by this share.
    pub fn marked(&self, dimming: f32) -> Picture {
        let dimmed = |at| Pixel::opaque(self.seen.at(at).color.mixed(Rgb([0x20; 3]), dimming));
        let mut picture = Picture::from_fn(self.seen.size_px(), dimmed);
        // In a large cell, a line of one pixel would be missed.
        let width_px = UVec2::splat(1 + picture.size_px().max_element() / 300);
        for &at in &self.outline.lost_px {
            picture.fill(PixelBox::at(at, width_px), Pixel::opaque(REMOVED));
        }
        picture
    }

    pub(super) fn marked_tile(&self, framing: &CellFraming, board: &BoardSettings) -> Tile {
        let mut captions = vec![framing.scale.to_string(), self.outline.caption()];
        captions.extend(self.backdrop_caption(board));
        Tile::new(self.marked(0.45), framing, board, captions)
    }

    /// Names the backdrop, if it was chosen among several.
    pub fn backdrop_caption(&self, board: &BoardSettings) -> Option<String> {
        let backdrops = board.shown_backdrops();
        let backdrop = self.backdrop.filter(|_| backdrops.len() > 1)?;
        Some(format!("on {}", backdrops[backdrop].name))
    }
}

/// Drops the alpha of a picture whose colours include what is behind the figure.
pub fn opaque(mut seen: Picture) -> Picture {
    seen.pixels_mut().iter_mut().for_each(|pixel| pixel.alpha = 255);
    seen
}

/// Returns the WCAG contrast ratio, from 1 to 21, of the figure's mean luminance to that of the rest of
/// the cell. With a `background`, the picture is the figure alone, and that colour is the rest.
pub fn contrast(cell: &Picture, background: Option<Rgb>) -> Option<f32> {
    let mean = |is_wanted: fn(&&Pixel) -> bool| {
        let pixels = cell.pixels().iter().filter(is_wanted);
        let (sum, count) = pixels.fold((0.0, 0u32), |(sum, count), it| {
            (sum + f64::from(it.color.luminance()), count + 1)
        });
        (count > 0).then(|| (sum / f64::from(count)) as f32)
    };
    let behind = background.map(Rgb::luminance).or_else(|| mean(|pixel| pixel.alpha == 0))?;
    let ratio = (mean(|pixel| pixel.is_covered())? + 0.05) / (behind + 0.05);
    Some(ratio.max(1.0 / ratio))
}

impl StagedCell {
    pub fn contrast(&self, board: &BoardSettings) -> Option<f32> {
        match self.backdrop {
            Some(_) => contrast(&self.seen, None),
            None => contrast(&self.figure, Some(board.shown_background())),
        }
    }
}
