//! Simulates what an artist or an author does to a draft. No two changes are alike, so that no
//! cache can answer for one.

use std::sync::Arc;

use crate::color::Rgb;
use crate::draft::Draft;
use crate::knob::{KnobKind, Value};

pub struct DraftChanger {
    draft: Draft,
    /// How many changes have been made.
    count: u32,
}

impl DraftChanger {
    pub fn new(draft: &Draft) -> Self {
        Self { draft: draft.clone(), count: 0 }
    }

    /// Returns the draft with its first number knob moved a little, if it has one.
    pub fn dragged(&mut self) -> Option<Draft> {
        self.count += 1;
        (0..self.draft.figure.knobs.len())
            .find_map(|index| self.moved(index, 1e-3 * f64::from(self.count)))
    }

    /// Returns the draft with a knob moved by a share of its range, if that is a number knob. It moves
    /// down if there is no room above.
    pub fn moved(&self, index: usize, share: f64) -> Option<Draft> {
        let (knob, value) = self.draft.knob(index);
        let (KnobKind::Number { span, .. }, value) = (&knob.kind, value.as_number()?) else {
            return None;
        };
        let step = span.width() * share;
        Some(self.draft.with(
            index,
            Value::Number(if value + step > span.max { value - step } else { value + step }),
        ))
    }

    /// Returns the draft with a new colour in its first colour knob, if it has one.
    pub fn recolored(&mut self) -> Option<Draft> {
        self.count += 1;
        let index = self.draft.figure.knobs.iter().position(|knob| knob.kind == KnobKind::Color)?;
        Some(self.draft.with(index, Value::Color(Rgb([self.count as u8, 90, 160]))))
    }

    /// Returns the draft with new code in `shape` and `paint`.
    pub fn edited(&mut self) -> Draft {
        self.count += 1;
        self.nudged_by(&format!("f32({}) * 1e-6", self.count))
    }

    /// Returns the draft with a new float literal in `shape` and `paint`. The code round the
    /// literal is the same at every call.
    pub fn with_new_literal(&mut self) -> Draft {
        self.count += 1;
        self.nudged_by(&format!("{}.5e-6", self.count))
    }

    /// Wraps `shape` and `paint` in functions that add the WGSL expression `nudge` to their result.
    /// In a dressed figure, they are those of the last piece that has them.
    fn nudged_by(&self, nudge: &str) -> Draft {
        let mut figure = (*self.draft.figure).clone();
        let shape = format!("p: vec3f) -> f32 {{ return unedited_shape(p) + {nudge}; }}");
        let paint = format!(
            "hit: mq_Hit) -> mq_Surface {{ var look = unedited_paint(hit); look.gloss += {nudge}; return look; }}"
        );
        for (name, wrapper) in [("shape", shape), ("paint", paint)] {
            let head = format!("fn {name}(");
            let mut defining =
                figure.sources.iter_mut().filter(|(_, it)| it.file.text.contains(&head));
            let found = if figure.outfit.pieces.is_empty() {
                defining.next()
            } else {
                defining.next_back()
            };
            let Some((key, source)) = found else { continue };
            let renamed = source.file.text.replacen(&head, &format!("fn unedited_{name}("), 1);
            source.file.text = format!("{renamed}\n{head}{wrapper}\n").into();
            for piece in &mut figure.outfit.pieces {
                if let Some(index) = piece.source_keys.iter().position(|own| own == key) {
                    Arc::make_mut(&mut piece.figure).sources[index].file = source.file.clone();
                }
            }
        }
        Draft::new(&Arc::new(figure), &self.draft.values())
    }
}
