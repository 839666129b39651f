//! Lays a sheet's sprites out in cells of one size.

use glam::{IVec2, UVec2, Vec3};

use super::recolor::Colors;
use super::{Indexed, Palette, Sprite};
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::picture::{Picture, Pixel};
use crate::view::{Angles, Camera, PixelBox};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SheetKind {
    Colors,
    /// The same cells, for a game's own lights.
    Normals,
}

pub struct Row {
    /// Such as `walk_e`.
    pub tag: String,
    pub cycle_s: f32,
    pub loops: bool,
}

/// A row, before it has a place.
pub struct Strip {
    pub row: Row,
    pub sprites: Vec<Sprite>,
    pub angles: Angles,
    pub palette: Palette,
}

pub struct Pictures {
    pub image: Indexed,
    pub normals: Option<Picture>,
    pub warning: Option<Diagnostic>,
}

/// The pivot lies in the middle of the cell's width, so that a game can mirror a frame. In a cell of
/// a given size it is an eighth of the way up, if that leaves room, so that other sheets have the same.
///
/// No sprite touches its neighbour on the sheet. The clear pixel between them is part of the cell, so
/// that a game can still cut the sheet by a plain grid.
pub fn cell_for(strips: &[Strip], given_px: Option<[u32; 2]>) -> Fallible<PixelBox> {
    let feet = PixelBox { min: IVec2::NEG_ONE, max: IVec2::X };
    let sprites = strips.iter().flat_map(|strip| &strip.sprites);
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

impl Pictures {
    /// With `given`, in those colours alone.
    pub fn of(strips: &[Strip], cell: PixelBox, given: &[Rgb], kind: SheetKind) -> Fallible<Self> {
        let grid = UVec2::new(strips[0].sprites.len() as u32, strips.len() as u32);
        let mut image = Indexed::clear(cell.size_px() * grid)?;
        let mut normals =
            (kind == SheetKind::Normals).then(|| Picture::filled(image.size_px, Pixel::CLEAR));
        let (mut colors, mut inked) = (Colors::default(), Vec::new());
        for (row, Strip { sprites, palette, angles, .. }) in (0..).zip(strips) {
            let camera = Camera::orbiting(Vec3::ZERO, *angles, 1.0, 1.0);
            for (frame, sprite) in (0..).zip(sprites) {
                let feet_px = IVec2::new(frame, row) * cell.size_px().as_ivec2() - cell.min;
                for (at, dab) in sprite.dabs() {
                    let Some(color) = palette.color(dab) else { continue };
                    colors.meet(color, || palette.swatches(dab));
                    inked.extend(image.area().index_of(feet_px + at).map(|place| (place, color)));
                    if let Some(normals) = &mut normals {
                        let packed = (sprite.normal(at, &camera) + 1.0) * 127.5 + 0.5;
                        normals.put(
                            feet_px + at,
                            Pixel::opaque(Rgb(packed.to_array().map(|it| it as u8))),
                        );
                    }
                }
            }
        }
        let recoloring = colors.recoloring(given);
        inked
            .into_iter()
            .for_each(|(place, color)| image.indexes[place] = recoloring.indexes[&color.0]);
        image.swatches = recoloring.swatches;
        let warning = recoloring.merged_from.filter(|_| normals.is_none()).map(|count| {
            let kept = image.swatches.len();
            Diagnostic::warning(format!(
                "The sprites have {count} colours, so the nearest were merged to leave {kept}."
            ))
        });
        Ok(Self { image, normals, warning })
    }
}
