//! Tests that figures and pictures at the stated limits still draw.

use crate::support::{BALL_SOURCE, Folder};

#[test]
fn an_8k_picture_draws() {
    let folder = Folder::example();
    folder.write(BALL_SOURCE, "fn shape(p: vec3f) -> f32 { return length(p - vec3f(0.0, clamp(p.y, 0.0, 1.0), 0.0)) - 0.01; }");
    let picture = folder.picture("render ball --size 7680x4320");
    assert_eq!((picture.dimensions(), picture[(3840, 2160)][3]), ((7680, 4320), 255));
    assert!(picture.rows().nth(2160).unwrap().any(|pixel| (1..255).contains(&pixel[3])));
}

#[test]
fn the_most_tubes_and_stations_draw() {
    let folder = Folder::example();
    folder.edit("knobs/ball.ron", "sources: [", "sources: [\"lib/tubes.wgsl\", ");
    let thicket = "fn rig() { for (var stem = 0; stem < 2048; stem++) {
        tube(0u, 0u, 0.0, false);
        for (var y = 0.0; y < 1.0; y += 0.25) {
            let at = vec3f(0.03 * f32(stem % 45), y, 0.03 * f32(stem / 45));
            tube_to(at, vec2f(0.01), at);
        }
    } }";
    folder.write(BALL_SOURCE, thicket);
    assert!(folder.picture("render ball --size 16x16")[(8, 8)][3] > 200);
}

#[test]
fn the_most_knobs_work_in_the_live_program() {
    let folder = Folder::empty();
    let knob = |index| format!(r#"Number(name: "k{index}", default: 0.0001, min: 0, max: 1),"#);
    let knobs: String = (0..2048).map(knob).collect();
    let file =
        format!(r#"(version: 1, sources: ["a.wgsl"], groups: [(label: "", knobs: [{knobs}])])"#);
    folder.write("knobs/many.ron", file);
    let sum: String = (0..2048).map(|index| format!(" - k{index}")).collect();
    folder
        .write("shaders/a.wgsl", format!("fn shape(p: vec3f) -> f32 {{ return length(p){sum}; }}"));
    let mut model = folder.model("many");
    model.set("k2047", 0.5);
    assert!((model.bounds_m()[1].y - 0.7047).abs() < 0.005);
    assert_eq!(model.picture(0.0, 16)[(8, 8)][3], 255);
}
