//! The window, driven under Xvfb and Weston with validation on.

mod desktop;

use std::{fs, process::Command};

use desktop::*;

use crate::support::count_differences;

/// Draws `COLOR`, an expression that may use `_Amount`, `_MainTex` and what `tint.cginc` defines.
const SHADER: &str = r#"Shader "Test" {
    Properties {
        _Amount ("Amount", Range(0, 1)) = 0.2
        _MainTex ("Texture", 2D) = "white" {}
    }
    SubShader { Pass {
        CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #include "tint.cginc"
        float _Amount;
        sampler2D _MainTex;
        float4 vert(float4 position : POSITION) : SV_POSITION { return UnityObjectToClipPos(position); }
        float4 frag() : SV_Target { return float4(COLOR, 1); }
        ENDCG
    } }
}"#;

const THREE_BALLS: &str = r#"# Three balls.
[camera]
position = [0, 0, -5]
fov = 40
background = [0, 0, 1]

[material.paint]
shader = "test.shader"  # ours

[[object]]
mesh = "sphere"
material = "paint"
position = [0, 0, 0]  # the middle one

[[object]]
mesh = "sphere"
material = "paint"
position = [2, 1, 0]

[[object]]
mesh = "sphere"
material = "paint"
position = [2, -1, 0]
"#;

const MIDDLE: [u32; 2] = [PICTURE[0] / 2, TOP + PICTURE[1] / 2];
const BLUE: [u8; 3] = [0, 0, 255];

fn shader(color: &str) -> String {
    SHADER.replace("COLOR", color)
}

fn project(color: &str) -> tempfile::TempDir {
    folder_with(&[("test.shader", &shader(color)), ("tint.cginc", "#define TINT 0.4"), ("balls.toml", THREE_BALLS)])
}

/// The overlay's last row says "on" in the accent colour while batching is.
fn shows_batching_on(screen: &Screen) -> bool {
    let row = screen.crop([170, TOP + 200], [40, 24]);
    row.pixels.iter().any(|&[red, _, blue, _]| red > 150 && blue < 100)
}

fn shows_error(screen: &Screen) -> bool {
    screen.find(ERROR, [100, TOP + PICTURE[1] - 20], [4, 20]).is_some()
}

fn drag_the_slider_to_its_end(desktop: &mut Desktop) {
    let screen = desktop.wait("a slider", |screen| screen.find(ACCENT, [PICTURE[0] + 100, TOP], [200, 200]).is_some());
    let [x, y] = screen.find(ACCENT, [PICTURE[0] + 100, TOP], [200, 200]).unwrap();
    desktop.drag([x + 4, y + 1], [PICTURE[0] + 310, y]);
}

#[test]
fn the_window_shows_the_png_and_the_overlay_through_100_resizes() {
    let mut desktop = Desktop::open(project("0.2, 0.6, TINT"), &["balls.toml"]);
    desktop.wait_for_color([51, 153, 102]);
    desktop.wait("the overlay", |screen| shows_batching_on(screen) && screen.at(20, TOP + 20)[2] < 80);
    for step in 0..100 {
        let [width, height] = if step % 25 == 9 { [1, 1] } else { [200 + step * 37 % 600, 90 + step * 53 % 400] };
        desktop.run(&format!("windowsize WINDOW {width} {height} sleep 0.03"));
    }
    desktop
        .run("windowunmap --sync WINDOW windowmap --sync WINDOW windowfocus --sync WINDOW windowsize WINDOW 960 472");
    let is_resized = |screen: &Screen| {
        is_near(screen.at(320, TOP + 200), [51, 153, 102]) && is_near(screen.at(635, TOP + 395), BLUE)
    };
    desktop.wait("the resized scene and overlay", |screen| is_resized(screen) && shows_batching_on(screen));

    desktop.act("key i");
    let rendered =
        shadewick(&desktop.path("")).args(["render", "balls.toml", "--size", "640x400", "-o", "out.png"]).status();
    assert!(rendered.unwrap().success());
    let png = image::open(desktop.path("out.png")).unwrap().into_rgba8();
    let is_the_png =
        |screen: &Screen| count_differences(&screen.crop([0, TOP], [640, 400]).pixels, png.as_chunks().0, 0) == 0;
    desktop.wait("the same pixels as the PNG", is_the_png);
    desktop.act("key F12");
    assert!(image::open(desktop.path("balls-screenshot.png")).unwrap().into_rgba8() == png);

    let ticks = desktop.processor_ticks();
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert!(desktop.processor_ticks() <= ticks + 1, "it draws while nothing changes");
    assert_eq!(desktop.quit()["draw_calls"], 1);
}

