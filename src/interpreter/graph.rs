//! A dataflow graph: code as operations on scalars, with no calls, loops, branches or variables.
//!
//! A node is *varying* if it depends on the function's arguments. Any other is *uniform*, and is the
//! same for every call in a frame. Equal nodes are shared, and are simplified as they are added.

use std::collections::HashMap;

use naga::ScalarKind::{self, Bool, Float, Uint};

use super::scalar_op::ScalarOp;

/// A node's position in its graph. Every node comes after its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(u32, ScalarKind),
    /// The scalar at this index among all the scalars of the function's arguments.
    Argument(u32, ScalarKind),
    /// The word of the frame's inputs, such as a knob, whose index the other node gives.
    FrameWord(NodeId, ScalarKind),
    /// Whatever an earlier call has left in a global variable.
    LeftOver,
    /// Whether the guard with this number lets its branch be skipped at the present point.
    Skips(u32),
    Unary(ScalarOp, NodeId),
    Binary(ScalarOp, [NodeId; 2]),
    /// A condition, the value if that is false, and the value if it is true.
    Select([NodeId; 3]),
}

#[derive(Default)]
pub struct Graph {
    nodes: Vec<TypedNode>,
    ids: HashMap<Node, NodeId>,
    /// The results of [`Self::as_kind`] for selects, which would otherwise take exponential time.
    retyped: HashMap<(NodeId, ScalarKind), NodeId>,
}

struct TypedNode {
    node: Node,
    kind: ScalarKind,
    is_varying: bool,
}

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Node {
    pub fn operands(&self) -> &[NodeId] {
        match self {
            Self::FrameWord(operand, _) | Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) => operands,
            Self::Select(operands) => operands,
            _ => &[],
        }
    }

    /// Returns the same operation on other operands.
    pub fn with_operands(self, new: impl Fn(NodeId) -> NodeId) -> Self {
        match self {
            Self::FrameWord(index, kind) => Self::FrameWord(new(index), kind),
            Self::Unary(op, operand) => Self::Unary(op, new(operand)),
            Self::Binary(op, operands) => Self::Binary(op, operands.map(new)),
            Self::Select(operands) => Self::Select(operands.map(new)),
            leaf => leaf,
        }
    }
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()].node
    }
}

impl Graph {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub fn kind(&self, id: NodeId) -> ScalarKind {
        self.nodes[id.index()].kind
    }

    pub fn is_varying(&self, id: NodeId) -> bool {
        self.nodes[id.index()].is_varying
    }

    /// Returns whether a node is an operation that every call must do anew.
    pub fn is_work(&self, id: NodeId) -> bool {
        self.is_varying(id) && !self[id].operands().is_empty()
    }

    /// Returns a node's word, if it is a constant.
    pub fn word(&self, id: NodeId) -> Option<u32> {
        if let Node::Constant(word, _) = self[id] { Some(word) } else { None }
    }

    /// Adds a node as it is, unless the graph has it. Its operands must have the right types.
    pub fn add(&mut self, node: Node) -> NodeId {
        if let Some(&id) = self.ids.get(&node) {
            return id;
        }
        let kind = match node {
            Node::Constant(_, kind) | Node::Argument(_, kind) | Node::FrameWord(_, kind) => kind,
            Node::LeftOver => Uint,
            Node::Skips(_) => Bool,
            Node::Unary(op, _) | Node::Binary(op, _) => op.result_kind(),
            Node::Select([_, otherwise, _]) => self.kind(otherwise),
        };
        let is_varying = matches!(node, Node::Argument(..) | Node::LeftOver | Node::Skips(_))
            || node.operands().iter().any(|&operand| self.is_varying(operand));
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(TypedNode { node, kind, is_varying });
        self.ids.insert(node, id);
        id
    }

    pub fn float(&mut self, value: f32) -> NodeId {
        self.add(Node::Constant(value.to_bits(), Float))
    }

    /// Returns a node with the same bits as another type. Bytecode's words have no types, so a
    /// constant gets its own only here.
    pub fn as_kind(&mut self, id: NodeId, kind: ScalarKind) -> NodeId {
        match self[id] {
            _ if self.kind(id) == kind => id,
            Node::Constant(word, _) => self.add(Node::Constant(word, kind)),
            Node::FrameWord(index, _) => self.add(Node::FrameWord(index, kind)),
            Node::Select(_) if let Some(&known) = self.retyped.get(&(id, kind)) => known,
            Node::Select([condition, no, yes]) => {
                let [no, yes] = [no, yes].map(|arm| self.as_kind(arm, kind));
                let retyped = self.add(Node::Select([condition, no, yes]));
                *self.retyped.entry((id, kind)).or_insert(retyped)
            }
            _ => self.add(Node::Unary(ScalarOp::Bitcast(self.kind(id), kind), id)),
        }
    }

    pub fn unary(&mut self, op: ScalarOp, operand: NodeId) -> NodeId {
        let operand = self.as_kind(operand, op.operand_kinds()[0]);
        match (op, self[operand]) {
            (_, Node::Constant(word, _)) if let Some(apply) = op.unary_fn() => {
                self.add(Node::Constant(apply(word), op.result_kind()))
            }
            (ScalarOp::NEGATE | ScalarOp::NOT, Node::Unary(inner, it)) if inner == op => it,
            (ScalarOp::Convert(from, to), _) if from == to => operand,
            _ => self.add(Node::Unary(op, operand)),
        }
    }

