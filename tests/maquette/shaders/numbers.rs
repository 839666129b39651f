//! Tests of how the live program takes edits: changed numbers, and the first picture of new code.

use maquette::under_test::TestSubject;

use crate::support::pictures::agreement;
use crate::support::{BALL_SOURCE, Folder};

/// A figure with a float in every place that WGSL allows one, and written in every way.
const NUMBERS: &str = "const squash = 1.25;
const lift: vec3f = vec3f(0.0, .5, -0.) * squash;
const lumps = array(0.05, 7e-2);
const count = u32(2.0);
var<private> sunk = 1e-2;
fn shape(p: vec3f) -> f32 {
    const thin = 0.5 * squash;
    var sizes: array<f32, count>;
    sizes[0] = lumps[u32(p.x > 0.0)];
    let q = (p - lift) * vec3f(1f, squash, 1.);
    return thin * (length(q) - 0.4 - sizes[0]) + sunk-0.002;
}
fn paint(hit: mq_Hit) -> mq_Surface {
    var look: mq_Surface;
    look.color = vec3f(0.8, 0.3, 0.1);
    return look;
}
";

/// Makes an edit, and returns how many kernels the live program compiled for it. The live program
/// must then draw what the folded one does.
#[track_caller]
fn kernels_for(folder: &Folder, model: &mut TestSubject, file: &str, old: &str, new: &str) -> u32 {
    let before = model.picture(20.0, 64);
    folder.edit(file, old, new);
    model.reload(&folder.root);
    let compiled = model.kernels_compiled();
    let live = model.picture(20.0, 64);
    let compiled = model.kernels_compiled() - compiled;
    assert!(live != before, "{new} changes nothing");
    let share = agreement(&live, &model.folded_picture(20.0, 64));
    assert!(share > 0.995, "{new}: {share}");
    compiled
}

#[test]
fn after_one_compile_no_float_in_a_file_needs_another_unless_wgsl_wants_it_constant() {
    let folder = Folder::example();
    folder.write(BALL_SOURCE, NUMBERS);
    let mut ball = folder.model("ball");
    let mut cost = |old, new| kernels_for(&folder, &mut ball, BALL_SOURCE, old, new);
    assert!(cost("- 0.4", "- 0.3") > 0);
    for (old, new) in [
        ("1.25", "1.5"),
        ("7e-2", "-1E-1"),
        ("1e-2", "0.04 /* deeper */"),
        ("sunk-0.002", "sunk- -0.02"),
        ("1f,", "1.4,"),
        ("0.8, 0.3", "0.1,\n0.9"),
    ] {
        assert_eq!(cost(old, new), 0, "{new}");
    }
    folder.edit(BALL_SOURCE, "sizes[0]) +", "sizes[0] - 0.05 * f32(count)) +");
    ball.reload(&folder.root);
    assert!(kernels_for(&folder, &mut ball, BALL_SOURCE, "u32(2.0)", "u32(4.0)") > 0);
    assert_eq!(kernels_for(&folder, &mut ball, BALL_SOURCE, "- 0.3", "- 0.1"), 0);
}

#[test]
fn a_number_in_a_worn_part_or_in_a_file_that_it_shares_compiles_once_and_then_never() {
    let folder = Folder::empty();
    folder.write(
        "shaders/common.wgsl",
        "const girth = 0.25;\nfn blob(p: vec3f) -> f32 { return length(p) - girth; }",
    );
    folder.write(
        "shaders/hat.wgsl",
        "fn shape(p: vec3f) -> f32 { return blob(p - vec3f(0.0, 0.3, 0.0)) + 0.125; }",
    );
    folder.write("shaders/head.wgsl", "fn shape(p: vec3f) -> f32 { return blob(p); }");
    folder.write("knobs/hat.ron", r#"(version: 1, sources: ["common.wgsl", "hat.wgsl"])"#);
    folder.write("knobs/it.ron", r#"(version: 1, sources: ["common.wgsl", "head.wgsl"], wears: [(part: "hat", at: "Root")])"#);
    let mut model = folder.model("it");
    for (file, [first, second, third]) in [
        ("shaders/hat.wgsl", ["0.125", "0.0625", "0.15"]),
        ("shaders/common.wgsl", ["0.25", "0.2", "0.3"]),
    ] {
        assert!(kernels_for(&folder, &mut model, file, first, second) > 0);
        assert_eq!(kernels_for(&folder, &mut model, file, second, third), 0);
    }
}

#[test]
fn the_built_in_figures_draw_the_same_with_every_files_numbers_in_the_buffer() {
    for figure in crate::support::slow_cases(2, ["gnome", "elk", "orc"]) {
        let folder = Folder::empty();
        folder.ok(&format!("new mine --from {figure}"));
        let mut model = folder.model("mine");
        model.distances_m(Vec::new());
        let sources = crate::support::files_under(&folder.path("shaders"));
        assert!(sources.len() > 10);
        let mut retune = |digit: char| {
            for path in &sources {
                let text = std::fs::read_to_string(path).unwrap();
                std::fs::write(path, text.replace("0.5", &format!("0.50000{digit}"))).unwrap();
            }
            model.reload(&folder.root);
            let compiled = model.kernels_compiled();
            (model.picture(30.0, 64), model.kernels_compiled() - compiled)
        };
        let (_, (picture, compiled)) = (retune('1'), retune('2'));
        assert_eq!(compiled, 0, "{figure}");
        assert!(agreement(&picture, &model.folded_picture(30.0, 64)) > 0.99, "{figure}");
    }
}

#[test]
fn a_number_that_makes_a_loop_endless_is_blamed_on_the_line_that_the_loop_is_on_now() {
    let folder = Folder::example();
    let source = "fn shape(p: vec3f) -> f32 {
        var size = 0.0;
        while size < radius { size += 0.25; }
        return length(p) - size;
    }";
    folder.write(BALL_SOURCE, source);
    let mut ball = folder.model("ball");
    kernels_for(&folder, &mut ball, BALL_SOURCE, "0.25", "0.35");
    folder.write(BALL_SOURCE, format!("//\n//\n{}", source.replace("0.25", "0.0")));
    ball.reload(&folder.root);
    let refusal = ball.refusal();
    assert!(refusal.contains("ball.wgsl:5:") && refusal.contains("never ends"), "{refusal}");
}

#[test]
fn the_first_picture_of_new_code_is_the_one_that_the_fastest_kernels_draw() {
    // The smaller pictures are painted on the CPU, and the larger ones are drawn in batches.
    for (figure, side_px) in
        [("gnome", 160), ("elk", 160), ("orc", 96), ("gnome", 400), ("elk", 520)]
    {
        let [sketch, frame] = Folder::empty().model(figure).sketch_and_frame(side_px);
        let share = agreement(&sketch, &frame);
        assert!(share > 0.97, "{figure}, {side_px} px: {share}");
    }
}

#[test]
fn a_painter_that_changes_a_variable_starts_afresh_at_each_pixel_of_a_first_picture() {
    let folder = Folder::example();
    folder.edit(BALL_SOURCE, "return look;", "dimmed *= 0.5; look.color *= dimmed; return look;");
    folder.edit(BALL_SOURCE, "fn paint(", "var<private> dimmed = 1.0;\nfn paint(");
    let [sketch, frame] = folder.model("ball").sketch_and_frame(64);
    assert!(agreement(&sketch, &frame) > 0.97);
}
