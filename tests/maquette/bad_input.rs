//! Bad input gets a message with the file, the place and the cause, and loses nothing.

use std::process::Stdio;

use serde_json::Value as Json;

use crate::support::{BALL_SOURCE, CommandOutput, Folder, eventually};

#[track_caller]
fn assert_error_at(diagnostic: &Json, file: &str, line: u32, words: &str) {
    let text = |key: &str| diagnostic[key].as_str().unwrap_or_default();
    assert!(
        text("file").ends_with(file)
            && diagnostic["line"] == line
            && text("message").contains(words),
        "{diagnostic:#}"
    );
}

#[test]
fn a_mistake_in_a_knob_file_is_reported_at_its_line() {
    let mistakes = [
        ("default: 0.5", "default: NaN", 8, "finite"),
        ("default: 0.5", "default: 1e40", 8, "finite"),
        ("default: 0.5", "default: 0,5", 8, "decimal point"),
        ("min: 0.1", "min: 2.0", 8, "above `max`"),
        ("step:", "stpe:", 8, "Did you mean `step`?"),
        ("\"flattened\"", "\"radius\"", 10, "twice"),
        ("\"flattened\"", "\"target\"", 10, "reserves"),
        ("\"flattened\"", "\"length\"", 10, "built-in"),
        ("\"flattened\"", "\"pattern_plain\"", 14, "twice"),
        ("\"#bc4a3c\"", "\"reddish\"", 13, "colour"),
        ("default: \"plain\"", "default: \"dotted\"", 14, "plain, striped"),
        ("ball/ball.wgsl", "../../secret.wgsl", 5, "leaves the folder"),
        ("ball/ball.wgsl", "ball/gone.wgsl", 5, "does not exist"),
        ("version: 1", "version: 99", 3, "newer"),
    ];
    for (old, new, line, words) in mistakes {
        let folder = Folder::example();
        folder.edit("knobs/ball.ron", old, new);
        assert_error_at(&folder.refusal("knobs ball"), "ball.ron", line, words);
    }
    let folder = Folder::example();
    folder.edit("knobs/ball.ron", "title:", "extends: \"marble\", title:");
    assert_error_at(&folder.refusal("knobs ball"), "marble.ron", 5, "circle");
}

#[test]
fn files_as_other_editors_save_them_read_as_the_clean_ones() {
    let clean = Folder::example();
    let wanted = clean.picture("render big-ball --size 24x24");
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace("let ball", "let\u{a0}ball").into(),
        |text| {
            format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n").replace("    ", "\t"))
                .into()
        },
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| [b"// \xc4lg\n", text.as_bytes()].concat(),
    ];
    for encode in encodings {
        let folder = Folder::example();
        folder.edit(
            "sessions/big-ball.ron",
            "\"striped\", \"stripes\": 6",
            "\"Striped\", \"stripes\": 6.0",
        );
        for file in ["knobs/ball.ron", "sessions/big-ball.ron", BALL_SOURCE] {
            folder.write(file, encode(&folder.read(file)));
        }
        assert!(folder.picture("render big-ball --size 24x24") == wanted);
    }
}

#[test]
fn typed_values_are_read_generously_and_wrong_ones_named() {
    let folder = Folder::example();
    for typed in ["radius=1,5", "radius=150~cm", "Size=1.5"] {
        assert_eq!(folder.value(&format!("ball --set {typed}"), "radius"), 1.5);
    }
    assert_eq!(folder.value("ball --set coat=#F00", "coat"), "#ff0000");
    assert!(folder.ok("knobs ball --set radius=-3").messages.contains("outside its range"));
    assert!(
        folder.refusal("knobs ball --set radios=1")["message"].to_string().contains("`radius`")
    );
    assert!(folder.refusal("knobs bal")["message"].to_string().contains("`ball`"));
}

#[test]
fn wrong_usage_is_status_2_and_a_failure_leaves_no_file() {
    let folder = Folder::example();
    for flags in
        ["--size 0x5", "--size 99999x9", "--distance -2", "--yaw nan", "--set radius", "--pass x"]
    {
        let ran = folder.run(&format!("render ball -o out.png --json {flags}"));
        assert_eq!(
            (ran.status, ran.json()["diagnostics"][0]["severity"].clone()),
            (Some(2), "error".into())
        );
    }
    folder.edit(BALL_SOURCE, "- radius;", "- radios;");
    assert_error_at(
        &folder.refusal("render ball -o out.png"),
        "ball.wgsl",
        2,
        "Did you mean `radius`?",
    );
    assert!(!folder.path("out.png").exists());
}

#[test]
fn a_shader_that_never_ends_or_is_enormous_is_refused_at_its_line_or_drawn() {
    let shape = |body: &str| {
        format!("fn shape(p: vec3f) -> f32 {{ var d = length(p) - radius; {body} return d; }}")
    };
    let endless = [
        "while d < 1e30 { d = sin(d); }",
        "if abs(d) < 0.001 { loop { d = sin(d); if d > 2.0 { break; } } }",
    ];
    let long_sum = format!("d = d{};", " + p.x * 0.0001".repeat(50_000));
    for body in endless.into_iter().chain([long_sum.as_str()]) {
        let folder = Folder::example();
        folder.write(BALL_SOURCE, shape(body));
        let mut command = folder.command("render ball --size 32x32 -o out.png");
        let mut render = command.stderr(Stdio::piped()).spawn().unwrap();
        eventually("the command to end", || render.try_wait().unwrap().is_some());
        let ran = CommandOutput::from(render.wait_with_output().unwrap());
        let is_endless = endless.contains(&body);
        let cause = if is_endless { "never ends" } else { "very long expression" };
        let is_refused = ran.status == Some(1)
            && ran.messages.contains("ball.wgsl:1")
            && ran.messages.contains(cause);
        assert!(is_refused || (ran.status == Some(0) && !is_endless), "{}", ran.messages);
        assert_eq!(folder.path("out.png").exists(), !is_refused);
    }
}

