//! Garments follow their wearer's dress form, and cloth that swings lies over armour.

use glam::Vec3;

use crate::support::field::crossing_m;
use crate::support::{Folder, slow_cases};

const PILLAR: &str = "fn shape(p: vec3f) -> f32 { return sd_capsule(p, vec3f(0.0, 0.2, 0.0), vec3f(0.0, 0.8, 0.0), 0.2); }";

/// Writes a figure of one source. `settings` are put into its knob file.
fn write_figure(folder: &Folder, name: &str, settings: &str, source: &str) {
    folder.write(&format!("shaders/{name}.wgsl"), source);
    let knob_file = format!(r#"(version: 1, {settings} sources: ["{name}.wgsl"])"#);
    folder.write(&format!("knobs/{name}.ron"), knob_file);
}

fn painted(color: &str) -> String {
    format!(
        "fn paint(hit: mq_Hit) -> mq_Surface {{ var it: mq_Surface; it.color = vec3f({color}); return it; }}"
    )
}

#[test]
fn a_garment_is_cut_to_the_form_that_its_wearer_names_and_a_take_keeps_that() {
    let folder = Folder::empty();
    write_figure(&folder, "pillar", r#"form: "pillar","#, PILLAR);
    let sash = "fn shape(p: vec3f) -> f32 { return max(to_trunk() - 0.05, abs(p.y - 0.5) - 0.1); }";
    write_figure(&folder, "sash", r#"worn: (at: "Root", fits: "body"),"#, sash);
    let refusal = folder.run("check pillar --wear sash");
    assert!(refusal.messages.contains("pillar.wgsl does not exist"), "{}", refusal.messages);

    let form = "shaders/wardrobe/forms/pillar.wgsl";
    folder.write(form, "fn to_trunk() -> f32 { return length(mq_host.position.xz) - 0.2; }");
    assert!((folder.checked("pillar --wear sash").0.x - 0.5).abs() < 0.01);
    folder.ok("save pillar --wear sash --pin -o sessions/kept.ron");
    let take = "render kept@before --size 64x64";
    let before = folder.picture(take);
    folder.edit(form, "0.2;", "0.3;");
    assert!((folder.checked("kept").0.x - 0.7).abs() < 0.01 && folder.picture(take) == before);
}

#[test]
fn garments_cover_the_gnome_and_leave_his_beard_outside() {
    let folder = Folder::empty();
    let outfits = [
        "tunic trousers boots breastplate bracers pauldrons",
        "robe apron hood boots",
        "trousers robe breastplate",
    ];
    for outfit in slow_cases(1, outfits) {
        let wears = String::from_iter(outfit.split(' ').map(|part| format!(" --wear {part}")));
        folder.ok(&format!("save gnome {wears} -o sessions/dressed.ron"));
        folder.ok("save gnome --set wears_robe=false -o sessions/bare.ron");
        let (mut dressed, mut bare) = (folder.model("dressed"), folder.model("bare"));
        // These rays meet his back, his seat and a heel.
        let on_him = [(0.0, 0.42), (0.0, 0.24), (0.09, 0.05)].map(|(x_m, y_m)| {
            crossing_m(&mut bare, Vec3::new(x_m, y_m, -0.6), Vec3::new(x_m, y_m, 0.0)).unwrap()[0]
        });
        let depths_m = dressed.distances_m(on_him.into());
        let covered = if outfit.contains("boots") { 3 } else { 2 };
        let is_fitted = |m: &f32| (-0.06..-0.003).contains(m);
        assert!(depths_m[..covered].iter().all(is_fitted), "{outfit}: {depths_m:?}");
        let front = folder.picture("render dressed --yaw 0 --size 100x100 --pass color");
        assert!(front[(50, 58)].0.iter().all(|level| *level > 150), "{outfit}");
    }
}

#[test]
fn cloth_that_swings_lies_over_armour_that_it_knows_nothing_of() {
    let folder = Folder::empty();
    let worn = r#"worn: (at: "Root", fits: "pillar"),"#;
    write_figure(&folder, "pillar", "", PILLAR);
    let plate =
        "fn shape(p: vec3f) -> f32 { return max(mq_host.distance - 0.06, abs(p.y - 0.5) - 0.2); }";
    write_figure(&folder, "plate", worn, &format!("{plate}{}", painted("0.0, 0.0, 1.0")));
    let cloak = "struct Bones { Hem: mq_Bone }
        fn rig() -> Bones { return Bones(mq_bone(mq_Bone(), vec3f(0.0, 0.8, 0.0), vec3f(0.0), vec3f(1.0, 0.0, 0.0))); }
        fn shape(p: vec3f) -> f32 { return max(abs(length(p.xz) - 0.23) - 0.005, max(p.z, abs(p.y - 0.5) - 0.3)); }";
    write_figure(&folder, "cloak", worn, &format!("{cloak}{}", painted("1.0, 0.0, 0.0")));
    for (outfit, yaw, wanted) in [
        ("--wear plate --wear cloak", 180, [255, 0, 0]),
        ("--wear cloak --wear plate", 180, [255, 0, 0]),
        ("--wear plate --wear cloak", 0, [0, 0, 255]),
    ] {
        let line = format!("render pillar {outfit} --yaw {yaw} --size 64x64 --pass color");
        assert_eq!(folder.picture(&line)[(32, 32)].0[..3], wanted, "{line}");
    }
}

#[test]
fn a_figures_own_names_win_over_those_of_the_built_in_one_that_it_extends_in_takes_and_copies_too()
{
    let folder = Folder::empty();
    let knob = r#"Number(name: "tusks", default: 0.25, min: 0.0, max: 1.0)"#;
    let settings = format!(r#"extends: "elk", groups: [(label: "Hog", knobs: [{knob}])],"#);
    let source = "fn stylised() -> f32 { return 4.0; }
        fn lay_tooth(p: vec3f) -> f32 { return distance(p, vec3f(0.0, stylised(), 0.0)) - tusks; }
        fn shape(p: vec3f) -> f32 { return lay_tooth(p); }";
    write_figure(&folder, "hog", &settings, source);
    folder.ok("save hog --pin -o sessions/kept.ron");
    folder.ok("new sow --from hog");
    for subject in ["hog", "kept@before", "sow"] {
        let values = ["tusks", "built_in_tusks"].map(|name| folder.value(subject, name));
        assert_eq!(values, [0.25, 0.0], "{subject}");
    }
    let distances_m = folder.model("kept@before").distances_m(vec![Vec3::Y * 4.0]);
    assert!((distances_m[0] + 0.25).abs() < 1e-3, "{distances_m:?}");

    // A knob that the author's code does not read can only be meant as the built-in one.
    write_figure(&folder, "hog", &settings, PILLAR);
    assert!(folder.run("knobs hog").messages.contains("`tusks` is declared twice"));
}

#[test]
fn a_users_own_boar_and_cape_win_over_the_built_in_ones() {
    let folder = Folder::empty();
    write_figure(&folder, "boar", "", PILLAR);
    let cape = "fn shape(p: vec3f) -> f32 { return distance(p, vec3f(0.0, 1.3, 0.0)) - 0.2; }";
    write_figure(&folder, "cape", r#"worn: (at: "Root"),"#, cape);
    let size_m = folder.checked("boar --wear cape").0;
    assert!(size_m.abs_diff_eq(Vec3::new(0.4, 1.5, 0.4), 0.01), "{size_m}");
}
