//! Cuts a mesh into few UV islands.
//!
//! It first grows small *charts*: patches of triangles that face nearly one way, which can simply
//! be projected. It then merges neighbours in pairs, for as long as the result flattens with no
//! flipped triangle, no overlap and little stretch.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use glam::{Vec2, Vec3};

use super::flatten::{FlatTriangle, relax};
use crate::mesh::surface::{Surface, area_vector, centroid, half_edges};

/// The least cosine of the angle between a chart's first triangle and any other.
const MIN_COSINE: f32 = 0.6;
/// A chart reaches no further than this share of the figure, so that it seldom winds over itself.
const REACH_SHARE: f32 = 0.12;
/// Limits on how much an island stretches or shrinks its triangles: the mean by area, and the
/// worst.
const MAX_MEAN_STRETCH: f32 = 1.4;
const MAX_STRETCH: f32 = 5.0;
/// An island may have this share of the whole area. Larger islands pack badly.
const MAX_AREA_SHARE: f32 = 0.08;
/// An island with fewer triangles may merge with any other. A larger one keeps to `MAX_AREA_SHARE`,
/// and merges only with its own kind, detail or ordinary.
const SCRAP_TRIANGLES: usize = 16;
/// Once there are this few islands, a seam is closed only if it is `BROAD_SEAM` times the square
/// root of the smaller island's area. A narrow join makes a branching island, which packs badly.
const FEW_ISLANDS: usize = 56;
const BROAD_SEAM: f32 = 2.5;
/// A chart that overlaps itself is split into single triangles if it has no more than this many.
const MAX_TAKEN_APART: usize = 300;
/// Merging stops once this many triangles have been flattened in all, which bounds its time.
const MAX_WORK: usize = 1_000_000;

#[derive(Default)]
pub struct UvIsland {
    pub triangles: Vec<usize>,
    /// The flat position of each vertex, in metres, by the vertex's index in the mesh.
    pub uvs_m: BTreeMap<u32, Vec2>,
    pub area_m2: f32,
    /// The part of its area that lies in detail regions.
    pub detail_m2: f32,
}

struct IslandCutter<'a> {
    surface: &'a Surface,
    shapes: Vec<FlatTriangle>,
    /// The triangle that each half-edge belongs to.
    owners: HashMap<[u32; 2], usize>,
}

/// Cuts `surface` into flattened islands. `is_detail` tells for each triangle whether it lies in a
/// detail region.
pub fn cut(surface: &Surface, is_detail: &[bool]) -> Vec<UvIsland> {
    let owned = |(index, &triangle)| half_edges(triangle).map(|edge| (edge, index));
    let cutter = IslandCutter {
        surface,
        shapes: surface.faces_m().map(FlatTriangle::new).collect(),
        owners: surface.triangles.iter().enumerate().flat_map(owned).collect(),
    };
    let mut islands = cutter.charts(is_detail);
    cutter.merge_all(&mut islands);
    islands.retain(|island| !island.triangles.is_empty());
    islands
}

impl UvIsland {
    fn may_merge(&self, other: &Self, most_m2: f32) -> bool {
        let [own, others] = [self, other].map(|it| it.detail_m2 > it.area_m2 / 2.0);
        self.triangles.len().min(other.triangles.len()) < SCRAP_TRIANGLES
            || (own == others && self.area_m2 + other.area_m2 < most_m2)
    }
}

