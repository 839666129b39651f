//! Reads back a binary glTF file, and plays its clips in three.js.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::process::Command;

use glam::{Vec2, Vec3};
use serde::Deserialize;
use serde_json::Value as Json;

use super::{CommandOutput, number, repository};

pub struct Glb {
    pub json: Json,
    binary: Vec<u8>,
}

/// One clip, as three.js plays it.
#[derive(Deserialize)]
pub struct PlayedClip {
    pub name: String,
    pub length_s: f32,
    pub frames: Vec<PlayedFrame>,
}

/// The posed mesh at one phase of a clip.
#[derive(Deserialize)]
pub struct PlayedFrame {
    pub phase: f32,
    #[serde(rename = "corners_m")]
    pub vertices_m: Vec<Vec3>,
    pub nodes_m: HashMap<String, Vec3>,
    /// The middle of each mesh's vertices, by the mesh's name.
    pub middles_m: HashMap<String, Vec3>,
}

/// Plays every clip of a file, and returns the frames at `phases`.
pub fn played(path: &Path, phases: &[f32]) -> Vec<PlayedClip> {
    let mut node = Command::new("node");
    node.arg(repository("tests/validator/play.mjs"))
        .arg(path)
        .args(phases.iter().map(f32::to_string));
    let ran = CommandOutput::capture(&mut node);
    assert_eq!(ran.status, Some(0), "{}", ran.messages);
    serde_json::from_str(&ran.output).unwrap()
}

/// Returns the texel in which a texture coordinate lies.
pub fn texel(texture: &image::RgbaImage, uv: Vec2) -> image::Rgba<u8> {
    let at = (uv * texture.width() as f32).as_uvec2();
    texture[(at.x, at.y)]
}

impl Glb {
    /// Reads a file, in which Khronos's validator must find no error and give no warning. It must have
    /// one material, and no two nodes' names may be the same in any case.
    pub fn read(path: &Path) -> Self {
        let issues = CommandOutput::capture(
            Command::new("node").arg(repository("tests/validator/validate.js")).arg(path),
        );
        assert_eq!(
            issues.status,
            Some(0),
            "run scripts/test, which installs the validator\n{}",
            issues.messages
        );
        for kind in ["numErrors", "numWarnings"] {
            assert_eq!(issues.json()[kind], 0, "{path:?}: {}", issues.output);
        }
        let file = std::fs::read(path).unwrap();
        let end = 20 + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
        let json: Json = serde_json::from_slice(&file[20..end]).unwrap();
        let nodes = json["nodes"].as_array().unwrap();
        let names = HashSet::<String>::from_iter(
            nodes.iter().map(|it| it["name"].to_string().to_lowercase()),
        );
        assert_eq!(names.len(), nodes.len(), "{path:?} has a name twice");
        assert!(
            json["materials"].as_array().unwrap().len() == 1
                && json.get("extensionsRequired").is_none()
        );
        Self { json, binary: file[end + 8..].into() }
    }

    fn at(&self, list: &str, index: &Json) -> &Json {
        &self.json[list][number(index) as usize]
    }

    fn bytes(&self, owner: &Json) -> &[u8] {
        let view = self.at("bufferViews", &owner["bufferView"]);
        &self.binary[number(&view["byteOffset"]) as usize..][..number(&view["byteLength"]) as usize]
    }

    /// Returns the one primitive of each mesh whose name ends in `suffix`.
    fn primitives<'a>(&'a self, suffix: &'a str) -> impl Iterator<Item = &'a Json> {
        let meshes = self.json["meshes"].as_array().unwrap().iter();
        let named = meshes.filter(move |mesh| mesh["name"].as_str().unwrap().ends_with(suffix));
        named.flat_map(|mesh| mesh["primitives"].as_array().unwrap())
    }

    /// Reads the accessor to which a JSON pointer leads within a primitive.
    fn items<T: bytemuck::Pod>(&self, primitive: &Json, pointer: &str) -> Vec<T> {
        bytemuck::pod_collect_to_vec(
            self.bytes(self.at("accessors", primitive.pointer(pointer).unwrap())),
        )
    }

    fn indexes(&self, primitive: &Json) -> Vec<usize> {
        const UNSIGNED_SHORT: u32 = 5123;
        if self.at("accessors", &primitive["indices"])["componentType"] == UNSIGNED_SHORT {
            self.items::<u16>(primitive, "/indices").into_iter().map(usize::from).collect()
        } else {
            self.items::<u32>(primitive, "/indices").into_iter().map(|it| it as usize).collect()
        }
    }

