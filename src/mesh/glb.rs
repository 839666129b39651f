//! The mesh as a binary glTF file.

use gltf_json::accessor::Type;
use gltf_json::material::StrengthFactor;
use gltf_json::mesh::{Mode, MorphTarget, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Extras, Index, Material, Node, Scene};

use super::bake::Colors;
use super::document::Document;
use super::skin_glb::{add_armature, placed};
use super::{Mesh, Morph};
use crate::diagnostic::{Diagnostic, Fallible};

impl Mesh {
    pub fn to_glb(&self) -> Fallible<Vec<u8>> {
        let mut document = Document::default();
        let mut nodes =
            self.pieces().map(|piece| piece.node(&mut document)).collect::<Fallible<Vec<_>>>()?;
        let own = nodes[0];
        match &self.armature {
            Some(armature) => {
                nodes.push(add_armature(&mut document, &nodes, armature, &self.sockets))
            }
            None => {
                for socket in &self.sockets {
                    document.add_child(own, placed(&socket.name, socket.frame()));
                }
            }
        }
        let scene = Scene { nodes, name: None, extensions: None, extras: Extras::default() };
        document.root.scene = Some(document.root.push(scene));
        let refuse = |cause| Diagnostic::error(format!("The glTF file cannot be made: {cause}."));
        document.into_glb().map_err(refuse)
    }

    fn node(&self, document: &mut Document) -> Fallible<Index<Node>> {
        let (primitives, name) = (self.primitives(document)?, Some(self.name.clone()));
        let names = Vec::from_iter(self.morphs.iter().map(|morph| &morph.name));
        let (has_morphs, extras) = (!names.is_empty(), serde_json::json!({ "targetNames": names }));
        let mesh = Some(document.root.push(gltf_json::Mesh {
            name: name.clone(),
            primitives,
            weights: has_morphs.then(|| vec![0.0; names.len()]),
            extensions: None,
            extras: serde_json::value::to_raw_value(&extras).ok().filter(|_| has_morphs),
        }));
        Ok(document.root.push(Node { name, mesh, ..Node::default() }))
    }

    /// One for the triangles that glow, and one for the rest.
    fn primitives(&self, document: &mut Document) -> Fallible<Vec<Primitive>> {
        let positions = document.positions(&self.surface.positions_m);
        let target = |morph: &Morph| MorphTarget {
            positions: Some(document.positions(&morph.moves_m)),
            normals: Some(document.accessor(&morph.turns, Type::Vec3)),
            tangents: None,
        };
        let targets =
            Some(Vec::from_iter(self.morphs.iter().map(target))).filter(|all| !all.is_empty());
        let normals = document.accessor(&self.normals, Type::Vec3);
        let mut plain = Material { name: Some(format!("M_{}", self.name)), ..Material::default() };
        let pbr = &mut plain.pbr_metallic_roughness;
        [pbr.metallic_factor, pbr.roughness_factor] =
            [0.0, self.bake.roughness].map(StrengthFactor);
        let mut attributes = vec![(Semantic::Positions, positions), (Semantic::Normals, normals)];
        if let Some(armature) = &self.armature {
            let (bones, shares): (Vec<_>, Vec<_>) =
                armature.weights.iter().map(|it| (it.bones, it.shares)).unzip();
            attributes.push((Semantic::Joints(0), document.joints(&bones)));
            attributes.push((Semantic::Weights(0), document.accessor(&shares, Type::Vec4)));
        }
        let glow = match &self.bake.colors {
            Colors::AtCorners(colors) => {
                attributes.push((Semantic::Colors(0), document.accessor(colors, Type::Vec3)));
                None
            }
            Colors::Baked(maps) => {
                attributes
                    .push((Semantic::TexCoords(0), document.accessor(&maps.places, Type::Vec2)));
                attributes
                    .push((Semantic::Tangents, document.accessor(&maps.tangents, Type::Vec4)));
                document.add_maps(&mut plain, maps)?;
                maps.glow.as_ref()
            }
        };
        let mut primitives = Vec::new();
        for glows in [false, true] {
            let is_own = |index: &usize| glow.is_some_and(|glow| glow.glows[*index]) == glows;
            let own = (0..self.surface.triangles.len()).filter(is_own);
            let indexes: Vec<u32> = own.flat_map(|index| self.surface.triangles[index]).collect();
            if indexes.is_empty() {
                continue;
            }
            let mut material = plain.clone();
            if let Some(glow) = glow.filter(|_| glows) {
                material.name = Some(format!("M_{}_glow", self.name));
                document.add_glow(&mut material, glow)?;
            }
            let indexes = meshopt::optimize_vertex_cache(&indexes, self.surface.positions_m.len());
            primitives.push(Primitive {
                attributes: attributes
                    .iter()
                    .map(|(what, at)| (Valid(what.clone()), *at))
                    .collect(),
                indices: Some(document.accessor(&indexes, Type::Scalar)),
                material: Some(document.root.push(material)),
                mode: Valid(Mode::Triangles),
                targets: targets.clone(),
                extensions: None,
                extras: Extras::default(),
            });
        }
        Ok(primitives)
    }
}
