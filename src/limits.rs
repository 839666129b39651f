//! The limits on input. Each size is checked before anything is allocated for the input. A constant
//! is the most that is allowed of what it describes, or else the allowed range.
//!
//! `docs/limits.md` states them all, and the test below keeps that page and this file alike.

use std::ops::RangeInclusive;
use std::time::Duration;

/// The size of a knob file, a source or a palette file.
pub const TEXT_BYTES: u64 = 4 << 20;
/// The size of a session, which may hold the sources of many takes.
pub const SESSION_BYTES: u64 = 128 << 20;
/// The size of a reference picture's file, which its session holds whole.
pub const REFERENCE_BYTES: u64 = 32 << 20;
/// The pixels of a reference picture, which is decoded whole. A 108 MP camera's photo fits.
pub const REFERENCE_PIXELS: u64 = 1 << 27;
/// The size of a file that is to be replaced, since it is read whole to make its backup.
pub const BACKUP_BYTES: u64 = 1 << 30;

/// The size of one array or struct in a shader. Drivers keep a copy for every pixel in flight.
pub const ARRAY_BYTES: u32 = 64 << 10;
/// The tokens in a figure's GLSL, with its macros expanded.
pub const GLSL_TOKENS: usize = 1 << 20;
/// The tokens in one GLSL function or value. naga's time to read one grows with their square.
pub const GLSL_ITEM_TOKENS: usize = 100_000;
/// How deep GLSL macro calls may lie within one another's arguments.
pub const MACRO_DEPTH: usize = 256;
/// The expressions in one of the author's functions, once its calls are inlined.
pub const INLINED_EXPRESSIONS: u64 = 400_000;
/// The float literals that the live program reads from a buffer, so that they can change without
/// compiling.
pub const LIVE_LITERALS: usize = 4096;

pub const KNOBS: usize = 2048;
/// The knob files that one figure extends or includes.
pub const KNOB_FILES: usize = 256;
/// The subfolders of `knobs/`. The tree is listed at every look-up of a figure, so a stray link to a
/// whole disk must cost only milliseconds.
pub const SUBFOLDERS: usize = 500;
/// The files, links and folders in all of those.
pub const FOLDER_ENTRIES: usize = 10_000;
/// The files in one folder that are searched for a function which no listed source has.
pub const SOURCES_BESIDE: usize = 200;
/// The search for the errors after the first ends at this many in one piece, or after this time.
pub const ERRORS: usize = 100;
pub const ERROR_SEARCH_TIME: Duration = Duration::from_secs(2);
/// The operations of one run of `rig`, `shape` or `paint` that can be traced to their lines.
pub const TRACED_STEPS: u32 = 10_000_000;
pub const CURVES: usize = 32;
pub const CURVE_POINTS: usize = 32;
/// The parts that one figure wears, including the parts that those wear.
pub const PARTS: usize = 32;
/// The options of the knob that chooses an animation clip.
pub const CLIPS: usize = 256;
/// The keys of one clip. At 30 a second, they last as long as a clip may.
pub const CLIP_KEYS: usize = 3601;
pub const CLIP_LENGTHS_S: RangeInclusive<f32> = 0.01..=120.0;
/// The shapes of a figure, its parts and its session, and the solids that they, their twins and their strokes make.
pub const SHAPES: usize = 2000;
pub const SHAPE_SOLIDS: usize = 16_384;
pub const STROKE_POINTS: usize = 16;
pub const DECALS: usize = 64;
pub const DECAL_PX: u32 = 256;
/// The entries of a knob file's `places`.
pub const PLACES: usize = 64;
#[cfg(feature = "cli")]
pub const BUILD_COMMANDS: usize = 10_000;
/// The size of a file that clips are imported from, its nodes, and the frames of all its clips.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub const IMPORT_BYTES: u64 = 256 << 20;
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub const IMPORT_NODES: usize = 4096;
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub const IMPORT_FRAMES: usize = 100_000;

