//! Finds what a figure's sources use and define. It reads their tokens, so comments do not count.

use crate::diagnostic::Place;
use crate::draft::{Figure, FigureFile, FigureKind, SourcePath};
use crate::lexer;

/// Something that the engine offers, and that a figure's code may or may not use.
#[derive(Clone, Copy)]
enum EngineFeature {
    /// The position within the animation's cycle.
    Phase,
    /// The canvas on which `glyph` places the pixels of a small sprite.
    GlyphCanvas,
}

impl EngineFeature {
    /// Returns the names by which the source at `path` can refer to this feature.
    fn names_in(self, path: &SourcePath) -> &'static [&'static str] {
        match self {
            Self::Phase if path.is_glsl() => {
                &["mq_phase", "iTime", "iGlobalTime", "iFrame", "iDate"]
            }
            Self::Phase => &["mq_phase"],
            Self::GlyphCanvas => &["mq_Canvas"],
        }
    }
}

#[cfg(feature = "cli")]
impl crate::draft::Draft {
    /// Whether its figure is animated, or it holds a clip of its own that is.
    pub fn is_animated(&self) -> bool {
        self.figure.is_animated() || self.keyed_clip().is_some_and(|clip| clip.keys.len() > 1)
    }
}

impl Figure {
    /// Whether any source reads the phase, or it can play keyed clips, so that playing the figure can move it.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn is_animated(&self) -> bool {
        self.uses(EngineFeature::Phase) || self.clips.values().any(|own| own.clip.keys.len() > 1)
    }

    pub fn has_glyph(&self) -> bool {
        self.uses(EngineFeature::GlyphCanvas)
    }

    fn uses(&self, feature: EngineFeature) -> bool {
        self.sources.iter().any(|(path, FigureFile { file, .. })| {
            // The studio asks in every frame, so a plain text search comes before tokenising.
            let mut names = feature.names_in(path).iter().filter(|name| file.text.contains(*name));
            names.any(|name| lexer::code(&file.text).any(|token| token.text == *name))
        })
    }

    /// Returns the place to blame for what the shader does as a whole.
    pub fn main_source(&self) -> Place {
        self.find_function(if self.kind == FigureKind::Ground { "ground" } else { "shape" })
            .unwrap_or_else(|| self.place_of_function("rig"))
    }

    /// Returns where a function is defined, or else the start of the last source.
    pub fn place_of_function(&self, name: &str) -> Place {
        let last = || self.sources.last().map(|(_, stored)| stored.file.place(0));
        self.find_function(name).or_else(last).unwrap_or_else(|| self.place())
    }

    fn find_function(&self, name: &str) -> Option<Place> {
        let mut sources = self.sources.iter().filter(|(_, stored)| stored.file.text.contains(name));
        sources.find_map(|(path, FigureFile { file, .. })| {
            let opening = [if path.is_glsl() { "float" } else { "fn" }, name, "("];
            let tokens = Vec::from_iter(lexer::code(&file.text));
            let found =
                tokens.windows(3).find(|it| it.iter().map(|token| token.text).eq(opening))?;
            Some(file.place(found[0].offset))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draft::FileOrigin;
    use crate::text::TextFile;

    fn figure(path: &str, code: &str) -> Figure {
        let source = FigureFile {
            origin: FileOrigin::Folder,
            file: TextFile::decode(path, code.as_bytes()),
        };
        Figure { sources: [(SourcePath::new(path).unwrap(), source)].into(), ..Figure::default() }
    }

    #[test]
    fn a_name_in_a_comment_or_within_a_longer_name_is_not_a_use() {
        let still = figure(
            "a.wgsl",
            "// mq_phase, fn shape(\n/* mq_Canvas */ fn  shape (my_mq_phase: f32)",
        );
        assert!(!still.is_animated() && !still.has_glyph());
        assert_eq!(still.main_source().to_string(), "a.wgsl:2:17");
        let moving = figure("a.wgsl", "fn glyph(canvas: mq_Canvas) { let t = mq_phase; }");
        assert!(moving.is_animated() && moving.has_glyph());
        assert!(figure("a.glsl", "#define T iGlobalTime").is_animated());
        assert!(!figure("a.wgsl", "const iTime = 1.0;").is_animated());
    }
}
