//! The names of the engine's compute kernels, whose WGSL is in `shaders/engine/`, and the cutting
//! of one kernel out of a program's module.

use std::collections::HashSet;

use naga::{Expression, Function, Module, Statement};

use super::live_literals;
use crate::program::syntax::ir;

/// A compute kernel. `Kernel::FindEdges` is the entry point `mq_find_edges`, which calls
/// `mq_find_edges_item` for each item of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(prefix = "mq_", serialize_all = "snake_case")]
pub enum Kernel {
    Cull,
    Probe,
    Inspect,
    Land,
    /// All its tasks share one entry point, but each has its own speed.
    Walk(WalkTask),
    Painting,
    Classify,
    ListChanges,
    Plain,
    Sketch,
    SketchPaint,
    SketchRays,
    SketchHits,
    SketchPlaces,
    Tint,
    SketchGround,
    FindEdges,
    Average,
    Backdrop,
}

/// What the items of the kernel `Walk` stand for. `shaders/engine/walk.wgsl` has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WalkTask {
    /// Points at which to call the field.
    Probe,
    /// The tiles of the prepass.
    Cones,
    /// The texels of the ground's shadow map.
    Ground,
    /// Samples, each of which gets a whole ray.
    Trace,
    /// The lattice points of the active tiles.
    Lattice,
    /// Samples to interpolate from the lattice.
    Guess,
    /// The samples that could not be interpolated.
    Refine,
    /// The small tiles, each of which is tested for a change since a kept frame.
    Sentinels,
}

/// What a driver does with a branch that no lane takes.
#[derive(Clone, Copy, PartialEq)]
pub enum UntakenBranches {
    Skipped,
    Run,
}

/// A kernel as it is handed to the driver.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KernelBuild {
    pub kernel: Kernel,
    /// The only tasks that this build of `Walk` can do, unless it can do all.
    only_tasks: Option<&'static [WalkTask]>,
}

impl KernelBuild {
    /// Returns a module with only this build's entry point, and what that reaches.
    pub fn extract(self, whole: &Module) -> Module {
        let mut module = extract_entry_point(whole, self.kernel.entry_point());
        if let Some(tasks) = self.only_tasks {
            narrow_walk(&mut module, tasks);
        }
        module
    }
}

impl From<Kernel> for KernelBuild {
    fn from(kernel: Kernel) -> Self {
        let kernel = if let Kernel::Walk(_) = kernel { Kernel::WALK } else { kernel };
        Self { kernel, only_tasks: None }
    }
}

impl WalkTask {
    /// Returns the sum of the task's `mq_stage_` constants.
    pub fn stages(self, keeps_geometry: bool, has_shadows: bool) -> u32 {
        let [cone, march, point, probes, ground, shadow] = [1, 2, 4, 8, 16, 32];
        let light = probes | if has_shadows { shadow } else { 0 };
        match self {
            Self::Probe => point,
            Self::Cones => cone,
            Self::Ground => ground | shadow,
            Self::Guess if keeps_geometry => 0,
            Self::Guess => point,
            _ if keeps_geometry => light,
            _ => march | point | light,
        }
    }
}

impl Kernel {
    /// The kernel `Walk`, where its task does not matter.
    pub const WALK: Self = Self::Walk(WalkTask::Probe);
    /// The kernels that call a figure's code, and so are part of its program. The program of a
    /// ground has only `Land` instead.
    pub const FIGURE_KERNELS: [Self; 7] = [
        Self::WALK,
        Self::Painting,
        Self::Inspect,
        Self::Probe,
        Self::Plain,
        Self::Sketch,
        Self::SketchPaint,
    ];
    /// The kernels that call no figure, and so are compiled only once.
    pub const SHARED_KERNELS: [Self; 11] = [
        Self::Cull,
        Self::Classify,
        Self::ListChanges,
        Self::SketchRays,
        Self::SketchHits,
        Self::SketchPlaces,
        Self::Tint,
        Self::SketchGround,
        Self::FindEdges,
        Self::Average,
        Self::Backdrop,
    ];

