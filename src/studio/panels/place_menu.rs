//! The menu of the places where a figure can wear a part.

use egui::Ui;

use crate::draft::Draft;
use crate::draft::outfit::ROOT;
use crate::knob::name::place_label;
use crate::studio::context::Context;
use crate::studio::model::SubjectId;
use crate::studio::widgets::controls::{long_menu, section};

pub struct WearingPlace {
    pub name: String,
    /// The heading that it is listed under.
    section: &'static str,
}

/// Returns the places of the figure as it was last drawn. Of two that read alike, as the socket
/// `head` and the bone `Head` do, only the first is listed, since a socket is made for wearing.
pub fn places(draft: &Draft, cx: &Context) -> Vec<WearingPlace> {
    let layout = cx.pictures.layout(SubjectId::Now).unwrap_or_default();
    let hands = draft.figure.settings.hands.iter().map(|hand| &*hand.socket);
    let sockets = hands.chain(layout.skeleton.sockets.iter().map(|socket| &*socket.name));
    let own_bones = layout.skeleton.bones.iter().skip(1).filter(|bone| !bone.is_worn);
    let bones = [ROOT].into_iter().chain(own_bones.map(|bone| &*bone.name));
    let landmarks = layout.landmarks_m.iter().filter(|(_, at_m)| at_m.is_finite());
    let all = (sockets.map(|name| ("Sockets", name)))
        .chain(bones.map(|name| ("Bones", name)))
        .chain(landmarks.map(|(name, _)| ("Landmarks", &**name)));
    let mut listed = std::collections::HashSet::new();
    all.filter(|(_, name)| !name.contains('[') && listed.insert(place_label(name)))
        .map(|(section, name)| WearingPlace { name: name.into(), section })
        .collect()
}

/// Shows a button that names the `current` place. Returns the place that is chosen from its menu.
pub fn show(ui: &mut Ui, draft: &Draft, current: &str, cx: &Context) -> Option<String> {
    let (current, mut chosen) = (place_label(current), None);
    ui.menu_button(format!("{current} ▾"), |ui| {
        long_menu(ui, |ui| {
            for group in places(draft, cx).chunk_by(|a, b| a.section == b.section) {
                section(ui, group[0].section);
                for place in group {
                    let label = place_label(&place.name);
                    if ui.selectable_label(label == current, label).clicked() {
                        chosen = Some(place.name.clone());
                    }
                }
            }
        })
    });
    chosen
}
