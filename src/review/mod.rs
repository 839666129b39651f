//! The *review page*: one HTML file that shows figures to someone who has no Maquette.
//!
//! 1. `pictures` draws what the page shows of each subject.
//! 2. This file puts that into `page.html` as JSON, with `page.css` and the three scripts.
//!
//! The page builds itself from that data, and puts every text of the user's in as text. The comments that
//! it saves are read by `session::Comment`.

mod pictures;

use serde::Serialize;

use crate::diagnostic::{Diagnostic, Fallible};
pub use pictures::ReviewedSubject;

#[derive(Serialize)]
pub struct ReviewPage {
    pub title: String,
    pub subjects: Vec<ReviewedSubject>,
}

impl ReviewPage {
    pub fn to_html(&self) -> Fallible<String> {
        // In JSON, `<` can stand only inside a string. Escaped, it can end no element and start no comment.
        let data = serde_json::to_string(self).map_err(Diagnostic::error)?.replace('<', "\\u003c");
        let script =
            [include_str!("viewers.js"), include_str!("comments.js"), include_str!("page.js")];
        let page = include_str!("page.html")
            .replace("/* page.css */", include_str!("page.css"))
            .replace("/* page.js */", &script.join("\n"));
        Ok(page.replace("/* data */", &data))
    }
}
