//! Tests `compare` and `study`, and what all sheets share: titles, shadows and the grey pass.

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::support::pictures::alike;
use crate::support::{BALL_SOURCE, Folder, number};

#[test]
fn a_subject_against_itself_has_no_changed_pixels() {
    let report =
        Folder::empty().json("compare gnome-elder gnome-elder --distances 5,12 -o sheet.png");
    assert_eq!(report["knobs"], json!([]));
    let unchanged = |distance_m| json!({ "distance_m": distance_m, "px": null, "changed_px": 0, "silhouette_iou": 1.0 });
    assert_eq!(report["cells"], json!([unchanged(5.0), unchanged(12.0)]));
}

#[test]
fn a_taller_hat_changes_the_hat_and_not_the_boots() {
    let folder = Folder::empty();
    let report = folder.json("compare gnome --set hat_height=2.2 --distances 3 -o sheet.png");
    assert_eq!(report["knobs"], json!([{ "name": "hat_height", "before": 1.56, "after": 2.2 }]));
    assert!(
        number(&report["cells"][0]["changed_px"]) > 2000.0
            && number(&report["cells"][0]["silhouette_iou"]) < 0.9
    );

    let sheet = folder.png("sheet.png");
    let [before, after] = ["before", "after"].map(|side| {
        let [x, y, width, height] =
            [0, 1, 2, 3].map(|n| number(&report["rects"][0][side][n]) as u32);
        image::imageops::crop_imm(&sheet, x, y, width, height).to_image()
    });
    let changed =
        before.enumerate_pixels().filter(|(x, y, pixel)| !alike(pixel, after.get_pixel(*x, *y)));
    let lowest_row = changed.map(|(_, y, _)| y).max().unwrap();
    assert!(lowest_row < before.height() * 3 / 4, "row {lowest_row} of {}", before.height());
}

#[test]
fn alone_a_session_is_compared_with_its_before_and_a_shader_edit_counts() {
    let folder = Folder::example();
    folder.ok("save big-ball --pin -o pinned.ron");
    let changed_px = |subject| {
        number(
            &folder.json(&format!("compare {subject} --distances 12 -o sheet.png"))["cells"][0]["changed_px"],
        )
    };
    assert_eq!(changed_px("pinned.ron"), 0.0);
    assert!(changed_px("big-ball") > 1000.0);
    folder.edit(BALL_SOURCE, "vec3f(0.8)", "vec3f(0.1)");
    assert!(changed_px("pinned.ron") > 1000.0);
}

#[test]
fn a_study_gives_0_for_a_knob_that_the_shader_does_not_use() {
    let folder = Folder::example();
    folder.edit(
        "knobs/ball.ron",
        "Toggle(",
        r#"Number(name: "idle", default: 1, min: 0, max: 2), Toggle("#,
    );
    let report = folder.json("study ball -o study.png");
    let knobs = report["knobs"].as_array().unwrap();
    let idle = knobs.iter().find(|knob| knob["name"] == "idle").unwrap();
    assert!(idle["cells"].as_array().unwrap().iter().all(|cell| cell["changed_px"] == 0));
    assert_eq!(knobs[0]["name"], "radius");
}

