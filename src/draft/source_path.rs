//! The name of a source: a path under `shaders/` that cannot lead out of it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The one file of the library that lies outside `lib/`, with the garments that it fits.
const FITTING_LIBRARY: &str = "wardrobe/fitting.wgsl";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SourcePath(String);

#[derive(Debug, thiserror::Error)]
#[error(
    "The source path `{0}` leaves the folder. Write it from `shaders/` down, as in \"ball/ball.wgsl\"."
)]
pub struct LeavesFolder(String);

impl SourcePath {
    pub fn new(written: &str) -> Result<Self, LeavesFolder> {
        let parts: Vec<&str> =
            written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let escapes = |part: &&str| *part == ".." || part.contains([':', '\0']);
        if written.starts_with(['/', '\\']) || parts.is_empty() || parts.iter().any(escapes) {
            return Err(LeavesFolder(written.into()));
        }
        Ok(Self(parts.join("/")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Returns its folder under `shaders/`, which is empty for that folder itself.
    pub fn folder(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// Whether it is in the shader library, whose built-in files are used where a folder lacks them.
    pub fn is_library(&self) -> bool {
        self.0.starts_with("lib/") || self.is_fitting_library()
    }

    pub fn is_fitting_library(&self) -> bool {
        self.0 == FITTING_LIBRARY
    }

    /// Whether the source is GLSL, going by its extension. Any other source is WGSL.
    pub fn is_glsl(&self) -> bool {
        let ending = self.0.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase());
        matches!(ending.as_deref(), Some("glsl" | "frag"))
    }

    /// Returns the path relative to the workbench folder.
    pub fn in_folder(&self) -> String {
        format!("shaders/{}", self.0)
    }
}

impl fmt::Display for SourcePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