#[test]
fn a_key_turns_batching_off_and_the_counts_change() {
    let mut desktop = Desktop::open(project("1, 0, 0"), &["balls.toml"]);
    desktop.wait_for_color([255, 0, 0]);
    desktop.settle();
    let counts = |screen: &Screen| screen.crop([150, TOP + 118], [60, 50]);
    let before = counts(&desktop.screen());
    desktop.run("key b");
    desktop.wait("other counts", |screen| !shows_batching_on(screen) && counts(screen) != before);
    let stats = desktop.quit();
    assert_eq!([&stats["objects"], &stats["draw_calls"], &stats["saved_by_batching"]], [3, 3, 0]);
}

#[test]
fn edits_show_and_an_error_leaves_the_last_picture() {
    let mut desktop = Desktop::open(project("1, 0, 0"), &["test.shader", "--mesh", "quad"]);
    desktop.wait_for_color([255, 0, 0]);
    desktop.write("test.shader", &shader("0, TINT, 0"));
    desktop.wait_for_color([0, 102, 0]);
    desktop.write_by_renaming("tint.cginc", "#define TINT 0.8");
    assert!(!shows_error(&desktop.wait_for_color([0, 204, 0])));

    desktop.write_by_renaming("test.shader", &shader("0, _Amuont, 1"));
    let screen = desktop.wait("the error", shows_error);
    assert!(is_near(screen.middle(), [0, 204, 0]));
    assert!(desktop.log().contains("test.shader:14:") && desktop.log().contains("_Amuont"), "{}", desktop.log());
    desktop.write("test.shader", &shader("0, _Amount, 1"));
    desktop.wait("the mended shader", |screen| is_near(screen.middle(), [0, 51, 255]) && !shows_error(screen));
    desktop.quit();
}

#[test]
fn an_empty_file_grows_into_a_shader() {
    let mut desktop = Desktop::open(folder_with(&[("test.shader", "")]), &["test.shader"]);
    desktop.wait("an error over magenta", |screen| shows_error(screen) && is_near(screen.middle(), [255, 0, 255]));
    desktop.click([PICTURE[0] + 60, 165]);
    let is_lit_orange = |[red, green, blue, _]: [u8; 4]| red > 150 && red > green && green > blue;
    desktop.wait("the starter shader", |screen| is_lit_orange(screen.middle()) && !shows_error(screen));
    desktop.write("test.shader", &shader("TINT, 0, 0"));
    desktop.wait("the missing include", shows_error);
    desktop.write("tint.cginc", "#define TINT 0.4");
    desktop.wait_for_color([102, 0, 0]);
    desktop.quit();
}

#[test]
fn textures_meshes_and_scenes_reload_and_the_camera_stays() {
    let folder = project("tex2D(_MainTex, 0.5).rgb");
    let paint = |path, color| image::RgbImage::from_pixel(2, 2, image::Rgb(color)).save(path).unwrap();
    let triangle =
        |reach: f32| format!("v -{reach} -{reach} 0\nv 0 {reach} 0\nv {reach} -{reach} 0\nf 1 2 3\nf 3 2 1\n");
    let scene = THREE_BALLS
        .replacen("\"sphere\"", "\"shape.obj\"", 1)
        .replace("# ours", "\nproperties._MainTex = \"paint.png\"");
    paint(folder.path().join("paint.png"), [200, 100, 0]);
    fs::write(folder.path().join("shape.obj"), triangle(0.3)).unwrap();
    fs::write(folder.path().join("balls.toml"), &scene).unwrap();
    let mut desktop = Desktop::open(folder, &["balls.toml"]);
    desktop.wait_for_color([200, 100, 0]);
    paint(desktop.path("paint.png"), [0, 200, 100]);
    desktop.wait_for_color([0, 200, 100]);
    desktop.write("shape.obj", &triangle(1.2));
    desktop.wait("the larger mesh", |screen| is_near(screen.at(MIDDLE[0], MIDDLE[1] + 80), [0, 200, 100]));

    desktop.act("key i");
    let outline =
        |screen: &Screen| screen.crop([0, TOP], PICTURE).pixels.iter().map(|pixel| pixel[1] > 0).collect::<Vec<_>>();
    let unturned = outline(&desktop.screen());
    desktop.drag([60, 300], [140, 320]);
    let turned = outline(&desktop.screen());
    assert!(turned != unturned, "a drag orbits");
    desktop.write("balls.toml", &scene.replace("[0, 0, 1]", "[1, 0, 0]"));
    desktop.wait("the new background from the same place", |screen| {
        is_near(screen.at(5, TOP + 5), [255, 0, 0]) && outline(screen) == turned
    });
    desktop.quit();
}

