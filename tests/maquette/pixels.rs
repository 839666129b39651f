//! The pixel painter's rules, read from the pixels of the built-in figures.

use glam::{IVec2, IVec3};
use maquette::under_test::TestSubject;

use crate::support::pictures::pieces;
use crate::support::{BALL_SOURCE, Folder};

const SIDES_DEG: [f32; 2] = [76.0, -76.0];
/// The letters of the materials of a cervid's torso.
const TORSO: &str = "bnrus";

/// A sprite as the letters of its materials. Places count from the feet, with y up and the figure
/// heading toward +x.
struct Letters {
    cells: Vec<(IVec2, char)>,
    /// The sprite as it is printed when an assertion fails.
    text: String,
}

impl Letters {
    fn paint(model: &mut TestSubject, size_px: u32, yaw_deg: f32) -> Self {
        let (rows, feet, _) = model.sprite(size_px, yaw_deg);
        let mut cells = Vec::new();
        for (y, row) in (0..).zip(&rows) {
            for (x, letter) in (0..).zip(row.chars()).filter(|it| it.1 != '.') {
                let x = if yaw_deg < 0.0 { feet.x - 1 - x } else { x - feet.x };
                cells.push((IVec2::new(x, feet.y - 1 - y), letter));
            }
        }
        Self { cells, text: format!("{size_px} px from {yaw_deg}°:\n{}", rows.join("\n")) }
    }

    /// Returns the place of each pixel that has one of `letters`.
    fn any_of(&self, letters: &str) -> Vec<IVec2> {
        self.cells.iter().filter(|it| letters.contains(it.1)).map(|it| it.0).collect()
    }

    fn has(&self, at: IVec2) -> bool {
        self.cells.iter().any(|it| it.0 == at)
    }

    /// Returns the lowest and the highest row.
    fn rows(&self) -> [i32; 2] {
        let rows = || self.cells.iter().map(|it| it.0.y);
        [rows().min().unwrap(), rows().max().unwrap()]
    }

    fn middle_x(&self, letters: &str) -> f32 {
        let found = self.any_of(letters);
        assert!(!found.is_empty(), "no {letters} in {}", self.text);
        found.iter().map(|it| it.x as f32).sum::<f32>() / found.len() as f32
    }
}

/// Calls `check` in each pose, at each size and from both sides.
fn in_poses(
    subject: &str,
    poses: &[(&str, f32)],
    sizes_px: &[u32],
    mut check: impl FnMut(&mut TestSubject, u32, Letters),
) {
    let mut model = Folder::empty().model(subject);
    for &(pose, phase) in poses {
        model.set("pose", pose);
        model.phase = phase;
        for &size_px in sizes_px {
            for yaw_deg in SIDES_DEG {
                let mut letters = Letters::paint(&mut model, size_px, yaw_deg);
                letters.text = format!("{subject}, {pose} at {phase}, {}", letters.text);
                check(&mut model, size_px, letters);
            }
        }
    }
}

const UPRIGHT: [(&str, f32); 4] = [("stand", 0.0), ("alert", 0.0), ("walk", 0.3), ("trot", 0.1)];

#[test]
fn an_elks_glyph_has_a_deep_body_with_the_rump_behind_and_the_neck_in_front() {
    in_poses("elk-cow", &UPRIGHT, &[5, 6, 7, 8, 9], |_, size_px, it| {
        let x = it.any_of("b")[0].x;
        let depth = it.any_of(TORSO).iter().filter(|at| at.x == x).count();
        assert!(depth as f32 >= (0.55 * size_px as f32 / 1.62).round(), "{}", it.text);
        let rump = it.any_of("r");
        let rear = it.any_of(TORSO).iter().map(|at| at.x).min().unwrap();
        assert!(rump.iter().all(|at| at.x == rear), "{}", it.text);
        assert!(
            it.middle_x("r") < it.middle_x("b") && it.middle_x("b") < it.middle_x("n"),
            "{}",
            it.text
        );
        assert!(
            it.any_of("u").iter().all(|dark| rump.iter().all(|pale| dark.y < pale.y)),
            "{}",
            it.text
        );
    });
    let (rows, _, picture) = Folder::empty().model("elk-cow").sprite(8, 76.0);
    let x = rows.iter().find_map(|row| row.find('b')).unwrap();
    let body = (0..).zip(&rows).filter(|(_, row)| row.as_bytes()[x] == b'b');
    let reds: Vec<u8> = body.map(|(y, _)| picture.get_pixel(x as u32, y)[0]).collect();
    assert!(reds.len() == 3 && reds.is_sorted_by(|a, b| a > b), "{reds:?}");
}

