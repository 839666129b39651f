//! Tests that the optimized code computes what the written code does, with no GPU.

use fastrand::Rng;
use glam::Vec3;

use super::figure::OptimizedFigure;
use super::skip_grid::{SkipDetail, SkipGrid};
use crate::interpreter::Node;
use crate::knob::Value;
use crate::program::Program;
use crate::program::link::engine::SHAPE;
use crate::program::link::fold::{self, PHASE_WORD, ProgramMode};
use crate::program::tests::{compile, draft};
use crate::view::Bounds;

const KNOBS: &str = r#"Number(name: "size", default: 0.1, min: 0.05, max: 0.2),
    Number(name: "soft", default: 0.04, min: 0, max: 0.1), Toggle(name: "on", default: true)"#;
/// Ways in which people write primitives and join them.
const IDIOMS: &str = "
fn weld(a: f32, b: f32) -> f32 { let h = max(soft - abs(a - b), 0.0); return min(a, b) - h * h * 0.25 / soft; }
fn mixed(a: f32, b: f32) -> f32 { let h = clamp(0.5 + 0.5 * (b - a) / soft, 0.0, 1.0); return mix(b, a, h) - soft * h * (1.0 - h); }
fn tagged(a: f32, b: f32) -> f32 { var best = vec2f(a, 1.0); if b < best.x { best = vec2f(b, 2.0); } return best.x; }
fn cut(a: f32, b: f32) -> f32 { return max(a, -b); }
fn toggled(a: f32, b: f32) -> f32 { if !on { return a; } return min(a, b); }
fn shared_use(a: f32, b: f32) -> f32 { return min(min(a, 0.3), b) - 0.01 * saturate(1.0 - 20.0 * abs(a - b)); }
fn turned(p: vec3f, by: f32) -> vec3f { return vec3f(cos(by) * p.x + sin(by) * p.z, p.y, cos(by) * p.z - sin(by) * p.x); }
fn ball(p: vec3f) -> f32 { return length(p) - size + 0.01 * sin(30.0 * p.x) * sin(20.0 * p.y) * cos(9.0 * p.z) + 0.001 * sin(p.y) * sin(p.x); }
fn twist(p: vec3f) -> f32 { let q = abs(turned(p, 4.0 * p.y)) - size; return length(max(q, vec3f(0.0))) + min(max(q.x, max(q.y, q.z)), 0.0) + 0.003 * cos(p.x) * sin(p.z) * sin(p.y); }
fn beads(p: vec3f) -> f32 {
    var d = 1e9;
    for (var i = 0; i < 9; i++) { if p.y > 0.5 + f32(i) { break; } d = min(d, distance(p, vec3f(0.02 * f32(i))) - 0.3 * size); }
    return min(d, 2.0);
}
fn stud(p: vec3f) -> f32 { var d = 1e3; if all(abs(p) < vec3f(0.03)) { d = ball(p * 8.0) / 8.0; } return d; }
fn looked_up(p: vec3f) -> f32 {
    var radii = array(0.5, 0.8, 1.0);
    let hash = (u32(abs(p.x) * 40.0) * 0x9e3779b9u) >> 8u;
    return ball(p) * 0.9 + 0.1 * size * radii[u32(abs(p.y) * 9.0) % 3u] + f32(i32(hash)) * 1e-9 + 0.01 * fract(5.0 * p.z) * pow(abs(p.x), 1.5);
}";
const BOX: Bounds = Bounds { min_m: Vec3::NEG_ONE, max_m: Vec3::ONE };

fn random_point(random: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| 1.6 * random.f32() - 0.8))
}

/// Returns an expression that joins 2^`depth` primitives, and adds their places to `places`.
fn random_field(random: &mut Rng, depth: u32, places: &mut Vec<Vec3>) -> String {
    if depth == 0 {
        let Vec3 { x, y, z } = *places.push_mut(random_point(random));
        let primitive = ["ball", "twist", "beads", "stud", "looked_up"][random.usize(..5)];
        return format!("{primitive}(p - vec3f({x:?}, {y:?}, {z:?}))");
    }
    let join =
        ["min", "weld", "mixed", "tagged", "cut", "toggled", "shared_use"][random.usize(..7)];
    format!(
        "{join}({}, {})",
        random_field(random, depth - 1, places),
        random_field(random, depth - 1, places)
    )
}

fn live(shape: &str) -> Program {
    compile(&draft(KNOBS, &[IDIOMS, shape]), ProgramMode::Live).unwrap()
}

fn frame_words(program: &Program, size: f64) -> Vec<u32> {
    let mut words = program.slots(&program.draft.with(0, Value::Number(size))).concat();
    words.resize(PHASE_WORD + 1, 0);
    words
}

