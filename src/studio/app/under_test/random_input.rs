//! What the test of random input needs: to stay in its folder, and to reach each page and dialog.

use strum::VariantArray;

use super::HeadlessStudio;
use crate::diagnostic::Diagnostic;
use crate::pixel::SheetKind;
use crate::program::literal::SourceLiteral;
use crate::program::numbers::float_literals;
use crate::render::ShaderFormat;
use crate::studio::model::{Action, Command, ExportKind, Page, Question, SelectedLiteral};
use crate::studio::panels::data_loss::DataLossDialog;

/// The name of the one dialog that is no `Question`.
const DATA_LOSS: &str = "DataLoss";

/// Returns whether an action stays within the workbench folder and starts no other program.
fn stays_inside(action: &Action) -> bool {
    match action {
        Action::OpenInEditor(_) | Action::Trash(_) => false,
        Action::Answer { text, .. } => !text.contains(['/', '\\', ':']) && !text.contains(".."),
        _ => true,
    }
}

/// Returns the names of a question's variant and of the variant within that, as in "Export Board".
fn variant_names(question: &Question) -> String {
    let whole = format!("{question:?}");
    let names = whole.split(|letter: char| !letter.is_alphabetic());
    let count = if matches!(question, Question::Export(_)) { 2 } else { 1 };
    Vec::from_iter(names.take(count)).join(" ")
}

impl HeadlessStudio {
    /// From now on the studio opens no editor, uses no trash, and ignores a typed path.
    pub fn confine_to_its_folder(&mut self) {
        self.0.is_allowed = stays_inside;
    }

    /// Returns the name of the present page's variant.
    pub fn page(&self) -> String {
        format!("{:?}", self.0.view.page)
    }

    pub fn show_page(&mut self, name: &str) {
        (self.0.panels.dialog, self.0.panels.data_loss) = (None, None);
        let page = Page::VARIANTS.iter().copied().find(|page| format!("{page:?}") == name);
        self.0.view.page = page.unwrap_or_else(|| panic!("there is no page {name}"));
    }

    pub fn has_dialog(&self) -> bool {
        self.0.panels.is_asking()
    }

    /// Opens a dialog. `name` is a variant of `Question`, or "Export" and a variant of
    /// `ExportKind`, or "DataLoss".
    pub fn show_dialog(&mut self, name: &str) {
        (self.0.panels.dialog, self.0.panels.data_loss) = (None, None);
        if name == DATA_LOSS {
            let failure = Diagnostic::error("Autosave failed.");
            let action = Action::OpenFigure(self.0.document.session().figure.clone());
            self.0.panels.data_loss = Some(DataLossDialog { failure, action });
            return;
        }
        let question = self.questions().into_iter().find(|it| variant_names(it) == name);
        self.0.ask(question.unwrap_or_else(|| panic!("add {name} to the questions here")));
    }

    pub fn cancel_exports(&mut self) {
        self.0.apply(Command::Cancel.into()).expect("to cancel");
    }

    fn questions(&self) -> Vec<Question> {
        let document = &self.0.document;
        let figure = document.workbench.figure(&document.workbench.first_figure());
        let (source, stored) = figure.expect("a figure").sources.clone().pop().expect("a source");
        let text = stored.file.text;
        let literal = SourceLiteral::number_at(&text, float_literals(&text)[0].range.start)
            .expect("a number");
        let exports = [
            ExportKind::Board,
            ExportKind::Comparison,
            ExportKind::Shader(ShaderFormat::Glsl),
            ExportKind::Mesh,
            ExportKind::Sprites(SheetKind::Colors),
            ExportKind::Gif,
            ExportKind::Cast,
            ExportKind::Review,
        ];
        let others = [
            Question::NewFigure,
            Question::CopyFigure,
            Question::CopyForDefaults,
            Question::Open,
            Question::SaveAs,
            Question::Share,
            Question::Reference,
            Question::Palette,
            Question::Backdrop,
            Question::Comments,
            Question::Animations,
            Question::KeepClip,
            Question::Decal,
            Question::RenameShape("ball".into()),
            Question::PartOfShapes,
            Question::ShapesAsCode,
            Question::NewGame,
            Question::NewSwatch(None),
            Question::NewTeam,
            Question::NewSource,
            Question::RenameSession(document.name().into()),
            Question::RenameTake(0),
            Question::NewKnob(SelectedLiteral { source, text, literal }),
            Question::Length { shown_m: 0.5 },
        ];
        exports.map(Question::Export).into_iter().chain(others).collect()
    }
}
