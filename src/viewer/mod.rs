//! The window: it follows the files as they are saved, and has an inspector, scene controls and a frame debugger.

mod app;
mod camera;
mod document;
mod edits;
mod pick;
mod reload;
mod save;
mod ui;
mod watch;
mod window;

use std::{path::PathBuf, time::Duration};

pub use document::{Document, News};
pub(crate) use window::run;

use crate::{
    Diagnostic,
    import::{LoadOptions, Loaded},
    render::{PresentMode, RendererOptions, Stats},
};

/// What to show, and how.
pub(crate) struct Start {
    pub inputs: Vec<PathBuf>,
    pub options: LoadOptions,
    /// What the inputs and options gave.
    pub loaded: Loaded,
    pub is_showcase: bool,
    pub renderer: RendererOptions,
    pub batching: bool,
    pub present_mode: PresentMode,
    /// Draws this many frames without a pause, and closes.
    pub frames: Option<u32>,
}

/// Something for the terminal.
pub(crate) enum Notice<'a> {
    /// The picture shows a save of these files, this long after it was noticed.
    Reloaded(&'a str, Duration),
    /// A mistake that the user may yet mend.
    Problem(&'a Diagnostic),
    /// One that they cannot: a message of the validation layer.
    Fault(Diagnostic),
}

/// How things stood when the window closed.
pub(crate) struct Ending {
    pub problems: Vec<Diagnostic>,
    pub stats: Stats,
}
