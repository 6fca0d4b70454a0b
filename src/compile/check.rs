//! Compiling a shader's passes without drawing them.

use std::collections::{BTreeSet, HashSet};

use rayon::prelude::*;

use super::lints;
use crate::{
    Diagnostic,
    math::ColorSpace,
    shader::{DrawPass, LightMode, PassAction, ProgramRequest, Shader},
};

/// Which variants of each pass [`check`] compiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Variants {
    /// The one that a new material uses in a new scene.
    #[default]
    Default,
    /// That one, and one more for each other choice in each keyword set.
    Each,
}

/// The variant that a new material draws with under a shadowed sun and a point light, with `keywords` enabled on top.
pub fn default_request(
    shader: &Shader,
    light_mode: LightMode,
    pass: &DrawPass,
    keywords: &[String],
    color_space: ColorSpace,
) -> ProgramRequest {
    let mut enabled = default_keywords(shader, light_mode);
    for keyword in keywords {
        choose(&mut enabled, pass, keyword);
    }
    request(pass, &enabled, color_space)
}

fn request(pass: &DrawPass, enabled: &BTreeSet<String>, color_space: ColorSpace) -> ProgramRequest {
    let keywords = pass.select_keywords(|keyword| enabled.contains(keyword));
    ProgramRequest { keywords, color_space, ..ProgramRequest::default() }
}

fn default_keywords(shader: &Shader, light_mode: LightMode) -> BTreeSet<String> {
    let lighting: &[&str] = match light_mode {
        LightMode::ForwardBase => &["DIRECTIONAL", "LIGHTPROBE_SH", "SHADOWS_SCREEN"],
        LightMode::ForwardAdd => &["POINT"],
        LightMode::ShadowCaster => &["SHADOWS_DEPTH"],
        _ => &[],
    };
    let drawn = shader.properties.iter().flat_map(|p| p.drawer_keywords(p.default_vector().unwrap_or_default().x));
    let drawn = drawn.filter_map(|(keyword, is_set)| is_set.then_some(keyword));
    lighting.iter().map(|&keyword| keyword.into()).chain(drawn).collect()
}

/// Enables `keyword` in place of its alternatives, with the kind of light that a shadow keyword implies.
fn choose(enabled: &mut BTreeSet<String>, pass: &DrawPass, keyword: &str) {
    let implied: &[&str] = match keyword {
        "SHADOWS_SCREEN" => &["DIRECTIONAL"],
        "SHADOWS_DEPTH" => &["SPOT"],
        "SHADOWS_CUBE" => &["POINT"],
        "SHADOWS_SOFT" => &["SPOT", "SHADOWS_DEPTH"],
        _ => &[],
    };
    for &keyword in implied.iter().chain([&keyword]) {
        let sets = pass.keyword_sets.iter().filter(|set| set.0.iter().flatten().any(|option| option == keyword));
        for alternative in sets.flat_map(|set| set.0.iter().flatten()) {
            enabled.remove(alternative);
        }
        enabled.insert(keyword.into());
    }
}

/// The default variant first.
fn requests(
    shader: &Shader,
    mode: LightMode,
    pass: &DrawPass,
    variants: Variants,
    space: ColorSpace,
) -> Vec<ProgramRequest> {
    let default = default_keywords(shader, mode);
    let mut requests = vec![request(pass, &default, space)];
    for set in pass.keyword_sets.iter().filter(|_| variants == Variants::Each) {
        for option in &set.0 {
            let mut enabled = default.clone();
            match option {
                Some(keyword) => choose(&mut enabled, pass, keyword),
                None => enabled.retain(|keyword| !set.0.iter().flatten().any(|option| option == keyword)),
            }
            requests.push(request(pass, &enabled, space));
        }
    }
    let mut seen = HashSet::new();
    requests.retain(|request| seen.insert(request.clone()));
    requests
}

/// Compiles every pass that a forward frame would use, and returns each error and warning once.
pub fn check(shader: &Shader, variants: Variants, color_space: ColorSpace) -> Vec<Diagnostic> {
    let mut jobs = Vec::new();
    for pass in shader.forward_passes().chain(shader.shadow_caster()).map(|index| &shader.passes[index]) {
        if let PassAction::Draw(draw) = &pass.action {
            let requests = requests(shader, pass.light_mode, draw, variants, color_space).into_iter().enumerate();
            jobs.extend(requests.map(|(index, request)| (draw, request, index == 0)));
        }
    }
    let results: Vec<_> = jobs.par_iter().map(|(draw, request, _)| draw.source.program(request)).collect();
    let (mut seen, mut diagnostics) = (HashSet::new(), Vec::new());
    for (result, (_, request, is_default)) in results.iter().zip(&jobs) {
        let found = result.as_ref().map_or_else(|failures| failures, |program| &program.warnings);
        diagnostics.extend(found.iter().filter(|&diagnostic| seen.insert(diagnostic)).map(|diagnostic| {
            let mut diagnostic = diagnostic.clone();
            if !is_default && result.is_err() {
                diagnostic.message += &format!(" (in the variant with keywords [{}])", request.keywords.join(" "));
            }
            diagnostic
        }));
    }
    diagnostics.extend(lints::unset_uniforms(shader, results.iter().flatten().map(|program| &**program)));
    diagnostics
}
