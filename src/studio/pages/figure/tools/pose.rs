//! The Pose tool, with which the user drags a hand, a foot, the head or the hips, or turns one bone by its
//! rings. Each gesture sets the clip's key at the playhead, and adds one there if need be.

use egui::{Align2, CursorIcon, Key, PointerButton, Pos2, Rect, Ui};

use super::ghosts::Ghosts;
use super::handles::turned_rad;
use super::pose_handles::{PoseTarget, PoseTargets};
use super::tool::{ToolOutput, ToolPane, ViewportTool};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::knob::Values;
use crate::knob::keyed_clip::ClipKey;
use crate::knob::pose::Pose;
use crate::rig::{HandPosing, RigLayout, Skeleton};
use crate::studio::context::Context;
use crate::studio::model::{Action, Document, ToolPanel, ToolSwitch};
use crate::studio::pages::figure::Scene;
use crate::studio::pages::figure::clip_at_playhead::ClipAtPlayhead;
use crate::studio::widgets::theme;

const SWITCH: ToolSwitch = ToolSwitch {
    label: "Pose and animate the figure",
    button: Some("Pose"),
    key: Some(Key::J),
    heeds_locks: false,
    panel: Some(ToolPanel::Timeline),
};
const TOOLBAR_POINTS: f32 = 46.0;

#[derive(Default)]
pub struct PoseTool {
    /// The name of the bone whose rings are shown.
    selected: Option<String>,
    /// Whether a limb's twin follows it.
    is_mirrored: bool,
    hides_ghosts: bool,
    ghosts: Ghosts,
    /// The bones as the rig made them for the last picture.
    base: Option<Skeleton>,
    drag: Option<PoseDrag>,
}

/// A drag, with all that it started from.
struct PoseDrag {
    target: PoseTarget,
    from: Pos2,
    base: Skeleton,
    playing: ClipAtPlayhead,
    values: Values,
}

impl ViewportTool for PoseTool {
    fn switch(&self) -> Option<&'static ToolSwitch> {
        Some(&SWITCH)
    }

    fn help(&self, _: &egui::Context) -> Option<[String; 2]> {
        Some(["J, and drag a dot", "Pose the figure; click a dot for its rings"].map(Into::into))
    }

    fn check(&self, document: &Document) -> Fallible<()> {
        let knob = document.figure().and_then(|figure| figure.clip_knob_index());
        knob.map(drop)
            .ok_or_else(|| Diagnostic::error("This figure has no bones, so it cannot be posed."))
    }

    fn cancel(&mut self, cx: &mut Context) -> bool {
        self.drag.take().map(|drag| cx.ask(Action::SetValues(drag.values))).is_some()
            || self.selected.take().is_some()
    }

    fn pointer(&mut self, pane: &ToolPane, output: &mut ToolOutput, cx: &mut Context) {
        let (overlay, response) = (&pane.overlay, pane.response);
        self.base = pane.layout.map(RigLayout::base_skeleton).filter(|it| it.bones.len() > 1);
        let (Some(playing), Some(base)) = (ClipAtPlayhead::new(pane.scene, cx), self.base.clone())
        else {
            return;
        };
        if cx.view.is_playing {
            return overlay.hint("Pause to pose the figure", theme::DIM);
        }
        if !self.hides_ghosts {
            self.ghosts.show(pane, &playing, cx);
        }
        let settings = playing.draft.figure.settings.posing.clone();
        let posing = HandPosing::new(&base, &settings, &playing.key().pose);
        let targets = PoseTargets::new(
            overlay,
            &posing,
            self.selected.as_ref().and_then(|name| base.find(name)),
        );
        let (origin, modifiers) = overlay.ui.input(|it| (it.pointer.press_origin(), it.modifiers));
        if let Some(from) = origin
            .filter(|_| response.drag_started_by(PointerButton::Primary) && modifiers.is_none())
        {
            let values = cx.document.session().values.clone();
            self.drag = targets.at(from).map(|target| PoseDrag {
                target,
                from,
                base: base.clone(),
                playing,
                values,
            });
        }
        let pointed =
            pane.hover_pos().filter(|_| !response.dragged()).and_then(|at| targets.at(at));
        if response.clicked() {
            self.selected = pointed.map(|target| base.bones[target.bone()].name.clone());
        }
        targets.show(self.drag.as_ref().map(|drag| drag.target).or(pointed));
        if let Some((drag, to)) = self.drag.as_ref().zip(response.interact_pointer_pos()) {
            drag.follow(pane, to, self.is_mirrored, cx);
            overlay.ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        } else if pointed.is_some() {
            overlay.ui.ctx().set_cursor_icon(CursorIcon::Grab);
        } else if !response.dragged() {
            overlay.hint("Drag a dot to pose. Click one to turn it by rings.", theme::GRAB);
        }
        output.takes_drag |= self.drag.is_some();
        output.takes_clicks |= pointed.is_some();
        self.drag.take_if(|_| !response.dragged());
    }

    fn toolbar(&mut self, ui: &Ui, viewport: Rect, scene: &Scene, cx: &mut Context) -> f32 {
        let (Some(playing), Some(base)) = (ClipAtPlayhead::new(scene, cx), self.base.clone())
        else {
            return 0.0;
        };
        let area =
            egui::Area::new(egui::Id::unique("posing")).pivot(Align2::LEFT_BOTTOM).fade_in(false);
        area.fixed_pos(viewport.shrink(8.0).left_bottom()).show(ui.ctx(), |ui| {
            theme::card().show(ui, |ui| ui.horizontal(|ui| self.buttons(ui, &playing, &base, cx)))
        });
        TOOLBAR_POINTS
    }
}

