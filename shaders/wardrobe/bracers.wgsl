// Builds bracers: a sleeve of plate above each wrist, with a rolled rim at either end.

// Returns how far `p` is beyond the nearer rim, in model metres.
fn past_rims(p: vec3f) -> f32 {
    return 0.26 * (abs(by_arms(p).y - 1.94 + 0.5 * reach) - 0.5 * reach);
}

fn shape(p: vec3f) -> f32 {
    let past_edge = past_rims(p);
    return layer(0.014 + 0.005 * ease(-0.02, -0.013, past_rims(p)), past_edge, to_arms());
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let is_rim = past_rims(hit.position) > -0.017;
    var finish = leather(plate_color, 0u);
    if is_rim || plated {
        finish = iron(select(plate_color, band_color, is_rim), u32(is_rim));
    }
    return finished(finish, cloth_space(), hit);
}
