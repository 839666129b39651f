//! Small controls that several panels and pages share.

use egui::{Align2, Color32, FontId, Pos2, Rect, Response, Ui, Vec2, vec2};

use super::theme;

pub fn section(ui: &mut Ui, name: &str) -> egui::Id {
    ui.add_space(7.0);
    ui.label(theme::heading(name)).id
}

/// The items of a menu that may have to scroll. Each stays on one line.
pub fn long_menu(ui: &mut Ui, items: impl FnOnce(&mut Ui)) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    egui::ScrollArea::vertical().max_height(440.0).show(ui, items);
}

/// With no backdrop the figure stays in true colour, and a software adapter stays quick.
pub fn modal(ui: &Ui, name: &str) -> egui::Modal {
    egui::Modal::new(egui::Id::unique(name))
        .backdrop_color(egui::Color32::TRANSPARENT)
        .frame(egui::Frame::popup(ui.style()).inner_margin(16))
}

/// Tells a screen reader, and the tests, what a widget of our own is.
pub fn describe(response: &Response, role: egui::Role, label: impl AsRef<str>) {
    response.widget_info(|| egui::WidgetInfo::labeled(role, true, label.as_ref()));
}

/// Words on a dark plate over a picture, with the plate's `corner` at `at` if `within` allows.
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

/// The same, in a corner of `within`.
pub fn corner_badge(ui: &Ui, within: Rect, corner: Align2, text: &str, color: Color32) {
    badge(ui, within, corner, corner.pos_in_rect(&within.shrink(10.0)), text, color);
}

/// One line under the middle of `top`, in smaller letters or cut short if it is wider than `width`.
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
