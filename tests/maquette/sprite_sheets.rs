//! Sprite sheets, read back as a game would.

use std::collections::HashSet;
use std::fs;

use image::GenericImageView;
use serde_json::{Value as Json, json};

use crate::support::{Folder, number, repository};

const EXPORT_ELK: &str =
    "export sprites elk-cow --px 12 --facings 2 --frames 4 --each pose=walk,trot";

fn whole(json: &Json) -> u32 {
    number(json) as u32
}

#[test]
fn a_sheet_is_indexed_repeatable_and_can_be_cut_apart_from_its_json_alone() {
    let folder = Folder::empty();
    assert_eq!(folder.json(&format!("{EXPORT_ELK} --godot -o a/elk.png"))["programs"], 1);
    folder.ok(&format!("{EXPORT_ELK} --godot -o b/elk.png"));
    for file in ["elk.png", "elk.json", "elk.gpl", "elk.tres"] {
        let [a, b] = ["a", "b"].map(|it| fs::read(folder.path(it).join(file)).unwrap());
        assert!(a == b, "{file}");
    }
    const COLOR_TYPE_AT: usize = 25;
    assert_eq!(fs::read(folder.path("a/elk.png")).unwrap()[COLOR_TYPE_AT], 3);

    let json: Json = serde_json::from_str(&folder.read("a/elk.json")).unwrap();
    let (meta, frames) = (&json["meta"], json["frames"].as_array().unwrap());
    let sheet = folder.png(&format!("a/{}", meta["image"].as_str().unwrap()));
    assert_eq!(
        (&meta["size"], &meta["scale"]),
        (&json!({"w": sheet.width(), "h": sheet.height()}), &json!("1"))
    );
    let palette = folder.read("a/elk.gpl");
    let color = |line: &str| {
        line.split_whitespace().take(3).map(|it| it.parse::<u8>().unwrap()).collect::<Vec<_>>()
    };
    let palette: HashSet<_> = palette.lines().skip(5).map(color).collect();
    assert!(sheet.pixels().all(|it| it[3] == 0 || (it[3] == 255 && palette.contains(&it.0[..3]))));

    let tags = meta["frameTags"].as_array().unwrap();
    assert_eq!(
        tags.iter().map(|it| it["name"].clone()).collect::<Vec<_>>(),
        ["walk_e", "walk_w", "trot_e", "trot_w"]
    );
    assert_eq!(folder.read("a/elk.tres").matches("[sub_resource").count(), frames.len());
    let pivot = &meta["slices"][0]["keys"][0]["pivot"];
    let mut cow = folder.model("elk-cow");
    for tag in tags {
        let (pose, facing) = tag["name"].as_str().unwrap().split_once('_').unwrap();
        cow.set("pose", pose);
        let own = &frames[whole(&tag["from"]) as usize..=whole(&tag["to"]) as usize];
        let cycle_ms: u32 = own.iter().map(|it| whole(&it["duration"])).sum();
        assert_eq!(cycle_ms, (1000.0 * cow.number("cycle_s")).round() as u32);
        for (index, frame) in own.iter().enumerate() {
            assert_eq!(
                (&frame["sourceSize"], &frame["trimmed"]),
                (&frames[0]["sourceSize"], &json!(false))
            );
            let [x, y, width, height] = ["x", "y", "w", "h"].map(|key| whole(&frame["frame"][key]));
            cow.phase = index as f32 / 4.0;
            let (_, feet, alone) = cow.sprite(12, if facing == "e" { 76.0 } else { -76.0 });
            let opaque = |picture: &image::RgbaImage, feet: [i32; 2]| -> HashSet<[i32; 2]> {
                let pixels = picture.enumerate_pixels().filter(|it| it.2[3] > 0);
                pixels.map(|(x, y, _)| [x as i32 - feet[0], y as i32 - feet[1]]).collect()
            };
            let cut = sheet.view(x, y, width, height).to_image();
            assert_eq!(
                opaque(&cut, ["x", "y"].map(|key| whole(&pivot[key]) as i32)),
                opaque(&alone, feet.into())
            );
        }
    }
}