#[test]
fn a_dragged_slider_outlasts_a_reload_and_closing_offers_to_save_it() {
    let mut desktop = Desktop::open(project("_Amount, 0, 0"), &["test.shader", "--mesh", "quad"]);
    desktop.wait_for_color([51, 0, 0]);
    drag_the_slider_to_its_end(&mut desktop);
    desktop.wait_for_color([255, 0, 0]);
    desktop.write("test.shader", &shader("0, _Amount, 0"));
    desktop.wait_for_color([0, 255, 0]);
    // A new property makes it read the material again too.
    desktop
        .write("test.shader", &shader("0, 0, _Amount").replace("_MainTex (", "_New (\"New\", Float) = 3 _MainTex ("));
    desktop.wait_for_color([0, 0, 255]);

    desktop.act("key ctrl+q");
    desktop.act("key Escape");
    assert!(desktop.is_running());
    desktop.wait_for_color([0, 0, 255]);
    desktop.act("key ctrl+q");
    desktop.act("key Return");
    desktop.run("key Return");
    desktop.ended();
    assert!(desktop.read("test.mat").contains("    - _Amount: 1\n"), "{}", desktop.read("test.mat"));
    let rendered = shadewick(&desktop.path("")).args(["render", "test.mat", "--size", "9x9", "-o", "out.png"]).status();
    assert!(rendered.unwrap().success());
    assert_eq!(image::open(desktop.path("out.png")).unwrap().into_rgb8().get_pixel(4, 4).0, [0, 0, 255]);
}

#[test]
fn a_clicked_object_is_moved_by_its_handle_and_saved_in_place() {
    let mut desktop = Desktop::open(project("1, 1, 0"), &["balls.toml"]);
    desktop.wait_for_color([255, 255, 0]);
    desktop.click([MIDDLE[0] + 10, MIDDLE[1] + 20]);
    // One unit at a distance of 5 is 160 / (5 tan 20 degrees) = 88 pixels.
    desktop.drag([MIDDLE[0] + 60, MIDDLE[1]], [MIDDLE[0] + 60 + 88, MIDDLE[1] + 30]);
    desktop.wait_for_color(BLUE);
    desktop.act("key ctrl+s");
    let saved = desktop.read("balls.toml");
    let x = saved.split("position = [").nth(2).unwrap().split(',').next().unwrap();
    assert!((x.parse::<f32>().unwrap() - 1.0).abs() < 0.02, "{saved}");
    assert_eq!(saved, THREE_BALLS.replace("[0, 0, 0]", &format!("[{x}, 0, 0]")));
    desktop.quit();
}

#[test]
fn every_view_tab_and_window_draws_under_validation() {
    let mut desktop = Desktop::open(project("1, 1, 0"), &["balls.toml"]);
    desktop.wait_for_color([255, 255, 0]);
    desktop.act("key 3");
    let [red, green, blue, _] = desktop.screen().middle();
    assert!(red.abs_diff(128) < 8 && green.abs_diff(128) < 8 && blue < 4, "the normal faces -Z: {red} {green} {blue}");
    ["2", "4", "5", "6", "7", "8", "9", "1"].into_iter().for_each(|view| desktop.act(&format!("key {view}")));
    desktop.click([MIDDLE[0] + 10, MIDDLE[1] + 20]);
    let steps = (1..4).map(|tab| format!("mousemove {} 58 sleep 0.1 click 1", PICTURE[0] + 40 + 80 * tab));
    for step in
        steps.chain(["key e", "key r", "mousemove 250 250 key p", "key F1", "key F1 key c", "key h"].map(String::from))
    {
        let before = desktop.screen().crop([0, 0], [800, 392]);
        desktop.act(&step);
        desktop.wait(&format!("the effect of {step}"), |screen| screen.crop([0, 0], [800, 392]) != before);
    }
    desktop.quit();
}

