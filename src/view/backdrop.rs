//! A *backdrop* is a screenshot of the user's game, which figures are shown against, pixel for pixel.

use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use glam::{IVec2, UVec2};

use super::photo::Photo;
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::limits::{BACKDROP_PIXELS, PICTURE_SIDE_PX, REFERENCE_BYTES};
use crate::picture::{Picture, Pixel};

#[derive(Clone)]
pub struct Backdrop {
    /// The name of its file, from the folder of games.
    pub name: String,
    image: Arc<BackdropImage>,
}

struct BackdropImage {
    /// The file as it was read, and the same without its metadata.
    original_file: Vec<u8>,
    stripped_file: Vec<u8>,
    picture: Picture,
}

/// The images that are in use. Every session of a game reads the same files, and each is decoded once.
static DECODED: Mutex<Vec<Weak<BackdropImage>>> = Mutex::new(Vec::new());

impl Backdrop {
    pub fn new(name: String, file: Vec<u8>) -> Fallible<Self> {
        let mut decoded = DECODED.lock().unwrap_or_else(PoisonError::into_inner);
        decoded.retain(|image| image.strong_count() > 0);
        if let Some(image) =
            decoded.iter().filter_map(Weak::upgrade).find(|it| it.original_file == file)
        {
            return Ok(Self { name, image });
        }
        check_size(&file)?;
        let Photo { picture, stripped_file, .. } = Photo::decode(&file)?;
        let image = Arc::new(BackdropImage { original_file: file, stripped_file, picture });
        decoded.push(Arc::downgrade(&image));
        Ok(Self { name, image })
    }

    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn read(path: &Path) -> Fallible<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let file = crate::text::read_bytes(path, REFERENCE_BYTES)?;
        Self::new(name, file).map_err(|error| error.or_at(&Place::from_path(path)))
    }

    /// Returns the file without its metadata, which is what may be copied or sent.
    pub fn file(&self) -> &[u8] {
        &self.image.stripped_file
    }

    pub fn size_px(&self) -> UVec2 {
        self.image.picture.size_px()
    }

    /// Returns a pixel. Beyond its edges the picture goes on as its own mirror image.
    pub fn at(&self, at_px: IVec2) -> Pixel {
        let size_px = self.size_px().as_ivec2();
        let within = at_px.rem_euclid(2 * size_px);
        self.image.picture.at(within.min(2 * size_px - 1 - within))
    }
}

/// Refuses a picture that is too large, by its header. Decoding reports a header that is broken.
fn check_size(file: &[u8]) -> Fallible<()> {
    let reader = image::ImageReader::new(Cursor::new(file)).with_guessed_format().ok();
    let (width, height) = reader.and_then(|it| it.into_dimensions().ok()).unwrap_or_default();
    if width.max(height) > PICTURE_SIDE_PX || u64::from(width) * u64::from(height) > BACKDROP_PIXELS
    {
        return Err(Diagnostic::error(format!(
            "This picture is {width}×{height} px, and a backdrop may have {BACKDROP_PIXELS} pixels, \
             with {PICTURE_SIDE_PX} a side. Use a screenshot at your game's own size."
        )));
    }
    Ok(())
}

impl PartialEq for Backdrop {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && (Arc::ptr_eq(&self.image, &other.image) || self.file() == other.file())
    }
}

impl std::fmt::Debug for Backdrop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Backdrop({:?})", self.name)
    }
}
