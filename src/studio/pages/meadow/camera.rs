//! The meadow's camera. A zoom glides about the pointer, and then settles on a whole level.
//! Each level shows twice the width of the one below it.

use egui::{Key, Response, Ui};
use glam::DVec2;

use crate::limits;
use crate::meadow::{LevelWindow, px_per_m};
use crate::view::{MeadowSettings, PixelBox};

const WHEEL_POINTS_PER_LEVEL: f64 = 90.0;
/// A gesture is over after this long without a move.
const PAUSE_S: f64 = 0.16;
/// A gesture that zooms by more than this fraction of a level settles at least one level away.
const MIN_GESTURE: f64 = 0.12;
const LEVELS_PER_SECOND: f64 = 7.0;

#[derive(Default)]
pub struct MeadowCamera {
    zoom: Option<ZoomGesture>,
}

struct ZoomGesture {
    /// The level that is shown, which may have a fraction.
    now: f64,
    from: f64,
    /// The whole level to settle on, once that is known.
    to: Option<f64>,
    /// The point that stays still, from the screen's middle.
    anchor_px: DVec2,
    /// egui's time at the gesture's last move.
    moved_s: f64,
}

pub struct MeadowView {
    /// The part of the meadow that is in view.
    pub window: LevelWindow,
    /// Where on the screen the window's picture goes.
    pub place: PixelBox,
    pub screen_px_per_m: f64,
}

impl MeadowCamera {
    /// Pans and zooms `meadow` by this frame's input, and returns what is then in view.
    pub fn update(
        &mut self,
        ui: &Ui,
        response: &Response,
        screen: PixelBox,
        meadow: &mut MeadowSettings,
    ) -> MeadowView {
        let to_px = |points: egui::Vec2| {
            DVec2::new(points.x.into(), points.y.into()) * f64::from(ui.pixels_per_point())
        };
        let scale = |level: f64, factor: u32| px_per_m(0) * f64::from(factor) / level.exp2();
        let before = self.zoom.as_ref().map_or(meadow.level.into(), |zoom| zoom.now);
        let pointer_px = response.hover_pos().map(|at| to_px(at - response.rect.center()));
        let level = self.advance_zoom(response, before, pointer_px);
        let [old_scale, new_scale] =
            [before, level].map(|level| scale(level, meadow.magnification));
        let anchor_px = self.zoom.as_ref().map_or(DVec2::ZERO, |zoom| zoom.anchor_px);
        let dragged_px = to_px(response.drag_delta());
        let moved_m = anchor_px / old_scale - anchor_px / new_scale - dragged_px / new_scale;
        let reach_m = DVec2::splat(limits::MEADOW_REACH_M);
        meadow.at_m = (meadow.at_m + moved_m).clamp(-reach_m, reach_m);
        meadow.level = level.round() as u32;
        self.zoom.take_if(|zoom| zoom.to == Some(zoom.now));

        // At rest this is the magnification, and so a whole number.
        let stretch = new_scale / px_per_m(meadow.level);
        let size_px = (screen.size_px().as_dvec2() / stretch).ceil().as_uvec2() + 4;
        let window = LevelWindow::centred_on(meadow.at_m, meadow.level, size_px);
        let corner_px = (screen.min + screen.max).as_dvec2() / 2.0
            + window.area.min.as_dvec2() * stretch
            - meadow.at_m * new_scale;
        let shown_px = (size_px.as_dvec2() * stretch).round().as_uvec2();
        let place = PixelBox::at(corner_px.round().as_ivec2(), shown_px);
        MeadowView { window, place, screen_px_per_m: new_scale }
    }

    /// Moves the zoom on from `level` by this frame's input, and returns the level to show.
    fn advance_zoom(&mut self, response: &Response, level: f64, pointer_px: Option<DVec2>) -> f64 {
        // These calls lock egui's context, so they would deadlock inside the closure of `input`.
        let (is_typing, is_double) = (response.ctx.text_edit_focused(), response.double_clicked());
        let (now_s, frame_s, glide, steps) = response.ctx.input(|input| {
            let wheel = f64::from(input.smooth_scroll_delta.y) / WHEEL_POINTS_PER_LEVEL;
            let glide = pointer_px.map_or(0.0, |_| wheel + f64::from(input.zoom_delta()).log2());
            let presses = |key| input.num_presses(key) as f64;
            let keyed = presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus);
            let keyed = if is_typing || input.modifiers.command { 0.0 } else { keyed };
            let clicked = f64::from(is_double) * if input.modifiers.shift { -1.0 } else { 1.0 };
            (input.time, f64::from(input.stable_dt), glide, keyed + clicked)
        });
        let within = |level: f64| level.clamp(0.0, limits::MEADOW_LEVEL.into());
        if glide != 0.0 || steps != 0.0 {
            let (from, to) = self.zoom.as_ref().map_or((level, None), |zoom| (zoom.from, zoom.to));
            let to = (steps != 0.0).then(|| within(to.unwrap_or(level.round()) - steps));
            let (now, anchor_px) = (within(level - glide), pointer_px.unwrap_or_default());
            self.zoom = Some(ZoomGesture { now, from, to, anchor_px, moved_s: now_s });
        }
        let Some(zoom) = &mut self.zoom else { return level };
        let gesture = zoom.now - zoom.from;
        if zoom.to.is_none() && now_s - zoom.moved_s > PAUSE_S {
            let steps =
                if gesture.abs() > MIN_GESTURE { gesture.abs().round().max(1.0) } else { 0.0 };
            zoom.to = Some(within((zoom.from + steps.copysign(gesture)).round()));
        }
        if let Some(to) = zoom.to {
            let reach = LEVELS_PER_SECOND * frame_s.max(0.01);
            zoom.now = to.clamp(zoom.now - reach, zoom.now + reach);
        }
        response.ctx.request_repaint();
        zoom.now
    }
}
