//! Makes the sprites of a draft: chooses the technique for a size, and gets what that needs from
//! the renderer.

use glam::{IVec2, UVec2, Vec3};

use super::fragments::FragmentGrid;
use super::palette::{RampId, TintTable};
use super::samples::{HitGrid, SampleBuffers, WIRE_PX};
use super::stabilize::{BasePose, RenderedPose, StableBones};
use super::{Palette, Sprite, SpriteOptions, SpritePixel, Technique, measure_m, strokes};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::limits;
use crate::program::{GlyphCanvas, Stroke};
use crate::render::{Answer, Method, PixelData, Quality, Renderer, Sampling, Shot, Stop};
use crate::rig::Tube;
use crate::view::{Angles, Camera, Light, Measure, Pass, PixelBox};

const LARGEST_DOT_PX: u32 = 2;
/// How far outside the figure a glyph may draw.
const CANVAS_MARGIN_PX: i32 = 3;
/// Tints are learnt from these fixed views, so that they do not depend on which sprite came first.
const TINT_VIEWS: [Angles; 2] =
    [Angles { yaw_deg: 50.0, pitch_deg: 10.0 }, Angles { yaw_deg: -120.0, pitch_deg: 10.0 }];
const TINT_VIEW_PX: UVec2 = UVec2::splat(144);
/// Larger sprites are not stabilized, since every small rotation should show in them.
const LARGEST_STABILIZED_PX: u32 = 128;
const CACHED_BASE_POSES: usize = 24;

/// A sprite's options, and its scale in pixels a metre.
type ScaledOptions = (SpriteOptions, f32);

/// Makes the sprites of one draft. Its measure and its tints are those of phase 0, so that they do
/// not change during an animation.
pub struct SpriteMaker {
    pub draft: Draft,
    /// The figure's bounds, as the renderer measured them.
    pub measure: Measure,
    /// The sprite measure: the length that a sprite's size in pixels refers to.
    pub measure_m: f32,
    pub cycle_s: f32,
    pub warnings: Vec<Diagnostic>,
    method: Method,
    tints: TintTable,
    commonest_material: u8,
    /// The bones that hardly rotate. They are found when a phase other than 0 is first asked for.
    bones: Option<StableBones>,
    /// Recent poses at phase 0, the newest last.
    base_poses: Vec<(ScaledOptions, BasePose)>,
}

/// The sprite makers of recent drafts, the newest last.
#[derive(Default)]
pub struct SpriteMakerCache(Vec<SpriteMaker>);

impl SpriteMakerCache {
    const KEPT: usize = 32;

    /// Returns the maker for `draft`, which is built if the cache lacks it.
    pub fn for_draft(
        &mut self,
        renderer: &mut Renderer,
        method: Method,
        draft: &Draft,
    ) -> Result<&mut SpriteMaker, Stop> {
        let is_wanted = |maker: &SpriteMaker| maker.method == method && maker.draft == *draft;
        let maker = match self.0.iter().position(is_wanted) {
            Some(index) => self.0.remove(index),
            None => SpriteMaker::new(renderer, method, draft)?,
        };
        self.0.drain(..self.0.len().saturating_sub(Self::KEPT - 1));
        Ok(self.0.push_mut(maker))
    }
}

impl SpriteMaker {
    pub fn new(renderer: &mut Renderer, method: Method, draft: &Draft) -> Result<Self, Stop> {
        let measured = renderer.measure(draft, method, 0.0)?;
        let (measure, layout) = (measured.product, measured.report.layout.as_deref());
        let mut albedo = Vec::new();
        for angles in TINT_VIEWS {
            let camera = Camera::fitted(&measure, angles, TINT_VIEW_PX);
            let shot = sampling_shot(camera, TINT_VIEW_PX, Light::Noon, angles, 0.0);
            albedo.push(renderer.sample(draft, method, &shot, PixelData::Swatches.into())?);
        }
        let mut tints = TintTable::declared_by(draft);
        Ok(Self {
            commonest_material: tints.learn(&Vec::from_iter(&albedo)),
            draft: draft.clone(),
            measure_m: measure_m(draft, layout, &measure),
            cycle_s: draft.cycle_s(layout),
            warnings: measured.report.warnings,
            measure,
            method,
            tints,
            bones: None,
            base_poses: Vec::new(),
        })
    }

