//! Judges meshes by pictures. Each is posed by three.js, drawn with its texture and with back faces
//! culled, and compared with the figure's own unlit picture.

use glam::{IVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};
use maquette::under_test::TestSubject;
use serde_json::json;

use crate::meshes::{export, is_closed};
use crate::support::glb::{Glb, played, texel};
use crate::support::{Folder, number, slow_cases};

const SIDE_PX: u32 = 160;
/// Outlines and colours may be this far out of place, which is about 2% of the figure's height.
const SLACK_PX: i32 = 3;
/// No built-in part has this colour, so skin can be told from cloth.
const SKIN: &str = "#ff00ff";

fn is_skin(&Rgba([red, green, blue, alpha]): &Rgba<u8>) -> bool {
    alpha > 0 && red.min(blue) > 110 && green < red.min(blue) / 3
}

/// A mesh's base colour map, and the texture coordinates of each triangle's three vertices.
struct Paint {
    base: RgbaImage,
    uvs: Vec<Vec2>,
}

impl Paint {
    fn of(glb: &Glb) -> Self {
        Self { base: glb.base_texture(), uvs: glb.attribute("TEXCOORD_0") }
    }

    /// Draws the front faces. `corners` has each triangle's three pixels, with their depths.
    fn draw(&self, corners: &[Vec3], side_px: u32) -> RgbaImage {
        let (mut picture, mut depths_m) =
            (RgbaImage::new(side_px, side_px), vec![f32::MAX; side_px.pow(2) as usize]);
        for (face, uvs) in corners.as_chunks::<3>().0.iter().zip(self.uvs.as_chunks::<3>().0) {
            let [a, b, c] = face.map(Vec3::truncate);
            let area = (b - a).perp_dot(c - a);
            let [min, max] = [a.min(b).min(c), a.max(b).max(c)]
                .map(|it| it.as_uvec2().min(glam::UVec2::splat(side_px - 1)));
            for (x, y) in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| (x, y))) {
                let at = Vec2::new(x as f32, y as f32) + 0.5;
                let shares = Vec3::from(
                    [(b, c), (c, a), (a, b)]
                        .map(|(from, to)| (to - from).perp_dot(at - from) / area),
                );
                let (depth_m, nearest_m) = (
                    shares.dot(face.map(|it| it.z).into()),
                    &mut depths_m[(y * side_px + x) as usize],
                );
                if area < 0.0 && shares.min_element() >= 0.0 && depth_m < *nearest_m {
                    *nearest_m = depth_m;
                    picture[(x, y)] = texel(
                        &self.base,
                        uvs[0] * shares.x + uvs[1] * shares.y + uvs[2] * shares.z,
                    );
                }
            }
        }
        picture
    }
}

/// How many of the figure's pixels are wrong in each way, as shares of them all.
#[derive(Debug)]
struct Faults {
    /// The background shows well within the figure.
    holes: f32,
    /// The mesh shows skin, and the figure has none near.
    bare: f32,
    /// The mesh's colour is like none that the figure has near.
    discolored: f32,
}

impl Faults {
    fn has_right_colors(&self) -> bool {
        self.bare < 0.005 && self.discolored < 0.05
    }

    fn between(field: &RgbaImage, mesh: &RgbaImage) -> Self {
        let (mut holes, mut bare, mut discolored) = (0, 0, 0);
        for (x, y, own) in mesh.enumerate_pixels() {
            let steps = (-SLACK_PX..=SLACK_PX)
                .flat_map(|y| (-SLACK_PX..=SLACK_PX).map(move |x| IVec2::new(x, y)));
            let near = steps.map(|by| {
                field.get_pixel_checked(x.wrapping_add_signed(by.x), y.wrapping_add_signed(by.y))
            });
            let near = near.map(|pixel| pixel.unwrap_or(&Rgba([0; 4])));
            let is_alike =
                |it: &Rgba<u8>| (0..4).all(|channel| it[channel].abs_diff(own[channel]) < 40);
            holes += u32::from(own[3] == 0 && near.clone().all(|it| it[3] > 0));
            bare += u32::from(is_skin(own) && !near.clone().any(is_skin));
            discolored += u32::from(own[3] > 0 && !near.clone().any(is_alike));
        }
        let all = field.pixels().filter(|it| it[3] > 0).count() as f32;
        let [holes, bare, discolored] = [holes, bare, discolored].map(|count| count as f32 / all);
        Self { holes, bare, discolored }
    }
}

