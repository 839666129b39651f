//! Fits the weights to the field in each example pose, a corner at a time: it should lie on the skin,
//! move much as its neighbours do, and turn none of its triangles over.

use glam::{Affine3A, Vec3, Vec3A};

use super::examples::{Example, Prober};
use super::hide::Hide;
use super::weights::{INFLUENCES, blend, facing, heaviest};
use crate::mesh::surface::area_vector;
use crate::render::Stop;

const MOST_BONES: usize = 6;
/// How many bones a corner may have in each round. The field is asked again for each.
const ROUNDS: [usize; 6] = [MOST_BONES, MOST_BONES, 5, INFLUENCES, INFLUENCES, INFLUENCES];
const SWEEPS: usize = 6;
/// Lengths are counted in this share of the figure's height.
const UNIT: f32 = 0.01;
/// How deep one limb may lie in another.
const PRESSING: f32 = 0.5;
/// Against a corner's mean square stray.
const EVENNESS: f32 = 0.15;
const LOYALTY: f32 = 0.1;
const UNFOLDING: f32 = 120.0;
/// Of its area, a triangle should keep this much facing the right way.
const LEAST_AREA: f32 = 0.12;

/// One example, as the weights now have it.
struct Posed<'a> {
    moves: &'a [Affine3A],
    /// The worse it is, the more it counts. These add up to 1.
    weight: f32,
    positions_m: Vec<Vec3A>,
    /// For each corner.
    goals: Vec<Goal>,
    /// For each triangle, the way that it should face, over its area at rest.
    facings: Vec<Vec3A>,
}

/// The plane of the skin near a corner.
struct Goal {
    normal: Vec3A,
    level_m: f32,
    trust: f32,
}

/// A sum of squares, in one corner's shares.
#[derive(Default)]
struct Bowl {
    curvature: [[f32; MOST_BONES]; MOST_BONES],
}

impl Bowl {
    /// `misses` has what would be squared if each bone alone carried the corner.
    fn add(&mut self, weight: f32, misses: &[f32]) {
        for (row, a) in self.curvature.iter_mut().zip(misses) {
            row.iter_mut().zip(misses).for_each(|(cell, b)| *cell += weight * a * b);
        }
    }

    /// Passes weight between pairs of bones, which keeps the sum and keeps each above 0.
    fn settle(&self, shares: &mut [f32]) {
        let (h, count) = (&self.curvature, shares.len());
        for _ in 0..6 {
            for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let slope: f32 = (0..count).map(|at| (h[a][at] - h[b][at]) * shares[at]).sum();
                let step = -slope / (h[a][a] + h[b][b] - 2.0 * h[a][b]);
                if step.is_finite() {
                    let step = step.clamp(-shares[a], shares[b]);
                    (shares[a], shares[b]) = (shares[a] + step, shares[b] - step);
                }
            }
        }
    }
}

struct Fitting<'a> {
    hide: &'a Hide<'a>,
    seeds: Vec<Vec<f32>>,
    shares: Vec<Vec<f32>>,
    /// Those that each corner may have.
    bones: Vec<Vec<usize>>,
}

