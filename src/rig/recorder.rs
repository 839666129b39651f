//! Collects the arguments that `rig()` passes to `mq_tube`, `mq_station`, `mq_follow`, `mq_bone` and `mq_socket`.

use super::bones::{MemberName, RawBone, RawSocket, Skeleton};
use super::carrying::{Carrier, Followed};
use super::tube::{RawStation, RawTube, Tube};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;

/// The calls of one run of `rig()`.
///
/// Each method that takes `words` receives the arguments of one call, as 32-bit scalars.
#[derive(Default)]
pub struct Recorder {
    raw: Vec<(RawTube, Vec<RawStation>)>,
    /// `tubes` and `stations` go on counting past the limits, so that the error can give the totals.
    tubes: u32,
    stations: u32,
    /// `bones` and `sockets` hold at most one more than the limit, which is enough to refuse them.
    bones: Vec<RawBone>,
    sockets: Vec<RawSocket>,
    /// What `mq_follow` has last said, and what it had said at each station.
    following: Followed,
    followed: Vec<Followed>,
}

impl Recorder {
    fn is_full(&self) -> bool {
        self.tubes > limits::TUBES || self.stations > limits::STATIONS
    }

    pub fn tube(&mut self, words: &[u32]) {
        self.tubes += 1;
        if !self.is_full() {
            self.raw.push((*bytemuck::from_bytes(bytemuck::cast_slice(words)), Vec::new()));
        }
    }

    pub fn station(&mut self, words: &[u32]) {
        self.stations += 1;
        if self.raw.is_empty() {
            self.raw.push(Default::default());
        }
        if let (false, Some((_, stations))) = (self.is_full(), self.raw.last_mut()) {
            stations.push(*bytemuck::from_bytes(bytemuck::cast_slice(words)));
            self.followed.push(self.following);
        }
    }

    /// With no `words`, the engine again finds each station's bones itself.
    pub fn follow(&mut self, words: &[u32]) {
        self.following = words.try_into().ok();
    }

    pub fn bone(&mut self, words: &[u32]) {
        let has_room = self.bones.len() <= limits::BONES;
        self.bones.extend(has_room.then(|| bytemuck::cast_slice::<_, RawBone>(words)[0]));
    }

    pub fn socket(&mut self, words: &[u32]) {
        let has_room = self.sockets.len() <= limits::BONES;
        self.sockets.extend(has_room.then(|| bytemuck::cast_slice::<_, RawSocket>(words)[0]));
    }

    pub fn skeleton(&self, bones: &[MemberName], sockets: &[MemberName]) -> Fallible<Skeleton> {
        Skeleton::new((&self.bones, bones), (&self.sockets, sockets))
    }

    /// With a `carrier`, the tubes move with its bones.
    pub fn tubes(self, mut carrier: Option<&mut Carrier>) -> Fallible<Vec<Tube>> {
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
        let (mut tubes, mut followed) = (Vec::new(), &self.followed[..]);
        for (number, (tube, mut stations)) in (1..).zip(self.raw) {
            let is_invalid = |station: &RawStation| {
                let numbers: &[f32] = bytemuck::cast_slice(std::slice::from_ref(station));
                !numbers.iter().chain([&tube.blend_m]).all(|number| number.abs() < 1e6)
            };
            if let Some(index) = stations.iter().position(is_invalid) {
                return Err(Diagnostic::error(format!(
                    "Station {} of tube {number} is NaN (not a number) or huge. Look in `rig` for a \
                     division by zero, or the root of a negative number.",
                    index + 1
                )));
            }
            let own = followed.split_off(..stations.len()).unwrap_or_default();
            carrier.iter_mut().for_each(|carrier| carrier.carry_tube(&mut stations, own));
            tubes.extend((!stations.is_empty()).then(|| Tube::new(tube, stations)));
        }
        Ok(tubes)
    }
}
