//! A glTF document while it is being written.

use bytemuck::cast_slice;
use glam::Vec3;
use gltf::binary::{Glb, Header};
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::extensions::material::{
    self as extension, EmissiveStrength, EmissiveStrengthFactor,
};
use gltf_json::image::MimeType;
use gltf_json::material::{EmissiveFactor, NormalTexture, OcclusionTexture, StrengthFactor};
use gltf_json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf_json::validation::{Checked::Valid, Validate};
use gltf_json::{Accessor, Buffer, Extras, Image, Index, Material, Node, Root, Texture};

use super::bake::{Glow, Maps};
use crate::diagnostic::Fallible;
use crate::picture::Picture;
use crate::view::Bounds;

/// A document, and the one buffer that it describes.
#[derive(Default)]
pub struct Document {
    pub root: Root,
    binary: Vec<u8>,
}

impl Document {
    fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let view = self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(self.binary.len().into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: Extras::default(),
        });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        view
    }

    /// Scalars are the corners' indexes, and vectors are their attributes.
    pub fn accessor<T: bytemuck::Pod>(&mut self, items: &[T], shape: Type) -> Index<Accessor> {
        let (component, target) = match shape {
            Type::Scalar => (ComponentType::U32, Target::ElementArrayBuffer),
            _ => (ComponentType::F32, Target::ArrayBuffer),
        };
        self.typed(items, shape, component, Some(target))
    }

    /// Floats that are no attribute.
    pub fn data<T: bytemuck::Pod>(&mut self, items: &[T], shape: Type) -> Index<Accessor> {
        self.typed(items, shape, ComponentType::F32, None)
    }

    pub fn joints(&mut self, bones: &[[u8; 4]]) -> Index<Accessor> {
        self.typed(bones, Type::Vec4, ComponentType::U8, Some(Target::ArrayBuffer))
    }

    fn typed<T: bytemuck::Pod>(
        &mut self,
        items: &[T],
        shape: Type,
        component: ComponentType,
        target: Option<Target>,
    ) -> Index<Accessor> {
        let buffer_view = Some(self.view(cast_slice(items), target));
        self.root.push(Accessor {
            buffer_view,
            byte_offset: None,
            count: items.len().into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(shape),
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            name: None,
            extensions: None,
            extras: Extras::default(),
        })
    }

    pub fn positions(&mut self, all_m: &[Vec3]) -> Index<Accessor> {
        let accessor = self.accessor(all_m, Type::Vec3);
        let bounds = all_m.iter().fold(Bounds::NOTHING, |all, &at_m| all.with(at_m, 0.0));
        let stored = &mut self.root.accessors[accessor.value()];
        [stored.min, stored.max] =
            [bounds.min_m, bounds.max_m].map(|end_m| Some(end_m.to_array().into()));
        accessor
    }

    fn texture(&mut self, picture: &Picture) -> Fallible<Info> {
        let buffer_view = Some(self.view(&picture.to_png()?, None));
        let source = self.root.push(Image {
            buffer_view,
            mime_type: Some(MimeType("image/png".into())),
            uri: None,
            name: None,
            extensions: None,
            extras: Extras::default(),
        });
        self.root.samplers = vec![Sampler {
            mag_filter: Some(Valid(MagFilter::Linear)),
            min_filter: Some(Valid(MinFilter::LinearMipmapLinear)),
            wrap_s: Valid(WrappingMode::ClampToEdge),
            wrap_t: Valid(WrappingMode::ClampToEdge),
            ..Sampler::default()
        }];
        let sampler = Some(Index::new(0));
        let texture =
            Texture { source, sampler, name: None, extensions: None, extras: Extras::default() };
        Ok(Info {
            index: self.root.push(texture),
            tex_coord: 0,
            extensions: None,
            extras: Extras::default(),
        })
    }

    pub fn add_maps(&mut self, material: &mut Material, maps: &Maps) -> Fallible<()> {
        let pbr = &mut material.pbr_metallic_roughness;
        pbr.base_color_texture = Some(self.texture(&maps.base)?);
        let (normals, finish) = (self.texture(&maps.normals)?, self.texture(&maps.finish)?);
        material.normal_texture = Some(NormalTexture {
            index: normals.index,
            scale: 1.0,
            tex_coord: 0,
            extensions: None,
            extras: Extras::default(),
        });
        material.occlusion_texture = Some(OcclusionTexture {
            index: finish.index,
            strength: StrengthFactor(1.0),
            tex_coord: 0,
            extensions: None,
            extras: Extras::default(),
        });
        pbr.metallic_roughness_texture = Some(finish);
        [pbr.metallic_factor, pbr.roughness_factor] = [StrengthFactor(1.0); 2];
        Ok(())
    }

    pub fn add_glow(&mut self, material: &mut Material, glow: &Glow) -> Fallible<()> {
        material.emissive_texture = Some(self.texture(&glow.picture)?);
        material.emissive_factor = EmissiveFactor([glow.strength.min(1.0); 3]);
        if glow.strength > 1.0 {
            let emissive_strength = EmissiveStrengthFactor(glow.strength);
            let emissive_strength = Some(EmissiveStrength { emissive_strength });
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

    pub fn into_glb(self) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let Self { mut root, binary } = self;
        root.asset.generator = Some("Maquette".into());
        let byte_length = binary.len().into();
        root.push(Buffer {
            byte_length,
            uri: None,
            name: None,
            extensions: None,
            extras: Extras::default(),
        });
        let mut verdict = Ok(());
        root.validate(&root, gltf_json::Path::new, &mut |path, error| {
            verdict = Err(format!("{}: {error}", path()))
        });
        verdict?;
        // The writer works out the length.
        let header = Header { magic: *b"glTF", version: 2, length: 0 };
        Ok(Glb { header, json: root.to_vec()?.into(), bin: Some(binary.into()) }.to_vec()?)
    }
}
