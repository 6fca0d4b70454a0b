//! `shadewick test`: draw each input, and compare it with its baseline.

mod compare;
mod report;

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use compare::Tolerance;
use glam::uvec2;

use super::{
    cases::{self, Drawn},
    options::{DeviceOptions, SceneOptions},
    outcome::{Failure, Outcome},
    page, print,
    render::write_png,
};
use crate::{
    Diagnostic, Error, Result,
    files::Sandbox,
    import::{self, InputKind},
    render::Picture,
};

const EXAMPLES: &str = "\
Examples:
  shadewick test Assets --update            record the baselines, then commit them
  shadewick test Assets --report report     compare, and write report/index.html
  shadewick test Assets --shard 2/4 --junit results.xml";
/// Unity does not import folders that start with a dot.
const BASELINE_FOLDER: &str = ".baselines";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Inputs, or folders to search for shaders, materials and scenes.
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the baselines that are missing or no longer match.
    #[arg(long)]
    update: bool,
    /// Keep baselines under this folder, instead of in a .baselines folder beside each input.
    #[arg(long, value_name = "DIR")]
    baselines: Option<PathBuf>,
    /// Write index.html, with before, after and difference pictures, and junit.xml into this folder.
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Write the results as JUnit XML.
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Run the I-th of N equal parts of the cases, counted from 1.
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
    shard: (usize, usize),
    #[command(flatten)]
    tolerance: Tolerance,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers.filter(|&(index, count)| (1..=count).contains(&index)).ok_or("expected I/N, with I from 1 to N")
}

enum Verdict {
    Passed,
    Updated,
    /// The picture is not its baseline, or has none.
    Different(String),
    /// The input could not be drawn as it should be.
    Broken(String),
}

impl Verdict {
    fn fault(&self) -> Option<&str> {
        match self {
            Self::Different(fault) | Self::Broken(fault) => Some(fault),
            Self::Passed | Self::Updated => None,
        }
    }
}

struct Case {
    path: PathBuf,
    verdict: Verdict,
    diagnostics: Vec<Diagnostic>,
    /// What each shows, and its address in the report.
    images: Vec<(&'static str, String)>,
    seconds: f32,
}

/// What a run does with each picture.
struct Judge {
    update: bool,
    baselines: Option<PathBuf>,
    report: Option<PathBuf>,
    tolerance: Tolerance,
}

pub(super) fn run(arguments: Arguments, outcome: &mut Outcome) -> Result<()> {
    let Arguments { paths, update, baselines, report, junit, shard: (shard, shards), tolerance, scene, device } =
        arguments;
    let judge = Judge { update, baselines, report, tolerance };
    let options = scene.load_options()?;
    let paths = cases::find(&paths, outcome);
    judge.refuse_shared_baselines(&paths)?;
    let paths: Vec<_> = paths.into_iter().skip(shard - 1).step_by(shards).collect();
    let (mut cases, mut start) = (Vec::new(), Instant::now());
    cases::draw_each(&paths, &options, &device, |drawn, progress| {
        progress.suspend(|| outcome.report(drawn.loaded.diagnostics.iter().cloned()));
        let mut case = judge.case(drawn, outcome)?;
        case.seconds = std::mem::replace(&mut start, Instant::now()).elapsed().as_secs_f32();
        let line = match (case.verdict.fault(), &case.verdict) {
            (Some(fault), _) => {
                format!("FAILED {}: {}\n", page::display(&case.path), fault.replace(char::is_control, " "))
            }
            (None, Verdict::Updated) => format!("updated {}\n", page::display(&case.path)),
            (None, _) => String::new(),
        };
        cases.push(case);
        progress.suspend(|| print(line))
    })?;
    print(format!("{}\n", report::summary(&cases)))?;
    let mut junit_files = junit.into_iter().chain(judge.report.as_ref().map(|folder| folder.join("junit.xml")));
    junit_files.try_for_each(|path| report::write_junit(&path, &cases))?;
    judge.report.map_or(Ok(()), |folder| report::write_page(&folder, &cases))
}

impl Judge {
    fn baseline_path(&self, input: &Path) -> PathBuf {
        let (folder, name) = (input.parent().unwrap_or(input), input.file_name().unwrap_or_default());
        let folder = match &self.baselines {
            None => folder.join(BASELINE_FOLDER),
            // From the project, so that it does not depend on where the command is run or how the path is typed.
            Some(root) => {
                let (sandbox, real) =
                    (Sandbox::around(input, &[]), folder.join(".").canonicalize().unwrap_or_default());
                root.join(sandbox.home().and_then(|home| real.strip_prefix(home).ok()).unwrap_or(Path::new("")))
            }
        };
        folder.join(name).with_added_extension("png")
    }

