//! Lays a sheet's sprites out in cells of one size, with their feet at one pivot.

use glam::{IVec2, UVec2, Vec3};

use super::{Palette, Sprite};
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::picture::{Picture, Pixel};
use crate::view::{Angles, Camera, PixelBox};

/// One animation seen from one direction.
pub struct SheetRow {
    /// The animation's name. On a sheet of several subjects it starts with the subject's.
    pub animation: String,
    /// The point of the compass that the figure faces, such as `e`.
    pub facing: &'static str,
    pub cycle_s: f32,
    pub loops: bool,
    pub(super) sprites: Vec<Sprite>,
    pub(super) angles: Angles,
    pub(super) palette: Palette,
}

impl SheetRow {
    /// Returns the row's name in the sheet's files, such as `walk_e`.
    pub fn tag(&self) -> String {
        format!("{}_{}", self.animation, self.facing)
    }
}

/// Returns the cell that holds every sprite, counted from the pivot. It has the size `given_px`, or
/// else the least that will do.
///
/// The pivot lies in the middle of the cell's width, so that a game can mirror a frame. In a cell
/// of a given size it is an eighth of the way up if that leaves room, so that other sheets match.
///
/// No sprite touches its neighbour on the sheet. The clear pixel between them is part of the cell,
/// so that a game can still cut the sheet by a plain grid.
pub fn cell_for(rows: &[SheetRow], given_px: Option<[u32; 2]>) -> Fallible<PixelBox> {
    let feet = PixelBox { min: IVec2::NEG_ONE, max: IVec2::X };
    let sprites = rows.iter().flat_map(|row| &row.sprites);
    let gap_px = i32::from(sprites.clone().count() > 1);
    let all = sprites.map(Sprite::standing_extent).fold(feet, PixelBox::union);
    let reach_px = all.max.x.max(-all.min.x);
    let least = PixelBox { min: all.min.with_x(-reach_px), max: all.max.with_x(reach_px) };
    let Some(size_px) = given_px.map(UVec2::from) else {
        return Ok(PixelBox { min: least.min - gap_px, max: least.max + IVec2::X * gap_px });
    };
    let needed_px = least.size_px().max(all.size_px() + gap_px as u32);
    let (IVec2 { x: width, y: height }, UVec2 { x, y }) = (size_px.as_ivec2(), needed_px);
    if x > size_px.x || y > size_px.y {
        return Err(Diagnostic::error(format!(
            "The frames need a cell of {x}x{y} px to stay apart, and do not fit in {width}x{height}. \
             Make the cell larger, or the sprite smaller."
        )));
    }
    let below_px = (height / 8).clamp(least.max.y, height + least.min.y);
    Ok(PixelBox::at(IVec2::new(-width / 2, below_px - height), size_px))
}

/// Returns each sprite with its row, and with the place of its feet on the sheet.
pub fn placed(
    rows: &[SheetRow],
    cell: PixelBox,
) -> impl Iterator<Item = (&Sprite, &SheetRow, IVec2)> {
    (0..).zip(rows).flat_map(move |(y, row)| {
        let feet_px = move |x| IVec2::new(x, y) * cell.size_px().as_ivec2() - cell.min;
        (0..).zip(&row.sprites).map(move |(x, sprite)| (sprite, row, feet_px(x)))
    })
}

/// Draws the sheet's normal map, in which each channel runs from -1 at 0 to 1 at 255.
pub fn normal_map(rows: &[SheetRow], cell: PixelBox, size_px: UVec2) -> Picture {
    let mut map = Picture::filled(size_px, Pixel::CLEAR);
    for (sprite, row, feet_px) in placed(rows, cell) {
        let camera = Camera::orbiting(Vec3::ZERO, row.angles, 1.0, 1.0);
        for (at, _) in sprite.pixels().filter(|(_, pixel)| pixel.is_opaque()) {
            let packed = (sprite.normal(at, &camera) + 1.0) * 127.5 + 0.5;
            map.put(feet_px + at, Pixel::opaque(Rgb(packed.to_array().map(|it| it as u8))));
        }
    }
    map
}