/// Exports a session, and compares every clip with it at two phases. Each picture is from another side.
fn assert_pictures(
    folder: &Folder,
    saved: &str,
    flags: &str,
    is_right: fn(&Faults) -> bool,
) -> serde_json::Value {
    // This is the budget that the manual gives for each kind of mesh.
    let budget = if flags.contains("--keep-covered") { 7000 } else { 3500 };
    folder.ok(&format!("save {saved} --set skin_color={SKIN} -o sessions/judged.ron"));
    let (glb, report) = export(folder, &format!("judged --skin {flags}"), budget);
    assert!(is_closed(&glb.faces_m("")), "{saved}");
    let (paint, indexes, mut model, mut yaw_deg) =
        (Paint::of(&glb), glb.all_indexes(), folder.model("judged"), 0.0);
    for clip in played(&folder.path("mesh.glb"), &[0.2, 0.55]) {
        model.set("pose", clip.name.trim_end_matches("-loop"));
        for frame in clip.frames {
            (model.phase, yaw_deg) = (frame.phase, (yaw_deg + 137.5) % 360.0);
            let (field, project) = model.colors(yaw_deg, SIDE_PX);
            let mesh = paint.draw(
                &Vec::from_iter(indexes.iter().map(|&at| project(frame.vertices_m[at]))),
                SIDE_PX,
            );
            let faults = Faults::between(&field, &mesh);
            if !is_right(&faults) {
                let kept = env!("CARGO_TARGET_TMPDIR");
                field.save(format!("{kept}/field.png")).unwrap();
                mesh.save(format!("{kept}/mesh.png")).unwrap();
                panic!("{saved}, {} at {}: {faults:?}. See {kept}.", clip.name, frame.phase);
            }
        }
    }
    report
}

fn assert_looks_like_its_field(folder: &Folder, saved: &str, flags: &str) -> serde_json::Value {
    // The mesh is closed, so what is left of `holes` is a crease that opens a little, as under an arm.
    assert_pictures(folder, saved, flags, |it| it.holes < 0.012 && it.has_right_colors())
}

/// `is_accurate` asks for the targets of 0.3% and 1.5%, which a long skirt or a beard that sinks into the
/// chest does not reach.
fn assert_ships(session: &str, flags: &str, is_accurate: bool) -> Folder {
    let folder = Folder::empty();
    let report = assert_looks_like_its_field(&folder, session, flags);
    assert_eq!(report["diagnostics"], json!([]), "{session}");
    for clip in report["clips"].as_array().unwrap().iter().filter(|_| is_accurate) {
        let share = |key: &str| number(&clip[key]) / number(&report["height_m"]);
        assert!(
            share("mean_distance_m") < 0.003 && share("p98_distance_m") < 0.015,
            "{session}: {clip}"
        );
    }
    folder
}

#[test]
fn the_warrior_looks_like_his_field_in_a_small_file() {
    let bytes =
        std::fs::metadata(assert_ships("orc-warrior", "", true).path("mesh.glb")).unwrap().len();
    assert!(bytes < 1_900_000, "{bytes}");
}

#[test]
fn the_smith_and_the_miner_look_like_their_fields() {
    for session in slow_cases(1, ["gnome-miner", "dwarf-smith"]) {
        assert_ships(session, "--texture 512", session == "gnome-miner");
    }
}

#[test]
fn the_shaman_and_the_ranger_look_like_their_fields() {
    for session in slow_cases(1, ["goblin-shaman", "woman-ranger"]) {
        assert_ships(session, "--texture 512", false);
    }
}

#[test]
fn skin_that_is_kept_stays_under_a_robe() {
    let flags = "--texture 256 --clips walk,run --keep-covered";
    // This does not judge the outline, since a long hem rides up between the legs in a stride.
    assert_pictures(&Folder::empty(), "body --wear robe", flags, Faults::has_right_colors);
}

