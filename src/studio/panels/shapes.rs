//! The list of the session's shapes, and those settings of the selected ones that are no knobs.

use egui::{Button, Label, RichText, Role, Ui};
use strum::VariantArray;

use super::place_menu;
use crate::color::Rgb;
use crate::draft::Draft;
use crate::knob::name::{label, place_label};
use crate::knob::shape::{Shape, ShapeEffect, ShapeKind, ShapePattern};
use crate::studio::context::Context;
use crate::studio::model::{Action, Question, SubjectId, ToolPanel};
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::theme;
use crate::text::one_line;

const ROW_POINTS: f32 = 21.0;
/// A longer list scrolls. It always takes this much room, so that what is below it holds still.
const SHOWN_ROWS: f32 = 6.0;
const FIRST_COLOR: Rgb = Rgb([0xc8, 0x50, 0x3c]);

pub fn show(ui: &mut Ui, draft: &Draft, cx: &mut Context) {
    let (old, view) = (cx.document.shapes(), cx.view);
    if old.is_empty() {
        ui.weak(match view.shows(ToolPanel::Shapes) {
            true => "Choose a shape under the figure, and then click where it goes.",
            false => "Click Shape, over the figure, to add a shape.",
        });
        return;
    }
    let mut shapes = old.clone();
    list(ui, &mut shapes, cx);
    let is_selected = |shape: &Shape| view.selected_shapes.contains(&shape.name);
    let last = view.selected_shapes.last().and_then(|name| old.iter().find(|it| it.name == *name));
    ui.add_enabled_ui(last.is_some(), |ui| list_buttons(ui, &mut shapes, is_selected, last, cx));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        let all = Action::SelectShapes(old.iter().map(|it| it.name.clone()).collect());
        cx.ask_if(ui.small_button("Select all").clicked(), all);
        let part = ui.add_enabled(last.is_some(), Button::new("Make a part…").small());
        cx.ask_if(
            part.on_hover_text("Put the selected shapes in the wardrobe.").clicked(),
            Action::Ask(Question::PartOfShapes),
        );
        cx.ask_if(
            ui.small_button("Turn into code…").clicked(),
            Action::Ask(Question::ShapesAsCode),
        );
    });
    if let Some(last) = last {
        ui.separator();
        let mut selected = Vec::from_iter(shapes.iter_mut().filter(|it| is_selected(it)));
        settings(ui, last, &mut selected);
        place(ui, draft, last, &mut selected, cx);
    }
    cx.ask_if(shapes != old, Action::EditShapes(shapes));
}

fn list(ui: &mut Ui, shapes: &mut [Shape], cx: &mut Context) {
    let (selected, height) =
        (&cx.view.selected_shapes, SHOWN_ROWS * (ROW_POINTS + ui.spacing().item_spacing.y));
    let area = egui::ScrollArea::vertical()
        .id_salt("shapes")
        .max_height(height)
        .min_scrolled_height(height);
    area.auto_shrink(false).stick_to_bottom(true).show_rows(
        ui,
        ROW_POINTS,
        shapes.len(),
        |ui, rows| {
            for shape in &mut shapes[rows] {
                ui.horizontal(|ui| {
                    ui.set_height(ROW_POINTS);
                    let (name, mut is_shown) = (one_line(&label(&shape.name)), !shape.is_hidden);
                    let shown = ui.checkbox(&mut is_shown, "").on_hover_text("Show or hide it.");
                    describe(&shown, Role::CheckBox, format!("Show {name}"));
                    shape.is_hidden = !is_shown;
                    let row = ui
                        .add(Button::selectable(selected.contains(&shape.name), &*name).truncate());
                    describe(&row, Role::Button, format!("Select {name}"));
                    let about = format!(
                        "{}s, on {}",
                        <&str>::from(shape.does),
                        place_label(&shape.on).to_lowercase()
                    );
                    ui.add(
                        Label::new(RichText::new(one_line(&about)).size(12.0).color(theme::DIM))
                            .truncate(),
                    );
                    let adds = ui.input(|it| it.modifiers.shift || it.modifiers.command);
                    if row.clicked() {
                        cx.ask(Action::select_shape(selected, &shape.name, adds));
                    }
                });
            }
        },
    );
}

