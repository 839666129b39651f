//! Opens the window, or says why it cannot.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::device_loss::SharedStudio;
use super::state::{Studio, StudioSetup};
use crate::child::LaunchOptions;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::studio::jobs::panic_message;
use crate::studio::model::Start;
use crate::workbench::{WorkbenchFolder, state_folder};

/// Whether the window has opened. A panic before that is taken to mean a missing system library.
static STARTED: AtomicBool = AtomicBool::new(false);

const WHAT_A_WINDOW_NEEDS: &str = if cfg!(target_os = "macos") {
    "a Mac that has Metal, and someone logged in at its screen"
} else if cfg!(windows) {
    "Direct3D 12 or Vulkan: install the newest driver from the maker of your graphics card"
} else {
    "a display and a Vulkan driver; on Debian and Ubuntu, `sudo apt install mesa-vulkan-drivers \
     libxcursor1 libxi6 libxkbcommon-x11-0`"
};

/// Runs the studio until its window is closed. If the GPU device is lost, `show_fatal_error` gets
/// the message, and the process exits.
pub fn open(
    workbench: WorkbenchFolder,
    start: Start,
    show_fatal_error: impl Fn(Diagnostic) + Send + 'static,
) -> Fallible<()> {
    in_window(workbench, start, state_folder(), |studio, context| {
        Box::new(SharedStudio::new(studio, context, show_fatal_error))
    })
}

/// Opens the window, and runs the app that `wrap` makes of the studio until the window is closed.
pub fn in_window(
    workbench: WorkbenchFolder,
    start: Start,
    state_folder: std::path::PathBuf,
    wrap: impl FnOnce(Studio, &eframe::CreationContext) -> Box<dyn eframe::App>,
) -> Fallible<()> {
    let subject = match &start {
        Start::Anything => workbench.first_figure(),
        Start::Figure(name) => name.clone(),
        Start::Session(subject) | Start::Exactly(subject) => subject.caption(),
    };
    let no_window = |cause: &dyn std::fmt::Display| {
        Diagnostic::error(format!(
            "The studio cannot open a window: {cause}. It needs {WHAT_A_WINDOW_NEEDS}. With no \
             display, run `maquette board {subject} -o board.png` instead."
        ))
    };
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let displays = ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"];
    if cfg!(all(unix, not(target_os = "macos"))) && !displays.into_iter().any(is_set) {
        return Err(no_window(&"there is no display"));
    }
    let mut options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_title("Maquette")
            .with_app_id("maquette")
            .with_inner_size([1600.0, 1000.0])
            .with_min_inner_size([720.0, 480.0]),
        dithering: false,
        // winit's own menu takes Cmd+Q, and ends the process without asking the window to close.
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(|builder| {
            winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
        })),
        ..Default::default()
    };
    if let eframe::egui_wgpu::WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        // wgpu alone would take Vulkan on Windows.
        if let Some(backend) = cfg!(windows).then(crate::gpu::backend_that_compiles).flatten() {
            setup.instance_descriptor.backends = backend.into();
        }
        // By default, wgpu takes the GPU's memory in blocks of 128 MB or more.
        let usual = setup.device_descriptor.clone();
        setup.device_descriptor = Arc::new(move |adapter| wgpu::DeviceDescriptor {
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..usual(adapter)
        });
    }
    let create = |context: &eframe::CreationContext| {
        STARTED.store(true, Relaxed);
        let setup = StudioSetup {
            workbench: workbench.clone(),
            launch: LaunchOptions::for_this_program(),
            state_folder,
            target: context.wgpu_render_state.as_ref().map(|state| state.target_format),
        };
        Ok(wrap(Studio::new(&context.egui_ctx, setup, start), context))
    };
    // The window libraries panic when a system library is missing. This hook keeps that panic
    // quiet, so that the artist sees only the error made from it below.
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() != Some("main") || STARTED.load(Relaxed) {
            usual_hook(panic);
        }
    }));
    let run =
        std::panic::AssertUnwindSafe(|| eframe::run_native("Maquette", options, Box::new(create)));
    match std::panic::catch_unwind(run) {
        Ok(result) => result.map_err(|cause| no_window(&cause)),
        Err(panic) if STARTED.load(Relaxed) => std::panic::resume_unwind(panic),
        Err(panic) => Err(no_window(&panic_message(&*panic).unwrap_or("a library is missing"))),
    }
}
