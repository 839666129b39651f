//! Finds the branches of a distance field that can be skipped, and what must hold to skip each.
//!
//! No pattern of code is looked for. A node is given an infinite value, which is followed through
//! the nodes that use it. If a `min`, a clamp or a comparison *absorbs* it on every way to the result,
//! then the node does not matter wherever those choose as they did for infinity. That finds plain
//! unions, cuts, and every smooth union that has a limited width, however they are written.

use std::collections::{BTreeSet, HashMap};

use naga::BinaryOperator::{Greater, GreaterEqual, Less, LessEqual};
use naga::ScalarKind::Float;

use super::cost::cost;
use crate::interpreter::{Graph, Node, NodeId, ScalarOp};

/// One bit for each guard.
pub type GuardSet = u128;

/// A skipped branch has this value, or its negative. It stays finite when it is squared.
const SKIPPED_VALUE: f32 = 1e15;
/// A cheaper branch is not worth a test.
const MIN_COST: u32 = 80;
/// A branch must cost this many times as much as any guarded one within it. A long chain of unions
/// then has only a few guards inside each other.
const MIN_GROWTH: f32 = 1.4;
/// An infinite value is followed through at most so many nodes.
const MAX_FOLLOWED: usize = 64;

#[derive(Clone, Copy)]
pub enum Operand {
    Node(NodeId),
    Number(f32),
}

/// Says that the first operand is greater than the second. A truth value counts as 0 or 1.
pub type Inequality = [Operand; 2];

pub struct Guard {
    /// The branch may be skipped in a cell if all of these hold throughout it.
    pub conditions: Vec<Inequality>,
    /// The guards whose infinite values would meet this one's. None of them may be skipping too.
    pub rivals: GuardSet,
}

/// What a node's value tends to as the branch's value grows.
#[derive(Clone, Copy, PartialEq)]
enum Limit {
    /// It has the sign of this number.
    Infinite(f32),
    /// It has this word as its true value, given the conditions.
    Known(u32),
    /// It keeps its true value.
    Unchanged,
}

/// A branch that might get a guard, and the state of following its infinite value.
struct GuardSearch<'a> {
    graph: &'a Graph,
    root: NodeId,
    sign: f32,
    limits: HashMap<NodeId, Limit>,
    conditions: Vec<Inequality>,
    /// The nodes that take an infinite operand.
    reached: BTreeSet<NodeId>,
    is_absorbed: bool,
}

/// Returns the graph with a select on [`Node::Skips`] after each branch that is worth a guard.
pub fn insert_guards(graph: &Graph, result: &mut NodeId) -> (Graph, Vec<Guard>) {
    let mut users = vec![Vec::new(); graph.node_count()];
    for id in graph.ids() {
        graph[id].operands().iter().for_each(|operand| users[operand.index()].push(id));
    }
    let owners = post_dominators(graph, &users);
    // A branch's cost is that of all the nodes that nothing else needs.
    let mut costs = Vec::from_iter(graph.ids().map(|id| cost(graph, id)));
    let mut guarded_within = vec![0; graph.node_count()];
    let mut found = Vec::new();
    for id in graph.ids() {
        let (cost, mut guarded) = (costs[id.index()], guarded_within[id.index()]);
        if graph.kind(id) == Float
            && cost >= MIN_COST.max((MIN_GROWTH * guarded as f32) as u32)
            && let Some(search) =
                [1.0, -1.0].into_iter().find_map(|sign| GuardSearch::run(graph, &users, id, sign))
        {
            found.push(search);
            guarded = cost;
        }
        if let Some(owner) = owners[id.index()] {
            costs[owner.index()] += cost;
            guarded_within[owner.index()] = guarded.max(guarded_within[owner.index()]);
        }
    }
    found.sort_by_key(|search| std::cmp::Reverse(costs[search.root.index()]));
    found.truncate(GuardSet::BITS as usize);

    let numbers: HashMap<_, _> =
        found.iter().zip(0..).map(|(it, number)| (it.root, number)).collect();
    let mut new_ids = HashMap::new();
    let guarded = graph.rebuilt(result, |new, old, node| {
        let mut id = new.add(node);
        if let Some(&number) = numbers.get(&old) {
            let skips = new.add(Node::Skips(number));
            let skipped = new.float(SKIPPED_VALUE * found[number as usize].sign);
            id = new.select(skips, id, skipped);
        }
        *new_ids.entry(old).or_insert(id)
    });
    let renamed = |operand| match operand {
        Operand::Node(id) => Operand::Node(new_ids[&id]),
        number => number,
    };
    let guard = |search: &GuardSearch| Guard {
        conditions: search.conditions.iter().map(|pair| pair.map(renamed)).collect(),
        rivals: (found.iter().enumerate())
            .filter(|(_, other)| !other.reached.is_disjoint(&search.reached))
            .fold(0, |rivals, (number, _)| rivals | 1 << number),
    };
    (guarded, found.iter().map(guard).collect())
}

