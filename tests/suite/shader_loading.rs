//! From a `.shader` file to passes: SubShaders, UsePass, Fallback, includes, keywords and warnings. No GPU is used.

use std::{fs, path::Path, sync::Arc};

use shadewick::{
    Diagnostic,
    compile::{ShaderLoader, Variants, check},
    diagnostic::Severity,
    math::ColorSpace,
    shader::{LightMode, PassAction, Shader},
};
use tempfile::TempDir;

const STAGES: &str = "
    #pragma vertex vert
    #pragma fragment frag
    float4 vert(float4 p : POSITION) : SV_POSITION { return UnityObjectToClipPos(p); }";

fn pass(commands: &str, code: &str, color: &str) -> String {
    format!("Pass {{ {commands}\nCGPROGRAM\n{code}{STAGES}\nfloat4 frag() : SV_Target {{ return {color}; }}\nENDCG }}")
}

fn shader(name: &str, sub_shader: &str, rest: &str) -> String {
    format!("Shader \"{name}\" {{ SubShader {{ {sub_shader} }} {rest} }}")
}

/// A Unity project with the given files.
fn project(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        shadewick::files::write_atomic(&root.path().join("game").join(name), text.as_bytes()).unwrap();
    }
    root
}

fn loader() -> ShaderLoader {
    ShaderLoader::new(Vec::new()).with_cache(None)
}

fn load(text: &str) -> Arc<Shader> {
    loader().load_source(Path::new("a.shader"), text).unwrap_or_else(|failures| panic!("{}", failures[0]))
}

/// All that loading and checking have to say.
fn examine(loader: &ShaderLoader, loaded: Result<Arc<Shader>, Vec<Diagnostic>>) -> Vec<Diagnostic> {
    let found = loaded.map_or_else(|failures| failures, |shader| check(&shader, Variants::Default, ColorSpace::Gamma));
    [loader.take_warnings(), found].concat()
}

fn examine_text(text: &str) -> Vec<Diagnostic> {
    let (loader, folder) = (loader(), project(&[("Assets/a.shader", text)]));
    examine(&loader, loader.load(&folder.path().join("game/Assets/a.shader")))
}

#[track_caller]
fn assert_only(found: &[Diagnostic], severity: Severity, words: &str) {
    let shown: String = found.iter().map(|diagnostic| format!("{diagnostic}\n")).collect();
    assert!(
        matches!(found, [only] if only.severity == severity) && shown.contains(words),
        "wanted `{words}`, got:\n{shown}"
    );
}

fn pass_names(shader: &Shader) -> Vec<&str> {
    shader.passes.iter().map(|pass| pass.name.as_str()).collect()
}

#[test]
fn every_built_in_shader_compiles_without_a_word() {
    let loader = loader();
    for name in ShaderLoader::builtin_names() {
        let shader = loader.builtin(name).unwrap_or_else(|| panic!("{name} does not load"));
        let has_many_features = ["Standard", "Legacy Shaders/Bumped Specular", "Skybox/Procedural"].contains(&name);
        let variants = if has_many_features { Variants::Each } else { Variants::Default };
        assert_eq!(check(&shader, variants, ColorSpace::Linear), [], "{name}");
        assert!(shader.forward_passes().count() > 0, "{name}");
    }
    assert_eq!(loader.take_warnings(), []);
}

#[test]
fn every_include_stands_alone() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/include");
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    for name in names.filter(|name| !name.starts_with("Shadewick")) {
        let text = shader("A", &pass("", &format!("#include \"{name}\"\n#include \"{name}\""), "1"), "");
        assert_eq!(examine_text(&text), [], "{name}");
    }
}

#[test]
fn the_first_sub_shader_for_direct3d_is_used() {
    let sub_shaders = [
        format!("Tags {{ \"RenderPipeline\" = \"UniversalPipeline\" }} {}", pass("Name \"urp\"", "", "1")),
        "Pass { Name \"glsl\" GLSLPROGRAM void main() {} ENDGLSL }".into(),
        pass("Name \"phones\"", "#pragma only_renderers gles metal", "1"),
        pass("Name \"others\"", "#pragma exclude_renderers d3d11", "1"),
        format!(
            "Tags {{ \"Queue\" = \"Transparent-3\" }} {}",
            pass("Name \"desktop\"", "#pragma only_renderers d3d11", "1")
        ),
        pass("Name \"later\"", "", "1"),
    ];
    let with_first = |count: usize| load(&shader("A", &sub_shaders[..count].join("} SubShader {"), ""));
    assert_eq!((pass_names(&with_first(6)), with_first(6).queue), (vec!["desktop"], 2997));
    assert_eq!(pass_names(&with_first(4)), ["others"]);
}

