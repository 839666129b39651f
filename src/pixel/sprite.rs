//! One sprite. Its pixels are counted from the figure's feet, with y down: the ground row is -1.

use glam::{IVec2, UVec2, Vec3};

use super::{Palette, SpritePixel};
use crate::color::Rgb;
use crate::picture::{Picture, Pixel};
use crate::view::{Camera, PixelBox};

pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// The share of the ground's colour that is left in a sprite's shadow.
pub const SHADOW_SHARE: f32 = 0.66;
/// The light on a top edge is broken at one pixel in this many.
const RIM_BREAK: i32 = 7;

/// How a sprite was made: rendered, drawn by the glyph, or at 1 or 2 px as a dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    Render,
    Glyph,
    Dot,
}

impl Technique {
    pub fn name(self) -> &'static str {
        ["render", "glyph", "dot"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    pub technique: Technique,
    /// The area that may be drawn on.
    pub(super) canvas: PixelBox,
    pixels: Vec<SpritePixel>,
    /// Each pixel's normal in the figure's space, or zero where none was sampled.
    normals: Vec<Vec3>,
}

impl Sprite {
    pub(super) fn blank(technique: Technique, canvas: PixelBox) -> Self {
        let pixels = vec![SpritePixel::Clear; canvas.size_px().element_product() as usize];
        Self { technique, canvas, normals: vec![Vec3::ZERO; pixels.len()], pixels }
    }

    pub fn at(&self, at: IVec2) -> SpritePixel {
        self.canvas.index_of(at).map_or(SpritePixel::Clear, |index| self.pixels[index])
    }

    /// Sets a pixel, unless it is outside the canvas.
    pub(super) fn put(&mut self, at: IVec2, pixel: SpritePixel) {
        if let Some(index) = self.canvas.index_of(at) {
            self.pixels[index] = pixel;
        }
    }

    pub(super) fn put_normal(&mut self, at: IVec2, normal: Vec3) {
        if let Some(index) = self.canvas.index_of(at) {
            self.normals[index] = normal;
        }
    }

    fn sampled_normal(&self, at: IVec2) -> Vec3 {
        self.canvas.index_of(at).map_or(Vec3::ZERO, |index| self.normals[index])
    }

    /// Returns a pixel's normal, with x to the right, y up and z toward the viewer. A line or a
    /// glyph has no sampled normals, so it gets ones that lean outward at its edges.
    pub fn normal(&self, at: IVec2, camera: &Camera) -> Vec3 {
        let sampled = self.sampled_normal(at);
        let seen = Vec3::from([camera.right, camera.up, -camera.forward].map(|it| it.dot(sampled)));
        let open = SIDES.iter().filter(|side| self.at(at + **side).material().is_none());
        let outward = open.sum::<IVec2>().as_vec2();
        let guessed = Vec3::new(outward.x, -outward.y, 1.2).normalize();
        seen.with_z(seen.z.max(0.0)).normalize_or(guessed)
    }

    /// Returns the sprite with a dark pixel beside each pixel on its edge.
    pub fn outlined(&self) -> Self {
        let mut outlined = Self::blank(self.technique, self.canvas.grown(1));
        for at in outlined.canvas.points() {
            let touches = SIDES.iter().any(|side| self.at(at + *side).material().is_some());
            let own = self.at(at);
            outlined.put(at, if touches && !own.is_opaque() { SpritePixel::Outline } else { own });
            outlined.put_normal(at, self.sampled_normal(at));
        }
        outlined
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        self.pixels().eq(other.pixels())
    }

    /// Returns every pixel that is not clear.
    pub fn pixels(&self) -> impl Iterator<Item = (IVec2, SpritePixel)> {
        self.canvas
            .points()
            .zip(self.pixels.iter().copied())
            .filter(|(_, pixel)| *pixel != SpritePixel::Clear)
    }

    /// Returns the smallest box that holds the figure.
    pub fn extent(&self) -> Option<PixelBox> {
        let opaque = self.pixels().filter(|(_, pixel)| pixel.is_opaque());
        opaque.map(|(at, _)| PixelBox::at(at, UVec2::ONE)).reduce(PixelBox::union)
    }

    /// Returns the extent, extended down to the ground row.
    pub fn standing_extent(&self) -> PixelBox {
        let extent = self.extent().unwrap_or(PixelBox::at(IVec2::NEG_Y, UVec2::ONE));
        PixelBox { max: extent.max.with_y(extent.max.y.max(0)), ..extent }
    }

    /// Returns the sprite as a dark shape, with the sun on its top edge.
    pub(super) fn back_lit(&self) -> Self {
        let mut dark = self.clone();
        let top = self.extent().map_or(0, |extent| extent.min.y);
        for (at, pixel) in self.pixels() {
            let SpritePixel::Shade { ramp, step } = pixel else { continue };
            // The light comes from above, so what is under the body or low on a leg stays dark.
            let is_open = (1..=3).all(|up| self.at(at - IVec2::Y * up).material().is_none());
            let is_edge = is_open && at.y <= top / 3 && self.at(at + IVec2::Y).material().is_some();
            let is_lit = is_edge && (at.x + 3 * at.y).rem_euclid(RIM_BREAK) != 0;
            let shaded = SpritePixel::Shade { ramp, step: step / 5 };
            let rim = SpritePixel::Rim { material: ramp.material };
            dark.put(at, if is_lit { rim } else { shaded });
        }
        dark
    }

    /// Returns `area` as a picture. Only a shadow is translucent: its alpha leaves
    /// [`SHADOW_SHARE`] of a mid-grey ground.
    pub fn picture(&self, palette: &Palette, area: PixelBox) -> Picture {
        let linear_share =
            Rgb([(128.0 * SHADOW_SHARE) as u8; 3]).luminance() / Rgb([128; 3]).luminance();
        let shadow =
            Pixel { color: Rgb([0; 3]), alpha: (255.0 * (1.0 - linear_share)).min(127.0) as u8 };
        Picture::from_fn(area.size_px(), |at| match self.at(area.min + at) {
            SpritePixel::Shadow => shadow,
            pixel => palette.color(pixel).map_or(Pixel::CLEAR, Pixel::opaque),
        })
    }

    /// Returns a line for each row, with a letter for each material and a full stop for nothing.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn text(&self, palette: &Palette) -> String {
        let PixelBox { min, max } = self.standing_extent();
        let letter = |x, y| {
            self.at(IVec2::new(x, y)).material().map_or('.', |material| palette.letter(material))
        };
        let row = |y| (min.x..max.x).map(|x| letter(x, y)).collect::<String>();
        (min.y..max.y).map(row).collect::<Vec<_>>().join("\n")
    }
}
