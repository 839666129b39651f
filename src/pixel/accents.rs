//! Marks that fill no pixel, and yet tell who the figure is: an eye, a tusk, a buckle.

use glam::{IVec2, UVec2};

use super::palette::Paints;
use super::samples::{Share, Votes};
use crate::view::PixelBox;

/// A mark's area in pixels, times how far its colour is in Oklab from the one that it would replace.
const LEAST_WORTH: f32 = 0.06;
const LEAST_CONTRAST: f32 = 0.17;
/// Of the whole figure. A commoner paint wins pixels by itself.
const RARE_SHARE: f32 = 0.03;

/// Each gets the pixel that holds most of it, unless it has won one nearby.
pub fn of(
    votes: &Votes,
    paints: &Paints,
    shown: impl Fn(IVec2) -> Option<Share>,
) -> Vec<(IVec2, Share)> {
    let mut areas_px = std::collections::BTreeMap::<_, f32>::new();
    for share in votes.canvas.points().flat_map(|at| &votes.at(at).shares) {
        *areas_px.entry(share.paint).or_default() += share.area_px;
    }
    let rare_px = (RARE_SHARE * areas_px.values().sum::<f32>()).max(2.5);
    let round = |at: IVec2| PixelBox::at(at, UVec2::ONE).grown(1).points();
    let seen = |share: &Share| paints.seen_oklab(share.paint, share.step);
    let mut marks = Vec::new();
    for at in votes.canvas.points() {
        let beside =
            || [IVec2::Y, IVec2::X, IVec2::NEG_X].into_iter().find_map(|it| shown(at + it));
        let Some(ground) = shown(at).or_else(beside) else { continue };
        for share in votes.at(at).shares.iter().filter(|share| areas_px[&share.paint] < rare_px) {
            let is_larger =
                |other: &Share| other.paint == share.paint && other.area_px > share.area_px;
            let is_outdone = round(at).any(|at| {
                shown(at).is_some_and(|it| it.paint == share.paint)
                    || votes.at(at).shares.iter().any(is_larger)
            });
            let contrast = seen(share).distance(seen(&ground));
            let [near_px, wide_px] =
                [1, 2].map(|reach| votes.area_round_px(at, reach, share.paint));
            // A thin band would come out as a row of dots.
            let (worth, is_compact) = (near_px * contrast, wide_px < 1.3 * near_px);
            if is_compact && !is_outdone && contrast > LEAST_CONTRAST && worth > LEAST_WORTH {
                marks.push((worth, at, *share));
            }
        }
    }
    marks.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut accents: Vec<(IVec2, Share)> = Vec::new();
    for (_, at, share) in marks {
        let crowds = |(other, mark): &(IVec2, Share)| {
            (*other - at).abs().max_element() <= i32::from(mark.paint == share.paint)
        };
        if !accents.iter().any(crowds) {
            accents.push((at, share));
        }
    }
    accents
}
