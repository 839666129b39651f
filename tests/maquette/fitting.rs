//! Tests fitting a figure to a picture, with `maquette fit` and in the studio.

use image::{Rgb, RgbImage, RgbaImage};

use crate::studio::TestUser;
use crate::support::{Folder, number};

/// The knob values that the gnome's pictures are rendered with, and that a fit must recover.
const KNOWN: &str =
    "--set belly=0.33 --set hat_height=1.9 --set brim_width=0.33 --set hat_lean=0.2";

/// Makes a render look like a scan: mirrored, off centre, on paper, and with a speck of dirt.
fn as_scanned_drawing(picture: &RgbaImage) -> RgbImage {
    RgbImage::from_fn(picture.width() + 150, picture.height() + 40, |x, y| {
        let pixel =
            picture.get_pixel_checked((picture.width() + 120).wrapping_sub(x), y.wrapping_sub(9));
        match pixel.filter(|pixel| pixel[3] > 127) {
            Some(pixel) => Rgb([pixel[0] / 2, pixel[1] / 2, pixel[2] / 2]),
            None if (5..9).contains(&x) && (5..9).contains(&y) => Rgb([0; 3]),
            None => Rgb([238, 232, 220]),
        }
    })
}

#[test]
fn known_knob_values_are_recovered_from_a_render_and_from_a_mirrored_jpeg() {
    let folder = Folder::empty();
    let picture = folder.picture(&format!("render gnome {KNOWN} --yaw 60"));
    as_scanned_drawing(&picture).save(folder.path("drawing.jpg")).unwrap();
    for (file, is_mirrored) in [("picture.png", false), ("drawing.jpg", true)] {
        let report = folder.json(&format!("fit gnome {file} --yaw 60 -o fitted.ron"));
        assert!(
            number(&report["iou_before"]) < 0.85 && number(&report["iou_after"]) > 0.97,
            "{report}"
        );
        for (knob, known) in [("belly", 0.33), ("hat_height", 1.9), ("brim_width", 0.33)] {
            let change =
                report["knobs"].as_array().unwrap().iter().find(|change| change["name"] == knob);
            assert!((number(&change.unwrap()["after"]) / known - 1.0).abs() < 0.04, "{report}");
        }
        assert_eq!(folder.value("fitted.ron", "stature"), 0.8);
        assert_eq!(folder.value("fitted.ron@before", "belly"), 0.255);
        assert!(folder.read("fitted.ron").contains(&format!("flipped: {is_mirrored}")));
    }
}

#[test]
fn an_elk_takes_the_stance_and_the_back_of_its_picture_and_keeps_its_size() {
    let folder = Folder::empty();
    let posed = "--set left_forefoot=0.12 --set right_hind_foot=0.15 --set chest_depth=0.88";
    folder.picture(&format!("render elk-cow {posed} --set neck_angle=9 --yaw 90"));
    let report = folder.json("fit elk-cow picture.png --yaw 90 -o fitted.ron");
    assert!(
        number(&report["iou_before"]) < 0.85 && number(&report["iou_after"]) > 0.95,
        "{report}"
    );
    assert_eq!(
        folder.value("fitted.ron", "shoulder_height"),
        folder.value("elk-cow", "shoulder_height")
    );
}

