//! `render`, `test` and `gallery`, run as a user would run them.

use std::process::Command;

use image::RgbaImage;

use crate::{
    import::{Project, TINT_SHADER, png},
    support,
};

const BROKEN_SHADER: &str = "Shader \"Broken\" { SubShader { Pass { Cull Sideways } } }";

/// Runs the program in the `Assets` folder, requires the exit status, and returns all that it printed.
#[track_caller]
fn run(project: &Project, status: i32, arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadewick"));
    let output = command.args(arguments.split(' ')).current_dir(project.path("")).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "shadewick {arguments}\n{printed}");
    printed
}

fn picture(project: &Project, name: &str) -> RgbaImage {
    image::open(project.path(name)).unwrap().into_rgba8()
}

fn text(project: &Project, name: &str) -> String {
    std::fs::read_to_string(project.path(name)).unwrap()
}

#[test]
fn render_shows_the_whole_quad_upright_with_the_flags_applied() {
    let project = Project::new();
    project.write("corners.png", png(2, &[[255; 4], [0, 0, 0, 255], [0, 0, 0, 255], [0, 0, 0, 255]]));
    let values = "--set _Color=1,0.2,0 --set _MainTex={path='corners.png',filter='point'} --keyword _STYLE_INVERTED";
    let flags = "--mesh quad --size 40x40 --transparent --validate --stats out/stats.json";
    assert_eq!(run(&project, 0, &format!("render Tint.shader -o out/quad.png {flags} {values}")), "");
    let quad = picture(&project, "out/quad.png");
    assert_eq!([(10, 10), (30, 10), (10, 30)].map(|at| quad[at].0), [[0, 204, 255, 255], [255; 4], [255; 4]]);
    assert_eq!([(0, 20), (39, 20), (20, 0), (20, 39)].map(|at| quad[at].0[3]), [0; 4]);
    let stats: serde_json::Value = serde_json::from_str(&text(&project, "out/stats.json")).unwrap();
    assert_eq!([&stats["objects"], &stats["visible_objects"]], [1, 1]);
}

#[test]
fn an_effect_runs_over_a_picture_which_is_never_overwritten() {
    let project = Project::new();
    let original =
        png(3, &[[10, 20, 30, 255], [40, 50, 60, 255], [70, 80, 90, 255], [0, 0, 0, 255], [255; 4], [1, 2, 3, 255]]);
    project.write("photo.png", &original);
    run(&project, 0, "render photo.png --effect Tint.shader --keyword _STYLE_INVERTED -o negative.png");
    let (photo, negative) = (picture(&project, "photo.png"), picture(&project, "negative.png"));
    assert_eq!(negative.dimensions(), (3, 2));
    assert!(photo.pixels().zip(negative.pixels()).all(|(a, b)| (0..3).all(|channel| a[channel] == 255 - b[channel])));
    assert!(run(&project, 2, "render photo.png --effect Tint.shader -o ./photo.png").contains("is an input"));
    assert_eq!(std::fs::read(project.path("photo.png")).unwrap(), original);
}

#[test]
fn frames_advance_the_time_and_exr_keeps_values_above_one() {
    let project = Project::new();
    project.write("Clock.shader", TINT_SHADER.replace("+ _Extra", "* _Time.y"));
    run(&project, 0, "render Clock.shader -o f##.exr --frames 3 --fps 2 --time 1 --size 8x8 --color-space linear");
    for (name, seconds) in [("f00.exr", 1.0), ("f01.exr", 1.5), ("f02.exr", 2.0)] {
        assert_eq!(image::open(project.path(name)).unwrap().into_rgba32f()[(4, 4)][0], seconds);
    }
}

#[test]
fn the_exit_status_says_what_went_wrong() {
    let project = Project::new();
    project.write("Broken.shader", BROKEN_SHADER);
    project.write("future.toml", "version = 99");
    assert!(run(&project, 1, "render Broken.shader -o magenta.png --size 9x9").contains("Broken.shader:1:"));
    assert_eq!(picture(&project, "magenta.png")[(4, 4)].0, [255, 0, 255, 255]);
    run(&project, 1, "render Gone.shader -o none.png");
    run(&project, 3, "render future.toml -o none.png");
    run(&project, 1, "render future.toml Broken.shader -o none.png");
    for usage in ["--size 0x9", "--size 9x99999", "--time nan", "--set _Color", "--device no-such-device"] {
        run(&project, 2, &format!("render Tint.shader -o none.png {usage}"));
    }
    assert!(!project.path("none.png").exists());
    run(&project, 0, "render Tint.shader -o a.png --size 9x9 --set _Colr=1");
    run(&project, 1, "render Tint.shader -o a.png --size 9x9 --set _Colr=1 --deny-warnings");
    assert!(run(&project, 0, "completions bash").contains("--deny-warnings"));
}

