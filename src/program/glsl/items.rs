//! Finds the functions, structs and variables at the top level of preprocessed GLSL.

use std::collections::{HashMap, HashSet};

use super::preprocess::{GlslWord, names, place};
use crate::diagnostic::Fallible;
use crate::draft::Figure;
use crate::limits;

const QUALIFIERS: [&str; 7] = ["const", "in", "highp", "mediump", "lowp", "precise", "invariant"];

#[derive(Clone)]
pub struct GlslItem {
    pub name: GlslWord,
    pub kind: ItemKind,
}

#[derive(Clone)]
pub enum ItemKind {
    /// A struct, with its words from the keyword to the closing brace.
    Struct(Vec<GlslWord>),
    Function {
        /// The signature and the body's opening brace.
        head: Vec<GlslWord>,
        body: Vec<GlslWord>,
    },
    /// A function's declaration without a body.
    Prototype,
    Variable {
        is_const: bool,
        /// The type, the name and any array size.
        declaration: Vec<GlslWord>,
        /// The initialiser, which is empty if there is none.
        value: Vec<GlslWord>,
    },
}

/// A function's result type and its arguments. Each argument is the words before its name: a type,
/// after any `out` or `inout`.
pub struct Signature<'a> {
    pub result: &'a str,
    pub arguments: Vec<Vec<&'a str>>,
}

impl GlslItem {
    pub fn name(&self) -> &str {
        &self.name.text
    }

    /// Returns the names that this item mentions.
    pub fn uses(&self) -> Vec<&str> {
        match &self.kind {
            ItemKind::Struct(words) => names(words).collect(),
            ItemKind::Function { head: first, body: second }
            | ItemKind::Variable { declaration: first, value: second, .. } => {
                names(first).chain(names(second)).collect()
            }
            ItemKind::Prototype => Vec::new(),
        }
    }

    /// Refuses a function or a value that is too long to be read in good time.
    pub fn check_length(&self, figure: &Figure) -> Fallible<()> {
        if let ItemKind::Function { body: words, .. } | ItemKind::Variable { value: words, .. } =
            &self.kind
            && words.len() > limits::GLSL_ITEM_TOKENS
        {
            let (name, count, limit) = (self.name(), words.len(), limits::GLSL_ITEM_TOKENS);
            return Err(place(self.name.origin, figure).error(format!(
                "`{name}` has {count} words once its macros are expanded, and the limit is {limit}. \
                 Split it into functions, or use a loop."
            )));
        }
        Ok(())
    }

    pub fn signature(&self) -> Option<Signature<'_>> {
        let ItemKind::Function { head, .. } = &self.kind else { return None };
        let mut words = Vec::from_iter(head.iter().map(|word| word.text.as_str()));
        words.retain(|word| !QUALIFIERS.contains(word));
        let listed =
            words.get(words.iter().position(|word| *word == self.name())? + 2..words.len() - 2)?;
        let named = listed.split(|word| *word == ",").filter(|words| words.len() > 1);
        let arguments = named.map(|words| words[..words.len() - 1].to_vec()).collect();
        Some(Signature { result: words[0], arguments })
    }
}

/// The names that each item's name leads to. A function is reached only by a call, so not by a variable of its name.
pub struct NameGraph<'a>(HashMap<&'a str, Vec<&'a str>>);

impl<'a> NameGraph<'a> {
    pub fn new(items: &'a [GlslItem]) -> Self {
        let functions = HashSet::<&str>::from_iter(
            items.iter().filter(|it| it.signature().is_some()).map(GlslItem::name),
        );
        let mut uses = HashMap::<_, Vec<_>>::new();
        for item in items {
            let mut used = item.uses();
            if let ItemKind::Function { body, .. } = &item.kind {
                let called = HashSet::<&str>::from_iter(
                    body.windows(2).filter(|it| it[1].text == "(").map(|it| &*it[0].text),
                );
                used.retain(|name| !functions.contains(name) || called.contains(name));
            }
            uses.entry(item.name()).or_default().extend(used);
        }
        Self(uses)
    }

    /// Returns `roots`, and all the names that they use, directly or not.
    pub fn reached(&self, mut roots: Vec<&'a str>) -> HashSet<&'a str> {
        let mut reached = HashSet::new();
        while let Some(name) = roots.pop() {
            if reached.insert(name) {
                roots.extend(self.0.get(name).into_iter().flatten());
            }
        }
        reached
    }

    /// Returns the names that lead to a `wanted` one which no item declares.
    pub fn leading_to(&self, wanted: impl Fn(&str) -> bool) -> HashSet<&'a str> {
        let mut users = HashMap::<_, Vec<_>>::new();
        for (&user, used) in &self.0 {
            used.iter().for_each(|&name| users.entry(name).or_default().push(user));
        }
        let ends = users
            .keys()
            .copied()
            .filter(|name| wanted(name) && !self.0.contains_key(name))
            .collect();
        Self(users).reached(ends)
    }
}

