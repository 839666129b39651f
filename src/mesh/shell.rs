//! Sorts the pieces of an outfit into shells.
//!
//! Two closed meshes that lie a few millimetres apart cut through each other once they are coarse or
//! bent, and dropping the lower one leaves a hole in some pose. So a part that lies on its wearer is
//! meshed with it, as one surface. What is held, or has bones of its own, is a shell by itself.

use glam::Vec3;

use super::field::FieldProbe;
use super::narrow_band::near_blocks;
use super::surface::Surface;
use crate::draft::Draft;
use crate::draft::outfit::ROOT;
use crate::render::Stop;
use crate::rig::{PartBones, RigLayout};

/// Surface within this share of the figure's height of the wearer lies on it.
const CONTACT_GAP: f32 = 0.012;
/// A part joins its wearer's shell if this share of its surface lies on the wearer.
const CONTACT_SHARE: f32 = 0.25;

/// Some pieces that are meshed as one closed surface.
pub struct Shell {
    /// The outfit with only these pieces drawn.
    pub draft: Draft,
    /// The first wears the others.
    pub pieces: Vec<ShellPiece>,
    /// The bones that may move it, in order, starting with the root.
    pub bones: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct ShellPiece {
    /// Its index in the outfit.
    pub index: usize,
    /// The bone that carries all of it, if it is rigid.
    pub rigid_bone: Option<usize>,
}

/// Returns whether much of a part's surface lies on or in its wearer.
fn lies_on(
    outfit: &mut FieldProbe,
    part: usize,
    wearer: usize,
    height_m: f32,
) -> Result<bool, Stop> {
    let [part, wearer] = [part, wearer].map(|piece| outfit.draft.showing_only([piece]));
    let field = &mut outfit.with(&part);
    let Some(bounds) = field.bounds()? else { return Ok(false) };
    let cell_m = (bounds.size_m().max_element() / 40.0).max(1e-6);
    let cells = near_blocks(field, bounds, cell_m, 0.5, 1 << 18)?.unwrap_or_default();
    let points_m = Vec::from_iter(cells.iter().map(|cell| (cell.as_vec3() + 0.5) * cell_m));
    let gaps_m = outfit.with(&wearer).raw_values(&points_m)?;
    let touching = gaps_m.iter().filter(|&&gap_m| gap_m < CONTACT_GAP * height_m).count();
    Ok(touching as f32 > CONTACT_SHARE * gaps_m.len() as f32)
}

impl Shell {
    /// Returns the wearer's shell, and then the others. With `keeps_covered`, each piece has its own.
    pub fn all(
        outfit: &mut FieldProbe,
        layout: &RigLayout,
        height_m: f32,
        keeps_covered: bool,
    ) -> Result<Vec<Self>, Stop> {
        let (whole, wearer) = (outfit.draft, ShellPiece { index: 0, rigid_bone: None });
        let bones = Vec::from_iter(0..layout.skeleton.without_parts().bones.len().max(1));
        let mut shells = vec![Self { draft: whole.clone(), pieces: vec![wearer], bones }];
        let parts = whole.figure.outfit.pieces.iter().enumerate().skip(1);
        for ((index, part), bones) in parts.zip(&layout.carriers) {
            let has_wearer = |shell: &Self| shell.pieces.iter().any(|it| it.index == part.wearer);
            let (Some(PartBones { carrier, own }), Some(host)) =
                (bones, shells.iter().position(has_wearer))
            else {
                continue;
            };
            let worn = part.figure.settings.worn.as_ref();
            let bends_with_wearer = part.at == ROOT && shells[host].rigid_bone().is_none();
            let rigid_bone = (!bends_with_wearer && own.len() < 2).then_some(*carrier);
            let may_join = !keeps_covered && own.is_empty() && worn.is_none_or(|it| !it.held);
            let is_garment = bends_with_wearer && worn.is_some_and(|it| it.fits.is_some());
            let piece = ShellPiece { index, rigid_bone };
            if may_join && (is_garment || lies_on(outfit, index, part.wearer, height_m)?) {
                shells[host].pieces.push(piece);
                continue;
            }
            let mut bones =
                if bends_with_wearer { shells[host].bones.clone() } else { vec![0, *carrier] };
            bones.extend(own.clone());
            bones.dedup();
            shells.push(Self { draft: whole.clone(), pieces: vec![piece], bones });
        }
        if shells.len() > 1 {
            for shell in &mut shells {
                shell.draft = whole.showing_only(shell.pieces.iter().map(|piece| piece.index));
            }
        }
        Ok(shells)
    }

    pub fn is_wearer(&self) -> bool {
        self.pieces[0].index == 0
    }

    /// Returns the bone that carries the whole shell, if it is rigid.
    pub fn rigid_bone(&self) -> Option<usize> {
        self.pieces[0].rigid_bone
    }

    /// Returns the name of its first piece.
    pub fn name(&self) -> &str {
        piece_name(&self.draft, self.pieces[0].index)
    }

    /// Returns the piece that is nearest to each triangle of `surface`.
    pub fn pieces_of(
        &self,
        field: &mut FieldProbe,
        surface: &Surface,
    ) -> Result<Vec<ShellPiece>, Stop> {
        let mut nearest = vec![(f32::MAX, self.pieces[0]); surface.triangles.len()];
        let centroids_m: Vec<Vec3> = surface.centroids_m().collect();
        for &piece in self.pieces.iter().filter(|_| self.pieces.len() > 1) {
            let values =
                field.with(&self.draft.showing_only([piece.index])).raw_values(&centroids_m)?;
            for (best, value) in
                nearest.iter_mut().zip(values).filter(|(best, value)| *value < best.0)
            {
                *best = (value, piece);
            }
        }
        Ok(nearest.into_iter().map(|(_, piece)| piece).collect())
    }

    /// Returns, for each vertex of `surface`, the bone of any rigid piece that it belongs to.
    pub fn rigid_bones(
        &self,
        field: &mut FieldProbe,
        surface: &Surface,
    ) -> Result<Vec<Option<usize>>, Stop> {
        let mut bones = vec![None; surface.positions_m.len()];
        for (triangle, piece) in surface.triangles.iter().zip(self.pieces_of(field, surface)?) {
            for &vertex in triangle {
                bones[vertex as usize] = piece.rigid_bone.or(bones[vertex as usize]);
            }
        }
        Ok(bones)
    }
}

/// Returns what a piece is called in the file. The wearer has its figure's name.
pub fn piece_name(draft: &Draft, index: usize) -> &str {
    match draft.figure.outfit.pieces.get(index) {
        None => &draft.figure.name,
        Some(wearer) if index == 0 => &wearer.figure.name,
        Some(part) => &part.name,
    }
}
