//! Tests of exporting a figure in other shading languages.

use std::process::Command;

use super::{CONTINUING_BLOCKS, assert_compiles, assert_slang_compiles};
use crate::support::{BALL_SOURCE, Folder};

/// What Shadertoy puts before and after a page's code.
const SHADERTOY_WRAPPER: [&str; 2] = [
    "#version 300 es\nprecision highp float;\nuniform vec3 iResolution;\nuniform vec4 iMouse;\nuniform float iTime;\nout vec4 outColor;\n",
    "\nvoid main() { mainImage(outColor, gl_FragCoord.xy); }\n",
];

fn assert_glslang_accepts(folder: &Folder, text: &str, flags: &[&str]) {
    folder.write("checked.frag", text);
    assert_compiles(folder, "", Command::new("glslangValidator").args(flags).arg("checked.frag"));
}

fn assert_exports(folder: &Folder, subject: &str) {
    let export = |form: &str| {
        folder.ok(&format!("export {form} {subject} -o shader.txt"));
        folder.read("shader.txt")
    };
    let glsl = export("glsl");
    assert_glslang_accepts(folder, &glsl, &["-l"]);
    let caller = "out vec4 shown; void main() { mq_Hit hit; shown = vec4(paint(hit).color, shape(hit.position)); }";
    assert_glslang_accepts(folder, &(glsl.replace("#ifndef", "#ifdef") + caller), &["-l"]);
    assert_glslang_accepts(
        folder,
        &[SHADERTOY_WRAPPER[0], &export("shadertoy"), SHADERTOY_WRAPPER[1]].concat(),
        &["-l"],
    );
    let caller =
        "float4 pixel() : SV_Target { return float4(paint((mq_Hit)0).color, shape((float3)0)); }";
    let hlsl = export("hlsl");
    assert!(hlsl.contains("\nfloat shape(float3 ") && hlsl.contains("\nmq_Surface paint(mq_Hit "));
    folder.write("checked.hlsl", hlsl + caller);
    assert_slang_compiles(folder, &["checked.hlsl:fragment:pixel".into()]);
    let metal = export("msl");
    for (head, inner) in [
        ("float shape(metal::float3 mq_given)", "mq_inner_shape("),
        ("mq_Surface paint(mq_Hit mq_given)", "mq_inner_paint("),
    ] {
        let body = metal.split_once(head).unwrap().1.split_once("\n}").unwrap().0;
        assert!(
            body.contains("= mq_given;") && body.contains(inner) && !body.contains("return;"),
            "{body}"
        );
    }
}

#[test]
fn the_built_in_figures_are_accepted_by_glslang_and_slang() {
    for subject in ["gnome", "elk --set pose=trot --phase 0.3", "head-orc", "orc"] {
        assert_exports(&Folder::empty(), subject);
    }
}

#[test]
fn shape_and_paint_keep_their_names_whatever_the_author_calls_things() {
    let folder = Folder::example();
    folder.edit("knobs/ball.ron", "title: \"", "title: \"*/ \\n#error \\\\");
    folder.write(
        BALL_SOURCE,
        "const iTime = 0.1; fn mainImage(shape: f32, paint: f32) -> f32 { let main = shape + paint; return main; }
        fn shape(p: vec3f) -> f32 { return mainImage(length(p) + mq_phase, iTime) - radius; }",
    );
    assert_exports(&folder, "ball");
}

#[test]
fn a_continuing_block_that_reads_its_body_compiles() {
    let folder = Folder::example();
    folder.write(BALL_SOURCE, CONTINUING_BLOCKS);
    assert_exports(&folder, "ball");
}

/// Returns a `shape` that evaluates each group's expressions, for a scalar and a vector of each of
/// the group's types. In the expressions, `a` and `b` have that type.
fn shape_using(groups: &[(&[&str], &str)]) -> String {
    let mut body = String::new();
    for (types, expressions) in groups {
        for (scalar, vector) in types.iter().map(|scalar| (*scalar, format!("vec3<{scalar}>"))) {
            for (name, from) in [(scalar, "p.x"), (&vector, "p")] {
                body += &format!("{{ let a = {name}({from}); let b = {name}({from} + 1.0);\n");
                for expression in expressions.split(';') {
                    body += &format!("{{ let r = {expression}; }}\n");
                }
                body += "}\n";
            }
        }
    }
    format!("fn shape(p: vec3f) -> f32 {{\n{body}return length(p) - 1.0; }}")
}

