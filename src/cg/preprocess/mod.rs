//! C's preprocessor: this file reads files and obeys directives.

mod condition;
mod macros;

use std::{collections::hash_map::Entry, path::PathBuf, sync::Arc};

use bumpalo::Bump;
use foldhash::{HashMap, HashSet};

use self::macros::Macro;
use super::{
    Pragma, SourceFile, Unit,
    lex::{Kind, Lexer, Token},
    limits,
    report::{Outcome, Source, Sources, Span},
};
use crate::shader::Stage;

/// Unity compiles each stage apart, with a macro such as `SHADER_STAGE_VERTEX` defined.
const STAGE_MACRO: &str = "SHADER_STAGE_";

/// The program's tokens for each stage, with directives obeyed and macros expanded.
///
/// Most programs never ask which stage they are; then there is one list for all.
pub fn preprocess<'a>(
    arena: &'a Bump,
    unit: &Unit,
    stages: &[Stage],
    sources: &mut Sources,
) -> Outcome<Vec<Vec<Token<'a>>>> {
    let mut lists = Vec::new();
    for stage in stages {
        let mut preprocessor = Preprocessor::new(arena, unit, sources, None);
        preprocessor.predefine(&format!("{STAGE_MACRO}{stage:?}").to_uppercase(), "1");
        let mut tokens = Vec::with_capacity(1 << 14);
        while let Some(token) = preprocessor.next_expanded()? {
            tokens.push(token);
        }
        lists.push(tokens);
        if lists.len() == 1 && !preprocessor.asks_for_stage {
            break;
        }
    }
    Ok(lists)
}

/// The `#pragma` lines of a program, in order.
///
/// As in Unity, those in the chunks count even under a false `#if`. It never fails: faulty directives are passed over,
/// and compiling reports them.
pub fn pragmas(unit: &Unit) -> Vec<Pragma> {
    let search = || {
        let (arena, mut sources) = (Bump::new(), Sources::default());
        let mut preprocessor = Preprocessor::new(&arena, unit, &mut sources, Some(Vec::new()));
        while preprocessor.work <= limits::TOKENS && !matches!(preprocessor.next_in_file(), Ok(None)) {}
        preprocessor.pragmas.unwrap_or_default()
    };
    super::on_deep_stack(search).unwrap_or_default()
}

/// Unity's editor rewrites these names when it imports a file.
fn upgraded(name: &str) -> &str {
    match name {
        "_Object2World" => "unity_ObjectToWorld",
        "_World2Object" => "unity_WorldToObject",
        "_LightMatrix0" => "unity_WorldToLight",

        "_CameraToWorld" => "unity_CameraToWorld",
        "_Projector" => "unity_Projector",
        "_ProjectorClip" => "unity_ProjectorClip",
        _ => name,
    }
}

struct OpenFile<'a> {
    lexer: Lexer<'a>,
    /// 0 for a chunk.
    depth: usize,
    /// Some `#include` on the way here was not `#include_with_pragmas`.
    hides_pragmas: bool,
    is_upgraded: bool,
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    span: Span,
    is_active: bool,
    /// A branch was taken already, or the whole group is being skipped.
    is_settled: bool,
}

struct Preprocessor<'a, 'u> {
    arena: &'a Bump,
    unit: &'u Unit,
    sources: &'u mut Sources,
    /// The text of each of `sources` that this run opened, and where to find each path among them.
    texts: Vec<&'a str>,
    numbers: HashMap<PathBuf, u32>,
    included_once: HashSet<u32>,
    /// The innermost is last.
    open: Vec<OpenFile<'a>>,
    conditionals: Vec<Conditional>,
    macros: HashMap<&'a str, Macro<'a>>,
    /// Tokens to read before the file's, last first.
    pending: Vec<Token<'a>>,
    /// While a token list is being expanded, the part of `pending` that is not to be read.
    floors: Vec<usize>,
    in_condition: bool,
    asks_for_stage: bool,
    includes: usize,
    work: usize,
    /// Collected only when they are all that is wanted.
    pragmas: Option<Vec<Pragma>>,
}

