//! Each material's tints, and their six-step ramps under a light.

use glam::Vec3;

use super::quantize::{self, to_point};
use crate::color::Rgb;
use crate::draft::Draft;
use crate::knob::Value;
use crate::limits;
use crate::picture::Picture;
use crate::view::Light;

pub const STEPS: u8 = 6;
/// The darkest and the lightest step, as shares of the tint's Oklab lightness.
const DARKEST: f32 = 0.6;
const LIGHTEST: f32 = 1.3;
const OUTLINE_LIGHTNESS: f32 = 0.2;
/// The tint of a material that has not been seen yet.
const FALLBACK_TINT: Rgb = Rgb([188, 173, 160]);
/// Two tints of one material that are this near in Oklab differ only by the pose they were seen in.
const SAME_OKLAB: f32 = 0.04;

/// Names a ramp by its material and its tint. Tint 0 is the material's commonest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RampId {
    pub material: u8,
    pub tint: u8,
}

/// One pixel of a sprite, before a light gives it a colour. A `Rim` is the sun on a top edge. A
/// `Shadow` darkens the ground; a file has no ground, so there it is clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpritePixel {
    Clear,
    Shadow,
    Shade { ramp: RampId, step: u8 },
    Rim { material: u8 },
    Outline,
}

impl SpritePixel {
    pub fn material(self) -> Option<u8> {
        match self {
            Self::Shade { ramp, .. } => Some(ramp.material),
            Self::Rim { material } => Some(material),
            Self::Clear | Self::Shadow | Self::Outline => None,
        }
    }

    pub fn is_opaque(self) -> bool {
        !matches!(self, Self::Clear | Self::Shadow)
    }
}

/// A named colour in a palette file.
#[derive(Clone, Debug, PartialEq)]
pub struct Swatch {
    pub color: Rgb,
    pub name: String,
}

/// The tints of each of one draft's materials, which do not depend on the light.
#[derive(Clone, Debug)]
pub struct TintTable(Vec<MaterialTints>);

#[derive(Clone, Debug)]
struct MaterialTints {
    name: String,
    /// The character that stands for the material when a sprite is printed as text.
    letter: char,
    /// The tints, of which there are none until the material has been seen or given a colour.
    tints: Vec<Rgb>,
    /// Each tint as `quantize::to_point` gives it.
    points: Vec<Vec3>,
    /// Whether every step of a ramp is the tint itself.
    flat: bool,
}

impl MaterialTints {
    fn set_tints(&mut self, tints: Vec<Rgb>) {
        self.points = tints.iter().copied().map(to_point).collect();
        self.tints = tints;
    }
}

/// The ramps of one draft under one light.
#[derive(Clone, Debug)]
pub struct Palette {
    tints: TintTable,
    /// The ramps, by material and then by tint.
    ramps: Vec<Vec<[Rgb; STEPS as usize]>>,
    rim: Rgb,
    outline: Rgb,
}

impl TintTable {
    /// Starts with the names, letters and fixed colours that the draft's knob file declares.
    pub fn declared_by(draft: &Draft) -> Self {
        let declared = &draft.figure.materials;
        let chosen: Vec<char> = declared.iter().filter_map(|material| material.letter).collect();
        let mut spare =
            ('a'..='z').chain('A'..='Z').chain('0'..='9').filter(|letter| !chosen.contains(letter));
        let color_of = |written: &str| match draft.value(written) {
            Some(Value::Color(color)) => Some(*color),
            _ => written.parse().ok(),
        };
        let declare = |index: usize| {
            let material = declared.get(index);
            let color = material.and_then(|own| own.color.as_deref()).and_then(color_of);
            let name = material.map_or_else(|| format!("material {index}"), |own| own.name.clone());
            let letter = material.and_then(|own| own.letter).or_else(|| spare.next());
            let flat = material.is_some_and(|own| own.flat);
            let (tints, points) = color.map(|it| (it, to_point(it))).into_iter().unzip();
            MaterialTints { name, letter: letter.unwrap_or('?'), tints, points, flat }
        };
        Self((0..limits::MATERIALS).map(declare).collect())
    }

    /// Whether there is nothing to learn about `material`: it has its tints, or it does not exist.
    pub fn knows(&self, material: u8) -> bool {
        self.0.get(usize::from(material)).is_none_or(|it| !it.tints.is_empty())
    }

    fn color(&self, ramp: RampId) -> Rgb {
        let tints = &self.0[usize::from(ramp.material)].tints;
        tints.get(usize::from(ramp.tint)).copied().unwrap_or(FALLBACK_TINT)
    }

    /// Returns the material's ramp whose tint is nearest to `color`.
    pub fn nearest(&self, material: u8, color: Rgb) -> RampId {
        let tint = match &self.0[usize::from(material)].points[..] {
            [] | [_] => 0,
            points => quantize::nearest(points, to_point(color)),
        };
        RampId { material, tint: tint as u8 }
    }

    /// Like `nearest`, but first adds `color` as a tint if it is unlike them all and there is room.
    pub fn nearest_or_add(&mut self, material: u8, color: Rgb) -> RampId {
        let own = &mut self.0[usize::from(material)];
        let point = to_point(color);
        let is_new = own.points.iter().all(|it| it.distance(point) > 0.5 * quantize::DISTINCT);
        if is_new && own.tints.len() < 2 * quantize::MOST_TINTS {
            own.set_tints([&own.tints[..], &[color]].concat());
        }
        self.nearest(material, color)
    }

