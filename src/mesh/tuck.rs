//! Tucks covered skin in, for a mesh that keeps it.
//!
//! A garment lies a few millimetres over the skin, which is less than either of two coarse meshes strays
//! from its field. Skin that has been moved inward by about that much stays under the cloth.

use glam::Vec3;

use super::field::FieldProbe;
use super::geometry::Geometry;
use crate::render::Stop;

/// Covered skin goes this share of the figure's size inward.
const TUCK_SHARE: f32 = 0.006;

/// Moves the vertices of `wearer` that lie within a part which is not held. `field` is the wearer's alone.
pub fn tuck_covered(
    field: &mut FieldProbe,
    wearer: &mut Geometry,
    size_m: f32,
) -> Result<(), Stop> {
    let (draft, depth_m) = (field.draft, TUCK_SHARE * size_m);
    let pieces = &draft.figure.outfit.pieces;
    let covers =
        |&piece: &usize| pieces[piece].figure.settings.worn.as_ref().is_none_or(|it| !it.held);
    let covering = Vec::from_iter((1..pieces.len()).filter(covers));
    if covering.is_empty() {
        return Ok(());
    }
    let positions_m = &mut wearer.surface.positions_m;
    let to_cover_m = field.with(&draft.showing_only(covering)).raw_values(positions_m)?;
    let tucked = |(at_m, normal): (&Vec3, &Vec3)| at_m - normal * depth_m;
    let tucked_m = Vec::from_iter(positions_m.iter().zip(&wearer.normals).map(tucked));
    let within_m = field.raw_values(&tucked_m)?;
    for (at, position_m) in
        positions_m.iter_mut().enumerate().filter(|(at, _)| to_cover_m[*at] < 0.0)
    {
        // A finger or an ear is too thin for the whole depth.
        *position_m = position_m.lerp(tucked_m[at], (-within_m[at] / depth_m).clamp(0.0, 1.0));
    }
    Ok(())
}
