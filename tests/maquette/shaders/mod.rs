//! Tests of a figure's code on other drivers and back ends, and in other shading languages.

mod back_ends;
mod exports;
#[cfg(target_os = "linux")]
mod faulty_driver;
mod limits;
mod loops;
mod numbers;
mod second_driver;
#[cfg(unix)]
mod workers;

use std::path::Path;
use std::process::Command;

use crate::support::{CommandOutput, Folder, repository};

/// A figure whose loops have `continuing` blocks that read their bodies' `let`s. It is a ball of
/// radius 0.5 only if each of those keeps the value that it was given.
const CONTINUING_BLOCKS: &str = "fn twice(x: f32) -> f32 { return 2.0 * x; }
fn shape(p: vec3f) -> f32 {
    var sum = 0.0;
    var n = min(length(p), 0.0);
    loop {
        let doubled = twice(n);
        let before = n;
        n += 1.0;
        if n == 2.0 { continue; }
        switch i32(n) { case 3: { continue; } default: { break; } }
        if n == 6.0 { break; }
        sum += 100.0;
        continuing { sum += before; break if doubled > 90.0; }
    }
    loop { let half = 0.5 * twice(n); n += 1.0; continuing { break if half >= 7.0; } }
    return length(p) - 0.5 + (sum - 310.0) + (n - 8.0);
}";

/// Runs a compiler on a file of the folder. Its failure is the test's.
#[track_caller]
fn assert_compiles(folder: &Folder, what: &str, compiler: &mut Command) {
    let ran = CommandOutput::capture(compiler.current_dir(&folder.root));
    assert_eq!(ran.status, Some(0), "{what}\n{}{}", ran.output, ran.messages);
}

/// Has Slang compile each of `jobs`, which are written as `FILE:STAGE:ENTRY`.
#[track_caller]
fn assert_slang_compiles(folder: &Folder, jobs: &[String]) {
    let script = repository("tests/validator/slang.py");
    assert_compiles(folder, "Slang", Command::new("python3").arg(script).args(jobs));
}

/// Runs a command as `Folder::run` does, but on SwiftShader in place of the system's own driver.
fn on_swiftshader(folder: &Folder, line: &str) -> CommandOutput {
    let driver = std::env::var("MAQUETTE_SWIFTSHADER");
    let driver = driver.as_deref().unwrap_or("/usr/lib/chromium/vk_swiftshader_icd.json");
    assert!(
        Path::new(driver).exists(),
        "Install Debian's chromium-common, or set MAQUETTE_SWIFTSHADER to a vk_swiftshader_icd.json."
    );
    let mut command = folder.command(line);
    command.env("VK_DRIVER_FILES", driver).env("VK_ICD_FILENAMES", driver);
    CommandOutput::capture(command.env("WGPU_BACKEND", "vulkan"))
}
