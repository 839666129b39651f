//! The rig stage and curve knobs, on a small figure of tubes.

use glam::Vec3;
use serde_json::json;

use crate::support::field::crossing_m;
use crate::support::pictures::agreement;
use crate::support::{Folder, number};

pub const WORM_SOURCE: &str = "shaders/worm/worm.wgsl";

#[test]
fn a_tube_has_elliptical_sections_and_follows_its_curve_and_the_phase() {
    let mut worm = Folder::from_fixture("v1").model("worm");
    for (phase, middle_m) in [(0.0, 0.6), (0.5, 0.75), (1.5, 0.75)] {
        worm.phase = phase;
        let at_m = Vec3::Y * middle_m;
        for (axis, radius_m) in [(Vec3::Y, 0.08), (Vec3::X, 0.04)] {
            let [low, high] = crossing_m(&mut worm, at_m - 0.3 * axis, at_m + 0.3 * axis).unwrap();
            assert!(low.distance(at_m - radius_m * axis) < 0.004, "{low}");
            assert!(high.distance(at_m + radius_m * axis) < 0.004, "{high}");
        }
    }
}

#[test]
fn paint_in_rest_coordinates_does_not_swim() {
    let folder = Folder::from_fixture("v1");
    let [low, high] = [0.0, 0.9].map(|phase| {
        folder.picture(&format!("render worm --pass color --size 96x96 --phase {phase}"))
    });
    let blue = |it: &image::RgbaImage| it.pixels().filter(|pixel| pixel[2] > 200).count();
    assert!(blue(&low) > 300 && blue(&low).abs_diff(blue(&high)) < 30);
}

#[test]
fn a_curve_is_saved_as_written_and_folds_as_it_is_read_live() {
    let folder = Folder::from_fixture("v1");
    assert_eq!(folder.value("tall-worm", "arch"), json!([[0.0, 0.2], [0.5, 0.9], [1.0, 0.2]]));
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..8 {
        let points: Vec<[f64; 2]> =
            (0..random.u32(2..9)).map(|index| [f64::from(index) / 7.0, random.f64()]).collect();
        let typed: Vec<String> = points.iter().map(|[x, y]| format!("({x:?},{y:?})")).collect();
        folder.ok(&format!("save worm --set arch=[{}] -o a.ron", typed.join(",")));
        folder.ok("save a.ron -o b.ron");
        assert_eq!(folder.read("a.ron"), folder.read("b.ron"));
        assert!(points.iter().all(|[_, y]| folder.read("b.ron").contains(&format!("{y:?})"))));
    }
    let [folded, live] = ["folded", "live"].map(|renderer| {
        folder.picture(&format!("render b.ron --size 96x96 --renderer {renderer}"))
    });
    assert!(agreement(&folded, &live) > 0.995);
}

#[test]
fn too_many_tubes_and_a_station_that_is_nan_are_clear_errors() {
    let folder = Folder::from_fixture("v1");
    let refusal = folder.refusal("check worm --set copies=3000");
    assert!(refusal["message"].to_string().contains("too many tubes"), "{refusal}");
    assert_eq!(refusal["line"], 9);
    folder.edit(WORM_SOURCE, "0.3 * mq_phase", "sqrt(mq_phase - 1.0)");
    assert!(folder.refusal("check worm")["message"].to_string().contains("Station 1 of tube 1"));
}

