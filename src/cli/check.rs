//! `shadewick check`: compile shaders without a GPU.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use serde_json::json;

use super::{cases, compile::CompilerOptions, outcome::Outcome, plural, print, progress_bar};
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
    let paths = cases::search(&arguments.paths, ".shader files", is_shader, outcome);
    let progress = progress_bar(paths.len(), "shaders");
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

fn is_shader(path: &Path) -> bool {
    path.extension()
        .is_some_and(|found| ["shader", "shadergraph"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn summary(reports: &[Report]) -> String {
    let count = |status| reports.iter().filter(|report| report.status() == status).count();
    let diagnostics = reports.iter().flat_map(|report| &report.diagnostics);
    let warnings: HashSet<_> = diagnostics.filter(|diagnostic| diagnostic.severity == Severity::Warning).collect();
    format!(
        "{}: {} ok, {} with errors, {} unsupported; {}\n",
        plural(reports.len(), "shader"),
        count("ok"),
        count("error"),
        count("unsupported"),
        plural(warnings.len(), "warning"),
    )
}
