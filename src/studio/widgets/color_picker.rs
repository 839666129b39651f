//! Picks a colour by eye or by its hex code. egui's own picker would show number formats too, which
//! mean nothing to an artist.

use egui::ecolor::HsvaGamma;
use egui::{Color32, Pos2, Response, Role, Sense, Ui, vec2};

use super::controls::describe;
use super::number_field::ROW_POINTS;
use super::theme;
use crate::color::Rgb;

const BACKGROUNDS: [(&str, Rgb); 5] = [
    ("Grey", Rgb([0x9a, 0x9f, 0xa0])),
    ("Grass", Rgb([0x6f, 0x87, 0x4c])),
    ("Sky", Rgb([0xb4, 0xcd, 0xe4])),
    ("Snow", Rgb([0xee, 0xf0, 0xf2])),
    ("Night", Rgb([0x1c, 0x22, 0x2e])),
];
const RECENT_COLORS: usize = 6;
const RECENT_KEY: &str = "recent colours";
const WIDTH_POINTS: f32 = 240.0;
/// A gradient's colour is exact at this many steps along each side, and blended between them.
const STEPS: u32 = 12;

/// Opens the picker when `button` is clicked. Returns the colour, if another has been picked.
pub fn color_popup(button: &Response, color: Rgb) -> Option<Rgb> {
    color_popup_with(button, color, |_| {})
}

/// Does as [`color_popup`] does, and shows `more` at the picker's foot.
pub fn color_popup_with(button: &Response, color: Rgb, more: impl FnOnce(&mut Ui)) -> Option<Rgb> {
    let popup =
        egui::Popup::menu(button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.show(|ui| {
        ui.set_max_width(WIDTH_POINTS);
        let picked = hsv_picker(ui, button.id.with("shade"), color);
        let picked = ui.horizontal(|ui| hex_field(ui, button.id.with("typed"), picked)).inner;
        let picked = recent_colors(ui).unwrap_or(picked);
        more(ui);
        picked
    });
    let picked = shown.as_ref().map(|shown| shown.inner).filter(|picked| *picked != color);
    // Only the colour that a picker is closed on is remembered, and not each that a drag passed.
    let pending = button.id.with("last picked");
    button.ctx.data_mut(|data| match (picked, data.get_temp::<Rgb>(pending)) {
        (Some(picked), _) => drop(data.insert_temp(pending, picked)),
        (None, Some(last)) if shown.is_none() => {
            data.remove::<Rgb>(pending);
            let recent = data.get_temp_mut_or_default::<Vec<Rgb>>(egui::Id::unique(RECENT_KEY));
            recent.retain(|other| *other != last);
            recent.insert(0, last);
            recent.truncate(RECENT_COLORS);
        }
        _ => {}
    });
    picked
}

/// Shows the colours that were lately picked, and returns the one that is clicked.
fn recent_colors(ui: &mut Ui) -> Option<Rgb> {
    let recent = ui.data(|data| data.get_temp::<Vec<Rgb>>(egui::Id::unique(RECENT_KEY)))?;
    let row = ui.horizontal_wrapped(|ui| {
        ui.weak("Recent");
        let clicks = recent
            .iter()
            .filter(|&&it| chip(ui, it, &format!("Recent colour {it}"), false).clicked());
        clicks.last().copied()
    });
    row.inner
}

/// Shows a small button of one colour. `label` is its tooltip.
pub fn chip(ui: &mut Ui, color: Rgb, label: &str, is_chosen: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(26.0, ROW_POINTS), Sense::click());
    describe(&response, Role::Button, label);
    let edge = if is_chosen { (2.0, theme::ACCENT) } else { (1.0, theme::FIELD_HOVERED) };
    ui.painter().rect(rect, 3.0, theme::color(color), edge, egui::StrokeKind::Inside);
    response.on_hover_text(label)
}