impl IslandCutter<'_> {
    /// Grows charts from the largest triangles first, and projects each along its first normal.
    fn charts(&self, is_detail: &[bool]) -> Vec<UvIsland> {
        let Self { surface, shapes, owners } = self;
        let facing = |face| (area_vector(face).normalize_or(Vec3::Z), centroid(face));
        let faces: Vec<(Vec3, Vec3)> = surface.faces_m().map(facing).collect();
        let reach_m = REACH_SHARE * surface.bounds().size_m().max_element();
        let mut seeds: Vec<usize> = (0..faces.len()).collect();
        seeds.sort_by(|&a, &b| shapes[b].area_m2.total_cmp(&shapes[a].area_m2));
        let (mut island_of, mut normals) = (vec![usize::MAX; faces.len()], Vec::new());
        let neighbours = |index: usize| {
            half_edges(surface.triangles[index]).map(|[a, b]| owners.get(&[b, a]).copied())
        };
        for seed in seeds {
            if island_of[seed] != usize::MAX {
                continue;
            }
            let ((normal, middle_m), mut open) = (faces[seed], VecDeque::from([seed]));
            island_of[seed] = normals.len();
            while let Some(index) = open.pop_front() {
                for other in neighbours(index).into_iter().flatten() {
                    if island_of[other] == usize::MAX
                        && faces[other].0.dot(normal) > MIN_COSINE
                        && faces[other].1.distance(middle_m) < reach_m
                        && is_detail[other] == is_detail[seed]
                    {
                        island_of[other] = normals.len();
                        open.push_back(other);
                    }
                }
            }
            normals.push(normal);
        }
        // A triangle with two edges on one other chart is a spike, and goes over to that chart.
        for index in (0..3).flat_map(|_| 0..faces.len()) {
            let [a, b, c] = neighbours(index).map(|other| Some(island_of[other?]));
            let id = if a == b || a == c { a } else { b.filter(|_| b == c) };
            let faces_alike = |id: &usize| faces[index].0.dot(normals[*id]) > MIN_COSINE / 2.0;
            island_of[index] = id.filter(faces_alike).unwrap_or(island_of[index]);
        }
        let project = |triangles: Vec<usize>, normal: Vec3| {
            let across = normal.any_orthonormal_vector();
            let flat_m = |at_m: Vec3| Vec2::new(at_m.dot(across), at_m.dot(normal.cross(across)));
            let vertices = triangles.iter().flat_map(|&index| surface.triangles[index]);
            let areas_m2 =
                || triangles.iter().map(|&index| (shapes[index].area_m2, is_detail[index]));
            let uvs_m = vertices.map(|at| (at, flat_m(surface.positions_m[at as usize])));
            UvIsland {
                uvs_m: uvs_m.collect(),
                area_m2: areas_m2().map(|(area_m2, _)| area_m2).sum(),
                detail_m2: areas_m2().map(|(area_m2, is_it)| area_m2 * f32::from(is_it)).sum(),
                triangles,
            }
        };
        let (mut members, mut charts) = (vec![Vec::new(); normals.len()], Vec::new());
        island_of.into_iter().enumerate().for_each(|(index, id)| members[id].push(index));
        let mut waiting = Vec::from_iter(members.into_iter().zip(normals).rev());
        while let Some((triangles, normal)) = waiting.pop() {
            let chart = project(triangles, normal);
            // A chart that winds over itself is halved by depth, or if small, cut into triangles.
            if !self.overlaps_itself(&chart) {
                charts.push(chart);
            } else if chart.triangles.len() > MAX_TAKEN_APART {
                let (mut far, depth_m) =
                    (chart.triangles, |index: &usize| faces[*index].1.dot(normal));
                far.sort_by(|a, b| depth_m(a).total_cmp(&depth_m(b)));
                let near = far.split_off(far.len() / 2);
                waiting.extend([(far, normal), (near, normal)]);
            } else {
                charts.extend(chart.triangles.iter().map(|&at| project(vec![at], faces[at].0)));
            }
        }
        charts
    }

    /// Returns whether any two edges of the island's boundary cross.
    fn overlaps_itself(&self, island: &UvIsland) -> bool {
        let all =
            || island.triangles.iter().flat_map(|&index| half_edges(self.surface.triangles[index]));
        let known: HashSet<[u32; 2]> = all().collect();
        let boundary = all().filter(|&[a, b]| !known.contains(&[b, a]));
        let edges = Vec::from_iter(boundary.map(|edge| edge.map(|vertex| island.uvs_m[&vertex])));
        let straddles = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
            (b - a).perp_dot(c - a).signum() != (b - a).perp_dot(d - a).signum()
                && ![a, b].iter().any(|end| [c, d].contains(end))
        };
        let crosses = |at: usize, other| straddles(edges[at], other) && straddles(other, edges[at]);
        (0..edges.len()).any(|at| edges[..at].iter().any(|&other| crosses(at, other)))
    }

    fn length_m(&self, [a, b]: [u32; 2]) -> f32 {
        self.surface.positions_m[a as usize].distance(self.surface.positions_m[b as usize])
    }

    /// Merges in rounds, each starting with the pairs whose seam is longest for their size. A
    /// merged island is appended, and its two halves are left empty.
    fn merge_all(&self, islands: &mut Vec<UvIsland>) {
        let most_m2 = MAX_AREA_SHARE * islands.iter().map(|island| island.area_m2).sum::<f32>();
        let (mut island_of, mut refused, mut work) =
            (vec![0; self.shapes.len()], HashSet::new(), 0);
        loop {
            for (id, island) in islands.iter().enumerate() {
                island.triangles.iter().for_each(|&index| island_of[index] = id);
            }
            let mut seams_m: BTreeMap<[usize; 2], f32> = BTreeMap::new();
            for (&id, &triangle) in island_of.iter().zip(&self.surface.triangles) {
                for [a, b] in half_edges(triangle) {
                    let other = self.owners.get(&[b, a]).map(|&index| island_of[index]);
                    if let Some(other) = other.filter(|other| id < *other) {
                        *seams_m.entry([id, other]).or_default() += self.length_m([a, b]);
                    }
                }
            }
            let scored = |([a, b], seam_m): ([usize; 2], f32)| {
                (seam_m / islands[a].area_m2.min(islands[b].area_m2).sqrt(), [a, b])
            };
            let mut pairs = Vec::from_iter(seams_m.into_iter().map(scored));
            let count = islands.iter().filter(|island| !island.triangles.is_empty()).count();
            pairs.retain(|&(score, [a, b])| {
                (count > FEW_ISLANDS || score > BROAD_SEAM)
                    && !refused.contains(&[a, b])
                    && islands[a].may_merge(&islands[b], most_m2)
            });
            if pairs.is_empty() {
                return;
            }
            pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
            // The poorer pairs wait for a later round, since the better ones change their seams.
            pairs.truncate(pairs.len() / 4 + 1);
            for (_, [a, b]) in pairs {
                let counts = [a, b].map(|index| islands[index].triangles.len());
                if counts.contains(&0) {
                    continue;
                }
                work += counts[0] + counts[1];
                if work > MAX_WORK {
                    return;
                }
                let [large, small] = if counts[0] < counts[1] { [b, a] } else { [a, b] };
                if let Some(merged) = self.merged(&islands[large], &islands[small]) {
                    [islands[a], islands[b]] = Default::default();
                    islands.push(merged);
                } else {
                    refused.insert([a, b]);
                }
            }
        }
    }

    /// Aligns `small` with `large` along their shared vertices, and relaxes the two together.
    /// Returns `None` if the result flips, overlaps or stretches too much.
    fn merged(&self, large: &UvIsland, small: &UvIsland) -> Option<UvIsland> {
        let both = |(vertex, own_m): (&u32, &Vec2)| Some([*own_m, *large.uvs_m.get(vertex)?]);
        let shared_m: Vec<[Vec2; 2]> = small.uvs_m.iter().filter_map(both).collect();
        let [from_m, to_m] = [0, 1]
            .map(|end| shared_m.iter().map(|pair| pair[end]).sum::<Vec2>() / shared_m.len() as f32);
        let rotation = |[own_m, other_m]: &[Vec2; 2]| {
            let (from, to) = (own_m - from_m, other_m - to_m);
            Vec2::new(from.dot(to), from.perp_dot(to))
        };
        let rotation = shared_m.iter().map(rotation).sum::<Vec2>().normalize_or(Vec2::X);
        let aligned =
            small.uvs_m.iter().map(|(&at, own_m)| (at, to_m + rotation.rotate(own_m - from_m)));
        let mut uvs_m: BTreeMap<u32, Vec2> = aligned.collect();
        uvs_m.extend(&large.uvs_m);
        let (vertices, mut flat_m): (Vec<u32>, Vec<Vec2>) = uvs_m.into_iter().unzip();

        let triangles = [&large.triangles[..], &small.triangles].concat();
        let own = |vertex: u32| vertices.partition_point(|other| *other < vertex);
        let face = |&index: &usize| (self.surface.triangles[index].map(own), self.shapes[index]);
        let faces: Vec<([usize; 3], FlatTriangle)> = triangles.iter().map(face).collect();
        relax(&faces, &mut flat_m, 5);
        let area_m2 = large.area_m2 + small.area_m2;
        let mut mean = 0.0;
        for (own, shape) in &faces {
            let [most, least] = shape.stretches(own.map(|vertex| flat_m[vertex]));
            let worse = most.max(least.recip());
            mean += worse * shape.area_m2 / area_m2;
            (least > 0.0 && worse < MAX_STRETCH).then_some(())?;
        }
        let uvs_m = vertices.iter().copied().zip(flat_m).collect();
        let detail_m2 = large.detail_m2 + small.detail_m2;
        Some(UvIsland { triangles, uvs_m, area_m2, detail_m2 })
            .filter(|island| mean < MAX_MEAN_STRETCH && !self.overlaps_itself(island))
    }
}
