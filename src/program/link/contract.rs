//! What the engine asks of a figure's functions, and what they may not do.

use std::collections::HashSet;
use std::fmt;

use naga::common::wgsl::TypeContext;
use naga::{AddressSpace, Expression, Function, Handle, Module, Span, Statement};

use super::outline::Outline;
use super::rig_struct::{RigStruct, Want};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Figure;
use crate::limits;
use crate::program::messages::explain::{assignment_to, blame};
use crate::program::syntax::engine_names::{self, GLYPH_ONLY, RIG_ONLY};
use crate::program::syntax::listing::Listing;
use crate::program::syntax::walk;

/// A function of the figure's that the engine calls: its name, argument, argument's type and result.
struct Hook(&'static str, &'static str, &'static str, Option<&'static str>);

const SHAPE: Hook = Hook("shape", "p", "vec3<f32>", Some("f32"));
const PAINT: Hook = Hook("paint", "hit", "mq_Hit", Some("mq_Surface"));
const GLYPH: Hook = Hook("glyph", "canvas", "mq_Canvas", None);
const GROUND: Hook = Hook("ground", "place", "mq_Place", Some("u32"));

impl fmt::Display for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(name, argument, ty, result) = self;
        write!(f, "fn {name}({argument}: {})", ty.replace("<f32>", "f"))?;
        result.map_or(Ok(()), |result| write!(f, " -> {result}"))
    }
}

/// Functions, each with where it is called.
type Calls = Vec<(Handle<Function>, Span)>;

struct Inspection<'a> {
    module: &'a Module,
    listing: &'a Listing,
    figure: &'a Figure,
}

/// Returns what `rig` returns, if there is a rig.
pub fn check(module: &Module, listing: &Listing, outline: &Outline) -> Fallible<Option<RigStruct>> {
    let figure = outline.figure;
    let inspection = Inspection { module, listing, figure };
    let missing = |what: String| {
        Err(figure.main_source().error(format!("No source of `{}` defines {what}.", figure.name)))
    };
    if figure.kind == crate::draft::FigureKind::Ground {
        return if inspection.hook(&GROUND)? { Ok(None) } else { missing(format!("`{GROUND}`")) };
    }
    let rig = walk::function_named(module, "rig");
    if !inspection.hook(&SHAPE)? && rig.is_none() {
        let Some((place, line)) = outline.likely_shape() else {
            return missing(format!("`{SHAPE}`, or a `rig`"));
        };
        return Err(place.error(format!(
            "No source of `{}` defines `shape`. If this is its distance function, add this line at the end: `{line}`",
            figure.name
        )));
    }
    inspection.hook(&PAINT)?;
    inspection.hook(&GLYPH)?;
    let mut results = RigStruct::default();
    for (names, _) in outline.rigs() {
        let Some(handle) = walk::function_named(module, &names.function) else { continue };
        let (rig, span) = (&module.functions[handle], module.functions.get_span(handle));
        let wants = wants(module, rig).ok_or_else(|| {
            inspection.fault(span, "The engine calls this as `fn rig() -> YourStruct`. A part's may take one \
                struct of what it asks of its wearer, whose members are each an `mq_Anchor` or an `f32`.")
        })?;
        inspection.everything_called_by(handle, "rig")?;
        let pushed =
            results.push(module, names, wants, rig.result.as_ref().map(|result| result.ty));
        pushed.map_err(|error| inspection.fault(span, error.message))?;
    }
    Ok(Some(results).filter(|all| !all.results.is_empty()))
}

fn wants(module: &Module, rig: &Function) -> Option<Vec<Want>> {
    let [argument] = &rig.arguments[..] else { return rig.arguments.is_empty().then(Vec::new) };
    let naga::TypeInner::Struct { members, .. } = &module.types[argument.ty].inner else {
        return None;
    };
    let want = |member: &naga::StructMember| match &module.types[member.ty] {
        ty if ty.name.as_deref() == Some("mq_Anchor") => member.name.clone().map(Want::Anchor),
        ty if ty.inner == naga::TypeInner::Scalar(naga::Scalar::F32) => {
            member.name.clone().map(Want::Number)
        }
        _ => None,
    };
    members.iter().map(want).collect()
}

