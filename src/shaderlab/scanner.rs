//! ShaderLab's words, numbers and strings. The parser asks for each in turn, since attributes and programs hold free text.

use std::path::Path;

use super::{MAX_WARNINGS, Quoted, Span};
use crate::{Diagnostic, shader::Setting};

pub(super) type Parsed<T> = Result<T, Diagnostic>;

pub(super) struct Scanner<'a> {
    path: &'a Path,
    text: &'a str,
    /// Always at the start of a token, or at the end.
    at: usize,
    pub warnings: Vec<Diagnostic>,
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

/// The length of the comment that `text` starts with, or 0.
fn comment_length(text: &str) -> usize {
    if text.starts_with("//") {
        text.find(['\n', '\r']).unwrap_or(text.len())
    } else if let Some(inside) = text.strip_prefix("/*") {
        inside.find("*/").map_or(text.len(), |end| end + 4)
    } else {
        0
    }
}

impl<'a> Scanner<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        let mut scanner = Self { path, text, at: 0, warnings: Vec::new() };
        scanner.advance(0);
        scanner
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Takes `length` bytes, and the blanks and comments after them.
    fn advance(&mut self, length: usize) -> Span {
        let taken = self.at..self.at + length;
        self.at = taken.end;
        loop {
            let rest = self.rest().trim_start_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}\0".contains(c));
            // Unity's upgrader leaves `#warning` lines between commands.
            let skipped =
                if rest.starts_with('#') { rest.find('\n').unwrap_or(rest.len()) } else { comment_length(rest) };
            self.at = self.text.len() - rest.len() + skipped;
            if skipped == 0 {
                return taken;
            }
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    pub fn is_at(&self, symbol: char) -> bool {
        self.rest().starts_with(symbol)
    }

    pub fn is_at_number(&self) -> bool {
        self.rest().starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
    }

    /// The next word, or nothing if something else comes next.
    pub fn peek_word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c| !is_word_part(c)).unwrap_or(rest.len())]
    }

    /// The next word or symbol.
    pub fn next_span(&self) -> Span {
        let symbol = self.rest().chars().next().map_or(0, char::len_utf8);
        self.at..self.at + self.peek_word().len().max(symbol)
    }

    pub fn error_at(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.path, self.text, span)
    }

    pub fn expected(&self, wanted: &str) -> Diagnostic {
        let found = match &self.text[self.next_span()] {
            "" => "the end of the file".into(),
            token => format!("`{token}`"),
        };
        self.error_at(self.next_span(), format!("expected {wanted}, found {found}"))
    }

    pub fn warn(&mut self, span: Span, warning: Diagnostic) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning.at(self.path, self.text, span));
        }
    }

    pub fn eat(&mut self, symbol: char) -> bool {
        let is_there = self.is_at(symbol);
        if is_there {
            self.advance(symbol.len_utf8());
        }
        is_there
    }

    pub fn expect(&mut self, symbol: char) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    /// Takes `word` in any letter case.
    pub fn eat_word(&mut self, word: &str) -> bool {
        let is_there = self.peek_word().eq_ignore_ascii_case(word);
        if is_there {
            self.advance(word.len());
        }
        is_there
    }

    pub fn word(&mut self, wanted: &str) -> Parsed<&'a str> {
        let word = self.peek_word();
        if word.is_empty() {
            return Err(self.expected(wanted));
        }
        self.advance(word.len());
        Ok(word)
    }

    pub fn eat_choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(name, _)| self.eat_word(name)).map(|&(_, value)| value)
    }

    pub fn choice<T: Copy>(&mut self, wanted: &str, choices: &[(&str, T)]) -> Parsed<T> {
        self.eat_choice(choices).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            self.expected(wanted)
                .with_help(format!("use one of {}", names.join(", ")))
                .suggesting(self.peek_word(), names)
        })
    }

    /// Takes whichever of `keywords` is next, and returns it as the list spells it.
    pub fn eat_keyword(&mut self, keywords: &[&'static str]) -> Option<&'static str> {
        keywords.iter().copied().find(|keyword| self.eat_word(keyword))
    }

    /// A string, which may span lines and has no escapes.
    pub fn quoted(&mut self) -> Parsed<Quoted> {
        let Some(inside) = self.rest().strip_prefix('"') else { return Err(self.expected("text in quotes")) };
        let length = inside.find('"').ok_or_else(|| self.error_at(self.next_span(), "this quote is never closed"))?;
        Ok(Quoted { text: inside[..length].into(), span: self.advance(length + 2) })
    }

    pub fn number(&mut self) -> Parsed<f32> {
        let sign = if self.eat('-') { -1.0 } else { 1.0 };
        self.eat('+');
        let (rest, mut length) = (self.rest(), self.peek_word().len());
        if rest[..length].ends_with(['e', 'E']) && rest[length..].starts_with(['+', '-']) {
            length += 1 + rest[length + 1..].bytes().take_while(u8::is_ascii_digit).count();
        }
        let digits = rest[..length].trim_end_matches(['f', 'F']);
        let number = digits.parse::<f32>().ok().filter(|_| self.is_at_number());
        let number = number.ok_or_else(|| self.expected("a number"))?;
        self.advance(length);
        Ok(sign * number)
    }

    /// `[_Name]`, if that is next.
    pub fn eat_reference(&mut self) -> Parsed<Option<String>> {
        if !self.eat('[') {
            return Ok(None);
        }
        let name = self.word("a property's name")?;
        self.expect(']')?;
        Ok(Some(name.into()))
    }

    /// A number or `[_Name]`.
    pub fn setting(&mut self) -> Parsed<Setting> {
        Ok(match self.eat_reference()? {
            Some(name) => Setting::Property(name),
            None => Setting::Fixed(self.number()?),
        })
    }

    /// The text between `[` and `]`, which must be next.
    pub fn bracketed(&mut self) -> Parsed<&'a str> {
        let rest = self.rest();
        let end = rest.find(']').ok_or_else(|| self.error_at(self.next_span(), "this `[` is never closed"))?;
        self.advance(end + 1);
        Ok(&rest[1..end])
    }

    /// Calls `item` for everything between the braces that come next.
    pub fn block(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let open = self.next_span();
        self.expect('{')?;
        while !self.eat('}') {
            if self.is_at_end() {
                return Err(self.error_at(open, "this `{` is never closed"));
            } else if self.is_at(';') {
                let span = self.advance(1);
                self.warn(span, Diagnostic::warning("ShaderLab has no semicolons, and Unity may reject this one"));
            } else {
                item(self)?;
            }
        }
        Ok(())
    }

    /// The text from the end of the next word up to the word `end`, which a comment hides.
    pub fn program(&mut self, end: &str) -> Parsed<Span> {
        let keyword = self.next_span();
        let mut at = keyword.end;
        while let Some(found) = self.text[at..].find(['/', 'E']) {
            at += found;
            let is_part_of_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
            let after = self.text[at..].strip_prefix(end);
            if after.is_some_and(|after| !after.starts_with(is_part_of_name))
                && !self.text[..at].ends_with(is_part_of_name)
            {
                self.at = at;
                self.advance(end.len());
                return Ok(keyword.end..at);
            }
            at += comment_length(&self.text[at..]).max(1);
        }
        Err(self.error_at(keyword, format!("this program has no `{end}`")))
    }
}
