//! Writes keyed clips into the folder.

use std::path::{Path, PathBuf};

use super::{WorkbenchFolder, WritePurpose, WriteReport, check_new_name};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::draft::{Figure, FileOrigin};
use crate::knob::keyed_clip::KeyedClip;
use crate::limits;
use crate::text::TextFile;

impl WorkbenchFolder {
    /// Returns the file of the clip `name` for `owner`, which is `figure` or one that it extends. That is
    /// the file that has it now, or else `clips/NAME.ron`, or if that is another's, `clips/OWNER/NAME.ron`.
    pub fn clip_path(&self, figure: &Figure, owner: &str, name: &str) -> PathBuf {
        let known = figure.clips.get(name).filter(|it| it.stored.origin == FileOrigin::Folder);
        let known = known.filter(|it| it.figure == owner).map(|it| &it.stored.file.label);
        let mut paths = self.clip_paths().into_iter().map(|(_, path)| path);
        paths.find(|path| Some(&Place::from_path(path).file) == known).unwrap_or_else(|| {
            let usual = self.ron_path("clips", name);
            let is_taken = usual.symlink_metadata().is_ok();
            if is_taken { self.ron_path(&format!("clips/{owner}"), name) } else { usual }
        })
    }

    /// Returns the figure that a new clip should be for, so that all of a family can play it. That is the
    /// furthest of those that `figure` extends which has the knobs and the option that the clip needs.
    #[cfg(feature = "window")]
    pub fn clip_owner(&self, figure: &Figure, clip: &KeyedClip) -> String {
        let suits = |it: &Figure| {
            let options = it.clip_knob_index().map(|index| it.knobs[index].coded_options());
            options.is_some_and(|all| clip.over.iter().all(|over| all.contains(over)))
                && clip.tracks().iter().all(|track| crate::knob::find(&it.knobs, track).is_some())
        };
        let known =
            figure.clips.get(&clip.name).filter(|it| it.stored.origin == FileOrigin::Folder);
        let mut names = known.map(|it| &it.figure).into_iter().chain(figure.lineage.iter().rev());
        names
            .find(|name| self.figure(name).is_ok_and(|it| suits(&it)))
            .unwrap_or(&figure.name)
            .clone()
    }

    /// Writes all of the clips or none, and returns their paths. A file that is replaced keeps its
    /// comments, and gets a backup.
    pub fn write_clips(
        &self,
        figure: &Figure,
        owner: &str,
        clips: &[KeyedClip],
    ) -> Fallible<(Vec<PathBuf>, WriteReport)> {
        let mut files = Vec::new();
        for clip in clips {
            check_new_name(&clip.name)?;
            let (path, mut text) =
                (self.clip_path(figure, owner, &clip.name), clip.to_ron(Some(owner)));
            if text.len() as u64 > limits::TEXT_BYTES {
                let (name, most) = (&clip.name, limits::TEXT_BYTES >> 20);
                let message = format!("The clip `{name}` would take over {most} MiB. Shorten it.");
                return Err(Diagnostic::error(message));
            }
            if path.is_file() {
                let earlier = TextFile::read(&path, limits::TEXT_BYTES)?;
                earlier.check_rewritable()?;
                text = crate::ron_comments::carry_over(&earlier.text, &text);
            }
            files.push((path, text));
        }
        let set =
            Vec::from_iter(files.iter().map(|(path, text)| (Path::new(path), text.as_bytes())));
        let report = self.writer().write(&set, &[], WritePurpose::CommandSave)?;
        Ok((files.into_iter().map(|(path, _)| path).collect(), report))
    }
}
