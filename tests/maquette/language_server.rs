//! `maquette lsp`, as an editor speaks to it.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value as Json, json};

use crate::support::Folder;

struct Editor {
    server: Child,
    from_server: BufReader<ChildStdout>,
    uri: String,
}

impl Editor {
    fn opens(folder: &Folder, file: &str) -> Self {
        let mut server =
            folder.command("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let path = folder.path(file).display().to_string().replace('\\', "/").replace(' ', "%20");
        let uri = format!("file:///{}", path.trim_start_matches('/'));
        let mut editor =
            Self { from_server: BufReader::new(server.stdout.take().unwrap()), server, uri };
        assert_eq!(
            editor.asks("initialize", json!({ "capabilities": {} })).unwrap()["capabilities"]["hoverProvider"],
            true
        );
        editor.tells("initialized", json!({}));
        editor.tells(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": editor.uri, "text": folder.read(file) } }),
        );
        editor
    }

    fn tells(&mut self, method: &str, parameters: Json) {
        Message::from(Notification::new(method.into(), parameters))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    fn waits_for<T>(&mut self, wanted: impl Fn(Message) -> Option<T>) -> T {
        std::iter::from_fn(|| Message::read(&mut self.from_server).unwrap())
            .find_map(wanted)
            .expect("the server is still there")
    }

    fn asks(&mut self, method: &str, parameters: Json) -> Option<Json> {
        Message::from(Request::new(1.into(), method.into(), parameters))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        self.waits_for(|message| {
            if let Message::Response(it) = message { Some(it.response_result.ok()) } else { None }
        })
    }

    fn asks_at(&mut self, what: &str, [line, character]: [u32; 2]) -> Json {
        let place = json!({ "textDocument": { "uri": self.uri }, "position": { "line": line, "character": character } });
        self.asks(&format!("textDocument/{what}"), place).unwrap()
    }

    fn types(&mut self, text: &str) {
        self.tells(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": self.uri }, "contentChanges": [{ "text": text }] }),
        );
    }

    fn next_diagnostics(&mut self) -> Vec<Json> {
        self.waits_for(|message| match message {
            Message::Notification(it) => it.params["diagnostics"].as_array().cloned(),
            _ => None,
        })
    }
}

#[test]
fn an_editor_gets_errors_completions_help_and_definitions_for_text_that_is_not_saved() {
    let (folder, saved) =
        (Folder::empty(), "fn shape(p: vec3f) -> f32 { return sd_sphere(p, girth); }");
    folder.figure(
        r#"Number(name: "girth", default: 0.5, min: 0.0, max: 1.0, help: "How [wide].")"#,
        &[("my bug/it.wgsl", saved)],
    );
    let mut editor = Editor::opens(&folder, "shaders/my bug/it.wgsl");
    assert_eq!(editor.next_diagnostics(), [""; 0]);

    editor.types("fn a() -> f32 { /* 🐛 */ return gir; }\r\nfn shape(p: vec3f) -> f32 { return sd_sphere(p.w, girth); }");
    let errors = editor.next_diagnostics();
    let marked =
        json!({ "start": { "line": 0, "character": 32 }, "end": { "line": 0, "character": 35 } });
    assert!(errors.len() == 2 && errors[0]["range"] == marked, "{errors:?}");
    let first = &editor.asks_at("completion", [0, 35])["items"][0];
    assert!(first["label"] == "girth" && first["textEdit"]["range"] == marked, "{first}");
    assert!(
        editor.asks_at("hover", [1, 52])["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("How \\[wide].")
    );
    assert_eq!(editor.asks_at("signatureHelp", [1, 51])["activeParameter"], 1);
    assert!(
        editor.asks_at("definition", [1, 52])["uri"].as_str().unwrap().ends_with("/knobs/it.ron")
    );
    let in_library = editor.asks_at("definition", [1, 38]);
    assert!(in_library["uri"].as_str().unwrap().ends_with("/lib/shapes.wgsl"), "{in_library}");

    for (end, _) in saved.char_indices() {
        editor.types(&saved[..end]);
        assert!(editor.asks_at("completion", [9, 999]).is_object());
    }
    assert_eq!(editor.asks("textDocument/hover", json!({ "textDocument": 5 })), None);
    assert_eq!(editor.asks("textDocument/rename", json!({})), None);
    editor.types(saved);
    while !editor.next_diagnostics().is_empty() {}
    assert_eq!(editor.asks("shutdown", Json::Null), Some(Json::Null));
    editor.tells("exit", Json::Null);
    assert!(editor.server.wait().unwrap().success());
    assert_eq!(folder.read("shaders/my bug/it.wgsl"), saved);
}
