//! Lays out one herd: where each animal stands, and how. The numbers for the headings come from the
//! deer and elk study in graunked/artschool.

use glam::{DVec2, Vec2};

use super::PaintedTerrain;
use super::pyramid::pixel_of;
use super::site::{HerdSite, REACH_M, SplitMix64};
use crate::knob::herd::{Formation, Spacing, Stance};

/// A herd in single file that would be longer than this closes up, to stay within reach of its
/// site.
const LONGEST_FILE_M: f32 = 1400.0;
/// The number of random places that are tried for each animal.
const TRIES: u32 = 120;
/// Moving animals are shown at this many phases of their stride.
const STRIDE_PHASES: u32 = 4;

/// Which member an animal is, and how it stands. It decides the animal's sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Role {
    pub member: usize,
    pub stance: Stance,
    pub yaw_deg: i32,
    pub phase_percent: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Animal {
    pub place_m: DVec2,
    pub role: Role,
}

/// What the layout needs to know about one member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MemberRule {
    /// The member's share of the herd, as a weight relative to the other members'.
    pub share: f32,
    /// If set, the member keeps this far beside an adult, as a calf does.
    pub beside_m: Option<f32>,
}

/// Everything that decides a herd's layout, apart from its site and the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct HerdSpec {
    pub rules: Vec<MemberRule>,
    pub formation: Formation,
    pub spacing_m: Spacing,
    pub count: u32,
}

impl HerdSpec {
    /// Returns `None` until the site's ground has been painted.
    pub fn animals(&self, site: HerdSite, land: &PaintedTerrain) -> Option<Vec<Animal>> {
        let (ground_plot, middle_m) = (site.ground_plot(), site.middle_m());
        let indices = land.chunk(ground_plot)?;
        let is_open = |offset_m: Vec2| {
            let at = pixel_of(middle_m + offset_m.as_dvec2(), ground_plot.level);
            let index = ground_plot.area().index_of(at);
            index.is_none_or(|index| land.terrain.ground.is_open(indices[index]))
        };
        let steps_m =
            [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::NEG_Y].map(|step| 1.3 * self.scale() * step);
        let is_roomy = |offset_m: Vec2| steps_m.iter().all(|step_m| is_open(offset_m + step_m));
        let herd =
            self.lay_out(&mut SplitMix64::new(site, land.terrain.seed.wrapping_add(1)), &is_roomy);
        let placed = |(at_m, role): (Vec2, _)| Animal { place_m: middle_m + at_m.as_dvec2(), role };
        Some(herd.into_iter().map(placed).collect())
    }

    /// Returns the factor for the fixed clearances, which suit the formation's default spacing.
    fn scale(&self) -> f32 {
        self.spacing_m[0] / self.formation.default_spacing_m()[0]
    }

    /// Returns the member that each animal is. The Sainte-Laguë method keeps them in proportion to
    /// their shares at every count.
    fn members(&self) -> Vec<usize> {
        let mut counts = vec![0.0f32; self.rules.len()];
        let next = |_| {
            let claim = |index: &usize| self.rules[*index].share / (2.0 * counts[*index] + 1.0);
            let member = (0..counts.len()).max_by(|a, b| claim(a).total_cmp(&claim(b)))?;
            counts[member] += 1.0;
            Some(member)
        };
        (0..self.count).map_while(next).collect()
    }

