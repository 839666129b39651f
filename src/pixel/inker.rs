//! Chooses the technique for a size, and gets what it needs from the renderer.

use glam::{IVec2, UVec2, Vec3};

use super::palette::{Paint, Paints};
use super::rendered::Rendered;
use super::samples::{Pictures, Votes, WIRE_PX};
use super::steady::{Frame, Key, Motion};
use super::{Dab, Palette, Sprite, Technique, strokes};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::knob::sprite::SpriteNotes;
use crate::limits;
use crate::program::{GlyphCanvas, Stroke};
use crate::render::{Answer, Method, Quality, Renderer, Sampled, Sampling, Shot, Stop};
use crate::rig::{Layout, Tube};
use crate::view::{Angles, Camera, Light, Measure, Pass, PixelBox, Settings};

const USUAL_HANDOFF_PX: u32 = 10;
const LARGEST_DOT_PX: u32 = 2;
/// How far outside the figure a glyph may draw.
const CANVAS_MARGIN_PX: i32 = 3;
/// Colours are learnt from these sides, in pictures of this size.
const SWATCH_VIEWS: [Angles; 2] =
    [Angles { yaw_deg: 50.0, pitch_deg: 10.0 }, Angles { yaw_deg: -120.0, pitch_deg: 10.0 }];
const SWATCH_PX: UVec2 = UVec2::splat(144);
/// Above this size a sprite is a picture, in which every small turn should show.
const HELD_TO_PX: u32 = 128;
const KEYS_KEPT: usize = 24;

/// Everything but the draft and the scale that decides a sprite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inking {
    pub angles: Angles,
    pub phase: f32,
    pub light: Light,
    pub back_light: bool,
    /// `None` for the figure's own.
    pub handoff_px: Option<u32>,
    pub with_normals: bool,
}

impl Inking {
    pub fn of(settings: &Settings, figure: &SpriteNotes) -> Self {
        let pixels = &settings.pixels;
        Self {
            angles: pixels.angles(figure.yaw_deg),
            phase: settings.view.phase,
            light: settings.light,
            back_light: pixels.back_light,
            handoff_px: pixels.handoff_px,
            with_normals: false,
        }
    }

    /// The least size that is rendered.
    pub fn handoff_px(&self, draft: &Draft) -> u32 {
        self.handoff_px.or(draft.figure.settings.sprite.handoff_px).unwrap_or(USUAL_HANDOFF_PX)
    }
}

/// The length that a sprite's size is of: what the figure states, or else its height.
pub fn measure_m(draft: &Draft, layout: Option<&Layout>, measure: &Measure) -> f32 {
    let stated =
        draft.figure.settings.sprite.measure_m.as_ref().and_then(|m| draft.quantity(m, layout));
    stated.unwrap_or_else(|| measure.framed_bounds().size_m().y.max(1e-4))
}

/// Makes the sprites of one draft. Its measure and its colours are those of phase 0, so that they hold still.
pub struct Inker {
    pub draft: Draft,
    pub measure: Measure,
    pub measure_m: f32,
    pub cycle_s: f32,
    pub warnings: Vec<Diagnostic>,
    method: Method,
    paints: Paints,
    commonest_material: u8,
    /// Learnt when a phase other than 0 is first asked for.
    motion: Option<Motion>,
    /// With the inking and the scale of each, the newest last.
    keys: Vec<(Inking, f32, Key)>,
}

/// The inkers of recent drafts, the newest last.
#[derive(Default)]
pub struct Inkers(Vec<Inker>);

impl Inkers {
    const KEPT: usize = 32;

    pub fn of(
        &mut self,
        renderer: &mut Renderer,
        method: Method,
        draft: &Draft,
    ) -> Result<&mut Inker, Stop> {
        let is_wanted = |inker: &Inker| inker.method == method && inker.draft == *draft;
        let inker = match self.0.iter().position(is_wanted) {
            Some(index) => self.0.remove(index),
            None => Inker::new(renderer, method, draft)?,
        };
        self.0.drain(..self.0.len().saturating_sub(Self::KEPT - 1));
        Ok(self.0.push_mut(inker))
    }
}

