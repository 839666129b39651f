//! Gives each click a frame of its own.
//!
//! egui looks for the widget under the pointer once a frame, at the pointer's last place. So in a slow
//! frame, a click is lost if the pointer has moved on or clicked again.

use egui::{Context, Event, RawInput};

/// egui times a press by its frames, and so a slow frame must not turn a click into a long press.
const LONGEST_CLICK_S: f64 = 2.0;

/// The events that came after a click, and wait for the next frame.
#[derive(Default)]
pub struct ClickQueue(Vec<Event>);

impl ClickQueue {
    /// Puts the waiting events first in `input`, and keeps back all that follow its first release of a button.
    pub fn pace(&mut self, context: &Context, input: &mut RawInput) {
        context.options_mut(|options| options.input_options.max_click_duration = LONGEST_CLICK_S);
        input.events.splice(0..0, self.0.drain(..));
        let is_release = |it: &Event| matches!(it, Event::PointerButton { pressed: false, .. });
        if let Some(release) = input.events.iter().position(is_release) {
            self.0 = input.events.split_off(release + 1);
        }
        if !self.0.is_empty() {
            context.request_repaint();
        }
    }
}

#[test]
fn clicks_that_come_in_one_frame_each_reach_their_button() {
    let (context, mut queue, mut clicked) = (Context::default(), ClickQueue::default(), Vec::new());
    let places = [egui::pos2(20.0, 20.0), egui::pos2(120.0, 20.0), egui::pos2(220.0, 20.0)];
    let click = |pos| {
        let (button, modifiers) = (egui::PointerButton::Primary, egui::Modifiers::NONE);
        let press = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
        [Event::PointerMoved(pos), press(true), press(false)]
    };
    for events in [Vec::new(), places.map(click).concat(), Vec::new(), Vec::new()] {
        let mut input = RawInput { events, ..RawInput::default() };
        queue.pace(&context, &mut input);
        let mut output = context.run_ui(input, |ui| {
            for (index, place) in places.into_iter().enumerate() {
                let rect = egui::Rect::from_center_size(place, egui::Vec2::splat(30.0));
                let response = ui.interact(rect, egui::Id::unique(index), egui::Sense::CLICK);
                clicked.extend(response.clicked().then_some(index));
            }
        });
        output.textures_delta.clear();
    }
    assert_eq!(clicked, [0, 1, 2]);
}