    /// Returns three indexes for each triangle, into the vertices of all the meshes in turn.
    pub fn all_indexes(&self) -> Vec<usize> {
        let (mut all, mut first) = (Vec::new(), 0);
        for primitive in self.primitives("") {
            all.extend(self.indexes(primitive).into_iter().map(|index| first + index));
            first += self.items::<Vec3>(primitive, "/attributes/POSITION").len();
        }
        all
    }

    /// The triangles of the meshes whose names end in `suffix`.
    pub fn faces_m(&self, suffix: &str) -> Vec<[Vec3; 3]> {
        self.at_vertices_of(suffix, "/attributes/POSITION").as_chunks().0.into()
    }

    /// The distance from a point to the nearest vertex of [`Self::faces_m`].
    pub fn nearest_vertex_m(&self, suffix: &str, point_m: Vec3) -> f32 {
        self.faces_m(suffix)
            .as_flattened()
            .iter()
            .map(|it| it.distance(point_m))
            .fold(f32::MAX, f32::min)
    }

    /// Returns an attribute's value for each of the three vertices of each triangle.
    pub fn attribute<T: bytemuck::Pod>(&self, name: &str) -> Vec<T> {
        self.at_vertices(&format!("/attributes/{name}"))
    }

    /// As [`Self::attribute`], for the accessor to which a JSON pointer leads within each
    /// primitive.
    pub fn at_vertices<T: bytemuck::Pod>(&self, pointer: &str) -> Vec<T> {
        self.at_vertices_of("", pointer)
    }

    fn at_vertices_of<T: bytemuck::Pod>(&self, suffix: &str, pointer: &str) -> Vec<T> {
        let own = |primitive: &Json| {
            let all: Vec<T> = self.items(primitive, pointer);
            self.indexes(primitive).into_iter().map(move |index| all[index])
        };
        self.primitives(suffix).flat_map(own).collect()
    }

    /// Returns the names of the morph targets of all the meshes.
    pub fn target_names(&self) -> Vec<&str> {
        let meshes = self.json["meshes"].as_array().unwrap().iter();
        let lists = meshes.filter_map(|mesh| mesh["extras"]["targetNames"].as_array());
        lists.flatten().map(|name| name.as_str().unwrap()).collect()
    }

    /// As [`Self::attribute`], for the positions with one of the first mesh's targets applied.
    pub fn morphed_m(&self, target: &str) -> Vec<Vec3> {
        let index = self.target_names().iter().position(|it| *it == target).unwrap();
        let first = self.json["meshes"][0]["name"].as_str().unwrap();
        let deltas_m = self.at_vertices_of::<Vec3>(first, &format!("/targets/{index}/POSITION"));
        let deltas_m = deltas_m.into_iter().chain(std::iter::repeat(Vec3::ZERO));
        self.attribute::<Vec3>("POSITION")
            .iter()
            .zip(deltas_m)
            .map(|(at_m, by_m)| at_m + by_m)
            .collect()
    }

    /// Returns the triangles at whose middles a texture's colour passes a test.
    pub fn faces_with(
        &self,
        texture: &image::RgbaImage,
        is_wanted: impl Fn([u8; 4]) -> bool,
    ) -> Vec<[Vec3; 3]> {
        let uvs = self.attribute::<Vec2>("TEXCOORD_0");
        let places = [[4.0, 1.0, 1.0], [1.0, 4.0, 1.0], [1.0, 1.0, 4.0], [2.0; 3]];
        let has_it = |[a, b, c]: [Vec2; 3]| {
            places
                .iter()
                .any(|[x, y, z]| is_wanted(texel(texture, (a * x + b * y + c * z) / 6.0).0))
        };
        let faces = self.faces_m("").into_iter().zip(uvs.as_chunks().0);
        faces.filter(|(_, uvs)| has_it(**uvs)).map(|(face_m, _)| face_m).collect()
    }

    /// Decodes the texture to which a JSON pointer leads within the first material.
    pub fn texture(&self, pointer: &str) -> image::RgbaImage {
        let material = &self.json["materials"][0];
        let texture = self.at("textures", &material.pointer(pointer).unwrap()["index"]);
        image::load_from_memory(self.bytes(self.at("images", &texture["source"])))
            .unwrap()
            .into_rgba8()
    }

    pub fn base_texture(&self) -> image::RgbaImage {
        self.texture("/pbrMetallicRoughness/baseColorTexture")
    }
}
