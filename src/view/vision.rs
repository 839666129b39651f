//! How colours look to a player who is colour-blind.
//!
//! The matrices are those that Machado, Oliveira and Fernandes give for full dichromacy, in *A
//! Physiologically-based Model for Simulation of Color Vision Deficiency* (2009). They apply in
//! linear light.

use glam::Vec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::color::Rgb;
use crate::picture::Picture;

/// A kind of colour vision. Users read the variants' comments, as the help for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "snake_case")]
pub enum Vision {
    /// Full colour vision
    #[default]
    Normal,
    /// Protanopia: red looks dark, and like green
    Protan,
    /// Deuteranopia: red looks like green
    Deutan,
    /// Tritanopia: blue looks like green, and yellow like pink
    Tritan,
    /// Light and dark alone
    #[serde(alias = "gray")]
    Grey,
}

impl Vision {
    /// Returns what a colour in linear light looks like, in linear light.
    pub fn seen_linear(self, linear: Vec3) -> Vec3 {
        let rows = match self {
            Self::Normal => return linear,
            Self::Protan => [
                [0.152286, 1.052583, -0.204868],
                [0.114503, 0.786281, 0.099216],
                [-0.003882, -0.048116, 1.051998],
            ],
            Self::Deutan => [
                [0.367322, 0.860646, -0.227968],
                [0.280085, 0.672501, 0.047413],
                [-0.011820, 0.042940, 0.968881],
            ],
            Self::Tritan => [
                [1.255528, -0.076749, -0.178779],
                [-0.078411, 0.930809, 0.147602],
                [0.004733, 0.691367, 0.303900],
            ],
            Self::Grey => [[0.2126, 0.7152, 0.0722]; 3],
        };
        Vec3::from(rows.map(|row| linear.dot(row.into()))).clamp(Vec3::ZERO, Vec3::ONE)
    }

    pub fn seen(self, color: Rgb) -> Rgb {
        if self == Self::Normal {
            color
        } else {
            Rgb::from_linear(self.seen_linear(color.linear()))
        }
    }

    pub fn seen_picture(self, mut picture: Picture) -> Picture {
        if self != Self::Normal {
            let pixels = picture.pixels_mut().par_iter_mut().with_min_len(4096);
            pixels.for_each(|pixel| pixel.color = self.seen(pixel.color));
        }
        picture
    }

    pub fn label(self) -> &'static str {
        ["Normal", "Red-blind", "Green-blind", "Blue-blind", "Grey"][self as usize]
    }

    /// Returns the words that follow "in", as in "in green-blind vision".
    pub fn phrase(self) -> &'static str {
        ["normal vision", "red-blind vision", "green-blind vision", "blue-blind vision", "grey"]
            [self as usize]
    }
}

/// The expected colours are what colorspacious 1.1.2, by Nathaniel J. Smith, gives for the same model
/// at severity 100. Those of the three primaries are the columns of the paper's own matrices.
#[test]
fn colours_look_as_the_published_model_has_them() {
    let given = ["#ff0000", "#00ff00", "#0000ff", "#e6804d", "#1a334d"];
    for (vision, expected) in [
        (Vision::Protan, ["#6d5f00", "#ffe500", "#0059ff", "#9c8d48", "#28344e"]),
        (Vision::Deutan, ["#a39000", "#efd63a", "#003dfb", "#b5a44c", "#212f4c"]),
        (Vision::Tritan, ["#ff000f", "#00f7d9", "#006b96", "#fb6c74", "#00393c"]),
    ] {
        assert_eq!(given.map(|it| vision.seen(it.parse().unwrap()).to_string()), expected);
    }
}
