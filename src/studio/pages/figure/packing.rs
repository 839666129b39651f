//! Fits the board's cells into its room without scaling any. All lengths are physical pixels.
//!
//! Several ways of breaking the cells into lines are tried, all of which read from near to far. Far
//! cells must show whole; the way that shows most of the near ones wins. If none fits, the board grows
//! taller and scrolls.

use glam::{IVec2, Vec2};

use crate::view::PixelBox;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Need {
    pub width: i32,
    pub above_ground: i32,
    pub below_ground: i32,
    /// Cells of one subject share a row number, and cells of one distance a column, nearest first.
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    pub size: IVec2,
    /// Under each line.
    pub caption_height: i32,
    pub caption_width: i32,
    /// A crop that is smaller along either side shows too little to be of use.
    pub least_crop: i32,
    /// A crop's width and height must also be these shares of the whole figure's longer side.
    pub least_crop_share: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellPlacement {
    pub window: PixelBox,
    /// The row of the line's ground.
    pub ground: i32,
}

#[derive(Clone, Debug)]
pub struct Packing {
    /// One for each need, in their order.
    pub placements: Vec<CellPlacement>,
    pub height: i32,
    pub caption_height: i32,
    /// The share that shows of the cells that may be cropped.
    shown: f32,
}

impl Need {
    fn height(&self) -> i32 {
        self.above_ground + self.below_ground
    }

    pub fn fits(&self, placement: &CellPlacement) -> bool {
        let PixelBox { min, max } = placement.window;
        self.width <= max.x - min.x
            && self.above_ground <= placement.ground - min.y
            && self.below_ground <= max.y - placement.ground
    }
}

/// The shares of a figure that hold its whole face, and else a band across it from eye to nose.
pub const FACE_SHARES: [Vec2; 2] = [Vec2::splat(0.2), Vec2::new(0.2, 0.0)];
/// However large a figure is, a crop of this many pixels is of use.
const AMPLE_CROP: i32 = 300;

/// Cells by their index, each line from left to right.
type Lines = Vec<Vec<usize>>;

/// The cells, their room, and how many of the nearest distances may be cropped.
#[derive(Clone, Copy)]
struct Puzzle<'a> {
    needs: &'a [Need],
    room: Room,
    cropped: usize,
}

struct Heights {
    least: i32,
    wanted: i32,
}

/// A packing in which nothing scrolls, if there is one.
pub fn pack(needs: &[Need], room: Room, cropped: usize) -> Option<Packing> {
    let puzzle = Puzzle { needs, room, cropped };
    let packings = puzzle.arrangements().into_iter().filter_map(|lines| puzzle.lay_out(&lines));
    // Earlier arrangements are the plainer ones, so a later one must be clearly better.
    packings.reduce(|best, next| if next.shown > best.shown + 0.04 { next } else { best })
}

/// Each distance starts a line. The nearest cells are small crops, to keep the others near.
pub fn pack_scrolling(needs: &[Need], room: Room) -> Packing {
    let cut = |need: &Need| Need {
        width: need.width.min(room.size.x),
        above_ground: need
            .above_ground
            .min((room.size.y - room.caption_height - need.below_ground).max(0)),
        below_ground: need.below_ground.min(room.size.y),
        ..*need
    };
    let needs: Vec<Need> = needs.iter().map(cut).collect();
    let [caption_width, least_crop] =
        [room.caption_width, room.least_crop].map(|px| px.min(room.size.x));
    let mut puzzle =
        Puzzle { needs: &needs, room: Room { caption_width, least_crop, ..room }, cropped: 1 };
    let lines: Lines =
        (0..puzzle.columns()).flat_map(|column| puzzle.wrapped(column..column + 1)).collect();
    let height = |line: &Vec<usize>| {
        let Heights { least, wanted } = puzzle.heights(line);
        wanted.min(least.max(room.least_crop * 7 / 6)) + room.caption_height
    };
    puzzle.room.size.y = lines.iter().map(height).sum();
    let nothing = Packing { placements: Vec::new(), height: 0, caption_height: 0, shown: 0.0 };
    puzzle.lay_out(&lines).unwrap_or(nothing)
}

