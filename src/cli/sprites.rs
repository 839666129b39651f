//! The commands that write pixel art: `sprite` and `export sprites`.

use std::collections::BTreeMap;

use super::args::SharedFlag::{BackLight, Handoff, Light, Pass, Phase, Pitch, Yaw};
use super::output::decimal;
use super::{args, invocation::Invocation};
use crate::diagnostic::{Fallible, Place};
use crate::export::SpriteSheetExport;
use crate::pixel::{IndexedImage, SheetKind, SpriteMaker, SpriteOptions, SpriteSheet};
use crate::render::Method;
use crate::view;
use crate::workbench::LoadedSubject;

impl Invocation<'_> {
    pub fn sprite(&mut self, flags: &args::SpriteArgs) -> Fallible<()> {
        let LoadedSubject { draft, mut session, .. } = self.subject(&flags.subject)?;
        flags.view.apply_to_sprites(&mut session.settings);
        let used = [Yaw, Pitch, Light, Handoff, BackLight, Phase];
        self.output.warn(args::unused_warnings(flags.view.given(), &used, "a sprite"));
        self.warn_of_unused_staging(&[], "a sprite");
        let options =
            SpriteOptions::from_settings(&session.settings, &draft.figure.settings.sprite);
        let mut maker = SpriteMaker::new(self.renderer, Method::Live, &draft)?;
        self.output.warn(maker.warnings.clone());
        let sprite = maker.paint(self.renderer, &options, maker.px_per_m(flags.px))?;
        let (palette, area) = (maker.palette(options.light), sprite.standing_extent());
        if let Some(path) = &flags.output {
            let placed = [(&sprite, &palette, -area.min)];
            self.write(path, IndexedImage::from_sprites(area.size_px(), placed, &[])?.0.to_png()?)?;
        }
        let text = sprite.text(&palette);
        if flags.text {
            self.output.line(&text);
        }
        let materials = sprite.pixels().filter_map(|(_, pixel)| pixel.material());
        let legend: BTreeMap<_, _> =
            materials.map(|material| (palette.letter(material), palette.name(material))).collect();
        self.output.key("painter", sprite.technique.name());
        self.output.key("size_px", area.size_px().to_array());
        self.output.key("pivot_px", (-area.min).to_array());
        self.output.key("rows", flags.text.then(|| text.lines().collect::<Vec<_>>()));
        self.output.key("letters", legend);
        Ok(())
    }

    pub fn export_sprites(&mut self, flags: &args::SpriteSheetArgs) -> Fallible<()> {
        let (subjects, path) = (&mut self.subjects(&flags.subjects)?, &flags.output);
        self.output.warn(flags.apply(&mut subjects[0].session.settings)?);
        // Only the flag's pass counts here, since a session's own is for its board.
        let pass =
            flags.view.pass.filter(|it| matches!(it, view::Pass::Normals | view::Pass::Shaded));
        let is_normals = pass == Some(view::Pass::Normals);
        let kind = if is_normals { SheetKind::Normals } else { SheetKind::Colors };
        let mut used = vec![Yaw, Pitch, Light, Handoff, BackLight, Phase];
        used.extend(pass.map(|_| Pass));
        self.output.warn(args::unused_warnings(flags.view.given(), &used, "a sprite sheet"));
        self.warn_of_unused_staging(&[], "a sprite sheet");
        if flags.palette.iter().any(|it| same_file::is_same_file(it, path).unwrap_or(false)) {
            let cause = "This is the palette. Give the sheet another name.";
            return Err(Place::from_path(path).error(cause));
        }
        let workbench = &self.workbench(Some(&flags.subjects[0]));
        let sheet = self.export(SpriteSheetExport { subjects, workbench, kind }, path)?;
        let paths = SpriteSheet::paths(path, &subjects[0].session.settings.pixels.sheet, kind);
        self.output.key("files", Vec::from_iter(paths.iter().map(|it| it.display().to_string())));
        self.output.key("cell_px", sheet.cell.size_px().to_array());
        self.output.key("pivot_px", (-sheet.cell.min).to_array());
        self.output.key("px_per_m", decimal(sheet.px_per_m));
        self.output.key("programs", self.renderer.programs_compiled);
        Ok(())
    }
}
