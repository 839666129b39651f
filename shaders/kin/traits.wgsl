// The head's knobs, as `femininity` and old age leave them.

// 0 until `age` passes 1, and 1 at its end.
fn dotage() -> f32 { return saturate(2.0 * age - 2.0); }

fn own_face_length() -> f32 { return face_length * (1.0 - 0.085 * femininity); }
fn own_skull_width() -> f32 { return skull_width * (1.0 - 0.02 * femininity); }
fn own_brow_ridge() -> f32 { return brow_ridge - 0.8 * femininity; }
fn own_cheek_hollow() -> f32 { return min(cheek_hollow - 0.75 * femininity + 0.8 * dotage(), 1.8); }
fn own_jaw_width() -> f32 { return jaw_width * (1.0 - 0.17 * femininity); }
fn own_chin_size() -> f32 { return chin_size * (1.0 - 0.42 * femininity); }
fn own_neck_girth() -> f32 { return neck_girth * (1.0 - 0.22 * femininity - 0.08 * dotage()); }
fn own_nose_length() -> f32 { return nose_length * (1.0 - 0.18 * femininity + 0.15 * dotage()); }
fn own_nose_width() -> f32 { return nose_width * (1.0 - 0.16 * femininity); }
fn own_nose_hook() -> f32 { return nose_hook - 0.35 * femininity + 0.25 * dotage(); }
fn own_eye_open() -> f32 { return eye_open * (1.0 - 0.04 * femininity - 0.12 * dotage()); }
fn own_lip_size() -> f32 { return lip_size * (1.0 + 0.3 * femininity - 0.5 * dotage()); }
fn own_beard() -> f32 { return beard * ease(0.6, 0.0, femininity); }
fn own_hair_color() -> vec3f { return mix(hair_color, vec3f(0.46, 0.45, 0.43), 0.9 * dotage() * dotage()); }
