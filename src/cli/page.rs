//! What the test report and the gallery share. Maud escapes every value, so users' text stays text.

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::render::write_png;
use crate::{Diagnostic, Result, diagnostic::Severity, files, render::Picture};

/// Writes `index.html`. The search box hides each `article` that lacks its text.
pub(super) fn write_page(folder: &Path, title: &str, summary: &str, body: Markup) -> Result<()> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("../../assets/pages/style.css"))) }
            }
            body {
                header {
                    h1 { (title) }
                    p { (summary) }
                    input type="search" placeholder="Filter" aria-label="Filter";
                }
                main { (body) }
                script { (PreEscaped(include_str!("../../assets/pages/filter.js"))) }
            }
        }
    };
    files::write_atomic(&folder.join("index.html"), page.into_string().as_bytes())
}

/// Writes a picture of `input` under the page's folder, and returns its address in the page.
pub(super) fn write_image(folder: &Path, input: &Path, role: &str, picture: &Picture) -> Result<String> {
    let letters: String = file_name(input).chars().filter(char::is_ascii_alphanumeric).take(40).collect();
    let hash = xxhash_rust::xxh3::xxh3_64(display(input).as_bytes());
    let address = format!("images/{letters}-{hash:016x}-{role}.png");
    write_png(&folder.join(&address), picture).map(|()| address)
}

pub(super) fn image(address: &str, description: &str) -> Markup {
    html! { a href=(address) { img src=(address) alt=(description) loading="lazy"; } }
}

pub(super) fn messages(diagnostics: &[Diagnostic]) -> Markup {
    html! {
        @for diagnostic in diagnostics {
            pre class=(if diagnostic.severity == Severity::Warning { "warning" } else { "error" }) { (diagnostic) }
        }
    }
}

/// With forward slashes everywhere, and no control characters.
pub(super) fn display(path: &Path) -> String {
    let text = path.strip_prefix(".").unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    text.replace(char::is_control, "\u{fffd}")
}

pub(super) fn file_name(path: &Path) -> String {
    display(Path::new(path.file_name().unwrap_or_default()))
}
