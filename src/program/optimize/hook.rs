//! Turns the wrappers round a figure's `shape`s into scheduled graphs.

use std::collections::BTreeSet;

use naga::common::wgsl::TypeContext;
use naga::{ArraySize, Handle, Module, ScalarKind, Type, TypeInner};

use super::guards::{Guard, insert_guards};
use super::schedule::{Scheduled, schedule};
use crate::interpreter::{Bytecode, Graph, Node, NodeId, SymbolicRun};
use crate::program::link::fold::{self, PHASE_WORD};
use crate::program::link::rig_struct;
use crate::program::syntax::ir;

/// Unrolling may add so many operations to a function. More would take the driver long to compile.
const MAX_UNROLLED_OPERATIONS: u64 = 4000;

pub struct HookGraph {
    /// The WGSL from `fn` up to the function's body.
    pub head: String,
    /// The WGSL that names each scalar of the arguments, such as `p[1]`.
    pub arguments: Vec<String>,
    pub graph: Graph,
    pub result: NodeId,
    pub steps: Vec<Scheduled>,
    /// Only the wearer's `shape` has guards. A part is skipped as a whole.
    pub guards: Vec<Guard>,
}

/// Returns the graph of each of `wrappers`, of which the wearer's is the first, or `None` if one of
/// them has none.
///
/// A graph has no effects, so a function has none if its result depends on what another call has left
/// in a global variable. If a first run finds globals that are written, a second one checks that.
pub fn hook_graphs(
    module: &Module,
    bytecode: &Bytecode,
    wrappers: &[String],
) -> Option<Vec<HookGraph>> {
    let sizes = ir::inlined_sizes(module);
    let run_all = |forgotten: &BTreeSet<u32>| {
        let mut written = BTreeSet::new();
        let each = wrappers
            .iter()
            .map(|name| trace(module, &sizes, bytecode, name, forgotten, &mut written));
        each.collect::<Option<Vec<_>>>().map(|hooks| (hooks, written))
    };
    let (mut hooks, written) = run_all(&BTreeSet::new())?;
    if !written.is_empty() {
        hooks = run_all(&written)?.0;
    }
    let wearer = hooks.first_mut()?;
    (wearer.graph, wearer.guards) = insert_guards(&wearer.graph, &mut wearer.result);
    hooks.iter_mut().for_each(|hook| hook.steps = schedule(&hook.graph, hook.result));
    Some(hooks)
}

/// Runs one wrapper symbolically, and adds the globals that it changes to `written`. `sizes` has each
/// function's size with its calls inlined.
fn trace(
    module: &Module,
    sizes: &[u64],
    bytecode: &Bytecode,
    name: &str,
    forgotten: &BTreeSet<u32>,
    written: &mut BTreeSet<u32>,
) -> Option<HookGraph> {
    let handle = ir::function_named(module, name)?;
    let (mut declared, mut scalars) = (Vec::new(), Vec::new());
    for argument in &module.functions[handle].arguments {
        let name = argument.name.clone()?;
        declared.push(format!("{name}: {}", module.to_ctx().type_to_string(argument.ty)));
        flatten(module, argument.ty, name, &mut scalars);
    }
    let (arguments, kinds): (Vec<_>, Vec<_>) = scalars.into_iter().unzip();

    let mut run = SymbolicRun::new(bytecode, "mq_knobs");
    run.bind("mq_phase", PHASE_WORD as u32);
    run.call(fold::LOADER, &[]).and_then(|_| run.call(rig_struct::LOADER, &[])).ok()?;
    run.changed_globals.clear();
    run.forget(forgotten);
    let called = run.call(name, &kinds);
    let called =
        called.inspect_err(|cause| log::debug!("`{name}` runs as written: {cause:?}")).ok()?;
    written.append(&mut run.changed_globals);

    let mut result = run.graph.as_kind(*called.first()?, ScalarKind::Float);
    let graph = run.graph.rebuilt(&mut result, |new, _, node| new.add(node));
    let operations = graph.ids().filter(|&id| graph.is_work(id)).count() as u64;
    let is_small = operations <= sizes[handle.index()] + MAX_UNROLLED_OPERATIONS;
    let is_pure = graph.ids().all(|id| graph[id] != Node::LeftOver);
    let (head, (steps, guards)) =
        (format!("fn {name}({}) -> f32", declared.join(", ")), Default::default());
    (is_small && is_pure).then_some(HookGraph { head, arguments, graph, result, steps, guards })
}

/// Appends the WGSL and the type of each scalar of the value at `path`.
fn flatten(
    module: &Module,
    ty: Handle<Type>,
    path: String,
    scalars: &mut Vec<(String, ScalarKind)>,
) {
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) => scalars.push((path, scalar.kind)),
        TypeInner::Vector { size, scalar } => {
            scalars.extend((0..size as u32).map(|index| (format!("{path}[{index}]"), scalar.kind)))
        }
        TypeInner::Array { base, size: ArraySize::Constant(count), .. } => (0..count.get())
            .for_each(|index| flatten(module, base, format!("{path}[{index}]"), scalars)),
        TypeInner::Struct { ref members, .. } => members.iter().for_each(|member| {
            flatten(
                module,
                member.ty,
                format!("{path}.{}", member.name.as_deref().unwrap_or_default()),
                scalars,
            )
        }),
        _ => unreachable!("the engine's wrappers take no other types"),
    }
}
