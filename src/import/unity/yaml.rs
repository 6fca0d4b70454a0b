//! Unity's text form. It is nearly YAML: keys repeat, headers carry an extra word, and quotes close in the margin.

use std::{ops::Range, path::Path, sync::Arc};

use rayon::prelude::*;
use yaml_rust2::parser::{Event, Parser};

use super::{
    Guid, Reference, Value, class,
    file::{Document, MAX_DEPTH, unreadable},
};
use crate::Diagnostic;

const HEADER: &str = "--- !u!";

/// A cause, and its line in the parsed text, counted from 1.
type Fault = (String, usize);

pub(super) fn documents(path: &Path, text: &str) -> Result<Vec<Document>, Diagnostic> {
    let at_line = |cause: &str, start: usize, line: usize| {
        let start = start + text[start..].split_inclusive('\n').take(line).map(str::len).sum::<usize>();
        unreadable(cause).at(path, text, start..text.len())
    };
    if let Some(conflict) = text.find("\n<<<<<<< ") {
        return Err(at_line("it has an unresolved merge conflict", conflict + 1, 0));
    }
    let starts = text.match_indices(HEADER).map(|(at, _)| at).filter(|&at| at == 0 || text[..at].ends_with('\n'));
    let starts: Vec<_> = starts.chain([text.len()]).collect();
    if starts.len() == 1 {
        return Err(unreadable("it holds no objects").in_file(path));
    }
    let spans: Vec<Range<usize>> = starts.windows(2).map(|pair| pair[0]..pair[1]).collect();
    let parsed: Vec<_> = spans.par_iter().with_min_len(64).map(|span| document(&text[span.clone()])).collect();
    let located = parsed
        .into_iter()
        .zip(spans)
        .filter_map(|(document, span)| document.map_err(|(cause, line)| at_line(&cause, span.start, line)).transpose());
    located.collect()
}

fn document(text: &str) -> Result<Option<Document>, Fault> {
    let (header, body) = text.split_once('\n').unwrap_or((text, ""));
    let mut words = header[HEADER.len()..].split_whitespace();
    let numbers = words.next().zip(words.next().and_then(|anchor| anchor.strip_prefix('&')));
    let numbers = numbers.and_then(|(class, id)| Some((class.parse().ok()?, id.parse().ok()?)));
    let (class, id) = numbers.ok_or(("expected `--- !u!CLASS &ID`".into(), 0))?;
    if !class::is_read(class) {
        return Ok(None);
    }
    let mut kept = String::with_capacity(body.len());
    let mut is_read = true;
    for (number, line) in body.lines().enumerate() {
        if let Some(field) = line.strip_prefix("  ").filter(|rest| rest.starts_with(char::is_alphabetic)) {
            is_read = class::is_field_read(class, field.split(':').next().unwrap_or(field));
        }
        if is_read && number > 0 && line.starts_with('\'') {
            kept.push_str(&" ".repeat(MAX_DEPTH));
        }
        // Lines that are left out stay as empty ones, so that a fault's line is the file's.
        kept.extend([if is_read { line } else { "" }, "\n"]);
    }
    let Value::Map(mut entries) = parse(&kept)? else { return Err(("the object has no fields".into(), 0)) };
    let fields = Arc::new(entries.pop().map(|(_, fields)| fields).unwrap_or_default());
    Ok(Some(Document { id, class, is_stripped: words.next() == Some("stripped"), fields }))
}

/// Parses a `.meta` file.
pub(super) fn meta(path: &Path, text: &str) -> Result<Value, Diagnostic> {
    parse(text).map_err(|(cause, line)| unreadable(&format!("{cause}, in line {line}")).in_file(path))
}

fn parse(text: &str) -> Result<Value, Fault> {
    let mut parser = Parser::new_from_str(text);
    // For each list or map that is open, its items so far. A map's are keys and values in turn.
    let mut open: Vec<Vec<Value>> = Vec::new();
    loop {
        let (event, mark) = parser.next_token().map_err(|error| (error.info().into(), error.marker().line()))?;
        let value = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                return Err((format!("fields nest more than {MAX_DEPTH} deep"), mark.line()));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::Scalar(text, ..) => Value::Text(text),
            Event::SequenceEnd => Value::List(open.pop().unwrap_or_default()),
            Event::MappingEnd => map(open.pop().unwrap_or_default()),
            Event::Alias(_) | Event::StreamEnd => Value::Null,
            _ => continue,
        };
        match open.last_mut() {
            Some(items) => items.push(value),
            None => return Ok(value),
        }
    }
}

fn map(mut items: Vec<Value>) -> Value {
    if let [key, id, rest @ ..] = items.as_slice()
        && key.text() == "fileID"
    {
        let file = rest.as_chunks().0.iter().find(|[key, _]| key.text() == "guid");
        let file = file.and_then(|[_, guid]| Guid::parse(guid.text()));
        return Value::Reference(Reference { id: id.int().unwrap_or(0), file });
    }
    Value::Map(
        items.as_chunks_mut().0.iter_mut().map(|[key, value]| (key.text().into(), std::mem::take(value))).collect(),
    )
}
