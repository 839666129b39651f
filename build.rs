//! The binary embeds these folders, so a file added to one must rebuild it.

fn main() {
    for folder in ["grounds", "knobs", "sessions", "shaders"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
