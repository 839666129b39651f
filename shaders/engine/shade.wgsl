// Shades a hit: a sun with a soft shadow, sky light and bounce light under occlusion, gloss, metal
// and a rim light. The other passes are coloured here too.

// Returns the lit colour in linear light. `sunlight` is the share of the sun that reaches the hit.
fn mq_light(look: mq_Surface, geometry: mq_Geometry, to_eye: vec3f, sunlight: f32) -> vec3f {
    let normal = normalize(geometry.normal + look.bump + 1e-9);
    let facing = dot(normal, mq_frame.shading.to_sun);
    let scatter = saturate(look.scatter);
    // Light that scatters under the surface comes out past the shadow line, tinted by what it went
    // through.
    let wrapped = saturate((facing + 0.35 * scatter) / (1.0 + 0.35 * scatter));
    let stain = look.color / max(max(look.color.r, look.color.g), max(look.color.b, 1e-4));
    let direct = (saturate(facing) + (wrapped - saturate(facing)) * stain * stain) * sunlight;

    // A pale surface lights its own creases.
    let open = geometry.openness + (1.0 - geometry.openness) * look.color * (0.3 + 0.4 * scatter);
    let sky = mix(mq_frame.shading.sky, vec3f(dot(mq_frame.shading.sky, vec3f(0.33))), 0.4) * (0.95 + 0.55 * normal.y);
    let bounce = mq_frame.shading.sun * vec3f(0.20, 0.17, 0.13) * saturate(0.5 - 0.5 * normal.y);
    let fill = mq_frame.shading.sun * 0.11 * saturate(dot(normal, to_eye));
    let sun = mq_frame.shading.sun * 1.25 * direct * (0.7 + 0.3 * geometry.openness);
    var color = look.color * (sun + (sky + bounce + fill) * open + look.glow);

    let gloss = saturate(look.gloss);
    let sharpness = exp2(2.5 + 5.5 * gloss);
    let glint = pow(max(dot(normal, normalize(mq_frame.shading.to_sun + to_eye)), 1e-4), sharpness);
    // Metal mirrors a bright sky over dark ground, and the more sharply the glossier it is.
    let metal = saturate(look.metal);
    let skyward = saturate(0.5 + (0.6 + 1.6 * gloss) * reflect(-to_eye, normal).y);
    let mirrored = mix(mq_frame.shading.sun * vec3f(0.2, 0.18, 0.15), 1.6 * sky + 0.3 * mq_frame.shading.sun, skyward);
    color = mix(color, look.color * (0.4 * sun + mirrored * open + look.glow), metal);
    let highlight = mix(vec3f(1.0), 2.5 * stain, metal) * glint * gloss * (0.12 + 0.004 * sharpness);
    color += mq_frame.shading.sun * highlight * saturate(4.0 * facing) * sunlight;
    let edge = pow(max(1.0 - saturate(dot(geometry.normal, to_eye)), 1e-4), 3.5) * geometry.openness;
    color += (look.rim + mq_frame.shading.sky * 0.5 * gloss) * edge;

    // Values up to 0.7 are left as they are, and higher ones roll off toward 1.
    let over = max(color - 0.7, vec3f(0.0));
    return min(color, vec3f(0.7)) + 0.3 * over / (0.3 + over);
}

fn mq_paint_contact(at: mq_Contact, geometry: mq_Geometry) -> mq_Surface {
    var hit: mq_Hit;
    hit.position = at.position;
    hit.pixel_m = at.pixel_m;
    hit.to_eye = -at.ray;
    hit.normal = geometry.normal;
    return mq_as_shown(mq_paint(hit));
}

// Replaces the paint with clay in the clay pass.
fn mq_as_shown(painted: mq_Surface) -> mq_Surface {
    var look = painted;
    if mq_frame.shading.shown_pass == mq_pass_clay {
        look = mq_clay(0u);
    }
    return look;
}

// Returns the word that is stored for a sample, in the pass that is shown.
fn mq_pack_sample(at: mq_Contact, geometry: mq_Geometry, look: mq_Surface, sunlight: f32, steps: u32) -> u32 {
    let lit = mq_light(look, geometry, -at.ray, sunlight);
    var shown = lit;
    if mq_frame.shading.shown_pass != mq_pass_shaded && mq_frame.shading.shown_pass != mq_pass_clay {
        shown = mq_debug_color(lit, look, geometry, steps);
    }
    let word = mq_encode_srgb(vec4f(shown, 1.0));
    if mq_frame.shading.shown_pass < mq_pass_swatches {
        return word;
    }
    // `PixelData`, in `src/render/shot.rs`, describes the bytes of these two passes.
    let material = (min(look.material, mq_last_material) + 1u) << 24u;
    let tone = u32(255.0 * pow(clamp(dot(lit, vec3f(0.2126, 0.7152, 0.0722)), 1e-6, 1.0), 0.333333));
    let depth = i32(clamp(16.0 * dot(at.position, mq_frame.camera.forward) / mq_frame.shading.wire_m, -32767.0, 32767.0));
    let ink = tone | (u32(depth & 0xffff) << 8u) | (u32(mq_thin_width_m < mq_frame.shading.wire_m) << 31u);
    return material | select(ink, word & 0xffffffu, mq_frame.shading.shown_pass == mq_pass_swatches);
}

// Returns grey for a true distance, blue where the field falls short, and yellow to red where it
// overshoots.
fn mq_overshoot_color(geometry: mq_Geometry) -> vec3f {
    let doublings = log2(max(geometry.steepness / mq_frame.field.scale, 1e-6));
    let over = mix(vec3f(1.0, 0.7, 0.03), vec3f(0.8, 0.01, 0.01), saturate(0.6 * (doublings - 0.3)));
    let fair = mix(vec3f(0.55), vec3f(0.06, 0.22, 0.75), saturate(-0.5 * (doublings + 0.25)));
    let facing = 0.55 + 0.45 * saturate(-dot(geometry.normal, mq_frame.camera.forward));
    return facing * mix(fair, over, smoothstep(0.2, 0.32, doublings));
}

// Returns the colour for the passes that show one thing at a time.
fn mq_debug_color(lit: vec3f, look: mq_Surface, geometry: mq_Geometry, steps: u32) -> vec3f {
    let hue = f32(look.material) * 0.381966 + vec3f(0.0, 0.333, 0.667);
    let effort = saturate(f32(steps) / 32.0);
    var data: vec3f;
    switch mq_frame.shading.shown_pass {
        case mq_pass_grey { return vec3f(dot(lit, vec3f(0.2126, 0.7152, 0.0722))); }
        case mq_pass_color, mq_pass_swatches { return look.color; }
        case mq_pass_normals { data = 0.5 + 0.5 * geometry.normal; }
        case mq_pass_materials { data = 0.55 + 0.35 * cos(6.283185 * hue); }
        case mq_pass_occlusion { data = vec3f(geometry.openness); }
        case mq_pass_overshoot { return mq_overshoot_color(geometry); }
        case mq_pass_steps { data = vec3f(effort * effort, 0.05 + 0.9 * effort, 0.45 - 0.3 * effort); }
        default { return vec3f(0.0); }
    }
    // Data is meant to be read from the file's bytes, so this cancels the sRGB curve that is
    // applied later.
    return mq_decode_srgb(pack4x8unorm(vec4f(data, 1.0))).rgb;
}
