//! Palettes, as Aseprite, GIMP and Lospec save them.

use crate::support::{Folder, repository};

const COLORS: [[u8; 3]; 3] = [[26, 28, 44], [177, 62, 83], [239, 125, 87]];
const EXPORT: &str = "export sprites ball --px 16 --facings 1 --frames 1 --outline";

/// Returns a file with the older kind of palette, which Aseprite writes for opaque colours.
fn aseprite() -> Vec<u8> {
    std::fs::read(repository("tests/fixtures/v1/palettes/dusk.aseprite")).unwrap()
}

fn adobe_swatches() -> Vec<u8> {
    std::fs::read(repository("tests/fixtures/v1/palettes/dusk.ase")).unwrap()
}

/// Returns a RIFF palette in which a chunk of odd length comes before the colours.
fn riff() -> Vec<u8> {
    let head = b"RIFF\x28\0\0\0PAL note\x03\0\0\0abc\0data\x10\0\0\0\0\x03\x03\0";
    let entries = COLORS.iter().flat_map(|&[red, green, blue]| [red, green, blue, 0]);
    head.iter().copied().chain(entries).collect()
}

#[test]
fn a_vga_tables_six_bit_levels_reach_white() {
    let folder = Folder::example();
    folder.write("vga.pal", [[0, 0, 0], [63, 63, 63], [63, 21, 0], [0, 0, 0]].repeat(64).concat());
    folder.ok(&format!("{EXPORT} --palette vga.pal -o s.png"));
    let palette = folder.read("s.gpl");
    assert!(palette.contains("255 255 255") && palette.contains("255  85   0"), "{palette}");
}

#[test]
fn every_format_gives_the_same_sheet_in_those_colours_alone() {
    let folder = Folder::example();
    let mut table = COLORS.as_flattened().to_vec();
    table.resize(768, 0);
    table.extend([0, 3, 255, 255]);
    let mut keyed = [&[255, 0, 255], COLORS.as_flattened()].concat();
    keyed.resize(768, 0);
    keyed.extend([0, 4, 0, 0]);
    let forms: [(&str, Vec<u8>); 16] = [
        ("keyed.act", keyed),
        ("alpha.hex", b"ff00ff00\n1a1c2cff\n#B13E53FF\nef7d57ff\n".into()),
        ("bare.txt", b"00ff00ff\nFF1a1c2c\nFFb13e53\n#ef7d57ff\n".into()),
        ("paint.hex", b"; Paint.NET Palette File\nFF1a1c2c\nFFb13e53\nFFef7d57\n".into()),
        ("windows.pal", riff()),
        ("bare.pal", COLORS.as_flattened().into()),
        ("gimp.gpl", b"GIMP Palette\nName: Caf\xe9\nColumns: 0\n#\n 26  28  44\tUntitled\n177  62  83\t0 red: 1\n239 125  87".into()),
        ("lospec.gpl", b"GIMP Palette\r\n#Palette Name: Dusk\r\n#Colors: 3\r\n26\t28\t44\t1a1c2c\r\n177\t62\t83\t000000\r\n239\t125\t87\tef7d57\r\n".into()),
        ("aseprite.gpl", b"GIMP Palette\nChannels: RGBA\n#\n  0   0   0   0\tUntitled\n 26  28  44 255\tUntitled\n177  62  83 255\tUntitled\n239 125  87 255\tUntitled\n".into()),
        ("lospec.hex", b"\xef\xbb\xbf1a1c2c\r\nB13E53\r\n#ef7d57\r\n\r\n".into()),
        ("lospec.pal", b"JASC-PAL\r\n0100\r\n3\r\n26 28 44\r\n177 62 83\r\n239 125 87\r\n".into()),
        ("lospec.txt", b";paint.net Palette File\n;Colors: 3\nFF1a1c2c\nFFb13e53\nFFef7d57\n".into()),
        ("lospec.ase", adobe_swatches()),
        ("aseprite.ase", aseprite()),
        ("aseprite.aseprite", aseprite()),
        ("aseprite.act", table),
    ];
    forms.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    let strip = image::RgbImage::from_fn(24, 8, |x, _| image::Rgb(COLORS[x as usize / 8]));
    strip.save(folder.path("lospec.png")).unwrap();
    folder.ok(&format!("{EXPORT} --palette lospec.png -o first.png"));
    let first = folder.png("first.png");
    let used = first.pixels().filter(|it| it[3] > 0).map(|it| [it[0], it[1], it[2]]);
    assert!(std::collections::BTreeSet::from_iter(used).into_iter().eq(COLORS));
    for name in forms.iter().map(|it| it.0).chain(["first.gpl"]) {
        folder.ok(&format!("{EXPORT} --palette {name} -o again.png"));
        let [a, b] = ["first.png", "again.png"].map(|it| std::fs::read(folder.path(it)).unwrap());
        assert!(a == b, "{name}");
    }
}

#[test]
fn a_sheets_own_palette_is_kept_once_it_has_been_edited() {
    let folder = Folder::example();
    for _ in 0..2 {
        folder.ok(&format!("{EXPORT} -o s.png"));
    }
    assert!(!folder.path("s.gpl.bak").exists());
    let edited = folder.read("s.gpl") + "255   0 255\tmy pink\n";
    folder.write("s.gpl", &edited);
    folder.ok(&format!("{EXPORT} -o s.png"));
    assert_eq!(folder.read("s.gpl.bak"), edited);
}

#[test]
fn a_bad_palette_is_refused_with_its_place_and_none_is_written_over() {
    let folder = Folder::example();
    let cases: [(&str, &[u8], Option<u32>, &str); 11] = [
        ("g.pal", &riff()[..40], None, "damaged"),
        ("h.pal", b"\0\x01\x02\x03", None, "not read"),
        ("i.aco", b"\0\x01\0\x01\0\0", None, "not read"),
        ("j.hex", b"ff1a1c2c\nffb13e53\nffef7d57\n", None, "`aarrggbb`"),
        ("k.txt", b"1a1c2cff\nb13e53ff\nef7d57ff\n", None, "`rrggbbaa`"),
        ("a.gpl", b"GIMP Palette\n#\n1 2 3\n300 2 3\n", Some(4), "0 to 255"),
        ("b.gpl", b"GIMP Palette\n#\n", None, "no colours"),
        ("c.hex", "112233\nré12345\n".as_bytes(), Some(2), "such as"),
        ("d.ase", &aseprite()[..140], None, "damaged"),
        ("e.ase", &adobe_swatches()[..30], None, "damaged"),
        ("f.act", b"abc", None, "damaged"),
    ];
    for (name, bytes, line, words) in cases {
        folder.write(name, bytes);
        let refusal = folder.refusal(&format!("{EXPORT} --palette {name} -o s.png"));
        assert!(refusal["file"] == name && refusal["line"] == serde_json::json!(line), "{refusal}");
        assert!(refusal["message"].to_string().contains(words), "{refusal}");
    }
    folder.write("mine.gpl", "GIMP Palette\n1 2 3\n");
    folder.refusal(&format!("{EXPORT} --palette mine.gpl -o mine.png"));
    image::RgbImage::new(1, 1).save(folder.path("strip.png")).unwrap();
    folder.refusal(&format!("{EXPORT} --palette strip.png -o strip.png"));
    assert!(folder.read("mine.gpl").ends_with("3\n") && folder.png("strip.png").width() == 1);
}