    /// Returns the ramps under `light`. Call it after `paint`, which may find a new material.
    pub fn palette(&self, light: Light) -> Palette {
        self.tints.under(light)
    }

    pub fn tints(&self) -> TintTable {
        self.tints.clone()
    }

    /// Takes another draft's tints where they are nearly the same, so that both share a palette.
    pub fn adopt_tints(&mut self, other: &TintTable) {
        self.tints.adopt(other);
    }

    pub fn px_per_m(&self, size_px: u32) -> f32 {
        size_px as f32 / self.measure_m
    }

    pub fn size_px(&self, px_per_m: f32) -> u32 {
        whole_px(self.measure_m * px_per_m)
    }

    /// Returns what [`Self::size_px`] would, and spares the pictures that making a maker takes.
    pub fn size_px_of(
        renderer: &mut Renderer,
        method: Method,
        draft: &Draft,
        px_per_m: f32,
    ) -> Result<u32, Stop> {
        let measured = renderer.measure(draft, method, 0.0)?;
        Ok(whole_px(
            measure_m(draft, measured.report.layout.as_deref(), &measured.product) * px_per_m,
        ))
    }

    /// Makes one sprite, by the technique that suits its size.
    pub fn paint(
        &mut self,
        renderer: &mut Renderer,
        options: &SpriteOptions,
        px_per_m: f32,
    ) -> Result<Sprite, Stop> {
        let size_px = self.size_px(px_per_m);
        if size_px > limits::SPRITE_PX {
            let limit_px = limits::SPRITE_PX;
            let message = format!("A sprite of {size_px} px is over the limit of {limit_px} px.");
            return Err(Diagnostic::error(message).into());
        }
        let glyph = self.run_glyph(renderer, (*options, px_per_m))?;
        let has_lines = glyph.answer.product.iter().any(|it| matches!(it, Stroke::Line { .. }));
        let is_dot = size_px <= LARGEST_DOT_PX;
        let sprite = if is_dot || (has_lines && !self.is_over_render(options, size_px)) {
            let mut sprite = match is_dot {
                true => self.dot(&glyph, size_px, has_lines),
                false => Sprite::blank(Technique::Glyph, glyph.canvas),
            };
            let heads_left = glyph.camera.right.z < 0.0;
            strokes::draw(&mut sprite, &glyph.answer.product, &mut self.tints, heads_left);
            sprite
        } else {
            let mut frame = self.render(renderer, glyph)?;
            if let Some(base) = self.base_pose(renderer, (*options, px_per_m))? {
                base.stabilize(&mut frame);
            }
            if self.draft.figure.settings.sprite.contours == Some(true) {
                frame.grid.darken_contours(size_px);
            }
            self.with_strokes(&frame)
        };
        Ok(if options.back_light && !is_dot { sprite.back_lit() } else { sprite })
    }

    /// Whether the glyph draws over a render, and not alone. A glyph knows nothing of what is worn,
    /// so a dressed figure is rendered at every size above a dot.
    fn is_over_render(&self, options: &SpriteOptions, size_px: u32) -> bool {
        let is_dressed = !self.draft.figure.outfit.pieces.is_empty();
        size_px >= options.handoff_px(&self.draft) || (is_dressed && size_px > LARGEST_DOT_PX)
    }

