// Builds the big forms of the head, before any feature is placed on them.
//
// The head is modelled in *head space*: a man's centimetres, mirrored in x, with the origin in the
// middle of the braincase and level with the brows. A point there is called `h`, and the same point
// in *jaw space*, where the lower jaw is shut, is called `j`. This file reads only knobs, so that
// `rig` can search it.

const cranium_cm = 9.2;

fn snout_cm() -> f32 {
    return snout_length * cranium_cm;
}

// Returns 1 for a bird, and 0 for anything with a mouth.
fn birdness() -> f32 {
    return ease(0.0, 8.0, beak_length);
}

// Returns a point of the face. `share` is how much of the snout's length carries it forward.
fn on_face(x: f32, y: f32, z: f32, share: f32) -> vec3f {
    return vec3f(x, y * net_face_length(), z + share * snout_cm());
}

// Returns where `h` would be with the mouth shut, if it were part of the lower jaw.
fn jaw_space(h: vec3f, degrees_open: f32) -> vec3f {
    // The hinge is lower than the real joint, which slides forward as it turns.
    let hinge = on_face(0.0, mix(-6.6, -4.5, birdness()), 0.5, 0.0);
    return hinge + rotate_x(h - hinge, -radians(degrees_open));
}

// The braincase is longer than it is wide. Its crown is `cranium_cm * skull_dome` over the brows.
fn braincase(h: vec3f) -> f32 {
    // A beast has no bulge over the nape, and a bird no forehead either.
    let short = max(1.7 * birdness(), 1.1 * min(snout_length, 1.0));
    let low = 1.9 * birdness();
    return sd_ellipsoid(h - vec3f(0.0, skull_dome - low, 0.7 * short - 0.7),
        vec3f(7.3 * net_skull_width(), 8.2 * skull_dome, 9.4 - short));
}

fn upper_face(h: vec3f) -> f32 {
    let middle = sd_ellipsoid(h - on_face(0.0, -4.8, 2.8, 0.1),
        vec3f(5.9 * net_skull_width(), 5.9 * net_face_length(), 5.5));
    var d = smooth_union(braincase(h), middle, 1.5);
    let temple = sd_sphere(h - vec3f(7.3 * net_skull_width() + 3.3, 0.6, 4.6), 4.2);
    d = smooth_cut(d, temple + 2.0 * birdness(), 1.6);

    // The brow dips toward the nose as the eyes slant, which is most of a scowl.
    let brow_in = vec3f(1.3, 0.15 - 0.035 * eye_slant, 7.3 + 0.65 * net_brow_ridge());
    let brow_out = vec3f(4.5 * net_skull_width(), 0.25 + 0.02 * eye_slant, 5.9 + 0.55 * net_brow_ridge());
    // A bird's brow runs back along the side of the head, where its eye is.
    let brow = sd_capsule(h, mix(brow_in, vec3f(2.6, -1.0, 6.2), birdness()),
        mix(brow_out, vec3f(6.3 * net_skull_width(), 0.2, 2.6), birdness()), 0.85 + 0.22 * net_brow_ridge());
    d = smooth_union(d, brow, 1.4);

    // The cheekbone runs back to the ear as an arch; a ball here would make a doll.
    let cheek = on_face(4.0 * net_skull_width() + 0.4 * cheekbones - 0.3 * femininity, -3.9,
        5.0 + 0.3 * cheekbones + 0.25 * femininity, 0.05);
    let arch = on_face(5.8 * net_skull_width(), -3.2, 0.5, 0.0);
    d = smooth_union(d, sd_round_cone(h, cheek, arch, 1.3 + 0.3 * cheekbones, 0.9), 1.7);

    let snout = sd_round_cone(h, on_face(0.0, -5.8, 4.0, 0.0),
        on_face(0.0, -7.3, 9.1 - 0.5 * femininity - 2.7 * snout_width, 1.0),
        3.7, 2.7 * snout_width);
    if beak_length > 0.0 {
        // The crown runs down to the beak in one slope.
        let wedge = sd_round_cone(h, vec3f(0.0, -1.0, 2.0), vec3f(0.0, -2.4, 7.0 + 2.6 * birdness()), 4.6, 2.2);
        d = smooth_union(d, wedge, 1.0);
    }
    return smooth_union(d, snout, 1.4);
}

fn chin_point() -> vec3f {
    return on_face((1.05 - 0.4 * femininity) * net_jaw_width() * min(net_chin_size(), 1.3), -11.1,
        6.2 + 0.9 * net_chin_size() + underbite, 0.8);
}

fn lower_jaw(j: vec3f) -> f32 {
    let corner = on_face(4.3 * net_jaw_width(), 0.7 * femininity - 8.9, 1.4 + 0.5 * femininity, 0.0);
    let ramus = sd_capsule(j, on_face(4.9 * net_skull_width(), -4.0, 1.0, 0.0), corner, 1.3);
    let bone = sd_round_cone(j, corner, chin_point(), 1.3, 0.9 + 0.5 * net_chin_size());
    let gums = sd_round_cone(j, on_face(0.0, -8.2, 3.0, 0.0),
        on_face(0.0, -8.7, 9.0 - 0.55 * femininity - 2.3 * snout_width + underbite, 0.93),
        3.6 * net_face_length(), 2.3 * snout_width * min(net_face_length(), 1.0));
    return smooth_union(smooth_union(ramus, bone, 0.8), gums, 1.6);
}

fn skull(h: vec3f, j: vec3f) -> f32 {
    // A sharp mirror would leave a crease down the brow and the chin.
    let x = sqrt(h.x * h.x + 0.6 * ease(3.0, 0.0, h.x));
    let d = smooth_union(upper_face(vec3f(x, h.yz)), lower_jaw(vec3f(x, j.yz)), 1.3);
    // The hollow of the cheek is pressed in rather than cut, so that it follows any width of jaw.
    let hollow = ease(3.6, 0.0, distance(h, on_face(5.0 * net_skull_width(), -6.9, 5.2, 0.1)));
    return d + 0.55 * net_cheek_hollow() * hollow;
}
