//! The command `import clips`.

use serde_json::{Value as Json, json};

use super::args::{Assignment, ImportArgs};
use super::invocation::{Invocation, blame_flag};
use super::output::decimal;
use super::progress::with_progress;
use crate::diagnostic::Fallible;
use crate::import::{AnimationFile, ClipImport};

impl Invocation<'_> {
    pub fn import_clips(&mut self, flags: &ImportArgs) -> Fallible<()> {
        let (file, workbench) = (AnimationFile::read(&flags.file)?, self.workbench(None));
        let figure = workbench.subject(&flags.figure)?.session.figure;
        let draft = workbench.figure_subject(&figure)?.draft.piece(0);
        let mut import = ClipImport::new(self.renderer, file, &draft)?;
        for Assignment { name, typed } in &flags.map {
            import.set_partner(name, typed).map_err(blame_flag(format!("--map {name}={typed}")))?;
        }
        let mut chosen: Vec<usize> = match &flags.clips[..] {
            [] => (0..import.file.animations.len()).collect(),
            names => {
                names.iter().map(|name| import.find_animation(name)).collect::<Fallible<_>>()?
            }
        };
        chosen.sort_unstable();
        chosen.dedup();
        let clips = with_progress("Importing", |progress| import.clips(&chosen, progress))?;
        let unmatched = import.unmatched();
        if !unmatched.is_empty() {
            self.output.warn([import.file.place.warning(format!(
                "These bones found no partner, and move with their parents: {}. To give one a partner, \
                 add --map {}=NAME.",
                unmatched.join(", "),
                unmatched[0]
            ))]);
        }
        self.output.stop_if_strict()?;
        let (paths, report) = workbench.write_clips(&draft.figure, &figure, &clips)?;
        paths.iter().for_each(|path| self.output.line(format!("Wrote {}", path.display())));
        self.show_report(report);

        let partner = |(bone, node): (&crate::rig::Bone, &Option<usize>)| {
            Some((bone.name.clone(), json!(import.file.nodes[(*node)?].name)))
        };
        let map = import.skeleton.bones.iter().zip(&import.partners).filter_map(partner);
        let facts = clips.iter().map(|clip| {
            let (length_s, travel) = (clip.length_s.map(decimal), decimal(clip.travel_legs.length()));
            json!({ "name": clip.name, "length_s": length_s, "loops": clip.loops, "travel": travel })
        });
        self.output.key("files", &paths);
        self.output.key("clips", facts.collect::<Json>());
        self.output.key("map", map.collect::<serde_json::Map<_, _>>());
        self.output.key("unmatched", unmatched);
        Ok(())
    }
}
