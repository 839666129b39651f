//! The marks that say what code each operation of some bytecode comes from, and where each variable's value lies.

use naga::{ArraySize, Handle, ScalarKind, Span, TypeInner};

use super::Addrs;

pub struct TraceMark {
    pub span: Span,
    pub kind: MarkKind,
}

pub enum MarkKind {
    /// A function begins. Every function has this mark, and only a marked one has any others.
    Function { name: String },
    /// The operations that follow are this expression's or this statement's.
    Code { is_vector: bool, is_length: bool },
    /// These words are a fresh copy of a vector of floats. A sum, a difference or a rotation `is_arithmetic`.
    Vector { words: Addrs, is_arithmetic: bool },
    /// These words are a fresh copy of a value that is about to be stored or returned.
    Stored { words: Addrs },
    /// These words are now the value of a variable, whose declaration is at the mark's span.
    Variable(TracedVariable),
}

pub struct TracedVariable {
    /// For a member of a global struct this is its path, as in `mq_rig.hips`.
    pub name: String,
    pub shape: ValueShape,
    pub(super) words: Addrs,
}

/// How a value's words are grouped.
pub enum ValueShape {
    Scalar(ScalarKind),
    /// A vector, a matrix or an array.
    List(Box<Self>, u32),
    Struct(Vec<(String, Self)>),
}

impl ValueShape {
    pub(super) fn new(ty: &TypeInner, module: &naga::Module) -> Self {
        let list = |item, count| Self::List(Box::new(item), count);
        let of = |ty: Handle<naga::Type>| Self::new(&module.types[ty].inner, module);
        let scalar = || Self::Scalar(ty.scalar_kind().unwrap_or(ScalarKind::Uint));
        match *ty {
            TypeInner::Vector { size, .. } => list(scalar(), size as u32),
            TypeInner::Matrix { columns, rows, .. } => {
                list(list(scalar(), rows as u32), columns as u32)
            }
            TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
                list(of(base), count.get())
            }
            TypeInner::Struct { ref members, .. } => Self::Struct(
                members.iter().map(|it| (it.name.clone().unwrap_or_default(), of(it.ty))).collect(),
            ),
            TypeInner::Pointer { base, .. } => of(base),
            _ => scalar(),
        }
    }

    pub fn word_count(&self) -> usize {
        match self {
            Self::Scalar(_) => 1,
            Self::List(item, count) => item.word_count() * *count as usize,
            Self::Struct(members) => members.iter().map(|(_, shape)| shape.word_count()).sum(),
        }
    }
}
