//! The subjects that a herd is made of, and their sprites.

use glam::IVec2;

use super::herd::Kind;
use super::px_per_m;
use crate::color::Rgb;
use crate::draft::Draft;
use crate::knob;
use crate::knob::herd::{Stance, Turned};
use crate::pixel::{Dab, Inking, Painters, Technique};
use crate::render::{Method, Renderer, Stop};
use crate::view::{Angles, PixelBox};

/// The share of a subject for which its knob file has no rule.
const USUAL_SHARE: f32 = 100.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Cast {
    pub drafts: Vec<Draft>,
    /// In place of what the knob files say, for the first so many.
    pub shares: Vec<f32>,
    pub inking: Inking,
}

/// Which of the cast an animal is, and how it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Role {
    pub member: usize,
    pub stance: Stance,
    pub yaw_deg: i32,
    pub phase_percent: u32,
}

/// A sprite in its colours. Pixels are counted from its feet.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    pub technique: Technique,
    pub body: Vec<(IVec2, Rgb)>,
    pub shadow: Vec<IVec2>,
}

impl Cast {
    pub(super) fn kinds(&self) -> Vec<Kind> {
        let kind = |(index, draft): (usize, &Draft)| {
            let holds = |wanted: &Turned| {
                let knob = knob::find(&draft.figure.knobs, &wanted.knob)
                    .and_then(|it| draft.knobs().nth(it));
                knob.is_some_and(|(knob, value)| {
                    knob.kind.accept(&wanted.value).is_ok_and(|it| it == *value)
                })
            };
            let rule = draft.figure.herd.mix.iter().find(|rule| rule.when.iter().all(holds));
            let share =
                self.shares.get(index).copied().or(rule.map(|it| it.share)).unwrap_or(USUAL_SHARE);
            Kind { share, beside_m: rule.and_then(|it| it.beside_m).map(|it| it.min(50.0)) }
        };
        self.drafts.iter().enumerate().map(kind).collect()
    }

    pub fn stamp(
        &self,
        renderer: &mut Renderer,
        painters: &mut Painters,
        role: Role,
        level: u32,
    ) -> Result<Stamp, Stop> {
        let own = &self.drafts[role.member];
        let mut values = own.values();
        for turned in own.figure.herd.stance(role.stance) {
            own.figure.set(&mut values, &turned.knob, Some(turned.value.clone()));
        }
        // Every stance takes its colours from the subject itself, so that a herd has few.
        let colors = painters.of(renderer, Method::Live, own)?.colors();
        let painter = painters.of(renderer, Method::Live, &Draft::new(&own.figure, &values))?;
        painter.agree_with(&colors);
        let angles = Angles { yaw_deg: role.yaw_deg as f32, ..self.inking.angles };
        let inking = Inking { angles, phase: role.phase_percent as f32 / 100.0, ..self.inking };
        let sprite = painter.paint(renderer, &inking, px_per_m(level) as f32)?;
        let palette = painter.palette(inking.light);
        let body: Vec<_> =
            sprite.dabs().filter_map(|(at, dab)| Some((at, palette.color(dab)?))).collect();
        let mut shadow: Vec<_> =
            sprite.dabs().filter(|it| it.1 == Dab::Shadow).map(|it| it.0).collect();
        if shadow.is_empty() && sprite.technique != Technique::Dot {
            shadow.extend(sprite.extent().into_iter().flat_map(oval_under));
        }
        Ok(Stamp { technique: sprite.technique, body, shadow })
    }
}

impl Stamp {
    /// A stand-in for the same animal on a level so many finer, or if that is negative, coarser.
    pub fn enlarged(&self, levels: i32) -> Self {
        let block = |at: IVec2| match u32::try_from(levels) {
            Ok(up) => PixelBox { min: at << up, max: (at + 1) << up }.points(),
            Err(_) => PixelBox::at(at >> -levels, glam::UVec2::ONE).points(),
        };
        Self {
            technique: self.technique,
            body: self
                .body
                .iter()
                .flat_map(|&(at, color)| block(at).map(move |at| (at, color)))
                .collect(),
            shadow: self.shadow.iter().flat_map(|&at| block(at)).collect(),
        }
    }
}

/// A flat oval round the feet, a little to the right, away from the sun.
fn oval_under(extent: PixelBox) -> impl Iterator<Item = IVec2> {
    let width = extent.size_px().x as f32;
    let radii = glam::Vec2::new(0.42 * width + 0.3, (0.07 * width).max(0.6));
    let middle = glam::Vec2::new(
        (extent.min.x + extent.max.x) as f32 / 4.0 + 0.06 * width,
        if width < 12.0 { 0.3 } else { -0.2 },
    );
    let around = PixelBox {
        min: (middle - radii).floor().as_ivec2(),
        max: (middle + radii).ceil().as_ivec2(),
    };
    around
        .points()
        .filter(move |at| ((at.as_vec2() + 0.5 - middle) / radii).length_squared() <= 1.0)
}
