// Light on a hit: a sun with a soft shadow, a sky and a bounce under occlusion, gloss and rim.

struct mq_Skin {
    normal: vec3f,
    // 1 in the open, 0 deep in a crease.
    openness: f32,
}

// Three probes find the normal, and three more along it find the occlusion. One loop serves both,
// so that the field is compiled once for them.
fn mq_skin(p: vec3f, here_m: f32, pixel_m: f32) -> mq_Skin {
    let nudge_m = max(0.1 * pixel_m, 2e-4 * length(p));
    var slope = vec3f(0.0);
    var normal = vec3f(0.0);
    var closed = 0.0;
    var probe = 0u;
    loop {
        let axis = vec3f(vec3u(probe) == vec3u(0u, 1u, 2u));
        let rung = f32(probe) - 2.0;
        let out_m = mq_frame.occlusion_reach_m * rung * (0.05 + 0.09 * rung);
        let rise_m = mq_field(p + normal * max(out_m, 0.0) * f32(probe > 2u) + axis * nudge_m) - here_m;
        slope += axis * rise_m;
        normal = slope * inverseSqrt(max(dot(slope, slope), 1e-30));
        closed += select(0.0, saturate(1.0 - rise_m / out_m) * (0.64 - 0.08 * rung), probe > 2u);
        probe++;
        continuing {
            // Always 6, but known only at run time, or the driver would unroll the loop.
            break if probe >= mq_frame.canary + 3u;
        }
    }
    return mq_Skin(normal, saturate(1.0 - closed));
}

// The finest detail that casts a shadow or stops a leap. It follows the figure's size only when that is very small,
// so that a taller hat does not move the shadows on the boots.
fn mq_grain_m() -> f32 {
    return min(0.025 * mq_frame.occlusion_reach_m, 0.01 * distance(mq_frame.min_m, mq_frame.max_m));
}

// How much of the sun reaches `origin`, from 0 to 1. The ray is sampled on a fixed ladder, with
// `rungs` to each doubling of its length, so that neighbouring pixels agree and shadows are smooth.
fn mq_sunlight(origin: vec3f, start_m: f32, rungs: f32) -> f32 {
    let size_m = distance(mq_frame.min_m, mq_frame.max_m);
    let span = mq_box_span(origin, mq_frame.to_sun, mq_frame.penumbra * 0.5 * size_m);
    var clear = 1.0;
    if max(span.x, start_m) < span.y {
        let last = ceil(log2(span.y / start_m) * rungs);
        // No rung below this one is left to look at.
        var proven = floor(log2(max(span.x / start_m, 1.0)) * rungs);
        var rung = proven;
        var steps = 0u;
        loop {
            let reach_m = start_m * exp2(rung / rungs);
            let slope = mq_field(origin + mq_frame.to_sun * reach_m) / reach_m;
            clear = min(clear, slope / mq_frame.penumbra);
            // The rungs inside the empty ball round this one need no look.
            let empty = clamp(slope, 0.0, 0.99);
            let is_joined = rung + log2(1.0 - empty) * rungs <= proven;
            proven = select(proven, rung + max(floor(log2(1.0 + empty) * rungs + 0.5), 1.0), is_joined);
            // A ray that is leaving a surface leaps as far as it could if that were all there is.
            // If the ball where it lands does not reach back to the last one, it goes back.
            rung = min(proven + select(0.0, floor(min(empty, 0.8) * 1.3 * rungs), is_joined), last);
            steps++;
            continuing {
                break if !(clear > -0.25) || proven >= last || steps >= 64u;
            }
        }
    }
    // The half shadow reaches a little way in, so that shadows are not larger than what casts them.
    return smoothstep(-0.25, 1.0, clear);
}

