//! What an analysis knows of a value.

/// What is known of one scalar. The default is to know nothing.
pub trait Fact: Clone + Default {
    /// Returns the fact of a value that may be either this one or `other`.
    fn join(self, other: Self) -> Self;

    /// Returns which way a condition with this fact goes, if that is known.
    fn truth(&self) -> Option<bool> {
        None
    }
}

/// What is known of a value: one fact for all of it, or one `Known` for each of its *parts*,
/// which here are a vector's lanes, an array's items or a struct's members.
#[derive(Clone)]
pub enum Known<F> {
    Whole(F),
    Parts(Vec<Known<F>>),
}

impl<F: Fact> Default for Known<F> {
    fn default() -> Self {
        Self::Whole(F::default())
    }
}

impl<F: Fact> Known<F> {
    pub fn part(&self, index: usize) -> Self {
        match self {
            Self::Whole(_) => self.clone(),
            Self::Parts(parts) => parts.get(index).cloned().unwrap_or_default(),
        }
    }

    /// Returns how many parts are tracked singly.
    pub fn count(&self) -> usize {
        if let Self::Parts(parts) = self { parts.len() } else { 0 }
    }

    /// Returns the one fact that holds for every part.
    pub fn whole(&self) -> F {
        match self {
            Self::Whole(fact) => fact.clone(),
            Self::Parts(parts) => parts.iter().map(Self::whole).reduce(F::join).unwrap_or_default(),
        }
    }

    /// Returns what is known of a value that may be either this one or `other`.
    pub fn join(&self, other: &Self) -> Self {
        match self.count().max(other.count()) {
            0 => Self::Whole(self.whole().join(other.whole())),
            count => Self::Parts((0..count).map(|i| self.part(i).join(&other.part(i))).collect()),
        }
    }
}
