//! The `meadow` command, and the part of `check` that tries the grounds (terrain shaders).

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::progress::with_progress;
use super::{args, invocation::Invocation};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::meadow::{
    Ground, HerdMembers, LevelWindow, MeadowScene, PaintedTerrain, Terrain, px_per_m,
};
use crate::pixel::{IndexedImage, SpriteMakerCache, SpriteOptions};
use crate::view::MeadowSettings;

impl Invocation<'_> {
    pub fn meadow(&mut self, flags: &args::MeadowArgs) -> Fallible<()> {
        let mut subjects = self.subjects(&flags.subjects)?;
        let mut settings = subjects[0].session.settings.clone();
        flags.apply(&mut settings)?;
        let meadow = &settings.meadow;
        let workbench = self.workbench(Some(&flags.subjects[0])).for_session(&subjects[0].session);
        if subjects.len() == 1 {
            let (company, warnings) = workbench.load_company(&meadow.company);
            subjects.extend(company);
            self.output.warn(warnings);
        }
        if ![0, subjects.len()].contains(&flags.mix.len()) {
            let (shares, subjects) = (flags.mix.len(), subjects.len());
            return Err(Diagnostic::error(format!(
                "--mix needs a share for each subject: it has {shares} for {subjects}."
            )));
        }
        let ground = Ground::load(&workbench, &meadow.ground)?;
        self.output.warn(ground.draft.figure.file_warnings());
        let MeadowSettings { seed, season, .. } = *meadow;
        let mut scene = MeadowScene::new(PaintedTerrain::new(Terrain { ground, seed, season }));
        let window = LevelWindow::centred_on(meadow.at_m, meadow.level, flags.size);
        with_progress("Painting the ground", |_| {
            scene.land.paint_missing(self.renderer, window, false)
        })?;

        let drafts = subjects.iter().map(|subject| subject.draft.clone()).collect();
        let sprite_options = SpriteOptions::from_settings(&settings, &Default::default());
        let members = HerdMembers { drafts, shares: flags.mix.clone(), sprite_options };
        let (mut sprites, mut makers) = (HashMap::new(), SpriteMakerCache::default());
        let mut roles = scene.lay_out_herds(window, &members, meadow);
        // A sprite maker learns colours as it goes, so the order must not depend on the view.
        roles.sort_by_key(|it| (it.member, it.stance as u8, it.phase_percent, it.yaw_deg));
        for role in roles {
            let sprite = members.paint_sprite(self.renderer, &mut makers, role, window.level)?;
            sprites.insert(role, Arc::new(sprite));
        }
        let mut animals = scene.place_animals(window, &|role| sprites.get(&role).cloned());
        let picture = scene.picture(window, &animals, settings.light, false);
        let picture = settings.board.vision.seen_picture(picture);
        self.warn_of_unused_staging(&[args::SharedFlag::Vision], "the meadow");
        let indexed = IndexedImage::from_opaque(&picture);
        self.write(&flags.output, indexed.map_or_else(|| picture.to_png(), |it| it.to_png())?)?;

        animals.retain(|animal| animal.is_in(window));
        let listed = animals.iter().map(|animal| {
            json!({
                "subject": subjects[animal.role.member].label,
                "herd": animal.herd,
                "at_m": animal.place_m,
                "feet_px": animal.feet_px - window.area.min,
                "stance": format!("{:?}", animal.role.stance).to_lowercase(),
                "painter": animal.sprite.technique.name(),
            })
        });
        self.output.key("animals", listed.collect::<Json>());
        let body = sprites.values().flat_map(|sprite| &sprite.body);
        let coats: BTreeSet<String> = body.map(|(_, color)| color.to_string()).collect();
        let coats = coats.iter().map(|color| json!({ "color": color, "name": null }));
        let ground = scene.swatches(settings.light).into_iter();
        let ground = ground.map(|swatch| json!({ "color": swatch.color, "name": swatch.name }));
        self.output.key("palette", ground.chain(coats).collect::<Json>());
        self.output.key("px_per_m", px_per_m(window.level));
        self.output.key("corner_px", window.area.min);
        self.output.key("chunks_painted", scene.land.painted);
        Ok(())
    }

    /// Paints a little of each of the folder's own grounds.
    pub fn check_grounds(&mut self) {
        let MeadowSettings { seed, season, at_m, .. } = Default::default();
        let (workbench, window) =
            (self.workbench(None), LevelWindow::centred_on(at_m, 0, glam::UVec2::ONE));
        for name in workbench.names_in("grounds") {
            let painted = Ground::load(&workbench, &name).and_then(|ground| {
                self.output.warn(ground.draft.figure.file_warnings());
                let mut land = PaintedTerrain::new(Terrain { ground, seed, season });
                Ok(land.paint_missing(self.renderer, window, false)?)
            });
            self.output.warn(painted.err());
        }
    }
}
