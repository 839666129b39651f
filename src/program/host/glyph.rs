//! Runs a figure's `glyph`, which draws its smallest sprites pixel by pixel.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::calls::HostCall;
use super::program::Program;
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::limits;
use crate::rig::RigLayout;
use crate::view::{Angles, Camera};

/// The sprite that a glyph is to be drawn for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GlyphCanvas {
    pub angles: Angles,
    pub phase: f32,
    /// The size of the sprite, along whichever dimension the figure's sprites are measured by.
    pub size_px: u32,
    pub px_per_m: f32,
    /// Whether the sprite is only 1 or 2 pixels in size.
    pub is_dot: bool,
    /// Whether the glyph is drawn on top of the rendered figure, rather than in its place.
    pub is_over_render: bool,
}

/// One drawing call of a glyph. Points are in pixels from the feet, with y up and the figure
/// heading toward +x.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Stroke {
    /// A line in one `step` of a material's ramp of shades.
    Line { ends_px: [Vec2; 2], material: u32, step: u32 },
    /// A pixel of ground shadow.
    Shadow(Vec2),
    /// The tubes to which the rig gave this `part` number are left out of the rendered figure.
    Omit { part: u32 },
    /// The material's later lines have this colour.
    Dye { material: u32, linear: Vec3 },
    /// Later lines are carried by the bone that is nearest to this point, which is in metres.
    Attach(Vec3),
}

impl Stroke {
    fn from_call(call: HostCall, words: &[u32]) -> Option<Self> {
        use HostCall::*;
        let floats: &[f32] = bytemuck::cast_slice(words);
        Some(match call {
            Line => {
                let ends_px = [floats, &floats[2..]].map(Vec2::from_slice);
                Self::Line { ends_px, material: words[4], step: words[5] }
            }
            Shadow => Self::Shadow(Vec2::from_slice(floats)),
            Omit => Self::Omit { part: words[0] },
            Dye => Self::Dye { material: words[0], linear: Vec3::from_slice(&floats[1..]) },
            Attach => Self::Attach(Vec3::from_slice(floats)),
            Tube | Station | RecordBone | RecordSocket | RecordFollow => return None,
        })
    }
}

impl Program {
    /// Returns what the figure's `glyph` draws, which is nothing if it has none.
    pub fn glyph(
        &self,
        draft: &Draft,
        layout: Option<&RigLayout>,
        canvas: &GlyphCanvas,
    ) -> Fallible<Vec<Stroke>> {
        let Camera { right, up, forward, .. } =
            Camera::orbiting(Vec3::ZERO, canvas.angles, 1.0, 1.0);
        let heading = if right.z < 0.0 { -right } else { right };
        let mut machine = self.start(&self.bytecode, draft, canvas.phase, layout);
        let view = [heading, up, -forward].map(|axis| axis * canvas.px_per_m);
        machine.set("mq_view", bytemuck::cast_slice(&view));
        // These are the members of `mq_Canvas`, in order.
        let argument = [
            (canvas.size_px as f32).to_bits(),
            canvas.px_per_m.to_bits(),
            canvas.is_dot.into(),
            canvas.is_over_render.into(),
            heading.z.to_bits(),
            (-forward.x).signum().to_bits(),
            (-forward.z).to_bits(),
        ];
        let mut strokes = Vec::new();
        let mut record = |index: usize, words: &[u32]| {
            if strokes.len() <= limits::GLYPH_STROKES {
                strokes.extend(Stroke::from_call(HostCall::from_index(index), words));
            }
        };
        let place = || draft.figure.place_of_function("glyph");
        let drawn = machine.call("glyph", &argument, &mut record);
        drawn.map_err(|stuck| self.endless_loop_error("glyph", &stuck).or_at(&place()))?;
        if strokes.len() > limits::GLYPH_STROKES {
            let message = format!("`glyph` may draw at most {} times.", limits::GLYPH_STROKES);
            return Err(place().error(message));
        }
        Ok(strokes)
    }
}
