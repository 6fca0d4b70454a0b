//! What a program's `#pragma` lines ask for.

use std::collections::HashSet;

use super::program::EntryPoint;
use crate::{
    Diagnostic,
    cg::Pragma,
    shader::{KeywordSet, Stage},
    shaderlab::MAX_WARNINGS,
};

const STAGES: [(&str, Stage); 5] = [
    ("vertex", Stage::Vertex),
    ("hull", Stage::Hull),
    ("domain", Stage::Domain),
    ("geometry", Stage::Geometry),
    ("fragment", Stage::Fragment),
];

const LIGHT_KINDS: &str = "POINT DIRECTIONAL SPOT POINT_COOKIE DIRECTIONAL_COOKIE";
const ADDED_SHADOWS: &str = "_ SHADOWS_SCREEN SHADOWS_DEPTH SHADOWS_CUBE";

/// The sets behind each `multi_compile_` shortcut, less the keywords that are never enabled here. Unity matches these
/// names as prefixes, so the longer of two comes first.
const SHORTCUTS: &[(&str, &[&str])] = &[
    ("fwdbasealpha", &["DIRECTIONAL", "_ LIGHTPROBE_SH", "_ VERTEXLIGHT_ON"]),
    ("fwdbase", &["DIRECTIONAL", "_ LIGHTPROBE_SH", "_ SHADOWS_SCREEN", "_ VERTEXLIGHT_ON"]),
    ("fwdadd_fullshadows", &[LIGHT_KINDS, ADDED_SHADOWS, "_ SHADOWS_SOFT"]),
    ("fwdadd", &[LIGHT_KINDS]),
    ("lightpass", &[LIGHT_KINDS, ADDED_SHADOWS, "_ SHADOWS_SOFT"]),
    ("shadowcaster", &["SHADOWS_DEPTH SHADOWS_CUBE", "_ SHADEWICK_NO_SHADOW_BIAS"]),
    ("shadowcollector", &[]),
    ("prepassfinal", &["_ LIGHTPROBE_SH", "_ UNITY_HDR_ON"]),
    ("fog", &["_ FOG_LINEAR FOG_EXP FOG_EXP2"]),
    ("instancing", &[]),
    ("particles", &[]),
];

/// The graphics APIs that a program may be compiled for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Platforms {
    pub d3d11: bool,
    pub vulkan: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Directives {
    pub stages: Vec<EntryPoint>,
    pub surface: Option<Pragma>,
    /// `SHADER_TARGET`: 25 is shader model 2.5.
    pub target: u32,
    pub platforms: Platforms,
    keyword_sets: Vec<KeywordSet>,
    skipped_keywords: HashSet<String>,
}

impl Default for Directives {
    fn default() -> Self {
        Self {
            stages: Vec::new(),
            surface: None,
            target: 25,
            platforms: Platforms { d3d11: true, vulkan: true },
            keyword_sets: Vec::new(),
            skipped_keywords: HashSet::new(),
        }
    }
}

impl Directives {
    /// Reads the pragmas. Those in an ordinary include file count only to name a stage that nothing else names.
    pub fn read(pragmas: &[Pragma], warnings: &mut Vec<Diagnostic>) -> Self {
        let mut directives = Self::default();
        for pragma in pragmas.iter().filter(|pragma| !pragma.is_included) {
            if let Err(warning) = directives.apply(pragma)
                && warnings.len() < MAX_WARNINGS
            {
                warnings.push(pragma.place.locate(warning));
            }
        }
        for entry in pragmas.iter().filter(|pragma| pragma.is_included).filter_map(entry_point) {
            if matches!(entry.stage, Stage::Vertex | Stage::Fragment) && !directives.has(entry.stage) {
                directives.stages.push(entry);
            }
        }
        for (stage, least) in [(Stage::Geometry, 40), (Stage::Hull, 46)] {
            if directives.has(stage) {
                directives.target = directives.target.max(least);
            }
        }
        directives
    }

    pub fn has(&self, stage: Stage) -> bool {
        self.stages.iter().any(|entry| entry.stage == stage)
    }

