//! Tells Cargo to rebuild when a file is added to one of the folders that the binary embeds.

fn main() {
    for folder in ["clips", "games", "grounds", "knobs", "sessions", "shaders"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
