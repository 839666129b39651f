//! Damages good files at random, and reads them. `MAQUETTE_FUZZ_ROUNDS` sets a longer run.

use std::fs;
use std::path::Path;

use crate::draft::Draft;
use crate::meadow::Ground;
use crate::program::{GlyphCanvas, Language, Mode, Plan, translate};
use crate::session::Session;
use crate::text::TextFile;
use crate::view::{Angles, Reference};
use crate::workbench::Workbench;

const WORDS: &str = "( ) [ ] { } \" ' , : ; . - # \\ /* */ // \n \r \0 é 💀 \u{feff} 0 -1 0.0 1e38 1e-45 1e999 NaN inf 4294967296 \
    -2147483648 None Some( true r#\" () [] {} \"\" <> array mq_ fn loop{} var const @ & * u f";

fn damaged(random: &mut fastrand::Rng, good: &[u8]) -> Vec<u8> {
    let words: Vec<&str> = WORDS.split(' ').collect();
    let mut bytes = good.to_vec();
    for _ in 0..random.u32(1..4) {
        let start = random.usize(..=bytes.len());
        let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'.';
        let before = bytes[..start].iter().rev().take_while(is_word).count();
        let word = start - before..start + bytes[start..].iter().take_while(is_word).count();
        let some = start..(start + random.usize(..30)).min(bytes.len());
        let (old, new) = match random.u32(..6) {
            0 => (some, Vec::new()),
            1 => (start..start, bytes[some].to_vec()),
            2 => (start..start, vec![random.u8(..)]),
            _ => (word, words[random.usize(..words.len())].into()),
        };
        bytes.splice(old, new);
    }
    bytes
}

fn rounds() -> u64 {
    std::env::var("MAQUETTE_FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap())
}

/// Calls `read` with one of the fixtures damaged, many times. Some must be read, and some refused.
fn fuzz(files: &[&str], mut read: impl FnMut(&Workbench, &[u8]) -> bool) {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1");
    let folder = tempfile::tempdir().unwrap();
    for room in
        ["knobs", "grounds", "sessions", "shaders/ball", "shaders/worm", "shaders/lawn", "palettes"]
    {
        fs::create_dir_all(folder.path().join(room)).unwrap();
        for entry in fixtures.join(room).read_dir().unwrap().flatten() {
            fs::copy(entry.path(), folder.path().join(room).join(entry.file_name())).unwrap();
        }
    }
    let (workbench, mut counts) = (Workbench::locate(Some(folder.path()), None), [0, 0]);
    for seed in 0..rounds() {
        let file = files[seed as usize % files.len()];
        let (path, good) = (folder.path().join(file), fs::read(fixtures.join(file)).unwrap());
        let bad = damaged(&mut fastrand::Rng::with_seed(seed), &good);
        fs::write(&path, &bad).unwrap();
        let was_read =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| read(&workbench, &bad)));
        let was_read = was_read
            .unwrap_or_else(|_| panic!("{file}, seed {seed}:\n{}", String::from_utf8_lossy(&bad)));
        counts[usize::from(was_read)] += 1;
        fs::write(&path, good).unwrap();
    }
    assert!(counts[0] > 0 && counts[1] > 0, "{counts:?}");
}

#[test]
fn a_damaged_knob_file_is_read_or_refused_with_its_place() {
    let files = ["knobs/ball.ron", "knobs/marble.ron", "knobs/worm.ron", "knobs/grub.ron"];
    fuzz(&files, |workbench, _| {
        let is_read = |name| match workbench.figure(name) {
            Ok(figure) => Plan::new(&Draft::new(&figure, &[].into()), Mode::Folded).is_ok(),
            Err(error) => error.place.map(|_| false).unwrap(),
        };
        ["marble", "grub"].map(is_read) == [true; 2]
    });
}

#[test]
fn a_damaged_session_is_refused_or_is_saved_again_as_it_was_read() {
    let files = ["sessions/everything.ron", "sessions/tall-worm.ron", "sessions/afield.ron"];
    fuzz(&files, |_, bytes| {
        let read = |text: &str| {
            Session::parse(&TextFile::new("session", text)).map(|opened| opened.session.to_ron())
        };
        let saved = read(&TextFile::decode("session", bytes).text);
        saved.inspect(|saved| assert_eq!(read(saved).as_ref(), Ok(saved))).is_ok()
    });
}

