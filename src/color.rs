//! Colours as artists write them, and the spaces in which they are lit (linear) and compared
//! (Oklab).

use std::fmt;
use std::str::FromStr;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use palette::{FromColor, LinSrgb, Oklab, Srgb};
use serde::{Deserialize, Serialize};

/// An sRGB colour, written `#rrggbb`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Pod, Zeroable)]
#[serde(try_from = "String", into = "String")]
pub struct Rgb(pub [u8; 3]);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a colour; write one like \"#bc4a3c\"")]
pub struct NotAColor(String);

pub fn oklab_of_linear(linear: Vec3) -> Vec3 {
    let lab = Oklab::from_color(LinSrgb::from(linear.to_array()));
    Vec3::new(lab.l, lab.a, lab.b)
}

impl Rgb {
    pub fn linear(self) -> Vec3 {
        let linear: LinSrgb = Srgb::from(self.0).into_linear();
        Vec3::new(linear.red, linear.green, linear.blue)
    }

    pub fn from_linear(linear: Vec3) -> Self {
        Self(Srgb::<u8>::from_linear(LinSrgb::from(linear.to_array())).into())
    }

    /// Mixes in linear light, with `share` of `other` and the rest of this colour.
    pub fn mixed(self, other: Self, share: f32) -> Self {
        Self::from_linear(self.linear().lerp(other.linear(), share))
    }

    /// The colour in Oklab, where equal distances look equal: lightness, green to red, and blue to
    /// yellow.
    pub fn oklab(self) -> Vec3 {
        oklab_of_linear(self.linear())
    }

    pub fn from_oklab(lab: Vec3) -> Self {
        let linear = LinSrgb::from_color(Oklab::new(lab.x, lab.y, lab.z));
        Self::from_linear(Vec3::new(linear.red, linear.green, linear.blue))
    }

    /// The relative luminance from 0 to 1, with the weights of Rec. 709.
    pub fn luminance(self) -> f32 {
        self.linear().dot(Vec3::new(0.2126, 0.7152, 0.0722))
    }

    /// Near-black or near-white, whichever reads better on this colour.
    pub fn text_color(self) -> Self {
        if self.luminance() > 0.19 { Self([18, 20, 24]) } else { Self([236, 237, 240]) }
    }
}

impl FromStr for Rgb {
    type Err = NotAColor;

    fn from_str(text: &str) -> Result<Self, NotAColor> {
        let digits = text.trim().trim_start_matches('#');
        let color = digits.bytes().all(|b| b.is_ascii_hexdigit()).then(|| digits.parse().ok());
        let color: Srgb<u8> = color.flatten().ok_or_else(|| NotAColor(text.into()))?;
        Ok(Self(color.into()))
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b] = self.0;
        write!(f, "#{r:02x}{g:02x}{b:02x}")
    }
}

impl TryFrom<String> for Rgb {
    type Error = NotAColor;

    fn try_from(text: String) -> Result<Self, NotAColor> {
        text.parse()
    }
}

impl From<Rgb> for String {
    fn from(color: Rgb) -> Self {
        color.to_string()
    }
}
