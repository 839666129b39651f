//! The members of a herd, and their sprites.

use glam::{IVec2, Vec2};

use super::herd::{HerdSpec, MemberRule, Role};
use super::px_per_m;
use crate::color::Rgb;
use crate::draft::Draft;
use crate::knob;
use crate::pixel::{SpriteMakerCache, SpriteOptions, SpritePixel, Technique};
use crate::render::{Method, Renderer, Stop};
use crate::view::{Angles, MeadowSettings, PixelBox};

/// A member's share of the herd if its knob file has no rule for it. Shares are relative weights.
const DEFAULT_SHARE: f32 = 100.0;

/// The subjects that a herd is made of, and how they are painted.
#[derive(Clone, Debug, PartialEq)]
pub struct HerdMembers {
    pub drafts: Vec<Draft>,
    /// Shares of the herd for the first members, which override their knob files'.
    pub shares: Vec<f32>,
    pub sprite_options: SpriteOptions,
}

/// A sprite in its colours. Pixels are counted from its feet.
#[derive(Clone, Debug, PartialEq)]
pub struct AnimalSprite {
    pub technique: Technique,
    pub body: Vec<(IVec2, Rgb)>,
    pub shadow: Vec<IVec2>,
}

impl HerdMembers {
    /// Gathers what the layout needs. A mixed herd takes its first member's spacing.
    pub(super) fn spec(&self, settings: &MeadowSettings) -> HerdSpec {
        let member_rule = |(index, draft): (usize, &Draft)| {
            let is_met = |wanted: &knob::KnobEntry| {
                let found = knob::find(&draft.figure.knobs, &wanted.name).map(|at| draft.knob(at));
                found.is_some_and(|(knob, value)| {
                    knob.kind.accept(&wanted.value).is_ok_and(|wanted| wanted == *value)
                })
            };
            let mix = &draft.figure.settings.herd.mix;
            let rule = mix.iter().find(|rule| rule.when.iter().all(is_met));
            let share = self.shares.get(index).copied().or(rule.map(|rule| rule.share));
            let beside_m = rule.and_then(|rule| Some(rule.beside_m?.min(50.0)));
            MemberRule { share: share.unwrap_or(DEFAULT_SHARE), beside_m }
        };
        let rules = self.drafts.iter().enumerate().map(member_rule).collect();
        let (first, formation) = (self.drafts.first(), settings.herd);
        let stated_m = first.and_then(|first| first.figure.settings.herd.spacing_m(formation));
        let spacing_m = stated_m.unwrap_or(formation.default_spacing_m());
        HerdSpec { rules, formation, spacing_m, count: settings.count }
    }

    /// Paints the sprite of one role at the scale of one level.
    pub fn paint_sprite(
        &self,
        renderer: &mut Renderer,
        makers: &mut SpriteMakerCache,
        role: Role,
        level: u32,
    ) -> Result<AnimalSprite, Stop> {
        let own = &self.drafts[role.member];
        let mut values = own.values();
        for entry in own.figure.settings.herd.stance(role.stance) {
            own.figure.set(&mut values, &entry.name, Some(entry.value.clone()));
        }
        // Every stance takes its colours from the subject itself, so that a herd has a small
        // palette.
        let tints = makers.for_draft(renderer, Method::Live, own)?.tints();
        let maker = makers.for_draft(renderer, Method::Live, &Draft::new(&own.figure, &values))?;
        maker.adopt_tints(&tints);
        let angles = Angles { yaw_deg: role.yaw_deg as f32, ..self.sprite_options.angles };
        let options = SpriteOptions {
            angles,
            phase: role.phase_percent as f32 / 100.0,
            ..self.sprite_options
        };
        let sprite = maker.paint(renderer, &options, px_per_m(level) as f32)?;
        let palette = maker.palette(options.light);
        let body: Vec<_> =
            sprite.pixels().filter_map(|(at, pixel)| Some((at, palette.color(pixel)?))).collect();
        let shaded =
            sprite.pixels().filter_map(|(at, pixel)| (pixel == SpritePixel::Shadow).then_some(at));
        let mut shadow: Vec<_> = shaded.collect();
        if shadow.is_empty() && sprite.technique != Technique::Dot {
            shadow.extend(sprite.extent().into_iter().flat_map(oval_under));
        }
        Ok(AnimalSprite { technique: sprite.technique, body, shadow })
    }
}

impl AnimalSprite {
    /// Rescales the sprite by 2^`levels`, to stand in until that level's own is painted. A negative
    /// `levels` shrinks it.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn enlarged(&self, levels: i32) -> Self {
        let block = |at: IVec2| match u32::try_from(levels) {
            Ok(up) => PixelBox { min: at << up, max: (at + 1) << up }.points(),
            Err(_) => PixelBox::at(at >> -levels, glam::UVec2::ONE).points(),
        };
        let body = self.body.iter().flat_map(|&(at, color)| block(at).map(move |at| (at, color)));
        let shadow = self.shadow.iter().flat_map(|&at| block(at)).collect();
        Self { technique: self.technique, body: body.collect(), shadow }
    }
}

/// Returns a shadow for a sprite that has none: a flat oval round the feet, a little to the right,
/// away from the sun.
fn oval_under(extent: PixelBox) -> impl Iterator<Item = IVec2> {
    let width = extent.size_px().x as f32;
    let radii = Vec2::new(0.42 * width + 0.3, (0.07 * width).max(0.6));
    let x = (extent.min.x + extent.max.x) as f32 / 4.0 + 0.06 * width;
    let middle = Vec2::new(x, if width < 12.0 { 0.3 } else { -0.2 });
    let [min, max] = [(middle - radii).floor(), (middle + radii).ceil()].map(|end| end.as_ivec2());
    let is_inside =
        move |at: &IVec2| ((at.as_vec2() + 0.5 - middle) / radii).length_squared() <= 1.0;
    PixelBox { min, max }.points().filter(is_inside)
}
