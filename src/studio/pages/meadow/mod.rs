//! The meadow's page. The window only composes what is there, and the loader has the rest painted.

mod controls;
mod lens;

use std::sync::Arc;

use egui::{Align2, FontId, Sense, Stroke, Ui};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::meadow::{Cast, Ground, Terrain, Window};
use crate::pixel::Inking;
use crate::studio::context::Context;
use crate::studio::jobs::MeadowLoader;
use crate::studio::widgets::canvas::{Plate, pixels_of};
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::theme;
use crate::view::Light;
use crate::workbench::Subject;
use lens::Lens;

#[derive(Default)]
pub struct MeadowPage {
    /// It lasts while the page is shown.
    loader: Option<MeadowLoader>,
    ground: Option<(String, Fallible<Ground>)>,
    company: Option<Company>,
    lens: Lens,
    shown: Option<Shown>,
}

struct Company {
    names: Vec<String>,
    subjects: Vec<Subject>,
    warnings: Vec<Diagnostic>,
}

struct Shown {
    of: (Window, Light, u64),
    was_fading: bool,
    plate: Arc<Plate>,
    animals: usize,
}

impl MeadowPage {
    pub fn reload(&mut self) {
        (self.ground, self.company) = (None, None);
    }

    pub fn leave(&mut self) {
        (self.loader, self.shown, self.company) = (None, None, None);
    }

    pub fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        let unread = self
            .loader
            .as_ref()
            .and(self.ground.as_ref())
            .and_then(|(_, ground)| ground.clone().err());
        let missed = self.company.iter().flat_map(|company| company.warnings.clone());
        unread.into_iter().chain(missed).chain(self.loader.iter().flat_map(MeadowLoader::problems))
    }

    /// How many chunks and how many sprites have been painted, once there is nothing left to paint.
    pub fn tally(&self) -> Option<[usize; 2]> {
        self.loader.as_ref().and_then(MeadowLoader::tally)
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        controls::show(ui, cx);
        let document = cx.document;
        let mut settings = document.session().settings.clone();
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let screen = pixels_of(ui, rect);
        let view = self.lens.steer(ui, &response, screen, &mut settings.meadow);
        let meadow = &settings.meadow;
        self.ground.take_if(|(name, _)| *name != meadow.ground);
        let (_, ground) = self.ground.get_or_insert_with(|| {
            (meadow.ground.clone(), Ground::load(&document.workbench, &meadow.ground))
        });
        let terrain = ground.clone().ok().map(|ground| Terrain {
            ground,
            seed: meadow.seed,
            season: meadow.season,
        });
        self.company.take_if(|company| company.names != meadow.company);
        let company = self.company.get_or_insert_with(|| {
            let (subjects, warnings) = document.workbench.company(&meadow.company);
            Company { names: meadow.company.clone(), subjects, warnings }
        });
        let drafts = cx
            .view
            .working_draft(document)
            .into_iter()
            .chain(company.subjects.iter().map(|subject| subject.draft.clone()));
        let inking = Inking { phase: 0.0, ..Inking::of(&settings, &Default::default()) };
        let cast = Cast { drafts: drafts.collect(), shares: Vec::new(), inking };
        let loader = self.loader.get_or_insert_default();
        loader.advance(cx.jobs, terrain, view.window, &cast, meadow);

        if let Some(scenery) = loader.scenery() {
            let (of, is_fading) = (
                (view.window, settings.light, loader.version()),
                scenery.land.is_fading(view.window),
            );
            if self.shown.as_ref().is_none_or(|shown| shown.of != of || shown.was_fading) {
                let animals =
                    scenery.standing(view.window, &|role| loader.stamp(role, view.window.level));
                let plate =
                    Plate::new(scenery.picture(view.window, &animals, settings.light, true));
                self.shown = Some(Shown {
                    of,
                    was_fading: is_fading,
                    plate,
                    animals: animals.iter().filter(|animal| animal.is_in(view.window)).count(),
                });
            }
            if is_fading {
                ui.ctx().request_repaint();
            }
        }
        let words = match &self.shown {
            Some(shown) => {
                cx.canvas.paint(ui, shown.plate.clone(), view.place, screen);
                format!("level {} · {} animals in view", view.window.level, shown.animals)
            }
            None => "Growing the meadow…".into(),
        };
        scale_bar(ui, rect, view.screen_px_per_m, &words);
        describe(&response, egui::Role::Canvas, format!("Meadow, {words}"));
        cx.change_settings(settings);
    }
}

/// A round length, of 1, 2 or 5 and some noughts.
fn scale_bar(ui: &Ui, rect: egui::Rect, px_per_m: f64, words: &str) {
    let points_per_m = px_per_m / f64::from(ui.pixels_per_point());
    let decade_m = 10f64.powf((160.0 / points_per_m).log10().floor());
    let length_m = [5.0, 2.0, 1.0]
        .map(|step| step * decade_m)
        .into_iter()
        .find(|length_m| length_m * points_per_m <= 160.0)
        .unwrap_or(decade_m);
    let label = if length_m >= 1000.0 {
        format!("{} km", length_m / 1000.0)
    } else {
        format!("{length_m} m")
    };
    let galley = ui.painter().layout_no_wrap(
        format!("{label} · {words}"),
        FontId::proportional(12.5),
        theme::TEXT,
    );
    let length = (length_m * points_per_m) as f32;
    let card = Align2::LEFT_BOTTOM.anchor_size(
        rect.left_bottom() + egui::vec2(12.0, -12.0),
        egui::vec2(length + galley.size().x + 30.0, 26.0),
    );
    let (painter, start, stroke) = (
        ui.painter_at(rect),
        card.left_center() + egui::vec2(10.0, 0.0),
        Stroke::new(2.0, theme::TEXT),
    );
    painter.rect_filled(card, 4.0, theme::WINDOW);
    painter.hline(start.x..=start.x + length, start.y, stroke);
    for x in [start.x, start.x + length] {
        painter.vline(x, start.y - 4.0..=start.y + 4.0, stroke);
    }
    painter.galley(start + egui::vec2(length + 10.0, -galley.size().y / 2.0), galley, theme::TEXT);
}