impl Puzzle<'_> {
    fn columns(&self) -> usize {
        self.needs.iter().map(|need| need.column + 1).max().unwrap_or(0)
    }

    fn those(&self, test: impl Fn(&Need) -> bool) -> Vec<usize> {
        (0..self.needs.len()).filter(|&index| test(&self.needs[index])).collect()
    }

    fn may_crop(&self, index: usize) -> bool {
        self.needs[index].column < self.cropped
    }

    fn wanted_width(&self, index: usize) -> i32 {
        self.needs[index].width.max(self.room.caption_width)
    }

    fn least_crop(&self, index: usize) -> IVec2 {
        let need = self.needs[index];
        let face = (need.width.max(need.height()) as f32 * self.room.least_crop_share).as_ivec2();
        face.min(IVec2::splat(AMPLE_CROP)).max(IVec2::splat(self.room.least_crop))
    }

    fn least_width(&self, index: usize) -> i32 {
        let crop = self.least_crop(index).x.max(self.room.caption_width);
        self.wanted_width(index).min(if self.may_crop(index) { crop } else { i32::MAX })
    }

    /// The cells of these distances, in as few lines as hold them, of about equal counts.
    fn wrapped(&self, columns: std::ops::Range<usize>) -> Lines {
        let cells: Vec<usize> =
            columns.flat_map(|column| self.those(|need| need.column == column)).collect();
        let fits = |line: &[usize]| {
            line.iter().map(|&index| self.least_width(index)).sum::<i32>() <= self.room.size.x
        };
        let mut counts = (1..=cells.len()).map(|lines| cells.len().div_ceil(lines));
        let count = counts.find(|&count| cells.chunks(count).all(fits)).unwrap_or(1);
        cells.chunks(count).map(Vec::from).collect()
    }

    /// A line for each subject, and then every way of breaking between distances.
    fn arrangements(&self) -> Vec<Lines> {
        let (rows, columns) =
            (self.needs.iter().map(|need| need.row + 1).max().unwrap_or(0), self.columns());
        let mut all = vec![(0..rows).map(|row| self.those(|need| need.row == row)).collect()];
        for first in 1..=columns {
            for second in first..=columns {
                let groups = [0..first, first..second, second..columns];
                let lines = groups.clone().map(|group| self.wrapped(group));
                // A line that wraps holds one distance.
                if groups
                    .iter()
                    .zip(&lines)
                    .all(|(group, lines)| group.len() < 2 || lines.len() < 2)
                {
                    all.push(lines.concat());
                }
            }
        }
        all[1..].sort_by_key(Vec::len);
        all
    }

    /// The room above and below the ground that these cells need.
    fn reach(&self, cells: impl Iterator<Item = usize>) -> IVec2 {
        let reach = |index: usize| {
            IVec2::new(self.needs[index].above_ground, self.needs[index].below_ground)
        };
        cells.map(reach).fold(IVec2::ZERO, IVec2::max)
    }

    fn heights(&self, line: &[usize]) -> Heights {
        let wanted = self.reach(line.iter().copied()).element_sum();
        let of_far = self.reach(line.iter().copied().filter(|&index| !self.may_crop(index)));
        let crop = line.iter().map(|&index| self.least_crop(index).y).max().unwrap_or(0);
        Heights { least: of_far.element_sum().max(crop.min(wanted)), wanted }
    }

    /// The room below the ground: enough for the far cells, and for all that then show whole.
    fn below_ground(&self, line: &[usize], height: i32) -> i32 {
        let mut near: Vec<usize> =
            line.iter().copied().filter(|&index| self.may_crop(index)).collect();
        near.sort_by_key(|&index| self.needs[index].height());
        let of_far = self.reach(line.iter().copied().filter(|&index| !self.may_crop(index)));
        let with = |reach: IVec2, index: usize| {
            Some(reach.max(self.reach([index].into_iter())))
                .filter(|both| both.element_sum() <= height)
                .unwrap_or(reach)
        };
        near.into_iter().fold(of_far, with).y
    }

    /// They fill the room's width, and a farther cell gets all that it wants before a nearer one gets
    /// any more than its least. `None` if they cannot fit.
    fn widths(&self, line: &[usize]) -> Option<Vec<i32>> {
        let least: i32 = line.iter().map(|&index| self.least_width(index)).sum();
        let spare = Some(self.room.size.x - least).filter(|spare| *spare >= 0)?;
        let lacking = |index: usize| self.wanted_width(index) - self.least_width(index);
        let lacking_from = |column: usize| -> i32 {
            line.iter()
                .copied()
                .filter(|&index| self.needs[index].column >= column)
                .map(lacking)
                .sum()
        };
        let margin = (spare - lacking_from(0)).max(0) / line.len().max(1) as i32;
        let width = |&index: &usize| {
            let column = self.needs[index].column;
            let (farther, own) = (lacking_from(column + 1), lacking_from(column));
            self.least_width(index)
                + share_of(lacking(index), (spare - farther).max(0), own - farther)
                + margin
        };
        Some(line.iter().map(width).collect())
    }

    fn lay_out(&self, lines: &Lines) -> Option<Packing> {
        let Self { needs, room, .. } = *self;
        let sizes: Vec<Heights> = lines.iter().map(|line| self.heights(line)).collect();
        let least: i32 = sizes.iter().map(|line| line.least + room.caption_height).sum();
        let spare = Some(room.size.y - least).filter(|spare| *spare >= 0)?;
        let lacking: i32 = sizes.iter().map(|line| line.wanted - line.least).sum();
        let headroom = (spare - lacking).max(0) / lines.len().max(1) as i32;
        let nothing =
            CellPlacement { window: PixelBox { min: IVec2::ZERO, max: IVec2::ZERO }, ground: 0 };
        let mut placements = vec![nothing; needs.len()];
        let (mut top, mut shown) = (0, 0.0);
        for (line, size) in lines.iter().zip(sizes) {
            // What is left over goes above, for the figure to grow into, but no more than its own height.
            let above = headroom.min(size.wanted / 2 + 40);
            let height = size.least + share_of(size.wanted - size.least, spare, lacking) + above;
            top += (headroom - above) / 2;
            let (ground, mut left) = (top + height - self.below_ground(line, height), 0);
            for (&index, width) in line.iter().zip(self.widths(line)?) {
                let window = PixelBox {
                    min: IVec2::new(left, top),
                    max: IVec2::new(left + width, top + height),
                };
                placements[index] = CellPlacement { window, ground };
                left += width;
                let share =
                    |given: i32, needed: i32| (given as f32 / needed.max(1) as f32).min(1.0);
                if self.may_crop(index) {
                    shown +=
                        share(width, needs[index].width) * share(height, needs[index].height());
                }
            }
            top += height + room.caption_height + (headroom - above) / 2;
        }
        let shown = shown / self.those(|need| need.column < self.cropped).len().max(1) as f32;
        Some(Packing {
            placements,
            height: room.size.y,
            caption_height: room.caption_height,
            shown,
        })
    }
}

