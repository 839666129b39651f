//! What survives in a rendered sprite, and what holds still.

use image::{GenericImageView, RgbaImage};

use crate::support::{BALL_SOURCE, Folder};

/// Counts the opaque pixels in `rows` whose colour passes `test`.
fn count(picture: &RgbaImage, rows: std::ops::Range<u32>, test: fn([i32; 3]) -> bool) -> usize {
    let pixels = picture.enumerate_pixels().filter(|it| rows.contains(&it.1) && it.2[3] > 0);
    pixels.filter(|it| test([0, 1, 2].map(|channel| it.2[channel].into()))).count()
}

fn is_red([red, green, blue]: [i32; 3]) -> bool {
    2 * red > 3 * green && red > 2 * blue && red > 85
}

#[test]
fn one_material_keeps_its_stripes_and_a_mark_smaller_than_a_pixel_gets_one() {
    let folder = Folder::example();
    folder.write(
        BALL_SOURCE,
        "fn shape(p: vec3f) -> f32 { return length(p - vec3f(0.0, 0.5, 0.0)) - 0.5; }
        fn paint(hit: mq_Hit) -> mq_Surface {
            var look: mq_Surface;
            look.color = select(vec3f(0.02, 0.05, 0.3), vec3f(0.5, 0.02, 0.02), hit.position.y < 0.3);
            let is_dot = distance(hit.position.xy, vec2f(0.0, 0.75)) < 0.016;
            look.color = select(look.color, vec3f(0.9), is_dot);
            return look;
        }",
    );
    let sprite = folder.picture("sprite ball --px 24 --yaw 0 --pitch 0");
    assert!(count(&sprite, 18..24, is_red) > 20 && count(&sprite, 0..16, is_red) == 0);
    assert_eq!(count(&sprite, 0..24, |color| color.iter().all(|it| *it > 170)), 1);
}

#[test]
fn paint_is_asked_about_points_on_the_surface_in_a_sprites_flat_view() {
    let folder = Folder::example();
    folder.write(
        BALL_SOURCE,
        "fn shape(p: vec3f) -> f32 { return length(p - vec3f(0.0, 0.5, 0.0)) - 0.5; }
        fn paint(hit: mq_Hit) -> mq_Surface {
            var look: mq_Surface;
            look.color = select(vec3f(0.8, 0.0, 0.0), vec3f(0.2), abs(shape(hit.position)) < 0.002);
            return look;
        }",
    );
    assert_eq!(count(&folder.picture("sprite ball --px 48"), 0..48, is_red), 0);
}

#[test]
fn the_orc_keeps_his_loincloth_war_paint_eyes_and_tusks() {
    let folder = Folder::empty();
    let orc = folder.picture("sprite orc --px 96");
    assert!(count(&orc, 40..70, is_red) > 60);
    let bare_faced = folder.picture("sprite orc --px 96 --set war_paint=0");
    assert!(count(&orc, 0..16, is_red) > count(&bare_faced, 0..16, is_red));
    for px in [96, 32, 16, 8] {
        let rows = folder.json(&format!("sprite orc --px {px} --text"))["rows"].to_string();
        assert!(rows.matches('i').count() >= 2 && rows.matches('T').count() >= 2, "{rows}");
    }
}

#[test]
fn a_small_warrior_keeps_his_weapon_and_a_figure_may_replace_its_parents_glyph() {
    let folder = Folder::empty();
    for px in [16, 8] {
        let letters = folder.json(&format!("sprite orc --wear sword --px {px} --text"))["letters"]
            .to_string();
        assert!(letters.contains("sword.") && letters.contains("tusk"), "{letters}");
    }
    folder.write("knobs/post.ron", r#"(version: 1, extends: "orc", sources: ["post.wgsl"])"#);
    folder.write(
        "shaders/post.wgsl",
        "fn glyph(canvas: mq_Canvas) { mq_column(0.0, 0.0, 2.0, 0u, 3u); }",
    );
    assert_eq!(
        folder.json("sprite post --px 8 --text")["rows"],
        serde_json::json!(["s", "s", "s"])
    );
}

/// Counts the pixels of the top rows that differ from each frame to the next, after the best shift
/// by whole pixels.
fn flicker(sheet: &RgbaImage, frames: u32, rows: i32) -> usize {
    let width = sheet.width() / frames;
    let cells = Vec::from_iter(
        (0..frames).map(|at| sheet.view(at * width, 0, width, sheet.height()).to_image()),
    );
    let top = |cell: &RgbaImage| cell.enumerate_pixels().find(|it| it.2[3] > 0).unwrap().1 as i32;
    let at = |cell: &RgbaImage, x: i32, y: i32| {
        cell.get_pixel_checked(x as u32, y as u32).map_or([0; 4], |it| it.0)
    };
    let changed = |(a, b): (&RgbaImage, &RgbaImage)| {
        let differing = |shift: i32| {
            let places = (0..rows).flat_map(|y| (0..width as i32).map(move |x| (x, y)));
            let (from, to) = (top(a), top(b));
            places.filter(|&(x, y)| at(a, x, from + y) != at(b, x + shift, to + y)).count()
        };
        (-4..=4).map(differing).min().unwrap()
    };
    cells.iter().zip(cells.iter().cycle().skip(1)).map(changed).sum()
}

#[test]
fn antlers_and_faces_hold_still_while_the_legs_walk() {
    let folder = Folder::empty();
    for (subject, px, rows) in [("elk-bull", 24, 8), ("elk-bull", 48, 17), ("gnome", 48, 26)] {
        let line = format!("export sprites {subject} --set pose=walk --px {px} --facings 1");
        let sheet = folder.picture(&line);
        let (head, whole) = (flicker(&sheet, 8, rows), flicker(&sheet, 8, 2 * px));
        assert!(
            head <= px as usize / 2 && whole > 10 * px as usize,
            "{subject} at {px}: {head} of {whole}"
        );
    }
}

#[test]
fn a_standing_deer_has_four_legs_and_a_grazing_cow_has_a_head() {
    let folder = Folder::empty();
    for subject in ["deer-doe", "deer-buck", "elk-cow --set pose=graze"] {
        let sprite = folder.json(&format!("sprite {subject} --px 16 --text"));
        let rows = Vec::from_iter(
            sprite["rows"].as_array().unwrap().iter().rev().map(|it| it.as_str().unwrap()),
        );
        assert!(
            rows[..3].iter().all(|row| row.matches('l').count() == 4 && !row.contains("ll")),
            "{rows:#?}"
        );
        // These letters stand for the face and the muzzle.
        assert!(rows.concat().matches(['f', 'm']).count() >= 4, "{rows:#?}");
    }
}
