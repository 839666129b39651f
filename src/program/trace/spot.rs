//! Runs a figure's traced code at points of its surface, and says what made each.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::Vec3;
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lines::{MarkedCode, SourceLine};
use super::makers::{self, Maker};
use super::readings::{Focus, Reader, Readings};
use super::stations::MadeSegment;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::interpreter::{EndlessLoop, Machine, Tape};
use crate::knob::shape::ShapeEffect;
use crate::limits;
use crate::program::compile::TracedCode;
use crate::program::host::program::Program;
use crate::program::link::engine::TRACED_SEGMENTS;
use crate::program::link::fold::{ProgramMode, RIG_SLOT};
use crate::program::link::rig_struct;
use crate::program::plan::CompilePlan;
use crate::rig::{PlacedShape, RigLayout};

/// A point is moved onto the surface in at most this many steps of Newton's method.
const NEWTON_STEPS: usize = 24;
/// A spot lies this far outside the surface. Exactly on it, a length of zero may leave the field no gradient.
const LIFT_M: f32 = 5e-6;
/// When many points are traced, each measures only this many segments.
const SEGMENTS_FOR_MANY: usize = 16;
/// A thread takes at least this many points, since it must first copy the machine.
const POINTS_PER_THREAD: usize = 32;

/// What made one spot. Each list of calls is innermost first, and has only lines of the author's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SpotTrace {
    pub point_m: Vec3,
    /// The calls that lead to the primitive, or for a tube to its nearest station.
    pub calls: Vec<SourceLine>,
    pub is_on_tube: bool,
    pub color_calls: Vec<SourceLine>,
    /// The name of the shape that was made by hand, if that is what lies there. It has no calls.
    pub shape: Option<String>,
    pub readings: Readings,
}

/// The lines that have a part in each of many points.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MadeLines {
    /// Each different set of lines, sorted.
    pub sets: Vec<Vec<SourceLine>>,
    pub points: Vec<MadePoint>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MadePoint {
    /// The index of its set of lines.
    pub set: u32,
    /// A number that points share if the same calls make their surface and their colour.
    pub maker: u64,
}

/// A figure's code, compiled for tracing. It serves the drafts that its live program does, if their texts are the same.
pub struct CodeTracer {
    code: MarkedCode,
    draft: Draft,
}

/// One pose of a figure, with a machine that is ready to run its field and its painter.
struct TracedPose<'a> {
    code: &'a MarkedCode,
    machine: Machine<'a>,
    rig_tape: Tape,
    layout: RigLayout,
    segments: Vec<MadeSegment>,
}

/// What one run of the field has found.
struct FieldRun<'a> {
    distance_m: f32,
    gradient: Vec3,
    maker: Maker,
    segment: Option<&'a MadeSegment>,
}

impl CodeTracer {
    pub fn new(draft: &Draft) -> Fallible<Self> {
        let code = CompilePlan::new(draft, ProgramMode::Live)?.compile_traced()?;
        Ok(Self { code: MarkedCode::new(code, &draft.figure), draft: draft.clone() })
    }

    pub fn has_texts_of(&self, draft: &Draft) -> bool {
        self.draft.figure.sources == draft.figure.sources
    }

