//! Which colour stands for which, when a sheet may not have all that its sprites do.

use std::collections::HashMap;

use glam::Vec3;

use super::{Swatch, tints};
use crate::color::Rgb;

/// Index 0 of a PNG is kept for clear.
pub const MOST_COLORS: usize = 255;

/// The colours of a sheet's sprites, in the order in which they were met.
#[derive(Default)]
pub struct Colors {
    /// With the number of pixels that have each.
    met: indexmap::IndexMap<[u8; 3], (Swatch, u32)>,
}

pub struct Recoloring {
    pub swatches: Vec<Swatch>,
    /// From 1, for each colour that a pixel has.
    pub indexes: HashMap<[u8; 3], u8>,
    /// How many those are, if that was too many.
    pub merged_from: Option<usize>,
}

/// A wrong hue looks worse than a wrong lightness.
fn place(color: Rgb) -> Vec3 {
    color.oklab() * Vec3::new(1.0, 1.8, 1.8)
}

impl Colors {
    /// `ramp` holds `color`. The rest of it is kept too if there is room, so that an artist can paint on.
    pub fn meet(&mut self, color: Rgb, ramp: impl FnOnce() -> Vec<Swatch>) {
        if !self.met.contains_key(&color.0) {
            for swatch in ramp() {
                self.met.entry(swatch.color.0).or_insert((swatch, 0));
            }
        }
        self.met.entry(color.0).and_modify(|(_, count)| *count += 1);
    }

    fn used(&self) -> impl Iterator<Item = &(Swatch, u32)> {
        self.met.values().filter(|(_, count)| *count > 0)
    }

    /// With `given`, those colours and no others, in that order.
    pub fn recoloring(&self, given: &[Rgb]) -> Recoloring {
        let is_too_many = given.is_empty() && self.used().count() > MOST_COLORS;
        let mut swatches = match given {
            [] if is_too_many => self.merged(),
            [] if self.met.len() > MOST_COLORS => self.used().map(|it| it.0.clone()).collect(),
            [] => self.met.values().map(|it| it.0.clone()).collect(),
            _ => {
                Vec::from_iter(given.iter().map(|&color| Swatch { color, name: color.to_string() }))
            }
        };
        let choices = |swatches: &[Swatch]| {
            let places = Vec::from_iter(swatches.iter().map(|swatch| place(swatch.color)));
            let choice = |color: Rgb| (color.0, tints::nearest(&places, place(color)));
            Vec::from_iter(self.used().map(|(swatch, _)| choice(swatch.color)))
        };
        while swatches.len() > MOST_COLORS {
            let chosen = choices(&swatches);
            let uses = |index: &usize| chosen.iter().filter(|it| it.1 == *index).count();
            swatches.remove((0..swatches.len()).rev().min_by_key(uses).unwrap_or(0));
        }
        let indexes =
            choices(&swatches).into_iter().map(|(color, at)| (color, at as u8 + 1)).collect();
        Recoloring { swatches, indexes, merged_from: is_too_many.then(|| self.used().count()) }
    }

    /// Each next colour is the one that is worst served so far, where one of many pixels counts a little more.
    fn merged(&self) -> Vec<Swatch> {
        let used = Vec::from_iter(self.used());
        let places = Vec::from_iter(used.iter().map(|(swatch, _)| place(swatch.color)));
        let mut aways = vec![1.0f32; used.len()];
        for _ in 0..MOST_COLORS {
            let need = |at: &usize| aways[*at] * (used[*at].1 as f32).powf(0.2);
            let worst = (0..used.len()).max_by(|a, b| need(a).total_cmp(&need(b))).unwrap_or(0);
            for (away, place) in aways.iter_mut().zip(&places) {
                *away = away.min(place.distance(places[worst]));
            }
        }
        used.iter().zip(aways).filter(|it| it.1 == 0.0).map(|(it, _)| it.0.clone()).collect()
    }
}
