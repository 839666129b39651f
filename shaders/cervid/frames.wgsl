// Defines the numbers that the rig and the painter share, the frames in which points are given, and
// the helpers that turn H into metres.

const part_torso = 0u;
const part_neck = 1u;
const part_head = 2u;
const part_ear = 3u;
const part_tail = 4u;
const part_leg = 5u;
const part_antler = 6u;
const part_muscle = 7u;

// These follow the order of the knob file's `materials`.
const material_body = 0u;
const material_neck = 1u;
const material_face = 2u;
const material_rump = 3u;
const material_belly = 4u;
const material_leg = 5u;
const material_antler = 6u;
const material_antler_tip = 7u;
const material_hoof = 8u;
const material_spots = 9u;
const material_muzzle = 10u;
const material_nose = 11u;
const material_eye = 12u;
const material_ear = 13u;
const material_tail = 14u;
const material_throat = 15u;
const material_mane = 19u;
const material_tooth = 20u;
const material_mouth = 21u;

// Returns a frame that is moved, pitched and scaled. Only a keyed clip turns the animal aside.
fn pitched_frame(origin: vec3f, forward: vec3f, size: f32) -> mat4x3f {
    return mat4x3f(vec3f(size, 0.0, 0.0), size * quarter_turn_up(forward), size * forward, origin);
}

fn forward_of(frame: mat4x3f) -> vec3f {
    return normalize(frame[2]);
}

// Returns `direction` turned a quarter nose-up: forward becomes up, and down becomes forward.
fn quarter_turn_up(direction: vec3f) -> vec3f {
    return vec3f(0.0, direction.z, -direction.y);
}

fn rotate_from(frame: mat4x3f, v: vec3f) -> vec3f {
    return axes_of(frame) * v / length(frame[1]);
}

// Side 0 is the left, and side 1 the right.
fn on_side(side: u32, p: vec3f) -> vec3f {
    return vec3f(p.x * (1.0 - 2.0 * f32(side)), p.yz);
}

fn start_tube(material: u32, part: u32, blend: f32, thin: bool) {
    tube(material, part, blend * animal.unit_m, thin);
}

// Adds a station, given in H. `axis` is the section's normal; at zero it follows the path.
fn add_station(position: vec3f, rest: vec3f, radii: vec2f, axis: vec3f) {
    var it = tube_station(position * animal.unit_m, radii * animal.unit_m, rest * animal.unit_m);
    it.axis = axis;
    mq_station(it);
}
