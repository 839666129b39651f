// Works out how age, the length of his legs and a shave change the gnome's build.

// These split the `age` knob in two. Each runs from 0, as he usually looks, to 1.
fn youth() -> f32 { return max(-age, 0.0); }
fn old_age() -> f32 { return max(age, 0.0); }

// Returns how far his legs raise all that is above them. His hips are usually 0.37 high, and the
// parts are modelled at that height.
fn leg_lift() -> f32 {
    return 0.37 * (leg_length - 1.0);
}

// An old head sinks forward. A shaven one is held clear of the collar, whatever its size.
fn head_shift() -> vec3f {
    return vec3f(0.0, select(head_size - 0.175, 0.0, wears_beard), 0.0) + old_age() * vec3f(0.0, -0.03, 0.05);
}

fn net_beard_length() -> f32 {
    return beard_length * (1.0 - 0.42 * youth()) + old_age() * 0.3 * (0.75 - beard_length);
}

// Returns the factor for his whiskers' bulk, which the young have not grown yet.
fn whisker_growth() -> f32 {
    return 1.0 - 0.45 * youth() * youth();
}

// A young gnome's hair is dyed by `hair_color`, and an old one's is whiter. The divisor is the usual beard's colour.
fn net_hair_color() -> vec3f {
    let darkened = beard_color * pow(hair_color / vec3f(0.799, 0.791, 0.753) + 1e-6, vec3f(youth()));
    return mix(darkened, vec3f(0.8, 0.82, 0.85), 0.7 * old_age());
}
