//! Frames a cell: where its camera stands, which pixels it shows, and whether it is a sprite.

use glam::{IVec2, UVec2, Vec3};

use crate::diagnostic::Diagnostic;
use crate::draft::{Draft, Figure};
use crate::picture::Picture;
use crate::pixel::{SpriteMaker, SpriteMakerCache, SpriteOptions, Technique};
use crate::render::{Method, Quality, Renderer, Shot, Stop};
use crate::view::{
    Angles, BoardSettings, Camera, Lighting, Measure, Pass, PixelBox, Settings, View,
};

impl View {
    /// Returns the view's angles, with the figure's default for each that is not set.
    pub fn angles(&self, figure: &Figure) -> Angles {
        let yaw_deg = self.yaw_deg.unwrap_or(figure.settings.yaw_deg());
        Angles { yaw_deg, pitch_deg: self.pitch_deg.unwrap_or(figure.settings.pitch_deg) }
    }
}

/// The view, light and pass that all the pictures of one subject share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub angles: Angles,
    pub lighting: Lighting,
    pub pass: Pass,
    /// Where the slice pass cuts the figure, from -1 at its back to 1 at its front.
    pub slice: f32,
    pub phase: f32,
    /// How a cell is painted if it is a sprite.
    pub sprite: SpriteOptions,
}

impl Look {
    /// Returns the look of the board, which has the game's pitch if there is one.
    pub fn new(settings: &Settings, figure: &Figure) -> Self {
        let mut angles = settings.view.angles(figure);
        angles.pitch_deg = settings.board.pitch_deg.unwrap_or(angles.pitch_deg);
        Self::at_angles(settings, figure, angles)
    }

    /// Returns the look of the session's own view, which the artist turns freely.
    pub fn of_view(settings: &Settings, figure: &Figure) -> Self {
        Self::at_angles(settings, figure, settings.view.angles(figure))
    }

    pub fn at_angles(settings: &Settings, figure: &Figure, angles: Angles) -> Self {
        let lighting = settings.light.lighting_at_yaw(angles.yaw_deg);
        let mut sprite = SpriteOptions::from_settings(settings, &figure.settings.sprite);
        sprite.angles = angles;
        let View { slice, phase, .. } = settings.view;
        Self { angles, lighting, pass: settings.board.pass, slice, phase, sprite }
    }

    /// Returns the look of the pixel ladder, which has its own angles and is always shaded.
    pub fn for_sprites(settings: &Settings, figure: &Figure) -> Self {
        let sprite = SpriteOptions::from_settings(settings, &figure.settings.sprite);
        let (angles, phase) = (sprite.angles, sprite.phase);
        let lighting = settings.light.lighting_at_yaw(angles.yaw_deg);
        Self { angles, lighting, pass: Pass::Shaded, slice: 0.0, phase, sprite }
    }

    /// Returns the request for an antialiased picture of the figure, with no ground.
    pub fn shot(&self, camera: Camera, size_px: UVec2) -> Shot {
        let Self { lighting, pass, slice, phase, .. } = *self;
        let (span_px, quality) = (size_px.max_element(), Quality::Antialiased);
        Shot {
            camera,
            size_px,
            span_px,
            lighting,
            pass,
            slice,
            phase,
            quality,
            is_coarse: false,
            ground: None,
        }
    }
}

/// What sets a cell's size: the camera's distance, or a sprite size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Distance { metres: f32 },
    Sprite { size_px: u32 },
}

impl std::fmt::Display for Scale {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Distance { metres } => write!(f, "{metres} m"),
            Self::Sprite { size_px } => write!(f, "{size_px} px"),
        }
    }
}

/// Decides whether a cell is painted as pixel art, and paints it if so.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelArtRule {
    options: SpriteOptions,
    px_per_m: f32,
    /// If this is false, only a figure that has a glyph and is under the handoff size is painted.
    at_any_size: bool,
}

/// A finished cell.
pub struct CellPicture {
    pub picture: Picture,
    /// How the sprite was painted, or `None` for a smooth picture.
    pub technique: Option<Technique>,
}

impl PixelArtRule {
    /// A cell of this many times the handoff size is taken to be above it, without measuring.
    const LARGE_CELL: u32 = 8;

    /// Returns whether the cell of `shot` is a sprite, and not a smooth picture. The figure may have to
    /// be measured, by `method`.
    pub fn applies(
        &self,
        renderer: &mut Renderer,
        method: Method,
        draft: &Draft,
        shot: &Shot,
    ) -> Result<bool, Stop> {
        let handoff_px = self.options.handoff_px(draft);
        let may_be_small = shot.size_px.min_element() < Self::LARGE_CELL * handoff_px;
        let may_be_glyph = may_be_small && shot.pass == Pass::Shaded && draft.figure.has_glyph();
        if self.at_any_size || !may_be_glyph {
            return Ok(self.at_any_size);
        }
        Ok(SpriteMaker::size_px_of(renderer, method, draft, self.px_per_m)? < handoff_px)
    }

    /// Paints the cell of `shot` as a sprite.
    pub fn paint(
        &self,
        renderer: &mut Renderer,
        makers: &mut SpriteMakerCache,
        method: Method,
        draft: &Draft,
        shot: &Shot,
    ) -> Result<CellPicture, Stop> {
        let maker = makers.for_draft(renderer, method, draft)?;
        let sprite = maker.paint(renderer, &self.options, self.px_per_m)?;
        let area =
            PixelBox::at(-shot.camera.project_px(Vec3::ZERO).round().as_ivec2(), shot.size_px);
        let picture = sprite.picture(&maker.palette(self.options.light), area);
        Ok(CellPicture { picture, technique: Some(sprite.technique) })
    }
}

