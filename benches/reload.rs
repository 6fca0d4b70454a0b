//! From saving a shader to having its pixels: `cargo bench --bench reload`.
//!
//! It runs the viewer's own watcher and reload thread, and draws without a window. Each save changes the fragment
//! program, so no cache has seen it.

use std::{
    error::Error,
    fs,
    sync::mpsc::channel,
    time::{Duration, Instant},
};

use shadewick::{
    import::{self, LoadOptions},
    render::{FrameOptions, Renderer, RendererOptions},
    viewer::Document,
};

const SAVES: usize = 30;
/// Long enough for the check that follows each reload to end, as it would between a person's saves.
const PAUSE: Duration = Duration::from_millis(500);

const TUTORIAL: &str = r#"Shader "Blinn-Phong" {
    Properties { _Gloss ("Gloss", Range(8, 256)) = 20 }
    SubShader { Pass {
        Tags { "LightMode" = "ForwardBase" }
        CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #include "UnityCG.cginc"
        #include "Lighting.cginc"
        float _Gloss;
        struct v2f { float4 pos : SV_POSITION; float3 normal : TEXCOORD0; float3 view : TEXCOORD1; };
        v2f vert(appdata_base v) {
            v2f o;
            o.pos = UnityObjectToClipPos(v.vertex);
            o.normal = UnityObjectToWorldNormal(v.normal);
            o.view = WorldSpaceViewDir(v.vertex);
            return o;
        }
        fixed4 frag(v2f i) : SV_Target {
            float3 n = normalize(i.normal), l = _WorldSpaceLightPos0.xyz;
            float shine = pow(saturate(dot(n, normalize(l + normalize(i.view)))), _Gloss);
            return fixed4(UNITY_LIGHTMODEL_AMBIENT.rgb + _LightColor0.rgb * (TINT * saturate(dot(n, l)) + shine), 1);
        }
        ENDCG
    } }
}"#;

const SURFACE: &str = r#"Shader "Surface" {
    Properties { _MainTex ("Albedo", 2D) = "white" {} _Glossiness ("Smoothness", Range(0, 1)) = 0.5 }
    SubShader {
        CGPROGRAM
        #pragma surface surf Standard fullforwardshadows
        #pragma target 3.0
        sampler2D _MainTex;
        half _Glossiness;
        struct Input { float2 uv_MainTex; };
        void surf(Input IN, inout SurfaceOutputStandard o) {
            o.Albedo = tex2D(_MainTex, IN.uv_MainTex).rgb * TINT;
            o.Smoothness = _Glossiness;
        }
        ENDCG
    }
    Fallback "Diffuse"
}"#;

fn summary(mut times: Vec<Duration>) -> String {
    times.sort();
    let [median, most] = [times[times.len() / 2], times[times.len() - 1]].map(|time| time.as_secs_f64() * 1e3);
    format!("{median:.1} ms (most {most:.1})")
}

fn measure(renderer: &mut Renderer, name: &str, text: &str) -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("bench.shader");
    let unseen = std::time::UNIX_EPOCH.elapsed()?.as_secs() % 10_000;
    let version = |save: usize| text.replace("TINT", &format!("float3({}, 0.5, 0.{save:02}{unseen:04})", save % 2));
    fs::write(&path, version(0))?;
    let (inputs, options, frame) = (vec![path.clone()], LoadOptions::default(), FrameOptions::default());
    let (loaded, (waker, wakes)) = (import::load(&inputs, &options), channel());
    let mut document = Document::new(inputs, options, loaded, move || waker.send(()).unwrap_or_default());
    let mut picture = renderer.picture(document.scene(), &frame)?;
    let (mut compiled, mut drawn, mut redrawn) = (Vec::new(), Vec::new(), Vec::new());
    for save in 1..=SAVES {
        std::thread::sleep(PAUSE);
        let saved = Instant::now();
        fs::write(&path, version(save))?;
        while !document.update().is_reloaded() {
            wakes.recv_timeout(Duration::from_secs(30)).map_err(|_| format!("no reload: {:?}", document.problems()))?;
        }
        compiled.push(saved.elapsed());
        renderer.render(document.scene(), &frame)?;
        renderer.stats()?;
        drawn.push(saved.elapsed());
        let again = Instant::now();
        renderer.render(document.scene(), &frame)?;
        renderer.stats()?;
        redrawn.push(again.elapsed());
        if std::mem::replace(&mut picture, renderer.read_picture()?) == picture {
            return Err("the picture did not change".into());
        }
    }
    println!("| {name} | {} | {} | {} |", summary(compiled), summary(drawn), summary(redrawn));
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut renderer = Renderer::new(&RendererOptions::default())?;
    println!("The median of {SAVES} saves, at 1280x720 on {}\n", renderer.device().name);
    println!("| Shader | Save to SPIR-V | Save to finished frame | A frame with no reload |\n|---|---|---|---|");
    measure(&mut renderer, "Blinn-Phong, vertex and fragment", TUTORIAL)?;
    measure(&mut renderer, "Standard surface shader", SURFACE)
}
