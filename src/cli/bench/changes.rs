//! Simulates what an artist or an author does to a draft. No two changes are alike, so that no
//! cache can answer for one.

use std::sync::Arc;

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
        self.draft.knobs().enumerate().find_map(|(index, (knob, value))| {
            let KnobKind::Number { span, .. } = knob.kind else { return None };
            let moved = value.as_number()? + span.width() * 1e-3 * f64::from(self.count);
            Some(self.draft.with(index, Value::Number(moved)))
        })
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
    fn nudged_by(&self, nudge: &str) -> Draft {
        let mut figure = (*self.draft.figure).clone();
        let shape = format!("p: vec3f) -> f32 {{ return unedited_shape(p) + {nudge}; }}");
        let paint = format!(
            "hit: mq_Hit) -> mq_Surface {{ var look = unedited_paint(hit); look.gloss += {nudge}; return look; }}"
        );
        for (name, wrapper) in [("shape", shape), ("paint", paint)] {
            let head = format!("fn {name}(");
            let mut texts = figure.sources.values_mut().map(|source| &mut source.file.text);
            if let Some(text) = texts.find(|text| text.contains(&head)) {
                let renamed = text.replacen(&head, &format!("fn unedited_{name}("), 1);
                *text = format!("{renamed}\n{head}{wrapper}\n").into();
            }
        }
        Draft::new(&Arc::new(figure), &self.draft.values())
    }
}
