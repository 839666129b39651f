//! Tests the meadow: its ground, its herds and its cache.

use std::collections::HashSet;

use glam::{DVec2, IVec2, IVec3};
use image::{GenericImageView, RgbaImage};
use maquette::under_test::TestMeadow;
use serde_json::Value as Json;

use crate::support::pictures::islands;
use crate::support::{BINARY, Folder, number};

pub const GROUND_SOURCE: &str = "shaders/plain.wgsl";

/// Replaces the meadow with a ground that costs next to nothing to paint.
pub fn with_plain_ground(folder: Folder) -> Folder {
    let ramps = r##"[(name: "turf", steps: 4, open: true, colors: ["#204020", "#80c060"])]"##;
    folder.write(
        "grounds/meadow.ron",
        format!(r#"(version: 1, sources: ["plain.wgsl"], ramps: {ramps})"#),
    );
    folder.write(
        GROUND_SOURCE,
        "fn ground(place: mq_Place) -> u32 { return u32(ink_turf + ((place.at.x >> 6u) & 3)); }",
    );
    folder
}

struct RenderedView {
    picture: RgbaImage,
    report: Json,
    corner_px: IVec2,
}

impl RenderedView {
    fn render(folder: &Folder, flags: &str) -> Self {
        let report = folder.json(&format!("meadow {flags} -o view.png"));
        let corner_px = serde_json::from_value(report["corner_px"].clone()).unwrap();
        Self { picture: folder.png("view.png"), report, corner_px }
    }

    /// Returns the pixels whose palette name is wanted, in the level's own coordinates.
    fn pixels(&self, is_wanted: impl Fn(&Json) -> bool) -> HashSet<IVec3> {
        let palette =
            self.report["palette"].as_array().unwrap().iter().filter(|it| is_wanted(&it["name"]));
        let colors: HashSet<u32> = palette
            .map(|it| u32::from_str_radix(&it["color"].as_str().unwrap()[1..], 16).unwrap())
            .collect();
        let found = self
            .picture
            .enumerate_pixels()
            .filter(|it| colors.contains(&(u32::from_be_bytes(it.2.0) >> 8)));
        found.map(|(x, y, _)| (self.corner_px + IVec2::new(x as i32, y as i32)).extend(0)).collect()
    }

    fn ramp(&self, name: &str) -> HashSet<IVec3> {
        self.pixels(|it| it.as_str().is_some_and(|it| it.starts_with(name)))
    }

    fn is_at_edge(&self, at: &IVec3) -> bool {
        let within = at.truncate() - self.corner_px;
        within.min_element() == 0
            || within.x + 1 == self.picture.width() as i32
            || within.y + 1 == self.picture.height() as i32
    }
}

#[test]
fn a_view_is_the_same_in_any_order_of_painting_and_is_never_blank() {
    let folder = Folder::empty();
    let [mut one, mut other] = [(); 2].map(|()| TestMeadow::open(BINARY.as_ref(), &folder.root));
    let (at_m, size_px) = ([-1e6, -333.0], [400, 300]);
    one.visit(at_m, 2, size_px);
    other.visit(at_m, 4, size_px);
    let stand_in: HashSet<_> = other.picture(at_m, 2, size_px).pixels().copied().collect();
    assert!(stand_in.len() > 2 && other.picture(at_m, 2, size_px) != one.picture(at_m, 2, size_px));
    for [east_m, south_m] in [[40.0, 30.0], [-35.0, -20.0], [0.0, 0.0]] {
        other.visit([at_m[0] + east_m, at_m[1] + south_m], 2, size_px);
    }
    assert!(one.picture(at_m, 2, size_px) == other.picture(at_m, 2, size_px));
}

#[test]
fn overlapping_views_agree_and_are_all_in_the_palette() {
    let folder = Folder::empty();
    for (x_m, y_m, level) in
        [(-10.0, -5.0, 2), (-20.0, 10.0, 5), (1e6, -1e6, 0), (-996_300.0, 999_300.0, 7)]
    {
        let step_m = 2.0 * f64::from(1 << level);
        let view = |shift: f64| {
            let at_m = DVec2::new(x_m, y_m) + shift * step_m;
            RenderedView::render(
                &folder,
                &format!(
                    "elk-cow elk-calf --count 20 --seed 3 --at {},{} --level {level} --size 333x200",
                    at_m.x, at_m.y
                ),
            )
        };
        let (a, b) = (view(0.0), view(1.0));
        let shift = (b.corner_px - a.corner_px).as_uvec2();
        let (width, height) = (333 - shift.x, 200 - shift.y);
        assert!(
            a.picture.view(shift.x, shift.y, width, height).to_image()
                == b.picture.view(0, 0, width, height).to_image()
        );
        assert_eq!(a.pixels(|_| true).len(), 333 * 200);
        assert!(level == 0 || !a.report["animals"].as_array().unwrap().is_empty());
    }
}

#[test]
fn a_tree_keeps_its_place_from_level_to_level() {
    let folder = Folder::empty();
    let crowns = |level: u32, size: &str| {
        let view = RenderedView::render(
            &folder,
            &format!("gnome --count 0 --at -300,200 --level {level} --size {size}"),
        );
        (view.ramp("leaf"), view)
    };
    for level in 1..=5 {
        let ((near, view), (far, _)) = (
            crowns(level, if level < 3 { "1500x1100" } else { "700x500" }),
            crowns(level + 1, "760x560"),
        );
        let whole: Vec<_> = islands(near)
            .into_iter()
            .filter(|it| it.len() >= 4 && !it.iter().any(|at| view.is_at_edge(at)))
            .collect();
        assert!(!whole.is_empty(), "no tree on level {level}");
        for crown in whole {
            let is_kept = |at: &&IVec3| {
                (0..9).any(|n| far.contains(&((**at >> 1) + IVec3::new(n % 3 - 1, n / 3 - 1, 0))))
            };
            assert!(
                crown.iter().filter(is_kept).count() * 10 >= crown.len() * 7,
                "level {level}, at {}",
                crown[0]
            );
        }
    }
}

#[test]
fn a_river_is_unbroken_on_every_level() {
    let folder = Folder::empty();
    let far = RenderedView::render(&folder, "gnome --count 0 --level 5 --size 900x700");
    let nearest_px = far
        .ramp("water")
        .into_iter()
        .min_by_key(|at| (at.length_squared(), at.to_array()))
        .unwrap();
    let at_m = (nearest_px.truncate().as_dvec2() + 0.5) / number(&far.report["px_per_m"]);
    for level in 0..=9 {
        let view = RenderedView::render(
            &folder,
            &format!("gnome --count 0 --at {},{} --level {level} --size 700x700", at_m.x, at_m.y),
        );
        let rivers = islands(view.ramp("water"));
        assert!(!rivers.is_empty(), "level {level}");
        // A piece that comes into the view must leave it again, elsewhere.
        for river in rivers {
            let ends = islands(river.iter().copied().filter(|at| view.is_at_edge(at)).collect());
            let depth_px = river
                .iter()
                .map(|at| {
                    (at.truncate() - view.corner_px)
                        .min(view.corner_px + 699 - at.truncate())
                        .min_element()
                })
                .max()
                .unwrap();
            assert!(
                ends.len() >= 2 || (ends.len() == 1 && depth_px <= ends[0].len() as i32 + 2),
                "level {level}, at {}",
                river[0]
            );
        }
    }
}

#[test]
fn no_two_dots_touch_and_a_herd_of_50_shows_50() {
    let folder = Folder::empty();
    for (level, herd) in [(5, "grazing"), (6, "alarmed"), (7, "file"), (9, "bedded")] {
        let side_px = if level == 9 { 80 } else { 300 };
        let view = RenderedView::render(
            &folder,
            &format!(
                "elk-cow elk-calf elk-bull --level {level} --herd {herd} --size {side_px}x{side_px}"
            ),
        );
        let dots = islands(view.pixels(Json::is_null));
        assert!(
            dots.len() == 50 && dots.iter().all(|dot| dot.len() <= 2),
            "level {level}: {} dots",
            dots.len()
        );
        let animals = view.report["animals"].as_array().unwrap();
        let count = |subject: &str| {
            animals.iter().filter(|it| it["subject"] == subject && it["painter"] == "dot").count()
        };
        assert_eq!(["elk-cow", "elk-calf", "elk-bull"].map(count), [30, 13, 7]);
    }
}

#[test]
fn each_level_has_its_painter_for_any_figure() {
    let folder = with_plain_ground(Folder::example());
    let painter = |subject: &str, level: u32| {
        RenderedView::render(
            &folder,
            &format!("{subject} --count 3 --level {level} --size 400x400"),
        )
        .report["animals"][0]["painter"]
            .clone()
    };
    assert_eq!([1, 3, 5].map(|level| painter("elk", level)), ["render", "glyph", "dot"]);
    assert_eq!([1, 5].map(|level| painter("ball", level)), ["render", "dot"]);
}

#[test]
fn after_a_pan_over_10_000_chunks_the_cache_is_small_and_a_view_no_dearer() {
    let folder = with_plain_ground(Folder::empty());
    let mut meadow = TestMeadow::open(BINARY.as_ref(), &folder.root);
    let mut visit =
        |step: u32| meadow.visit([75.0 * f64::from(step) - 2000.0, 1200.0], 0, [1920, 1080]);
    let counts: Vec<usize> = (0..60).map(&mut visit).collect();
    assert!(
        counts.iter().sum::<usize>() > 10_000 && counts.iter().all(|count| *count <= counts[0]),
        "{counts:?}"
    );
    assert!(visit(59) == 0 && visit(58) < counts[59] / 2);
    assert!(meadow.cache_bytes() < 12_000_000);
}

#[test]
fn a_level_or_a_place_past_the_limits_and_a_broken_ground_are_refused() {
    let folder = with_plain_ground(Folder::example());
    for (flags, words) in [
        ("--level 10", "from 0 to 9"),
        ("--at 2e7,0", "10000000"),
        ("--at 0,nan", "place"),
        ("--count 999", "herd"),
        ("--ground moor", "`moor`"),
    ] {
        let refusal = folder.refusal(&format!("meadow ball {flags} -o view.png"));
        assert!(refusal["message"].to_string().contains(words), "{refusal}");
    }
    folder.edit(GROUND_SOURCE, "ink_turf", "ink_trf");
    assert!(folder.refusal("check")["message"].to_string().contains("`ink_turf`"));
    folder.edit("grounds/meadow.ron", "steps: 4", "steps: 400");
    assert_eq!(folder.refusal("meadow ball -o view.png")["line"], 1);
    assert!(!folder.path("view.png").exists());
}

#[test]
fn a_copy_of_the_ground_paints_the_same_until_it_is_edited() {
    let folder = Folder::empty();
    folder.ok("new moor --ground");
    let view = |ground: &str| {
        folder.picture(&format!(
            "meadow gnome --count 0 --size 64x64 --season spring --ground {ground}"
        ))
    };
    assert!(view("moor") == view("meadow"));
    folder.edit("grounds/moor.ron", "#8cbe50", "#be50a0");
    assert!(view("moor") != view("meadow"));
}

fn with_herd(herd: &str) -> Folder {
    let folder = with_plain_ground(Folder::example());
    folder.write("knobs/mouse.ron", format!("(version: 1, extends: \"ball\",\nherd: {herd})"));
    folder
}

#[test]
fn a_herd_keeps_the_spacing_of_its_first_subject() {
    let folder = with_herd("(apart_m: (grazing: (0.2, 0.4), file: (12, 15)))");
    for (flags, spacing_m) in [
        ("mouse --herd grazing", 0.2..=0.4),
        ("mouse ball --herd file", 12.0..=15.0),
        ("ball mouse --herd file", 3.0..=6.0),
        ("mouse --herd bedded", 2.0..=5.0),
    ] {
        let view =
            RenderedView::render(&folder, &format!("{flags} --count 12 --level 5 --size 300x100"));
        let place_m = |animal: &Json| serde_json::from_value(animal["at_m"].clone()).unwrap();
        let herd_m: Vec<DVec2> =
            view.report["animals"].as_array().unwrap().iter().map(place_m).collect();
        assert_eq!(herd_m.len(), 12);
        for own_m in &herd_m {
            let others_m = herd_m.iter().filter(|other_m| *other_m != own_m);
            let gap_m = others_m.map(|other_m| other_m.distance(*own_m)).fold(f64::MAX, f64::min);
            assert!(spacing_m.contains(&gap_m), "{flags}: {gap_m} m");
        }
    }
}

#[test]
fn a_bad_spacing_is_blamed_on_its_place() {
    for spacing in
        ["(5, 2)", "(0, 2)", "(-1, 2)", "(2, 51)", "(NaN, 2)", "(2, inf)", "3", "(1, 2, 3)"]
    {
        let error = with_herd(&format!("(apart_m: (file: {spacing}))")).refusal("knobs mouse");
        assert!(error["line"] == 2 && error["column"] == 24, "{error}");
        assert!(error["message"].as_str().unwrap().contains("from 0.01 to 50"), "{error}");
    }
    let error = with_herd("(apart_m: (beded: (1, 2)))").refusal("knobs mouse");
    assert!(error["message"].as_str().unwrap().contains("Did you mean `bedded`?"), "{error}");
}

#[test]
fn a_winter_broadleaf_is_as_bare_on_level_3_as_on_level_2() {
    let folder = Folder::example();
    let leafy_share = |level: u32| {
        let side_px = 640 >> (level - 2);
        let flags = format!(
            "--season winter --count 0 --at -30,-20 --level {level} --size {side_px}x{side_px}"
        );
        let view = RenderedView::render(&folder, &format!("ball {flags}"));
        let palette = view.report["palette"].as_array().unwrap().iter();
        let is_leaf = |name: &str| name.starts_with("leaf_oak") || name.starts_with("leaf_aspen");
        let leaves = palette.filter(|it| it["name"].as_str().is_some_and(is_leaf));
        let leaves = HashSet::<_>::from_iter(leaves.map(|it| it["color"].as_str().unwrap()));
        let hex = |it: &image::Rgba<u8>| format!("#{:02x}{:02x}{:02x}", it[0], it[1], it[2]);
        let count = view.picture.pixels().filter(|it| leaves.contains(&*hex(it))).count();
        count as f32 / (side_px * side_px) as f32
    };
    let [near, far] = [2, 3].map(leafy_share);
    assert!(near > 0.01 && (0.7..1.4).contains(&(far / near)), "{near} {far}");
}
