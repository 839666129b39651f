//! Sprite sheets, read back as a game would.

use std::collections::HashSet;
use std::fs;

use image::GenericImageView;
use serde_json::{Value as Json, json};

use crate::support::{Folder, number};

const HERD: &str = "export sprites elk-cow --px 12 --facings 2 --frames 4 --each pose=walk,trot";

fn whole(json: &Json) -> u32 {
    number(json) as u32
}

#[test]
fn a_sheet_is_indexed_repeatable_and_can_be_cut_apart_from_its_json_alone() {
    let folder = Folder::empty();
    assert_eq!(folder.json(&format!("{HERD} --godot -o a/elk.png"))["programs"], 1);
    folder.ok(&format!("{HERD} --godot -o b/elk.png"));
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
        line.split_whitespace().take(3).map(|it| it.parse().unwrap()).collect::<Vec<u8>>()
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
            let inked = |picture: &image::RgbaImage, feet: [i32; 2]| -> HashSet<[i32; 2]> {
                let pixels = picture.enumerate_pixels().filter(|it| it.2[3] > 0);
                pixels.map(|(x, y, _)| [x as i32 - feet[0], y as i32 - feet[1]]).collect()
            };
            let cut = sheet.view(x, y, width, height).to_image();
            assert_eq!(
                inked(&cut, ["x", "y"].map(|key| whole(&pivot[key]) as i32)),
                inked(&alone, feet.into())
            );
        }
    }
}

#[test]
fn a_gif_loops_through_the_cycle() {
    let folder = Folder::of_fixture("v1");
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