impl Inker {
    pub fn new(renderer: &mut Renderer, method: Method, draft: &Draft) -> Result<Self, Stop> {
        let measured = renderer.measure(draft, method, 0.0)?;
        let (measure, layout) = (measured.product, measured.report.layout.as_deref());
        let mut swatches = Vec::new();
        for angles in SWATCH_VIEWS {
            let camera = Camera::fitted(&measure, angles, SWATCH_PX);
            let shot = raw_shot(camera, SWATCH_PX, Light::Noon, angles, 0.0);
            swatches.push(renderer.sample(draft, method, &shot, Sampled::Swatches.into())?);
        }
        let mut paints = Paints::declared_by(draft);
        Ok(Self {
            commonest_material: paints.learn(&Vec::from_iter(&swatches)),
            draft: draft.clone(),
            measure_m: measure_m(draft, layout, &measure),
            cycle_s: draft.cycle_s(layout),
            warnings: measured.report.warnings,
            measure,
            method,
            paints,
            motion: None,
            keys: Vec::new(),
        })
    }

    /// Ask after painting, since a sprite may have shown a material that was not seen before.
    pub fn palette(&self, light: Light) -> Palette {
        self.paints.under(light)
    }

    pub fn colors(&self) -> Paints {
        self.paints.clone()
    }

    pub fn agree_with(&mut self, colors: &Paints) {
        self.paints.agree_with(colors);
    }

    pub fn px_per_m(&self, size_px: u32) -> f32 {
        size_px as f32 / self.measure_m
    }

    pub fn size_px(&self, px_per_m: f32) -> u32 {
        (self.measure_m * px_per_m).round().max(1.0) as u32
    }

    pub fn paint(
        &mut self,
        renderer: &mut Renderer,
        inking: &Inking,
        px_per_m: f32,
    ) -> Result<Sprite, Stop> {
        let size_px = self.size_px(px_per_m);
        if size_px > limits::SPRITE_PX {
            let limit_px = limits::SPRITE_PX;
            let message = format!("A sprite of {size_px} px is over the limit of {limit_px} px.");
            return Err(Diagnostic::error(message).into());
        }
        let posed = self.pose(renderer, inking, px_per_m)?;
        let heads_left = posed.camera.right.z < 0.0;
        let draws = posed.drawn.product.iter().any(|stroke| matches!(stroke, Stroke::Line { .. }));
        if size_px <= LARGEST_DOT_PX {
            let mut dot = self.dot(&posed, size_px, draws);
            strokes::draw(&mut dot, &posed.drawn.product, &mut self.paints, heads_left);
            return Ok(dot);
        }
        let sprite = if draws && !self.is_over_render(inking, size_px) {
            let mut sprite = Sprite::blank(Technique::Glyph, posed.canvas);
            strokes::draw(&mut sprite, &posed.drawn.product, &mut self.paints, heads_left);
            sprite
        } else {
            let mut frame = self.render(renderer, inking, px_per_m, posed)?;
            if let Some(key) = self.key(renderer, inking, px_per_m)? {
                key.hold(&mut frame);
            }
            if self.draft.figure.settings.sprite.contours == Some(true) {
                frame.rendered.darken_contours(size_px);
            }
            self.touched_up(&frame)
        };
        Ok(if inking.back_light { sprite.back_lit() } else { sprite })
    }

    /// A glyph knows nothing of what is worn, so a dressed figure is rendered at every size.
    fn is_over_render(&self, inking: &Inking, size_px: u32) -> bool {
        let is_dressed = !self.draft.figure.outfit.pieces.is_empty();
        size_px >= inking.handoff_px(&self.draft) || (is_dressed && size_px > LARGEST_DOT_PX)
    }

