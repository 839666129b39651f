//! Small portraits of figures, cached in memory and in the user's state folder. Each is filed under
//! a hash of all that goes into it, so the cache never needs to be invalidated.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{IVec2, UVec2};
use lru::LruCache;

use super::{Jobs, Priority, Task};
use crate::board::Look;
use crate::color::Rgb;
use crate::diagnostic::{Fallible, Logged};
use crate::draft::Draft;
use crate::picture::Picture;
use crate::render::{Method, Renderer, Shot};
use crate::view::{Camera, Settings};
use crate::workbench::save;

const MOST_IN_MEMORY: NonZeroUsize = NonZeroUsize::new(160).unwrap();
const MOST_ON_DISK: usize = 600;

/// A draft and the way to show it: all that a portrait depends on, but for its size.
#[derive(Clone)]
pub struct PortraitSubject {
    pub draft: Draft,
    look: Look,
    background: Rgb,
    hash: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ThumbnailKey {
    hash: u64,
    size_px: UVec2,
}

pub struct Thumbnails {
    folder: PathBuf,
    /// The portraits in memory. `None` marks one that could not be drawn.
    cache: LruCache<ThumbnailKey, Option<Arc<Picture>>>,
    drawing: Option<(ThumbnailKey, Task<Fallible<Picture>>)>,
}

impl PortraitSubject {
    pub fn new(draft: Draft, settings: &Settings) -> Self {
        let (look, background) = (Look::new(settings, &draft.figure), settings.board.background);
        let (mut hasher, figure) = (DefaultHasher::new(), &draft.figure);
        for stored in figure.knob_files.values().chain(figure.sources.values()) {
            stored.file.text.hash(&mut hasher);
        }
        let version = env!("CARGO_PKG_VERSION");
        format!(
            "{:?}",
            (
                version,
                draft.values(),
                look,
                background,
                &figure.outfit.added,
                draft.shapes_fingerprint()
            )
        )
        .hash(&mut hasher);
        Self { draft, look, background, hash: hasher.finish() }
    }

    /// Draws the figure on its ground, with a margin.
    pub fn portrait(
        &self,
        renderer: &mut Renderer,
        method: Method,
        size_px: UVec2,
    ) -> Fallible<Picture> {
        crate::picture::check_size(size_px)?;
        let measure = renderer.measure(&self.draft, method, self.look.phase)?.product;
        let margin_px = size_px.min_element() / 16;
        let camera = Camera::fitted(&measure, self.look.angles, size_px - 2 * margin_px);
        let shot = self.look.shot(camera.cropped(-IVec2::splat(margin_px as i32)), size_px);
        let shot = Shot { ground: Some(self.background), ..shot };
        Ok(renderer.draw(&self.draft, method, &shot)?.product)
    }
}

impl Thumbnails {
    pub fn new(state_folder: &Path) -> Self {
        let (folder, cache) = (state_folder.join("thumbnails"), LruCache::new(MOST_IN_MEMORY));
        Self { folder, cache, drawing: None }
    }

    /// Returns a portrait from the cache. On a miss it returns `None`, and starts to draw the
    /// portrait unless another is being drawn, so keep asking each frame.
    pub fn get_or_draw(
        &mut self,
        jobs: &Jobs,
        subject: &PortraitSubject,
        size_px: UVec2,
    ) -> Option<Arc<Picture>> {
        if let Some((key, task)) = self.drawing.take_if(|(_, task)| task.is_done()) {
            self.cache.put(key, task.wait().or_log("draw a thumbnail").map(Arc::new));
        }
        let key = ThumbnailKey { hash: subject.hash, size_px };
        if let Some(cached) = self.cache.get(&key) {
            return cached.clone();
        }
        let path = self.folder.join(format!("{:016x}-{}x{}.png", key.hash, size_px.x, size_px.y));
        if let Some(picture) = read(&path, size_px) {
            return self.cache.get_or_insert(key, || Some(picture.into())).clone();
        }
        self.drawing.get_or_insert_with(|| {
            let (subject, folder) = (subject.clone(), self.folder.clone());
            let task = jobs.start(Priority::Requested, move |renderer, _| {
                let picture = subject.portrait(renderer, Method::Folded, size_px)?;
                let kept = picture.to_png().and_then(|png| save::write_state(&path, &png));
                kept.or_log("keep a thumbnail");
                delete_oldest(&folder);
                Ok(picture)
            });
            (key, task)
        });
        None
    }
}

fn read(path: &Path, size_px: UVec2) -> Option<Picture> {
    let image = path.exists().then(|| image::open(path).or_log("read a thumbnail"))??.into_rgba8();
    (UVec2::from(image.dimensions()) == size_px)
        .then(|| Picture::from_bytes(size_px, image.into_raw()))
}

fn delete_oldest(folder: &Path) {
    let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().collect();
    entries.sort_by_cached_key(|entry| entry.metadata().and_then(|file| file.modified()).ok());
    for entry in entries.iter().rev().skip(MOST_ON_DISK) {
        std::fs::remove_file(entry.path()).or_log("drop an old thumbnail");
    }
}