    fn pose(
        &self,
        program: &Program,
        draft: &Draft,
        phase: f32,
        keeps_events: bool,
    ) -> Fallible<TracedPose<'_>> {
        let (code, mut machine) =
            (&self.code, program.start(&self.code.code.bytecode, draft, phase, None));
        machine.tape.keeps_events = keeps_events;
        let layout = program.lay_out_by(&mut machine, draft, phase)?.unwrap_or_default();
        let rig_tape = std::mem::take(&mut machine.tape);
        let mut words = program.slots(draft).into_flattened();
        words.resize(4 * RIG_SLOT, 0);
        machine.set("mq_knobs", &[&words[..], &layout.words].concat());
        machine.call(rig_struct::LOADER, &[], &mut |_, _| {}).expect("the loader has no loop");
        // A fresh tape knows no node of the rigs' own.
        machine.tape = Tape::default();
        Ok(TracedPose {
            segments: MadeSegment::all(code, &rig_tape, &layout),
            code,
            machine,
            rig_tape,
            layout,
        })
    }

    /// Traces the spot of the surface that is nearest to a point. `program` is the draft's live one, and `pixel_m` what
    /// the painter is told.
    pub fn trace(
        &self,
        program: &Program,
        draft: &Draft,
        phase: f32,
        mut point_m: Vec3,
        pixel_m: f32,
    ) -> Fallible<SpotTrace> {
        let pose = self.pose(program, draft, phase, true)?;
        let (code, machine, mut normal) = (&self.code, &mut pose.machine.clone(), Vec3::Y);
        for step in 0..NEWTON_STEPS {
            machine.tape.clear();
            let FieldRun { distance_m, gradient, .. } =
                pose.run_field(machine, point_m, TRACED_SEGMENTS)?;
            if let Some(placed) = pose.shape_at(point_m, distance_m, pixel_m) {
                return Ok(SpotTrace {
                    point_m,
                    shape: Some(placed.shape.name.clone()),
                    ..SpotTrace::default()
                });
            }
            normal = gradient.normalize_or(normal);
            // The steps shorten toward the end, so that they settle in a rough field too.
            let share = if step < NEWTON_STEPS / 2 { 1.0 } else { 0.5 };
            let away_m = distance_m / gradient.length().max(0.25) - LIFT_M;
            if !(1e-6..1e6).contains(&away_m.abs()) {
                break;
            }
            point_m -= share * away_m * normal;
        }
        machine.tape.clear();
        machine.tape.keeps_events = true;
        let color = pose.run_painter(machine, point_m, normal, pixel_m)?;
        let FieldRun { maker, segment, .. } = pose.run_field(machine, point_m, TRACED_SEGMENTS)?;
        let (tape, rig_tape) = (&machine.tape, &pose.rig_tape);
        let station = segment.and_then(|segment| segment.station_frame(rig_tape, point_m));
        let [color, primitive] =
            [color, maker].map(|maker| maker.node.map(|node| tape.nodes[node]));
        let calls = |node: Option<crate::interpreter::TapeNode>| {
            node.map(|it| code.calls(tape, it.frame, Some(it.mark)))
        };
        let mut reader = Reader::new(code, &draft.figure);
        let of_station =
            station.map(|frame| Focus { frame, time: rig_tape.frames[frame as usize].time });
        reader.read(rig_tape, of_station.as_slice());
        reader.read(
            tape,
            &Vec::from_iter(
                [color, primitive]
                    .iter()
                    .flatten()
                    .map(|it| Focus { frame: it.frame, time: it.time }),
            ),
        );
        Ok(SpotTrace {
            point_m,
            calls: station
                .map(|frame| code.calls(rig_tape, frame, None))
                .or(calls(primitive))
                .unwrap_or_default(),
            is_on_tube: station.is_some(),
            color_calls: calls(color).unwrap_or_default(),
            shape: None,
            readings: reader.readings,
        })
    }

    /// Returns the lines that have a part in each point, which must lie on the surface.
    pub fn made_lines(
        &self,
        program: &Program,
        draft: &Draft,
        phase: f32,
        points_m: &[Vec3],
        pixel_m: f32,
    ) -> Fallible<MadeLines> {
        let pose = self.pose(program, draft, phase, false)?;
        let points = points_m.par_iter().with_min_len(POINTS_PER_THREAD);
        let each = points.map_init(
            || pose.machine.clone(),
            |machine, &point_m| pose.lines_at(machine, point_m, pixel_m),
        );
        let mut sets = IndexSet::new();
        let intern = |(lines, maker)| MadePoint { set: sets.insert_full(lines).0 as u32, maker };
        let points = each.collect::<Fallible<Vec<_>>>()?.into_iter().map(intern).collect();
        Ok(MadeLines { sets: sets.into_iter().collect(), points })
    }
}

