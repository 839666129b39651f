//! A small triangle rasterizer on the CPU, for visibility, baking and the preview.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::surface::Surface;
use crate::render::Shot;
use crate::view::{Camera, PixelBox};

/// Calls `visit` with each pixel of `clip` whose centre is in the triangle, and with the
/// barycentric coordinates of that centre.
pub fn fill([a, b, c]: [Vec2; 3], clip: PixelBox, mut visit: impl FnMut(IVec2, Vec3)) {
    let area = (b - a).perp_dot(c - a);
    if area.abs() < 1e-12 {
        return;
    }
    let min = (a.min(b).min(c) - 0.5).ceil().as_ivec2().max(clip.min);
    let max = (a.max(b).max(c) + 0.5).floor().as_ivec2().min(clip.max);
    let barycentric_at = |at: Vec2| {
        Vec3::new((c - b).perp_dot(at - b), (a - c).perp_dot(at - c), (b - a).perp_dot(at - a))
            / area
    };
    let rightward = Vec3::new(b.y - c.y, c.y - a.y, a.y - b.y) / area;
    for y in min.y..max.y {
        let mut barycentric = barycentric_at(IVec2::new(min.x, y).as_vec2() + 0.5);
        for x in min.x..max.x {
            if barycentric.x >= -1e-5 && barycentric.y >= -1e-5 && barycentric.z >= -1e-5 {
                visit(IVec2::new(x, y), barycentric);
            }
            barycentric += rightward;
        }
    }
}

/// The point of a triangle that one pixel shows. Its coordinates are perspective-correct.
#[derive(Clone, Copy)]
pub struct MeshFragment {
    pub triangle: u32,
    pub barycentric: Vec3,
    pub depth_m: f32,
}

/// The nearest front face at each pixel of `area`.
pub struct DepthBuffer {
    pub camera: Camera,
    area: PixelBox,
    pub fragments: Vec<Option<MeshFragment>>,
}

impl DepthBuffer {
    fn render(surface: &Surface, camera: Camera, area: PixelBox) -> Self {
        let project = |&at_m: &Vec3| camera.project_px(at_m).extend(camera.depth_m(at_m));
        let projected: Vec<Vec3> = surface.positions_m.iter().map(project).collect();
        let mut fragments = vec![None::<MeshFragment>; area.size_px().element_product() as usize];
        let width = area.max.x - area.min.x;
        for (triangle, vertices) in (0..).zip(&surface.triangles) {
            let [a, b, c] = vertices.map(|index| projected[index as usize]);
            if (b - a).xy().perp_dot((c - a).xy()) >= 0.0 {
                continue;
            }
            let inverse_depths = Vec3::new(a.z, b.z, c.z).recip();
            fill([a.xy(), b.xy(), c.xy()], area, |at, on_screen| {
                let depth_m = on_screen.dot(inverse_depths).recip();
                let index = (at.y - area.min.y) * width + at.x - area.min.x;
                let known = &mut fragments[index as usize];
                if known.is_none_or(|known| depth_m < known.depth_m) {
                    let barycentric = on_screen * inverse_depths * depth_m;
                    *known = Some(MeshFragment { triangle, barycentric, depth_m });
                }
            });
        }
        Self { camera, area, fragments }
    }

    /// Renders `shot` with `factor` × `factor` subpixels for each of its pixels.
    pub fn supersampled(surface: &Surface, shot: &Shot, factor: u32) -> Self {
        let area = PixelBox::at(IVec2::ZERO, shot.size_px * factor);
        Self::render(surface, shot.camera.scaled(factor as f32), area)
    }

    pub fn at(&self, at: IVec2) -> Option<MeshFragment> {
        self.fragments[self.area.index_of(at)?]
    }

    /// Renders the whole mesh into a square, from so far away that the view is nearly orthographic.
    pub fn from_afar(surface: &Surface, toward_eye: Vec3, side_px: u32) -> Self {
        let bounds = surface.bounds();
        let radius_m = bounds.size_m().length() / 2.0;
        let (right, up) = toward_eye.any_orthonormal_pair();
        let up = up * right.cross(up).dot(toward_eye).signum();
        let camera = Camera {
            eye_m: bounds.middle_m() + toward_eye * 50.0 * radius_m,
            right,
            up,
            forward: -toward_eye,
            focal_px: 24.5 * side_px as f32,
            center_px: Vec2::splat(side_px as f32 / 2.0),
        };
        Self::render(surface, camera, PixelBox::at(IVec2::ZERO, glam::UVec2::splat(side_px)))
    }

    /// Returns whether nothing lies more than `slack_px` in front of a point.
    pub fn is_visible(&self, point_m: Vec3, slack_px: f32) -> bool {
        let depth_m = self.camera.depth_m(point_m);
        let front = self.at(self.camera.project_px(point_m).floor().as_ivec2());
        let slack_m = slack_px * depth_m / self.camera.focal_px;
        front.is_none_or(|front| depth_m - front.depth_m < slack_m)
    }
}
