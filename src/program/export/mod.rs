//! Stage 6 writes a compiled figure in other shader languages.
//!
//! `translate` makes the files of the shader exports, with `polyfills` for what old versions of
//! GLSL lack. `back_ends` makes what each system's driver would be given, to learn whether the
//! figure would draw on that system.

pub mod back_ends;
mod polyfills;
pub mod translate;
