//! Orders the varying nodes of a graph, and puts each under the conditions that it is needed for.
//!
//! A node that only one arm of a select uses is needed only if that arm is chosen. This restores the
//! author's own branches, and makes one of each guard.

use std::collections::HashSet;

use super::cost::cost;
use crate::interpreter::{Graph, Node, NodeId};

/// Drivers limit how deeply branches nest.
const MAX_DEPTH: usize = 20;
/// Cheaper code is run without a test.
const MIN_BRANCH_COST: u32 = 30;

/// Says that a node with a truth value has this one.
#[derive(Clone, Copy, PartialEq)]
pub struct Premise {
    pub condition: NodeId,
    pub truth: bool,
}

pub enum Scheduled {
    Compute(NodeId),
    If(Premise, Vec<Scheduled>),
}

struct NodeOrder<'a> {
    graph: &'a Graph,
    premises: Vec<Vec<Premise>>,
    is_placed: Vec<bool>,
}

/// Returns, for each node, the premises that hold whenever it is needed, from the outermost on.
fn premises(graph: &Graph, result: NodeId) -> Vec<Vec<Premise>> {
    let mut all: Vec<Option<Vec<Premise>>> = vec![None; graph.node_count()];
    all[result.index()] = Some(Vec::new());
    for id in graph.ids().rev().filter(|&id| graph.is_work(id)) {
        let Some(own) = all[id.index()].clone() else { continue };
        let node = &graph[id];
        for (position, operand) in node.operands().iter().enumerate() {
            let mut given = own.clone();
            if let Node::Select([condition, ..]) = *node {
                let premise = Premise { condition, truth: position == 2 };
                if position > 0 && given.len() < MAX_DEPTH && !given.contains(&premise) {
                    given.push(premise);
                }
            }
            match &mut all[operand.index()] {
                Some(known) => known.retain(|premise| given.contains(premise)),
                unknown => *unknown = Some(given),
            }
        }
    }
    all.into_iter().map(Option::unwrap_or_default).collect()
}

pub fn schedule(graph: &Graph, result: NodeId) -> Vec<Scheduled> {
    let is_placed = graph.ids().map(|id| !graph.is_work(id)).collect();
    let mut order = NodeOrder { graph, premises: premises(graph, result), is_placed };
    let mut block = Vec::new();
    order.place(result, &[], &mut block);
    block
}

impl NodeOrder<'_> {
    /// Returns the nodes that must come before this one.
    fn needs(&self, id: NodeId) -> Vec<NodeId> {
        let conditions = self.premises[id.index()].iter().map(|premise| premise.condition);
        conditions.chain(self.graph[id].operands().iter().copied()).collect()
    }

    /// Appends a node, and all that it needs, to a block that is under the premises `open`.
    fn place(&mut self, id: NodeId, open: &[Premise], block: &mut Vec<Scheduled>) {
        if self.is_placed[id.index()] {
            return;
        }
        let Some(&next) = self.premises[id.index()].iter().find(|it| !open.contains(it)) else {
            self.graph[id].operands().iter().for_each(|&it| self.place(it, open, block));
            self.is_placed[id.index()] = true;
            return block.push(Scheduled::Compute(id));
        };
        // Whatever is needed outside the new branch too must come before it.
        let (mut unseen, mut seen) = (self.needs(id), HashSet::new());
        while let Some(needed) = unseen.pop() {
            if self.is_placed[needed.index()] || !seen.insert(needed) {
                continue;
            }
            if self.premises[needed.index()].contains(&next) {
                unseen.extend(self.needs(needed));
            } else {
                self.place(needed, open, block);
            }
        }
        let mut inner = Vec::new();
        self.place(id, &[open, &[next]].concat(), &mut inner);
        match block.last_mut() {
            Some(Scheduled::If(premise, last)) if *premise == next => last.append(&mut inner),
            _ if self.cost_of(&inner) < MIN_BRANCH_COST => block.append(&mut inner),
            _ => block.push(Scheduled::If(next, inner)),
        }
    }

    fn cost_of(&self, block: &[Scheduled]) -> u32 {
        let each = block.iter().map(|step| match step {
            Scheduled::Compute(id) => cost(self.graph, *id),
            Scheduled::If(_, inner) => self.cost_of(inner),
        });
        each.sum()
    }
}
