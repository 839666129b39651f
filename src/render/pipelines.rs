//! A module's kernels, each compiled when it is first needed.

use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Cull,
    Probe,
    Inspect,
    Land,
    Cones,
    Trace,
    Plain,
    Ground,
    FindEdges,
    Average,
    Backdrop,
}

impl Kernel {
    fn entry_point(self) -> &'static str {
        match self {
            Self::Cull => "mq_cull",
            Self::Probe => "mq_probe",
            Self::Inspect => "mq_inspect",
            Self::Land => "mq_land",
            Self::Cones => "mq_cones",
            Self::Trace => "mq_trace",
            Self::Plain => "mq_plain",
            Self::Ground => "mq_ground",
            Self::FindEdges => "mq_find_edges",
            Self::Average => "mq_average",
            Self::Backdrop => "mq_backdrop",
        }
    }

    pub fn calls_the_figure(self) -> bool {
        !matches!(self, Self::Cull | Self::FindEdges | Self::Average | Self::Backdrop)
    }
}

pub struct Pipelines {
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    built: HashMap<Kernel, Pipeline>,
}

pub struct Pipeline {
    pub compiled: wgpu::ComputePipeline,
    /// How many items have lately filled one slice of time.
    pub slice_items: u32,
}

impl Pipelines {
    pub fn new(
        device: &wgpu::Device,
        layout: &wgpu::PipelineLayout,
        source: wgpu::ShaderSource,
    ) -> Self {
        let module =
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        Self { module, layout: layout.clone(), built: HashMap::new() }
    }

    pub fn has(&self, kernel: Kernel) -> bool {
        self.built.contains_key(&kernel)
    }

    pub fn get(&mut self, device: &wgpu::Device, kernel: Kernel) -> &mut Pipeline {
        self.built.entry(kernel).or_insert_with(|| Pipeline {
            compiled: device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(kernel.entry_point()),
                layout: Some(&self.layout),
                module: &self.module,
                entry_point: Some(kernel.entry_point()),
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                cache: None,
            }),
            // A figure's first slice is small, since nothing is known yet of what it costs.
            slice_items: if kernel.calls_the_figure() { 1024 } else { 1 << 18 },
        })
    }
}