fn list_buttons(
    ui: &mut Ui,
    shapes: &mut Vec<Shape>,
    is_selected: impl Fn(&Shape) -> bool,
    last: Option<&Shape>,
    cx: &mut Context,
) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        let name = last.map(|shape| shape.name.clone()).unwrap_or_default();
        cx.ask_if(ui.small_button("Rename…").clicked(), Action::Ask(Question::RenameShape(name)));
        if ui.small_button("Copy").clicked() {
            // A copy lies a little aside, so that it can be seen.
            let copy = |it: &Shape| {
                Shape {
                    at_m: it.at_m + glam::Vec3::X * 0.5 * last.map_or(0.0, Shape::reach_m),
                    ..it.clone()
                }
                .rounded()
            };
            cx.ask(Action::AddShapes(
                shapes.iter().filter(|it| is_selected(it)).map(copy).collect(),
            ));
        }
        if ui.small_button("Delete").clicked() {
            shapes.retain(|shape| !is_selected(shape));
        }
        let hint = "Shapes apply in order, so a cut or paint affects only those above it.";
        for (text, is_down) in [("Up", false), ("Down", true)] {
            if ui.small_button(text).on_hover_text(hint).clicked() {
                let pairs = (1..shapes.len()).map(|at| {
                    if is_down { (shapes.len() - at - 1, shapes.len() - at) } else { (at, at - 1) }
                });
                for (from, to) in Vec::from_iter(pairs) {
                    if is_selected(&shapes[from]) && !is_selected(&shapes[to]) {
                        shapes.swap(from, to);
                    }
                }
            }
        }
    });
}

/// Shows the settings of `last`. A change is made to all that are `selected`.
fn settings(ui: &mut Ui, last: &Shape, selected: &mut [&mut Shape]) {
    let mut change = |is_asked: bool, change: &dyn Fn(&mut Shape)| {
        for shape in selected.iter_mut().filter(|it| is_asked && it.kind != ShapeKind::Picture) {
            change(shape);
            shape.color = shape.color.or((shape.does == ShapeEffect::Paint).then_some(FIRST_COLOR));
        }
    };
    let mut mirrors = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &does in ShapeEffect::VARIANTS.iter().filter(|_| last.kind != ShapeKind::Picture) {
            let button = ui.selectable_label(last.does == does, label(does.into()));
            change(button.clicked(), &|shape| shape.does = does);
        }
        ui.add_space(8.0);
        let mut is_mirrored = last.is_mirrored;
        let mirror = ui
            .checkbox(&mut is_mirrored, "Mirror")
            .on_hover_text("Give it a twin on the figure's other side.");
        mirrors = mirror.changed().then_some(is_mirrored);
    });
    if last.kind != ShapeKind::Picture {
        ui.horizontal(|ui| {
            let mut has_color = last.color.is_some();
            let own = ui.add_enabled(
                last.does != ShapeEffect::Paint,
                egui::Checkbox::new(&mut has_color, "Own colour"),
            );
            let own = own.on_hover_text("Without one, it takes the figure's paint.");
            change(own.changed(), &|shape| {
                shape.color = has_color.then(|| shape.color.unwrap_or(FIRST_COLOR))
            });
            ui.menu_button(format!("Pattern: {} ▾", <&str>::from(last.pattern)), |ui| {
                for &pattern in ShapePattern::VARIANTS {
                    change(
                        ui.selectable_label(last.pattern == pattern, label(pattern.into()))
                            .clicked(),
                        &|shape| {
                            if shape.pattern == ShapePattern::Plain {
                                shape.spacing_m = (0.4 * shape.reach_m() * 1e4).ceil() / 1e4;
                            }
                            shape.pattern = pattern;
                        },
                    );
                }
            });
        });
    }
    selected.iter_mut().for_each(|shape| shape.is_mirrored = mirrors.unwrap_or(shape.is_mirrored));
}

/// Shows the menu of what the selected shapes move with. They stay where they are.
fn place(ui: &mut Ui, draft: &Draft, last: &Shape, selected: &mut [&mut Shape], cx: &Context) {
    ui.horizontal(|ui| {
        ui.label("Moves with");
        let Some(on) = place_menu::show(ui, draft, &last.on, cx) else { return };
        let layout = cx.pictures.layout(SubjectId::Now).unwrap_or_default();
        for shape in selected {
            let placed = layout.shapes.iter().find(|it| it.shape.name == shape.name);
            **shape = match placed.zip(layout.shape_place(&on)) {
                Some((placed, place)) => placed.moved_to(shape, &on, place),
                None => Shape { on: on.clone(), bone_m: None, ..shape.clone() },
            };
        }
    });
}
