//! Tests the layout and the text of the sheets that `board` and `compare` write.

use image::RgbaImage;
use serde_json::Value as Json;

use crate::support::pictures::alike;
use crate::support::{Folder, number};

fn cut(sheet: &RgbaImage, rect: &Json) -> RgbaImage {
    let [x, y, width, height] = [0, 1, 2, 3].map(|index| number(&rect[index]) as u32);
    image::imageops::crop_imm(sheet, x, y, width, height).to_image()
}

#[test]
fn the_elks_comparison_is_a_landscape_page_with_true_cells_and_both_curves() {
    let folder = Folder::empty();
    let humped = "back_line=[(-0.615,0.78),(-0.4,0.95),(0.1,1.1),(0.475,0.74)]";
    let report =
        folder.json(&format!("compare elk-cow --set {humped} --distances 5,12 -o sheet.png"));
    let sheet = folder.png("sheet.png");
    assert!((1.2..2.2).contains(&(f64::from(sheet.width()) / f64::from(sheet.height()))));

    let mut rest = sheet.clone();
    for rects in report["rects"].as_array().unwrap() {
        let [x, y, width, height] =
            [0, 1, 2, 3].map(|index| number(&rects["difference"][index]) as u32);
        image::imageops::replace(&mut rest, &RgbaImage::new(width, height), x.into(), y.into());
    }
    let is_pink = |pixel: &&image::Rgba<u8>| pixel[0] > 230 && pixel[1] < 90 && pixel[2] > 130;
    let is_green = |pixel: &&image::Rgba<u8>| pixel[0] < 90 && pixel[1] > 200;
    assert!(
        rest.pixels().filter(is_pink).count() > 150 && rest.pixels().filter(is_green).count() > 150
    );

    let board = folder.json("board elk-cow --distances 12 -o board.png");
    let cell = cut(&folder.png("board.png"), &board["cells"][0]["rect"]);
    let alone = folder.picture("render elk-cow --distance 12");
    assert_eq!(cell.dimensions(), alone.dimensions());
    assert!(
        alone.pixels().zip(cell.pixels()).all(|(alone, cell)| alone[3] < 255 || alike(alone, cell))
    );
}

#[test]
fn a_takes_name_is_printed_whole_in_any_script() {
    let folder = Folder::example();
    folder.ok("save ball --pin -o plain.ron");
    let sheet_of = |take: &str| {
        folder.write(
            "named.ron",
            folder.read("plain.ron").replace("\"before\"", &format!("{take:?}")),
        );
        let line =
            format!("board named.ron@{} --distances 12 -o sheet.png", take.replace(' ', "~"));
        assert_eq!(folder.json(&line)["diagnostics"], serde_json::json!([]));
        folder.png("sheet.png")
    };
    assert!(sheet_of("hat 1/2") != sheet_of("cap 1/2"));
    assert!(sheet_of("帽子") != sheet_of("小人"));
}
