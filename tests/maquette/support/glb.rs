//! Reads back a binary glTF file, and plays its clips in three.js.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use glam::Vec3;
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
    /// The middle of each material's vertices, by the material's name.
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

impl Glb {
    /// Reads a file, in which Khronos's validator must find no error and give no warning.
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
        Self {
            json: serde_json::from_slice(&file[20..end]).unwrap(),
            binary: file[end + 8..].into(),
        }
    }

    fn at(&self, list: &str, index: &Json) -> &Json {
        &self.json[list][number(index) as usize]
    }

    fn bytes(&self, owner: &Json) -> &[u8] {
        let view = self.at("bufferViews", &owner["bufferView"]);
        &self.binary[number(&view["byteOffset"]) as usize..][..number(&view["byteLength"]) as usize]
    }

    /// The triangles of the materials whose names end in `suffix`.
    pub fn faces_m(&self, suffix: &str) -> Vec<[Vec3; 3]> {
        let mut faces_m = Vec::new();
        let meshes = self.json["meshes"].as_array().unwrap().iter();
        for primitive in meshes.flat_map(|mesh| mesh["primitives"].as_array().unwrap()) {
            let positions_m: Vec<Vec3> = bytemuck::pod_collect_to_vec(
                self.bytes(self.at("accessors", &primitive["attributes"]["POSITION"])),
            );
            let triangles: Vec<[u32; 3]> = bytemuck::pod_collect_to_vec(
                self.bytes(self.at("accessors", &primitive["indices"])),
            );
            if self.at("materials", &primitive["material"])["name"]
                .as_str()
                .unwrap()
                .ends_with(suffix)
            {
                faces_m
                    .extend(triangles.iter().map(|it| it.map(|index| positions_m[index as usize])));
            }
        }
        faces_m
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
        let own = |primitive: &Json| {
            let bytes = |index| self.bytes(self.at("accessors", index));
            let all: Vec<T> =
                bytemuck::pod_collect_to_vec(bytes(primitive.pointer(pointer).unwrap()));
            let indexes: Vec<u32> = bytemuck::pod_collect_to_vec(bytes(&primitive["indices"]));
            Vec::from_iter(indexes.into_iter().map(|index| all[index as usize]))
        };
        self.json["meshes"][0]["primitives"].as_array().unwrap().iter().flat_map(own).collect()
    }

    /// Decodes the texture to which a JSON pointer leads within the first material.
    pub fn texture(&self, pointer: &str) -> image::RgbaImage {
        self.texture_of(&self.json["materials"][0], pointer)
    }

    pub fn texture_of(&self, material: &serde_json::Value, pointer: &str) -> image::RgbaImage {
        let texture = self.at("textures", &material.pointer(pointer).unwrap()["index"]);
        image::load_from_memory(self.bytes(self.at("images", &texture["source"])))
            .unwrap()
            .into_rgba8()
    }

    pub fn base_texture(&self) -> image::RgbaImage {
        self.texture("/pbrMetallicRoughness/baseColorTexture")
    }
}