impl PoseTool {
    fn buttons(
        &mut self,
        ui: &mut Ui,
        playing: &ClipAtPlayhead,
        base: &Skeleton,
        cx: &mut Context,
    ) {
        let mut key = playing.key();
        ui.toggle_value(&mut self.is_mirrored, "Mirror")
            .on_hover_text("Each arm and leg does as its twin does.");
        if ui.button("Flip").on_hover_text("Swap the pose's left and right.").clicked() {
            let posing = HandPosing::new(base, &playing.draft.figure.settings.posing, &key.pose);
            playing.set_key(
                ClipKey { pose: posing.poser.pose_of(&posing.flipped()), ..key.clone() },
                cx,
            );
        }
        let reset =
            egui::Button::new(if self.selected.is_some() { "Reset bone" } else { "Reset pose" });
        if ui.add_enabled(!key.pose.is_empty(), reset).clicked() {
            match &self.selected {
                Some(bone) => {
                    key.pose.turns_deg.remove(bone);
                    key.pose.moves_legs.entry(bone.clone()).and_modify(|it| *it = glam::Vec3::ZERO);
                }
                None => key.pose = Pose::default(),
            }
            playing.set_key(key, cx);
        }
        let ghosts = ui.selectable_label(!self.hides_ghosts, "Ghosts");
        self.hides_ghosts ^= ghosts
            .on_hover_text("Outline the key before in blue, and the key after in green.")
            .clicked();
    }
}

impl PoseDrag {
    fn follow(&self, pane: &ToolPane, to: Pos2, is_mirrored: bool, cx: &mut Context) {
        let (overlay, key, mut playing) = (&pane.overlay, self.playing.key(), self.playing.clone());
        let settings = &self.playing.draft.figure.settings.posing;
        let posing = HandPosing::new(&self.base, settings, &key.pose);
        let moved_m = |point_m| overlay.dragged_m(point_m, self.from, to);
        let mut posed = match self.target {
            PoseTarget::Handle(handle) => {
                posing.dragged(handle, moved_m(handle.point_m(&posing.start)))
            }
            PoseTarget::Joint(bone) => {
                posing.aimed(bone, moved_m(posing.start.bones[bone].tip_m()))
            }
            PoseTarget::Ring { bone, axis, per_rad, .. } => {
                posing.turned(bone, axis, turned_rad(per_rad, to - self.from))
            }
        };
        if is_mirrored {
            posed = posing.with_twin_alike(posed, self.target.bone());
        }
        // This key pins the feet, so the others must say where theirs are.
        for other in playing.clip.keys.iter_mut().filter(|it| !it.pose.is_empty()) {
            if self.playing.clip.keys.iter().all(|it| it.pose.moves_legs.is_empty()) {
                other.pose = posing.poser.pose_of(&posing.poser.posed(&other.pose));
            }
        }
        playing.set_key(ClipKey { pose: posing.poser.pose_of(&posed), ..key }, cx);
    }
}
