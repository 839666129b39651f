//! Finds a partner among a file's nodes for each of a figure's bones.
//!
//! Bones are first matched by name. A leg that is still alone is matched to a branch that ends on the ground at
//! the same corner. Then the bones between two that have partners share out the nodes between those partners.

use glam::Vec3;

use super::names::{BodyPart, BodySide};
use super::source::{AnimationFile, NodePlace};
use crate::rig::{Limb, Poser};

struct BoneMatcher<'a> {
    file: &'a AnimationFile,
    rest: Vec<NodePlace>,
    parts: Vec<BodyPart>,
    poser: &'a Poser<'a>,
    partners: Vec<Option<usize>>,
}

/// Returns, for each bone, the index of its partner.
pub fn partners(file: &AnimationFile, poser: &Poser) -> Vec<Option<usize>> {
    let parts = file.nodes.iter().map(|node| BodyPart::from_name(&node.name)).collect();
    let partners = vec![None; poser.base.bones.len()];
    let mut matcher = BoneMatcher { file, rest: file.rest(), parts, poser, partners };
    (1..poser.base.bones.len()).for_each(|bone| matcher.match_by_name(bone));
    matcher.match_legs_by_place();
    matcher.match_top_bone();
    (1..poser.base.bones.len()).for_each(|bone| matcher.share_out_above(bone));
    (1..poser.base.bones.len()).for_each(|bone| matcher.continue_row(bone));
    matcher.partners
}

