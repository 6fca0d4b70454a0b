//! `shadewick render`: draw to a file, with no display.

use std::path::{Path, PathBuf};

use image::{ExtendedColorType, ImageFormat};

use super::{
    options::{DeviceOptions, SceneOptions, or_showcase, parse_finite},
    outcome::Outcome,
    progress_bar,
};
use crate::{
    Error, Result,
    compile::default_request,
    files, import,
    render::{Picture, Renderer, Stats},
    scene::Scene,
    shader::PassAction,
};

const EXAMPLES: &str = "\
Examples:
  shadewick render Toon.shader -o toon.png --mesh capsule --set _Color=1,0.5,0
  shadewick render Gold.mat Wood.mat -o both.png --transparent --msaa 4
  shadewick render Assets/Scenes/Main.unity -o main.exr --size 1920x1080
  shadewick render photo.jpg --effect Blur.shader -o blurred.png
  shadewick render Water.mat -o frames/water###.png --frames 120 --fps 60";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A .shader, .mat, .unity, .prefab, scene .toml, model or picture. Several stand side by side. With none, the
    /// showcase.
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The .png or .exr to write.
    #[arg(short, long, value_name = "FILE", value_parser = parse_output)]
    output: PathBuf,
    /// Write this many pictures. Each one's number replaces a run of # in the name, or follows the name.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Frames a second.
    #[arg(long, default_value = "30", requires = "frames", value_parser = parse_rate)]
    fps: f32,
    /// Write the last frame's counts of objects, draw calls and triangles here.
    #[arg(long, value_name = "FILE.json")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

fn parse_output(text: &str) -> Result<PathBuf, &'static str> {
    let is_known = matches!(ImageFormat::from_path(text), Ok(ImageFormat::Png | ImageFormat::OpenExr));
    is_known.then(|| text.into()).ok_or("the name must end in .png or .exr")
}

fn parse_rate(text: &str) -> Result<f32, &'static str> {
    Some(parse_finite(text)?).filter(|rate| rate.recip().is_finite() && *rate > 0.0).ok_or("expected a number above 0")
}

pub(super) fn run(arguments: Arguments, outcome: &mut Outcome) -> Result<()> {
    let Arguments { inputs, output, frames, fps, stats, scene, device } = arguments;
    let (inputs, _showcase) = or_showcase(inputs)?;
    let is_exr = ImageFormat::from_path(&output).is_ok_and(|format| format == ImageFormat::OpenExr);
    let mut options = scene.load_options()?;
    options.hdr |= is_exr;
    let (renderer, mut loaded) = with_renderer(&device, || {
        let loaded = import::load(&inputs, &options);
        start_compiler(&loaded.scene);
        loaded
    });
    outcome.report(loaded.diagnostics);
    if !loaded.is_drawable {
        return Ok(());
    }
    let (mut renderer, frame, start) = (renderer?, device.frame(loaded.size), loaded.scene.time);
    let read: Vec<_> = loaded.files_read.iter().filter_map(|file| file.canonicalize().ok()).collect();
    let progress = frames.map_or_else(indicatif::ProgressBar::hidden, |count| progress_bar(count as usize, "frames"));
    for number in 0..frames.unwrap_or(1) {
        let path = if frames.is_some() { numbered(&output, number) } else { output.clone() };
        if path.canonicalize().is_ok_and(|path| read.contains(&path)) {
            return Err(Error::Environment(format!("{} is an input, so it is not overwritten", path.display())));
        }
        if frames.is_some() {
            (loaded.scene.time, loaded.scene.delta_time) = (start + number as f32 / fps, fps.recip());
        }
        let written = match is_exr {
            true => renderer.picture_hdr(&mut loaded.scene, &frame).and_then(|picture| write_exr(&path, &picture)),
            false => renderer.picture(&mut loaded.scene, &frame).and_then(|picture| write_png(&path, &picture)),
        };
        progress.suspend(|| outcome.report(renderer.take_diagnostics()));
        written?;
        progress.inc(1);
    }
    stats.map_or(Ok(()), |path| write_stats(&path, renderer.stats()?))
}

pub(super) fn write_stats(path: &Path, stats: &Stats) -> Result<()> {
    let json = serde_json::to_string_pretty(stats).map_err(|error| Error::Environment(error.to_string()))?;
    files::write_atomic(path, format!("{json}\n").as_bytes())
}

/// Opens the device while another thread does `work`: each takes about a tenth of a second.
pub(super) fn with_renderer<T: Send>(device: &DeviceOptions, work: impl FnOnce() -> T + Send) -> (Result<Renderer>, T) {
    std::thread::scope(|scope| {
        let worker = scope.spawn(work);
        (Renderer::new(&device.renderer()), worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// The first compile costs as much as opening the device. Which variants a frame needs depends on the device and
/// the lights, so this takes one that is likely: the sky's, else the first material's.
fn start_compiler(scene: &Scene) -> Option<()> {
    let id = scene.settings.skybox.or_else(|| Some(scene.materials.iter().next()?.0))?;
    let material = scene.materials.get(id).ok()?;
    let shader = material.shader.as_ref()?;
    let pass = &shader.passes[shader.forward_passes().next()?];
    let PassAction::Draw(draw) = &pass.action else { return None };
    let keywords = Vec::from_iter(material.keywords.iter().cloned());
    // The frame reports any error, if it needs this variant.
    draw.source
        .program(&default_request(shader, pass.light_mode, draw, &keywords, scene.settings.color_space))
        .ok()
        .map(drop)
}

fn numbered(path: &Path, number: u32) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let (before, marked) = stem.split_at(stem.find('#').unwrap_or(stem.len()));
    let after = marked.trim_start_matches('#');
    let digits = if marked.is_empty() { 4 } else { marked.len() - after.len() };
    path.with_file_name(format!("{before}{number:0digits$}{after}"))
        .with_added_extension(path.extension().unwrap_or_default())
}

pub(super) fn write_png(path: &Path, picture: &Picture) -> Result<()> {
    files::write_image(path, picture.pixels.as_flattened(), picture.size, ExtendedColorType::Rgba8, ImageFormat::Png)
}

fn write_exr(path: &Path, picture: &Picture<[f32; 4]>) -> Result<()> {
    files::write_image(
        path,
        bytemuck::cast_slice(&picture.pixels),
        picture.size,
        ExtendedColorType::Rgba32F,
        ImageFormat::OpenExr,
    )
}
