//! Translates the folded figure into other shader languages, through naga's back ends.

use glam::Vec3;
use naga::back::{glsl, hlsl, msl, pipeline_constants::process_overrides};
use naga::valid::ModuleInfo;
use naga::{Module, ShaderStage};
use serde::{Deserialize, Serialize};

use super::polyfills::{NoPolyfill, Polyfills};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::program::link::loops;
use crate::program::syntax::engine_names::SURFACE_HOOKS;
use crate::program::syntax::{ir, listing::Listing};
use crate::text::one_line;
use crate::view::{Angles, DistanceCorrection};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Language {
    Wgsl,
    Glsl,
    Hlsl,
    Msl,
    /// A whole Shadertoy page. Its camera starts at `angles` and looks at the ball that holds the
    /// figure. `correction` is given for a field that is not a true distance.
    Shadertoy {
        middle_m: Vec3,
        radius_m: f32,
        angles: Angles,
        correction: Option<DistanceCorrection>,
    },
}

/// The names that the exported file or Shadertoy needs. An author's name among them gets a prefix.
const RESERVED_NAMES: &str = "shape paint main mainImage iResolution iTime iTimeDelta iFrame iFrameRate \
    iMouse iDate iSampleRate";

/// Entry points that make naga keep the hooks, and write the variables that Metal must pass in.
const CALLERS: &str = "
@fragment fn mq_call_shape() { var mq_argument: vec3f; let mq_result = shape(mq_argument); }
@fragment fn mq_call_paint() { var mq_argument: mq_Hit; let mq_result = paint(mq_argument); }
";

fn failed(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("This figure cannot be written in that language: {cause}."))
}

/// Translates `listing`, which must come from `CompilePlan::standalone`.
pub fn translate(listing: Listing, title: &str, language: Language) -> Fallible<String> {
    let guarded = std::panic::AssertUnwindSafe(|| write(listing, title, language));
    std::panic::catch_unwind(guarded).unwrap_or_else(|_| Err(failed("its translator crashes")))
}

fn write(listing: Listing, title: &str, language: Language) -> Fallible<String> {
    let header = |vector: &str, zeroed: &str| {
        format!(
            "// {}, from Maquette, in one pose, with its knobs folded in.\n// Metres; feet on y = 0; +y up; facing +z.\n\
             //\n\
             //     float shape({vector} p)           the signed distance; step by 0.85 of it\n\
             //     mq_Surface paint(mq_Hit hit)    the surface at a hit; its color is linear\n\
             //\n\
             // Start from {zeroed}, and set its position, normal, to_eye and pixel_m,\n\
             // the width of a pixel there. Set rest to the position.\n",
            one_line(title).replace('\\', "/")
        )
    };
    let zeroed = "an mq_Hit of zeros";
    Ok(match language {
        Language::Wgsl => listing.text,
        Language::Glsl => {
            let both = "@fragment fn mq_main() { var hit: mq_Hit; _ = shape(hit.position); _ = paint(hit); }";
            let body = to_glsl(&listing, both, glsl::Version::Desktop(330))?;
            let main = "#ifndef MAQUETTE_NO_MAIN\nvoid main() {}\n#endif\n";
            let paste = "// To include this in a shader, drop the #version line and define MAQUETTE_NO_MAIN.";
            format!("#version 330 core\n{}{paste}\n{body}{main}", header("vec3", zeroed))
        }
        Language::Shadertoy { middle_m: Vec3 { x, y, z }, radius_m, angles, correction } => {
            let DistanceCorrection { scale, swell_m } =
                correction.unwrap_or(DistanceCorrection::NONE);
            let (stride_m, steps) = correction.map_or((1e4, 200), |_| (0.04 * radius_m, 500));
            let Angles { yaw_deg, pitch_deg } = angles;
            let page = format!(
                "const mq_page_middle = vec3f({x:?}, {y:?}, {z:?});\nconst mq_page_radius = {radius_m:?};\n\
                 const mq_page_scale = {scale:?};\nconst mq_page_swell = {swell_m:?};\n\
                 const mq_page_stride = {stride_m:?};\nconst mq_page_turns = {steps};\n\
                 const mq_page_angles = radians(vec2f({yaw_deg:?}, {pitch_deg:?}));\n{}\n\
                 @fragment fn mq_main() {{ var it: vec4f; _ = mq_page(it.xy, it.zw, it); }}",
                include_str!("../../../shaders/engine/page.wgsl")
            );
            let body =
                to_glsl(&listing, &page, glsl::Version::Embedded { version: 300, is_webgl: true })?;
            let main = "void mainImage(out vec4 fragColor, in vec2 fragCoord) {\n    fragColor = mq_page(fragCoord, iResolution.xy, iMouse);\n}\n";
            format!(
                "// Paste all of this into Shadertoy's Image tab, and drag to turn the figure.\n{}{body}{main}",
                header("vec3", zeroed)
            )
        }
        Language::Hlsl => {
            let (mut module, _) = prepared(parsed(&(listing.text + CALLERS))?.0)?;
            module.entry_points.clear();
            let options = hlsl::Options { force_loop_bounding: false, ..Default::default() };
            let mut body = String::new();
            hlsl::Writer::new(&mut body, &options, &Default::default())
                .write(&module, &validated(&module)?, None)
                .map_err(failed)?;
            let body: String = body.split_inclusive('\n').map(with_initializer_lists).collect();
            format!("{}\n{body}", header("float3", "(mq_Hit)0"))
        }
        Language::Msl => {
            format!("{}\n{}", header("float3", "mq_Hit {}"), to_msl(&(listing.text + CALLERS))?)
        }
    })
}

