//! Parsers for the values of flags. clap shows an error after the name of the flag.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, Resettable, TypedValueParser};
use glam::UVec2;

use crate::knob::typed::check_comma;
use crate::view::BoardSettings;
use crate::workbench::save::picture_or_mesh_extension;

/// A knob's name and its value as it was typed, from `NAME=VALUE`.
#[derive(Clone)]
pub struct Assignment {
    pub name: String,
    pub typed: String,
}

pub fn assignment(text: &str) -> Result<Assignment, &'static str> {
    let (name, typed) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok(Assignment { name: name.into(), typed: typed.into() })
}

/// Returns a parser of the whole numbers in `range`.
pub fn whole(range: std::ops::RangeInclusive<u32>) -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(i64::from(*range.start())..=i64::from(*range.end()))
}

/// Parses a finite number, which may have a decimal comma.
pub fn finite(text: &str) -> Result<f32, String> {
    check_comma(text).map_err(|cause| cause.to_string())?;
    let number = text.trim().replace(',', ".").parse::<f32>().ok();
    number.filter(|number| number.is_finite()).ok_or_else(|| "expected a finite number".into())
}

pub fn distance_m(text: &str) -> Result<f32, String> {
    check_comma(text).map_err(|cause| cause.to_string())?;
    let range = BoardSettings::DISTANCES_M;
    let distance_m = finite(text).ok().filter(|distance_m| range.contains(distance_m));
    distance_m.ok_or_else(|| format!("expected metres, from {} to {}", range.start(), range.end()))
}

pub fn place_m(text: &str) -> Result<glam::DVec2, &'static str> {
    let read = |(x, y): (&str, &str)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?].into());
    text.split_once(',').and_then(read).ok_or("write it as X,Y in metres, such as 120,-35.5")
}

pub fn point_m(text: &str) -> Result<glam::Vec3, &'static str> {
    let numbers =
        text.trim().trim_matches(['(', ')']).split(',').map(|it| it.trim().parse::<f32>().ok());
    let numbers =
        numbers.collect::<Option<Vec<_>>>().and_then(|all| <[f32; 3]>::try_from(all).ok());
    let point_m =
        numbers.map(glam::Vec3::from).filter(|it| it.is_finite() && it.abs().max_element() <= 1e4);
    point_m.ok_or("write it as X,Y,Z in metres, such as 0,1.2,-0.25, with none over 10000")
}

pub fn share(text: &str) -> Result<f32, &'static str> {
    finite(text).ok().filter(|share| *share > 0.0).ok_or("expected a number above 0")
}

pub fn size_px(text: &str) -> Result<UVec2, String> {
    let sides = text.split_once(['x', 'X', '×']);
    let parsed =
        sides.and_then(|(w, h)| Some(UVec2::new(w.trim().parse().ok()?, h.trim().parse().ok()?)));
    let size_px = parsed.ok_or("write it as WIDTHxHEIGHT in pixels, such as 512x512")?;
    crate::picture::check_size(size_px).map_err(|error| error.message)?;
    Ok(size_px)
}

pub fn png_path(text: &str) -> Result<PathBuf, String> {
    path_for(text, "png")
}

pub fn glb_path(text: &str) -> Result<PathBuf, String> {
    path_for(text, "glb")
}

/// Refuses a name that promises another format than the one that is written.
fn path_for(text: &str, format: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    match picture_or_mesh_extension(&path).filter(|extension| extension != format) {
        Some(extension) => Err(format!("this is written as .{format}, and not as .{extension}")),
        None => Ok(path),
    }
}

/// Returns a parser of the names of `choices`. Each choice's doc comment is its help.
pub fn one_of<T>(choices: &'static [T]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + Into<&'static str> + strum::EnumMessage,
{
    let help = |choice: T| Resettable::from(choice.get_documentation().map(Into::into));
    let named = |&choice: &T| PossibleValue::new(choice.into()).help(help(choice));
    PossibleValuesParser::new(choices.iter().map(named)).try_map(|name| {
        choices.iter().copied().find(|&choice| choice.into() == name).ok_or("no such choice")
    })
}
