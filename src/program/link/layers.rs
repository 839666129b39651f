//! Writes the WGSL of the *layers*, which change the whole dressed figure: an author's `mq_reshape` and
//! `mq_repaint`, and then the shapes that were made by hand.

use glam::Mat4;

use super::rig_struct::word_at;
use super::source_index::SourceIndex;
use crate::draft::Figure;
use crate::limits;
use crate::program::syntax::engine_names::{IN_PLACE, REPAINT, RESHAPE};
use crate::rig::Transform;

/// The words of one of a knob file's `places`, which are a 4 by 3 matrix. They end the layout's words.
const PLACE_WORDS: usize = 12;

/// Which layers a figure has.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Layers {
    pub reshapes: bool,
    repaints: bool,
    pub has_shapes: bool,
}

/// Returns `lib/sculpt.wgsl` under the engine's own names.
pub fn sculpt_library() -> String {
    include_str!("../../../shaders/lib/sculpt.wgsl").replace("sculpt_", "mq_sculpt_")
}

impl Layers {
    /// `sources` are the wearer's.
    pub fn of(figure: &Figure, sources: &SourceIndex) -> Self {
        let has_shapes = !figure.outfit.shapes.is_empty();
        Self {
            reshapes: sources.declares(RESHAPE),
            repaints: sources.declares(REPAINT),
            has_shapes,
        }
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    /// Returns the code that reads the shapes from their texture, if there are any.
    pub fn live_shapes(self) -> String {
        let code = || sculpt_library() + include_str!("../../../shaders/engine/shapes.wgsl");
        self.has_shapes.then(code).unwrap_or_default()
    }

    fn reshaped(self, point: &str) -> String {
        let under = format!("mq_under_layers({point})");
        if self.reshapes { format!("{RESHAPE}({point}, {under})") } else { under }
    }

    /// Returns `field`, which defines `mq_figure`, with the layers on it.
    pub fn on_field(self, field: String) -> String {
        if self.is_empty() {
            return field;
        }
        let under = self.reshaped("p");
        let whole = if self.has_shapes { format!("mq_with_shapes(p, {under})") } else { under };
        field.replace("fn mq_figure(", "fn mq_under_layers(")
            + &format!("fn mq_figure(p: vec3f) -> f32 {{\n    return {whole};\n}}\n\n")
    }

    /// Returns `paint`, which defines `mq_paint`, with the layers on it.
    pub fn on_paint(self, paint: String) -> String {
        if self.is_empty() {
            return paint;
        }
        let mut body = String::from("    var look = mq_paint_under_layers(hit);\n");
        if self.repaints {
            body += &format!("    look = {REPAINT}(hit, mq_under_layers(hit.position), look);\n");
        }
        if self.has_shapes {
            let under = self.reshaped("hit.position");
            body += &format!(
                "    if mq_is_near_a_shape(hit) {{\n        look = mq_paint_shapes(hit, {under}, look);\n    }}\n"
            );
        }
        paint.replace("fn mq_paint(", "fn mq_paint_under_layers(")
            + &format!("\nfn mq_paint(hit: mq_Hit) -> mq_Surface {{\n{body}    return look;\n}}\n")
    }
}

/// Returns the index among the layout's words at which those of so many places start.
pub fn first_place_word(count: usize) -> usize {
    limits::RIG_SCALARS - PLACE_WORDS * count
}

/// Returns the matrix from the figure's space into a place's, column by column.
pub fn place_numbers(frame: &Transform) -> Vec<f32> {
    let inward = Mat4::from(frame.inverse().affine());
    (0..4).flat_map(|column| inward.col(column).truncate().to_array()).collect()
}

/// Returns the constructor of each place's matrix. `number` writes the word at an index.
fn matrices(count: usize, number: impl Fn(usize) -> String) -> String {
    let matrix = |place: usize| {
        let words = (first_place_word(count) + PLACE_WORDS * place..).take(PLACE_WORDS);
        format!("mat4x3f({})", Vec::from_iter(words.map(&number)).join(", "))
    };
    format!("array({})", Vec::from_iter((0..count).map(matrix)).join(", "))
}

/// Declares `mq_in_place`, for so many places. With the layout's `words`, their frames are compiled in.
pub fn in_place(count: usize, words: Option<&[u32]>) -> String {
    let fixed = words.filter(|_| count > 0).map(|words| {
        format!(" = {}", matrices(count, |at| format!("{:?}", f32::from_bits(words[at]))))
    });
    format!(
        "\nvar<private> mq_places: array<mat4x3f, {}>{};\n\n\
         fn {IN_PLACE}(place: u32, p: vec3f) -> vec4f {{\n    let inward = mq_places[min(place, {}u)];\n    \
         return vec4f(inward * vec4f(p, 1.0), 1.0 / max(length(inward[0]), 1e-6));\n}}\n",
        count.max(1),
        fixed.unwrap_or_default(),
        count.saturating_sub(1)
    )
}

/// Returns the statement that reads the frames of so many places from the knob buffer.
pub fn load_places(count: usize) -> String {
    let read = || {
        format!(
            "    mq_places = {};\n",
            matrices(count, |at| format!("bitcast<f32>({})", word_at(at)))
        )
    };
    (count > 0).then(read).unwrap_or_default()
}
