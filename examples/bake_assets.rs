//! What a game's build script does: bakes a tall-hatted gnome into a folder, in several forms.
//!
//! `cargo run --example bake_assets -- FOLDER`. In a `build.rs`, the folder is `OUT_DIR`.

use std::fs;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = PathBuf::from(std::env::args_os().nth(1).ok_or("Name a folder to write to.")?);
    fs::create_dir_all(&out)?;

    let mut gnome = maquette::Workbench::open(".")?.subject("gnome")?;
    gnome.set("hat_height", 1.25)?;
    gnome.set("hat_color", "#2f6b3a")?;
    gnome.set_animations("pose", &["idle", "walk"]);

    fs::write(out.join("tall-hat.ron"), gnome.session())?;
    fs::write(out.join("gnome.wgsl"), gnome.wgsl()?)?;
    fs::write(out.join("portrait.png"), gnome.picture(256, 256)?)?;
    fs::write(out.join("gnome.glb"), gnome.skinned_mesh(1500)?)?;
    for (path, bytes) in gnome.sprite_sheet(out.join("gnome.png"), 32)? {
        fs::write(path, bytes)?;
    }
    for warning in gnome.take_warnings() {
        eprintln!("{warning}");
    }
    Ok(())
}
