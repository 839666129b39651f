//! Fits the board's cells into its space without scaling any. All lengths are physical pixels.
//!
//! Cells stand side by side in *lines*, on a common ground. Several ways of breaking them into
//! lines are tried, all of which read from near to far. Far cells must show whole, and near ones
//! may be cropped; the way that shows most of the near ones wins. If none fits, the board grows
//! taller and scrolls.

use glam::{IVec2, Vec2};

use crate::view::PixelBox;

/// The size that a cell needs to show its whole figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellSize {
    pub width: i32,
    pub above_ground: i32,
    pub below_ground: i32,
    /// Cells of one subject share a row, and cells of one distance a column, the nearest first.
    pub row: usize,
    pub column: usize,
}

/// The space to fill, and what captions and crops need of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PackingSpace {
    pub size: IVec2,
    /// The height of the captions under each line.
    pub caption_height: i32,
    /// The least width of a cell, which its caption needs.
    pub caption_width: i32,
    /// A crop that is smaller along either side shows too little to be of use.
    pub min_crop: i32,
    /// A crop's width and height must also be these shares of the whole figure's longer side.
    pub min_crop_share: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellPlacement {
    pub window: PixelBox,
    /// The row of pixels that the line's figures stand on.
    pub ground: i32,
}

#[derive(Clone, Debug, Default)]
pub struct Packing {
    /// The place of each cell, in the order in which they were given.
    pub placements: Vec<CellPlacement>,
    pub height: i32,
    pub caption_height: i32,
    /// The mean share that is visible of the cells that may be cropped.
    visible: f32,
}

impl CellSize {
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

/// The least crops to try, as shares of a figure: its whole face, or else a band across the face.
pub const FACE_SHARES: [Vec2; 2] = [Vec2::splat(0.2), Vec2::new(0.2, 0.0)];
/// However large a figure is, its crop need not be larger than this.
const AMPLE_CROP: i32 = 300;

/// The indices of each line's cells, from left to right.
type Lines = Vec<Vec<usize>>;

#[derive(Clone, Copy)]
struct Packer<'a> {
    sizes: &'a [CellSize],
    space: PackingSpace,
    /// How many of the nearest distances may be cropped.
    croppable: usize,
}

/// A line's height with its crops as small as they may be, and with every cell whole.
struct LineHeights {
    least: i32,
    wanted: i32,
}

/// Returns a packing in which nothing scrolls, if there is one. The cells of the `croppable`
/// nearest distances may be cropped.
pub fn pack(sizes: &[CellSize], space: PackingSpace, croppable: usize) -> Option<Packing> {
    let packer = Packer { sizes, space, croppable };
    let packings = packer.arrangements().into_iter().filter_map(|lines| packer.lay_out(&lines));
    // Earlier arrangements are the plainer ones, so a later one must be clearly better.
    packings.reduce(|best, next| if next.visible > best.visible + 0.04 { next } else { best })
}

/// Returns a packing that is as tall as it must be. Each distance starts a line, and the nearest
/// cells are small crops, so that the others take little scrolling to reach.
pub fn pack_scrolling(sizes: &[CellSize], space: PackingSpace) -> Packing {
    let picture_height = space.size.y - space.caption_height;
    let cut = |cell: &CellSize| CellSize {
        width: cell.width.min(space.size.x),
        above_ground: cell.above_ground.min((picture_height - cell.below_ground).max(0)),
        below_ground: cell.below_ground.min(space.size.y),
        ..*cell
    };
    let sizes: Vec<CellSize> = sizes.iter().map(cut).collect();
    let [caption_width, min_crop] =
        [space.caption_width, space.min_crop].map(|px| px.min(space.size.x));
    let narrowed = PackingSpace { caption_width, min_crop, ..space };
    let mut packer = Packer { sizes: &sizes, space: narrowed, croppable: 1 };
    let lines: Lines =
        (0..packer.columns()).flat_map(|column| packer.wrapped(column..column + 1)).collect();
    let height = |line: &Vec<usize>| {
        let LineHeights { least, wanted } = packer.heights(line);
        wanted.min(least.max(space.min_crop * 7 / 6)) + space.caption_height
    };
    packer.space.size.y = lines.iter().map(height).sum();
    packer.lay_out(&lines).unwrap_or_default()
}

