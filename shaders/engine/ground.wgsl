// Makes the map of the figure's shadow on the ground, in `mq_scratch`. The shadow is soft, so a
// small map is enough. Each texel holds the sunlight and the openness there.

// A kernel that makes or reads the shadow map sets this first.
var<private> mq_shadow_map: mq_GroundParams;

fn mq_ground_point(item: u32) -> vec3f {
    let share = (vec2f(mq_index_to_xy(item, mq_shadow_map.side_texels)) + 0.5) / f32(mq_shadow_map.side_texels);
    let at_m = mq_shadow_map.min_m + share * mq_shadow_map.size_m;
    return vec3f(at_m.x, 0.0, at_m.y);
}

// Returns one of the five points above the ground at which occlusion is probed. They count from 1.
fn mq_ground_probe(p: vec3f, index: f32) -> vec3f {
    return vec3f(p.x, 0.1 * mq_frame.shading.occlusion_reach_m * index * index, p.z);
}

// Returns what one probe adds to the occlusion: more, the nearer the figure is compared with the
// ground.
fn mq_ground_occlusion(probe: vec3f, there_m: f32) -> f32 {
    let covered = saturate(0.75 - 0.75 * there_m / min(probe.y, mq_frame.field.trusted_m));
    return 0.2 * covered * covered;
}

// This is true after the fifth probe. The number is known only at run time, or the driver would
// unroll the loop.
fn mq_is_ground_probed(index: f32) -> bool {
    return index > f32(mq_frame.three + 2u);
}

fn mq_ground_shadow_ray(p: vec3f) -> mq_ShadowRay {
    return mq_begin_shadow_ray(p, 3.0 * mq_detail_m(), 16.0, 0.0);
}