    /// Adds a binary operation. As a driver does, it treats floats as real numbers, and regroups
    /// sums and products so that their uniform terms come together.
    pub fn binary(&mut self, op: ScalarOp, a: NodeId, b: NodeId) -> NodeId {
        use ScalarOp as S;
        let [a_kind, b_kind] = op.operand_kinds();
        let (mut a, mut b) = (self.as_kind(a, a_kind), self.as_kind(b, b_kind));
        if let (Some(a), Some(b), Some(apply)) = (self.word(a), self.word(b), op.binary_fn()) {
            return self.add(Node::Constant(apply.apply(a, b), op.result_kind()));
        }
        let rank = |id: NodeId| (!self.is_varying(id), self.word(id).is_some(), id);
        if matches!(op, S::ADD | S::MULTIPLY | S::MIN | S::MAX | S::AND | S::OR)
            && rank(a) > rank(b)
        {
            (a, b) = (b, a);
        }
        let is_mixed = self.is_varying(a) && !self.is_varying(b);
        match (op, self.word(b).map(f32::from_bits)) {
            (S::ADD | S::SUBTRACT, Some(0.0)) | (S::MULTIPLY | S::DIVIDE, Some(1.0)) => a,
            (S::MULTIPLY, Some(0.0)) => b,
            (S::Binary(naga::BinaryOperator::InclusiveOr, _), _) if self.word(b) == Some(0) => a,
            (S::AND | S::OR, Some(_)) if (self.word(b) == Some(0)) == (op == S::OR) => a,
            (S::AND | S::OR, Some(_)) => b,
            (S::SUBTRACT, _) if is_mixed => {
                let negated = self.unary(S::NEGATE, b);
                self.binary(S::ADD, a, negated)
            }
            (S::DIVIDE, _) if is_mixed => {
                let one = self.float(1.0);
                let reciprocal = self.binary(S::DIVIDE, one, b);
                self.binary(S::MULTIPLY, a, reciprocal)
            }
            (S::ADD | S::MULTIPLY, _)
                if let Node::Binary(inner, [varying, uniform]) = self[a]
                    && (is_mixed && inner == op && !self.is_varying(uniform)) =>
            {
                let both = self.binary(op, uniform, b);
                self.binary(op, varying, both)
            }
            _ => self.add(Node::Binary(op, [a, b])),
        }
    }

    pub fn select(&mut self, condition: NodeId, no: NodeId, yes: NodeId) -> NodeId {
        let condition = self.as_kind(condition, Bool);
        match self[condition] {
            _ if no == yes => return no,
            Node::Constant(word, _) => return if word == 0 { no } else { yes },
            Node::Unary(ScalarOp::NOT, opposite) => return self.select(opposite, yes, no),
            _ => {}
        }
        let kind = if self.kind(no) == Uint { self.kind(yes) } else { self.kind(no) };
        let [no, yes] = [no, yes].map(|arm| self.as_kind(arm, kind));
        self.add(Node::Select([condition, no, yes]))
    }

    /// Copies the nodes that `result` depends on into a new graph, and updates `result`. `copy`
    /// adds each node, given its old id and the node with its new operands.
    pub fn rebuilt(
        &self,
        result: &mut NodeId,
        mut copy: impl FnMut(&mut Self, NodeId, Node) -> NodeId,
    ) -> Self {
        let mut is_used = vec![false; self.node_count()];
        is_used[result.index()] = true;
        for id in self.ids().rev() {
            if is_used[id.index()] {
                self[id].operands().iter().for_each(|operand| is_used[operand.index()] = true);
            }
        }
        let (mut new, mut new_ids) = (Self::default(), vec![NodeId(0); self.node_count()]);
        for id in self.ids().filter(|id| is_used[id.index()]) {
            let node = self[id].with_operands(|operand| new_ids[operand.index()]);
            new_ids[id.index()] = copy(&mut new, id, node);
        }
        *result = new_ids[result.index()];
        new
    }

    /// Returns the word of each uniform node, and 0 for each varying one.
    pub fn uniform_words(&self, frame_words: &[u32]) -> Vec<u32> {
        let mut words: Vec<u32> = Vec::with_capacity(self.node_count());
        for TypedNode { node, is_varying, .. } in &self.nodes {
            let at = |id: NodeId| words[id.index()];
            let word = match *node {
                _ if *is_varying => None,
                Node::Constant(word, _) => Some(word),
                Node::FrameWord(index, _) => frame_words.get(at(index) as usize).copied(),
                Node::Unary(op, a) => op.unary_fn().map(|apply| apply(at(a))),
                Node::Binary(op, [a, b]) => op.binary_fn().map(|it| it.apply(at(a), at(b))),
                Node::Select([condition, no, yes]) => {
                    Some(at(if at(condition) == 0 { no } else { yes }))
                }
                Node::Argument(..) | Node::LeftOver | Node::Skips(_) => None,
            };
            words.push(word.unwrap_or(0));
        }
        words
    }
}
