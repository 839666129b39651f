//! Runs a figure's rigs, and those of its parts, each in its place.

use glam::{EulerRot, Mat3, Quat, Vec3};

use super::compiled::{HANDED_OVER, Program};
use crate::diagnostic::{Diagnostic, Fallible, suggestion};
use crate::draft::outfit::left_off;
use crate::draft::{Asker, Draft, Piece};
use crate::interpreter::{Machine, StrayIndex};
use crate::limits;
use crate::program::link::dressing::{self, Part};
use crate::program::link::name_space::prefix;
use crate::program::link::rig_struct::{RigResult, RigStruct, Want};
use crate::program::messages::explain;
use crate::rig::{Layout, Placement, Recorder};

/// A piece that has been laid out, in its own space.
struct Worn {
    layout: Layout,
    placement: Placement,
    /// The bone of the whole figure that carries it: its own, if it has just one.
    carrier: usize,
}

fn nudge(draft: &Draft, piece: &Piece) -> Placement {
    let Some(first) = piece.first_nudge else { return Placement::ORIGIN };
    let [x, y, z, pitch, yaw, roll, scale] =
        std::array::from_fn(|at| draft.knob(first + at).1.as_number().unwrap_or(0.0) as f32);
    let turn =
        Quat::from_euler(EulerRot::YXZ, yaw.to_radians(), pitch.to_radians(), roll.to_radians());
    Placement {
        position_m: Vec3::new(x, y, z).clamp_length_max(1e3),
        turn,
        scale: scale.clamp(1e-3, 1e3),
    }
}

fn no_such_place(host: &Draft, layout: &Layout, name: &str) -> String {
    let known = indexmap::IndexSet::<_>::from_iter(layout.anchors().map(|(name, _)| name));
    let mut hint = suggestion(name, known.iter().copied());
    if hint.is_empty() {
        hint = format!(" It has {}.", Vec::from_iter(known.into_iter().take(40)).join(", "));
    }
    format!("`{}` has no socket or bone `{name}`.{hint}", host.figure.name)
}

/// The scalars of a part's `rig`'s argument. `inward` takes its wearer's space to its own.
fn granted(
    wants: &[Want],
    host: &Draft,
    layout: &Layout,
    inward: &Placement,
) -> Result<Vec<u32>, String> {
    let mut numbers = Vec::new();
    for want in wants {
        match want {
            Want::Anchor(name) => {
                let anchor =
                    layout.anchor(name).ok_or_else(|| {
                    let near = suggestion(name, layout.anchors().map(|(name, _)| name));
                    format!(
                        "It is made for another kind of figure: `{}` has no socket or bone `{name}`.{near}",
                        host.figure.name
                    )
                })?;
                let frame = inward.of(&anchor.frame);
                numbers.extend(frame.position_m.to_array());
                numbers.extend(Mat3::from_quat(frame.turn).to_cols_array());
                numbers.push(anchor.size * inward.scale);
            }
            Want::Number(name) => {
                let number = layout
                    .numbers
                    .get(name)
                    .copied()
                    .or_else(|| Some(host.value(name)?.as_number()? as f32));
                numbers.push(number.ok_or_else(|| {
                    format!("`{}` has no number knob `{name}` to fit it by.", host.figure.name)
                })?);
            }
        }
    }
    Ok(numbers.into_iter().map(f32::to_bits).collect())
}