/// Shows a square of saturation and value above a strip of hues, and returns the colour.
fn hsv_picker(ui: &mut Ui, id: egui::Id, color: Rgb) -> Rgb {
    // A grey has no hue, so the last hue is remembered.
    let known = ui.data(|data| data.get_temp::<(Rgb, HsvaGamma)>(id));
    let old = known.filter(|it| it.0 == color).map_or(theme::color(color).into(), |it| it.1);
    let shade = |at: Pos2| HsvaGamma { s: at.x, v: 1.0 - at.y, ..old };
    let pressed = gradient(ui, "Shade", 170.0, Pos2::new(old.s, 1.0 - old.v), shade);
    let mut new = pressed.map_or(old, shade);
    let pure = |at: Pos2| HsvaGamma { h: at.x, s: 1.0, v: 1.0, a: 1.0 };
    new.h = gradient(ui, "Hue", 18.0, Pos2::new(old.h, 0.5), pure).map_or(old.h, |at| at.x);
    let picked = if new == old { color } else { theme::rgb(new.into()) };
    ui.data_mut(|data| data.insert_temp(id, (picked, new)));
    picked
}

/// Shows a rectangle of colours with a ring at `chosen`, and returns the position that is pressed.
/// A position runs from 0 to 1 along each side.
fn gradient(
    ui: &mut Ui,
    label: &str,
    height: f32,
    chosen: Pos2,
    color_at: impl Fn(Pos2) -> HsvaGamma,
) -> Option<Pos2> {
    let (rect, response) =
        ui.allocate_exact_size(vec2(WIDTH_POINTS, height), Sense::click_and_drag());
    describe(&response, Role::Slider, label);
    let mut mesh = egui::Mesh::default();
    for index in 0..(STEPS + 1).pow(2) {
        let (column, row) = (index % (STEPS + 1), index / (STEPS + 1));
        let share = vec2(column as f32, row as f32) / STEPS as f32;
        mesh.colored_vertex(rect.lerp_inside(share), color_at(share.to_pos2()).into());
        if column < STEPS && row < STEPS {
            mesh.add_triangle(index, index + 1, index + STEPS + 1);
            mesh.add_triangle(index + 1, index + STEPS + 1, index + STEPS + 2);
        }
    }
    ui.painter().add(mesh);
    let mark = rect.lerp_inside(chosen.to_vec2());
    ui.painter().circle(mark, 6.0, color_at(chosen), (3.0, theme::WINDOW));
    ui.painter().circle_stroke(mark, 6.0, (1.5, Color32::WHITE));
    let at = rect.clamp(response.interact_pointer_pos()?);
    Some(((at - rect.min) / rect.size()).to_pos2())
}

/// Shows a field for the colour's hex code beside a swatch, and returns the colour.
fn hex_field(ui: &mut Ui, id: egui::Id, color: Rgb) -> Rgb {
    let typing = ui.data(|data| data.get_temp::<String>(id));
    let typing = typing.filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut typed = typing.unwrap_or_else(|| color.to_string());
    let field = egui::TextEdit::singleline(&mut typed).id(id).hint_text("#rrggbb");
    let is_changed = ui.add(field.desired_width(80.0)).changed();
    let picked = typed.parse().ok().filter(|_| is_changed).unwrap_or(color);
    let (_, swatch) = ui.allocate_space(vec2(WIDTH_POINTS - 94.0, 20.0));
    ui.painter().rect_filled(swatch, 3.0, theme::color(picked));
    ui.data_mut(|data| data.insert_temp(id, typed));
    picked
}

/// Shows a row of usual backgrounds, and a button for any other.
pub fn background(ui: &mut Ui, background: &mut Rgb) {
    ui.horizontal(|ui| {
        for (name, color) in BACKGROUNDS {
            if chip(ui, color, &format!("{name} background"), color == *background).clicked() {
                *background = color;
            }
        }
        *background = color_popup(&ui.button("Other…"), *background).unwrap_or(*background);
    });
}
