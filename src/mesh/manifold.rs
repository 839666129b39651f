//! Repairs a mesh so that every importer takes it: no face occurs twice, and no edge has more than
//! two faces.
//!
//! A *corner* is one vertex's use by one triangle, numbered 3 × the triangle + 0, 1 or 2. A
//! *half-edge* has the number of the corner that it starts at. A *fan* is a run of triangles that
//! are joined round one vertex. Where several sheets of surface touch, a vertex has several fans.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DVec4, Vec3};
use imageproc::union_find::DisjointSetForest;

use super::surface::{Surface, half_edges};

/// A split vertex moves this share of the way to its fan's middle, so that no importer welds it
/// back.
const SEPARATION: f32 = 0.02;

/// Keeps one of each repeated face. Two faces that lie back to back enclose nothing, and both go.
fn drop_duplicate_faces(triangles: &mut Vec<[u32; 3]>) {
    let from_least = |mut triangle: [u32; 3]| {
        let least = (0..3).min_by_key(|&corner| triangle[corner]).unwrap_or(0);
        triangle.rotate_left(least);
        triangle
    };
    let all: HashSet<[u32; 3]> = triangles.iter().copied().map(from_least).collect();
    let mut seen = HashSet::new();
    triangles.retain(|&[a, b, c]| {
        !all.contains(&from_least([a, c, b])) && seen.insert(from_least([a, b, c]))
    });
}

/// Returns the next half-edge of the same triangle.
fn next(half_edge: usize) -> usize {
    half_edge - half_edge % 3 + (half_edge + 1) % 3
}

/// The half-edges along one edge: those that leave its lower vertex, and those that arrive there.
/// The two at the same index are paired, which joins their triangles.
type EdgeSides = [Vec<usize>; 2];

/// Returns, for each corner, a number that identifies its fan.
fn fans(edges: &BTreeMap<[u32; 2], EdgeSides>, corners: usize) -> Vec<usize> {
    let mut fans = DisjointSetForest::new(corners);
    for (&up, &down) in edges.values().flat_map(|[forward, backward]| forward.iter().zip(backward))
    {
        fans.union(up, next(down));
        fans.union(next(up), down);
    }
    (0..corners).map(|corner| fans.root(corner)).collect()
}

/// Gives each fan its own vertex, and keeps the triangles in order. Returns the triangles that
/// still share an edge with two others, which can happen only in a mesh with holes.
fn split_sheets(surface: &mut Surface) -> HashSet<usize> {
    let corners = surface.triangles.as_flattened().to_vec();
    let mut edges: BTreeMap<[u32; 2], EdgeSides> = BTreeMap::new();
    for (half_edge, &from) in corners.iter().enumerate() {
        let to = corners[next(half_edge)];
        edges.entry([from.min(to), from.max(to)]).or_default()[usize::from(from > to)]
            .push(half_edge);
    }
    let overfull = edges.iter().filter(|(_, edge)| edge.iter().all(|sides| sides.len() > 1));
    let non_manifold = Vec::from_iter(overfull.map(|(ends, _)| *ends));
    let mut fan = fans(&edges, corners.len());
    for _ in 0..8 {
        // If two pairs on an edge have the same fans at both ends, splitting cannot separate them.
        // Pairing their half-edges the other way round does.
        let mut changed = HashSet::new();
        for ends in &non_manifold {
            let [forward, backward] = edges.get_mut(ends).expect("a key of this map");
            let own = |up: usize| [fan[up], fan[next(up)]];
            let joined = forward.len().min(backward.len());
            let mut pairs = (0..joined).flat_map(|b| (0..b).map(move |a| (a, b)));
            if let Some((a, b)) = pairs.find(|&(a, b)| own(forward[a]) == own(forward[b]))
                && !ends.iter().any(|end| changed.contains(end))
            {
                backward.swap(a, b);
                changed.extend(*ends);
            }
        }
        if changed.is_empty() {
            break;
        }
        fan = fans(&edges, corners.len());
    }

    let mut around: BTreeMap<u32, BTreeMap<usize, Vec<usize>>> = BTreeMap::new();
    for (corner, &vertex) in corners.iter().enumerate() {
        around.entry(vertex).or_default().entry(fan[corner]).or_default().push(corner);
    }
    let centroids_m: Vec<Vec3> = surface.centroids_m().collect();
    for (vertex, sheets) in around.into_iter().filter(|(_, sheets)| sheets.len() > 1) {
        for own in sheets.into_values() {
            let sum_m: Vec3 = own.iter().map(|corner| centroids_m[corner / 3]).sum();
            let at_m =
                surface.positions_m[vertex as usize].lerp(sum_m / own.len() as f32, SEPARATION);
            let index = surface.positions_m.len() as u32;
            surface.positions_m.push(at_m);
            own.into_iter().for_each(|corner| surface.triangles[corner / 3][corner % 3] = index);
        }
    }
    let (corners, mut owners) = (surface.triangles.as_flattened(), HashMap::new());
    let is_second = |&half_edge: &usize| {
        owners.insert([corners[half_edge], corners[next(half_edge)]], half_edge).is_some()
    };
    (0..corners.len()).filter(is_second).map(|half_edge| half_edge / 3).collect()
}

/// Makes the mesh manifold. One that already is keeps its triangles.
pub fn repair(surface: &mut Surface) {
    drop_duplicate_faces(&mut surface.triangles);
    let (extra, mut index) = (split_sheets(surface), 0..);
    surface.triangles.retain(|_| index.next().is_some_and(|index| !extra.contains(&index)));
    surface.compact();
}

/// Makes the mesh manifold, and closes each hole with a fan of triangles round a new vertex.
pub fn close(surface: &mut Surface) {
    // The first repair may drop triangles, and leave two holes that meet at a vertex.
    (0..2).for_each(|_| repair(surface));
    let edges =
        HashSet::<[u32; 2]>::from_iter(surface.triangles.iter().copied().flat_map(half_edges));
    let open = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from]));
    let mut next_on_rim = BTreeMap::from_iter(open.map(|&[from, to]| (to, from)));
    while let Some((&first, _)) = next_on_rim.first_key_value() {
        let (centre, mut from, mut sum_m) = (surface.positions_m.len() as u32, first, DVec4::ZERO);
        while let Some(to) = next_on_rim.remove(&from) {
            surface.triangles.push([from, to, centre]);
            (from, sum_m) = (to, sum_m + surface.positions_m[to as usize].extend(1.0).as_dvec4());
        }
        surface.positions_m.push((sum_m.truncate() / sum_m.w).as_vec3());
    }
}
