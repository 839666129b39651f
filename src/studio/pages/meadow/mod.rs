//! The Meadow page: a herd of the present figure, as sprites in a landscape that zooms like a map.
//!
//! The *ground* is the shader that paints the landscape, and the *company* is the other sessions
//! whose figures join the herd.
//!
//! `MeadowLoader` has the ground and the animals painted in the background. In each frame the page
//! tells it what is in view, and composes one picture of whatever has arrived.

mod camera;
mod controls;

use std::sync::Arc;

use egui::{Align2, FontId, Sense, Stroke, Ui};

use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::meadow::{Ground, HerdMembers, LevelWindow, Terrain};
use crate::pixel::SpriteOptions;
use crate::studio::context::Context;
use crate::studio::jobs::MeadowLoader;
use crate::studio::model::Action;
use crate::studio::widgets::canvas::{CanvasImage, pixels_of};
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::theme;
use crate::view::{Backdrop, Light};
use crate::workbench::LoadedSubject;
use camera::MeadowCamera;

#[derive(Default)]
pub struct MeadowPage {
    /// The loader lasts only while the page is shown.
    loader: Option<MeadowLoader>,
    ground: Option<(String, Fallible<Ground>)>,
    company: Option<LoadedCompany>,
    camera: MeadowCamera,
    shown: Option<MeadowPicture>,
}

struct LoadedCompany {
    names: Vec<String>,
    subjects: Vec<LoadedSubject>,
    warnings: Vec<Diagnostic>,
}

struct MeadowPicture {
    /// What was in view, the light, and the loader's version when the picture was composed.
    key: (LevelWindow, Light, u64),
    was_fading: bool,
    image: Arc<CanvasImage>,
    animals: usize,
}

impl MeadowPage {
    /// Forgets the ground and the company, so that their files are read again.
    pub fn invalidate(&mut self) {
        (self.ground, self.company) = (None, None);
    }

    pub fn leave(&mut self) {
        (self.loader, self.shown, self.company) = (None, None, None);
    }

    pub fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        let ground = self.loader.as_ref().and(self.ground.as_ref());
        let unread = ground.and_then(|(_, ground)| ground.clone().err());
        let missed = self.company.iter().flat_map(|company| company.warnings.clone());
        unread.into_iter().chain(missed).chain(self.loader.iter().flat_map(MeadowLoader::problems))
    }

    /// Returns how many chunks and sprites have been painted, once there is nothing left to paint.
    #[cfg(feature = "under-test")]
    pub fn painted_counts(&self) -> Option<[usize; 2]> {
        self.loader.as_ref().and_then(MeadowLoader::tally)
    }

    /// Returns the ground that is in view, with no animals.
    fn ground_as_backdrop(&self, light: Light) -> Option<Backdrop> {
        let (window, ..) = self.shown.as_ref()?.key;
        let picture = self.loader.as_ref()?.scene()?.picture(window, &[], light, false);
        picture
            .to_png()
            .and_then(|png| Backdrop::new("meadow.png".into(), png))
            .or_log("lend the ground")
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        if controls::show(ui, cx) {
            let ground = self.ground_as_backdrop(cx.document.session().settings.light);
            cx.actions.extend(ground.map(Action::AddBackdrop));
        }
        let document = cx.document;
        let mut settings = document.session().settings.clone();
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let screen = pixels_of(ui, rect);
        let view = self.camera.update(ui, &response, screen, &mut settings.meadow);
        let meadow = &settings.meadow;
        self.ground.take_if(|(name, _)| *name != meadow.ground);
        let (_, ground) = self.ground.get_or_insert_with(|| {
            (meadow.ground.clone(), Ground::load(&document.workbench, &meadow.ground))
        });
        let (seed, season) = (meadow.seed, meadow.season);
        let terrain = ground.clone().ok().map(|ground| Terrain { ground, seed, season });
        self.company.take_if(|company| company.names != meadow.company);
        let company = self.company.get_or_insert_with(|| {
            let (subjects, warnings) = document.workbench.load_company(&meadow.company);
            LoadedCompany { names: meadow.company.clone(), subjects, warnings }
        });
        let others = company.subjects.iter().map(|subject| subject.draft.clone());
        let drafts = cx.view.working_draft(document).into_iter().chain(others);
        let sprite_options = SpriteOptions {
            phase: 0.0,
            ..SpriteOptions::from_settings(&settings, &Default::default())
        };
        let members = HerdMembers { drafts: drafts.collect(), shares: Vec::new(), sprite_options };
        let loader = self.loader.get_or_insert_default();
        loader.advance(cx.jobs, terrain, view.window, &members, meadow);

        if let Some(scene) = loader.scene() {
            let (window, light) = (view.window, settings.light);
            let (key, is_fading) =
                ((window, light, loader.version()), scene.land.is_fading(window));
            if self.shown.as_ref().is_none_or(|shown| shown.key != key || shown.was_fading) {
                let animals =
                    scene.place_animals(window, &|role| loader.sprite(role, window.level));
                let image = CanvasImage::new(scene.picture(window, &animals, light, true));
                let animals = animals.iter().filter(|animal| animal.is_in(window)).count();
                self.shown = Some(MeadowPicture { key, was_fading: is_fading, image, animals });
            }
            if is_fading {
                ui.ctx().request_repaint();
            }
        }
        let words = match &self.shown {
            Some(shown) => {
                cx.canvas.paint(ui, shown.image.clone(), view.place, screen);
                format!("zoom level {} · {} animals in view", view.window.level, shown.animals)
            }
            None => "Growing the meadow…".into(),
        };
        scale_bar(ui, rect, view.screen_px_per_m, &words);
        describe(&response, egui::Role::Canvas, format!("Meadow, {words}"));
        cx.change_settings(settings);
    }
}

/// Draws a scale bar with `words` beside it. Its length is 1, 2 or 5 times a power of ten metres,
/// and the longest such that fits in 160 points.
fn scale_bar(ui: &Ui, rect: egui::Rect, px_per_m: f64, words: &str) {
    let points_per_m = px_per_m / f64::from(ui.pixels_per_point());
    let decade_m = 10f64.powf((160.0 / points_per_m).log10().floor());
    let lengths_m = [5.0, 2.0].map(|step| step * decade_m);
    let length_m = lengths_m.into_iter().find(|it| it * points_per_m <= 160.0).unwrap_or(decade_m);
    let (number, unit) =
        if length_m >= 1000.0 { (length_m / 1000.0, "km") } else { (length_m, "m") };
    let (painter, text) = (ui.painter_at(rect), format!("{number} {unit} · {words}"));
    let galley = painter.layout_no_wrap(text, FontId::proportional(12.5), theme::TEXT);
    let length = (length_m * points_per_m) as f32;
    let size = egui::vec2(length + galley.size().x + 30.0, 26.0);
    let card = Align2::LEFT_BOTTOM.anchor_size(rect.shrink(12.0).left_bottom(), size);
    let (start, stroke) =
        (card.left_center() + egui::vec2(10.0, 0.0), Stroke::new(2.0, theme::TEXT));
    painter.rect_filled(card, 4.0, theme::WINDOW);
    painter.hline(start.x..=start.x + length, start.y, stroke);
    for x in [start.x, start.x + length] {
        painter.vline(x, start.y - 4.0..=start.y + 4.0, stroke);
    }
    painter.galley(start + egui::vec2(length + 10.0, -galley.size().y / 2.0), galley, theme::TEXT);
}
