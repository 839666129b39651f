//! Follows a tape back from a result to the code that decided it.
//!
//! No join is recognised by its name. A distance's gradient is a sum over the tape's paths from the point to the result.
//! The *flow* through a node is the part of that sum which passes it: the result's derivative by the node, times the node's
//! own along the normal. The winning side of any `min` or weld has the greater flow, however that is written.

use std::collections::HashSet;

use glam::Vec3;

use super::lines::MarkedCode;
use crate::interpreter::{MarkKind, Tape, TapeNode};
use crate::program::link::name_space::piece_of;

/// A line helps to make a colour if its weight is at least this share of the winner's.
const LEAST_COLOR_SHARE: f32 = 0.4;

/// What made one result of a run.
#[derive(Default)]
pub struct Maker {
    /// The node of the primitive, or of the colour as it was written.
    pub node: Option<usize>,
    /// That and the other nodes that the result owes most to.
    pub helpers: Vec<usize>,
}

/// Returns the derivative of the sum of `results` by each node from `first` on. It passes only nodes that `conduct`.
fn derivatives(
    tape: &Tape,
    first: usize,
    results: &[usize],
    conducts: impl Fn(&TapeNode) -> bool,
) -> Vec<f32> {
    let mut weights = vec![0.0; tape.nodes.len() - first];
    results.iter().for_each(|result| weights[result - first] += 1.0);
    for (index, node) in tape.nodes[first..].iter().enumerate().rev() {
        let weight = weights[index];
        if weight != 0.0 {
            let inputs =
                node.inputs().filter(|&(input, _)| input >= first && conducts(&tape.nodes[input]));
            inputs.for_each(|(input, slope)| weights[input - first] += weight * slope);
        }
    }
    weights
}

/// Returns `from`, and the nodes that have an effect on those, as far as they are `wanted`.
pub fn with_causes(
    tape: &Tape,
    mut from: Vec<usize>,
    wanted: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let (mut seen, mut next) = (HashSet::<usize>::from_iter(from.iter().copied()), 0);
    while let Some(&node) = from.get(next) {
        let causes =
            tape.nodes[node].inputs().filter(|&(input, slope)| slope != 0.0 && wanted(input));
        from.extend(causes.map(|(input, _)| input).filter(|&input| seen.insert(input)));
        next += 1;
    }
    from
}

/// Returns the gradient and the maker of the distance that the last run gave. Its point has the three nodes from `first`.
pub fn of_distance(code: &MarkedCode, tape: &Tape, first: usize) -> (Vec3, Maker) {
    let Some(result) = tape.result.first().copied().flatten().filter(|&it| it >= first) else {
        return Default::default();
    };
    let weights = derivatives(tape, first, &[result], |_| true);
    let gradient = Vec3::from_slice(&weights);
    let mut slopes = Vec::from(gradient.normalize_or_zero().to_array());
    for node in &tape.nodes[first + 3..] {
        let inputs = node.inputs().filter(|&(input, slope)| input >= first && slope != 0.0);
        slopes.push(inputs.map(|(input, slope)| slope * slopes[input - first]).sum());
    }
    let flow = |node: usize| {
        Some(weights[node - first] * slopes[node - first])
            .filter(|it| it.is_finite())
            .unwrap_or(0.0)
    };
    let (mut path, mut earliest) = (vec![result], first);
    while let Some(node) = path.last().map(|&last| &tape.nodes[last])
        && !matches!(code.kind(node.mark), MarkKind::Code { is_length: true, .. })
    {
        // A garment is an offset of its wearer's distance, and is made by its own code all the same.
        if earliest == first && code.line(node.mark).is_some() {
            let hook = tape
                .stack(node.frame)
                .filter(|(_, it)| code.line(it.function_mark).is_some())
                .last();
            let of_part =
                hook.filter(|(frame, _)| piece_of(code.function_name(tape, *frame)).0 > 0);
            earliest = of_part.map_or(first + 1, |(_, it)| it.first_node);
        }
        let inputs = node
            .inputs()
            .filter(|&(input, slope)| slope != 0.0 && input >= first && tape.nodes[input].varies);
        let winner = inputs.map(|(input, _)| input).max_by(|&a, &b| flow(a).total_cmp(&flow(b)));
        let Some(winner) = winner.filter(|&it| it >= earliest && !tape.nodes[it].is_coordinate)
        else {
            break;
        };
        path.push(winner);
    }
    let primitive = path[path.len() - 1];
    let path = without_accumulation(code, tape, &path);
    let mut helpers = with_causes(tape, path, |it| it >= earliest && !tape.nodes[it].is_distance);
    helpers.extend(with_causes(tape, vec![primitive], |it| it >= earliest));
    (gradient, Maker { node: Some(primitive), helpers })
}

/// Leaves out each stretch of `path` in which a line such as `d = min(d, leg)` only hands on what `d` held before.
fn without_accumulation(code: &MarkedCode, tape: &Tape, path: &[usize]) -> Vec<usize> {
    let stored = |at: usize| code.assigned_name(tape.nodes[path[at]].mark);
    let has_loser = |&node: &usize| {
        tape.nodes[node].inputs().any(|(input, slope)| slope == 0.0 && tape.nodes[input].varies)
    };
    let (mut kept, mut at) = (Vec::new(), 0);
    while at < path.len() {
        let is_beside = |&next: &usize| {
            tape.nodes[path[next]].frame == tape.nodes[path[at]].frame && stored(next).is_some()
        };
        let earlier = stored(at).and_then(|name| {
            (at + 1..path.len()).find(is_beside).filter(|&it| stored(it) == Some(name))
        });
        let end = earlier.filter(|&end| path[at..end].iter().any(has_loser));
        kept.extend(end.is_none().then_some(path[at]));
        at = end.unwrap_or(at + 1);
    }
    kept
}

/// Returns the maker of the colour in the `mq_Surface` that the last run gave. That run's nodes start at `first`.
///
/// It is the vector with the most weight in the result, of those that no other vector went into.
pub fn of_color(tape: &Tape, first: usize) -> Maker {
    let own = |node: &Option<usize>| node.filter(|&it| it >= first);
    let results = Vec::from_iter(tape.result.iter().take(3).filter_map(own));
    let weights = derivatives(tape, first, &results, |node| node.is_lane);
    let lanes = || {
        (first..tape.nodes.len())
            .filter(|&it| tape.nodes[it].is_lane && weights[it - first].abs() > 0.0)
    };
    let written = Vec::from_iter(
        lanes().filter(|&it| tape.nodes[it].inputs().all(|(input, _)| !tape.nodes[input].is_lane)),
    );
    let weight = |node: usize| weights[node - first].abs();
    // Of two terms of a sum, the brighter is the colour.
    let score = |vector: &[usize]| {
        vector
            .iter()
            .map(|&it| weight(it) * (1.0 + tape.nodes[it].value.abs().min(1.0)))
            .sum::<f32>()
    };
    let vectors = written.chunk_by(|&a, &b| a + 1 == b && tape.nodes[a].mark == tape.nodes[b].mark);
    let node = vectors.max_by(|a, b| score(a).total_cmp(&score(b))).map(|vector| vector[0]);
    let least = LEAST_COLOR_SHARE * node.map_or(0.0, weight).min(1.0);
    let mut helpers = Vec::from_iter(lanes().filter(|&it| weight(it) >= least));
    // The lines that set the gloss and the other fields count too.
    let others = tape.result.iter().skip(3).filter_map(own).collect();
    helpers.extend(with_causes(tape, others, |it| it >= first && tape.nodes[it].is_copy));
    Maker { node, helpers }
}
