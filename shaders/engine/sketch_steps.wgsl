// What comes between the sketch's errands. Each step takes the answer to the errand before it, and
// writes the next. The third quad keeps the distance at the hit, how closed in it is and its
// sunlight, and the fourth the field's slope. `mq_edges` lists each hit's pixel and depth.

const mq_step_first_probe = 1u;
const mq_step_shadow = 7u;
const mq_step_shape = 8u;
const mq_step_ground_shadow = 5u;

fn mq_answer(item: u32) -> f32 {
    return mq_scratch_number(4u * item + 3u);
}

fn mq_sketched_landing(hit: u32, distance_m: f32) -> mq_Landing {
    let ray = mq_ray(vec2f(mq_unpack(mq_edges[2u * hit])) + 0.5);
    return mq_landing(ray, mq_March(true, bitcast<f32>(mq_edges[2u * hit + 1u]), distance_m, 0.0, 0u, false));
}

fn mq_sketched_normal(slope: vec3f) -> vec3f {
    return slope * inverseSqrt(max(dot(slope, slope), 1e-30));
}

fn mq_way_to_sun(origin: vec3f) -> vec4f {
    return vec4f(mq_frame.to_sun, mq_shadow_span(origin).y);
}

// Sends each pixel's ray, and then lists those that hit.
fn mq_sketch_rays_item(item: u32) {
    let sample = mq_sample(mq_frame.first_edge + item);
    if mq_frame.step == 0u {
        let span = mq_box_span(mq_frame.eye_m, sample.ray, 0.0);
        mq_put_quad(0u, item, vec4f(mq_frame.eye_m, span.x));
        mq_put_quad(1u, item, vec4f(sample.ray, span.y));
    } else if sample.is_real && mq_answer(item) < mq_nowhere {
        let hit = atomicAdd(&mq_counts.edges, 1u);
        mq_edges[2u * hit] = mq_pack(sample.pixel);
        mq_edges[2u * hit + 1u] = bitcast<u32>(mq_answer(item));
    }
}

fn mq_sketch_hits_item(hit: u32) {
    let step = mq_frame.step;
    let answer = mq_answer(hit);
    let landed_m = mq_cut_off(mq_sketched_landing(hit, 0.0).position, answer);
    var kept = select(mq_quad(2u, hit), vec4f(landed_m, 0.0, 0.0, 0.0), step <= mq_step_first_probe);
    kept.z = mq_shadow_light(answer / mq_frame.penumbra);
    let at = mq_sketched_landing(hit, kept.x);
    var probing = mq_probing(at);
    if step > mq_step_first_probe {
        probing.slope = mq_quad(3u, hit).xyz;
        probing.skin.normal = mq_sketched_normal(probing.slope);
        probing.probe = step - mq_step_first_probe - 1u;
        probing.closed = kept.y;
        if step <= mq_step_shadow {
            probing = mq_probe_step(probing, mq_cut_off(mq_probe_point(probing), answer));
        }
        kept.y = probing.closed;
    }
    let lifted = at.position + probing.skin.normal * probing.lift_m;
    let point = select(mq_probe_point(probing), at.position, step == 0u || step == mq_step_shape);
    mq_put_quad(0u, hit, select(vec4f(point, 0.0), vec4f(lifted, 3.0 * probing.lift_m), step == mq_step_shadow));
    mq_put_quad(1u, hit, mq_way_to_sun(lifted));
    mq_put_quad(2u, hit, kept);
    mq_put_quad(3u, hit, vec4f(probing.slope, 0.0));
}

// After the last errand.
fn mq_sketch_places_item(item: u32) {
    let landing = mq_sketched_landing(item, 0.0);
    var hit: mq_Hit;
    hit.position = landing.position;
    hit.rest = landing.position;
    mq_uses_grid = mq_frame.segments > 0u;
    hit = mq_on_tubes(hit, mq_answer(item));
    let normal = mq_sketched_normal(mq_quad(3u, item).xyz);
    let at = mq_record_at(item);
    mq_put_words(at, bitcast<vec4u>(vec4f(hit.position, normal.x)));
    mq_put_words(at + 4u, bitcast<vec4u>(vec4f(normal.yz, landing.pixel_m, -landing.ray.x)));
    mq_put_words(at + 8u, bitcast<vec4u>(vec4f(-landing.ray.yz, hit.rest.xy)));
    mq_put_words(at + 12u, vec4u(bitcast<u32>(hit.rest.z), u32(hit.on_tube), hit.material, hit.part));
    mq_put_words(at + 16u, vec4u(u32(hit.thin), bitcast<vec3u>(vec3f(hit.along, hit.across))));
}

// After the painter.
fn mq_tint_item(hit: u32) {
    let kept = mq_quad(2u, hit);
    let skin = mq_Skin(mq_sketched_normal(mq_quad(3u, hit).xyz), saturate(1.0 - kept.y), 0.0, 1.0);
    let at = mq_record_at(hit);
    let look = mq_as_shown(mq_Surface(
        mq_scratch_point(at), mq_scratch_number(at + 3u), mq_scratch_number(at + 4u), mq_scratch[at + 5u],
        mq_scratch_point(at + 6u), mq_scratch_point(at + 9u), mq_scratch_number(at + 12u),
        mq_scratch_number(at + 13u),
    ));
    let word = mq_stored(mq_sketched_landing(hit, kept.x), skin, look, kept.z * mq_turned_to_sun(skin), 0u);
    mq_pixels[mq_pixel_index(mq_unpack(mq_edges[2u * hit]))] = word;
}

// The same for the ground's map: five probes and a shadow ray. The map then takes the first quads'
// place, in a step that reads none of those.
fn mq_sketch_ground_item(item: u32) {
    let step = mq_frame.step;
    let p = mq_ground_point(item);
    var kept = select(mq_quad(2u, item), vec4f(), step == 0u);
    if step > mq_step_ground_shadow + 1u {
        mq_scratch[item] = pack2x16unorm(vec2f(kept.z, 1.0 - kept.y));
        return;
    }
    if step > mq_step_ground_shadow {
        kept.z = mq_shadow_light(mq_answer(item) / mq_frame.penumbra);
    } else if step > 0u {
        let probed = mq_ground_probe(p, f32(step));
        kept.y += mq_ground_closing(probed, mq_cut_off(probed, mq_answer(item)));
    }
    let probe = vec4f(mq_ground_probe(p, f32(step + 1u)), 0.0);
    mq_put_quad(0u, item, select(probe, vec4f(p, 3.0 * mq_grain_m()), step == mq_step_ground_shadow));
    mq_put_quad(1u, item, mq_way_to_sun(p));
    mq_put_quad(2u, item, kept);
}