/// Returns, for each node, the first node through which every way from it to the result passes.
fn post_dominators(graph: &Graph, users: &[Vec<NodeId>]) -> Vec<Option<NodeId>> {
    let mut owners: Vec<Option<NodeId>> = vec![None; graph.node_count()];
    for id in graph.ids().rev().filter(|&id| graph.is_work(id)) {
        let meeting = |mut a: NodeId, mut b: NodeId| {
            while a != b
                && let Some(next) = owners[a.min(b).index()]
            {
                (a, b) = (next, a.max(b));
            }
            a
        };
        owners[id.index()] = users[id.index()].iter().copied().reduce(meeting);
    }
    owners
}

impl<'a> GuardSearch<'a> {
    /// Follows an infinite value with this `sign` from `root`. Returns `None` if it is not absorbed,
    /// or if all of it passes through one later node, which is then the better place for a guard.
    fn run(graph: &'a Graph, users: &[Vec<NodeId>], root: NodeId, sign: f32) -> Option<Self> {
        let limits = HashMap::from([(root, Limit::Infinite(sign))]);
        let (conditions, reached) = Default::default();
        let mut this = Self { graph, root, sign, limits, conditions, reached, is_absorbed: false };
        let mut pending = BTreeSet::from_iter(users[root.index()].iter().copied());
        let mut last_reached = *pending.last()?;
        while let Some(id) = pending.pop_first().filter(|&id| id <= last_reached) {
            let limit = this.follow(id).filter(|_| this.limits.len() < MAX_FOLLOWED)?;
            if let Limit::Infinite(_) = limit {
                if id == last_reached && !this.is_absorbed {
                    return None;
                }
                last_reached = last_reached.max(*users[id.index()].last()?);
            }
            if limit != Limit::Unchanged {
                this.limits.insert(id, limit);
                pending.extend(&users[id.index()]);
            }
        }
        this.is_absorbed.then_some(this)
    }

    fn limit(&self, id: NodeId) -> Limit {
        let constant = || self.graph.word(id).map_or(Limit::Unchanged, Limit::Known);
        self.limits.get(&id).copied().unwrap_or_else(constant)
    }

    /// Requires `id` to lie beyond `other`, on the side that `sign` gives.
    fn require(&mut self, id: NodeId, sign: f32, other: Operand) {
        let id = Operand::Node(id);
        self.conditions.push(if sign > 0.0 { [id, other] } else { [other, id] });
    }

    /// Records that the infinite value of `id` loses to `other`, and returns `result`.
    fn absorb(&mut self, id: NodeId, sign: f32, other: Operand, result: Limit) -> Limit {
        self.require(id, sign, other);
        self.is_absorbed = true;
        result
    }

