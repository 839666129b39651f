//! The frames of a drag skip, interpolate and reuse much, and must still show what the plain renderer
//! does.

use image::RgbaImage;
use maquette::under_test::TestSubject;

use crate::support::pictures::{alike, covered, pieces, psnr_db};
use crate::support::{Folder, files_under, number, slow_cases, takes_every_case};

/// Returns how many pixels differ plainly.
fn differing(a: &RgbaImage, b: &RgbaImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| !alike(a, b)).count()
}

/// Sets a number knob to a share of the way through its range.
fn set_share(model: &mut TestSubject, knob: &serde_json::Value, share: f64) {
    let (min, max) = (number(&knob["min"]), number(&knob["max"]));
    model.set(knob["name"].as_str().unwrap(), format!("{:.4}", min + (max - min) * share));
}

/// A frame has one sample a pixel, so each edge that the two marches put on different sides of a
/// pixel's middle counts in full. A finished picture has 16, and must come closer.
const LEAST_FRAME_DB: f64 = 45.0;
const LEAST_PICTURE_DB: f64 = 50.0;

#[test]
fn built_in_figures_at_random_values_look_as_the_plain_renderer_draws_them() {
    let (folder, mut random) = (Folder::empty(), fastrand::Rng::with_seed(24));
    for subject in slow_cases(3, ["gnome", "elk", "gnome-miner", "orc", "orc-warrior"]) {
        let mut knobs = folder.knobs(subject);
        knobs.retain(|knob| {
            knob["kind"] == "Number" && !knob["name"].as_str().unwrap().contains('.')
        });
        let mut model = folder.model(subject);
        knobs
            .iter()
            .step_by(3)
            .for_each(|knob| set_share(&mut model, knob, 0.2 + 0.6 * random.f64()));
        let drag = model.start_drag(30.0, 320);
        let fresh = psnr_db(&model.drag_frame(drag).0, &model.plain_frame(drag));
        for _ in 0..4 {
            let knob = &knobs[random.usize(..knobs.len())];
            for step in 0..4 {
                set_share(&mut model, knob, 0.45 + 0.01 * f64::from(step));
                model.drag_frame(drag);
            }
        }
        let dragged = psnr_db(&model.drag_frame(drag).0, &model.plain_frame(drag));
        assert!(fresh.min(dragged) > LEAST_FRAME_DB, "{subject}: {fresh} and {dragged} dB");
        // The plain renderer takes minutes over a finished picture of a figure that is all tubes.
        if !subject.starts_with("gnome") && !takes_every_case() {
            continue;
        }
        let [tuned, plain] = model.pictures(30.0, 208);
        assert!(
            psnr_db(&tuned, &plain) > LEAST_PICTURE_DB,
            "{subject}: {} dB",
            psnr_db(&tuned, &plain)
        );
    }
}

#[test]
fn the_wild_fields_look_as_the_plain_renderer_draws_them() {
    let folder = Folder::from_fixture("wild");
    for file in slow_cases(12, files_under(&folder.path("shaders"))) {
        let name = file.file_name().unwrap().to_str().unwrap();
        folder.figure("", &[(name, "")]);
        let [tuned, plain] = folder.model("it").pictures(30.0, 256);
        let likeness_db = psnr_db(&tuned, &plain);
        assert!(likeness_db > LEAST_PICTURE_DB, "{name}: {likeness_db} dB");
    }
}

#[test]
fn a_stud_or_a_wire_of_a_pixel_or_two_shows_wherever_a_drag_takes_it() {
    let folder = Folder::empty();
    let source = "fn stud(p: vec3f) -> f32 { return distance(p, 0.5 * normalize(vec3f(place, 0.1, 0.5))) - 0.004; }
    fn wire(p: vec3f) -> f32 { return sd_capsule(p, vec3f(-place, -0.2, 0.6), vec3f(-place, -0.1, 0.6), 0.003); }
    fn shape(p: vec3f) -> f32 { return min(length(p) - 0.5, min(stud(p), wire(p))); }
    fn paint(hit: mq_Hit) -> mq_Surface {
        var look: mq_Surface;
        look.color = select(vec3f(0.0, 0.0, 0.5), vec3f(1.0, 0.0, 0.0), length(hit.position) > 0.5015);
        look.glow = 1.0;
        return look;
    }";
    let knob = r#"Number(name: "place", default: 0.0, min: 0.0, max: 0.3)"#;
    folder.figure(knob, &[("lib/shapes.wgsl", ""), ("it.wgsl", source)]);
    let mut model = folder.model("it");
    let drag = model.start_drag(0.0, 300);
    for step in 0..40 {
        model.set("place", 0.0013 * f64::from(step) + 0.1 * f64::from(step / 20));
        let [tuned, plain] = [model.drag_frame(drag).0, model.plain_frame(drag)];
        let red = |picture: &RgbaImage, rows: std::ops::Range<u32>| {
            picture.enumerate_pixels().filter(|(_, y, it)| rows.contains(y) && it[0] > 150).count()
        };
        for rows in [0..150, 150..300] {
            let (shown, expected) = (red(&tuned, rows.clone()), red(&plain, rows));
            assert!(
                expected > 0 && shown.abs_diff(expected) <= 1 + expected / 8,
                "step {step}: {shown}, {expected}"
            );
        }
    }
}

