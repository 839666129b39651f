//! Loads a ground: a palette of colour ramps in `grounds/NAME.ron`, and the WGSL that picks from
//! it.
//!
//! A *ramp* is a run of palette entries for one material, such as grass, from shade to sun.

use std::sync::Arc;

use ron::value::RawValue;
use serde::Deserialize;

use crate::color::Rgb;
use crate::diagnostic::Fallible;
use crate::draft::{Draft, Figure, SourcePath};
use crate::knob::{self, Knob, KnobKind, Span, Value};
use crate::limits;
use crate::pixel::Swatch;
use crate::ron_file::RonFile;
use crate::view::{Light, Season};
use crate::workbench::WorkbenchFolder;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Ground {
    /// The shader, wrapped as a figure. Each ramp is a knob `ink_NAME`, whose value is the ramp's
    /// first palette index.
    pub draft: Draft,
    colors: Vec<GroundColor>,
}

/// One step of a ramp.
#[derive(Clone, Debug, PartialEq)]
struct GroundColor {
    name: String,
    /// The colour in each season.
    oklab: [glam::Vec3; 4],
    /// The step's place in its ramp, from 0 for shade to 1 for sun.
    lit_share: f32,
    is_open: bool,
}

#[derive(Deserialize)]
#[serde(rename = "Ground", deny_unknown_fields)]
struct StoredGround<'a> {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(borrow)]
    sources: Vec<&'a RawValue>,
    ramps: Vec<StoredRamp<'a>>,
}

#[derive(Deserialize)]
#[serde(rename = "Ramp", deny_unknown_fields)]
struct StoredRamp<'a> {
    #[serde(borrow)]
    name: &'a RawValue,
    steps: u32,
    #[serde(default)]
    open: bool,
    colors: Vec<Rgb>,
    spring: Option<Vec<Rgb>>,
    summer: Option<Vec<Rgb>>,
    autumn: Option<Vec<Rgb>>,
    winter: Option<Vec<Rgb>>,
}

/// Returns the Oklab colour `share` of the way along a ramp's evenly spaced stops.
fn ramp_color(stops: &[Rgb], share: f32) -> glam::Vec3 {
    let place = share * (stops.len() - 1) as f32;
    stops[place as usize].oklab().lerp(stops[place.ceil() as usize].oklab(), place.fract())
}

impl Ground {
    pub fn load(workbench: &WorkbenchFolder, name: &str) -> Fallible<Self> {
        let own = workbench.ground_file(name)?;
        let file = RonFile(&own.file);
        let stored: StoredGround = file.root(VERSION)?;
        let mut figure = Figure { kind: crate::draft::FigureKind::Ground, ..Figure::empty(name) };
        for raw in stored.sources {
            let (written, place) = (file.parse::<String>(raw)?, file.place(raw));
            let path = SourcePath::new(&written).map_err(|cause| place.error(cause))?;
            let source =
                workbench.ground_source(own.origin, &path).map_err(|error| error.or_at(&place))?;
            figure.sources.insert(path, source);
        }
        figure.add_library(None, |origin, path| workbench.ground_source(origin, path).ok());
        let mut colors = Vec::new();
        for ramp in &stored.ramps {
            let (name, declared) =
                (knob::name::clean(&file.parse::<String>(ramp.name)?), file.place(ramp.name));
            let seasons = [&ramp.spring, &ramp.summer, &ramp.autumn, &ramp.winter]
                .map(|stops| stops.as_ref().unwrap_or(&ramp.colors));
            if ramp.steps == 0 || seasons.iter().any(|stops| stops.is_empty()) {
                return Err(declared.error("A ramp needs at least one step and one colour."));
            }
            if colors.len() + ramp.steps as usize > limits::GROUND_COLORS {
                let message =
                    format!("A ground may have at most {} steps in all.", limits::GROUND_COLORS);
                return Err(declared.error(message));
            }
            let constant = format!("ink_{name}");
            if let Some(cause) = knob::name::why_invalid(&constant) {
                let message = format!("A ramp cannot use the name `{name}`: {cause}.");
                return Err(declared.error(message));
            }
            let kind = KnobKind::Integer { span: Span { min: 0.0, max: 255.0 } };
            let default = Value::Integer(colors.len() as i32);
            figure.knobs.push(Knob::new(constant, kind, default, declared));
            colors.extend((0..ramp.steps).map(|step| {
                let lit_share =
                    if ramp.steps == 1 { 0.6 } else { step as f32 / (ramp.steps - 1) as f32 };
                let oklab = seasons.map(|stops| ramp_color(stops, lit_share));
                GroundColor { name: format!("{name} {step}"), oklab, lit_share, is_open: ramp.open }
            }));
        }
        if colors.is_empty() {
            return Err(own.file.whole().error("A ground needs at least one ramp."));
        }
        figure.knob_files.insert(name.into(), own.clone());
        figure.check_names()?;
        Ok(Self { draft: Draft::new(&Arc::new(figure), &[].into()), colors })
    }

    pub fn last_index(&self) -> u8 {
        self.colors.len() as u8 - 1
    }

    /// Returns whether an animal may stand on ground of this palette index.
    pub fn is_open(&self, index: u8) -> bool {
        self.colors[usize::from(index)].is_open
    }

    /// Returns the palette, with a name for each colour.
    pub fn swatches(&self, season: Season, light: Light) -> Vec<Swatch> {
        let swatch = |color: &GroundColor| Swatch {
            color: light.tinted(color.oklab[season as usize], color.lit_share),
            name: color.name.clone(),
        };
        self.colors.iter().map(swatch).collect()
    }
}
