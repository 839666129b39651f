// What every renderer asks of the field for one sample: where the ray hits, and the normal and the
// ambient occlusion there.

// How far a ray has got.
struct mq_March {
    hit: bool,
    depth_m: f32,
    // The field at `depth_m`.
    distance_m: f32,
    // The last step of a tuned ray, which has yet to be taken. It is short, and 0 only after plain steps.
    rest_m: f32,
    steps: u32,
    // How near the ray came to something that it did not hit: 0 at `mq_near_px` or more, and 1 at a touch.
    nearness: f32,
}

// Something within this distance of a ray may lie between it and the next rays of the lattice.
const mq_near_px = 2.0;
// Something within this distance reaches into the ray's pixel.
const mq_grazing_px = 0.6;

const mq_max_steps = 256u;

// A repaired field gives shorter steps, so it is allowed up to four times as many.
fn mq_step_limit() -> u32 {
    return mq_max_steps * u32(clamp(0.5 / mq_frame.field.scale, 1.0, 4.0));
}

// Returns the share of a pixel that a hit's tolerances are measured in. A coarse picture finds its hits
// as exactly as a fine one, since a painter may ask whether a hit is within a millimetre of some part.
fn mq_precision_px() -> f32 {
    return select(1.0, 0.2, mq_frame.field.least_radius_m > 0.0);
}

// Returns how near the surface counts as a hit. A ray that runs out of steps has been sliding along
// a surface, so it is allowed a whole pixel.
fn mq_hit_tolerance_m(march: mq_March) -> f32 {
    // A field that was scaled down for its steepest part falls short everywhere else.
    let tolerance_px = 0.05 * mq_precision_px() * clamp(mq_frame.field.scale, 0.1, 1.0);
    return march.depth_m / mq_frame.camera.focal_px * select(tolerance_px, 1.0, march.steps >= mq_step_limit());
}

// What the probes round a hit have found.
struct mq_Geometry {
    normal: vec3f,
    // This is 1 in the open, and 0 deep in a crease.
    openness: f32,
    // How far the shadow ray is known to run through full sun.
    sunlit_m: f32,
    // The field's slope, which is 1 for a true distance.
    steepness: f32,
}

// A point on the surface, and what is known there before any probe.
struct mq_Contact {
    position: vec3f,
    distance_m: f32,
    // The width of one pixel at this point.
    pixel_m: f32,
    // The first of the three perpendicular directions to probe in.
    ray: vec3f,
    // The field's slope along `ray`, which saves a probe if it is known.
    slope: f32,
    knows_slope: bool,
}

// Returns the point that a ray has hit, after the tuned ray's last short step.
fn mq_contact(ray: vec3f, march: mq_March) -> mq_Contact {
    let position = (mq_frame.camera.eye_m + ray * march.depth_m) + ray * march.rest_m;
    return mq_Contact(position, march.distance_m, max(march.depth_m, 1e-4) / mq_frame.camera.focal_px, ray, 0.0, false);
}

// Returns 1 for a surface that faces the sun. It fades to 0 just past the shadow line, where no
// shadow ray is needed.
fn mq_facing_sun(geometry: mq_Geometry) -> f32 {
    return smoothstep(-0.3, 0.0, dot(geometry.normal, mq_frame.shading.to_sun));
}

// The progress of the six probes round a hit. Three along `ray`, `aside` and `above` find the
// normal, and three more along that normal find the occlusion.
struct mq_ProbeState {
    at: mq_Contact,
    aside: vec3f,
    above: vec3f,
    offset_m: f32,
    lift_m: f32,
    slope: vec3f,
    occlusion: f32,
    geometry: mq_Geometry,
    probe: u32,
}

fn mq_begin_probing(at: mq_Contact) -> mq_ProbeState {
    let aside = normalize(cross(at.ray, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(at.ray.y) > 0.9)));
    let offset_m = max(0.1 * at.pixel_m, 2e-4 * length(at.position));
    let lift_m = mq_lift_m(at.pixel_m);
    let geometry = mq_Geometry(vec3f(0.0), 1.0, 3.0 * lift_m, 1.0);
    return mq_ProbeState(at, aside, cross(at.ray, aside), offset_m, lift_m, at.ray * at.slope * offset_m, 0.0, geometry, u32(at.knows_slope));
}

// Starts with the probes for the occlusion, where the normal is known.
fn mq_resume_probing(at: mq_Contact, normal: vec3f) -> mq_ProbeState {
    var probing = mq_begin_probing(at);
    probing.slope = normal * probing.offset_m;
    probing.geometry.normal = normal;
    probing.probe = 3u;
    return probing;
}

