//! Figures that wear others.

mod knob_folders;
mod layers;

use glam::Vec3;
use serde_json::json;

use crate::meshes::export;
use crate::support::field::crossing_m;
use crate::support::glb::played;
use crate::support::pictures::{agreement, assert_renderers_agree};
use crate::support::{Folder, number, placed};

/// The post and the bead declare the same names, with other meanings.
const POST: &str = "struct Own { Arm: mq_Bone, peg: mq_Socket, size: f32 }
fn rig() -> Own {
    let arm = mq_bone(mq_Bone(), vec3f(0.0, size, 0.0), vec3f(0.5, size, 0.0), vec3f(0.0, 0.0, 1.0));
    return Own(arm, mq_socket(arm, vec3f(0.0, size, 0.0), vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), 2.0), size);
}
fn solid(p: vec3f) -> f32 { return sd_capsule(p, vec3f(0.0), vec3f(0.0, mq_rig.size, 0.0), 0.1); }
fn shape(p: vec3f) -> f32 { return solid(p); }";
const BEAD: &str = "struct Own { size: f32, color: vec3f }
const color = vec3f(0.0, 0.0, 0.9);
fn solid(p: vec3f) -> Own { return Own(sd_sphere(p - vec3f(0.0, 0.1, 0.0), size), color); }
fn shape(p: vec3f) -> f32 { return solid(p).size; }
fn paint(hit: mq_Hit) -> mq_Surface { var look: mq_Surface; look.color = solid(hit.position).color; return look; }";

