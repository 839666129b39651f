//! The export of a cast's sheet.

use std::path::Path;

use super::request::{ExportContext, ExportFiles, ExportRequest};
use crate::board::cast::Cast;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::picture::Picture;
use crate::session::Take;
use crate::view::{Settings, Vision};

pub struct CastExport<'a> {
    pub takes: &'a [Take],
    /// The settings with which every figure is seen.
    pub settings: &'a Settings,
    pub visions: &'a [Vision],
}

impl ExportRequest for CastExport<'_> {
    type Facts = (Cast, Picture);

    fn make(&self, cx: &mut ExportContext) -> Fallible<Self::Facts> {
        if self.takes.len() < 2 {
            return Err(Diagnostic::error(
                "A cast needs two figures or more. Name others, or give this one a line-up.",
            ));
        }
        let mut cast =
            Cast::new(cx.renderer, self.takes, self.settings, self.visions, cx.progress)?;
        let sheet = cast.sheet()?;
        cx.warnings.extend(cast.warnings.drain(..).chain(sheet.warning));
        Ok((cast, sheet.picture))
    }

    fn encode(&self, (_, sheet): &Self::Facts, path: &Path) -> Fallible<ExportFiles> {
        Ok(vec![(path.into(), sheet.to_png()?)])
    }
}