/// A cell's camera, and the area that it shows, in pixels from the point that the camera aims at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellFraming {
    pub scale: Scale,
    pub camera: Camera,
    pub area: PixelBox,
    /// About how long the figure is on screen. It tunes the antialiasing, so it stays the same when
    /// `area` changes.
    span_px: u32,
}

impl CellFraming {
    const MARGIN_PX: i32 = 2;
    const MOST_ROOM_PX: i32 = 80;

    pub fn new(measure: &Measure, angles: Angles, distance_m: f32, board: &BoardSettings) -> Self {
        Self::tight(measure, angles, distance_m, board).with_room(board)
    }

    /// Frames a cell with no room for a backdrop.
    pub fn tight(
        measure: &Measure,
        angles: Angles,
        distance_m: f32,
        board: &BoardSettings,
    ) -> Self {
        let camera = Camera::on_board(measure, angles, distance_m, board.focal_px());
        let area = camera.covered_by(measure).grown(Self::MARGIN_PX);
        let scale = Scale::Distance { metres: distance_m };
        Self { scale, camera, area, span_px: area.size_px().max_element() }
    }

    /// Leaves room round the figure for a backdrop to be seen, if the board has one.
    pub fn with_room(self, board: &BoardSettings) -> Self {
        if board.shown_backdrops().is_empty() {
            return self;
        }
        // The shadow falls to one side.
        let room_px =
            (self.span_px as i32 / IVec2::new(3, 6) + 4).min(IVec2::splat(Self::MOST_ROOM_PX));
        self.with_area(PixelBox { min: self.area.min - room_px, max: self.area.max + room_px })
    }

    /// Frames a sprite in which a length of `measure_m` is `size_px` long.
    pub fn for_sprite(measure: &Measure, measure_m: f32, angles: Angles, size_px: u32) -> Self {
        let camera =
            Camera::for_sprite(angles, size_px as f32 / measure_m, measure.framed_bounds());
        let area = camera.covered_by(measure).grown(Self::MARGIN_PX);
        Self { scale: Scale::Sprite { size_px }, camera, area, span_px: size_px }
    }

    pub fn pixel_art_rule(&self, look: &Look) -> PixelArtRule {
        let at_any_size = matches!(self.scale, Scale::Sprite { .. });
        let depth_m = match self.scale {
            Scale::Distance { metres } => metres,
            Scale::Sprite { .. } => self.camera.depth_m(Vec3::ZERO),
        };
        PixelArtRule { options: look.sprite, px_per_m: self.camera.focal_px / depth_m, at_any_size }
    }

    /// Returns how many pixels of the sheet stand for one of the cell's. Sprites show at about 120
    /// px.
    pub fn magnification(&self, board: &BoardSettings) -> u32 {
        match self.scale {
            Scale::Distance { .. } => board.magnification,
            Scale::Sprite { size_px } => (120 / size_px).clamp(1, 12),
        }
    }

    /// Frames a cell for each of the board's distances.
    pub fn all(measure: &Measure, angles: Angles, board: &BoardSettings) -> Vec<Self> {
        let framing = |&distance_m: &f32| Self::new(measure, angles, distance_m, board);
        board.distances_m.iter().map(framing).collect()
    }

    /// Keeps the camera, and widens the area to hold another figure too.
    pub fn including(self, other: &Measure) -> Self {
        self.with_area(self.area.union(self.camera.covered_by(other).grown(Self::MARGIN_PX)))
    }

    pub fn with_area(self, area: PixelBox) -> Self {
        Self { area, ..self }
    }

    /// Returns the row in which a point `height_m` above the origin is seen.
    pub fn row_of(&self, height_m: f32) -> i32 {
        self.camera.project_px(Vec3::Y * height_m).y.round().clamp(-1e5, 1e5) as i32
    }

    /// Returns the camera with its pixels counted from the corner of `area`.
    pub fn cell_camera(&self) -> Camera {
        self.camera.cropped(self.area.min)
    }

    pub fn shot(&self, look: &Look) -> Shot {
        Shot { span_px: self.span_px, ..look.shot(self.cell_camera(), self.shot_size_px()) }
    }

    pub fn shot_size_px(&self) -> UVec2 {
        self.area.size_px().max(UVec2::ONE)
    }

    /// Draws the cell: as a sprite if its `PixelArtRule` says so, and otherwise smooth.
    pub fn draw(
        &self,
        renderer: &mut Renderer,
        makers: &mut SpriteMakerCache,
        method: Method,
        draft: &Draft,
        look: &Look,
    ) -> Result<CellPicture, Stop> {
        let shot = self.shot(look);
        // The live and the folded program may round differently, so sprites always use the live one
        // and are the same in every export.
        let rule = self.pixel_art_rule(look);
        if rule.applies(renderer, method, draft, &shot)? {
            return rule.paint(renderer, makers, Method::Live, draft, &shot);
        }
        let picture = renderer.draw(draft, method, &shot)?.product;
        Ok(CellPicture { picture, technique: None })
    }

    /// Warns if the figure is too near the camera to be shown whole.
    pub fn warning(&self, measure: &Measure) -> Option<Diagnostic> {
        self.camera.is_too_close_to(measure).then(|| {
            let (IVec2 { x, y }, scale) = (self.area.max - self.area.min, self.scale);
            Diagnostic::warning(format!(
                "At {scale} the figure is too near the camera to show whole. Its cell is a \
                 crop of {x}×{y} px."
            ))
        })
    }
}