#[test]
fn the_far_leg_shows_from_6_px_and_only_when_it_is_well_apart() {
    let poses: Vec<_> =
        (0..8).map(|step| ("walk", step as f32 / 8.0)).chain([("stand", 0.0)]).collect();
    let mut seen = [0, 0];
    in_poses("elk-cow", &poses, &[5, 8, 9], |cow, size_px, it| {
        let yaw = if it.text.contains("from -") { -76f32 } else { 76.0 }.to_radians();
        let px_per_m = size_px as f32 / cow.number("sprite_m");
        let is_apart = |[left, right]: [&str; 2]| {
            let between_m = cow.landmark_m(left) - cow.landmark_m(right);
            (between_m.x * yaw.cos() + between_m.z * yaw.sin()).abs() * px_per_m >= 1.6
        };
        let wanted = size_px >= 6
            && [["hoof_lf", "hoof_rf"], ["hoof_lh", "hoof_rh"]].map(is_apart).contains(&true);
        // The far leg is a step darker, so it is a second colour among the legs.
        let (rows, _, picture) = cow.sprite(size_px, yaw.to_degrees());
        let legs = picture
            .enumerate_pixels()
            .filter(|(x, y, _)| rows[*y as usize].as_bytes()[*x as usize] == b'l');
        let colors: std::collections::HashSet<_> = legs.map(|it| *it.2).collect();
        assert_eq!(colors.len(), 1 + usize::from(wanted), "{}", it.text);
        seen[usize::from(wanted)] += 1;
    });
    assert!(seen[0] > 4 && seen[1] > 4);
}

#[test]
fn the_ear_comes_at_8_px_and_below_7_the_head_is_one_pixel() {
    in_poses("elk-cow", &UPRIGHT, &[5, 6, 7, 8], |_, size_px, it| {
        let head = it.any_of("f");
        let has_ear = head.iter().any(|at| head.contains(&(*at + IVec2::Y)));
        assert_eq!((has_ear, head.len() == 1), (size_px == 8, size_px < 7), "{}", it.text);
    });
}

#[test]
fn the_antler_leans_back_shrinks_to_a_pixel_and_is_gone_below_6_px() {
    in_poses("elk-bull", &UPRIGHT, &[3, 4, 5, 6, 7, 8, 9, 10, 12, 15], |_, size_px, it| {
        let antler = it.any_of("aA");
        match size_px {
            ..6 => assert_eq!(antler, [], "{}", it.text),
            6 | 7 => {
                assert!(antler.len() == 1 && (antler[0].x as f32) < it.middle_x("f"), "{}", it.text)
            }
            _ => {
                let (tip, root) = (
                    antler.iter().min_by_key(|at| at.x),
                    antler.iter().min_by_key(|at| (at.y, at.x)),
                );
                let run = (*tip.unwrap() - *root.unwrap()).as_vec2();
                assert!((38.0..58.0).contains(&(-run.x).atan2(run.y).to_degrees()), "{}", it.text);
            }
        }
    });
    in_poses("elk-cow", &UPRIGHT[..1], &[6, 8, 12, 30], |_, _, it| assert_eq!(it.any_of("aA"), []));
}

#[test]
fn the_dot_is_a_pale_pixel_behind_a_dark_one_and_a_calf_is_one() {
    for size_px in [1, 2] {
        let mut cow = Folder::empty().model("elk-cow");
        assert_eq!(SIDES_DEG.map(|yaw_deg| cow.sprite(size_px, yaw_deg).0), [["pd"], ["dp"]]);
        assert_eq!(cow.sprite(size_px, 76.0).2.into_raw(), [226, 204, 162, 255, 96, 70, 50, 255]);
        assert_eq!(
            Folder::empty().model("elk-calf").sprite(size_px, 76.0).2.into_raw(),
            [140, 100, 72, 255]
        );
    }
}

