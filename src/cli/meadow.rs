//! `meadow`.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::{Job, args};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::meadow::{Cast, Ground, Land, Scenery, Terrain, Window, px_per_m};
use crate::pixel::{Indexed, Inking, Painters};
use crate::view::MeadowSettings;

impl Job<'_> {
    pub(super) fn meadow(&mut self, arguments: &args::Meadow) -> Fallible<()> {
        let mut subjects =
            arguments.subjects.iter().map(|it| self.subject(it)).collect::<Fallible<Vec<_>>>()?;
        let mut settings = subjects[0].session.settings.clone();
        arguments.apply(&mut settings)?;
        let meadow = &settings.meadow;
        let workbench = self.workbench(Some(&arguments.subjects[0]));
        if subjects.len() == 1 {
            let (company, warnings) = workbench.company(&meadow.company);
            subjects.extend(company);
            self.output.warn(warnings);
        }
        if ![0, subjects.len()].contains(&arguments.mix.len()) {
            let (shares, subjects) = (arguments.mix.len(), subjects.len());
            return Err(Diagnostic::error(format!(
                "--mix needs a share for each subject: it has {shares} for {subjects}."
            )));
        }
        let ground = Ground::load(&workbench, &meadow.ground)?;
        let mut scenery =
            Scenery::new(Land::new(Terrain { ground, seed: meadow.seed, season: meadow.season }));
        let window = Window::about(meadow.at_m, meadow.level, arguments.size);
        scenery.land.complete(&mut self.renderer, window, false)?;

        let drafts = subjects.iter().map(|it| it.draft.clone()).collect();
        let cast = Cast { drafts, shares: arguments.mix.clone(), inking: Inking::of(&settings) };
        let (mut stamps, mut painters) = (HashMap::new(), Painters::default());
        let mut roles = scenery.gather(window, &cast, meadow);
        // In one order whatever the view, since a painter learns colours as it goes.
        roles.sort_by_key(|it| (it.member, it.stance as u8, it.phase_percent, it.yaw_deg));
        for role in roles {
            stamps.insert(
                role,
                Arc::new(cast.stamp(&mut self.renderer, &mut painters, role, window.level)?),
            );
        }
        let mut animals = scenery.standing(window, &|role| stamps.get(&role).cloned());
        let picture = scenery.picture(window, &animals, settings.light, false);
        let png =
            Indexed::of(&picture).map_or_else(|| picture.to_png(), |indexed| indexed.to_png())?;
        self.write(&arguments.output, &png)?;

        animals.retain(|it| it.is_in(window));
        let listed = animals.iter().map(|it| {
            json!({
                "subject": subjects[it.role.member].label,
                "herd": it.herd,
                "at_m": it.place_m,
                "feet_px": it.feet_px - window.area.min,
                "stance": format!("{:?}", it.role.stance).to_lowercase(),
                "painter": it.stamp.technique.name(),
            })
        });
        self.output.key("animals", listed.collect::<Json>());
        let coats: BTreeSet<String> =
            stamps.values().flat_map(|it| &it.body).map(|it| it.1.to_string()).collect();
        let ground = scenery
            .swatches(settings.light)
            .into_iter()
            .map(|it| json!({ "color": it.color, "name": it.name }));
        let palette =
            ground.chain(coats.iter().map(|color| json!({ "color": color, "name": null })));
        self.output.key("palette", palette.collect::<Json>());
        self.output.key("px_per_m", px_per_m(window.level));
        self.output.key("corner_px", window.area.min);
        self.output.key("chunks_painted", scenery.land.painted);
        Ok(())
    }

    /// Paints a little of each of the folder's own grounds.
    pub(super) fn check_grounds(&mut self) {
        let (workbench, MeadowSettings { seed, season, at_m, .. }) =
            (self.workbench(None), Default::default());
        for name in workbench.names_in("grounds") {
            let painted = Ground::load(&workbench, &name).and_then(|ground| {
                let window = Window::about(at_m, 0, glam::UVec2::ONE);
                Ok(Land::new(Terrain { ground, seed, season }).complete(
                    &mut self.renderer,
                    window,
                    false,
                )?)
            });
            self.output.warn(painted.err());
        }
    }
}