/// Fails if opaque pixels of two cells touch, even at a corner.
#[track_caller]
fn assert_apart(size_px: [u32; 2], cell_px: [u32; 2], is_opaque: impl Fn(u32, u32) -> bool) {
    let cell = |x: u32, y: u32| is_opaque(x, y).then_some([x / cell_px[0], y / cell_px[1]]);
    for (x, y) in (1..size_px[0]).flat_map(|x| (1..size_px[1]).map(move |y| (x, y))) {
        let square = [cell(x - 1, y - 1), cell(x, y - 1), cell(x - 1, y), cell(x, y)];
        assert!(HashSet::<_>::from_iter(square.into_iter().flatten()).len() < 2, "at {x}, {y}");
    }
}

#[test]
fn a_clear_pixel_lies_between_any_two_sprites_and_the_cells_still_make_a_grid() {
    let folder = Folder::example();
    let line = "export sprites ball --px 12 --pitch 0 --facings 3";
    for flags in ["", "--outline --godot", "--pass normals --phaser", "--cell 13x13", "big-ball"] {
        let folder = Folder::example();
        let made = folder.json(&format!("{line} --frames 2 {flags} -o s.png"));
        let (sheet, cell_px) = (folder.png("s.png"), [0, 1].map(|it| whole(&made["cell_px"][it])));
        assert_apart(sheet.dimensions().into(), cell_px, |x, y| sheet.get_pixel(x, y)[3] > 0);
        let [width, height] = cell_px;
        let frames = read_json(&folder, "s.json")["frames"].as_array().unwrap().clone();
        assert_eq!(sheet.dimensions(), (2 * width, frames.len() as u32 / 2 * height));
        assert_eq!(frames[3]["frame"], json!({"x": width, "y": height, "w": width, "h": height}));
        if flags.contains("--godot") {
            let region = format!("Rect2({width}, {height}, {width}, {height})");
            assert!(folder.read("s.tres").contains(&region));
        }
    }
    folder.ok(&format!("{line} --frames 1 -o s.gif"));
    let mut gif = gif::Decoder::new(fs::File::open(folder.path("s.gif")).unwrap()).unwrap();
    let frame = gif.read_next_frame().unwrap().unwrap();
    let [width, height] = [frame.width, frame.height].map(u32::from);
    let is_opaque = |x, y| frame.buffer[(y * width + x) as usize] > 0;
    assert_apart([width, height], [width / 3, height], is_opaque);
    let refusal = folder.refusal(&format!("{line} --cell 12x12 -o s.png"));
    assert!(refusal["message"].to_string().contains("a cell of 13x13"), "{refusal}");
}

#[test]
fn a_gif_loops_through_the_cycle() {
    let folder = Folder::from_fixture("v1");
    folder.ok("export sprites worm --px 16 --facings 1 --frames 5 -o worm.gif");
    let file = fs::File::open(folder.path("worm.gif")).unwrap();
    let frames: Vec<_> = gif::Decoder::new(file).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!(frames.iter().map(|it| it.delay).collect::<Vec<_>>(), [40; 5]);
    assert!(frames.windows(2).all(|pair| pair[0].buffer != pair[1].buffer));
}

#[test]
fn pixels_a_metre_keep_different_figures_at_one_scale() {
    let folder = Folder::example();
    for (subject, height_px) in [("ball", 20), ("ball --set radius=0.25", 10)] {
        let sheet = folder.json(&format!(
            "export sprites {subject} --px-per-m 20 --facings 1 --frames 1 --pitch 0 -o s.png"
        ));
        assert_eq!(sheet["cell_px"], json!([height_px, height_px]));
    }
}

