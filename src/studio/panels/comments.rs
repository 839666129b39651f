//! The list of the comments that have come from review pages. A click on one turns to its view.

use egui::{Button, RichText, Ui};

use crate::studio::context::Context;
use crate::studio::model::Action;
use crate::studio::widgets::theme;
use crate::text::one_line;

pub fn show(ui: &mut Ui, cx: &mut Context) {
    let document = cx.document;
    ui.label(theme::heading("Comments"));
    egui::ScrollArea::vertical().id_salt("comments").auto_shrink(false).show(ui, |ui| {
        for (index, comment) in document.session().comments.iter().enumerate() {
            ui.horizontal_top(|ui| {
                let done = ui.small_button("Done").on_hover_text("Remove this comment");
                cx.ask_if(done.clicked(), Action::DeleteComment(index));
                let text = RichText::new(format!("{}. {}", index + 1, one_line(&comment.text)));
                let button = Button::selectable(cx.view.comment == Some(index), text).truncate();
                cx.ask_if(ui.add(button).clicked(), Action::ShowComment(index));
            });
        }
    });
}
