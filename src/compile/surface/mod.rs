//! Surface shaders as Cg passes.
//!
//! The passes and their state follow from the `#pragma surface` line alone. Their code is written for each variant,
//! because keywords can change what the surface function reads and writes.

mod analysis;
mod inputs;
mod options;
mod stages;
mod tessellation;

use std::sync::Arc;

use self::{
    analysis::Analysis,
    options::{Blending, Options},
};
use super::{directives::Directives, library, program::EntryPoint};
use crate::{
    Diagnostic,
    cg::{self, Chunk, Pragma, Unit},
    shader::{BlendFactor, Compare, LightMode, PassState, Setting, Stage},
};

/// One of the passes that a surface shader stands for.
pub(super) struct SurfacePass {
    options: Arc<Options>,
    pub light_mode: LightMode,
}

/// The error has no place yet.
pub(super) fn passes(pragma: &Pragma, warnings: &mut Vec<Diagnostic>) -> Result<Vec<SurfacePass>, Diagnostic> {
    let options = Arc::new(Options::read(pragma, warnings)?);
    let modes = [
        Some(LightMode::ForwardBase),
        (!options.has("noforwardadd")).then_some(LightMode::ForwardAdd),
        options.has("addshadow").then_some(LightMode::ShadowCaster),
    ];
    Ok(modes.into_iter().flatten().map(|light_mode| SurfacePass { options: options.clone(), light_mode }).collect())
}

impl SurfacePass {
    pub fn name(&self) -> &'static str {
        if self.light_mode == LightMode::ShadowCaster { "ShadowCaster" } else { "FORWARD" }
    }

    /// The state written around the program, with what the pass overrides.
    pub fn state(&self, mut state: PassState) -> PassState {
        use BlendFactor::{One, OneMinusSrcAlpha, SrcAlpha};
        let blending = self.options.blending;
        if self.light_mode == LightMode::ShadowCaster {
            return PassState { z_write: Setting::Fixed(1.0), z_test: Compare::LEqual.into(), ..state };
        }
        let source = if matches!(blending, Blending::Fade | Blending::DecalBlend) { SrcAlpha } else { One };
        let destination = match (self.light_mode, blending) {
            (LightMode::ForwardAdd, _) | (_, Blending::DecalAdd) => Some(One),
            (_, Blending::Opaque) => None,
            _ => Some(OneMinusSrcAlpha),
        };
        if let Some(destination) = destination {
            state.z_write = Setting::Fixed(0.0);
            for blend in &mut state.blend {
                (blend.source, blend.destination) = (source.into(), destination.into());
            }
        }
        if matches!(blending, Blending::Fade | Blending::Premultiplied) || self.options.alpha_test.is_some() {
            const RGB: f32 = 14.0;
            state.color_mask = Setting::Fixed(RGB);
        }
        state
    }

    /// The program's own directives, with the pass's stages and keywords.
    pub fn directives(&self, mut directives: Directives) -> Directives {
        let options = &self.options;
        let is_blended = matches!(options.blending, Blending::Fade | Blending::Premultiplied);
        let dropped = [
            (is_blended || options.has("noshadow")).then_some("noshadow"),
            options.has("novertexlights").then_some("novertexlight"),
        ];
        let shortcut = match self.light_mode {
            LightMode::ForwardBase => "fwdbase",
            LightMode::ForwardAdd if options.has("fullforwardshadows") => "fwdadd_fullshadows",
            LightMode::ForwardAdd => "fwdadd",
            _ => "shadowcaster",
        };
        directives.add_shortcut(shortcut, &dropped.into_iter().flatten().collect::<Vec<_>>());
        if options.has_fog() && self.light_mode != LightMode::ShadowCaster {
            directives.add_shortcut("fog", &[]);
        }
        let stages: &[(Stage, &str)] = if options.is_tessellated() {
            directives.target = directives.target.max(46);
            &[(Stage::Vertex, "tessvert_surf"), (Stage::Hull, "hs_surf"), (Stage::Domain, "ds_surf")]
        } else {
            &[(Stage::Vertex, "vert_surf")]
        };
        let entry = |&(stage, name): &(Stage, &str)| EntryPoint { stage, name: name.into(), place: None };
        directives.stages = stages.iter().chain([&(Stage::Fragment, "frag_surf")]).map(entry).collect();
        directives
    }

    /// Puts the includes before one variant of the user's code, and the entry points after it.
    pub fn complete(&self, mut unit: Unit) -> Result<Unit, Vec<Diagnostic>> {
        unit.chunks.insert(0, self.prelude(true));
        let outline = cg::outline(&unit)?;
        let analysis = Analysis::new(&self.options, &outline, unit.origin.as_ref())?;
        unit.chunks[0] = self.prelude(analysis.writes_normal);
        unit.chunks.push(library::generated("surface pass", stages::write(&analysis, self.light_mode)));
        Ok(unit)
    }

    fn prelude(&self, has_tangent_space: bool) -> Chunk {
        let lines = [
            (self.options.blending == Blending::Fade, "#define _ALPHABLEND_ON 1\n"),
            (self.options.blending == Blending::Premultiplied, "#define _ALPHAPREMULTIPLY_ON 1\n"),
            (has_tangent_space, "#define SW_TANGENT_SPACE 1\n"),
            (true, "#include \"UnityCG.cginc\"\n#include \"Lighting.cginc\"\n"),
            (self.options.is_physically_based(), "#include \"UnityPBSLighting.cginc\"\n"),
            (true, "#include \"AutoLight.cginc\"\n#include \"ShadewickSurface.cginc\"\n"),
        ];
        let text: String = lines.into_iter().filter_map(|(is_wanted, line)| is_wanted.then_some(line)).collect();
        library::generated("surface includes", text)
    }
}