/// Rewrites the constructors in a line that declares an HLSL constant as initialiser lists. naga
/// builds arrays and structs by calling functions, which only Microsoft's compilers take as
/// constant.
fn with_initializer_lists(line: &str) -> String {
    if !line.starts_with("static const ") {
        return line.into();
    }
    let (mut text, mut closers) = (String::new(), Vec::new());
    for piece in line.split_inclusive(['(', ')', ' ']) {
        if piece.starts_with("Construct") && piece.ends_with('(') {
            text.push('{');
            closers.push('}');
        } else if let Some(before) = piece.strip_suffix(')') {
            text += before;
            text.extend(closers.pop());
        } else {
            text += piece;
            closers.extend(piece.ends_with('(').then_some(')'));
        }
    }
    text
}

fn validated(module: &Module) -> Fallible<ModuleInfo> {
    ir::validate(module).map_err(failed)
}

fn parsed(wgsl: &str) -> Fallible<(Module, ModuleInfo)> {
    let mut module = naga::front::wgsl::parse_str(wgsl).map_err(failed)?;
    module.entry_points.retain(|entry| entry.name.starts_with(crate::knob::name::ENGINE_PREFIX));
    loops::move_continuing_blocks(&mut module, |_| true);
    let info = validated(&module)?;
    Ok((module, info))
}

/// Prepares a module for naga's writers: keeps only what our entry points reach, renames whatever
/// has a reserved name, and gives each `override` its default value.
fn prepared(mut module: Module) -> Fallible<(Module, ModuleInfo)> {
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    let rename_if_reserved = |name: &mut String| {
        let is_reserved = RESERVED_NAMES.split(' ').any(|reserved| reserved == name);
        name.insert_str(0, if is_reserved { "own_" } else { "" })
    };
    for (_, function) in module.functions.iter_mut() {
        let own = function.name.iter_mut().filter(|name| !SURFACE_HOOKS.contains(&name.as_str()));
        let arguments = function.arguments.iter_mut().flat_map(|argument| &mut argument.name);
        let locals = function.local_variables.iter_mut().flat_map(|(_, local)| &mut local.name);
        let lets = function.named_expressions.values_mut();
        own.chain(arguments).chain(locals).chain(lets).for_each(rename_if_reserved);
    }
    let constants = module.constants.iter_mut().flat_map(|(_, constant)| &mut constant.name);
    let globals = module.global_variables.iter_mut().flat_map(|(_, global)| &mut global.name);
    constants.chain(globals).for_each(rename_if_reserved);
    let info = validated(&module)?;
    let (module, info) =
        process_overrides(&module, &info, None, &Default::default()).map_err(failed)?;
    Ok((module.into_owned(), info.into_owned()))
}

