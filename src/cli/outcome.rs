//! Messages for the user, and the exit status that they add up to.

use std::{io::Write, process::ExitCode};

use foldhash::HashSet;

use crate::{Diagnostic, Error, diagnostic::Severity};

/// Why a run did not succeed. Of several, the lowest is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Failure {
    /// The input is wrong, a comparison failed, or validation spoke.
    Input = 1,
    /// Usage, the machine, or a lost device.
    Environment = 2,
    /// The input is valid, but cannot be drawn here.
    Unsupported = 3,
}

/// What has gone wrong so far.
pub(super) struct Outcome {
    deny_warnings: bool,
    failure: Option<Failure>,
    printed: HashSet<Diagnostic>,
}

impl Outcome {
    pub fn new(deny_warnings: bool) -> Self {
        Self { deny_warnings, failure: None, printed: HashSet::default() }
    }

    /// How a diagnostic fails the run, if it does.
    pub fn failure_of(&self, diagnostic: &Diagnostic) -> Option<Failure> {
        match diagnostic.severity {
            Severity::Warning => self.deny_warnings.then_some(Failure::Input),
            Severity::Unsupported => Some(Failure::Unsupported),
            Severity::Error => Some(Failure::Input),
        }
    }

    pub fn note(&mut self, failure: Failure) {
        self.failure = Some(self.failure.map_or(failure, |known| known.min(failure)));
    }

    /// Counts a diagnostic towards the exit status without printing it.
    pub fn count(&mut self, diagnostic: &Diagnostic) {
        if let Some(failure) = self.failure_of(diagnostic) {
            self.note(failure);
        }
    }

    /// Counts diagnostics, and prints to standard error those not printed before.
    pub fn report(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            self.count(&diagnostic);
            self.print(diagnostic);
        }
    }

    /// Counts and prints an error.
    pub fn fail(&mut self, error: &Error) {
        if let Error::Input(diagnostic) = error {
            return self.report([diagnostic.clone()]);
        }
        self.note(Failure::Environment);
        self.print(Diagnostic::error(error.to_string()));
    }

    pub fn exit_code(&self) -> ExitCode {
        self.failure.map_or(ExitCode::SUCCESS, |failure| ExitCode::from(failure as u8))
    }

    fn print(&mut self, diagnostic: Diagnostic) {
        if !self.printed.contains(&diagnostic) {
            // With standard error gone there is nowhere left to complain.
            writeln!(anstream::stderr(), "{}", diagnostic.render(true)).ok();
            self.printed.insert(diagnostic);
        }
    }
}
