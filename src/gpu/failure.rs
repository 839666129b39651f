//! The first thing that went wrong on a device. After it, the device must not be used again.

use std::sync::{Arc, OnceLock};

use crate::diagnostic::Diagnostic;

pub struct DeviceFailure {
    pub cause: String,
    /// Whether the driver was reset or dropped some work, which may be another program's doing.
    /// Otherwise the driver refused something that it was given.
    pub is_lost: bool,
}

impl DeviceFailure {
    pub fn new(cause: &str, is_lost: bool) -> Self {
        Self { cause: cause.split_whitespace().collect::<Vec<_>>().join(" "), is_lost }
    }

    /// Returns a cell in which wgpu's callbacks put the device's first failure.
    pub fn watch(device: &wgpu::Device) -> Arc<OnceLock<Self>> {
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            log::warn!("{error}");
            on_error.get_or_init(|| Self::new(&error.to_string(), false));
        }));
        device.set_device_lost_callback(move |_, cause| {
            on_loss.get_or_init(|| Self::new(&cause, true));
        });
        failure
    }

    pub fn error(&self) -> Diagnostic {
        let cause = &self.cause;
        Diagnostic::error(if self.is_lost {
            format!(
                "The graphics driver keeps stopping while it draws: {cause}. Try a smaller \
                 picture, or a newer driver."
            )
        } else {
            format!("The graphics driver refused this figure: {cause}")
        })
    }
}
