//! The command line: one file a subcommand, each with its `Arguments` and a `run`.

mod bench;
mod cases;
mod check;
mod compile;
mod devices;
mod gallery;
mod options;
mod outcome;
mod page;
mod render;
mod test;
#[cfg(feature = "viewer")]
mod view;

use std::{ffi::OsString, io::Write, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use outcome::Outcome;

use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  shadewick Toon.shader
  shadewick render Toon.shader -o toon.png --mesh capsule --set _Color=1,0.5,0
  shadewick render Assets/Scenes/Main.unity -o main.png --size 1920x1080
  shadewick check Assets --variants each
  shadewick test Assets --report report

Exit status:
  0  done
  1  the input is wrong, a comparison failed, or validation spoke
  2  wrong usage, something missing from the machine, or a lost device
  3  the input is valid, but not supported";

/// Draws Unity Built-in pipeline shaders, materials and scenes, without Unity.
#[derive(Parser)]
#[command(name = "shadewick", version, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// Exit with status 1 on warnings too.
    #[arg(long, global = true, display_order = 900)]
    deny_warnings: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Open a window that follows the files as you edit them. This is the default, so its name can be left out.
    #[cfg(feature = "viewer")]
    View(view::Arguments),
    /// Draw to a PNG or EXR file. Needs no display.
    Render(render::Arguments),
    /// Compile shaders and report what is wrong with them. Needs no GPU.
    Check(check::Arguments),
    /// Draw shaders, materials and scenes, and compare each with its baseline.
    Test(test::Arguments),
    /// Write a page of previews.
    Gallery(gallery::Arguments),
    /// Show the Cg, GLSL or SPIR-V that a shader becomes.
    Compile(compile::Arguments),
    /// Time frames of generated scenes.
    Bench(bench::Arguments),
    /// List the Vulkan devices.
    Devices,
    /// Print a completion script for a shell.
    Completions {
        /// The shell that will read it.
        shell: clap_complete::Shell,
    },
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let CommandLine { command, deny_warnings } =
        CommandLine::parse_from(with_default_subcommand(std::env::args_os().collect()));
    let outcome = &mut Outcome::new(deny_warnings);
    let result = match command {
        #[cfg(feature = "viewer")]
        Command::View(arguments) => view::run(arguments, outcome),
        Command::Render(arguments) => render::run(arguments, outcome),
        Command::Check(arguments) => check::run(arguments, outcome),
        Command::Test(arguments) => test::run(arguments, outcome),
        Command::Gallery(arguments) => gallery::run(arguments, outcome),
        Command::Compile(arguments) => compile::run(arguments, outcome),
        Command::Bench(arguments) => bench::run(arguments, outcome),
        Command::Devices => devices::run(),
        Command::Completions { shell } => print_completions(shell),
    };
    if let Err(error) = result {
        outcome.fail(&error);
    }
    outcome.exit_code()
}

/// Puts `view` first unless the arguments begin with a subcommand, with a word that may be a misspelt one, or ask for help.
fn with_default_subcommand(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_for_view = arguments.iter().skip(1).find(|word| *word != "--deny-warnings").is_none_or(|first| {
        let is_word = first.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic);
        !is_word && ["-h", "--help", "-V", "--version"].iter().all(|flag| first != flag)
    });
    if cfg!(feature = "viewer") && is_for_view {
        arguments.insert(arguments.len().min(1), "view".into());
    }
    arguments
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "shadewick", &mut script);
    print(script)
}

/// Writes to standard output. Unlike `print!`, it does not panic when the reader has gone.
fn print(text: impl AsRef<[u8]>) -> Result<()> {
    match std::io::stdout().write_all(text.as_ref()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::Environment(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Shown on a terminal only, and cleared when it is dropped.
fn progress_bar(length: usize, units: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:40}} {{pos}}/{{len}} {units}, {{eta}} left"));
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