/// What one who lacks `own` gets of `spare`, where all together lack `all`.
fn share_of(own: i32, spare: i32, all: i32) -> i32 {
    (i64::from(own) * i64::from(spare.min(all)) / i64::from(all.max(1))) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_read_from_near_to_far_none_overlap_and_far_ones_are_whole_in_any_room() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..400 {
            let (rows, size) =
                (random.usize(1..5), IVec2::new(random.i32(40..1000), random.i32(40..1200)));
            let need = |index: usize| {
                let shrink = [2, 5, 12][index % 3];
                let IVec2 { x: width, y: above_ground } = size * 2 / shrink;
                Need {
                    width,
                    above_ground,
                    below_ground: 60 / shrink,
                    row: index / 3,
                    column: index % 3,
                }
            };
            let needs: Vec<Need> = (0..rows * 3).map(need).collect();
            let size = IVec2::new(random.i32(420..1900), random.i32(560..1100));
            let room = Room {
                size,
                caption_height: 40,
                caption_width: 90,
                least_crop: 110,
                least_crop_share: Vec2::ZERO,
            };
            let packing = pack(&needs, room, 1).unwrap_or_else(|| pack_scrolling(&needs, room));
            for (index, (need, placement)) in needs.iter().zip(&packing.placements).enumerate() {
                assert!(need.column == 0 || need.fits(placement), "{need:?} in {placement:?}");
                assert!(
                    placement.window.max.x <= size.x && placement.window.max.y <= packing.height
                );
                if need.column > 0 {
                    let [nearer, own] =
                        [packing.placements[index - 1], *placement].map(|cell| cell.window.min);
                    assert!((nearer.y, nearer.x) < (own.y, own.x), "{:?}", packing.placements);
                }
                for other in &packing.placements[..index] {
                    assert_eq!(
                        other.window.intersection(placement.window).size_px().min_element(),
                        0
                    );
                }
            }
            assert_eq!(packing.placements.len(), needs.len());
        }
    }
}
