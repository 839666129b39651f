// Lets the hair on the scalp lie under headgear, which sets the two toggles that are read here.

// Cuts away the hair that headgear hides. Under a hat that is all above the brim. Under a hood it is all but what lies
// close to the skull, or in front of the hood's opening.
fn under_headgear(hair: f32, p: vec3f) -> f32 {
    let close = skull(p) - 0.004;
    let under_hat = min(close, p.y - 0.024 - 0.13 * p.z + 0.5 * max(skull(p) - 0.012, 0.0));
    let in_front = max(0.93 * (0.03 + 0.36 * p.y - p.z), p.y + 0.03);
    let under_hood = min(sd_ellipsoid(p - vec3f(0.0, -0.02, -0.004), vec3f(0.097, 0.133, 0.115)), in_front);
    return max(hair, max(select(-1e3, under_hat, is_under_hat), select(-1e3, under_hood, is_under_hood)));
}
