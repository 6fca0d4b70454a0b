//! One variant of a Cg program, from text to SPIR-V.

mod expression;
mod glsl;
mod layout;
mod link;
mod resource;
mod spirv;
mod stage;
#[cfg(test)]
mod tests;

pub use self::spirv::warm_up;
use self::{layout::Layout, stage::Checked};
use super::cache::Cache;
use crate::{
    Diagnostic,
    cg::{
        self, Chunk, Unit,
        analysis::position,
        check::Checker,
        report::{Outcome, Span},
    },
    shader::{Listing, Program, ProgramRequest, Stage},
};

/// The function that runs as one stage.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// Which stage.
    pub stage: Stage,
    /// The function's name.
    pub name: String,
    /// The `#pragma` that names it.
    pub place: Option<Chunk>,
}

/// What to compile of a [`Unit`].
#[derive(Clone, Debug, Default)]
pub struct EntryPoints {
    /// In any order. The vertex and fragment stages are required.
    pub stages: Vec<EntryPoint>,
    /// The shader's properties. A uniform's initialiser draws a warning unless one of them feeds it.
    pub properties: Vec<String>,
    /// The pass may have `AlphaToMask` on, so depth must not be written before the fragment stage has run.
    pub may_cover_by_alpha: bool,
}

impl EntryPoints {
    fn named(&self, stage: Stage) -> Option<&EntryPoint> {
        self.stages.iter().rfind(|entry| entry.stage == stage)
    }

    /// The stages that the program must have, in order.
    fn pipeline(&self) -> Vec<Stage> {
        let tessellates = self.named(Stage::Hull).or(self.named(Stage::Domain)).is_some();
        let stages = [
            (Stage::Vertex, true),
            (Stage::Hull, tessellates),
            (Stage::Domain, tessellates),
            (Stage::Geometry, self.named(Stage::Geometry).is_some()),
            (Stage::Fragment, true),
        ];
        stages.into_iter().filter_map(|(stage, is_needed)| is_needed.then_some(stage)).collect()
    }
}

/// Compiles a variant. The request's keywords and colour space are already in the unit's macros.
pub fn compile(
    unit: &Unit,
    entries: &EntryPoints,
    request: &ProgramRequest,
    cache: Option<&Cache>,
) -> Result<Program, Vec<Diagnostic>> {
    cg::with_checker(unit, &entries.pipeline(), |checker| {
        let (mut program, sources) = translate(checker, entries, request)?;
        for (stage, glsl) in sources {
            program
                .stages
                .push((stage, spirv::compile(stage, &glsl, cache).map_err(|error| Span::NOWHERE.fault(error))?));
        }
        Ok(program)
    })
}

/// The variant's Cg and GLSL.
pub fn listing(unit: &Unit, entries: &EntryPoints, request: &ProgramRequest) -> Result<Listing, Vec<Diagnostic>> {
    let (_, glsl) = cg::with_checker(unit, &entries.pipeline(), |checker| translate(checker, entries, request))?;
    let defines = unit.defines.iter().map(|(name, replacement)| format!("#define {name} {replacement}\n"));
    let chunks = unit.chunks.iter().map(|chunk| format!("{}\n", chunk.text()));
    Ok(Listing { cg: defines.chain(chunks).collect(), glsl })
}

/// All of the program but its SPIR-V, and the GLSL for that.
fn translate(
    checker: &mut Checker,
    entries: &EntryPoints,
    request: &ProgramRequest,
) -> Outcome<(Program, Vec<(Stage, String)>)> {
    let stages = check_stages(checker, entries)?;
    for name in std::mem::take(&mut checker.initialised_uniforms) {
        if !entries.properties.iter().any(|property| property == name.text) {
            let warning = name.span.warning(format!("`{}` is a uniform, so this initial value is ignored", name.text));
            checker.warn(warning.with_help("declare it `static const`, or give it a default under `Properties`"));
        }
    }

    let module = &checker.module;
    let mut layout = Layout::new(module, &stages, request)?;
    let linked = stage::write_all(module, &layout, &stages, entries.may_cover_by_alpha, request.is_depth_only)?;
    let traits = &mut layout.program.traits;
    traits.standard_position =
        matches!(&stages[..], [vertex, _] if position::is_standard(module, &vertex.entry, &vertex.reach));
    traits.reads_primitive_id = linked.reads_primitive_id;
    traits.writes_color = linked.writes_color;
    linked.warnings.into_iter().for_each(|warning| checker.warn(warning));
    Ok((Program { warnings: checker.take_warnings(), ..layout.program }, linked.sources))
}

/// The stages in pipeline order.
fn check_stages(checker: &mut Checker, entries: &EntryPoints) -> Outcome<Vec<Checked>> {
    let mut stages = Vec::new();
    for stage in entries.pipeline() {
        let pragma = format!("{stage:?}").to_lowercase();
        let missing = || Span::NOWHERE.error(format!("the program has no `#pragma {pragma}`"));
        let EntryPoint { name, place, .. } = entries.named(stage).ok_or_else(missing)?;
        let checked = Checked::new(checker, stage, name).map_err(|fault| match place {
            Some(place) if fault.span == Span::NOWHERE => fault.span.fault(place.locate(*fault.diagnostic)),
            _ => fault,
        })?;
        // FXC accepts such code where it can prove it dead, which this compiler does not try to do.
        let facts = checker.module.functions[checked.entry.function].facts;
        if let Some(span) = facts.fragment_only.filter(|_| stage != Stage::Fragment) {
            let warning = span.warning(format!("Unity allows this only in the fragment stage, not the {pragma} stage"));
            checker.warn(warning.with_help("to read a texture there, use `tex2Dlod` or `SampleLevel`"));
        }
        stages.push(checked);
        checker.next_stage()?;
    }
    Ok(stages)
}
