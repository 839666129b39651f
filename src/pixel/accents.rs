//! Finds accents: marks that are too small to fill a pixel, but by which the figure is recognised,
//! such as an eye, a tusk or a buckle.

use glam::{IVec2, UVec2};

use super::palette::TintTable;
use super::samples::{Fragment, HitGrid};
use crate::view::PixelBox;

/// A mark's *score* is its area in pixels times its contrast. An accent needs more than this.
const LEAST_SCORE: f32 = 0.06;
/// A mark's *contrast* is its distance in Oklab from the colour that it would replace.
const LEAST_CONTRAST: f32 = 0.17;
/// A ramp is rare below this share of the figure's area. Only rare ramps get accents.
const RARE_SHARE: f32 = 0.03;

/// Returns each accent, at the pixel that holds most of it. `shown` gives the fragment that a pixel
/// shows so far; a mark whose ramp already shows nearby needs no accent.
pub fn find(
    hits: &HitGrid,
    tints: &TintTable,
    shown: impl Fn(IVec2) -> Option<Fragment>,
) -> Vec<(IVec2, Fragment)> {
    let mut areas_px = std::collections::BTreeMap::<_, f32>::new();
    for fragment in hits.canvas.points().flat_map(|at| &hits.at(at).fragments) {
        *areas_px.entry(fragment.ramp).or_default() += fragment.area_px;
    }
    let rare_px = (RARE_SHARE * areas_px.values().sum::<f32>()).max(2.5);
    let around = |at: IVec2| PixelBox::at(at, UVec2::ONE).grown(1).points();
    let oklab = |fragment: &Fragment| tints.step_oklab(fragment.ramp, fragment.step);
    let mut marks = Vec::new();
    for at in hits.canvas.points() {
        let beside =
            || [IVec2::Y, IVec2::X, IVec2::NEG_X].into_iter().find_map(|it| shown(at + it));
        let Some(backdrop) = shown(at).or_else(beside) else { continue };
        for fragment in hits.at(at).fragments.iter().filter(|it| areas_px[&it.ramp] < rare_px) {
            let is_larger =
                |it: &Fragment| it.ramp == fragment.ramp && it.area_px > fragment.area_px;
            let is_outdone = around(at).any(|at| {
                shown(at).is_some_and(|it| it.ramp == fragment.ramp)
                    || hits.at(at).fragments.iter().any(is_larger)
            });
            let contrast = oklab(fragment).distance(oklab(&backdrop));
            let [near_px, wide_px] = [1, 2].map(|px| hits.area_near_px(at, px, fragment.ramp));
            // Only a compact mark counts, since a thin band would come out as a row of dots.
            let (score, is_compact) = (near_px * contrast, wide_px < 1.3 * near_px);
            if is_compact && !is_outdone && contrast > LEAST_CONTRAST && score > LEAST_SCORE {
                marks.push((score, at, *fragment));
            }
        }
    }
    marks.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut accents: Vec<(IVec2, Fragment)> = Vec::new();
    for (_, at, fragment) in marks {
        let crowds = |(other, mark): &(IVec2, Fragment)| {
            (*other - at).abs().max_element() <= i32::from(mark.ramp == fragment.ramp)
        };
        if !accents.iter().any(crowds) {
            accents.push((at, fragment));
        }
    }
    accents
}