#[test]
fn an_exported_rig_is_the_same_field_with_its_tubes_baked_in() {
    let folder = Folder::from_fixture("v1");
    folder.ok("export wgsl worm --phase 0.5 -o baked.wgsl");
    // Under another prefix, the export is an ordinary figure.
    let renamed =
        folder.read("baked.wgsl").replace("fn rig(", "fn unused(").replace("fn paint(", "fn tint(");
    folder.write("shaders/baked.wgsl", renamed.replace("mq_", "my_"));
    folder.write("knobs/baked.ron", r#"(version: 1, sources: ["baked.wgsl"])"#);
    let report = folder.json("check worm baked --phase 0.5");
    for corner in ["min_m", "max_m"] {
        for axis in 0..3 {
            let [a, b] = [0, 1].map(|figure| number(&report["figures"][figure][corner][axis]));
            assert!((a - b).abs() < 0.005, "{report}");
        }
    }
}

#[test]
fn a_line_up_has_one_ground_line_and_true_relative_scale() {
    let board =
        Folder::empty().json("board elk-cow deer-doe --line-up --distances 40 --yaw 90 -o b.png");
    let [cow, doe] = [0, 1].map(|index| &board["cells"][index]);
    let ratio = number(&cow["figure_px"][0]) / number(&doe["figure_px"][0]);
    assert!((1.45..1.8).contains(&ratio), "{ratio}");
    let bottom = |cell: &serde_json::Value| number(&cell["rect"][1]) + number(&cell["rect"][3]);
    assert!(
        (bottom(cow) - bottom(doe)).abs() <= 1.0
            && number(&doe["rect"][0]) > number(&cow["rect"][0])
    );
}

#[test]
fn the_cpu_and_the_gpu_agree_on_wgsls_functions() {
    let sums = [
        "sin(p.x) + cos(p.y) + tan(0.3 * p.z) + atan2(p.x, p.y) + asin(0.2 * p.z) + acos(0.3 * p.x) + tanh(p.y)",
        "exp(p.x) + exp2(p.y) + log(abs(p.z)) + log2(abs(p.x)) + pow(abs(p.y), p.z) + inverseSqrt(abs(p.x))",
        "floor(p.x) + 2.0 * ceil(p.y) + 3.0 * round(p.z) + 5.0 * trunc(p.x) + fract(p.y) + sign(p.z) + p.x % 0.7",
        "smoothstep(-1.0, 2.0, p.x) + step(p.y, p.z) + mix(p, p.yzx, 0.3).y + clamp(p.x, -1.0, 0.5) + saturate(p.y)",
        "cross(p, p.yxx).z + normalize(p).x + distance(p, p.zzy) + reflect(p, p.zxy).y + faceForward(p, p.yyx, p.zxz).x",
        "(mat2x3f(p, p.zyy) * p.xy).z + (p * mat2x3f(p.yxz, p)).x + (mat3x2f(p.xy, p.zx, p.yy) * mat2x3f(p, p.zxx))[1].x",
        "determinant(mat3x3f(p, p.zxx, p.yyz)) + transpose(mat2x3f(p, p.zxy))[2].y + (2.0 * mat2x2f(p.xy, p.zx))[1][u32(p.x > 0.0)]",
        "f32((i32(9.0 * p.x) >> 1u) + i32(9.0 * p.y) / 4 + i32(9.0 * p.z) % 4 + firstLeadingBit(i32(9.0 * p.x)))",
        "f32((bitcast<u32>(p.x) * 747796405u ^ reverseBits(bitcast<u32>(p.y))) >> 28u) + f32(countOneBits(u32(9.0 * abs(p.z))))",
        "f32(any(p > p.yzx)) + f32(all(p < vec3f(1.0)) || !(p.x > 0.0)) + select(p, -p, p > p.zzx).y + modf(p.x).fract + ldexp(p.y, 3)",
    ];
    let folder = Folder::empty();
    folder.write("knobs/sums.ron", r#"(version: 1, sources: ["sums.wgsl"])"#);
    let mut random = fastrand::Rng::with_seed(6);
    let points: Vec<Vec3> =
        (0..40).map(|_| Vec3::from([(); 3].map(|()| 6.0 * random.f32() - 3.0))).collect();
    let cases: String =
        (0..).zip(sums).map(|(case, sum)| format!("case {case}: {{ return {sum}; }}\n")).collect();
    let members: String = (0..40).map(|index| format!("n{index}: f32,")).collect();
    let results: String = (0..)
        .zip(&points)
        .map(|(index, it)| format!("sum({index}, vec3f({:?}, {:?}, {:?})),", it.x, it.y, it.z))
        .collect();
    let table: String =
        points.iter().map(|it| format!("vec3f({:?}, {:?}, {:?}),", it.x, it.y, it.z)).collect();
    folder.write(
        "shaders/sums.wgsl",
        format!(
            "fn sum(index: i32, p: vec3f) -> f32 {{ switch index % 10 {{ {cases} default: {{ return 0.0; }} }} }}
            struct Sums {{ {members} }}
            fn rig() -> Sums {{ return Sums({results}); }}
            fn shape(p: vec3f) -> f32 {{
                let index = clamp(i32(p.x - 1000.0), 0, 39);
                return select(length(p) - 1.0, sum(index, array({table})[index]), p.x > 999.0);
            }}"
        ),
    );
    let mut model = folder.model("sums");
    let on_gpu =
        model.distances_m((0..40).map(|index| Vec3::X * (1000.5 + index as f32)).collect());
    for (index, wanted) in on_gpu.into_iter().enumerate() {
        let found = model.number(&format!("n{index}"));
        assert!(
            (found - wanted).abs() < 2e-3 * (1.0 + wanted.abs()),
            "{found}, {wanted}: {}",
            sums[index % 10]
        );
    }
}

#[test]
fn an_edit_compiles_only_the_kernels_whose_code_it_changes() {
    let folder = Folder::from_fixture("v1");
    let mut worm = folder.model("worm");
    let mut after = |old: &str, new: &str| {
        let before = worm.kernels_compiled();
        folder.edit(WORM_SOURCE, old, new);
        worm.reload(&folder.root);
        (worm.picture(90.0, 64), worm.kernels_compiled() - before)
    };
    let (first, all) = after("", "");
    let (rigged, for_rig) = after("0.5 * girth)", "0.5 * (girth + girth))");
    let (_, for_glyph) =
        after("fn paint(", "fn glyph(canvas: mq_Canvas) { mq_pixel(vec2f(), 0u, 3u); }\nfn paint(");
    let (painted, for_painter) = after("0.8, 0.1, 0.1)", "0.8, 0.1, 0.1).grb");
    assert!(first != rigged && rigged != painted);
    assert_eq!([all, for_rig, for_glyph, for_painter], [2, 0, 0, 1]);
}

#[test]
fn an_unknown_knob_or_landmark_in_the_knob_file_is_reported_at_its_line() {
    let folder = Folder::from_fixture("v1");
    folder.edit("knobs/grub.ron", "animation: \"pattern\"", "animation: \"gait\"");
    folder.edit("knobs/grub.ron", "sockets: [\"nose\"]", "sockets: [\"saddle\"]");
    let report = folder.json("check grub");
    assert_eq!([0, 1].map(|index| report["diagnostics"][index]["line"].clone()), [6, 8]);
    assert!(report["diagnostics"][1]["message"].to_string().contains("nose"));
}
