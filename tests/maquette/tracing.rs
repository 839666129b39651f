//! `where` follows a point of the surface to the lines that make it.

use serde_json::Value as Json;

use crate::support::Folder;

pub const SNOWMAN: &str = "fn ball(p: vec3f, y: f32, radius: f32) -> f32 {
    return sd_sphere(p - vec3f(0.0, y, 0.0), radius);
}
fn shape(p: vec3f) -> f32 {
    let body = ball(p, 0.4, 0.4);
    let head = ball(p, 0.95, 0.25);
    let mouth = length(p - vec3f(0.0, 0.95, 0.27)) - 0.08;
    return max(smooth_union(body, head, 0.05), -mouth);
}
fn paint(hit: mq_Hit) -> mq_Surface {
    var look: mq_Surface;
    look.color = vec3f(0.9);
    if hit.position.y > 0.8 {
        look.color = vec3f(0.9, 0.1, 0.1);
    }
    return look;
}
";

/// Returns the calls under `key`, each as `file:line`.
fn calls(report: &Json, key: &str) -> Vec<String> {
    let named = |call: &Json| {
        format!(
            "{}:{}",
            call["file"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap(),
            call["line"]
        )
    };
    report[key].as_array().unwrap().iter().map(named).collect()
}

#[test]
fn the_winning_side_of_each_weld_and_cut_leads_to_its_line_and_a_colour_to_its_assignment() {
    let folder = Folder::empty();
    folder.figure("", &[("it.wgsl", SNOWMAN)]);
    for (at, surface, color) in [
        ("0.9,0.4,0", &["it.wgsl:2", "it.wgsl:5"][..], "it.wgsl:12"),
        ("0,1.5,0", &["it.wgsl:2", "it.wgsl:6"], "it.wgsl:14"),
        ("0,0.95,0.2", &["it.wgsl:7"], "it.wgsl:14"),
    ] {
        let report = folder.json(&format!("where it --at {at}"));
        assert_eq!(calls(&report, "calls"), surface, "{at}");
        assert_eq!(calls(&report, "color_calls"), [color], "{at}");
    }
    assert_eq!(folder.run("where it --at 1,2").status, Some(2));
}

#[test]
fn glsl_a_tube_and_a_worn_part_are_followed_too() {
    let folder = Folder::empty();
    let glsl = "float ball(vec3 p) {\n return length(p) - 0.3;\n}\nfloat shape(vec3 p) {\n float d = ball(p);\n \
                d = min(d, ball(p - vec3(0, 1, 0)));\n return d;\n}";
    folder.figure("", &[("it.glsl", glsl)]);
    assert_eq!(calls(&folder.json("where it --at 0,2,0"), "calls"), ["it.glsl:2", "it.glsl:6"]);

    let rig = "fn rig() {\n tube(0u, 0u, 0.0, false);\n tube_to(vec3f(0.0), vec2f(0.1), vec3f(0.0));\n \
               tube_to(vec3f(0.0, 1.0, 0.0), vec2f(0.1), vec3f(0.0));\n}";
    folder.figure("", &[("it.wgsl", rig)]);
    let report = folder.json("where it --at 0.2,0.9,0");
    assert!(report["on_tube"] == true && calls(&report, "calls") == ["it.wgsl:4"], "{report}");

    let on_helmet = folder.json("where body --wear helmet --at 0,2.5,0");
    assert!(calls(&on_helmet, "calls")[0].starts_with("helmet.wgsl:"), "{on_helmet}");
}
