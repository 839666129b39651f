//! A *pose* says how a figure's bones differ from where its `rig` puts them.

use std::collections::{BTreeMap, BTreeSet};

use glam::{EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// The order in which a turn's three angles apply. The twist about the bone's own length is innermost.
const ORDER: EulerRot = EulerRot::XZY;

/// Both maps are by the bones' names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Degrees about each bone's own x, y and z.
    pub turns_deg: BTreeMap<String, Vec3>,
    /// Moves along the figure's x, y and z, in lengths of its leg, so that one pose suits any size. The
    /// end of a limb that has a move is *pinned*: the limb bends to reach it, and it turns by its own turn alone.
    pub moves_legs: BTreeMap<String, Vec3>,
}

pub fn rotation_of(turn_deg: Vec3) -> Quat {
    let Vec3 { x, y, z } = turn_deg.map(f32::to_radians);
    Quat::from_euler(ORDER, x, z, y)
}

pub fn turn_deg_of(rotation: Quat) -> Vec3 {
    let (x, z, y) = rotation.normalize().to_euler(ORDER);
    Vec3::new(x, y, z).map(f32::to_degrees)
}

impl Pose {
    pub fn is_empty(&self) -> bool {
        self.turns_deg.is_empty() && self.moves_legs.is_empty()
    }

    pub fn bones(&self) -> impl Iterator<Item = &String> {
        self.turns_deg.keys().chain(self.moves_legs.keys())
    }

    /// Returns the pose in tenths of a degree and thousandths of a leg, and without the turns that are then none.
    pub fn rounded(mut self) -> Self {
        let round =
            |vector: &mut Vec3, steps: f32| *vector = (*vector * steps).round() / steps + 0.0;
        self.turns_deg.values_mut().for_each(|turn_deg| round(turn_deg, 10.0));
        self.turns_deg.retain(|_, turn_deg| *turn_deg != Vec3::ZERO);
        self.moves_legs.values_mut().for_each(|move_legs| round(move_legs, 1000.0));
        self
    }

    /// Returns the pose that is `share` of the way to `other`. Each bone turns the shorter way round.
    pub fn blended(&self, other: &Self, share: f32) -> Self {
        let turn = |from, to| turn_deg_of(rotation_of(from).slerp(rotation_of(to), share));
        Self {
            turns_deg: blended_maps([&self.turns_deg, &other.turns_deg], turn),
            moves_legs: blended_maps([&self.moves_legs, &other.moves_legs], |a, b| {
                a.lerp(b, share)
            }),
        }
    }
}

fn blended_maps(
    maps: [&BTreeMap<String, Vec3>; 2],
    blend: impl Fn(Vec3, Vec3) -> Vec3,
) -> BTreeMap<String, Vec3> {
    let entry = |name: &String| {
        let [from, to] = maps.map(|map| map.get(name).copied().unwrap_or_default());
        (name.clone(), blend(from, to))
    };
    BTreeSet::from_iter(maps.into_iter().flat_map(BTreeMap::keys)).into_iter().map(entry).collect()
}
