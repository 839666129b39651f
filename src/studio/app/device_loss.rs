//! Closes the studio safely when the window's GPU device is lost.
//!
//! egui-wgpu panics when it next paints with a lost device, and wgpu's destructors then abort the
//! process. But wgpu first runs a callback, from within the call that met the loss. That callback
//! saves the work, tells the artist and exits, so the call never returns.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::click_queue::ClickQueue;
use super::state::Studio;
use crate::diagnostic::Diagnostic;

/// A studio that the callback can reach. Its lock is free whenever the window is being painted.
pub struct SharedStudio {
    studio: Arc<Mutex<Studio>>,
    clicks: ClickQueue,
}

impl SharedStudio {
    pub fn new(
        studio: Studio,
        context: &eframe::CreationContext,
        show_error: impl Fn(Diagnostic) + Send + 'static,
    ) -> Self {
        let studio = Arc::new(Mutex::new(studio));
        let weak = Arc::downgrade(&studio);
        let on_loss = move |_, cause: String| {
            let Some(studio) = weak.upgrade() else { return };
            let where_work_is = studio.try_lock().map_or_else(
                |_| "Start Maquette again to get back what was autosaved.".into(),
                |mut studio| studio.save_before_exit(),
            );
            show_error(Diagnostic::error(format!(
                "The graphics driver was reset or stopped working ({cause}), so the studio has to \
                 close. {where_work_is}"
            )));
            std::process::exit(1);
        };
        if let Some(state) = &context.wgpu_render_state {
            state.device.set_device_lost_callback(on_loss);
        }
        Self { studio, clicks: ClickQueue::default() }
    }

    fn studio(&self) -> MutexGuard<'_, Studio> {
        self.studio.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl eframe::App for SharedStudio {
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        self.clicks.pace(context, input);
    }

    fn logic(&mut self, context: &egui::Context, frame: &mut eframe::Frame) {
        self.studio().logic(context, frame);
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.studio().ui(ui, frame);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.studio().clear_color(visuals)
    }
}
