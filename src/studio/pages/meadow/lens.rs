//! Zoom and pan. A zoom glides about the pointer, and then settles on a level.

use egui::{Key, Response, Ui};
use glam::{DVec2, IVec2};

use crate::limits;
use crate::meadow::{Window, px_per_m};
use crate::view::{MeadowSettings, PixelBox};

const WHEEL_POINTS_A_LEVEL: f64 = 90.0;
/// A gesture is over after this long without a move.
const PAUSE_S: f64 = 0.16;
/// A gesture of more than this many levels, over its whole length, always takes a step.
const LEAST_GESTURE: f64 = 0.12;
const LEVELS_A_SECOND: f64 = 7.0;

#[derive(Default)]
pub struct Lens {
    zoom: Option<Zoom>,
}

struct Zoom {
    /// Levels, with fractions.
    now: f64,
    from: f64,
    to: Option<f64>,
    /// The point that stays still, from the screen's middle.
    anchor_px: DVec2,
    moved_s: f64,
}

pub struct View {
    pub window: Window,
    /// Where on the screen the window's picture goes.
    pub place: PixelBox,
    pub screen_px_per_m: f64,
}

impl Lens {
    pub fn steer(
        &mut self,
        ui: &Ui,
        response: &Response,
        screen: PixelBox,
        meadow: &mut MeadowSettings,
    ) -> View {
        let to_px = |points: egui::Vec2| {
            DVec2::new(points.x.into(), points.y.into()) * f64::from(ui.pixels_per_point())
        };
        let scale = |level: f64, times: u32| px_per_m(0) * f64::from(times) / level.exp2();
        let before = self.zoom.as_ref().map_or(meadow.level.into(), |zoom| zoom.now);
        let pointer_px = response.hover_pos().map(|at| to_px(at - response.rect.center()));
        let level = self.zoom_on(ui, response, before, pointer_px);
        let [was, is] = [before, level].map(|level| scale(level, meadow.magnification));
        let anchor_px = self.zoom.as_ref().map_or(DVec2::ZERO, |zoom| zoom.anchor_px);
        let moved_m = anchor_px / was - anchor_px / is - to_px(response.drag_delta()) / is;
        meadow.at_m = (meadow.at_m + moved_m)
            .clamp(DVec2::splat(-limits::MEADOW_REACH_M), DVec2::splat(limits::MEADOW_REACH_M));
        meadow.level = level.round() as u32;
        self.zoom.take_if(|zoom| zoom.to == Some(zoom.now));

        // At rest this is the magnification, and so a whole number.
        let times = is / px_per_m(meadow.level);
        let size_px = (screen.size_px().as_dvec2() / times).ceil().as_uvec2() + 4;
        let window = Window::about(meadow.at_m, meadow.level, size_px);
        let corner_px = (screen.min + screen.max).as_dvec2() / 2.0
            + window.area.min.as_dvec2() * times
            - meadow.at_m * is;
        let min: IVec2 = corner_px.round().as_ivec2();
        View {
            window,
            place: PixelBox::at(min, (size_px.as_dvec2() * times).round().as_uvec2()),
            screen_px_per_m: is,
        }
    }

    /// The level to show now.
    fn zoom_on(
        &mut self,
        ui: &Ui,
        response: &Response,
        level: f64,
        pointer_px: Option<DVec2>,
    ) -> f64 {
        // Both of these lock egui's context, as `input` does, so inside it they would wait for ever.
        let (is_typing, is_double_click) =
            (ui.ctx().text_edit_focused(), response.double_clicked());
        let (now_s, gone_s, glide, steps) = ui.input(|input| {
            let glide = f64::from(input.smooth_scroll_delta.y) / WHEEL_POINTS_A_LEVEL
                + f64::from(input.zoom_delta()).log2();
            let presses = |key| {
                if is_typing || input.modifiers.command {
                    0.0
                } else {
                    input.num_presses(key) as f64
                }
            };
            let clicked =
                f64::from(is_double_click) * if input.modifiers.shift { -1.0 } else { 1.0 };
            let steps = presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus) + clicked;
            (
                input.time,
                f64::from(input.stable_dt),
                if pointer_px.is_some() { glide } else { 0.0 },
                steps,
            )
        });
        let within = |level: f64| level.clamp(0.0, limits::MEADOW_LEVEL.into());
        if glide != 0.0 || steps != 0.0 {
            let zoom = self.zoom.get_or_insert(Zoom {
                now: level,
                from: level,
                to: None,
                anchor_px: DVec2::ZERO,
                moved_s: now_s,
            });
            zoom.to = (steps != 0.0).then(|| within(zoom.to.unwrap_or(level.round()) - steps));
            (zoom.now, zoom.anchor_px, zoom.moved_s) =
                (within(level - glide), pointer_px.unwrap_or_default(), now_s);
        }
        let Some(zoom) = &mut self.zoom else { return level };
        let gesture = zoom.now - zoom.from;
        if zoom.to.is_none() && now_s - zoom.moved_s > PAUSE_S {
            let steps =
                if gesture.abs() > LEAST_GESTURE { gesture.abs().round().max(1.0) } else { 0.0 };
            zoom.to = Some(within((zoom.from + steps.copysign(gesture)).round()));
        }
        if let Some(to) = zoom.to {
            let reach = LEVELS_A_SECOND * gone_s.max(0.01);
            zoom.now = to.clamp(zoom.now - reach, zoom.now + reach);
        }
        ui.ctx().request_repaint();
        zoom.now
    }
}
