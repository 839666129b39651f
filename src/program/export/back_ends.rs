//! Writes a kernel as wgpu would hand it to each system's driver. None of this needs that system,
//! so an author on one can learn of a failure on another.
//!
//! The options are those of `wgpu-hal` 30, apart from the numbers of the bindings.

use std::panic::{AssertUnwindSafe, catch_unwind};

use naga::back::{hlsl, msl, pipeline_constants, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, ShaderStage};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BackEnd {
    Vulkan,
    Metal,
    Direct3d,
}

const RESTRICTED: BoundsCheckPolicies = BoundsCheckPolicies {
    index: BoundsCheckPolicy::Restrict,
    buffer: BoundsCheckPolicy::Restrict,
    image_load: BoundsCheckPolicy::Restrict,
    binding_array: BoundsCheckPolicy::Unchecked,
};

type BackEndOutput = Result<Vec<u8>, Box<dyn std::error::Error>>;

impl BackEnd {
    pub const ALL: [Self; 3] = [Self::Vulkan, Self::Metal, Self::Direct3d];

    pub fn name(self) -> &'static str {
        match self {
            Self::Vulkan => "Vulkan (Linux and Windows)",
            Self::Metal => "Metal (macOS)",
            Self::Direct3d => "Direct3D 12 (Windows)",
        }
    }

    /// Returns the SPIR-V, MSL or HLSL of a module that has one kernel.
    pub fn write(self, kernel: &Module) -> BackEndOutput {
        catch_unwind(AssertUnwindSafe(|| self.write_or_panic(kernel)))
            .unwrap_or_else(|_| Err("its translator crashes".into()))
    }

    fn write_or_panic(self, kernel: &Module) -> BackEndOutput {
        let capabilities = match self {
            Self::Vulkan => spv::supported_capabilities(),
            Self::Metal => msl::supported_capabilities(),
            Self::Direct3d => hlsl::supported_capabilities(),
        };
        let capabilities = capabilities | Capabilities::default();
        let info = Validator::new(ValidationFlags::all(), capabilities).validate(kernel)?;
        let (stage, name) = (ShaderStage::Compute, kernel.entry_points[0].name.clone());
        let constants = Default::default();
        let (module, info) =
            pipeline_constants::process_overrides(kernel, &info, Some((stage, &name)), &constants)?;
        let bindings = module.global_variables.iter().filter_map(|(_, global)| global.binding);
        Ok(match self {
            Self::Vulkan => {
                let options = spv::Options {
                    lang_version: (1, 3),
                    flags: spv::WriterFlags::FORCE_POINT_SIZE,
                    bounds_check_policies: RESTRICTED,
                    ..Default::default()
                };
                let entry = spv::PipelineOptions { shader_stage: stage, entry_point: name };
                let words = spv::write_vec(&module, &info, &options, Some(&entry))?;
                bytemuck::pod_collect_to_vec(&words)
            }
            Self::Metal => {
                let target = |binding: naga::ResourceBinding| {
                    let slot = Some(binding.binding as u8);
                    let base = msl::BindTarget { mutable: true, ..Default::default() };
                    (binding, msl::BindTarget { buffer: slot, texture: slot, ..base })
                };
                let resources = msl::EntryPointResources {
                    resources: bindings.map(target).collect(),
                    immediates_buffer: None,
                    sizes_buffer: Some(30),
                };
                let options = msl::Options {
                    lang_version: (2, 4),
                    per_entry_point_map: [(name.clone(), resources)].into(),
                    fake_missing_bindings: false,
                    bounds_check_policies: RESTRICTED,
                    ..Default::default()
                };
                let entry = msl::PipelineOptions {
                    entry_point: Some((stage, name)),
                    vertex_pulling_transform: true,
                    ..Default::default()
                };
                let (text, translation) = msl::write_string(&module, &info, &options, &entry)?;
                translation.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
                text.into()
            }
            Self::Direct3d => {
                let target = |binding: naga::ResourceBinding| {
                    (binding, hlsl::BindTarget { register: binding.binding, ..Default::default() })
                };
                let options = hlsl::Options {
                    shader_model: hlsl::ShaderModel::V6_0,
                    binding_map: bindings.map(target).collect(),
                    fake_missing_bindings: false,
                    ..Default::default()
                };
                let (mut text, entry) =
                    (String::new(), hlsl::PipelineOptions { entry_point: Some((stage, name)) });
                let written =
                    hlsl::Writer::new(&mut text, &options, &entry).write(&module, &info, None)?;
                written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
                text.into()
            }
        })
    }
}
