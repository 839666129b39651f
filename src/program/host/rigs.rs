//! Makes a figure's layout: runs the wearer's rigs, and then places each part and runs its rigs.

use std::ops::Range;

use glam::{Affine3A, EulerRot, Mat3, Quat, Vec3};

use super::calls::HostCall;
use super::program::Program;
use crate::diagnostic::{Diagnostic, Fallible, suggestion};
use crate::draft::outfit::left_off_warning;
use crate::draft::{Draft, Piece, Requester};
use crate::interpreter::{IndexOutOfBounds, Machine};
use crate::limits;
use crate::program::link::layers;
use crate::program::link::name_space::prefix;
use crate::program::link::parts::{self, LinkedPart};
use crate::program::link::rig_struct::{RigFunction, RigStruct, WearerInput};
use crate::program::messages::common::blame;
use crate::rig::{Carrier, PartBones, Poser, Recorder, RigLayout, Transform};

/// The socket by which a seated figure is placed when it is worn.
const SEAT: &str = "seat";
/// The variable that `mq_posed` reads.
const BONE_MOVES: &str = "mq_bone_moves";

/// A piece that has been laid out in its own space, with its placement in the whole figure's.
struct WornPiece {
    layout: RigLayout,
    placement: Transform,
    /// The bone of the whole figure that carries the piece. A part with just one bone is carried by
    /// that bone.
    carrier: usize,
    /// Where its own bones, but for its root, lie among those of the whole figure.
    bones: Range<usize>,
}

impl WornPiece {
    /// Returns the index in the whole figure of one of its own bones. Its root is its carrier.
    fn bone_in_whole(&self, own: usize) -> usize {
        own.checked_sub(1).and_then(|at| self.bones.clone().nth(at)).unwrap_or(self.carrier)
    }
}

/// Returns the move, turn and scale that the artist has given a part, by its seven nudge knobs.
fn nudge(draft: &Draft, piece: &Piece) -> Transform {
    let Some(first) = piece.first_nudge else { return Transform::IDENTITY };
    let [x, y, z, pitch, yaw, roll, scale] =
        std::array::from_fn(|at| draft.knob(first + at).1.as_number().unwrap_or(0.0) as f32);
    let rotation =
        Quat::from_euler(EulerRot::YXZ, yaw.to_radians(), pitch.to_radians(), roll.to_radians());
    let position_m = Vec3::new(x, y, z).clamp_length_max(1e3);
    Transform { position_m, rotation, scale: scale.clamp(1e-3, 1e3) }
}

fn no_such_anchor(wearer: &Draft, layout: &RigLayout, name: &str) -> String {
    let known = indexmap::IndexSet::<_>::from_iter(layout.anchors().map(|(name, _)| name));
    let mut hint = suggestion(name, known.iter().copied());
    if hint.is_empty() {
        hint = format!(" It has {}.", Vec::from_iter(known.into_iter().take(40)).join(", "));
    }
    format!("`{}` has no socket or bone `{name}`.{hint}", wearer.figure.name)
}

/// Returns the words of the argument of a part's `rig`, or why the `wearer` cannot supply them.
/// `to_part` takes the wearer's space to the part's.
fn rig_argument(
    inputs: &[WearerInput],
    wearer: &Draft,
    layout: &RigLayout,
    to_part: &Transform,
) -> Result<Vec<u32>, String> {
    let (mut numbers, figure) = (Vec::new(), &wearer.figure.name);
    for input in inputs {
        match input {
            WearerInput::Anchor(name) => {
                let Some(anchor) = layout.anchor(name) else {
                    // A part that misses several names is for another figure, and has no misspelling.
                    let is_missing = |it: &&WearerInput| matches!(it, WearerInput::Anchor(name) if layout.anchor(name).is_none());
                    let may_be_misspelt = inputs.iter().filter(is_missing).count() == 1;
                    let hint = suggestion(
                        name,
                        layout.anchors().map(|(name, _)| name).filter(|_| may_be_misspelt),
                    );
                    return Err(format!(
                        "It is made for another kind of figure: `{figure}` has no socket or bone `{name}`.{hint}"
                    ));
                };
                let frame = to_part.compose(&anchor.frame);
                numbers.extend(frame.position_m.to_array());
                numbers.extend(Mat3::from_quat(frame.rotation).to_cols_array());
                numbers.push(anchor.size * to_part.scale);
            }
            WearerInput::Number(name) => {
                let from_knob = || Some(wearer.value(name)?.as_number()? as f32);
                let missing = || format!("`{figure}` has no number knob `{name}` to fit it by.");
                let number = layout.numbers.get(name).copied().or_else(from_knob);
                numbers.push(number.ok_or_else(missing)?);
            }
        }
    }
    Ok(numbers.into_iter().map(f32::to_bits).collect())
}

