//! Flattens the structs that a figure's `rig`s return into scalars, one word each, so that they can
//! travel through the knob buffer or be written out as constants.

use std::ops::Range;

use glam::Vec3;
use naga::common::wgsl::TypeContext;
use naga::{ArraySize, Handle, Module, ScalarKind, Type, TypeInner};

use super::fold::RIG_SLOT;
use super::source_index::{RigNames, SourceIndex};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::program::syntax::engine_names::{IN_BONE, POSED};
use crate::rig::{Carrier, MemberName, Recorder, RigLayout, Skeleton};

/// The name of the loader that fills what the rigs have returned.
pub const LOADER: &str = "mq_load_rig";
/// The placeholder for a scalar in a constructor. It cannot occur in a type's name.
const PLACEHOLDER: char = '$';
/// The scalars of an `mq_Bone` that follow its number.
const BONE_FRAME_WORDS: usize = 7;

/// What all the rigs of one piece return, as one list of scalars.
#[derive(Default, Clone)]
pub struct RigStruct {
    scalars: Vec<RigScalar>,
    pub functions: Vec<RigFunction>,
    /// The outermost `vec3f` members. This list and the three below hold each member's name and the
    /// index of its first scalar.
    landmarks: Vec<(String, usize)>,
    /// The outermost `f32` members.
    numbers: Vec<(String, usize)>,
    /// The `mq_Bone`s, at any depth.
    bones: Vec<(String, usize)>,
    /// The `mq_Socket`s, at any depth.
    sockets: Vec<(String, usize)>,
    /// Whether the words hold where each bone is. They do only if the code calls `mq_in_bone`.
    has_bone_frames: bool,
    /// Whether the engine moves the landmarks with the bones. A rig that calls `mq_posed` does that itself.
    pub poses_itself: bool,
}

/// A member of the argument of a part's `rig`: something of its wearer's that it asks for by name.
#[derive(Clone)]
pub enum WearerInput {
    Anchor(String),
    Number(String),
}

/// The argument and the result of one `rig` function.
#[derive(Clone)]
pub struct RigFunction {
    pub names: RigNames,
    pub scalars: Range<usize>,
    /// The members of the function's argument.
    pub inputs: Vec<WearerInput>,
    /// The WGSL that builds the result, with a placeholder for each scalar. It is empty if the
    /// function returns nothing.
    constructor: String,
}

#[derive(Clone)]
struct RigScalar {
    /// The WGSL that names the scalar, such as `mq_rig.hoof[2][1]`.
    path: String,
    kind: ScalarKind,
}

impl RigStruct {
    pub fn for_sources(sources: &SourceIndex) -> Self {
        let [has_bone_frames, poses_itself] = [IN_BONE, POSED].map(|it| sources.mentions(&[it]));
        Self { has_bone_frames, poses_itself, ..Self::default() }
    }

    /// Whether the bone whose number is the scalar `at` has a frame in a function's result, and none in the words.
    fn lacks_frame(&self, at: usize) -> bool {
        !self.has_bone_frames && self.bones.iter().any(|(_, first)| *first == at)
    }

    /// Returns the words that are kept of what `rig` has returned.
    pub fn kept_words(&self, rig: &RigFunction, result: &[u32]) -> Vec<u32> {
        let mut result = result.iter().copied();
        let next = |at: usize| {
            let word = result.next();
            result
                .by_ref()
                .take(BONE_FRAME_WORDS * usize::from(self.lacks_frame(at)))
                .for_each(drop);
            word
        };
        rig.scalars.clone().map_while(next).collect()
    }

    /// Undoes [`Self::kept_words`], given all of a layout's words.
    pub fn result_of(&self, rig: &RigFunction, words: &[u32]) -> Vec<u32> {
        let frame =
            |at| std::iter::repeat_n(0, BONE_FRAME_WORDS * usize::from(self.lacks_frame(at)));
        rig.scalars.clone().flat_map(|at| [words[at]].into_iter().chain(frame(at))).collect()
    }

