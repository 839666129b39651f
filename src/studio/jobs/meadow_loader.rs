//! Paints the ground and the sprites that the meadow's view lacks, in short batches.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Jobs, Priority, Task};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::meadow::{
    AnimalSprite, HerdMembers, LevelWindow, MeadowScene, PaintedTerrain, Role, Terrain,
};
use crate::pixel::{SpriteMakerCache, SpriteOptions};
use crate::render::{Plot, Stop};
use crate::view::MeadowSettings;

/// How long a batch of ground should take. It is short, so that the next follows a moving view. A
/// batch of sprites may take four times as long.
const BATCH_TIME: Duration = Duration::from_millis(50);

/// The result of one batch of ground.
struct GroundBatch {
    terrain: Terrain,
    plots: Vec<Plot>,
    indexes: Result<Vec<u8>, Stop>,
    took: Duration,
}

/// The result of painting one sprite.
struct PaintedSprite {
    role: Role,
    level: u32,
    source: (Draft, SpriteOptions),
    stamp: Result<AnimalSprite, Stop>,
}

/// The sprites of one batch, and the inkers that were lent to it.
type SpriteBatch = (Vec<PaintedSprite>, SpriteMakerCache);

/// The cache's entry for one role at one zoom level.
struct CachedSprite {
    /// What the last attempt painted. The entry is stale when this has changed.
    source: (Draft, SpriteOptions),
    /// The last sprite that was painted without an error.
    stamp: Option<Arc<AnimalSprite>>,
    failure: Option<Diagnostic>,
    /// The loader's version at the last attempt.
    version: u64,
}

#[derive(Default)]
pub struct MeadowLoader {
    ground: Option<Task<Fallible<GroundBatch>>>,
    sprites: Option<Task<Fallible<SpriteBatch>>>,
    /// Whether a batch has panicked. The next would too, so none is started.
    has_panicked: bool,
    /// The inkers, which each batch of sprites takes and gives back.
    inkers: SpriteMakerCache,
    /// The scenery of the last terrain that was painted without an error.
    scenery: Option<MeadowScene>,
    failure: Option<(Terrain, Diagnostic)>,
    /// How many plots of ground fit in `BATCH_TIME`, going by the last batch.
    batch_plots: usize,
    cache: HashMap<(Role, u32), CachedSprite>,
    /// The sprites that the view needs.
    roles: Vec<Role>,
    /// A counter that rises whenever the view would look different.
    version: u64,
    /// The last frame's settings, and the size of its cast.
    settings: Option<(MeadowSettings, usize)>,
    #[cfg(feature = "under-test")]
    painted_counts: [usize; 2],
}

