//! The keys that the editor handles itself, and that its text field never sees.

use egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};

#[derive(Clone, Copy, PartialEq)]
pub enum EditorKey {
    Enter,
    Tab,
    Outdent,
    ClosingBracket(char),
    ToggleComments,
    Complete,
    Definition,
    Escape,
    /// These two are taken only while the list of completions is open.
    Up,
    Down,
}

impl EditorKey {
    /// The keys that a menu offers too.
    pub const IN_MENU: [(Self, &str, KeyboardShortcut); 3] = [
        (Self::Complete, "Complete the name", KeyboardShortcut::new(Modifiers::CTRL, Key::Space)),
        (
            Self::Definition,
            "Go to the definition",
            KeyboardShortcut::new(Modifiers::NONE, Key::F12),
        ),
        (
            Self::ToggleComments,
            "Comment out, or back in",
            KeyboardShortcut::new(Modifiers::COMMAND, Key::Slash),
        ),
    ];

    fn of(event: &Event, is_listing: bool) -> Option<Self> {
        let &Event::Key { key, pressed: true, modifiers, .. } = event else {
            let Event::Text(text) = event else { return None };
            return text.parse().ok().filter(|it| "})]".contains(*it)).map(Self::ClosingBracket);
        };
        let is_pressed = |it: &KeyboardShortcut| {
            it.logical_key == key && modifiers.matches_logically(it.modifiers)
        };
        match key {
            Key::Enter if !modifiers.command => Some(Self::Enter),
            Key::Tab if !modifiers.ctrl && !modifiers.alt => {
                Some(if modifiers.shift { Self::Outdent } else { Self::Tab })
            }
            Key::ArrowUp if is_listing && modifiers.is_none() => Some(Self::Up),
            Key::ArrowDown if is_listing && modifiers.is_none() => Some(Self::Down),
            Key::Escape => Some(Self::Escape),
            _ => Self::IN_MENU
                .iter()
                .find(|(.., shortcut)| is_pressed(shortcut))
                .map(|(key, ..)| *key),
        }
    }
}

/// The typing that waits for the next frame.
#[derive(Default)]
pub struct KeyQueue(Vec<Event>);

impl KeyQueue {
    /// Takes the frame's first key from the input, if it is the editor's own. A later one must see the text that was typed
    /// before it, so it waits for the next frame, with all that follows it.
    pub fn take(&mut self, ui: &Ui, is_listing: bool) -> Option<EditorKey> {
        let is_typed = |event: &Event| {
            matches!(
                event,
                Event::Key { pressed: true, .. } | Event::Text(_) | Event::Paste(_) | Event::Cut
            )
        };
        let key = ui.input_mut(|input| {
            let events = &mut input.events;
            events.splice(..0, self.0.drain(..));
            let first = events.iter().position(is_typed)?;
            let later = events[first + 1..]
                .iter()
                .position(|event| EditorKey::of(event, is_listing).is_some());
            if let Some(later) = later {
                self.0.extend(events.extract_if(first + 1 + later.., |event| is_typed(event)));
            }
            let key = EditorKey::of(&events[first], is_listing)?;
            // Esc also ends the drag of a number.
            if key != EditorKey::Escape {
                events.remove(first);
            }
            Some(key)
        });
        if !self.0.is_empty() {
            ui.ctx().request_repaint();
        }
        key
    }
}