    pub fn entry_point(self) -> &'static str {
        self.into()
    }

    /// Returns the build that runs this kernel. Where untaken branches run, each item of `Walk` would
    /// pay for every task, so the tasks that have the most items get builds of their own.
    pub fn build(self, branches: UntakenBranches) -> KernelBuild {
        use WalkTask::{Guess, Lattice, Refine};
        let only_tasks: Option<&[WalkTask]> = match (branches, self) {
            (UntakenBranches::Run, Self::Walk(Guess)) => Some(&[Guess]),
            (UntakenBranches::Run, Self::Walk(Lattice | Refine)) => Some(&[Lattice, Refine]),
            _ => None,
        };
        KernelBuild { only_tasks, ..self.into() }
    }

    pub fn calls_the_figure(self) -> bool {
        !Self::SHARED_KERNELS.contains(&self)
    }

    /// Returns the kernel's entry point. No invocation returns early, so that each one reaches
    /// `mq_end` and is counted as finished.
    pub fn entry_wgsl(self) -> String {
        format!(
            "\n@compute @workgroup_size(64)\nfn {0}(me: mq_Invocation) {{\n    \
             let item = mq_item(me);\n    \
             if item < mq_frame.end_item {{\n        {0}_item(item);\n    }}\n    \
             mq_end(me);\n}}\n",
            self.entry_point()
        )
    }
}

/// Returns a module with one entry point of `whole`, and only what that reaches.
pub fn extract_entry_point(whole: &Module, entry_point: &str) -> Module {
    let mut module = whole.clone();
    module.entry_points.retain(|entry| entry.name == entry_point);
    drop_unread_literals(&mut module);
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    module
}

/// Tells the kernel `Walk` that it will get no other tasks.
fn narrow_walk(module: &mut Module, tasks: &[WalkTask]) {
    let task_bits = tasks.iter().fold(0, |bits, &task| bits | 1 << task as u32);
    let stage_bits = tasks.iter().fold(0, |bits, task| bits | task.stages(false, true));
    for (_, global) in module.global_variables.iter_mut() {
        let bits = match global.name.as_deref() {
            Some("mq_built_tasks") => task_bits,
            Some("mq_built_stages") => stage_bits,
            _ => continue,
        };
        let literal = Expression::Literal(naga::Literal::U32(bits));
        global.init = Some(module.global_expressions.append(literal, naga::Span::UNDEFINED));
    }
}

/// Drops the setters of the live literals that a kernel does not read, and the initial values of
/// those that it does, so that the kernel's code stays the same through edits that do not concern
/// it.
fn drop_unread_literals(module: &mut Module) {
    let as_global = |expression: &Expression| match *expression {
        Expression::GlobalVariable(global) => Some(global),
        _ => None,
    };
    let globals = |function: &Function| {
        Vec::from_iter(function.expressions.iter().filter_map(|(_, it)| as_global(it)))
    };
    let Some(loader) = ir::function_named(module, live_literals::LOADER) else { return };
    let calls = std::mem::take(&mut module.functions[loader].body);
    let reached = ir::reachable_functions(module).into_iter();
    let mut read: HashSet<_> = reached.flat_map(|each| globals(&module.functions[each])).collect();
    let mut kept = Vec::new();
    // A setter may read what an earlier one sets, so the last is decided first.
    for call in calls.iter().rev() {
        let Statement::Call { function, .. } = *call else { continue };
        let setter = &module.functions[function];
        let target = |statement: &Statement| match *statement {
            Statement::Store { pointer, .. } => as_global(&setter.expressions[pointer]),
            _ => None,
        };
        let targets: Vec<_> = setter.body.iter().filter_map(target).collect();
        if targets.iter().any(|global| read.contains(global)) {
            targets.into_iter().for_each(|global| module.global_variables[global].init = None);
            read.extend(globals(setter));
            kept.push(call.clone());
        }
    }
    kept.reverse();
    module.functions[loader].body = kept.into();
}
