//! MikkTSpace tangents, and the tangent frames in which a normal map is written and read.

use std::collections::HashMap;

use bytemuck::cast_slice;
use glam::{Mat3, Vec2, Vec3, Vec4};

use super::surface::{Surface, gather, interpolate};

/// Splits each vertex that needs more than one tangent. Returns the tangent of each new vertex, and
/// its index before the split.
pub fn generate(surface: &mut Surface, normals: &[Vec3], uvs: &[Vec2]) -> (Vec<Vec4>, Vec<u32>) {
    // In glTF the bitangent points up the picture, while v runs down it.
    let upward = Vec::from_iter(uvs.iter().map(|uv| [uv.x, -uv.y]));
    let found = meshopt::generate_tangents(
        Some(surface.triangles.as_flattened()),
        cast_slice(&surface.positions_m),
        cast_slice(normals),
        &upward,
        meshopt::TangentOptions::Compatible,
    );
    let (mut tangents, mut origins, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    for (vertex, tangent) in surface.triangles.as_flattened_mut().iter_mut().zip(found) {
        *vertex = *known.entry((*vertex, tangent.map(f32::to_bits))).or_insert_with(|| {
            let (normal, tangent) = (normals[*vertex as usize], Vec4::from(tangent));
            let along = tangent.truncate().reject_from_normalized(normal);
            tangents.push(along.normalize_or(normal.any_orthonormal_vector()).extend(tangent.w));
            origins.push(*vertex);
            origins.len() as u32 - 1
        });
    }
    surface.positions_m = gather(&surface.positions_m, &origins);
    (tangents, origins)
}

/// Returns the matrix from tangent space to the figure's space at a point of a triangle. MikkTSpace
/// requires that the interpolated vectors are not normalized.
pub fn tangent_frame(
    triangle: [u32; 3],
    barycentric: Vec3,
    normals: &[Vec3],
    tangents: &[Vec4],
) -> Mat3 {
    let normal = interpolate(normals, triangle, barycentric);
    let tangent = interpolate(tangents, triangle, barycentric);
    let along = tangent.truncate();
    Mat3::from_cols(along, normal.cross(along) * tangent.w.signum(), normal)
}
