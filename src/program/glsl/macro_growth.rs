//! Finds macros whose expansion is too large, before the preprocessor is given them.
//!
//! The preprocessor expands a macro's arguments completely before it yields a word, and cannot be
//! stopped meanwhile, so `D(D(D(...)))` can fill the memory. This is a trial expansion that counts
//! its steps. It does not evaluate conditions: it reads every branch, and of several definitions of
//! one name it keeps the longest.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::lexer::{self, Token};
use crate::limits;
use crate::limits::MACRO_DEPTH;

/// The most steps that the trial may take. It exceeds the limit on words, because a word is handled
/// once for each macro call that it lies in.
const MAX_STEPS: usize = 4 * limits::GLSL_TOKENS;

struct MacroDefinition<'a> {
    /// The position of each parameter, or `None` for a macro that takes no brackets.
    parameters: Option<HashMap<&'a str, usize>>,
    body: Vec<&'a str>,
}

/// An entry of the stack of what is still to be read. The next one is on top.
enum PendingWord<'a> {
    Word(&'a str),
    /// The expansion of this macro ends here, and it may be expanded again.
    EndOf(&'a str),
}

struct TooManySteps;

#[derive(Default)]
struct TrialExpander<'a> {
    definitions: HashMap<&'a str, Rc<MacroDefinition<'a>>>,
    /// The macros whose expansion is being read. A macro is not expanded within its own expansion.
    being_expanded: HashSet<&'a str>,
    steps: usize,
}

/// Returns the offset in `text` of the first use of a macro that takes too many steps to expand.
pub fn first_runaway(text: &str) -> Option<usize> {
    let tokens: Vec<Token> = lexer::code(text).collect();
    let is_same_line = |before: &Token, after: &Token| {
        before.text == "\\" || !text[before.end()..after.offset].contains('\n')
    };
    let (mut expander, mut code) = (TrialExpander::default(), Vec::new());
    for line in tokens.chunk_by(is_same_line) {
        let line: Vec<Token> = line.iter().filter(|token| token.text != "\\").copied().collect();
        let [hash, kind] = lexer::texts(&line);
        if hash != "#" || kind.is_empty() {
            code.extend(line);
            continue;
        }
        if matches!(kind, "if" | "elif" | "line") {
            code.extend(&line[2..]);
        } else if kind == "define" {
            if let Some(offset) = expander.runaway_in(&std::mem::take(&mut code)) {
                return Some(offset);
            }
            expander.define(&line[2..]);
        }
    }
    expander.runaway_in(&code)
}

impl<'a> TrialExpander<'a> {
    /// Records a macro from the `tokens` that follow `#define`.
    fn define(&mut self, tokens: &[Token<'a>]) {
        let [name, rest @ ..] = tokens else { return };
        let takes_brackets =
            rest.first().is_some_and(|it| it.text == "(" && it.offset == name.end());
        let close = rest.iter().position(|token| token.text == ")").filter(|_| takes_brackets);
        let parameters = close.map(|close| {
            let names = rest[1..close].iter().map(|token| token.text).filter(|text| *text != ",");
            names.zip(0..).collect()
        });
        let body = &rest[close.map_or(0, |close| close + 1)..];
        if self.definitions.get(name.text).is_none_or(|known| known.body.len() < body.len()) {
            let body = body.iter().map(|token| token.text).collect();
            self.definitions.insert(name.text, Rc::new(MacroDefinition { parameters, body }));
        }
    }

    /// Expands `code`, and returns the offset of the token at which that takes too many steps.
    fn runaway_in(&mut self, code: &[Token<'a>]) -> Option<usize> {
        let mut pending = Vec::from_iter(code.iter().rev().map(|it| PendingWord::Word(it.text)));
        let (mut unread, mut offset) = (pending.len(), 0);
        while !pending.is_empty() {
            // The author's own words lie at the bottom, under whatever the macros have put there.
            if pending.len() <= unread {
                offset = code[code.len() - pending.len()].offset;
            }
            if self.read_next(&mut pending, &mut unread, 0).is_err() {
                return Some(offset);
            }
        }
        None
    }

    /// Takes one word from `pending` and returns it, unless it starts a macro call, whose expansion
    /// is then put in its place. `unread` is lowered to the shortest length that `pending` has had.
    fn read_next(
        &mut self,
        pending: &mut Vec<PendingWord<'a>>,
        unread: &mut usize,
        nesting: usize,
    ) -> Result<Option<&'a str>, TooManySteps> {
        let word = self.pop(pending);
        let definition = word.filter(|name| !self.being_expanded.contains(name));
        let definition = definition.and_then(|name| self.definitions.get(name)).cloned();
        let arguments = match &definition {
            Some(definition) if definition.parameters.is_some() => self.arguments(pending)?,
            Some(_) => Some(Vec::new()),
            None => None,
        };
        *unread = pending.len().min(*unread);
        let (Some(name), Some(definition), Some(arguments)) = (word, definition, arguments) else {
            return Ok(word);
        };
        let expand = |argument| self.expanded(argument, nesting + 1);
        let arguments = arguments.into_iter().map(expand).collect::<Result<Vec<_>, _>>()?;
        self.being_expanded.insert(name);
        pending.push(PendingWord::EndOf(name));
        for word in definition.body.iter().rev() {
            let index = definition.parameters.as_ref().and_then(|indexes| indexes.get(word));
            let argument = index.and_then(|&index| arguments.get(index));
            let words = argument.map_or(std::slice::from_ref(word), Vec::as_slice);
            self.count(words.len().max(1))?;
            pending.extend(words.iter().rev().copied().map(PendingWord::Word));
        }
        Ok(None)
    }

    fn expanded(
        &mut self,
        words: Vec<&'a str>,
        nesting: usize,
    ) -> Result<Vec<&'a str>, TooManySteps> {
        if nesting > MACRO_DEPTH {
            return Err(TooManySteps);
        }
        let mut pending: Vec<_> = words.into_iter().rev().map(PendingWord::Word).collect();
        let mut expanded = Vec::new();
        while !pending.is_empty() {
            expanded.extend(self.read_next(&mut pending, &mut 0, nesting)?);
        }
        Ok(expanded)
    }

    /// Takes the arguments in the brackets that come next, or returns `None` if no bracket does.
    fn arguments(
        &mut self,
        pending: &mut Vec<PendingWord<'a>>,
    ) -> Result<Option<Vec<Vec<&'a str>>>, TooManySteps> {
        match self.pop(pending) {
            Some("(") => {}
            other => {
                pending.extend(other.map(PendingWord::Word));
                return Ok(None);
            }
        }
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        while let Some(word) = self.pop(pending) {
            self.count(1)?;
            match word {
                ")" if depth == 0 => break,
                "," if depth == 0 => arguments.push(std::mem::take(&mut current)),
                _ => current.push(word),
            }
            depth += i32::from(word == "(") - i32::from(word == ")");
        }
        arguments.push(current);
        Ok(Some(arguments))
    }

    fn pop(&mut self, pending: &mut Vec<PendingWord<'a>>) -> Option<&'a str> {
        loop {
            match pending.pop()? {
                PendingWord::Word(word) => return Some(word),
                PendingWord::EndOf(name) => self.being_expanded.remove(name),
            };
        }
    }

    fn count(&mut self, steps: usize) -> Result<(), TooManySteps> {
        self.steps += steps;
        if self.steps > MAX_STEPS { Err(TooManySteps) } else { Ok(()) }
    }
}
