//! Figures are judged in a game: through its camera, on its backdrops, and in its swatches' colours.

use image::{Rgb, RgbImage, RgbaImage};
use serde_json::{Value as Json, json};

use crate::support::{Folder, number, placed};

const FOREST: &str = "games/forest.ron";

fn cells(folder: &Folder, arguments: &str) -> Vec<Json> {
    folder.json(&format!("board {arguments} -o board.png"))["cells"].as_array().unwrap().clone()
}

/// Cuts a cell out of the last board.
fn cell_picture(folder: &Folder, cell: &Json) -> RgbaImage {
    let [x, y, width, height] = [0, 1, 2, 3].map(|it| number(&cell["rect"][it]) as u32);
    image::imageops::crop_imm(&folder.png("board.png"), x, y, width, height).to_image()
}

fn write_plain(folder: &Folder, file: &str, color: [u8; 3]) {
    RgbImage::from_pixel(32, 32, Rgb(color)).save(folder.path(file)).unwrap();
}

#[test]
fn a_game_decides_the_camera_and_the_light_and_a_flag_wins_over_it() {
    let folder = Folder::in_game();
    let [near, far] = &cells(&folder, "ball --game forest")[..] else { panic!("two cells") };
    assert_eq!([near, far].map(|it| number(&it["distance_m"])), [8.0, 14.0]);
    // A ball 1 m across, in a view 800 px high with a field of 45°.
    let wanted_px = 400.0 / 22.5f64.to_radians().tan() / 8.0;
    assert!((number(&near["figure_px"][1]) - wanted_px).abs() < 3.0, "{near}");
    assert_eq!(cells(&folder, "ball --game forest --distances 20").len(), 1);

    let striped = "ball --set pattern=striped";
    for command in ["render SUBJECT --size 64x64", "sprite SUBJECT --px 24"] {
        let picture = |flags: &str| {
            folder.picture(&format!("{} {flags}", command.replace("SUBJECT", striped)))
        };
        let in_game = picture("--game forest");
        assert!(in_game == picture("--pitch 50 --light dusk"), "{command}");
        assert!(in_game != picture(""), "{command}");
        assert!(picture("--game forest --pitch 10") == picture("--pitch 10 --light dusk"));
    }
}

#[test]
fn every_built_in_game_shows_a_figure_without_a_warning() {
    let folder = Folder::example();
    for game in ["first-person", "top-down", "side-on", "handheld"] {
        let board = folder.json(&format!("board ball --game {game} --teams -o board.png"));
        assert_eq!(board["diagnostics"], json!([]), "{game}");
        assert!(board["cells"].as_array().unwrap().len() >= 4, "{game}");
    }
}

#[test]
fn a_backdrop_is_shown_pixel_for_pixel_with_the_figures_shadow_on_it() {
    let folder = Folder::in_game();
    let checks = |x: u32, y: u32| Rgb(if (x + y).is_multiple_of(2) { [200; 3] } else { [220; 3] });
    RgbImage::from_fn(600, 600, checks).save(folder.path("checks.png")).unwrap();
    let cell = &cells(&folder, "ball --game forest --backdrop checks.png")[0];
    let picture = cell_picture(&folder, cell);
    let mut corner = [(1, 1), (2, 1)].map(|(x, y)| picture.get_pixel(x, y)[0]);
    corner.sort_unstable();
    assert_eq!(corner, [200, 220]);
    let shaded = picture.pixels().filter(|it| it[0] < 180 && it[0].abs_diff(it[2]) < 25).count();
    assert!(shaded > 300, "{shaded} pixels are in shadow");

    for command in ["compare big-ball", "study ball --distances 14"] {
        let sheet = folder.picture(&format!("{command} --game forest --backdrop checks.png"));
        let pairs = sheet.as_raw().windows(8).step_by(4);
        let checked = pairs.filter(|it| it[..3] == [200; 3] && it[4..7] == [220; 3]).count();
        assert!(checked > 1000, "{command}: {checked}");
    }
}