#[test]
fn a_study_counts_what_whole_pictures_show_of_a_change_however_small_or_far_off() {
    let folder = Folder::empty();
    let toggles = ["speck", "moon", "shaded", "grown"];
    let knobs = toggles.map(|name| format!(r#"Toggle(name: "{name}", default: false),"#)).concat();
    let file =
        format!(r#"(version: 1, sources: ["it.wgsl"], groups: [(label: "", knobs: [{knobs}])])"#);
    folder.write("knobs/it.ron", file);
    folder.write(
        "shaders/it.wgsl",
        "fn shape(p: vec3f) -> f32 {
            let ball = distance(p, vec3f(0.0, 0.6, 0.0)) - select(0.6, 0.65, grown);
            let far_off = select(9.0, distance(p, vec3f(1.5, 1.6, 0.0)) - 0.08, moon);
            return min(min(ball, far_off), select(9.0, distance(p, vec3f(0.0, 1.2, 0.6)) - 0.2, shaded));
        }
        fn paint(hit: mq_Hit) -> mq_Surface {
            var look: mq_Surface;
            look.color = vec3f(select(0.7, 0.05, speck && distance(hit.position.xy, vec2f(0.0, 0.6)) < 0.03));
            return look;
        }",
    );
    let study = folder.json("study it --distances 1.5,12 -o study.png");
    for found in study["knobs"].as_array().unwrap() {
        let name = found["name"].as_str().unwrap();
        let whole =
            folder.json(&format!("compare it --set {name}=true --distances 1.5,12 -o it.png"));
        for cell in 0..2 {
            let [ours, wanted] = [found, &whole].map(|it| number(&it["cells"][cell]["changed_px"]));
            assert!(
                wanted > 0.0 && (ours - wanted).abs() < 0.1 * wanted + 6.0,
                "{name}: {ours}, {wanted}"
            );
        }
    }
}

#[test]
fn a_study_compiles_once_and_ranks_the_hat_above_the_eyes_at_12_m() {
    let report = Folder::empty().json("study gnome --distances 12 -o study.png");
    let knobs = report["knobs"].as_array().unwrap();
    let [hat, eyes] = ["hat_height", "eye_size"]
        .map(|name| knobs.iter().position(|knob| knob["name"] == name).unwrap());
    let changed_px = |rank: usize| number(&knobs[rank]["cells"][0]["changed_px"]);
    assert!(hat < eyes && changed_px(hat) > changed_px(eyes));
    assert_eq!(report["programs"], 1);
}

/// Returns the sheet below its title band, which has the colour of the first pixel.
fn below_the_title(sheet: &RgbaImage) -> RgbaImage {
    let top = (0..sheet.height()).find(|&y| sheet[(0, y)] != sheet[(0, 0)]).unwrap();
    image::imageops::crop_imm(sheet, 0, top, sheet.width(), sheet.height() - top).to_image()
}

#[test]
fn grey_values_leave_no_colour_on_a_sheet() {
    let folder = Folder::example();
    for command in [
        "board ball --distances 12 -o",
        "board ball --px 16 -o",
        "compare ball ball --distances 12 -o",
        "compare ball ball --px 16 -o",
        "study ball --distances 12 -o",
        "export mesh ball --triangles 50 --distances 12 -o a.glb --sheet",
    ] {
        folder.ok(&format!("{command} sheet.png --pass grey --background #6f874c"));
        let sheet = below_the_title(&folder.png("sheet.png"));
        assert_eq!(sheet[(0, 0)].0, [127, 127, 127, 255], "{command}");
        // The text is a slightly cool black or white.
        let is_grey =
            |pixel: &Rgba<u8>| pixel[0].abs_diff(pixel[1]).max(pixel[0].abs_diff(pixel[2])) <= 6;
        assert!(sheet.pixels().all(is_grey), "{command}");
    }
}

#[test]
fn a_sheet_is_titled_by_its_session() {
    let folder = Folder::example();
    ["one", "two"].iter().for_each(|name| drop(folder.ok(&format!("save ball -o {name}.ron"))));
    for command in [
        "board @ --distances 12 -o",
        "board @ --px 16 -o",
        "compare ball @ --distances 12 -o",
        "study @ --distances 12 -o",
        "export mesh @ --triangles 50 --distances 12 -o a.glb --sheet",
    ] {
        let [one, two] = ["one.ron", "two.ron"].map(|session| {
            folder.ok(&format!("{} sheet.png", command.replace('@', session)));
            image::imageops::crop_imm(&folder.png("sheet.png"), 0, 0, 400, 52).to_image()
        });
        assert!(one != two, "{command}");
    }
}

#[test]
fn a_shadow_fades_out_with_no_edge_even_near_the_camera_or_under_a_floating_figure() {
    let folder = Folder::empty();
    for shape in [
        "length(p - vec3f(0.0, 0.5, clamp(p.z, -1.0, 1.0))) - 0.5",
        "length(p - vec3f(0.0, 0.9, 0.0)) - 0.5",
    ] {
        let source = format!("fn shape(p: vec3f) -> f32 {{ return {shape}; }}");
        folder.figure("", &[("it.wgsl", &source)]);
        let line =
            "compare it it --distances 2.5 --yaw 40 --pitch 20 --background #00ff00 -o a.png";
        let (report, sheet) = (folder.json(line), folder.png("a.png"));
        let [left, top, width, height] =
            [0, 1, 2, 3].map(|index| number(&report["rects"][0]["after"][index]) as u32);
        // Only the background and its shadow are pure green.
        let ground = |x, y| {
            let pixel = sheet.get_pixel_checked(x, y)?;
            (pixel[0] == 0 && pixel[2] == 0).then_some(pixel[1])
        };
        let (mut darkest, mut edge_px) = (255, 0);
        for (x, y) in
            (0..left + 2 * width).flat_map(|x| (top..top + 2 * height).map(move |y| (x, y)))
        {
            // An edge is a straight run of pixels with bare ground on one side and shadow on the other.
            for [across, along] in [[(1, 0), (0, 1)], [(0, 1), (1, 0)]] {
                let is_step = |n: u32| {
                    let (x, y) = (x + n * along.0, y + n * along.1);
                    let sides = ground(x, y).zip(ground(x + across.0, y + across.1));
                    sides.is_some_and(|(a, b)| a.max(b) == 255 && a.min(b) < 254)
                };
                edge_px += u32::from((0..30).all(is_step));
            }
            darkest = darkest.min(ground(x, y).unwrap_or(255));
        }
        assert!(darkest < 250 && edge_px == 0, "{shape}: {darkest}, {edge_px}");
    }
}
