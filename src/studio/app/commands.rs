//! Carries out the commands: the actions that menus and keys offer.

use super::state::Studio;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::FileOrigin;
use crate::session::{CompareMode, CompareSettings};
use crate::studio::model::{
    BeforeChoice, Command, ExportKind, NamedView, Page, Question, ToolPanel, ToolSwitch,
};

impl Studio {
    pub(super) fn run_command(&mut self, command: Command) -> Fallible<()> {
        let CompareSettings { is_on, mode } = self.document.session().comparing();
        match command {
            Command::NewFigure => self.ask(Question::NewFigure),
            Command::CopyFigure => self.ask(Question::CopyFigure),
            Command::Open => self.ask(Question::Open),
            Command::Save => self.save()?,
            Command::SaveAs => self.ask(Question::SaveAs),
            Command::Revert => self.revert(),
            Command::Share => self.ask(Question::Share),
            Command::UseFolderFiles => {
                self.document.use_folder_files();
                let text = "The session now follows this folder's files, and keeps any that the \
                            folder lacks.";
                self.panels.notices.set_status(text);
            }
            Command::ChooseReference => self.ask(Question::Reference),
            Command::MakeDefaults => self.make_defaults()?,
            Command::FollowDefaults => self.document.session_mut().follows_defaults ^= true,
            Command::ListExports => self.view.lists_exports ^= true,
            Command::MakeKnob => {
                let chosen =
                    self.panels.code.selected_literal.clone().filter(|_| self.view.shows_code);
                let hint =
                    "First click a number, such as 0.5, in the code of a figure of your own.";
                self.ask(Question::NewKnob(chosen.ok_or_else(|| Diagnostic::error(hint))?))
            }
            Command::ExportBoard => self.ask(Question::Export(ExportKind::Board)),
            Command::ExportComparison => self.ask(Question::Export(ExportKind::Comparison)),
            Command::ExportReview => self.ask(Question::Export(ExportKind::Review)),
            Command::OpenComments => self.ask(Question::Comments),
            Command::ImportClips => self.ask(Question::Animations),
            Command::LostOutline => {
                self.view.marks_lost_outline = Some(!self.view.marks_lost_outline(&self.document))
            }
            Command::ExportShader(it) => self.ask(Question::Export(ExportKind::Shader(it))),
            Command::CopySheet if is_on => self.start_export(ExportKind::Comparison, None)?,
            Command::CopySheet => self.start_export(ExportKind::Board, None)?,
            Command::Cancel => {
                self.exports.cancel();
                (self.quitting, self.fitting) = Default::default();
                self.studies.cancel();
            }
            Command::Quit => self.jobs.window.send_viewport_cmd(egui::ViewportCommand::Close),
            Command::Undo => self.step_history(-1),
            Command::Redo => self.step_history(1),
            Command::ResetAll => {
                self.keep_edited_clip_as_a_take()?;
                self.document.set_all(&[].into())
            }
            Command::Search if self.view.page == Page::Shelf => self.pages.shelf.search.focus(),
            Command::Search if self.panels.code.editor.has_focus => {
                self.panels.code.editor.search.open()
            }
            Command::Search => self.panels.sidebar.start_search(),
            Command::TogglePage(page) if page == self.view.page => self.view.page = Page::Figure,
            Command::TogglePage(page) => self.view.page = page,
            Command::Tool(switch) => self.toggle_tool(switch)?,
            Command::View(view) => self.turn_to(view, false),
            Command::Orthographic => {
                self.turn_to(NamedView::Side, !self.view.is_orthographic(&self.document))
            }
            Command::ShowRig => self.view.shows_rig ^= true,
            Command::Play => self.view.is_playing ^= true,
            Command::Ladder => self.view.shows_ladder ^= true,
            Command::AllTakes => self.view.all_takes ^= true,
            Command::FitToPicture => self.start_fit()?,
            Command::ClearLineUp => self.document.session_mut().line_up.clear(),
            Command::Frame => {
                let view = &mut self.document.session_mut().settings.view;
                (view.zoom, view.pan_m) = (1.0, [0.0; 3]);
                self.pages.figure.reframe();
            }
            Command::Code => self.panels.code.toggle(&mut self.view, false),
            Command::GeneratedCode => self.panels.code.toggle(&mut self.view, true),
            Command::KeepTake => {
                self.keep_take(&format!("take {}", self.document.session().takes.len() + 1))?;
            }
            Command::PinBefore => {
                let name = self.keep_take("pinned")?;
                self.set_before(BeforeChoice::Take(name))?;
            }
            Command::ToggleCompare => self.compare(CompareSettings { is_on: !is_on, mode }),
            Command::NextMode => {
                let next =
                    CompareMode::ALL[(mode as usize + usize::from(is_on)) % CompareMode::ALL.len()];
                self.compare(CompareSettings { is_on: true, mode: next });
            }
        }
        Ok(())
    }

    /// Switches a viewport tool on or off. A tool acts on the present, so any take leaves
    /// the screen, and switching one on pauses the animation.
    fn toggle_tool(&mut self, switch: &'static ToolSwitch) -> Fallible<()> {
        let was_on = self.view.tool == Some(switch) && self.view.page == Page::Figure;
        if !was_on {
            self.pages.figure.viewport.tools.check(switch, &self.document)?;
        }
        (self.view.tool, self.view.page) = ((!was_on).then_some(switch), Page::Figure);
        self.view.is_playing &= was_on;
        self.view.brush = None;
        if self.view.shows(ToolPanel::Shapes) {
            self.panels.sidebar.show_shapes();
        }
        self.view.show_the_present();
        Ok(())
    }

    fn step_history(&mut self, steps: isize) {
        self.view.show_the_present();
        let name = self.document.name().to_owned();
        self.document.go(steps);
        if name != self.document.name() {
            self.pages.figure.reframe();
        }
    }

    fn turn_to(&mut self, view: NamedView, orthographic: bool) {
        self.view.wants_orthographic = orthographic;
        self.document.session_mut().settings.view.turn_to(view.angles());
    }

    /// Writes the knobs' values into the knob file. A built-in figure must be copied first.
    pub(super) fn make_defaults(&mut self) -> Fallible<()> {
        let draft = self.draft()?;
        if draft.figure.knob_files[0].origin != FileOrigin::Folder {
            self.ask(Question::CopyForDefaults);
            return Ok(());
        }
        self.document.save_typed_knob_files()?;
        let (changed, report) = self.document.workbench.make_defaults(&draft)?;
        self.document.reload();
        let message =
            format!("Wrote the defaults to {} ({changed} changed).", draft.figure.place());
        self.panels.notices.report_written(message, report);
        Ok(())
    }
}