#[test]
fn only_the_named_or_the_unlocked_knobs_change() {
    let folder = Folder::empty();
    folder.picture(&format!("render gnome {KNOWN} --size 200x200"));
    let changed = |line: &str| -> Vec<String> {
        let report = folder.json(&format!("fit {line} -o fitted.ron"));
        let changes = report["knobs"].as_array().unwrap();
        changes.iter().map(|change| change["name"].as_str().unwrap().into()).collect()
    };
    assert_eq!(changed("gnome picture.png --only hat-height,belly"), ["belly", "hat_height"]);
    folder.write("kept.ron", r#"(version: 1, figure: "gnome", locked: ["belly"])"#);
    let free = changed("kept.ron picture.png");
    assert!(free.contains(&"hat_height".into()) && !free.contains(&"belly".into()), "{free:?}");
    for (only, words) in [("bely", "Did you mean"), ("hat_color", "is neither")] {
        let refusal = folder.refusal(&format!("fit gnome picture.png --only {only} -o no.ron"));
        assert!(refusal["message"].as_str().unwrap().contains(words), "{refusal}");
    }
}

#[test]
fn a_picture_with_no_clear_outline_is_named_and_nothing_is_written() {
    let folder = Folder::example();
    let mut random = fastrand::Rng::with_seed(4);
    let pictures = [
        ("not one plain colour", RgbImage::from_fn(90, 90, |_, _| Rgb([random.u8(..); 3]))),
        ("nothing of any size", RgbImage::from_pixel(90, 90, Rgb([200; 3]))),
        ("nothing of any size", RgbImage::new(1, 1)),
        (
            "many small pieces",
            RgbImage::from_fn(90, 90, |x, y| Rgb([255 * u8::from(x % 9 == 4 && y % 9 == 4); 3])),
        ),
    ];
    for (words, picture) in pictures {
        picture.save(folder.path("photo.png")).unwrap();
        let refusal = folder.refusal("fit ball photo.png -o no.ron").to_string();
        assert!(
            ["no clear outline", words, "photo.png"].iter().all(|part| refusal.contains(part)),
            "{refusal}"
        );
    }
    assert!(!folder.path("no.ron").exists());
}

const PAWN: &str = "fn shape(at: vec3f) -> f32 {
    let p = vec3f(abs(at.x), at.yz);
    let trunk = min(length(p - vec3f(0.0, 0.7, 0.0)) - belly, length(p - vec3f(0.0, 1.1, 0.0)) - skull);
    let arm = sd_capsule(p, vec3f(0.0, 0.9, 0.0), vec3f(reach, 0.9, 0.0), 0.06);
    let leg = sd_capsule(p, vec3f(0.1, 0.6, 0.0), vec3f(0.2, 0.06, 0.0), 0.06);
    return min(trunk, min(arm, leg));
}";
const PAWN_KNOWN: [(&str, f64); 3] = [("belly", 0.34), ("skull", 0.22), ("reach", 0.6)];
const PAWN_PX: u32 = 360;

/// Returns a folder whose figure `it` is a pawn, and a function that renders the pawn with the
/// values of `PAWN_KNOWN` at a given yaw.
fn pawn() -> (Folder, impl Fn(&Folder, u32) -> RgbaImage) {
    let folder = Folder::empty();
    let knobs = r#"Number(name: "belly", default: 0.27, min: 0.1, max: 0.45),
        Number(name: "skull", default: 0.17, min: 0.08, max: 0.3),
        Number(name: "reach", default: 0.45, min: 0.2, max: 0.8)"#;
    folder.figure(knobs, &[("lib/shapes.wgsl", ""), ("pawn.wgsl", PAWN)]);
    let known = PAWN_KNOWN.map(|(knob, value)| format!("--set {knob}={value}")).join(" ");
    let line = format!("render it {known} --size {PAWN_PX}x{PAWN_PX}");
    (folder, move |folder: &Folder, yaw_deg| folder.picture(&format!("{line} --yaw {yaw_deg}")))
}

/// Whether the picture is opaque at this pixel, once it is given a clear margin of 20 pixels.
fn covers(picture: &RgbaImage, x: u32, y: u32) -> bool {
    picture.get_pixel_checked(x.wrapping_sub(20), y.wrapping_sub(20)).is_some_and(|it| it[3] > 127)
}

/// Writes `turnaround.png`, whose views are from the side, the front and the back.
fn pawn_turnaround() -> Folder {
    let (folder, render) = pawn();
    let views = [90, 0, 180].map(|yaw_deg| render(&folder, yaw_deg));
    let side_px = PAWN_PX + 40;
    let level =
        |x, y| if covers(&views[(x / side_px) as usize], x % side_px, y) { 60 } else { 250 };
    let sheet = RgbImage::from_fn(3 * side_px, side_px, |x, y| Rgb([level(x, y); 3]));
    sheet.save(folder.path("turnaround.png")).unwrap();
    folder
}

