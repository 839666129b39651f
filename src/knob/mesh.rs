//! The `mesh` section of a knob file, which guides the mesh exporter.

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::Quantity;
use crate::diagnostic::Fallible;
use crate::ron_file::PlaceFinder;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MeshHints {
    /// The landmarks that are exported as sockets, to which a game can attach things.
    pub sockets: Vec<String>,
    pub protect: Vec<ProtectedRegion>,
}

/// A sphere around a landmark, such as the face, in which simplification keeps more detail.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProtectedRegion {
    pub landmark: String,
    pub radius_m: Quantity,
}

#[derive(Deserialize)]
#[serde(rename = "Mesh", deny_unknown_fields)]
pub(super) struct StoredMesh<'a> {
    #[serde(default)]
    sockets: Vec<String>,
    #[serde(default, borrow)]
    protect: Vec<StoredRegion<'a>>,
}

#[derive(Deserialize)]
#[serde(rename = "Protected", deny_unknown_fields)]
struct StoredRegion<'a> {
    landmark: String,
    #[serde(borrow)]
    radius_m: &'a RawValue,
}

impl MeshHints {
    pub(super) fn read(places: &PlaceFinder, stored: StoredMesh) -> Fallible<Self> {
        let protected = |StoredRegion { landmark, radius_m }| {
            Ok(ProtectedRegion { landmark, radius_m: Quantity::read(places, radius_m)? })
        };
        let protect = stored.protect.into_iter().map(protected).collect::<Fallible<_>>()?;
        Ok(Self { sockets: stored.sockets, protect })
    }
}
