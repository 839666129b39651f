//! Keeps the ground and the sprites of a view coming, a short batch at a time.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Jobs, Priority, Task};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::meadow::{Cast, Land, Role, Scenery, Stamp, Terrain, Window};
use crate::pixel::{Inkers, Inking};
use crate::render::{Plot, Stop};
use crate::view::MeadowSettings;

/// What one batch should take, so that the next one is chosen for a fresh view.
const BATCH_TIME: Duration = Duration::from_millis(50);

struct Painted {
    terrain: Terrain,
    plots: Vec<Plot>,
    indexes: Result<Vec<u8>, Stop>,
    took: Duration,
}

/// A sprite, or why there is none, and what it is of.
struct Stamped {
    role: Role,
    level: u32,
    of: (Draft, Inking),
    stamp: Result<Stamp, Stop>,
}

/// The sprites of one batch, and the inkers that were lent to it.
type SpriteBatch = (Vec<Stamped>, Inkers);

struct Kept {
    of: (Draft, Inking),
    /// The last good one.
    stamp: Option<Arc<Stamp>>,
    failure: Option<Diagnostic>,
    version: u64,
}

#[derive(Default)]
pub struct MeadowLoader {
    ground: Option<Task<Fallible<Painted>>>,
    sprites: Option<Task<Fallible<SpriteBatch>>>,
    /// Whether a batch has panicked. The next would too, so none is started.
    has_panicked: bool,
    /// Lent to each batch of sprites.
    inkers: Inkers,
    /// Of the last terrain that has been painted without fault.
    scenery: Option<Scenery>,
    failure: Option<(Terrain, Diagnostic)>,
    batch: usize,
    kept: HashMap<(Role, u32), Kept>,
    roles: Vec<Role>,
    /// Rises whenever a view would look different.
    version: u64,
    settings: Option<(MeadowSettings, usize)>,
    tally: [usize; 2],
}

impl MeadowLoader {
    pub fn scenery(&self) -> Option<&Scenery> {
        self.scenery.as_ref()
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    /// Until a level's own sprite comes, a near level's stands in.
    pub fn stamp(&self, role: Role, level: u32) -> Option<Arc<Stamp>> {
        let stand_in = |away: i32| {
            Some(self.own_stamp(role, level.checked_add_signed(away)?)?.enlarged(away).into())
        };
        self.own_stamp(role, level).or_else(|| [-1, 1, -2, 2].into_iter().find_map(stand_in))
    }

    fn own_stamp(&self, role: Role, level: u32) -> Option<Arc<Stamp>> {
        self.kept.get(&(role, level))?.stamp.clone()
    }

    pub fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        let level = self.settings.as_ref().map_or(0, |(meadow, _)| meadow.level);
        let of_sprites =
            self.roles.iter().find_map(|role| self.kept.get(&(*role, level))?.failure.clone());
        self.failure.iter().map(|(_, error)| error.clone()).chain(of_sprites)
    }

    pub fn tally(&self) -> Option<[usize; 2]> {
        (self.ground.is_none() && self.sprites.is_none()).then_some(self.tally)
    }

    /// With no `terrain`, the last good one goes on.
    pub fn advance(
        &mut self,
        jobs: &Jobs,
        terrain: Option<Terrain>,
        window: Window,
        cast: &Cast,
        settings: &MeadowSettings,
    ) {
        self.take_in();
        if self.has_panicked {
            return;
        }
        self.failure.take_if(|(failed, _)| Some(&*failed) != terrain.as_ref());
        let good = self.scenery.as_ref().map(|shown| shown.land.terrain.clone());
        let is_failing =
            self.failure.as_ref().is_some_and(|(failed, _)| Some(failed) == good.as_ref());
        if let Some(terrain) =
            terrain.filter(|_| self.failure.is_none()).or(good.filter(|_| !is_failing))
        {
            self.order_ground(jobs, terrain, window);
        }
        let now = Some((settings.clone(), cast.drafts.len()));
        self.version += u64::from(now != self.settings);
        self.settings = now;
        if let Some(scenery) = &mut self.scenery {
            self.roles = scenery.gather(window, cast, settings);
            self.order_sprites(jobs, cast, window.level);
        }
    }

