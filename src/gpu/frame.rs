//! The uniform that every kernel reads: `mq_Frame` in `shaders/engine/frame.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec3, Vec2, Vec3};

/// Declares the struct, and lists its fields for the test that holds it against naga's layout.
macro_rules! frame {
    ($($field:ident: $type:ty,)*) => {
        #[repr(C)]
        #[derive(Clone, Copy, Default, Pod, Zeroable)]
        pub struct Frame {
            $(pub $field: $type),*
        }

        #[cfg(test)]
        const OFFSETS: &[(&str, usize)] =
            &[$((stringify!($field), std::mem::offset_of!(Frame, $field))),*];
    };
}

frame! {
    eye_m: Vec3,
    focal_px: f32,
    right: Vec3,
    phase: f32,
    up: Vec3,
    occlusion_reach_m: f32,
    forward: Vec3,
    penumbra: f32,
    min_m: Vec3,
    extent_m: f32,
    max_m: Vec3,
    shown_pass: u32,
    to_sun: Vec3,
    samples: u32,
    sun: Vec3,
    tile_px: u32,
    sky: Vec3,
    ground_side: u32,
    background: Vec3,
    listed: u32,
    center_px: Vec2,
    size_px: UVec2,
    ground_min_m: Vec2,
    ground_size_m: Vec2,
    first_item: u32,
    end_item: u32,
    first_edge: u32,
    canary: u32,
    edge_bends: Vec2,
    seed: u32,
    season: u32,
    grid_min_m: Vec3,
    cell_m: f32,
    grid_cells: UVec3,
    segments: u32,
    level_at: u32,
    parent_at: u32,
    lists_at: u32,
    lists_end: u32,
    sketched: u32,
    step: u32,
    errand: u32,
    wire_m: f32,
    field_scale: f32,
    swell_m: f32,
    slack_m: f32,
    scouts: u32,
}

/// `mq_Counts`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Counts {
    pub cut_short: u32,
    pub live_pixels: u32,
    pub live_columns: u32,
    pub hard_edges: u32,
    pub edges: u32,
    pub listed: u32,
    pub finished: u32,
    pub loop_work: u32,
}

impl Counts {
    /// `mq_loop_work_limit`.
    pub const LOOP_WORK_LIMIT: u32 = 1 << 31;
    /// `mq_abandoned`.
    pub const ABANDONED: u32 = u32::MAX;
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use super::*;

    fn assert_laid_out_as(name: &str, offsets: &[(&str, usize)], size: usize) {
        let module = naga::front::wgsl::parse_str(&crate::program::picture_kernels()).unwrap();
        let (_, found) =
            module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name)).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name}") };
        let in_wgsl: Vec<_> = members
            .iter()
            .map(|field| (field.name.as_deref().unwrap(), field.offset as usize))
            .collect();
        assert_eq!((in_wgsl.as_slice(), *span as usize), (offsets, size));
    }

    #[test]
    fn rust_and_wgsl_agree_on_every_field() {
        assert_laid_out_as("mq_Frame", OFFSETS, size_of::<Frame>());
        let counts = [
            ("cut_short", offset_of!(Counts, cut_short)),
            ("live_pixels", offset_of!(Counts, live_pixels)),
            ("live_columns", offset_of!(Counts, live_columns)),
            ("hard_edges", offset_of!(Counts, hard_edges)),
            ("edges", offset_of!(Counts, edges)),
            ("listed", offset_of!(Counts, listed)),
            ("finished", offset_of!(Counts, finished)),
            ("loop_work", offset_of!(Counts, loop_work)),
        ];
        assert_laid_out_as("mq_Counts", &counts, size_of::<Counts>());
    }
}
