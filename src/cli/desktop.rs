//! Runs the command where there is no terminal to write to. A failure is shown in a message box.

use std::process::ExitCode;

pub fn run() -> ExitCode {
    std::panic::catch_unwind(|| super::run_reporting(show)).unwrap_or_else(|panic| {
        let cause = crate::studio::panic_message(&*panic).unwrap_or("no cause was given");
        show(&format!(
            "Maquette has stopped on a fault of its own: {cause}. Start it again to get back what \
             was autosaved."
        ));
        ExitCode::FAILURE
    })
}

fn show(message: &str) {
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("Maquette")
        .set_description(message.trim_start_matches("error: "))
        .show();
}
