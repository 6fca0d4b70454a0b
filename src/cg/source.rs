//! The text of a program.

use std::{ops::Range, path::PathBuf, sync::Arc};

use crate::Diagnostic;

/// A decoded file, or generated text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Names it in messages, and tells files apart for `#pragma once`.
    pub path: PathBuf,
    /// All of it.
    pub text: String,
}

/// A stretch of a file.
#[derive(Clone, Debug)]
pub struct Chunk {
    /// The whole file.
    pub file: Arc<SourceFile>,
    /// Bytes of its text.
    pub range: Range<usize>,
}

impl Chunk {
    /// All of a file.
    pub fn whole(file: Arc<SourceFile>) -> Self {
        Self { range: 0..file.text.len(), file }
    }

    /// The text that it covers.
    pub fn text(&self) -> &str {
        &self.file.text[self.range.clone()]
    }

    /// Points a message at this stretch.
    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(&self.file.path, &self.file.text, self.range.clone())
    }
}

/// Finds the files that `#include` names.
pub trait Includes: Send + Sync {
    /// The file that `name` means in `from`. An error with no place is pointed at the `#include` line.
    fn resolve(&self, name: &str, from: &SourceFile) -> Result<Arc<SourceFile>, Diagnostic>;

    /// Whether the file is built in or generated. A message about such a file points at the user's code that led
    /// there, or else at [`Unit::origin`], and warnings about it are dropped.
    fn is_library(&self, _file: &SourceFile) -> bool {
        false
    }
}

/// Everything that one variant of a program is made from.
#[derive(Clone)]
pub struct Unit {
    /// Read in order: implicit includes, `CGINCLUDE` blocks, the `CGPROGRAM` block, generated text.
    pub chunks: Vec<Chunk>,
    /// Predefined macros, as names and replacement text.
    pub defines: Vec<(String, String)>,
    /// Resolves `#include`.
    pub includes: Arc<dyn Includes>,
    /// Where to point when no code of the user's is to blame, such as the `#pragma surface` line.
    pub origin: Option<Chunk>,
}

/// A `#pragma` line.
#[derive(Clone, Debug)]
pub struct Pragma {
    /// What follows `#pragma`, without comments, split at white space. Macros are not expanded.
    pub words: Vec<String>,
    /// The line.
    pub place: Chunk,
    /// It stands in a file reached through a plain `#include`, not in a chunk or an `#include_with_pragmas`.
    pub is_included: bool,
}
