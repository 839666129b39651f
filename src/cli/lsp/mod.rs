//! The command `lsp`: a language server for outside editors, on standard input and output.
//!
//! `protocol` has the messages' parts, and `documents` the texts that the editor holds. `answers` replies to requests
//! at once, from `language`. `checking` compiles meanwhile, and publishes what it finds.

mod answers;
mod checking;
mod documents;
mod protocol;

use std::path::Path;
use std::sync::mpsc;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::json;

use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::render::Renderer;
use answers::{KnownFigures, PlaceRequest};
use documents::OpenDocuments;
use protocol::DocumentParameters;

/// Serves one editor until it leaves. `folder` is the workbench that `-C` has named.
pub fn serve(folder: Option<&Path>, renderer: &mut Renderer) -> Fallible<()> {
    let (connection, threads) = Connection::stdio();
    let failed = |cause| {
        Diagnostic::error(format!(
            "`maquette lsp` is for an editor to start, and none answered: {cause}."
        ))
    };
    let capabilities = json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": ["."] },
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "hoverProvider": true,
        "definitionProvider": true,
    });
    connection.initialize(capabilities).map_err(failed)?;
    let send = |message: Message| _ = connection.sender.send(message).or_log("write to the editor");
    let mut documents = OpenDocuments {
        folder: folder.and_then(|it| std::path::absolute(it).ok()),
        ..Default::default()
    };
    std::thread::scope(|scope| {
        let (changes, states) = mpsc::channel();
        scope.spawn(move || checking::check_all(&states, renderer, |it| send(it.into())));
        let mut figures = KnownFigures::default();
        for message in &connection.receiver {
            match message {
                Message::Request(request) => {
                    send(respond(request, &documents, &mut figures).into())
                }
                Message::Notification(notification) => {
                    if take_change(notification, &mut documents, &mut figures).is_some() {
                        changes.send(documents.clone()).or_log("ask for a check");
                    }
                }
                Message::Response(_) => {}
            }
        }
    });
    drop(connection);
    threads.join().map_err(|cause| {
        Diagnostic::error(format!("The editor's message cannot be read: {cause}."))
    })
}

fn respond(
    Request { id, method, params }: Request,
    documents: &OpenDocuments,
    figures: &mut KnownFigures,
) -> Response {
    let Ok(request) = method.parse::<PlaceRequest>() else {
        return match method.as_str() {
            "shutdown" => Response::new_ok(id, ()),
            _ => Response::new_err(
                id,
                ErrorCode::MethodNotFound as i32,
                format!("Maquette does not answer `{method}`."),
            ),
        };
    };
    match serde_json::from_value::<DocumentParameters>(params) {
        Ok(DocumentParameters { text_document, position, .. }) => {
            let place = text_document.uri.path().zip(position);
            Response::new_ok(
                id,
                place.and_then(|(path, at)| figures.answer(request, documents, &path, at)),
            )
        }
        Err(cause) => Response::new_err(id, ErrorCode::InvalidParams as i32, cause.to_string()),
    }
}

/// Records what the editor has done to a file. Returns `None` if the notification is about something else.
fn take_change(
    notification: Notification,
    documents: &mut OpenDocuments,
    figures: &mut KnownFigures,
) -> Option<()> {
    let DocumentParameters { text_document, mut content_changes, .. } =
        serde_json::from_value(notification.params).ok()?;
    let (path, uri) = (text_document.uri.path()?, text_document.uri);
    match notification.method.as_str() {
        "textDocument/didOpen" => {
            documents.set(path.clone(), uri, &text_document.text?);
            figures.load(documents, &path);
        }
        "textDocument/didChange" => documents.set(path, uri, &content_changes.pop()?.text),
        "textDocument/didClose" => drop(documents.by_path.remove(&path)),
        "textDocument/didSave" => {}
        _ => return None,
    }
    Some(())
}
