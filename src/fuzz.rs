//! Fuzz tests: each damages good files at random, and checks that their reader never panics.
//!
//! Every round has its own seed, so a failure can be repeated. `MAQUETTE_FUZZ_ROUNDS` sets the
//! number of rounds, for a longer run.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::meadow::Ground;
use crate::pixel::palette_file;
use crate::program::{CompilePlan, GlyphCanvas, Language, ProgramMode, translate};
use crate::ron_comments::carry_over;
use crate::session::{Comment, Session};
use crate::text::TextFile;
use crate::view::{Angles, Backdrop, Game, Reference};
use crate::workbench::WorkbenchFolder;

/// Tokens that are likely to upset a reader of RON or WGSL, separated by spaces.
const TOKENS: &str = "( ) [ ] { } \" ' , : ; . - # \\ /* */ // \n \r \0 é 💀 \u{feff} 0 -1 0.0 1e38 \
    1e-45 1e999 NaN inf 4294967296 -2147483648 None Some( true r#\" () [] {} \"\" <> array mq_ fn \
    loop{} var const @ & * u f";
/// Tokens of GLSL and its preprocessor. A tab stands for a space within one.
const GLSL_VOCABULARY: &str = "\n#define\t \n#if\t \n#else\n \n#endif\n \n#undef\t \n#line\t ## \\\n \
    __LINE__ struct void float int uint bool vec2 vec3 mat2 mat3x2 float[] [2] [0] in out inout \
    uniform precision if else for do while switch case default break continue return discard \
    ? = += ++ / % << ! .xyzw .xx 1u 0x 09 1. p shape paint mainImage iTime radius length modf";
/// A source with the GLSL that the fixtures use little: macros, structs, arrays and switches.
const GLSL_IDIOMS: &str = "#version 300 es
precision highp float;
#define N 2
#define TURN(a) mat2(cos(a), sin(a), -sin(a), cos(a))
#if N > 1 && defined(TURN)
const float SIZES[N] = float[](.1, .2), GAP = .3;
#else
uniform float GAP;
#endif
struct Ball { vec3 at; float r; };
void stretch(inout float x, float by);
void stretch(inout float x, float by) { x /= by; }
void stretch(inout vec3 p, float by) { stretch(p.y, by); }
float shape(vec3 p) {
    Ball ball = Ball(vec3(0), radius); float whole; int i = 0;
    p.xz *= TURN(iTime); stretch(p, radius > 1. ? 2. : 1.);
    do switch (i) { case 0: ball.r += SIZES[i]; case 1: break; default: continue; } while (++i < N);
    return length(mat3(mat4(1)) * p - ball.at) - ball.r + modf(GAP, whole);
}
mq_Surface paint(mq_Hit hit) { mq_Surface look; look.color = mod(hit.position, .4); return look; }
void mainImage(out vec4 color, in vec2 at) { color = texture(iChannel0, at / iResolution.xy); }";

/// Makes a few edits: deletes or repeats a stretch, inserts a byte, or swaps a word for a token.
fn damaged_with(tokens: &str, random: &mut Rng, good: &[u8]) -> Vec<u8> {
    let tokens: Vec<&str> = tokens.split(' ').collect();
    let mut bytes = good.to_vec();
    for _ in 0..random.u32(1..4) {
        let start = random.usize(..=bytes.len());
        let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'.';
        let before = bytes[..start].iter().rev().take_while(is_word).count();
        let word = start - before..start + bytes[start..].iter().take_while(is_word).count();
        let stretch = start..(start + random.usize(..30)).min(bytes.len());
        let (old, new) = match random.u32(..6) {
            0 => (stretch, Vec::new()),
            1 => (start..start, bytes[stretch].to_vec()),
            2 => (start..start, vec![random.u8(..)]),
            _ => (word, tokens[random.usize(..tokens.len())].into()),
        };
        bytes.splice(old, new);
    }
    bytes
}

fn damaged(random: &mut Rng, good: &[u8]) -> Vec<u8> {
    damaged_with(TOKENS, random, good)
}

