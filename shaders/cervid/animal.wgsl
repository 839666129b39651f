// Works out the proportions of this one animal, from the sliders and its sex, age, season and seed.

// How this animal's head differs from the head's tables.
struct Face {
    // The factor for the muzzle's length.
    reach: f32,
    // The factors for the width and the depth of the skull, and of the muzzle.
    skull: vec2f,
    muzzle: vec2f,
    // Where along the head the one begins and ends its change into the other.
    stop: vec2f,
    // The factor for the eye's socket, and the middle of the left eye.
    eye: f32,
    eye_at: vec3f,
}

struct Animal {
    height_m: f32,
    // The length of one H. A larger share of leg shrinks it, so that the withers keep their height.
    unit_m: f32,
    // How much it has of a grown male's build, and of a calf's, each from 0 to about 1.
    bull: f32,
    calf: f32,
    // Factors for the torso's length, the body's width and the legs' length.
    torso: f32,
    width: f32,
    legs: f32,
    // The factor for the girth of the lower legs.
    shank: f32,
    // How far the legs raise the torso above the curves.
    lift: f32,
    neck: f32,
    // The neck's radii, where it leaves the chest and at the throat.
    collar: vec2f,
    throat: vec2f,
    mane: f32,
    head: f32,
    face: Face,
    ear: vec2f,
}

// `rig` and `glyph` set this before anything else.
var<private> animal: Animal;

// Returns a random number from -1 to 1, which is always 0 at seed 0. Each `feature` varies on its
// own.
fn seeded(feature: i32) -> f32 {
    return select(2.0 * noise_hash(vec3i(seed, feature, 11)) - 1.0, 0.0, seed == 0);
}

fn by_age(young: f32, yearling: f32, adult: f32) -> f32 {
    return select(select(adult, yearling, age == age_yearling), young, age == age_young);
}

fn by_season(values: vec4f) -> f32 {
    return dot(values, vec4f(vec4u(season) == vec4u(season_spring, season_summer, season_autumn, season_winter)));
}

fn maleness() -> f32 {
    return f32(sex == sex_male) * by_age(0.0, 0.3, 1.0);
}

fn this_animal() -> Animal {
    var it: Animal;
    it.bull = maleness() * male_build;
    it.calf = by_age(1.0, 0.25, 0.0);
    // An even spread of 5.2% either way has a standard deviation of 3%.
    let random = 1.0 + 0.052 * vec3f(seeded(0), seeded(1), seeded(2));
    let stated_m = max(shoulder_height, 0.05) * by_age(0.62, 0.88, 1.0) * (1.0 + 0.05 * maleness()) * random.x;
    let leg_share = max(leg_length, 0.3) * (1.0 + 0.06 * it.calf);
    it.unit_m = stated_m / (0.4 + 0.6 * leg_share);
    it.legs = max(leg_share * leg_stretch * (1.0 - 0.3 * stylised), 0.3);
    it.lift = 0.6 * (it.legs - 1.0);
    it.height_m = it.unit_m * (1.0 + it.lift);
    it.shank = max(leg_thickness, 0.1) * (1.0 + 0.5 * stylised);
    it.torso = max(body_length, 0.3) * (1.0 - 0.17 * it.calf) * (1.0 - 0.17 * stylised);
    it.width = body_width * (1.0 + 0.08 * it.bull) * (1.0 - 0.2 * it.calf) * (1.0 + 0.15 * stylised);

    // The neck swells for the rut, and has not quite gone down by winter.
    let swell = it.bull * (0.6 + 0.4 * rut_neck * by_season(vec4f(0.0, 0.2, 1.0, 0.6)));
    let slim = vec2f(neck_depth, neck_width) * (1.0 - vec2f(0.17, 0.1) * it.calf);
    it.neck = max(neck_length * neck_reach, 0.1) * (1.0 - 0.18 * it.calf) * random.y;
    it.collar = slim * mix(vec2f(0.26, 0.12), vec2f(0.33, 0.17), swell) * (1.0 + vec2f(0.03, 0.24) * heft());
    it.throat = throat_size * throat_girth * slim * mix(vec2f(0.09, 0.068), vec2f(0.15, 0.10), swell) * (1.0 + vec2f(0.12, 0.26) * heft());
    let coat = by_season(vec4f(0.7, 0.45, 1.0, 1.1));
    it.mane = mane_depth * mix(0.48, 1.0, maleness()) * coat * (1.0 - it.calf);

    it.head = max(head_size, 0.05) * (1.0 + 0.13 * it.bull) * (1.0 + 0.05 * it.calf) * random.z * head_scale * (1.0 + 0.42 * stylised);
    // The young have a short muzzle under a round forehead.
    it.face.reach = max(muzzle_length, 0.2) * (1.0 - 0.24 * it.calf) * (1.0 - 0.2 * stylised);
    it.face.skull = max(vec2f(skull_width, skull_depth), vec2f(0.2)) * (1.0 + vec2f(0.22, 0.16) * stylised);
    it.face.muzzle = max(muzzle_size * vec2f(muzzle_width, muzzle_depth), vec2f(0.2)) * (1.0 - 0.08 * it.calf) * (1.0 + vec2f(0.3, 0.12) * stylised);
    it.face.stop = mix(vec2f(0.3, 0.9), vec2f(0.38, 0.6), brow_step);
    it.face.eye = 1.0 + 0.55 * stylised;
    it.ear = vec2f(ear_length, ear_width) * (1.0 + 0.2 * it.calf + 0.08 * it.bull) * (1.0 + vec2f(0.3, 0.6) * stylised);
    return it;
}
