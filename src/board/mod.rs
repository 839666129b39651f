//! Draws figures at the sizes that a player sees, and lays them out on labelled sheets.
//!
//! A sheet is made in four steps:
//!
//! 1. `framing` sets up the camera for each cell, and renders it.
//! 2. `stage` stands it on a backdrop with its `cast_shadow`, and measures its `lost_outline`.
//! 3. `tile` adds captions and height marks, and with no backdrop a soft `shadow`.
//! 4. `table`, `page` and `sheet` arrange the tiles, and `font` draws the text.
//!
//! The sheets are the `size_board`, the pixel `ladder`, the before and after of `compare`, the knob
//! `study`, a mesh's `proof`, and the `cast`, which compares the `appearance` of each figure's
//! `small_cell` with the others'. `difference` compares two cells. `preflight` makes no sheet: it
//! only checks that a figure can be drawn.
//!
//! Terms:
//!
//! - A *sheet* is one finished picture: a title, notes, and tables of tiles.
//! - The *board* is the set of camera distances, with the view's size, background and pass, that
//!   `BoardSettings` holds. Every kind of sheet uses it, and not only the size board.
//! - A *subject* is a figure with its knob values and its view settings.
//! - A *pass* is what the renderer shows, such as shaded colour, grey or clay.
//! - A *cell* is the figure alone at one distance or sprite size. It is never scaled down.
//! - A *tile* is a picture on a sheet, with its captions.
//! - The *pixel ladder* shows a figure as a sprite at each of several sizes.
//! - A *glyph* is a simplified drawing that a figure may supply for its smallest sprites.
//! - The *handoff* is the sprite size below which a figure's glyph replaces its rendering.
//! - A *turnaround* shows a figure from four sides, with no perspective.

#[cfg(feature = "cli")]
mod appearance;
#[cfg(feature = "cli")]
pub mod cast;
mod cast_shadow;
pub mod compare;
pub mod difference;
mod font;
mod framing;
pub mod ladder;
mod lost_outline;
pub mod mesh_levels;
mod page;
mod plot;
#[cfg(feature = "cli")]
mod preflight;
pub mod proof;
mod shadow;
mod sheet;
pub mod size_board;
#[cfg(feature = "cli")]
pub mod small_cell;
pub mod stage;
#[cfg(feature = "cli")]
pub mod study;
mod table;
mod tile;
mod turnaround;

#[cfg(feature = "cli")]
pub use appearance::{Appearance, Unlikeness};
#[cfg(feature = "window")]
pub use cast_shadow::CastShadow;
#[cfg(feature = "window")]
pub use framing::PixelArtRule;
pub use framing::{CellFraming, CellPicture, Look, Scale};
#[cfg(feature = "cli")]
pub use preflight::preflight;

/// Formats a distance for a caption, such as `2 m` or `2.5 m`.
pub fn distance_label(distance_m: f32) -> String {
    format!("{distance_m} m")
}

/// Formats the height of a figure's top for a caption, such as `1.27 m` or `4.2 cm`.
pub fn height_label(measure: &crate::view::Measure) -> String {
    match measure.bounds.map_or(0.0, |bounds| bounds.max_m.y) {
        top_m if top_m.abs() < 0.2 => format!("{:.1} cm", 100.0 * top_m),
        top_m => format!("{top_m:.2} m"),
    }
}

/// Titles a sheet by the name of its session or take. A bare figure goes by its title instead.
fn sheet_title(name: &str, figure: &crate::draft::Figure, kind: &str) -> String {
    format!("{}: {kind}", if name == figure.name { &figure.title } else { name })
}

/// Turns a picture grey if the pass is the grey one. It is for pictures that are always made in
/// colour, such as a sprite or a photo.
fn show_in_pass(picture: &mut crate::picture::Picture, pass: crate::view::Pass) {
    picture.pixels_mut().iter_mut().for_each(|pixel| pixel.color = pass.shown(pixel.color));
}

/// Shows a picture that stands on no backdrop, such as a photo, in the board's pass and vision.
fn as_shown(
    mut picture: crate::picture::Picture,
    board: &crate::view::BoardSettings,
) -> crate::picture::Picture {
    show_in_pass(&mut picture, board.pass);
    board.vision.seen_picture(picture)
}

/// Describes the figure's height. An outfit is mentioned, since a raised axe may be the highest
/// point.
fn how_tall(draft: &crate::draft::Draft, measure: &crate::view::Measure) -> String {
    let with = if draft.figure.outfit.pieces.len() < 2 { "" } else { " with the outfit" };
    format!("{} tall{with}", height_label(measure))
}
