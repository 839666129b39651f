//! Tests that a grab moves what the artist holds, and no further than the pointer.

use glam::{IVec2, UVec2, Vec2, vec2};

use super::{Grab, GrabMap};
use crate::board::Look;
use crate::draft::Draft;
use crate::draft::changes::knob_changes;
use crate::gpu::InProcess;
use crate::picture::Picture;
use crate::render::{Method, Quality, Renderer, Shot};
use crate::view::{Camera, Pass};
use crate::workbench::WorkbenchFolder;

/// A built-in subject, seen as `render --size 800x800` shows it.
struct GrabbedView {
    renderer: Renderer,
    draft: Draft,
    shot: Shot,
    map: GrabMap,
}

impl GrabbedView {
    fn new(name: &str, values: &[(&str, &str)], yaw_deg: f32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut subject = WorkbenchFolder::locate(Some(folder.path()), None).subject(name).unwrap();
        values.iter().for_each(|(knob, value)| subject.set(knob, value).unwrap());
        subject.session.settings.view.yaw_deg = Some(yaw_deg);
        let (mut renderer, draft) = (Renderer::new(InProcess::default()), subject.draft);
        let look = Look::new(&subject.session.settings, &draft.figure);
        let measure = renderer.measure(&draft, Method::Live, look.phase).unwrap().product;
        let size_px = UVec2::splat(800);
        let shot = look.shot(Camera::fitted(&measure, look.angles, size_px), size_px);
        let map = GrabMap::measure(&mut renderer, &draft, &shot, measure.framed_bounds()).unwrap();
        Self { renderer, draft, shot, map }
    }

    /// Returns the draft after a drag, which advances a pixel at a time as a hand does.
    fn dragged(&self, at_px: Vec2, by_px: Vec2) -> Draft {
        let mut grab = Grab::new(self.map.point_at(at_px, &[].into()).unwrap(), 16.0);
        let steps = by_px.length() as u32;
        let drafts = (1..=steps).map(|step| grab.drag(by_px * step as f32 / steps as f32));
        drafts.fold(self.draft.clone(), |_, draft| draft)
    }

    fn after(&mut self, at_px: Vec2, by_px: Vec2) -> Picture {
        let shot = Shot {
            quality: Quality::Interactive,
            pass: Pass::Silhouette,
            ground: None,
            ..self.shot
        };
        self.renderer.draw(&self.dragged(at_px, by_px), Method::Live, &shot).unwrap().product
    }
}

/// Returns the first clear row below the middle of an elk's flank, or above it if `step` is -1.
fn edge_row(picture: &Picture, x: i32, step: i32) -> i32 {
    let mut rows = (0..).map(|count| 500 + step * count);
    rows.find(|&y| !picture.at(IVec2::new(x, y)).is_covered()).unwrap()
}

#[test]
fn an_elks_outline_goes_down_as_far_as_the_pointer_wherever_its_flank_is_held() {
    let values = [("chest_depth", "1.13"), ("body_width", "1.21"), ("leg_length", "0.91")];
    let mut elk = GrabbedView::new("elk-bull", &values, 90.0);
    let before = elk.after(vec2(300.0, 530.0), Vec2::ZERO);
    for at_px in [[300, 450], [300, 490], [300, 510], [300, 580], [240, 510], [360, 520]] {
        let after = elk.after(IVec2::from(at_px).as_vec2(), vec2(0.0, 29.0));
        let drop_px = |x, step| edge_row(&after, x, step) - edge_row(&before, x, step);
        let drops_px = (220..410).flat_map(|x| [drop_px(x, -1), drop_px(x, 1)]);
        let deepest_px = drops_px.max().unwrap();
        assert!((24..=36).contains(&deepest_px), "{deepest_px} px from {at_px:?}");
    }
}

#[test]
fn an_orc_whose_fist_is_pulled_up_keeps_his_size_and_his_head() {
    let orc = GrabbedView::new("orc-warrior", &[], 25.0);
    for fist_px in [vec2(190.0, 362.0), vec2(200.0, 375.0), vec2(210.0, 375.0)] {
        for aside_px in [-20.0, -10.0, 0.0, 10.0] {
            let changes = knob_changes(&orc.draft, &orc.dragged(fist_px, vec2(aside_px, -40.0)));
            let changed = Vec::from_iter(changes.iter().map(|change| change.target.to_string()));
            let is_unwanted =
                |name: &String| ["stature", "head_size", "skull_dome"].contains(&&**name);
            assert!(
                !changed.iter().any(is_unwanted),
                "{changed:?} from {fist_px}, {aside_px} aside"
            );
        }
    }
    let raised = orc.dragged(vec2(210.0, 375.0), vec2(-20.0, -40.0));
    assert_eq!(knob_changes(&orc.draft, &raised)[0].target.to_string(), "right_arm_raise");
}