    /// What is worn stays over the glyph's strokes. Over those on a bone, only what is round that
    /// bone or well in front of it does: a helmet covers a drawn head, and a collar does not.
    fn touched_up(&mut self, frame: &Frame) -> Sprite {
        let (plain, Votes { camera, px_per_m, .. }) = (frame.rendered.sprite(), &frame.votes);
        let worn_from =
            self.draft.figure.outfit.pieces.get(1).map_or(usize::MAX, |it| it.materials.start);
        let is_worn = |dab: Dab| dab.material().is_some_and(|it| usize::from(it) >= worn_from);
        let attached_m = frame.strokes.iter().rev().find_map(|stroke| {
            if let Stroke::Attach(point_m) = stroke { Some(*point_m) } else { None }
        });
        let stays = |at: IVec2| {
            let Some((point_m, share)) = attached_m.zip(frame.rendered.at(at)) else { return true };
            let [own, attached] =
                [share.point_m, point_m].map(|it| frame.layout.skeleton.nearest_bone(it));
            own == attached
                || share.depth_px < (point_m.dot(camera.forward) - 0.15 * self.measure_m) * px_per_m
        };
        let worn = Vec::from_iter(plain.dabs().filter(|&(at, dab)| is_worn(dab) && stays(at)));
        let mut sprite = plain.clone();
        strokes::draw(&mut sprite, &frame.strokes, &mut self.paints, camera.right.z < 0.0);
        worn.into_iter().for_each(|(at, dab)| sprite.put(at, dab));
        sprite
    }

    fn pose(&self, renderer: &mut Renderer, inking: &Inking, px_per_m: f32) -> Result<Posed, Stop> {
        let (size_px, Inking { angles, phase, .. }) = (self.size_px(px_per_m), *inking);
        let is_dot = size_px <= LARGEST_DOT_PX;
        let is_over_render = self.is_over_render(inking, size_px);
        let request = GlyphCanvas { angles, phase, size_px, px_per_m, is_dot, is_over_render };
        let drawn = renderer.glyph(&self.draft, self.method, request)?;
        let bounds = drawn.report.loose_bounds.unwrap_or(self.measure.framed_bounds());
        let camera = Camera::of_sprite(angles, px_per_m, bounds);
        let canvas = camera.covered_by(&Measure::of_box(bounds)).grown(CANVAS_MARGIN_PX);
        Ok(Posed { drawn, camera, canvas })
    }

    /// Blank, if the glyph `draws` it.
    fn dot(&self, posed: &Posed, size_px: u32, draws: bool) -> Sprite {
        let round_feet = PixelBox::at(IVec2::ZERO, UVec2::ONE).grown(3);
        let mut dot = Sprite::blank(Technique::Dot, posed.canvas.union(round_feet));
        let Some(bounds) = posed.drawn.report.loose_bounds.filter(|_| !draws) else { return dot };
        let is_long = bounds.size_m().z * posed.camera.right.z.abs() > 1.3 * bounds.size_m().y;
        let paint = Paint { material: self.commonest_material, tint: 0 };
        for row in 1..=size_px as i32 {
            let at = if is_long { IVec2::new(1 - row, -1) } else { IVec2::new(0, -row) };
            dot.put(at, Dab::Ink { paint, step: 2 + row as u8 });
        }
        dot
    }