fn as_written(program: &Program, frame_words: &[u32], point: Vec3) -> f32 {
    let mut machine = program.wrappers.as_ref().unwrap().start();
    machine.set("mq_knobs", frame_words);
    machine.call(fold::LOADER, &[], &mut |_, _| {}).unwrap();
    f32::from_bits(
        machine.call(SHAPE, &point.to_array().map(f32::to_bits), &mut |_, _| {}).unwrap()[0],
    )
}

/// Returns the optimized code's distance at a point, and how many guards skip there.
fn with_skips(
    figure: &OptimizedFigure,
    grid: &SkipGrid,
    frame_words: &[u32],
    point: Vec3,
) -> (f32, u32) {
    let (at, cells) =
        (((point - grid.place.min_m) / grid.place.cell_m).as_uvec3(), grid.place.cells);
    let cell = ((at.z * cells.y + at.y) * cells.x + at.x + 1) as usize;
    let skips = &grid.words[cell * grid.words_per_cell..][..grid.words_per_cell];
    let (graph, mut result) = figure.wearer_graph();
    let fixed = graph.rebuilt(&mut result, |new, old, node| {
        new.add(match node {
            Node::Argument(axis, kind) => Node::Constant(point[axis as usize].to_bits(), kind),
            Node::Skips(bit) => {
                Node::Constant(skips[bit as usize / 32] >> (bit % 32) & 1, graph.kind(old))
            }
            other => other,
        })
    });
    (
        f32::from_bits(fixed.uniform_words(frame_words)[result.index()]),
        skips.iter().map(|it| it.count_ones()).sum(),
    )
}

#[test]
fn skipping_changes_no_distance_of_a_random_field_even_some_frames_into_a_drag() {
    let (mut random, mut skipped) = (Rng::with_seed(24), 0);
    for _ in 0..12 {
        let mut places = Vec::new();
        let field = random_field(&mut random, 4, &mut places);
        let program = live(&format!("fn shape(p: vec3f) -> f32 {{ return {field}; }}"));
        let figure = program.optimized().expect(&field);
        let [last, now, later] = [0.1, 0.1005, 0.102].map(|size| frame_words(&program, size));
        let last = figure.hoist(&last).words;
        let skips = figure.prove_skips(&figure.hoist(&now), Some(&last), BOX, SkipDetail::Fine);
        assert!(skips.holds_for(&figure.hoist(&later), BOX, SkipDetail::Fine));
        assert!(!skips.holds_for(
            &figure.hoist(&frame_words(&program, 0.15)),
            BOX,
            SkipDetail::Fine
        ));
        for round in 0..160 {
            let point =
                places[round % 16] + random_point(&mut random) * [0.03, 0.2][round / 16 % 2];
            let (distance, guards) = with_skips(figure, &skips.grid, &later, point);
            let written = as_written(&program, &later, point);
            assert!(
                (distance - written).abs() < 1e-4 * written.abs().max(1.0),
                "{field} at {point}: {distance}, {written}"
            );
            skipped += guards;
        }
    }
    assert!(skipped > 3 * 12 * 160, "{skipped}");
}

#[test]
fn most_of_a_long_union_of_costly_parts_is_skipped_beside_any_one_of_its_parts() {
    let program = live(
        "fn shape(p: vec3f) -> f32 {
            var d = 1e9;
            for (var i = 0; i < 24; i++) { d = weld(d, ball(turned(p, 0.26 * f32(i)) - vec3f(0.7, 0.01 * f32(i), 0.0))); }
            return d;
        }",
    );
    let (figure, words) = (program.optimized().unwrap(), frame_words(&program, 0.1));
    let skips = figure.prove_skips(&figure.hoist(&words), None, BOX, SkipDetail::Fine);
    let skipped = with_skips(figure, &skips.grid, &words, Vec3::new(0.8, 0.0, 0.0)).1;
    assert!(skipped >= 17, "{skipped}");
}

#[test]
fn a_field_runs_as_written_if_its_loop_has_no_fixed_count_or_it_remembers_an_earlier_call() {
    let is_optimized = |body: &str| {
        let shape = format!("var<private> kept: f32; fn shape(p: vec3f) -> f32 {{ {body} }}");
        live(&shape).optimized().is_some()
    };
    assert!(!is_optimized("var r = 0.0; while r < size { r += 0.01; } return length(p) - r;"));
    assert!(!is_optimized("kept += 0.001; return length(p) - kept;"));
    assert!(is_optimized("kept = size; return length(p) - kept;"));
}
