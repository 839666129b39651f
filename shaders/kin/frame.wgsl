// The body's knobs, as `femininity`, `build` and old age leave them.

fn own_shoulder_breadth() -> f32 { return shoulder_breadth * (1.0 - 0.2 * femininity + 0.05 * build); }
fn own_hip_breadth() -> f32 { return hip_breadth * (1.0 + 0.1 * femininity + 0.04 * build); }
fn own_hand_size() -> f32 { return hand_size * (1.0 - 0.13 * femininity + 0.04 * build); }
fn own_foot_size() -> f32 { return foot_size * (1.0 - 0.11 * femininity); }
fn own_stoop() -> f32 { return mix(stoop, 40.0, 0.36 * dotage()); }
fn own_hunch() -> f32 { return mix(hunch, 1.0, 0.5 * dotage()); }
fn own_bulk() -> f32 { return max(bulk * (1.0 - 0.1 * femininity + 0.12 * build - 0.04 * dotage()), 0.68); }
fn own_muscle() -> f32 { return muscle * (1.0 - 0.6 * femininity) * (1.0 + 0.25 * build) * (1.0 - 0.6 * dotage()); }
fn own_fat() -> f32 { return clamp(fat + 0.28 * build + 0.12 * dotage(), 0.0, 1.2); }
