// For the mesh exporter: moves a point onto the skin, and says what is there. Each item is a
// `SurfaceSample` of `src/render/shot.rs`, read and written in place.

fn mq_inspect_item(item: u32) {
    mq_begin();
    let at = 8u * item;
    var hit: mq_Hit;
    hit.position = mq_scratch_point(at);
    hit.pixel_m = bitcast<f32>(mq_scratch[at + 3u]);
    var skin: mq_Skin;
    var step = 0u;
    var is_on_skin: bool;
    loop {
        let here_m = mq_field(hit.position);
        skin = mq_skin(mq_Landing(hit.position, here_m, hit.pixel_m, vec3f(1.0, 0.0, 0.0), 0.0, false));
        hit.position -= skin.normal * here_m;
        is_on_skin = abs(here_m) < 0.3 * hit.pixel_m;
        step++;
        continuing {
            break if is_on_skin || step >= mq_frame.canary;
        }
    }
    hit.normal = skin.normal;
    hit.to_eye = skin.normal;
    let look = mq_paint(hit);
    let position = bitcast<vec3u>(hit.position);
    mq_scratch[at] = position.x;
    mq_scratch[at + 1u] = position.y;
    mq_scratch[at + 2u] = position.z;
    mq_scratch[at + 4u] = pack4x8snorm(vec4f(skin.normal, saturate(look.metal)));
    mq_scratch[at + 5u] = mq_encode(vec4f(look.color, skin.openness));
    mq_scratch[at + 6u] = bitcast<u32>(clamp(look.glow, 0.0, 1e3));
    mq_scratch[at + 7u] = pack4x8snorm(vec4f(normalize(skin.normal + look.bump + 1e-9), saturate(look.gloss)));
}
