//! Each material's tints, and their six-step ramps under a light.

use glam::Vec3;

use super::tints;
use crate::color::Rgb;
use crate::draft::Draft;
use crate::knob::Value;
use crate::limits;
use crate::picture::Picture;
use crate::view::Light;

pub const STEPS: u8 = 6;
/// The darkest and the lightest step, as shares of the material's Oklab lightness.
const DARKEST: f32 = 0.6;
const LIGHTEST: f32 = 1.3;
const OUTLINE_LIGHTNESS: f32 = 0.2;
const CLAY: Rgb = Rgb([188, 173, 160]);
/// Two means of one material that are this near, in Oklab, differ only by pose.
const SAME_OKLAB: f32 = 0.04;

/// One of a material's tints, of which 0 is the commonest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Paint {
    pub material: u8,
    pub tint: u8,
}

/// One pixel of a sprite. A `Rim` is the sun on a top edge. A `Shadow` darkens the ground; a file
/// has no ground, so there it is clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dab {
    Clear,
    Shadow,
    Ink { paint: Paint, step: u8 },
    Rim { material: u8 },
    Outline,
}

impl Dab {
    pub fn material(self) -> Option<u8> {
        match self {
            Self::Ink { paint: Paint { material, .. }, .. } | Self::Rim { material } => {
                Some(material)
            }
            Self::Clear | Self::Shadow | Self::Outline => None,
        }
    }

    pub fn is_opaque(self) -> bool {
        !matches!(self, Self::Clear | Self::Shadow)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Swatch {
    pub color: Rgb,
    pub name: String,
}

/// The materials of one draft, in no light yet.
#[derive(Clone, Debug)]
pub struct Paints(Vec<Material>);

#[derive(Clone, Debug)]
struct Material {
    name: String,
    letter: char,
    /// Empty until it has been seen.
    tints: Vec<Rgb>,
    /// Theirs, as `tints::place` gives them.
    places: Vec<Vec3>,
    flat: bool,
}

impl Material {
    fn set_tints(&mut self, tints: Vec<Rgb>) {
        (self.places, self.tints) = (tints.iter().copied().map(tints::place).collect(), tints);
    }
}

/// The ramps of one draft under one light.
#[derive(Clone, Debug)]
pub struct Palette {
    paints: Paints,
    /// For each material, those of its tints.
    ramps: Vec<Vec<[Rgb; STEPS as usize]>>,
    rim: Rgb,
    outline: Rgb,
}

impl Paints {
    pub fn declared_by(draft: &Draft) -> Self {
        let declared = &draft.figure.materials;
        let chosen: Vec<char> = declared.iter().filter_map(|material| material.letter).collect();
        let mut spare =
            ('a'..='z').chain('A'..='Z').chain('0'..='9').filter(|letter| !chosen.contains(letter));
        let color_of = |written: &str| match draft.value(written) {
            Some(Value::Color(color)) => Some(*color),
            _ => written.parse().ok(),
        };
        let paint = |index: usize| {
            let material = declared.get(index);
            let color = material.and_then(|own| own.color.as_deref()).and_then(color_of);
            let name = material.map_or_else(|| format!("material {index}"), |own| own.name.clone());
            let letter = material.and_then(|own| own.letter).or_else(|| spare.next());
            let flat = material.is_some_and(|own| own.flat);
            let (tints, places) =
                color.map(|color| (color, tints::place(color))).into_iter().unzip();
            Material { name, letter: letter.unwrap_or('?'), tints, places, flat }
        };
        Self((0..limits::MATERIALS).map(paint).collect())
    }

    pub fn knows(&self, material: u8) -> bool {
        self.0.get(usize::from(material)).is_none_or(|it| !it.tints.is_empty())
    }

    fn color(&self, paint: Paint) -> Rgb {
        let tints = &self.0[usize::from(paint.material)].tints;
        tints.get(usize::from(paint.tint)).copied().unwrap_or(CLAY)
    }

    pub fn nearest(&self, material: u8, color: Rgb) -> Paint {
        let tint = match &self.0[usize::from(material)].places[..] {
            [] | [_] => 0,
            places => tints::nearest(places, tints::place(color)),
        };
        Paint { material, tint: tint as u8 }
    }

    /// The same, but a colour that is like none of the tints becomes one, if there is room.
    pub fn dyed(&mut self, material: u8, color: Rgb) -> Paint {
        let own = &mut self.0[usize::from(material)];
        let is_new =
            own.places.iter().all(|it| it.distance(tints::place(color)) > 0.5 * tints::APART);
        if is_new && own.tints.len() < 2 * tints::MOST {
            own.set_tints([&own.tints[..], &[color]].concat());
        }
        self.nearest(material, color)
    }

    /// Gives each material that has no tints yet those that it has in these pictures of swatches.
    /// Returns the commonest material.
    pub fn learn(&mut self, swatches: &[&Picture]) -> u8 {
        let mut seen = vec![Vec::new(); limits::MATERIALS];
        for pixel in swatches.iter().flat_map(|picture| picture.pixels()) {
            let material = usize::from(pixel.alpha).checked_sub(1);
            if let Some(colors) = material.and_then(|index| seen.get_mut(index)) {
                colors.push(pixel.color);
            }
        }
        for (own, colors) in self.0.iter_mut().zip(&seen).filter(|it| it.0.tints.is_empty()) {
            own.set_tints(tints::of(colors));
        }
        (0..).zip(seen).max_by_key(|(_, colors)| colors.len()).map_or(0, |(material, _)| material)
    }

    /// Takes `other`'s tints where they are nearly the same, so that one sheet has one palette.
    pub fn agree_with(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0).filter(|it| it.0.name == it.1.name) {
            let like = |color: Rgb| {
                let near = *other.tints.get(tints::nearest(&other.places, tints::place(color)))?;
                (near.oklab().distance(color.oklab()) < SAME_OKLAB).then_some(near)
            };
            let mut agreed = Vec::from_iter(own.tints.iter().map(|&it| like(it).unwrap_or(it)));
            if agreed.is_empty() {
                agreed.clone_from(&other.tints);
            }
            own.set_tints(agreed);
        }
    }

    /// Where a surface falls on its ramp, from 0 to 5, given the cube root of its lit luminance.
    pub fn step_of(&self, paint: Paint, tone: f32) -> f32 {
        let own = self.color(paint).luminance().max(1e-4).cbrt();
        ((tone / own - DARKEST) / (lightest(own) - DARKEST)).clamp(0.0, 1.0) * f32::from(STEPS - 1)
    }

    /// In a white light.
    pub fn seen_oklab(&self, paint: Paint, step: f32) -> Vec3 {
        on_ramp(self.color(paint).oklab(), step / f32::from(STEPS - 1))
    }

    pub fn under(&self, light: Light) -> Palette {
        let ramps = |material: &Material| {
            let tints = if material.tints.is_empty() { &[CLAY][..] } else { &material.tints };
            let ramp = |&it| if material.flat { [it; STEPS as usize] } else { ramp(it, light) };
            tints.iter().map(ramp).collect()
        };
        Palette {
            paints: self.clone(),
            ramps: self.0.iter().map(ramps).collect(),
            rim: light.day().sun,
            outline: light.tinted(Vec3::X * OUTLINE_LIGHTNESS, 0.0),
        }
    }
}

fn on_ramp(own_oklab: Vec3, share: f32) -> Vec3 {
    own_oklab * (DARKEST + (lightest(own_oklab.x) - DARKEST) * share)
}

/// A pale material's ramp stops short of white.
fn lightest(own_lightness: f32) -> f32 {
    LIGHTEST.min(0.98 / own_lightness.max(0.01))
}

fn ramp(color: Rgb, light: Light) -> [Rgb; STEPS as usize] {
    let own = color.oklab();
    std::array::from_fn(|step| {
        let share = step as f32 / f32::from(STEPS - 1);
        light.tinted(on_ramp(own, share), share)
    })
}

impl Palette {
    fn ramp(&self, paint: Paint) -> &[Rgb] {
        let ramps = &self.ramps[usize::from(paint.material)];
        ramps.get(usize::from(paint.tint)).unwrap_or(&ramps[0])
    }

