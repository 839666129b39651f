//! Each test paints a figure of known shape in a way that artists do, and expects that shape back.

use glam::{UVec2, Vec2, Vec3, vec2};

use super::{OutlineCorrection, OutlineDoubt, Outlines};
use crate::color::Rgb;
use crate::picture::{Picture, Pixel};

const SIZE_PX: UVec2 = UVec2::new(360, 380);
const PAPER: Vec3 = Vec3::new(244.0, 240.0, 230.0);
const INK: Vec3 = Vec3::splat(40.0);
const BROWN: Vec3 = Vec3::new(120.0, 70.0, 50.0);
const GREY: Vec3 = Vec3::new(150.0, 148.0, 141.0);
const BETWEEN_THE_LEGS: Vec2 = vec2(180.0, 285.0);

fn capsule(at: Vec2, from: Vec2, to: Vec2, radius_px: f32) -> f32 {
    let along = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    at.distance(from.lerp(to, along)) - radius_px
}

/// The distance from a doll with outstretched arms, whose soles are on row 310.
fn doll(at: Vec2) -> f32 {
    let at = vec2((at.x - 180.0).abs(), at.y);
    let trunk = (at.distance(vec2(0.0, 170.0)) - 65.0).min(at.distance(vec2(0.0, 80.0)) - 40.0);
    let arm = capsule(at, vec2(0.0, 135.0), vec2(110.0, 135.0), 12.0);
    trunk.min(arm).min(capsule(at, vec2(22.0, 200.0), vec2(40.0, 298.0), 12.0))
}

fn is_on_its_line(at: Vec2) -> bool {
    (-2.5..0.0).contains(&doll(at))
}

fn painted(size_px: UVec2, mut color_at: impl FnMut(Vec2) -> Vec3) -> Picture {
    let pixel = |color: Vec3| Pixel::opaque(Rgb(color.to_array().map(|level| level as u8)));
    Picture::from_fn(size_px, |at| pixel(color_at(at.as_vec2() + 0.5)))
}

fn drawn(is_inked: impl Fn(Vec2) -> bool) -> Picture {
    painted(SIZE_PX, |at| if is_inked(at) { INK } else { PAPER })
}

#[track_caller]
fn assert_shape(picture: &Picture, shape: impl Fn(Vec2) -> bool, least_overlap: f32) -> Outlines {
    let found = Outlines::find(picture).unwrap();
    let points = || picture.area().points().map(|at| at.as_vec2() + 0.5);
    let both = points().filter(|&at| found.whole.covers(at) && shape(at)).count() as f32;
    let either = points().filter(|&at| found.whole.covers(at) || shape(at)).count() as f32;
    assert!(both / either >= least_overlap, "{} with {:?}", both / either, found.corrections);
    found
}

#[track_caller]
fn assert_doll(picture: &Picture, corrections: &[OutlineCorrection]) {
    let found = assert_shape(picture, |at| doll(at) < 0.0, 0.97);
    assert_eq!((&found.corrections[..], found.whole.doubt), (corrections, None));
    assert!(found.views.is_empty() && !found.whole.covers(BETWEEN_THE_LEGS));
}

#[test]
fn a_line_is_filled_whatever_small_gaps_it_has() {
    let mut random = fastrand::Rng::with_seed(1);
    let line = drawn(is_on_its_line).area().points().map(|at| at.as_vec2());
    let line = Vec::from_iter(line.filter(|&at| is_on_its_line(at)));
    for radius_px in [0.0, 2.0, 3.0, 4.0, 5.0, 6.0] {
        let gaps = [(); 6].map(|()| line[random.usize(..line.len())]);
        let is_inked = |at| is_on_its_line(at) && gaps.iter().all(|it| it.distance(at) > radius_px);
        assert_doll(&drawn(is_inked), &[OutlineCorrection::Lines]);
    }
}

