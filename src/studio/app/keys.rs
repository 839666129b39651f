//! The keyboard.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

use crate::studio::model::{Action, Command};
use crate::studio::widgets::commands::MENUS;

/// Keys that came after a click, but within the same slow frame.
#[derive(Default)]
pub struct TypedAhead(Vec<Event>);

impl TypedAhead {
    /// Keeps such keys for the next frame, when the field that was clicked is there to take them.
    /// Otherwise a typed number would be lost, and its digits would be read as shortcuts.
    pub fn hold_back(&mut self, context: &egui::Context) {
        let is_release =
            |event: &Event| matches!(event, Event::PointerButton { pressed: false, .. });
        let is_typed = |event: &mut Event| {
            matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_))
        };
        context.input_mut(|input| {
            input.events.splice(..0, self.0.drain(..));
            if let Some(click) = input.events.iter().position(is_release) {
                self.0.extend(input.events.extract_if(click.., is_typed));
            }
        });
        if !self.0.is_empty() {
            context.request_repaint();
        }
    }
}

/// The actions that this frame's keys ask for. Bare keys and undo belong to a text field that has
/// the focus.
pub fn from_keys(context: &egui::Context) -> Vec<Action> {
    let typing = context.text_edit_focused();
    let commands =
        || MENUS.iter().flat_map(|menu| menu.1).flat_map(|section| section.iter().copied());
    let mut actions = Vec::new();
    context.input_mut(|input| {
        input.events.retain(|event| {
            let &Event::Key { key, physical_key, pressed: true, repeat, modifiers } = event else {
                return true;
            };
            let is_pressed = |shortcut: KeyboardShortcut| {
                shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers)
            };
            let redo = is_pressed(KeyboardShortcut::new(Modifiers::COMMAND, Key::Y))
                .then_some(Command::Redo);
            let command =
                commands().find(|command| command.shortcut().is_some_and(is_pressed)).or(redo);
            let steps_history = matches!(command, Some(Command::Undo | Command::Redo));
            let digit = [key, physical_key.unwrap_or(key)]
                .iter()
                .find_map(|key| key.name().parse::<usize>().ok());
            let take = digit
                .filter(|_| !modifiers.command)
                .map(|digit| Action::ShowTake(digit.checked_sub(1)));
            let action = command
                .map(Action::Do)
                .or(take)
                .filter(|_| !typing || (modifiers.command && !steps_history));
            let unclaimed = action.is_none();
            actions.extend(action.filter(|_| !repeat || steps_history));
            unclaimed
        });
    });
    actions
}
