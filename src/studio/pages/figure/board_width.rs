//! How wide the board starts. That depends on the figure as it was opened and on the window, and on
//! nothing that the artist does with it, so the viewport holds still.

use egui::Ui;

use super::Scene;
use super::board::{Captions, need_of, rooms_for};
use super::packing::{self, FACE_SHARES, Need, Room};
use super::tabs::HEAD_POINTS;
use crate::board::Stage;
use crate::view::{BoardSettings, View};

/// Of the room beside the knobs.
pub const USUAL_SHARE: f32 = 0.47;
const WIDEST_SHARE: f32 = 0.65;

#[derive(Default)]
pub struct BoardWidth {
    /// The figure's name, and the cells of a comparison of it in its own view.
    cells: Option<(String, Vec<Need>)>,
}

impl BoardWidth {
    /// The least at which a comparison, or else the figure alone, shows its far cells whole.
    pub fn needed(&mut self, ui: &Ui, scene: Option<&Scene>, room: egui::Vec2) -> Option<f32> {
        if let Some(Scene { lead, .. }) = scene {
            let (figure, board) = (&lead.draft.figure, BoardSettings::default());
            self.cells.take_if(|(name, _)| *name != figure.name);
            self.cells.get_or_insert_with(|| {
                let stages = Stage::all(&lead.measure, View::default().angles(figure), &board);
                let need = |row, (column, stage)| need_of(stage, &board, row, column);
                let of_side = |row| stages.iter().enumerate().map(move |each| need(row, each));
                (figure.name.clone(), (0..2).flat_map(of_side).collect())
            });
        }
        let (_, needs) = self.cells.as_ref()?;
        let fitting = |needs: &[Need], captions: Captions, least_crop_share: glam::Vec2| {
            let widths = (0..).map(|step| USUAL_SHARE * room.x + 20.0 * step as f32);
            widths.take_while(|width| *width < WIDEST_SHARE * room.x).find(|width| {
                // A little is kept in hand, for the knobs to change the figure by.
                let rooms = rooms_for(ui, captions, egui::vec2(0.97 * width, room.y - HEAD_POINTS));
                let rooms = rooms.map(|room| Room { least_crop_share, ..room });
                rooms.into_iter().any(|room| packing::pack(needs, room, 1).is_some())
            })
        };
        [(&needs[..], Captions::Compared), (&needs[..needs.len() / 2], Captions::Plain)]
            .into_iter()
            .find_map(|(needs, captions)| {
                FACE_SHARES.into_iter().find_map(|share| fitting(needs, captions, share))
            })
    }
}