#[test]
fn a_grazing_muzzle_is_clear_of_the_legs_a_calf_has_two_feet_and_a_doe_can_be_highlighted() {
    in_poses("elk-cow", &[("graze", 0.0)], &[6, 7, 8], |_, _, it| {
        let muzzle = *it.any_of("f").iter().find(|at| at.y == 0).unwrap();
        assert!(
            !it.has(muzzle - IVec2::X) && it.any_of("l").iter().all(|leg| leg.x <= muzzle.x - 2),
            "{}",
            it.text
        );
    });
    in_poses("elk-calf", &UPRIGHT[..1], &[4, 5, 6], |_, _, it| {
        let feet: Vec<_> = it.cells.iter().filter(|it| it.0.y == 0).map(|it| it.0.x).collect();
        assert!(feet.len() == 2 && feet[0].abs_diff(feet[1]) > 1, "{}", it.text);
        assert!(
            it.any_of("f")[0].y > it.any_of("b").iter().map(|at| at.y).max().unwrap(),
            "{}",
            it.text
        );
    });
    let mut doe = Folder::empty().model("deer-doe");
    let brightest =
        |doe: &mut TestSubject| doe.sprite(6, 76.0).2.pixels().map(|it| it[1]).max().unwrap();
    let plain = brightest(&mut doe);
    doe.set("grass_highlight", true);
    assert!(brightest(&mut doe) > plain + 50);
}

#[test]
fn every_glyph_is_one_piece_and_stands_on_the_ground_row_when_a_hoof_is_down() {
    let gaits = ["walk", "trot", "gallop", "bound", "stot"]
        .into_iter()
        .flat_map(|it| [0.05, 0.3, 0.55, 0.8].map(|phase| (it, phase)));
    let poses: Vec<_> = ["stand", "alert", "graze", "bugle", "bedded"]
        .map(|it| (it, 0.0))
        .into_iter()
        .chain(gaits)
        .collect();
    let is_one_piece = |it: &Letters| {
        pieces(it.cells.iter().map(|it| IVec3::from((it.0, 0))).collect()).len() == 1
    };
    for subject in ["elk-bull", "elk-calf", "deer-buck"] {
        in_poses(subject, &poses, &[4, 5, 6, 7, 8, 9], |animal, _, it| {
            assert!(is_one_piece(&it) && it.rows()[0] >= 0, "{}", it.text);
            let mut hooves = ["hoof_lf", "hoof_rf", "hoof_lh", "hoof_rh"].into_iter();
            assert!(
                it.rows()[0] == 0 || hooves.all(|hoof| animal.landmark_m(hoof).y > 0.005),
                "{}",
                it.text
            );
        });
    }
    let mut gnome = Folder::empty().model("gnome");
    for size_px in 4..10 {
        for yaw_deg in [76.0, -76.0, 0.0] {
            let it = Letters::paint(&mut gnome, size_px, yaw_deg);
            assert!(is_one_piece(&it) && it.rows() == [0, size_px as i32 - 1], "{}", it.text);
            let (hat, beard) = (it.any_of("h"), it.any_of("b"));
            assert!(size_px < 6 || (hat.len() >= 3 && beard.len() >= 3), "{}", it.text);
            assert!(hat.iter().all(|hat| beard.iter().all(|beard| beard.y < hat.y)), "{}", it.text);
        }
    }
}

#[test]
fn a_figure_keeps_its_height_and_colours_across_the_handoff() {
    let is_smooth = |glyph: &Letters, render: &Letters| {
        let [small, large] = [glyph, render].map(|it| (it.rows()[1] + 1) as f32);
        assert!(
            (large - small * 10.0 / 9.0).abs() <= 1.0 + 1e-3,
            "{}\n{}",
            glyph.text,
            render.text
        );
    };
    for subject in ["elk-bull", "elk-cow", "elk-calf", "deer-doe"] {
        let poses =
            [("stand", 0.0), ("alert", 0.0), ("walk", 0.3), ("graze", 0.0), ("bedded", 0.0)];
        in_poses(subject, &poses, &[9], |animal, _, glyph| {
            let render = Letters::paint(
                animal,
                10,
                if glyph.text.contains("from -") { -76.0 } else { 76.0 },
            );
            is_smooth(&glyph, &render);
            for it in [glyph, render].iter().filter(|_| ["elk-bull", "elk-cow"].contains(&subject))
            {
                assert!(
                    it.middle_x("r") < it.middle_x("b") && it.middle_x("b") < it.middle_x("n"),
                    "{}",
                    it.text
                );
            }
        });
    }
    let mut gnome = Folder::empty().model("gnome");
    is_smooth(&Letters::paint(&mut gnome, 9, 76.0), &Letters::paint(&mut gnome, 10, 76.0));
}

