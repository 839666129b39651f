//! The mesh as a binary glTF file.

use gltf_json::validation::Validate;
use serde_json::{Value as Json, json};

use super::Mesh;
use super::coat::{Colors, Glow};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::picture::Picture;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const CLAMP_TO_EDGE: u32 = 33071;
const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";

#[derive(Default)]
struct Parts {
    binary: Vec<u8>,
    views: Vec<Json>,
    accessors: Vec<Json>,
    images: Vec<Json>,
}

fn pushed(list: &mut Vec<Json>, item: Json) -> usize {
    list.push(item);
    list.len() - 1
}

impl Parts {
    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len(), "target": target });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        pushed(&mut self.views, view)
    }

    fn attribute<T: bytemuck::Pod>(&mut self, vectors: &[T]) -> usize {
        let view = self.view(bytemuck::cast_slice(vectors), Some(ARRAY_BUFFER));
        let kind = format!("VEC{}", size_of::<T>() / 4);
        pushed(
            &mut self.accessors,
            json!({ "bufferView": view, "componentType": FLOAT, "count": vectors.len(), "type": kind }),
        )
    }

    fn indices(&mut self, indexes: &[u32]) -> usize {
        let view = self.view(bytemuck::cast_slice(indexes), Some(ELEMENT_ARRAY_BUFFER));
        pushed(
            &mut self.accessors,
            json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indexes.len(), "type": "SCALAR" }),
        )
    }

    fn texture(&mut self, picture: &Picture) -> Fallible<Json> {
        let view = self.view(&picture.to_png()?, None);
        Ok(
            json!({ "index": pushed(&mut self.images, json!({ "bufferView": view, "mimeType": "image/png" })) }),
        )
    }
}

impl Mesh {
    pub fn to_glb(&self) -> Fallible<Vec<u8>> {
        let mut parts = Parts::default();
        let (positions, bounds) =
            (parts.attribute(&self.surface.positions_m), self.surface.bounds());
        parts.accessors[positions]["min"] = json!(bounds.min_m);
        parts.accessors[positions]["max"] = json!(bounds.max_m);
        let mut attributes =
            json!({ "POSITION": positions, "NORMAL": parts.attribute(&self.normals) });
        let mut plain = json!({
            "name": format!("M_{}", self.name),
            "pbrMetallicRoughness": { "metallicFactor": 0.0, "roughnessFactor": self.coat.roughness },
        });
        let glow = match &self.coat.colors {
            Colors::AtCorners(colors) => {
                attributes["COLOR_0"] = parts.attribute(colors).into();
                None
            }
            Colors::Baked { places, base, glow } => {
                attributes["TEXCOORD_0"] = parts.attribute(places).into();
                plain["pbrMetallicRoughness"]["baseColorTexture"] = parts.texture(base)?;
                glow.as_ref()
            }
        };
        let (mut materials, mut primitives) = (Vec::new(), Vec::new());
        for glows in [false, true] {
            let is_own = |index: &usize| glow.is_some_and(|glow| glow.glows[*index]) == glows;
            let indexes: Vec<u32> = (0..self.triangles())
                .filter(is_own)
                .flat_map(|it| self.surface.triangles[it])
                .collect();
            if indexes.is_empty() {
                continue;
            }
            let mut material = plain.clone();
            if let Some(Glow { picture, strength, .. }) = glow.filter(|_| glows) {
                material["name"] = format!("M_{}_glow", self.name).into();
                material["emissiveTexture"] = parts.texture(picture)?;
                material["emissiveFactor"] = json!(glam::Vec3::splat(strength.min(1.0)));
                if *strength > 1.0 {
                    material["extensions"] =
                        json!({ EMISSIVE_STRENGTH: { "emissiveStrength": strength } });
                }
            }
            let indices = parts.indices(&meshopt::optimize_vertex_cache(&indexes, self.vertices()));
            primitives.push(json!({ "attributes": attributes, "indices": indices, "material": pushed(&mut materials, material) }));
        }
        let sockets =
            self.sockets_m.iter().map(|(name, at_m)| json!({ "name": name, "translation": at_m }));
        let children =
            Some((1..=self.sockets_m.len()).collect::<Vec<_>>()).filter(|it| !it.is_empty());
        let own = json!({ "name": self.name, "mesh": 0, "children": children });
        let sampler = json!({ "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR, "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE });
        let document = json!({
            "asset": { "version": "2.0", "generator": "Maquette" },
            "extensionsUsed": Vec::from_iter(glow.filter(|it| it.strength > 1.0).map(|_| EMISSIVE_STRENGTH)),
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": std::iter::once(own).chain(sockets).collect::<Json>(),
            "meshes": [{ "name": self.name, "primitives": primitives }],
            "materials": materials,
            "samplers": Vec::from_iter((!parts.images.is_empty()).then_some(sampler)),
            "textures": (0..parts.images.len()).map(|source| json!({ "source": source, "sampler": 0 })).collect::<Json>(),
            "images": parts.images,
            "accessors": parts.accessors,
            "bufferViews": parts.views,
            "buffers": [{ "byteLength": parts.binary.len() }],
        });
        Ok(container(checked(document)?, &parts.binary))
    }
}

/// The document in glTF's own form, with nothing null or empty in it.
fn checked(document: Json) -> Fallible<Vec<u8>> {
    let refuse =
        |cause: String| Diagnostic::error(format!("The glTF file cannot be made: {cause}."));
    let root: gltf_json::Root =
        serde_json::from_value(document).map_err(|it| refuse(it.to_string()))?;
    let mut fault = None;
    root.validate(&root, gltf_json::Path::new, &mut |path, error| {
        fault = Some(format!("{}: {error}", path()))
    });
    fault.map_or_else(
        || root.to_vec().map_err(|it| refuse(it.to_string())),
        |fault| Err(refuse(fault)),
    )
}

fn container(mut document: Vec<u8>, binary: &[u8]) -> Vec<u8> {
    document.resize(document.len().next_multiple_of(4), b' ');
    let [version, whole, text, data] =
        [2, 28 + document.len() + binary.len(), document.len(), binary.len()]
            .map(|it| (it as u32).to_le_bytes());
    [b"glTF", &version[..], &whole, &text, b"JSON", &document, &data, b"BIN\0", binary].concat()
}