    /// Flattens a render and draws the glyph's strokes on it. Worn parts stay on top of the
    /// strokes. If the strokes are attached to a bone, only the parts at that bone or well in
    /// front of it do: a helmet covers a drawn head, and a collar does not.
    fn with_strokes(&mut self, frame: &RenderedPose) -> Sprite {
        let (plain, HitGrid { camera, px_per_m, .. }) = (frame.grid.sprite(), &frame.hits);
        let worn_from =
            self.draft.figure.outfit.pieces.get(1).map_or(usize::MAX, |it| it.materials.start);
        let is_worn =
            |pixel: SpritePixel| pixel.material().is_some_and(|it| usize::from(it) >= worn_from);
        let attached_m = frame.strokes.iter().rev().find_map(|stroke| {
            if let Stroke::Attach(point_m) = stroke { Some(*point_m) } else { None }
        });
        let stays = |at: IVec2| {
            let Some((point_m, fragment)) = attached_m.zip(frame.grid.at(at)) else { return true };
            let [own, attached] =
                [fragment.point_m, point_m].map(|it| frame.layout.skeleton.nearest_bone(it));
            let in_front_px = (point_m.dot(camera.forward) - 0.15 * self.measure_m) * px_per_m;
            own == attached || fragment.depth_px < in_front_px
        };
        let worn =
            Vec::from_iter(plain.pixels().filter(|&(at, pixel)| is_worn(pixel) && stays(at)));
        let mut sprite = plain.clone();
        strokes::draw(&mut sprite, &frame.strokes, &mut self.tints, camera.right.z < 0.0);
        worn.into_iter().for_each(|(at, pixel)| sprite.put(at, pixel));
        sprite
    }

    /// Runs the glyph, and frames the figure in this pose.
    fn run_glyph(&self, renderer: &mut Renderer, view: ScaledOptions) -> Result<GlyphResult, Stop> {
        let (ref options, px_per_m) = view;
        let (size_px, SpriteOptions { angles, phase, .. }) = (self.size_px(px_per_m), *options);
        let is_dot = size_px <= LARGEST_DOT_PX;
        let is_over_render = self.is_over_render(options, size_px);
        let request = GlyphCanvas { angles, phase, size_px, px_per_m, is_dot, is_over_render };
        let answer = renderer.glyph(&self.draft, self.method, request)?;
        let bounds = answer.report.loose_bounds.unwrap_or(self.measure.framed_bounds());
        let camera = Camera::for_sprite(angles, px_per_m, bounds);
        let canvas = camera.covered_by(&Measure::from_bounds(bounds)).grown(CANVAS_MARGIN_PX);
        Ok(GlyphResult { view, answer, camera, canvas })
    }

    /// Returns a dot of the commonest material, or a blank one if the glyph has lines to draw.
    fn dot(&self, glyph: &GlyphResult, size_px: u32, has_lines: bool) -> Sprite {
        let round_feet = PixelBox::at(IVec2::ZERO, UVec2::ONE).grown(3);
        let mut dot = Sprite::blank(Technique::Dot, glyph.canvas.union(round_feet));
        let (Some(bounds), false) = (glyph.answer.report.loose_bounds, has_lines) else {
            return dot;
        };
        let is_long = bounds.size_m().z * glyph.camera.right.z.abs() > 1.3 * bounds.size_m().y;
        let ramp = RampId { material: self.commonest_material, tint: 0 };
        for row in 1..=size_px as i32 {
            let at = if is_long { IVec2::new(1 - row, -1) } else { IVec2::new(0, -row) };
            dot.put(at, SpritePixel::Shade { ramp, step: 2 + row as u8 });
        }
        dot
    }

