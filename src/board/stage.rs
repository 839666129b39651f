//! Where a cell's camera stands, and which of its pixels the cell shows.

use glam::{IVec2, UVec2, Vec3};

use crate::color::Rgb;
use crate::diagnostic::Diagnostic;
use crate::draft::{Draft, Figure};
use crate::picture::Picture;
use crate::render::{Method, Quality, Renderer, Shot, Stop};
use crate::view::{Angles, BoardSettings, Camera, Lighting, Measure, Pass, PixelBox, Settings};

/// What all the pictures of one subject share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub angles: Angles,
    pub lighting: Lighting,
    pub pass: Pass,
    pub phase: f32,
}

impl Look {
    pub fn of(settings: &Settings, figure: &Figure) -> Self {
        let angles = settings.view.angles(figure);
        let lighting = settings.light.falling_from(angles.yaw_deg);
        Self { angles, lighting, pass: settings.board.pass, phase: settings.view.phase }
    }

    /// A finished picture of the figure alone.
    pub fn shot(&self, camera: Camera, size_px: UVec2) -> Shot {
        let Self { lighting, pass, phase, .. } = *self;
        Shot { camera, size_px, lighting, pass, phase, quality: Quality::Antialiased, ground: None }
    }
}

/// Pixels are counted from the point that the camera aims at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub distance_m: f32,
    pub camera: Camera,
    pub area: PixelBox,
}

impl Stage {
    const MARGIN_PX: i32 = 2;

    pub fn new(measure: &Measure, angles: Angles, distance_m: f32, board: &BoardSettings) -> Self {
        let camera = Camera::on_board(measure, angles, distance_m, board.focal_px());
        Self { distance_m, camera, area: camera.covered_by(measure).grown(Self::MARGIN_PX) }
    }

    pub fn all(measure: &Measure, angles: Angles, board: &BoardSettings) -> Vec<Self> {
        board
            .distances_m
            .iter()
            .map(|&distance_m| Self::new(measure, angles, distance_m, board))
            .collect()
    }

    /// The same camera, with room for another figure too.
    pub fn holding(self, other: &Measure) -> Self {
        self.showing(self.area.union(self.camera.covered_by(other).grown(Self::MARGIN_PX)))
    }

    pub fn showing(self, area: PixelBox) -> Self {
        Self { area, ..self }
    }

    /// The row in which a point `height_m` above the origin is seen.
    pub fn row_of(&self, height_m: f32) -> i32 {
        self.camera.project_px(Vec3::Y * height_m).y.round().clamp(-1e5, 1e5) as i32
    }

    /// The camera of a picture of `area`.
    pub fn cell_camera(&self) -> Camera {
        self.camera.cropped(self.area.min)
    }

    pub fn shot(&self, look: &Look) -> Shot {
        look.shot(self.cell_camera(), self.shot_size_px())
    }

    pub fn shot_size_px(&self) -> UVec2 {
        self.area.size_px().max(UVec2::ONE)
    }

    pub fn draw(
        &self,
        renderer: &mut Renderer,
        draft: &Draft,
        look: &Look,
    ) -> Result<Picture, Stop> {
        Ok(renderer.draw(draft, Method::Folded, &self.shot(look))?.product)
    }

    /// Says so if the figure is too near the lens to be shown whole.
    pub fn warning(&self, measure: &Measure) -> Option<Diagnostic> {
        self.camera.is_overwhelmed_by(measure).then(|| {
            let IVec2 { x, y } = self.area.max - self.area.min;
            let distance_m = self.distance_m;
            Diagnostic::warning(format!(
                "At {distance_m} m the figure is too near the camera to show whole. Its cell is a \
                 crop of {x}×{y} px."
            ))
        })
    }
}

/// The WCAG contrast ratio, from 1 to 21, of the figure's mean luminance against the background.
pub fn contrast(cell: &Picture, background: Rgb) -> Option<f32> {
    let figure = cell.pixels().iter().filter(|pixel| pixel.is_covered());
    let (sum, count) = figure.fold((0.0, 0u32), |(sum, count), pixel| {
        (sum + f64::from(pixel.color.luminance()), count + 1)
    });
    let ratio = ((sum / f64::from(count)) as f32 + 0.05) / (background.luminance() + 0.05);
    (count > 0).then(|| ratio.max(1.0 / ratio))
}