#[test]
fn comments_anywhere_in_a_session_outlast_a_save_and_change_no_value() {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/sessions/everything.ron");
    let read =
        |text: &str| Session::parse(&TextFile::new("session", text)).map(|it| it.session.to_ron());
    let clean = read(&fs::read_to_string(path).unwrap()).unwrap();
    let mut kept = 0;
    for seed in 0..rounds() {
        let (mut random, mut text) = (fastrand::Rng::with_seed(seed), clean.clone());
        let comments = ["// one \"\n", "/* two\n/* r#\" */ */", "// three */\n"];
        for comment in comments {
            let marks: Vec<_> = text.match_indices([',', ':', '(', ')', '[', '}', '\n']).collect();
            text.insert_str(marks[random.usize(..marks.len())].0 + 1, comment);
        }
        // Otherwise one of them lies in a string or in another, and is no comment.
        if read(&text).as_ref() == Ok(&clean) && comments.iter().all(|it| text.contains(it)) {
            let saved = crate::ron_comments::carry_over(&text, &clean);
            assert_eq!(read(&saved).as_ref(), Ok(&clean), "seed {seed}");
            assert!(comments.iter().all(|it| saved.matches(it.trim()).count() == 1), "seed {seed}");
            assert_eq!(
                crate::ron_comments::carry_over(&saved, &clean).len(),
                saved.len(),
                "seed {seed}"
            );
            kept += 1;
        }
    }
    assert!(kept > rounds() / 10, "{kept}");
}

#[test]
fn a_damaged_palette_is_read_or_refused() {
    for file in ["palettes/dusk.gpl", "palettes/dusk.ase", "palettes/dusk.aseprite"] {
        fuzz(&[file], |workbench, _| {
            crate::pixel::palette_file::read(&workbench.root().join(file)).is_ok()
        });
    }
}

#[test]
fn a_damaged_ground_is_read_or_refused() {
    fuzz(&["grounds/lawn.ron"], |workbench, _| {
        let swatches =
            |ground: Ground| ground.swatches(crate::view::Season::Winter, Default::default());
        Ground::load(workbench, "lawn").map(swatches).is_ok_and(|swatches| !swatches.is_empty())
    });
}

#[test]
fn a_damaged_source_is_refused_or_runs_and_translates() {
    fuzz(&["shaders/worm/worm.wgsl", "shaders/worm/glyph.wgsl"], |workbench, _| {
        let run = || {
            let draft = Draft::new(&workbench.figure("grub")?, &[].into());
            let plan = Plan::new(&draft, Mode::Folded)?;
            let program = plan.compile()?;
            let layout = program.lay_out(&draft, 0.3)?;
            let angles = Angles { yaw_deg: 76.0, pitch_deg: 8.0 };
            let (phase, is_dot, is_over_render) = (0.3, false, false);
            let canvas =
                GlyphCanvas { angles, phase, size_px: 6, px_per_m: 6.0, is_dot, is_over_render };
            program.glyph(&draft, layout.as_ref(), &canvas)?;
            translate(plan.standalone(&program, 0.3, layout.as_ref())?, "", Language::Glsl)
        };
        run().is_ok()
    });
}

#[test]
fn a_photo_opens_whatever_has_happened_to_its_colour_profile() {
    use image::ImageEncoder;
    use moxcms::ColorProfile;
    let good = [ColorProfile::new_display_p3(), ColorProfile::new_gray_with_gamma(2.2)];
    let mut counts = [0, 0];
    for seed in 0..rounds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut profile, mut file) = (good[seed as usize % 2].encode().unwrap(), Vec::new());
        for _ in 0..4 {
            let at = random.usize(..profile.len());
            profile[at] = random.u8(..);
        }
        let mut encoder = image::codecs::png::PngEncoder::new(&mut file);
        encoder.set_icc_profile(profile).unwrap();
        encoder.write_image(&[0, 90, 255], 1, 1, image::ExtendedColorType::Rgb8).unwrap();
        let photo = Reference::new("photo".into(), file, 1.0).unwrap();
        counts[usize::from(photo.warning.is_some())] += 1;
    }
    assert!(counts[0] > 0 && counts[1] > 0, "{counts:?}");
}

/// A session keeps the file without its metadata, so that must open wherever the whole file did.
#[test]
fn a_damaged_photo_that_opens_is_the_same_picture_without_its_metadata() {
    use image::ImageFormat::{Jpeg, Png, WebP};
    let picture = image::RgbImage::from_fn(24, 16, |x, y| [10 * x as u8, 15 * y as u8, 90].into());
    let mut opened = 0;
    for seed in 0..rounds() {
        let mut file = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut file, [Png, Jpeg, WebP][seed as usize % 3]).unwrap();
        let file = damaged(&mut fastrand::Rng::with_seed(seed), file.get_ref());
        let Ok(first) = Reference::new("photo".into(), file, 1.0) else { continue };
        let second = Reference::new("photo".into(), first.file.to_vec(), 1.0);
        assert!(second.is_ok_and(|it| it.picture.bytes() == first.picture.bytes()), "seed {seed}");
        opened += 1;
    }
    assert!(opened > 0);
}