    /// Adds a rig whose result has the type `ty`.
    pub fn push(
        &mut self,
        module: &Module,
        names: RigNames,
        inputs: Vec<WearerInput>,
        ty: Option<Handle<Type>>,
    ) -> Fallible<()> {
        let first = self.scalars.len();
        let constructor = ty.map(|ty| self.flatten(module, ty, names.variable.clone()));
        let constructor = constructor.transpose()?.unwrap_or_default();
        let scalars = first..self.scalars.len();
        self.functions.push(RigFunction { names, inputs, scalars, constructor });
        Ok(())
    }

    /// Returns the names of the rig functions, in the order in which they run.
    pub fn function_names(&self) -> impl Iterator<Item = &String> {
        self.functions.iter().map(|rig| &rig.names.function)
    }

    /// Adds the scalars of the value at `path`, and returns its constructor.
    fn flatten(&mut self, module: &Module, ty: Handle<Type>, path: String) -> Fallible<String> {
        let indexed = |count: u32| (0..count).map(|index| format!("{path}[{index}]"));
        let parts: Vec<String> = match module.types[ty].inner {
            TypeInner::Scalar(scalar) => vec![self.add_scalar(path, scalar)?],
            TypeInner::Vector { size, scalar } => indexed(size as u32)
                .map(|path| self.add_scalar(path, scalar))
                .collect::<Fallible<_>>()?,
            TypeInner::Matrix { columns, rows, scalar } => {
                let column =
                    |path: String| (0..rows as u32).map(move |row| format!("{path}[{row}]"));
                let cells = indexed(columns as u32).flat_map(column);
                cells.map(|path| self.add_scalar(path, scalar)).collect::<Fallible<_>>()?
            }
            TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
                let items = indexed(count.get());
                items.map(|path| self.flatten(module, base, path)).collect::<Fallible<_>>()?
            }
            TypeInner::Struct { ref members, .. } => {
                match module.types[ty].name.as_deref() {
                    Some("mq_Bone") => {
                        self.bones.push((plain_name(&path), self.scalars.len()));
                        if !self.has_bone_frames {
                            let number = self.add_scalar(path + ".number", naga::Scalar::U32)?;
                            return Ok(format!("mq_Bone({number}, vec3f(), vec4f())"));
                        }
                    }
                    Some("mq_Socket") => self.sockets.push((plain_name(&path), self.scalars.len())),
                    _ => {}
                }
                let mut parts = Vec::new();
                for member in members {
                    let name = member.name.as_deref().unwrap_or_default();
                    if !path.contains(['.', '[']) {
                        self.record_member(module, name, member.ty);
                    }
                    parts.push(self.flatten(module, member.ty, format!("{path}.{name}"))?);
                }
                parts
            }
            _ => return Err(unsupported_result()),
        };
        Ok(format!("{}({})", module.to_ctx().type_to_string(ty), parts.join(", ")))
    }

    /// Records a member of the outermost struct as a landmark or a number, before its scalars are
    /// added.
    fn record_member(&mut self, module: &Module, name: &str, ty: Handle<Type>) {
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

    fn add_scalar(&mut self, path: String, scalar: naga::Scalar) -> Fallible<String> {
        let is_one_word = scalar.width == 4 || scalar.kind == ScalarKind::Bool;
        if self.scalars.len() == limits::RIG_SCALARS || !is_one_word {
            return Err(unsupported_result());
        }
        self.scalars.push(RigScalar { path, kind: scalar.kind });
        Ok(PLACEHOLDER.into())
    }

    pub fn has_bones(&self) -> bool {
        !self.bones.is_empty()
    }

    /// Returns how many of a layout's words the rigs take.
    pub fn words(&self) -> usize {
        self.scalars.len()
    }

    /// Returns `mq_load_rig`, which reads the structs back from the knob buffer, and ends with the
    /// statements `more`.
    pub fn loader(&self, first_word: usize, more: &str) -> String {
        let mut text = format!("fn {LOADER}() {{\n");
        for (index, RigScalar { path, kind }) in (first_word..).zip(&self.scalars) {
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

    /// Returns the bones and sockets that the rigs have made, named after the members of `words`.
    pub fn skeleton(&self, words: &[u32], recorder: &Recorder) -> Fallible<Skeleton> {
        let named =
            |(name, at): &(String, usize)| MemberName { name: name.clone(), number: words[*at] };
        let [bones, sockets] =
            [&self.bones, &self.sockets].map(|all| Vec::from_iter(all.iter().map(named)));
        recorder.skeleton(&bones, &sockets)
    }

    /// Builds a layout from the `words` that the rigs returned and the calls that they made. With a
    /// `carrier`, all of that goes into its pose.
    pub fn layout(
        &self,
        mut words: Vec<u32>,
        recorder: Recorder,
        base: &Skeleton,
        mut carrier: Option<Carrier>,
    ) -> Fallible<RigLayout> {
        let tubes = recorder.tubes(carrier.as_mut())?;
        let skeleton = carrier.as_ref().map_or(base, |carrier| carrier.posed).clone();
        let mut landmarks_m = indexmap::IndexMap::new();
        for (name, at) in &self.landmarks {
            let point_m: &mut [f32] = bytemuck::cast_slice_mut(&mut words[*at..*at + 3]);
            if let Some(carrier) = carrier.as_ref().filter(|_| !self.poses_itself) {
                carrier.carry_point(Vec3::from_slice(point_m)).write_to_slice(point_m);
            }
            landmarks_m.insert(name.clone(), Vec3::from_slice(point_m));
        }
        for (_, at) in self.bones.iter().filter(|_| self.has_bone_frames) {
            let Some(bone) = skeleton.bones.get(words[*at] as usize) else { continue };
            let frame: &mut [f32] =
                bytemuck::cast_slice_mut(&mut words[at + 1..][..BONE_FRAME_WORDS]);
            bone.position_m.write_to_slice(frame);
            bone.rotation.write_to_slice(&mut frame[3..]);
        }
        let numbers =
            self.numbers.iter().map(|(name, at)| (name.clone(), f32::from_bits(words[*at])));
        let (numbers, unposed) = (numbers.collect(), carrier.map(|_| base.clone()));
        Ok(RigLayout {
            skeleton,
            unposed,
            tubes,
            landmarks_m,
            numbers,
            words,
            ..RigLayout::default()
        })
    }

    /// Declares each struct as a variable that starts with the values in `words`.
    pub fn declarations(&self, words: &[u32]) -> String {
        let written = |at: usize| match (self.scalars[at].kind, words[at]) {
            (ScalarKind::Bool, word) => (word != 0).to_string(),
            (ScalarKind::Uint, word) => format!("{word}u"),
            (ScalarKind::Sint, word) => format!("i32({})", word.cast_signed()),
            (_, word) if f32::from_bits(word).is_finite() => format!("{:?}", f32::from_bits(word)),
            _ => "0.0".into(),
        };
        let declaration = |RigFunction { names, scalars, constructor, .. }: &RigFunction| {
            let fragments = constructor
                .split(PLACEHOLDER)
                .zip(scalars.clone().map(written).chain([String::new()]));
            let value: String = fragments.map(|(text, scalar)| text.to_owned() + &scalar).collect();
            format!("\nvar<private> {} = {value};\n", names.variable)
        };
        self.functions.iter().filter(|rig| !rig.scalars.is_empty()).map(declaration).collect()
    }
}

/// Returns the WGSL that reads the layout's word at `index`.
pub fn word_at(index: usize) -> String {
    format!("mq_knob_slot({}u)[{}]", RIG_SLOT + index / 4, index % 4)
}

/// Names a bone or a socket by the last member of its path and every index: `shin_2` for
/// `mq_rig.legs[2].shin`.
fn plain_name(path: &str) -> String {
    let member = path.rsplit('.').next().and_then(|last| last.split('[').next());
    let indexes = path.split('[').skip(1).filter_map(|rest| rest.split(']').next());
    Vec::from_iter(member.into_iter().chain(indexes)).join("_")
}

fn unsupported_result() -> Diagnostic {
    Diagnostic::error(format!(
        "What `rig` returns may hold up to {} numbers in all, each an f32, i32, u32 or bool.",
        limits::RIG_SCALARS
    ))
}
