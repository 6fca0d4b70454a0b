//! Warnings about shaders that compile, but do not do what their author expects.

use std::{collections::HashSet, ops::Range};

use crate::{
    Diagnostic,
    cg::Chunk,
    files,
    shader::{PassAction, Program, Shader},
    shaderlab::MAX_WARNINGS,
};

/// Each name in `text` that is outside a comment, with its bytes.
fn names(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let is_name_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + text[at..].find(|c| c == '/' || is_name_part(c))?;
            let rest = &text[start..];
            let length = match rest.as_bytes() {
                [b'/', b'/', ..] => rest.find('\n'),
                [b'/', b'*', ..] => rest.find("*/").map(|end| end + 2),
                [b'/', ..] => Some(1),
                _ => rest.find(|c| !is_name_part(c)),
            };
            at = start + length.unwrap_or(rest.len());
            if !rest.starts_with('/') {
                return Some((&text[start..at], start..at));
            }
        }
    })
}

/// Warns if the program of a pass with no `LightMode` reads light that Unity sets only for tagged passes.
pub(super) fn light_without_mode(program: &Chunk) -> Option<Diagnostic> {
    const LIGHT_NAMES: [&str; 5] =
        ["_WorldSpaceLightPos0", "WorldSpaceLightDir", "UnityWorldSpaceLightDir", "ObjSpaceLightDir", "ShadeSH9"];
    let mut previous = "";
    let (name, range) = names(program.text()).find(|&(name, _)| {
        let is_declaration = matches!(std::mem::replace(&mut previous, name), "float4" | "half4" | "fixed4");
        LIGHT_NAMES.contains(&name) || name == "_LightColor0" && !is_declaration
    })?;
    let warning =
        Diagnostic::warning(format!("this pass uses `{name}` but has no LightMode, so Unity sets up no light for it"));
    let place = Chunk { range: program.range.start + range.start..program.range.start + range.end, ..program.clone() };
    Some(place.locate(warning.with_help("add `Tags { \"LightMode\" = \"ForwardBase\" }` to the pass")))
}

/// The names that properties and GrabPasses give values to.
fn given_names(shader: &Shader) -> impl Iterator<Item = &str> {
    let grabbed = shader.passes.iter().filter_map(|pass| match &pass.action {
        PassAction::Grab(name) => name.as_deref(),
        PassAction::Draw(_) => None,
    });
    shader.properties.iter().map(|property| property.name.as_str()).chain(grabbed)
}

/// Whether neither the shader nor the engine gives the uniform or texture of this name a value.
pub(crate) fn is_left_to_scripts(shader: &Shader, name: &str) -> bool {
    const ENGINE_PREFIXES: [&str; 8] =
        ["unity_", "_Camera", "_Light", "_Shadow", "_Dither", "_GrabTexture", "_LastCamera", "_TextureSampleAdd"];
    let owner = ["_ST", "_TexelSize", "_HDR"].iter().find_map(|suffix| name.strip_suffix(suffix));
    given_names(shader).all(|given| given != name && Some(given) != owner)
        && !ENGINE_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Warns of each value that `programs` read, but that neither a property nor the engine gives.
pub(super) fn unset_uniforms<'a>(shader: &Shader, programs: impl Iterator<Item = &'a Program>) -> Vec<Diagnostic> {
    let is_unset = |name: &&str| is_left_to_scripts(shader, name);
    let mut unset = HashSet::new();
    for program in programs {
        let uniforms = program.uniforms.iter().map(|uniform| uniform.name.as_str());
        let read = uniforms.chain(program.textures.iter().map(|texture| texture.name.as_str()));
        // The compiler has already spoken of a uniform whose initialiser is ignored.
        let is_new =
            |name: &&str| !program.warnings.iter().any(|warning| warning.message.contains(&format!("`{name}`")));
        unset.extend(read.filter(is_unset).filter(is_new));
    }
    let Some(path) = shader.path.as_ref().filter(|_| !unset.is_empty()) else { return Vec::new() };
    // Names that the file does not hold belong to includes, whose authors know how they are set.
    let text = files::read_text(path).unwrap_or_default();
    let warnings = names(&text).filter(|(name, _)| unset.remove(name)).map(|(name, span)| {
        Diagnostic::warning(format!("`{name}` is not a property, so it has no value until a script or scene sets it"))
            .with_help("add it to the Properties block, unless it is an array or a matrix")
            .suggesting(name, given_names(shader))
            .at(path, &text, span)
    });
    warnings.take(MAX_WARNINGS).collect()
}
