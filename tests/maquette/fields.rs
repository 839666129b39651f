//! Fields that are not true distances are measured and drawn all the same.

use glam::{IVec3, Vec3};
use image::{RgbaImage, imageops};

use crate::support::pictures::{agreement, covered};
use crate::support::{Folder, files_under};

const BALL: &str = "length(q) - 0.5";
const EGG: &str = "length(q / vec3f(0.2, 0.5, 0.2)) - 1.0";

/// Writes a `shape` that runs the statements `before` and returns `distance`. In both, `q` is the
/// position relative to a point half a metre up.
fn write_field(folder: &Folder, before: &str, distance: &str) {
    let shape = format!(
        "fn shape(p: vec3f) -> f32 {{\n let q = p - vec3f(0.0, 0.5, 0.0);\n{before}\n return {distance};\n}}"
    );
    let knob = r#"Number(name: "soft", default: 0.1, min: 0.0, max: 0.3)"#;
    folder.figure(knob, &[("lib/shapes.wgsl", ""), ("it.wgsl", &shape)]);
}

fn picture(folder: &Folder, flags: &str) -> RgbaImage {
    folder.picture(&format!("render it --size 96x96 {flags}"))
}

/// Crops a picture to the figure and scales it to one size, since the framing depends on the field.
fn crop_to_figure(picture: &RgbaImage) -> RgbaImage {
    let all = covered(picture, 128);
    let [min, max] = [IVec3::min, IVec3::max].map(|end| all.iter().copied().reduce(end).unwrap());
    let (min, size) = (min.as_uvec3(), (max - min + 1).as_uvec3());
    assert!(size.y > 80, "{size}");
    let own = imageops::crop_imm(picture, min.x, min.y, size.x, size.y).to_image();
    imageops::resize(&own, 96, 96, imageops::FilterType::Triangle)
}

/// Returns the intersection over the union of the pixels that two pictures cover.
fn overlap(a: &RgbaImage, b: &RgbaImage) -> f64 {
    let [a, b] = [a, b].map(|picture| covered(picture, 128));
    a.intersection(&b).count() as f64 / a.union(&b).count() as f64
}

#[test]
fn a_field_that_levels_off_falls_short_or_is_wild_far_away_draws_as_the_true_one() {
    let folder = Folder::empty();
    write_field(&folder, "", BALL);
    let normals = |renderer: &str| {
        let command = format!("render it --distance 8 --pass normals --renderer {renderer}");
        crop_to_figure(&folder.picture(&command))
    };
    let expected = normals("folded");
    for (before, distance) in [
        ("", "min(1.0, length(q) - 0.5)"),
        ("", "min(0.02, length(q) - 0.5)"),
        ("", "0.15 * (exp(-1.5) - exp(-6.0 * dot(q, q)))"),
        ("", "0.1 * (length(q) - 0.5)"),
        ("", "0.01 * (length(q) - 0.5)"),
        ("", "-log2(exp2(-32.0 * (length(q) - 0.5)) + exp2(-32.0 * (length(q) + 0.2))) / 32.0"),
        ("if length(q) > 3.0 { return 1e10; }", BALL),
        ("", "length(q) - 0.5 + 1e-6 * sqrt(9.0 - dot(q, q))"),
    ] {
        write_field(&folder, before, distance);
        let (size_m, warnings) = folder.checked("it");
        assert!(size_m.abs_diff_eq(Vec3::ONE, 0.01), "{distance}: {size_m}");
        assert!(warnings.is_empty(), "{distance}: {warnings:?}");
        for renderer in ["folded", "live"] {
            let drawn = normals(renderer);
            let share = agreement(&drawn, &expected);
            assert!(share > 0.9 && overlap(&drawn, &expected) > 0.98, "{distance}: {share}");
        }
    }
}

#[test]
fn a_field_that_overshoots_is_drawn_whole_and_the_warning_gives_the_factor_and_the_place() {
    let folder = Folder::empty();
    for (steep, fair, factor) in [
        (EGG, "sd_ellipsoid(q, vec3f(0.2, 0.5, 0.2))", "5.0 times"),
        ("40.0 * (length(q) - 0.5)", BALL, "40.0 times"),
        (
            "max(length(p.xz / (1.0 - p.y)) - 0.4, abs(q.y) - 0.5)",
            "max((length(p.xz) - 0.4 * (1.0 - p.y)) / 1.08, abs(q.y) - 0.5)",
            " times",
        ),
    ] {
        write_field(&folder, "", fair);
        let expected = crop_to_figure(&picture(&folder, ""));
        write_field(&folder, "", steep);
        let warnings = folder.checked("it").1.concat();
        assert!(warnings.contains("overshoots: near (") && warnings.contains(factor), "{warnings}");
        let share = overlap(&crop_to_figure(&picture(&folder, "")), &expected);
        assert!(share > 0.96, "{steep}: {share}");
    }
}

#[test]
fn a_small_part_far_from_the_rest_is_found_in_a_field_that_levels_off() {
    let folder = Folder::empty();
    write_field(
        &folder,
        "",
        "min(min(1.0, length(q) - 0.5), distance(q, vec3f(3.1, 0.2, 0.0)) - 0.04)",
    );
    let (size_m, _) = folder.checked("it");
    assert!(size_m.abs_diff_eq(Vec3::new(3.64, 1.0, 1.0), 0.01), "{size_m}");
}