    /// Grows the herd from a clearing, one animal at a time. Places are in metres from the site.
    fn lay_out(
        &self,
        random: &mut SplitMix64,
        is_open: &dyn Fn(Vec2) -> bool,
    ) -> Vec<(Vec2, Role)> {
        let ([least_m, most_m], scale) = (self.spacing_m, self.scale());
        let file_m = self.count as f32 * (2.0 * least_m + most_m) / 3.0;
        // Headings vary by `spread_deg`, and `contrary_in_ten` of every ten face against the rest.
        let (closeness, spread_deg, contrary_in_ten) = match self.formation {
            Formation::Grazing => (1.0, 26, 3),
            Formation::Bedded => (1.0, 26, 4),
            Formation::Alarmed => (1.0, 10, 2),
            Formation::File => ((LONGEST_FILE_M / file_m).min(1.0), 0, 0),
        };
        let (least_m, most_m) = (closeness * least_m, closeness * most_m);
        let clearance_m = 1.5 * scale * closeness;
        // Herds head east or west, a little toward the viewer, since a figure reads best from the
        // side.
        let heading = if random.unit() < 0.5 { 1 } else { -1 };
        // A golden-angle spiral searches outward for the first clearing.
        let spiral = |step: f32| Vec2::from_angle(step * 2.399_963) * 1.4 * step.sqrt();
        let ray_m = |step: f32| Vec2::from_angle(step * 2.4) * step * scale;
        let is_clearing = |at_m: &Vec2| (0..9).all(|step| is_open(*at_m + ray_m(step as f32)));
        let start_m =
            (0..3000).map(|step| spiral(step as f32)).find(is_clearing).unwrap_or_default();

        let members = self.members();
        let parent_member =
            members.iter().copied().find(|&member| self.rules[member].beside_m.is_none());
        let (mut animals, mut unaccompanied): (Vec<(Vec2, Role)>, Vec<Vec2>) = Default::default();
        let mut adults_m: Vec<Vec2> = Vec::new();
        for member in members {
            let room_m = |at_m: Vec2| {
                animals.iter().map(|other| other.0.distance(at_m)).fold(f32::MAX, f32::min)
            };
            let companion =
                self.rules[member].beside_m.and_then(|m| Some((m, unaccompanied.pop()?)));
            let place_m = if let Some((beside_m, other_m)) = companion {
                // A companion stands on the viewer's side of its adult, or it would be hidden.
                let sides_m = [0.9, 2.2, 0.5, 2.6].map(|angle| {
                    other_m + Vec2::from_angle(angle + 0.3 * random.unit()) * beside_m
                });
                let is_free = |&at_m: &Vec2| is_open(at_m) && room_m(at_m) > 0.99 * beside_m;
                sides_m.into_iter().find(is_free).unwrap_or(sides_m[0])
            } else {
                let step_m =
                    |random: &mut SplitMix64| least_m + (most_m - least_m) * random.unit().powi(2);
                let try_place = |random: &mut SplitMix64| match (self.formation, adults_m.len()) {
                    (_, 0) => start_m,
                    // A file grows from its middle, at each end in turn.
                    (Formation::File, count) => {
                        let end_m = adults_m[count.saturating_sub(2)];
                        let way = if count % 2 == 0 { -1.0 } else { 1.0 };
                        let bend = 0.3 * ((end_m.x - start_m.x) / (17.0 * scale)).cos();
                        let angle = bend + 0.3 * (random.unit() - 0.5);
                        end_m + way * Vec2::from_angle(angle) * step_m(random)
                    }
                    (_, count) => {
                        adults_m[random.below(count)] + random.direction() * step_m(random)
                    }
                };
                let is_apart = |at_m: &Vec2| {
                    adults_m.iter().all(|other_m| other_m.distance(*at_m) >= least_m)
                        && room_m(*at_m) > clearance_m
                };
                let tries_m: Vec<Vec2> = (0..TRIES).map(|_| try_place(random)).collect();
                let apart_m = || tries_m.iter().copied().filter(is_apart);
                let good_m = apart_m().filter(|&at_m| is_open(at_m)).take(4);
                let from_start_m = |at_m: &Vec2| ((*at_m - start_m) * Vec2::new(1.0, 1.6)).length();
                let best_m = good_m.min_by(|a, b| from_start_m(a).total_cmp(&from_start_m(b)));
                let place_m = best_m.or_else(|| apart_m().next()).unwrap_or(tries_m[0]);
                adults_m.push(place_m);
                unaccompanied.extend((Some(member) == parent_member).then_some(place_m));
                place_m
            };
            let nth = animals.len() % 10;
            let stance = match self.formation {
                Formation::Grazing if nth != 3 => Stance::Grazing,
                Formation::Bedded if nth % 5 != 3 => Stance::Lying,
                Formation::File => Stance::Moving,
                _ => Stance::Alert,
            };
            let way =
                if (7 * animals.len() + 5) % 10 < contrary_in_ten { -heading } else { heading };
            let yaw_deg = way * (76 + spread_deg * (random.below(3) as i32 - 1));
            let stride = if stance == Stance::Moving {
                random.below(STRIDE_PHASES as usize) as u32
            } else {
                0
            };
            let role =
                Role { member, stance, yaw_deg, phase_percent: 100 * stride / STRIDE_PHASES };
            animals.push((place_m.clamp_length_max(REACH_M as f32 - 1.0), role));
        }
        animals
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    fn herd(formation: Formation, spacing_m: Spacing, count: u32, seed: u64) -> Vec<(Vec2, Role)> {
        let rules = [(100.0, None), (43.0, Some(1.4)), (24.0, None)];
        let rules = rules.map(|(share, beside_m)| MemberRule { share, beside_m }).into();
        let is_open = |at_m: Vec2| at_m.y > -12.0 || formation == Formation::File;
        HerdSpec { rules, formation, spacing_m, count }.lay_out(&mut SplitMix64(seed), &is_open)
    }

    fn nearest_adult_m(herd: &[(Vec2, Role)], from_m: Vec2) -> f32 {
        let others = herd.iter().filter(|(at_m, role)| *at_m != from_m && role.member != 1);
        others.map(|(at_m, _)| at_m.distance(from_m)).fold(f32::MAX, f32::min)
    }

    #[test]
    fn a_herd_keeps_its_mix_its_spacing_and_to_open_ground() {
        let spacings_m = [3.0..=10.0, 2.0..=4.0, 3.0..=6.0, 2.0..=5.0];
        for ((seed, &formation), spacing_m) in (0..).zip(Formation::VARIANTS).zip(spacings_m) {
            let herd = herd(formation, formation.default_spacing_m(), 167, seed);
            let count = |member| herd.iter().filter(|(_, role)| role.member == member).count();
            assert_eq!([0, 1, 2].map(count), [100, 43, 24]);
            for (place_m, role) in &herd {
                let gap_m = nearest_adult_m(&herd, *place_m);
                let fits = if role.member == 1 { gap_m < 1.41 } else { spacing_m.contains(&gap_m) };
                assert!(fits, "{formation:?}: {gap_m} m");
                assert!(place_m.y > -12.0 || formation == Formation::File);
                assert!(f64::from(place_m.length()) < REACH_M);
            }
        }
        let share = |formation: Formation, stance| {
            let herd = herd(formation, formation.default_spacing_m(), 167, 5);
            herd.iter().filter(|(_, role)| role.stance == stance).count() as f32 / 167.0
        };
        assert!((share(Formation::Grazing, Stance::Alert) - 0.1).abs() < 0.01);
        assert!((share(Formation::Bedded, Stance::Lying) - 0.8).abs() < 0.01);
    }

    #[test]
    fn only_a_file_all_faces_one_way() {
        for &formation in Formation::VARIANTS {
            let herd = herd(formation, formation.default_spacing_m(), 10, 3);
            let east = herd.iter().filter(|(_, role)| role.yaw_deg > 0).count();
            assert_eq!((2..=8).contains(&east), formation != Formation::File, "{formation:?}");
        }
    }

    #[test]
    fn the_widest_herd_stays_within_reach_and_apart() {
        for &formation in Formation::VARIANTS {
            let herd = herd(formation, [50.0; 2], crate::limits::HERD, 1);
            for (place_m, role) in &herd {
                assert!(f64::from(place_m.length()) < REACH_M);
                assert!(role.member == 1 || nearest_adult_m(&herd, *place_m) > 4.0);
            }
        }
    }
}