#[track_caller]
fn assert_known_pawn(folder: &Folder) {
    let knobs = folder.knobs("fitted.ron");
    for ((name, known), knob) in PAWN_KNOWN.iter().zip(&knobs) {
        assert!((number(&knob["value"]) / known - 1.0).abs() < 0.03, "{name}: {}", knob["value"]);
    }
}

#[test]
fn a_framed_line_drawing_with_gaps_and_a_shadow_gives_the_knobs_of_the_solid_figure() {
    let (folder, render) = pawn();
    let (solid, side_px) = (render(&folder, 0), PAWN_PX + 40);
    let ground = (0..side_px).rfind(|&y| (0..side_px).any(|x| covers(&solid, x, y))).unwrap();
    let level = |x: u32, y: u32| {
        let is_deep = || (0..25).all(|it| covers(&solid, x + it % 5 - 2, y + it / 5 - 2));
        let from_feet = [(x as f32 - 200.0) / 150.0, (y as f32 - ground as f32) / 14.0];
        match covers(&solid, x, y) {
            _ if x.min(y) < 3 || x.max(y) >= side_px - 3 => 0,
            true if !is_deep() && !(200..207).contains(&y) => 30,
            false if from_feet[0].hypot(from_feet[1]) < 1.0 => 190,
            _ => 250,
        }
    };
    let drawing = RgbImage::from_fn(side_px, side_px, |x, y| Rgb([level(x, y); 3]));
    drawing.save(folder.path("drawing.png")).unwrap();
    let ran = folder.ok("fit it drawing.png --yaw 0 -o fitted.ron");
    assert_known_pawn(&folder);
    assert!(["frame", "shadow", "filled"].iter().all(|word| ran.output.contains(word)));
    assert!(!ran.messages.to_lowercase().contains("warning"), "{}", ran.messages);
}

#[test]
fn of_a_turnaround_the_view_like_the_figure_is_fitted_and_named_unless_one_is_chosen() {
    let folder = pawn_turnaround();
    let fit = |flags: &str| folder.json(&format!("fit it turnaround.png {flags} -o fitted.ron"));
    let report = fit("--yaw 0");
    assert_known_pawn(&folder);
    let message = report["diagnostics"][0]["message"].to_string();
    assert!(["3 views", "View 2", "--view"].iter().all(|part| message.contains(part)), "{report}");
    assert!(report["views"] == 3 && folder.read("fitted.ron").contains("view: 2"));
    assert_eq!(fit("--yaw 90")["view"], 1);

    let chosen = fit("--yaw 0 --view 3");
    assert!(chosen["view"] == 3 && chosen["diagnostics"][0].is_null(), "{chosen}");
    assert!(fit("--yaw 0 --view all")["diagnostics"].to_string().contains("The fit is poor"));
    let refusal = folder.refusal("fit it turnaround.png --view 4 -o no.ron");
    assert!(refusal["message"].to_string().contains("shows 3"), "{refusal}");
}

#[test]
fn the_studio_names_the_view_that_it_fitted_and_offers_the_others() {
    let folder = pawn_turnaround();
    folder.write("sessions/front.ron", r#"(version: 1, figure: "it", view: (yaw_deg: 0))"#);
    let mut artist = TestUser::opens(&folder, "front");
    artist.chooses("View", "Reference picture…");
    artist.enters("turnaround.png");
    artist.waits_for("3 views ▾");
    artist.clicks("Fit to picture");
    artist.waits_for("The picture shows 3 views. View 2");
    assert!((artist.number("belly") - 0.34).abs() < 0.01);
    artist.clicks("Dismiss");
    artist.chooses("View 2 of 3 ▾", "All as one figure");
    artist.clicks("Fit to picture");
    artist.waits_for("The fit is poor");
}
