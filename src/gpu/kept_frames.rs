//! Keeps the records of the last interactive frames, and decides how much of one the next can reuse.

use std::sync::{Arc, Weak};

use glam::{UVec2, Vec3};

use super::buffers::{BufferId, SharedBuffers};
use super::poses::{FieldKey, PoseKey};
use crate::view::{Camera, Pass};

/// Older frames are dropped while the newer ones take more than this.
const MAX_BYTES: u64 = 32 << 20;
const MAX_FRAMES: usize = 12;
/// A frame owns its lists of tiles, its records and its ground's shadow map.
const OWN_BUFFERS: [BufferId; 3] = [BufferId::Lists, BufferId::Records, BufferId::Scratch];
/// Looking for the changed tiles does not pay if more than this share of them has changed.
const MAX_CHANGED_SHARE: f32 = 0.75;

/// How much of a kept frame still holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reuse {
    /// Only the paint or the light's colours have changed.
    Records,
    /// The light has moved, but the hits and their normals hold.
    Geometry,
    /// The field has changed, but perhaps only in some tiles.
    UnchangedTiles,
    Nothing,
}

/// Everything besides the pose and the light that decides a frame's records.
#[derive(PartialEq)]
pub struct FrameView {
    pub camera: Camera,
    pub size_px: UVec2,
    pub pass: Pass,
    pub occlusion_reach_m: f32,
    pub is_coarse: bool,
    pub has_ground: bool,
    pub has_lattice: bool,
    /// Whether the records hold all that is needed to light them anew.
    pub can_relight: bool,
}

/// Everything that decides a frame's records.
pub struct FrameKey {
    pub program: Weak<naga::Module>,
    pub view: FrameView,
    pub pose: PoseKey,
    pub field: Arc<FieldKey>,
    pub to_sun: Vec3,
    pub penumbra: f32,
}

/// What a frame's buffers hold.
pub struct FrameContents {
    inputs: FrameKey,
    pub active_pixels: u32,
    /// The knobs whose last drag changed most tiles, as [`PoseKey::differences`] gives them.
    moving_everything: Option<Vec<usize>>,
}

/// A frame's own buffers, while they are not bound.
pub struct FrameBuffers(Vec<wgpu::Buffer>);

/// The frames, with the newest first. There is at most one of each size.
#[derive(Default)]
pub struct KeptFrames(Vec<(FrameContents, FrameBuffers)>);

impl FrameContents {
    /// Describes a frame that was drawn over `last`. The counts of pixels are those of its lists of
    /// tiles, which are empty if it did not make them.
    pub fn following(
        last: Option<Self>,
        inputs: FrameKey,
        reuse: Reuse,
        active_pixels: u32,
        changed_pixels: u32,
    ) -> Self {
        let Some(last) = last else {
            return Self { inputs, active_pixels, moving_everything: None };
        };
        match reuse {
            Reuse::Records | Reuse::Geometry => Self { inputs, ..last },
            Reuse::Nothing => Self { inputs, active_pixels, ..last },
            Reuse::UnchangedTiles => {
                let is_most = changed_pixels as f32 > MAX_CHANGED_SHARE * active_pixels as f32;
                let moving_everything = is_most.then(|| inputs.pose.differences(&last.inputs.pose));
                Self { inputs, active_pixels, moving_everything }
            }
        }
    }

    fn reuse_for(&self, new: &FrameKey) -> Reuse {
        let old = &self.inputs;
        let is_same_light = (old.to_sun, old.penumbra) == (new.to_sun, new.penumbra);
        let may_be_local = || self.moving_everything != Some(new.pose.differences(&old.pose));
        match (old.field == new.field, is_same_light) {
            _ if !old.program.ptr_eq(&new.program) || old.view != new.view => Reuse::Nothing,
            (true, true) => Reuse::Records,
            (true, false) if new.view.can_relight => Reuse::Geometry,
            (false, true) if new.view.has_lattice && may_be_local() => Reuse::UnchangedTiles,
            _ => Reuse::Nothing,
        }
    }
}

impl FrameBuffers {
    /// Binds these buffers, and returns those that were bound.
    pub fn exchange(self, bound: &mut SharedBuffers) -> Self {
        Self(OWN_BUFFERS.into_iter().zip(self.0).map(|(id, own)| bound.exchange(id, own)).collect())
    }
}

impl KeptFrames {
    fn index_of(&self, size_px: UVec2) -> Option<usize> {
        self.0.iter().position(|(contents, _)| contents.inputs.view.size_px == size_px)
    }

    pub fn reuse_for(&self, inputs: &FrameKey) -> Reuse {
        self.index_of(inputs.view.size_px)
            .map_or(Reuse::Nothing, |index| self.0[index].0.reuse_for(inputs))
    }

    /// Takes out the frame of this size, or makes new buffers.
    pub fn take(
        &mut self,
        size_px: UVec2,
        bound: &SharedBuffers,
    ) -> (Option<FrameContents>, FrameBuffers) {
        let (contents, buffers) = self.index_of(size_px).map(|index| self.0.remove(index)).unzip();
        (
            contents,
            buffers
                .unwrap_or_else(|| FrameBuffers(OWN_BUFFERS.map(|id| bound.spare_for(id)).into())),
        )
    }

    pub fn keep(&mut self, contents: FrameContents, buffers: FrameBuffers) {
        self.0.insert(0, (contents, buffers));
        self.0.truncate(MAX_FRAMES);
        let mut newer_bytes = 0;
        self.0.retain(|(_, FrameBuffers(buffers))| {
            let has_room = newer_bytes <= MAX_BYTES;
            newer_bytes += buffers.iter().map(wgpu::Buffer::size).sum::<u64>();
            has_room
        });
    }
}
