//! Tests that no loop of an author's can hang a driver.

use super::{CONTINUING_BLOCKS, on_swiftshader};
use crate::support::{BALL_SOURCE, CommandOutput, Folder, number};

/// SwiftShader never cuts a loop short, so there only the budget can have ended one.
const DRIVERS: [fn(&Folder, &str) -> CommandOutput; 2] = [Folder::run, on_swiftshader];

fn shape(body: &str) -> String {
    format!("fn shape(p: vec3f) -> f32 {{ var d = length(p) - radius;\n{body}\nreturn d; }}\n")
}

#[track_caller]
fn assert_stopped_at(folder: &Folder, line: &str, place: &str) {
    for run in DRIVERS {
        let ran = run(folder, line);
        let is_blamed =
            ran.messages.contains(place) && ran.messages.contains("This loop never ends");
        assert!(ran.status == Some(1) && is_blamed, "{place}: {}", ran.messages);
    }
}

#[test]
fn an_endless_loop_is_an_error_at_its_own_line_on_both_drivers() {
    let finite = "for (var i = 0; i < 100; i++) {";
    let endless = "while d < 1e30 {";
    let painter = "fn paint(hit: mq_Hit) -> mq_Surface { var look: mq_Surface;\n\
        for (var x = 0.0; x < 1.0; x += hit.along) { look.gloss += 0.1; }\nreturn look; }";
    let cases = [
        (shape("loop {}"), 2),
        (shape(&format!("{finite}\n{endless} d = sin(d); }} }}")), 3),
        (shape(&format!("{endless}\n{finite} d = sin(d); }} }}")), 2),
        (shape(&format!("{finite} d *= 0.999; }}\n{endless} if d < 9.0 {{ continue; }} }}")), 3),
        (shape("if abs(d) < 0.001 {\nloop { d = sin(d); continuing { break if d > 2.0; } } }"), 3),
        (shape("") + painter, 5),
        (
            shape("")
                + &format!("fn rig() {{ var d = 0.0;\n{endless}\n{finite} d = sin(d); }} }} }}"),
            5,
        ),
    ];
    let folder = Folder::example();
    for (source, line) in cases {
        folder.write(BALL_SOURCE, source);
        assert_stopped_at(&folder, "render ball -o out.png", &format!("ball.wgsl:{line}:1"));
    }
}

#[test]
fn an_endless_loop_in_a_ground_is_an_error_at_its_own_line() {
    let folder = Folder::from_fixture("v1");
    let source = "fn ground(place: mq_Place) -> u32 { var n = 0u;\nwhile n <= place.level { n *= 2u; }\nreturn n; }";
    folder.write("shaders/lawn/lawn.wgsl", source);
    assert_stopped_at(
        &folder,
        "meadow ball --ground lawn --size 64x64 -o out.png",
        "lawn.wgsl:2:1",
    );
}

#[test]
fn a_long_loop_that_ends_is_left_to_do_so() {
    let folder = Folder::example();
    folder.write(
        BALL_SOURCE,
        shape("for (var i = 0; i < 500; i++) { d = min(d, d + sin(f32(i)) + 1.0); }"),
    );
    for run in DRIVERS {
        let ran = run(&folder, "render ball --size 16x16 -o out.png");
        assert_eq!((ran.status, folder.png("out.png").get_pixel(8, 8)[3]), (Some(0), 255));
    }
}

#[test]
fn a_continuing_block_sees_the_values_of_its_own_iteration() {
    let folder = Folder::example();
    folder.write(BALL_SOURCE, CONTINUING_BLOCKS);
    let checked = folder.json("check ball");
    assert_eq!(checked["diagnostics"], serde_json::json!([]));
    assert!((number(&checked["figures"][0]["max_m"][1]) - 0.5).abs() < 0.005, "{checked}");
}
