//! The engine's compute kernels, by name. Their WGSL is in `shaders/engine/`.

use std::collections::HashSet;

use naga::{Expression, Function, Module, Statement};

use super::loose;
use crate::program::syntax::walk;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(prefix = "mq_", serialize_all = "snake_case")]
pub enum Kernel {
    Cull,
    Probe,
    Inspect,
    Land,
    Cones,
    Trace,
    Plain,
    Sketch,
    SketchPaint,
    SketchRays,
    SketchHits,
    SketchPlaces,
    Tint,
    SketchGround,
    Ground,
    FindEdges,
    Average,
    Backdrop,
}

impl Kernel {
    pub const OF_A_FIGURE: [Self; 8] = [
        Self::Probe,
        Self::Inspect,
        Self::Cones,
        Self::Trace,
        Self::Plain,
        Self::Sketch,
        Self::SketchPaint,
        Self::Ground,
    ];
    /// These call no figure, and so are compiled once.
    pub const OF_PICTURES: [Self; 9] = [
        Self::Cull,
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

    pub fn calls_the_figure(self) -> bool {
        !Self::OF_PICTURES.contains(&self)
    }

    /// No invocation leaves early, so that each can prove that it finished.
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

/// One entry point of `whole`, with only what it reaches.
pub fn module_of(whole: &Module, entry_point: &str) -> Module {
    let mut module = whole.clone();
    module.entry_points.retain(|entry| entry.name == entry_point);
    drop_unread_numbers(&mut module);
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    module
}

/// Leaves nothing of the loose literals that a kernel does not read, nor the values of any, so that
/// its code stays the same through edits that do not concern it.
fn drop_unread_numbers(module: &mut Module) {
    fn globals(function: &Function) -> impl Iterator<Item = naga::Handle<naga::GlobalVariable>> {
        function.expressions.iter().filter_map(|(_, expression)| match *expression {
            Expression::GlobalVariable(global) => Some(global),
            _ => None,
        })
    }
    let Some(loader) = walk::function_named(module, loose::LOADER) else { return };
    let calls = std::mem::take(&mut module.functions[loader].body);
    let reached = walk::reached(module).into_iter();
    let mut read: HashSet<_> = reached.flat_map(|each| globals(&module.functions[each])).collect();
    let mut kept = Vec::new();
    for call in calls.iter().rev() {
        let Statement::Call { function, .. } = *call else { continue };
        let setter = &module.functions[function];
        let target = |statement: &Statement| match *statement {
            Statement::Store { pointer, .. } => match setter.expressions[pointer] {
                Expression::GlobalVariable(global) => Some(global),
                _ => None,
            },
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

pub fn modules_of_each(whole: &Module) -> Vec<Module> {
    whole.entry_points.iter().map(|entry| module_of(whole, &entry.name)).collect()
}
