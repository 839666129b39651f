//! The edits that keep code tidy as it is typed: indentation and comments. All ranges are in bytes.

use std::ops::Range;

const SPACES: &str = "    ";

/// A replacement of part of a text, and what is selected after it.
pub struct TextChange {
    pub range: Range<usize>,
    pub text: String,
    pub selection: Range<usize>,
}

impl TextChange {
    /// Makes a change that leaves the cursor at its end.
    pub fn typed(range: Range<usize>, text: String) -> Self {
        let end = range.start + text.len();
        Self { range, text, selection: end..end }
    }
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Returns one level of indentation, as the text has it.
fn level(text: &str) -> &'static str {
    if text.contains("\n\t") { "\t" } else { SPACES }
}

fn without_a_level(line: &str) -> &str {
    line.strip_prefix('\t').unwrap_or(&line[indent_of(line).len().min(SPACES.len())..])
}

/// Starts a line that is indented as this one is, or by a level more after an opening bracket.
pub fn line_break(text: &str, selection: Range<usize>) -> TextChange {
    let (before, after) =
        (&text[line_start(text, selection.start)..selection.start], &text[selection.end..]);
    let opens =
        before.split("//").next().is_some_and(|code| code.trim_end().ends_with(['{', '(', '[']));
    let (outer, gap) = (indent_of(before), indent_of(after).len());
    let range = selection.start - (before.len() - before.trim_end().len())..selection.end + gap;
    let mut change =
        TextChange::typed(range, format!("\n{outer}{}", if opens { level(text) } else { "" }));
    if opens && after[gap..].starts_with(['}', ')', ']']) {
        change.text += &format!("\n{outer}");
    }
    change
}

/// Types a closing bracket. At the start of a line, it goes under the start of the line that opened it.
pub fn closing_bracket(text: &str, selection: Range<usize>, bracket: char) -> TextChange {
    let (start, mut depth) = (line_start(text, selection.start), 1);
    let opening = text[..start].rfind(|letter| {
        depth += i32::from(matches!(letter, '}' | ')' | ']'))
            - i32::from(matches!(letter, '{' | '(' | '['));
        depth == 0
    });
    match opening.filter(|_| text[start..selection.start].trim().is_empty()) {
        Some(at) => TextChange::typed(
            start..selection.end,
            format!("{}{bracket}", indent_of(&text[line_start(text, at)..])),
        ),
        None => TextChange::typed(selection, bracket.into()),
    }
}

/// Types a level of indentation, or adds one to each selected line.
pub fn indent(text: &str, selection: Range<usize>) -> TextChange {
    match selection.is_empty() {
        true => TextChange::typed(selection, level(text).into()),
        false => each_line(text, selection, |line| {
            format!("{}{line}", if line.is_empty() { "" } else { level(text) })
        }),
    }
}

pub fn outdent(text: &str, selection: Range<usize>) -> TextChange {
    each_line(text, selection, |line| without_a_level(line).into())
}

/// Makes comments of the selected lines, or code if all of them are comments.
pub fn toggle_comments(text: &str, selection: Range<usize>) -> TextChange {
    let lines = Vec::from_iter(
        text[whole_lines(text, &selection)].lines().filter(|line| !line.trim().is_empty()),
    );
    let are_comments = lines.iter().all(|line| line[indent_of(line).len()..].starts_with("//"));
    let column = lines.iter().map(|line| indent_of(line).len()).min().unwrap_or(0);
    each_line(text, selection, |line| match line.split_once("//").filter(|_| are_comments) {
        Some((indent, rest)) => format!("{indent}{}", rest.strip_prefix(' ').unwrap_or(rest)),
        None if line.trim().is_empty() => line.into(),
        None => format!("{}// {}", &line[..column], &line[column..]),
    })
}

/// Returns the lines that a selection touches. One that ends at the start of a line leaves that line out.
fn whole_lines(text: &str, selection: &Range<usize>) -> Range<usize> {
    let last = selection.end - usize::from(text[selection.clone()].ends_with('\n'));
    line_start(text, selection.start)..text[last..].find('\n').map_or(text.len(), |at| last + at)
}

fn each_line(text: &str, selection: Range<usize>, change: impl Fn(&str) -> String) -> TextChange {
    let range = whole_lines(text, &selection);
    let new = Vec::from_iter(text[range.clone()].split('\n').map(change)).join("\n");
    // A lone cursor stays with the text that follows it.
    let cursor = || {
        range.start + new.floor_char_boundary(new.len().saturating_sub(range.end - selection.end))
    };
    let selection = if selection.is_empty() {
        cursor()..cursor()
    } else {
        range.start..range.start + new.len()
    };
    TextChange { range, text: new, selection }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes a change to a text in which `|` marks the cursor, or each end of the selection.
    fn after(change: fn(&str, Range<usize>) -> TextChange, marked: &str) -> String {
        let mut text = marked.replace('|', "");
        let (start, end) = (marked.find('|').unwrap(), marked.rfind('|').unwrap());
        let TextChange { range, text: new, selection } =
            change(&text, start..end - usize::from(end > start));
        text.replace_range(range, &new);
        text.insert(selection.end, '|');
        text.insert_str(selection.start, if selection.is_empty() { "" } else { "|" });
        text
    }

    #[test]
    fn a_new_line_and_a_closing_brace_are_indented_as_their_block_is() {
        assert_eq!(after(line_break, "  a; |  b"), "  a;\n  |b");
        assert_eq!(after(line_break, "  if é { // x|"), "  if é { // x\n      |");
        assert_eq!(after(line_break, "a\n\tf(|)"), "a\n\tf(\n\t\t|\n\t)");
        assert_eq!(after(line_break, "a\n    |"), "a\n\n    |");
        let closing_brace = |text: &str, selection| closing_bracket(text, selection, '}');
        assert_eq!(after(closing_brace, "  a {\n    b { }\n      |"), "  a {\n    b { }\n  }|");
        assert_eq!(after(closing_brace, "a {\n    b |"), "a {\n    b }|");
    }

    #[test]
    fn lines_are_indented_and_commented_and_come_back_as_they_were() {
        let code = "x\n|  a é\n\n    // b|\ny";
        assert_eq!(after(toggle_comments, code), "x\n|  // a é\n\n  //   // b|\ny");
        assert_eq!(after(toggle_comments, &after(toggle_comments, code)), code);
        assert_eq!(after(outdent, &after(indent, code)), code);
        assert_eq!(after(toggle_comments, "é|é"), "// é|é");
        assert_eq!(after(toggle_comments, "/|/ é"), "|é");
        assert_eq!(after(indent, "|a\n|b"), "|    a|\nb");
    }
}
