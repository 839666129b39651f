//! The structs that a figure's `rig`s return, taken apart into scalars so that they can travel
//! through a buffer, or be written out as constants.

use std::ops::Range;

use naga::common::wgsl::TypeContext;
use naga::{ArraySize, Handle, Module, ScalarKind, Type, TypeInner};

use super::fold::RIG_SLOT;
use super::outline::RigNames;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::rig::{Layout, Named, Recorder};

/// Stands for a scalar in a constructor. It cannot occur in a type's name.
const HOLE: char = '$';

#[derive(Default, Clone)]
pub struct RigStruct {
    scalars: Vec<Scalar>,
    pub results: Vec<RigResult>,
    /// The members that are a `vec3f` and those that are an `f32`, each with its first scalar.
    landmarks: Vec<(String, usize)>,
    numbers: Vec<(String, usize)>,
    /// These may lie at any depth.
    bones: Vec<(String, usize)>,
    sockets: Vec<(String, usize)>,
}

/// Something of its wearer's that a part asks for by name.
#[derive(Clone)]
pub enum Want {
    Anchor(String),
    Number(String),
}

/// What one `rig` returns.
#[derive(Clone)]
pub struct RigResult {
    pub names: RigNames,
    pub scalars: Range<usize>,
    /// The members of its argument.
    pub wants: Vec<Want>,
    /// Empty if it returns nothing.
    constructor: String,
}

#[derive(Clone)]
struct Scalar {
    /// Such as `mq_rig.hoof[2].y`.
    path: String,
    kind: ScalarKind,
}

impl RigStruct {
    pub fn push(
        &mut self,
        module: &Module,
        names: RigNames,
        wants: Vec<Want>,
        ty: Option<Handle<Type>>,
    ) -> Fallible<()> {
        let first = self.scalars.len();
        let constructor = ty.map(|ty| self.take_apart(module, ty, names.variable.clone()));
        let constructor = constructor.transpose()?.unwrap_or_default();
        self.results.push(RigResult {
            names,
            wants,
            scalars: first..self.scalars.len(),
            constructor,
        });
        Ok(())
    }