#[test]
fn a_field_that_is_nan_empty_or_endless_gets_a_warning() {
    for (field, words) in
        [("sqrt(-1.0 - dot(p, p))", "NaN"), ("length(p) + 1.0", "empty"), ("p.y", "without end")]
    {
        let folder = Folder::example();
        folder.write(BALL_SOURCE, format!("fn shape(p: vec3f) -> f32 {{ return {field}; }}"));
        let messages = folder.ok("render ball --size 32x32 -o out.png").messages;
        assert!(messages.contains("warning") && messages.contains(words), "{messages}");
    }
}

#[test]
fn a_division_by_a_knob_at_zero_draws_with_a_warning() {
    let folder = Folder::example();
    folder.edit(
        BALL_SOURCE,
        "return select",
        "if stripes > 0 { return ball * f32(4 / stripes); }\n return select",
    );
    assert!(
        folder
            .ok("render ball --set stripes=0 --size 32x32 -o out.png")
            .messages
            .contains("`stripes` is left unfolded")
    );
    assert_eq!(folder.png("out.png").get_pixel(16, 16)[3], 255);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_driver_or_no_display_one_message_says_what_to_do() {
    let folder = Folder::example();
    let no_driver = CommandOutput::capture(
        folder.command("check ball").env("VK_ICD_FILENAMES", "none").env("VK_DRIVER_FILES", "none"),
    );
    for (ran, advice) in
        [(no_driver, "mesa-vulkan-drivers"), (folder.run("ball"), "maquette board")]
    {
        assert!(ran.status == Some(1) && ran.messages.contains(advice), "{}", ran.messages);
        assert_eq!(ran.messages.lines().count(), 1, "{}", ran.messages);
    }
}

#[test]
fn a_negative_knob_a_knob_as_an_arrays_size_and_a_pasted_library_all_draw() {
    let folder = Folder::example();
    folder.write(
        BALL_SOURCE,
        "const PI = 3.14; struct Hit { t: f32 } @group(0) @binding(0) var<uniform> time: f32;
        fn smin(a: f32) -> f32 { return a; } fn mix(a: f32) -> f32 { return a; }
        @fragment fn main() -> @location(0) vec4f { return vec4f(time); }
        fn shape(p: vec3f) -> f32 { var a: array<f32, stripes>; return mix(length(p)-radius) - 0.25 * f32(stripes) + a[0]; }",
    );
    for (flags, radius_m) in
        [("--set radius=-0.5", 0.5), ("--set radius=-0.5 --set stripes=6", 1.0)]
    {
        let found_m = crate::support::number(
            &folder.json(&format!("check ball {flags}"))["figures"][0]["max_m"][1],
        );
        assert!((found_m - radius_m).abs() < 0.005);
        let [folded, live] = ["folded", "live"].map(|way| {
            folder.picture(&format!("render ball {flags} --size 32x32 --renderer {way}"))
        });
        assert!(crate::support::pictures::agreement(&folded, &live) == 1.0);
    }
}

#[test]
fn a_session_may_spell_things_loosely() {
    let folder = Folder::empty();
    folder.write(
        "loose.ron",
        r##"(version: 1, figure: "gnome", knobs: {"hat-height": 2, "Hat Color": "#F00"})"##,
    );
    assert_eq!(
        [folder.value("loose.ron", "hat_height"), folder.value("loose.ron", "hat_color")],
        [Json::from(2.0), "#ff0000".into()]
    );
}

#[test]
fn input_past_a_limit_is_refused_with_the_limit() {
    let folder = Folder::example();
    let knobs: String =
        (0..2049).map(|index| format!(r#"Toggle(name: "k{index}", default: true),"#)).collect();
    folder.write(
        "knobs/many.ron",
        format!(r#"(version: 1, groups: [(label: "", knobs: [{knobs}])])"#),
    );
    assert!(folder.refusal("knobs many")["message"].to_string().contains("2048"));
    folder.write(BALL_SOURCE, " ".repeat(5 << 20));
    assert!(folder.refusal("knobs ball")["message"].to_string().contains("4 MiB"));
    for (line, limit) in [
        ("sprite gnome --text --px 513", "512"),
        ("export mesh gnome -o m.glb --triangles 500001", "500000"),
        ("render gnome -o r.png --size 8193x1", "8192"),
    ] {
        let ran = folder.run(line);
        assert!(ran.status == Some(2) && ran.messages.contains(limit), "{}", ran.messages);
    }
}

#[test]
fn an_export_replaces_no_ones_work_and_goes_by_no_other_formats_name() {
    let folder = Folder::example();
    for (command, file) in [
        ("export wgsl", BALL_SOURCE),
        ("export glsl", "knobs/marble.ron"),
        ("render", "sessions/big-ball.ron"),
    ] {
        let text = folder.read(file);
        let refusal = folder.refusal(&format!("{command} ball -o {file}"));
        assert!(
            refusal.to_string().contains("does not replace") && folder.read(file) == text,
            "{refusal}"
        );
    }
    for radius in ["0.2", "0.3"] {
        folder.ok(&format!("export wgsl ball --set radius={radius} -o shaders/exported.wgsl"));
        assert!(folder.read("shaders/exported.wgsl").contains(&format!("radius: f32 = {radius};")));
    }
    for (command, file) in [("render", "ball.jpg"), ("export mesh", "ball.obj")] {
        let ran = folder.run(&format!("{command} ball -o {file}"));
        assert!(ran.messages.contains("this is written as") && !folder.path(file).exists());
    }
}
