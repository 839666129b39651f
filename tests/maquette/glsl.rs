//! A GLSL source draws, reloads and exports as a WGSL one does, and its errors are at its own
//! lines.

use glam::Vec3;

use crate::support::pictures::agreement;
use crate::support::{Folder, placed};

const KNOBS: &str = r##"
    Number(name: "radius", default: 0.5, min: 0.1, max: 1.0), Toggle(name: "tall", default: false),
    Choice(name: "side", default: "left", options: ["left", "right"]),
    Color(name: "coat", default: "#20c040"),
    Curve(name: "bulge", default: [(0, 1), (1, 1)], min: 0.0, max: 2.0)"##;
const GLSL: &str = "
#define TURN(a) mat2(cos(a), sin(a), -sin(a), cos(a))
void stretch(inout float x, float by) { x /= by; }
void stretch(inout vec3 p, float by) { stretch(p.y, by); }
float shape(vec3 p) {
    p.xz *= TURN(0.4);
    stretch(p, tall ? 2.0 : 1.0);
    p.x += side == side_right ? 1.0 : 0.0;
    return sd_box(p, vec3(radius * bulge(0.5), 0.25, 0.1), 0.0);
}
mq_Surface paint(mq_Hit hit) {
    mq_Surface look;
    look.color = mod(hit.position.x, 0.4) < 0.2 ? coat : vec3(1);
    return look;
}";
const WGSL: &str = "
fn shape(p: vec3f) -> f32 {
    let flat = p.xz * mat2x2f(cos(0.4), sin(0.4), -sin(0.4), cos(0.4));
    let q = vec3f(flat.x + select(0.0, 1.0, side == side_right), p.y / select(1.0, 2.0, tall), flat.y);
    return sd_box(q, vec3f(radius * bulge(0.5), 0.25, 0.1), 0.0);
}
fn paint(hit: mq_Hit) -> mq_Surface {
    var look: mq_Surface;
    let x = hit.position.x;
    look.color = select(vec3f(1.0), coat, x - 0.4 * floor(x / 0.4) < 0.2);
    return look;
}";

/// Returns a folder whose figure `it` has `KNOBS` and this one source.
fn folder_with(name: &str, text: &str) -> Folder {
    let folder = Folder::empty();
    folder.figure(KNOBS, &[("lib/shapes.wgsl", ""), (name, text)]);
    folder
}

#[test]
fn glsl_draws_the_same_as_wgsl_with_every_kind_of_knob_live_and_folded() {
    let (glsl, wgsl) = (folder_with("it.glsl", GLSL), folder_with("it.wgsl", WGSL));
    for flags in ["", "--set radius=0.3 --set tall=true --set side=right --set coat=#ff0000"] {
        let expected = wgsl.picture(&format!("render it --size 96x96 {flags}"));
        for renderer in ["folded", "live"] {
            let drawn =
                glsl.picture(&format!("render it --size 96x96 {flags} --renderer {renderer}"));
            assert!(agreement(&drawn, &expected) > 0.995, "{renderer} {flags}");
        }
    }
}

#[test]
fn knobs_and_literals_in_glsl_change_without_a_compile() {
    let folder = folder_with("it.glsl", GLSL);
    let mut model = folder.model("it");
    let height_m = |model: &mut maquette::under_test::TestSubject| {
        model.picture(0.0, 32);
        model.bounds_m()[1].y
    };
    assert!((height_m(&mut model) - 0.25).abs() < 0.005);
    folder.edit("shaders/it.glsl", "0.25", "0.3");
    model.reload(&folder.root);
    assert!((height_m(&mut model) - 0.3).abs() < 0.005);
    let compiled = model.kernels_compiled();
    folder.edit("shaders/it.glsl", "0.3", "0.35");
    model.reload(&folder.root);
    model.set("tall", true);
    assert!((height_m(&mut model) - 0.7).abs() < 0.005);
    assert_eq!(model.kernels_compiled(), compiled);
}

#[test]
fn a_glsl_figure_can_be_exported_and_copied() {
    let folder = folder_with("it.glsl", GLSL);
    for (kind, file) in
        [("glsl", "a.frag"), ("hlsl", "a.hlsl"), ("msl", "a.metal"), ("wgsl", "a.wgsl")]
    {
        folder.ok(&format!("export {kind} it -o {file}"));
        assert!(folder.read(file).contains("stretch"), "{kind}");
    }
    folder.ok("export shadertoy it -o page.glsl");
    folder.ok("export mesh it --triangles 200 -o a.glb");
    folder.ok("new copy --from it");
    assert_eq!(folder.checked("copy"), folder.checked("it"));
}

