//! What a panel or a page may see during one frame, and where it puts what the user asks for.

use egui::{Button, Rect, Ui};

use crate::studio::jobs::pictures::Scheduler;
use crate::studio::jobs::{Exports, FitJob, Jobs, PortraitSubject, Studies, Thumbnails};
use crate::studio::model::{Action, Command, Document, Page, Recovery, ViewState};
use crate::studio::widgets::canvas::{Canvas, pixels_of};
use crate::studio::widgets::commands::with_hint;
use crate::studio::widgets::controls::caption;
use crate::studio::widgets::theme;
use crate::view::{PixelBox, Settings};

/// The studio's state, borrowed for one frame, and the queue of actions that will change it.
pub struct Context<'a> {
    pub document: &'a Document,
    pub view: &'a ViewState,
    /// The autosaves of unsaved work.
    pub recovery: &'a Recovery,
    pub jobs: &'a Jobs,
    pub studies: &'a Studies,
    pub exports: &'a Exports,
    /// The job that is fitting the figure to the reference picture, if one is running.
    pub fitting: Option<&'a FitJob>,
    pub thumbnails: &'a mut Thumbnails,
    /// Draws the pictures of the viewport and the board in the background.
    pub pictures: &'a mut Scheduler,
    pub canvas: &'a mut Canvas,
    /// Whether the pictures are of the last good figure, and not of the files as they stand.
    pub is_stale: bool,
    pub actions: &'a mut Vec<Action>,
}

impl Context<'_> {
    /// Queues an action, which is carried out later in this frame.
    pub fn ask(&mut self, action: impl Into<Action>) {
        self.actions.push(action.into());
    }

    pub fn ask_if(&mut self, is_asked: bool, action: impl Into<Action>) {
        self.actions.extend(is_asked.then(|| action.into()));
    }

    /// Shows a button that queues `action` when it is clicked.
    pub fn button(&mut self, ui: &mut Ui, label: &str, action: impl Into<Action>) {
        self.ask_if(ui.button(label).clicked(), action);
    }

    /// Shows a button whose tooltip names its command and that command's key.
    pub fn command_button(&mut self, ui: &mut Ui, button: Button, command: Command) {
        self.ask_if(with_hint(ui.add(button), command).clicked(), command);
    }

    /// Shows a frameless button that is highlighted while its command is on.
    pub fn toggle(&mut self, ui: &mut Ui, label: &str, command: Command) {
        self.command_button(ui, Button::selectable(self.is_on(command), label), command);
    }

    /// Returns whether `command` switches something that is now on.
    pub fn is_on(&self, command: Command) -> bool {
        match command {
            Command::TogglePage(page) => self.view.page == page,
            Command::Tool(switch) => self.view.tool == Some(switch),
            Command::Code => self.view.page == Page::Figure && self.view.shows_code,
            Command::ToggleCompare => self.document.session().comparing().is_on,
            Command::Orthographic => self.view.is_orthographic(self.document),
            Command::FollowDefaults => self.document.session().follows_defaults,
            Command::ShowRig => self.view.shows_rig,
            Command::LostOutline => self.view.marks_lost_outline(self.document),
            Command::Play => self.view.is_playing,
            Command::AllTakes => self.view.all_takes,
            _ => false,
        }
    }

    /// Fills `rect` with a thumbnail, or with a placeholder while there is none.
    pub fn thumbnail(&mut self, ui: &Ui, subject: Option<&PortraitSubject>, rect: Rect) {
        // The size is rounded apart from the position, or scrolling would ask for new thumbnails.
        let size_px = pixels_of(ui, Rect::from_min_size(egui::Pos2::ZERO, rect.size())).size_px();
        let window = PixelBox::at(pixels_of(ui, rect).min, size_px);
        let Some(picture) =
            subject.and_then(|it| self.thumbnails.get_or_draw(self.jobs, it, size_px))
        else {
            ui.painter().rect_filled(rect, 0.0, theme::FIELD);
            return caption(ui, rect.center(), rect.width(), "…", 13.0, theme::DIM);
        };
        let image = self.canvas.reuse(&picture);
        self.canvas.show(ui, &image, window.min, 1, window);
    }

    /// Queues a change to these settings, unless the session has them already.
    pub fn change_settings(&mut self, settings: Settings) {
        if settings != self.document.session().settings {
            self.ask(Action::Settings(settings.into()));
        }
    }
}