impl<'a, 'u> Preprocessor<'a, 'u> {
    fn new(arena: &'a Bump, unit: &'u Unit, sources: &'u mut Sources, pragmas: Option<Vec<Pragma>>) -> Self {
        sources.origin.clone_from(&unit.origin);
        let mut this = Self {
            arena,
            unit,
            texts: vec![""; sources.files.len()],
            sources,
            numbers: HashMap::default(),
            included_once: HashSet::default(),
            open: Vec::new(),
            conditionals: Vec::new(),
            macros: HashMap::default(),
            pending: Vec::new(),
            floors: Vec::new(),
            in_condition: false,
            asks_for_stage: false,
            includes: 0,
            work: 0,
            pragmas,
        };
        unit.defines.iter().for_each(|(name, replacement)| this.predefine(name, replacement));
        for chunk in unit.chunks.iter().rev() {
            let number = this.register(&chunk.file);
            this.open(number, chunk.range.clone(), 0, false);
        }
        this
    }

    fn predefine(&mut self, name: &str, replacement: &str) {
        let line = self.arena.alloc_str(&format!("{name} {replacement}"));
        let tokens = Lexer::new(line, 0..line.len(), 0).map(|token| Token { span: Span::NOWHERE, ..token });
        // A keyword such as `2D` is no name, and so cannot be tested for either.
        let _ = self.define(&tokens.collect::<Vec<_>>(), Span::NOWHERE);
    }

    fn register(&mut self, file: &Arc<SourceFile>) -> u32 {
        let next = self.texts.len() as u32;
        match self.numbers.entry(file.path.clone()) {
            Entry::Occupied(known) if self.sources.files[*known.get() as usize].file == *file => return *known.get(),
            entry => entry.insert_entry(next),
        };
        let is_library = self.unit.includes.is_library(file);
        let is_upgraded = !is_library && !file.text.contains("UNITY_SHADER_NO_UPGRADE");
        self.sources.files.push(Source { file: file.clone(), is_library, is_upgraded });
        self.texts.push(self.arena.alloc_str(&file.text));
        next
    }

    fn open(&mut self, number: u32, range: std::ops::Range<usize>, depth: usize, hides_pragmas: bool) {
        // Comments make no tokens, yet take time to read.
        self.work += range.len() / 64;
        let lexer = Lexer::new(self.texts[number as usize], range, number);
        let is_upgraded = self.sources.files[number as usize].is_upgraded;
        self.open.push(OpenFile { lexer, depth, hides_pragmas, is_upgraded });
    }

    fn spend(&mut self, tokens: usize, span: Span) -> Outcome<()> {
        self.work += tokens;
        if self.work > limits::TOKENS {
            return Err(span.error(format!("the program expands to more than the limit of {} tokens", limits::TOKENS)));
        }
        Ok(())
    }

    fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|conditional| conditional.is_active)
    }

    /// The next token of the files that is neither in a directive nor skipped.
    fn next_in_file(&mut self) -> Outcome<Option<Token<'a>>> {
        while let Some(file) = self.open.last_mut() {
            let Some(mut token) = file.lexer.next() else {
                self.open.pop();
                continue;
            };
            let is_upgraded = file.is_upgraded;
            let upgrade = |token: &mut Token| token.text = if is_upgraded { upgraded(token.text) } else { token.text };
            if token.starts_line && token.text == "#" {
                let tokens = std::iter::from_fn(|| file.lexer.next_on_line());
                let mut line: Vec<_> = tokens.take(limits::TOKENS).collect();
                line.iter_mut().for_each(upgrade);
                self.asks_for_stage |= line.iter().any(|token| token.text.starts_with(STAGE_MACRO));
                self.spend(line.len() + 1, token.span)?;
                if let [name, rest @ ..] = &line[..] {
                    self.directive(name.text, rest, token.span.to(line[line.len() - 1].span))?;
                }
                continue;
            }
            self.spend(1, token.span)?;
            if self.is_active() {
                upgrade(&mut token);
                return Ok(Some(token));
            }
        }
        match self.conditionals.pop() {
            Some(open) => Err(open.span.error("this `#if` has no `#endif`")),
            None => Ok(None),
        }
    }

    fn directive(&mut self, name: &str, rest: &[Token<'a>], span: Span) -> Outcome<()> {
        let unopened = || span.error(format!("`#{name}` has no `#if` before it"));
        match name {
            "if" | "ifdef" | "ifndef" => {
                let is_settled = !self.is_active();
                self.conditionals.push(Conditional { span, is_active: false, is_settled });
                self.branch(name, rest, span)?;
            }
            "elif" | "else" if self.conditionals.is_empty() => return Err(unopened()),
            "elif" | "else" => self.branch(name, rest, span)?,
            "endif" => _ = self.conditionals.pop().ok_or_else(unopened)?,
            "pragma" => self.pragma(rest, span),
            _ if !self.is_active() => {}
            "define" => self.define(rest, span)?,
            "undef" => _ = self.macros.remove(macros::name(rest, span)?),
            "include" | "include_with_pragmas" => self.include(rest, span, name == "include")?,
            "error" => return Err(span.error(format!("#error {}", spell(rest)))),
            "line" | "warning" => {}
            _ => {
                let known = ["define", "undef", "include", "pragma", "if", "ifdef", "ifndef", "elif", "else", "endif"];
                return Err(span.error(format!("unknown directive `#{name}`")).suggesting(name, known));
            }
        }
        Ok(())
    }

    /// Enters the next branch of the innermost conditional.
    fn branch(&mut self, directive: &str, rest: &[Token<'a>], span: Span) -> Outcome<()> {
        let innermost = self.conditionals.len() - 1;
        let is_active = !self.conditionals[innermost].is_settled
            && match directive {
                "else" => true,
                "ifdef" => self.macros.contains_key(macros::name(rest, span)?),
                "ifndef" => !self.macros.contains_key(macros::name(rest, span)?),
                _ => self.condition(rest, span)?,
            };
        self.conditionals[innermost].is_active = is_active;
        self.conditionals[innermost].is_settled |= is_active;
        Ok(())
    }

    fn pragma(&mut self, rest: &[Token<'a>], span: Span) {
        let is_active = self.is_active();
        if is_active && matches!(rest, [Token { text: "once", .. }]) {
            self.included_once.insert(span.file);
        } else if let (Some(pragmas), Some(file)) = (&mut self.pragmas, self.open.last())
            && (is_active || file.depth == 0)
        {
            let words = spell(rest).split_whitespace().map(String::from).collect();
            pragmas.push(Pragma { words, place: self.sources.chunk(span), is_included: file.hides_pragmas });
        }
    }

    fn include(&mut self, rest: &[Token<'a>], span: Span, hides_pragmas: bool) -> Outcome<()> {
        let is_computed = rest.first().is_some_and(|first| first.kind == Kind::Name);
        let written = if is_computed { spell(&self.expand_list(rest, span)?) } else { spell(rest) };
        let between = |open, close| Some(written.strip_prefix(open)?.split_once(close)?.0);
        let name = between('"', '"').or_else(|| between('<', '>'));
        let name = name.ok_or_else(|| span.error("`#include` needs a file name in double quotes"))?;

        let Some(from) = self.open.last() else { return Ok(()) };
        let (depth, hides_pragmas) = (from.depth + 1, from.hides_pragmas || hides_pragmas);
        self.includes += 1;
        if depth > limits::INCLUDE_DEPTH {
            let fault = span.error(format!("includes nest deeper than the limit of {}", limits::INCLUDE_DEPTH));
            return Err(fault.with_help("if the file includes itself, guard it with `#ifndef` or `#pragma once`"));
        }
        if self.includes > limits::INCLUDES {
            return Err(span.error(format!("the program follows more than the limit of {} includes", limits::INCLUDES)));
        }
        let from = &self.sources.files[span.file as usize].file;
        let file = self.unit.includes.resolve(name, from).map_err(|diagnostic| span.fault(diagnostic))?;
        let number = self.register(&file);
        if !self.included_once.contains(&number) {
            self.open(number, 0..file.text.len(), depth, hides_pragmas);
        }
        Ok(())
    }
}

/// The tokens as text, with one space wherever there was any.
fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text += token.text;
    }
    text
}