impl BoneMatcher<'_> {
    fn is_below(&self, node: usize, above: usize) -> bool {
        self.file.ancestry(node).skip(1).any(|it| it == above)
    }

    fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        (node..self.file.nodes.len()).filter(move |&it| self.file.nodes[it].parent == Some(node))
    }

    /// Returns the nearest bone above `bone` that has a partner, and that partner.
    fn matched_above(&self, bone: usize) -> Option<(usize, usize)> {
        self.poser.base.ancestry(bone).skip(1).find_map(|it| Some((it, self.partners[it]?)))
    }

    fn match_by_name(&mut self, bone: usize) {
        let (own, above) = (&self.poser.base.bones[bone].name, self.matched_above(bone));
        let part = BodyPart::from_name(own);
        let fits = |&node: &usize| {
            !self.partners.contains(&Some(node)) && above.is_none_or(|it| self.is_below(node, it.1))
        };
        let mut nodes = (0..self.parts.len()).filter(fits);
        let exact = nodes.clone().find(|&it| self.file.nodes[it].name == *own);
        // Tools disagree on which bone of a spine has which name, so those are shared out later.
        let is_vague = ["spine", "chest", "neck", ""].contains(&part.name.as_str());
        // A file that has both a wrist and a hand turns the hand by both, so the outer one is taken.
        let alike = nodes.find(|&it| self.parts[it] == part).map(|node| {
            let is_hand = |&it: &usize| {
                part.name == "hand"
                    && self.parts[it] == part
                    && !self.file.nodes[it].name.contains(char::is_numeric)
            };
            self.children(node).find(is_hand).unwrap_or(node)
        });
        let has_these_names = self.poser.base.bones[1..]
            .iter()
            .all(|bone| self.file.nodes.iter().any(|it| it.name == bone.name));
        self.partners[bone] = match part.name.as_str() {
            _ if has_these_names => exact,
            "neck" if self.poser.hinged().any(|limb| !limb.is_leg) => alike,
            _ => exact.or(alike).filter(|_| !is_vague),
        };
    }

    /// Matches the legs that names have not, if the file has as many branches on each side that end low.
    fn match_legs_by_place(&mut self) {
        let base = self.poser.base;
        let lone = |leg: &&Limb| {
            leg.is_leg && (self.partners[leg.top].is_none() || self.partners[leg.end].is_none())
        };
        let legs = Vec::from_iter(self.poser.hinged().filter(lone).copied());
        let head =
            self.parts.iter().position(|part| part.name == "head" && part.side == BodySide::Middle);
        for (side, sign) in [(BodySide::Left, 1.0), (BodySide::Right, -1.0)] {
            let mut own =
                Vec::from_iter(legs.iter().filter(|leg| sign * leg.reach_m(base).x > 0.0));
            own.sort_by(|a, b| b.reach_m(base).z.total_cmp(&a.reach_m(base).z));
            // The longest rows of nodes on this side are taken for its legs.
            let is_own = |&node: &usize| self.parts[node].side == side;
            let leaves = (0..self.parts.len())
                .filter(is_own)
                .filter(|&it| !self.children(it).any(|it| is_own(&it)));
            let mut rows = Vec::from_iter(
                leaves.map(|leaf| Vec::from_iter(self.file.ancestry(leaf).take_while(is_own))),
            );
            let is_an_arm = |row: &Vec<usize>| row.iter().any(|&it| self.parts[it].name == "hand");
            rows.retain(|row| row.len() >= 3 && !(own.len() == 1 && is_an_arm(row)));
            rows.sort_by(|a, b| self.length(b).total_cmp(&self.length(a)));
            let mut tops = Vec::new();
            rows.retain(|row| {
                (!tops.contains(&row[row.len() - 1]), tops.push(row[row.len() - 1])).0
            });
            rows.truncate(own.len());
            let to_head = |row: &Vec<usize>| {
                head.map_or(0.0, |it| self.rest[it].position.distance(self.rest[row[0]].position))
            };
            rows.sort_by(|a, b| to_head(a).total_cmp(&to_head(b)));
            if rows.len() == own.len() {
                own.into_iter().zip(rows).for_each(|(leg, row)| self.match_leg(leg, &row));
            }
        }
    }

    fn length(&self, row: &[usize]) -> f32 {
        row.windows(2)
            .map(|pair| self.rest[pair[0]].position.distance(self.rest[pair[1]].position))
            .sum()
    }

    /// Gives each bone of a leg the node of `row`, which runs upward, that starts at about the same share of its height.
    fn match_leg(&mut self, leg: &Limb, row: &[usize]) {
        let (base, top) = (self.poser.base, leg.girdle.unwrap_or(leg.top));
        let (sole, rise) = (
            self.rest[row[0]].position,
            self.rest[row[row.len() - 1]].position - self.rest[row[0]].position,
        );
        let height = |at: Vec3| (at - sole).dot(rise) / rise.length_squared().max(1e-12);
        let (bones, mut free) =
            (Vec::from_iter(base.ancestry(leg.end).take_while(|&it| it >= top)), &row[1..]);
        base.branch(top).into_iter().for_each(|bone| self.partners[bone] = None);
        for (index, &bone) in bones.iter().enumerate() {
            let own = base.bones[bone].position_m.y / base.bones[top].position_m.y.max(1e-6);
            let miss = |&at: &usize| (height(self.rest[free[at]].position) - own).abs();
            let choices =
                (free.len() + index + 1).saturating_sub(bones.len()).max(1).min(free.len());
            let Some(best) = (0..choices).min_by(|a, b| miss(a).total_cmp(&miss(b))) else {
                return;
            };
            (self.partners[bone], free) = (Some(free[best]), &free[best + 1..]);
        }
    }

    /// Gives the first bone, if it is still alone, the lowest node that all other partners are below.
    fn match_top_bone(&mut self) {
        let others = Vec::from_iter(self.partners.iter().flatten().copied());
        let is_above_all = |&node: &usize| others.iter().all(|&it| self.is_below(it, node));
        let shared = others.first().and_then(|&first| self.file.ancestry(first).find(is_above_all));
        self.partners[1] = self.partners[1].or(shared);
    }

    /// Matches the bones that lie between `bone` and the nearest one above it that has a partner.
    fn share_out_above(&mut self, bone: usize) {
        let (Some(node), Some((top, top_node))) = (self.partners[bone], self.matched_above(bone))
        else {
            return;
        };
        let base = self.poser.base;
        let bones = Vec::from_iter(base.ancestry(bone).skip(1).take_while(|&it| it != top));
        let nodes =
            Vec::from_iter(self.file.ancestry(node).skip(1).take_while(|&it| it != top_node));
        if bones.is_empty() || !self.is_below(node, top_node) {
            return;
        }
        // Where both rows fork, as at the chest, the forks are partners.
        let forks_to = |bone: usize| {
            base.branch(bone).into_iter().filter_map(|it| self.partners[it]).collect::<Vec<_>>()
        };
        let fork = bones.iter().copied().find(|&it| forks_to(it).len() > forks_to(bone).len());
        let fork_node = fork.and_then(|fork| {
            let below = forks_to(fork);
            let own =
                nodes.iter().position(|&node| below.iter().all(|&it| self.is_below(it, node)))?;
            // A neck of several bones may start at the file's fork, so that each of them has a partner.
            let neck = bones
                .iter()
                .position(|&it| it == fork)
                .filter(|&it| it > 1 && nodes.len() >= bones.len());
            Some(nodes[own.max(neck.unwrap_or(0))])
        });
        if let Some((fork, fork_node)) = fork.zip(fork_node) {
            self.partners[fork] = Some(fork_node);
            return [fork, bone].into_iter().for_each(|it| self.share_out_above(it));
        }
        let side = BodyPart::from_name(&base.bones[bones[0]].name).side;
        let is_free =
            |&it: &usize| !self.partners.contains(&Some(it)) && self.parts[it].side == side;
        let nodes = Vec::from_iter(nodes.into_iter().filter(is_free));
        for (index, &bone) in bones.iter().enumerate().take(nodes.len()) {
            self.partners[bone] = Some(
                nodes[if nodes.len() > bones.len() {
                    (2 * index + 1) * nodes.len() / (2 * bones.len())
                } else {
                    index
                }],
            );
        }
    }

    /// Matches the end of a limb that bends all along, such as a tail's tip, to the next node of its row.
    fn continue_row(&mut self, bone: usize) {
        let is_end = self.poser.limbs.iter().any(|limb| limb.hinge.is_none() && limb.end == bone);
        let above = self.poser.base.bones[bone].parent.and_then(|it| self.partners[it]);
        if let Some(above) = above.filter(|_| is_end && self.partners[bone].is_none()) {
            let next = self.children(above).find(|&it| self.parts[it] == self.parts[above]);
            self.partners[bone] = next;
        }
    }
}