impl Fitting<'_> {
    fn keep_heaviest(&mut self, count: usize) {
        for ((shares, seeds), bones) in self.shares.iter_mut().zip(&self.seeds).zip(&mut self.bones)
        {
            let claims =
                Vec::from_iter(shares.iter().zip(seeds).map(|(now, seed)| now + 0.2 * seed));
            *bones = heaviest(&claims, count, 1e-3);
            let sum: f32 = bones.iter().map(|&bone| shares[bone]).sum();
            for (bone, share) in shares.iter_mut().enumerate() {
                *share = if bones.contains(&bone) { *share / sum } else { 0.0 };
            }
        }
    }

    fn posed<'a>(&self, prober: &mut Prober, example: &'a Example) -> Result<Posed<'a>, Stop> {
        let Hide { surface, corners, height_m, .. } = self.hide;
        let unit_m = UNIT * height_m;
        let own = |at: usize| {
            blend(self.bones[at].iter().map(|&bone| (bone, self.shares[at][bone])), &example.moves)
        };
        let blends = Vec::from_iter((0..corners.len()).map(own));
        let place = |at: usize| {
            let normal = blends[at].transform_vector3(corners[at].normal).normalize_or(Vec3::Y);
            (blends[at].transform_point3(surface.positions_m[at]), normal)
        };
        let places = Vec::from_iter((0..corners.len()).map(place));
        let nudge_m = 0.2 * unit_m;
        let steps = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        let points_m = places.iter().flat_map(|&(at_m, _)| steps.map(|step| at_m + nudge_m * step));
        let distances_m = prober.distances_m(example, points_m.collect())?;
        let goal = |at: usize| {
            let (star_m, (at_m, own)) = (&distances_m[4 * at..], places[at]);
            let normal = (Vec3::from_slice(&star_m[1..]) - star_m[0]).normalize_or(own);
            let stray_m = star_m[0] - corners[at].offset_m;
            // Skin that is pressed into another limb finds that limb's, which faces it. It may go some way in.
            let agreement = (1.5 * normal.dot(own)).clamp(0.0, 1.0);
            let excess_m = stray_m - (1.0 - agreement) * stray_m.clamp(-PRESSING * unit_m, 0.0);
            // A large stray counts for more than its square, unless it is past mending.
            let square = (excess_m / unit_m).powi(2);
            let trust =
                f32::from(square > 0.0) * (1.0 + 3.0 * square) / (1.0 + square * square / 16.0);
            Goal { normal: normal.into(), level_m: normal.dot(at_m) - excess_m, trust }
        };
        let wanted = |triangle: &[u32; 3]| {
            let area = area_vector(surface.corners_m(triangle));
            facing(area, triangle, &blends) / area.length().max(0.3 * unit_m * unit_m)
        };
        Ok(Posed {
            moves: &example.moves,
            weight: distances_m
                .chunks(4)
                .map(|star_m| (star_m[0].abs() / unit_m).min(3.0).powi(3))
                .sum::<f32>()
                + 1e-6,
            positions_m: places.iter().map(|&(at_m, _)| at_m.into()).collect(),
            goals: (0..corners.len()).map(goal).collect(),
            facings: surface.triangles.iter().map(wanted).collect(),
        })
    }

    fn improve(&mut self, at: usize, poses: &mut [Posed], least_areas: &[f32]) {
        let (Hide { surface, corners, height_m, .. }, bones) = (self.hide, &self.bones[at]);
        let (count, unit_m, rest_m) =
            (bones.len(), UNIT * height_m, Vec3A::from(surface.positions_m[at]));
        let (mut bowl, mut carried_m) = (Bowl::default(), [Vec3A::ZERO; MOST_BONES]);
        for pose in poses.iter() {
            for (to_m, &bone) in carried_m.iter_mut().zip(bones) {
                *to_m = pose.moves[bone].transform_point3a(rest_m);
            }
            let Goal { normal, level_m, trust } = pose.goals[at];
            bowl.add(
                pose.weight * trust,
                &carried_m.map(|to_m| (normal.dot(to_m) - level_m) / unit_m)[..count],
            );
            for &triangle in &corners[at].triangles {
                let ends = surface.triangles[triangle];
                let own = ends.iter().position(|&end| end as usize == at).unwrap_or(0);
                let [a_m, b_m] =
                    [1, 2].map(|step| pose.positions_m[ends[(own + step) % 3] as usize]);
                // The area that faces the right way grows along this.
                let rise = 0.5 * pose.facings[triangle].cross(b_m - a_m);
                let lack = |to_m: Vec3A| least_areas[triangle] - rise.dot(to_m - a_m);
                let now = lack(pose.positions_m[at]);
                if now > 0.0 {
                    // A triangle that is far gone must not drag its neighbours after it.
                    bowl.add(
                        pose.weight * UNFOLDING / (1.0 + 2.0 * now),
                        &carried_m.map(lack)[..count],
                    );
                }
            }
        }
        let stiffness: f32 =
            corners[at].neighbours.iter().map(|(_, weight)| EVENNESS * weight).sum();
        for (row, &bone) in bones.iter().enumerate() {
            let pulls = corners[at]
                .neighbours
                .iter()
                .map(|&(other, weight)| EVENNESS * weight * self.shares[other][bone]);
            let wanted =
                (pulls.sum::<f32>() + LOYALTY * self.seeds[at][bone]) / (stiffness + LOYALTY);
            let misses: [f32; MOST_BONES] =
                std::array::from_fn(|column| f32::from(column == row) - wanted);
            bowl.add(stiffness + LOYALTY, &misses[..count]);
        }
        let mut shares = Vec::from_iter(bones.iter().map(|&bone| self.shares[at][bone]));
        bowl.settle(&mut shares);
        bones.iter().zip(&shares).for_each(|(&bone, &share)| self.shares[at][bone] = share);
        for pose in poses {
            let parts_m = bones
                .iter()
                .zip(&shares)
                .map(|(&bone, &share)| share * pose.moves[bone].transform_point3a(rest_m));
            pose.positions_m[at] = parts_m.sum();
        }
    }
}

/// `seeds` has a share for each corner and bone, and so has the answer.
pub fn shares(
    prober: &mut Prober,
    hide: &Hide,
    examples: &[Example],
    seeds: Vec<Vec<f32>>,
) -> Result<Vec<Vec<f32>>, Stop> {
    let mut fitting =
        Fitting { hide, shares: seeds.clone(), bones: vec![Vec::new(); seeds.len()], seeds };
    let speck_m2 = 0.3 * (UNIT * hide.height_m).powi(2);
    let least_area = |face_m| LEAST_AREA * (area_vector(face_m).length() / speck_m2).min(1.0);
    let least_areas = Vec::from_iter(hide.surface.faces_m().map(least_area));
    for count in ROUNDS {
        fitting.keep_heaviest(count);
        let mut poses = examples
            .iter()
            .map(|example| fitting.posed(prober, example))
            .collect::<Result<Vec<_>, _>>()?;
        let sum: f32 = poses.iter().map(|pose| pose.weight).sum();
        poses.iter_mut().for_each(|pose| {
            pose.weight = (pose.weight / sum).midpoint(1.0 / examples.len() as f32)
        });
        for at in (0..SWEEPS).flat_map(|_| 0..hide.corners.len()) {
            if fitting.bones[at].len() > 1 {
                fitting.improve(at, &mut poses, &least_areas);
            }
        }
        hide.even_out(&mut fitting.shares);
    }
    Ok(fitting.shares)
}