impl TracedPose<'_> {
    fn run(&self, machine: &mut Machine, entry: &str, numbers: &[f32]) -> Fallible<Vec<u32>> {
        machine.call(entry, bytemuck::cast_slice(numbers), &mut |_, _| {}).map_err(
            |EndlessLoop(span)| {
                let millions = limits::TRACED_STEPS / 1_000_000;
                let message = format!(
                    "This loop takes over {millions} million steps, which is too many to follow."
                );
                Diagnostic {
                    place: self.code.code.listing.place(span),
                    ..Diagnostic::error(message)
                }
            },
        )
    }

    /// Runs the field with the `count` segments that are nearest, which stay for the painter.
    fn run_field(
        &self,
        machine: &mut Machine,
        point_m: Vec3,
        count: usize,
    ) -> Fallible<FieldRun<'_>> {
        let mut near =
            Vec::from_iter(self.segments.iter().map(|it| it.rough_distance_m(point_m)).enumerate());
        near.sort_by(|a, b| a.1.total_cmp(&b.1));
        near.truncate(count);
        near.sort_by_key(|(index, _)| *index);
        let texels = Vec::from_iter(near.iter().map(|(index, _)| self.segments[*index].texels));
        machine.set("mq_traced_texels", texels.as_flattened().as_flattened());
        machine.set("mq_traced_segments", &[near.len() as u32]);

        let (first_node, first_frame) =
            (machine.tape.nodes.len(), machine.tape.frames.len() as u32);
        machine.tape.point_words = 3;
        let distance_m =
            f32::from_bits(self.run(machine, TracedCode::FIELD, &point_m.to_array())?[0]);
        let tape = &machine.tape;
        let (gradient, maker) = makers::of_distance(self.code, tape, first_node);
        // Each loop over the segments measures them all, in order.
        let measures_a_segment =
            |frame: &u32| self.code.function_name(tape, *frame) == "mq_segment_distance";
        let own = maker.node.and_then(|node| {
            tape.stack(tape.nodes[node].frame).map(|it| it.0).find(measures_a_segment)
        });
        let segment = own.map(|own| {
            &self.segments
                [near[(first_frame..own).filter(measures_a_segment).count() % near.len()].0]
        });
        Ok(FieldRun { distance_m, gradient, maker, segment })
    }

    fn run_painter(
        &self,
        machine: &mut Machine,
        point_m: Vec3,
        normal: Vec3,
        pixel_m: f32,
    ) -> Fallible<Maker> {
        let first_node = machine.tape.nodes.len();
        let arguments = [&point_m.to_array()[..], &normal.to_array(), &[pixel_m]].concat();
        let has_run = !self.run(machine, TracedCode::PAINT, &arguments)?.is_empty();
        Ok(if has_run { makers::of_color(&machine.tape, first_node) } else { Maker::default() })
    }

    /// Returns the shape that was made by hand whose surface is nearer than the code's, which is `code_m` away.
    fn shape_at(&self, point_m: Vec3, code_m: f32, pixel_m: f32) -> Option<&PlacedShape> {
        let solid_m = |placed: &PlacedShape| {
            placed.solids().iter().map(|it| it.distance_m(point_m)).fold(f32::MAX, f32::min)
        };
        self.layout.shapes.iter().rev().find(|placed| match placed.shape.does {
            ShapeEffect::Add => solid_m(placed) < code_m - 0.1 * pixel_m,
            ShapeEffect::Cut => -solid_m(placed) > code_m + 0.1 * pixel_m,
            ShapeEffect::Paint => false,
        })
    }

    /// Returns the lines that have a part in a point of the surface, and the number of its makers.
    fn lines_at(
        &self,
        machine: &mut Machine,
        point_m: Vec3,
        pixel_m: f32,
    ) -> Fallible<(Vec<SourceLine>, u64)> {
        machine.tape.clear();
        let FieldRun { distance_m, gradient, maker, segment } =
            self.run_field(machine, point_m, SEGMENTS_FOR_MANY)?;
        if self.shape_at(point_m, distance_m, pixel_m).is_some() {
            return Ok(Default::default());
        }
        let color = self.run_painter(machine, point_m, gradient.normalize_or(Vec3::Y), pixel_m)?;
        let (code, tape, mut hasher) = (self.code, &machine.tape, DefaultHasher::new());
        for node in [maker.node, color.node].into_iter().flatten().map(|node| &tape.nodes[node]) {
            code.calls(tape, node.frame, Some(node.mark)).hash(&mut hasher);
        }
        let of_tube = segment.map_or(&[][..], |segment| segment.lines(code, &self.rig_tape));
        of_tube.hash(&mut hasher);
        let mut lines = code.lines_of(tape, &[maker.helpers, color.helpers].concat(), &[]);
        lines.extend(of_tube);
        lines.sort();
        lines.dedup();
        Ok((lines, hasher.finish()))
    }
}