#[test]
fn wgsl_can_call_glsl_whose_other_names_clash_with_nothing() {
    let folder = Folder::empty();
    let helper = "const float REACH = .5;\nfloat ease(float x) { return x; }\n\
                  float ball(vec3 p) { return ease(length(p)); }";
    let shape = "fn shape(p: vec3f) -> f32 { return ball(p) - REACH * ease(0.0, 1.0, 2.0); }";
    folder.figure("", &[("lib/blend.wgsl", ""), ("a.glsl", helper), ("b.wgsl", shape)]);
    let (size_m, warnings) = folder.checked("it");
    assert!(size_m.abs_diff_eq(Vec3::ONE, 0.005) && warnings.is_empty(), "{size_m} {warnings:?}");
}

#[test]
fn globals_are_set_even_for_a_function_that_an_initialiser_calls() {
    let folder = Folder::empty();
    let helper = "float reach = 0.25 + radius;\nfloat ball(vec3 p) { return length(p) - reach; }\n\
                  float depth = ball(vec3(0));\nfloat other() { return depth; }";
    let user = "fn shape(p: vec3f) -> f32 { return ball(p); }";
    folder.figure(KNOBS, &[("a.glsl", helper), ("b.wgsl", user)]);
    let (size_m, _) = folder.checked("it");
    assert!(size_m.abs_diff_eq(Vec3::splat(1.5), 0.01), "{size_m}");
}

#[test]
fn a_pasted_page_needs_only_the_line_that_the_message_gives() {
    let page = "vec2 map(in vec3 p) { return vec2(length(p) - 0.5 - 0.2 * iTime, 1.0); }
void mainImage(out vec4 color, in vec2 at) {
    color = texture(iChannel0, at / iResolution.xy) * map(vec3(iMouse.xy, dFdx(at.x))).x;
}\n";
    let folder = folder_with("it.glsl", page);
    let message = placed(&folder.refusal("check it"));
    let line = message.rsplit('`').nth(1).unwrap();
    assert_eq!(line, "float shape(vec3 p) { return map(p).x; }");
    folder.write("shaders/it.glsl", format!("{page}{line}"));
    for (phase, across_m) in [(0.0, 1.0), (0.5, 1.2)] {
        let (size_m, _) = folder.checked(&format!("it --phase {phase}"));
        assert!((size_m.x - across_m).abs() < 0.005, "{size_m}");
    }
}

/// Each idiom must leave the radius `r` at 0.5.
#[test]
fn idioms_that_naga_misreads_give_the_right_result() {
    for code in [
        "vec2 v = mat2(vec4(0, 1, 2, 3)) * vec2(0, 1); r = (v.y - v.x) / 2.;",
        "float a[2] = float[](.1, .2), b = .3; r = a[1] + b;",
        "const int N = 2; float a[N]; a[1] = .5; r = a[N - 1];",
        "switch (int(radius)) { case 0: r += .2; case 1: { r += .3; break; } default: r += 9.; }",
        "for (int i = 0; i < 3; i++) switch (i) { case 0: continue; case 1: r += .1; default: r += .2; }",
        "float whole; r = modf(2.25 + radius, whole) - whole / 8.;",
        "r = isnan(radius) || isinf(radius) ? 9. : .5;",
        "r = mod(-radius - 1., 1.);",
    ] {
        let shape = format!("float shape(vec3 p) {{ float r = 0.; {code} return length(p) - r; }}");
        let (size_m, warnings) = folder_with("it.glsl", &shape).checked("it");
        assert!(size_m.abs_diff_eq(Vec3::ONE, 0.005), "{code}: {size_m} {warnings:?}");
    }
}

#[test]
fn errors_are_reported_at_the_glsl_line() {
    for (line, words) in [
        ("float d = 1.0", "Expected a `;`"),
        ("float d = radus;", "Did you mean `radius`?"),
        ("float d = lenght(p);", "Did you mean `length`?"),
        ("float d = p;", "not of the type"),
        ("float d = sd_box(p);", "No `sd_box` takes these arguments"),
        ("float d = shape(p);", "may not call itself"),
        ("float d = texture(iChannel0, p.xy).x;", "no textures"),
        ("float d = dFdx(p.x);", "derivatives"),
        ("radius = 1.0;", "`radius` is a knob"),
        ("#include \"more.glsl\"", "`sources`"),
        ("float d = 0.; while (d >= 0.) { d += abs(p.x); } p.x += d;", "never ends"),
    ] {
        let text = format!(
            "#define ONE 1.0\n\nfloat shape(vec3 p) {{\n{line}\nreturn length(p) - ONE;\n}}"
        );
        let message = placed(&folder_with("it.glsl", &text).refusal("check it"));
        assert!(message.starts_with("it.glsl:4: ") && message.contains(words), "{line}: {message}");
    }
}

