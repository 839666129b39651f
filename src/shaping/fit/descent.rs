//! Minimises the cost of a figure against one target, by Levenberg-Marquardt steps and large jumps.
//!
//! `cost = mismatch + regularisation * Σ (share² + QUARTIC_WEIGHT * share⁴)`
//!
//! `mismatch` is [`Silhouette::mismatch`], and each `share` is one parameter's change since the
//! start of the fit. A step comes from a linear model, and is kept only if a real render shows a
//! lower cost.

use glam::{Vec2, Vec3};

use super::silhouette::{EdgePixel, Silhouette};
use super::step::{NormalEquations, Unknown};
use super::target::{Alignment, FitTarget};
use crate::board::Look;
use crate::draft::Draft;
use crate::render::{Method, Quality, Renderer, Shot, Stop};
use crate::shaping::depth_map::DepthMap;
use crate::shaping::parameter::Parameter;
use crate::shaping::sensitivity::Sensitivities;
use crate::view::{Bounds, Camera, Pass};

/// The regularisation is this times `1 - overlap`, the *missing* overlap. So it fades when the
/// figure can match the outline, and keeps the figure from being deformed when it cannot.
const REGULARISATION: f32 = 0.05;
/// The weight of the fourth powers in the cost, which keep a knob from a grotesque extreme.
const QUARTIC_WEIGHT: f32 = 8.0;
/// The missing overlap counts as at least this, so that the regularisation never vanishes.
const LEAST_MISSING: f32 = 0.005;
/// The most that any unknown may change in one step.
const LONGEST_STEP_SHARE: f32 = 0.25;
/// The damping factors that each step tries in turn, until one lowers the cost.
const DAMPINGS: [f64; 4] = [0.1, 1.0, 6.0, 40.0];
/// Jumps are tried for at most this many parameters.
const MOST_JUMPING: usize = 14;
const JUMP_SHARES: [f32; 4] = [-0.34, -0.17, 0.17, 0.34];
/// A jump is kept only if it brings the cost down to this fraction of what it was.
const JUMP_GAIN: f32 = 0.97;
/// The *rim*, where a ray grazes the surface, is sought at this many depths behind an edge pixel.
const RIM_DEPTHS: usize = 8;

/// A parameter's index, and how far outward it moves each edge pixel over its whole range.
type EdgeColumn = (usize, Vec<f32>);

/// Values for all the unknowns, and the silhouette that they give.
#[derive(Clone)]
pub struct Candidate {
    /// The change of each of the descent's parameters since the start of the fit.
    pub shares: Vec<f32>,
    pub draft: Draft,
    pub alignment: Alignment,
    pub silhouette: Silhouette,
}

/// Which unknowns a step may change.
#[derive(Clone, Copy, PartialEq)]
pub enum SolveFor {
    Alignment,
    AlignmentAndKnobs,
}

/// The optimiser: what it may change, the target that it aims for, and how it renders the figure.
pub struct Descent<'a> {
    pub renderer: &'a mut Renderer,
    /// The draft that the fit began with, from which all shares are counted.
    pub start: &'a Draft,
    pub parameters: Vec<Parameter>,
    pub look: Look,
    pub bounds: Bounds,
    /// The camera's position and direction. The alignment gives its focal length and centre.
    pub eye: Camera,
    pub target: FitTarget,
    /// How far apart two edges may be and still be matched.
    pub match_radius_px: f32,
    /// The parameters that moved an edge when this target was first measured. Later steps measure
    /// only these.
    pub effective: Option<Vec<Parameter>>,
}

