//! A binary glTF file, read back.

use std::path::Path;
use std::process::Command;

use glam::Vec3;
use serde_json::Value as Json;

use super::{Ran, number, repository};

pub struct Glb {
    pub json: Json,
    binary: Vec<u8>,
}

impl Glb {
    /// Khronos's validator must find no error in it.
    pub fn read(path: &Path) -> Self {
        let issues =
            Ran::of(Command::new("node").arg(repository("tests/validator/validate.js")).arg(path));
        assert_eq!(
            issues.status,
            Some(0),
            "run scripts/test, which installs the validator\n{}",
            issues.messages
        );
        assert_eq!(issues.json()["numErrors"], 0, "{path:?}: {}", issues.output);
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
        for primitive in self.json["meshes"][0]["primitives"].as_array().unwrap() {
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

    pub fn nearest_corner_m(&self, suffix: &str, point_m: Vec3) -> f32 {
        self.faces_m(suffix)
            .as_flattened()
            .iter()
            .map(|it| it.distance(point_m))
            .fold(f32::MAX, f32::min)
    }

    pub fn base_texture(&self) -> image::RgbaImage {
        image::load_from_memory(self.bytes(&self.json["images"][0])).unwrap().into_rgba8()
    }
}
