//! How large an input may be. Each is checked before anything is allocated for it, and
//! `docs/limits.md` states them all.

use std::time::Duration;

/// A knob file or a WGSL source.
pub const TEXT_BYTES: u64 = 4 << 20;
/// A session, which may hold the sources of many takes.
pub const SESSION_BYTES: u64 = 128 << 20;
/// A reference picture's file, which its session holds whole.
pub const REFERENCE_BYTES: u64 = 32 << 20;
/// One array in a shader. Drivers keep a copy for every pixel in flight.
pub const ARRAY_BYTES: u32 = 64 << 10;
/// A figure's GLSL, with its macros expanded.
pub const GLSL_WORDS: usize = 1 << 20;
/// One function or value of it. naga's time to read one grows with the square of its length.
pub const GLSL_ITEM_WORDS: usize = 100_000;
/// One of the author's functions, once its calls are inlined.
pub const INLINED_EXPRESSIONS: u64 = 400_000;
pub const KNOBS: usize = 2048;
/// That one figure extends or includes.
pub const KNOB_FILES: usize = 256;
pub const CURVES: usize = 32;
pub const CURVE_POINTS: usize = 32;
/// The float literals that one live program reads from its buffer.
pub const LOOSE_NUMBERS: usize = 4096;
pub const TUBES: u32 = 2048;
pub const STATIONS: u32 = 8192;
/// With the root, each has a number that fits a byte, and is not 255.
pub const BONES: usize = 254;
/// That one figure wears, with those that they wear.
pub const PARTS: usize = 32;
/// The options of the knob that chooses a clip.
pub const CLIPS: usize = 64;
/// In the struct that `rig` returns.
pub const RIG_SCALARS: usize = 4096;
/// One run of `rig` or `glyph`, in operations on single numbers: about a second.
pub const SCRIPT_STEPS: u32 = 200_000_000;
/// Their code and their values, each in words.
pub const SCRIPT_WORDS: usize = 1 << 22;
/// A ramp for each, the sun's colour and clear fit in a palette of 256.
pub const MATERIALS: usize = 42;
pub const GLYPH_STROKES: usize = 16_384;
pub const SPRITE_PX: u32 = 512;
pub const HANDOFFS_PX: std::ops::RangeInclusive<u32> = 3..=64;
pub const LADDER_SIZES: usize = 24;
pub const PALETTE_COLORS: usize = 1024;
pub const SHEET_CELLS: u64 = 4096;
pub const TRIANGLES: std::ops::RangeInclusive<u32> = 4..=500_000;
pub const TEXTURE_PX: std::ops::RangeInclusive<u32> = 64..=4096;
pub const VARIATIONS: std::ops::RangeInclusive<u32> = 1..=200;
/// The coarsest.
pub const MEADOW_LEVEL: u32 = 9;
/// From the origin, along each axis. Level 0's pixels must still fit an `i32`.
pub const MEADOW_REACH_M: f64 = 1e7;
/// As dots on the coarsest level, a larger herd would spread into the next.
pub const HERD: u32 = 300;
/// Between neighbours in a herd.
pub const SPACINGS_M: std::ops::RangeInclusive<f32> = 0.01..=50.0;
/// The sessions that stand with one in the meadow.
pub const COMPANY: usize = 32;
/// Each has a shaded twin, and animals need room in the palette too.
pub const GROUND_COLORS: usize = 96;
pub const PICTURE_SIDE_PX: u32 = 8192;
/// At four bytes a pixel, this fills the largest buffer that every adapter can bind.
pub const PICTURE_PIXELS: u64 = 1 << 25;
/// A board cell reaches at most this far from the point that its camera aims at.
pub const CELL_REACH_PX: f32 = 2048.0;
pub const DISTANCES: usize = 12;
/// Surfaces are looked for this far from the origin, along each axis.
pub const SEARCH_EXTENT_M: f32 = 128.0;
/// A field without end is drawn this far from the origin, along each axis.
pub const ENDLESS_EXTENT_M: f32 = 4.0;
/// All the author's loops together, in one call of `shape`, `paint` or `ground`.
pub const TURNS_A_CALL: u32 = 65_000;
/// The same, in all the calls for one pixel.
pub const TURNS_A_PIXEL: u32 = 1_000_000;
/// How long one slice of a picture may take before it counts as stuck.
pub const PATIENCE: Duration = Duration::from_secs(12);
/// How long a driver may take over one kernel. Some are very slow, and get there.
pub const COMPILE_PATIENCE: Duration = Duration::from_secs(180);
/// A kernel with more expressions than this, once its calls are inlined, gets only [`PATIENCE`].
pub const ENORMOUS_EXPRESSIONS: u64 = 400_000;
/// Beside the present.
pub const LINE_UP: usize = 48;
