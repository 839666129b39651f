//! The functions, structs and variables at the top of a GLSL source.

use super::words::{Origin, Word, names};
use crate::diagnostic::Fallible;
use crate::draft::Figure;
use crate::limits;

const QUALIFIERS: [&str; 7] = ["const", "in", "highp", "mediump", "lowp", "precise", "invariant"];

#[derive(Clone)]
pub struct Item {
    pub name: Word,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    Struct(Vec<Word>),
    Function {
        /// Up to and with the body's opening brace.
        head: Vec<Word>,
        body: Vec<Word>,
    },
    /// A function's, without its body.
    Prototype,
    Variable {
        is_const: bool,
        /// Its type, its name and any size.
        declaration: Vec<Word>,
        value: Vec<Word>,
    },
}

/// A function's result and arguments, each as its type, with `out` or `inout` before that.
pub struct Signature<'a> {
    pub result: &'a str,
    pub arguments: Vec<Vec<&'a str>>,
}

impl Item {
    pub fn uses(&self) -> Vec<&str> {
        match &self.kind {
            Kind::Struct(words) => names(words).collect(),
            Kind::Function { head: first, body: second }
            | Kind::Variable { declaration: first, value: second, .. } => {
                names(first).chain(names(second)).collect()
            }
            Kind::Prototype => Vec::new(),
        }
    }

    /// Refuses a function or a value that is too long to be read in good time.
    pub fn check_length(&self, figure: &Figure) -> Fallible<()> {
        match &self.kind {
            Kind::Function { body: words, .. } | Kind::Variable { value: words, .. }
                if words.len() > limits::GLSL_ITEM_WORDS =>
            {
                Err(Origin::place(self.name.origin, figure).error(format!(
                    "`{}` has {} words once its macros are expanded, and the limit is {}. Split it \
                     into functions, or use a loop.",
                    self.name.text,
                    words.len(),
                    limits::GLSL_ITEM_WORDS
                )))
            }
            _ => Ok(()),
        }
    }

    pub fn signature(&self) -> Option<Signature<'_>> {
        let Kind::Function { head, .. } = &self.kind else { return None };
        let words: Vec<&str> = head
            .iter()
            .map(|word| word.text.as_str())
            .filter(|word| !QUALIFIERS.contains(word))
            .collect();
        let listed = words.get(words.iter().position(|word| *word == "(")? + 1..words.len() - 2)?;
        let arguments = listed
            .split(|word| *word == ",")
            .filter_map(|words| Some(words.split_last()?.1.to_vec()));
        Some(Signature {
            result: words[0],
            arguments: arguments.filter(|words| !words.is_empty()).collect(),
        })
    }
}

/// At each `mark` that is within no bracket.
fn split<'a>(words: &'a [Word], mark: &'a str) -> impl Iterator<Item = &'a [Word]> {
    let mut depth = 0;
    words.split(move |word| {
        depth += word.nesting();
        depth == 0 && word.text == mark
    })
}

pub fn read(words: &[Word], figure: &Figure) -> Fallible<Vec<Item>> {
    let fault = |word: &Word, message: &str| Err(Origin::place(word.origin, figure).error(message));
    let (mut items, mut start, mut open, mut body_at) = (Vec::new(), 0, Vec::<&Word>::new(), None);
    for (at, word) in words.iter().enumerate() {
        let is_bodys =
            word.text == "{" && open.is_empty() && at > start && words[at - 1].text == ")";
        body_at = body_at.or(is_bodys.then_some(at));
        match word.nesting() {
            1 => open.push(word),
            -1 => match open.pop() {
                Some(last) if ["()", "[]", "{}"].contains(&&*(last.text.clone() + &word.text)) => {}
                Some(last) if last.text != "{" => {
                    return fault(last, &format!("This `{}` is never closed.", last.text));
                }
                _ => return fault(word, &format!("This `{}` closes nothing.", word.text)),
            },
            _ => {}
        }
        if let Some(opening) = body_at.take_if(|_| open.is_empty()) {
            let (head, body) = (words[start..=opening].to_vec(), words[opening + 1..=at].to_vec());
            if let Some(equals) = head.iter().find(|word| word.text == "=") {
                return fault(equals, "This declaration is never ended. Put a `;` after it.");
            }
            let name = head
                .windows(2)
                .find(|pair| pair[1].text == "(")
                .map_or(word, |pair| &pair[0])
                .clone();
            items.push(Item { name, kind: Kind::Function { head, body } });
            start = at + 1;
        } else if open.is_empty() && word.text == ";" {
            items.extend(declared(&words[start..at]).or_else(|word| {
                fault(word, "This is no declaration. Check its type and its name.")
            })?);
            start = at + 1;
        }
    }
    match (open.last(), words.get(start)) {
        (Some(last), _) => fault(last, &format!("This `{}` is never closed.", last.text)),
        (_, Some(first)) => fault(first, "This declaration is never ended. Put a `;` after it."),
        _ => Ok(items),
    }
}

/// What one declaration without its `;` declares, or else the word at fault.
fn declared(words: &[Word]) -> Result<Vec<Item>, &Word> {
    let Some(first) = words.first() else { return Ok(Vec::new()) };
    // Inputs and outputs are the page's. A uniform of a knob's name becomes that knob.
    if ["precision", "uniform", "layout", "in", "out", "varying", "attribute"]
        .contains(&&*first.text)
    {
        return Ok(Vec::new());
    }
    if first.text == "struct" {
        let (name, end) = (
            words.get(1).ok_or(first)?,
            words.iter().rposition(|word| word.text == "}").ok_or(first)?,
        );
        let item = Item { name: name.clone(), kind: Kind::Struct(words[..=end].to_vec()) };
        let variables = [std::slice::from_ref(name), &words[end + 1..]].concat();
        let variables =
            if variables.len() > 1 { declared(&variables).map_err(|_| first)? } else { Vec::new() };
        return Ok([vec![item], variables].concat());
    }
    let is_const = first.text == "const";
    let words = &words[words.iter().take_while(|word| QUALIFIERS.contains(&&*word.text)).count()..];
    let sized = words
        .get(1)
        .filter(|word| word.text == "[")
        .and_then(|_| words.iter().position(|word| word.text == "]"));
    let (ty, declarators) = words.split_at_checked(sized.unwrap_or(0) + 1).ok_or(first)?;
    if let [name, open, ..] = declarators
        && open.text == "("
    {
        return Ok(vec![Item { name: name.clone(), kind: Kind::Prototype }]);
    }
    let variable = |declarator: &[Word]| {
        let named = split(declarator, "=").next()?;
        let value = declarator.get(named.len() + 1..).unwrap_or_default().to_vec();
        let name = named.first().filter(|name| name.is_name())?.clone();
        let mut declaration = [ty, named].concat();
        if let Some(empty) =
            declaration.windows(2).position(|pair| pair[0].text == "[" && pair[1].text == "]")
        {
            let listed =
                value.get(value.iter().position(|word| word.text == "(")? + 1..value.len() - 1)?;
            declaration.insert(
                empty + 1,
                Word { text: split(listed, ",").count().to_string(), origin: None },
            );
        }
        Some(Item { name, kind: Kind::Variable { is_const, declaration, value } })
    };
    split(declarators, ",").map(|declarator| variable(declarator).ok_or(first)).collect()
}

/// Of code of ours.
pub fn of_ours(code: &str, figure: &Figure) -> Vec<Item> {
    read(&Word::all(code), figure).unwrap_or_default()
}
