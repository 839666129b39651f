// What age, the length of his legs and a shave do to his build.

// Each runs from 0, as he usually looks, to 1.
fn gnome_youth() -> f32 { return max(-age, 0.0); }
fn gnome_years() -> f32 { return max(age, 0.0); }

// How far his legs raise all that is above them. The parts are modelled without it.
fn gnome_lift() -> f32 {
    return 0.37 * (leg_length - 1.0);
}

// An old head sinks forward. A shaven one is held clear of the collar, whatever its size.
fn gnome_head_shift() -> vec3f {
    return vec3f(0.0, select(head_size - 0.175, 0.0, wears_beard), 0.0) + gnome_years() * vec3f(0.0, -0.03, 0.05);
}

fn gnome_beard_length() -> f32 {
    return beard_length * (1.0 - 0.3 * gnome_youth()) + gnome_years() * 0.3 * (0.75 - beard_length);
}

// `beard_color` is what the years have left of a darker one.
fn gnome_hair_color() -> vec3f {
    let darkened = beard_color * pow(vec3f(0.24, 0.115, 0.05), vec3f(gnome_youth()));
    return mix(darkened, vec3f(0.8, 0.82, 0.85), 0.7 * gnome_years());
}
