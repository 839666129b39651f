//! Lays out one table of a sheet: rows of tiles in shared columns, each row on one ground line.
//!
//! Rules, marks and captions all stay outside a tile, so that its rectangle holds only its picture,
//! its shadow and the background.

use glam::IVec2;

use super::font::{FontStyle, ShapedText};
use super::tile::Tile;
use crate::color::Rgb;
use crate::picture::{Picture, Pixel, PixelBox};

/// Lengths in pixels are for a scale of 1.
const GUTTER_PX: f32 = 32.0;
const TEXT_WIDTH_PX: f32 = 440.0;
const CAPTION_WIDTH_PX: f32 = 260.0;

#[derive(Default)]
pub struct TableRow {
    pub heading: String,
    /// Lines of text under the heading.
    pub lines: Vec<String>,
    pub tiles: Vec<Tile>,
}

impl TableRow {
    pub fn new(heading: impl Into<String>, tiles: Vec<Tile>) -> Self {
        Self { heading: heading.into(), lines: Vec::new(), tiles }
    }
}

/// A table with everything in its place, counted from its own top left corner.
#[derive(Default)]
pub struct TableLayout<'a> {
    pub size_px: IVec2,
    /// Each tile with its place, row by row.
    pub tiles: Vec<Vec<(&'a Tile, PixelBox)>>,
    pub texts: Vec<(ShapedText, IVec2)>,
    /// The thin lines: those under the headings, and the posts and ticks of the height marks.
    rules: Vec<PixelBox>,
}

impl<'a> TableLayout<'a> {
    /// `scale` applies to the text and the gaps. Tiles keep their size.
    pub fn new(rows: &'a [TableRow], scale: f32) -> Self {
        let px = |length_px: f32| (length_px * scale).round() as i32;
        let (body, gutter_px) = (FontStyle::BODY.scaled(scale), px(GUTTER_PX));
        let captions = |tile: &Tile| -> Vec<ShapedText> {
            let width_px = tile.size_px().x.max(px(CAPTION_WIDTH_PX));
            tile.captions.iter().map(|caption| body.shape(caption, width_px)).collect()
        };
        let marks_px = |tile: &Tile| {
            let labels = tile.marks.iter().map(|mark| body.shape(&mark.label, px(TEXT_WIDTH_PX)));
            labels.map(|label| label.size_px.x + px(24.0)).max().unwrap_or(0)
        };
        // The faint edge of a shadow may lie in the nearer half of a gutter.
        let with_shadow = |tile: &Tile| {
            let own = PixelBox::at(IVec2::ZERO, tile.size_px().as_uvec2());
            tile.covered().grown(-gutter_px / 2).union(own)
        };
        let centred_width_px = |tile: &Tile| {
            let (own_px, room) = (tile.size_px().x, with_shadow(tile));
            own_px + 2 * (room.max.x - own_px).max(-room.min.x)
        };
        let count = rows.iter().map(|row| row.tiles.len()).max().unwrap_or(0);
        let (mut columns_px, mut left_px) = (Vec::new(), 0);
        for column in 0..count {
            let tiles = || rows.iter().filter_map(|row| row.tiles.get(column));
            let texts_px = tiles().flat_map(captions).map(|caption| caption.size_px.x);
            let width_px = tiles().map(centred_width_px).chain(texts_px).fold(0, i32::max);
            left_px += tiles().map(marks_px).fold(0, i32::max);
            columns_px.push(left_px..left_px + width_px);
            left_px += width_px + gutter_px;
        }

        let mut table =
            Self { size_px: IVec2::X * (left_px - gutter_px).max(0), ..Self::default() };
        let (text_px, mut rule_tops_px) = (table.size_px.x.max(px(TEXT_WIDTH_PX)), Vec::new());
        for row in rows {
            table.size_px.y += if table.tiles.is_empty() { 0 } else { gutter_px };
            if !row.heading.is_empty() {
                table.add_line(FontStyle::HEADING.scaled(scale).shape(&row.heading, text_px));
                rule_tops_px.push(table.size_px.y + px(4.0));
                table.size_px.y += px(16.0);
            }
            row.lines.iter().for_each(|line| table.add_line(body.shape(line, text_px)));
            table.size_px.y +=
                if row.lines.is_empty() || row.tiles.is_empty() { 0 } else { px(10.0) };
            let largest =
                |measure: &dyn Fn(&Tile) -> i32| row.tiles.iter().map(measure).fold(0, i32::max);
            let ground_px = table.size_px.y
                + largest(&|tile| {
                    let marks = tile.marks.iter().map(|mark| tile.height_px(mark) + px(10.0));
                    marks.fold(tile.above_ground_px() - with_shadow(tile).min.y, i32::max)
                });
            let below_px = |tile: &Tile| with_shadow(tile).max.y - tile.above_ground_px();
            let captions_px = ground_px + largest(&below_px) + px(8.0);
            let mut places = Vec::new();
            for (tile, column_px) in row.tiles.iter().zip(&columns_px) {
                let centred = |width_px: i32| (column_px.start + column_px.end - width_px) / 2;
                let corner =
                    IVec2::new(centred(tile.size_px().x), ground_px - tile.above_ground_px());
                places.push((tile, PixelBox::at(corner, tile.size_px().as_uvec2())));
                table.mark_heights(tile, IVec2::new(corner.x - px(10.0), ground_px), scale);
                let mut top_px = captions_px;
                for caption in captions(tile) {
                    let at = IVec2::new(centred(caption.size_px.x), top_px);
                    top_px += caption.size_px.y;
                    table.texts.push((caption, at));
                }
                table.size_px.y = table.size_px.y.max(top_px);
            }
            table.tiles.push(places);
        }
        let rule_px = IVec2::new(table.size_px.x, px(1.0)).as_uvec2();
        table.rules.extend(rule_tops_px.into_iter().map(|y| PixelBox::at(IVec2::Y * y, rule_px)));
        table
    }