#[test]
fn a_field_with_no_inside_is_named_and_has_flat_faces() {
    let folder = Folder::empty();
    write_field(&folder, "", "sd_box(q, vec3f(0.3, 0.5, 0.2), 0.0)");
    let expected = picture(&folder, "");
    write_field(&folder, "", "length(max(abs(q) - vec3f(0.3, 0.5, 0.2), vec3f(0.0)))");
    assert!(folder.checked("it").1.concat().contains("has no inside"));
    let share = agreement(&picture(&folder, ""), &expected);
    assert!(share > 0.85, "{share}");
}

#[test]
fn a_division_by_a_knob_at_zero_is_named_and_drawn_as_at_nearly_zero() {
    let folder = Folder::empty();
    let two = "let a = length(q) - 0.4; let b = length(p) - 0.3;";
    let blend = format!("{two}\n let t = saturate(0.5 + (b - a) / (2.0 * soft));");
    write_field(&folder, &blend, "mix(b, a, t) - soft * t * (1.0 - t)");
    assert_eq!(folder.checked("it").1, [""; 0]);
    let warnings = folder.checked("it --set soft=0").1;
    assert!(
        warnings.len() == 1
            && warnings[0].starts_with("it.wgsl:4: This divides by the knob `soft`")
    );
    let nearly = picture(&folder, "--set soft=0.0001");
    for renderer in ["folded", "live", "plain"] {
        let at_zero = picture(&folder, &format!("--set soft=0 --renderer {renderer}"));
        assert!(agreement(&at_zero, &nearly) > 0.99, "{renderer}");
    }

    write_field(&folder, &format!("{two} var k = 0.0;"), "min(a, b) + 0.01 * saturate(a / k)");
    assert!(folder.checked("it").1[0].starts_with("it.wgsl:4: This divides by zero"));
}

#[test]
fn a_knob_that_the_author_tests_for_zero_stays_zero() {
    let folder = Folder::empty();
    let before = "let r = select(0.5, 0.25, soft > 0.0);\nif p.y > 99.0 * r { return p.y / soft; }";
    write_field(&folder, before, "length(q) - r");
    let (size_m, warnings) = folder.checked("it --set soft=0");
    assert!((size_m.y - 1.0).abs() < 0.01 && warnings.is_empty(), "{size_m}: {warnings:?}");
}

#[test]
fn the_overshoot_pass_and_the_slice_are_red_only_where_the_field_is_too_steep() {
    let folder = Folder::empty();
    let count = |picture: &RgbaImage, channel: usize| {
        let leads = |pixel: &&image::Rgba<u8>| {
            let others = (0..3).filter(|other| *other != channel).map(|other| pixel[other]);
            pixel[3] > 200 && pixel[channel].saturating_sub(others.max().unwrap()) > 50
        };
        picture.pixels().filter(leads).count()
    };
    let (red, blue) = (0, 2);
    write_field(&folder, "", BALL);
    let [fair, slice, rim] = ["overshoot", "slice", "slice --slice 0.9"]
        .map(|it| picture(&folder, &format!("--pass {it}")));
    assert_eq!((count(&fair, red), count(&slice, red)), (0, 0));
    assert!(count(&slice, blue) > 3000 && 2 * count(&rim, blue) < count(&slice, blue));
    write_field(&folder, "", EGG);
    for pass in ["overshoot", "slice"] {
        assert!(count(&picture(&folder, &format!("--pass {pass}")), red) > 1000, "{pass}");
    }
}

/// Each sample gives its size on its first line, which was found by sampling it without the engine.
#[test]
fn fields_in_the_idioms_of_public_libraries_are_measured_and_drawn() {
    let folder = Folder::from_fixture("wild");
    let files = files_under(&folder.path("shaders"));
    assert!(files.len() >= 20);
    for file in files {
        let name = file.file_name().unwrap().to_str().unwrap();
        let text = folder.read(&format!("shaders/{name}"));
        let numbers = text.lines().next().unwrap().split(' ').filter_map(|word| word.parse().ok());
        let true_m = Vec3::from_slice(&numbers.collect::<Vec<f32>>());
        folder.figure("", &[(name, "")]);
        let (size_m, warnings) = folder.checked("it");
        assert!(size_m.abs_diff_eq(true_m, 0.01 * true_m.max_element()), "{name}: {size_m}");
        // Whether `min` passes on the NaN of such a field depends on the driver.
        let has_nan = text.contains("log(0)");
        let is_fair = |it: &String| {
            it.contains("overshoots") || it.contains("no inside") || (has_nan && it.contains("NaN"))
        };
        assert!(warnings.iter().all(is_fair), "{name}: {warnings:?}");
        let [tuned, plain] =
            ["folded", "plain"].map(|it| picture(&folder, &format!("--renderer {it}")));
        let share = overlap(&tuned, &plain);
        assert!(share > 0.95 && covered(&tuned, 128).len() > 600, "{name}: {share}");
    }
}