/// Overwrites a few bytes, and sometimes cuts the end off. The rest stays at its offset, so that a
/// binary file's counts and lengths are reached.
fn overwritten(random: &mut Rng, good: &[u8]) -> Vec<u8> {
    let mut bytes = good.to_vec();
    for _ in 0..random.u32(1..4) {
        let byte = [0, 1, 0x7f, 0x80, 0xff, random.u8(..)][random.usize(..6)];
        bytes[random.usize(..good.len())..]
            .iter_mut()
            .take(random.usize(1..5))
            .for_each(|old| *old = byte);
    }
    bytes.truncate(random.usize(..4 * good.len()));
    // A PNG's chunks get true checksums again, since its reader would stop at a false one.
    let mut start = 8;
    while let Some(length) = bytes.get(start..start + 4).filter(|_| bytes.starts_with(b"\x89PNG")) {
        let end = start + 8 + u32::from_be_bytes(length.try_into().unwrap()) as usize;
        let Some(chunk) = bytes.get(start + 4..end) else { break };
        let checksum = crc32fast::hash(chunk).to_be_bytes();
        bytes[end..].iter_mut().zip(checksum).for_each(|(old, new)| *old = new);
        start = end + 4;
    }
    bytes
}

fn rounds() -> u64 {
    std::env::var("MAQUETTE_FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap())
}

fn fixture_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(path)
}

/// A good file: its path in a workbench folder, and its bytes.
type GoodFile<'a> = (&'a str, Vec<u8>);

fn fixture(path: &str) -> GoodFile<'_> {
    (path, fs::read(fixture_path("v1").join(path)).unwrap())
}

/// Whether a reader accepted its input. If it did not, its error must name a file.
fn is_accepted<T>(result: Fallible<T>) -> bool {
    result.inspect_err(|error| assert!(error.place.is_some(), "{error}")).is_ok()
}

/// Damages the samples in turn, in a copy of the fixtures' workbench, and calls `read` with the
/// workbench, the file's path and its bytes. `read` returns whether the file was accepted. It must
/// accept every sample undamaged, and both accept and refuse some of the damaged ones.
fn fuzz(
    samples: &[GoodFile],
    damage: impl Fn(&mut Rng, &[u8]) -> Vec<u8>,
    read: impl Fn(&WorkbenchFolder, &Path, &[u8]) -> bool,
) {
    let folder = tempfile::tempdir().unwrap();
    for name in
        ["knobs", "grounds", "sessions", "shaders/ball", "shaders/worm", "shaders/lawn", "palettes"]
    {
        fs::create_dir_all(folder.path().join(name)).unwrap();
        for entry in fixture_path("v1").join(name).read_dir().unwrap().flatten() {
            fs::copy(entry.path(), folder.path().join(name).join(entry.file_name())).unwrap();
        }
    }
    let workbench = WorkbenchFolder::locate(Some(folder.path()), None);
    let try_bytes = |(file, good): &GoodFile, bytes: &[u8]| {
        let path = folder.path().join(file);
        fs::write(&path, bytes).unwrap();
        let outcome = catch_unwind(AssertUnwindSafe(|| read(&workbench, &path, bytes)));
        fs::write(&path, good).unwrap();
        outcome.inspect_err(|_| eprintln!("{file} was: {}", bytes.escape_ascii())).ok()
    };
    for sample in samples {
        assert_eq!(try_bytes(sample, &sample.1), Some(true), "{}", sample.1.escape_ascii());
    }
    let outcomes = (0..rounds())
        .zip(samples.iter().cycle())
        .map(|(seed, sample)| try_bytes(sample, &damage(&mut Rng::with_seed(seed), &sample.1)));
    let outcomes = Vec::from_iter(outcomes);
    assert_eq!(outcomes.iter().position(Option::is_none), None, "the first seed that panicked");
    assert!(outcomes.contains(&Some(true)) && outcomes.contains(&Some(false)));
}

/// Reads a session, and returns it as it would be saved.
fn saved_again(text: &str) -> Fallible<String> {
    Session::parse(&TextFile::new("session", text)).map(|parsed| parsed.session.to_ron())
}