fn post_and_bead() -> Folder {
    let folder = Folder::empty();
    for (name, source, size, more) in
        [("post", POST, 1.0, ""), ("bead", BEAD, 0.1, r#"worn: (at: "peg"),"#)]
    {
        folder.write(&format!("shaders/{name}.wgsl"), source);
        folder.write(
            &format!("knobs/{name}.ron"),
            format!(
                r#"(version: 1, {more} sources: ["lib/shapes.wgsl", "{name}.wgsl"],
                groups: [(label: "All", knobs: [Number(name: "size", default: {size:?}, min: 0.0, max: 2.0)])])"#
            ),
        );
    }
    folder.write(
        "sessions/dressed.ron",
        r#"(version: 1, figure: "post", wears: [(part: "bead")], knobs: {"bead.size": 0.15})"#,
    );
    folder
}

#[test]
fn a_part_takes_its_sockets_frame_and_scale_and_its_knobs_change_without_a_compile() {
    let folder = post_and_bead();
    let mut model = folder.model("dressed");
    assert!(model.bounds_m()[1].abs_diff_eq(Vec3::new(0.5, 1.3, 0.3), 0.01));
    let kernels = model.kernels_compiled();
    for (knob, value) in
        [("size", 1.5), ("bead.size", 0.2), ("bead.nudge_y", 0.1), ("bead.nudge_scale", 0.5)]
    {
        model.set(knob, value);
    }
    assert!(model.bounds_m()[1].abs_diff_eq(Vec3::new(0.5, 1.7, 0.2), 0.01));
    assert_eq!(model.kernels_compiled(), kernels);
    // A bone, unlike a socket, does not scale the part.
    let size_m = folder
        .checked("post --wear bead@arm --wear bead --set bead_2.size=0.01 --set bead.size=0.3")
        .0;
    assert!(size_m.abs_diff_eq(Vec3::new(0.6, 1.4, 0.6), 0.01), "{size_m}");
    let picture = folder.picture("render dressed --pass color --yaw 0 --size 96x96");
    assert!(picture.pixels().filter(|it| it[3] == 255 && it[2] > 200 && it[0] < 9).count() > 500);
    assert_renderers_agree(&folder, "dressed", 128);
}

#[test]
fn a_take_keeps_its_parts_and_a_comparison_names_what_was_put_on() {
    let folder = post_and_bead();
    folder.ok("save post --wear bead --set bead.size=0.3 -o worn.ron");
    folder.ok("save worn.ron --pin -o kept.ron");
    let report = folder.json("compare post kept.ron -o a.png").to_string();
    assert!(report.contains("bead@") && !report.contains("nudge"), "{report}");
    let wanted = folder.picture("render kept.ron --size 64x64");
    std::fs::remove_file(folder.path("knobs/bead.ron")).unwrap();
    assert!(folder.picture("render kept.ron@before --size 64x64") == wanted);

    for (session, words) in [
        ("worn.ron", "`bead` is not drawn, but stays in the session"),
        ("kept.ron", "drawn from the files in the take `before`"),
    ] {
        let report = folder.json(&format!("save {session} -o again.ron"));
        assert!(report["diagnostics"].to_string().contains(words), "{report}");
        assert!(folder.read("again.ron").contains(r#""bead.size": 0.3"#));
    }
    let again = folder.read("again.ron");
    assert!(
        again.starts_with('(')
            && again.matches(r#"(part: "bead")"#).count() == 2
            && again.contains(r#""bead.size": 0.3"#)
    );
}

#[test]
fn a_study_ranks_a_parts_knobs_and_a_sprite_shows_the_part() {
    let folder = post_and_bead();
    let study = folder.json("study dressed --distances 12 -o study.png");
    let bead = study["knobs"].as_array().unwrap().iter().find(|it| it["name"] == "bead.size");
    assert!(bead.unwrap()["cells"][0]["changed_px"].as_u64().unwrap() > 100, "{study}");
    assert!(folder.json("sprite dressed --px 16 --text")["letters"].to_string().contains("bead."));
    let refusal = folder.refusal("knobs gnome --wear axe --set blade_size=1");
    assert!(refusal["message"].to_string().contains("`axe.blade_size`"), "{refusal}");
}

#[test]
fn a_missing_part_or_place_and_a_circle_are_named() {
    let folder = post_and_bead();
    folder.write(
        "knobs/loop.ron",
        r#"(version: 1, extends: "post", wears: [(part: "knot", at: "peg")])"#,
    );
    folder.write(
        "knobs/knot.ron",
        r#"(version: 1, extends: "post", wears: [(part: "loop", at: "peg")])"#,
    );
    folder.write(
        "knobs/bad.ron",
        r#"(version: 1, extends: "post", wears: [(part: "bead")], defaults: {"bead.sise": 1})"#,
    );
    folder.write("knobs/terse.ron", r#"(version: 1, extends: "post", wears: ["bead"])"#);
    folder.write("sessions/curt.ron", r#"(version: 1, figure: "post", wears: ["bead@peg"])"#);
    for (subject, words) in [
        ("terse", "each worn part in round brackets: (part: "),
        ("curt", "each worn part in round brackets: (part: "),
        ("post --wear beed", "Did you mean `bead`?"),
        ("post --wear bead@pegg", "`post` has no socket or bone `pegg`. Did you mean `peg`?"),
        ("post --wear post", "names no place of its own"),
        ("post --wear tunic", "has no socket or bone `Hips`"),
        ("loop", "in a circle: loop -> knot -> loop"),
        ("bad", "Did you mean `bead.size`?"),
    ] {
        let refusal = placed(&folder.refusal(&format!("render {subject} -o a.png")));
        assert!(refusal.contains(words), "{refusal}");
    }
    let refusal = placed(&folder.refusal("render post --wear bead@pegg -o a.png"));
    assert!(!refusal.contains(".ron"), "A flag's mistake is blamed on a file: {refusal}");
    let refusal = placed(&folder.refusal("render xyzzy -o a.png"));
    assert!(refusal.contains(" woman") && !refusal.contains("helmet"), "{refusal}");
    folder.edit("sessions/dressed.ron", r#"part: "bead""#, r#"part: "bead", at: "hook""#);
    let (size_m, warnings) = folder.checked("dressed");
    assert!(
        size_m.x < 0.21 && warnings.len() == 1 && warnings[0].contains("It has peg, Arm, Root"),
        "{warnings:?}"
    );
    folder.edit("shaders/bead.wgsl", "solid(p).size", "solid(p).sighs");
    assert!(
        placed(&folder.refusal("render post --wear bead -o a.png")).starts_with("bead.wgsl:4:")
    );
}

#[test]
fn any_figure_can_be_worn_and_a_part_can_wear_another() {
    let folder = post_and_bead();
    folder.write("shaders/egg.glsl", "float shape(vec3 p) { return length(p) - size; }");
    folder.write("knobs/egg.ron", r#"(version: 1, includes: ["bead"], sources: ["egg.glsl"])"#);
    folder.write("knobs/pole.ron", r#"(version: 1, extends: "post", wears: [(part: "egg", at: "peg")], defaults: {"egg.size": 0.2})"#);
    assert_eq!(folder.value("post --wear pole@Root", "pole.egg.size"), json!(0.2));
    let size_m = folder.checked("post --wear pole@peg").0;
    assert!((size_m.x - 2.98).abs() < 0.03 && (size_m.z - 1.6).abs() < 0.02, "{size_m}");
    // The deer is all tubes, and lies along the post's arm.
    let (alone_m, worn_m) = (folder.checked("deer").0, folder.checked("post --wear deer@peg").0);
    assert!((worn_m.z - 2.0 * alone_m.z).abs() < 0.03, "{worn_m}");
    folder.ok("export glsl post --wear pole@peg -o a.glsl");
    folder.ok("export wgsl dressed -o a.wgsl");
    let exported = folder.read("a.wgsl");
    folder.figure(
        "",
        &[("it.wgsl", &exported.replace("mq_", "was_").replace("fn paint(", "fn old_paint("))],
    );
    assert!(folder.checked("it").0.abs_diff_eq(folder.checked("dressed").0, 0.01));
}

#[test]
fn a_fitted_part_follows_the_body_and_a_fist_closes_on_a_haft() {
    let folder = Folder::empty();
    folder.write(
        "sessions/dressed.ron",
        r#"(version: 1, figure: "body", wears: [(part: "tunic"), (part: "axe", at: "RightHand")])"#,
    );
    let (mut dressed, mut bare) = (folder.model("dressed"), folder.model("body"));
    bare.set("right_grip", 1);
    for (knob, value) in
        [("pose", "rest"), ("stature", "1.1"), ("fat", "1.0"), ("pose", "run"), ("pose", "fall")]
    {
        for model in [&mut dressed, &mut bare] {
            model.set(knob, value);
            model.phase = 0.7;
        }
        let places_m = vec![bare.landmark_m("back"), bare.landmark_m("weapon_hand")];
        assert_eq!(dressed.landmark_m("weapon_hand"), places_m[1]);
        let [under_m, over_m] =
            [&mut bare, &mut dressed].map(|model| model.distances_m(places_m.clone()));
        assert!(
            (0.005..0.03).contains(&(under_m[0] - over_m[0])) && over_m[1] < -0.007,
            "{knob}: {under_m:?}, {over_m:?}"
        );
    }
}

#[test]
fn a_tunic_covers_a_womans_seat() {
    let folder = Folder::empty();
    folder.ok("save woman --wear tunic --set pose=walk -o sessions/dressed.ron");
    folder.ok("save woman --set kilt=false --set pose=walk -o sessions/bare.ron");
    let (mut dressed, mut bare) = (folder.model("dressed"), folder.model("bare"));
    let hips_m = bare.landmark_m("hip").with_x(0.0);
    let seat_m = (0..24).filter_map(|step| {
        let inside_m = hips_m - Vec3::Y * 0.012 * step as f32;
        Some(crossing_m(&mut bare, inside_m - 0.4 * Vec3::Z, inside_m)?[0])
    });
    let under_m = dressed.distances_m(seat_m.collect());
    assert!(under_m.len() > 12 && under_m.iter().all(|m| *m < -0.005), "{under_m:?}");
}

#[test]
fn an_old_womans_hair_greys_with_her_and_leaves_her_throat_bare() {
    let folder = Folder::empty();
    folder.ok("save woman --wear hair-long --set age=1.5 -o sessions/crone.ron");
    folder.ok("save woman --set age=1.5 -o sessions/bobbed.ron");
    folder.ok("save woman --set age=1.5 --set hair_fall=0 -o sessions/shorn.ron");
    let throat_m = |subject: &str| {
        let mut model = folder.model(subject);
        let ahead_m = model.landmark_m("mouth") - 0.075 * Vec3::Y;
        crossing_m(&mut model, ahead_m, ahead_m - 0.3 * Vec3::Z).unwrap()[0]
    };
    let bare_m = throat_m("shorn");
    for subject in ["crone", "bobbed"] {
        let met_m = throat_m(subject);
        assert!((met_m.z - bare_m.z).abs() < 0.005, "{subject}: {met_m}, not {bare_m}");
    }
    let redness = |flags: &str| {
        let back = folder.picture(&format!("render crone --yaw 180 --size 200x200 {flags}"));
        let top = (0..200).find(|&y| back[(100, y)][3] == 255).unwrap();
        f32::from(back[(100, top + 10)][0]) / f32::from(back[(100, top + 10)][2])
    };
    assert!(redness("") < 1.3 && redness("--set hair-long.dyed=true") > 1.8);
    let [shaven, bearded] =
        [0, 1].map(|beard| folder.picture(&format!("sprite woman --px 32 --set beard={beard}")));
    assert!(shaven == bearded);
}

#[test]
fn parts_are_meshes_of_their_own_on_one_skeleton_and_covered_faces_are_dropped() {
    let folder = Folder::empty();
    let (glb, report) = export(
        &folder,
        "body --wear tunic --wear sword --wear lantern --clips walk --texture 128",
        2500,
    );
    assert_eq!(report["meshes"], json!(["body", "tunic", "sword", "lantern"]));
    let nodes = glb.json["nodes"].as_array().unwrap().iter();
    assert_eq!(Vec::from_iter(nodes.filter_map(|node| node["skin"].as_u64())), [0; 4]);
    let chest_m = folder.model("body").landmark_m("back");
    assert!(
        glb.nearest_vertex_m("body", chest_m) > 0.06
            && glb.nearest_vertex_m("tunic", chest_m) < 0.08
    );
    assert!(number(&report["clips"][0]["p98_distance_m"]) < 0.015 * number(&report["height_m"]));
    let (frame, mut model) =
        (played(&folder.path("mesh.glb"), &[0.3]).remove(0).frames.remove(0), folder.model("body"));
    model.set("right_grip", 1);
    model.set("pose", "walk");
    model.phase = 0.3;
    assert!(frame.nodes_m["weapon_hand"].distance(model.landmark_m("weapon_hand")) < 0.005);
    let hanging_m = frame.middles_m["lantern"] - frame.nodes_m["off_hand"];
    assert!(hanging_m.y < -0.1 && hanging_m.with_y(0.0).length() < 0.02, "{hanging_m}");
    assert_eq!(report["bones"].as_array().unwrap().last().unwrap(), "lantern_Swing");
}

#[test]
fn a_part_of_tubes_and_a_garment_on_a_stout_body_are_meshed_where_they_are_drawn() {
    let folder = Folder::empty();
    folder.ok("save dwarf --wear bow --wear trousers --set pose=bind -o sessions/archer.ron");
    let (glb, _) = export(&folder, "archer --texture 64", 2500);
    let mut model = folder.model("archer");
    for mesh in ["bow", "trousers"] {
        let off_m = model.distances_m(glb.faces_m(mesh).into_flattened());
        let most_m = off_m.iter().copied().fold(0.0, f32::max);
        assert!(off_m.len() > 100 && most_m < 0.02, "{mesh}: {most_m}");
    }
}

#[test]
fn the_renderers_agree_on_a_dressed_orc() {
    let folder = Folder::empty();
    let [folded, plain] = ["folded", "plain"]
        .map(|it| folder.picture(&format!("render orc-warrior --size 128x128 --renderer {it}")));
    // At this size many pixels lie on the sharp edges of plates, where the renderers sample
    // differently.
    assert!(agreement(&folded, &plain) > 0.97);
}

#[test]
fn a_part_sets_the_knobs_of_the_other_parts_in_either_order_and_not_its_wearers() {
    let folder = post_and_bead();
    let press =
        r#"(version: 1, extends: "bead", worn: (at: "Root", sets_in_parts: {"size": 0.3}))"#;
    folder.write("knobs/press.ron", press);
    let wanted_m = folder.checked("post --wear bead@peg --wear bead@Root --set bead.size=0.3").0;
    for outfit in ["--wear press --wear bead@peg", "--wear bead@peg --wear press"] {
        let size_m = folder.checked(&format!("post {outfit}")).0;
        assert!(size_m.abs_diff_eq(wanted_m, 0.01), "{outfit}: {size_m}, not {wanted_m}");
    }
}

#[test]
fn a_crest_of_hair_stays_under_a_helmet() {
    let top_m = |outfit: &str| Folder::empty().checked(&format!("head {outfit}")).0.y;
    let helmet = "--wear helmet --set helmet.horns=0";
    let (alone_m, over_hair_m) = (top_m(helmet), top_m(&format!("--wear hair-crest {helmet}")));
    assert!(top_m("--wear hair-crest") > alone_m && (over_hair_m - alone_m).abs() < 0.003);
}

#[test]
fn commands_that_draw_nothing_still_refuse_a_misfit_and_warn_of_what_they_leave_out() {
    let folder = post_and_bead();
    for line in ["save post --wear bead@nowhere -o a.ron", "knobs post --wear bead@nowhere"] {
        let refusal = folder.refusal(line);
        assert!(refusal["message"].as_str().unwrap().contains("`nowhere`"), "{refusal}");
    }
    assert!(!folder.path("a.ron").exists());
    let messages = folder.ok("new pole --from post --wear bead --set size=2").messages;
    assert!(messages.contains("`--wear` does nothing") && messages.contains("`--set` does"));
    let messages = folder.run("new rod --from dressed").messages;
    assert!(messages.contains("is a session of the figure `post`"), "{messages}");
}