#[test]
fn what_cannot_be_drawn_is_unsupported_whatever_the_fallback() {
    let include = |name: &str| pass("", &format!("#include \"{name}\""), "1");
    for (sub_shader, words) in [
        (format!("Tags {{ \"RenderPipeline\" = \"HDRenderPipeline\" }} {}", pass("", "", "1")), "HDRP"),
        (pass("Tags { \"LightMode\" = \"UniversalForward\" }", "", "1"), "URP"),
        (include("Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"), "URP"),
        (include("Packages/com.unity.shadergraph/ShaderGraphLibrary/Functions.hlsl"), "Shader Graph"),
        (include("UnityCustomRenderTexture.cginc"), "custom render textures"),
        (pass("Tags { \"LightMode\" = \"Deferred\" }", "", "1"), "deferred-only"),
        ("Pass { GLSLPROGRAM void main() {} ENDGLSL }".into(), "GLSLPROGRAM"),
        (pass("", "#pragma only_renderers gles", "1"), "excludes both"),
    ] {
        assert_only(&examine_text(&shader("A", &sub_shader, "Fallback \"Diffuse\"")), Severity::Unsupported, words);
    }
}

#[test]
fn a_fallback_gives_a_missing_shadow_caster_or_everything() {
    let lit = load(&shader("A", &pass("Name \"own\"", "", "1"), "Fallback \"Diffuse\""));
    assert_eq!((pass_names(&lit), lit.shadow_caster()), (vec!["own", "ShadowCaster"], Some(1)));
    assert_eq!(load(&shader("A", &pass("", "", "1"), "Fallback Off")).shadow_caster(), None);
    let empty = load("Shader \"A\" { Fallback \"Transparent/Diffuse\" }");
    assert_eq!((empty.name.as_str(), empty.queue, empty.passes[1].light_mode), ("A", 3000, LightMode::ForwardAdd));
    assert_only(
        &examine_text(&shader("A", &pass("", "", "1"), "Fallback \"Difuse\"")),
        Severity::Warning,
        "`Diffuse`?",
    );
}

#[test]
fn use_pass_finds_the_nearest_shader_of_a_name() {
    let root = project(&[
        ("Assets/a/far.shader", &shader("Outline", &pass("Name \"Edge\"", "", "1"), "")),
        (
            "Assets/b/near.shader",
            &shader("Outline", &[pass("Name \"Edge\"", "", "1"), pass("Name \"edge\"", "", "1")].concat(), ""),
        ),
        ("Assets/b/user.shader", &shader("User", "UsePass \"Outline/EDGE\" UsePass \"VertexLit/SHADOWCASTER\"", "")),
        ("Assets/b/typo.shader", &shader("Typo", "UsePass \"Outline/EGDE\"", "")),
    ]);
    let (loader, folder) = (loader(), root.path().join("game/Assets/b"));
    assert_eq!(pass_names(&loader.load(&folder.join("user.shader")).unwrap()), ["Edge", "edge", "ShadowCaster"]);
    assert_eq!(
        loader.files_read(),
        ["near.shader", "user.shader"].map(|name| folder.join(name).canonicalize().unwrap())
    );
    assert_only(&loader.load(&folder.join("typo.shader")).unwrap_err(), Severity::Error, "did you mean `Edge`?");
}

#[test]
fn cycles_and_runaway_chains_end() {
    let doubling = (0..20).map(|link| {
        let used = format!("UsePass \"Link{}/P\" ", link + 1).repeat(2);
        (
            format!("Assets/{link}.shader"),
            shader(&format!("Link{link}"), if link < 19 { &used } else { "Pass { Name \"P\" }" }, ""),
        )
    });
    let mut files: Vec<_> = doubling.collect();
    files.extend([
        ("Assets/a.shader".into(), shader("A", "UsePass \"B/P\"", "")),
        ("Assets/b.shader".into(), shader("B", "UsePass \"A/P\"", "")),
        ("Assets/c.shader".into(), shader("C", "Pass { }", "Fallback \"C\"")),
    ]);
    let root = project(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))));
    let loader = loader();
    let examine_file = |name: &str| examine(&loader, loader.load(&root.path().join("game/Assets").join(name)));
    assert_only(&examine_file("a.shader"), Severity::Error, "leads back");
    assert_only(&examine_file("c.shader"), Severity::Warning, "leads back");
    assert_only(&examine_file("0.shader"), Severity::Error, "limit of 1024 passes");
}

#[test]
fn includes_are_found_where_unity_finds_them() {
    let includes = [
        "Sub\\\\Near.CGINC",
        "/Assets/lib/root.cginc",
        "Packages/com.example.kit/kit.hlsl",
        "unitycg.cginc",
        "extra.cginc",
    ];
    let code: String = includes.iter().map(|name| format!("#include \"{}\"\n", name.replace("\\\\", "\\"))).collect();
    let root = project(&[
        ("Assets/fx/a.shader", &shader("A", &pass("", &code, "NEAR + BESIDE + ROOT + KIT + UNITY_PI + EXTRA"), "")),
        ("Assets/fx/sub/near.cginc", "#define NEAR 1\n#include \"beside.cginc\""),
        ("Assets/fx/beside.cginc", "#define BESIDE 1"),
        ("Assets/lib/root.cginc", "#define ROOT 1"),
        ("Packages/Kit/package.json", "{ \"name\": \"com.example.kit\" }"),
        ("Packages/Kit/kit.hlsl", "#define KIT 1"),
        ("../elsewhere/extra.cginc", "#define EXTRA 1"),
    ]);
    let path = root.path().join("game/Assets/fx/a.shader");
    assert_only(
        &examine(&loader(), loader().load(&path)),
        Severity::Error,
        "cannot find the include file `extra.cginc`",
    );
    let loader = ShaderLoader::new(vec![root.path().join("elsewhere")]).with_cache(None);
    assert_eq!(examine(&loader, loader.load(&path)), []);
    assert_eq!(loader.files_read().len(), 6);
}