/// Splits `words` at each `separator` that is outside all brackets.
fn split<'a>(words: &'a [GlslWord], separator: &'a str) -> impl Iterator<Item = &'a [GlslWord]> {
    let mut depth = 0;
    words.split(move |word| {
        depth += word.nesting();
        depth == 0 && word.text == separator
    })
}

/// Returns the items that `words` declare, in order.
pub fn read(words: &[GlslWord], figure: &Figure) -> Fallible<Vec<GlslItem>> {
    let fault = |word: &GlslWord, message: &str| Err(place(word.origin, figure).error(message));
    let unclosed = |word: &GlslWord| fault(word, &format!("This `{}` is never closed.", word.text));
    let unended =
        |word: &GlslWord| fault(word, "This declaration is never ended. Put a `;` after it.");
    let (mut items, mut start, mut open, mut body_at) =
        (Vec::new(), 0, Vec::<&GlslWord>::new(), None);
    for (at, word) in words.iter().enumerate() {
        if word.text == "{" && open.is_empty() && at > start && words[at - 1].text == ")" {
            body_at = Some(at);
        }
        match word.nesting() {
            1 => open.push(word),
            -1 => match open.pop() {
                Some(last) if ["()", "[]", "{}"].contains(&&*(last.text.clone() + &word.text)) => {}
                Some(last) if last.text != "{" => return unclosed(last),
                _ => return fault(word, &format!("This `{}` closes nothing.", word.text)),
            },
            _ => {}
        }
        if let Some(opening) = body_at.take_if(|_| open.is_empty()) {
            let (head, body) = (words[start..=opening].to_vec(), words[opening + 1..=at].to_vec());
            if let Some(equals) = head.iter().find(|word| word.text == "=") {
                return unended(equals);
            }
            let named = head.windows(2).find(|pair| pair[0].is_name() && pair[1].text == "(");
            let name = named.map_or(word, |pair| &pair[0]).clone();
            items.push(GlslItem { name, kind: ItemKind::Function { head, body } });
            start = at + 1;
        } else if open.is_empty() && word.text == ";" {
            let malformed =
                |word| fault(word, "This is no declaration. Check its type and its name.");
            items.extend(parse_declaration(&words[start..at]).or_else(malformed)?);
            start = at + 1;
        }
    }
    match (open.last(), words.get(start)) {
        (Some(last), _) => unclosed(last),
        (_, Some(first)) => unended(first),
        _ => Ok(items),
    }
}

fn position(words: &[GlslWord], text: &str) -> Option<usize> {
    words.iter().position(|word| word.text == text)
}

/// Returns the items that one declaration, without its `;`, declares, or else the word at fault.
fn parse_declaration(words: &[GlslWord]) -> Result<Vec<GlslItem>, &GlslWord> {
    let Some(first) = words.first() else { return Ok(Vec::new()) };
    // A page's inputs and outputs are dropped, so a uniform with a knob's name becomes that knob.
    let dropped = ["precision", "uniform", "layout", "in", "out", "varying", "attribute"];
    if dropped.contains(&&*first.text) {
        return Ok(Vec::new());
    }
    if first.text == "struct" {
        let name = words.get(1).ok_or(first)?;
        let end = words.iter().rposition(|word| word.text == "}").ok_or(first)?;
        let item = GlslItem { name: name.clone(), kind: ItemKind::Struct(words[..=end].to_vec()) };
        let variables = [std::slice::from_ref(name), &words[end + 1..]].concat();
        let variables = if variables.len() > 1 {
            parse_declaration(&variables).map_err(|_| first)?
        } else {
            Vec::new()
        };
        return Ok([vec![item], variables].concat());
    }
    let is_const = first.text == "const";
    let words = &words[words.iter().take_while(|word| QUALIFIERS.contains(&&*word.text)).count()..];
    // The type is one word, unless it is an array type such as `float[3]`.
    let sized = words.get(1).filter(|word| word.text == "[").and_then(|_| position(words, "]"));
    let (ty, declarators) = words.split_at_checked(sized.unwrap_or(0) + 1).ok_or(first)?;
    if let [name, open, ..] = declarators
        && open.text == "("
    {
        return Ok(vec![GlslItem { name: name.clone(), kind: ItemKind::Prototype }]);
    }
    let variable = |declarator: &[GlslWord]| {
        let named = split(declarator, "=").next()?;
        let value = declarator.get(named.len() + 1..).unwrap_or_default().to_vec();
        let name = named.first().filter(|name| name.is_name())?.clone();
        let declaration = [ty, named].concat();
        Some(GlslItem { name, kind: ItemKind::Variable { is_const, declaration, value } })
    };
    split(declarators, ",").map(|declarator| variable(declarator).ok_or(first)).collect()
}
