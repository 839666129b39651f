//! Covers a figure with small shapes, as an artist who adds studs, warts and scars would.

use std::sync::Arc;

use glam::Vec3;

use crate::color::Rgb;
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::knob::shape::{Shape, ShapeEffect, ShapeKind};
use crate::render::{Method, Renderer};

/// Each shape's half extent is about this share of the figure's radius.
const SIZE_SHARE: f32 = 0.016;
const KINDS: [ShapeKind; 5] =
    [ShapeKind::Ball, ShapeKind::Box, ShapeKind::Cylinder, ShapeKind::Cone, ShapeKind::Ring];
const EFFECTS: [ShapeEffect; 4] =
    [ShapeEffect::Add, ShapeEffect::Add, ShapeEffect::Cut, ShapeEffect::Paint];

/// Returns `draft` with so many welded shapes of every kind, at random points of its surface.
pub fn covered(
    renderer: &mut Renderer,
    draft: &Draft,
    phase: f32,
    count: usize,
) -> Fallible<Draft> {
    let measure = renderer.measure(draft, Method::Live, phase)?.product;
    let (bounds, size_m, mut random) =
        (measure.framed_bounds(), SIZE_SHARE * measure.radius_m(), fastrand::Rng::with_seed(1));
    let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32());
    let points_m = Vec::from_iter((0..200_000).map(|_| bounds.min_m + vector() * bounds.size_m()));
    let distances_m = renderer.probe(draft, Method::Live, phase, points_m.clone())?.product;
    let on_surface = points_m.into_iter().zip(distances_m).filter(|it| it.1.abs() < 0.5 * size_m);
    let shapes =
        Vec::from_iter(on_surface.take(count).enumerate().map(|(index, (at_m, _))| Shape {
            at_m,
            turn_deg: 360.0 * vector(),
            size_m: size_m * (0.6 + 0.8 * vector()),
            does: EFFECTS[index % EFFECTS.len()],
            blend_m: 0.3 * size_m,
            color: Some(Rgb([200, 40 * (index % 5) as u8, 60])),
            ..Shape::new(format!("bench {index}"), KINDS[index % KINDS.len()])
        }));
    Ok(Draft::new(&Arc::new((*draft.figure).clone().with_shapes(&shapes)?), &draft.values()))
}
