//! Finds the statements with which a page sets its globals before it draws.
//!
//! A page often poses its figure at the top of `mainImage`, and `map` reads that pose from global variables.
//! Those statements are run for the figure too, unless they depend on the screen.

use std::collections::HashSet;

use super::errors::is_texture;
use super::items::{GlslItem, ItemKind};
use super::preprocess::{GlslWord, names, place};
use crate::diagnostic::Diagnostic;
use crate::draft::Figure;

/// The generated variable whose initialiser runs those statements.
pub const SETUP: &str = "mq_page_is_set_up";

/// Returns the names that `words` assign to or declare with a value, as a whole or in part.
fn assigned(words: &[GlslWord]) -> impl Iterator<Item = &str> {
    let is_assigned = move |at: usize| {
        let (mut depth, mut rest) = (0, words[at + 1..].iter());
        while let Some(word) = rest.next() {
            depth += i32::from(word.text == "[") - i32::from(word.text == "]");
            match word.text.as_str() {
                "." => drop(rest.next()),
                text if depth > 0 || text == "]" => {}
                text => return ["=", "+=", "-=", "*=", "/=", "++", "--"].contains(&text),
            }
        }
        false
    };
    let is_free = move |at: usize| words[at].is_name() && (at == 0 || words[at - 1].text != ".");
    (0..words.len())
        .filter(move |&at| is_free(at) && is_assigned(at))
        .map(|at| words[at].text.as_str())
}

/// Splits a function's body into its outermost statements.
fn statements(body: &[GlslWord]) -> Vec<&[GlslWord]> {
    let (mut all, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, word) in body.iter().enumerate() {
        depth += word.nesting();
        let goes_on = body.get(at + 1).is_some_and(|next| next.text == "else");
        if depth == 0 && matches!(&*word.text, ";" | "}") && !goes_on {
            all.push(&body[std::mem::replace(&mut start, at + 1)..=at]);
        }
    }
    all
}

fn bodies<'a>(
    items: &'a [GlslItem],
    wanted: &'a HashSet<&str>,
) -> impl Iterator<Item = &'a [GlslWord]> {
    items.iter().filter(|item| wanted.contains(item.name())).filter_map(|item| match &item.kind {
        ItemKind::Function { body, .. } => Some(&body[..]),
        _ => None,
    })
}

/// Returns the items that set the globals which the `used` items read and never write, and a warning for each
/// such global that cannot be set. `reached` gives the names that some names lead to.
pub fn page_setup<'a>(
    written: &'a [GlslItem],
    used: &HashSet<&str>,
    reached: impl Fn(Vec<&'a str>) -> HashSet<&'a str>,
    figure: &Figure,
) -> (Vec<GlslWord>, Vec<Diagnostic>) {
    let is_main = |item: &&GlslItem| matches!(item.name(), "mainImage" | "main");
    let Some(GlslItem { name: main, kind: ItemKind::Function { head, body } }) =
        written.iter().rfind(is_main)
    else {
        return Default::default();
    };
    let set_by_figure = HashSet::<&str>::from_iter(bodies(written, used).flat_map(assigned));
    let is_input = |item: &&GlslItem| {
        matches!(item.kind, ItemKind::Variable { is_const: false, .. })
            && used.contains(item.name())
            && !set_by_figure.contains(item.name())
    };
    let inputs = Vec::from_iter(written.iter().filter(is_input));
    if inputs.is_empty() {
        return Default::default();
    }
    let parameters = head
        .windows(2)
        .filter(|pair| matches!(&*pair[1].text, "," | ")"))
        .map(|pair| &*pair[0].text);
    let (mut of_screen, mut usable) =
        (HashSet::<&str>::from_iter(parameters.chain(["shape", "paint"])), Vec::new());
    for statement in statements(body) {
        let leads_to = reached(names(statement).collect());
        let mut writes = HashSet::<&str>::from_iter(assigned(statement));
        let in_callees = bodies(written, &leads_to).flat_map(assigned);
        writes.extend(
            in_callees.filter_map(|name| Some(inputs.iter().find(|it| it.name() == name)?.name())),
        );
        // A variable that is declared with no value counts as written too.
        writes.extend(
            statement
                .get(1)
                .filter(|it| it.is_name() && statement[0].is_name())
                .map(|it| &*it.text),
        );
        let needs_screen = names(statement)
            .any(|name| of_screen.contains(name) || name == "return")
            || leads_to.iter().any(|name| is_texture(name) || name.starts_with("gl_"));
        if needs_screen {
            of_screen.extend(writes);
        } else {
            usable.push((statement, writes));
        }
    }
    let (mut wanted, mut kept) =
        (HashSet::<&str>::from_iter(inputs.iter().map(|it| it.name())), Vec::new());
    let mut set = HashSet::<&str>::new();
    for (statement, writes) in usable.iter().rev() {
        if !writes.is_disjoint(&wanted) {
            wanted.extend(names(statement));
            set.extend(writes);
            kept.insert(0, *statement);
        }
    }
    let by_page = reached(vec![&main.text]);
    let set_by_page = HashSet::<&str>::from_iter(bodies(written, &by_page).flat_map(assigned));
    let unset =
        inputs.iter().filter(|it| set_by_page.contains(it.name()) && !set.contains(it.name()));
    let warning = |item: &&GlslItem| {
        place(item.name.origin, figure).warning(format!(
            "`{0}` is set only while the page draws its own picture, which a figure does not do. Give it a value \
             here, as in `{0} = ...`, or set it at the start of `shape`.",
            item.name()
        ))
    };
    let opening = GlslWord::lex("bool mq_set_up_page() {");
    let closing = GlslWord::lex(&format!("return true; }} bool {SETUP} = mq_set_up_page();"));
    let words =
        if kept.is_empty() { Vec::new() } else { [opening, kept.concat(), closing].concat() };
    (words, unset.map(warning).collect())
}
