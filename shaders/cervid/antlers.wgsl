// Builds the antlers, which turn with the head. The tables give (up, back, out) from the pedicle,
// which is the antler's root on the skull.

fn has_antlers() -> bool {
    return sex == sex_male && age != age_young && season != season_spring && antler_size > 0.01;
}

fn in_velvet() -> bool {
    return season == season_summer;
}

fn antler_scale() -> f32 {
    return antler_size * select(0.8, 0.68, in_velvet()) * (1.0 - 0.15 * stylised);
}

// Returns the offset from the pedicle to the point at `share` of the left beam, in the head's axes.
fn beam_offset(share: f32) -> vec3f {
    // Eight points are for an elk, and eight for a buck. The first and last of each eight only
    // steer the spline.
    var points = array(
        vec3f(-0.1, -0.1, -0.04), vec3f(0.0), vec3f(0.10, 0.16, 0.08), vec3f(0.20, 0.40, 0.16),
        vec3f(0.30, 0.62, 0.20), vec3f(0.44, 0.80, 0.18), vec3f(0.60, 0.88, 0.12), vec3f(0.76, 0.92, 0.05),
        // A buck's beam forks at its third point, and goes on as the rear prong.
        vec3f(-0.05, -0.05, -0.02), vec3f(0.0), vec3f(0.055, 0.05, 0.045), vec3f(0.12, 0.085, 0.105),
        vec3f(0.2, 0.1, 0.15), vec3f(0.265, 0.145, 0.172), vec3f(0.34, 0.17, 0.165), vec3f(0.41, 0.18, 0.14),
    );
    let is_fork = antler_form == antler_form_fork;
    let span = min(floor(5.0 * share), 4.0);
    let at = u32(span) + select(0u, 8u, is_fork);
    var p = spline(points[at], points[at + 1u], points[at + 2u], points[at + 3u], 5.0 * share - span);
    if age == age_yearling {
        let spike = bezier(vec3f(0.0), vec3f(0.15, 0.16, 0.07), vec3f(0.34, 0.28, 0.09), share);
        p = spike * select(1.0, 0.45, is_fork);
    }
    return antler_scale() * rotate_x(vec3f(p.z * antler_spread, p.x, -p.y), -radians(antler_sweep - 22.0 * stylised));
}

fn on_antler(head: mat4x3f, side: u32, offset: vec3f) -> vec3f {
    return from_frame(head, on_side(side, on_face(vec3f(0.095, 0.165, 0.23)))) + rotate_from(head, on_side(side, offset));
}

// Returns the offset from the pedicle to the point at `share` of a tine.
fn tine_offset(side: u32, tine: u32, share: f32) -> vec3f {
    // Each row has the place on the beam, the length, the degrees from the beam there, and the lean
    // outward. Six rows are for an elk, and six for a buck.
    var tines = array(
        vec4f(0.07, 0.30, 95.0, 0.12), vec4f(0.18, 0.26, 80.0, 0.35), vec4f(0.43, 0.36, 62.0, 0.25),
        vec4f(0.64, 0.28, 55.0, 0.1), vec4f(0.81, 0.20, 48.0, 0.1), vec4f(0.32, 0.2, 75.0, 0.45),
        vec4f(0.56, 0.175, 46.0, 0.2), vec4f(0.16, 0.06, 55.0, -0.2), vec4f(0.76, 0.1, 50.0, 0.1),
        vec4f(0.38, 0.17, 70.0, 0.3), vec4f(0.66, 0.11, -40.0, 0.4), vec4f(0.27, 0.09, -45.0, 0.5),
    );
    let row = tines[tine + select(0u, 6u, antler_form == antler_form_fork)];
    let root = beam_offset(row.x);
    let beam = normalize(beam_offset(row.x + 0.02) - root + 1e-9) * vec3f(0.0, 1.0, 1.0);
    let angle = radians(row.z + 6.0 * seeded(10 + i32(2u * tine + side)));
    let reach = row.y * antler_scale() * tine_length;
    let out = vec3f(row.w, 0.0, 0.0);
    // A tine leaves the beam a little wide of its angle, and its last 45% curls back.
    let bend = root + 0.55 * reach * normalize(rotate_x(beam, 1.3 * angle) + out);
    let tip = bend + 0.45 * reach * normalize(rotate_x(beam, 0.6 * angle) + 0.3 * out);
    return bezier(root, bend, tip, share);
}

// The burr is a ring of knobs round the foot of a beam. A stylised one is a plain ring.
fn lay_burr(now: Skeleton, rest: Skeleton, side: u32, girth: f32) {
    let along = normalize(beam_offset(0.05) + 1e-9);
    let across = normalize(cross(along, vec3f(1.0, 0.0, 0.0)));
    start_tube(material_antler_tip, part_antler, 0.002, false);
    for (var index = 0u; index <= 8u; index++) {
        let round = raised(45.0 * f32(index));
        let offset = 0.02 * along + (0.033 - 0.003 * stylised) * girth * (round.y * across + round.z * cross(along, across));
        let radius = girth * mix(select(0.0065, 0.0095, index % 2u == 0u), 0.008, stylised);
        add_station(on_antler(now.head, side, offset), on_antler(rest.head, side, offset), vec2f(radius), vec3f(0.0));
    }
}

fn lay_antlers(now: Skeleton, rest: Skeleton) {
    let tines = select(0u, u32(clamp(antler_tines, 0, 6)), age == age_adult);
    let slight = select(1.0, 0.75, antler_form == antler_form_fork) * by_age(1.0, 0.62, 1.0);
    let girth = antler_thickness * slight * sqrt(max(antler_scale(), 0.0)) * select(0.9, 1.35, in_velvet()) * (1.0 + 0.8 * stylised);
    // Velvet tips are still growing, and blunt.
    let point = select(0.003 + 0.004 * stylised, 0.008, in_velvet());
    for (var each = 0u; each < select(0u, 2u * tines + 2u, has_antlers()); each++) {
        let side = each % 2u;
        let is_beam = each < 2u;
        let spans = select(3u, 8u, is_beam);
        // The painter tells a tine from a beam by this material.
        start_tube(select(material_tooth, material_antler, is_beam), part_antler, select(0.026, 0.006, is_beam), true);
        for (var index = 0u; index <= spans; index++) {
            let share = f32(index) / f32(spans);
            var offset = beam_offset(share);
            var radius = mix(0.028, point + 0.001, 0.6 * share + 0.4 * pow(share + 1e-6, 5.0));
            if !is_beam {
                offset = tine_offset(side, each / 2u - 1u, share);
                radius = mix(0.0175, point, share * (0.75 + 0.25 * share));
            }
            add_station(on_antler(now.head, side, offset), on_antler(rest.head, side, offset), girth * radius * vec2f(1.1, 0.88), vec3f(0.0));
        }
        if is_beam {
            lay_burr(now, rest, side, girth);
        }
    }
}
