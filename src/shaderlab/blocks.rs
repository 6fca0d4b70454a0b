//! The nesting of Shader, Category, SubShader and Pass.

use super::{
    Entry, Language, PassBlock, ProgramBlock, Quoted, ShaderFile, Span, SubShader, Tags, fixed_function, properties,
    scanner::{Parsed, Scanner},
    state,
};
use crate::Diagnostic;

const MAX_CATEGORY_DEPTH: usize = 16;
/// Of each in a file. Every pass copies what it inherits, so these bound the work.
const MAX_PASSES: usize = 1024;
const MAX_TAGS: usize = 256;
const MAX_SHARED_BLOCKS: usize = 256;

/// Each language's words for a program, a shared block and the end of either.
const LANGUAGES: [(Language, &str, &str, &str); 3] = [
    (Language::Cg, "CGPROGRAM", "CGINCLUDE", "ENDCG"),
    (Language::Hlsl, "HLSLPROGRAM", "HLSLINCLUDE", "ENDHLSL"),
    (Language::Glsl, "GLSLPROGRAM", "GLSLINCLUDE", "ENDGLSL"),
];

const SHADER_COMMANDS: &[&str] =
    &["Properties", "SubShader", "Category", "Fallback", "CustomEditor", "CustomEditorForRenderPipeline", "Dependency"];
const SUB_SHADER_COMMANDS: &[&str] = &["Pass", "GrabPass", "UsePass"];
const COMMON_COMMANDS: &[&str] = &["Tags", "Name", "LOD", "PackageRequirements"];

/// A `CGINCLUDE` block. It serves the programs before and after it: those of its SubShader, or all if it is in none.
struct SharedBlock {
    language: Language,
    body: Span,
    sub_shader: Option<usize>,
}

#[derive(Default)]
struct Parser {
    file: ShaderFile,
    shared: Vec<SharedBlock>,
    /// The number of the SubShader that is being read.
    sub_shader: Option<usize>,
    pass_count: usize,
}

pub(super) fn shader(mut scanner: Scanner) -> Parsed<ShaderFile> {
    let mut parser = Parser::default();
    if !scanner.eat_word("Shader") {
        return Err(scanner.expected("`Shader`").with_help("a shader file starts with `Shader \"Name\" {`"));
    }
    parser.file.name = scanner.quoted()?;
    parser.category(&mut scanner, PassBlock::default(), 0)?;
    if !scanner.is_at_end() {
        let warning = Diagnostic::warning("text after the shader's closing brace is ignored");
        scanner.warn(scanner.next_span(), warning.with_help("look for a `}` too many above"));
    }
    let Parser { mut file, shared, .. } = parser;
    for (index, sub_shader) in file.sub_shaders.iter_mut().enumerate() {
        for entry in &mut sub_shader.entries {
            if let Entry::Pass(PassBlock { program: Some(program), .. })
            | Entry::Surface(PassBlock { program: Some(program), .. }) = entry
            {
                let serves = |block: &&SharedBlock| {
                    block.language == program.language && block.sub_shader.is_none_or(|own| own == index)
                };
                program.shared = shared.iter().filter(serves).map(|block| block.body.clone()).collect();
            }
        }
    }
    file.warnings = scanner.warnings;
    Ok(file)
}

impl Parser {
    /// Reads a block, calling `item` for whatever is not a shared block.
    fn scope(
        &mut self,
        scanner: &mut Scanner,
        mut item: impl FnMut(&mut Self, &mut Scanner) -> Parsed<()>,
    ) -> Parsed<()> {
        scanner.block(|scanner| {
            let Some(&(language, _, _, end)) = LANGUAGES.iter().find(|words| words.2 == scanner.peek_word()) else {
                return item(self, scanner);
            };
            within_limit(scanner, self.shared.len(), MAX_SHARED_BLOCKS, "shared blocks")?;
            self.shared.push(SharedBlock { language, body: scanner.program(end)?, sub_shader: self.sub_shader });
            Ok(())
        })
    }

    /// The body of the Shader, or of a Category.
    fn category(&mut self, scanner: &mut Scanner, mut inherited: PassBlock, depth: usize) -> Parsed<()> {
        within_limit(scanner, depth, MAX_CATEGORY_DEPTH, "levels of Category")?;
        self.scope(scanner, |parser, scanner| {
            let span = scanner.next_span();
            match scanner.eat_keyword(SHADER_COMMANDS) {
                Some("Properties") => properties::block(scanner, &mut parser.file.properties)?,
                Some("SubShader") => parser.sub_shader(scanner, PassBlock { span, ..inherited.clone() })?,
                Some("Category") => parser.category(scanner, inherited.clone(), depth + 1)?,
                Some("Fallback") if scanner.eat_choice(state::SWITCH).is_some() => parser.file.fallback = None,
                Some("Fallback") => {
                    parser.file.fallback = Some(scanner.quoted()?).filter(|name| !name.text.is_empty());
                    // Old files name a level of detail after it.
                    if scanner.eat(',') {
                        scanner.number()?;
                    }
                }
                Some(_) => {
                    scanner.quoted()?;
                    if scanner.eat('=') || scanner.is_at('"') {
                        scanner.quoted()?;
                    }
                }
                None => common_command(scanner, &mut inherited, SHADER_COMMANDS)?,
            }
            Ok(())
        })
    }

