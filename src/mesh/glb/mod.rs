//! Writes a mesh as a binary glTF file: one node for each piece, with its materials and morph
//! targets.

mod builder;
mod skin;

use gltf_json::accessor::Type;
use gltf_json::material::StrengthFactor;
use gltf_json::mesh::{Mode, MorphTarget, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Material, Node, Scene};

use super::bake::MeshColors;
use super::{Mesh, MorphTargetDeltas};
use crate::diagnostic::{Diagnostic, Fallible};
use builder::{GlbBuilder, plain};
use skin::{add_armature, placed_node};

impl Mesh {
    pub fn to_glb(&self) -> Fallible<Vec<u8>> {
        let mut builder = GlbBuilder::default();
        let nodes = self.pieces().map(|piece| piece.node(&mut builder));
        let mut nodes = nodes.collect::<Fallible<Vec<_>>>()?;
        if let Some(armature) = &self.armature {
            nodes.push(add_armature(&mut builder, &nodes, armature, &self.sockets));
        } else {
            for socket in &self.sockets {
                builder.add_child(nodes[0], placed_node(&socket.name, socket.frame()));
            }
        }
        let scene = plain!(Scene { nodes, name: None });
        builder.root.scene = Some(builder.root.push(scene));
        let refuse = |cause| Diagnostic::error(format!("The glTF file cannot be made: {cause}."));
        builder.into_glb().map_err(refuse)
    }

    fn node(&self, builder: &mut GlbBuilder) -> Fallible<Index<Node>> {
        let (primitives, name) = (self.primitives(builder)?, Some(self.name.clone()));
        let names = Vec::from_iter(self.morphs.iter().map(|morph| &morph.name));
        let (has_morphs, extras) = (!names.is_empty(), serde_json::json!({ "targetNames": names }));
        let mesh = Some(builder.root.push(gltf_json::Mesh {
            name: name.clone(),
            primitives,
            weights: has_morphs.then(|| vec![0.0; names.len()]),
            extensions: None,
            extras: serde_json::value::to_raw_value(&extras).ok().filter(|_| has_morphs),
        }));
        Ok(builder.root.push(Node { name, mesh, ..Node::default() }))
    }

    /// Returns one primitive for the triangles that do not glow, and one for those that do.
    fn primitives(&self, builder: &mut GlbBuilder) -> Fallible<Vec<Primitive>> {
        let positions = builder.positions(&self.surface.positions_m);
        let target = |morph: &MorphTargetDeltas| MorphTarget {
            positions: Some(builder.positions(&morph.position_deltas_m)),
            normals: Some(builder.accessor(&morph.normal_deltas, Type::Vec3)),
            tangents: None,
        };
        let targets = (!self.morphs.is_empty()).then(|| self.morphs.iter().map(target).collect());
        let normals = builder.accessor(&self.normals, Type::Vec3);
        let mut base = Material { name: Some(format!("M_{}", self.name)), ..Material::default() };
        let pbr = &mut base.pbr_metallic_roughness;
        pbr.metallic_factor = StrengthFactor(0.0);
        pbr.roughness_factor = StrengthFactor(self.material.roughness);
        let mut attributes = vec![(Semantic::Positions, positions), (Semantic::Normals, normals)];
        if let Some(armature) = &self.armature {
            let (bones, weights): (Vec<_>, Vec<_>) =
                armature.weights.iter().map(|it| (it.bones, it.weights)).unzip();
            attributes.push((Semantic::Joints(0), builder.joints(&bones)));
            attributes.push((Semantic::Weights(0), builder.accessor(&weights, Type::Vec4)));
        }
        let glow = match &self.material.colors {
            MeshColors::PerVertex(colors) => {
                attributes.push((Semantic::Colors(0), builder.accessor(colors, Type::Vec3)));
                None
            }
            MeshColors::Baked(maps) => {
                attributes.push((Semantic::TexCoords(0), builder.accessor(&maps.uvs, Type::Vec2)));
                attributes.push((Semantic::Tangents, builder.accessor(&maps.tangents, Type::Vec4)));
                builder.add_maps(&mut base, maps)?;
                maps.glow.as_ref()
            }
        };
        let mut primitives = Vec::new();
        for glows in [false, true] {
            let is_own = |index: &usize| glow.is_some_and(|glow| glow.glows[*index]) == glows;
            let own = (0..self.surface.triangles.len()).filter(is_own);
            let indices: Vec<u32> = own.flat_map(|index| self.surface.triangles[index]).collect();
            if indices.is_empty() {
                continue;
            }
            let mut material = base.clone();
            if let Some(glow) = glow.filter(|_| glows) {
                material.name = Some(format!("M_{}_glow", self.name));
                builder.add_glow(&mut material, glow)?;
            }
            let indices = meshopt::optimize_vertex_cache(&indices, self.surface.positions_m.len());
            let attributes = attributes.iter().map(|(what, at)| (Valid(what.clone()), *at));
            primitives.push(plain!(Primitive {
                attributes: attributes.collect(),
                indices: Some(builder.accessor(&indices, Type::Scalar)),
                material: Some(builder.root.push(material)),
                mode: Valid(Mode::Triangles),
                targets: targets.clone(),
            }));
        }
        Ok(primitives)
    }
}
