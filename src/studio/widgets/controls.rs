//! Small controls that several panels and pages share.

use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Color32, FontId, Id, Painter, Pos2, Rect, Response, TextEdit, Ui, Vec2, vec2};

use super::theme;

/// Shows a heading, and returns its id, with which a field can be labelled.
pub fn section(ui: &mut Ui, name: &str) -> Id {
    ui.add_space(7.0);
    ui.label(theme::heading(name)).id
}

/// Shows the items of a menu that may have to scroll. Each stays on one line.
pub fn long_menu(ui: &mut Ui, items: impl FnOnce(&mut Ui)) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    egui::ScrollArea::vertical().max_height(440.0).show(ui, items);
}

/// Shows a modal dialog, and returns whether Esc or a click outside it asks to close it. `contents`
/// is given the title's id.
pub fn modal(ui: &Ui, id: &str, title: &str, contents: impl FnOnce(&mut Ui, Id)) -> bool {
    // With no backdrop the figure stays in true colour, and a software adapter stays quick.
    let modal = egui::Modal::new(Id::unique(id)).backdrop_color(Color32::TRANSPARENT);
    let shown = modal.frame(egui::Frame::popup(ui.style()).inner_margin(16)).show(ui.ctx(), |ui| {
        ui.set_width(460.0);
        ui.spacing_mut().item_spacing.y = 8.0;
        let heading = ui.label(egui::RichText::new(title).size(17.0));
        contents(ui, heading.id);
    });
    shown.should_close()
}

/// A field for words to search for. Esc empties it.
#[derive(Default)]
pub struct SearchField {
    pub text: String,
    wants_focus: bool,
}

impl SearchField {
    /// Gives the field the keyboard when it is next shown.
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    /// Shows the field, after `style` has given it its hint and size.
    pub fn show(&mut self, ui: &mut Ui, style: impl FnOnce(TextEdit) -> TextEdit) {
        let field = ui.add(style(TextEdit::singleline(&mut self.text)));
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        if field.lost_focus() && is_pressed(ui, egui::Key::Escape) {
            self.text.clear();
        }
    }
}

pub fn is_pressed(ui: &Ui, key: egui::Key) -> bool {
    ui.input(|input| input.key_pressed(key))
}

/// Selects a range of characters in the text field with this id.
pub fn select(ui: &Ui, field: Id, range: std::ops::Range<usize>) {
    let mut state = TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    let [start, end] = [range.start, range.end].map(CCursor::new);
    state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
    state.store(ui.ctx(), field);
}

/// Gives the keyboard to the field with this id, and selects all of its `text`.
pub fn focus_and_select(ui: &Ui, field: Id, text: &str) {
    select(ui, field, 0..text.chars().count());
    ui.memory_mut(|memory| memory.request_focus(field));
    ui.ctx().request_repaint();
}

/// Removes and returns what a control has stored in egui's memory.
pub fn take_stored<T: Clone + Send + Sync + 'static>(ui: &Ui, id: Id) -> Option<T> {
    ui.data_mut(|data| data.get_temp(id).inspect(|_| data.remove::<T>(id)))
}

/// Paints one line of text, and returns where it lies.
pub fn paint_text(
    painter: &Painter,
    at: Pos2,
    align: Align2,
    text: &str,
    size: f32,
    color: Color32,
) -> Rect {
    painter.text(at, align, text, FontId::proportional(size), color)
}

/// Draws the line inside a card's edge that marks it as chosen or pointed at.
pub fn frame_card(ui: &Ui, card: Rect, color: Color32) {
    ui.painter().rect_stroke(card, 0.0, (2.0, color), egui::StrokeKind::Inside);
}

/// Tells a screen reader, and the tests, what a widget of our own is.
pub fn describe(response: &Response, role: egui::Role, label: impl AsRef<str>) {
    response.widget_info(|| egui::WidgetInfo::labeled(role, true, label.as_ref()));
}

/// Shows text on a dark backing over a picture, with its `corner` at `at` if `within` allows.
pub fn badge(ui: &Ui, within: Rect, corner: Align2, at: Pos2, text: &str, color: Color32) {
    let width = (within.width() - 40.0).max(40.0);
    let galley = ui.painter().layout(text.into(), FontId::proportional(13.0), color, width);
    let rect = corner.anchor_size(at, galley.size() + vec2(16.0, 8.0));
    let rect = rect.translate((within.max - rect.max).min(Vec2::ZERO));
    let rect = rect.translate((within.min - rect.min).max(Vec2::ZERO));
    ui.painter().rect_filled(rect, 4.0, theme::WINDOW.gamma_multiply(0.88));
    ui.painter().galley(rect.min + vec2(8.0, 4.0), galley, color);
    let response = ui.interact(rect, ui.scope_id().with(text), egui::Sense::hover());
    describe(&response, egui::Role::Label, text);
}

/// Shows a `badge` in a corner of `within`.
pub fn corner_badge(ui: &Ui, within: Rect, corner: Align2, text: &str, color: Color32) {
    badge(ui, within, corner, corner.pos_in_rect(&within.shrink(10.0)), text, color);
}

/// Paints one line, centred below `top`. If it is wider than `width` its letters shrink, down to
/// 11 points, and then it is cut short.
pub fn caption(ui: &Ui, top: Pos2, width: f32, text: &str, size: f32, color: Color32) {
    let laid_out = |size: f32, width: f32| {
        let (text, font) = (crate::text::one_line(text).to_string(), FontId::proportional(size));
        let mut job = egui::text::LayoutJob::simple_singleline(text, font, color);
        job.wrap = egui::text::TextWrapping::truncate_at_width(width);
        ui.painter().layout_job(job)
    };
    let squeeze = (width / laid_out(size, f32::INFINITY).size().x.max(1.0)).min(1.0);
    let galley = laid_out(((2.0 * size * squeeze).floor() / 2.0).max(11.0), width);
    ui.painter().galley(top - vec2(galley.size().x / 2.0, 0.0), galley, color);
}