#[test]
fn the_outline_is_lost_on_its_own_colour_and_the_worst_backdrop_counts() {
    let folder = Folder::example();
    let lost = |flags: &str| {
        let cell = cells(&folder, &format!("ball --pass color --distances 12 {flags}")).remove(0);
        (number(&cell["lost_outline"]), cell["backdrop"].clone())
    };
    assert_eq!(lost("--background #bc4a3c").0, 1.0);
    assert_eq!(lost("--background #ffffff").0, 0.0);

    let halves = |x, _| Rgb(if x < 200 { [0xbc, 0x4a, 0x3c] } else { [255; 3] });
    RgbImage::from_fn(400, 400, halves).save(folder.path("halves.png")).unwrap();
    write_plain(&folder, "snow.png", [255; 3]);
    let (share, backdrop) = lost("--backdrop snow.png --backdrop halves.png");
    assert!((0.45..0.6).contains(&share) && backdrop == "halves.png", "{share} on {backdrop}");

    // This green is the ball's red to a player with no green cones.
    let on_green = "--background #56843a";
    assert_eq!(lost(on_green).0, 0.0);
    assert_eq!(lost(&format!("{on_green} --vision deutan")).0, 1.0);
}

#[test]
fn an_elk_on_dark_ground_loses_more_of_his_outline_than_a_gnome() {
    let cells = cells(&Folder::empty(), "elk-bull gnome --distances 12 --background #2a2018");
    let [elk, gnome] = [0, 1].map(|it| number(&cells[it]["lost_outline"]));
    assert!(elk > gnome + 0.1, "{elk} and {gnome}");
}

#[test]
fn a_vision_changes_the_figure_and_the_backdrop_alike() {
    let folder = Folder::example();
    write_plain(&folder, "green.png", [0, 255, 0]);
    let flags = "--set coat=#ff0000 --pass color --distances 12 --backdrop green.png";
    for (vision, red, green) in [
        ("protan", [0x6d, 0x5f, 0], [0xff, 0xe5, 0]),
        ("deutan", [0xa3, 0x90, 0], [0xef, 0xd6, 0x3a]),
        ("tritan", [0xff, 0, 0x0f], [0, 0xf7, 0xd9]),
        ("grey", [0x7f; 3], [0xdc; 3]),
    ] {
        let cell = &cells(&folder, &format!("ball {flags} --vision {vision}"))[0];
        let picture = cell_picture(&folder, cell);
        let seen = [(picture.width() / 2, picture.height() / 2), (1, 1)];
        assert_eq!(seen.map(|(x, y)| picture.get_pixel(x, y).0[..3].to_vec()), [red, green]);
    }
}

#[test]
fn each_suggestion_mends_the_outline_by_as_much_as_it_says() {
    let folder = Folder::example();
    let flags = "ball --distances 12 --background #a84034";
    let board = folder.json(&format!("board {flags} --suggest -o board.png"));
    let suggestions = board["suggestions"].as_array().unwrap();
    assert!(suggestions.len() <= 3 && suggestions[0]["name"] == "coat", "{board}");
    for it in suggestions {
        let value = it["value"].to_string().replace('"', "");
        let taken =
            cells(&folder, &format!("{flags} --set {}={value}", it["name"].as_str().unwrap()));
        let (lost, promised) = (number(&taken[0]["lost_outline"]), number(&it["after"]));
        assert!(promised < number(&it["before"]) && (lost - promised).abs() < 0.03, "{it}: {lost}");
    }
}

