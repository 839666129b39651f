//! Resolves and checks the names by which a knob file refers to a rig's landmarks and numbers.

use super::RigLayout;
use crate::diagnostic::{Diagnostic, suggestion};
use crate::draft::Draft;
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
        stated.and_then(|cycle| self.quantity(cycle, layout)).unwrap_or(1.0)
    }

    /// Returns a warning for each name in the knob file that neither the rig nor a knob supplies.
    pub fn unknown_names(&self, layout: Option<&RigLayout>) -> Vec<Diagnostic> {
        let (figure, settings) = (&self.figure, &self.figure.settings);
        let mut warnings = Vec::new();
        let radii = settings.mesh.protect.iter().map(|region| &region.radius_m);
        let unit = settings.unit.iter().map(|unit| &unit.metres);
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
