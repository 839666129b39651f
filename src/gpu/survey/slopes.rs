//! Tells whether a field is well behaved, from the probes that the survey has made anyway.

use glam::Vec3;

use super::level::CellLevel;

/// Counts the cells near the surface by the field's slope toward their neighbours. A true distance
/// has a slope of 1.
#[derive(Debug, Default)]
pub struct SlopeCounts {
    count: u32,
    /// The cells with a slope under 0.3.
    flat: u32,
    /// The cells with a slope over 1.3 outside the figure.
    steep: u32,
    /// The cells with a slope over 2 outside the figure.
    sheer: u32,
    /// The cells that claim more empty space than there is, since a neighbour is inside the figure.
    contradicted: u32,
}

impl SlopeCounts {
    /// Counts the slopes of a level that has just been made by cutting cells into `split` along
    /// each side.
    pub fn from_level(level: &CellLevel, split: usize) -> Self {
        let mut slopes = Self::default();
        let strides = [1, split, split * split];
        for block in level.cells.chunks_exact(split.pow(3)) {
            let has_neighbours =
                |at: &usize| strides.iter().all(|stride| at / stride % split < split - 1);
            for at in (0..block.len()).filter(has_neighbours) {
                let sides = |at: usize| block[at].distance_m / level.side_m;
                let (here, next) =
                    (sides(at), Vec3::from(strides.map(|stride| sides(at + stride))));
                let (lowest, highest) =
                    (here.min(next.min_element()), here.max(next.max_element()));
                if lowest > 1.1 || highest < -1.1 {
                    continue;
                }
                let rise_outside = next.max(Vec3::ZERO) - here.max(0.0);
                slopes.count += 1;
                slopes.flat += u32::from((next - here).length() < 0.3);
                slopes.steep += u32::from(rise_outside.abs().max_element() > 1.3);
                slopes.sheer += u32::from(rise_outside.abs().max_element() > 2.0);
                slopes.contradicted += u32::from(lowest < 0.0 && highest > 2.2);
            }
        }
        slopes
    }

    /// Returns whether the field is so steep that cells with surface in them may have been passed
    /// over.
    pub fn are_too_steep(&self) -> bool {
        4 * self.sheer > self.count
    }

    /// Returns whether the field can be marched as it is. This is meaningful only for the finest
    /// level.
    pub fn are_well_behaved(&self) -> bool {
        let share = |part: u32| part as f32 / self.count.max(1) as f32;
        share(self.flat) < 0.3 && share(self.steep) < 0.03 && self.contradicted < 3
    }
}
