//! `export mesh`.

use serde_json::{Value as Json, json};

use super::output::decimal;
use super::pictures::distance_m;
use super::{Job, args};
use crate::board::proof::proof;
use crate::diagnostic::Fallible;
use crate::mesh::Mesh;
use crate::workbench::{Subject, save};

impl Job<'_> {
    pub(super) fn export_mesh(&mut self, arguments: &args::ExportMesh) -> Fallible<()> {
        let Subject { draft, mut session, .. } = self.subject(&arguments.subject)?;
        let settings = &mut session.settings;
        arguments.board.apply(settings)?;
        let budget = arguments.triangles.unwrap_or(settings.mesh.triangles);
        let mesh = Mesh::of(&mut self.renderer, &draft, settings.view.phase, budget, &|_| {})?;
        let mut files = vec![(arguments.output.clone(), mesh.to_glb()?)];
        let mut cells = None;
        if let Some(path) = &arguments.sheet {
            let proof = proof(&mut self.renderer, &draft, &mesh, settings)?;
            files.push((path.clone(), proof.picture.to_png()?));
            let cell = |&(scale, overlap)| json!({ "distance_m": distance_m(scale), "silhouette_iou": decimal(overlap) });
            cells = Some(proof.overlaps.iter().map(cell).collect::<Json>());
        }
        save::write_export(&files)?;
        files.iter().rev().for_each(|(path, _)| self.wrote(path));
        self.output.line(mesh.summary());
        self.output.key("triangles", mesh.triangles());
        self.output.key("vertices", mesh.vertices());
        self.output.key("max_distance_m", decimal(mesh.fit.largest_m));
        self.output.key("mean_distance_m", decimal(mesh.fit.mean_m));
        self.output
            .key("lost_share", decimal(mesh.fit.loss.as_ref().map_or(0.0, |loss| loss.share)));
        self.output.key("symmetric", mesh.is_symmetric);
        self.output.key("cells", cells);
        self.output.warn(mesh.warnings);
        Ok(())
    }
}
