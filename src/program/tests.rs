//! Tests of compiling and of its messages, with no GPU. Most are named after the author's mistake.

use std::sync::Arc;

use super::*;
use crate::diagnostic::Fallible;
use crate::draft::{Draft, Figure, FigureFile, FigureFiles, FileOrigin, SourcePath};
use crate::knob::Value;
use crate::text::TextFile;

const KNOBS: &str = r#"Number(name: "radius", default: 0.4, min: -1, max: 1),
    Integer(name: "count", default: 3, min: 1, max: 9),
    Choice(name: "kind", default: "b", options: ["a", "b"]),"#;
const BALL: &str = "fn shape(p: vec3f) -> f32 { return length(p) - radius; }\n";

/// A figure's files in memory: its knob declarations, and sources that are named "0", "1" and so
/// on.
struct FigureTexts<'a> {
    knobs: &'a str,
    sources: &'a [&'a str],
}

impl FigureFiles for FigureTexts<'_> {
    fn knob_file(&self, _: &str) -> Fallible<FigureFile> {
        let sources: Vec<String> =
            (0..self.sources.len()).map(|index| format!("{index}")).collect();
        let text = format!(
            r#"(version: 1, title: "a\n*/ b", sources: {sources:?}, groups: [(label: "", knobs: [{}])])"#,
            self.knobs
        );
        Ok(FigureFile { origin: FileOrigin::Folder, file: TextFile::new("knobs", &text) })
    }

    fn source(&self, _: FileOrigin, path: &SourcePath) -> Fallible<FigureFile> {
        let text = self.sources[path.as_str().parse::<usize>().unwrap()];
        Ok(FigureFile { origin: FileOrigin::Folder, file: TextFile::new(path.as_str(), text) })
    }
}

pub fn draft(knobs: &str, sources: &[&str]) -> Draft {
    Draft::new(&Arc::new(Figure::load("f", &FigureTexts { knobs, sources }).unwrap()), &[].into())
}

pub fn compile(draft: &Draft, mode: ProgramMode) -> Fallible<Program> {
    CompilePlan::new(draft, mode)?.compile()
}

fn folded(draft: &Draft) -> String {
    let plan = CompilePlan::new(draft, ProgramMode::Folded).unwrap();
    plan.standalone(&plan.compile().unwrap(), 0.0, None).unwrap().text
}

/// Asserts that both programs are refused at `place`, with `words` in the message.
#[track_caller]
fn assert_refused(sources: &[&str], place: &str, words: &str) {
    for mode in [ProgramMode::Folded, ProgramMode::Live] {
        let error = compile(&draft(KNOBS, sources), mode).err().expect("an error").to_string();
        assert!(error.starts_with(&format!("error: {place}")) && error.contains(words), "{error}");
    }
}

#[test]
fn values_fold_as_written_and_the_text_compiles_alone() {
    let text = folded(&draft(KNOBS, &[BALL]));
    for line in [
        "const radius: f32 = 0.4;",
        "const count: i32 = 3;",
        "const kind: u32 = 1;",
        "const kind_a: u32 = 0;",
    ] {
        assert!(text.contains(line), "{line} in {text}");
    }
    naga::front::wgsl::parse_str(&text).unwrap();
}

#[test]
fn any_number_folds_to_the_float_that_the_live_buffer_holds() {
    let mut random = fastrand::Rng::with_seed(4);
    let start = draft(KNOBS, &[BALL]);
    let program = compile(&start, ProgramMode::Live).unwrap();
    for _ in 0..40 {
        let number = (random.f64() - 0.5) * 10f64.powi(random.i32(-30..30));
        let changed = start.with(0, Value::Number(number));
        let module = naga::front::wgsl::parse_str(&folded(&changed)).unwrap();
        let (_, radius) =
            module.constants.iter().find(|(_, own)| own.name.as_deref() == Some("radius")).unwrap();
        let live = naga::Literal::F32(f32::from_bits(fold::slots(&changed)[0][0]));
        assert_eq!(module.global_expressions[radius.init], naga::Expression::Literal(live));
        assert!(program.serves(&changed, ProgramMode::Live));
    }
}

