//! `shadewick check` and `shadewick compile`.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};

const GOOD: &str = "Shader \"Good\" { SubShader { CGPROGRAM
    #pragma surface surf Lambert
    #pragma shader_feature GLOW
    struct Input { float3 worldPos; };
    void surf(Input IN, inout SurfaceOutput o) { o.Albedo = IN.worldPos; }
ENDCG } }";
const WRONG: &str = "Shader \"Wrong\" {\n  SubShader { Pass { Cull Sideways } } }";
const FOREIGN: &str = "Shader \"Foreign\" { SubShader { Pass { GLSLPROGRAM ENDGLSL } } }";

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in
        [("good.shader", GOOD), ("more/foreign.shader", FOREIGN), ("more/a,b.SHADER", WRONG), ("notes.txt", "")]
    {
        shadewick::files::write_atomic(&folder.path().join(name), text.as_bytes()).unwrap();
    }
    folder
}

/// The exit status, standard output and standard error.
fn run(folder: &Path, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadewick"));
    let output =
        command.args(arguments.split(' ')).current_dir(folder).env("SHADEWICK_CACHE_DIR", "").output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, error)
}

#[test]
fn the_exit_status_tells_wrong_from_unsupported() {
    let folder = folder();
    let status = |arguments| run(folder.path(), arguments).0;
    assert_eq!(
        ["check good.shader", "check more/foreign.shader", "check .", "check gone.shader"].map(status),
        [0, 3, 1, 1]
    );
    fs::create_dir(folder.path().join("empty")).unwrap();
    assert_eq!(["check empty", "check good.shader -I gone", "check"].map(status), [1, 1, 2]);
    let (_, summary, messages) = run(folder.path(), "check .");
    assert_eq!(summary, "3 shaders: 1 ok, 1 with errors, 1 unsupported; 0 warnings\n");
    assert!(messages.contains("Cull Sideways") && messages.contains("use one of Off, Front, Back"), "{messages}");
}

#[test]
fn json_has_a_line_for_each_shader() {
    let (_, lines, _) = run(folder().path(), "check good.shader more --format json");
    let reports: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(reports[0], json!({ "path": "good.shader", "status": "ok", "diagnostics": [] }));
    assert_eq!(Vec::from_iter(reports.iter().map(|report| &report["status"])), ["ok", "error", "unsupported"]);
    let found = &reports[1]["diagnostics"][0];
    assert_eq!([&found["severity"], &found["file"]], [&json!("error"), &reports[1]["path"]]);
    assert_eq!([&found["line"], &found["column"]], [2, 27]);
}

#[test]
fn github_annotations_escape_names_and_messages() {
    let (_, lines, _) = run(folder().path(), "check ./more/a,b.SHADER --format github");
    let expected =
        "::error file=more/a%2Cb.SHADER,line=2,col=27::expected the faces to cull, found `Sideways`%0Ahelp: ";
    assert!(lines.starts_with(expected), "{lines}");
}

#[test]
fn compile_shows_each_form() {
    let folder = folder();
    let (status, cg, _) = run(folder.path(), "compile good.shader --emit cg --pass 1 --keyword GLOW --keyword SPOT");
    assert!(status == 0 && cg.contains("keywords [GLOW SPOT]") && cg.contains("surf(surfIN, o);"), "{cg}");
    let (status, glsl, _) = run(folder.path(), "compile Unlit/Color");
    assert!(status == 0 && glsl.matches("void main()").count() == 2, "{glsl}");
    let (status, written, _) = run(folder.path(), "compile good.shader --emit spirv -o out");
    assert_eq!((status, written.lines().count()), (0, 4));
    assert!(fs::read(folder.path().join("out/good.1.frag.spv")).unwrap().starts_with(&0x0723_0203_u32.to_ne_bytes()));
    assert_eq!(run(folder.path(), "compile good.shader --pass 7").0, 1);
}
