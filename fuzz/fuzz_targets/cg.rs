//! Any text as a Cg program: there must be no panic, and what the checker accepts must compile.
#![no_main]

use std::sync::Arc;

use shadewick::{
    Diagnostic,
    cg::{self, Chunk, Includes, SourceFile, Unit},
    compile::program::{self, EntryPoint, EntryPoints},
    shader::{ProgramRequest, Stage},
};

/// The program can include itself, and anything else is empty.
struct Itself;

impl Includes for Itself {
    fn resolve(&self, name: &str, from: &SourceFile) -> Result<Arc<SourceFile>, Diagnostic> {
        Ok(Arc::new(if name == "self" { from.clone() } else { SourceFile { path: name.into(), text: String::new() } }))
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let file = Arc::new(SourceFile { path: "self".into(), text: text.into() });
    let unit = Unit { chunks: vec![Chunk::whole(file)], defines: Vec::new(), includes: Arc::new(Itself), origin: None };
    let stages = [Stage::Vertex, Stage::Hull, Stage::Domain, Stage::Geometry, Stage::Fragment];
    let entry = |pragma: cg::Pragma| {
        let [word, name] = &pragma.words[..] else { return None };
        let stage = stages.into_iter().find(|stage| format!("{stage:?}").eq_ignore_ascii_case(word))?;
        Some(EntryPoint { stage, name: name.clone(), place: Some(pragma.place) })
    };
    let entries =
        EntryPoints { stages: cg::pragmas(&unit).into_iter().filter_map(entry).collect(), ..EntryPoints::default() };
    let request = ProgramRequest { bindless_textures: vec!["_MainTex".into()], ..ProgramRequest::default() };
    for error in program::compile(&unit, &entries, &request, None).err().unwrap_or_default() {
        let shown = error.to_string();
        assert!(!error.message.starts_with("the GLSL made for"), "{shown}");
    }
});
