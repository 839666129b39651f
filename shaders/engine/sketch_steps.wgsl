// The sketch's kernels that call no figure. Each step takes the answer to the last query, and
// writes the next query.
//
// Register 2 keeps the distance at the hit, its occlusion and its sunlight. Register 3 keeps the
// field's gradient. `mq_pixel_list` has two words for each hit: its pixel and its depth.

// The steps at which certain queries are written. `src/gpu/draw/sketch.rs` lists them all.
const mq_step_first_probe = 1u;
const mq_step_shadow = 7u;
const mq_step_shape = 8u;
const mq_step_ground_shadow = 5u;

fn mq_answer(item: u32) -> f32 {
    return mq_scratch_number(4u * item + 3u);
}

fn mq_sketched_contact(hit: u32, distance_m: f32) -> mq_Contact {
    let ray = mq_ray(vec2f(mq_unpack(mq_pixel_list[2u * hit])) + 0.5);
    return mq_contact(ray, mq_March(true, bitcast<f32>(mq_pixel_list[2u * hit + 1u]), distance_m, 0.0, 0u, 0.0));
}

fn mq_sketched_normal(slope: vec3f) -> vec3f {
    return slope * inverseSqrt(max(dot(slope, slope), 1e-30));
}

// Returns a shadow ray's direction, and the depth at which it ends.
fn mq_way_to_sun(origin: vec3f) -> vec4f {
    return vec4f(mq_frame.shading.to_sun, mq_shadow_span(origin).y);
}

// Step 0 writes each pixel's ray, and step 1 lists the rays that hit.
fn mq_sketch_rays_item(item: u32) {
    mq_sketching = mq_sketch_params[mq_zero];
    mq_sampling.samples = 1u;
    let sample = mq_sample(mq_sketching.first_pixel + item);
    if mq_sketching.step == 0u {
        let span = mq_box_span(mq_frame.camera.eye_m, sample.ray, 0.0);
        mq_set_register(0u, item, vec4f(mq_frame.camera.eye_m, span.x));
        mq_set_register(1u, item, vec4f(sample.ray, span.y));
    } else if sample.is_in_picture && mq_answer(item) < mq_far {
        let hit = atomicAdd(&mq_counters.sketch_hits, 1u);
        mq_pixel_list[2u * hit] = mq_pack(sample.pixel);
        mq_pixel_list[2u * hit + 1u] = bitcast<u32>(mq_answer(item));
    }
}

// Takes one step of the probes and the shadow ray round a hit.
fn mq_sketch_hits_item(hit: u32) {
    mq_sketching = mq_sketch_params[mq_zero];
    let step = mq_sketching.step;
    let answer = mq_answer(hit);
    let contact_m = mq_corrected_m(mq_sketched_contact(hit, 0.0).position, answer);
    var kept = select(mq_register(2u, hit), vec4f(contact_m, 0.0, 0.0, 0.0), step <= mq_step_first_probe);
    kept.z = mq_shadow_light(answer / mq_frame.shading.penumbra);
    let at = mq_sketched_contact(hit, kept.x);
    var probing = mq_begin_probing(at);
    if step > mq_step_first_probe {
        probing.slope = mq_register(3u, hit).xyz;
        probing.geometry.normal = mq_sketched_normal(probing.slope);
        probing.probe = step - mq_step_first_probe - 1u;
        probing.occlusion = kept.y;
        if step <= mq_step_shadow {
            probing = mq_probe_step(probing, mq_corrected_m(mq_probe_point(probing), answer));
        }
        kept.y = probing.occlusion;
    }
    let lifted = at.position + probing.geometry.normal * probing.lift_m;
    let point = select(mq_probe_point(probing), at.position, step == 0u || step == mq_step_shape);
    mq_set_register(0u, hit, select(vec4f(point, 0.0), vec4f(lifted, 3.0 * probing.lift_m), step == mq_step_shadow));
    mq_set_register(1u, hit, mq_way_to_sun(lifted));
    mq_set_register(2u, hit, kept);
    mq_set_register(3u, hit, vec4f(probing.slope, 0.0));
}

// After the last query, finds the hit's place on any tube, and writes its record for the painter.
fn mq_sketch_places_item(item: u32) {
    mq_sketching = mq_sketch_params[mq_zero];
    let contact = mq_sketched_contact(item, 0.0);
    var hit: mq_Hit;
    hit.position = contact.position;
    hit.rest = contact.position;
    mq_uses_grid = mq_frame.grid.segments > 0u;
    hit = mq_on_tubes(hit, mq_answer(item));
    let normal = mq_sketched_normal(mq_register(3u, item).xyz);
    let at = mq_record_at(item);
    mq_put_words(at, bitcast<vec4u>(vec4f(hit.position, normal.x)));
    mq_put_words(at + 4u, bitcast<vec4u>(vec4f(normal.yz, contact.pixel_m, -contact.ray.x)));
    mq_put_words(at + 8u, bitcast<vec4u>(vec4f(-contact.ray.yz, hit.rest.xy)));
    mq_put_words(at + 12u, vec4u(bitcast<u32>(hit.rest.z), u32(hit.on_tube), hit.material, hit.part));
    mq_put_words(at + 16u, vec4u(u32(hit.thin), bitcast<vec3u>(vec3f(hit.along, hit.across))));
}

// After the painter, lights the hit and stores its pixel.
fn mq_tint_item(hit: u32) {
    mq_sketching = mq_sketch_params[mq_zero];
    let kept = mq_register(2u, hit);
    let geometry = mq_Geometry(mq_sketched_normal(mq_register(3u, hit).xyz), saturate(1.0 - kept.y), 0.0, 1.0);
    let at = mq_record_at(hit);
    let look = mq_as_shown(mq_Surface(
        mq_scratch_point(at), mq_scratch_number(at + 3u), mq_scratch_number(at + 4u), mq_scratch[at + 5u],
        mq_scratch_point(at + 6u), mq_scratch_point(at + 9u), mq_scratch_number(at + 12u),
        mq_scratch_number(at + 13u),
    ));
    let word = mq_pack_sample(mq_sketched_contact(hit, kept.x), geometry, look, kept.z * mq_facing_sun(geometry), 0u);
    mq_pixels[mq_pixel_index(mq_unpack(mq_pixel_list[2u * hit]))] = word;
}

// Takes one step of the five probes and the shadow ray for a texel of the ground's map. The last
// step writes the map over every item's register 0, which it therefore must not read.
fn mq_sketch_ground_item(item: u32) {
    let params = mq_sketch_ground_params[mq_zero];
    mq_sketching = params.sketch;
    mq_shadow_map = params.ground;
    let step = mq_sketching.step;
    let p = mq_ground_point(item);
    var kept = select(mq_register(2u, item), vec4f(), step == 0u);
    if step > mq_step_ground_shadow + 1u {
        mq_scratch[item] = pack2x16unorm(vec2f(kept.z, 1.0 - kept.y));
        return;
    }
    if step > mq_step_ground_shadow {
        kept.z = mq_shadow_light(mq_answer(item) / mq_frame.shading.penumbra);
    } else if step > 0u {
        let probed = mq_ground_probe(p, f32(step));
        kept.y += mq_ground_occlusion(probed, mq_corrected_m(probed, mq_answer(item)));
    }
    let probe = vec4f(mq_ground_probe(p, f32(step + 1u)), 0.0);
    mq_set_register(0u, item, select(probe, vec4f(p, 3.0 * mq_detail_m()), step == mq_step_ground_shadow));
    mq_set_register(1u, item, mq_way_to_sun(p));
    mq_set_register(2u, item, kept);
}