impl Packer<'_> {
    fn columns(&self) -> usize {
        self.sizes.iter().map(|cell| cell.column + 1).max().unwrap_or(0)
    }

    fn cells_where(&self, test: impl Fn(&CellSize) -> bool) -> Vec<usize> {
        (0..self.sizes.len()).filter(|&index| test(&self.sizes[index])).collect()
    }

    fn may_crop(&self, index: usize) -> bool {
        self.sizes[index].column < self.croppable
    }

    fn wanted_width(&self, index: usize) -> i32 {
        self.sizes[index].width.max(self.space.caption_width)
    }

    fn min_crop(&self, index: usize) -> IVec2 {
        let cell = self.sizes[index];
        let face = (cell.width.max(cell.height()) as f32 * self.space.min_crop_share).as_ivec2();
        face.min(IVec2::splat(AMPLE_CROP)).max(IVec2::splat(self.space.min_crop))
    }

    fn min_width(&self, index: usize) -> i32 {
        let crop = self.min_crop(index).x.max(self.space.caption_width);
        self.wanted_width(index).min(if self.may_crop(index) { crop } else { i32::MAX })
    }

    /// Returns the cells of these distances, in as few lines as hold them, of about equal counts.
    fn wrapped(&self, columns: std::ops::Range<usize>) -> Lines {
        let cells: Vec<usize> =
            columns.flat_map(|column| self.cells_where(|cell| cell.column == column)).collect();
        let fits = |line: &[usize]| {
            line.iter().map(|&index| self.min_width(index)).sum::<i32>() <= self.space.size.x
        };
        let mut counts = (1..=cells.len()).map(|lines| cells.len().div_ceil(lines));
        let count = counts.find(|&count| cells.chunks(count).all(fits)).unwrap_or(1);
        cells.chunks(count).map(Vec::from).collect()
    }

    /// Returns the arrangements to try: a line for each subject, and then every way of breaking the
    /// distances into at most three groups, those with the fewest lines first.
    fn arrangements(&self) -> Vec<Lines> {
        let rows = self.sizes.iter().map(|cell| cell.row + 1).max().unwrap_or(0);
        let columns = self.columns();
        let mut all = vec![(0..rows).map(|row| self.cells_where(|cell| cell.row == row)).collect()];
        for first in 1..=columns {
            for second in first..=columns {
                let groups = [0..first, first..second, second..columns];
                let lines = groups.clone().map(|group| self.wrapped(group));
                // Only a group of one distance may take more than one line.
                if groups.iter().zip(&lines).all(|(group, own)| group.len() < 2 || own.len() < 2) {
                    all.push(lines.concat());
                }
            }
        }
        all[1..].sort_by_key(Vec::len);
        all
    }

    /// Returns the most that any of these cells needs above the ground (x) and below it (y).
    fn extent(&self, cells: impl Iterator<Item = usize>) -> IVec2 {
        let sizes = cells.map(|index| self.sizes[index]);
        sizes.map(|it| IVec2::new(it.above_ground, it.below_ground)).fold(IVec2::ZERO, IVec2::max)
    }

    fn heights(&self, line: &[usize]) -> LineHeights {
        let wanted = self.extent(line.iter().copied()).element_sum();
        let far_extent = self.extent(line.iter().copied().filter(|&index| !self.may_crop(index)));
        let crop = line.iter().map(|&index| self.min_crop(index).y).max().unwrap_or(0);
        LineHeights { least: far_extent.element_sum().max(crop.min(wanted)), wanted }
    }

    /// Returns a line's depth below the ground: enough for its far cells, and for each near one
    /// that then fits whole in `height`.
    fn below_ground(&self, line: &[usize], height: i32) -> i32 {
        let (mut near, far): (Vec<_>, Vec<_>) = line.iter().partition(|&&it| self.may_crop(it));
        near.sort_by_key(|&index: &usize| self.sizes[index].height());
        let with = |extent: IVec2, index: usize| {
            let both = extent.max(self.extent([index].into_iter()));
            if both.element_sum() <= height { both } else { extent }
        };
        near.into_iter().fold(self.extent(far.into_iter()), with).y
    }

    /// Returns the widths of a line's cells, which fill the space, or `None` if they cannot fit. A
    /// farther cell gets all that it wants before a nearer one gets more than its least.
    fn widths(&self, line: &[usize]) -> Option<Vec<i32>> {
        let least: i32 = line.iter().map(|&index| self.min_width(index)).sum();
        let spare = Some(self.space.size.x - least).filter(|spare| *spare >= 0)?;
        let shortfall = |index: usize| self.wanted_width(index) - self.min_width(index);
        let shortfall_from = |column: usize| -> i32 {
            let farther = line.iter().filter(|&&index| self.sizes[index].column >= column);
            farther.map(|&index| shortfall(index)).sum()
        };
        let margin = (spare - shortfall_from(0)).max(0) / line.len().max(1) as i32;
        let width = |&index: &usize| {
            let column = self.sizes[index].column;
            let (farther, own) = (shortfall_from(column + 1), shortfall_from(column));
            self.min_width(index)
                + fair_share(shortfall(index), (spare - farther).max(0), own - farther)
                + margin
        };
        Some(line.iter().map(width).collect())
    }

    /// Places the cells of `lines`, or returns `None` if they do not fit the space.
    fn lay_out(&self, lines: &Lines) -> Option<Packing> {
        let Self { sizes, space, .. } = *self;
        let heights: Vec<LineHeights> = lines.iter().map(|line| self.heights(line)).collect();
        let least: i32 = heights.iter().map(|line| line.least + space.caption_height).sum();
        let spare = Some(space.size.y - least).filter(|spare| *spare >= 0)?;
        let shortfall: i32 = heights.iter().map(|line| line.wanted - line.least).sum();
        let headroom = (spare - shortfall).max(0) / lines.len().max(1) as i32;
        let empty = PixelBox { min: IVec2::ZERO, max: IVec2::ZERO };
        let mut placements = vec![CellPlacement { window: empty, ground: 0 }; sizes.len()];
        let share = |given: i32, needed: i32| (given as f32 / needed.max(1) as f32).min(1.0);
        let (mut top, mut visible) = (0, 0.0);
        for (line, size) in lines.iter().zip(heights) {
            // Spare height goes above the figure, for it to grow into, up to about half its own.
            let above = headroom.min(size.wanted / 2 + 40);
            let height =
                size.least + fair_share(size.wanted - size.least, spare, shortfall) + above;
            top += (headroom - above) / 2;
            let (ground, mut left) = (top + height - self.below_ground(line, height), 0);
            for (&index, width) in line.iter().zip(self.widths(line)?) {
                let (min, cell) = (IVec2::new(left, top), sizes[index]);
                let window = PixelBox { min, max: min + IVec2::new(width, height) };
                placements[index] = CellPlacement { window, ground };
                left += width;
                if self.may_crop(index) {
                    visible += share(width, cell.width) * share(height, cell.height());
                }
            }
            top += height + space.caption_height + (headroom - above) / 2;
        }
        let visible =
            visible / self.cells_where(|cell| cell.column < self.croppable).len().max(1) as f32;
        let (height, caption_height) = (space.size.y, space.caption_height);
        Some(Packing { placements, height, caption_height, visible })
    }
}