#[test]
fn a_new_colour_or_light_needs_no_march_and_looks_as_a_new_frame_does() {
    let folder = Folder::empty();
    for subject in ["gnome", "elk"] {
        let color = folder.knobs(subject).into_iter().find(|knob| knob["kind"] == "Color").unwrap();
        let mut model = folder.model(subject);
        let drag = model.start_drag(30.0, 256);
        let (first, is_reused) = model.drag_frame(drag);
        assert!(!is_reused);
        model.set(color["name"].as_str().unwrap(), "#20c040");
        let [(recolored, no_march), (relit, no_new_hits)] =
            [drag, drag.at_dusk()].map(|it| model.drag_frame(it));
        assert!(no_march && no_new_hits && differing(&first, &recolored) > 500);

        let other = model.start_drag(90.0, 256);
        let [fresh, fresh_at_dusk] = [drag, drag.at_dusk()].map(|it| {
            model.drag_frame(other);
            model.drag_frame(it)
        });
        assert!(!fresh.1 && fresh.0 == recolored, "{subject}");
        assert!(
            psnr_db(&fresh_at_dusk.0, &relit) > 55.0,
            "{subject}: {}",
            psnr_db(&fresh_at_dusk.0, &relit)
        );
    }
}

#[test]
fn a_colour_that_the_shape_reads_changes_the_shape_even_in_code_that_runs_as_written() {
    let folder = Folder::empty();
    let knobs = r##"Color(name: "tint", default: "#808080"), Color(name: "coat", default: "#808080"),
        Integer(name: "count", default: 1, min: 1, max: 3)"##;
    let source = "fn shape(p: vec3f) -> f32 {
        var radius = 0.3;
        for (var i = 0; i < count; i++) { radius += 0.2 * tint.r; }
        return length(p) - radius;
    }
    fn paint(hit: mq_Hit) -> mq_Surface { var look: mq_Surface; look.color = coat; return look; }";
    folder.figure(knobs, &[("it.wgsl", source)]);
    let mut model = folder.model("it");
    let drag = model.start_drag(0.0, 64);
    model.drag_frame(drag);
    let reused = ["coat", "tint"].map(|knob| {
        model.set(knob, "#102030");
        model.drag_frame(drag).1
    });
    assert_eq!(reused, [true, false]);
}

#[test]
fn a_coarse_picture_keeps_the_antlers_whole() {
    let mut elk = Folder::empty().model("elk-bull");
    for yaw_deg in [0.0, 50.0] {
        let coarse = elk.start_drag(yaw_deg, 512).coarser(6);
        assert_eq!(pieces(covered(&elk.drag_frame(coarse).0, 128)).len(), 1);
    }
}

#[test]
fn a_coarse_picture_keeps_the_paint_of_a_part_that_is_told_by_its_distance() {
    let folder = Folder::empty();
    let source =
        "fn horn(p: vec3f) -> f32 { return length(vec2f(length(p.xy) - 0.9, p.z)) - 0.05; }
    fn shape(p: vec3f) -> f32 { return horn(p); }
    fn paint(hit: mq_Hit) -> mq_Surface {
        var look: mq_Surface;
        look.color = select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), horn(hit.position) < 0.001);
        look.glow = 1.0;
        return look;
    }";
    folder.figure("", &[("it.wgsl", source)]);
    let mut model = folder.model("it");
    let coarse = model.start_drag(20.0, 400).coarser(5);
    let picture = model.drag_frame(coarse).0;
    let [red, blue] = [0, 2].map(|channel| picture.pixels().filter(|it| it[channel] > 150).count());
    assert!(red > 500 && blue == 0, "{red} and {blue}");
}

#[test]
fn what_was_skipped_for_one_figure_is_not_skipped_for_the_next() {
    let folder = Folder::empty();
    folder.ok("save body -o sessions/it.ron");
    let mut model = folder.model("it");
    model.picture(30.0, 256);
    folder.ok("save body --wear tunic --wear helmet --wear boots -o sessions/it.ron");
    model.reload(&folder.root);
    let points_m = Vec::from_iter((0..40).map(|step| glam::vec3(0.1, 0.045 * step as f32, -0.13)));
    assert_eq!(model.distances_m(points_m.clone()), folder.model("it").distances_m(points_m));
}