/// Reports a part that does not fit. That is only a warning if a session asked for the part, so
/// that the session still opens.
fn report_misfit(piece: &Piece, cause: &str) -> Fallible<Diagnostic> {
    let refusal = format!("`{}` cannot be worn. {cause}", piece.name);
    let error = Diagnostic::error(cause).or_at(&piece.figure.place());
    match &piece.requested_by {
        Requester::KnobFile(place) => Err(place.error(refusal)),
        Requester::Caller => Err(Diagnostic::error(refusal)),
        Requester::Session => Ok(left_off_warning(&piece.name, error)),
    }
}

/// Adds a part to the layout of the `whole` figure. One that is not `worn` still takes its words.
fn append_part(
    whole: &mut RigLayout,
    part: &LinkedPart,
    name: &str,
    worn: Option<&mut WornPiece>,
    is_shown: bool,
) {
    let Some(worn) = worn else {
        whole.words.extend([parts::placed_words(None), vec![0; part.rig.words()]].concat());
        return whole.carriers.push(None);
    };
    if whole.skeleton.has_bones() {
        let (own, first) = (worn.layout.skeleton.bones.iter().skip(1), whole.skeleton.bones.len());
        worn.bones = first..first + own.len();
        whole.skeleton.bones.extend(own.map(|bone| {
            worn.placement.apply_to_bone(bone, name, worn.bone_in_whole(bone.parent.unwrap_or(0)))
        }));
    }
    if worn.bones.len() == 1 {
        worn.carrier = worn.bones.start;
    }
    let WornPiece { layout, placement, carrier, bones } = worn;
    whole.carriers.push(Some(PartBones { carrier: *carrier, own: bones.clone() }));
    whole.placements.insert(name.into(), *placement);
    whole.words.extend(parts::placed_words(is_shown.then_some(&*placement)));
    whole.words.extend(&layout.words);
    if is_shown {
        let tubes = layout.tubes.iter().map(|it| placement.apply_to_tube(it.clone(), part.piece));
        whole.tubes.extend(tubes);
        whole.warnings.extend_from_slice(&layout.warnings);
    }
}

impl Program {
    /// Returns the layout of `draft` at `phase`, or `None` if the figure has no rig, parts, shapes or places.
    pub fn lay_out(&self, draft: &Draft, phase: f32) -> Fallible<Option<RigLayout>> {
        self.lay_out_by(&mut self.start(&self.bytecode, draft, phase, None), draft, phase)
    }

    /// Does the same on a `machine` that has been started for that draft and phase.
    pub(in crate::program) fn lay_out_by(
        &self,
        machine: &mut Machine,
        draft: &Draft,
        phase: f32,
    ) -> Fallible<Option<RigLayout>> {
        let (figure, places) = (&draft.figure, &draft.figure.settings.places);
        if self.rig.is_none() && figure.outfit.pieces.is_empty() && places.is_empty() {
            return Ok(None);
        }
        let (mut whole, placed) = self.lay_out_pieces(machine, draft, phase)?;
        whole.place_shapes(draft, |piece| {
            placed[piece].as_ref().map(|it| (&it.layout, it.placement))
        });
        if whole.shapes.iter().map(|it| it.shape.solid_count()).sum::<usize>()
            > limits::SHAPE_SOLIDS
        {
            let message = format!(
                "With their twins and strokes, the shapes make over {} solids.",
                limits::SHAPE_SOLIDS
            );
            return Err(figure.place().error(message));
        }
        if !places.is_empty() {
            let first = layers::first_place_word(places.len());
            if whole.words.len() > first {
                return Err(figure
                    .place()
                    .error("The rigs return too many numbers to leave room for `places`."));
            }
            whole.words.resize(first, 0);
        }
        for name in places {
            let missing = || {
                figure
                    .place_of_string(name)
                    .error(format!("There is no bone, socket or part `{name}`."))
            };
            let numbers =
                layers::place_numbers(&whole.shape_place(name).ok_or_else(missing)?.frame);
            whole.words.extend(numbers.into_iter().map(f32::to_bits));
        }
        Ok(Some(whole))
    }

