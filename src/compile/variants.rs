//! The variants of one Cg pass: their predefined macros, and compiling each once.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex, OnceLock},
};

use super::{
    cache::Cache,
    includes::lock,
    library,
    program::{self, EntryPoints},
    surface::SurfacePass,
};
use crate::{
    Diagnostic,
    cg::{Chunk, Unit},
    math::ColorSpace,
    shader::{Listing, Program, ProgramRequest, ProgramSource},
};

/// What Unity defines for Direct3D 11 on a desktop, at its highest graphics tier.
const PLATFORM_MACROS: [(&str, &str); 14] = [
    ("SHADER_API_D3D11", "1"),
    ("SHADER_API_DESKTOP", "1"),
    ("UNITY_VERSION", "202230"),
    ("UNITY_HARDWARE_TIER3", "1"),
    ("UNITY_PBS_USE_BRDF1", "1"),
    ("UNITY_SPECCUBE_BOX_PROJECTION", "1"),
    ("UNITY_SPECCUBE_BLENDING", "1"),
    ("UNITY_ENABLE_REFLECTION_BUFFERS", "1"),
    ("UNITY_ENABLE_DETAIL_NORMALMAP", "1"),
    ("UNITY_USE_DITHER_MASK_FOR_ALPHABLENDED_SHADOWS", "1"),
    ("UNITY_LIGHTMAP_FULL_HDR", "1"),
    ("SHADER_AVAILABLE_DERIVATIVES", "1"),
    ("SHADER_AVAILABLE_SAMPLELOD", "1"),
    ("SHADER_AVAILABLE_2DARRAY", "1"),
];

/// What every `CGPROGRAM` starts with.
pub(super) static IMPLICIT_INCLUDES: LazyLock<Chunk> =
    LazyLock::new(|| library::generated("implicit includes", "#include \"UnityShaderUtilities.cginc\"\n"));

/// The macros of a pass that do not depend on the variant.
pub(super) fn pass_macros(target: u32, light_mode: &str) -> Vec<(String, String)> {
    let platform = PLATFORM_MACROS.into_iter().map(|(name, value)| (name.into(), value.into()));
    let is_known = ["forwardbase", "forwardadd", "shadowcaster", "deferred", "meta"].contains(&light_mode);
    let pass = is_known.then(|| (format!("UNITY_PASS_{}", light_mode.to_uppercase()), "1".into()));
    platform.chain([("SHADER_TARGET".into(), target.to_string())]).chain(pass).collect()
}

type Compiled = Result<Arc<Program>, Vec<Diagnostic>>;

pub(super) struct PassSource {
    unit: Unit,
    entries: EntryPoints,
    /// Writes the entry points around a surface function.
    surface: Option<SurfacePass>,
    cache: Option<Cache>,
    compiled: Mutex<HashMap<ProgramRequest, Arc<OnceLock<Compiled>>>>,
}

impl PassSource {
    pub fn new(unit: Unit, entries: EntryPoints, surface: Option<SurfacePass>, cache: Option<Cache>) -> Self {
        Self { unit, entries, surface, cache, compiled: Mutex::default() }
    }

    fn variant(&self, request: &ProgramRequest) -> Result<Unit, Vec<Diagnostic>> {
        let mut unit = self.unit.clone();
        let gamma = (request.color_space == ColorSpace::Gamma).then(|| "UNITY_COLORSPACE_GAMMA".to_owned());
        unit.defines.extend(request.keywords.iter().cloned().chain(gamma).map(|name| (name, "1".into())));
        match &self.surface {
            Some(surface) => surface.complete(unit),
            None => Ok(unit),
        }
    }
}

impl ProgramSource for PassSource {
    fn program(&self, request: &ProgramRequest) -> Compiled {
        let slot = lock(&self.compiled).entry(request.clone()).or_default().clone();
        let compile = || program::compile(&self.variant(request)?, &self.entries, request, self.cache.as_ref());
        slot.get_or_init(|| compile().map(Arc::new)).clone()
    }

    fn requested(&self) -> Vec<ProgramRequest> {
        let mut requests: Vec<_> = lock(&self.compiled).keys().cloned().collect();
        requests.sort_by(|a, b| a.keywords.cmp(&b.keywords));
        requests
    }

    fn listing(&self, request: &ProgramRequest) -> Result<Listing, Vec<Diagnostic>> {
        program::listing(&self.variant(request)?, &self.entries, request)
    }
}