impl Descent<'_> {
    fn shot(&self, alignment: Alignment) -> Shot {
        let camera = self.target.camera(self.eye, alignment);
        let shot = self.look.shot(camera, self.target.silhouette.size_px());
        Shot { quality: Quality::Interactive, pass: Pass::Silhouette, ..shot }
    }

    pub fn render(&mut self, shares: Vec<f32>, alignment: Alignment) -> Result<Candidate, Stop> {
        let changes = self.parameters.iter().copied().zip(shares.clone());
        let draft = Parameter::apply_all(self.start, changes);
        let picture = self.renderer.draw(&draft, Method::Live, &self.shot(alignment))?.product;
        let silhouette = Silhouette::new(picture.size_px(), |at| picture.at(at).is_covered());
        Ok(Candidate { shares, draft, alignment, silhouette })
    }

    pub fn overlap(&self, candidate: &Candidate) -> f32 {
        self.target.silhouette.overlap(&candidate.silhouette)
    }

    /// Takes one step. Returns `None` if no damping lowers the cost.
    pub fn improve(&mut self, now: &Candidate, free: SolveFor) -> Result<Option<Candidate>, Stop> {
        let edges = now.silhouette.edges();
        let regularisation = self.regularisation(now);
        let mut unknowns = self.alignment_unknowns(now, &edges);
        let columns = match free {
            SolveFor::Alignment => Vec::new(),
            SolveFor::AlignmentAndKnobs => self.jacobian(now, &edges)?,
        };
        let indexes = Vec::from_iter(columns.iter().map(|(index, _)| *index));
        for (index, outward_px) in columns {
            let (offset, limits) = (now.shares[index], self.parameters[index].headroom(self.start));
            let step_to = |end: f32| (end - offset).clamp(-LONGEST_STEP_SHARE, LONGEST_STEP_SHARE);
            let bounds = step_to(*limits.start())..=step_to(*limits.end());
            // A quadratic penalty of this weight has the slope of the cost's penalty at `offset`.
            let penalty = regularisation * (1.0 + 2.0 * QUARTIC_WEIGHT * offset * offset);
            unknowns.push(Unknown { outward_px, offset, penalty, bounds });
        }
        let equations = NormalEquations::new(&edges, &self.target, self.match_radius_px, &unknowns);
        for damping in DAMPINGS {
            let changes = equations.solve(damping);
            let (mut shares, mut alignment) = (now.shares.clone(), now.alignment);
            alignment.lengths_per_m *= changes[0].exp();
            alignment.shift += Vec2::new(changes[1], changes[2]);
            indexes.iter().zip(&changes[3..]).for_each(|(&index, change)| shares[index] += change);
            let next = self.render(shares, alignment)?;
            if self.cost(&next, regularisation) < self.cost(now, regularisation) {
                return Ok(Some(next));
            }
        }
        Ok(None)
    }

    /// Tries large changes of the number knobs that move the edge most, one at a time. This escapes
    /// local minima: no gradient leads a leg out from behind another, or across a gap to its place.
    pub fn try_jumps(&mut self, mut now: Candidate) -> Result<Candidate, Stop> {
        let regularisation = self.regularisation(&now);
        let mut movers = self.jacobian(&now, &now.silhouette.edges())?;
        movers.retain(|(index, _)| self.parameters[*index].point.is_none());
        let sweep =
            |(_, outward_px): &EdgeColumn| outward_px.iter().map(|px| px.abs()).sum::<f32>();
        movers.sort_by(|a, b| sweep(b).total_cmp(&sweep(a)));
        for (index, _) in movers.into_iter().take(MOST_JUMPING) {
            let (from, headroom) = (now.shares[index], self.parameters[index].headroom(self.start));
            let jumps = JUMP_SHARES.into_iter().map(|jump| from + jump);
            for share in jumps.filter(|share| headroom.contains(share)) {
                let mut shares = now.shares.clone();
                shares[index] = share;
                let next = self.render(shares, now.alignment)?;
                // A jump must also cover more of the outline. Just hiding a misplaced part is no
                // gain.
                let [covers, covered] =
                    [&next, &now].map(|tried| self.target.silhouette.shared_px(&tried.silhouette));
                let most_cost = JUMP_GAIN * self.cost(&now, regularisation);
                if covers > covered && self.cost(&next, regularisation) < most_cost {
                    now = next;
                }
            }
        }
        Ok(now)
    }

    fn regularisation(&self, now: &Candidate) -> f32 {
        REGULARISATION * (1.0 - self.overlap(now)).max(LEAST_MISSING)
    }

    fn cost(&self, candidate: &Candidate, regularisation: f32) -> f32 {
        let penalty = |share: &f32| share.powi(2) + QUARTIC_WEIGHT * share.powi(4);
        self.target.silhouette.mismatch(&candidate.silhouette, 2.0 * self.match_radius_px)
            + regularisation * candidate.shares.iter().map(penalty).sum::<f32>()
    }

    /// Returns the alignment's three unknowns: the logarithm of its scale, and its shift in x and
    /// y.
    fn alignment_unknowns(&self, now: &Candidate, edges: &[EdgePixel]) -> Vec<Unknown> {
        let (pivot_px, length_px) = (self.target.pivot_px(now.alignment), self.target.length_px);
        let unknown = |moved_px: &dyn Fn(Vec2) -> Vec2| Unknown {
            outward_px: edges.iter().map(|edge| moved_px(edge.at_px).dot(edge.outward)).collect(),
            offset: 0.0,
            penalty: 0.0,
            bounds: -LONGEST_STEP_SHARE..=LONGEST_STEP_SHARE,
        };
        vec![
            unknown(&|at_px| at_px - pivot_px),
            unknown(&|_| Vec2::X * length_px),
            unknown(&|_| Vec2::Y * length_px),
        ]
    }

    /// Returns the Jacobian's column for each parameter that moves an edge.
    fn jacobian(&mut self, now: &Candidate, edges: &[EdgePixel]) -> Result<Vec<EdgeColumn>, Stop> {
        let depths =
            DepthMap::render(self.renderer, &now.draft, &self.shot(now.alignment), self.bounds)?;
        let (camera, phase) = (depths.camera, self.look.phase);
        let px_m = camera.depth_m(now.alignment.pivot_m) / camera.focal_px;
        // An edge pixel shows the surface a little in front of the rim. The rim is where the field
        // is least along the ray through the edge.
        let behind = |edge: &EdgePixel| -> [Vec3; RIM_DEPTHS] {
            let depth_m =
                camera.depth_m(depths.point_m(edge.pixel).unwrap_or(now.alignment.pivot_m));
            std::array::from_fn(|step| camera.point_m(edge.at_px, depth_m + step as f32 * px_m))
        };
        let probes_m: Vec<Vec3> = edges.iter().flat_map(behind).collect();
        let fields_m =
            self.renderer.probe(&now.draft, Method::Live, phase, probes_m.clone())?.product;
        let rim = |(probes_m, fields_m): (&[Vec3], &[f32])| {
            let nearest = probes_m.iter().zip(fields_m).min_by(|a, b| a.1.total_cmp(b.1));
            nearest.map_or(Vec3::ZERO, |(&point_m, _)| point_m)
        };
        let rims_m: Vec<Vec3> =
            probes_m.chunks(RIM_DEPTHS).zip(fields_m.chunks(RIM_DEPTHS)).map(rim).collect();
        let parameters = self.effective.as_deref().unwrap_or(&self.parameters);
        let Sensitivities { columns, points_m: rims_m, .. } =
            Sensitivities::measure(self.renderer, &now.draft, phase, rims_m, px_m, parameters)?;
        self.effective.get_or_insert_with(|| columns.iter().map(|it| it.parameter).collect());
        // A part that appears from nothing would seem to move without bound.
        let most_px = 2.0 * self.target.length_px;
        let on_grid = |(outward_m, &rim_m): (&f32, &Vec3)| {
            (outward_m * camera.focal_px / camera.depth_m(rim_m)).clamp(-most_px, most_px)
        };
        let columns = columns.iter().filter_map(|column| {
            let index = self.parameters.iter().position(|it| *it == column.parameter)?;
            Some((index, column.outward_m.iter().zip(&rims_m).map(on_grid).collect()))
        });
        Ok(columns.collect())
    }
}
