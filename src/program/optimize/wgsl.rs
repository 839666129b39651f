//! Writes a scheduled graph as a WGSL function, and lists the uniform nodes that it reads.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use indexmap::IndexSet;
use naga::ScalarKind::{self, Bool, Float, Sint};
use naga::common::wgsl::TryToWgsl;
use naga::{BinaryOperator, UnaryOperator};

use super::hook::HookGraph;
use super::schedule::{Premise, Scheduled};
use crate::interpreter::{Node, NodeId, ScalarOp};

pub struct WrittenHook {
    pub text: String,
    /// The nodes whose values the function reads from `mq_hoisted`, in order.
    pub hoisted: IndexSet<NodeId>,
}

struct HookWriter<'a> {
    hook: &'a HookGraph,
    first_word: usize,
    written: WrittenHook,
    /// The nodes that are read after the branch that computes them, and so are variables.
    escaping: BTreeSet<NodeId>,
}

/// Writes a function whose hoisted values start at the word `first_word` of `mq_hoisted`.
pub fn write_hook(hook: &HookGraph, first_word: usize) -> WrittenHook {
    let mut escaping = BTreeSet::new();
    find_escaping(hook, &hook.steps, &mut HashSet::new(), &mut escaping);
    let mut text = format!("{} {{\n", hook.head);
    if !hook.guards.is_empty() {
        text += "let cell = mq_skip_cell(p);\n";
    }
    for word in 0..hook.guards.len().div_ceil(32) {
        text += &format!("let skips{word} = mq_skips[cell + {word}u];\n");
    }
    for id in &escaping {
        text += &format!("var v{}: {};\n", id.index(), type_name(hook.graph.kind(*id)));
    }
    let written = WrittenHook { text, hoisted: IndexSet::new() };
    let mut writer = HookWriter { hook, first_word, written, escaping };
    writer.block(&hook.steps);
    let result = writer.operand(hook.result);
    let mut written = writer.written;
    written.text += &format!("return {result};\n}}\n");
    written
}

/// Returns a kernel that first copies so many vectors of `mq_hoisted`, and then reads the copy.
pub fn with_preloading(kernel: &str, vectors: usize) -> String {
    let copy = |at| format!("mq_preloaded[{at}] = mq_hoisted.words[{at}] | vec4u(mq_zero);\n");
    let loader = format!(
        "var<private> mq_preloaded: array<vec4u, {vectors}>;\nfn mq_load_knobs() {{\n{}}}",
        String::from_iter((0..vectors).map(copy))
    );
    kernel.replace("mq_hoisted.words[", "mq_preloaded[").replace("fn mq_load_knobs() {}", &loader)
}

fn find_escaping(
    hook: &HookGraph,
    block: &[Scheduled],
    in_scope: &mut HashSet<NodeId>,
    escaping: &mut BTreeSet<NodeId>,
) {
    for step in block {
        let read = match step {
            Scheduled::Compute(id) => hook.graph[*id].operands(),
            Scheduled::If(premise, _) => std::slice::from_ref(&premise.condition),
        };
        escaping
            .extend(read.iter().filter(|&&id| hook.graph.is_work(id) && !in_scope.contains(&id)));
        match step {
            Scheduled::Compute(id) => drop(in_scope.insert(*id)),
            Scheduled::If(_, inner) => {
                find_escaping(hook, inner, in_scope, escaping);
                for step in inner {
                    if let Scheduled::Compute(id) = step {
                        in_scope.remove(id);
                    }
                }
            }
        }
    }
}

fn type_name(kind: ScalarKind) -> &'static str {
    match kind {
        Float => "f32",
        Sint => "i32",
        Bool => "bool",
        _ => "u32",
    }
}

fn binary_symbol(operator: BinaryOperator) -> &'static str {
    use BinaryOperator::*;
    match operator {
        Add => "+",
        Subtract => "-",
        Multiply => "*",
        Divide => "/",
        Modulo => "%",
        Equal => "==",
        NotEqual => "!=",
        Less => "<",
        LessEqual => "<=",
        Greater => ">",
        GreaterEqual => ">=",
        And | LogicalAnd => "&",
        InclusiveOr | LogicalOr => "|",
        ExclusiveOr => "^",
        ShiftLeft => "<<",
        ShiftRight => ">>",
    }
}

impl HookWriter<'_> {
    fn block(&mut self, block: &[Scheduled]) {
        for step in block {
            match *step {
                Scheduled::Compute(id) => {
                    let keyword = if self.escaping.contains(&id) { "" } else { "let " };
                    let value = self.expression(id);
                    _ = writeln!(self.written.text, "{keyword}v{} = {value};", id.index());
                }
                Scheduled::If(Premise { condition, truth }, ref inner) => {
                    let (not, condition) = (if truth { "" } else { "!" }, self.operand(condition));
                    _ = writeln!(self.written.text, "if {not}{condition} {{");
                    self.block(inner);
                    self.written.text += "}\n";
                }
            }
        }
    }

    fn expression(&mut self, id: NodeId) -> String {
        let node = self.hook.graph[id];
        let operands = Vec::from_iter(node.operands().iter().map(|&it| self.operand(it)));
        let (Node::Unary(op, _) | Node::Binary(op, _)) = node else {
            return format!("select({}, {}, {})", operands[1], operands[2], operands[0]);
        };
        let function = match op {
            ScalarOp::Binary(operator, _) => {
                return operands.join(&format!(" {} ", binary_symbol(operator)));
            }
            ScalarOp::Unary(UnaryOperator::Negate, _) => "-",
            ScalarOp::Unary(UnaryOperator::LogicalNot, _) => "!",
            ScalarOp::Unary(UnaryOperator::BitwiseNot, _) => "~",
            ScalarOp::Math(function, _) => function.try_to_wgsl().unwrap_or_default(),
            ScalarOp::Bitcast(from, to) if from != Bool && to != Bool => {
                &format!("bitcast<{}>", type_name(to))
            }
            ScalarOp::Convert(Float, Sint) => "mq_to_i32",
            ScalarOp::Convert(_, to) | ScalarOp::Bitcast(_, to) => type_name(to),
        };
        format!("{function}({})", operands.join(", "))
    }

    fn operand(&mut self, id: NodeId) -> String {
        let graph = &self.hook.graph;
        match graph[id] {
            Node::Constant(word, Float) if f32::from_bits(word).is_finite() => {
                format!("{:e}f", f32::from_bits(word))
            }
            Node::Constant(word, Bool) => (word != 0).to_string(),
            Node::Constant(word, Sint) => format!("i32({})", word.cast_signed()),
            Node::Constant(word, ScalarKind::Uint) => format!("{word}u"),
            Node::Argument(index, _) => self.hook.arguments[index as usize].clone(),
            Node::Skips(number) => {
                format!("((skips{} & {}u) != 0u)", number / 32, 1u32 << (number % 32))
            }
            _ if graph.is_work(id) => format!("v{}", id.index()),
            _ => {
                let at = self.first_word + self.written.hoisted.insert_full(id).0;
                let word = format!("mq_hoisted.words[{}][{}]", at / 4, at % 4);
                match graph.kind(id) {
                    // `uniforms.wgsl` says why no branch may depend on uniforms alone.
                    Bool => format!("({word} != mq_zero)"),
                    kind => format!("bitcast<{}>({word})", type_name(kind)),
                }
            }
        }
    }
}
