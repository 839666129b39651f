//! Tests that SwiftShader gives the same pictures and meshes as the system's own driver.

use super::on_swiftshader;
use crate::support::glb::Glb;
use crate::support::pictures::alike;
use crate::support::{Folder, number};

/// Runs a command on both drivers, and returns the share of the pixels that look alike.
fn share_alike(folder: &Folder, line: &str) -> f64 {
    let usual = folder.picture(line);
    let ran = on_swiftshader(folder, &format!("{line} -o second.png"));
    assert_eq!(ran.status, Some(0), "{}", ran.messages);
    let second = folder.png("second.png");
    assert_eq!(usual.dimensions(), second.dimensions());
    // A sheet's background does not count.
    let drawn =
        usual.pixels().zip(second.pixels()).filter(|(a, b)| [*a, *b] != [&usual[(0, 0)]; 2]);
    let alike: Vec<bool> = drawn.map(|(a, b)| alike(a, b)).collect();
    alike.iter().filter(|&&is_alike| is_alike).count() as f64 / alike.len() as f64
}

#[test]
fn the_second_driver_is_swiftshader() {
    let ran = on_swiftshader(&Folder::example(), "bench ball --only frame --json");
    assert!(ran.json()["adapter"].to_string().contains("SwiftShader"), "{}", ran.output);
}

#[test]
fn the_boards_and_a_sprite_are_alike() {
    let cases = [("board gnome", 0.995), ("sprite gnome --px 48", 0.97), ("board elk", 0.995)];
    for (line, least) in crate::support::slow_cases(2, cases) {
        let share = share_alike(&Folder::empty(), line);
        assert!(share >= least, "{line}: {share}");
    }
}

#[test]
fn a_mesh_is_valid_and_as_close_to_its_field() {
    let (folder, line) = (Folder::empty(), "export mesh gnome --triangles 600 -o gnome.glb");
    let usual = folder.json(line);
    let second = on_swiftshader(&folder, &format!("{line} --json")).json();
    assert!(Glb::read(&folder.path("gnome.glb")).faces_m("").len() > 540);
    let ratio = number(&second["mean_distance_m"]) / number(&usual["mean_distance_m"]);
    assert!((0.8..1.25).contains(&ratio), "{usual} {second}");
}
