//! Defining and expanding macros.

use super::{Preprocessor, spell};
use crate::cg::{
    lex::{Kind, Lexer, Token},
    limits,
    report::{Outcome, Span},
};

const VARIADIC: &str = "__VA_ARGS__";

#[derive(Clone, Copy)]
pub struct Macro<'a> {
    parameters: Option<&'a [&'a str]>,
    body: &'a [Token<'a>],
    /// Its tokens take the place of its use, so that messages point at the user's code.
    is_library: bool,
    is_expanding: bool,
}

/// The name that a directive starts with.
pub fn name<'a>(line: &[Token<'a>], span: Span) -> Outcome<&'a str> {
    let name = line.first().filter(|token| token.kind == Kind::Name);
    name.map(|token| token.text).ok_or_else(|| span.error("expected the name of a macro"))
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn define(&mut self, line: &[Token<'a>], span: Span) -> Outcome<()> {
        let name = name(line, span)?;
        let (parameters, body) = match &line[1..] {
            [Token { text: "(", follows_space: false, .. }, rest @ ..] => {
                let close = rest.iter().take(limits::NESTING).position(|token| token.text == ")");
                let close = close.ok_or_else(|| span.error("the macro's parameters have no closing `)`"))?;
                let names = rest[..close].iter().map(|token| token.text).filter(|&text| text != ",");
                let names: Vec<_> = names.map(|text| if text == "..." { VARIADIC } else { text }).collect();
                (Some(&*self.arena.alloc_slice_copy(&names)), &rest[close + 1..])
            }
            body => (None, body),
        };
        let (body, is_library) = (self.arena.alloc_slice_copy(body), !self.sources.is_users(span));
        self.macros.insert(name, Macro { parameters, body, is_library, is_expanding: false });
        Ok(())
    }

    fn next_unexpanded(&mut self) -> Outcome<Option<Token<'a>>> {
        while self.pending.len() > self.floors.last().copied().unwrap_or(0) {
            match self.pending.pop() {
                Some(Token { kind: Kind::End, text, .. }) => self.set_expanding(text, false),
                token => return Ok(token),
            }
        }
        if self.floors.is_empty() { self.next_in_file() } else { Ok(None) }
    }

    fn set_expanding(&mut self, name: &str, is_expanding: bool) {
        if let Some(definition) = self.macros.get_mut(name) {
            definition.is_expanding = is_expanding;
        }
    }

    pub(super) fn next_expanded(&mut self) -> Outcome<Option<Token<'a>>> {
        while let Some(token) = self.next_unexpanded()? {
            if token.kind != Kind::Name || token.is_spent {
                return Ok(Some(token));
            }
            if self.in_condition && token.text == "defined" {
                return self.defined(token.span).map(Some);
            }
            let Some(&definition) = self.macros.get(token.text) else { return Ok(Some(token)) };
            if definition.is_expanding {
                return Ok(Some(Token { is_spent: true, ..token }));
            }
            let mut arguments = Vec::new();
            if let Some(parameters) = definition.parameters {
                let next = self.next_unexpanded()?;
                if next.is_none_or(|next| next.text != "(") {
                    self.pending.extend(next);
                    return Ok(Some(token));
                }
                arguments = self.arguments(token, parameters)?;
            }
            let expansion = self.substitute(token, definition, &arguments)?;
            self.set_expanding(token.text, true);
            self.pending.push(Token { kind: Kind::End, ..token });
            self.pending.extend(expansion.into_iter().rev());
        }
        Ok(None)
    }

    /// Expands `tokens` with nothing after them.
    pub(super) fn expand_list(&mut self, tokens: &[Token<'a>], span: Span) -> Outcome<Vec<Token<'a>>> {
        if self.floors.len() >= limits::NESTING {
            return Err(span.error(format!("macro calls nest deeper than the limit of {}", limits::NESTING)));
        }
        let floor = self.pending.len();
        self.floors.push(floor);
        self.pending.extend(tokens.iter().rev());
        let expanded = std::iter::from_fn(|| self.next_expanded().transpose()).collect();
        self.pending.truncate(floor);
        self.floors.pop();
        expanded
    }

    fn defined(&mut self, span: Span) -> Outcome<Token<'a>> {
        let mut operand = self.next_unexpanded()?;
        if operand.is_some_and(|token| token.text == "(") {
            operand = self.next_unexpanded()?;
            self.next_unexpanded()?.filter(|token| token.text == ")").ok_or_else(|| span.error("expected `)`"))?;
        }
        let is_defined = self.macros.contains_key(name(operand.as_slice(), span)?);
        Ok(Token::new(Kind::Number, if is_defined { "1" } else { "0" }, span))
    }

    /// Reads up to the `)` that closes a call.
    fn arguments(&mut self, call: Token<'a>, parameters: &[&str]) -> Outcome<Vec<Vec<Token<'a>>>> {
        let is_variadic = parameters.last() == Some(&VARIADIC);
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let unclosed = || call.span.error(format!("the call of the macro `{}` has no closing `)`", call.text));
            let token = self.next_unexpanded()?.ok_or_else(unclosed)?;
            self.spend(1, call.span)?;
            match token.text {
                ")" if depth == 0 => break,
                "," if depth == 0 && !(is_variadic && arguments.len() + 1 == parameters.len()) => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            current.push(token);
        }
        if !(parameters.is_empty() && arguments.is_empty() && current.is_empty()) {
            arguments.push(current);
        }
        if is_variadic && arguments.len() + 1 == parameters.len() {
            arguments.push(Vec::new());
        }
        if arguments.len() != parameters.len() {
            let (name, wanted, given) = (call.text, parameters.len(), arguments.len());
            return Err(call.span.error(format!("the macro `{name}` takes {wanted} arguments, but is given {given}")));
        }
        Ok(arguments)
    }

    fn substitute(
        &mut self,
        call: Token<'a>,
        Macro { parameters, body, is_library, .. }: Macro<'a>,
        arguments: &[Vec<Token<'a>>],
    ) -> Outcome<Vec<Token<'a>>> {
        let parameter = |token: &Token| parameters?.iter().position(|&name| name == token.text);
        let mut expanded = vec![None; arguments.len()];
        let mut output = Vec::with_capacity(body.len());
        // Where the left operand of a `##` starts; an empty argument leaves nothing to paste to.
        let mut operand_start = 0;
        let mut pastes = false;
        let mut rest = body.iter().peekable();
        while let Some(token) = rest.next() {
            if token.text == "##" {
                pastes = true;
                continue;
            }
            let span = if is_library { call.span } else { token.span };
            let start = output.len();
            if let Some(index) = rest.peek().filter(|_| token.text == "#").and_then(|next| parameter(next)) {
                rest.next();
                let text = format!("\"{}\"", spell(&arguments[index]));
                self.spend(text.len(), call.span)?;
                output.push(Token::new(Kind::Text, self.arena.alloc_str(&text), span));
            } else if let Some(index) = parameter(token) {
                if pastes || rest.peek().is_some_and(|next| next.text == "##") {
                    output.extend(&arguments[index]);
                } else {
                    if expanded[index].is_none() {
                        expanded[index] = Some(self.expand_list(&arguments[index], call.span)?);
                    }
                    output.extend(expanded[index].iter().flatten());
                }
            } else {
                output.push(Token { span, ..*token });
            }
            self.spend(output.len() - start + 1, call.span)?;
            if !std::mem::take(&mut pastes) {
                operand_start = start;
            } else if operand_start < start && start < output.len() {
                self.paste(&mut output, start)?;
            }
        }
        Ok(output)
    }

    /// Joins the token at `right` to the one before it. Where that makes no single token, as in `a.##b`, FXC keeps both.
    fn paste(&mut self, tokens: &mut Vec<Token<'a>>, right: usize) -> Outcome<()> {
        let span = tokens[right - 1].span;
        let text = [tokens[right - 1].text, tokens[right].text].concat();
        self.spend(text.len(), span)?;
        let text = &*self.arena.alloc_str(&text);
        let joined = Lexer::new(text, 0..text.len(), 0).map(|token| Token { span, starts_line: false, ..token });
        tokens.splice(right - 1..=right, joined);
        Ok(())
    }
}