#[test]
fn one_swatch_recolours_every_session_that_follows_it() {
    let folder = Folder::in_game();
    folder.ok("save marble --game forest --set coat=@team -o sessions/guard.ron");
    folder.ok("save scout --set coat=#00ff00 -o sessions/deserter.ron");
    folder.edit(FOREST, "#2050c0", "#123456");
    let coats = || ["scout", "guard", "deserter"].map(|it| folder.value(it, "coat"));
    assert_eq!(coats(), ["#123456", "#123456", "#00ff00"]);

    folder.edit(FOREST, r##""team": "#123456""##, r##""teem": "#123456""##);
    folder.edit(FOREST, r#"{ "team""#, r#"{ "teem""#);
    assert_eq!(coats()[1], "#2050c0");
    assert!(folder.ok("knobs guard").messages.contains("`coat` keeps its last colour"));
    let refusal = placed(&folder.refusal("knobs ball --game forest --set coat=@team"));
    assert!(refusal.contains("no swatch `team`") && refusal.contains("teem"), "{refusal}");
    assert!(placed(&folder.refusal("knobs ball --set coat=@team")).contains("no game is chosen"));
}

#[test]
fn a_sheet_has_rows_for_each_team() {
    let folder = Folder::in_game();
    let sheet = folder.picture("export sprites scout --facings 1");
    let half_px = sheet.height() / 2;
    let blue_over_red = [0, half_px].map(|top_px| {
        let row = sheet.enumerate_pixels().filter(|it| (top_px..top_px + half_px).contains(&it.1));
        row.filter(|it| it.2[3] > 0).map(|it| i32::from(it.2[2]) - i32::from(it.2[0])).sum::<i32>()
    });
    assert!(blue_over_red[0] > 0 && blue_over_red[1] < 0, "{blue_over_red:?}");
    let tags = folder.read("picture.json");
    assert!(tags.contains("scout_blue") && tags.contains("scout_orange"), "{tags}");
}

#[test]
fn a_session_keeps_its_own_settings_and_its_comments_beside_its_game() {
    let folder = Folder::in_game();
    folder.ok("save scout -o sessions/again.ron");
    let saved = folder.read("sessions/again.ron");
    for kept in [r#"game: "forest""#, "light: noon", "[3.0]", "(0.25, 0.0)", "Rounder?", "teams"] {
        assert!(saved.contains(kept), "{kept} in {saved}");
    }
    assert!(folder.picture("board again") != folder.picture("board again --game side-on"));
}

#[test]
fn a_broken_game_is_refused_at_its_place_and_a_session_opens_without_it() {
    for (old, new, line, cause) in [
        ("pitch_deg: 50", "pitch_deg: 500", 6, "pitch_deg"),
        ("pitch_deg: 50", "pitch: 50", 6, "pitch_deg"),
        ("field_deg: 45", "field_deg: NaN", 5, "field_deg"),
        ("[8, 14]", "[]", 7, "distances"),
        ("dusk", "dask", 8, "dusk"),
        ("floor.png", "flor.png", 10, "does not exist"),
        ("floor.png", "forest.ron", 10, "cannot be shown"),
        ("floor.png", "../comments.json", 10, "outside its folder"),
        ("floor.png", "/floor.png", 10, "outside its folder"),
        (r#""floor.png""#, &r#""floor.png","#.repeat(9), 10, "room for 8"),
        ("#2050c0", "blue-ish", 11, "colour"),
        (r#""blue": {}"#, r##""blue": { "tim": "#000000" }"##, 12, "no swatch `tim`"),
        (r#""blue""#, r#""orange""#, 12, "twice"),
        ("version: 1", "version: 2", 3, "newer"),
    ] {
        let folder = Folder::in_game();
        folder.edit(FOREST, old, new);
        let broken = folder.read(FOREST);
        let refusal = placed(&folder.refusal("knobs ball --game forest"));
        assert!(refusal.starts_with(&format!("forest.ron:{line}: ")), "{new}: {refusal}");
        assert!(refusal.contains(cause), "{new}: {refusal}");

        assert!(folder.ok("save scout -o sessions/scout.ron").messages.contains(cause), "{new}");
        let saved = folder.read("sessions/scout.ron");
        assert!(saved.contains(r#"game: "forest""#) && saved.contains(r#""coat": "team""#));
        assert_eq!(folder.read(FOREST), broken);
    }
    let folder = Folder::in_game();
    for (flags, cause) in [
        ("--game forrest", "`forest`"),
        ("--game ../games/forest", "cannot be a game's name"),
        ("--backdrop gone.png", "gone.png"),
        ("--backdrop comments.json", "comments.json"),
    ] {
        let refusal = placed(&folder.refusal(&format!("board ball {flags} -o board.png")));
        assert!(refusal.contains(cause) && !folder.path("board.png").exists(), "{refusal}");
    }
}
