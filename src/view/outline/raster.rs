//! A grid with a value for each pixel, and the filters from which the outline search is built.

use glam::{IVec2, UVec2};
use image::{GrayImage, Luma};
use imageproc::distance_transform::euclidean_squared_distance_transform;
use imageproc::region_labelling::{Connectivity, connected_components};

use crate::picture::PixelBox;

/// The steps to a pixel's four nearest neighbours.
pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

#[derive(Clone, Debug)]
pub struct Raster<T> {
    size_px: UVec2,
    values: Vec<T>,
}

pub type Mask = Raster<bool>;

/// One or more pixels that are connected, if only at their corners. They are listed row by row.
pub struct Blob {
    pub points: Vec<IVec2>,
    pub extent: PixelBox,
}

/// Returns an image that is white where `is_inside`, and black elsewhere.
pub fn binary_image(size_px: UVec2, is_inside: impl Fn(IVec2) -> bool) -> GrayImage {
    let value = |x, y| Luma([255 * u8::from(is_inside(UVec2::new(x, y).as_ivec2()))]);
    GrayImage::from_fn(size_px.x, size_px.y, value)
}

/// Returns the number below which `share` of the numbers lie, or 0 if there are none.
pub fn quantile(numbers: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut numbers = Vec::from_iter(numbers);
    let Some(last) = numbers.len().checked_sub(1) else { return 0.0 };
    *numbers.select_nth_unstable_by((last as f32 * share) as usize, f32::total_cmp).1
}

pub fn bounding_box(points: impl IntoIterator<Item = IVec2>) -> Option<PixelBox> {
    points.into_iter().map(|at| PixelBox::at(at, UVec2::ONE)).reduce(PixelBox::union)
}

impl<T: Copy + Default> Raster<T> {
    pub fn from_fn(size_px: UVec2, mut value_at: impl FnMut(IVec2) -> T) -> Self {
        let mut values = Vec::with_capacity(size_px.element_product() as usize);
        for y in 0..size_px.y as i32 {
            values.extend((0..size_px.x as i32).map(|x| value_at(IVec2::new(x, y))));
        }
        Self { size_px, values }
    }

    pub fn size_px(&self) -> UVec2 {
        self.size_px
    }

    pub fn area(&self) -> PixelBox {
        PixelBox::at(IVec2::ZERO, self.size_px)
    }

    #[inline(always)]
    fn index(&self, at: IVec2) -> Option<usize> {
        let (x, y) = (at.x as u32, at.y as u32);
        (x < self.size_px.x && y < self.size_px.y).then(|| (y * self.size_px.x + x) as usize)
    }

    /// Returns a pixel's value, which is false or 0 outside the raster.
    #[inline(always)]
    pub fn at(&self, at: IVec2) -> T {
        self.index(at).map_or_else(T::default, |index| self.values[index])
    }

    /// Sets a pixel's value, unless it is outside the raster.
    pub fn put(&mut self, at: IVec2, value: T) {
        if let Some(index) = self.index(at) {
            self.values[index] = value;
        }
    }

    pub fn map<U>(&self, change: impl Fn(T) -> U) -> Raster<U> {
        Raster { size_px: self.size_px, values: self.values.iter().map(|&it| change(it)).collect() }
    }

    /// Combines two rasters of the same size, pixel by pixel.
    pub fn zip_with<U: Copy, V>(&self, other: &Raster<U>, join: impl Fn(T, U) -> V) -> Raster<V> {
        let values = self.values.iter().zip(&other.values).map(|(&own, &other)| join(own, other));
        Raster { size_px: self.size_px, values: values.collect() }
    }

