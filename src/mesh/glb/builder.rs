//! Builds a glTF document and its binary buffer.

use std::collections::HashMap;

use bytemuck::cast_slice;
use glam::{Mat4, Vec3};
use gltf::binary::{Glb, Header};
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::extensions::material as extension;
use gltf_json::image::MimeType;
use gltf_json::material::{EmissiveFactor, NormalTexture, OcclusionTexture, StrengthFactor};
use gltf_json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf_json::validation::{Checked::Valid, Validate};
use gltf_json::{Accessor, Buffer, Image, Index, Material, Node, Root, Texture};

use crate::diagnostic::Fallible;
use crate::mesh::maps::{EmissiveMap, TextureMaps};
use crate::mesh::surface::bounds_of;
use crate::picture::Picture;
use crate::view::Bounds;

/// Writes a literal of a `gltf_json` struct that has no extensions and no extras.
macro_rules! plain {
    ($name:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {
        $name { $($field $(: $value)?,)* extensions: None, extras: None }
    };
}
pub(super) use plain;

/// Returns the `extras` of a glTF object.
pub fn extras(json: &serde_json::Value) -> gltf_json::Extras {
    serde_json::value::to_raw_value(json).ok()
}

/// A glTF document, and the one buffer that it describes.
#[derive(Default)]
pub struct GlbBuilder {
    pub root: Root,
    binary: Vec<u8>,
    /// The floats of all the animations. They share one view, which is added last.
    data: Vec<u8>,
    /// The accessor of each run of those floats, by its bytes and its number of items.
    data_accessors: HashMap<(Vec<u8>, usize), Index<Accessor>>,
}

impl GlbBuilder {
    /// Appends bytes to the buffer, padded to the 4-byte alignment that glTF requires.
    fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let view = self.root.push(plain!(View {
            buffer: Index::new(0),
            byte_offset: Some(self.binary.len().into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
        }));
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        view
    }

    pub fn attribute<T: bytemuck::Pod>(&mut self, items: &[T], kind: Type) -> Index<Accessor> {
        self.mesh_data(items, kind, ComponentType::F32, Target::ArrayBuffer)
    }

    pub fn joints(&mut self, bones: &[[u8; 4]]) -> Index<Accessor> {
        self.mesh_data(bones, Type::Vec4, ComponentType::U8, Target::ArrayBuffer)
    }

    /// Adds indices, in 16 bits if they fit. glTF reserves the largest number.
    pub fn indices(&mut self, indices: &[u32]) -> Index<Accessor> {
        let short = indices.iter().map(|&it| u16::try_from(it).ok().filter(|it| *it < u16::MAX));
        match short.collect::<Option<Vec<u16>>>() {
            Some(short) => {
                self.mesh_data(&short, Type::Scalar, ComponentType::U16, Target::ElementArrayBuffer)
            }
            None => self.mesh_data(
                indices,
                Type::Scalar,
                ComponentType::U32,
                Target::ElementArrayBuffer,
            ),
        }
    }

    pub fn matrices(&mut self, matrices: &[Mat4]) -> Index<Accessor> {
        let buffer_view = Some(self.view(cast_slice(matrices), None));
        self.root.push(Accessor {
            buffer_view,
            ..Self::accessor(matrices.len(), Type::Mat4, ComponentType::F32)
        })
    }

    fn mesh_data<T: bytemuck::Pod>(
        &mut self,
        items: &[T],
        kind: Type,
        component: ComponentType,
        target: Target,
    ) -> Index<Accessor> {
        let buffer_view = Some(self.view(cast_slice(items), Some(target)));
        self.root.push(Accessor { buffer_view, ..Self::accessor(items.len(), kind, component) })
    }

    /// Adds the floats of an animation's keys. Equal runs are stored once.
    pub fn data<T: bytemuck::Pod>(&mut self, items: &[T], kind: Type) -> Index<Accessor> {
        *self.data_accessors.entry((cast_slice(items).to_vec(), items.len())).or_insert_with(|| {
            let byte_offset = Some(self.data.len().into());
            self.data.extend(cast_slice::<T, u8>(items));
            self.root.push(Accessor {
                byte_offset,
                ..Self::accessor(items.len(), kind, ComponentType::F32)
            })
        })
    }

    /// Adds the times of keys, with the bounds that glTF requires for them.
    pub fn times(&mut self, times_s: &[f32]) -> Index<Accessor> {
        let accessor = self.data(times_s, Type::Scalar);
        let stored = &mut self.root.accessors[accessor.value()];
        [stored.min, stored.max] = [times_s.first(), times_s.last()].map(|it| Some([*it?].into()));
        accessor
    }

    /// Returns an accessor that has no view yet.
    fn accessor(count: usize, kind: Type, component: ComponentType) -> Accessor {
        plain!(Accessor {
            buffer_view: None,
            byte_offset: None,
            count: count.into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(kind),
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            name: None,
        })
    }

    /// Adds positions, with the bounds that glTF requires for them.
    pub fn positions(&mut self, all_m: &[Vec3]) -> Index<Accessor> {
        let accessor = self.attribute(all_m, Type::Vec3);
        let Bounds { min_m, max_m } = bounds_of(all_m);
        let stored = &mut self.root.accessors[accessor.value()];
        [stored.min, stored.max] = [min_m, max_m].map(|end_m| Some(end_m.to_array().into()));
        accessor
    }

    fn texture(&mut self, picture: &Picture) -> Fallible<Info> {
        let buffer_view = Some(self.view(&picture.to_opaque_png()?, None));
        let mime_type = Some(MimeType("image/png".into()));
        let source =
            self.root.push(plain!(Image { buffer_view, mime_type, uri: None, name: None }));
        self.root.samplers = vec![Sampler {
            mag_filter: Some(Valid(MagFilter::Linear)),
            min_filter: Some(Valid(MinFilter::LinearMipmapLinear)),
            wrap_s: Valid(WrappingMode::ClampToEdge),
            wrap_t: Valid(WrappingMode::ClampToEdge),
            ..Sampler::default()
        }];
        let sampler = Some(Index::new(0));
        let texture = plain!(Texture { source, sampler, name: None });
        Ok(plain!(Info { index: self.root.push(texture), tex_coord: 0 }))
    }

    pub fn add_maps(&mut self, material: &mut Material, maps: &TextureMaps) -> Fallible<()> {
        let pbr = &mut material.pbr_metallic_roughness;
        pbr.base_color_texture = Some(self.texture(&maps.base)?);
        let (normals, orm) = (self.texture(&maps.normals)?, self.texture(&maps.orm)?);
        material.normal_texture =
            Some(plain!(NormalTexture { index: normals.index, scale: 1.0, tex_coord: 0 }));
        let (index, strength) = (orm.index, StrengthFactor(1.0));
        material.occlusion_texture =
            Some(plain!(OcclusionTexture { index, strength, tex_coord: 0 }));
        pbr.metallic_roughness_texture = Some(orm);
        [pbr.metallic_factor, pbr.roughness_factor] = [strength; 2];
        Ok(())
    }

    pub fn add_glow(&mut self, material: &mut Material, glow: &EmissiveMap) -> Fallible<()> {
        material.emissive_texture = Some(self.texture(&glow.picture)?);
        material.emissive_factor = EmissiveFactor([glow.strength.min(1.0); 3]);
        if glow.strength > 1.0 {
            let emissive_strength = extension::EmissiveStrengthFactor(glow.strength);
            let emissive_strength = Some(extension::EmissiveStrength { emissive_strength });
            material.extensions = Some(extension::Material { emissive_strength });
            self.root.extensions_used = vec!["KHR_materials_emissive_strength".into()];
        }
        Ok(())
    }

    pub fn add_child(&mut self, parent: Index<Node>, node: Node) -> Index<Node> {
        let child = self.root.push(node);
        self.root.nodes[parent.value()].children.get_or_insert_default().push(child);
        child
    }

    /// Validates the document, and returns the bytes of the file.
    pub fn into_glb(mut self) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let data = std::mem::take(&mut self.data);
        let data_view = (!data.is_empty()).then(|| self.view(&data, None));
        let Self { mut root, binary, data_accessors, .. } = self;
        data_accessors.values().for_each(|it| root.accessors[it.value()].buffer_view = data_view);
        root.asset.generator = Some("Maquette".into());
        let byte_length = binary.len().into();
        root.push(plain!(Buffer { byte_length, uri: None, name: None }));
        let mut validity = Ok(());
        root.validate(&root, gltf_json::Path::new, &mut |path, error| {
            validity = Err(format!("{}: {error}", path()))
        });
        validity?;
        // The writer works out the length.
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        Ok(Glb { header, json: root.to_vec()?.into(), bin: Some(binary.into()) }.to_vec()?)
    }
}
