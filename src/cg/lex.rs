//! Text to tokens. Nothing fails here: a stray character is a symbol, which only the parser minds.

use std::ops::Range;

use super::report::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Number,
    /// In double quotes, which its text includes.
    Text,
    Symbol,
    /// The end of the input, or of the expansion of the macro that its text names.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
    /// It named a macro inside that macro's own expansion, so it never expands.
    pub is_spent: bool,
}

impl<'a> Token<'a> {
    pub fn new(kind: Kind, text: &'a str, span: Span) -> Self {
        Self { kind, text, span, starts_line: false, follows_space: true, is_spent: false }
    }
}

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    file: u32,
    starts_line: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, range: Range<usize>, file: u32) -> Self {
        Self { text: &text[..range.end], at: range.start, file, starts_line: true }
    }

    /// The next token, unless the line ends first.
    pub fn next_on_line(&mut self) -> Option<Token<'a>> {
        let follows_space = self.skip_space();
        if self.starts_line { None } else { self.token(follows_space) }
    }

    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn skip_space(&mut self) -> bool {
        let start = self.at;
        let bytes = self.text.as_bytes();
        while self.at < bytes.len() {
            match bytes[self.at] {
                b' ' | b'\t' | b'\r' | 0x0B | 0x0C => self.at += 1,
                b'\n' => (self.at, self.starts_line) = (self.at + 1, true),
                b'\\' => match self.text[self.at + 1..].trim_start_matches([' ', '\t', '\r']).strip_prefix('\n') {
                    Some(rest) => self.at = bytes.len() - rest.len(),
                    None => break,
                },
                b'/' if self.byte(1) == b'/' => self.skip_line_comment(),
                b'/' if self.byte(1) == b'*' => {
                    self.at = self.text[self.at + 2..].find("*/").map_or(bytes.len(), |end| self.at + end + 4);
                }
                0x80.. => match self.text[self.at..].chars().next() {
                    Some(space) if space.is_whitespace() || matches!(space, '\u{FEFF}' | '\u{200B}') => {
                        self.at += space.len_utf8();
                    }
                    _ => break,
                },
                _ => break,
            }
        }
        self.at > start
    }

    fn skip_line_comment(&mut self) {
        loop {
            let rest = &self.text[self.at..];
            let line = &rest[..rest.find('\n').unwrap_or(rest.len())];
            self.at += line.len();
            // The second byte of a Shift-JIS or GBK character can be a backslash, which must not join lines.
            let joined = line.trim_end_matches('\r').strip_suffix('\\');
            if self.at == self.text.len() || joined.is_none_or(|line| line.contains('\u{FFFD}')) {
                return;
            }
            self.at += 1;
        }
    }

    fn token(&mut self, follows_space: bool) -> Option<Token<'a>> {
        let start = self.at;
        let rest = self.text.as_bytes().get(start..)?;
        let (kind, length) = match rest {
            [] => return None,
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Kind::Name, word_length(rest)),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(rest)),
            [b'"', after @ ..] => match after.iter().position(|&byte| matches!(byte, b'"' | b'\n')) {
                Some(end) if after[end] == b'"' => (Kind::Text, end + 2),
                _ => (Kind::Symbol, 1),
            },
            [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'.', b'.', b'.', ..] => (Kind::Symbol, 3),
            [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'<' | b'>' | b'=' | b'!', b'=', ..] => {
                (Kind::Symbol, 2)
            }
            [first @ (b'+' | b'-' | b'&' | b'|' | b'<' | b'>' | b'#' | b':'), second, ..] if first == second => {
                (Kind::Symbol, 2)
            }
            _ => (Kind::Symbol, self.text[start..].chars().next()?.len_utf8()),
        };
        self.at += length;
        let span = Span { file: self.file, start: start as u32, end: self.at as u32 };
        let starts_line = std::mem::take(&mut self.starts_line);
        Some(Token { kind, text: &self.text[start..self.at], span, starts_line, follows_space, is_spent: false })
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let follows_space = self.skip_space();
        self.token(follows_space)
    }
}

fn word_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_', ..] = bytes[length..] {
        length += 1;
    }
    length
}

/// Unlike C's, a number ends before a swizzle: `0.5.xx`, `2..xxx`, `1.xx`.
fn number_length(bytes: &[u8]) -> usize {
    if let [b'0', b'x' | b'X', ..] = bytes {
        return word_length(bytes);
    }
    let digits = |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = digits(0);
    match bytes[end..] {
        [b'.', b'#', b'I', b'N', b'F', ..] => return end + 5,
        [b'.', b'x' | b'r', ..] => return end,
        [b'.', ..] => end = digits(end + 1),
        _ => {}
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = bytes[end..] {
        end += 2;
    }
    end + word_length(&bytes[end..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str) -> Vec<&str> {
        Lexer::new(text, 0..text.len(), 0).map(|token| token.text).collect()
    }

    #[test]
    fn numbers_end_before_swizzles() {
        assert_eq!(texts("0.5.xx 2..x 1.xx 1.f 1e-3h 0xFE+1").join(" "), "0.5 . xx 2. . x 1 . xx 1.f 1e-3h 0xFE + 1");
    }

    #[test]
    fn odd_spaces_and_misdecoded_comments_change_nothing() {
        assert_eq!(texts("\u{FEFF}a\u{A0}b // \u{FFFD}\\\r\nc // joined \\\r\nd\ne /* open"), ["a", "b", "c", "e"]);
    }
}
