//! The structs that Rust and the kernels share. Each has a twin in `shaders/engine/uniforms.wgsl`,
//! named `mq_` and its own name, whose comments describe the fields.
//!
//! Every dispatch gets a [`FrameUniforms`], which describes the scene, and its kernel's own
//! parameters, which are one of the `...Params` structs.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec3, Vec2, Vec3};

use crate::program::kernel::WalkTask;

/// The room that each of a dispatch's two uniform blocks has. It is a legal alignment on any GPU.
pub const BLOCK_BYTES: usize = 256;

/// Declares the structs, and lists their fields for the test that compares them with the WGSL.
macro_rules! wgsl_structs {
    ($($(#[$doc:meta])* struct $Name:ident { $($field:ident: $Type:ty,)* })*) => {
        $(
            $(#[$doc])*
            #[repr(C)]
            #[derive(Clone, Copy, Default, Pod, Zeroable)]
            pub struct $Name { $(pub $field: $Type),* }
        )*

        #[cfg(test)]
        const LAYOUTS: &[(&str, usize, &[(&str, usize)])] = &[$((
            concat!("mq_", stringify!($Name)),
            size_of::<$Name>(),
            &[$((stringify!($field), std::mem::offset_of!($Name, $field))),*],
        )),*];
    };
}

// Each line is one row of 16 bytes, or one nested struct. Padding that WGSL implies starts with
// `_`.
wgsl_structs! {
    /// What every kernel may read.
    struct FrameUniforms {
        first_item: u32, end_item: u32, three: u32, phase: f32,
        camera: CameraUniforms,
        shading: ShadingUniforms,
        field: FieldUniforms,
        grid: GridUniforms,
    }
    struct CameraUniforms {
        eye_m: Vec3, focal_px: f32,
        right: Vec3, _after_right: u32,
        up: Vec3, _after_up: u32,
        forward: Vec3, _after_forward: u32,
        center_px: Vec2, size_px: UVec2,
    }
    struct ShadingUniforms {
        to_sun: Vec3, penumbra: f32,
        sun: Vec3, occlusion_reach_m: f32,
        sky: Vec3, shown_pass: u32,
        wire_m: f32, _padding: [u32; 3],
    }
    struct FieldUniforms {
        min_m: Vec3, extent_m: f32,
        max_m: Vec3, scale: f32,
        swell_m: f32, slack_m: f32, least_radius_m: f32, trusted_m: f32,
    }
    struct GridUniforms {
        min_m: Vec3, cell_m: f32,
        cells: UVec3, segments: u32,
        cells_at: u32,
    }

    /// The parameters of the `Cull` kernel.
    struct CullParams { parent_at: u32, lists_at: u32, lists_end: u32, first_listed: u32, near_cells: f32, }
    /// The parameters of the `Land` kernel.
    struct LandParams { seed: u32, season: u32, }
    /// The parameters of the `Painting` and `Plain` kernels.
    struct SampleParams {
        samples: u32, first_edge: u32, uses_prepass: u32, sparse_pixels: u32,
        first_sample: u32, records_at: u32, lists_at: u32, tiles_at: u32,
        is_kept: u32, marches_plainly: u32, _padding: [u32; 2],
    }
    /// The parameters of the `Walk` kernel.
    struct WalkParams {
        sampling: SampleParams,
        ground: GroundParams, _padding: [u32; 3],
        task: u32, stages: u32, tile_px: u32, keeps_geometry: u32,
    }
    /// The parameters of the `Classify` kernel.
    struct ClassifyParams {
        sampling: SampleParams,
        normal_curvature: f32, light_curvature: f32,
    }
    /// The parameters of the `FindEdges` kernel.
    struct EdgeParams { edge_curvature: f32, sparseness: u32, }
    /// The parameters of the `Average` kernel.
    struct AverageParams {
        sampling: SampleParams,
        hard_curvature: f32,
    }
    /// Where the ground's shadow map lies.
    struct GroundParams {
        min_m: Vec2, size_m: Vec2,
        side_texels: u32,
    }
    /// The parameters of the `Backdrop` kernel.
    struct BackdropParams {
        background: Vec3, _padding: u32,
        ground: GroundParams,
    }
    /// The parameters of all the sketch's kernels but `SketchGround`.
    struct SketchParams { capacity: u32, step: u32, query: u32, first_pixel: u32, }
    /// The parameters of the `SketchGround` kernel.
    struct SketchGroundParams {
        sketch: SketchParams,
        ground: GroundParams,
    }

    /// The start of `mq_hoisted`, which says where the skip grid lies.
    struct SkipUniforms {
        min_m: Vec3, cells_per_m: f32,
        cells: UVec3, words_per_cell: u32,
        bound_unit_m: f32, _padding: [u32; 3],
    }

    /// The items that a list of tiles stands for.
    struct TileCounts { pixels: u32, pixel_columns: u32, lattice_points: u32, lattice_columns: u32, }
    /// What the kernels count. It is read back at every wait for the GPU. The buckets' counters follow
    /// it in its buffer.
    struct Counters {
        stop_code: u32,
        tile_lists: [TileCounts; 2],
        edges: u32, hard_edges: u32, sketch_hits: u32,
        grid_list_words: u32, finished: u32, loop_work: u32, field_calls: u32,
        operations: [u32; 2],
    }
}

impl SampleParams {
    pub const ZERO: Self = Self {
        samples: 0,
        first_edge: 0,
        uses_prepass: 0,
        sparse_pixels: 0,
        first_sample: 0,
        records_at: 0,
        lists_at: 0,
        tiles_at: 0,
        is_kept: 0,
        marches_plainly: 0,
        _padding: [0; 2],
    };
}

impl WalkParams {
    /// Returns the parameters of a task that finds new geometry, with its shadows.
    pub fn new(task: WalkTask) -> Self {
        Self { task: task as u32, stages: task.stages(false, true), ..Self::default() }
    }
}

/// The lists of small tiles that kernels make, in the order of their `mq_list_` constants.
#[derive(Clone, Copy, PartialEq)]
pub enum TileList {
    Active,
    /// The active tiles in which a kept frame no longer holds.
    Changed,
}

impl Counters {
    pub fn pixels(&self, list: TileList) -> u32 {
        self.tile_lists[list as usize].pixels
    }

    /// The same as `mq_loop_work_limit`.
    pub const LOOP_WORK_LIMIT: u32 = 1 << 31;
    /// The same as `mq_abandoned`.
    pub const ABANDONED: u32 = u32::MAX;
}

#[test]
fn rust_and_wgsl_agree_on_every_field() {
    let module = naga::front::wgsl::parse_str(&crate::program::shared_kernels_wgsl()).unwrap();
    for &(name, size, fields) in LAYOUTS {
        let mut types = module.types.iter().map(|(_, ty)| ty);
        let found = types.find(|ty| ty.name.as_deref() == Some(name)).expect(name);
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{name}") };
        let in_wgsl = members.iter().map(|it| (it.name.as_deref().unwrap(), it.offset as usize));
        let in_wgsl = in_wgsl.filter(|(member, _)| *member != "buckets");
        let in_rust = fields.iter().copied().filter(|(field, _)| !field.starts_with('_'));
        assert_eq!(Vec::from_iter(in_wgsl), Vec::from_iter(in_rust), "{name}");
        assert_eq!(size.div_ceil(16), span.div_ceil(16) as usize, "{name}");
        assert!(size <= BLOCK_BYTES, "{name}");
    }
}
