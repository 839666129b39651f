//! Encodes a sprite sheet as a GIF, or as a PNG with its *side files*: Aseprite's JSON, a GIMP
//! palette, and on request a Godot 4 resource.

use std::path::{Path, PathBuf};

use glam::UVec2;
use serde_json::{Value as Json, json};

use super::indexed::CLEAR_LINE;
use super::{SheetKind, SpriteSheet};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::picture::Picture;
use crate::text::TextFile;
use crate::view::{PixelBox, SheetSettings};

/// No side file of a sheet that is within the limits is as large as this.
const SIDE_FILE_BYTES: u64 = 16 << 20;
/// The shortest delay of a GIF's frame, in hundredths of a second. Browsers slow a shorter one down
/// to a tenth of a second.
const LEAST_DELAY_CS: u32 = 2;
const APP: &str = "Maquette";
/// Aseprite's name for a picture whose pixels are indexes into a palette.
const INDEXED_FORMAT: &str = "I8";

fn rect(area: PixelBox) -> Json {
    json!({ "x": area.min.x, "y": area.min.y, "w": area.size_px().x, "h": area.size_px().y })
}

/// Whether `text` is a side file that some release of Maquette wrote, and so may be replaced.
fn is_own_side_file(text: &str) -> bool {
    match text.lines().take(5).collect::<Vec<_>>()[..] {
        ["GIMP Palette", _, "Columns: 6", "#", CLEAR_LINE] => true,
        [head, "", texture, "", "[sub_resource type=\"AtlasTexture\" id=\"AtlasTexture_0_0\"]"] => {
            // Godot adds a `uid` when it saves someone's changes.
            head.starts_with("[gd_resource type=\"SpriteFrames\"")
                && head.ends_with("format=3]")
                && texture.starts_with("[ext_resource type=\"Texture2D\" path=")
        }
        _ => serde_json::from_str::<Json>(text).is_ok_and(|json| json["meta"]["app"] == APP),
    }
}

