//! Finds the knob that scales the whole figure, and turns it to a size.

use glam::{UVec2, Vec3};

use crate::board::Look;
use crate::draft::Draft;
use crate::render::{Method, Renderer, Stop};
use crate::shaping::dial::Dial;
use crate::shaping::motion::{Motions, Scaling};
use crate::shaping::skin::Skin;
use crate::view::{Camera, Measure};

const SIDE_PX: u32 = 96;

/// An outline says nothing of size, so a fit turns this only to a picture that is to scale.
pub struct SizeDial {
    pub dial: Dial,
    /// How much larger the figure gets, over the dial's whole range.
    growth: f32,
}

impl SizeDial {
    pub fn among(
        dials: &[Dial],
        renderer: &mut Renderer,
        draft: &Draft,
        measure: &Measure,
        look: &Look,
    ) -> Result<Option<Self>, Stop> {
        let size_px = UVec2::splat(SIDE_PX);
        let shot = look.shot(Camera::fitted(measure, look.angles, size_px), size_px);
        let skin = Skin::seen(renderer, draft, &shot, measure.framed_bounds())?;
        let points_m: Vec<Vec3> = skin.area.points().filter_map(|at| skin.point_m(at)).collect();
        let grain_m = measure.radius_m() / SIDE_PX as f32;
        let motions = Motions::at(renderer, draft, look.phase, &points_m, grain_m, dials)?;
        let scalings = motions.scalings(&points_m, measure.radius_m()).into_iter();
        let most = scalings.filter(Scaling::is_size).max_by(|a, b| a.growth.total_cmp(&b.growth));
        Ok(most.map(|Scaling { dial, growth }| Self { dial, growth }))
    }

    /// The figure about `factor` times as large as `measure`, and how much larger it really is.
    pub fn resized(
        &self,
        renderer: &mut Renderer,
        draft: &Draft,
        measure: &Measure,
        phase: f32,
        factor: f32,
    ) -> Result<(Draft, f32), Stop> {
        let (room, size_m) = (self.dial.room(draft), measure.framed_bounds().size_m().length());
        let mut turn = |growth: f32| {
            let share = ((factor - 1.0) / growth).clamp(*room.start(), *room.end());
            let turned = Dial::turn_all(draft, [(self.dial, share)]);
            let now = renderer.measure(&turned, Method::Live, phase)?.product.framed_bounds();
            Ok::<_, Stop>((share, turned, now.size_m().length() / size_m))
        };
        // The second turn is corrected by what the first really did.
        let (share, _, really) = turn(self.growth)?;
        let is_telling = (really - 1.0).abs() > 0.02;
        let (_, turned, really) =
            turn(if is_telling { (really - 1.0) / share } else { self.growth })?;
        Ok((turned, really))
    }
}