#[test]
fn a_figure_with_only_a_shape_gets_shaded_sprites_and_a_dot() {
    let folder = Folder::example();
    folder.write(
        BALL_SOURCE,
        "fn shape(p: vec3f) -> f32 { return length(p - vec3f(0.0, 0.5, 0.0)) - 0.5; }",
    );
    for (size_px, painter) in [(24, "render"), (6, "render"), (2, "dot")] {
        let sprite = folder.json(&format!("sprite ball --px {size_px} -o s.png"));
        assert_eq!((&sprite["painter"], &sprite["size_px"][1]), (&painter.into(), &size_px.into()));
        let colors: std::collections::HashSet<_> = folder.png("s.png").pixels().copied().collect();
        assert!(
            colors.iter().all(|it| it[3] == 0 || it[3] == 255) && (2..=7).contains(&colors.len())
        );
    }
}

#[test]
fn the_handoff_moves_and_a_far_cell_of_the_board_is_the_glyph() {
    let folder = Folder::empty();
    let painter =
        |flags: &str| folder.json(&format!("sprite gnome --text {flags}"))["painter"].clone();
    assert_eq!(
        ["--px 12", "--px 12 --handoff 14", "--px 9", "--px 2"].map(painter),
        ["render", "glyph", "glyph", "dot"]
    );
    let board = folder.json("board gnome --distances 30,160 -o b.png");
    assert_eq!(
        [&board["cells"][0]["painter"], &board["cells"][1]["painter"]],
        [&serde_json::Value::Null, &"glyph".into()]
    );
    let ladder = folder.json("board gnome --px 16,8 -o b.png");
    assert_eq!(
        (&ladder["cells"][1]["figure_px"][1], &ladder["cells"][1]["painter"]),
        (&8.into(), &"glyph".into())
    );
    let changed = |flags: &str| {
        folder.json(&format!("compare gnome --px 16,6 -o c.png {flags}"))["cells"][1]["changed_px"]
            .clone()
    };
    assert!(changed("") == 0 && changed("--set hat_color=#00ff00") != 0);
}

#[test]
fn against_the_sun_a_figure_is_dark_with_a_broken_bright_edge() {
    let picture = Folder::empty().picture("sprite elk-cow --px 60 --light dusk --back-light");
    let tops: Vec<_> = (2..30)
        .map(|x| {
            (0..picture.height()).map(|y| picture.get_pixel(x, y)).find(|it| it[3] > 0).unwrap()
        })
        .collect();
    let lit = tops.iter().filter(|it| it.0 == [250, 150, 120, 255]).count();
    assert!((20..27).contains(&lit), "{lit}");
    assert!(picture.pixels().filter(|it| it[0] > 130).count() < 70);
}

#[test]
fn a_glyph_that_draws_off_its_canvas_is_clipped_and_one_that_never_ends_is_an_error() {
    let folder = Folder::example();
    let ball = folder.read(BALL_SOURCE);
    let draws = |body: &str| {
        folder.write(BALL_SOURCE, format!("{ball}fn glyph(canvas: mq_Canvas) {{ {body} }}"))
    };
    draws(
        "mq_line(vec2f(-1e30, 0.0), vec2f(1e30, 0.0), 4000000000u, 99u); mq_pixel(vec2f(sqrt(-canvas.size_px)), 0u, 0u);
        mq_column(0.0, -2e9, 2e9, 1u, 3u); mq_shadow(vec2f(1e9));",
    );
    let sprite = folder.picture("sprite ball --px 6");
    assert!(sprite.width() < 24 && sprite.height() < 24 && sprite.pixels().any(|it| it[3] == 255));
    for (body, words) in [
        ("while canvas.size_px > 0.0 {}", "never ends"),
        ("for (var i = 0; i < 99999; i++) { mq_pixel(vec2f(), 0u, 0u); }", "at most"),
    ] {
        draws(body);
        let refusal = folder.refusal("check ball");
        assert!(
            refusal["line"] == 13 && refusal["message"].to_string().contains(words),
            "{refusal}"
        );
    }
}
