//! Work that takes long enough to be done aside: it shows its progress, and stops when dropped.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};

use crate::render::{Interrupt, Launch, Renderer};

pub struct Task<T> {
    result: Receiver<T>,
    cancelled: Arc<AtomicBool>,
    percent: Arc<AtomicU32>,
}

impl<T: Send + 'static> Task<T> {
    /// `work` gets a renderer of its own, whose child starts only if it is used, and a function to
    /// tell the share done.
    pub fn start(
        context: &egui::Context,
        launch: &Launch,
        work: impl FnOnce(&mut Renderer, &dyn Fn(f32)) -> T + Send + 'static,
    ) -> Self {
        let (sender, result) = mpsc::channel();
        let task = Self { result, cancelled: Arc::default(), percent: Arc::default() };
        let (cancelled, percent, context) =
            (task.cancelled.clone(), task.percent.clone(), context.clone());
        let interrupt =
            move || if cancelled.load(Relaxed) { Interrupt::Kill } else { Interrupt::CarryOn };
        let mut renderer = Renderer::interruptible(launch.in_background(), interrupt);
        std::thread::spawn(move || {
            let progress = |share: f32| {
                // Each repaint costs a frame, so progress goes in tenths.
                let now = (share * 10.0) as u32 * 10;
                if percent.swap(now, Relaxed) != now {
                    context.request_repaint();
                }
            };
            sender.send(work(&mut renderer, &progress)).ok();
            context.request_repaint();
        });
        task
    }

    pub fn percent(&self) -> u32 {
        self.percent.load(Relaxed)
    }

    /// Takes the result, and the task with it, once there is one.
    pub fn finish(task: &mut Option<Self>) -> Option<T> {
        let result = task.as_ref()?.result.try_recv().ok()?;
        *task = None;
        Some(result)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancelled.store(true, Relaxed);
    }
}
