// Light on a hit: a sun with a soft shadow, a sky and a bounce under occlusion, gloss and rim.

struct mq_Skin {
    normal: vec3f,
    // 1 in the open, 0 deep in a crease.
    openness: f32,
}

fn mq_clay() -> mq_Surface {
    var look: mq_Surface;
    look.color = vec3f(0.50, 0.42, 0.35);
    look.gloss = 0.12;
    return look;
}

// Four probes find the normal, and four more along it find the occlusion. One loop serves both, so
// that the field is compiled once for them.
fn mq_skin(p: vec3f, pixel_m: f32) -> mq_Skin {
    let nudge_m = max(0.1 * pixel_m, 1e-4 * length(p));
    var slope = vec3f(0.0);
    var normal = vec3f(0.0);
    var closed = 0.0;
    var probe = 0u;
    loop {
        let corner = vec3f(((vec3u(probe) + vec3u(3u, 0u, 0u)) >> vec3u(1u, 1u, 0u)) & vec3u(1u)) * 2.0 - 1.0;
        let rung = f32(probe) - 3.0;
        let out_m = mq_frame.occlusion_reach_m * rung * (0.09 + 0.04 * rung);
        let distance_m = mq_field(p + select(normal * out_m, corner * nudge_m, probe < 4u));
        slope += select(vec3f(0.0), corner * distance_m, probe < 4u);
        normal = slope * inverseSqrt(max(dot(slope, slope), 1e-30));
        closed += select(saturate(1.0 - distance_m / out_m) * (0.5 - 0.05 * rung), 0.0, probe < 4u);
        probe++;
        continuing {
            // Always 8, but known only at run time, or the driver would unroll the loop.
            break if probe >= mq_frame.canary + 5u;
        }
    }
    return mq_Skin(normal, saturate(1.0 - closed));
}

// The finest detail that casts a shadow. It follows the figure's size only when that is very small,
// so that a taller hat does not move the shadows on the boots.
fn mq_shadow_grain_m() -> f32 {
    return min(0.025 * mq_frame.occlusion_reach_m, 0.01 * distance(mq_frame.min_m, mq_frame.max_m));
}

// How much of the sun reaches `origin`, from 0 to 1.
fn mq_sunlight(origin: vec3f, start_m: f32) -> f32 {
    let size_m = distance(mq_frame.min_m, mq_frame.max_m);
    let span = mq_box_span(origin, mq_frame.to_sun, mq_frame.penumbra * 0.5 * size_m);
    var reach_m = max(span.x, start_m);
    var clear = 1.0;
    if reach_m < span.y {
        var steps = 0u;
        loop {
            let distance_m = mq_field(origin + mq_frame.to_sun * reach_m);
            clear = min(clear, distance_m / (mq_frame.penumbra * reach_m));
            reach_m += max(distance_m, 0.06 * reach_m + mq_shadow_grain_m());
            steps++;
            continuing {
                break if !(clear > -0.25) || reach_m >= span.y || steps >= 48u;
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

fn mq_shade(ray: vec3f, march: mq_March, plain: bool) -> vec3f {
    var hit: mq_Hit;
    hit.position = mq_frame.eye_m + ray * march.depth_m;
    hit.pixel_m = march.depth_m / mq_frame.focal_px;
    hit.to_eye = -ray;
    let skin = mq_skin(hit.position, hit.pixel_m);
    hit.normal = skin.normal;
    var look = mq_paint(hit);
    if mq_frame.shown_pass == mq_pass_clay {
        look = mq_clay();
    }

    // The sun fades out just past the shadow line, so a face turned further away needs no ray.
    let turned = smoothstep(-0.3, 0.0, dot(skin.normal, mq_frame.to_sun));
    var sunlight = 0.0;
    if plain || turned > 0.0 {
        let lift_m = max(mq_shadow_grain_m(), 0.1 * hit.pixel_m);
        sunlight = turned * mq_sunlight(hit.position + skin.normal * lift_m, 2.0 * lift_m);
    }
    let lit = mq_light(look, skin, hit.to_eye, sunlight);

    let shown = mq_frame.shown_pass;
    let hue = f32(look.material) * 0.381966 + vec3f(0.0, 0.333, 0.667);
    let effort = saturate(f32(march.steps) / 48.0);
    var color = select(lit, vec3f(dot(lit, vec3f(0.2126, 0.7152, 0.0722))), shown == mq_pass_grey);
    color = select(color, look.color, shown == mq_pass_color);
    color = select(color, vec3f(0.0), shown == mq_pass_silhouette);
    // These are data, meant to be read from the file's bytes, so they undo the sRGB curve.
    var data = select(vec3f(skin.openness), 0.5 + 0.5 * skin.normal, shown == mq_pass_normals);
    data = select(data, 0.55 + 0.35 * cos(6.283185 * hue), shown == mq_pass_materials);
    data = select(data, vec3f(effort * effort, 0.05 + 0.9 * effort, 0.45 - 0.3 * effort), shown == mq_pass_steps);
    if shown >= mq_pass_normals && shown <= mq_pass_steps {
        color = mq_decode(pack4x8unorm(vec4f(data, 1.0))).rgb;
    }
    return color;
}
