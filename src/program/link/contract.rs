//! Checks the contract between a figure and the engine: the signatures of its hooks, what the code
//! that they reach may not do, and how large that code may be.

use std::collections::HashSet;
use std::fmt;

use naga::common::wgsl::TypeContext;
use naga::{
    AddressSpace, Expression, Function, Handle, Module, Scalar, Span, Statement, TypeInner,
};

use super::rig_struct::{RigStruct, WearerInput};
use super::source_index::SourceIndex;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::{Figure, FigureKind};
use crate::limits;
use crate::program::messages::common::{assignment_to_knob, blame};
use crate::program::syntax::engine_names::{self, GLYPH_ONLY, RIG_ONLY};
use crate::program::syntax::ir;
use crate::program::syntax::listing::{Listing, OWN_PREFIX};

/// The signature of a hook: its name, its arguments' names and types, and its result type.
struct HookSignature(&'static str, &'static [[&'static str; 2]], Option<&'static str>);

const SHAPE: HookSignature = HookSignature("shape", &[["p", "vec3<f32>"]], Some("f32"));
const PAINT: HookSignature = HookSignature("paint", &[["hit", "mq_Hit"]], Some("mq_Surface"));
const GLYPH: HookSignature = HookSignature("glyph", &[["canvas", "mq_Canvas"]], None);
const GROUND: HookSignature = HookSignature("ground", &[["place", "mq_Place"]], Some("u32"));
const RESHAPE: HookSignature =
    HookSignature(engine_names::RESHAPE, &[["p", "vec3<f32>"], ["under", "f32"]], Some("f32"));
const REPAINT: HookSignature = HookSignature(
    engine_names::REPAINT,
    &[["hit", "mq_Hit"], ["under", "f32"], ["own", "mq_Surface"]],
    Some("mq_Surface"),
);

impl fmt::Display for HookSignature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(name, arguments, result) = self;
        let arguments = Vec::from_iter(arguments.iter().map(|it| it.join(": "))).join(", ");
        write!(f, "fn {name}({})", arguments.replace("<f32>", "f"))?;
        result.map_or(Ok(()), |result| write!(f, " -> {result}"))
    }
}

/// Functions that are called, each with the span of the call.
type Calls = Vec<(Handle<Function>, Span)>;

struct ContractChecker<'a> {
    module: &'a Module,
    listing: &'a Listing,
    figure: &'a Figure,
}

/// Checks one piece's module, and returns what its rigs return, if it has any.
pub fn check(
    module: &Module,
    listing: &Listing,
    sources: &SourceIndex,
) -> Fallible<Option<RigStruct>> {
    let figure = sources.figure;
    let checker = ContractChecker { module, listing, figure };
    let missing = |what: String| {
        Err(figure.main_source().error(format!("No source of `{}` defines {what}.", figure.name)))
    };
    if figure.kind == FigureKind::Ground {
        let has_ground = checker.check_hook(&GROUND)?;
        return if has_ground { Ok(None) } else { missing(format!("`{GROUND}`")) };
    }
    let rig = ir::function_named(module, "rig");
    if !checker.check_hook(&SHAPE)? && rig.is_none() && figure.settings.shapes.is_none() {
        let Some((place, line)) = sources.likely_shape() else {
            return missing(format!("`{SHAPE}`, or a `rig`"));
        };
        return Err(place.error(format!(
            "No source of `{}` defines `shape`. If this is its distance function, add this line at the end: `{line}`",
            figure.name
        )));
    }
    for hook in [PAINT, GLYPH, RESHAPE, REPAINT] {
        checker.check_hook(&hook)?;
    }
    let mut rigs = RigStruct::for_sources(sources);
    for (names, _) in sources.rigs() {
        let Some(handle) = ir::function_named(module, &names.function) else { continue };
        let (rig, span) = (&module.functions[handle], module.functions.get_span(handle));
        let inputs = wearer_inputs(module, rig).ok_or_else(|| {
            checker.error(span, "The engine calls this as `fn rig() -> YourStruct`. A part's may take one \
                struct of what it asks of its wearer, whose members are each an `mq_Anchor` or an `f32`.")
        })?;
        checker.check_reachable(handle, "rig")?;
        let pushed = rigs.push(module, names, inputs, rig.result.as_ref().map(|it| it.ty));
        pushed.map_err(|error| checker.error(span, error.message))?;
    }
    Ok(Some(rigs).filter(|all| !all.functions.is_empty()))
}

