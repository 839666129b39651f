//! Draws a landscape page of tables under a title. The larger the page, the larger its text.

use std::collections::BTreeSet;

use glam::{IVec2, UVec2};

use super::font::{FontStyle, ShapedText};
use super::page::{self, PageLayout};
use super::table::{TableLayout, TableRow};
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::picture::{self, Picture, Pixel, PixelBox};

/// Lengths in pixels are for a scale of 1, which suits a page of up to `USUAL_WIDTH_PX`.
const MARGIN_PX: f32 = 44.0;
const GAP_PX: f32 = 56.0;
const LEAST_WIDTH_PX: f32 = 760.0;
const USUAL_WIDTH_PX: f32 = 1700.0;
const LARGEST_SCALE: f32 = 2.6;
/// The colour of the band behind the title.
const HEADER_COLOR: Rgb = Rgb([0x20, 0x22, 0x26]);

pub struct Sheet {
    pub title: String,
    /// Paragraphs under the title.
    pub notes: Vec<String>,
    /// Each table is one or more rows that share their columns.
    pub tables: Vec<Vec<TableRow>>,
    pub background: Rgb,
}

pub struct SheetPicture {
    pub picture: Picture,
    /// Where each tile lies, row by row through all the tables.
    pub places: Vec<Vec<PixelBox>>,
    pub warning: Option<Diagnostic>,
}

struct SheetLayout<'a> {
    header: Vec<ShapedText>,
    tables: Vec<TableLayout<'a>>,
    page: PageLayout,
    margin_px: i32,
    header_px: i32,
}

impl Sheet {
    /// Arranges the page twice: first to find the width for the header's text, and then with the
    /// height that this text needs.
    fn layout(&self, scale: f32, width_px: Option<i32>) -> SheetLayout<'_> {
        let px = |length_px: f32| (length_px * scale).round() as i32;
        let tables: Vec<TableLayout> =
            self.tables.iter().map(|rows| TableLayout::new(rows, scale)).collect();
        let sizes_px: Vec<IVec2> = tables.iter().map(|table| table.size_px).collect();
        let (margin_px, gap_px) = (px(MARGIN_PX), px(GAP_PX));
        let arrange = |frame_px| match width_px {
            Some(width_px) => page::fill_width(&sizes_px, frame_px, gap_px, width_px),
            None => page::arrange(&sizes_px, frame_px, gap_px),
        };
        let bare_px = arrange(IVec2::new(2 * margin_px, px(200.0))).size_px;
        let text_px = (bare_px.x - 2 * margin_px).clamp(px(LEAST_WIDTH_PX), px(1500.0));
        let mut header = vec![FontStyle::TITLE.scaled(scale).shape(&self.title, text_px)];
        header.extend(
            self.notes.iter().map(|note| FontStyle::BODY.scaled(scale).shape(note, text_px)),
        );
        let header_px = header.iter().map(|text| text.size_px.y).sum::<i32>() + margin_px;
        let mut page = arrange(IVec2::new(0, header_px - px(12.0)) + 2 * margin_px);
        page.size_px.x = page.size_px.x.max(text_px + 2 * margin_px);
        SheetLayout { header, tables, page, margin_px, header_px }
    }

    /// Scales the text with the page, so long as the page stays within the limits of a picture.
    pub fn render(&self) -> Fallible<SheetPicture> {
        let plain = self.layout(1.0, None);
        let scale = (plain.page.size_px.x as f32 / USUAL_WIDTH_PX).min(LARGEST_SCALE);
        let fits =
            |layout: &SheetLayout| picture::check_size(layout.page.size_px.as_uvec2()).is_ok();
        self.draw((scale > 1.05).then(|| self.layout(scale, None)).filter(fits).unwrap_or(plain))
    }

    /// Keeps the text small, for a sheet that is read at its own size, a part at a time.
    /// With a `width_px`, it is no wider than that, or than its widest table.
    pub fn render_compact(&self, width_px: Option<i32>) -> Fallible<SheetPicture> {
        self.draw(self.layout(0.9, width_px))
    }

    fn draw(&self, layout: SheetLayout) -> Fallible<SheetPicture> {
        let SheetLayout { mut header, mut tables, page, margin_px, header_px } = layout;
        let size_px = page.size_px.as_uvec2();
        picture::check_size(size_px).map_err(|mut error| {
            error.message += " Choose greater distances, fewer of them, or fewer subjects.";
            error
        })?;
        let mut picture = Picture::filled(size_px, Pixel::opaque(self.background));
        let band = PixelBox::at(IVec2::ZERO, UVec2::new(size_px.x, header_px as u32));
        picture.fill(band, Pixel::opaque(HEADER_COLOR));
        let mut at = IVec2::new(margin_px, margin_px * 4 / 9);
        for (index, text) in header.iter_mut().enumerate() {
            let color =
                HEADER_COLOR.mixed(HEADER_COLOR.text_color(), if index == 0 { 1.0 } else { 0.62 });
            text.draw(&mut picture, at, color);
            at.y += text.size_px.y;
        }
        let right_px =
            tables.iter().zip(&page.corners_px).map(|(table, at)| at.x + table.size_px.x);
        let left_px = (page.size_px.x - right_px.max().unwrap_or(0)) / 2;
        let first_px = IVec2::new(left_px, header_px + margin_px * 3 / 4);
        let corners_px: Vec<IVec2> = page.corners_px.iter().map(|at| first_px + *at).collect();
        // All shadows are drawn first, since one may reach under another table.
        for (table, &at) in tables.iter().zip(&corners_px) {
            table.draw_shadows(&mut picture, at);
        }
        let mut places = Vec::new();
        for (table, &at) in tables.iter_mut().zip(&corners_px) {
            table.draw(&mut picture, at, self.background);
            let moved = |(_, place): &(_, PixelBox)| PixelBox::at(at + place.min, place.size_px());
            places.extend(table.tiles.iter().map(|row| row.iter().map(moved).collect()));
        }
        let texts =
            tables.iter().flat_map(|table| &table.texts).map(|(text, _)| text).chain(&header);
        let missing: BTreeSet<&str> = texts.flat_map(ShapedText::missing).collect();
        let warning = (!missing.is_empty()).then(|| {
            let letters: String = missing.into_iter().take(12).collect();
            Diagnostic::warning(format!(
                "No font on this computer has the letters “{letters}”, so the sheet shows boxes \
                 for them. Install a font that has them, such as one of the Noto family."
            ))
        });
        Ok(SheetPicture { picture, places, warning })
    }
}
