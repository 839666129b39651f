//! Gives a figure the keyed clips that are for it, or for a figure that it extends, as further options of
//! its clip knob.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::figure::FigureClip;
use super::{Figure, FigureFile, FigureFiles};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::knob::keyed_clip::KeyedClip;
use crate::knob::{self, Knob, KnobKind, Value, name};

/// A clip, and the name of the figure that it is for.
type ParsedClip = Fallible<(Arc<KeyedClip>, String)>;

/// The files that have been parsed, by their labels. A family's clips are read again for each of its sessions.
static PARSED: Mutex<Option<HashMap<String, (FigureFile, ParsedClip)>>> = Mutex::new(None);
const MOST_PARSED: usize = 2048;

fn parsed(name: &str, stored: &FigureFile) -> ParsedClip {
    let mut known = PARSED.lock().unwrap_or_else(PoisonError::into_inner);
    let known = known.get_or_insert_default();
    if let Some((_, clip)) = known.get(&stored.file.label).filter(|(file, _)| file == stored) {
        return clip.clone();
    }
    let no_figure = || stored.file.whole().error("This lacks `figure`. Add `figure: \"NAME\"`.");
    let clip = KeyedClip::parse(&stored.file, Some(name))
        .and_then(|(clip, figure)| Ok((clip.into(), figure.ok_or_else(no_figure)?)));
    if known.len() >= MOST_PARSED {
        known.clear();
    }
    known.insert(stored.file.label.clone(), (stored.clone(), clip.clone()));
    clip
}

impl Figure {
    pub(super) fn add_clips(&mut self, files: &impl FigureFiles) {
        if self.clip_knob().is_none() && self.settings.worn.as_ref().is_none_or(|it| it.rider) {
            self.add_clip_knob();
        }
        let Some(index) = self.clip_knob_index() else { return };
        let mut found = Vec::new();
        for (written, stored) in files.clip_files() {
            let name = name::clean(&written);
            let own = stored.and_then(|stored| {
                let (clip, figure) = parsed(&name, &stored)?;
                let rank = self.lineage.iter().position(|it| *it == figure);
                rank.map_or(Ok(()), |_| self.check_clip(index, &clip, &stored))?;
                Ok(rank.map(|rank| (rank, FigureClip { clip, figure, stored })))
            });
            match own {
                Ok(own) => found.extend(own),
                Err(error) => self.refused_clips.push((name, error)),
            }
        }
        // Of two clips with one name, the one for the nearer figure wins, and then the earlier one.
        found.sort_by_key(|(rank, _)| *rank);
        let knob = &mut self.knobs[index];
        let KnobKind::Choice { options } = &mut knob.kind else { return };
        let mut added = Vec::new();
        for (_, own) in found {
            let name = &own.clip.name;
            let known =
                options.iter().chain(&added).find(|option| name::same(option, name)).cloned();
            added.extend(known.is_none().then(|| name.clone()));
            self.clips.entry(known.unwrap_or_else(|| name.clone())).or_insert(own);
        }
        added.sort();
        knob.added_options += added.len();
        options.extend(added);
    }

    /// Gives a figure that has bones, and no knob that chooses a clip, one whose only option is its name.
    fn add_clip_knob(&mut self) {
        let mentions = |word: &str| {
            let lines = self.sources.values().flat_map(|stored| stored.file.text.lines());
            let mut code = lines.filter_map(|line| line.split("//").next());
            code.any(|line| {
                line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it == word)
            })
        };
        let is_free = |name: &&str| knob::find(&self.knobs, name).is_none() && !mentions(name);
        if !mentions("mq_bone") {
            return;
        }
        let Some(name) = ["pose", "clip", "keyed_clip"].into_iter().find(is_free) else { return };
        let (options, default) = (vec![self.name.clone()], Value::Text(self.name.clone()));
        let knob = Knob::new(name.into(), KnobKind::Choice { options }, default, self.place());
        let (group, help) =
            ("Pose".into(), "The figure's own animation, or a clip from `clips/`.".into());
        self.knobs.push(Knob {
            group,
            help,
            is_by_hand: true,
            added_options: 1,
            follows_default: true,
            ..knob
        });
        self.settings.clips.knob = Some(name.into());
    }

    /// Checks the option that a clip plays over, and the knobs that it sets.
    fn check_clip(&self, clip_knob: usize, clip: &KeyedClip, stored: &FigureFile) -> Fallible<()> {
        let refuse =
            |word: &str, cause: String| Err::<(), Diagnostic>(stored.place_of(word).error(cause));
        let options = self.knobs[clip_knob].coded_options();
        if let Some(over) = clip.over.as_ref().filter(|_| !options.is_empty())
            && !options.iter().any(|option| name::same(option, over))
        {
            let all = options.join(", ");
            return refuse(
                over,
                format!("A clip can play over one of these, and not `{over}`: {all}."),
            );
        }
        for track in clip.tracks() {
            match knob::find(&self.knobs, track).map(|index| &self.knobs[index].kind) {
                Some(KnobKind::Number { .. }) => {}
                Some(_) => {
                    return refuse(
                        track,
                        format!("A clip sets only numbers, and `{track}` is none."),
                    );
                }
                None => return refuse(track, knob::no_such_knob(&self.knobs, track)),
            }
        }
        Ok(())
    }
}