    /// Returns the layout of the wearer with its parts, and, if it has any, that of each piece which is on.
    fn lay_out_pieces(
        &self,
        machine: &mut Machine,
        draft: &Draft,
        phase: f32,
    ) -> Fallible<(RigLayout, Vec<Option<WornPiece>>)> {
        let (draft, no_rig) = (&draft.with_overrides(), RigStruct::default());
        let rig = self.rig.as_ref().unwrap_or(&no_rig);
        let own = self.run_posed(machine, &draft.piece(0), phase, rig, "", &[])?;
        if self.parts.is_empty() {
            return Ok((own, Vec::new()));
        }
        let outfit = &draft.figure.outfit;
        let mut whole = own.clone();
        whole.words.push(outfit.shows(0).into());
        whole.tubes.iter_mut().for_each(|tube| tube.is_hidden = !outfit.shows(0));
        let (placement, bones) = (Transform::IDENTITY, 1..own.skeleton.bones.len());
        let mut placed = vec![Some(WornPiece { layout: own, placement, carrier: 0, bones })];
        for part in &self.parts {
            let piece = &outfit.pieces[part.piece];
            let mut worn = None;
            // A part that is left off takes with it the parts that it would have worn.
            if let Some(wearer) = &placed[piece.wearer] {
                match self.put_on(machine, draft, phase, part, wearer)? {
                    Ok(fitted) => worn = Some(fitted),
                    Err(cause) => whole.warnings.push(report_misfit(piece, &cause)?),
                }
            }
            append_part(&mut whole, part, &piece.name, worn.as_mut(), outfit.shows(part.piece));
            placed.push(worn);
        }
        let stations: usize = whole.tubes.iter().map(|tube| tube.stations.len()).sum();
        if whole.tubes.len() > limits::TUBES as usize || stations > limits::STATIONS as usize {
            return Err(draft.figure.place().error(format!(
                "With its parts, this figure has over {} tubes or {} stations. Take one off.",
                limits::TUBES,
                limits::STATIONS
            )));
        }
        Ok((whole, placed))
    }

    /// Places a part on its `wearer`, and runs its rigs. The inner error says why it does not fit.
    fn put_on(
        &self,
        machine: &mut Machine,
        draft: &Draft,
        phase: f32,
        part: &LinkedPart,
        wearer: &WornPiece,
    ) -> Fallible<Result<WornPiece, String>> {
        let piece = &draft.figure.outfit.pieces[part.piece];
        let (wearer_draft, layout) = (&draft.piece(piece.wearer), &wearer.layout);
        let Some(anchor) = layout.anchor(&piece.at) else {
            return Ok(Err(no_such_anchor(wearer_draft, layout, &piece.at)));
        };
        let is_rider = piece.figure.settings.worn.as_ref().is_some_and(|worn| worn.rider);
        let scale = if is_rider { wearer.placement.scale.recip() } else { anchor.frame.scale };
        let mut local = Transform { scale, ..anchor.frame }.compose(&nudge(draft, piece));
        let argument =
            |rig: &RigFunction| rig_argument(&rig.inputs, wearer_draft, layout, &local.inverse());
        let arguments: Vec<_> = match part.rig.functions.iter().map(argument).collect() {
            Ok(arguments) => arguments,
            Err(cause) => return Ok(Err(cause)),
        };
        let (own, prefix) = (draft.piece(part.piece), prefix(part.piece));
        let mut layout = self.run_posed(machine, &own, phase, &part.rig, &prefix, &arguments)?;
        if let Some(seat) =
            layout.anchor(SEAT).filter(|_| own.keyed_clip().is_some_and(|it| it.is_seated))
        {
            local = local
                .compose(&Transform { position_m: -seat.frame.position_m, ..Transform::IDENTITY });
        }
        let is_dressed_rider = self.parts.iter().any(|other| other.rider == Some(part.piece));
        layout.tubes.iter_mut().for_each(|tube| tube.is_dressed_rider = is_dressed_rider);
        let (placement, carrier) =
            (wearer.placement.compose(&local), wearer.bone_in_whole(anchor.bone));
        Ok(Ok(WornPiece { layout, placement, carrier, bones: 0..0 }))
    }