#[test]
fn a_damaged_knob_file_is_read_or_refused_with_its_place() {
    let files = ["knobs/ball.ron", "knobs/marble.ron", "knobs/worm.ron", "knobs/grub.ron"];
    fuzz(&files.map(fixture), damaged, |workbench, _, _| {
        let is_read = |name| match workbench.figure(name) {
            Ok(figure) => {
                CompilePlan::new(&Draft::new(&figure, &[].into()), ProgramMode::Folded).is_ok()
            }
            Err(error) => error.place.map(|_| false).unwrap(),
        };
        ["marble", "grub"].map(is_read) == [true; 2]
    });
}

#[test]
fn a_damaged_session_is_refused_or_is_saved_again_as_it_was_read() {
    let files = ["sessions/everything.ron", "sessions/tall-worm.ron", "sessions/afield.ron"];
    let shaped = ("imp.ron", fs::read(fixture_path("shaped/sessions/imp.ron")).unwrap());
    let samples = [&files.map(fixture)[..], &[in_game("sessions", "scout.ron"), shaped]].concat();
    fuzz(&samples, damaged, |_, _, bytes| {
        let saved = saved_again(&TextFile::decode("session", bytes).text);
        saved.inspect(|saved| assert_eq!(saved_again(saved).as_ref(), Ok(saved))).is_ok()
    });
}

#[test]
fn comments_anywhere_in_a_session_outlast_a_save_and_change_no_value() {
    let text = fs::read_to_string(fixture_path("v1/sessions/everything.ron")).unwrap();
    let clean = saved_again(&text).unwrap();
    let mut kept = 0;
    for seed in 0..rounds() {
        let (mut random, mut text) = (Rng::with_seed(seed), clean.clone());
        let comments = ["// one \"\n", "/* two\n/* r#\" */ */", "// three */\n"];
        for comment in comments {
            let marks: Vec<_> = text.match_indices([',', ':', '(', ')', '[', '}', '\n']).collect();
            text.insert_str(marks[random.usize(..marks.len())].0 + 1, comment);
        }
        // A round is passed over if a comment has landed in a string or in another comment.
        if saved_again(&text).as_ref() == Ok(&clean) && comments.iter().all(|it| text.contains(it))
        {
            let saved = carry_over(&text, &clean);
            assert_eq!(saved_again(&saved).as_ref(), Ok(&clean), "seed {seed}");
            assert!(comments.iter().all(|it| saved.matches(it.trim()).count() == 1), "seed {seed}");
            assert_eq!(carry_over(&saved, &clean).len(), saved.len(), "seed {seed}");
            kept += 1;
        }
    }
    assert!(kept > rounds() / 10, "{kept}");
}

#[test]
fn a_damaged_palette_of_any_format_is_read_or_refused_with_its_place() {
    let mut png = std::io::Cursor::new(Vec::new());
    let swatches =
        image::RgbaImage::from_fn(4, 2, |x, y| [60 * x as u8, 9, 9, 255 * y as u8].into());
    swatches.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let table = Vec::from_iter((0..768).map(|index| (index % 61) as u8));
    let samples = [
        fixture("palettes/dusk.gpl"),
        fixture("palettes/dusk.ase"),
        fixture("palettes/dusk.aseprite"),
        (
            "alpha.gpl",
            b"GIMP Palette\nChannels: RGBA\n#\n1 2 3 0 Clear\n26 28 44 255 Night\n".into(),
        ),
        ("lospec.hex", b"1a1c2c\n#b13e53\nef7d57ff\n00000000\n38b764ff\n".into()),
        (
            "paint-net.txt",
            b"; paint.net Palette File\r\nFF1A1C2C\r\nFFB13E53\r\n00EF7D57\r\n".into(),
        ),
        ("jasc.pal", b"JASC-PAL\r\n0100\r\n2\r\n26 28 44\r\n177 62 83 255\r\n".into()),
        (
            "riff.pal",
            b"RIFF\x22\0\0\0PAL note\x01\0\0\0x\0data\x0c\0\0\0\0\x03\x02\0abc\0def\0".into(),
        ),
        ("photoshop.act", [&table[..], &[0, 9, 0, 2]].concat()),
        ("vga.pal", table),
        ("swatches.png", png.into_inner()),
    ];
    for extension in palette_file::EXTENSIONS {
        assert!(samples.iter().any(|(file, _)| file.ends_with(&format!(".{extension}"))));
    }
    let damage = |random: &mut Rng, good: &[u8]| {
        if random.bool() { damaged(random, good) } else { overwritten(random, good) }
    };
    for sample in samples {
        fuzz(&[sample], damage, |_, path, _| is_accepted(palette_file::read(path)));
    }
}