    fn refuse_shared_baselines(&self, inputs: &[PathBuf]) -> Result<()> {
        let mut owners = foldhash::HashMap::default();
        inputs.iter().try_for_each(|input| match owners.insert(self.baseline_path(input), input) {
            Some(other) => Err(Error::Environment(format!(
                "{} and {} would share a baseline: give each project its own --baselines",
                other.display(),
                input.display()
            ))),
            None => Ok(()),
        })
    }

    fn case(&self, Drawn { path, loaded, picture }: Drawn, outcome: &mut Outcome) -> Result<Case> {
        let baseline = self.baseline_path(&path);
        let before = read_baseline(&baseline, &path, &loaded.files_read);
        let failing = loaded.diagnostics.iter().find(|diagnostic| outcome.failure_of(diagnostic).is_some());
        let verdict = match (&picture, failing) {
            (Err(Error::Input(fault)), _) => {
                outcome.count(fault);
                Verdict::Broken(fault.message.clone())
            }
            (Err(error), _) => {
                outcome.note(Failure::Environment);
                Verdict::Broken(error.to_string())
            }
            (Ok(Some(after)), None) => {
                let mismatch = before
                    .as_ref()
                    .map_or_else(|why| Some(why.clone()), |before| self.tolerance.mismatch(before, after));
                match mismatch {
                    None => Verdict::Passed,
                    Some(_) if self.update && !is_link(&baseline) => {
                        write_png(&baseline, after).map(|()| Verdict::Updated)?
                    }
                    Some(fault) => {
                        outcome.note(Failure::Input);
                        Verdict::Different(fault)
                    }
                }
            }
            (Ok(_), failing) => Verdict::Broken(failing.map(|fault| fault.message.clone()).unwrap_or_default()),
        };
        let (before, after) = (before.ok().filter(|_| !matches!(verdict, Verdict::Passed)), picture.ok().flatten());
        let mut images = Vec::new();
        if let Some(folder) = &self.report {
            let difference =
                before.as_ref().zip(after.as_ref()).and_then(|(old, new)| self.tolerance.difference(old, new));
            for (role, picture) in [("before", before), ("after", after), ("difference", difference)] {
                images.extend(
                    picture
                        .map(|picture| page::write_image(folder, &path, role, &picture))
                        .transpose()?
                        .map(|at| (role, at)),
                );
            }
        }
        Ok(Case { path, verdict, diagnostics: loaded.diagnostics, images, seconds: 0.0 })
    }
}

/// A stranger's link could have a private picture copied into the report, or any file overwritten.
fn is_link(baseline: &Path) -> bool {
    baseline.is_symlink()
        || baseline.parent().is_some_and(|folder| folder.ends_with(BASELINE_FOLDER) && folder.is_symlink())
}

/// The picture, or why there is none.
fn read_baseline(baseline: &Path, input: &Path, files_read: &[PathBuf]) -> Result<Picture, String> {
    // A scene file may bring a picture from elsewhere under its own name. That one is never written.
    let reference = input.with_extension("png");
    let is_texture = || files_read.iter().any(|file| file.canonicalize().ok() == reference.canonicalize().ok());
    let has_reference = InputKind::of(input) == Some(InputKind::SceneFile) && reference.exists() && !is_texture();
    let path = match (baseline.symlink_metadata().is_ok(), has_reference) {
        (true, _) => baseline,
        (false, true) => &reference,
        (false, false) => {
            return Err(format!("there is no baseline {}; record it with --update", page::display(baseline)));
        }
    };
    if is_link(path) {
        return Err(format!("the baseline {} is a symbolic link", page::display(path)));
    }
    let image =
        import::read_image(path).map_err(|fault| format!("the baseline {}: {}", page::display(path), fault.message))?;
    let size = uvec2(image.width(), image.height());
    Ok(Picture { size, pixels: image.into_rgba8().as_chunks().0.to_vec() })
}