    /// Lays out one piece, in the pose of any keyed clip that it plays.
    fn run_posed(
        &self,
        machine: &mut Machine,
        draft: &Draft,
        phase: f32,
        rigs: &RigStruct,
        prefix: &str,
        arguments: &[Vec<u32>],
    ) -> Fallible<RigLayout> {
        let at_rig = |error: Diagnostic| error.or_at(&draft.figure.place_of_function("rig"));
        let run = |machine: &mut Machine| -> Fallible<_> {
            let (words, recorder) = self.run_rigs(machine, rigs, prefix, arguments)?;
            Ok((rigs.skeleton(&words, &recorder)?, words, recorder))
        };
        let (mut base, mut words, mut recorder) = run(machine).map_err(at_rig)?;
        let pose = draft.keyed_clip().filter(|_| base.has_bones()).map(|clip| clip.pose_at(phase));
        let posing = &draft.figure.settings.posing;
        if let Some(pose) = pose.as_ref().filter(|_| rigs.poses_itself) {
            let poser = Poser::new(&base, posing);
            let (posed, still) = (poser.posed(pose), Affine3A::IDENTITY.to_cols_array());
            let moves =
                (0..base.bones.len()).map(|bone| poser.bone_move(&posed, bone).to_cols_array());
            let changes =
                moves.flat_map(|moved| (0..12).map(move |at| (moved[at] - still[at]).to_bits()));
            let changes = Vec::from_iter(changes);
            machine.set(BONE_MOVES, &changes);
            (base, words, recorder) = run(machine).map_err(at_rig)?;
            machine.set(BONE_MOVES, &vec![0; changes.len()]);
        }
        let poser = pose.as_ref().map(|_| Poser::new(&base, posing));
        let posed = poser.as_ref().zip(pose).map(|(poser, pose)| poser.posed(&pose));
        let carrier = poser.as_ref().zip(posed.as_ref()).map(|(it, posed)| Carrier::new(it, posed));
        let warning = machine.out_of_bounds.take().map(|IndexOutOfBounds { index, count, span }| {
            blame([span], &self.listing, &draft.figure).warning(format!(
                "This index is {index}, but there are only {count} items, from 0 to {}. The last one \
                 is used. Keep the index within that.",
                count - 1
            ))
        });
        let layout = rigs.layout(words, recorder, &base, carrier).map_err(at_rig)?;
        Ok(RigLayout { warnings: Vec::from_iter(warning), ..layout })
    }

    /// Runs the rigs of one piece, whose names have `prefix`, and returns their words and their calls. A
    /// missing argument is all zeros.
    fn run_rigs(
        &self,
        machine: &mut Machine,
        rigs: &RigStruct,
        prefix: &str,
        arguments: &[Vec<u32>],
    ) -> Fallible<(Vec<u32>, Recorder)> {
        let (mut recorder, mut words) = (Recorder::default(), Vec::new());
        ["mq_bones_made", "mq_sockets_made"].into_iter().for_each(|count| machine.set(count, &[0]));
        for (index, function) in rigs.functions.iter().enumerate() {
            recorder.follow(&[]);
            let mut record = |index: usize, words: &[u32]| match HostCall::from_index(index) {
                HostCall::Tube => recorder.tube(words),
                HostCall::Station => recorder.station(words),
                HostCall::RecordBone => recorder.bone(words),
                HostCall::RecordSocket => recorder.socket(words),
                HostCall::RecordFollow => recorder.follow(words),
                // The contract keeps a rig from reaching the glyph's calls.
                _ => {}
            };
            let (names, argument) =
                (&function.names, arguments.get(index).map_or(&[][..], Vec::as_slice));
            let variable = format!("{prefix}{}", names.variable);
            // A rig reads its own result as zeros, also when it runs a second time.
            machine.set(&variable, &rigs.result_of(function, &vec![0; rigs.words()]));
            let result =
                machine.call(&format!("{prefix}{}", names.function), argument, &mut record);
            let result = result.map_err(|stuck| self.endless_loop_error("rig", &stuck))?;
            machine.set(&variable, &result);
            words.extend(rigs.kept_words(function, &result));
        }
        Ok((words, recorder))
    }
}