#[test]
fn damaged_glsl_compiles_or_is_refused_with_its_place() {
    let names = ["golfed_crystal", "coil_spring", "quaternion_julia", "jellyfish", "tin_robot"];
    let pages =
        names.map(|name| fs::read(fixture_path(&format!("wild/shaders/{name}.glsl"))).unwrap());
    let sources = pages.into_iter().flat_map(|page| [page, GLSL_IDIOMS.into()]);
    let samples = Vec::from_iter(sources.map(|source| ("shaders/page.glsl", source)));
    let tokens = format!("{TOKENS} {GLSL_VOCABULARY}");
    let damage = |random: &mut Rng, good: &[u8]| damaged_with(&tokens, random, good);
    fuzz(&samples, damage, |workbench, _, _| {
        let knob = r#"Number(name: "radius", default: 0.5, min: 0.1, max: 2.0)"#;
        let fields = format!(r#"sources: ["page.glsl"], groups: [(label: "", knobs: [{knob}])]"#);
        fs::write(workbench.root().join("knobs/page.ron"), format!("(version: 1, {fields})"))
            .unwrap();
        let compile = |mode| {
            let draft = Draft::new(&workbench.figure("page")?, &[].into());
            CompilePlan::new(&draft, mode)?.compile().map(drop)
        };
        is_accepted(compile(ProgramMode::Folded)) && is_accepted(compile(ProgramMode::Live))
    });
}

/// Reads a file of the fixture that has a game, and puts it at the top of the workbench.
fn in_game<'a>(folder: &str, file: &'a str) -> GoodFile<'a> {
    (file, fs::read(fixture_path("in-game").join(folder).join(file)).unwrap())
}

#[test]
fn a_damaged_game_is_refused_or_is_saved_again_as_it_was_read() {
    let (_, floor) = in_game("games", "floor.png");
    let read = |file: &TextFile| Game::parse(file, |_| Ok(floor.clone())).map(|(game, _)| game);
    fuzz(&[in_game("games", "forest.ron")], damaged, |_, _, bytes| {
        let game = read(&TextFile::decode("game", bytes));
        is_accepted(game.inspect(|game| {
            assert_eq!(read(&TextFile::new("game", &game.to_ron())).as_ref(), Ok(game));
        }))
    });
    fuzz(&[in_game("games", "floor.png")], overwritten, |_, path, _| {
        is_accepted(Backdrop::read(path).map(|backdrop| backdrop.at(glam::IVec2::splat(-999))))
    });
}

#[test]
fn damaged_comments_are_read_or_refused_with_their_place() {
    fuzz(&[in_game("", "comments.json")], damaged, |_, _, bytes| {
        is_accepted(Comment::read_all(&TextFile::decode("comments", bytes)))
    });
}

#[test]
fn a_damaged_ground_is_read_or_refused() {
    fuzz(&[fixture("grounds/lawn.ron")], damaged, |workbench, _, _| {
        let swatches =
            |ground: Ground| ground.swatches(crate::view::Season::Winter, Default::default());
        Ground::load(workbench, "lawn").map(swatches).is_ok_and(|swatches| !swatches.is_empty())
    });
}

