// Gives the net value of each head knob, after `femininity` and old age have changed it. The other
// files use these in place of the knobs.

// Returns 0 until `age` passes 1, and 1 when it reaches 1.5.
fn old_age() -> f32 { return saturate(2.0 * age - 2.0); }

fn net_face_length() -> f32 { return face_length * (1.0 - 0.085 * femininity); }
fn net_skull_width() -> f32 { return skull_width * (1.0 - 0.02 * femininity); }
fn net_brow_ridge() -> f32 { return brow_ridge - 0.8 * femininity; }
fn net_cheek_hollow() -> f32 { return min(cheek_hollow - 0.75 * femininity + 0.8 * old_age(), 1.8); }
fn net_jaw_width() -> f32 { return jaw_width * (1.0 - 0.17 * femininity); }
fn net_chin_size() -> f32 { return chin_size * (1.0 - 0.42 * femininity); }
fn net_neck_girth() -> f32 { return neck_girth * (1.0 - 0.22 * femininity - 0.08 * old_age()); }
fn net_nose_length() -> f32 { return nose_length * (1.0 - 0.18 * femininity + 0.15 * old_age()); }
fn net_nose_width() -> f32 { return nose_width * (1.0 - 0.16 * femininity); }
fn net_nose_hook() -> f32 { return nose_hook - 0.35 * femininity + 0.25 * old_age(); }
fn net_eye_open() -> f32 { return eye_open * (1.0 - 0.04 * femininity - 0.12 * old_age()); }
fn net_lip_size() -> f32 { return lip_size * (1.0 + 0.3 * femininity - 0.5 * old_age()); }
fn net_beard() -> f32 { return beard * ease(0.6, 0.0, femininity); }
fn net_hair_color() -> vec3f { return mix(hair_color, vec3f(0.46, 0.45, 0.43), 0.9 * old_age() * old_age()); }