#[test]
fn random_bodies_in_random_outfits_look_like_their_fields_in_an_imported_clip_too() {
    let slots: [&[&str]; 4] = [
        &["robe", "tunic", "breastplate", "apron"],
        &["trousers", "boots", "pauldrons", "bracers"],
        &["hood", "helmet", "hair-long", "beard-full"],
        &["sword", "bow", "pack", "staff"],
    ];
    for seed in slow_cases(1, 0..2) {
        let (folder, mut random) = (Folder::from_fixture("posed"), fastrand::Rng::with_seed(seed));
        folder.ok("import clips stroll.bvh --for body");
        let figure = random.choice(["body", "woman", "orc", "goblin"]).unwrap();
        let worn = slots.map(|parts| format!(" --wear {}", random.choice(parts).unwrap())).concat();
        let is_varied = |knob: &serde_json::Value| {
            ["fat", "muscle", "leg_length"].iter().any(|it| knob["name"] == *it)
        };
        let values = folder.knobs(figure).into_iter().filter(is_varied).map(|knob| {
            let [min, max] = ["min", "max"].map(|end| number(&knob[end]));
            format!(
                " --set {}={:.3}",
                knob["name"].as_str().unwrap(),
                min + (max - min) * random.f64()
            )
        });
        let saved = format!("{figure}{worn}{}", String::from_iter(values));
        assert_looks_like_its_field(
            &folder,
            &saved,
            "--texture 512 --clips walk,run,attack,stroll",
        );
    }
}

/// Counts the pixels that pass a test, in the figure's picture and in that of `corners_m`.
fn counts(
    model: &mut TestSubject,
    paint: &Paint,
    corners_m: &[Vec3],
    is_wanted: fn(&&Rgba<u8>) -> bool,
) -> [usize; 2] {
    const SIDE_PX: u32 = 700;
    let (field, project) = model.colors(0.0, SIDE_PX);
    let mesh = paint.draw(&Vec::from_iter(corners_m.iter().map(|&at_m| project(at_m))), SIDE_PX);
    [field, mesh].map(|picture| picture.pixels().filter(is_wanted).count())
}

#[test]
fn a_blink_hides_the_eyes_and_a_jaw_opens_on_a_dark_mouth_and_neither_moves_a_part() {
    let is_eye = |it: &&Rgba<u8>| it[2] > 90 && it[2] / 3 > it[0].max(it[1]);
    let is_mouth = |it: &&Rgba<u8>| it[3] > 0 && it[0] < 130 && it[0] / 3 * 2 > it[1].max(it[2]);
    let faces = [
        ("gnome --set hat_color=#808080 --set eye_color=#0000ff", "gnome", 1),
        (
            "orc --wear breastplate --wear axe --set war_paint=0 --set kilt=false --set iris_color=#0000ff",
            "orc",
            24,
        ),
    ];
    for (subject, figure, open_jaw) in slow_cases(1, faces) {
        let folder = Folder::empty();
        folder.ok(&format!("save {subject} -o sessions/face.ron"));
        let (glb, _) = export(&folder, "face --morphs blink,jaw_open", 3500);
        assert_eq!(glb.target_names(), ["blink_max", "jaw_open_max"]);
        let (paint, mut model, rest_m) =
            (Paint::of(&glb), folder.model("face"), glb.attribute("POSITION"));
        let [_, open] = counts(&mut model, &paint, &rest_m, is_eye);
        let [_, shut] = counts(&mut model, &paint, &glb.morphed_m("blink_max"), is_eye);
        assert!(open >= 8 && 5 * shut <= open, "{figure}: {open} to {shut}");
        let before = counts(&mut model, &paint, &rest_m, is_mouth);
        model.set("jaw_open", open_jaw);
        let after = counts(&mut model, &paint, &glb.morphed_m("jaw_open_max"), is_mouth);
        let [wanted, found] = [0, 1].map(|side| after[side] as f32 - before[side] as f32);
        assert!(
            wanted > 20.0 && (0.5..2.0).contains(&(found / wanted)),
            "{figure}: {found} for {wanted}"
        );
    }
}
