// Light on a hit: a sun with a soft shadow, a sky and a bounce under occlusion, gloss and rim.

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
    // Metal shows its surroundings: a bright sky over dark ground, the more sharply the glossier it is.
    let metal = saturate(look.metal);
    let skyward = saturate(0.5 + (0.6 + 1.6 * gloss) * reflect(-to_eye, normal).y);
    let mirrored = mix(mq_frame.sun * vec3f(0.2, 0.18, 0.15), 1.6 * sky + 0.3 * mq_frame.sun, skyward);
    color = mix(color, look.color * (0.4 * sun + mirrored * open + look.glow), metal);
    let highlight = mix(vec3f(1.0), 2.5 * stain, metal) * glint * gloss * (0.12 + 0.004 * sharpness);
    color += mq_frame.sun * highlight * saturate(4.0 * facing) * sunlight;
    let edge = pow(max(1.0 - saturate(dot(skin.normal, to_eye)), 1e-4), 3.5) * skin.openness;
    color += (look.rim + mq_frame.sky * 0.5 * gloss) * edge;

    // Below the shoulder colours are left as they are; above it they roll off toward white.
    let over = max(color - 0.7, vec3f(0.0));
    return min(color, vec3f(0.7)) + 0.3 * over / (0.3 + over);
}

// Where a ray has hit. The tuned ray's last short step is yet to be probed.
fn mq_landing(ray: vec3f, march: mq_March) -> mq_Landing {
    let position = (mq_frame.eye_m + ray * march.depth_m) + ray * march.rest_m;
    return mq_Landing(position, march.distance_m, max(march.depth_m, 1e-4) / mq_frame.focal_px, ray, 0.0, false);
}

// That last step is also the normal's first probe.
fn mq_landed(at: mq_Landing, march: mq_March, there_m: f32) -> mq_Landing {
    return mq_Landing(at.position, there_m, at.pixel_m, at.ray, (there_m - march.distance_m) / march.rest_m, true);
}

// The sun fades out just past the shadow line, so a face turned further away needs no ray.
fn mq_turned_to_sun(skin: mq_Skin) -> f32 {
    return smoothstep(-0.3, 0.0, dot(skin.normal, mq_frame.to_sun));
}

fn mq_look_at(at: mq_Landing, skin: mq_Skin) -> mq_Surface {
    var hit: mq_Hit;
    hit.position = at.position;
    hit.pixel_m = at.pixel_m;
    hit.to_eye = -at.ray;
    hit.normal = skin.normal;
    return mq_as_shown(mq_paint(hit));
}

fn mq_as_shown(painted: mq_Surface) -> mq_Surface {
    var look = painted;
    if mq_frame.shown_pass == mq_pass_clay {
        look = mq_clay(0u);
    }
    return look;
}

fn mq_shade(ray: vec3f, march: mq_March, plain: bool) -> u32 {
    var at = mq_landing(ray, march);
    if !plain {
        // This costs nothing if the painter looks at the same parts: the driver works them out once.
        at = mq_landed(at, march, mq_field(at.position));
    }
    var skin = mq_skin(at);
    skin.sunlit_m = select(skin.sunlit_m, 0.0, plain);
    let look = mq_look_at(at, skin);
    let turned = mq_turned_to_sun(skin);
    var sunlight = 0.0;
    let reached = dot(normalize(skin.normal + look.bump + 1e-9), mq_frame.to_sun) + 0.35 * saturate(look.scatter);
    if plain || (turned > 0.0 && reached > 0.0) {
        sunlight = turned * mq_sunlight(mq_shadowing_of_skin(at, skin));
    }
    return mq_stored(at, skin, look, sunlight, march.steps);
}

// The word that is stored for a sample.
fn mq_stored(at: mq_Landing, skin: mq_Skin, look: mq_Surface, sunlight: f32, steps: u32) -> u32 {
    let lit = mq_light(look, skin, -at.ray, sunlight);
    var shown = lit;
    if mq_frame.shown_pass != mq_pass_shaded && mq_frame.shown_pass != mq_pass_clay {
        shown = mq_inspected(lit, look, skin, steps);
    }
    let word = mq_encode(vec4f(shown, 1.0));
    if mq_frame.shown_pass < mq_pass_swatches {
        return word;
    }
    // `Sampled`, in `src/render/shot.rs`, describes these.
    let material = (min(look.material, mq_last_material) + 1u) << 24u;
    let tone = u32(255.0 * pow(clamp(dot(lit, vec3f(0.2126, 0.7152, 0.0722)), 1e-6, 1.0), 0.333333));
    let depth = i32(clamp(16.0 * dot(at.position, mq_frame.forward) / mq_frame.wire_m, -32767.0, 32767.0));
    let ink = tone | (u32(depth & 0xffff) << 8u) | (u32(mq_thin_width_m < mq_frame.wire_m) << 31u);
    return material | select(ink, word & 0xffffffu, mq_frame.shown_pass == mq_pass_swatches);
}

// Grey for a true distance, blue where it falls short, and yellow to red where it overshoots.
fn mq_overshoot_color(skin: mq_Skin) -> vec3f {
    let doublings = log2(max(skin.steepness / mq_frame.field_scale, 1e-6));
    let over = mix(vec3f(1.0, 0.7, 0.03), vec3f(0.8, 0.01, 0.01), saturate(0.6 * (doublings - 0.3)));
    let fair = mix(vec3f(0.55), vec3f(0.06, 0.22, 0.75), saturate(-0.5 * (doublings + 0.25)));
    let facing = 0.55 + 0.45 * saturate(-dot(skin.normal, mq_frame.forward));
    return facing * mix(fair, over, smoothstep(0.2, 0.32, doublings));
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
        case mq_pass_overshoot { return mq_overshoot_color(skin); }
        case mq_pass_steps { data = vec3f(effort * effort, 0.05 + 0.9 * effort, 0.45 - 0.3 * effort); }
        default { return vec3f(0.0); }
    }
    // Data is meant to be read from the file's bytes, so it undoes the sRGB curve.
    return mq_decode(pack4x8unorm(vec4f(data, 1.0))).rgb;
}
