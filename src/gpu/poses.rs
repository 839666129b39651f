//! What a program remembers of its recent poses, so that the next frame need not work it out again.

use std::num::NonZero;
use std::sync::Arc;

use lru::LruCache;

use super::survey::Survey;
use crate::draft::PieceSet;
use crate::program::ProvenSkips;
use crate::program::fold::KnobSlot;
use crate::rig::{PlacedShape, RigLayout};

const POSES_KEPT: NonZero<usize> = NonZero::new(8).unwrap();
/// Fitting skin weights goes through about 55 poses, several times over.
const LAYOUTS_KEPT: NonZero<usize> = NonZero::new(64).unwrap();

/// A rig's layout, or `None` for a figure that has no rig.
pub type SharedLayout = Option<Arc<RigLayout>>;

pub struct PoseCache {
    pub surveyed: LruCache<PoseKey, SurveyedPose>,
    /// The layouts of poses that were probed with no survey.
    pub probed_layouts: LruCache<PoseKey, SharedLayout>,
    /// The recent skip grids, with the newest first.
    pub skip_grids: Vec<Arc<ProvenSkips>>,
    /// The field's hoisted words in the last interactive frame.
    pub last_field_words: Option<Vec<u32>>,
}

/// Everything that tells two poses of one program apart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PoseKey {
    pub knobs: Vec<KnobSlot>,
    /// The fingerprint of the shapes that were made by hand.
    pub shapes: u64,
    pub phase_bits: u32,
    /// The pieces that are drawn alone, if any are.
    pub isolated: Option<PieceSet>,
}

/// Everything that decides the distance field of one program. Poses that differ only in their paint
/// have equal ones.
pub struct FieldKey {
    /// What the `shape`s read of the knobs, the phase and the rig.
    pub words: Vec<u32>,
    pub layout: SharedLayout,
    pub isolated: Option<PieceSet>,
}

/// What is known of a pose before any picture of it.
#[derive(Clone)]
pub struct SurveyedPose {
    pub layout: SharedLayout,
    pub survey: Arc<Survey>,
    /// It is known only in an interactive frame of the tuned renderer.
    pub field: Option<Arc<FieldKey>>,
    /// Whether the figure was looked for only near where it last was.
    pub is_partial: bool,
}

impl PoseKey {
    /// Returns the slots in which two poses' knobs differ.
    pub fn differences(&self, other: &Self) -> Vec<usize> {
        (0..self.knobs.len())
            .filter(|&slot| self.knobs.get(slot) != other.knobs.get(slot))
            .collect()
    }
}

impl Default for PoseCache {
    fn default() -> Self {
        Self {
            probed_layouts: LruCache::new(LAYOUTS_KEPT),
            surveyed: LruCache::new(POSES_KEPT),
            skip_grids: Vec::new(),
            last_field_words: None,
        }
    }
}

impl PartialEq for FieldKey {
    fn eq(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|key| key.layout.as_ref().map(|it| &it.tubes));
        let [own_shapes, other_shapes] = [self, other].map(|key| {
            key.layout.iter().flat_map(|it| &it.shapes).filter_map(PlacedShape::without_paint)
        });
        (&self.words, self.isolated, own) == (&other.words, other.isolated, others)
            && own_shapes.eq(other_shapes)
    }
}