/// The tubes, such as limbs, that a figure's `rig` function makes.
pub const TUBES: u32 = 2048;
/// The cross-sections of all those tubes together.
pub const STATIONS: u32 = 8192;
/// A rig's bones, and likewise its sockets. With the root, every bone's number is below 255.
pub const BONES: usize = 254;
/// The scalars in the struct that `rig` returns.
pub const RIG_SCALARS: usize = 4096;
/// The scalar operations in one run of `rig` or `glyph`. This many take about a second.
pub const INTERPRETER_STEPS: u32 = 200_000_000;
/// The instructions in the interpreter's code, and likewise the 32-bit words in its memory.
pub const INTERPRETER_WORDS: usize = 1 << 22;

/// A figure's materials. Six shades of each, the sun's colour and clear fit in a palette of 256.
pub const MATERIALS: usize = 42;
/// The strokes in one run of `glyph`, the function that draws the smallest sprites.
pub const GLYPH_STROKES: usize = 16_384;
pub const SPRITE_PX: u32 = 512;
/// The values of `handoff_px`, the sprite size below which the glyph draws a figure.
pub const HANDOFFS_PX: RangeInclusive<u32> = 3..=64;
/// The sprite sizes that are shown side by side.
pub const LADDER_SIZES: usize = 24;
pub const PALETTE_COLORS: usize = 1024;
pub const SHEET_CELLS: u64 = 4096;
/// The colours of a sprite sheet, whose index 0 is clear.
pub const SHEET_COLORS: usize = 255;
/// The levels of detail of a mesh, the full one included.
pub const LEVELS_OF_DETAIL: usize = 6;
pub const TRIANGLES: RangeInclusive<u32> = 4..=500_000;
pub const TEXTURE_PX: RangeInclusive<u32> = 64..=4096;

/// The meadow's coarsest level of detail.
pub const MEADOW_LEVEL: u32 = 9;
/// How far the meadow reaches along each axis. Level 0's pixel coordinates must fit an `i32`.
pub const MEADOW_REACH_M: f64 = 1e7;
/// The animals in a herd. As dots on the coarsest level, more would spread into the next herd.
pub const HERD: u32 = 300;
/// The distance between neighbours in a herd.
pub const SPACINGS_M: RangeInclusive<f32> = 0.01..=50.0;
/// The other sessions whose figures share a session's meadow.
pub const COMPANY: usize = 32;
/// A ground's colours. Each has a shaded twin, and animals need room in the palette too.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub const GROUND_COLORS: usize = 96;

pub const PICTURE_SIDE_PX: u32 = 8192;
/// The pixels of a picture. At four bytes each, they fill the largest buffer that every GPU binds.
pub const PICTURE_PIXELS: u64 = 1 << 25;
/// How far a board cell reaches from the point that its camera aims at.
pub const CELL_REACH_PX: f32 = 2048.0;
/// The distances on a board.
pub const DISTANCES: usize = 12;
/// The figures in a line-up, apart from the session's own.
pub const LINE_UP: usize = 48;
/// The figures in a cast, which are a session's own and its line-up.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub const CAST: usize = LINE_UP + 1;
/// A game's backdrops, and the pixels of each. A screenshot of a 5K display fits.
pub const BACKDROPS: usize = 8;
pub const BACKDROP_PIXELS: u64 = 1 << 24;
pub const SWATCHES: usize = 64;
pub const TEAMS: usize = 16;
/// The figures on one review page.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub const REVIEWED: usize = 12;
/// The comments that a session keeps, and the characters of each.
pub const COMMENTS: usize = 500;
pub const COMMENT_CHARACTERS: usize = 2000;
/// The random variations of a figure that are made at once.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub const VARIATIONS: RangeInclusive<u32> = 1..=200;
/// The knobs that get pictures in a study, which shows what each knob does.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub const STUDY_PICTURED_KNOBS: usize = 64;
#[cfg_attr(not(feature = "window"), expect(dead_code))]
pub const UNDO_STEPS: usize = 500;
/// The size of a file that the studio's code pane shows. A longer one would slow every frame.
#[cfg_attr(not(feature = "window"), expect(dead_code))]
pub const CODE_PANE_BYTES: usize = 256 << 10;

