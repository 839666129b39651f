//! A figure's own code, without the engine's, once it is known to be sound.

use naga::Span;
use naga::valid::ModuleInfo;

use super::flow::{Flow, Lens};
use crate::diagnostic::Place;
use crate::draft::Figure;
use crate::program::link::rig_struct::RigStruct;
use crate::program::syntax::listing::Listing;

pub struct Checked {
    pub module: naga::Module,
    pub info: ModuleInfo,
    pub listing: Listing,
    pub rig: Option<RigStruct>,
}

impl Checked {
    pub fn flow<L: Lens>(&self, lens: L) -> Flow<'_, L> {
        Flow::new(&self.module, &self.info, lens)
    }

    /// The last step of a trail of calls that is not in the library.
    pub fn blame(&self, trail: &[Span], figure: &Figure) -> Place {
        let is_library = |place: &Place| {
            figure
                .sources
                .iter()
                .any(|(path, own)| path.is_library() && own.file.label == place.file)
        };
        let mut places = trail.iter().rev().filter_map(|&span| self.listing.place(span));
        places.find(|place| !is_library(place)).unwrap_or_else(|| figure.main_source())
    }
}
