// Stands in for the GPU's buffers when `shape` and `paint` run on the CPU, to be traced to their lines.
// `src/program/trace/` fills these variables, with only the segments that are near the point.

var<private> mq_knobs: array<vec4u, mq_traced_slots>;
var<private> mq_traced_segments: u32;
var<private> mq_traced_texels: array<vec4u, mq_traced_texel_count>;

fn mq_knob_slot(slot: u32) -> vec4u {
    return mq_knobs[slot];
}

fn mq_segments_near(p: vec3f) -> mq_SegmentList {
    return mq_SegmentList(0u, mq_traced_segments, p, 0.0);
}

fn mq_listed_segment(entry: u32) -> u32 {
    return entry;
}

fn mq_segment_texel(segment: u32, texel: u32) -> vec4u {
    return mq_traced_texels[11u * segment + texel];
}

// Paints a point as it is seen from straight ahead.
fn mq_paint_at(position: vec3f, normal: vec3f, pixel_m: f32) -> mq_Surface {
    var hit: mq_Hit;
    hit.position = position;
    hit.normal = normal;
    hit.to_eye = normal;
    hit.pixel_m = pixel_m;
    hit.rest = position;
    return mq_paint(hit);
}
