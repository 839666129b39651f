//! The engine functions that do their work in Rust when `rig` or `glyph` calls them.

/// A call that the interpreter passes to the host, with the words of its arguments. `RecordBone` is
/// `mq_record_bone`, and so on. The contract lets `rig` reach only the first five, and `glyph` only
/// the rest.
#[derive(Clone, Copy, strum::VariantArray, strum::VariantNames)]
#[strum(prefix = "mq_", serialize_all = "snake_case")]
pub enum HostCall {
    Tube,
    Station,
    RecordBone,
    RecordSocket,
    RecordFollow,
    Line,
    Shadow,
    Omit,
    Dye,
    Attach,
}

impl HostCall {
    /// The WGSL names, which the interpreter is given once, when it lowers a module.
    pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;

    /// Returns the call that the interpreter reports by its `index` in [`Self::NAMES`].
    pub fn from_index(index: usize) -> Self {
        <Self as strum::VariantArray>::VARIANTS[index]
    }
}
