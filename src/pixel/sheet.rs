//! A sprite sheet: a row for each animation and facing, a column for each frame, and one cell size
//! and one pivot for all.

use glam::{IVec2, UVec2};

use super::{Indexed, Inking, Painter};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::knob;
use crate::limits;
use crate::picture;
use crate::render::{Method, Renderer, Stop};
use crate::view::{Angles, Camera, PixelBox, Settings, SheetSettings};

/// Clockwise on the screen from east, which is a yaw of 90°.
const COMPASS: [&str; 16] = [
    "e", "ese", "se", "sse", "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw", "n", "nne", "ne",
    "ene",
];

pub struct SpriteSheet {
    pub image: Indexed,
    /// Counted from the feet.
    pub cell: PixelBox,
    pub rows: Vec<Row>,
    pub facings: u32,
    pub frames: u32,
    pub px_per_m: f32,
    pub warnings: Vec<Diagnostic>,
}

pub struct Row {
    /// Such as `walk_e`.
    pub tag: String,
    pub cycle_s: f32,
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
        // A knob that only `clips` names gives its name to all but its default.
        let is_named = |(knob, value): &(&knob::Knob, &knob::Value)| {
            figure.sprite.animation.as_ref() == Some(&knob.name)
                || (figure.clips.knob.as_ref() == Some(&knob.name) && **value != knob.default)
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

impl SpriteSheet {
    /// The live program draws it all, so there is one compile.
    pub fn paint(
        renderer: &mut Renderer,
        draft: &Draft,
        settings: &Settings,
        progress: &dyn Fn(f32),
    ) -> Result<Self, Stop> {
        let (sheet, own) = (&settings.pixels.sheet, Inking::of(settings));
        let facings = facings(sheet.facings, own.angles.yaw_deg);
        let animation_count = sheet.each.as_ref().map_or(1, |each| each.values.len().max(1));
        let grid = UVec2::new(sheet.frames, (animation_count * facings.len()) as u32);
        if grid.as_u64vec2().element_product() > limits::SHEET_CELLS {
            let (UVec2 { x, y }, limit) = (grid, limits::SHEET_CELLS);
            let message =
                format!("A sheet of {y} rows of {x} frames is over the limit of {limit} cells.");
            return Err(Diagnostic::error(message).into());
        }
        let animations = animations(draft, sheet)?;
        let first = Painter::new(renderer, Method::Live, &animations[0].1)?;
        let px_per_m = sheet.px_per_m.unwrap_or_else(|| first.px_per_m(sheet.size_px));
        let camera = Camera::of_sprite(own.angles, px_per_m, first.measure.framed_bounds());
        picture::check_size(camera.covered_by(&first.measure).size_px().max(UVec2::ONE) * grid)?;

        let (mut rows, mut palettes, mut sprites) = (Vec::new(), Vec::new(), Vec::new());
        for (name, draft) in &animations {
            let mut painter = Painter::new(renderer, Method::Live, draft)?;
            painter.agree_with(&first.colors());
            // Facings go inside frames, so that each pose is laid out once.
            for frame in 0..sheet.frames {
                let phase = own.phase + frame as f32 / sheet.frames as f32;
                for (row, facing) in (rows.len() as u32..).zip(&facings) {
                    let angles = Angles { yaw_deg: facing.yaw_deg, ..own.angles };
                    let inking = Inking { angles, phase, ..own };
                    let sprite = painter.paint(renderer, &inking, px_per_m)?;
                    sprites.push((UVec2::new(frame, row), sprite));
                    progress(sprites.len() as f32 / grid.element_product() as f32);
                }
            }
            let tags = facings.iter().map(|facing| format!("{name}_{}", facing.name));
            rows.extend(tags.map(|tag| Row { tag, cycle_s: painter.cycle_s }));
            palettes.push(painter.palette(own.light));
        }
        // The pivot lies in the middle of the cell's width, so that a game can mirror a frame.
        let feet = PixelBox { min: IVec2::NEG_ONE, max: IVec2::X };
        let all =
            sprites.iter().map(|(_, sprite)| sprite.standing_extent()).fold(feet, PixelBox::union);
        let reach_px = all.max.x.max(-all.min.x);
        let cell = PixelBox { min: all.min.with_x(-reach_px), max: all.max.with_x(reach_px) };
        let mut image = Indexed::clear(cell.size_px() * grid)?;
        for (place, sprite) in &sprites {
            let palette = &palettes[place.y as usize / facings.len()];
            image.draw(sprite, palette, (place * cell.size_px()).as_ivec2() - cell.min)?;
        }
        let SheetSettings { facings, frames, .. } = *sheet;
        Ok(Self { image, cell, rows, facings, frames, px_per_m, warnings: first.warnings })
    }

    /// Where a frame lies on the sheet.
    pub fn place(&self, row: usize, frame: u32) -> PixelBox {
        let size_px = self.cell.size_px();
        PixelBox::at((UVec2::new(frame, row as u32) * size_px).as_ivec2(), size_px)
    }

    /// In whole ticks, rounded so that a row's frames add up to its cycle.
    pub fn duration(&self, row: usize, frame: u32, ticks_a_second: f32) -> u32 {
        let start = |frame: u32| {
            (self.rows[row].cycle_s * ticks_a_second * frame as f32 / self.frames as f32).round()
        };
        (start(frame + 1) - start(frame)).max(1.0) as u32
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