#[test]
fn a_dense_screen_gets_a_pixel_for_each_of_its_own() {
    let mut desktop = Desktop::open_with(project("1, 1, 0"), |viewer| {
        viewer.args(["balls.toml", "--validate", "--size", "320x200"]).env("WINIT_X11_SCALE_FACTOR", "2")
    });
    let is_doubled = |screen: &Screen| {
        is_near(screen.at(320, TOP * 2 + 200), [255, 255, 0])
            && is_near(screen.at(639, TOP * 2 + 399), BLUE)
            && !is_near(screen.at(641, 400), BLUE)
    };
    desktop.wait("a picture of 640 by 400", is_doubled);
    desktop.quit();
}

#[test]
fn five_hundred_reloads_leave_memory_and_vulkan_objects_flat() {
    let run = |count: u32| {
        // The validation layer's own memory grows, so it is left out here.
        let mut desktop =
            Desktop::open_with(project("0, 0, 0"), |viewer| viewer.args(["balls.toml", "--size", "64x64"]));
        desktop.act("key h windowsize WINDOW 64 64");
        let mut early_bytes = 0;
        for step in 1..=count {
            let color = [(step % 50 * 5) as u8, (step / 50 * 20) as u8, 0];
            let text = shader(&format!("float3({}, {}, 0) / 255", color[0], color[1]));
            // Every fifth changes a property, and so reads the whole scene again.
            desktop.write_by_renaming("test.shader", &text.replace("0.2", &(step / 5).to_string()));
            desktop.wait("a reload", |screen| is_near(screen.at(32, 32), color));
            if step == count / 5 {
                early_bytes = desktop.resident_bytes();
            }
        }
        desktop.settle();
        let growth = desktop.resident_bytes().saturating_sub(early_bytes);
        // A few frames that change nothing let go of what the last reload replaced.
        (0..4).for_each(|_| desktop.act("key b"));
        (growth, desktop.quit())
    };
    let ((_, few), (growth, many)) = (run(5), run(500));
    // Spare staging buffers come and go with timing. One object leaked at every fifth reload would be 99.
    for (count, slack) in [("vulkan_objects", 8), ("gpu_memory_bytes", 256 << 10)] {
        let [few, many] = [&few, &many].map(|stats| stats[count].as_u64().unwrap());
        assert!(many <= few + slack, "{count}: {few} after 5 reloads, and {many} after 500");
    }
    assert!(growth < 8 << 20, "the last 400 reloads took {growth} bytes");
}

#[test]
fn the_showcase_opens_under_weston_from_any_folder() {
    let (runtime, folder) = (tempfile::tempdir().unwrap(), folder_with(&[]));
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--no-config", "--socket=test", "--idle-time=0", "--log=/dev/null"]);
    let _weston = Process::start(weston.env("XDG_RUNTIME_DIR", runtime.path()).stderr(std::process::Stdio::null()));
    poll(|| runtime.path().join("test").exists().then_some(())).expect("Weston did not start");
    let mut viewer = shadewick(folder.path());
    viewer.env("XDG_RUNTIME_DIR", runtime.path()).env("WAYLAND_DISPLAY", "test");
    let mut viewer =
        Process::start(viewer.args(["--frames", "3", "--size", "160x90", "--validate", "--stats", "stats.json"]));
    assert!(poll(|| viewer.0.try_wait().unwrap()).expect("the window did not close").success());
    let stats: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.path().join("stats.json")).unwrap()).unwrap();
    assert!(stats["visible_objects"].as_u64() > Some(10), "{stats}");
}

#[test]
fn what_keeps_the_window_from_opening_is_named() {
    let folder = project("1, 0, 0");
    for (argument, status, words) in
        [("test.shader", 2, "shadewick render"), ("gone.shader", 1, "gone.shader"), ("rendr", 2, "'render'")]
    {
        let output = shadewick(folder.path()).arg(argument).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && message.contains(words), "{argument}: {message}");
    }
}
