//! Places in the source, and turning a fault at one into a message about the user's own code.

use std::sync::Arc;

use super::{Chunk, SourceFile};
use crate::Diagnostic;

/// Bytes of one of the [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// For predefined macros, and faults of the program as a whole.
    pub const NOWHERE: Self = Self { file: u32::MAX, start: 0, end: 0 };

    /// From here to the end of `last`, if macros left the two in order.
    pub fn to(self, last: Self) -> Self {
        if self.file == last.file { Self { end: self.end.max(last.end), ..self } } else { self }
    }

    pub fn fault(self, diagnostic: Diagnostic) -> Fault {
        Fault { diagnostic: Box::new(diagnostic), span: self }
    }

    pub fn error(self, message: impl Into<String>) -> Fault {
        self.fault(Diagnostic::error(message))
    }

    pub fn unsupported(self, message: impl Into<String>) -> Fault {
        self.fault(Diagnostic::unsupported(message))
    }

    pub fn warning(self, message: impl Into<String>) -> Fault {
        self.fault(Diagnostic::warning(message))
    }
}

/// A message whose line has not been looked up yet.
#[derive(Clone, Debug)]
pub struct Fault {
    pub diagnostic: Box<Diagnostic>,
    pub span: Span,
}

impl Fault {
    pub fn with_help(self, help: impl Into<String>) -> Self {
        self.span.fault(self.diagnostic.with_help(help))
    }

    pub fn suggesting<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        self.span.fault(self.diagnostic.suggesting(name, candidates))
    }
}

pub type Outcome<T> = Result<T, Fault>;

/// A file that a program read.
pub struct Source {
    pub file: Arc<SourceFile>,
    pub is_library: bool,
    /// Unity would rewrite its old names on import.
    pub is_upgraded: bool,
}

/// Every file that a program read.
#[derive(Default)]
pub struct Sources {
    pub files: Vec<Source>,
    pub origin: Option<Chunk>,
}

impl Sources {
    pub fn get(&self, span: Span) -> Option<&Source> {
        self.files.get(span.file as usize)
    }

    pub fn is_users(&self, span: Span) -> bool {
        self.get(span).is_some_and(|source| !source.is_library)
    }

    pub fn chunk(&self, span: Span) -> Chunk {
        match self.get(span) {
            Some(source) => Chunk { file: source.file.clone(), range: span.start as usize..span.end as usize },
            None => Chunk::whole(Arc::new(SourceFile { path: "predefined".into(), text: String::new() })),
        }
    }

    /// Moves a fault in the library to `cause`, the code that led there.
    pub fn blame(&self, mut fault: Fault, cause: Span) -> Fault {
        if self.is_users(cause) && !self.is_users(fault.span) {
            self.name_library_line(&mut fault);
            fault.span = cause;
        }
        fault
    }

    pub fn locate(&self, mut fault: Fault) -> Diagnostic {
        match &self.origin {
            _ if fault.diagnostic.place.is_some() => *fault.diagnostic,
            Some(origin) if !self.is_users(fault.span) => {
                self.name_library_line(&mut fault);
                origin.locate(*fault.diagnostic)
            }
            _ if fault.span == Span::NOWHERE => *fault.diagnostic,
            _ => self.chunk(fault.span).locate(*fault.diagnostic),
        }
    }

    fn name_library_line(&self, fault: &mut Fault) {
        let Some(Source { file, .. }) = self.get(fault.span) else { return };
        let line = file.text[..fault.span.start as usize].matches('\n').count() + 1;
        fault.diagnostic.message += &format!(" (in {}:{line})", file.path.display());
    }
}
