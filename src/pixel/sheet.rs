//! A sprite sheet: a row for each animation and facing, a column for each frame, and one cell size
//! and one pivot for all.

use glam::UVec2;

use super::cells::{self, SheetRow};
use super::{IndexedImage, SpriteMaker, SpriteOptions, facings};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::picture::{self, Picture};
use crate::render::{Method, Renderer};
use crate::view::{Angles, Camera, PixelBox, Settings, SheetSettings};
use crate::{knob, limits};

/// The phase at which a clip that plays once ends. A phase of 1 would be that of 0 again.
const LAST_PHASE: f32 = 0.9999;
/// A phase that no small number of frames lands on. It tells a still figure from one that moves
/// but whose frames happen to be alike.
const ODD_PHASE: f32 = 0.382;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SheetKind {
    Colors,
    /// The same cells as a normal map, for a game's own lights.
    Normals,
}

/// The drafts on a sheet, each with a name. If there are several, their rows' tags start with it.
pub type NamedDrafts = Vec<(String, Draft)>;

pub struct SpriteSheet {
    pub image: IndexedImage,
    /// The normal map, if the sheet is of [`SheetKind::Normals`].
    pub normals: Option<Picture>,
    /// The area of every cell, counted from the pivot at the figure's feet.
    pub cell: PixelBox,
    pub rows: Vec<SheetRow>,
    pub facings: u32,
    pub frames: u32,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub px_per_m: f32,
    /// Whether nothing moves in any row.
    pub is_still: bool,
    pub warnings: Vec<Diagnostic>,
}

/// Returns the name and the draft of each animation of one subject.
fn animations(draft: &Draft, sheet: &SheetSettings) -> Fallible<NamedDrafts> {
    let (figure, settings) = (&draft.figure, &draft.figure.settings);
    let Some(each) = sheet.each.as_ref().filter(|each| !each.values.is_empty()) else {
        // The one animation is named after the clip that is playing, or else after the figure.
        let gives_name = |(knob, value): &(&knob::Knob, &knob::Value)| {
            settings.clips.knob.as_ref() == Some(&knob.name)
                && (settings.sprite.names_default_clip || **value != knob.default)
        };
        let clip = draft.knobs().find(gives_name).map(|(_, value)| value.plain());
        return Ok(vec![(clip.unwrap_or_else(|| figure.name.clone()), draft.clone())]);
    };
    let mut animations = NamedDrafts::new();
    for typed in &each.values {
        let (knob, value) = figure.parse_typed(&each.knob, typed)?;
        let name = value.plain();
        if animations.iter().any(|(earlier, _)| *earlier == name) {
            return Err(Diagnostic::error(format!("`{name}` is listed twice.")));
        }
        let mut values = draft.values();
        values.insert(knob.name.clone(), value);
        animations.push((name, Draft::new(figure, &values)));
    }
    Ok(animations)
}

/// Returns the animations of every subject. If there are several subjects, each animation's name
/// starts with its subject's, and a subject's name that comes again gets a number.
fn all_animations(subjects: &NamedDrafts, sheet: &SheetSettings) -> Fallible<NamedDrafts> {
    let mut all = Vec::new();
    for (index, (subject, draft)) in subjects.iter().enumerate() {
        let prefix = match subjects[..index].iter().filter(|it| it.0 == *subject).count() {
            _ if subjects.len() == 1 => String::new(),
            0 => format!("{subject}_"),
            earlier => format!("{subject}#{}_", earlier + 1),
        };
        let own = animations(draft, sheet)?.into_iter();
        all.extend(own.map(|(name, draft)| (format!("{prefix}{name}"), draft)));
    }
    Ok(all)
}

