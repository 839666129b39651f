//! Tests that every kernel translates for Vulkan, Metal and Direct3D 12, and that other compilers
//! accept the result.

use std::collections::HashSet;
use std::process::Command;

use maquette::under_test::translated_kernels;

use super::{CONTINUING_BLOCKS, assert_compiles, assert_slang_compiles};
use crate::support::{BALL_SOURCE, Folder, copy_tree, knob_files, parts_like_another, repository};

/// Returns a folder with a figure that is hard to translate, and with the built-in grounds.
fn folder_with_grounds() -> Folder {
    let folder = Folder::example();
    folder.write(BALL_SOURCE, CONTINUING_BLOCKS);
    for room in ["grounds", "shaders"] {
        copy_tree(&repository(room), &folder.path(room));
    }
    folder
}

/// Returns the ball and the built-in figures, without those that only give another's code new values.
/// Two garments stand for the rest, since each holds all of its wearer's code.
fn figures_with_code_of_their_own() -> Vec<String> {
    let alike = parts_like_another();
    let own = knob_files().into_iter().filter(|(name, path)| {
        !alike.contains(name) && std::fs::read_to_string(path).unwrap().contains("sources:")
    });
    own.map(|(name, _)| name).chain(["ball".into()]).collect()
}

#[test]
fn every_kernel_translates_for_every_back_end_and_independent_compilers_accept_it() {
    let folder = folder_with_grounds();
    let figures = figures_with_code_of_their_own();
    let kernels = translated_kernels(&folder.root, &figures);
    let count = |name: &str| kernels.iter().filter(|(owner, _)| owner == name).count();
    assert!(figures.len() > 10 && figures.iter().all(|figure| count(figure) == 14));
    assert_eq!([count("meadow"), count("pictures")], [2, 11]);
    let (mut seen, mut for_slang) = (HashSet::new(), Vec::new());
    for (owner, kernel) in kernels.iter().filter(|(_, kernel)| seen.insert(&kernel.hlsl)) {
        let (entry, what) = (&kernel.entry_point, format!("{owner}: {}", kernel.entry_point));
        assert!(kernel.msl.contains(&format!("kernel void {entry}(")), "{what}");
        folder.write("kernel.spv", &kernel.spirv);
        let validator = ["--target-env", "vulkan1.1", "kernel.spv"];
        assert_compiles(&folder, &what, Command::new("spirv-val").args(validator));
        let file = format!("{owner}-{}.hlsl", for_slang.len());
        folder.write(&file, &kernel.hlsl);
        for_slang.push(format!("{file}:compute:{entry}"));
    }
    assert_slang_compiles(&folder, &for_slang);
}

#[test]
fn check_names_the_system_on_which_a_figure_would_fail() {
    let folder = Folder::example();
    let cases = [
        ("return f32(length(vec3<f64>(p)) - 0.5);", "Metal (macOS)"),
        ("var pair = array(0.0, 1.0); halve(&pair[1]); return length(p) - pair[1];", "Vulkan"),
    ];
    for (body, system) in cases {
        let halve = "fn halve(x: ptr<function, f32>) { *x *= 0.5; }";
        folder.write(BALL_SOURCE, format!("{halve} fn shape(p: vec3f) -> f32 {{ {body} }}"));
        let messages = folder.run("check ball").messages;
        assert!(messages.contains(&format!("would not draw on {system}")), "{messages}");
        assert!(!messages.contains("would not draw on Direct3D"), "{messages}");
    }
}

/// `dxc` comes with the Windows SDK, and `scripts/try-windows` has one of its own.
#[cfg(windows)]
#[test]
fn microsofts_dxc_accepts_every_kernel() {
    let folder = folder_with_grounds();
    let compile = |hlsl: &str, entry_point: &str| {
        folder.write("kernel.hlsl", hlsl);
        // The options are wgpu's, which takes any message as a refusal.
        let mut dxc = Command::new("dxc");
        dxc.args(["-E", entry_point, "-T", "cs_6_0", "-HV", "2018", "-no-warnings", "-Ges"]);
        let ran = crate::support::CommandOutput::capture(
            dxc.arg("kernel.hlsl").current_dir(&folder.root),
        );
        if ran.status == Some(0) && ran.messages.is_empty() { Ok(()) } else { Err(ran.messages) }
    };
    let refusal = compile("[numthreads(1, 1, 1)] void main() { missing(); }", "main").unwrap_err();
    assert!(refusal.contains("undeclared identifier"), "{refusal}");

    let figures = [crate::support::built_in_figures(), vec!["ball".into()]].concat();
    let (kernels, mut seen) = (translated_kernels(&folder.root, &figures), HashSet::new());
    assert!(kernels.len() > 14 * figures.len());
    let mut refusals = Vec::new();
    for (owner, kernel) in kernels.iter().filter(|(_, kernel)| seen.insert(&kernel.hlsl)) {
        let what = format!("{owner}: {}", kernel.entry_point);
        println!("{what}");
        let refusal = compile(&kernel.hlsl, &kernel.entry_point).err();
        refusals.extend(refusal.map(|cause| format!("{what}\n{cause}")));
    }
    assert!(refusals.is_empty(), "{}", refusals.join("\n"));
    println!("DXC accepted all {} kernels, of which {} differ.", kernels.len(), seen.len());
}