#[test]
fn a_change_to_a_shared_include_fails_the_shaders_that_use_it() {
    let project = Project::new();
    project.write("Cargo.toml", "[package]\nname = 'no scene'");
    project.write("shared.cginc", "#define _Extra 0");
    project.write("User.shader", TINT_SHADER.replace("float4 _Extra;", "\n#include \"shared.cginc\"\n"));
    let test = |status, flags: &str| run(&project, status, format!("test . --size 32x32 {flags}").trim());
    assert!(test(1, "").contains("no baseline"));
    assert!(test(0, "--update").contains("0 passed, 0 failed, 2 updated"));
    assert!(test(0, "--tolerance 0 --max-pixels 0").contains("2 passed, 0 failed"));
    let recorded = picture(&project, ".baselines/User.shader.png");

    project.write("shared.cginc", "#define _Extra float4(-0.2, 0, 0, 0)");
    let printed = test(1, "--report ../report");
    assert!(printed.contains("FAILED User.shader") && printed.contains("by up to 51 of"), "{printed}");
    assert!(text(&project, "../report/junit.xml").contains("tests=\"2\" failures=\"1\" errors=\"0\""));
    let page = text(&project, "../report/index.html");
    let images: Vec<_> =
        page.split("src=\"").skip(1).map(|rest| format!("../report/{}", rest.split('"').next().unwrap())).collect();
    let middles: Vec<_> = images.iter().map(|name| picture(&project, name)[(16, 16)].0).collect();
    assert_eq!(middles, [[255; 4], [204, 255, 255, 255], [255, 67, 0, 255], [255; 4]]);
    test(0, "--tolerance 51");
    test(0, "--max-pixels 100%");
    assert!(
        test(0, "--shard 1/2").contains("1 passed, 0 failed") && test(1, "--shard 2/2").contains("0 passed, 1 failed")
    );

    project.write("shared.cginc", "#define _Extra oops");
    assert!(test(1, "--update").contains("oops"));
    assert_eq!(
        picture(&project, ".baselines/User.shader.png"),
        recorded,
        "a broken shader must not become the baseline"
    );
}

#[test]
fn baselines_can_be_kept_elsewhere() {
    let project = Project::new();
    run(&project, 0, "test Tint.shader --size 8x8 --update --baselines ../pictures");
    assert!(project.path("../pictures/Assets/Tint.shader.png").exists() && !project.path(".baselines").exists());
    assert!(run(&project, 1, "test ../Assets --size 8x9 --baselines ../pictures").contains("its baseline is 8x8"));
}

#[test]
fn pages_show_properties_and_keep_users_text_as_text() {
    let project = Project::new();
    project
        .write("Tint.shader", TINT_SHADER.replace("\"Tint\"", "\"<script>tint\"").replace("Test/Tint", "<img src=x>"));
    project.write("a&b.shader", BROKEN_SHADER.replace("Broken", "<script>\u{1}"));
    run(&project, 1, "gallery . -o ../site --size 16x16 --set _Amount=0.75");
    run(&project, 1, "test . --report ../report --size 16x16");
    let gallery = text(&project, "../site/index.html");
    assert!(
        ["&lt;script&gt;tint", "&lt;img src=x&gt;", "0.75 (0 to 1)"].iter().all(|part| gallery.contains(part)),
        "{gallery}"
    );
    assert_eq!(std::fs::read_dir(project.path("../site/images")).unwrap().count(), 2);
    for (name, own_scripts) in [("../site/index.html", 1), ("../report/index.html", 1), ("../report/junit.xml", 0)] {
        let page = text(&project, name);
        assert_eq!(page.matches("<script>").count(), own_scripts, "{name}");
        assert!(page.contains("a&amp;b.shader") && !page.contains(['\u{1}']), "{name}");
    }
}

#[test]
fn the_conformance_scenes_match_their_pictures() {
    let Some(scenes) = support::shared("conformance/scenes") else { return };
    for batching in ["on", "off"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadewick"));
        command.args(["test", "--tolerance=4", "--max-pixels=150", "--validate", "--batching", batching]).arg(&scenes);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
    }
}

#[test]
fn the_manual_has_every_option() {
    let manual = [include_str!("../../docs/command-line.md"), include_str!("../../docs/shader-tests.md")].concat();
    for command in ["render", "test", "gallery"] {
        let help = run(&Project::new(), 0, &format!("{command} --help"));
        let options: Vec<_> = help.split_whitespace().filter(|word| word.starts_with("--")).collect();
        let missing: Vec<_> = options.iter().filter(|&&option| !manual.contains(option)).collect();
        assert!(options.len() > 10 && missing.is_empty(), "{missing:?}");
    }
}
