//! Outlines the figure as it is at the keys before and after the playhead.

use std::sync::Arc;

use egui::{Color32, Rect, TextureHandle};
use glam::{IVec2, UVec2, Vec2};

use super::tool::ToolPane;
use crate::knob::Value;
use crate::knob::keyed_clip::{ClipKey, KeyedClip};
use crate::picture::{Picture, Pixel};
use crate::render::{Quality, Shot};
use crate::studio::context::Context;
use crate::studio::jobs::pictures::PictureSlot;
use crate::studio::pages::figure::clip_at_playhead::ClipAtPlayhead;
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::{canvas, theme};
use crate::view::Pass;

/// The longer side of a ghost's picture.
const GHOST_PX: f32 = 448.0;
const SIDES: [(&str, Color32); 2] =
    [("Ghost of the key before", theme::LINE), ("Ghost of the key after", theme::GOOD)];

/// For each side, the silhouette that was last drawn, and the texture that was made of it.
#[derive(Default)]
pub struct Ghosts([Option<(Arc<Picture>, TextureHandle)>; 2]);

impl Ghosts {
    pub fn show(&mut self, pane: &ToolPane, playing: &ClipAtPlayhead, cx: &mut Context) {
        let (overlay, draft, [before, after]) =
            (&pane.overlay, &pane.subject.draft, playing.neighbours());
        let Some(clip_knob) = draft.figure.clip_knob_index() else { return };
        for (side, index) in [before, after.filter(|_| after != before)].into_iter().enumerate() {
            let Some(key) = index.map(|index| &playing.clip.keys[index]) else { continue };
            // A clip of that key alone stays the same while another key is posed, and so is drawn once.
            let keys = vec![ClipKey { at_s: 0.0, ..key.clone() }];
            let still =
                KeyedClip { keys, ..KeyedClip::new(String::new(), playing.clip.over.clone()) };
            let factor = (GHOST_PX / pane.shot.size_px.max_element() as f32).min(1.0);
            let shot = Shot {
                camera: pane.shot.camera.scaled(factor),
                size_px: (pane.shot.size_px.as_vec2() * factor).as_uvec2().max(UVec2::ONE),
                phase: playing.phase_at(key.at_s),
                pass: Pass::Silhouette,
                quality: Quality::OneSample,
                ground: None,
                ..pane.shot
            };
            let (ghost, slot) =
                (draft.with(clip_knob, Value::Clip(still.into())), PictureSlot::Ghost(side));
            let drawn = cx.pictures.picture(pane.subject.id, slot, &ghost, &shot);
            let Some(drawn) = drawn.filter(|drawn| drawn.shot == shot) else { continue };
            let (name, color) = SIDES[side];
            self.0[side].take_if(|(known, _)| !Arc::ptr_eq(known, &drawn.picture));
            let (_, texture) = self.0[side].get_or_insert_with(|| {
                let texture =
                    canvas::smooth_texture(overlay.ui, name, &outlined(&drawn.picture, color));
                (drawn.picture.clone(), texture)
            });
            let rect = Rect::from_min_max(
                overlay.point_at(Vec2::ZERO),
                overlay.point_at(shot.size_px.as_vec2() / factor),
            );
            overlay.painter().image(texture.id(), rect, canvas::WHOLE_TEXTURE, Color32::WHITE);
            let response =
                overlay.ui.interact(rect, overlay.ui.scope_id().with(name), egui::Sense::hover());
            describe(&response, egui::Role::Image, name);
        }
    }
}

/// Returns a silhouette as a faint fill with a stronger edge.
fn outlined(silhouette: &Picture, color: Color32) -> Picture {
    let is_covered =
        |at: IVec2| silhouette.area().index_of(at).is_some() && silhouette.at(at).is_covered();
    Picture::from_fn(silhouette.size_px(), |at| {
        let around = (-1..=1).flat_map(|y| (-1..=1).map(move |x| at + IVec2::new(x, y)));
        let alpha = [0, 30, 80, 150, 190, 190, 170, 110, 60, 26]
            [around.filter(|&it| is_covered(it)).count()];
        Pixel { color: theme::rgb(color), alpha }
    })
}