#[test]
fn an_include_folder_takes_over_all_but_the_engine_bindings() {
    let root = project(&[
        ("Assets/a.shader", &shader("A", &pass("", "#include \"Lighting.cginc\"", "OWN_COPY * _Time"), "")),
        ("Includes/Lighting.cginc", "#include \"UnityShaderVariables.cginc\"\n#define OWN_COPY 1"),
        ("Includes/UnityShaderVariables.cginc", "#error not this one"),
    ]);
    let loader = ShaderLoader::new(vec![root.path().join("game/Includes")]).with_cache(None);
    assert_eq!(examine(&loader, loader.load(&root.path().join("game/Assets/a.shader"))), []);
}

#[test]
fn an_include_cannot_leave_the_project() {
    let text = shader("A", &pass("", "#include \"../../private.txt\"", "1"), "");
    let root = project(&[("Assets/a.shader", &text), ("../private.txt", "hunter2")]);
    let found = examine(&loader(), loader().load(&root.path().join("game/Assets/a.shader")));
    assert_only(&found, Severity::Error, "outside the project");
}

#[test]
fn keyword_pragmas_become_sets() {
    let pragmas = "#pragma multi_compile_local_fragment __ A B\n#pragma shader_feature C\n#pragma shader_feature D E
        #pragma multi_compile_fwdbase novertexlight\n#pragma multi_compile_instancing\n#pragma skip_variants B SHADOWS_SCREEN";
    let shader = load(&shader("A", &pass("", pragmas, "1"), ""));
    let PassAction::Draw(draw) = &shader.passes[0].action else { panic!("the pass draws") };
    let sets = draw
        .keyword_sets
        .iter()
        .map(|set| Vec::from_iter(set.0.iter().map(|name| name.as_deref().unwrap_or("_"))).join(" "));
    assert_eq!(Vec::from_iter(sets), ["_ A", "_ C", "D E", "DIRECTIONAL", "_ LIGHTPROBE_SH"]);
}

#[test]
fn each_variant_is_checked_on_request() {
    let shader =
        load(&shader("A", &pass("", "#pragma shader_feature RARE\n#if RARE\nfloat x = y z;\n#endif", "1"), ""));
    assert_eq!(check(&shader, Variants::Default, ColorSpace::Gamma), []);
    assert_only(&check(&shader, Variants::Each, ColorSpace::Gamma), Severity::Error, "keywords [RARE]");
}

#[test]
fn silent_traps_draw_warnings() {
    for (sub_shader, words) in [
        (pass("", "", "_WorldSpaceLightPos0"), "has no LightMode"),
        (pass("", "float4 _Tint;", "_Tint"), "`_Tint` is not a property"),
        (pass("", "float4 _Tint = 1;", "_Tint"), "_Tint"),
        (pass("Tags { \"LigthMode\" = \"ForwardBase\" }", "", "1"), "`LightMode`?"),
        (pass("Tags { \"LightMode\" = \"ForwardBse\" }", "", "1"), "`ForwardBase`?"),
        (pass("", "#pragma multi_complie A B", "1"), "`multi_compile`?"),
    ] {
        assert_only(&examine_text(&shader("A", &sub_shader, "")), Severity::Warning, words);
    }
    let tagged = pass("Tags { \"LightMode\" = \"ForwardBase\" }", "float4 _Unused;", "_WorldSpaceLightPos0");
    assert_eq!(examine_text(&shader("A", &tagged, "")), []);
}

#[test]
fn mistakes_in_a_surface_shader_point_at_the_users_lines() {
    let surface = |pragma: &str, output: &str, body: &str| {
        let code = format!("struct Input {{ float3 worldPos; }};\nvoid surf(Input IN, inout {output} o) {{\n{body} }}");
        shader("A", &format!("CGPROGRAM\n#pragma surface {pragma}\n{code}\nENDCG"), "")
    };
    for (text, line, words) in [
        (surface("serf Lambert", "SurfaceOutput", ""), 2, "did you mean `surf`?"),
        (surface("surf Lambret", "SurfaceOutput", ""), 2, "`LightingLambert`?"),
        (surface("surf Standard", "SurfaceOutput", ""), 2, "inout SurfaceOutputStandard"),
        (surface("surf Lambert vertex:wave", "SurfaceOutput", ""), 2, "vertex function `wave`"),
        (surface("surf Lambert", "SurfaceOutput", "o.Metallic = 1;"), 5, "Metallic"),
    ] {
        let found = examine_text(&text);
        assert_only(&found, Severity::Error, words);
        assert!(found[0].to_string().contains(&format!("a.shader:{line}:")), "{}", found[0]);
    }
}
