//! Errors and warnings, with the file, line and source that they are about.

use std::{
    fmt,
    ops::Range,
    path::{Path, PathBuf},
};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Deserialize, Serialize};

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Unity would carry on, and so does Shadewick.
    Warning,
    /// Unity accepts the input, but Shadewick cannot draw it.
    Unsupported,
    /// The input is wrong.
    Error,
}

/// A place in a text file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    /// The text of the line.
    pub source: String,
    /// The bytes of `source` to underline.
    pub underline: Range<usize>,
}

/// One message about a user's input.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// The cause.
    pub message: String,
    /// The file, if the message is about one.
    pub file: Option<PathBuf>,
    /// Where in the file.
    pub place: Option<Box<Place>>,
    /// The likely fix.
    pub help: Option<String>,
}

impl Diagnostic {
    /// A message with no file yet.
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), file: None, place: None, help: None }
    }

    /// The input is wrong.
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    /// The input is valid, but cannot be drawn here.
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(Severity::Unsupported, message)
    }

    /// Something that the user should know, which does not stop the picture.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// Names the file.
    pub fn in_file(self, file: impl AsRef<Path>) -> Self {
        Self { file: Some(file.as_ref().into()), ..self }
    }

    /// Points at the bytes `span` of `text`, which is the whole of `file`.
    pub fn at(self, file: impl AsRef<Path>, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let source = text[line_start..].lines().next().unwrap_or("");
        let within = |at: usize| source.floor_char_boundary(at.max(start) - line_start);
        let place = Place {
            line: text[..start].bytes().filter(|&byte| byte == b'\n').count() as u32 + 1,
            column: text[line_start..start].chars().count() as u32 + 1,
            source: source.into(),
            underline: within(start)..within(span.end),
        };
        Self { place: Some(Box::new(place)), ..self.in_file(file) }
    }

    /// Adds the likely fix.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Suggests the candidate nearest to a misspelt `name`, if one is near.
    pub fn suggesting<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        let name = name.to_lowercase();
        let most = (name.chars().count() / 3).max(1);
        let near = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(name.len()) <= most);
        match near.map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate)).min() {
            Some((distance, candidate)) if distance <= most => self.with_help(format!("did you mean `{candidate}`?")),
            _ => self,
        }
    }

    /// The message with its source line, as a compiler prints it; `color` adds terminal escapes.
    pub fn render(&self, color: bool) -> String {
        let level = match self.severity {
            Severity::Warning => Level::WARNING,
            Severity::Unsupported => Level::ERROR.with_name("unsupported"),
            Severity::Error => Level::ERROR,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some(file) = self.file.as_deref().map(Path::to_string_lossy) {
            group = match &self.place {
                Some(place) => group.element(
                    Snippet::source(&place.source)
                        .path(file)
                        .line_start(place.line as usize)
                        .annotation(AnnotationKind::Primary.span(place.underline.clone())),
                ),
                None => group.element(Origin::path(file)),
            };
        }
        let help = self.help.iter().map(|help| Level::HELP.message(help));
        if color { Renderer::styled() } else { Renderer::plain() }.render(&[group.elements(help)])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

/// Why a call failed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or value is wrong, unsupported or past a limit.
    #[error(transparent)]
    Input(#[from] Diagnostic),
    /// The handle's mesh, texture, material, light or object was removed, or belongs to another scene.
    #[error("the {0} handle is stale: it was removed, or belongs to another scene")]
    StaleHandle(&'static str),
    /// The machine lacks something: a driver, a layer, a display, room on the disk.
    #[error("{0}")]
    Environment(String),
    /// An allocation failed. The renderer stays usable.
    #[error("out of GPU memory")]
    OutOfMemory,
    /// The driver gave up. Only a new renderer can draw again.
    #[error("the Vulkan device was lost")]
    DeviceLost,
}

/// The result of a call to this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_gives_line_column_and_source() {
        let text = "one\r\né bad three\r\n";
        let start = text.find("bad").unwrap();
        let shown =
            Diagnostic::error("no").at("a.shader", text, start..start + 3).suggesting("bad", ["bid"]).to_string();
        assert!(shown.contains("a.shader:2:3") && shown.contains("2 | é bad three"), "{shown}");
        assert!(shown.contains("^^^") && shown.contains("did you mean `bid`?"), "{shown}");
    }

    #[test]
    fn a_span_past_the_end_points_at_the_end() {
        assert!(Diagnostic::error("no").at("a", "x\n", 9..12).to_string().contains("a:2:1"));
    }
}
