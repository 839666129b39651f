//! A sprite sheet: a row for each animation and facing, a column for each frame, and one cell size
//! and one pivot for all.

use glam::UVec2;

use super::cells::{Pictures, Row, SheetKind, Strip, cell_for};
use super::{Indexed, Inker, Inking};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::knob;
use crate::limits;
use crate::picture::{self, Picture};
use crate::render::{Method, Renderer, Stop};
use crate::view::{Angles, Camera, PixelBox, PixelSettings, Settings, SheetSettings};

/// A phase of 1 is that of 0 again.
const LAST_PHASE: f32 = 0.9999;
/// One that no few frames land on, to tell a still figure from one whose frames happen to be alike.
const ODD_PHASE: f32 = 0.382;
/// Clockwise on the screen from east, which is a yaw of 90°.
const COMPASS: [&str; 16] = [
    "e", "ese", "se", "sse", "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw", "n", "nne", "ne",
    "ene",
];

/// Each with the name that its rows' tags start with, if there are several.
pub type Subjects = Vec<(String, Draft)>;

pub struct SpriteSheet {
    pub image: Indexed,
    pub normals: Option<Picture>,
    /// Counted from the feet.
    pub cell: PixelBox,
    pub rows: Vec<Row>,
    pub facings: u32,
    pub frames: u32,
    pub px_per_m: f32,
    /// Whether nothing moves in any row.
    pub is_still: bool,
    pub warnings: Vec<Diagnostic>,
}

struct Facing {
    name: &'static str,
    yaw_deg: f32,
}

/// One or two facings are the sprite's own view and its mirror. More go evenly round the compass.
fn facings(count: u32, own_yaw_deg: f32) -> Vec<Facing> {
    let is_side_on = own_yaw_deg.to_radians().sin().abs() > 0.38;
    let yaw_deg = |index: u32| {
        let even_deg = 90.0 - 360.0 * index as f32 / count as f32;
        let keeps_own = count <= 2 || (count <= 8 && (own_yaw_deg - 90.0).abs() < 20.0);
        match index {
            0 if keeps_own => own_yaw_deg,
            _ if keeps_own && 2 * index == count && is_side_on => -own_yaw_deg,
            _ if count == 2 => own_yaw_deg + 180.0,
            _ => even_deg,
        }
    };
    let points = if count <= 8 { 8.0 } else { 16.0 };
    let facing = |yaw_deg: f32| {
        let point = ((90.0 - yaw_deg) / 360.0 * points).round().rem_euclid(points);
        Facing { name: COMPASS[(point * 16.0 / points) as usize % 16], yaw_deg }
    };
    (0..count).map(yaw_deg).map(facing).collect()
}