/// Returns the listing as GLSL, without the version line or the entry point. `entry` is the WGSL of
/// an `mq_main` that calls all that is to be kept.
fn to_glsl(listing: &Listing, entry: &str, version: glsl::Version) -> Fallible<String> {
    let mut wgsl = listing.text.clone() + entry;
    let (module, info) = parsed(&wgsl)?;
    let is_es = matches!(version, glsl::Version::Embedded { .. });
    let polyfills =
        Polyfills::for_module(&module, &info, is_es).map_err(|NoPolyfill { what, span }| {
            let cause = format!("GLSL {version} has nothing like {what}");
            Diagnostic { place: listing.place(span), ..failed(cause) }
        })?;
    wgsl.insert_str(listing.declarations_start, &polyfills.wgsl());
    let (mut module, info) = parsed(&wgsl)?;
    polyfills.insert_calls(&mut module, &info);
    let (module, info) = prepared(module)?;
    let options =
        glsl::Options { version, writer_flags: glsl::WriterFlags::empty(), ..Default::default() };
    let entry = glsl::PipelineOptions {
        shader_stage: ShaderStage::Fragment,
        entry_point: "mq_main".into(),
        multiview: None,
    };
    let mut text = String::new();
    glsl::Writer::new(&mut text, &module, &info, &options, &entry, Default::default())
        .and_then(|mut writer| writer.write())
        .map_err(failed)?;
    let ends = text.find('\n').zip(text.rfind("void main() {"));
    let (start, end) = ends.ok_or_else(|| failed("there is no entry point"))?;
    Ok(text[start..end].into())
}

/// Returns the WGSL as Metal. Metal has no top-level variables, so naga passes them down from an
/// entry point. Our two entry points are then edited into the plain functions `shape` and `paint`.
fn to_msl(wgsl: &str) -> Fallible<String> {
    let (mut module, info) = prepared(parsed(wgsl)?.0)?;
    let names = module.functions.iter_mut().flat_map(|(_, function)| &mut function.name);
    let hooks = names.filter(|name| SURFACE_HOOKS.contains(&name.as_str()));
    hooks.for_each(|name| name.insert_str(0, "mq_inner_"));
    let options =
        msl::Options { lang_version: (2, 1), force_loop_bounding: false, ..Default::default() };
    let (mut text, _) =
        msl::write_string(&module, &info, &options, &Default::default()).map_err(failed)?;
    for (name, head) in [
        ("shape", "float shape(metal::float3 mq_given"),
        ("paint", "mq_Surface paint(mq_Hit mq_given"),
    ] {
        let opening = format!("fragment void mq_call_{name}(\n");
        let (before, rest) =
            text.split_once(&opening).ok_or_else(|| failed("there is no entry point"))?;
        let rest = rest.replacen("mq_argument = {};", "mq_argument = mq_given;", 1);
        let count = usize::from(name == "paint");
        let rest = rest.replacen("mq_argument_1 = {};", "mq_argument_1 = mq_given;", count);
        let call = rest.lines().find(|line| line.contains("= mq_inner_"));
        let result = call.and_then(|line| line.split_whitespace().nth(1));
        let returned =
            format!("return {};", result.ok_or_else(|| failed("its entry point calls nothing"))?);
        text = format!("{before}{head}{}", rest.replacen("return;", &returned, 1));
    }
    Ok(text)
}
