//! Carries a mesh's corners along as the field changes under them, and tells how well they lie on it.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::{IVec3, Vec3};

use super::field::Field;
use super::shell::{cube, near_blocks};
use super::surface::{Surface, area_vector, dots, middle};
use crate::render::Stop;
use crate::view::Bounds;

/// For each pass of a step: how much neighbours hold together, against how each is drawn to the skin.
const STIFFNESSES: [f32; 3] = [1.0, 0.2, 0.03];
/// Against that too: how the slide of neighbours is evened out, and how a tip is drawn on.
const EVENNESS: f32 = 0.3;
const TIP_WEIGHT: f32 = 5.0;
/// These are shares of the figure's height.
const NUDGE: f32 = 0.001;
const CELL: f32 = 0.008;
const LONGEST_PULL: f32 = 0.02;

/// A mesh with no seams, at rest.
pub struct Carrier {
    pub surface: Surface,
    pub height_m: f32,
    /// Each with its stiffness. A short one is the soonest to turn over.
    edges: Vec<([usize; 2], f32)>,
    /// Corners lie a little off the field, so that their triangles lie on it.
    offsets_m: Vec<f32>,
    /// The cells round skin that it never had, such as what is hidden.
    bare: HashSet<IVec3>,
}

/// How well a surface stands for a field.
pub struct Likeness {
    /// At the 98th percentile.
    pub distance_m: f32,
    /// Of the field's skin.
    pub missed_share: f32,
    pub folded: usize,
}

/// A point of the field's skin, and the corner that should go to it, if any triangle is near.
struct Sample {
    at_m: Vec3,
    pull: Option<(usize, Vec3)>,
}

impl Carrier {
    pub fn of(field: &mut Field, surface: Surface) -> Result<Self, Stop> {
        let sides = surface.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let edges = BTreeSet::from_iter(sides.map(|[a, b]| [a.min(b) as usize, a.max(b) as usize]));
        let length_m =
            |&[a, b]: &[usize; 2]| surface.positions_m[a].distance(surface.positions_m[b]);
        let mean_m = edges.iter().map(length_m).sum::<f32>() / edges.len() as f32;
        let edges = edges.iter().map(|edge| (*edge, (mean_m / length_m(edge)).min(10.0))).collect();
        let offsets_m = field.distances_m(surface.positions_m.iter().copied())?;
        let height_m = surface.height_m();
        let mut skin = Self { surface, edges, offsets_m, height_m, bare: HashSet::new() };
        let samples = skin.samples(field, &skin.surface, skin.surface.bounds())?;
        let bare =
            samples.iter().filter(|sample| sample.pull.is_none()).map(|it| skin.cell(it.at_m));
        skin.bare = bare.flat_map(|cell| cube(5).map(move |by| cell + by - 2)).collect();
        Ok(skin)
    }

    pub fn is_moved_by(&self, field: &mut Field) -> Result<bool, Stop> {
        let now_m = field.distances_m(self.surface.positions_m.iter().copied())?;
        Ok(now_m
            .iter()
            .zip(&self.offsets_m)
            .any(|(now_m, was_m)| (now_m - was_m).abs() > 1e-5 * self.height_m))
    }

    fn cell(&self, at_m: Vec3) -> IVec3 {
        (at_m / (CELL * self.height_m)).floor().as_ivec3()
    }

