//! Resolves and checks the names by which a knob file refers to a rig's landmarks and numbers.

use std::collections::BTreeSet;

use super::{Poser, RigLayout};
use crate::diagnostic::{Diagnostic, suggestion};
use crate::draft::Draft;
use crate::knob::posing::{PosingSettings, SIDES};
use crate::knob::{KnobKind, Quantity, Value, no_such_knob};

impl Draft {
    /// Returns the value of `quantity`, or `None` if it names nothing or is not above 0.
    pub fn quantity(&self, quantity: &Quantity, layout: Option<&RigLayout>) -> Option<f32> {
        let number = match quantity {
            Quantity::Fixed(number) => Some(*number),
            Quantity::Named { name, .. } => {
                let from_rig = layout.and_then(|layout| layout.numbers.get(name).copied());
                from_rig.or_else(|| Some(self.value(name)?.as_number()? as f32))
            }
        };
        number.filter(|number| number.is_finite() && *number > 0.0)
    }

    /// Returns how long one cycle of the animation takes. Unless it is stated, that is one second.
    pub fn cycle_s(&self, layout: Option<&RigLayout>) -> f32 {
        let stated = self.figure.settings.cycle_s.as_ref();
        let coded_s = || stated.and_then(|cycle| self.quantity(cycle, layout));
        self.keyed_clip().and_then(|clip| clip.length_s).or_else(coded_s).unwrap_or(1.0)
    }

    /// Returns how fast a game should move the figure, so that its feet hold in the clip that is playing.
    pub fn speed_m_per_s(&self, layout: &RigLayout) -> f32 {
        let settings = &self.figure.settings;
        let coded = match &settings.clips.speed_m_per_s {
            Some(Quantity::Named { name, .. }) if layout.numbers.contains_key(name) => {
                Some(layout.numbers[name])
            }
            speed => speed.as_ref().and_then(|speed| self.quantity(speed, None)),
        };
        let coded = coded.filter(|speed| speed.is_finite()).unwrap_or(0.0);
        let Some(clip) = self.keyed_clip() else { return coded };
        let coded_s = settings.cycle_s.as_ref().and_then(|it| self.quantity(it, Some(layout)));
        let leg_m = Poser::new(&layout.base_skeleton(), &settings.posing).leg_m;
        let travel_m = clip.travel_legs * leg_m + glam::Vec2::Y * coded * coded_s.unwrap_or(1.0);
        travel_m.length() / self.cycle_s(Some(layout))
    }

    /// Returns a warning for each bone that the playing clip or `posing` names, and the rig does not make.
    fn unknown_bones(&self, layout: &RigLayout) -> Vec<Diagnostic> {
        let (figure, skeleton) = (&self.figure, &layout.skeleton);
        let lacking = |name: &str| {
            let hint = suggestion(name, skeleton.bones.iter().map(|bone| bone.name.as_str()));
            format!("`{}` has no bone `{name}`.{hint}", figure.name)
        };
        let keys = self.keyed_clip().into_iter().flat_map(|clip| &clip.keys);
        let in_clip = BTreeSet::from_iter(keys.flat_map(|key| key.pose.bones()));
        let file = self.keyed_clip().and_then(|clip| figure.clips.get(&clip.name));
        let in_clip =
            in_clip.into_iter().filter(|name| skeleton.find(name).is_none()).map(|name| {
                let place = file.map(|own| own.stored.place_of(name));
                Diagnostic {
                    place,
                    ..Diagnostic::warning(lacking(name) + " The clip plays without it.")
                }
            });
        let PosingSettings { limbs, limits } = &figure.settings.posing;
        let in_limbs = limbs
            .iter()
            .flat_map(|it| [&it.top, &it.end].into_iter().chain(&it.hinge).chain(&it.girdle));
        let is_unknown = |name: &&String| {
            SIDES.iter().all(|side| skeleton.find(&format!("{side}{name}")).is_none())
        };
        let in_posing = in_limbs.chain(limits.keys()).filter(is_unknown);
        in_clip
            .chain(in_posing.map(|name| figure.place_of_string(name).warning(lacking(name))))
            .collect()
    }

    /// Returns a warning for each name in the knob file that neither the rig nor a knob supplies.
    pub fn unknown_names(&self, layout: Option<&RigLayout>) -> Vec<Diagnostic> {
        let (figure, settings) = (&self.figure, &self.figure.settings);
        let mut warnings = layout.map(|layout| self.unknown_bones(layout)).unwrap_or_default();
        let radii = settings.mesh.protect.iter().map(|region| &region.radius_m);
        let unit = settings.unit.iter().flat_map(|unit| unit.height.iter().chain([&unit.metres]));
        for quantity in unit.chain(&settings.cycle_s).chain(&settings.sprite.measure_m).chain(radii)
        {
            if let (Quantity::Named { name, place }, None) =
                (quantity, self.quantity(quantity, layout))
            {
                warnings.push(place.warning(format!(
                    "`{name}` must be above 0, and be a number knob or an `f32` member of what `rig` returns."
                )));
            }
        }
        let is_a_number = |name: &String| {
            layout.is_some_and(|layout| layout.numbers.contains_key(name))
                || self.value(name).is_some()
        };
        if let Some(Quantity::Named { name, place }) = &settings.clips.speed_m_per_s
            && !is_a_number(name)
        {
            warnings.push(place.warning(format!(
                "`{name}` must be a number knob, or an `f32` member of what `rig` returns."
            )));
        }
        let clip_knob = figure.clip_knob().and_then(|name| crate::knob::find(&figure.knobs, name));
        for option in settings.clips.bind.iter().chain(&settings.clips.once) {
            let cause = match clip_knob.map(|index| &figure.knobs[index]) {
                Some(knob) => knob
                    .kind
                    .accept(&Value::Text(option.clone()))
                    .err()
                    .map(|cause| cause.to_string()),
                // A figure with no clip knob has one clip, which has the figure's name.
                None if *option == figure.name => None,
                None => Some("there is no `knob` that could have this option".into()),
            };
            warnings.extend(cause.map(|cause| {
                figure.place_of_string(option).warning(format!("In `clips`: {cause}."))
            }));
        }
        for name in settings.clips.knob.iter().filter(|name| self.value(name).is_none()) {
            warnings.push(figure.place_of_string(name).warning(no_such_knob(&figure.knobs, name)));
        }
        let protected = settings.mesh.protect.iter().map(|region| &region.landmark);
        let marked = settings.head.iter().chain(protected).chain(&settings.mesh.sockets);
        let mut landmarks: Vec<_> =
            marked.map(|name| (name, figure.place_of_string(name))).collect();
        for knob in &figure.knobs {
            if let KnobKind::Curve { placed: Some(placed), .. } = &knob.kind {
                let names = [&placed.origin, &placed.x_unit, &placed.y_unit];
                landmarks.extend(names.map(|name| (name, knob.declared.clone())));
            }
        }
        let known = layout.into_iter().flat_map(|layout| layout.landmarks_m.keys());
        let known: Vec<&str> = known.map(String::as_str).collect();
        for (name, place) in landmarks.iter().filter(|(name, _)| !known.contains(&name.as_str())) {
            let mut hint = suggestion(name, known.iter().copied());
            if hint.is_empty() && !known.is_empty() {
                hint = format!(" It has {}.", known[..known.len().min(24)].join(", "));
            }
            let message = format!("What `rig` returns has no `vec3f` member `{name}`.{hint}");
            warnings.push(place.warning(message));
        }
        warnings
    }
}
