//! Keeps a slow result, such as a mesh or a sprite sheet, up to date with what it is made from.

use super::{Jobs, Priority, Task};
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::render::Renderer;
use crate::view::Settings;

/// A `T` that is made again in the background whenever its input `I` or the settings change.
pub struct Preview<T, I = Draft> {
    wanted: Option<(I, Settings)>,
    task: Option<Task<Fallible<T>>>,
    /// The newest result, which may be for an earlier input.
    pub made: Option<Fallible<T>>,
    made_from: Option<(I, Settings)>,
}

impl<T, I> Default for Preview<T, I> {
    fn default() -> Self {
        Self { wanted: None, task: None, made: None, made_from: None }
    }
}

type MakePreview<T, I> = fn(&mut Renderer, &I, &Settings, &dyn Fn(f32)) -> Fallible<T>;

impl<T: Send + 'static, I: Clone + PartialEq + Send + 'static> Preview<T, I> {
    /// Call this each frame. It cancels work on another input, and starts work on this one, unless
    /// that is done or under way, or the artist is still dragging something.
    pub fn want(&mut self, jobs: &Jobs, input: I, settings: Settings, make: MakePreview<T, I>) {
        if let Some(result) = Task::finish(&mut self.task) {
            (self.made, self.made_from) = (Some(result), self.wanted.clone());
        }
        let before = self.wanted.replace((input.clone(), settings.clone()));
        self.task.take_if(|_| before != self.wanted);
        let is_due = self.made_from != self.wanted && self.task.is_none();
        if is_due && jobs.window.dragged_id().is_none() {
            self.task = Some(jobs.start(Priority::Requested, move |renderer, progress| {
                make(renderer, &input, &settings, progress)
            }));
        }
    }

    pub fn percent(&self) -> Option<u32> {
        self.task.as_ref().map(Task::percent)
    }
}