    /// Replaces each value by the one that `pick` prefers within a square that reaches `radius_px`
    /// each way. The square doubles in each pass, so the cost grows with the logarithm of the
    /// radius.
    pub fn filtered(&self, radius_px: u32, pick: impl Fn(T, T) -> T) -> Self {
        let (mut values, width) = (self.values.clone(), self.size_px.x as usize);
        let pass = |line: &mut [T], step: usize| {
            for index in step..line.len() {
                line[index - step] = pick(line[index - step], line[index]);
            }
            for index in (step..line.len()).rev() {
                line[index] = pick(line[index], line[index - step]);
            }
        };
        let mut reached_px = 0;
        while reached_px < radius_px as usize {
            let step_px = (reached_px + 1).min(radius_px as usize - reached_px);
            values.chunks_mut(width).for_each(|row| pass(row, step_px));
            pass(&mut values, step_px * width);
            reached_px += step_px;
        }
        Self { size_px: self.size_px, values }
    }
}

impl Raster<f32> {
    pub fn max_filter(&self, radius_px: u32) -> Self {
        self.filtered(radius_px, |a, b| if a > b { a } else { b })
    }

    pub fn min_filter(&self, radius_px: u32) -> Self {
        self.filtered(radius_px, |a, b| if a < b { a } else { b })
    }
}

impl Mask {
    /// A mask of the box `area`, in which `points` are set. Its pixel (0, 0) is the box's corner.
    pub fn from_points(area: PixelBox, points: impl Iterator<Item = IVec2>) -> Self {
        let mut mask = Self::from_fn(area.size_px(), |_| false);
        points.for_each(|at| mask.put(at - area.min, true));
        mask
    }

    /// The pixels that are set, row by row.
    pub fn points(&self) -> impl Iterator<Item = IVec2> {
        let width = self.size_px.x as usize;
        let set = self.values.iter().enumerate().filter(|(_, is_set)| **is_set);
        set.map(move |(index, _)| IVec2::new((index % width) as i32, (index / width) as i32))
    }

    pub fn count(&self) -> usize {
        self.values.iter().filter(|is_set| **is_set).count()
    }

    pub fn set(&mut self, points: &[IVec2], value: bool) {
        points.iter().for_each(|&at| self.put(at, value));
    }

    /// Dilates the mask by a square that reaches `by_px` each way.
    pub fn dilated(&self, by_px: u32) -> Self {
        self.filtered(by_px, |a, b| a | b)
    }

    /// Erodes the mask by a square that reaches `by_px` each way. Pixels outside the raster count
    /// as not set.
    pub fn eroded(&self, by_px: u32) -> Self {
        let (inner, eroded) =
            (self.area().grown(-(by_px as i32)), self.filtered(by_px, |a, b| a & b));
        Self::from_fn(self.size_px, |at| eroded.at(at) && inner.index_of(at).is_some())
    }

    /// Whether a pixel is set and has a neighbour that is not.
    pub fn is_on_rim(&self, at: IVec2) -> bool {
        self.at(at) && SIDES.iter().any(|&side| !self.at(at + side))
    }

    pub fn rim(&self) -> Vec<IVec2> {
        self.points().filter(|&at| self.is_on_rim(at)).collect()
    }

    /// How far each pixel is from the nearest one that is set.
    pub fn distances_px(&self) -> Raster<f32> {
        let squares =
            euclidean_squared_distance_transform(&binary_image(self.size_px, |at| self.at(at)));
        let values = squares.iter().map(|&square| (square as f32).sqrt()).collect();
        Raster { size_px: self.size_px, values }
    }

    /// The connected components of the pixels that are set.
    pub fn blobs(&self) -> Vec<Blob> {
        // The labelling needs more than one pixel.
        let image = binary_image(self.size_px.max(UVec2::splat(2)), |at| self.at(at));
        let labels = connected_components(&image, Connectivity::Eight, Luma([0]));
        let mut lists = vec![Vec::new(); labels.iter().copied().max().unwrap_or(0) as usize];
        for at in self.points() {
            lists[labels[(at.x as u32, at.y as u32)].0[0] as usize - 1].push(at);
        }
        let blob =
            |points: Vec<IVec2>| Some(Blob { extent: bounding_box(points.clone())?, points });
        lists.into_iter().filter_map(blob).collect()
    }
}