// Returns the direction of a probe for the normal, or zero for one of the later three.
fn mq_probe_axis(now: mq_ProbeState) -> vec3f {
    return f32(now.probe == 0u) * now.at.ray + f32(now.probe == 1u) * now.aside + f32(now.probe == 2u) * now.above;
}

// Returns how far along the normal a probe for the occlusion lies.
fn mq_probe_out_m(now: mq_ProbeState) -> f32 {
    let index = f32(now.probe) - 2.0;
    return mq_frame.shading.occlusion_reach_m * index * (0.05 + 0.09 * index);
}

fn mq_probe_point(now: mq_ProbeState) -> vec3f {
    let out_m = max(mq_probe_out_m(now), 0.0) * f32(now.probe > 2u);
    return now.at.position + now.geometry.normal * out_m + mq_probe_axis(now) * now.offset_m;
}

// Takes in the field's value at the current probe, and moves on to the next.
fn mq_probe_step(now: mq_ProbeState, there_m: f32) -> mq_ProbeState {
    var next = now;
    let rise_m = there_m - now.at.distance_m;
    let out_m = mq_probe_out_m(now);
    next.slope += mq_probe_axis(now) * rise_m;
    next.geometry.normal = next.slope * inverseSqrt(max(dot(next.slope, next.slope), 1e-30));
    next.geometry.steepness = dot(next.slope, next.geometry.normal) / now.offset_m;
    // A repaired field falls short wherever it was not at its steepest, and that must not look like
    // a crease.
    let open_m = min(out_m * min(next.geometry.steepness + 1e-3 + mq_frame.field.slack_m, 1.0), mq_frame.field.trusted_m);
    next.occlusion += select(0.0, saturate(1.0 - rise_m / open_m) * (0.8 - 0.08 * f32(now.probe)), now.probe > 2u);
    next.geometry.openness = saturate(1.0 - next.occlusion);
    let past_m = mq_sunlit_past_ball(now.geometry.sunlit_m, next.geometry.normal * (out_m - now.lift_m), there_m);
    next.geometry.sunlit_m = select(now.geometry.sunlit_m, past_m, now.probe > 2u && !mq_is_repaired());
    next.probe++;
    return next;
}

// This is true after the sixth probe. The number is known only at run time, or the driver would
// unroll the loop.
fn mq_is_probed(now: mq_ProbeState) -> bool {
    return now.probe >= mq_frame.three + 3u;
}

// One loop serves every probe, so that the field is compiled once for all of them.
fn mq_probe_geometry(at: mq_Contact) -> mq_Geometry {
    var probing = mq_begin_probing(at);
    loop {
        probing = mq_probe_step(probing, mq_field(mq_probe_point(probing)));
        continuing {
            break if mq_is_probed(probing);
        }
    }
    return probing.geometry;
}

// Lengthens the stretch of the shadow ray that is known to be sunlit. A probe has found an empty
// ball, at `offset_m` from the ray's origin. If the penumbra's cone is inside that ball at
// `sunlit_m`, this returns the depth at which it leaves.
fn mq_sunlit_past_ball(sunlit_m: f32, offset_m: vec3f, radius_m: f32) -> f32 {
    let a = 1.0 - mq_frame.shading.penumbra * mq_frame.shading.penumbra;
    let b = dot(offset_m, mq_frame.shading.to_sun) - radius_m * mq_frame.shading.penumbra;
    let square = b * b - a * (dot(offset_m, offset_m) - radius_m * radius_m);
    let root = sqrt(max(square, 0.0));
    let is_inside = radius_m > 0.0 && square > 0.0 && b - root <= sunlit_m * a;
    return select(sunlit_m, max(sunlit_m, (b + root) / a), is_inside);
}

// Returns how far off the surface a shadow ray starts. It is first sampled at three times that.
fn mq_lift_m(pixel_m: f32) -> f32 {
    return max(mq_detail_m(), 0.1 * pixel_m);
}

// Returns the size of the finest detail that casts a shadow, or that a tuned ray must not step
// over. It follows the figure's size only when that is very small, so that a taller hat does not
// move the shadows on the boots.
fn mq_detail_m() -> f32 {
    return min(0.025 * mq_frame.shading.occlusion_reach_m, 0.01 * distance(mq_frame.field.min_m, mq_frame.field.max_m));
}
