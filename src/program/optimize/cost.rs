//! Estimates what the nodes of a graph cost to run.

use naga::MathFunction::{Abs, Ceil, Floor, Fract, InverseSqrt, Max, Min, Saturate, Sqrt};

use crate::interpreter::{Graph, Node, NodeId, ScalarOp};

/// Returns about how many additions a node costs in each call.
pub fn cost(graph: &Graph, id: NodeId) -> u32 {
    let (Node::Unary(op, _) | Node::Binary(op, _)) = graph[id] else {
        return graph.is_work(id).into();
    };
    match op {
        _ if !graph.is_work(id) => 0,
        ScalarOp::DIVIDE | ScalarOp::Math(Sqrt | InverseSqrt, _) => 5,
        ScalarOp::Math(Abs | Min | Max | Saturate | Floor | Ceil | Fract, _) => 1,
        ScalarOp::Math(..) => 16,
        _ => 1,
    }
}