/// Returns what a rig asks of its wearer, or `None` if its arguments are anything but none or one
/// struct of `mq_Anchor`s and `f32`s.
fn wearer_inputs(module: &Module, rig: &Function) -> Option<Vec<WearerInput>> {
    let [argument] = &rig.arguments[..] else { return rig.arguments.is_empty().then(Vec::new) };
    let TypeInner::Struct { members, .. } = &module.types[argument.ty].inner else {
        return None;
    };
    let input = |member: &naga::StructMember| match (&module.types[member.ty], member.name.clone()?)
    {
        (ty, name) if ty.name.as_deref() == Some("mq_Anchor") => Some(WearerInput::Anchor(name)),
        (ty, name) => {
            (ty.inner == TypeInner::Scalar(Scalar::F32)).then_some(WearerInput::Number(name))
        }
    };
    members.iter().map(input).collect()
}

impl ContractChecker<'_> {
    fn error(&self, span: Span, message: impl fmt::Display) -> Diagnostic {
        blame([span], self.listing, self.figure).error(message)
    }

    /// Checks the function `first` and all that it calls, on behalf of the hook named `hook`.
    fn check_reachable(&self, first: Handle<Function>, hook: &str) -> Fallible<()> {
        let mut called = vec![(first, Span::UNDEFINED)];
        let mut seen = HashSet::new();
        while let Some((handle, call)) = called.pop() {
            let function = &self.module.functions[handle];
            let name = function.name.as_deref().unwrap_or_default();
            for (owner, names) in [("rig", RIG_ONLY), ("glyph", GLYPH_ONLY)] {
                if owner != hook && names.contains(&name) {
                    let message =
                        format!("Only `{owner}` may call `{name}`, but `{hook}` gets here.");
                    return Err(self.error(call, message));
                }
            }
            if seen.insert(handle) {
                self.check_expressions(function)?;
                self.check_statements(function, &mut called)?;
            }
        }
        Ok(())
    }

    /// Checks a hook, and returns whether the figure has it.
    fn check_hook(&self, hook: &HookSignature) -> Fallible<bool> {
        let &HookSignature(name, arguments, result) = hook;
        let Some(handle) = ir::function_named(self.module, name) else { return Ok(false) };
        let written = |ty: Handle<naga::Type>| match &self.module.types[ty].inner {
            TypeInner::Struct { .. } => self.module.to_ctx().type_to_string(ty),
            // Any other type is written from its structure, which sees through an alias.
            inner => {
                let resolution = naga::proc::TypeResolution::Value(inner.clone());
                self.module.to_ctx().type_resolution_to_string(&resolution)
            }
        };
        let function = &self.module.functions[handle];
        let takes = function.arguments.iter().map(|argument| written(argument.ty));
        let returns = function.result.as_ref().map(|result| written(result.ty));
        if takes.ne(arguments.iter().map(|[_, ty]| *ty)) || returns.as_deref() != result {
            let span = self.module.functions.get_span(handle);
            let in_glsl = match name {
                "shape" => ", or in GLSL `float shape(vec3 p)`",
                "paint" => ", or in GLSL `mq_Surface paint(mq_Hit hit)`",
                _ => "",
            };
            return Err(self.error(span, format!("The engine calls this as `{hook}`{in_glsl}.")));
        }
        self.check_reachable(handle, name).map(|()| true)
    }

    fn check_expressions(&self, function: &Function) -> Fallible<()> {
        for (handle, local) in function.local_variables.iter() {
            self.check_size(local.ty, function.local_variables.get_span(handle))?;
        }
        for (handle, expression) in function.expressions.iter() {
            let span = function.expressions.get_span(handle);
            match *expression {
                Expression::Derivative { .. } => {
                    let message = "A figure may not use derivatives (`dpdx`, `dpdy`, `fwidth`). \
                                   `hit.pixel_m` is the size of a pixel.";
                    return Err(self.error(span, message));
                }
                Expression::GlobalVariable(handle) => {
                    let global = &self.module.global_variables[handle];
                    if global.space != AddressSpace::Private {
                        let name = global.name.as_deref().unwrap_or_default();
                        return Err(self.error(span, format!(
                            "A figure may not use a binding or shared memory, such as `{name}`. \
                             Use a knob, a `const` or a `var<private>`."
                        )));
                    }
                    self.check_size(global.ty, self.module.global_variables.get_span(handle))?;
                }
                Expression::Override(handle) if self.module.overrides[handle].init.is_none() => {
                    let message = "A figure may not use an `override` with no value.";
                    return Err(self.error(span, message));
                }
                Expression::Constant(it) => self.check_size(self.module.constants[it].ty, span)?,
                Expression::ZeroValue(ty) => self.check_size(ty, span)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn check_size(&self, ty: Handle<naga::Type>, span: Span) -> Fallible<()> {
        let bytes = self.module.types[ty].inner.try_size(self.module.to_ctx());
        if bytes.is_some_and(|bytes| bytes <= limits::ARRAY_BYTES) {
            return Ok(());
        }
        let kib = limits::ARRAY_BYTES >> 10;
        let message =
            format!("This is larger than the limit of {kib} KiB for one array or struct.");
        Err(self.error(span, message))
    }

    fn check_statements(&self, function: &Function, called: &mut Calls) -> Fallible<()> {
        for (statement, span) in ir::statements(&function.body) {
            let check_write =
                |pointer: &_| self.check_write(ir::pointer_root(function, *pointer), span);
            match statement {
                Statement::Store { pointer, .. } => check_write(pointer)?,
                Statement::Call { function: callee, arguments, .. } => {
                    called.push((*callee, span));
                    // The callee may write through any argument that is a pointer.
                    arguments.iter().try_for_each(check_write)?;
                }
                Statement::Kill => {
                    let message = "A figure may not use `discard`. Cut the part away in `shape`.";
                    return Err(self.error(span, message));
                }
                Statement::ControlBarrier(_) | Statement::MemoryBarrier(_) => {
                    return Err(self.error(span, "A figure may not use barriers."));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Refuses a write to `target` if that is a knob or one of the engine's variables.
    fn check_write(&self, target: &Expression, span: Span) -> Fallible<()> {
        let &Expression::GlobalVariable(global) = target else { return Ok(()) };
        let name = self.module.global_variables[global].name.as_deref().unwrap_or_default();
        if self.figure.knobs.iter().any(|knob| knob.name == name) {
            Err(self.error(span, assignment_to_knob(name)))
        } else if name.starts_with("mq_rig") {
            Err(self.error(span, "Only the engine assigns to `mq_rig`."))
        } else if engine_names::contains(name) {
            Err(self.error(span, format!("Only the engine assigns to `{name}`.")))
        } else {
            Ok(())
        }
    }
}

/// Refuses a function of the author's that a kernel reaches, if it is too large once its calls are
/// inlined. Drivers inline every call, so calls that double at each level soon exhaust time and
/// memory.
pub fn check_inlined_size(module: &Module, listing: &Listing, figure: &Figure) -> Fallible<()> {
    let sizes = ir::inlined_sizes(module);
    // A function comes after all that it calls, so this finds the innermost that is too large.
    let too_large = ir::reachable_functions(module).into_iter().find(|&function| {
        sizes[function.index()] > limits::INLINED_EXPRESSIONS
            && listing.is_authored(module.functions.get_span(function))
    });
    let Some(function) = too_large else { return Ok(()) };
    let name = module.functions[function].name.as_deref().unwrap_or_default();
    let name = name.rsplit(OWN_PREFIX).next().unwrap_or(name);
    let place = listing.place(module.functions.get_span(function));
    Err(place.unwrap_or_else(|| figure.main_source()).error(format!(
        "`{name}` is too large to compile. A graphics driver copies a function into each of its \
         callers, and that makes {} expressions of this one, where the limit is {}. Put repeated \
         calls or terms in a loop.",
        sizes[function.index()],
        limits::INLINED_EXPRESSIONS
    )))
}
