//! A *limb* is a row of bones that can be bent to reach a point. This finds a skeleton's limbs.

use glam::Vec3;

use super::Skeleton;
use crate::knob::posing::{LimbNames, PosingSettings, SIDES};

/// A branch whose end is lower than this share of the skeleton's height is taken for a leg.
const FOOT_HEIGHT_SHARE: f32 = 0.2;

/// Each number is the index of a bone. They are as in [`LimbNames`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limb {
    pub top: usize,
    pub hinge: Option<usize>,
    pub end: usize,
    pub is_leg: bool,
    pub girdle: Option<usize>,
}

impl Limb {
    /// Whether the end is a hand or a foot, which can turn without changing what the limb reaches.
    pub fn has_free_end(&self) -> bool {
        self.hinge.is_some_and(|hinge| hinge != self.end)
    }

    /// Returns the point that reaches: the wrist or the ankle, or else the tip of the last bone.
    pub fn reach_m(&self, skeleton: &Skeleton) -> Vec3 {
        let end = &skeleton.bones[self.end];
        if self.has_free_end() { end.position_m } else { end.tip_m() }
    }

    /// Returns the lengths above and below the hinge.
    pub fn lengths_m(&self, skeleton: &Skeleton) -> [f32; 2] {
        let hinge_m = skeleton.bones[self.hinge.unwrap_or(self.end)].position_m;
        [skeleton.bones[self.top].position_m, self.reach_m(skeleton)].map(|it| it.distance(hinge_m))
    }
}

impl Skeleton {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name && !bone.is_worn)
    }

    /// Returns `bone`, and then each bone above it, up to the root.
    pub fn ancestry(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&it| self.bones[it].parent)
    }

    /// Returns `top` and every bone below it.
    pub fn branch(&self, top: usize) -> Vec<usize> {
        let mut within = vec![top];
        for (index, bone) in self.bones.iter().enumerate().skip(top + 1) {
            within.extend(bone.parent.is_some_and(|it| within.contains(&it)).then_some(index));
        }
        within
    }

    /// Returns the limbs that `posing` names, or if it names none, one for each unbranched end of the skeleton.
    pub fn limbs(&self, posing: &PosingSettings) -> Vec<Limb> {
        if posing.limbs.is_empty() {
            return self.limbs_by_shape();
        }
        let on_side = |names: &LimbNames, side: &str| {
            let find = |name: &String| self.find(&format!("{side}{name}"));
            let (top, end) = (find(&names.top)?, find(&names.end)?);
            let is_between = |&it: &usize| it > top && self.ancestry(end).any(|own| own == it);
            let (hinge, girdle) =
                (names.hinge.as_ref().and_then(find), names.girdle.as_ref().and_then(find));
            let (hinge, is_leg) = (hinge.filter(is_between), names.leg);
            self.ancestry(end).any(|it| it == top).then_some(Limb {
                top,
                hinge,
                end,
                is_leg,
                girdle,
            })
        };
        let sides = posing.limbs.iter().flat_map(|names| SIDES.map(|side| on_side(names, side)));
        sides.flatten().collect()
    }

    fn limbs_by_shape(&self) -> Vec<Limb> {
        let own = Vec::from_iter(self.bones.iter().filter(|bone| !bone.is_worn));
        let children = |it: usize| own.iter().filter(|bone| bone.parent == Some(it)).count();
        let height_m =
            own.iter().map(|bone| bone.tip_m().y.max(bone.position_m.y)).fold(0.0, f32::max);
        let limb = |leaf: usize| {
            let is_in_row =
                |&it: &usize| children(it) <= 1 && own[it].parent.is_some_and(|it| it > 0);
            let mut row = Vec::from_iter(self.ancestry(leaf).take_while(is_in_row));
            row.reverse();
            let is_low = own[leaf].tip_m().y < FOOT_HEIGHT_SHARE * height_m;
            Some(match (is_low, &row[..]) {
                (true, &[top, hinge, ref rest @ ..]) => {
                    let end = rest.first().copied().unwrap_or(hinge);
                    Limb { top, hinge: Some(hinge), end, is_leg: true, girdle: None }
                }
                _ => {
                    Limb { top: *row.first()?, hinge: None, end: leaf, is_leg: false, girdle: None }
                }
            })
        };
        (1..own.len()).filter(|&it| children(it) == 0).filter_map(limb).collect()
    }

    /// Returns the unit in which a pose's moves are given: the mean length of the legs, or else half of the
    /// skeleton's reach from the origin.
    pub fn leg_length_m(&self, limbs: &[Limb]) -> f32 {
        let legs = Vec::from_iter(limbs.iter().filter(|limb| limb.is_leg));
        let sum_m: f32 = legs.iter().flat_map(|leg| leg.lengths_m(self)).sum();
        let reach_m = || self.bones.iter().map(|bone| bone.tip_m().length()).fold(0.0, f32::max);
        (if legs.is_empty() { 0.5 * reach_m() } else { sum_m / legs.len() as f32 }).max(1e-4)
    }
}
