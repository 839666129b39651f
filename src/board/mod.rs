//! The size board, and the sheets that are made of its cells: boards, comparisons and studies.
//!
//! A cell is the figure alone, rendered at the size that a player sees, and never scaled down.

pub mod compare;
pub mod difference;
pub mod ladder;
mod lettering;
mod page;
mod plot;
pub mod proof;
mod shadow;
mod sheet;
pub mod size_board;
mod stage;
pub mod study;
mod table;
mod tile;
mod trial;
mod turnaround;

pub use stage::{Look, Pixels, Portrait, Scale, Stage, contrast};
pub use trial::trial;

/// `2 m`, `2.5 m`.
pub fn distance_label(distance_m: f32) -> String {
    format!("{distance_m} m")
}

/// How high a figure's top is: `1.27 m`, or `4.2 cm`.
pub fn height_label(measure: &crate::view::Measure) -> String {
    match measure.bounds.map_or(0.0, |bounds| bounds.max_m.y) {
        top_m if top_m.abs() < 0.2 => format!("{:.1} cm", 100.0 * top_m),
        top_m => format!("{top_m:.2} m"),
    }
}

/// What a sheet's title calls its subject: a session's or a take's own name, or a bare figure's title.
fn title_name<'a>(name: &'a str, figure: &'a crate::draft::Figure) -> &'a str {
    if name == figure.name { &figure.title } else { name }
}

/// For a picture that is made in colour whatever the pass: a sprite, or a reference photo.
fn show_in_pass(picture: &mut crate::picture::Picture, pass: crate::view::Pass) {
    picture.pixels_mut().iter_mut().for_each(|pixel| pixel.color = pass.shown(pixel.color));
}

/// A raised axe may be what is highest.
fn how_tall(draft: &crate::draft::Draft, measure: &crate::view::Measure) -> String {
    let with = if draft.figure.outfit.pieces.is_empty() { "" } else { " with the outfit" };
    format!("{} tall{with}", height_label(measure))
}