    fn render(
        &mut self,
        renderer: &mut Renderer,
        inking: &Inking,
        px_per_m: f32,
        Posed { drawn, camera, canvas }: Posed,
    ) -> Result<Frame, Stop> {
        let (strokes, layout) = (drawn.product, drawn.report.layout.unwrap_or_default());
        let (size_px, omitted_parts) = (self.size_px(px_per_m), strokes::omitted_parts(&strokes));
        let per_side = (96 / size_px).clamp(3, 12);
        let fine = camera.cropped(canvas.min).scaled(per_side as f32);
        let Inking { light, angles, phase, .. } = *inking;
        let shot = raw_shot(fine, canvas.size_px() * per_side, light, angles, phase);
        let mut sample = |what: Sampled| {
            let sampling = Sampling { what, omitted_parts: omitted_parts.clone() };
            renderer.sample(&self.draft, self.method, &shot, sampling)
        };
        let pictures = Pictures {
            inks: sample(Sampled::Inks { wire_m: WIRE_PX / px_per_m })?,
            swatches: sample(Sampled::Swatches)?,
            normals: inking.with_normals.then(|| sample(Sampled::Normals)).transpose()?,
        };
        if pictures.swatches.pixels().iter().any(|it| !self.paints.knows(it.alpha.wrapping_sub(1)))
        {
            self.paints.learn(&[&pictures.swatches]);
        }
        let is_drawn = |tube: &Tube| tube.piece > 0 || !omitted_parts.contains(&tube.part);
        let tubes =
            Vec::from_iter((0..layout.tubes.len()).filter(|&it| is_drawn(&layout.tubes[it])));
        let with_paint = |&index: &usize| {
            let (tube, pieces) = (&layout.tubes[index], &self.draft.figure.outfit.pieces);
            let own = pieces
                .get(tube.piece as usize)
                .map_or(0..limits::MATERIALS, |it| it.materials.clone());
            let material = own.start.saturating_add(tube.material as usize).min(own.end - 1) as u8;
            (tube, Paint { material, tint: 0 })
        };
        let votes = Votes::count(&pictures, &self.paints, canvas, camera, px_per_m);
        let painted = Vec::from_iter(tubes.iter().map(with_paint));
        let rendered = Rendered::of(&votes, &self.paints, &painted, size_px);
        Ok(Frame { layout, tubes, votes, rendered, strokes })
    }

    /// `None` if nothing of this sprite is held to phase 0.
    fn key(
        &mut self,
        renderer: &mut Renderer,
        inking: &Inking,
        px_per_m: f32,
    ) -> Result<Option<&Key>, Stop> {
        if inking.phase.fract() == 0.0 || self.size_px(px_per_m) > HELD_TO_PX {
            return Ok(None);
        }
        let start = Inking { phase: 0.0, ..*inking };
        let kept = self.keys.iter().position(|kept| (kept.0, kept.1) == (start, px_per_m));
        if let Some(index) = kept {
            return Ok(Some(&self.keys[index].2));
        }
        let motion = self.motion.take().map_or_else(|| Motion::of(renderer, &self.draft), Ok)?;
        if !motion.has_steady_bones() {
            self.motion = Some(motion);
            return Ok(None);
        }
        let posed = self.pose(renderer, &start, px_per_m)?;
        let frame = self.render(renderer, &start, px_per_m, posed)?;
        let key =
            Key::new(renderer, &self.draft, self.motion.insert(motion), frame, self.measure_m)?;
        self.keys.drain(..self.keys.len().saturating_sub(KEYS_KEPT - 1));
        Ok(Some(&self.keys.push_mut((start, px_per_m, key)).2))
    }
}

struct Posed {
    drawn: Answer<Vec<Stroke>>,
    camera: Camera,
    canvas: PixelBox,
}

/// The light has no colour and always the same strength, since the ramps carry both.
fn raw_shot(camera: Camera, size_px: UVec2, light: Light, angles: Angles, phase: f32) -> Shot {
    let mut lighting = light.falling_from(angles.yaw_deg);
    let [sun, sky] = [lighting.sun, lighting.sky].map(Vec3::element_sum);
    let scale = 1.5 / (1.25 * sun + sky);
    (lighting.sun, lighting.sky) = (Vec3::splat(sun * scale), Vec3::splat(sky * scale));
    let (span_px, pass, quality) = (size_px.max_element(), Pass::Shaded, Quality::OneSample);
    Shot { camera, size_px, span_px, lighting, pass, slice: 0.0, phase, quality, ground: None }
}
