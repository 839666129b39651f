//! The export of a figure as a binary glTF file, with the mesh settings of its session.

use std::path::Path;

use super::request::{ExportContext, ExportFiles, ExportRequest};
use crate::board::mesh_levels::measure_levels;
use crate::board::proof::{Proof, proof};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::mesh::Mesh;
use crate::workbench::LoadedSubject;

pub struct MeshExport<'a> {
    pub subject: &'a LoadedSubject,
    /// Where the proof sheet goes, if one is wanted. It shows the mesh beside the signed distance
    /// field from which it was made.
    pub proof_path: Option<&'a Path>,
}

pub struct MeshFacts {
    pub mesh: Mesh,
    pub proof: Option<Proof>,
}

impl ExportRequest for MeshExport<'_> {
    type Facts = MeshFacts;

    fn make(&self, cx: &mut ExportContext) -> Fallible<MeshFacts> {
        let (draft, settings) = (&self.subject.draft, &self.subject.session.settings);
        self.subject.check_whole()?;
        settings.mesh.check().map_err(Diagnostic::error)?;
        let phase = settings.view.phase;
        let mut mesh = Mesh::from_figure(cx.renderer, draft, phase, &settings.mesh, cx.progress)?;
        if mesh.levels.len() > 1 {
            measure_levels(cx.renderer, &mut mesh, settings)?;
        }
        cx.warnings.extend_from_slice(&mesh.warnings);
        let name = self.subject.caption();
        let proof = self.proof_path.map(|_| proof(cx.renderer, &mesh, &name, settings));
        Ok(MeshFacts { proof: proof.transpose()?, mesh })
    }

    fn encode(&self, facts: &MeshFacts, path: &Path) -> Fallible<ExportFiles> {
        let mut files = vec![(path.into(), facts.mesh.to_glb()?)];
        if let (Some(path), Some(proof)) = (self.proof_path, &facts.proof) {
            files.push((path.into(), proof.picture.to_png()?));
        }
        Ok(files)
    }
}