/// Returns the part of `spare` that goes to a shortfall of `own`, where all of them sum to `all`.
fn fair_share(own: i32, spare: i32, all: i32) -> i32 {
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
            let cell = |index: usize| {
                let (row, column) = (index / 3, index % 3);
                let shrink = [2, 5, 12][column];
                let IVec2 { x: width, y: above_ground } = size * 2 / shrink;
                CellSize { width, above_ground, below_ground: 60 / shrink, row, column }
            };
            let sizes: Vec<CellSize> = (0..rows * 3).map(cell).collect();
            let size = IVec2::new(random.i32(420..1900), random.i32(560..1100));
            let space = PackingSpace {
                size,
                caption_height: 40,
                caption_width: 90,
                min_crop: 110,
                min_crop_share: Vec2::ZERO,
            };
            let packing = pack(&sizes, space, 1).unwrap_or_else(|| pack_scrolling(&sizes, space));
            for (index, (cell, placement)) in sizes.iter().zip(&packing.placements).enumerate() {
                assert!(cell.column == 0 || cell.fits(placement), "{cell:?} in {placement:?}");
                assert!(
                    placement.window.max.x <= size.x && placement.window.max.y <= packing.height
                );
                if cell.column > 0 {
                    let [nearer, own] =
                        [packing.placements[index - 1], *placement].map(|cell| cell.window.min);
                    assert!((nearer.y, nearer.x) < (own.y, own.x), "{:?}", packing.placements);
                }
                for other in &packing.placements[..index] {
                    let shared = other.window.intersection(placement.window);
                    assert_eq!(shared.size_px().min_element(), 0);
                }
            }
            assert_eq!(packing.placements.len(), sizes.len());
        }
    }
}