impl MeadowLoader {
    pub fn scenery(&self) -> Option<&MeadowScene> {
        self.scenery.as_ref()
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    /// Returns a role's sprite. Until it is painted, a nearby zoom level's is scaled to stand in.
    pub fn stamp(&self, role: Role, level: u32) -> Option<Arc<AnimalSprite>> {
        let stand_in = |away: i32| {
            Some(self.own_stamp(role, level.checked_add_signed(away)?)?.enlarged(away).into())
        };
        self.own_stamp(role, level).or_else(|| [-1, 1, -2, 2].into_iter().find_map(stand_in))
    }

    fn own_stamp(&self, role: Role, level: u32) -> Option<Arc<AnimalSprite>> {
        self.cache.get(&(role, level))?.stamp.clone()
    }

    pub fn problems(&self) -> impl Iterator<Item = Diagnostic> {
        let level = self.settings.as_ref().map_or(0, |(meadow, _)| meadow.level);
        let sprite_failure =
            self.roles.iter().find_map(|role| self.cache.get(&(*role, level))?.failure.clone());
        self.failure.iter().map(|(_, error)| error.clone()).chain(sprite_failure)
    }

    /// Returns how many plots and how many sprites have been painted, or `None` during a batch.
    #[cfg(feature = "under-test")]
    pub fn tally(&self) -> Option<[usize; 2]> {
        (self.ground.is_none() && self.sprites.is_none()).then_some(self.painted_counts)
    }

    /// Call this each frame. It takes in finished batches, and starts the next. If `terrain` is
    /// `None` or has failed, the last good terrain goes on being painted.
    pub fn advance(
        &mut self,
        jobs: &Jobs,
        terrain: Option<Terrain>,
        window: LevelWindow,
        cast: &HerdMembers,
        settings: &MeadowSettings,
    ) {
        self.receive();
        if self.has_panicked {
            return;
        }
        self.failure.take_if(|(failed, _)| Some(&*failed) != terrain.as_ref());
        let wanted = terrain.filter(|_| self.failure.is_none());
        let has_failed = |it: &Terrain| self.failure.as_ref().is_some_and(|(own, _)| own == it);
        let shown = self.scenery.as_ref().map(|shown| shown.land.terrain.clone());
        if let Some(terrain) = wanted.or(shown.filter(|shown| !has_failed(shown))) {
            self.start_ground(jobs, terrain, window);
        }
        let now = Some((settings.clone(), cast.drafts.len()));
        self.version += u64::from(now != self.settings);
        self.settings = now;
        if let Some(scenery) = &mut self.scenery {
            self.roles = scenery.lay_out_herds(window, cast, settings);
            self.start_sprites(jobs, cast, window.level);
        }
    }

    fn receive(&mut self) {
        let (ground, sprites) = (Task::finish(&mut self.ground), Task::finish(&mut self.sprites));
        self.has_panicked |= matches!(ground, Some(Err(_))) || matches!(sprites, Some(Err(_)));
        if let Some(Ok(GroundBatch { terrain, plots, indexes, took })) = ground {
            match indexes {
                Ok(indexes) => {
                    self.scenery.take_if(|shown| shown.land.terrain != terrain);
                    let shown = self
                        .scenery
                        .get_or_insert_with(|| MeadowScene::new(PaintedTerrain::new(terrain)));
                    shown.land.insert_chunks(&plots, &indexes);
                    self.batch_plots =
                        (BATCH_TIME.div_duration_f32(took) * plots.len() as f32) as usize;
                    #[cfg(feature = "under-test")]
                    (self.painted_counts[0] += plots.len());
                }
                Err(stop) => self.failure = Some((terrain, stop.into())),
            }
            self.version += 1;
        }
        let Some(Ok((painted, inkers))) = sprites else { return };
        self.inkers = inkers;
        for PaintedSprite { role, level, source, stamp } in painted {
            self.version += 1;
            #[cfg(feature = "under-test")]
            (self.painted_counts[1] += 1);
            let failure = stamp.as_ref().err().cloned().map(Into::into);
            let stamp = stamp.ok().map(Arc::new).or_else(|| self.own_stamp(role, level));
            let entry = CachedSprite { source, stamp, failure, version: self.version };
            self.cache.insert((role, level), entry);
        }
    }

    fn start_ground(&mut self, jobs: &Jobs, terrain: Terrain, window: LevelWindow) {
        let mut plots = match self.scenery.as_mut().filter(|shown| shown.land.terrain == terrain) {
            Some(scenery) => scenery.land.missing_chunks(window, true),
            None => PaintedTerrain::new(terrain.clone()).missing_chunks(window, true),
        };
        plots.truncate(self.batch_plots.clamp(4, 64));
        if !plots.is_empty() && self.ground.is_none() {
            self.ground = Some(jobs.start(Priority::Visible, move |renderer, _| {
                let started = Instant::now();
                let indexes = terrain.paint(renderer, &plots);
                Ok(GroundBatch { terrain, plots, indexes, took: started.elapsed() })
            }));
        }
    }

    fn start_sprites(&mut self, jobs: &Jobs, cast: &HerdMembers, level: u32) {
        self.cache.retain(|(role, _), _| role.member < cast.drafts.len());
        let source =
            |cast: &HerdMembers, role: &Role| (cast.drafts[role.member].clone(), cast.inking);
        let cached = |role: &Role| self.cache.get(&(*role, level));
        let mut stale: Vec<Role> = self.roles.clone();
        stale.retain(|role| cached(role).is_none_or(|entry| entry.source != source(cast, role)));
        // The oldest go first, or a drag would repaint the same few for ever.
        stale.sort_by_key(|role| cached(role).map(|entry| entry.version));
        if stale.is_empty() || self.sprites.is_some() {
            return;
        }
        let (cast, mut inkers) = (cast.clone(), std::mem::take(&mut self.inkers));
        self.sprites = Some(jobs.start(Priority::Interactive, move |renderer, _| {
            let (started, mut done) = (Instant::now(), Vec::<PaintedSprite>::new());
            for role in stale {
                // A figure that fails in one role is not tried in each of the others.
                let mut same_figure = done.iter().filter(|it| it.role.member == role.member);
                let earlier = same_figure.find_map(|it| it.stamp.as_ref().err().cloned());
                if earlier.is_some() || done.is_empty() || started.elapsed() < 4 * BATCH_TIME {
                    let stamp = earlier
                        .map_or_else(|| cast.paint_sprite(renderer, &mut inkers, role, level), Err);
                    done.push(PaintedSprite { role, level, source: source(&cast, &role), stamp });
                }
            }
            Ok((done, inkers))
        }));
    }
}