impl Inspection<'_> {
    fn fault(&self, span: Span, message: impl fmt::Display) -> Diagnostic {
        blame([span], self.listing, self.figure).error(message)
    }

    fn everything_called_by(&self, first: Handle<Function>, hook: &str) -> Fallible<()> {
        let mut called = vec![(first, Span::UNDEFINED)];
        let mut seen = HashSet::new();
        while let Some((handle, call)) = called.pop() {
            let function = &self.module.functions[handle];
            let name = function.name.as_deref().unwrap_or_default();
            for (owner, names) in [("rig", RIG_ONLY), ("glyph", GLYPH_ONLY)] {
                if owner != hook && names.contains(&name) {
                    let message =
                        format!("Only `{owner}` may call `{name}`, but `{hook}` gets here.");
                    return Err(self.fault(call, message));
                }
            }
            if seen.insert(handle) {
                self.expressions(function)?;
                self.statements(function, &mut called)?;
            }
        }
        Ok(())
    }

    /// Returns whether the figure has it.
    fn hook(&self, hook @ &Hook(name, _, argument, result): &Hook) -> Fallible<bool> {
        let Some(handle) = walk::function_named(self.module, name) else { return Ok(false) };
        let written = |ty: Handle<naga::Type>| match &self.module.types[ty].inner {
            naga::TypeInner::Struct { .. } => self.module.to_ctx().type_to_string(ty),
            // By its structure, so that an alias counts as what it stands for.
            inner => {
                let resolution = naga::proc::TypeResolution::Value(inner.clone());
                self.module.to_ctx().type_resolution_to_string(&resolution)
            }
        };
        let function = &self.module.functions[handle];
        let takes = function.arguments.iter().map(|argument| written(argument.ty));
        let returns = function.result.as_ref().map(|result| written(result.ty));
        if takes.ne([argument]) || returns.as_deref() != result {
            let span = self.module.functions.get_span(handle);
            let in_glsl = match name {
                "shape" => ", or in GLSL `float shape(vec3 p)`",
                "paint" => ", or in GLSL `mq_Surface paint(mq_Hit hit)`",
                _ => "",
            };
            return Err(self.fault(span, format!("The engine calls this as `{hook}`{in_glsl}.")));
        }
        self.everything_called_by(handle, name).map(|()| true)
    }

    fn expressions(&self, function: &Function) -> Fallible<()> {
        for (handle, local) in function.local_variables.iter() {
            self.size(local.ty, function.local_variables.get_span(handle))?;
        }
        for (handle, expression) in function.expressions.iter() {
            let span = function.expressions.get_span(handle);
            match *expression {
                Expression::Derivative { .. } => {
                    let message = "A figure may not use derivatives (`dpdx`, `dpdy`, `fwidth`). \
                                   `hit.pixel_m` is the size of a pixel.";
                    return Err(self.fault(span, message));
                }
                Expression::GlobalVariable(handle) => {
                    let global = &self.module.global_variables[handle];
                    if global.space != AddressSpace::Private {
                        let name = global.name.as_deref().unwrap_or_default();
                        return Err(self.fault(span, format!(
                            "A figure may not use a binding or shared memory, such as `{name}`. \
                             Use a knob, a `const` or a `var<private>`."
                        )));
                    }
                    self.size(global.ty, self.module.global_variables.get_span(handle))?;
                }
                Expression::Override(handle) if self.module.overrides[handle].init.is_none() => {
                    let message = "A figure may not use an `override` with no value.";
                    return Err(self.fault(span, message));
                }
                Expression::Constant(named) => self.size(self.module.constants[named].ty, span)?,
                Expression::ZeroValue(ty) => self.size(ty, span)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn size(&self, ty: Handle<naga::Type>, span: Span) -> Fallible<()> {
        let bytes = self.module.types[ty].inner.try_size(self.module.to_ctx());
        if bytes.is_some_and(|bytes| bytes <= limits::ARRAY_BYTES) {
            return Ok(());
        }
        let kib = limits::ARRAY_BYTES >> 10;
        let message =
            format!("This is larger than the limit of {kib} KiB for one array or struct.");
        Err(self.fault(span, message))
    }

    fn statements(&self, function: &Function, called: &mut Calls) -> Fallible<()> {
        for (statement, span) in walk::statements(&function.body) {
            match statement {
                Statement::Store { pointer, .. } => self.written_to(function, *pointer, span)?,
                Statement::Call { function: callee, arguments, .. } => {
                    called.push((*callee, span));
                    arguments
                        .iter()
                        .try_for_each(|&given| self.written_to(function, given, span))?;
                }
                Statement::Kill => {
                    let message = "A figure may not use `discard`. Cut the part away in `shape`.";
                    return Err(self.fault(span, message));
                }
                Statement::ControlBarrier(_) | Statement::MemoryBarrier(_) => {
                    return Err(self.fault(span, "A figure may not use barriers."));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Refuses `pointer` if it leads to a live knob, which is a variable only by necessity.
    fn written_to(
        &self,
        function: &Function,
        mut pointer: Handle<Expression>,
        span: Span,
    ) -> Fallible<()> {
        while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } =
            function.expressions[pointer]
        {
            pointer = base;
        }
        let Expression::GlobalVariable(global) = function.expressions[pointer] else {
            return Ok(());
        };
        let name = self.module.global_variables[global].name.as_deref().unwrap_or_default();
        if self.figure.knobs.iter().any(|knob| knob.name == name) {
            Err(self.fault(span, assignment_to(name)))
        } else if name.starts_with("mq_rig") {
            Err(self.fault(span, "Only the engine assigns to `mq_rig`."))
        } else if engine_names::contains(name) {
            Err(self.fault(span, format!("Only the engine assigns to `{name}`.")))
        } else {
            Ok(())
        }
    }
}