    /// Samples the figure in the glyph's pose, and picks each pixel's fragment.
    fn render(
        &mut self,
        renderer: &mut Renderer,
        glyph: GlyphResult,
    ) -> Result<RenderedPose, Stop> {
        let GlyphResult { view: (options, px_per_m), answer, camera, canvas } = glyph;
        let (strokes, layout) = (answer.product, answer.report.layout.unwrap_or_default());
        let (size_px, omitted_parts) = (self.size_px(px_per_m), strokes::omitted_parts(&strokes));
        // A small sprite gets more samples a pixel, aiming at 96 along its measure.
        let per_side = (96 / size_px).clamp(3, 12);
        let fine = camera.cropped(canvas.min).scaled(per_side as f32);
        let SpriteOptions { light, angles, phase, .. } = options;
        let shot = sampling_shot(fine, canvas.size_px() * per_side, light, angles, phase);
        let mut sample = |data: PixelData| {
            let sampling = Sampling { data, omitted_parts: omitted_parts.clone() };
            renderer.sample(&self.draft, self.method, &shot, sampling)
        };
        let buffers = SampleBuffers {
            shading: sample(PixelData::Inks { wire_m: WIRE_PX / px_per_m })?,
            albedo: sample(PixelData::Swatches)?,
            normals: options.with_normals.then(|| sample(PixelData::Normals)).transpose()?,
        };
        let mut materials = buffers.albedo.pixels().iter().map(|it| it.alpha.wrapping_sub(1));
        if materials.any(|material| !self.tints.knows(material)) {
            self.tints.learn(&[&buffers.albedo]);
        }
        let is_drawn = |tube: &Tube| tube.piece > 0 || !omitted_parts.contains(&tube.part);
        let tubes =
            Vec::from_iter((0..layout.tubes.len()).filter(|&it| is_drawn(&layout.tubes[it])));
        let with_ramp = |&index: &usize| {
            let (tube, pieces) = (&layout.tubes[index], &self.draft.figure.outfit.pieces);
            let piece = pieces.get(tube.piece as usize);
            let own = piece.map_or(0..limits::MATERIALS, |it| it.materials.clone());
            let material = own.start.saturating_add(tube.material as usize).min(own.end - 1) as u8;
            (tube, RampId { material, tint: 0 })
        };
        let hits = HitGrid::new(&buffers, &self.tints, canvas, camera, px_per_m);
        let painted = Vec::from_iter(tubes.iter().map(with_ramp));
        let grid = FragmentGrid::new(&hits, &self.tints, &painted, size_px);
        Ok(RenderedPose { layout, tubes, hits, grid, strokes })
    }

    /// Returns the pose at phase 0 from which rigid regions are copied, or `None` if this sprite is
    /// not stabilized.
    fn base_pose(
        &mut self,
        renderer: &mut Renderer,
        (options, px_per_m): ScaledOptions,
    ) -> Result<Option<&BasePose>, Stop> {
        if options.phase.fract() == 0.0 || self.size_px(px_per_m) > LARGEST_STABILIZED_PX {
            return Ok(None);
        }
        let start = (SpriteOptions { phase: 0.0, ..options }, px_per_m);
        if let Some(index) = self.base_poses.iter().position(|(view, _)| *view == start) {
            return Ok(Some(&self.base_poses[index].1));
        }
        if self.bones.is_none() {
            self.bones = Some(StableBones::new(renderer, &self.draft)?);
        }
        let Some(bones) = self.bones.clone().filter(StableBones::has_any) else { return Ok(None) };
        let glyph = self.run_glyph(renderer, start)?;
        let frame = self.render(renderer, glyph)?;
        let base = BasePose::new(renderer, &self.draft, &bones, frame, self.measure_m)?;
        self.base_poses.drain(..self.base_poses.len().saturating_sub(CACHED_BASE_POSES - 1));
        Ok(Some(&self.base_poses.push_mut((start, base)).1))
    }
}

/// The glyph's strokes for one pose, with the camera and the canvas that frame that pose.
struct GlyphResult {
    view: ScaledOptions,
    answer: Answer<Vec<Stroke>>,
    camera: Camera,
    canvas: PixelBox,
}

/// Returns a shot for sampling. Its light is white and always of one strength, since the ramps
/// supply the colour and the strength of the real one.
fn sampling_shot(camera: Camera, size_px: UVec2, light: Light, angles: Angles, phase: f32) -> Shot {
    let mut lighting = light.lighting_at_yaw(angles.yaw_deg);
    let [sun, sky] = [lighting.sun, lighting.sky].map(Vec3::element_sum);
    let scale = 1.5 / (1.25 * sun + sky);
    (lighting.sun, lighting.sky) = (Vec3::splat(sun * scale), Vec3::splat(sky * scale));
    let (span_px, pass, quality) = (size_px.max_element(), Pass::Shaded, Quality::OneSample);
    Shot {
        camera,
        size_px,
        span_px,
        lighting,
        pass,
        slice: 0.0,
        phase,
        quality,
        is_coarse: false,
        ground: None,
    }
}

fn whole_px(length_px: f32) -> u32 {
    length_px.round().max(1.0) as u32
}
