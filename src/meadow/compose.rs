//! Composes one view of the meadow: the ground, then all shadows, then the animals from far to
//! near.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};

use super::herd::{Animal, HerdSpec};
use super::pyramid::pixel_of;
use super::site::{HerdSite, SPRITE_REACH_PX, is_nudge_target};
use super::{AnimalSprite, HerdMembers, LevelWindow, PaintedTerrain, Role};
use crate::color::Rgb;
use crate::picture::{Picture, Pixel};
use crate::pixel::{SHADOW_SHARE, Swatch, Technique};
use crate::view::{Light, MeadowSettings, PixelBox};

/// Past this many, the laid-out herds are all dropped, and laid out again as they are needed.
const HERDS_KEPT: usize = 2048;

/// The painted ground, with the herds that have been laid out on it.
pub struct MeadowScene {
    pub land: PaintedTerrain,
    /// What `herds` were laid out from.
    spec: Option<HerdSpec>,
    herds: HashMap<HerdSite, Vec<Animal>>,
}

/// An animal with its sprite, on one level.
pub struct PlacedAnimal {
    /// The grid point of its herd's site.
    pub herd: IVec2,
    pub place_m: DVec2,
    pub role: Role,
    /// Where it stands in the level's pixels, after any nudge.
    pub feet_px: IVec2,
    pub sprite: Arc<AnimalSprite>,
}

impl PlacedAnimal {
    pub fn is_in(&self, window: LevelWindow) -> bool {
        self.sprite.body.iter().any(|(at, _)| window.area.index_of(self.feet_px + at).is_some())
    }
}

impl MeadowScene {
    pub fn new(land: PaintedTerrain) -> Self {
        Self { land, spec: None, herds: HashMap::new() }
    }

    /// Lays out each herd near the view whose ground has been painted. Returns the roles that need
    /// sprites, with those in view first.
    pub fn lay_out_herds(
        &mut self,
        window: LevelWindow,
        members: &HerdMembers,
        settings: &MeadowSettings,
    ) -> Vec<Role> {
        let spec = members.spec(settings);
        if self.spec.as_ref() != Some(&spec) || self.herds.len() > HERDS_KEPT {
            self.herds.clear();
        }
        for site in HerdSite::all_near(window) {
            if !self.herds.contains_key(&site) {
                self.herds.extend(spec.animals(site, &self.land).map(|herd| (site, herd)));
            }
        }
        self.spec = Some(spec);
        let all = || self.herds_in(window).flat_map(|(_, herd)| herd);
        let is_seen = |animal: &&Animal| {
            window.area.grown(30).index_of(pixel_of(animal.place_m, window.level)).is_some()
        };
        let mut known = HashSet::new();
        let roles = all().filter(is_seen).chain(all()).map(|animal| animal.role);
        roles.filter(|role| known.insert(*role)).collect()
    }

    fn herds_in(&self, window: LevelWindow) -> impl Iterator<Item = (HerdSite, &Vec<Animal>)> {
        let near = window.area.grown(SPRITE_REACH_PX);
        let is_near =
            move |animal: &Animal| near.index_of(pixel_of(animal.place_m, window.level)).is_some();
        let herds =
            HerdSite::all_near(window).filter_map(|site| Some((site, self.herds.get(&site)?)));
        herds.filter(move |(_, herd)| herd.iter().any(is_near))
    }

    /// Returns the animals whose sprites are ready, far to near. Dots are nudged until none touch.
    pub fn place_animals(
        &self,
        window: LevelWindow,
        sprite_of: &dyn Fn(Role) -> Option<Arc<AnimalSprite>>,
    ) -> Vec<PlacedAnimal> {
        let mut all = Vec::new();
        for (site, herd) in self.herds_in(window) {
            let place = |&Animal { place_m, role }| {
                let feet_px = pixel_of(place_m, window.level);
                Some(PlacedAnimal {
                    herd: site.0,
                    place_m,
                    role,
                    feet_px,
                    sprite: sprite_of(role)?,
                })
            };
            let mut herd: Vec<PlacedAnimal> = herd.iter().filter_map(place).collect();
            nudge_apart(&mut herd);
            all.extend(herd);
        }
        all.sort_by_key(|animal| animal.feet_px.y);
        all
    }

    /// Returns the ground's colours, and then each of them in shadow.
    pub fn swatches(&self, light: Light) -> Vec<Swatch> {
        let lit = self.land.terrain.ground.swatches(self.land.terrain.season, light);
        let shaded = |swatch: &Swatch| Swatch {
            color: Rgb(swatch.color.0.map(|part| (f32::from(part) * SHADOW_SHARE) as u8)),
            name: format!("{} in shadow", swatch.name),
        };
        lit.iter().cloned().chain(lit.iter().map(shaded)).collect()
    }

    /// Draws the view. With `fades`, newly painted chunks are dithered in over the coarser ones
    /// that stood in for them.
    pub fn picture(
        &self,
        window: LevelWindow,
        animals: &[PlacedAnimal],
        light: Light,
        fades: bool,
    ) -> Picture {
        let colors = Vec::from_iter(self.swatches(light).iter().map(|it| Pixel::opaque(it.color)));
        let indices = self.land.indices(window, fades);
        let mut picture = Picture::filled(window.area.size_px(), Pixel::CLEAR);
        let pixels = picture.pixels_mut();
        pixels.iter_mut().zip(&indices).for_each(|(pixel, &at)| *pixel = colors[usize::from(at)]);
        for PlacedAnimal { feet_px, sprite: stamp, .. } in animals {
            for place in stamp.shadow.iter().filter_map(|at| window.area.index_of(feet_px + at)) {
                pixels[place] = colors[colors.len() / 2 + usize::from(indices[place])];
            }
        }
        for PlacedAnimal { feet_px, sprite: stamp, .. } in animals {
            for (at, color) in &stamp.body {
                picture.put(feet_px + at - window.area.min, Pixel::opaque(*color));
            }
        }
        picture
    }
}

/// Moves each dot to the nearest place where it touches no other animal, even diagonally.
fn nudge_apart(herd: &mut [PlacedAnimal]) {
    let is_dot = |animal: &PlacedAnimal| animal.sprite.technique == Technique::Dot;
    if !herd.iter().any(is_dot) {
        return;
    }
    herd.sort_by_key(is_dot);
    let mut taken: HashSet<IVec2> = HashSet::new();
    for animal in herd {
        let is_free = |feet_px: &IVec2| {
            animal.sprite.body.iter().all(|(at, _)| !taken.contains(&(feet_px + at)))
        };
        if is_dot(animal) {
            let places = NUDGES.iter().map(|nudge| animal.feet_px + nudge);
            let mut targets = places.filter(|&at| at == animal.feet_px || is_nudge_target(at));
            animal.feet_px = targets.find(is_free).unwrap_or(animal.feet_px);
        }
        let halo = |(at, _): &(IVec2, Rgb)| {
            PixelBox::at(animal.feet_px + at, UVec2::ONE).grown(1).points()
        };
        taken.extend(animal.sprite.body.iter().flat_map(halo));
    }
}

/// The offsets that a dot tries, nearest first. They leave room for the largest herd on one pixel.
static NUDGES: std::sync::LazyLock<Vec<IVec2>> = std::sync::LazyLock::new(|| {
    let mut nudges = Vec::from_iter(PixelBox::at(IVec2::ZERO, UVec2::ONE).grown(45).points());
    nudges.sort_by_key(|nudge| nudge.length_squared());
    nudges
});
