//! Builds a glTF document and its binary buffer.

use bytemuck::cast_slice;
use glam::Vec3;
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
use crate::mesh::bake::{EmissiveMap, TextureMaps};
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

/// A glTF document, and the one buffer that it describes.
#[derive(Default)]
pub struct GlbBuilder {
    pub root: Root,
    binary: Vec<u8>,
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

    /// Adds mesh data. Scalars are taken to be indices, and vectors to be vertex attributes.
    pub fn accessor<T: bytemuck::Pod>(&mut self, items: &[T], kind: Type) -> Index<Accessor> {
        let (component, target) = match kind {
            Type::Scalar => (ComponentType::U32, Target::ElementArrayBuffer),
            _ => (ComponentType::F32, Target::ArrayBuffer),
        };
        self.push_accessor(items, kind, component, Some(target))
    }

    /// Adds floats that are not vertex attributes, such as keys and matrices.
    pub fn data<T: bytemuck::Pod>(&mut self, items: &[T], kind: Type) -> Index<Accessor> {
        self.push_accessor(items, kind, ComponentType::F32, None)
    }

    pub fn joints(&mut self, bones: &[[u8; 4]]) -> Index<Accessor> {
        self.push_accessor(bones, Type::Vec4, ComponentType::U8, Some(Target::ArrayBuffer))
    }

    fn push_accessor<T: bytemuck::Pod>(
        &mut self,
        items: &[T],
        kind: Type,
        component: ComponentType,
        target: Option<Target>,
    ) -> Index<Accessor> {
        let buffer_view = Some(self.view(cast_slice(items), target));
        self.root.push(plain!(Accessor {
            buffer_view,
            byte_offset: None,
            count: items.len().into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(kind),
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            name: None,
        }))
    }

    /// Adds positions, with the bounds that glTF requires for them.
    pub fn positions(&mut self, all_m: &[Vec3]) -> Index<Accessor> {
        let accessor = self.accessor(all_m, Type::Vec3);
        let Bounds { min_m, max_m } = bounds_of(all_m);
        let stored = &mut self.root.accessors[accessor.value()];
        [stored.min, stored.max] = [min_m, max_m].map(|end_m| Some(end_m.to_array().into()));
        accessor
    }

    fn texture(&mut self, picture: &Picture) -> Fallible<Info> {
        let buffer_view = Some(self.view(&picture.to_png()?, None));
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
    pub fn into_glb(self) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let Self { mut root, binary } = self;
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