#[test]
fn a_damaged_source_is_refused_or_runs_and_translates() {
    let files = ["shaders/worm/worm.wgsl", "shaders/worm/glyph.wgsl"];
    fuzz(&files.map(fixture), damaged, |workbench, _, _| {
        let run = || {
            let draft = Draft::new(&workbench.figure("grub")?, &[].into());
            let plan = CompilePlan::new(&draft, ProgramMode::Folded)?;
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
        let mut random = Rng::with_seed(seed);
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
        let file = damaged(&mut Rng::with_seed(seed), file.get_ref());
        let Ok(first) = Reference::new("photo".into(), file, 1.0) else { continue };
        let second = Reference::new("photo".into(), first.file.to_vec(), 1.0);
        assert!(second.is_ok_and(|it| it.picture.bytes() == first.picture.bytes()), "seed {seed}");
        opened += 1;
    }
    assert!(opened > 0);
}

/// Reads a file of the fixture that has clips, and puts it at the top of the workbench.
fn posed<'a>(folder: &str, file: &'a str) -> GoodFile<'a> {
    (file, fs::read(fixture_path("posed").join(folder).join(file)).unwrap())
}

#[test]
fn a_damaged_clip_is_refused_or_is_saved_again_as_it_was_read() {
    use crate::knob::keyed_clip::KeyedClip;
    fuzz(&[posed("clips", "nod.ron")], damaged, |_, _, bytes| {
        is_accepted(KeyedClip::parse(&TextFile::decode("clip", bytes), Some("nod")).inspect(
            |(clip, _)| {
                let again = KeyedClip::parse(&TextFile::new("clip", &clip.to_ron(None)), None);
                assert_eq!(again.map(|it| it.0).as_ref(), Ok(clip));
                assert!(clip.pose_at(0.7).turns_deg.values().all(|it| it.is_finite()));
            },
        ))
    });
}

#[test]
fn damaged_animations_are_imported_or_refused_with_their_place() {
    use crate::import::{AnimationFile, ClipImport};
    let files = ["stroll.bvh", "stroll.gltf", "stroll.fbx"].map(|file| posed("", file));
    let figure =
        WorkbenchFolder::locate(Some(&fixture_path("posed")), None).figure("body").unwrap();
    let draft = Draft::new(&figure, &[].into());
    let program = CompilePlan::new(&draft, ProgramMode::Folded).unwrap().compile().unwrap();
    let skeleton = program.lay_out(&draft, 0.0).unwrap().unwrap().base_skeleton();
    let tokens = format!("{TOKENS} JOINT ROOT End CHANNELS Xposition 6 99999 null");
    let damage = |random: &mut Rng, good: &[u8]| damaged_with(&tokens, random, good);
    for file in files {
        fuzz(&[file], damage, |_, path, _| {
            let matched = |file| ClipImport::matched(file, draft.clone(), skeleton.clone());
            is_accepted(
                AnimationFile::read(path).and_then(|file| matched(file).clips(&[0], &|_| ())),
            )
        });
    }
}

#[test]
fn an_editors_questions_are_answered_at_any_place_of_half_typed_code() {
    use crate::language::{CodeAssistant, CodeScope};
    let samples = [
        (fixture("shaders/worm/worm.wgsl").1, TOKENS, false),
        (GLSL_IDIOMS.into(), GLSL_VOCABULARY, true),
    ];
    let mut answers = 0;
    for (seed, (good, tokens, is_glsl)) in (0..rounds()).zip(samples.iter().cycle()) {
        let mut random = Rng::with_seed(seed);
        let bytes = damaged_with(tokens, &mut random, good);
        let file =
            TextFile::decode("it", &bytes[..random.usize(..2 * bytes.len()).min(bytes.len())]);
        let offsets = Vec::from_iter(
            (0..8).map(|_| file.text.floor_char_boundary(random.usize(..=file.text.len()))),
        );
        let stored = crate::draft::FigureFile { origin: crate::draft::FileOrigin::Folder, file };
        let assistant =
            CodeAssistant::new(CodeScope::new(&Default::default(), "it", *is_glsl).into(), stored);
        for offset in offsets {
            assert_eq!(assistant.completions(offset).word.end, offset);
            let call = assistant.call_at(offset).map(|call| call.callee.parameters());
            answers += usize::from(call.is_some() && assistant.symbol_at(offset).is_some());
        }
    }
    assert!(answers > 0);
}
