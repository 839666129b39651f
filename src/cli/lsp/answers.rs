//! Answers the editor's requests about a place in a source.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::documents::OpenDocuments;
use super::protocol::{LspPosition, LspRange};
use crate::diagnostic::{Logged, Place};
use crate::draft::{Figure, FigureFile, FileOrigin, SourcePath, built_in};
use crate::language::{
    CallHelp, CodeAssistant, CodeScope, CodeSymbol, Completions, SymbolKind, SymbolPlace,
};
use crate::text::TextFile;
use crate::workbench::state_folder;

#[derive(Clone, Copy, strum::EnumString)]
pub enum PlaceRequest {
    #[strum(serialize = "textDocument/completion")]
    Completion,
    #[strum(serialize = "textDocument/hover")]
    Hover,
    #[strum(serialize = "textDocument/signatureHelp")]
    Signature,
    #[strum(serialize = "textDocument/definition")]
    Definition,
}

/// The figure of each source as it last loaded, which serves while a knob file is half typed.
#[derive(Default)]
pub struct KnownFigures(HashMap<PathBuf, Arc<Figure>>);

impl KnownFigures {
    pub fn load(&mut self, documents: &OpenDocuments, path: &Path) -> Arc<Figure> {
        let loaded = documents.owner_of(path).and_then(|owner| owner.load().ok());
        self.0.extend(loaded.map(|draft| (path.into(), draft.figure.clone())));
        self.0.get(path).cloned().unwrap_or_default()
    }

    /// Returns `None` if there is nothing to say of that place.
    pub fn answer(
        &mut self,
        request: PlaceRequest,
        documents: &OpenDocuments,
        path: &Path,
        at: LspPosition,
    ) -> Option<Json> {
        let text = &documents.by_path.get(path)?.text;
        let name = SourcePath::new(path.file_name()?.to_str()?)
            .ok()
            .filter(|it| !it.as_str().ends_with(".ron"))?;
        let figure = self.load(documents, path);
        let listed =
            figure.sources.values().map(|it| &it.file.label).find(|label| Path::new(label) == path);
        let label = listed.cloned().unwrap_or_else(|| Place::from_path(path).file);
        let scope = CodeScope::new(&figure, &label, name.is_glsl());
        let stored = FigureFile {
            origin: FileOrigin::Folder,
            file: TextFile::from_shared(label, text.clone()),
        };
        let (assistant, offset) = (CodeAssistant::new(scope.into(), stored), at.offset_in(text));
        Some(match request {
            PlaceRequest::Completion => completion_list(&assistant.completions(offset), text),
            PlaceRequest::Signature => signature_help(&assistant.call_at(offset)?),
            PlaceRequest::Hover => {
                let (word, CodeSymbol { signature, help, .. }) = assistant.symbol_at(offset)?;
                let language = if name.is_glsl() { "glsl" } else { "wgsl" };
                let value = format!("```{language}\n{signature}\n```\n{}", as_markdown(&help));
                json!({ "contents": { "kind": "markdown", "value": value }, "range": LspRange::new(text, word) })
            }
            PlaceRequest::Definition => {
                let SymbolPlace { stored, offset } = assistant.symbol_at(offset)?.1.place?;
                json!({ "uri": documents.uri_of(&openable(&stored)?), "range": LspRange::new(&stored.file.text, offset..offset) })
            }
        })
    }
}

/// Escapes what would make a link, a picture or a tag of an author's comment.
fn as_markdown(help: &str) -> String {
    let parts = help.split('`').enumerate().map(|(index, part)| {
        match index % 2 == 1 && help.matches('`').count().is_multiple_of(2) {
            true => part.into(),
            false => ["\\", "[", "<", "*"]
                .iter()
                .fold(part.to_owned(), |text, mark| text.replace(mark, &format!("\\{mark}"))),
        }
    });
    Vec::from_iter(parts).join("`")
}

fn completion_list(Completions { word, symbols }: &Completions, text: &str) -> Json {
    let range = LspRange::new(text, word.clone());
    let items = symbols.iter().enumerate().map(|(rank, symbol)| {
        // These are the protocol's numbers for its `CompletionItemKind`.
        let kind = match symbol.kind {
            SymbolKind::Function => 3,
            SymbolKind::Field => 5,
            SymbolKind::Variable | SymbolKind::Parameter => 6,
            SymbolKind::Knob => 10,
            SymbolKind::Keyword => 14,
            SymbolKind::Constant => 21,
            SymbolKind::Struct => 22,
        };
        json!({
            "label": symbol.name,
            "kind": kind,
            "detail": symbol.signature,
            "documentation": symbol.help,
            "sortText": format!("{rank:04}"),
            "textEdit": { "range": range, "newText": symbol.name },
        })
    });
    json!({ "isIncomplete": true, "items": Json::from_iter(items) })
}

fn signature_help(CallHelp { callee, argument }: &CallHelp) -> Json {
    let parameters = Json::from_iter(
        callee.parameters().into_iter().map(|it| json!({ "label": callee.signature[it] })),
    );
    let signature = json!({ "label": callee.signature, "documentation": callee.help, "parameters": parameters });
    json!({ "signatures": [signature], "activeSignature": 0, "activeParameter": argument })
}

/// Returns a path at which an editor can open a file. A built-in one is first copied to the state folder.
fn openable(stored: &FigureFile) -> Option<PathBuf> {
    let Some(within) = stored.file.label.strip_prefix(built_in::LABEL_PREFIX) else {
        return Some(stored.file.label.clone().into());
    };
    // The top folder is renamed, so that the copies do not pass for a workbench.
    let path = state_folder().join("built-in").join(format!("built-in-{within}"));
    let written = std::fs::create_dir_all(path.parent()?)
        .and_then(|()| std::fs::write(&path, &*stored.file.text));
    written.or_log("copy a built-in file for the editor").map(|()| path)
}
