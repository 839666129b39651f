// Gives the net value of each body knob, after `femininity`, `build` and old age have changed it.
// The other files use these in place of the knobs.

fn net_shoulder_breadth() -> f32 { return shoulder_breadth * (1.0 - 0.2 * femininity + 0.05 * build); }
fn net_hip_breadth() -> f32 { return hip_breadth * (1.0 + 0.1 * femininity + 0.04 * build); }
fn net_hand_size() -> f32 { return hand_size * (1.0 - 0.13 * femininity + 0.04 * build); }
fn net_foot_size() -> f32 { return foot_size * (1.0 - 0.11 * femininity); }
fn net_stoop() -> f32 { return mix(stoop, 40.0, 0.36 * old_age()); }
fn net_hunch() -> f32 { return mix(hunch, 1.0, 0.5 * old_age()); }
fn net_bulk() -> f32 { return max(bulk * (1.0 - 0.1 * femininity + 0.12 * build - 0.04 * old_age()), 0.68); }
fn net_muscle() -> f32 { return muscle * (1.0 - 0.6 * femininity) * (1.0 + 0.25 * build) * (1.0 - 0.6 * old_age()); }
fn net_fat() -> f32 { return clamp(fat + 0.28 * build + 0.12 * old_age(), 0.0, 1.2); }