/// Whether the picture at `path` is a sheet of colours, by what the JSON beside it says.
fn is_color_sheet(path: &Path) -> bool {
    let beside = TextFile::read(&path.with_extension("json"), SIDE_FILE_BYTES).ok();
    let json = beside.and_then(|file| serde_json::from_str::<Json>(&file.text).ok());
    path.is_file() && json.is_some_and(|json| json["meta"]["format"] == INDEXED_FORMAT)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

impl SpriteSheet {
    /// Returns `path` and the paths of its side files. Normals have no palette, and a GIF has no
    /// side files.
    pub fn paths(path: &Path, sheet: &SheetSettings, kind: SheetKind) -> Vec<PathBuf> {
        let palette = (kind == SheetKind::Colors).then_some("gpl");
        let beside = ["json"].into_iter().chain(palette).chain(sheet.godot.then_some("tres"));
        let beside = beside.filter(|_| !has_extension(path, "gif"));
        [path.into()].into_iter().chain(beside.map(|kind| path.with_extension(kind))).collect()
    }

    /// Refuses a path of the wrong kind, or one whose side files would replace files that
    /// Maquette did not write.
    pub fn check_path(path: &Path, sheet: &SheetSettings, kind: SheetKind) -> Fallible<()> {
        let refuse = |path: &Path, cause: &str| Err(Place::from_path(path).error(cause));
        let is_gif = has_extension(path, "gif");
        if !is_gif && !has_extension(path, "png") {
            return refuse(path, "Sprites go to a .png sheet or a .gif animation.");
        } else if kind == SheetKind::Normals && is_gif {
            return refuse(path, "Normals need more colours than a GIF has. Write a .png.");
        } else if kind == SheetKind::Normals && is_color_sheet(path) {
            let cause = "This is a sheet of colours, which a game needs beside its normals. Give \
                         the normals another name.";
            return refuse(path, cause);
        }
        let may_replace = |file: TextFile| file.text.is_empty() || is_own_side_file(&file.text);
        for beside in &Self::paths(path, sheet, kind)[1..] {
            if beside.is_file() && !TextFile::read(beside, SIDE_FILE_BYTES).is_ok_and(may_replace) {
                return refuse(
                    beside,
                    "The sheet needs a file of this name beside it, but this one does not look like \
                     Maquette's, so nothing was written. Give the sheet another name, or move this file.",
                );
            }
        }
        Ok(())
    }

    /// Encodes the file at `path` and its side files, if [`Self::check_path`] still allows them.
    pub fn files(&self, path: &Path, sheet: &SheetSettings) -> Fallible<Vec<(PathBuf, Vec<u8>)>> {
        let kind = if self.normals.is_some() { SheetKind::Normals } else { SheetKind::Colors };
        Self::check_path(path, sheet, kind)?;
        if has_extension(path, "gif") {
            let refuse = |cause| Diagnostic::error(format!("The GIF cannot be made: {cause}."));
            return Ok(vec![(path.into(), self.gif().map_err(refuse)?)]);
        }
        let [image, stem] = [path.file_name(), path.file_stem()]
            .map(|name| name.unwrap_or_default().to_string_lossy());
        let png = self.normals.as_ref().map_or_else(|| self.image.to_png(), Picture::to_png)?;
        let json = format!("{:#}\n", self.aseprite(&image, sheet.phaser));
        let mut contents = vec![png, json.into()];
        contents.extend(self.normals.is_none().then(|| self.image.to_gpl(&stem).into()));
        contents.extend(sheet.godot.then(|| self.godot(&image).into()));
        Ok(Self::paths(path, sheet, kind).into_iter().zip(contents).collect())
    }

    /// Returns the row and the frame of each cell, row by row.
    fn cells(&self) -> impl Iterator<Item = (usize, u32)> {
        (0..self.rows.len()).flat_map(|row| (0..self.frames).map(move |frame| (row, frame)))
    }

    /// Returns the sheet in the array form of Aseprite's JSON. Phaser needs the frames numbered.
    fn aseprite(&self, image: &str, for_phaser: bool) -> Json {
        let size = |size_px: UVec2| json!({ "w": size_px.x, "h": size_px.y });
        let whole_cell = rect(self.frame_area(0, 0));
        let frame = |(index, (row, frame)): (usize, (usize, u32))| {
            let [start, end] = [frame, frame + 1].map(|frame| self.start_tick(row, frame, 1000.0));
            let named = || format!("{}_{frame}", self.rows[row].tag());
            json!({
                "filename": if for_phaser { index.to_string() } else { named() },
                "frame": rect(self.frame_area(row, frame)),
                "rotated": false,
                "trimmed": false,
                "spriteSourceSize": whole_cell,
                "sourceSize": size(self.cell.size_px()),
                "duration": (end - start).max(1),
            })
        };
        let tags = (0..).zip(&self.rows).map(|(index, row): (u32, _)| {
            let from = index * self.frames;
            let mut tag = json!({ "name": row.tag(), "from": from, "to": from + self.frames - 1, "direction": "forward" });
            if !row.loops {
                tag["repeat"] = "1".into();
            }
            tag
        });
        let pivot = json!({ "x": -self.cell.min.x, "y": -self.cell.min.y });
        json!({
            "frames": self.cells().enumerate().map(frame).collect::<Json>(),
            "meta": {
                "app": APP,
                "image": image,
                "format": if self.normals.is_some() { "RGBA8888" } else { INDEXED_FORMAT },
                "size": size(self.image.size_px),
                "scale": "1",
                "frameTags": tags.collect::<Json>(),
                "layers": [],
                "slices": [{
                    "name": "feet",
                    "color": "#0000ffff",
                    "keys": [{ "frame": 0, "bounds": whole_cell, "pivot": pivot }],
                }],
            },
        })
    }

    /// Returns a Godot 4 `SpriteFrames` resource. Godot reads strings with JSON's escapes.
    fn godot(&self, image: &str) -> String {
        let mut text = format!(
            "[gd_resource type=\"SpriteFrames\" load_steps={} format=3]\n\n\
             [ext_resource type=\"Texture2D\" path={} id=\"1\"]\n\n",
            self.cells().count() + 2,
            json!(image)
        );
        for (row, frame) in self.cells() {
            let (corner, size) = (self.frame_area(row, frame).min, self.cell.size_px());
            text += &format!(
                "[sub_resource type=\"AtlasTexture\" id=\"AtlasTexture_{row}_{frame}\"]\n\
                 atlas = ExtResource(\"1\")\nregion = Rect2({}, {}, {}, {})\n\n",
                corner.x, corner.y, size.x, size.y
            );
        }
        let animation = |row: usize| {
            let frame = |frame| {
                format!(
                    "{{\n\"duration\": 1.0,\n\"texture\": SubResource(\"AtlasTexture_{row}_{frame}\")\n}}"
                )
            };
            format!(
                "{{\n\"frames\": [{}],\n\"loop\": {},\n\"name\": &{},\n\"speed\": {:?}\n}}",
                (0..self.frames).map(frame).collect::<Vec<_>>().join(", "),
                self.rows[row].loops,
                json!(self.rows[row].tag()),
                self.frames as f32 / self.rows[row].cycle_s
            )
        };
        let animations: Vec<String> = (0..self.rows.len()).map(animation).collect();
        text + &format!("[resource]\nanimations = [{}]\n", animations.join(", "))
    }

    /// Returns a GIF in which the facings stand side by side, and the animations play in turn.
    /// Where frames come faster than a GIF can show them, some are left out.
    fn gif(&self) -> Result<Vec<u8>, gif::EncodingError> {
        let cell_px = self.cell.size_px();
        let side = |px: u32| u16::try_from(px).map_err(std::io::Error::other);
        let (width, height) = (side(cell_px.x * self.facings)?, side(cell_px.y)?);
        let mut encoder = gif::Encoder::new(Vec::new(), width, height, &self.image.color_table())?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let mut shown_until = 0;
        for (first_row, frame) in self.cells().filter(|(row, _)| row % self.facings as usize == 0) {
            let [end, last] =
                [frame + 1, self.frames].map(|it| self.start_tick(first_row, it, 100.0));
            let start = if frame == 0 { 0 } else { shown_until };
            shown_until = start;
            if frame + 1 < self.frames && (end - start).min(last - end) < LEAST_DELAY_CS {
                continue;
            }
            shown_until = end;
            let rows = first_row..first_row + self.facings as usize;
            let mut indexes = Vec::<u8>::new();
            for y in 0..cell_px.y {
                for corner in rows.clone().map(|row| self.frame_area(row, frame).min.as_uvec2()) {
                    let start = ((corner.y + y) * self.image.size_px.x + corner.x) as usize;
                    indexes.extend(&self.image.indexes[start..][..cell_px.x as usize]);
                }
            }
            encoder.write_frame(&gif::Frame {
                delay: (end - start).clamp(LEAST_DELAY_CS, u16::MAX.into()) as u16,
                dispose: gif::DisposalMethod::Background,
                ..gif::Frame::from_indexed_pixels(width, height, indexes, Some(0))
            })?;
        }
        encoder.into_inner()
    }
}
