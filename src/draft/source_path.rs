//! The name of a source: a path under `shaders/` that cannot lead out of it.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The dress form of `body`: what garments know of a wearer that names no other.
const USUAL_FORM: &str = "wardrobe/fitting.wgsl";
/// The folder of the other dress forms.
const FORMS: &str = "wardrobe/forms/";
/// The functions that all dress forms share.
const FORM_HELPERS: &str = "wardrobe/limbs.wgsl";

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

    /// Returns the path of the dress form that a knob file calls `name`.
    pub fn of_form(name: &str) -> Result<Self, LeavesFolder> {
        Self::new(&format!("{FORMS}{name}.wgsl"))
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
        self.0.starts_with("lib/") || self.is_fitting_library() || self.is_other_form()
    }

    /// Whether it declares names that only a garment may use.
    pub fn is_fitting_library(&self) -> bool {
        [USUAL_FORM, FORM_HELPERS].contains(&self.as_str())
    }

    /// Whether it is a dress form that takes the place of the usual one.
    pub fn is_other_form(&self) -> bool {
        self.0.starts_with(FORMS)
    }

    /// Returns the path that stands for this one in a garment whose wearer has the dress form `form`.
    pub fn on_form<'a>(&'a self, form: Option<&'a Self>) -> &'a Self {
        form.filter(|_| self.0 == USUAL_FORM).unwrap_or(self)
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