    /// The error is a warning: Unity skips a pragma that it does not understand.
    fn apply(&mut self, pragma: &Pragma) -> Result<(), Diagnostic> {
        let words: Vec<_> = pragma.words.iter().map(|word| word.trim_end_matches(';')).collect();
        let Some((&name, arguments)) = words.split_first() else { return Ok(()) };
        if let Some(entry) = entry_point(pragma) {
            self.stages.retain(|earlier| earlier.stage != entry.stage);
            self.stages.push(entry);
            return Ok(());
        }
        match name {
            "surface" => self.surface = Some(pragma.clone()),
            "target" => {
                let model = arguments
                    .first()
                    .and_then(|model| model.trim_start_matches(char::is_alphabetic).parse::<f32>().ok());
                let model = model.ok_or_else(|| Diagnostic::warning("expected a shader model, such as 3.0"))?;
                self.target = (model * 10.0).round() as u32;
            }
            "only_renderers" | "exclude_renderers" => {
                let allows = |api| {
                    arguments.iter().any(|named| named.trim_end_matches(',') == api) == (name == "only_renderers")
                };
                self.platforms.d3d11 &= allows("d3d11");
                self.platforms.vulkan &= allows("vulkan");
            }
            "skip_variants" => self.skipped_keywords.extend(arguments.iter().map(|&keyword| keyword.into())),
            _ => return self.keyword_pragma(name, arguments),
        }
        Ok(())
    }

    fn keyword_pragma(&mut self, name: &str, arguments: &[&str]) -> Result<(), Diagnostic> {
        if name.strip_prefix("multi_compile_").is_some_and(|shortcut| self.add_shortcut(shortcut, arguments)) {
            return Ok(());
        }
        // The keywords of a `_vertex` or `_fragment` pragma reach every stage, as they do on Vulkan in Unity.
        let kind = STAGES.iter().find_map(|(stage, _)| name.strip_suffix(stage)?.strip_suffix('_')).unwrap_or(name);
        match kind.strip_suffix("_local").unwrap_or(kind) {
            "shader_feature" | "dynamic_branch" if arguments.len() == 1 => self.add_set(["_", arguments[0]]),
            "shader_feature" | "dynamic_branch" | "multi_compile" => self.add_set(arguments.iter().copied()),
            _ => {
                let shortcuts: Vec<_> = SHORTCUTS.iter().map(|(name, _)| format!("multi_compile_{name}")).collect();
                let known = STAGES.iter().map(|&(name, _)| name).chain(shortcuts.iter().map(String::as_str));
                let known = known.chain(["surface", "target", "multi_compile", "shader_feature"]);
                let warning = Diagnostic::warning(format!("`#pragma {name}` is ignored")).suggesting(name, known);
                // Compilers have many pragmas of their own, so only a near miss is worth a word.
                return if warning.help.is_some() { Err(warning) } else { Ok(()) };
            }
        }
        Ok(())
    }

    /// Adds the sets of `multi_compile_NAME`, and says whether there is such a shortcut.
    pub fn add_shortcut(&mut self, name: &str, options: &[&str]) -> bool {
        let Some((_, sets)) = SHORTCUTS.iter().find(|(prefix, _)| name.starts_with(prefix)) else { return false };
        for set in *sets {
            let is_dropped = |option, prefix| options.contains(&option) && set.starts_with(prefix);
            if !is_dropped("noshadow", "_ SHADOWS") && !is_dropped("novertexlight", "_ VERTEXLIGHT") {
                self.add_set(set.split(' '));
            }
        }
        true
    }

    fn add_set<'a>(&mut self, keywords: impl IntoIterator<Item = &'a str>) {
        let option = |keyword: &str| keyword.contains(|c| c != '_').then(|| keyword.to_owned());
        self.keyword_sets.push(KeywordSet(keywords.into_iter().map(option).collect()));
    }

    pub fn keyword_sets(&self) -> Vec<KeywordSet> {
        let is_kept =
            |option: &&Option<String>| option.as_ref().is_none_or(|name| !self.skipped_keywords.contains(name));
        let sets = self.keyword_sets.iter().map(|set| KeywordSet(set.0.iter().filter(is_kept).cloned().collect()));
        sets.filter(|set| set.0.iter().any(Option::is_some)).collect()
    }
}

fn entry_point(pragma: &Pragma) -> Option<EntryPoint> {
    let [kind, name, ..] = &pragma.words[..] else { return None };
    let &(_, stage) = STAGES.iter().find(|(known, _)| known == kind)?;
    Some(EntryPoint { stage, name: name.trim_end_matches(';').into(), place: Some(pragma.place.clone()) })
}
