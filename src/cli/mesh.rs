//! The `export mesh` command.

use serde_json::{Value as Json, json};

use super::args::SharedFlag::{Background, Distances, Light, Pass, Phase, Pitch, Yaw};
use super::output::{decimal, distance_m};
use super::{args, invocation::Invocation};
use crate::diagnostic::Fallible;
use crate::export::MeshExport;
use crate::mesh::{ClipPlayback, Mesh};

impl Invocation<'_> {
    pub fn export_mesh(&mut self, flags: &args::MeshArgs) -> Fallible<()> {
        let mut subject = self.subject(&flags.subject)?;
        flags.apply(&mut subject.session.settings)?;
        let mut used = Vec::from_iter((!subject.session.settings.mesh.skin).then_some(Phase));
        used.extend(flags.sheet.iter().flat_map(|_| [Yaw, Pitch, Light, Distances, Background]));
        let is_grey = subject.session.settings.board.pass == crate::view::Pass::Grey;
        used.extend((flags.sheet.is_some() && is_grey).then_some(Pass));
        self.output.warn(args::unused_warnings(flags.board.given(), &used, "a mesh"));
        let request = MeshExport { subject: &subject, proof_path: flags.sheet.as_deref() };
        let made = self.export(request, &flags.output)?;
        self.describe_mesh(&made.mesh);
        let cell =
            |(at, iou)| json!({ "distance_m": distance_m(at), "silhouette_iou": decimal(iou) });
        let cells = made.proof.map(|proof| Json::from_iter(proof.overlaps.into_iter().map(cell)));
        self.output.key("cells", cells);
        Ok(())
    }

    fn describe_mesh(&mut self, mesh: &Mesh) {
        self.output.line(mesh.summary());
        mesh.skin_summary().into_iter().for_each(|line| self.output.line(line));
        mesh.level_summaries().for_each(|line| self.output.line(line));
        let levels = mesh.levels.iter().filter_map(|level| {
            Some(json!({ "triangles": level.triangles, "from_m": decimal(level.from_m?) }))
        });
        self.output.key("lods", levels.collect::<Json>());
        self.output.key("height_m", decimal(mesh.height_m()));
        let bones = mesh.armature.iter().flat_map(|armature| &armature.bind.bones);
        self.output.key("bones", bones.map(|bone| bone.name.clone()).collect::<Json>());
        let clips = mesh.armature.iter().flat_map(|it| it.clips.iter().zip(&it.clip_errors));
        let clips = clips.map(|(clip, error)| {
            json!({
                "name": clip.name(),
                "loops": clip.playback == ClipPlayback::Looping,
                "length_s": decimal(clip.length_s),
                "speed_m_per_s": decimal(clip.speed_m_per_s),
                "mean_distance_m": decimal(error.mean_m),
                "p98_distance_m": decimal(error.p98_m),
                "folded": error.folded,
            })
        });
        self.output.key("clips", clips.collect::<Json>());
        self.output
            .key("meshes", mesh.pieces.iter().map(|piece| piece.name.clone()).collect::<Json>());
        self.output.key("triangles", mesh.triangles());
        self.output.key("vertices", mesh.vertices());
        self.output.key("max_distance_m", decimal(mesh.accuracy.largest_m));
        self.output.key("mean_distance_m", decimal(mesh.accuracy.mean_m));
        let lost_share = mesh.accuracy.loss.as_ref().map_or(0.0, |loss| loss.share);
        self.output.key("lost_share", decimal(lost_share));
        self.output.key("symmetric", mesh.is_symmetric);
        let morphs = mesh.morphs.iter();
        let morphs =
            morphs.map(|it| json!({ "name": it.name, "distance_m": decimal(it.distance_m) }));
        self.output.key("morphs", morphs.collect::<Json>());
        let layout = mesh.uv_layout();
        self.output.key("texture_px", layout.map(|layout| layout.side_px));
        self.output.key("uv_islands", layout.map(|layout| layout.islands));
        self.output.key("uv_coverage", layout.map(|layout| decimal(layout.covered_share)));
    }
}