    fn take_apart(&mut self, module: &Module, ty: Handle<Type>, path: String) -> Fallible<String> {
        let indexed = |count: u32| (0..count).map(|index| format!("{path}[{index}]"));
        let parts: Vec<String> = match module.types[ty].inner {
            TypeInner::Scalar(scalar) => vec![self.add(path, scalar)?],
            TypeInner::Vector { size, scalar } => {
                indexed(size as u32).map(|path| self.add(path, scalar)).collect::<Fallible<_>>()?
            }
            TypeInner::Matrix { columns, rows, scalar } => {
                let column =
                    |path: String| (0..rows as u32).map(move |row| format!("{path}[{row}]"));
                let cells = indexed(columns as u32).flat_map(column);
                cells.map(|path| self.add(path, scalar)).collect::<Fallible<_>>()?
            }
            TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
                let items = indexed(count.get());
                items.map(|path| self.take_apart(module, base, path)).collect::<Fallible<_>>()?
            }
            TypeInner::Struct { ref members, .. } => {
                match module.types[ty].name.as_deref() {
                    Some("mq_Bone") => self.bones.push((plain_name(&path), self.scalars.len())),
                    Some("mq_Socket") => self.sockets.push((plain_name(&path), self.scalars.len())),
                    _ => {}
                }
                let mut parts = Vec::new();
                for member in members {
                    let name = member.name.as_deref().unwrap_or_default();
                    if !path.contains(['.', '[']) {
                        self.name_member(module, name, member.ty);
                    }
                    parts.push(self.take_apart(module, member.ty, format!("{path}.{name}"))?);
                }
                parts
            }
            _ => return Err(unfit()),
        };
        Ok(format!("{}({})", module.to_ctx().type_to_string(ty), parts.join(", ")))
    }

    /// Notes a member of the outermost struct, before its scalars are added.
    fn name_member(&mut self, module: &Module, name: &str, ty: Handle<Type>) {
        let first = self.scalars.len();
        let point = TypeInner::Vector { size: naga::VectorSize::Tri, scalar: naga::Scalar::F32 };
        match module.types[ty].inner {
            ref inner if *inner == point => self.landmarks.push((name.into(), first)),
            TypeInner::Scalar(naga::Scalar::F32) => self.numbers.push((name.into(), first)),
            TypeInner::Array { base, size: ArraySize::Constant(count), .. }
                if module.types[base].inner == point =>
            {
                let indexes = 0..(count.get() as usize).min(limits::RIG_SCALARS);
                self.landmarks.extend(indexes.map(|at| (format!("{name}[{at}]"), first + 3 * at)));
            }
            _ => {}
        }
    }

    fn add(&mut self, path: String, scalar: naga::Scalar) -> Fallible<String> {
        let is_one_word = scalar.width == 4 || scalar.kind == ScalarKind::Bool;
        if self.scalars.len() == limits::RIG_SCALARS || !is_one_word {
            return Err(unfit());
        }
        self.scalars.push(Scalar { path, kind: scalar.kind });
        Ok(HOLE.into())
    }

    pub fn words(&self) -> usize {
        self.scalars.len()
    }

    /// `mq_load_rig`, which reads the structs back from the knob buffer, and then does `more`.
    pub fn loader(&self, first_word: usize, more: &str) -> String {
        let mut text = String::from("fn mq_load_rig() {\n");
        for (index, Scalar { path, kind }) in (first_word..).zip(&self.scalars) {
            let word = word_at(index);
            let value = match kind {
                ScalarKind::Bool => format!("{word} != 0u"),
                ScalarKind::Uint => word,
                ScalarKind::Sint => format!("bitcast<i32>({word})"),
                _ => format!("bitcast<f32>({word})"),
            };
            text += &format!("    {path} = {value};\n");
        }
        text + more + "}\n"
    }

    pub fn layout(&self, words: Vec<u32>, recorder: Recorder) -> Fallible<Layout> {
        let number = |at: usize| f32::from_bits(words[at]);
        let landmark = |at: usize| glam::Vec3::new(number(at), number(at + 1), number(at + 2));
        let landmarks_m = self.landmarks.iter().map(|(name, at)| (name.clone(), landmark(*at)));
        let numbers = self.numbers.iter().map(|(name, at)| (name.clone(), number(*at))).collect();
        let named = |(name, at): &(String, usize)| Named { name: name.clone(), number: words[*at] };
        let [bones, sockets] =
            [&self.bones, &self.sockets].map(|all| Vec::from_iter(all.iter().map(named)));
        Ok(Layout {
            skeleton: recorder.skeleton(&bones, &sockets)?,
            tubes: recorder.tubes()?,
            landmarks_m: landmarks_m.collect(),
            numbers,
            words,
            carriers: Vec::new(),
            warnings: Vec::new(),
        })
    }

    /// Each struct as a variable that starts with these values.
    pub fn declarations(&self, words: &[u32]) -> String {
        let written = |at: usize| match (self.scalars[at].kind, words[at]) {
            (ScalarKind::Bool, word) => (word != 0).to_string(),
            (ScalarKind::Uint, word) => format!("{word}u"),
            (ScalarKind::Sint, word) => format!("i32({})", word.cast_signed()),
            (_, word) if f32::from_bits(word).is_finite() => format!("{:?}", f32::from_bits(word)),
            _ => "0.0".into(),
        };
        let declaration = |RigResult { names, scalars, constructor, .. }: &RigResult| {
            let pieces =
                constructor.split(HOLE).zip(scalars.clone().map(written).chain([String::new()]));
            let value: String = pieces.map(|(text, scalar)| text.to_owned() + &scalar).collect();
            format!("\nvar<private> {} = {value};\n", names.variable)
        };
        self.results.iter().filter(|result| !result.scalars.is_empty()).map(declaration).collect()
    }
}

/// The WGSL that reads one of a layout's words.
pub fn word_at(index: usize) -> String {
    format!("mq_knob_slot({}u)[{}]", RIG_SLOT + index / 4, index % 4)
}

/// The last member of a path, with every index: `shin_2` for `mq_rig.legs[2].shin`.
fn plain_name(path: &str) -> String {
    let member = path.rsplit('.').next().and_then(|last| last.split('[').next());
    let indexes = path.split('[').skip(1).filter_map(|rest| rest.split(']').next());
    Vec::from_iter(member.into_iter().chain(indexes)).join("_")
}

fn unfit() -> Diagnostic {
    Diagnostic::error(format!(
        "What `rig` returns may hold up to {} numbers in all, each an f32, i32, u32 or bool.",
        limits::RIG_SCALARS
    ))
}
