//! Paints the ground and the sprites that the meadow's view lacks, in short batches.
//!
//! The ground is painted in squares, called *plots*. An animal's *role* is which member of the herd
//! it is and how it stands, and each role has one sprite for each zoom level.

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
    /// The palette index of each pixel of the plots.
    indexes: Result<Vec<u8>, Stop>,
    took: Duration,
}

/// The result of painting one sprite.
struct PaintedSprite {
    role: Role,
    level: u32,
    source: (Draft, SpriteOptions),
    sprite: Result<AnimalSprite, Stop>,
}

/// The sprites of one batch, and the cache of sprite makers that was lent to it.
type SpriteBatch = (Vec<PaintedSprite>, SpriteMakerCache);

/// The cache's entry for one role at one zoom level.
struct CachedSprite {
    /// What the last attempt painted. The entry is stale when this has changed.
    source: (Draft, SpriteOptions),
    /// The last sprite that was painted without an error.
    sprite: Option<Arc<AnimalSprite>>,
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
    /// The sprite makers, which each batch of sprites takes and gives back.
    makers: SpriteMakerCache,
    /// The scene of the last terrain that was painted without an error.
    scene: Option<MeadowScene>,
    failure: Option<(Terrain, Diagnostic)>,
    /// How many plots of ground fit in `BATCH_TIME`, going by the last batch.
    batch_plots: usize,
    cache: HashMap<(Role, u32), CachedSprite>,
    /// The roles whose sprites the view needs.
    roles: Vec<Role>,
    /// A counter that rises whenever the view would look different.
    version: u64,
    /// The last frame's settings, and its number of herd members.
    settings: Option<(MeadowSettings, usize)>,
    #[cfg(feature = "under-test")]
    painted_counts: [usize; 2],
}

impl MeadowLoader {
    pub fn scene(&self) -> Option<&MeadowScene> {
        self.scene.as_ref()
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    /// Returns a role's sprite. Until it is painted, a nearby zoom level's is scaled to stand in.
    pub fn sprite(&self, role: Role, level: u32) -> Option<Arc<AnimalSprite>> {
        let stand_in = |away: i32| {
            Some(self.cached_sprite(role, level.checked_add_signed(away)?)?.enlarged(away).into())
        };
        self.cached_sprite(role, level).or_else(|| [-1, 1, -2, 2].into_iter().find_map(stand_in))
    }

    fn cached_sprite(&self, role: Role, level: u32) -> Option<Arc<AnimalSprite>> {
        self.cache.get(&(role, level))?.sprite.clone()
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
        herd: &HerdMembers,
        settings: &MeadowSettings,
    ) {
        self.receive();
        if self.has_panicked {
            return;
        }
        self.failure.take_if(|(failed, _)| Some(&*failed) != terrain.as_ref());
        let wanted = terrain.filter(|_| self.failure.is_none());
        let has_failed = |it: &Terrain| self.failure.as_ref().is_some_and(|(own, _)| own == it);
        let shown = self.scene.as_ref().map(|shown| shown.land.terrain.clone());
        if let Some(terrain) = wanted.or(shown.filter(|shown| !has_failed(shown))) {
            self.start_ground(jobs, terrain, window);
        }
        let now = Some((settings.clone(), herd.drafts.len()));
        self.version += u64::from(now != self.settings);
        self.settings = now;
        if let Some(scene) = &mut self.scene {
            self.roles = scene.lay_out_herds(window, herd, settings);
            self.start_sprites(jobs, herd, window.level);
        }
    }

    fn receive(&mut self) {
        let (ground, sprites) = (Task::finish(&mut self.ground), Task::finish(&mut self.sprites));
        self.has_panicked |= matches!(ground, Some(Err(_))) || matches!(sprites, Some(Err(_)));
        if let Some(Ok(GroundBatch { terrain, plots, indexes, took })) = ground {
            match indexes {
                Ok(indexes) => {
                    self.scene.take_if(|shown| shown.land.terrain != terrain);
                    let new_scene = || MeadowScene::new(PaintedTerrain::new(terrain));
                    self.scene.get_or_insert_with(new_scene).land.insert_chunks(&plots, &indexes);
                    self.batch_plots =
                        (BATCH_TIME.div_duration_f32(took) * plots.len() as f32) as usize;
                    #[cfg(feature = "under-test")]
                    (self.painted_counts[0] += plots.len());
                }
                Err(stop) => self.failure = Some((terrain, stop.into())),
            }
            self.version += 1;
        }
        let Some(Ok((painted, makers))) = sprites else { return };
        self.makers = makers;
        for PaintedSprite { role, level, source, sprite } in painted {
            self.version += 1;
            #[cfg(feature = "under-test")]
            (self.painted_counts[1] += 1);
            let failure = sprite.as_ref().err().cloned().map(Into::into);
            let sprite = sprite.ok().map(Arc::new).or_else(|| self.cached_sprite(role, level));
            let entry = CachedSprite { source, sprite, failure, version: self.version };
            self.cache.insert((role, level), entry);
        }
    }

    fn start_ground(&mut self, jobs: &Jobs, terrain: Terrain, window: LevelWindow) {
        let mut plots = match self.scene.as_mut().filter(|shown| shown.land.terrain == terrain) {
            Some(scene) => scene.land.missing_chunks(window, true),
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

    fn start_sprites(&mut self, jobs: &Jobs, herd: &HerdMembers, level: u32) {
        self.cache.retain(|(role, _), _| role.member < herd.drafts.len());
        let source = |herd: &HerdMembers, role: &Role| {
            (herd.drafts[role.member].clone(), herd.sprite_options)
        };
        let cached = |role: &Role| self.cache.get(&(*role, level));
        let mut stale: Vec<Role> = self.roles.clone();
        stale.retain(|role| cached(role).is_none_or(|entry| entry.source != source(herd, role)));
        // The oldest go first, or a drag would repaint the same few for ever.
        stale.sort_by_key(|role| cached(role).map(|entry| entry.version));
        if stale.is_empty() || self.sprites.is_some() {
            return;
        }
        let (herd, mut makers) = (herd.clone(), std::mem::take(&mut self.makers));
        self.sprites = Some(jobs.start(Priority::Interactive, move |renderer, _| {
            let (started, mut done) = (Instant::now(), Vec::<PaintedSprite>::new());
            for role in stale {
                // A figure that fails in one role is not tried in each of the others.
                let mut same_figure = done.iter().filter(|it| it.role.member == role.member);
                let earlier = same_figure.find_map(|it| it.sprite.as_ref().err().cloned());
                if earlier.is_some() || done.is_empty() || started.elapsed() < 4 * BATCH_TIME {
                    let sprite = earlier
                        .map_or_else(|| herd.paint_sprite(renderer, &mut makers, role, level), Err);
                    done.push(PaintedSprite { role, level, source: source(&herd, &role), sprite });
                }
            }
            Ok((done, makers))
        }));
    }
}