impl SpriteSheet {
    /// Makes a sheet at the scale of its first subject. It draws with `Method::Live`, which reads
    /// knobs from a buffer, so that each figure is compiled once for all of its animations.
    pub fn paint(
        renderer: &mut Renderer,
        subjects: &NamedDrafts,
        settings: &Settings,
        kind: SheetKind,
        progress: &dyn Fn(f32),
    ) -> Fallible<Self> {
        let sheet @ &SheetSettings { facings, frames, .. } = &settings.pixels.sheet;
        let animations = all_animations(subjects, sheet)?;
        let grid = UVec2::new(frames, animations.len() as u32 * facings);
        if grid.as_u64vec2().element_product() > limits::SHEET_CELLS {
            let (rows, limit) = (grid.y, limits::SHEET_CELLS);
            return Err(Diagnostic::error(format!(
                "A sheet of {rows} rows of {frames} frames is over the limit of {limit} cells."
            )));
        }
        let first = SpriteMaker::new(renderer, Method::Live, &animations[0].1)?;
        let px_per_m = sheet.px_per_m.unwrap_or_else(|| first.px_per_m(sheet.size_px));
        // The size of the first sprite is enough to refuse a huge sheet before it is drawn.
        let angles =
            SpriteOptions::from_settings(settings, &first.draft.figure.settings.sprite).angles;
        let camera = Camera::for_sprite(angles, px_per_m, first.measure.framed_bounds());
        picture::check_size(camera.covered_by(&first.measure).size_px().max(UVec2::ONE) * grid)?;

        let (tints, mut first) = (first.tints(), Some(first));
        let (mut rows, mut warnings, mut is_still) = (Vec::new(), Vec::new(), true);
        for (index, (name, draft)) in animations.iter().enumerate() {
            let new_maker = || SpriteMaker::new(renderer, Method::Live, draft);
            let mut maker = first.take().map_or_else(new_maker, Ok)?;
            maker.adopt_tints(&tints);
            let mut options = SpriteOptions::from_settings(settings, &draft.figure.settings.sprite);
            options.with_normals = kind == SheetKind::Normals;
            let views = facings::for_figure(&settings.pixels, draft.figure.settings.sprite.yaw_deg);
            let mut paint = |yaw_deg: f32, phase: f32| -> Fallible<_> {
                let angles = Angles { yaw_deg, ..options.angles };
                let sprite =
                    maker.paint(renderer, &SpriteOptions { angles, phase, ..options }, px_per_m)?;
                Ok(if sheet.outline { sprite.outlined() } else { sprite })
            };
            let (mut strips, loops) = (vec![Vec::new(); views.len()], !draft.plays_once());
            // The inner loop is over the facings, so that each pose is laid out once.
            for frame in 0..frames {
                let phase = if loops || frames == 1 {
                    options.phase + frame as f32 / frames as f32
                } else {
                    LAST_PHASE * frame as f32 / (frames - 1) as f32
                };
                for (strip, view) in strips.iter_mut().zip(&views) {
                    strip.push(paint(view.yaw_deg, phase)?);
                }
                let animations_done = index as f32 + (frame + 1) as f32 / frames as f32;
                progress(animations_done / animations.len() as f32);
            }
            for (strip, view) in strips.iter().zip(&views) {
                is_still = is_still
                    && strip.iter().all(|sprite| sprite.looks_like(&strip[0]))
                    && paint(view.yaw_deg, options.phase + ODD_PHASE)?.looks_like(&strip[0]);
            }
            rows.extend(strips.into_iter().zip(views).map(|(sprites, view)| SheetRow {
                animation: name.clone(),
                facing: view.name,
                cycle_s: maker.cycle_s,
                loops,
                sprites,
                angles: Angles { yaw_deg: view.yaw_deg, ..options.angles },
                palette: maker.palette(options.light),
            }));
            maker.warnings.retain(|warning| !warnings.contains(warning));
            warnings.append(&mut maker.warnings);
        }

        let cell = cells::cell_for(&rows, sheet.cell_px)?;
        let placed = cells::placed(&rows, cell).map(|(sprite, row, at)| (sprite, &row.palette, at));
        let size_px = cell.size_px() * grid;
        let (image, merged) = IndexedImage::from_sprites(size_px, placed, &sheet.palette)?;
        let normals = (kind == SheetKind::Normals).then(|| cells::normal_map(&rows, cell, size_px));
        warnings.extend(merged.filter(|_| kind == SheetKind::Colors));
        Ok(Self { image, normals, cell, rows, facings, frames, px_per_m, is_still, warnings })
    }

    /// Returns where a frame lies on the sheet.
    pub fn frame_area(&self, row: usize, frame: u32) -> PixelBox {
        let size_px = self.cell.size_px();
        PixelBox::at((UVec2::new(frame, row as u32) * size_px).as_ivec2(), size_px)
    }

    /// Returns when a frame starts, in whole ticks. Rounding the starts and not the durations makes
    /// a row's frames add up to its cycle.
    pub fn start_tick(&self, row: usize, frame: u32, ticks_per_s: f32) -> u32 {
        (self.rows[row].cycle_s * ticks_per_s * frame as f32 / self.frames as f32).round() as u32
    }
}
