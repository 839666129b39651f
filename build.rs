//! The binary embeds these folders, so a file added to one must rebuild it.

fn main() {
    for folder in ["knobs", "sessions", "shaders"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
