//! A message is at the author's line, and says in whole sentences what to write.

use crate::support::{BALL_SOURCE, Folder, placed};

/// Asserts that `message` has this start and these words, ends as a sentence, and shows no
/// internals.
#[track_caller]
fn assert_says(message: &str, start: &str, words: &str) {
    assert!(message.starts_with(start) && message.contains(words), "{words}: {message}");
    assert!(message.ends_with(['.', '?', '`']), "{message}");
    for internal in ["Abstract", "serde", "see msg", "naga", "backtrace", "Scalar", "RON"] {
        assert!(!message.contains(internal), "{message}");
    }
}

#[test]
fn habits_from_other_languages_are_answered_with_the_wgsl() {
    let folder = Folder::example();
    for (line, words) in [
        ("let x = mod(p.y, 0.2);", "`x - y * floor(x / y)`"),
        ("let x = max(p, 0.0);", "`vec3f(0.0)`"),
        ("let x = clamp(p, 0.0, 1.0);", "`vec3f(0.0), vec3f(1.0)`"),
        ("for (var i = 0; i < 4; i++) { let x = 0.1 * i; }", "`f32(i)`"),
        ("let x = sin(iTime);", "`mq_phase`"),
        ("let x = p.y > 0.0 ? 0.3 : 0.2;", "`select("),
        ("float x = 1.0;", "`var x`"),
        ("var q = p; q.xz = q.zx;", "build `q` again"),
        ("p.x = 1.0;", "Copy it into a `var`"),
        ("let x = atan(p.y, p.x);", "`atan2(y, x)`"),
        ("let x = p.x ^ 2.0;", "`pow(x, y)`"),
        ("if p.x { return 1.0; }", "Compare"),
        ("if p.x > 0.0 return 1.0;", "braces"),
        ("let x = p.xy + p;", "one is vec2f and the other vec3f"),
        ("let x = vec3f(p, 1.0);", "needs 3 numbers"),
        ("let x = vec3(1.0, 2.0);", "needs 3 numbers"),
        ("let x = min(p.x, p.y, p.z);", "too many arguments"),
        ("let x = sqrt(-1.0);", "no answer"),
        ("let x = p.x > 0.0 && 1.0;", "wrong type"),
        ("let filter = 1.0;", "another name"),
        ("let x = 1.0", "end of this line"),
        ("for (i = 0; i < 3; i++) {}", "`var i`"),
        ("let x = smin(p.x, p.y, 0.1);", "`smooth_union`"),
        ("var look: mq_Surface; look.color.rg = p.xy;", "cannot assign to a swizzle"),
        ("var look: mq_Surface; look.roughness = 1.0;", "`gloss`"),
        ("let hit = mq_Hit(); let x = hit.pos;", "`position`"),
        ("var x = 0; x += radius;", "`0.0`"),
        ("if radius = 1.0 { return 1.0; }", "`==`"),
        ("let x = skirt(p, 1.0, 0.0);", "`fits`"),
        ("return 1.0; } fn other() { return 1.0; } fn last() -> f32 {", "`-> f32`"),
        ("#define R 0.5", "`const R = 0.5;`"),
        ("#import garden::wobble", "`sources`"),
        ("#ifdef FAST", "toggle knob"),
    ] {
        folder.write(BALL_SOURCE, format!("fn shape(p: vec3f) -> f32 {{\n{line}\nreturn 1.0;\n}}"));
        assert_says(&placed(&folder.refusal("check ball")), "ball.wgsl:2: ", words);
    }
    folder.write(BALL_SOURCE, "// A ball.\nfloat body(vec3 p) { return length(p) - 0.5; }");
    assert_says(&placed(&folder.refusal("check ball")), "ball.wgsl:2: This is GLSL", "ball.glsl");
}

#[test]
fn every_function_with_a_mistake_is_reported_at_once_in_wgsl_and_in_glsl() {
    let wgsl = "fn leg(p: vec3f) -> f32 { return lenght(p); }
        fn wing(p: vec3f) -> f32 { let x = 1.0 return x; }
        fn good(p: vec3f) -> f32 { return leg(p) + wing(p); }
        fn horn(p: vec3f) -> f32 { return p; }
        fn shape(p: vec3f) -> f32 { let a = girht;
            let b = p.w;
            return good(p) + horn(p); }";
    let glsl = "float leg(vec3 p) { return lenght(p); }
        float wing(vec3 p) { float x = 1.0 return x; }
        float good(vec3 p) { return leg(p) + wing(p); }
        float horn(vec3 p) { return p.w; }
        float shape(vec3 p) { return good(p) + horn(p) + girht; }";
    for (name, source, lines) in
        [("it.wgsl", wgsl, &[1, 2, 4, 5, 6][..]), ("it.glsl", glsl, &[1, 2, 4, 5])]
    {
        let folder = Folder::empty();
        folder.figure("", &[(name, source)]);
        let report = folder.run("check it --json").json();
        let found =
            report["diagnostics"].as_array().unwrap().iter().map(|it| it["line"].as_i64().unwrap());
        assert_eq!(Vec::from_iter(found), lines, "{report}");
    }
}