    pub fn color(&self, dab: Dab) -> Option<Rgb> {
        match dab {
            Dab::Ink { paint, step } => Some(self.ramp(paint)[usize::from(step)]),
            Dab::Outline => Some(self.outline),
            Dab::Rim { .. } => Some(self.rim),
            Dab::Clear | Dab::Shadow => None,
        }
    }

    pub fn letter(&self, material: u8) -> char {
        self.paints.0[usize::from(material)].letter
    }

    pub fn name(&self, material: u8) -> &str {
        &self.paints.0[usize::from(material)].name
    }

    /// What a palette file needs for this dab: its whole ramp, so that an artist can paint on.
    pub fn swatches(&self, dab: Dab) -> Vec<Swatch> {
        match dab {
            Dab::Ink { paint, .. } => {
                let name = self.name(paint.material).to_string() + &"'".repeat(paint.tint.into());
                let named = |(step, &color)| Swatch { color, name: format!("{name} {step}") };
                self.ramp(paint).iter().enumerate().map(named).collect()
            }
            Dab::Outline => vec![Swatch { color: self.outline, name: "outline".into() }],
            Dab::Rim { .. } => vec![Swatch { color: self.rim, name: "sun".into() }],
            Dab::Clear | Dab::Shadow => Vec::new(),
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
                let lightness = ramp(color, light).map(|step| step.oklab().x);
                assert!(lightness.is_sorted_by(|a, b| a < b), "{color} in {light:?}");
            }
        }
        let [shade, .., lit] = ramp(Rgb([150; 3]), Light::Golden).map(|step| step.0);
        assert!(shade[2] > shade[0] && lit[0] > lit[2]);
    }
}
