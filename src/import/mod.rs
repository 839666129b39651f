//! Turns the animations in a glTF, FBX or BVH file into keyed clips for a figure.
//!
//! 1. `gltf`, `fbx` and `bvh` each read a file into a `source`: a tree of nodes, and animations of them.
//! 2. `names` says which part of a body a name stands for, and `matching` uses that and the two hierarchies
//!    to find each of the figure's bones a *partner* among the nodes.
//! 3. `retarget` poses the figure's skeleton as the partners are in each frame, `grounding` makes up
//!    for their other proportions, and `keys` makes a clip of
//!    those frames.

mod bvh;
mod fbx;
mod gltf;
mod grounding;
mod keys;
mod matching;
mod names;
mod retarget;
mod source;

use std::path::Path;

use crate::diagnostic::{Diagnostic, Fallible, Place, suggestion};
use crate::draft::Draft;
use crate::knob::keyed_clip::KeyedClip;
use crate::knob::{Value, name};
use crate::limits;
use crate::render::Renderer;
use crate::rig::{Poser, Skeleton};
use crate::session::unused_name;
use retarget::Retargeter;
pub use source::AnimationFile;

#[cfg(feature = "window")]
pub const EXTENSIONS: [&str; 4] = ["glb", "gltf", "fbx", "bvh"];

/// A file of animations that has been matched to a figure.
#[derive(Clone)]
pub struct ClipImport {
    pub file: AnimationFile,
    /// The figure in the pose that the clips will play over, and its skeleton there.
    draft: Draft,
    pub skeleton: Skeleton,
    /// For each bone, the index of its partner among the file's nodes.
    pub partners: Vec<Option<usize>>,
}

impl AnimationFile {
    pub fn read(path: &Path) -> Fallible<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let read = match extension.to_str() {
            Some("glb" | "gltf") => gltf::read,
            Some("fbx") => fbx::read,
            Some("bvh") => bvh::read,
            _ => {
                let advice =
                    "Clips are imported from a file whose name ends in .glb, .gltf, .fbx or .bvh.";
                return Err(Place::from_path(path).error(advice));
            }
        };
        let bytes = crate::text::read_bytes(path, limits::IMPORT_BYTES)?;
        read(path, &bytes).map_err(|error| error.or_at(&Place::from_path(path)))
    }
}

impl ClipImport {
    /// Matches `file` to the figure of `draft`, which should wear nothing and have its defaults.
    pub fn new(renderer: &mut Renderer, file: AnimationFile, draft: &Draft) -> Fallible<Self> {
        let figure = &draft.figure;
        let no_bones = || {
            figure.place().error(format!("`{}` has no bones, so it can play no clip.", figure.name))
        };
        let (index, settings) = (figure.clip_knob_index().ok_or_else(no_bones)?, &figure.settings);
        let options = draft.knob(index).0.coded_options();
        let is_bind =
            |option: &&String| settings.clips.bind.iter().any(|it| name::same(it, option));
        let in_option = |option: Option<&String>| {
            let clip = KeyedClip::new(String::new(), option.cloned());
            draft.with(index, Value::Clip(clip.into()))
        };
        // A figure with arms is matched with them spread, and any other as it stands.
        let mut draft = in_option(options.first());
        let mut skeleton = renderer.lay_out(&draft, 0.0)?.base_skeleton();
        if Poser::new(&skeleton, &settings.posing).hinged().any(|limb| !limb.is_leg) {
            draft = in_option(options.iter().find(is_bind).or(options.first()));
            skeleton = renderer.lay_out(&draft, 0.0)?.base_skeleton();
        }
        if !skeleton.has_bones() {
            return Err(no_bones());
        }
        Ok(Self::matched(file, draft, skeleton))
    }

    /// `skeleton` is that of `draft`, and has bones.
    pub fn matched(file: AnimationFile, draft: Draft, skeleton: Skeleton) -> Self {
        let partners =
            matching::partners(&file, &Poser::new(&skeleton, &draft.figure.settings.posing));
        Self { file, draft, skeleton, partners }
    }

    /// Returns the indexes of the bones that a clip can turn.
    pub fn posable_bones(&self) -> impl Iterator<Item = usize> {
        let (bones, posing) = (&self.skeleton.bones, &self.draft.figure.settings.posing);
        (1..bones.len()).filter(move |&bone| posing.limit(&bones[bone].name).is_some())
    }

