//! Carries the stations of tubes, and landmarks, with the bones of a posed skeleton.

use glam::{Quat, Vec3, Vec4};

use super::tube::RawStation;
use super::{Poser, Skeleton};

/// A station that is not within so many of its radii of any bone goes with the station before it.
const NEAR_RADII: f32 = 1.5;

/// The first and the last of the row of bones that a station follows, as `mq_follow` gave them.
pub type Followed = Option<[u32; 2]>;

/// The bones that carry a point, each with its share. The shares add up to 1.
type BoneShares = Vec<(usize, f32)>;

pub struct Carrier<'a> {
    pub poser: &'a Poser<'a>,
    pub posed: &'a Skeleton,
    /// Each station that has been carried: where the rig put it, its radius, and its bones.
    carried: Vec<(Vec3, f32, BoneShares)>,
}

impl<'a> Carrier<'a> {
    pub fn new(poser: &'a Poser, posed: &'a Skeleton) -> Self {
        Self { poser, posed, carried: Vec::new() }
    }

    /// Shares a point between the nearest of `bones`, and that one's parent and children among them.
    fn shares_among(&self, bones: &[usize], point_m: Vec3, radius_m: f32) -> (f32, BoneShares) {
        let all = &self.poser.base.bones;
        let away_m = |bone: usize| all[bone].nearest_m(point_m).distance(point_m);
        let nearest =
            bones.iter().copied().min_by(|&a, &b| away_m(a).total_cmp(&away_m(b))).unwrap_or(0);
        let is_joined = |&it: &usize| {
            it == nearest || all[it].parent == Some(nearest) || all[nearest].parent == Some(it)
        };
        let softness_m = 0.25 * radius_m + 1e-5;
        let weight = |bone| ((away_m(nearest) + softness_m) / (away_m(bone) + softness_m)).powi(4);
        let joined = bones.iter().copied().filter(is_joined);
        let sum: f32 = joined.clone().map(weight).sum();
        (away_m(nearest), joined.map(|bone| (bone, weight(bone) / sum)).collect())
    }

    /// Finds the bones of a point for which the rig names none. One that is far from every bone goes with the
    /// station `before` it in its tube, or else with the nearest tube, as a tine goes with its antler.
    fn guessed_shares(
        &self,
        point_m: Vec3,
        radius_m: f32,
        before: Option<&BoneShares>,
    ) -> BoneShares {
        let all = Vec::from_iter(1..self.poser.base.bones.len());
        let (away_m, shares) = self.shares_among(&all, point_m, radius_m);
        let gap_m = |(at_m, radius_m, _): &&(Vec3, f32, _)| at_m.distance(point_m) - radius_m;
        let by_tube = || {
            let nearest = self.carried.iter().min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)));
            nearest.filter(|it| gap_m(it).max(0.0) + it.1 < away_m).map(|it| &it.2)
        };
        (away_m > NEAR_RADII * radius_m)
            .then(|| before.or_else(by_tube))
            .flatten()
            .cloned()
            .unwrap_or(shares)
    }

    fn moved(&self, shares: &BoneShares, point_m: Vec3) -> (Vec3, Quat) {
        let (mut sum_m, mut turns) = (Vec3::ZERO, Vec4::ZERO);
        for &(bone, share) in shares {
            sum_m += share * self.poser.bone_move(self.posed, bone).transform_point3(point_m);
            let turn = Vec4::from(self.poser.bone_turn(self.posed, bone));
            turns += share * turn * turn.dot(turns).signum();
        }
        let turn = turns.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        (if shares.is_empty() { point_m } else { sum_m }, turn)
    }

    pub fn carry_point(&self, point_m: Vec3) -> Vec3 {
        self.moved(&self.guessed_shares(point_m, 0.0, None), point_m).0
    }

    /// Moves the stations of one tube. Each keeps the place at which it is painted.
    pub(super) fn carry_tube(&mut self, stations: &mut [RawStation], followed: &[Followed]) {
        let (base, first) = (self.poser.base, self.carried.len());
        for (station, followed) in stations.iter_mut().zip(followed) {
            let (point_m, radius_m) =
                (station.position_m, station.deep_m.max(station.wide_m).abs());
            let shares =
                match followed.map(|ends| ends.map(|it| (it as usize).min(base.bones.len() - 1))) {
                    Some([0, 0]) => continue,
                    Some([top, end]) => {
                        let row =
                            Vec::from_iter(base.ancestry(end).take_while(|&it| it >= top.min(end)));
                        self.shares_among(&row, point_m, radius_m).1
                    }
                    None => self.guessed_shares(
                        point_m,
                        radius_m,
                        self.carried[first..].last().map(|it| &it.2),
                    ),
                };
            let (moved_m, turn) = self.moved(&shares, point_m);
            self.carried.push((point_m, radius_m, shares));
            if station.rest_m == Vec3::ZERO || station.rest_m == point_m {
                station.rest_m = point_m;
                station.rest_side = station.rest_side.normalize_or(station.side);
            }
            station.position_m = moved_m;
            (station.side, station.axis) =
                (turn * station.side.normalize_or(Vec3::X), turn * station.axis);
        }
    }
}