#[test]
fn a_sheet_that_cannot_be_made_is_refused_and_leaves_no_file() {
    let folder = Folder::example();
    fs::create_dir(folder.path("taken.png")).unwrap();
    let cases = [
        ("--px 500 --facings 16 --frames 200 -o s.png", "cannot be made"),
        ("--px-per-m 9000 --facings 1 --frames 1 -o s.png", "limit of 512"),
        ("--each pattern=plain,dotted -o s.png", "striped"),
        ("-o s.bmp", ".png"),
        ("--px 8 -o taken.png", "cannot be written"),
    ];
    for (flags, words) in cases {
        let refusal = folder.refusal(&format!("export sprites ball {flags}"));
        assert!(refusal["message"].to_string().contains(words), "{refusal}");
    }
    assert!(
        ["s.png", "s.json", "taken.json", "taken.gpl"].iter().all(|it| !folder.path(it).exists())
    );
}

fn read_json(folder: &Folder, file: &str) -> Json {
    serde_json::from_str(&folder.read(file)).unwrap()
}

#[test]
fn phaser_loads_a_numbered_sheet_and_plays_every_frame() {
    let folder = Folder::from_fixture("v1");
    folder.ok("export sprites worm --px 16 --frames 5 --phaser -o worm.png");
    let mut node = std::process::Command::new("node");
    node.arg(repository("tests/validator/phaser.mjs"))
        .args(["worm.png", "worm.json"].map(|it| folder.path(it)));
    let output = node.output().expect("node: install it, or run scripts/test");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let played: Vec<Json> = serde_json::from_slice(&output.stdout).unwrap();
    let json = read_json(&folder, "worm.json");
    let rows = json["frames"].as_array().unwrap().chunks(5).zip(["worm_e", "worm_w"]);
    let wanted = rows.map(|(frames, name)| {
        json!({"name": name, "duration_ms": 2000, "rects": Json::from_iter(frames.iter().map(|it| it["frame"].clone()))})
    });
    assert_eq!(played, Vec::from_iter(wanted));
    folder.ok("export sprites worm --px 16 --frames 5 -o worm.png");
    assert_eq!(read_json(&folder, "worm.json")["frames"][6]["filename"], "worm_w_1");
}

#[test]
fn a_gif_of_more_frames_than_it_can_show_still_keeps_time() {
    let folder = Folder::from_fixture("v1");
    folder.ok("export sprites worm --px 6 --facings 1 --frames 170 -o worm.gif");
    let file = fs::File::open(folder.path("worm.gif")).unwrap();
    let delays =
        Vec::from_iter(gif::Decoder::new(file).unwrap().into_iter().map(|it| it.unwrap().delay));
    assert!(
        delays.iter().sum::<u16>() == 200 && delays.iter().all(|it| (2..=4).contains(it)),
        "{delays:?}"
    );
}

#[test]
fn a_still_figures_frames_are_said_to_be_alike_and_a_fall_plays_once_to_its_end() {
    let folder = Folder::example();
    assert!(
        folder.ok("export sprites ball --px 8 -o s.png").messages.contains("8 frames are alike")
    );
    assert_eq!(
        folder.json("export sprites ball --px 8 --frames 1 -o s.png")["diagnostics"],
        json!([])
    );
    let fall =
        folder.json("export sprites orc --px 8 --frames 2 --each pose=walk,fall --godot -o s.png");
    assert_eq!(fall["diagnostics"], json!([]));
    let tags = &read_json(&folder, "s.json")["meta"]["frameTags"];
    assert_eq!(
        [&tags[0]["name"], &tags[0]["repeat"], &tags[2]["repeat"]],
        [&json!("walk_e"), &Json::Null, &json!("1")]
    );
    assert_eq!(folder.read("s.tres").matches("\"loop\": false").count(), 2);
    let [width, height] = [0, 1].map(|axis| whole(&fall["cell_px"][axis]));
    let top = |frame| {
        folder
            .png("s.png")
            .view(frame * width, 2 * height, width, height)
            .pixels()
            .position(|it| it.2[3] > 0)
            .unwrap() as u32
            / width
    };
    assert!(top(1) >= top(0) + 3);
}