#[test]
fn the_library_needs_no_listing_an_own_name_wins_and_a_file_that_is_not_listed_is_named() {
    let folder = Folder::empty();
    let ball = "fn shape(p: vec3f) -> f32 { return sd_sphere(rotate_y(p, PI), 0.25); }";
    folder.figure("", &[("it/it.wgsl", ball)]);
    assert!((folder.checked("it").0.x - 0.5).abs() < 0.005);
    let own = "fn sd_sphere(p: vec3f, r: f32) -> f32 { return sd_capsule(p, vec3f(0.0), vec3f(0.5, 0.0, 0.0), r); }";
    folder.figure("", &[("it/it.wgsl", &format!("{ball}\n{own}"))]);
    assert!((folder.checked("it").0.x - 1.0).abs() < 0.005);

    folder.write("shaders/it/legs.wgsl", "fn legs(p: vec3f) -> f32 { return length(p) - 0.1; }");
    folder.figure("", &[("it/it.wgsl", "fn shape(p: vec3f) -> f32 { return legs(p); }")]);
    assert_says(&placed(&folder.refusal("check it")), "it.wgsl:1: ", "\"it/legs.wgsl\"");
}

#[test]
fn an_include_guard_and_an_import_path_are_ignored() {
    let (folder, helper) = (Folder::empty(), "fn half() -> f32 { return 0.5; }");
    for text in [
        format!("#define_import_path garden::half\n{helper}"),
        format!("#ifndef HALF\n#define HALF\n{helper}\n#endif"),
    ] {
        let shape = "fn shape(p: vec3f) -> f32 { return length(p) - half(); }";
        folder.figure("", &[("half.wgsl", &text), ("it.wgsl", shape)]);
        assert!((folder.checked("it").0.x - 1.0).abs() < 0.005);
    }
}

#[test]
fn a_mistyped_session_names_the_cause() {
    let folder = Folder::example();
    for (fields, words) in [
        ("\u{a0}figure: \"ball\"", "no-break space"),
        ("figure: “ball”", "straight double quote"),
        ("figure: ball", "straight quotes"),
        ("figure: \"ball\", light: \"golden\"", "Write golden"),
        ("figure: \"ball\" light: golden", "Put a comma"),
        ("figure = \"ball\"", "colon"),
        ("figure: \"ball\", figure: \"ball\"", "given twice"),
        ("figure: \"ball\", lihgt: golden", "Did you mean `light`?"),
        ("figure: \"ball\", knobs: (radius: 1)", "in braces"),
        ("figure: \"ball\", view: (yaw_deg: 1,5)", "decimal point"),
        ("figure: \"ball\", note: \"C:\\art\"", "backslash"),
        (&format!("figure: \"ball\", knobs: {{\"radius\": {}", "[".repeat(3000)), "too deep"),
    ] {
        folder.write("sessions/typed.ron", format!("(version: 1,\n{fields})"));
        assert_says(&placed(&folder.refusal("check typed")), "typed.ron:2: ", words);
    }
}

#[test]
fn a_knob_file_path_names_its_figure_and_reaching_a_parent_twice_is_not_a_cycle() {
    let folder = Folder::example();
    assert_eq!(folder.checked("knobs/ball.ron").0, folder.checked("ball").0);
    folder.write("knobs/both.ron", "(version: 1, extends: \"elk\", includes: [\"deer\"])");
    assert_eq!(folder.knobs("both"), folder.knobs("deer"));
}

#[test]
fn an_index_out_of_range_in_a_rig_warns_at_its_line() {
    let folder = Folder::empty();
    let source = "struct Rig { at: vec3f }\nfn rig() -> Rig {\n var heights = array(0.1, 0.2);\n\
                  return Rig(vec3f(heights[which]));\n}\nfn shape(p: vec3f) -> f32 { return length(p - mq_rig.at) - 0.5; }";
    folder.figure(r#"Integer(name: "which", default: 1, min: -1, max: 5)"#, &[("it.wgsl", source)]);
    assert_eq!(folder.checked("it").1, [""; 0]);
    for index in [2, -1] {
        let warnings = folder.checked(&format!("it --set which={index}")).1;
        assert_says(
            warnings.last().unwrap(),
            &format!("it.wgsl:4: This index is {index},"),
            "only 2 items",
        );
    }
}

#[test]
fn calls_that_double_are_refused_at_the_function_that_grows_too_large_unless_nothing_uses_them() {
    let links = (1..=40).map(|n| {
        format!("fn level{n}(x: f32) -> f32 {{ return level{0}(x) + level{0}(0.7 * x); }}\n", n - 1)
    });
    let levels =
        format!("fn level0(x: f32) -> f32 {{ return sin(x); }}\n{}", String::from_iter(links));
    let folder = Folder::empty();
    let write = |term: &str| {
        let shape = format!("fn shape(p: vec3f) -> f32 {{ return length(p) - 0.5 + {term}; }}");
        folder.figure("", &[("it.wgsl", &(levels.clone() + &shape))]);
    };
    write("level40(p.x)");
    let refusal = placed(&folder.refusal("check it"));
    assert!(refusal.starts_with("it.wgsl:17: `level16` is too large to compile"), "{refusal}");
    write("0.0");
    assert!((folder.checked("it").0.y - 1.0).abs() < 0.01);
}

#[test]
fn code_that_is_nested_too_deeply_is_refused_at_its_line() {
    let brackets = format!("{}p.x{}", "(".repeat(300), ")".repeat(300));
    let branches = "if (p.x > 1.0) { return 1.0; } else ".repeat(300);
    for (name, source) in [
        ("it.wgsl", format!("fn shape(p: vec3f) -> f32 {{\n return {brackets};\n}}")),
        ("it.glsl", format!("float shape(vec3 p) {{\n {branches} {{ return 0.0; }}\n}}")),
    ] {
        let folder = Folder::empty();
        folder.figure("", &[(name, &source)]);
        let refusal = placed(&folder.refusal("check it"));
        assert!(refusal.starts_with(&format!("{name}:2: This is nested too deeply")), "{refusal}");
    }
}