    /// Returns the limit of a node, or `None` if that cannot be told.
    fn follow(&mut self, id: NodeId) -> Option<Limit> {
        use Limit::{Infinite, Known, Unchanged};
        let node = self.graph[id];
        if node.operands().iter().any(|&operand| matches!(self.limit(operand), Infinite(_))) {
            self.reached.insert(id);
        }
        Some(match node {
            Node::Unary(op, operand) => match (op, self.limit(operand)) {
                (_, Unchanged) => Unchanged,
                (_, Known(word)) => Known(op.unary_fn()?(word)),
                (ScalarOp::NEGATE, Infinite(sign)) => Infinite(-sign),
                (ScalarOp::ABS, Infinite(_)) => Infinite(1.0),
                (ScalarOp::SATURATE, Infinite(sign)) => {
                    let end = sign.max(0.0);
                    self.absorb(operand, sign, Operand::Number(end), Known(end.to_bits()))
                }
                _ => return None,
            },
            Node::Binary(op, [a, b]) => match (self.limit(a), self.limit(b)) {
                (Known(a), Known(b)) => Known(op.binary_fn()?.apply(a, b)),
                (Known(0), _) | (_, Known(0)) if op == ScalarOp::MULTIPLY => Known(0),
                (Infinite(a), Infinite(b)) => match op {
                    ScalarOp::ADD | ScalarOp::MIN | ScalarOp::MAX if a == b => Infinite(a),
                    _ => return None,
                },
                (Infinite(sign), _) => self.follow_binary(op, a, sign, b, 1.0)?,
                (_, Infinite(sign)) => self.follow_binary(op, b, sign, a, -1.0)?,
                _ => Unchanged,
            },
            Node::Select([condition, no, yes]) => {
                match (self.limit(condition), self.limit(no), self.limit(yes)) {
                    (Known(0), limit, _) | (Known(_), _, limit) => limit,
                    (_, no, yes) if no == yes => no,
                    (_, Infinite(_), Infinite(_)) => return None,
                    (_, Infinite(_), limit) => {
                        self.require(condition, 1.0, Operand::Number(0.5));
                        limit
                    }
                    (_, limit, Infinite(_)) => {
                        self.require(condition, -1.0, Operand::Number(0.5));
                        limit
                    }
                    _ => Unchanged,
                }
            }
            _ => Unchanged,
        })
    }

    /// Returns the limit of an operation on one `infinite` operand and a finite `other`. `order` is
    /// 1 if the infinite operand is the first, and -1 if it is the second.
    fn follow_binary(
        &mut self,
        op: ScalarOp,
        infinite: NodeId,
        sign: f32,
        other: NodeId,
        order: f32,
    ) -> Option<Limit> {
        let (rival, its_limit) = (Operand::Node(other), self.limit(other));
        Some(match op {
            ScalarOp::ADD => Limit::Infinite(sign),
            ScalarOp::SUBTRACT => Limit::Infinite(sign * order),
            ScalarOp::DIVIDE if order < 0.0 => return None,
            ScalarOp::MULTIPLY | ScalarOp::DIVIDE => {
                let is_negative = matches!(its_limit, Limit::Known(it) if f32::from_bits(it) < 0.0);
                let factor = if is_negative { -1.0 } else { 1.0 };
                self.require(other, factor, Operand::Number(0.0));
                Limit::Infinite(sign * factor)
            }
            ScalarOp::MIN | ScalarOp::MAX if (op == ScalarOp::MIN) == (sign > 0.0) => {
                self.absorb(infinite, sign, rival, its_limit)
            }
            ScalarOp::MIN | ScalarOp::MAX => Limit::Infinite(sign),
            ScalarOp::Binary(test @ (Less | LessEqual | Greater | GreaterEqual), Float) => {
                let truth = matches!(test, Greater | GreaterEqual) == (sign * order > 0.0);
                self.absorb(infinite, sign, rival, Limit::Known(truth.into()))
            }
            _ => return None,
        })
    }
}
