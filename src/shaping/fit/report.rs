//! What the artist is told about a fit, in the same words on the command line and in the studio.

use super::OutlineFit;
use crate::diagnostic::Diagnostic;
use crate::view::{OutlineCorrection, ReferencePlacement};

/// A figure that is fitted to a real silhouette of its own kind overlaps it by more than this.
const LEAST_GOOD_OVERLAP: f32 = 0.78;

impl OutlineFit {
    /// Returns what was done to the picture to find its outline, such as removing a frame.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn corrections(&self) -> &[OutlineCorrection] {
        self.reference.outlines().map_or(&[], |outlines| &outlines.corrections)
    }

    /// Returns the reasons to doubt the result. `how_to_choose` is the front end's sentence on how
    /// to fit another view.
    pub fn warnings(&self, how_to_choose: &str) -> Vec<Diagnostic> {
        let ReferencePlacement { view, view_is_chosen, .. } = self.reference.placement;
        let count = self.reference.outlines().map_or(0, |outlines| outlines.views.len());
        let choice = (count > 0 && !view_is_chosen).then(|| {
            let taken = match view {
                ReferencePlacement::WHOLE_PICTURE => "All of them together were fitted".into(),
                _ => format!("View {view}, counting from the top left, was fitted"),
            };
            format!(
                "The picture shows {count} views. {taken}, as the best match for the figure from \
                 this angle. {how_to_choose}"
            )
        });
        let doubt = self.reference.outline().ok().and_then(|outline| outline.doubt);
        let poor = (self.overlap_after < LEAST_GOOD_OVERLAP).then(|| {
            format!(
                "The fit is poor: the outlines overlap by only {:.0}%. Check that the figure has \
                 the picture's angle and pose, and that Cut out, in the studio, shows the figure \
                 alone.",
                100.0 * self.overlap_after
            )
        });
        let all = [choice, doubt.map(|doubt| doubt.to_string()), poor];
        all.into_iter().flatten().map(Diagnostic::warning).collect()
    }
}