    fn take_in(&mut self) {
        let (ground, sprites) = (Task::finish(&mut self.ground), Task::finish(&mut self.sprites));
        self.has_panicked |= matches!(ground, Some(Err(_))) || matches!(sprites, Some(Err(_)));
        if let Some(Ok(Painted { terrain, plots, indexes, took })) = ground {
            match indexes {
                Ok(indexes) => {
                    self.scenery.take_if(|shown| shown.land.terrain != terrain);
                    self.scenery
                        .get_or_insert_with(|| Scenery::new(Land::new(terrain)))
                        .land
                        .receive(&plots, &indexes);
                    self.batch = (BATCH_TIME.div_duration_f32(took) * plots.len() as f32) as usize;
                    self.tally[0] += plots.len();
                }
                Err(stop) => self.failure = Some((terrain, stop.into())),
            }
            self.version += 1;
        }
        let Some(Ok((stamped, inkers))) = sprites else { return };
        self.inkers = inkers;
        for Stamped { role, level, of, stamp } in stamped {
            (self.version, self.tally[1]) = (self.version + 1, self.tally[1] + 1);
            let failure = stamp.as_ref().err().cloned().map(Into::into);
            let stamp = stamp.ok().map(Arc::new).or_else(|| self.own_stamp(role, level));
            self.kept.insert((role, level), Kept { of, stamp, failure, version: self.version });
        }
    }

    fn order_ground(&mut self, jobs: &Jobs, terrain: Terrain, window: Window) {
        let mut plots = match self.scenery.as_mut().filter(|shown| shown.land.terrain == terrain) {
            Some(scenery) => scenery.land.lacking(window, true),
            None => Land::new(terrain.clone()).lacking(window, true),
        };
        plots.truncate(self.batch.clamp(4, 64));
        if !plots.is_empty() && self.ground.is_none() {
            self.ground = Some(jobs.start(Priority::OnShow, move |renderer, _| {
                let started = Instant::now();
                let indexes = terrain.paint(renderer, &plots);
                Ok(Painted { terrain, plots, indexes, took: started.elapsed() })
            }));
        }
    }

    fn order_sprites(&mut self, jobs: &Jobs, cast: &Cast, level: u32) {
        self.kept.retain(|(role, _), _| role.member < cast.drafts.len());
        let of = |cast: &Cast, role: &Role| (cast.drafts[role.member].clone(), cast.inking);
        let mut stale: Vec<Role> = self.roles.clone();
        stale.retain(|role| {
            self.kept.get(&(*role, level)).is_none_or(|kept| kept.of != of(cast, role))
        });
        // The oldest go first, or a drag would repaint the same few for ever.
        stale.sort_by_key(|role| self.kept.get(&(*role, level)).map(|kept| kept.version));
        if stale.is_empty() || self.sprites.is_some() {
            return;
        }
        let (cast, mut inkers) = (cast.clone(), std::mem::take(&mut self.inkers));
        self.sprites = Some(jobs.start(Priority::UnderTheHand, move |renderer, _| {
            let (started, mut done) = (Instant::now(), Vec::<Stamped>::new());
            for role in stale {
                // A figure that fails in one role is not tried in each of the others.
                let earlier = done
                    .iter()
                    .filter(|other| other.role.member == role.member)
                    .find_map(|other| other.stamp.as_ref().err().cloned());
                if earlier.is_some() || done.is_empty() || started.elapsed() < 4 * BATCH_TIME {
                    let stamp =
                        earlier.map_or_else(|| cast.stamp(renderer, &mut inkers, role, level), Err);
                    done.push(Stamped { role, level, of: of(&cast, &role), stamp });
                }
            }
            Ok((done, inkers))
        }));
    }
}
