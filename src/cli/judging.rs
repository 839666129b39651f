//! The commands for judging figures together and with others: `cast` and `export review`, and the
//! suggestions that `cast` and `board` can add.

use serde_json::{Value as Json, json};

use super::args::{BoardFlags, CastArgs, ReviewArgs};
use super::invocation::Invocation;
use super::output::{self, decimal};
use super::progress::with_progress;
use crate::board::cast::{Cast, CastPair};
use crate::board::compare::BoardScales;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::export::{self, CastExport, ReviewExport};
use crate::limits;
use crate::session::Take;
use crate::shaping::suggest::{Goal, Suggestion};
use crate::view::Settings;

/// So many pairs are printed, unless more are confusable.
const PAIRS_PRINTED: usize = 5;

impl Invocation<'_> {
    pub fn cast(&mut self, flags: &CastArgs) -> Fallible<()> {
        refuse_sprite_sizes(&flags.board, "A cast is compared")?;
        // Loading one more than the limit is enough for the refusal.
        let mut subjects =
            self.subjects(&flags.subjects[..flags.subjects.len().min(limits::CAST + 1)])?;
        if let [only] = &subjects.clone()[..] {
            let workbench = self.workbench(Some(&only.label));
            for member in &only.session.line_up {
                subjects.push(workbench.lined_up(only, member)?);
            }
        }
        let mut settings = subjects[0].session.settings.clone();
        flags.board.apply(&mut settings)?;
        let takes = Vec::from_iter(
            subjects.iter().map(|it| Take { name: it.caption(), draft: it.draft.clone() }),
        );
        let chosen = &self.arguments.vision;
        let visions = if chosen.is_some() { chosen.as_slice() } else { &Cast::VISIONS };
        let (cast, _) =
            self.export(CastExport { takes: &takes, settings: &settings, visions }, &flags.output)?;

        let worst = cast.worst_cases(|_| true);
        let is_printed = |(rank, pair): &(usize, &CastPair)| {
            *rank < PAIRS_PRINTED || pair.unlikeness.is_confusable()
        };
        for (_, pair) in worst.iter().enumerate().take_while(is_printed) {
            let (names, verdict) = (cast.names(pair).join(" and "), pair.unlikeness.verdict());
            self.output.line(format!("{names}: {} {verdict}", cast.case(pair)));
        }
        let to_json = |pair: &CastPair| {
            let ([a, b], it) = (pair.members.map(|index| &subjects[index].label), pair.unlikeness);
            let alike_in = ["outline", "color"].into_iter().zip(it.are_alike()).filter(|it| it.1);
            json!({
                "a": a,
                "b": b,
                "distance_m": decimal(settings.board.distances_m[pair.distance]),
                "vision": pair.vision,
                "difference": decimal(it.overall),
                "outline": decimal(it.outline),
                "color": decimal(it.color),
                "confusable": it.is_confusable(),
                "alike_in": Vec::from_iter(alike_in.map(|(part, _)| part)),
            })
        };
        self.output.key("pairs", cast.pairs.iter().map(to_json).collect::<Json>());
        if let Some(&CastPair { members: [a, b], distance, vision, .. }) =
            worst.first().filter(|_| flags.suggest)
        {
            let goal = Goal {
                distance_m: settings.board.distances_m[distance],
                vision,
                unlike: Some(takes[b].draft.clone()),
            };
            let Settings { locked, follows, .. } = subjects[a].session.settings.clone();
            self.suggest(
                &goal,
                &takes[a].name,
                &takes[a].draft,
                &Settings { locked, follows, ..settings },
            )?;
        }
        Ok(())
    }

    /// Reports the changes of `draft`, which is called `name`, that come nearest to the goal.
    pub fn suggest(
        &mut self,
        goal: &Goal,
        name: &str,
        draft: &Draft,
        settings: &Settings,
    ) -> Fallible<()> {
        let found = with_progress("Trying each knob", |progress| {
            goal.suggestions(self.renderer, draft, settings, progress)
        })?;
        let remark = if found.best.is_empty() {
            "No small change of one knob helps."
        } else {
            "These changes help:"
        };
        self.output.line(format!(
            "For {name} at {} m, {}. {remark}",
            goal.distance_m,
            goal.describe(found.now)
        ));
        let report = |Suggestion { change, measured, .. }: &Suggestion| {
            self.output.line(format!("  {change}, and {}.", goal.describe(*measured)));
            json!({
                "subject": name,
                "name": change.target.to_string(),
                "value": change.after.as_ref().map(output::value),
                "before": decimal(found.now),
                "after": decimal(*measured),
            })
        };
        self.output.key("suggestions", found.best.iter().map(report).collect::<Json>());
        Ok(())
    }

    pub fn export_review(&mut self, flags: &ReviewArgs) -> Fallible<()> {
        refuse_sprite_sizes(&flags.board, "A review page's board is")?;
        let mut subjects = Vec::new();
        for name in &flags.subjects {
            let stored = self.stored_subject(name)?;
            let (before, mut subject) =
                (export::before_or_defaults(&stored), self.with_overrides(stored)?);
            flags.board.apply(&mut subject.session.settings)?;
            subjects.push((subject, before));
        }
        self.export(ReviewExport { subjects: &subjects }, &flags.output).map(drop)
    }
}

/// `what` starts the sentence of the error.
fn refuse_sprite_sizes(flags: &BoardFlags, what: &str) -> Fallible<()> {
    let refusal =
        || Diagnostic::error(format!("{what} at distances. Use --distances in place of --px."));
    (flags.columns() == BoardScales::Distances).then_some(()).ok_or_else(refusal)
}
