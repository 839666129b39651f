//! Writes a mesh as a binary glTF file: one material, and one node for each piece and level of detail.

mod animation;
mod builder;
mod skin;

use gltf_json::accessor::Type;
use gltf_json::material::StrengthFactor;
use gltf_json::mesh::{Mode, MorphTarget, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Material, Node, Scene};
use serde_json::json;

use super::bake::MeshColors;
use super::geometry::{Geometry, MorphDeltas};
use super::shell::piece_name;
use super::surface::gather;
use super::{Mesh, NamedPiece};
use crate::diagnostic::{Diagnostic, Fallible};
use animation::{MorphedNode, add_animations};
use builder::{GlbBuilder, extras, plain};
use skin::{add_skin, placed_node};

impl Mesh {
    pub fn to_glb(&self) -> Fallible<Vec<u8>> {
        let mut builder = GlbBuilder::default();
        let material = self.add_material(&mut builder)?;
        let mut meshes = Vec::new();
        for level in 0..self.levels.len() {
            meshes.extend(
                self.pieces
                    .iter()
                    .filter_map(|it| self.add_node(&mut builder, it, level, material)),
            );
        }
        let mut nodes = Vec::from_iter(meshes.iter().map(|mesh| mesh.node));
        if let Some(armature) = &self.armature {
            let joints = add_skin(&mut builder, &nodes, &armature.bind, &self.sockets);
            add_animations(&mut builder, armature, &joints, &meshes, self.has_root_motion);
            nodes.push(joints[0]);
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

    fn add_material(&self, builder: &mut GlbBuilder) -> Fallible<Index<Material>> {
        let name = Some(format!("M_{}", piece_name(&self.draft, 0)));
        let mut material = Material { name, ..Material::default() };
        let pbr = &mut material.pbr_metallic_roughness;
        pbr.metallic_factor = StrengthFactor(0.0);
        pbr.roughness_factor = StrengthFactor(self.material.roughness);
        if let MeshColors::Baked(maps) = &self.material.colors {
            builder.add_maps(&mut material, maps)?;
            maps.glow.iter().try_for_each(|glow| builder.add_glow(&mut material, glow))?;
        }
        Ok(builder.root.push(material))
    }

    /// Adds one level of one piece. Returns `None` if that has no triangles.
    fn add_node(
        &self,
        builder: &mut GlbBuilder,
        piece: &NamedPiece,
        level: usize,
        material: Index<Material>,
    ) -> Option<MorphedNode> {
        let triangles = Some(self.triangles_of(piece, level)).filter(|it| !it.is_empty())?;
        let (mut geometry, origins) = self.geometry.subset(&triangles);
        geometry.targets.retain(|_, deltas| deltas.reach_m() > 0.0);
        let primitive = self.primitive(builder, &geometry, &origins, material);
        let targets = Vec::from_iter(geometry.targets.into_keys());
        // Unreal's importer discards the name of a target that two meshes have.
        let is_part = piece.piece.is_some_and(|index| index > 0);
        let own_name = |target: &String| {
            if is_part { format!("{}_{target}", piece.name) } else { target.clone() }
        };
        let target_names = Vec::from_iter(targets.iter().map(own_name));
        let has_levels = self.levels.len() > 1;
        let name = Some(if has_levels {
            format!("{}_LOD{level}", piece.name)
        } else {
            piece.name.clone()
        });
        let mesh = Some(builder.root.push(gltf_json::Mesh {
            name: name.clone(),
            primitives: vec![primitive],
            weights: (!targets.is_empty()).then(|| vec![0.0; targets.len()]),
            extensions: None,
            extras: extras(&json!({ "targetNames": target_names })).filter(|_| !targets.is_empty()),
        }));
        let extras =
            self.levels[level].from_m.and_then(|from_m| extras(&json!({ "from_m": from_m })));
        Some(MorphedNode {
            node: builder.root.push(Node { name, mesh, extras, ..Node::default() }),
            targets,
        })
    }

    /// `origins` has the index that each vertex of `geometry` has in the whole mesh.
    fn primitive(
        &self,
        builder: &mut GlbBuilder,
        geometry: &Geometry,
        origins: &[u32],
        material: Index<Material>,
    ) -> Primitive {
        let Geometry { surface, normals, weights, targets, .. } = geometry;
        let mut attributes = vec![
            (Semantic::Positions, builder.positions(&surface.positions_m)),
            (Semantic::Normals, builder.attribute(normals, Type::Vec3)),
        ];
        if !weights.is_empty() {
            let (bones, weights): (Vec<_>, Vec<_>) =
                weights.iter().map(|it| (it.bones, it.weights)).unzip();
            attributes.push((Semantic::Joints(0), builder.joints(&bones)));
            attributes.push((Semantic::Weights(0), builder.attribute(&weights, Type::Vec4)));
        }
        match &self.material.colors {
            MeshColors::PerVertex(colors) => {
                attributes.push((
                    Semantic::Colors(0),
                    builder.attribute(&gather(colors, origins), Type::Vec3),
                ));
            }
            MeshColors::Baked(maps) => attributes.extend([
                (
                    Semantic::TexCoords(0),
                    builder.attribute(&gather(&maps.uvs, origins), Type::Vec2),
                ),
                (
                    Semantic::Tangents,
                    builder.attribute(&gather(&maps.tangents, origins), Type::Vec4),
                ),
            ]),
        }
        let target = |deltas: &MorphDeltas| MorphTarget {
            positions: Some(builder.positions(&deltas.positions_m)),
            normals: Some(builder.attribute(&deltas.normals, Type::Vec3)),
            tangents: None,
        };
        let targets = (!targets.is_empty()).then(|| targets.values().map(target).collect());
        let indices =
            meshopt::optimize_vertex_cache(surface.triangles.as_flattened(), origins.len());
        plain!(Primitive {
            attributes: attributes.into_iter().map(|(what, at)| (Valid(what), at)).collect(),
            indices: Some(builder.indices(&indices)),
            material: Some(material),
            mode: Valid(Mode::Triangles),
            targets,
        })
    }
}
