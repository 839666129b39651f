//! Compiles the figures of the open files, on a thread of its own, and publishes their errors and warnings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::Duration;

use lsp_server::Notification;
use serde_json::{Value as Json, json};

use super::documents::OpenDocuments;
use super::protocol::LspRange;
use crate::diagnostic::{Diagnostic, Fallible, Place, Severity};
use crate::draft::Draft;
use crate::render::Renderer;
use crate::text::TextFile;
use crate::{lexer, limits};

/// Nothing is compiled until the typing has paused for this long.
const TYPING_PAUSE: Duration = Duration::from_millis(200);

/// The messages for each file.
type FileMessages = BTreeMap<PathBuf, Vec<Diagnostic>>;

/// Checks each state of the documents that stays for a moment, until no more can come.
pub fn check_all(
    states: &Receiver<OpenDocuments>,
    renderer: &mut Renderer,
    send: impl Fn(Notification),
) {
    let mut published = FileMessages::new();
    while let Ok(mut documents) = states.recv() {
        while let Ok(newer) = states.recv_timeout(TYPING_PAUSE) {
            documents = newer;
        }
        let mut now = messages(&documents, renderer);
        for path in published.into_keys().chain(documents.by_path.keys().cloned()) {
            now.entry(path).or_default();
        }
        for (path, messages) in &now {
            let on_disk =
                || TextFile::read(path, limits::TEXT_BYTES).map(|it| it.text).unwrap_or_default();
            let text = documents.by_path.get(path).map_or_else(on_disk, |open| open.text.clone());
            let diagnostics =
                Json::from_iter(messages.iter().map(|message| as_json(message, &text)));
            let parameters = json!({ "uri": documents.uri_of(path), "diagnostics": diagnostics });
            send(Notification::new("textDocument/publishDiagnostics".into(), parameters));
        }
        now.retain(|_, messages| !messages.is_empty());
        published = now;
    }
}

fn messages(documents: &OpenDocuments, renderer: &mut Renderer) -> FileMessages {
    let (mut by_file, mut checked) = (FileMessages::new(), Vec::new());
    for path in documents.by_path.keys() {
        let found = match documents.owner_of(path) {
            Some(owner) if checked.contains(&owner) => continue,
            Some(owner) => {
                let found = owner.load().and_then(|draft| warnings(&draft, renderer));
                checked.push(owner);
                found.unwrap_or_else(|error| error.each().collect())
            }
            None => Vec::from_iter(documents.source_at(path).filter(|it| !it.is_library()).map(|source| {
                Place::from_path(path).warning(format!(
                    "No figure uses this file, so it is not checked. Add \"{source}\" to `sources` in a knob file."
                ))
            })),
        };
        for message in found {
            let own = message
                .place
                .as_ref()
                .map(|place| Path::new(&place.file))
                .filter(|it| it.is_absolute());
            let (file, message) = match (own, &message.place) {
                (None, Some(built_in)) => {
                    let text = format!("{built_in}: {}", message.message);
                    (path.clone(), Diagnostic { place: None, message: text, ..message })
                }
                _ => (own.unwrap_or(path).into(), message),
            };
            let known = by_file.entry(file).or_default();
            known.extend((!known.contains(&message)).then_some(message));
        }
    }
    by_file
}

fn warnings(draft: &Draft, renderer: &mut Renderer) -> Fallible<Vec<Diagnostic>> {
    let of_code = renderer.code_warnings(draft)?;
    Ok(draft.figure.file_warnings().chain(of_code).collect())
}

/// Returns the protocol's form of a message, which marks the token at its place.
fn as_json(message: &Diagnostic, text: &str) -> Json {
    let start = message.position().map_or(0, |position| position.offset_in(text));
    let line = text[start..].lines().next().unwrap_or_default();
    let end = start + lexer::tokens(line).next().map_or(0, |token| token.end());
    let severity = if message.severity == Severity::Error { 1 } else { 2 };
    json!({ "range": LspRange::new(text, start..end), "severity": severity, "source": "maquette", "message": message.message })
}
