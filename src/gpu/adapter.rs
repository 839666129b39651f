//! Chooses the adapter to draw on, by trying each graphics API in order.

use wgpu::Backend;

/// Which of its two graphics APIs is tried first on Windows. Other systems have only one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PreferredApi {
    /// Every Windows PC has Direct3D, and its drivers are the best tested.
    #[default]
    Direct3d,
    /// Vulkan is preferred after Direct3D has failed on a figure. Even a software adapter for it
    /// then goes first.
    Vulkan,
}

impl PreferredApi {
    fn order(self) -> [Backend; 3] {
        match self {
            Self::Direct3d => [Backend::Dx12, Backend::Vulkan, Backend::Metal],
            Self::Vulkan => [Backend::Vulkan, Backend::Dx12, Backend::Metal],
        }
    }
}

/// Calls `open` on the best adapter of each API until one succeeds. The error has the cause of each
/// failure. The variable `WGPU_BACKEND` limits the APIs.
pub fn open_first<T>(
    preferred: PreferredApi,
    open: impl Fn(&wgpu::Adapter) -> Result<T, String>,
) -> Result<T, String> {
    let allowed = wgpu::Backends::from_env().unwrap_or(wgpu::Backends::all());
    let usable = allowed & wgpu::Instance::enabled_backend_features();
    let backends = preferred.order().into_iter().filter(|&each| usable.contains(each.into()));
    let is_software =
        |adapter: &wgpu::Adapter| adapter.get_info().device_type == wgpu::DeviceType::Cpu;
    first_that_opens(preferred, backends.map(best_adapter), is_software, open)
}

fn best_adapter(backend: Backend) -> Result<wgpu::Adapter, String> {
    // On Direct3D this takes DXC if it is linked in or lies beside the program, and else FXC.
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: backend.into(),
        ..wgpu::InstanceDescriptor::new_without_display_handle_from_env()
    });
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env()
            .unwrap_or(wgpu::PowerPreference::HighPerformance),
        ..Default::default()
    };
    pollster::block_on(instance.request_adapter(&options)).map_err(|cause| cause.to_string())
}

/// Opens the first adapter that works. By default, a real GPU of any API goes before a software
/// adapter. `adapters` is lazy, so that no API is started until it is needed.
fn first_that_opens<A, T>(
    preferred: PreferredApi,
    adapters: impl Iterator<Item = Result<A, String>>,
    is_software: impl Fn(&A) -> bool,
    open: impl Fn(&A) -> Result<T, String>,
) -> Result<T, String> {
    let (mut causes, mut software_adapters) = (Vec::new(), Vec::new());
    let mut try_to_open = |adapter: Result<A, String>| {
        let opened = adapter.and_then(|adapter| open(&adapter));
        opened.inspect_err(|cause| log::warn!("{cause}")).map_err(|cause| causes.push(cause)).ok()
    };
    for adapter in adapters {
        if preferred == PreferredApi::Direct3d && adapter.as_ref().is_ok_and(&is_software) {
            software_adapters.push(adapter);
        } else if let Some(opened) = try_to_open(adapter) {
            return Ok(opened);
        }
    }
    software_adapters.into_iter().find_map(try_to_open).ok_or_else(|| {
        if causes.is_empty() { "WGPU_BACKEND allows none".into() } else { causes.join("; ") }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choice(preferred: PreferredApi, direct3d: &str, vulkan: &str) -> Result<Backend, String> {
        let kind_of = |backend| if backend == Backend::Dx12 { direct3d } else { vulkan };
        let adapters = preferred.order().into_iter().take(2).map(|it| (it, kind_of(it)));
        let adapters = adapters.map(|it| if it.1 == "none" { Err("none".into()) } else { Ok(it) });
        first_that_opens(
            preferred,
            adapters,
            |(_, kind)| *kind == "software",
            |&(backend, kind)| if kind == "broken" { Err(kind.into()) } else { Ok(backend) },
        )
    }

    #[test]
    fn direct3d_goes_first_unless_it_fails_or_only_vulkan_has_a_gpu() {
        let chosen = |direct3d, vulkan| choice(PreferredApi::default(), direct3d, vulkan);
        assert_eq!(chosen("gpu", "gpu"), Ok(Backend::Dx12));
        assert_eq!(chosen("software", "software"), Ok(Backend::Dx12));
        assert_eq!(chosen("software", "broken"), Ok(Backend::Dx12));
        assert_eq!(chosen("software", "gpu"), Ok(Backend::Vulkan));
        assert_eq!(chosen("broken", "software"), Ok(Backend::Vulkan));
        assert_eq!(chosen("broken", "none"), Err("broken; none".into()));
    }

    #[test]
    fn after_direct3d_has_failed_on_a_figure_any_vulkan_adapter_goes_first() {
        assert_eq!(choice(PreferredApi::Vulkan, "gpu", "software"), Ok(Backend::Vulkan));
        assert_eq!(choice(PreferredApi::Vulkan, "gpu", "none"), Ok(Backend::Dx12));
    }
}
