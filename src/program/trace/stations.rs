//! Finds the call in `rig` that made each station of a layout's tubes.

use std::collections::HashMap;
use std::sync::OnceLock;

use glam::Vec3;

use super::lines::{MarkedCode, SourceLine};
use super::makers::with_causes;
use crate::interpreter::{Tape, TapedHostCall};
use crate::program::host::calls::HostCall;
use crate::program::link::name_space::piece_of;
use crate::rig::{RigLayout, Segment, Station};

/// One segment of a layout, with the calls that made it. Each is an index among the host calls of the rigs' tape.
pub struct MadeSegment {
    pub texels: Segment,
    ends: [Station; 2],
    tube_call: Option<usize>,
    station_calls: [Option<usize>; 2],
    lines: OnceLock<Vec<SourceLine>>,
}

/// The calls of `mq_tube` and of `mq_station` that made one tube.
#[derive(Default)]
struct TubeCalls {
    start: Option<usize>,
    stations: Vec<usize>,
}

/// Returns each piece's tubes, in order. A rig that has run twice counts only the second time.
fn tube_calls(code: &MarkedCode, tape: &Tape) -> HashMap<usize, Vec<TubeCalls>> {
    let entry = |call: &TapedHostCall| tape.stack(call.frame).last().map_or(0, |(frame, _)| frame);
    let last_runs = HashMap::<_, _>::from_iter(
        tape.host_calls.iter().map(entry).map(|it| (code.function_name(tape, it), it)),
    );
    let position_m =
        |call: usize| Vec3::from_slice(bytemuck::cast_slice(&tape.host_calls[call].words));
    let mut pieces = HashMap::<usize, Vec<TubeCalls>>::new();
    for (index, call) in tape.host_calls.iter().enumerate() {
        let rig = code.function_name(tape, entry(call));
        let tubes = pieces.entry(piece_of(rig).0).or_default();
        match HostCall::from_index(call.function) {
            _ if last_runs[rig] != entry(call) => {}
            HostCall::Tube => tubes.push(TubeCalls { start: Some(index), stations: Vec::new() }),
            HostCall::Station if let Some(tube) = tubes.last_mut() => {
                let is_repeated = tube
                    .stations
                    .last()
                    .is_some_and(|&last| Station::coincide(position_m(last), position_m(index)));
                tube.stations.extend((!is_repeated).then_some(index));
            }
            HostCall::Station => tubes.push(TubeCalls { start: None, stations: vec![index] }),
            _ => {}
        }
    }
    pieces.values_mut().for_each(|tubes| tubes.retain(|tube| !tube.stations.is_empty()));
    pieces
}

impl MadeSegment {
    /// Returns the segments of `layout`, in order. `tape` is that of the rigs which made it.
    pub fn all(code: &MarkedCode, tape: &Tape, layout: &RigLayout) -> Vec<Self> {
        let (calls, mut texels, mut all) =
            (tube_calls(code, tape), layout.segments().into_iter(), Vec::new());
        for own in layout.tubes.chunk_by(|a, b| a.piece == b.piece) {
            for (index, tube) in own.iter().enumerate() {
                let calls = calls.get(&(tube.piece as usize)).and_then(|tubes| tubes.get(index));
                let station_call = |at: usize| {
                    calls.and_then(|it| it.stations.get(at).or(it.stations.last()).copied())
                };
                for (at, (&ends, texels)) in
                    tube.stations.array_windows().zip(&mut texels).enumerate()
                {
                    let (tube_call, station_calls) =
                        (calls.and_then(|it| it.start), [at, at + 1].map(station_call));
                    all.push(Self {
                        texels,
                        ends,
                        tube_call,
                        station_calls,
                        lines: OnceLock::new(),
                    });
                }
            }
        }
        all
    }

    /// Returns about how far a point is from the segment's surface.
    pub fn rough_distance_m(&self, point_m: Vec3) -> f32 {
        let [a, b] = self.ends;
        let chord_m = b.position_m - a.position_m;
        let share =
            ((point_m - a.position_m).dot(chord_m) / chord_m.length_squared()).clamp(0.0, 1.0);
        point_m.distance(a.position_m + share * chord_m)
            - a.wide_m.max(a.deep_m).max(b.wide_m).max(b.deep_m)
    }

    /// Returns the frame of the call that made the station which is nearer to a point.
    pub fn station_frame(&self, tape: &Tape, point_m: Vec3) -> Option<u32> {
        let [to_first, to_second] = self.ends.map(|end| end.position_m.distance(point_m));
        Some(tape.host_calls[self.station_calls[usize::from(to_second < to_first)]?].frame)
    }

    /// Returns the lines of its calls, and those that worked out their arguments.
    pub fn lines(&self, code: &MarkedCode, tape: &Tape) -> &[SourceLine] {
        self.lines.get_or_init(|| {
            let calls = self
                .station_calls
                .into_iter()
                .chain([self.tube_call])
                .flatten()
                .map(|it| &tape.host_calls[it]);
            let nodes = with_causes(
                tape,
                calls.clone().flat_map(|call| call.nodes.clone()).collect(),
                |_| true,
            );
            code.lines_of(tape, &nodes, &Vec::from_iter(calls.map(|call| call.frame)))
        })
    }
}
