//! The program that an artist double-clicks. On Windows it opens no console.

#![windows_subsystem = "windows"]

/// This allocator gives freed memory back to the system.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    maquette::run_from_desktop()
}
