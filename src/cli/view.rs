//! `shadewick view`: the window. It is also what runs when no subcommand is named.

use std::{io::Write, path::PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use foldhash::HashSet;

use super::{
    options::{DeviceOptions, SceneOptions, or_showcase},
    outcome::Outcome,
    render::write_stats,
};
use crate::{
    Result, compile,
    diagnostic::Severity,
    import,
    render::PresentMode,
    viewer::{self, Notice, Start},
};

/// The picture's size where no input or flag gives one.
const DEFAULT_SIZE: glam::UVec2 = glam::uvec2(1040, 720);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .shader, .mat, .unity, .prefab, scene .toml, model or picture. Several stand side by side. With none, the
    /// showcase.
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Draw this many frames without a pause, and close.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// When the window shows a new picture. A mode that the display lacks becomes vsync.
    #[arg(long, value_name = "MODE", default_value = "vsync")]
    #[arg(value_parser = PossibleValuesParser::new(["vsync", "mailbox", "immediate"]).map(present_mode))]
    present_mode: PresentMode,
    /// On closing, write the last frame's counts of objects, draw calls and triangles here.
    #[arg(long, value_name = "FILE.json")]
    stats: Option<PathBuf>,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

fn present_mode(name: String) -> PresentMode {
    match name.as_str() {
        "mailbox" => PresentMode::Mailbox,
        "immediate" => PresentMode::Immediate,
        _ => PresentMode::Vsync,
    }
}

pub(super) fn run(arguments: Arguments, outcome: &mut Outcome) -> Result<()> {
    let Arguments { inputs, frames, present_mode, stats, scene, device } = arguments;
    std::thread::spawn(compile::program::warm_up);
    let (inputs, showcase) = or_showcase(inputs)?;
    let options = import::LoadOptions { default_size: DEFAULT_SIZE, ..scene.load_options()? };
    let loaded = import::load(&inputs, &options);
    // A mistake at some line of a file can be mended while the window is open; one in the command cannot.
    let mut errors = loaded.diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Warning);
    if !loaded.is_drawable && errors.any(|error| error.place.is_none()) {
        outcome.report(loaded.diagnostics);
        return Ok(());
    }
    // Each is printed once for each version of the files, and counts only if it is still there at the end.
    let mut printed = HashSet::default();
    let mut notify = |notice: Notice| match notice {
        Notice::Fault(fault) => outcome.report([fault]),
        Notice::Problem(problem) if printed.insert(problem.clone()) => {
            writeln!(anstream::stderr(), "{}", problem.render(true)).ok();
        }
        Notice::Problem(_) => {}
        Notice::Reloaded(what, delay) => {
            printed.retain(|problem| problem.severity == Severity::Warning);
            writeln!(anstream::stderr(), "reloaded {what} in {} ms", delay.as_millis()).ok();
        }
    };
    loaded.diagnostics.iter().for_each(|problem| notify(Notice::Problem(problem)));
    let (renderer, batching, is_showcase) = (device.renderer(), device.frame(loaded.size).batching, showcase.is_some());
    let start = Start { inputs, options, loaded, is_showcase, renderer, batching, present_mode, frames };
    let ending = viewer::run(start, &mut notify)?;
    ending.problems.iter().for_each(|problem| outcome.count(problem));
    stats.map_or(Ok(()), |path| write_stats(&path, &ending.stats))
}