#[test]
fn wgsls_operators_and_functions_compile_for_every_type() {
    let (floats, integers, numbers) = (["f32"], ["i32", "u32"], ["f32", "i32", "u32"]);
    let folder = Folder::example();
    let source = shape_using(&[
        (&numbers, "a % b; a / b; abs(a); min(a, b); clamp(a, a, b); select(a, b, a < b); select(a, b, p.x > 0.0); a != b"),
        (&["f32", "i32"], "sign(a); -a"),
        (&["bool"], "a & b; a | b; !a; a == b; select(a, b, a); any(a); all(a)"),
        (&integers, "~a; a ^ b; countOneBits(a); countLeadingZeros(a); countTrailingZeros(a); firstLeadingBit(a); firstTrailingBit(a)"),
        (&["u32"], "a << b; a >> b"),
        (&floats, "saturate(a); cosh(a); tanh(a); asinh(a); acosh(a); atanh(a); atan2(a, b); radians(a); round(a); \
            trunc(a); modf(a).whole; exp2(a); pow(a, b); fma(a, b, a); mix(a, b, p.x); step(a, b); smoothstep(a, b, a); \
            inverseSqrt(a); length(a); distance(a, b)"),
    ])
    .replace("return length", "let i = vec3i(p); let m = mat3x3f(p, p.yzx, p.zxy); var n = mat2x2f(p.xy, p.yz); n[i.x] = p.xx;
        var table = array(p.xy, p.yz); table[i.x][i.y] = 2.0;
        let r0 = ldexp(p, i); let r1 = ldexp(p.x, i.x); let r2 = dot(i, i); let r3 = i % 3; let r4 = i >> vec3u(p);
        let r5 = determinant(transpose(m) * m * 2.0); let r6 = refract(p, reflect(p, p), p.x); let r7 = faceForward(p, p, p);
        let r8 = bitcast<vec3u>(p); let r9 = bitcast<f32>(i.x); let ra = unpack4x8unorm(r8.x); let rb = unpack2x16snorm(r8.x);
        let rc = pack4xI8(i.xyzz); let rd = pack4xU8Clamp(r8.xyzz); let re = n * p.xy * table[i.y][i.x];
        return length");
    folder.write(BALL_SOURCE, source);
    assert_eq!(folder.ok("check ball").messages, "");
    assert_exports(&folder, "ball");
}

#[test]
fn what_old_glsl_lacks_is_refused_by_name_at_its_line() {
    let folder = Folder::example();
    let calls = [
        "reverseBits(n)",
        "extractBits(n, 1u, 2u)",
        "insertBits(n, n, 1u, 2u)",
        "frexp(p.x)",
        "dot4U8Packed(n, n)",
        "unpack4xI8(n)",
        "pack4x8unorm(p.xyzz)",
        "pack2x16float(p.xy)",
    ];
    for call in calls {
        let body = format!("let n = u32(p.x);\nlet r = {call}; return length(p) - 1.0;");
        folder.write(BALL_SOURCE, format!("fn shape(p: vec3f) -> f32 {{ {body} }}"));
        let refusal = folder.refusal("export glsl ball -o shader.txt");
        let name = format!("`{}`", call.split('(').next().unwrap());
        assert!(
            refusal["line"] == 2 && refusal["message"].to_string().contains(&name),
            "{refusal}"
        );
        assert!(!folder.path("shader.txt").exists());
    }
    folder
        .write(BALL_SOURCE, "fn shape(p: vec3f) -> f32 { return array(array(p.x))[0][i32(p.y)]; }");
    for form in ["glsl", "shadertoy"] {
        let refusal = folder.refusal(&format!("export {form} ball -o shader.txt"));
        assert!(refusal["message"].to_string().contains("an array of arrays"), "{refusal}");
    }
}

#[test]
fn glsl_gets_no_remainder_of_a_signed_number() {
    let folder = Folder::example();
    folder.write(BALL_SOURCE, "fn shape(p: vec3f) -> f32 { return f32(i32(p.x) % 3); }");
    folder.ok("export glsl ball -o shader.txt");
    let glsl = folder.read("shader.txt");
    let remainders: Vec<&str> = glsl.lines().filter(|line| line.contains(" % ")).collect();
    assert!(remainders.len() == 1 && remainders[0].contains("uint(abs("), "{glsl}");
}
