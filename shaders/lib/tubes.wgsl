// Short ways to lay out tubes in `rig()`. Radii are (deep, wide), and wide lies along +x.

// Starts a tube, which flows into those before it from `blend_m` away.
fn tube(material: u32, part: u32, blend_m: f32, thin: bool) {
    var it: mq_Tube;
    it.material = material;
    it.part = part;
    it.blend_m = blend_m;
    it.thin = thin;
    mq_tube(it);
}

// Carries the newest tube on to `position`, which lies at `rest` in the rest pose.
fn tube_to(position: vec3f, radii: vec2f, rest: vec3f) {
    mq_station(tube_station(position, radii, rest));
}

// The same station, to change before giving it to `mq_station`.
fn tube_station(position: vec3f, radii: vec2f, rest: vec3f) -> mq_Station {
    var it: mq_Station;
    it.position = position;
    it.deep_m = radii.x;
    it.wide_m = radii.y;
    it.rest = rest;
    return it;
}
