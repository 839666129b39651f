//! Chooses the palette of an indexed picture, and maps the sprites' colours onto it. That matters
//! when the artist gives a palette, or the sprites have more colours than a PNG can index.

use std::collections::HashMap;

use glam::Vec3;

use super::{Swatch, quantize};
use crate::color::Rgb;
use crate::diagnostic::Diagnostic;
use crate::limits::SHEET_COLORS;

/// The colours of a picture's sprites, in the order in which they first occur.
#[derive(Default)]
pub struct ColorHistogram {
    /// Each colour with the number of its pixels, which is 0 for an unused step of a ramp.
    counts: indexmap::IndexMap<[u8; 3], (Swatch, u32)>,
}

pub struct Recoloring {
    pub swatches: Vec<Swatch>,
    /// The palette index, from 1, of each colour that a pixel has.
    pub indexes: HashMap<[u8; 3], u8>,
    pub warning: Option<Diagnostic>,
}

/// Returns a colour in Oklab with its hue stretched, since a wrong hue looks worse than a wrong
/// lightness.
fn to_point(color: Rgb) -> Vec3 {
    color.oklab() * Vec3::new(1.0, 1.8, 1.8)
}

impl ColorHistogram {
    /// Counts a pixel of `color`, which is a step of `ramp`. The other steps go into the palette
    /// too if there is room, so that an artist can paint with them.
    pub fn add(&mut self, color: Rgb, ramp: impl FnOnce() -> Vec<Swatch>) {
        if !self.counts.contains_key(&color.0) {
            for swatch in ramp() {
                self.counts.entry(swatch.color.0).or_insert((swatch, 0));
            }
        }
        self.counts.entry(color.0).and_modify(|(_, count)| *count += 1);
    }

    fn used(&self) -> impl Iterator<Item = &(Swatch, u32)> {
        self.counts.values().filter(|(_, count)| *count > 0)
    }

    /// Chooses the palette. If `allowed` has any colours, it is those, in that order, less the least
    /// used if there are too many. Otherwise it is the sprites' own, merged if there are too many.
    pub fn recoloring(&self, allowed: &[Rgb]) -> Recoloring {
        let is_too_many = allowed.is_empty() && self.used().count() > SHEET_COLORS;
        let mut swatches = match allowed {
            [] if is_too_many => self.merged(),
            [] if self.counts.len() > SHEET_COLORS => self.used().map(|it| it.0.clone()).collect(),
            [] => self.counts.values().map(|it| it.0.clone()).collect(),
            _ => allowed.iter().map(|&color| Swatch { color, name: color.to_string() }).collect(),
        };
        let choices = |swatches: &[Swatch]| {
            let points = Vec::from_iter(swatches.iter().map(|swatch| to_point(swatch.color)));
            let choice = |color: Rgb| (color.0, quantize::nearest(&points, to_point(color)));
            Vec::from_iter(self.used().map(|(swatch, _)| choice(swatch.color)))
        };
        while swatches.len() > SHEET_COLORS {
            let chosen = choices(&swatches);
            let uses = |index: &usize| chosen.iter().filter(|it| it.1 == *index).count();
            swatches.remove((0..swatches.len()).rev().min_by_key(uses).unwrap_or(0));
        }
        let indexes = choices(&swatches).into_iter().map(|(color, at)| (color, at as u8 + 1));
        let (count, kept) = (self.used().count(), swatches.len());
        let merged = format!(
            "The sprites have {count} colours, so the nearest were merged to leave {kept}."
        );
        let warning = is_too_many.then(|| Diagnostic::warning(merged));
        Recoloring { indexes: indexes.collect(), swatches, warning }
    }

    /// Picks the colours to keep by farthest-point sampling. Each next one has the greatest
    /// `distance to those picked × pixel count^0.2`, so a common colour counts a little more.
    fn merged(&self) -> Vec<Swatch> {
        let used = Vec::from_iter(self.used());
        let points = Vec::from_iter(used.iter().map(|(swatch, _)| to_point(swatch.color)));
        let mut distances = vec![1.0f32; used.len()];
        for _ in 0..SHEET_COLORS {
            let need = |at: &usize| distances[*at] * (used[*at].1 as f32).powf(0.2);
            let worst = (0..used.len()).max_by(|a, b| need(a).total_cmp(&need(b))).unwrap_or(0);
            for (distance, point) in distances.iter_mut().zip(&points) {
                *distance = distance.min(point.distance(points[worst]));
            }
        }
        used.iter().zip(distances).filter(|it| it.1 == 0.0).map(|(it, _)| it.0.clone()).collect()
    }
}
