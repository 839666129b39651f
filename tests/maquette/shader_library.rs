//! The shader library's solids have the sizes that they are given, and true distances.

use glam::Vec3;

use crate::support::field::crossing_m;
use crate::support::{Folder, files_under, repository};

/// Returns a folder whose figure `it` has the whole shader library, and then `source`.
fn folder_with(source: &str) -> Folder {
    let files = files_under(&repository("shaders/lib"));
    let name = |file: &std::path::PathBuf| format!("lib/{}", file.file_name().unwrap().display());
    let names = Vec::from_iter(files.iter().map(name));
    let sources = names.iter().map(|name| (name.as_str(), "")).chain([("it.wgsl", source)]);
    let folder = Folder::empty();
    folder.figure("", &Vec::from_iter(sources));
    folder
}

#[test]
fn each_solid_has_its_size_and_its_distance_at_a_point() {
    let (ball, cube) = ("sd_sphere(p, 0.5)", "sd_box(p, vec3f(0.5), 0.0)");
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    let slab = |flat: &str| format!("extrude({flat}, p.z, 0.1)");
    let rows: [(String, [f32; 3], Vec3, f32); 18] = [
        ("sd_cylinder(p, 0.3, 0.5, 0.05)".into(), [0.6, 1.0, 0.6], x, 0.7),
        ("sd_cone(p, 1.0, 0.4, 0.1)".into(), [0.8, 1.0, 0.8], 0.4 * x + 1.4 * y, 0.5),
        ("sd_rod(p, vec3f(0.0), vec3f(1.0, 0.0, 0.0), 0.2, 0.1)".into(), [1.0, 0.4, 0.4], -x, 1.0),
        (
            format!("max({ball}, sd_half_space(p, vec3f(0.0, 1.0, 0.0), 0.2))"),
            [1.0, 0.7, 1.0],
            y,
            0.8,
        ),
        (slab("sd_rectangle(p.xy, vec2f(0.5, 0.2), 0.05)"), [1.0, 0.4, 0.2], z, 0.9),
        (slab("sd_stroke(p.xy, vec2f(0.0), vec2f(0.0, 1.0), 0.1)"), [0.2, 1.2, 0.2], x, 0.9),
        (
            slab("sd_triangle(p.xy, vec2f(0.0), vec2f(1.0, 0.0), vec2f(0.0, 0.5))"),
            [1.0, 0.5, 0.2],
            -y,
            1.0,
        ),
        (slab("sd_polygon(p.xy, 6, 0.5)"), [0.866, 1.0, 0.2], x, 0.567),
        (slab("sd_star(p.xy, 4, 0.5, 0.25)"), [1.0, 1.0, 0.2], y, 0.5),
        ("sd_circle(revolve(p, 0.4), 0.1)".into(), [1.0, 0.2, 1.0], Vec3::ZERO, 0.3),
        (
            "sd_sphere(repeat_grid(p, vec3f(0.5), vec3i(4, 1, 3)), 0.1)".into(),
            [1.7, 0.2, 1.2],
            Vec3::ZERO,
            0.15,
        ),
        (
            "sd_sphere(repeat_round(p, 4) - vec3f(0.0, 0.0, 0.4), 0.1)".into(),
            [1.0, 0.2, 1.0],
            -x,
            0.5,
        ),
        (
            "sd_box(twist(p, PI), vec3f(0.3, 0.5, 0.1), 0.1) / twist_stretch(PI, 0.3)".into(),
            [0.6, 1.0, 0.58],
            0.5 * y,
            0.0,
        ),
        (
            "sd_sphere(elongate(p, vec3f(0.5, 0.0, 0.0)), 0.2)".into(),
            [1.4, 0.4, 0.4],
            0.4 * x + y,
            0.8,
        ),
        (format!("shell({ball}, 0.1)"), [1.0; 3], Vec3::ZERO, 0.4),
        (
            format!("chamfer_intersection({cube}, p.y - 0.2, 0.1)"),
            [1.0, 0.7, 1.0],
            0.45 * x + 0.15 * y,
            0.0,
        ),
        (format!("chamfer_cut({cube}, 0.2 - p.y, 0.1)"), [1.0, 0.7, 1.0], 0.45 * x + 0.15 * y, 0.0),
        (
            format!("chamfer_union({cube}, sd_cylinder(p, 0.1, 1.0, 0.0), 0.1)"),
            [1.0, 2.0, 1.0],
            0.15 * x + 0.55 * y,
            0.0,
        ),
    ];
    for (code, true_m, at_m, distance_m) in rows {
        let folder = folder_with(&format!("fn shape(p: vec3f) -> f32 {{ return {code}; }}"));
        let (size_m, warnings) = folder.checked("it");
        assert!(
            size_m.abs_diff_eq(true_m.into(), 0.01) && warnings.is_empty(),
            "{code}: {size_m} {warnings:?}"
        );
        let found_m = folder.model("it").distances_m(vec![at_m])[0];
        assert!((found_m - distance_m).abs() < 0.002, "{code}: {found_m}");
    }
}

#[test]
fn a_blend_of_pieces_carries_their_colours_and_materials() {
    let folder = folder_with(
        "fn both(p: vec3f) -> Piece {
            let red = Piece(sd_sphere(p - vec3f(0.3, 0.0, 0.0), 0.35), vec3f(1.0, 0.0, 0.0), 1u);
            let blue = Piece(sd_sphere(p + vec3f(0.3, 0.0, 0.0), 0.35), vec3f(0.0, 0.0, 1.0), 2u);
            return piece_union(red, blue, 0.2);
        }
        fn shape(p: vec3f) -> f32 { return both(p).distance; }
        fn paint(hit: mq_Hit) -> mq_Surface { return piece_surface(both(hit.position)); }",
    );
    let row = |pass: &str| {
        let picture =
            folder.picture(&format!("render it --size 96x96 --yaw 0 --pitch 0 --pass {pass}"));
        [20, 48, 76].map(|x| picture[(x, 48)].0)
    };
    let [left, middle, right] = row("color");
    assert_eq!([left, right], [[0, 0, 255, 255], [255, 0, 0, 255]]);
    assert!(middle[0] > 120 && middle[2] > 120, "{middle:?}");
    assert_ne!(row("materials")[0], row("materials")[2]);
}

#[test]
fn a_tube_with_flat_ends_stops_at_its_stations_and_is_full_up_to_them() {
    for (start, beyond_m) in [("flat_tube", 0.0), ("tube", 0.2)] {
        let folder = folder_with(&format!(
            "fn rig() {{
                {start}(0u, 0u, 0.0, false);
                for (var y = 0.5; y < 1.6; y += 0.5) {{
                    tube_to(vec3f(0.0, y, 0.0), vec2f(0.2), vec3f(0.0, y, 0.0));
                }}
            }}"
        ));
        let mut model = folder.model("it");
        let [low, high] = crossing_m(&mut model, Vec3::ZERO, 2.0 * Vec3::Y).unwrap();
        assert!(
            (low.y - 0.5 + beyond_m).abs() + (high.y - 1.5 - beyond_m).abs() < 0.01,
            "{low} {high}"
        );
        assert!(model.distances_m(vec![Vec3::new(0.19, 1.49, 0.0)])[0] < 0.0);
    }
}
