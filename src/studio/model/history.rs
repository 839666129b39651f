//! The undo history, as a list of whole states. The window records a state only between gestures,
//! so one drag is one step.

use crate::limits::UNDO_STEPS;

pub struct History<T> {
    states: Vec<T>,
    present: usize,
}

impl<T: Clone> History<T> {
    pub fn new(first: T) -> Self {
        Self { states: vec![first], present: 0 }
    }

    pub fn present(&self) -> &T {
        &self.states[self.present]
    }

    /// Adds a state after the present one, and drops those that could have been redone.
    pub fn record(&mut self, state: T) {
        self.states.truncate(self.present + 1);
        self.states.push(state);
        self.states.drain(..self.states.len().saturating_sub(UNDO_STEPS));
        self.present = self.states.len() - 1;
    }

    /// Whether there is a state `steps` from the present one. Undo is -1, and redo is 1.
    pub fn can_go(&self, steps: isize) -> bool {
        self.present.checked_add_signed(steps).is_some_and(|index| index < self.states.len())
    }

    pub fn go(&mut self, steps: isize) -> Option<T> {
        self.can_go(steps).then(|| {
            self.present = self.present.saturating_add_signed(steps);
            self.present().clone()
        })
    }

    pub fn states_mut(&mut self) -> &mut [T] {
        &mut self.states
    }
}
