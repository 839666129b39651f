// The mesh exporter's kernel, which moves a point onto the surface and reports what is there. Each
// item is a `SurfaceSample` of `src/render/samples.rs`, which is read and written in `mq_scratch`.

fn mq_inspect_item(item: u32) {
    mq_begin();
    let at = 8u * item;
    var hit: mq_Hit;
    hit.position = mq_scratch_point(at);
    hit.pixel_m = bitcast<f32>(mq_scratch[at + 3u]);
    var geometry: mq_Geometry;
    var step = 0u;
    var is_on_surface: bool;
    // Up to three steps along the normal bring the point onto the surface.
    loop {
        let here_m = mq_field(hit.position);
        geometry = mq_probe_geometry(mq_Contact(hit.position, here_m, hit.pixel_m, vec3f(1.0, 0.0, 0.0), 0.0, false));
        hit.position -= geometry.normal * here_m;
        is_on_surface = abs(here_m) < 0.3 * hit.pixel_m;
        step++;
        continuing {
            break if is_on_surface || step >= mq_frame.three;
        }
    }
    hit.normal = geometry.normal;
    hit.to_eye = geometry.normal;
    let look = mq_paint(hit);
    let position = bitcast<vec3u>(hit.position);
    mq_scratch[at] = position.x;
    mq_scratch[at + 1u] = position.y;
    mq_scratch[at + 2u] = position.z;
    mq_scratch[at + 4u] = pack4x8snorm(vec4f(geometry.normal, saturate(look.metal)));
    mq_scratch[at + 5u] = mq_encode_srgb(vec4f(look.color, geometry.openness));
    mq_scratch[at + 6u] = bitcast<u32>(clamp(look.glow, 0.0, 1e3));
    mq_scratch[at + 7u] = pack4x8snorm(vec4f(normalize(geometry.normal + look.bump + 1e-9), saturate(look.gloss)));
}
