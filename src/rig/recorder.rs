//! Takes down what `rig()` says to `mq_tube`, `mq_station`, `mq_bone` and `mq_socket`.

use super::bones::{GivenBone, GivenSocket, Named, Skeleton};
use super::tube::{GivenStation, GivenTube, Tube};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;

#[derive(Default)]
pub struct Recorder {
    given: Vec<(GivenTube, Vec<GivenStation>)>,
    /// These go on counting past the limits.
    tubes: u32,
    stations: u32,
    /// These go one past theirs.
    bones: Vec<GivenBone>,
    sockets: Vec<GivenSocket>,
}

impl Recorder {
    fn is_full(&self) -> bool {
        self.tubes > limits::TUBES || self.stations > limits::STATIONS
    }

    pub fn tube(&mut self, words: &[u32]) {
        self.tubes += 1;
        if !self.is_full() {
            self.given.push((*bytemuck::from_bytes(bytemuck::cast_slice(words)), Vec::new()));
        }
    }

    pub fn station(&mut self, words: &[u32]) {
        self.stations += 1;
        if self.given.is_empty() {
            self.given.push(Default::default());
        }
        if let (false, Some((_, stations))) = (self.is_full(), self.given.last_mut()) {
            stations.push(*bytemuck::from_bytes(bytemuck::cast_slice(words)));
        }
    }

    pub fn bone(&mut self, words: &[u32]) {
        let has_room = self.bones.len() <= limits::BONES;
        self.bones.extend(has_room.then(|| bytemuck::cast_slice::<_, GivenBone>(words)[0]));
    }

    pub fn socket(&mut self, words: &[u32]) {
        let has_room = self.sockets.len() <= limits::BONES;
        self.sockets.extend(has_room.then(|| bytemuck::cast_slice::<_, GivenSocket>(words)[0]));
    }

    pub fn skeleton(&self, bones: &[Named], sockets: &[Named]) -> Fallible<Skeleton> {
        Skeleton::new((&self.bones, bones), (&self.sockets, sockets))
    }

    pub fn tubes(self) -> Fallible<Vec<Tube>> {
        if self.is_full() {
            return Err(Diagnostic::error(format!(
                "`rig` lays out too many tubes: {} with {} stations in all. The limits are {} tubes \
                 and {} stations.",
                self.tubes,
                self.stations,
                limits::TUBES,
                limits::STATIONS
            )));
        }
        let mut tubes = Vec::new();
        for (number, (tube, stations)) in (1..).zip(self.given) {
            let is_wild = |station: &GivenStation| {
                let numbers: &[f32] = bytemuck::cast_slice(std::slice::from_ref(station));
                !numbers.iter().chain([&tube.blend_m]).all(|number| number.abs() < 1e6)
            };
            if let Some(index) = stations.iter().position(is_wild) {
                return Err(Diagnostic::error(format!(
                    "Station {} of tube {number} is NaN (not a number) or huge. Look in `rig` for a \
                     division by zero, or the root of a negative number.",
                    index + 1
                )));
            }
            tubes.extend((!stations.is_empty()).then(|| Tube::new(tube, stations)));
        }
        Ok(tubes)
    }
}