    /// Returns the names of those that have no partner.
    pub fn unmatched(&self) -> Vec<&str> {
        let lone = self.posable_bones().filter(|&bone| self.partners[bone].is_none());
        lone.map(|bone| self.skeleton.bones[bone].name.as_str()).collect()
    }

    /// Gives `bone` the node called `node` as its partner, or none if that is empty.
    pub fn set_partner(&mut self, bone: &str, node: &str) -> Fallible<()> {
        let bones = self.skeleton.bones.iter().map(|it| it.name.as_str());
        let bone = position_of(bone, bones, "The figure has no bone")?;
        let nodes = self.file.nodes.iter().map(|it| it.name.as_str());
        let node =
            (!node.trim().is_empty()).then(|| position_of(node, nodes, "The file has no bone"));
        self.partners[bone] = node.transpose()?;
        Ok(())
    }

    /// Returns the index of the animation that a user calls `typed`.
    pub fn find_animation(&self, typed: &str) -> Fallible<usize> {
        let mut own = self.clip_names().into_iter();
        let names = self.file.animations.iter().map(|it| it.name.as_str());
        let by_clip = own.position(|name| name::same(&name, typed));
        by_clip.map_or_else(|| position_of(typed, names, "The file has no animation"), Ok)
    }

    /// Returns the name of each animation's clip. One that the figure has already, such as `idle`, is put
    /// after the file's name, so that no session changes.
    pub fn clip_names(&self) -> Vec<String> {
        let figure = &self.draft.figure;
        let coded = figure.clip_knob_index().map_or(&[][..], |it| figure.knobs[it].coded_options());
        let built_in = figure
            .clips
            .iter()
            .filter(|(_, it)| it.stored.origin == crate::draft::FileOrigin::BuiltIn);
        let taken = Vec::from_iter(coded.iter().chain(built_in.map(|(name, _)| name)));
        let mut names: Vec<String> = Vec::new();
        for own in &self.file.animations {
            let mut wanted = names::clip_name(&own.name).unwrap_or_else(|| self.file.stem.clone());
            if taken.iter().any(|it| name::same(it, &wanted))
                || crate::workbench::check_new_name(&wanted).is_err()
            {
                wanted = format!("{}_{wanted}", self.file.stem);
            }
            names.push(unused_name(&wanted, "_", |name| names.iter().any(|it| it == name)));
        }
        names
    }

    /// Makes a clip of each of these animations.
    pub fn clips(&self, animations: &[usize], progress: &dyn Fn(f32)) -> Fallible<Vec<KeyedClip>> {
        let place = &self.file.place;
        let frames =
            animations.iter().map(|&it| self.file.frame_count(it)).collect::<Fallible<Vec<_>>>()?;
        if animations.len() > limits::CLIPS || frames.iter().sum::<usize>() > limits::IMPORT_FRAMES
        {
            let (clips, frames) = (limits::CLIPS, limits::IMPORT_FRAMES);
            return Err(place.error(format!(
                "One import takes {clips} clips, with {frames} frames in all. Choose fewer."
            )));
        }
        let poser = Poser::new(&self.skeleton, &self.draft.figure.settings.posing);
        let retargeter =
            Retargeter::new(&self.file, &poser, &self.partners).map_err(|it| it.or_at(place))?;
        let names = self.clip_names();
        let over = self.draft.keyed_clip().and_then(|clip| clip.over.clone());
        let clip = |(done, &animation): (usize, &usize)| {
            progress(done as f32 / animations.len() as f32);
            let motion = retargeter.motion(&self.file.frames(animation)?);
            let empty = KeyedClip::new(names[animation].clone(), over.clone());
            keys::keyed(empty, &poser, &motion, self.file.animations[animation].length_s)
                .map_err(|it| it.or_at(place))
        };
        animations.iter().enumerate().map(clip).collect()
    }
}

/// `lacking` starts the sentence of the error.
fn position_of<'a>(
    typed: &str,
    names: impl Iterator<Item = &'a str> + Clone,
    lacking: &str,
) -> Fallible<usize> {
    let exact = names.clone().position(|name| name == typed);
    exact.or_else(|| names.clone().position(|name| name::same(name, typed))).ok_or_else(|| {
        let (hint, some) = (suggestion(typed, names.clone()), Vec::from_iter(names.take(100)));
        let hint = if hint.is_empty() { format!(" It has {}.", some.join(", ")) } else { hint };
        Diagnostic::error(format!("{lacking} `{typed}`.{hint}"))
    })
}