#[test]
fn a_faint_line_on_a_clear_layer_and_a_hairline_on_a_large_page_are_filled() {
    let faint = |at| Pixel { color: Rgb([0; 3]), alpha: 90 * u8::from(is_on_its_line(at)) };
    assert_doll(&Picture::from_fn(SIZE_PX, |at| faint(at.as_vec2())), &[OutlineCorrection::Lines]);
    let is_on_hairline = |at: Vec2| (-0.25..0.0).contains(&doll(at / 6.0));
    let large = painted(SIZE_PX * 6, |at| if is_on_hairline(at) { INK } else { PAPER });
    assert_shape(&large, |at| doll(at / 6.0) < 0.0, 0.97);
}

#[test]
fn hatching_is_filled_with_or_without_a_line_round_it() {
    let is_hatched = |at: Vec2| doll(at) < 0.0 && (at.x + at.y) % 6.0 < 2.0;
    assert_doll(&drawn(|at| is_hatched(at) || is_on_its_line(at)), &[OutlineCorrection::Lines]);
    assert_shape(&drawn(is_hatched), |at| doll(at) < 0.0, 0.93);
}

#[test]
fn the_holes_of_a_solid_shape_stay_open() {
    let mirrored = |at: Vec2| vec2((at.x - 180.0).abs(), at.y);
    let forearms = |at| capsule(mirrored(at), vec2(110.0, 135.0), vec2(45.0, 225.0), 10.0) < 0.0;
    let hoop = |at: Vec2| (at.distance(vec2(318.0, 135.0)) - 28.0).abs() < 1.5;
    let feet = |at| capsule(at, vec2(140.0, 300.0), vec2(220.0, 300.0), 10.0) < 0.0;
    let shape = |at| doll(at) < 0.0 || forearms(at) || hoop(at) || feet(at);
    assert_eq!(assert_shape(&drawn(shape), shape, 1.0).corrections, []);
}

#[test]
fn uneven_light_and_grain_are_not_the_figure() {
    let mut random = fastrand::Rng::with_seed(2);
    for (color, is_line) in [(BROWN, false), (GREY, false), (GREY, true)] {
        let photo = painted(SIZE_PX, |at| {
            let is_marked = if is_line { is_on_its_line(at) } else { doll(at) < 0.0 };
            let hand_shadow = 1.0 - 0.2 * ((at.y - 0.3 * at.x - 200.0) / 25.0).clamp(0.0, 1.0);
            let light = (1.0 - 0.35 * at.x / 360.0) * (0.97 + 0.03 * (at.y / 30.0).sin());
            (if is_marked { color } else { PAPER }) * light * hand_shadow + 10.0 * random.f32()
        });
        assert_doll(&photo, if is_line { &[OutlineCorrection::Lines] } else { &[] });
    }
}

#[test]
fn a_frame_a_margin_and_a_table_are_left_out() {
    let page = |at| if doll(at) < 0.0 { BROWN } else { PAPER };
    let inset_px = |at: Vec2| at.min(SIZE_PX.as_vec2() - at).min_element();
    let turned = |at: Vec2| Vec2::from_angle(0.06).rotate(at - 185.0) + 185.0;
    let wood = |at: Vec2| BROWN * (1.0 + 0.6 * (at.y / 2.0 + (at.x / 40.0).sin()).sin());
    let margin = painted(SIZE_PX, page);
    for picture in [
        painted(SIZE_PX, |at| if inset_px(at) < 3.0 { INK } else { page(at) }),
        painted(SIZE_PX, |at| if (10.0..18.0).contains(&inset_px(at)) { INK } else { page(at) }),
        painted(SIZE_PX, |at| if inset_px(turned(at)) < 16.0 { wood(at) } else { page(at) }),
        Picture::from_fn(SIZE_PX, |at| {
            if inset_px(at.as_vec2()) < 6.0 { Pixel::CLEAR } else { margin.at(at) }
        }),
    ] {
        assert_doll(&picture, &[OutlineCorrection::Page]);
    }
}