    /// The field at each point, and the way in which it rises.
    fn probed(&self, field: &mut Field, points_m: &[Vec3]) -> Result<Vec<(f32, Vec3)>, Stop> {
        let steps = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, -Vec3::X, -Vec3::Y, -Vec3::Z];
        let star_m = |&at_m: &Vec3| steps.map(|step| at_m + step * NUDGE * self.height_m);
        let probed_m = field.distances_m(points_m.iter().flat_map(star_m))?;
        let sloped = |star: &[f32]| {
            (
                star[0],
                (Vec3::from_slice(&star[1..]) - Vec3::from_slice(&star[4..])).normalize_or_zero(),
            )
        };
        Ok(probed_m.chunks(steps.len()).map(sloped).collect())
    }

    fn samples(
        &self,
        field: &mut Field,
        surface: &Surface,
        bounds: Bounds,
    ) -> Result<Vec<Sample>, Stop> {
        let cell_m = CELL * self.height_m;
        let cells = near_blocks(field, bounds, cell_m, 0.5, 1 << 20)?.unwrap_or_default();
        let middles_m = Vec::from_iter(cells.iter().map(|cell| (cell.as_vec3() + 0.5) * cell_m));
        let mut dotted: HashMap<IVec3, Vec<(usize, Vec3)>> = HashMap::new();
        for (triangle, face_m) in surface.triangles.iter().zip(surface.faces_m()) {
            for (shares, at_m) in dots(face_m, cell_m / 2.0) {
                let corner = triangle[shares.max_position()] as usize;
                dotted.entry(self.cell(at_m)).or_default().push((corner, at_m));
            }
        }
        let sample = |(middle_m, (here_m, out)): (&Vec3, (f32, Vec3))| {
            let at_m = middle_m - out * here_m;
            let near = cube(3).filter_map(|by| dotted.get(&(self.cell(at_m) + by - 1))).flatten();
            let pulls = near.map(|&(corner, dot_m)| (corner, at_m - dot_m));
            Sample {
                at_m,
                pull: pulls.min_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared())),
            }
        };
        Ok(middles_m.iter().zip(self.probed(field, &middles_m)?).map(sample).collect())
    }

    /// Each as the mean of itself and its neighbours.
    fn smoothed(&self, moves_m: &[Vec3]) -> Vec<Vec3> {
        let mut sums = Vec::from_iter(moves_m.iter().map(|own_m| own_m.extend(1.0)));
        for &([a, b], stiffness) in &self.edges {
            sums[a] += stiffness * moves_m[b].extend(1.0);
            sums[b] += stiffness * moves_m[a].extend(1.0);
        }
        sums.into_iter().map(|sum| sum.truncate() / sum.w).collect()
    }

    /// The corners of triangles that have turned over go to the middle of their neighbours' moves.
    fn unfold(&self, field: &mut Field, surface: &mut Surface) -> Result<(), Stop> {
        let middles = self.probed(field, &Vec::from_iter(surface.faces_m().map(middle)))?;
        for _ in 0..8 {
            let even_m = self.smoothed(&since(&surface.positions_m, &self.surface.positions_m));
            let faces = surface.triangles.iter().zip(surface.faces_m()).zip(&middles);
            let folded = faces.filter(|((_, face), (_, out))| area_vector(*face).dot(*out) < 0.0);
            for corner in Vec::from_iter(folded.flat_map(|((triangle, _), _)| *triangle)) {
                let corner = corner as usize;
                surface.positions_m[corner] = self.surface.positions_m[corner] + even_m[corner];
            }
        }
        Ok(())
    }

    /// One small step of the field. `last_m` is where the corners were a step before `surface`.
    pub fn follow(
        &self,
        field: &mut Field,
        surface: &mut Surface,
        last_m: &mut Vec<Vec3>,
    ) -> Result<(), Stop> {
        // It goes on as it was going, since a thin part may move by more than its width.
        let speeds_m = self.smoothed(&since(&surface.positions_m, last_m));
        last_m.clone_from(&surface.positions_m);
        surface.positions_m.iter_mut().zip(speeds_m).for_each(|(at_m, by_m)| *at_m += by_m);
        for (pass, stiffness) in STIFFNESSES.into_iter().enumerate() {
            self.unfold(field, surface)?;
            // A tip that grows leaves its corners on the skin, and behind.
            let mut tips_m = vec![Vec3::ZERO; surface.positions_m.len()];
            let samples = if pass + 1 < STIFFNESSES.len() {
                self.samples(field, surface, surface.bounds())?
            } else {
                Vec::new()
            };
            let samples = samples.iter().filter(|it| !self.bare.contains(&self.cell(it.at_m)));
            for (corner, pull_m) in samples.filter_map(|sample| sample.pull) {
                if pull_m.length() > tips_m[corner].length().max(0.6 * CELL * self.height_m) {
                    tips_m[corner] = pull_m;
                }
            }
            let probed = self.probed(field, &surface.positions_m)?;
            let moves_m = since(&surface.positions_m, &self.surface.positions_m);
            let (most_m, even_m) = (LONGEST_PULL * self.height_m, self.smoothed(&moves_m));
            let pull = |at: usize| {
                let (here_m, out) = probed[at];
                // The field says only how far out a corner goes. It slides as its neighbours do.
                let slide_m = stiffness
                    * EVENNESS
                    * (even_m[at] - moves_m[at]).reject_from_normalized(out.normalize_or(Vec3::Y));
                out * (self.offsets_m[at] - here_m).clamp(-most_m, most_m)
                    + slide_m
                    + TIP_WEIGHT * tips_m[at]
            };
            let resistance = |moves: &[Vec3]| {
                let own = |at: usize| {
                    let (way, out) = (moves[at], probed[at].1);
                    out * out.dot(way)
                        + way * if tips_m[at] == Vec3::ZERO { 1e-3 } else { TIP_WEIGHT }
                };
                let mut sums = Vec::from_iter((0..moves.len()).map(own));
                for &([a, b], own) in &self.edges {
                    let pull = stiffness * own * (moves[a] - moves[b]);
                    (sums[a], sums[b]) = (sums[a] + pull, sums[b] - pull);
                }
                sums
            };
            yield_to((0..probed.len()).map(pull).collect(), resistance, &mut surface.positions_m);
        }
        Ok(())
    }

    pub fn likeness(
        &self,
        field: &mut Field,
        surface: &Surface,
        bounds: Bounds,
    ) -> Result<Likeness, Stop> {
        let middles = self.probed(field, &Vec::from_iter(surface.faces_m().map(middle)))?;
        let is_folded = |(face, (_, out)): &(_, &(f32, Vec3))| area_vector(*face).dot(*out) < 0.0;
        let folded = surface.faces_m().zip(&middles).filter(is_folded).count();
        let at_corners_m = field.distances_m(surface.positions_m.iter().copied())?;
        let all_m = middles.iter().map(|(here_m, _)| here_m).chain(&at_corners_m);
        let mut distances_m: Vec<f32> = all_m.map(|here_m| here_m.abs()).collect();
        distances_m.sort_by(f32::total_cmp);
        let samples = self.samples(field, surface, bounds)?;
        let missed = samples.iter().filter(|sample| sample.pull.is_none()).count();
        let missed_share = missed as f32 / samples.len().max(1) as f32;
        Ok(Likeness { distance_m: distances_m[distances_m.len() * 98 / 100], missed_share, folded })
    }
}

pub fn since(now: &[Vec3], was: &[Vec3]) -> Vec<Vec3> {
    now.iter().zip(was).map(|(now, was)| now - was).collect()
}

/// Moves `positions_m` until the resistance matches the pulls, by conjugate gradients.
fn yield_to(
    mut pulls: Vec<Vec3>,
    resistance: impl Fn(&[Vec3]) -> Vec<Vec3>,
    positions_m: &mut [Vec3],
) {
    let dot = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum::<f32>();
    let (mut way, mut size) = (pulls.clone(), dot(&pulls, &pulls));
    for _ in 0..60 {
        let resisted = resistance(&way);
        let step = size / dot(&way, &resisted);
        if !step.is_normal() {
            break;
        }
        for at in 0..way.len() {
            positions_m[at] += step * way[at];
            pulls[at] -= step * resisted[at];
        }
        let last = std::mem::replace(&mut size, dot(&pulls, &pulls));
        way.iter_mut().zip(&pulls).for_each(|(way, pull)| *way = pull + *way * (size / last));
    }
}
