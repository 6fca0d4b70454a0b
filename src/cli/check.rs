//! `shadewick check`: compile shaders without a GPU.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::json;
use walkdir::WalkDir;

use super::{compile::CompilerOptions, outcome::Outcome, print};
use crate::{
    Diagnostic, Result,
    compile::{self, ShaderLoader, Variants},
    diagnostic::Severity,
    math::ColorSpace,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Shaders, or folders to search for them.
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Which variants of each pass to compile.
    #[arg(long, value_enum, default_value_t)]
    variants: Variants,
    /// How to report.
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    compiler: CompilerOptions,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// Messages with their source lines.
    #[default]
    Human,
    /// One object on a line for each shader.
    Json,
    /// Annotations for GitHub Actions.
    Github,
}

struct Report {
    path: PathBuf,
    diagnostics: Vec<Diagnostic>,
}

impl Report {
    fn new(loader: &ShaderLoader, path: PathBuf, variants: Variants, color_space: ColorSpace) -> Self {
        let loaded = loader.load_with_warnings(&path);
        let mut diagnostics = loaded.warnings;
        diagnostics.extend(
            loaded.shader.map_or_else(|failures| failures, |shader| compile::check(&shader, variants, color_space)),
        );
        Self { path, diagnostics }
    }

    fn status(&self) -> &'static str {
        let has = |severity| self.diagnostics.iter().any(|diagnostic| diagnostic.severity == severity);
        match (has(Severity::Error), has(Severity::Unsupported)) {
            (true, _) => "error",
            (_, true) => "unsupported",
            _ => "ok",
        }
    }

    fn file_of<'a>(&'a self, diagnostic: &'a Diagnostic) -> &'a Path {
        diagnostic.file.as_deref().unwrap_or(&self.path)
    }

    fn json(&self) -> String {
        let diagnostics = self.diagnostics.iter().map(|diagnostic| {
            json!({
                "severity": diagnostic.severity,
                "file": self.file_of(diagnostic).to_string_lossy(),
                "line": diagnostic.place.as_ref().map(|place| place.line),
                "column": diagnostic.place.as_ref().map(|place| place.column),
                "message": diagnostic.message,
                "help": diagnostic.help,
            })
        });
        let diagnostics: Vec<_> = diagnostics.collect();
        format!(
            "{}\n",
            json!({ "path": self.path.to_string_lossy(), "status": self.status(), "diagnostics": diagnostics })
        )
    }

    /// A workflow command. Escaping keeps a shader's text from starting a command of its own.
    fn annotation(&self, diagnostic: &Diagnostic) -> String {
        let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let (file, folder) = (self.file_of(diagnostic), std::fs::canonicalize(".").unwrap_or_default());
        let file = file.strip_prefix(folder).or(file.strip_prefix(".")).unwrap_or(file);
        let file = escape(&file.to_string_lossy().replace('\\', "/")).replace(':', "%3A").replace(',', "%2C");
        let level = if diagnostic.severity == Severity::Warning { "warning" } else { "error" };
        let place = diagnostic
            .place
            .as_ref()
            .map_or(String::new(), |place| format!(",line={},col={}", place.line, place.column));
        let help = diagnostic.help.as_ref().map_or(String::new(), |help| format!("\nhelp: {help}"));
        format!("::{level} file={file}{place}::{}\n", escape(&format!("{}{help}", diagnostic.message)))
    }
}

pub(super) fn run(arguments: Arguments, outcome: &mut Outcome) -> Result<()> {
    let (loader, color_space) = (arguments.compiler.loader()?, arguments.compiler.color_space());
    let mut seen = HashSet::new();
    let mut paths: Vec<_> = arguments.paths.iter().flat_map(|path| shaders_in(path, outcome)).collect();
    paths.retain(|path| seen.insert(path.clone()));

    let style =
        ProgressStyle::with_template("{bar:40} {pos}/{len} shaders").unwrap_or_else(|_| ProgressStyle::default_bar());
    let progress = ProgressBar::new(paths.len() as u64).with_style(style);
    let reports =
        paths.into_par_iter().with_max_len(1).map(|path| Report::new(&loader, path, arguments.variants, color_space));
    let reports: Vec<_> = reports.inspect(|_| progress.inc(1)).collect();
    progress.finish_and_clear();

    for report in &reports {
        report.diagnostics.iter().for_each(|diagnostic| outcome.count(diagnostic));
        match arguments.format {
            Format::Human => outcome.report(report.diagnostics.iter().cloned()),
            Format::Json => print(report.json())?,
            Format::Github => {
                print(String::from_iter(report.diagnostics.iter().map(|found| report.annotation(found))))?
            }
        }
    }
    match arguments.format {
        Format::Json => Ok(()),
        Format::Human | Format::Github => print(summary(&reports)),
    }
}

/// A path that is no folder is taken as a shader, whatever its name. Folders that Unity does not import are skipped.
fn shaders_in(path: &Path, outcome: &mut Outcome) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.into()];
    }
    let is_imported = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_unitys_own = name == "Library" && entry.path().with_file_name("Assets").is_dir();
        entry.depth() == 0 || !(name.starts_with('.') || is_unitys_own)
    };
    let is_shader = |path: &Path| {
        path.extension()
            .is_some_and(|found| ["shader", "shadergraph"].iter().any(|known| found.eq_ignore_ascii_case(known)))
    };
    let mut shaders = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_imported) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_shader(entry.path()) => shaders.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                outcome.report([Diagnostic::error(format!("cannot search the folder: {error}")).in_file(path)])
            }
        }
    }
    if shaders.is_empty() {
        outcome.report([Diagnostic::error("there are no .shader files in this folder").in_file(path)]);
    }
    shaders
}

fn summary(reports: &[Report]) -> String {
    let count = |status| reports.iter().filter(|report| report.status() == status).count();
    let diagnostics = reports.iter().flat_map(|report| &report.diagnostics);
    let warnings: HashSet<_> = diagnostics.filter(|diagnostic| diagnostic.severity == Severity::Warning).collect();
    let plural = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    format!(
        "{}: {} ok, {} with errors, {} unsupported; {}\n",
        plural(reports.len(), "shader"),
        count("ok"),
        count("error"),
        count("unsupported"),
        plural(warnings.len(), "warning"),
    )
}