impl Program {
    /// `None` if the figure has no rig and no parts.
    pub fn lay_out(&self, draft: &Draft, phase: f32) -> Fallible<Option<Layout>> {
        if self.rig.is_none() && self.parts.is_empty() {
            return Ok(None);
        }
        let (machine, none) = (&mut self.start(&self.bytecode, draft, phase), RigStruct::default());
        let draft = &draft.as_worn();
        let own =
            self.run_rigs(machine, &draft.piece(0), self.rig.as_ref().unwrap_or(&none), "", &[])?;
        if self.parts.is_empty() {
            return Ok(Some(own));
        }
        let outfit = &draft.figure.outfit;
        let is_shown = |piece: usize| outfit.alone.is_none_or(|alone| alone == piece);
        let mut whole = own.clone();
        whole.words.push(is_shown(0).into());
        whole.tubes.iter_mut().for_each(|tube| tube.is_hidden = !is_shown(0));
        let mut laid = vec![Some(Worn { layout: own, placement: Placement::ORIGIN, carrier: 0 })];
        for part in &self.parts {
            let piece = &outfit.pieces[part.piece];
            let mut worn = match laid[piece.host]
                .as_ref()
                .map(|host| self.put_on(machine, draft, part, host))
                .transpose()?
            {
                Some(Err(cause)) => {
                    let refusal = format!("`{}` cannot be worn. {cause}", piece.name);
                    match &piece.asker {
                        Asker::KnobFile(place) => return Err(place.error(refusal)),
                        Asker::Caller => return Err(Diagnostic::error(refusal)),
                        Asker::Session => {}
                    }
                    let error = Diagnostic::error(&cause).or_at(&piece.figure.place());
                    whole.warnings.push(left_off(&piece.name, error));
                    None
                }
                worn => worn.and_then(Result::ok),
            };
            if let Some(worn) = &mut worn
                && let [_root, own] = &worn.layout.skeleton.bones[..]
                && whole.skeleton.has_bones()
            {
                let bones = &mut whole.skeleton.bones;
                bones.push(worn.placement.carry_bone(own, &piece.name, worn.carrier));
                worn.carrier = bones.len() - 1;
            }
            let shown = worn.as_ref().filter(|_| is_shown(part.piece));
            whole.words.extend(dressing::placed_words(shown.map(|worn| &worn.placement)));
            whole.words.extend(
                worn.as_ref().map_or(vec![0; part.rig.words()], |worn| worn.layout.words.clone()),
            );
            if let Some(Worn { layout, placement, .. }) = shown {
                whole.tubes.extend(
                    layout.tubes.iter().map(|tube| placement.carry(tube.clone(), part.piece)),
                );
                whole.warnings.extend_from_slice(&layout.warnings);
            }
            whole.carriers.push(worn.as_ref().map(|worn| worn.carrier));
            laid.push(worn);
        }
        let stations: usize = whole.tubes.iter().map(|tube| tube.stations.len()).sum();
        if whole.tubes.len() > limits::TUBES as usize || stations > limits::STATIONS as usize {
            return Err(draft.figure.place().error(format!(
                "With its parts, this figure has over {} tubes or {} stations. Take one off.",
                limits::TUBES,
                limits::STATIONS
            )));
        }
        Ok(Some(whole))
    }

    /// The inner error is why it does not fit.
    fn put_on(
        &self,
        machine: &mut Machine,
        draft: &Draft,
        part: &Part,
        host: &Worn,
    ) -> Fallible<Result<Worn, String>> {
        let piece = &draft.figure.outfit.pieces[part.piece];
        let wearer = &draft.piece(piece.host);
        let Some(anchor) = host.layout.anchor(&piece.at) else {
            return Ok(Err(no_such_place(wearer, &host.layout, &piece.at)));
        };
        let on_host = anchor.frame.of(&nudge(draft, piece));
        let arguments = part
            .rig
            .results
            .iter()
            .map(|rig| granted(&rig.wants, wearer, &host.layout, &on_host.inverse()));
        let arguments = match arguments.collect::<Result<Vec<_>, _>>() {
            Ok(arguments) => arguments,
            Err(cause) => return Ok(Err(cause)),
        };
        let layout = self.run_rigs(
            machine,
            &draft.piece(part.piece),
            &part.rig,
            &prefix(part.piece),
            &arguments,
        )?;
        let carrier = if piece.host == 0 { anchor.bone } else { host.carrier };
        Ok(Ok(Worn { layout, placement: host.placement.of(&on_host), carrier }))
    }

    /// Those of one piece, whose names have `prefix`. An argument that is left out is all zeros.
    fn run_rigs(
        &self,
        machine: &mut Machine,
        draft: &Draft,
        rigs: &RigStruct,
        prefix: &str,
        arguments: &[Vec<u32>],
    ) -> Fallible<Layout> {
        let mut recorder = Recorder::default();
        let mut record = |function: usize, words: &[u32]| match HANDED_OVER[function] {
            "mq_tube" => recorder.tube(words),
            "mq_record_bone" => recorder.bone(words),
            "mq_record_socket" => recorder.socket(words),
            _ => recorder.station(words),
        };
        ["mq_bones_made", "mq_sockets_made"].into_iter().for_each(|count| machine.set(count, &[0]));
        let mut words = Vec::new();
        let ran =
            rigs.results.iter().enumerate().try_for_each(|(index, RigResult { names, .. })| {
                let argument = arguments.get(index).map_or(&[][..], Vec::as_slice);
                let own =
                    machine.call(&format!("{prefix}{}", names.function), argument, &mut record)?;
                machine.set(&format!("{prefix}{}", names.variable), &own);
                words.extend(own);
                Ok(())
            });
        let warning = machine.stray_index.take().map(|StrayIndex { index, count, span }| {
            explain::blame([span], &self.listing, &draft.figure).warning(format!(
                "This index is {index}, but there are only {count} items, from 0 to {}. The last one \
                 is used. Keep the index within that.",
                count - 1
            ))
        });
        let ran = ran.map_err(|stuck| self.never_ends("rig", &stuck));
        let laid_out = ran.and_then(|()| {
            Ok(Layout { warnings: Vec::from_iter(warning), ..rigs.layout(words, recorder)? })
        });
        laid_out.map_err(|error| error.or_at(&draft.figure.place_of_function("rig")))
    }
}