    fn sub_shader(&mut self, scanner: &mut Scanner, mut inherited: PassBlock) -> Parsed<()> {
        within_limit(scanner, self.file.sub_shaders.len(), MAX_PASSES, "SubShaders")?;
        let mut entries = Vec::new();
        self.sub_shader = Some(self.file.sub_shaders.len());
        self.scope(scanner, |parser, scanner| {
            let span = scanner.next_span();
            let fresh = || PassBlock { span, packages: Vec::new(), ..inherited.clone() };
            let entry = match scanner.eat_keyword(SUB_SHADER_COMMANDS) {
                Some("Pass") => Entry::Pass(parser.pass(scanner, fresh())?),
                Some("GrabPass") => grab_pass(scanner, fresh())?,
                Some(_) => Entry::Use(scanner.quoted()?),
                None => match program(scanner)? {
                    Some(program) => Entry::Surface(PassBlock { program: Some(program), ..fresh() }),
                    None => return common_command(scanner, &mut inherited, SUB_SHADER_COMMANDS),
                },
            };
            within_limit(scanner, parser.pass_count, MAX_PASSES, "passes")?;
            parser.pass_count += 1;
            entries.push(entry);
            Ok(())
        })?;
        self.sub_shader = None;
        let PassBlock { span, tags, packages, .. } = inherited;
        self.file.sub_shaders.push(SubShader { span, tags, packages, entries });
        Ok(())
    }

    fn pass(&mut self, scanner: &mut Scanner, mut pass: PassBlock) -> Parsed<PassBlock> {
        self.scope(scanner, |_, scanner| {
            let Some(program) = program(scanner)? else { return common_command(scanner, &mut pass, &[]) };
            // A pass may hold a program for each platform; the Cg one is Direct3D's.
            match &pass.program {
                Some(_) if program.language == Language::Glsl => {}
                Some(first) if first.language != Language::Glsl => {
                    let failure = scanner.error_at(program.keyword, "this pass already has a program");
                    return Err(failure.with_help("give each program a `Pass { }` of its own"));
                }
                _ => pass.program = Some(program),
            }
            Ok(())
        })?;
        Ok(pass)
    }
}

fn within_limit(scanner: &Scanner, count: usize, limit: usize, what: &str) -> Parsed<()> {
    if count < limit {
        return Ok(());
    }
    Err(scanner.error_at(scanner.next_span(), format!("the shader is past the limit of {limit} {what}")))
}

fn program(scanner: &mut Scanner) -> Parsed<Option<ProgramBlock>> {
    let Some(&(language, _, _, end)) = LANGUAGES.iter().find(|words| words.1 == scanner.peek_word()) else {
        return Ok(None);
    };
    Ok(Some(ProgramBlock { language, keyword: scanner.next_span(), shared: Vec::new(), body: scanner.program(end)? }))
}

fn grab_pass(scanner: &mut Scanner, mut pass: PassBlock) -> Parsed<Entry> {
    let mut texture = None;
    scanner.block(|scanner| {
        if !scanner.is_at('"') {
            return common_command(scanner, &mut pass, &[]);
        }
        texture = Some(scanner.quoted()?.text).filter(|name| !name.is_empty());
        Ok(())
    })?;
    Ok(Entry::Grab(pass, texture))
}

/// A command that any block may hold. `others` are the enclosing block's own, for suggestions.
fn common_command(scanner: &mut Scanner, pass: &mut PassBlock, others: &[&'static str]) -> Parsed<()> {
    match scanner.eat_keyword(COMMON_COMMANDS) {
        Some("Tags") => scanner.block(|scanner| tag(scanner, &mut pass.tags))?,
        Some("Name") => pass.name = scanner.quoted()?.text,
        Some("LOD") => drop(scanner.number()?),
        Some(_) => scanner.block(|scanner| package(scanner, &mut pass.packages))?,
        None if state::command(scanner, &mut pass.state)? => {}
        None if fixed_function::command(scanner, &mut pass.fixed_function)? => {}
        None => return Err(unknown_command(scanner, others)),
    }
    Ok(())
}

fn unknown_command(scanner: &Scanner, others: &[&'static str]) -> Diagnostic {
    let word = scanner.peek_word();
    let is_among = |commands: &[&str]| commands.iter().any(|command| command.eq_ignore_ascii_case(word));
    let failure = scanner.expected("a ShaderLab command");
    if is_among(SHADER_COMMANDS) || is_among(SUB_SHADER_COMMANDS) {
        return failure.with_help(format!("`{word}` does not belong in this block; check the braces above it"));
    }
    let programs = LANGUAGES.iter().flat_map(|words| [words.1, words.2]);
    let commands = [others, COMMON_COMMANDS, state::COMMANDS, fixed_function::COMMANDS].concat();
    failure.suggesting(word, commands.into_iter().chain(programs))
}

fn tag(scanner: &mut Scanner, tags: &mut Tags) -> Parsed<()> {
    within_limit(scanner, tags.0.len(), MAX_TAGS, "tags")?;
    let key = scanner.quoted()?;
    scanner.expect('=')?;
    let value = scanner.quoted()?;
    scanner.eat(',');
    let name = key.text.to_lowercase();
    let warning = Diagnostic::warning(format!("the tag `{}` means nothing to Unity", key.text));
    let warning = warning.suggesting(&name, ["LightMode", "Queue"]);
    if warning.help.is_some() && !matches!(name.as_str(), "lightmode" | "queue") {
        scanner.warn(key.span, warning);
    }
    tags.0.push((name, value));
    Ok(())
}

fn package(scanner: &mut Scanner, packages: &mut Vec<Quoted>) -> Parsed<()> {
    within_limit(scanner, packages.len(), MAX_TAGS, "required packages")?;
    packages.push(scanner.quoted()?);
    if scanner.eat(':') {
        scanner.quoted()?;
    }
    Ok(())
}
