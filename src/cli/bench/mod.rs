//! `shadewick bench`: times frames of generated scenes, drawn with an ordinary shader through the public API.

mod cases;
mod field;

use std::{
    collections::BTreeMap,
    path::PathBuf,
    time::{Duration, Instant, SystemTime},
};

use cases::Case;
use glam::UVec2;

use super::{outcome::Outcome, print};
use crate::{
    Error, Result,
    render::{Renderer, Tuning},
};

/// Enough for the renderer to have timed its alternatives.
const WARM_UP_FRAMES: u32 = 30;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The cases to run; by default a to f, shadowed and transparent.
    cases: Vec<Case>,
    /// A table, or a JSON object a line.
    #[arg(long, default_value = "human")]
    format: Format,
    /// Frames to time; 720 are one turn of the camera.
    #[arg(long, default_value_t = 720, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Stop a case early after this many seconds.
    #[arg(long, default_value_t = 20)]
    seconds: u64,
    /// Use this many objects in place of the case's own number.
    #[arg(long, value_parser = clap::value_parser!(u32).range(..=16_000_000))]
    objects: Option<u32>,
    /// Write each case's last frame into this folder.
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    #[command(flatten)]
    device: super::options::DeviceOptions,
}

/// One case's figures. Times are in milliseconds, and are means over the timed frames.
#[derive(serde::Serialize)]
struct Report {
    case: Case,
    device: String,
    frames: u32,
    frame_ms: f64,
    /// Moving the objects, and preparing and submitting the frame.
    cpu_ms: f64,
    gpu_ms: f64,
    passes: BTreeMap<&'static str, f64>,
    first_image_ms: f64,
    /// When the first image had been read back, so that a launcher can count from before the process began.
    first_image_unix_ms: u128,
    peak_resident_mib: Option<u64>,
    gpu_memory_mib: u64,
    objects: u64,
    visible_objects: u64,
    draw_calls: u64,
    triangles: u64,
    uploaded_bytes: u64,
    tuning: Tuning,
}

pub(super) fn run(arguments: Arguments, outcome: &mut Outcome) -> Result<()> {
    if arguments.format == Format::Human {
        print("case         frame ms   CPU ms   GPU ms   first image ms    objects    visible  draw calls\n")?;
    }
    for &case in if arguments.cases.is_empty() { &Case::DEFAULT } else { &arguments.cases[..] } {
        let report = measure(case, &arguments, outcome)?;
        let Report { frame_ms, cpu_ms, gpu_ms, first_image_ms, objects, visible_objects, draw_calls, .. } = report;
        print(match arguments.format {
            Format::Human => format!(
                "{:<11} {frame_ms:>9.3} {cpu_ms:>8.3} {gpu_ms:>8.3} {first_image_ms:>16.0} {objects:>10} {visible_objects:>10} {draw_calls:>11}\n",
                name(case)
            ),
            Format::Json => {
                serde_json::to_string(&report).map_err(|error| Error::Environment(error.to_string()))? + "\n"
            }
        })?;
    }
    Ok(())
}

fn name(case: Case) -> String {
    format!("{case:?}").to_lowercase()
}

fn measure(case: Case, arguments: &Arguments, outcome: &mut Outcome) -> Result<Report> {
    let began = Instant::now();
    let (renderer, running) = rayon::join(
        || Renderer::new(&arguments.device.renderer()),
        || {
            rayon::join(crate::compile::program::warm_up, || case.start(arguments.objects.map(|count| count as usize)))
                .1
        },
    );
    let (mut renderer, mut running) = (renderer?, running?);
    let options = arguments.device.frame(UVec2::new(1920, 1080));
    running.advance(0)?;
    renderer.picture(&mut running.scene, &options)?;
    let (first_image, first_image_at) = (began.elapsed(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());

    let warm_up = WARM_UP_FRAMES.min(arguments.frames);
    for frame in 1..=warm_up {
        running.advance(frame)?;
        renderer.render(&mut running.scene, &options)?;
    }
    renderer.stats()?;
    let (timed, mut frames, mut cpu_ms, mut passes) = (Instant::now(), 0, 0.0, BTreeMap::new());
    while frames == 0 || frames < arguments.frames && timed.elapsed() < Duration::from_secs(arguments.seconds) {
        frames += 1;
        let moving = Instant::now();
        running.advance(warm_up + frames)?;
        cpu_ms += moving.elapsed().as_secs_f64() * 1e3;
        renderer.render(&mut running.scene, &options)?;
        cpu_ms += f64::from(renderer.recent_stats().cpu_ms);
        renderer
            .recent_stats()
            .passes
            .iter()
            .for_each(|pass| *passes.entry(pass.name).or_default() += f64::from(pass.gpu_ms));
    }
    let stats = renderer.stats()?.clone();
    let elapsed = timed.elapsed();
    let per_frame = |total: f64| (total / f64::from(frames) * 1e3).round() / 1e3;
    let report = Report {
        case,
        device: renderer.device().name.clone(),
        frames,
        frame_ms: per_frame(elapsed.as_secs_f64() * 1e3),
        cpu_ms: per_frame(cpu_ms),
        gpu_ms: per_frame(passes.values().sum()),
        passes: passes.into_iter().map(|(name, total)| (name, per_frame(total))).collect(),
        first_image_ms: (first_image.as_secs_f64() * 1e3).round(),
        first_image_unix_ms: first_image_at.as_millis(),
        peak_resident_mib: peak_resident_mib(),
        gpu_memory_mib: stats.gpu_memory_bytes >> 20,
        objects: stats.objects,
        visible_objects: stats.visible_objects,
        draw_calls: stats.draw_calls,
        triangles: stats.triangles,
        uploaded_bytes: stats.uploaded_bytes,
        tuning: stats.tuning,
    };
    if let Some(folder) = &arguments.pictures {
        super::render::write_png(&folder.join(name(case) + ".png"), &renderer.read_picture()?)?;
    }
    outcome.report(renderer.take_diagnostics());
    Ok(report)
}

/// Known on Linux alone.
fn peak_resident_mib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse::<u64>().ok()?
            >> 10,
    )
}
