//! The studio's colours and spacing. They are dark and neutral, so that the figure stands out.

use egui::{Color32, FontId, Frame, Margin, RichText, Stroke, TextStyle};

use crate::color::Rgb;

pub const WINDOW: Color32 = Color32::from_rgb(0x20, 0x22, 0x26);
pub const RAISED: Color32 = Color32::from_rgb(0x29, 0x2c, 0x31);
pub const FIELD: Color32 = Color32::from_rgb(0x32, 0x35, 0x3b);
pub const FIELD_HOVERED: Color32 = Color32::from_rgb(0x3d, 0x41, 0x48);
pub const FILL: Color32 = Color32::from_rgb(0x41, 0x58, 0x72);
pub const FILL_HOVERED: Color32 = Color32::from_rgb(0x4c, 0x6c, 0x90);
pub const LINE: Color32 = Color32::from_rgb(0x7f, 0xa9, 0xd8);
/// The colour of what a viewport tool is about to move.
pub const GRAB: Color32 = Color32::from_rgb(0x3f, 0xe0, 0xd0);
pub const TEXT: Color32 = Color32::from_rgb(0xe4, 0xe6, 0xe9);
pub const DIM: Color32 = Color32::from_rgb(0x9c, 0xa2, 0xab);
/// The colour of changes, choices and warnings.
pub const ACCENT: Color32 = Color32::from_rgb(0xf0, 0xb4, 0x50);
pub const GOOD: Color32 = Color32::from_rgb(0x7c, 0xcf, 0x96);
pub const BAD: Color32 = Color32::from_rgb(0xff, 0x82, 0x78);

pub fn apply(context: &egui::Context) {
    // The proportional font has no arrows, so the monospace font is its fallback.
    let mut fonts = egui::FontDefinitions::default();
    let code = fonts.families[&egui::FontFamily::Monospace].clone();
    fonts.families.entry(egui::FontFamily::Proportional).or_default().extend(code);
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (WINDOW, RAISED);
        (visuals.error_fg_color, visuals.warn_fg_color) = (BAD, ACCENT);
        visuals.weak_text_color = Some(DIM);
        visuals.extreme_bg_color = Color32::from_rgb(0x17, 0x18, 0x1b);
        visuals.selection.bg_fill = FILL_HOVERED;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        // A blinking cursor would keep an idle studio drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = FIELD;
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        let fills = [(&mut widgets.inactive, FIELD), (&mut widgets.hovered, FIELD_HOVERED)];
        for (widget, fill) in fills {
            (widget.bg_fill, widget.weak_bg_fill, widget.corner_radius) = (fill, fill, 3.into());
        }
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
        style.spacing.button_padding = egui::vec2(8.0, 3.0);
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.text_styles.insert(TextStyle::Body, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Button, FontId::proportional(13.5));
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.5));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.5));
    });
}

/// Returns a panel's frame, with these margins. It has no fill: the window is cleared to the
/// panels' colour, which costs nothing.
pub fn panel(x: i8, y: i8) -> Frame {
    Frame::NONE.inner_margin(Margin::symmetric(x, y))
}

/// Returns the frame of a card that lies over a picture.
pub fn card() -> Frame {
    Frame::NONE.fill(WINDOW).corner_radius(5).inner_margin(Margin::symmetric(10, 7))
}

pub fn heading(text: &str) -> RichText {
    RichText::new(text.to_uppercase()).size(11.5).extra_letter_spacing(0.8).color(DIM)
}

pub fn rgb(color: Color32) -> Rgb {
    Rgb([color.r(), color.g(), color.b()])
}

pub fn color(Rgb([red, green, blue]): Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
