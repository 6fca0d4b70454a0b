//! The compiler alone, with no include library and no device. `tests/suite/cg.rs` runs what it makes.

mod facts;
mod limits;
mod messages;
mod random;

use std::{
    io::Write,
    process::{Command, Stdio},
    sync::Arc,
};

use super::*;
use crate::cg::{Includes, SourceFile};

const LIBRARY: &str = "
    float4x4 unity_ObjectToWorld, unity_MatrixV, unity_MatrixVP, unity_MatrixMVP, glstate_matrix_projection;
    float4 _Time, _LightColor0, unity_SHAr;
    #define UNITY_MATRIX_MVP unity_MatrixMVP
    #define READ_TINT(v) v.tint
    float4 ToClip(float3 p) { return mul(unity_MatrixVP, mul(unity_ObjectToWorld, float4(p, 1))); }
    float Broken() { return missing; }
";

const VERTEX: &str = "float4 vert(float4 p : POSITION) : SV_POSITION { return p; }\n";
const FRAGMENT: &str = "float4 frag() : SV_Target { return 1; }\n";

fn file(path: &str, text: &str) -> Arc<SourceFile> {
    Arc::new(SourceFile { path: path.into(), text: text.into() })
}

struct Files;

impl Includes for Files {
    fn resolve(&self, name: &str, _: &SourceFile) -> Result<Arc<SourceFile>, Diagnostic> {
        let text = match name {
            "self" => "#include \"self\"\n#include \"self\"\n",
            "once" => "#pragma once\n#pragma target 4.0\n#include \"once\"\nstatic float once = 1;\n",
            _ => return Err(Diagnostic::error(format!("cannot find {name}"))),
        };
        Ok(file(name, text))
    }

    fn is_library(&self, file: &SourceFile) -> bool {
        file.path.ends_with("library")
    }
}

fn unit(text: &str) -> Unit {
    let chunks = vec![Chunk::whole(file("library", LIBRARY)), Chunk::whole(file("user", text))];
    Unit { chunks, defines: vec![("TARGET".into(), "30".into())], includes: Arc::new(Files), origin: None }
}

/// The stages whose usual names `text` mentions.
fn entries(text: &str) -> EntryPoints {
    let names = [
        (Stage::Vertex, "vert"),
        (Stage::Hull, "hull"),
        (Stage::Domain, "dom"),
        (Stage::Geometry, "geom"),
        (Stage::Fragment, "frag"),
    ];
    let present = names.into_iter().filter(|(_, name)| text.contains(&format!(" {name}(")));
    let stages = present.map(|(stage, name)| EntryPoint { stage, name: name.into(), place: None }).collect();
    EntryPoints { stages, properties: vec!["_Fed".into()], may_cover_by_alpha: false }
}

fn request() -> ProgramRequest {
    ProgramRequest { bindless_textures: vec!["_Loose".into(), "_LooseCube".into()], ..ProgramRequest::default() }
}

fn attempt(text: &str) -> Result<Program, Diagnostic> {
    compile(&unit(text), &entries(text), &request(), None).map_err(|mut errors| errors.remove(0))
}

#[track_caller]
fn compiled(text: &str) -> Program {
    attempt(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// A program on two lines, the second of which ends its fragment function with `statements`.
fn fragment(declarations: &str, statements: &str) -> String {
    format!(
        "{VERTEX}{declarations} float4 frag(float4 a : SV_POSITION) : SV_Target {{ float4 r = 0; {statements} return r; }}"
    )
}

fn glsl(text: &str, stage: Stage) -> String {
    let listed = listing(&unit(text), &entries(text), &request()).unwrap_or_else(|errors| panic!("{}", errors[0]));
    listed.glsl.into_iter().find(|source| source.0 == stage).unwrap().1
}

#[track_caller]
fn assert_valid(program: &Program, text: &str) {
    for (stage, words) in &program.stages {
        let mut command = Command::new("spirv-val");
        command.args(["--target-env", "vulkan1.3", "-"]).stdin(Stdio::piped()).stderr(Stdio::piped());
        let mut validator = command.spawn().expect("the tests need spirv-val, from SPIRV-Tools");
        validator.stdin.take().unwrap().write_all(bytemuck::cast_slice(words)).unwrap();
        let output = validator.wait_with_output().unwrap();
        assert!(output.status.success(), "{stage:?}: {}\n{text}", String::from_utf8_lossy(&output.stderr));
    }
}