/// Surfaces are looked for this far from the origin, along each axis.
pub const SEARCH_EXTENT_M: f32 = 128.0;
/// An unbounded shape is drawn this far from the origin, along each axis.
pub const ENDLESS_EXTENT_M: f32 = 4.0;
/// The iterations of all the author's loops in one call of `shape`, `paint` or `ground`. This is
/// just under the 65,535 at which Mesa's software adapter silently ends every loop.
pub const ITERATIONS_PER_CALL: u32 = 65_000;
/// The iterations of all the author's loops in all the calls for one pixel.
pub const ITERATIONS_PER_PIXEL: u32 = 1_000_000;
/// How long the child process may take to read a figure's code, or to draw one slice of a picture.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub const WORK_TIMEOUT: Duration = Duration::from_secs(12);
/// How long a driver may take to compile one kernel. Some are very slow, but do finish.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub const COMPILE_TIMEOUT: Duration = Duration::from_secs(180);
/// How many times longer the timeouts can become for a low-priority child on a busy machine.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub const BACKGROUND_TIMEOUT_FACTOR: f32 = 10.0;
/// A kernel with more inlined expressions than this gets only `WORK_TIMEOUT` to compile.
pub const ENORMOUS_EXPRESSIONS: u64 = 400_000;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::{BoardSettings, PixelSettings};

    /// A row of the page: how its first cell starts, and its numbers in order.
    fn row(heading: &'static str, numbers: &[&dyn ToString]) -> (&'static str, Vec<String>) {
        (heading, numbers.iter().map(|number| number.to_string()).collect())
    }

    /// How deep naga lets blocks nest, rounded down to a multiple of ten.
    fn nesting_depth() -> usize {
        let source = |depth| format!("fn f() {}{}", "{".repeat(depth), "}".repeat(depth));
        let parses = |&depth: &usize| naga::front::wgsl::parse_str(&source(depth)).is_ok();
        (10..1000).step_by(10).take_while(parses).last().unwrap()
    }

    fn rows() -> Vec<(&'static str, Vec<String>)> {
        let (distances_m, timeout_s) = (BoardSettings::DISTANCES_M, WORK_TIMEOUT.as_secs());
        vec![
            row("A knob file", &[&(TEXT_BYTES >> 20), &(CODE_PANE_BYTES >> 10)]),
            row("A session", &[&(SESSION_BYTES >> 20)]),
            row("A file that is replaced", &[&(BACKUP_BYTES >> 30)]),
            row("A figure's GLSL", &[&GLSL_TOKENS, &GLSL_ITEM_TOKENS, &MACRO_DEPTH]),
            row("Brackets", &[&nesting_depth()]),
            row("One function", &[&INLINED_EXPRESSIONS]),
            row("One array", &[&(ARRAY_BYTES >> 10)]),
            row("Shapes", &[&SHAPES, &SHAPE_SOLIDS, &STROKE_POINTS, &DECALS, &DECAL_PX, &PLACES]),
            row("Knobs in a figure", &[&KNOBS]),
            row("Knob files", &[&KNOB_FILES]),
            row("Under `knobs/`", &[&SUBFOLDERS, &FOLDER_ENTRIES]),
            row("Sources searched", &[&SOURCES_BESIDE]),
            row("Errors", &[&ERRORS, &ERROR_SEARCH_TIME.as_secs()]),
            row("Following", &[&(TRACED_STEPS / 1_000_000)]),
            row("Curves", &[&CURVES, &CURVE_POINTS]),
            row("Floats", &[&LIVE_LITERALS, &(KNOBS - LIVE_LITERALS / 4)]),
            row("A rig", &[&TUBES, &STATIONS, &BONES, &BONES, &RIG_SCALARS]),
            row("Parts", &[&PARTS]),
            row(
                "A clip",
                &[&(TEXT_BYTES >> 20), &CLIP_KEYS, CLIP_LENGTHS_S.start(), CLIP_LENGTHS_S.end()],
            ),
            row(
                "A file of animations",
                &[&(IMPORT_BYTES >> 20), &IMPORT_NODES, &CLIPS, &IMPORT_FRAMES],
            ),
            row("One run", &[&(INTERPRETER_STEPS / 1_000_000), &GLYPH_STROKES]),
            row("The code of `rig`", &[&INTERPRETER_WORDS]),
            row("Materials", &[&MATERIALS]),
            row("A sprite's size", &[&SPRITE_PX, &LADDER_SIZES]),
            row("The size below which", &[HANDOFFS_PX.start(), HANDOFFS_PX.end()]),
            row("A sprite sheet", &[PixelSettings::FACINGS.end(), PixelSettings::FRAMES.end()]),
            row("A sheet's cells", &[&SHEET_CELLS, &SHEET_COLORS]),
            row("A palette", &[&(TEXT_BYTES >> 20), &PALETTE_COLORS, &SHEET_COLORS]),
            row("A mesh", &[TRIANGLES.start(), TRIANGLES.end(), &CLIPS, &LEVELS_OF_DETAIL, &BONES]),
            row("A mesh's maps", &[TEXTURE_PX.start(), TEXTURE_PX.end()]),
            row("The meadow", &[&MEADOW_LEVEL, &(MEADOW_REACH_M / 1e3), &COMPANY, &GROUND_COLORS]),
            row("A herd", &[&HERD, SPACINGS_M.start(), SPACINGS_M.end()]),
            row("Iterations of all", &[&ITERATIONS_PER_CALL, &ITERATIONS_PER_PIXEL]),
            row("Iterations on Mesa", &[&ITERATIONS_PER_CALL]),
            row("Reading", &[&timeout_s, &BACKGROUND_TIMEOUT_FACTOR]),
            row("Compiling", &[&COMPILE_TIMEOUT.as_secs(), &timeout_s, &ENORMOUS_EXPRESSIONS]),
            row("A picture", &[&PICTURE_SIDE_PX, &PICTURE_PIXELS]),
            row("A reference", &[&(REFERENCE_BYTES >> 20), &REFERENCE_PIXELS]),
            row("A line-up", &[&LINE_UP]),
            row("A cast", &[&CAST]),
            row("A game's file", &[&(TEXT_BYTES >> 20), &BACKDROPS, &SWATCHES, &TEAMS]),
            row("A backdrop", &[&(REFERENCE_BYTES >> 20), &BACKDROP_PIXELS, &PICTURE_SIDE_PX]),
            row("A review page", &[&REVIEWED]),
            row("Comments", &[&COMMENTS, &COMMENT_CHARACTERS, &(TEXT_BYTES >> 20)]),
            row("A build", &[&BUILD_COMMANDS]),
            row("Variations", &[VARIATIONS.end()]),
            row("Distances", &[&DISTANCES, distances_m.start(), distances_m.end()]),
            row("A board cell", &[&CELL_REACH_PX]),
            row("A figure's surface", &[&SEARCH_EXTENT_M, &ENDLESS_EXTENT_M]),
            row("Knobs pictured", &[&STUDY_PICTURED_KNOBS]),
            row("Undo", &[&UNDO_STEPS]),
        ]
    }

    #[test]
    fn the_manual_states_every_limit_and_no_other_number() {
        let has_digit = |text: &&str| text.contains(|c: char| c.is_ascii_digit());
        let page = include_str!("../docs/limits.md");
        let (lines, rows) = (Vec::from_iter(page.lines().filter(has_digit)), rows());
        for (line, (heading, numbers)) in lines.iter().zip(&rows) {
            let words = line.split(|c| !matches!(c, '0'..='9' | ',' | '.')).filter(has_digit);
            let stated = words.map(|word| word.trim_end_matches('.').replace(',', ""));
            assert!(line.starts_with(&format!("| {heading}")), "expected {heading} in {line}");
            assert_eq!(&Vec::from_iter(stated), numbers, "{line}");
        }
        assert_eq!(lines.len(), rows.len());

        let (declarations, test) = include_str!("limits.rs").split_once("mod tests").unwrap();
        let names = declarations.lines().filter_map(|line| line.strip_prefix("pub const "));
        for name in names.map(|rest| rest.split(':').next().unwrap()) {
            let mut words = test.split(|c: char| !c.is_ascii_uppercase() && c != '_');
            assert!(words.any(|word| word == name), "{name} has no row in docs/limits.md");
        }
    }
}