#[test]
fn a_long_sum_is_drawn_with_every_term() {
    let sum = " - radius * 0.001".repeat(1000);
    let folder =
        folder_with("it.glsl", &format!("float shape(vec3 p) {{ return length(p){sum}; }}"));
    let (size_m, warnings) = folder.checked("it");
    assert!(size_m.abs_diff_eq(Vec3::ONE, 0.005) && warnings.is_empty(), "{size_m}, {warnings:?}");
}

#[test]
fn a_function_that_is_too_long_is_refused_at_its_name() {
    let source = format!("\nfloat shape(vec3 p) {{ return 0.0{}; }}", " + p.x".repeat(30_000));
    let refusal = placed(&folder_with("it.glsl", &source).refusal("check it"));
    assert!(refusal.starts_with("it.glsl:2: `shape` has 1200"), "{refusal}");
}

#[test]
fn macros_that_double_are_refused_where_they_are_used() {
    let nested = |call: &str| format!("{}p.x{}", call.repeat(40), ")".repeat(40));
    let chain = |first: &str| {
        let links = (1..=40).map(|n| format!("#define A{n} A{0} A{0}\n", n - 1));
        format!("#define A0 {first}\n{}", String::from_iter(links))
    };
    for (definitions, used) in [
        ("#define D(x) (x+x)\n".into(), nested("D(")),
        ("#define D(x) \\\n (x+x)\n#define E D\n".into(), nested("E(")),
        ("#define D(x) (x+x)\n#define CALL(f, x) f(x)\n".into(), nested("CALL(D, ")),
        ("#define A (A+A)\n#define SAME(x) x\n".into(), nested("SAME(A + ")),
        (chain("+ p.x"), "A40".into()),
        (chain(""), "A40 p.x".into()),
    ] {
        let source = format!("{definitions}float shape(vec3 p) {{\n return {used};\n}}");
        let refusal = placed(&folder_with("it.glsl", &source).refusal("check it"));
        let wanted = format!("it.glsl:{}: These macros grow", definitions.lines().count() + 2);
        assert!(refusal.starts_with(&wanted), "{refusal}");
    }
}

#[test]
fn what_real_pages_do_is_read_and_measured() {
    let grain = "float grain(sampler2D picture, vec2 at) { return texture(picture, at).r; }";
    let main = "void mainImage(out vec4 color, vec2 at)";
    for (before, body, height_m) in [
        (
            format!(
                "vec3 top; float map(vec3 p) {{ return min(length(p), length(p - top)) - 0.2; }}
                {main} {{ top = vec3(0, 0.6, 0); color = vec4(map(vec3(at, 0))); }}"
            ),
            "return map(p);",
            1.0,
        ),
        (String::new(), "return length(p) - 0.4; float older = length(p); return older;", 0.8),
        (String::new(), "float r[] = float[](0.1, 0.3); return length(p) - r[1];", 0.6),
        (
            "#define N (1 + 1)\nfloat[N] sizes() { return float[N](0.3, 0.2); }".into(),
            "float r[N] = sizes(); return length(p) - r[1];",
            0.4,
        ),
        (
            format!("{grain} {main} {{ color = vec4(grain(iChannel0, at)); }}"),
            "float grain = 0.5; return length(p) - grain;",
            1.0,
        ),
        (
            String::new(),
            "float b = length(p) - 0.8; if (b > 0.02) return b; return length(p) - 0.3;",
            0.6,
        ),
    ] {
        let folder = Folder::empty();
        folder.figure("", &[("it.glsl", &format!("{before}\nfloat shape(vec3 p) {{ {body} }}"))]);
        let (size_m, warnings) = folder.checked("it");
        assert!(
            (size_m.y - height_m).abs() < 0.01 && warnings.is_empty(),
            "{body}: {size_m}, {warnings:?}"
        );
    }
    let folder = Folder::empty();
    folder.figure(
        "",
        &[(
            "it.glsl",
            &format!("{grain}\nfloat shape(vec3 p) {{ return grain(iChannel0, p.xy); }}"),
        )],
    );
    assert!(
        folder.refusal("check it")["message"]
            .as_str()
            .unwrap()
            .starts_with("A figure has no textures")
    );
}
