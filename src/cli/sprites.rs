//! The commands that write pixel art.

use std::collections::BTreeMap;

use super::args::Flag::{BackLight, Handoff, Light, Pass, Phase, Pitch, Yaw};
use super::output::decimal;
use super::{args, invocation::Invocation};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::draft::Draft;
use crate::pixel::{Indexed, Inker, Inking, SheetKind, SpriteSheet};
use crate::render::Method;
use crate::view;
use crate::workbench::Subject;

impl Invocation<'_> {
    pub fn sprite(&mut self, flags: &args::Sprite) -> Fallible<()> {
        let Subject { draft, mut session, .. } = self.subject(&flags.subject)?;
        flags.view.apply_to_sprites(&mut session.settings);
        let used = [Yaw, Pitch, Light, Handoff, BackLight, Phase];
        self.output.warn(args::unused(flags.view.given(), &used, "a sprite"));
        let inking = Inking::of(&session.settings, &draft.figure.settings.sprite);
        let mut inker = Inker::new(&mut self.renderer, Method::Live, &draft)?;
        self.output.warn(inker.warnings.clone());
        let sprite = inker.paint(&mut self.renderer, &inking, inker.px_per_m(flags.px))?;
        let (palette, area) = (inker.palette(inking.light), sprite.standing_extent());
        if let Some(path) = &flags.output {
            self.write(path, Indexed::of_sprite(&sprite, &palette, area)?.to_png()?)?;
        }
        let text = sprite.text(&palette);
        if flags.text {
            self.output.line(&text);
        }
        let materials = sprite.dabs().filter_map(|(_, dab)| dab.material());
        let legend: BTreeMap<_, _> =
            materials.map(|material| (palette.letter(material), palette.name(material))).collect();
        self.output.key("painter", sprite.technique.name());
        self.output.key("size_px", area.size_px().to_array());
        self.output.key("pivot_px", (-area.min).to_array());
        self.output.key("rows", flags.text.then(|| text.lines().collect::<Vec<_>>()));
        self.output.key("letters", legend);
        Ok(())
    }

    pub fn export_sprites(&mut self, flags: &args::ExportSprites) -> Fallible<()> {
        let subjects = flags.subjects.iter().map(|written| self.subject(written));
        let subjects = subjects.collect::<Fallible<Vec<_>>>()?;
        let mut settings = subjects[0].session.settings.clone();
        self.output.warn(flags.apply(&mut settings)?);
        let (path, wanted) = (&flags.output, &settings.pixels.sheet);
        // A session's pass is for its board.
        let given = flags.view.given();
        let is_normals = given.contains(&Pass) && settings.board.pass == view::Pass::Normals;
        let kind = if is_normals { SheetKind::Normals } else { SheetKind::Colors };
        let mut used = vec![Yaw, Pitch, Light, Handoff, BackLight, Phase];
        used.extend((is_normals || settings.board.pass == view::Pass::Shaded).then_some(Pass));
        self.output.warn(args::unused(given, &used, "a sprite sheet"));
        SpriteSheet::check_path(path, wanted, kind)?;
        if flags
            .palette
            .as_ref()
            .is_some_and(|it| same_file::is_same_file(it, path).unwrap_or(false))
        {
            return Err(
                Place::of_path(path).error("This is the palette. Give the sheet another name.")
            );
        }

        let mut cast = Vec::from_iter(subjects.iter().map(|it| (it.caption(), it.draft.clone())));
        for member in subjects[0].session.line_up.iter().filter(|_| wanted.line_up) {
            let workbench =
                self.workbench(Some(&flags.subjects[0])).for_session(&subjects[0].session);
            let draft = match &member.values {
                Some(values) => Draft::new(&subjects[0].draft.figure, values),
                None => workbench.fellow_session(&member.name)?.draft,
            };
            cast.push((member.name.clone(), draft));
        }
        let sheet =
            SpriteSheet::paint(&mut self.renderer, &cast, &settings, (kind, false), &|_| {})?;
        let files = sheet.files(path, wanted)?;
        self.write_all(&files)?;
        self.output.warn(sheet.warnings);
        self.output.warn((sheet.is_still && sheet.frames > 1).then(|| {
            Diagnostic::warning(format!(
                "The {} frames are alike, since nothing moves here. Add `--frames 1`, or choose a pose that moves.",
                sheet.frames
            ))
        }));
        let names: Vec<_> = files.iter().map(|(path, _)| path.display().to_string()).collect();
        self.output.key("files", names);
        self.output.key("cell_px", sheet.cell.size_px().to_array());
        self.output.key("pivot_px", (-sheet.cell.min).to_array());
        self.output.key("px_per_m", decimal(sheet.px_per_m));
        self.output.key("programs", self.renderer.programs);
        Ok(())
    }
}