    /// Finds tints for each material that has none yet, in pictures whose pixels hold the painter's
    /// colour and, as alpha, one more than the material. Returns the commonest material.
    pub fn learn(&mut self, pictures: &[&Picture]) -> u8 {
        let mut seen = vec![Vec::new(); limits::MATERIALS];
        for pixel in pictures.iter().flat_map(|picture| picture.pixels()) {
            let material = usize::from(pixel.alpha).checked_sub(1);
            if let Some(colors) = material.and_then(|index| seen.get_mut(index)) {
                colors.push(pixel.color);
            }
        }
        for (own, colors) in self.0.iter_mut().zip(&seen).filter(|it| it.0.tints.is_empty()) {
            own.set_tints(quantize::find_tints(colors));
        }
        (0..).zip(seen).max_by_key(|(_, colors)| colors.len()).map_or(0, |(material, _)| material)
    }

    /// Takes `other`'s tints where they are nearly the same, so that one sheet has one palette.
    pub fn adopt(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0).filter(|it| it.0.name == it.1.name) {
            let like = |color: Rgb| {
                let near = *other.tints.get(quantize::nearest(&other.points, to_point(color)))?;
                (near.oklab().distance(color.oklab()) < SAME_OKLAB).then_some(near)
            };
            let mut shared = Vec::from_iter(own.tints.iter().map(|&it| like(it).unwrap_or(it)));
            if shared.is_empty() {
                shared.clone_from(&other.tints);
            }
            own.set_tints(shared);
        }
    }

    /// Returns where a surface falls on its ramp, from 0 to 5. `tone` is the cube root of its lit
    /// luminance, which is about its Oklab lightness.
    pub fn step_for(&self, ramp: RampId, tone: f32) -> f32 {
        let own = self.color(ramp).luminance().max(1e-4).cbrt();
        ((tone / own - DARKEST) / (lightest(own) - DARKEST)).clamp(0.0, 1.0) * f32::from(STEPS - 1)
    }

    /// Returns the colour of a step in white light.
    pub fn step_oklab(&self, ramp: RampId, step: f32) -> Vec3 {
        on_ramp(self.color(ramp).oklab(), step / f32::from(STEPS - 1))
    }

    /// Returns the ramps under `light`.
    pub fn under(&self, light: Light) -> Palette {
        let ramps = |material: &MaterialTints| {
            let tints =
                if material.tints.is_empty() { &[FALLBACK_TINT][..] } else { &material.tints };
            let ramp =
                |&it| if material.flat { [it; STEPS as usize] } else { make_ramp(it, light) };
            tints.iter().map(ramp).collect()
        };
        Palette {
            tints: self.clone(),
            ramps: self.0.iter().map(ramps).collect(),
            rim: light.preset().sun,
            outline: light.tinted(Vec3::X * OUTLINE_LIGHTNESS, 0.0),
        }
    }
}

/// Returns the shade of a tint at `share` of the way from its darkest step to its lightest.
fn on_ramp(own_oklab: Vec3, share: f32) -> Vec3 {
    own_oklab * (DARKEST + (lightest(own_oklab.x) - DARKEST) * share)
}

/// Returns the lightest step as a share of the tint's lightness. It stops short of white.
fn lightest(own_lightness: f32) -> f32 {
    LIGHTEST.min(0.98 / own_lightness.max(0.01))
}

fn make_ramp(color: Rgb, light: Light) -> [Rgb; STEPS as usize] {
    let own = color.oklab();
    std::array::from_fn(|step| {
        let share = step as f32 / f32::from(STEPS - 1);
        light.tinted(on_ramp(own, share), share)
    })
}

impl Palette {
    fn steps(&self, ramp: RampId) -> &[Rgb] {
        let ramps = &self.ramps[usize::from(ramp.material)];
        ramps.get(usize::from(ramp.tint)).unwrap_or(&ramps[0])
    }

    pub fn color(&self, pixel: SpritePixel) -> Option<Rgb> {
        match pixel {
            SpritePixel::Shade { ramp, step } => Some(self.steps(ramp)[usize::from(step)]),
            SpritePixel::Outline => Some(self.outline),
            SpritePixel::Rim { .. } => Some(self.rim),
            SpritePixel::Clear | SpritePixel::Shadow => None,
        }
    }

    pub fn letter(&self, material: u8) -> char {
        self.tints.0[usize::from(material)].letter
    }

    pub fn name(&self, material: u8) -> &str {
        &self.tints.0[usize::from(material)].name
    }

    /// Returns what a palette file lists for this pixel: its whole ramp, to paint with.
    pub fn swatches(&self, pixel: SpritePixel) -> Vec<Swatch> {
        match pixel {
            SpritePixel::Shade { ramp, .. } => {
                let name = self.name(ramp.material).to_string() + &"'".repeat(ramp.tint.into());
                let named = |(step, &color)| Swatch { color, name: format!("{name} {step}") };
                self.steps(ramp).iter().enumerate().map(named).collect()
            }
            SpritePixel::Outline => vec![Swatch { color: self.outline, name: "outline".into() }],
            SpritePixel::Rim { .. } => vec![Swatch { color: self.rim, name: "sun".into() }],
            SpritePixel::Clear | SpritePixel::Shadow => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    #[test]
    fn every_ramp_rises_and_a_grey_one_runs_from_the_sky_to_the_sun() {
        for &light in Light::VARIANTS {
            for color in [Rgb([40, 28, 22]), Rgb([200, 40, 40]), Rgb([255; 3])] {
                let lightness = make_ramp(color, light).map(|step| step.oklab().x);
                assert!(lightness.is_sorted_by(|a, b| a < b), "{color} in {light:?}");
            }
        }
        let [shade, .., lit] = make_ramp(Rgb([150; 3]), Light::Golden).map(|step| step.0);
        assert!(shade[2] > shade[0] && lit[0] > lit[2]);
    }
}