#[test]
fn a_shadow_at_the_feet_is_left_out_and_grey_feet_are_not() {
    for (color, softness) in [(BROWN, 0.5), (BROWN, 0.001), (INK, 0.001)] {
        let picture = painted(SIZE_PX, |at| {
            let inside = 1.0 - ((at - vec2(190.0, 308.0)) / vec2(140.0, 18.0)).length();
            let shade = 1.0 - 0.3 * (inside / softness).clamp(0.0, 1.0);
            if doll(at) < 0.0 { color } else { PAPER * shade }
        });
        assert_doll(&picture, &[OutlineCorrection::Shadow]);
    }
    for top_row in [0.0, 240.0, 290.0] {
        let color = |at: Vec2| if at.y > top_row { GREY } else { BROWN };
        assert_doll(&painted(SIZE_PX, |at| if doll(at) < 0.0 { color(at) } else { PAPER }), &[]);
    }
}

#[test]
fn captions_guides_and_a_ground_line_are_left_out() {
    let caption = |at: Vec2| {
        (100.0..260.0).contains(&at.x) && (322.0..352.0).contains(&at.y) && at.x % 32.0 < 24.0
    };
    let guides = |at: Vec2| (at.y + 0.02 * at.x) % 70.0 < 1.5;
    let ground = |at: Vec2| (90.0..270.0).contains(&at.x) && (309.0..311.0).contains(&at.y);
    for extra in [&caption as &dyn Fn(Vec2) -> bool, &guides, &ground] {
        assert_doll(&drawn(|at| doll(at) < 0.0 || extra(at)), &[]);
        assert_doll(&drawn(|at| is_on_its_line(at) || extra(at)), &[OutlineCorrection::Lines]);
    }
}

#[test]
fn views_are_numbered_in_reading_order_and_each_keeps_its_loose_pieces() {
    let ball = vec2(180.0, 20.0);
    let is_inked = |at: Vec2| doll(at) < 0.0 || at.distance(ball) < 16.0;
    let size_px = SIZE_PX.as_vec2();
    let sheet = painted(SIZE_PX * 2, |at| if is_inked(at % size_px) { INK } else { PAPER });
    let views = Outlines::find(&sheet).unwrap().views;
    assert_eq!(views.len(), 4);
    for (view, corner) in views.iter().zip([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]) {
        assert!(view.covers(corner * size_px + ball) && view.extent.size_px().x < SIZE_PX.x);
    }
    let snowman = |at: Vec2| [100.0, 230.0].iter().any(|&y| at.distance(vec2(180.0, y)) < 60.0);
    assert!(assert_shape(&drawn(snowman), snowman, 1.0).views.is_empty());
}

#[test]
fn an_outline_that_may_be_wrong_is_doubted() {
    let doubt = |picture: Picture| Outlines::find(&picture).unwrap().whole.doubt;
    let half_a_line = drawn(|at| is_on_its_line(at) && at.x < 200.0);
    assert_eq!(doubt(half_a_line), Some(OutlineDoubt::OpenLines));
    assert_eq!(doubt(drawn(|at| doll(at - vec2(0.0, 210.0)) < 0.0)), Some(OutlineDoubt::CutOff));
    let slab = drawn(|at| (at - 180.0).abs().max_element() < 120.0);
    assert_eq!(doubt(slab), Some(OutlineDoubt::Rectangle));
}

#[test]
fn no_picture_of_any_small_size_panics() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..400 {
        let size_px = UVec2::from([(); 2].map(|()| 1 << random.u32(..7) | random.u32(..4)));
        let (block_px, has_alpha) = (random.i32(1..30), random.bool());
        let levels = [(); 7].map(|()| random.u8(..));
        let picture = Picture::from_fn(size_px, |at| {
            let level = levels[(at.x / block_px * 3 + at.y / block_px) as usize % levels.len()];
            Pixel { color: Rgb([level; 3]), alpha: if has_alpha { level } else { 255 } }
        });
        assert!(Outlines::find(&picture).ok().is_none_or(|found| found.whole.area_px > 0.0));
    }
}
