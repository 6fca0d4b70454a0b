//! The real program in a display server of its own, with a hand on the mouse and an eye on the screen.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use shadewick::{glam::UVec2, render::Picture};
use tempfile::TempDir;

/// The picture's size, and where its top left is in the window.
pub const PICTURE: [u32; 2] = [480, 320];
pub const TOP: u32 = 40;
/// The colour of sliders, and of the overlay's "on".
pub const ACCENT: [u8; 3] = [232, 163, 76];
pub const ERROR: [u8; 3] = [240, 106, 106];
pub const PANEL: [u8; 3] = [30, 31, 35];

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// A process that ends with the test.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program())))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Asked first, so that a display server removes its socket.
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            if !Command::new("kill").arg(self.0.id().to_string()).status().is_ok_and(|status| status.success()) {
                self.0.kill().ok();
            }
            self.0.wait().ok();
        }
    }
}

pub fn poll<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(found) = attempt() {
            return Some(found);
        }
        sleep(Duration::from_millis(15));
    }
    None
}

pub fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    // It marks the top of the project, so that assets are not looked for among other temporary files.
    fs::create_dir(folder.path().join(".git")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// The program, in `folder`, with no display.
pub fn shadewick(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadewick"));
    command.current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command.env("SHADEWICK_CACHE_DIR", "").env("WINIT_X11_SCALE_FACTOR", "1").env("NO_COLOR", "1");
    command
}

pub struct Desktop {
    viewer: Process,
    _server: Process,
    display: String,
    window: String,
    folder: TempDir,
    /// Holds the screen, the log and the counts, where the viewer does not watch.
    scratch: TempDir,
}

impl Desktop {
    /// Opens the viewer under validation in `folder`, and waits for its first frame.
    pub fn open(folder: TempDir, arguments: &[&str]) -> Self {
        let size = format!("{}x{}", PICTURE[0], PICTURE[1]);
        Self::open_with(folder, |viewer| viewer.args(arguments).args(["--validate", "--size", &size]))
    }

    pub fn open_with(folder: TempDir, configure: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", "1400x600x24", "-nolisten", "tcp", "-noreset", "-fbdir"]);
        let mut server = Process::start(server.arg(scratch.path()).stdout(Stdio::piped()).stderr(Stdio::null()));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb did not start").unwrap();
        let (display, mut viewer) = (format!(":{number}"), shadewick(folder.path()));
        configure(&mut viewer).env("DISPLAY", &display).arg("--stats").arg(scratch.path().join("stats.json"));
        let viewer = Process::start(viewer.stderr(File::create(scratch.path().join("log")).unwrap()));
        let mut desktop = Self { viewer, _server: server, display, window: String::new(), folder, scratch };
        desktop.wait("the window", |screen| is_near(screen.at(2, 2), PANEL));
        desktop.window = desktop.run("search --onlyvisible --name Shadewick");
        // There is no window manager to give it the keyboard.
        desktop.run("windowfocus --sync WINDOW");
        desktop
    }

    /// Runs xdotool.
    pub fn run(&self, words: &str) -> String {
        let words = words.replace("WINDOW", &self.window);
        let output = Command::new("xdotool").env("DISPLAY", &self.display).args(words.split(' ')).output();
        let output = output.expect("cannot run xdotool");
        assert!(
            output.status.success(),
            "xdotool {words}: {}\n{}",
            String::from_utf8_lossy(&output.stderr),
            self.log()
        );
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    /// Clicks once a frame has shown the pointer there, as it would have for a person.
    pub fn click(&mut self, [x, y]: [u32; 2]) {
        self.act(&format!("mousemove {x} {y}"));
        self.act("click 1");
    }

    pub fn drag(&mut self, from: [u32; 2], to: [u32; 2]) {
        let [from, to] = [from, to].map(|[x, y]| format!("mousemove {x} {y}"));
        [&from, "mousedown 1", &to, "mouseup 1"].into_iter().for_each(|step| self.act(step));
    }

    /// Runs xdotool, and lets the viewer finish with it.
    pub fn act(&mut self, words: &str) {
        self.run(words);
        self.settle();
    }

    /// Waits until no thread of the viewer has run, or waited to, for a moment.
    pub fn settle(&mut self) {
        let quiet = poll(|| {
            let before = self.processor_ticks();
            let is_asleep = (0..6).all(|_| {
                sleep(Duration::from_millis(15));
                let threads = fs::read_dir(self.process_file("task")).into_iter().flatten().flatten();
                !threads
                    .flat_map(|thread| fs::read_to_string(thread.path().join("stat")))
                    .any(|stat| stat.contains(") R "))
            });
            (is_asleep && self.processor_ticks() == before).then_some(())
        });
        assert!(quiet.is_some(), "the viewer keeps working though nothing changes");
    }

    fn process_file(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.viewer.0.id()).into()
    }

    pub fn processor_ticks(&self) -> u64 {
        let stat = fs::read_to_string(self.process_file("stat")).unwrap();
        stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    pub fn resident_bytes(&self) -> u64 {
        let status = fs::read_to_string(self.process_file("status")).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<u64>().unwrap() << 10
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Saves as Vim and JetBrains do.
    pub fn write_by_renaming(&self, name: &str, text: &str) {
        self.write("saving~", text);
        fs::rename(self.path("saving~"), self.path(name)).unwrap();
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.scratch.path().join("log")).unwrap()
    }

    /// The window is at its top left.
    pub fn screen(&self) -> Screen {
        Screen(fs::read(self.scratch.path().join("Xvfb_screen0")).unwrap())
    }

    /// Waits until the screen shows something. If it never does, the failure names a screenshot.
    #[track_caller]
    pub fn wait(&mut self, what: &str, is_shown: impl Fn(&Screen) -> bool) -> Screen {
        let found = poll(|| {
            let screen = self.screen();
            (is_shown(&screen) || self.viewer.0.try_wait().unwrap().is_some()).then_some(screen)
        });
        let screen = found.unwrap_or_else(|| self.screen());
        if !is_shown(&screen) {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{what}.png"));
            let whole = screen.crop([0, 0], [1400, 600]);
            image::save_buffer(&path, whole.pixels.as_flattened(), 1400, 600, image::ColorType::Rgba8).unwrap();
            panic!("{what} never appeared: see {}\n{}", path.display(), self.log());
        }
        screen
    }

    /// Waits for the middle of the picture to have this colour.
    #[track_caller]
    pub fn wait_for_color(&mut self, color: [u8; 3]) -> Screen {
        self.wait(&format!("the colour {color:?}"), |screen| is_near(screen.middle(), color))
    }

    pub fn is_running(&mut self) -> bool {
        self.viewer.0.try_wait().unwrap().is_none()
    }

    /// Waits for the viewer to end well, and returns its last frame's counts.
    #[track_caller]
    pub fn ended(&mut self) -> serde_json::Value {
        let status = poll(|| self.viewer.0.try_wait().unwrap()).expect("the window did not close");
        assert!(status.success() && !self.log().contains("validation"), "{status}\n{}", self.log());
        serde_json::from_slice(&fs::read(self.scratch.path().join("stats.json")).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn quit(&mut self) -> serde_json::Value {
        self.run("key ctrl+q");
        self.ended()
    }
}

pub fn is_near(pixel: [u8; 4], color: [u8; 3]) -> bool {
    pixel.iter().zip(color).all(|(found, wanted)| found.abs_diff(wanted) <= 2)
}

/// An X window dump.
pub struct Screen(Vec<u8>);

impl Screen {
    pub fn at(&self, x: u32, y: u32) -> [u8; 4] {
        let field = |index: usize| u32::from_be_bytes(self.0.as_chunks().0[index]);
        let (header_bytes, row_bytes, palette_entries) = (field(0), field(12), field(19));
        let pixel = &self.0[(header_bytes + palette_entries * 12 + y * row_bytes + x * 4) as usize..];
        [pixel[2], pixel[1], pixel[0], 255]
    }

    pub fn middle(&self) -> [u8; 4] {
        self.at(PICTURE[0] / 2, TOP + PICTURE[1] / 2)
    }

    pub fn crop(&self, [left, top]: [u32; 2], [width, height]: [u32; 2]) -> Picture {
        let pixels = (top..top + height).flat_map(|y| (left..left + width).map(move |x| self.at(x, y)));
        Picture { size: UVec2::new(width, height), pixels: pixels.collect() }
    }

    /// The first pixel of a colour in a rectangle.
    pub fn find(&self, color: [u8; 3], [left, top]: [u32; 2], [width, height]: [u32; 2]) -> Option<[u32; 2]> {
        let mut places = (top..top + height).flat_map(|y| (left..left + width).map(move |x| [x, y]));
        places.find(|&[x, y]| is_near(self.at(x, y), color))
    }
}