    fn add_line(&mut self, text: ShapedText) {
        let at = IVec2::Y * self.size_px.y;
        self.size_px = self.size_px.max(at + text.size_px);
        self.texts.push((text, at));
    }

    /// Adds a vertical rule that stands at `foot_px`, with the tile's marks.
    fn mark_heights(&mut self, tile: &Tile, foot_px: IVec2, scale: f32) {
        let (tick_px, thick_px) = ((5.0 * scale) as i32, scale.round() as i32);
        let bar = |min: IVec2, x: i32, y: i32| PixelBox { min, max: min + IVec2::new(x, y) };
        let tick = |at: IVec2| bar(at - IVec2::X * tick_px, 2 * tick_px + thick_px, thick_px);
        let tallest_px = tile.marks.iter().map(|mark| tile.height_px(mark)).max();
        if let Some(tallest_px) = tallest_px {
            let post = bar(foot_px - IVec2::Y * tallest_px, thick_px, tallest_px);
            self.rules.extend([post, tick(foot_px)]);
        }
        for mark in &tile.marks {
            let at = foot_px - IVec2::Y * tile.height_px(mark);
            let label = FontStyle::BODY.scaled(scale).shape(&mark.label, i32::MAX);
            let corner = at - IVec2::new(label.size_px.x + 2 * tick_px - 2, label.size_px.y / 2);
            self.rules.push(tick(at));
            self.texts.push((label, corner));
        }
    }

    /// Draws each whole shadow, including what spills out of its tile into the room kept for it.
    pub fn draw_shadows(&self, sheet: &mut Picture, corner_px: IVec2) {
        for &(tile, place) in self.tiles.iter().flatten().filter(|it| it.0.shadow.is_some()) {
            let offsets_px = tile.covered().points();
            offsets_px.for_each(|at| sheet.blend(corner_px + place.min + at, shade(tile, at)));
        }
    }

    pub fn draw(&mut self, sheet: &mut Picture, corner_px: IVec2, background: Rgb) {
        let moved =
            |area: PixelBox| PixelBox { min: area.min + corner_px, max: area.max + corner_px };
        let text_color = background.text_color();
        let rule_pixel = Pixel { color: text_color, alpha: 150 };
        self.rules.iter().for_each(|&rule| sheet.fill(moved(rule), rule_pixel));
        self.texts.iter_mut().for_each(|(text, at)| text.draw(sheet, corner_px + *at, text_color));
        for &(tile, place) in self.tiles.iter().flatten() {
            let place = moved(place);
            for at in place.points() {
                sheet.put(at, Pixel::opaque(shade(tile, at - place.min).over(background)));
            }
            sheet.draw(place.min, &tile.picture.magnified(tile.magnification));
        }
    }
}

/// Returns the tile's shadow at this offset from the tile's corner on the sheet.
fn shade(tile: &Tile, offset_px: IVec2) -> Pixel {
    let at = offset_px.div_euclid(IVec2::splat(tile.magnification as i32));
    Pixel { alpha: tile.shadow.as_ref().map_or(0, |shadow| shadow.at(at)), ..Pixel::CLEAR }
}