#[test]
fn normals_match_the_sheet_pixel_for_pixel_and_point_outward() {
    let folder = Folder::example();
    let line = "export sprites ball --px 24 --frames 1 --outline";
    let colors = folder.picture(line);
    let made = folder.json(&format!("{line} --pass normals -o n.png"));
    assert_eq!((&made["files"], &made["diagnostics"]), (&json!(["n.png", "n.json"]), &json!([])));
    let normals = folder.png("n.png");
    assert!(normals.pixels().map(|it| it[3]).eq(colors.pixels().map(|it| it[3])));
    for top in [1, 28] {
        for (x, y, pixel) in normals.view(5, top + 4, 18, 18).pixels().filter(|it| it.2[3] > 0) {
            let wanted = glam::Vec2::new(x as f32 - 8.5, 8.5 - y as f32) / 12.0;
            let found = glam::Vec2::from([0, 1].map(|axis| f32::from(pixel[axis]) / 127.5 - 1.0));
            assert!(wanted.length() > 0.9 || found.distance(wanted) < 0.1, "{found} for {wanted}");
        }
    }
    assert!(
        folder
            .ok(&format!("{line} --pass clay -o c.png"))
            .messages
            .contains("`--pass` does nothing")
    );
    assert!(
        folder.refusal(&format!("{line} --pass normals -o n.gif"))["message"]
            .to_string()
            .contains(".png")
    );
}

#[test]
fn an_outline_goes_all_round_and_a_fixed_cell_has_a_fixed_pivot() {
    let folder = Folder::example();
    let line = "export sprites ball --facings 1 --frames 1 --cell 32x40";
    let [bare, outlined] =
        ["", "--outline"].map(|flag| folder.picture(&format!("{line} --px 16 {flag}")));
    assert_eq!(outlined.dimensions(), (32, 40));
    for (x, y, pixel) in outlined.enumerate_pixels() {
        let sides = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
        let touches =
            sides.iter().any(|&(x, y)| bare.get_pixel_checked(x, y).is_some_and(|it| it[3] > 0));
        match (bare.get_pixel(x, y), touches) {
            (own, true) if own[3] == 0 => {
                assert!(pixel[3] == 255 && pixel.0[..3].iter().all(|it| *it < 40))
            }
            (own, _) => assert_eq!(pixel, own),
        }
    }
    for px in [8, 28] {
        assert_eq!(folder.json(&format!("{line} --px {px} -o s.png"))["pivot_px"], json!([16, 35]));
    }
    assert!(
        folder.refusal(&format!("{line} --px 36 -o s.png"))["message"]
            .to_string()
            .contains("need a cell of 36x")
    );
}

#[test]
fn many_subjects_share_one_sheet_one_cell_and_255_colours() {
    let folder = Folder::example();
    for index in 0..80 {
        let coat = format!(
            "#{:02x}{:02x}{:02x}",
            60 + index % 4 * 60,
            40 + index / 4 % 5 * 45,
            40 + index / 20 * 65
        );
        folder.write(
            &format!("sessions/b{index}.ron"),
            format!("(version: 1, figure: \"ball\", knobs: {{\"coat\": \"{coat}\"}})"),
        );
    }
    let names = Vec::from_iter((0..80).map(|index| format!("b{index}"))).join(" ");
    let flags = "--px 12 --facings 1 --frames 1";
    let made = folder.json(&format!("export sprites {names} {flags} -o all.png"));
    assert!(
        made["programs"] == 1
            && made["diagnostics"][0]["message"].to_string().contains("to leave 255"),
        "{made}"
    );
    assert_eq!(read_json(&folder, "all.json")["meta"]["frameTags"][79]["name"], "b79_ball_e");
    let (all, alone) =
        (folder.png("all.png"), folder.picture(&format!("export sprites b79 {flags}")));
    let last = all.view(1, all.height() - alone.height(), alone.width(), alone.height()).to_image();
    assert!(last.iter().zip(alone.iter()).all(|(a, b)| a.abs_diff(*b) < 24));
}