/// Each animation's name and draft.
fn animations(draft: &Draft, sheet: &SheetSettings) -> Fallible<Vec<(String, Draft)>> {
    let figure = &draft.figure;
    let Some(each) = sheet.each.as_ref().filter(|each| !each.values.is_empty()) else {
        let settings = &figure.settings;
        let is_named = |(knob, value): &(&knob::Knob, &knob::Value)| {
            settings.clips.knob.as_ref() == Some(&knob.name)
                && (settings.sprite.names_default_clip || **value != knob.default)
        };
        let named = draft.knobs().find(is_named).map(|(_, value)| value);
        let name = named.map_or_else(|| figure.name.clone(), knob::Value::plain);
        return Ok(vec![(name, draft.clone())]);
    };
    let mut animations: Vec<(String, Draft)> = Vec::new();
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

/// A figure's own view keeps the names of the usual one, so that `_e` and `_w` mean right and left for all.
fn facings_of(draft: &Draft, settings: &Settings) -> Vec<Facing> {
    let PixelSettings { sheet, yaw_deg, .. } = &settings.pixels;
    let named = facings(sheet.facings, yaw_deg.unwrap_or(PixelSettings::USUAL_YAW_DEG));
    let seen = facings(
        sheet.facings,
        settings.pixels.angles(draft.figure.settings.sprite.yaw_deg).yaw_deg,
    );
    named.into_iter().zip(seen).map(|(named, seen)| Facing { name: named.name, ..seen }).collect()
}

fn plays_once(draft: &Draft) -> bool {
    let figure = &draft.figure;
    let option = figure.animation_knob().and_then(|knob| draft.value(knob)).map(knob::Value::plain);
    option.is_some_and(|option| {
        figure.settings.clips.once.iter().any(|it| knob::name::same(it, &option))
    })
}

impl SpriteSheet {
    /// The live program draws it all, so there is one compile a figure. The first subject sets the
    /// scale. With `trims_a_still`, a sheet in which nothing moves has one frame.
    pub fn paint(
        renderer: &mut Renderer,
        subjects: &Subjects,
        settings: &Settings,
        (kind, trims_a_still): (SheetKind, bool),
        progress: &dyn Fn(f32),
    ) -> Result<Self, Stop> {
        let sheet = &settings.pixels.sheet;
        let (mut all, mut labels) = (Vec::new(), Vec::new());
        for (given, draft) in subjects {
            let label = match labels.iter().filter(|it| **it == given).count() {
                0 => given.clone(),
                earlier => format!("{given}#{}", earlier + 1),
            };
            let prefix = if subjects.len() > 1 { format!("{label}_") } else { String::new() };
            let own = animations(draft, sheet)?.into_iter();
            all.extend(own.map(|(name, draft)| (format!("{prefix}{name}"), draft)));
            labels.push(given);
        }
        let grid = UVec2::new(sheet.frames, all.len() as u32 * sheet.facings);
        if grid.as_u64vec2().element_product() > limits::SHEET_CELLS {
            let (UVec2 { x, y }, limit) = (grid, limits::SHEET_CELLS);
            let message =
                format!("A sheet of {y} rows of {x} frames is over the limit of {limit} cells.");
            return Err(Diagnostic::error(message).into());
        }
        let first = Inker::new(renderer, Method::Live, &all[0].1)?;
        let px_per_m = sheet.px_per_m.unwrap_or_else(|| first.px_per_m(sheet.size_px));
        let angles = Inking::of(settings, &first.draft.figure.settings.sprite).angles;
        let camera = Camera::of_sprite(angles, px_per_m, first.measure.framed_bounds());
        picture::check_size(camera.covered_by(&first.measure).size_px().max(UVec2::ONE) * grid)?;

        let (colors, mut first) = (first.colors(), Some(first));
        let (mut strips, mut warnings, mut is_still) = (Vec::new(), Vec::new(), true);
        for (index, (name, draft)) in all.iter().enumerate() {
            let mut inker =
                first.take().map_or_else(|| Inker::new(renderer, Method::Live, draft), Ok)?;
            inker.agree_with(&colors);
            let own = Inking {
                with_normals: kind == SheetKind::Normals,
                ..Inking::of(settings, &draft.figure.settings.sprite)
            };
            let (facings, loops) = (facings_of(draft, settings), !plays_once(draft));
            let seen = |facing: &Facing| Angles { yaw_deg: facing.yaw_deg, ..own.angles };
            let mut paint = |facing: &Facing, phase: f32| {
                let sprite = inker.paint(
                    renderer,
                    &Inking { angles: seen(facing), phase, ..own },
                    px_per_m,
                )?;
                Ok::<_, Stop>(if sheet.outline { sprite.outlined() } else { sprite })
            };
            let mut rows = vec![Vec::new(); facings.len()];
            // Facings go inside frames, so that each pose is laid out once.
            for frame in 0..sheet.frames {
                let phase = if loops || sheet.frames == 1 {
                    own.phase + frame as f32 / sheet.frames as f32
                } else {
                    LAST_PHASE * frame as f32 / (sheet.frames - 1) as f32
                };
                for (row, facing) in rows.iter_mut().zip(&facings) {
                    row.push(paint(facing, phase)?);
                }
                progress(
                    (index as f32 + (frame + 1) as f32 / sheet.frames as f32) / all.len() as f32,
                );
            }
            for (row, facing) in rows.iter().zip(&facings) {
                is_still = is_still
                    && row.iter().all(|sprite| sprite.is_like(&row[0]))
                    && paint(facing, own.phase + ODD_PHASE)?.is_like(&row[0]);
            }
            for (sprites, facing) in rows.into_iter().zip(&facings) {
                let row =
                    Row { tag: format!("{name}_{}", facing.name), cycle_s: inker.cycle_s, loops };
                strips.push(Strip {
                    row,
                    sprites,
                    angles: seen(facing),
                    palette: inker.palette(own.light),
                });
            }
            inker.warnings.retain(|warning| !warnings.contains(warning));
            warnings.append(&mut inker.warnings);
        }
        if is_still && trims_a_still {
            strips.iter_mut().for_each(|strip| strip.sprites.truncate(1));
        }
        let cell = cell_for(&strips, sheet.cell_px)?;
        let Pictures { image, normals, warning } =
            Pictures::of(&strips, cell, &sheet.palette, kind)?;
        warnings.extend(warning);
        let (facings, frames) = (sheet.facings, strips[0].sprites.len() as u32);
        let rows = strips.into_iter().map(|strip| strip.row).collect();
        Ok(Self { image, normals, cell, rows, facings, frames, px_per_m, is_still, warnings })
    }

    /// Where a frame lies on the sheet.
    pub fn place(&self, row: usize, frame: u32) -> PixelBox {
        let size_px = self.cell.size_px();
        PixelBox::at((UVec2::new(frame, row as u32) * size_px).as_ivec2(), size_px)
    }

    /// When a frame starts, in whole ticks, so that a row's frames add up to its cycle.
    pub fn start(&self, row: usize, frame: u32, ticks_a_second: f32) -> u32 {
        (self.rows[row].cycle_s * ticks_a_second * frame as f32 / self.frames as f32).round() as u32
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    #[test]
    fn every_facing_has_a_name_of_its_own() {
        for count in 1..=16 {
            for own_deg in [76.0, 90.0, 35.0, 10.0, 0.0, 180.0, -76.0] {
                let names: HashSet<_> =
                    super::facings(count, own_deg).iter().map(|facing| facing.name).collect();
                assert_eq!(names.len(), count as usize, "{count} from {own_deg}");
            }
        }
    }
}