#[test]
fn a_typo_anywhere_is_blamed_on_its_own_line_and_character() {
    let mut random = fastrand::Rng::with_seed(5);
    for round in 0..30 {
        let knob = |n| format!(r#"Number(name: "k{n}", default: 1, min: 0, max: 2),"#);
        let knobs = KNOBS.to_owned() + &(0..random.usize(0..50)).map(knob).collect::<String>();
        let (file, line) = (round % 3, random.usize(0..4));
        let source = |index: usize| -> String {
            let code = |n| {
                let used = if (index, n) == (file, line) { "radios" } else { "radius" };
                format!("/* гном ö */ fn f{index}{n}() -> f32 {{ return mix({used}, 1.0); }}\n")
            };
            (0..4).map(code).collect()
        };
        let own_mix = format!("{BALL}fn mix(a: f32, b: f32) -> f32 {{ return a; }}");
        let error = compile(
            &draft(&knobs, &[&source(0), &source(1), &source(2), &own_mix]),
            ProgramMode::Live,
        )
        .err()
        .unwrap();
        assert_eq!(error.place.unwrap().to_string(), format!("{file}:{}:43", line + 1));
        assert!(error.message.contains("Did you mean `radius`?"), "{}", error.message);
    }
}

#[test]
fn a_type_error_is_blamed_on_its_expression() {
    assert_refused(&["fn shape(p: vec3f) -> f32 {\n  let a = 1.0;\n  return p;\n}"], "0:3:", "f32");
    assert_refused(&[BALL, "fn f(p: vec3f) -> f32 {\n  return dot(p, p.xy);\n}"], "1:2:", "");
}

#[test]
fn an_unclosed_brace_or_comment_is_blamed_on_its_own_file() {
    assert_refused(&["fn f() {\n  if true {\n}", BALL], "0:1:8", "never closed");
    assert_refused(&["fn f() {}\n/* oh", BALL], "0:2:1", "never closed");
    assert_refused(&["const a = 1", BALL], "0:1:11", "expected `;`");
}

#[test]
fn a_missing_or_misdeclared_shape_is_told_what_is_wanted() {
    assert_refused(&["fn f() {}"], "0:1:1", "fn shape(p: vec3f) -> f32");
    let flat = "\nfn shape(p: vec2f) -> f32 { return 1.0; }";
    assert_refused(&[flat], "0:2:", "fn shape(p: vec3f) -> f32");
}

#[test]
fn a_name_declared_twice_is_given_both_places() {
    assert_refused(&[BALL, &format!("\n{BALL}")], "1:2:4", "0:1:4");
    assert_refused(&[BALL, "const count = 2;"], "1:1:7", "knobs:2:");
}

#[test]
fn assigning_to_a_knob_names_it() {
    for code in ["radius = 2.0;", "radius /* half */ *= 0.5;", "count++;", "count <<= 1u;"] {
        assert_refused(
            &[&BALL.replace("return", &format!("\n {code} return"))],
            "0:2:2",
            "` is a knob",
        );
    }
}

#[test]
fn other_mistakes_are_not_taken_for_unknown_names_fields_or_assignments() {
    let syntax = ["let a = 1 other;", "let a = 1 radius = 2;", "let count = 1; let count = 2;"];
    let types = ["let a: f32 = true;", "_ = dot(p);", "_ = shape;", "var a: array; _ = p.x;"];
    for code in syntax.into_iter().chain(types).chain(["_ = p.x + true;", "_ = p[-1];"]) {
        let source = format!("fn f(p: vec3f) {{ {code} }}");
        let error = compile(&draft(KNOBS, &[BALL, &source]), ProgramMode::Folded).err().unwrap();
        let is_misread = ["knob", "no field", "Function"].map(|word| error.message.contains(word));
        assert_eq!(is_misread, [false; 3], "{error}");
    }
}

#[test]
fn what_a_figure_may_not_use_is_refused_at_its_line() {
    let shape = |body: &str| {
        format!(
            "@group(0) @binding(0) var<uniform> u: f32;\nfn shape(p: vec3f) -> f32 {{\n{body}\n}}"
        )
    };
    assert_refused(&[&shape("return u;")], "0:3:", "binding");
    assert_refused(&[&shape("return dpdx(p.x);")], "0:3:", "derivatives");
    assert_refused(&[&shape("if p.x > 0.0 { discard; } return 1.0;")], "0:3:", "discard");
    assert_refused(&[&shape("var a: array<f32, 1000000>; return a[i32(p.x)];")], "0:3:", "limit");
    assert_refused(&[&shape("return mq_frame.phase;")], "0:3:8", "mq_frame");
    assert_refused(
        &[BALL, "fn f() { let a = mq_Surface(vec3f(1.0), 0.0, 0.0, 0u); }"],
        "1:1:18",
        "by name",
    );
}

#[test]
fn a_value_that_only_folding_rejects_stays_unfolded_with_a_warning() {
    let source = "fn shape(p: vec3f) -> f32 {\n if radius > 0.0 { return p.x * (1.0 / radius); }\n return f32(count); }";
    let draft = draft(KNOBS, &[source]).with(0, Value::Number(0.0));
    let (program, text) = (compile(&draft, ProgramMode::Folded).unwrap(), folded(&draft));
    assert!(text.contains("var<private> radius") && text.contains("const count"));
    let [warning] = &program.warnings[..] else { panic!("{:?}", program.warnings) };
    assert!(
        warning.message.contains("`radius`") && warning.position().unwrap().line == 2,
        "{warning}"
    );
}

#[test]
fn knobs_that_must_be_constants_are_pinned_and_no_others() {
    let source = "const twice = 2 * count;\nstruct S { radius: f32 }\n\
        fn shape(p: vec3f) -> f32 { var a: array<f32, count>; return a[0]+p.x-radius; }";
    let draft = draft(KNOBS, &[source]).with(0, Value::Number(-0.5));
    assert_eq!(CompilePlan::new(&draft, ProgramMode::Live).unwrap().pinned_knobs(), ["count"]);
    for mode in [ProgramMode::Folded, ProgramMode::Live] {
        assert_eq!(compile(&draft, mode).unwrap().warnings, []);
    }
}

#[test]
fn a_pasted_library_keeps_its_own_names() {
    let pasted = "diagnostic(off, derivative_uniformity);\nconst PI = 3.14; struct Hit { t: f32 }\n\
        @group(0) @binding(0) var<uniform> time: f32;\n\
        fn smin(a: f32) -> f32 { return a; }\nfn mix(a: f32) -> f32 { return a; }\n\
        @fragment fn main() -> @location(0) vec4f { return vec4f(dpdx(mix(time))); }";
    for mode in [ProgramMode::Folded, ProgramMode::Live] {
        let program = compile(&draft(KNOBS, &[BALL, pasted]), mode).unwrap();
        assert!(program.module.entry_points.iter().all(|entry| entry.name.starts_with("mq_")));
    }
}

#[test]
fn no_scramble_of_a_source_panics() {
    let mut random = fastrand::Rng::with_seed(6);
    let words: Vec<&str> = "fn shape ( ) { } < > ; : , = /* */ // \n var const array enable mix radius é 1e 0x @ mq_ . case struct"
        .split(' ')
        .collect();
    let mut refused = 0;
    for _ in 0..600 {
        let text: Vec<&str> =
            (0..random.usize(1..14)).map(|_| words[random.usize(..words.len())]).collect();
        refused +=
            usize::from(compile(&draft(KNOBS, &[&text.join(" ")]), ProgramMode::Live).is_err());
    }
    assert_eq!(refused, 600);
}

#[test]
fn a_wrong_call_is_shown_the_signature_and_a_wrong_name_the_likely_one() {
    let with = |body: &str| {
        format!(
            "fn to(at: vec3f, radii: vec2f) {{}}\nfn f(p: vec3f) {{ var look: mq_Surface; {body} }}"
        )
    };
    let cases = [
        ("to(p, p.x);", "Argument 2 is of the wrong type: it is `to(at: vec3f, radii: vec2f)`"),
        (
            "to(0.1, p.xy.x);",
            "Argument 1 is of the wrong type: it is `to(at: vec3f, radii: vec2f)`",
        ),
        ("to(p);", "`to(at: vec3f, radii: vec2f)`"),
        ("look.colour = p;", "Did you mean `color`?"),
        ("let it = select(p, p.xy, true);", "vec2f"),
        ("let it = stirde(0.0, 0.5);", "Did you mean `stride`?"),
        ("let it = kind == b;", "`kind_b`"),
        ("var it: vec3<f23>;", "`f23` is not declared"),
        ("blend(p);", "`blend` is not declared"),
        ("_ = p.xq;", "no field `xq`"),
    ];
    for (body, words) in cases {
        assert_refused(&[BALL, &with(body)], "1:2:", words);
    }
}
