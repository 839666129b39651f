//! `export mesh`.

use serde_json::{Value as Json, json};

use super::args::Flag::{Background, Distances, Light, Phase, Pitch, Yaw};
use super::output::decimal;
use super::pictures::distance_m;
use super::{args, invocation::Invocation};
use crate::board::proof::proof;
use crate::diagnostic::Fallible;
use crate::mesh::{Mesh, Playing};
use crate::workbench::Subject;

impl Invocation<'_> {
    pub fn export_mesh(&mut self, flags: &args::ExportMesh) -> Fallible<()> {
        let subject = self.subject(&flags.subject)?;
        let (name, Subject { draft, mut session, .. }) = (subject.caption(), subject);
        let settings = &mut session.settings;
        flags.board.apply(settings)?;
        settings.mesh.triangles = flags.triangles.unwrap_or(settings.mesh.triangles);
        settings.mesh.texture_px = flags.texture.or(settings.mesh.texture_px);
        settings.mesh.skin |= flags.skin || !flags.clips.is_empty();
        for (given, own) in
            [(&flags.clips, &mut settings.mesh.clips), (&flags.morphs, &mut settings.mesh.morphs)]
        {
            if !given.is_empty() {
                own.clone_from(given);
            }
        }
        let mut used = Vec::from_iter(
            flags.sheet.iter().flat_map(|_| [Yaw, Pitch, Light, Distances, Background]),
        );
        used.extend((!settings.mesh.skin).then_some(Phase));
        self.output.warn(args::unused(flags.board.given(), &used, "a mesh"));
        let mesh =
            Mesh::of(&mut self.renderer, &draft, settings.view.phase, &settings.mesh, &|_| {})?;
        let mut files = vec![(flags.output.clone(), mesh.to_glb()?)];
        let mut cells = None;
        if let Some(path) = &flags.sheet {
            let proof = proof(&mut self.renderer, &mesh, &name, settings)?;
            files.push((path.clone(), proof.picture.to_png()?));
            let cell = |&(scale, overlap)| json!({ "distance_m": distance_m(scale), "silhouette_iou": decimal(overlap) });
            cells = Some(proof.overlaps.iter().map(cell).collect::<Json>());
        }
        self.write_all(&files)?;
        self.output.line(mesh.summary());
        mesh.skin_summary().into_iter().for_each(|line| self.output.line(line));
        self.output.key("height_m", decimal(mesh.height_m()));
        let bones = mesh.armature.iter().flat_map(|armature| &armature.bind.bones);
        self.output.key("bones", bones.map(|bone| bone.name.clone()).collect::<Json>());
        let clips = mesh.armature.iter().flat_map(|it| it.clips.iter().zip(&it.likenesses));
        let clips = clips.map(|(clip, likeness)| {
            json!({
                "name": clip.name(),
                "loops": clip.playing == Playing::Looping,
                "length_s": decimal(clip.length_s),
                "speed_m_per_s": decimal(clip.speed_m_per_s),
                "mean_distance_m": decimal(likeness.mean_m),
                "p98_distance_m": decimal(likeness.p98_m),
                "folded": likeness.folded,
            })
        });
        self.output.key("clips", clips.collect::<Json>());
        self.output.key("meshes", mesh.pieces().map(|piece| piece.name.clone()).collect::<Json>());
        self.output.key("triangles", mesh.triangles());
        self.output.key("vertices", mesh.vertices());
        self.output.key("max_distance_m", decimal(mesh.fit.largest_m));
        self.output.key("mean_distance_m", decimal(mesh.fit.mean_m));
        self.output
            .key("lost_share", decimal(mesh.fit.loss.as_ref().map_or(0.0, |loss| loss.share)));
        self.output.key("symmetric", mesh.is_symmetric);
        let morphs = mesh.morphs.iter();
        let morphs =
            morphs.map(|it| json!({ "name": it.name, "distance_m": decimal(it.distance_m) }));
        self.output.key("morphs", morphs.collect::<Json>());
        let layout = mesh.layout();
        self.output.key("texture_px", layout.map(|layout| layout.side_px));
        self.output.key("uv_islands", layout.map(|layout| layout.islands));
        self.output.key("uv_coverage", layout.map(|layout| decimal(layout.covered_share)));
        self.output.key("cells", cells);
        self.output.warn(mesh.warnings);
        Ok(())
    }
}
