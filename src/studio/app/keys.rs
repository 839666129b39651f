//! Turns the keys of one frame into actions.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

use crate::studio::model::{Action, Command};
use crate::studio::widgets::commands::menus;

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

/// Returns the actions that this frame's keys ask for, and removes those keys from the input.
pub fn take_actions(context: &egui::Context, tools: &[Command]) -> Vec<Action> {
    let is_typing = context.text_edit_focused();
    let commands = menus(tools).into_iter().flat_map(|(_, sections)| sections.concat());
    let shortcuts = commands.filter_map(|command| Some((command.shortcut()?, command)));
    let other_redo = (KeyboardShortcut::new(Modifiers::COMMAND, Key::Y), Command::Redo);
    let (shortcuts, mut actions) = (Vec::from_iter(shortcuts.chain([other_redo])), Vec::new());
    let is_kept = |event: &Event| {
        let &Event::Key { key, physical_key, pressed: true, repeat, modifiers } = event else {
            return true;
        };
        let is_pressed =
            |it: &KeyboardShortcut| it.logical_key == key && modifiers.matches_exact(it.modifiers);
        let command = shortcuts.iter().find(|it| is_pressed(&it.0)).map(|it| it.1);
        let is_undo = matches!(command, Some(Command::Undo | Command::Redo));
        // The physical key counts too, since on some layouts a digit needs Shift.
        let keys = [key, physical_key.unwrap_or(key)];
        let digit = keys.iter().find_map(|key| key.name().parse::<usize>().ok());
        let take =
            digit.filter(|_| !modifiers.command).map(|it| Action::ShowTake(it.checked_sub(1)));
        // Bare keys and undo belong to a text field that has the focus.
        let is_ours = !is_typing || (modifiers.command && !is_undo);
        let Some(action) = command.map(Action::Do).or(take).filter(|_| is_ours) else {
            return true;
        };
        actions.extend((!repeat || is_undo).then_some(action));
        false
    };
    context.input_mut(|input| input.events.retain(is_kept));
    actions
}