fn mq_light(look: mq_Surface, skin: mq_Skin, to_eye: vec3f, sunlight: f32) -> vec3f {
    let normal = normalize(skin.normal + look.bump + 1e-9);
    let facing = dot(normal, mq_frame.to_sun);
    let scatter = saturate(look.scatter);
    // Light under the surface comes out past the shadow line, stained by what it went through.
    let wrapped = saturate((facing + 0.35 * scatter) / (1.0 + 0.35 * scatter));
    let stain = look.color / max(max(look.color.r, look.color.g), max(look.color.b, 1e-4));
    let direct = (saturate(facing) + (wrapped - saturate(facing)) * stain * stain) * sunlight;

    // A pale surface lights its own creases.
    let open = skin.openness + (1.0 - skin.openness) * look.color * (0.3 + 0.4 * scatter);
    let sky = mix(mq_frame.sky, vec3f(dot(mq_frame.sky, vec3f(0.33))), 0.4) * (0.95 + 0.55 * normal.y);
    let bounce = mq_frame.sun * vec3f(0.20, 0.17, 0.13) * saturate(0.5 - 0.5 * normal.y);
    let fill = mq_frame.sun * 0.11 * saturate(dot(normal, to_eye));
    let sun = mq_frame.sun * 1.25 * direct * (0.7 + 0.3 * skin.openness);
    var color = look.color * (sun + (sky + bounce + fill) * open + look.glow);

    let gloss = saturate(look.gloss);
    let sharpness = exp2(2.5 + 5.5 * gloss);
    let glint = pow(max(dot(normal, normalize(mq_frame.to_sun + to_eye)), 1e-4), sharpness);
    color += mq_frame.sun * glint * gloss * (0.12 + 0.004 * sharpness) * saturate(4.0 * facing) * sunlight;
    let edge = pow(max(1.0 - saturate(dot(skin.normal, to_eye)), 1e-4), 3.5) * skin.openness;
    color += (look.rim + mq_frame.sky * 0.5 * gloss) * edge;

    // Below the shoulder colours are left as they are; above it they roll off toward white.
    let over = max(color - 0.7, vec3f(0.0));
    return min(color, vec3f(0.7)) + 0.3 * over / (0.3 + over);
}

// Returns the word that is stored for the sample.
fn mq_shade(ray: vec3f, march: mq_March, plain: bool) -> u32 {
    var hit: mq_Hit;
    hit.position = mq_frame.eye_m + ray * march.depth_m;
    hit.pixel_m = max(march.depth_m, 1e-4) / mq_frame.focal_px;
    hit.to_eye = -ray;
    let skin = mq_skin(hit.position, march.distance_m, hit.pixel_m);
    hit.normal = skin.normal;
    var look = mq_paint(hit);
    if mq_frame.shown_pass == mq_pass_clay {
        look = mq_clay(0u);
    }

    // The sun fades out just past the shadow line, so a face turned further away needs no ray.
    let turned = smoothstep(-0.3, 0.0, dot(skin.normal, mq_frame.to_sun));
    var sunlight = 0.0;
    let reached = dot(normalize(skin.normal + look.bump + 1e-9), mq_frame.to_sun) + 0.35 * saturate(look.scatter);
    if plain || (turned > 0.0 && reached > 0.0) {
        let lift_m = max(mq_grain_m(), 0.1 * hit.pixel_m);
        sunlight = turned * mq_sunlight(hit.position + skin.normal * lift_m, 3.0 * lift_m, 7.0);
    }
    let lit = mq_light(look, skin, hit.to_eye, sunlight);

    var shown = lit;
    if mq_frame.shown_pass != mq_pass_shaded && mq_frame.shown_pass != mq_pass_clay {
        shown = mq_inspected(lit, look, skin, march.steps);
    }
    let word = mq_encode(vec4f(shown, 1.0));
    if mq_frame.shown_pass < mq_pass_swatches {
        return word;
    }
    // `Sampling`, in `src/render/mod.rs`, describes these.
    let material = (min(look.material, mq_last_material) + 1u) << 24u;
    let tone = u32(255.0 * pow(clamp(dot(lit, vec3f(0.2126, 0.7152, 0.0722)), 1e-6, 1.0), 0.333333));
    let depth = i32(clamp(16.0 * dot(hit.position, mq_frame.forward) / mq_frame.wire_m, -32767.0, 32767.0));
    let ink = tone | (u32(depth & 0xffff) << 8u) | (u32(mq_thin_width_m < mq_frame.wire_m) << 31u);
    return material | select(ink, word & 0xffffffu, mq_frame.shown_pass == mq_pass_swatches);
}

// The passes that show one thing at a time.
fn mq_inspected(lit: vec3f, look: mq_Surface, skin: mq_Skin, steps: u32) -> vec3f {
    let hue = f32(look.material) * 0.381966 + vec3f(0.0, 0.333, 0.667);
    let effort = saturate(f32(steps) / 32.0);
    var data: vec3f;
    switch mq_frame.shown_pass {
        case mq_pass_grey { return vec3f(dot(lit, vec3f(0.2126, 0.7152, 0.0722))); }
        case mq_pass_color, mq_pass_swatches { return look.color; }
        case mq_pass_normals { data = 0.5 + 0.5 * skin.normal; }
        case mq_pass_materials { data = 0.55 + 0.35 * cos(6.283185 * hue); }
        case mq_pass_occlusion { data = vec3f(skin.openness); }
        case mq_pass_steps { data = vec3f(effort * effort, 0.05 + 0.9 * effort, 0.45 - 0.3 * effort); }
        default { return vec3f(0.0); }
    }
    // Data is meant to be read from the file's bytes, so it undoes the sRGB curve.
    return mq_decode(pack4x8unorm(vec4f(data, 1.0))).rgb;
}
