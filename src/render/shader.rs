//! The formats in which a figure is exported as a shader.

use super::{Answer, Method, Renderer, Stop};
use crate::draft::Draft;
use crate::program::Language;
use crate::view::View;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShaderFormat {
    Wgsl,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Glsl,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Hlsl,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Msl,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Shadertoy,
}

impl ShaderFormat {
    /// Returns the shader's text. Only a Shadertoy page needs a GPU, to measure the figure and
    /// frame it.
    pub fn write(
        self,
        renderer: &mut Renderer,
        draft: &Draft,
        view: &View,
    ) -> Result<Answer<String>, Stop> {
        let language = match self {
            Self::Wgsl => Language::Wgsl,
            Self::Glsl => Language::Glsl,
            Self::Hlsl => Language::Hlsl,
            Self::Msl => Language::Msl,
            Self::Shadertoy => {
                let measured = renderer.measure(draft, Method::Folded, view.phase)?;
                let (measure, correction) = (measured.product, measured.report.correction);
                let (middle_m, radius_m) = (measure.framed_bounds().middle_m(), measure.radius_m());
                let angles = view.angles(&draft.figure);
                Language::Shadertoy { middle_m, radius_m, angles, correction }
            }
        };
        renderer.listing(draft, view.phase, language)
    }
}
