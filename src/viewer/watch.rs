//! Notices changes to files. It watches their folders, since many editors save by renaming a new file over the old.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::{Diagnostic, import::InputKind};

const INCLUDE_ENDINGS: [&str; 4] = ["cginc", "hlsl", "cg", "glslinc"];

/// The name under which changes to `path` are reported: absolute, and with links resolved as far as it exists.
pub(super) fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve =
        |above: &Path| Some(above.canonicalize().ok()?.iter().chain(path.strip_prefix(above).ok()?).collect());
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.clone())
}

pub(super) fn is_include(path: &Path) -> bool {
    path.extension().is_some_and(|ending| INCLUDE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// Whether a file that no load has read could be the one that a failed load missed.
pub(super) fn could_be_missed(path: &Path) -> bool {
    is_include(path) || InputKind::of(path).is_some() || path.extension().is_some_and(|ending| ending == "meta")
}

pub(super) struct Watch {
    watcher: notify::Result<RecommendedWatcher>,
    /// The files, and the folders above them: a change to one of those may replace them.
    paths: HashSet<PathBuf>,
    folders: HashSet<PathBuf>,
    /// Why changes may go unnoticed.
    pub fault: Option<Diagnostic>,
}

impl Watch {
    /// `on_change` hears of every file in the watched folders.
    pub fn new(on_change: impl Fn(Vec<PathBuf>) + Send + 'static) -> Self {
        let handler = move |event: notify::Result<Event>| event.into_iter().for_each(|event| on_change(event.paths));
        let watcher = RecommendedWatcher::new(handler, Config::default().with_event_kinds(EventKindMask::CORE));
        Self {
            fault: watcher.as_ref().err().map(unwatched),
            watcher,
            paths: HashSet::default(),
            folders: HashSet::default(),
        }
    }

    pub fn add(&mut self, file: &Path) {
        let (file, Ok(watcher)) = (real(file), &mut self.watcher) else { return };
        if let Some(folder) = file.ancestors().skip(1).find(|above| above.is_dir())
            && self.folders.insert(folder.into())
            && let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive)
        {
            self.fault = Some(unwatched(&error));
        }
        self.paths.extend(file.ancestors().map(Path::to_owned));
    }

    /// Whether the change is to a watched file. A folder that was replaced is watched anew by the next [`Self::add`].
    pub fn notice(&mut self, changed: &Path) -> bool {
        self.folders.remove(changed);
        self.paths.contains(changed)
    }
}

fn unwatched(error: &notify::Error) -> Diagnostic {
    Diagnostic::warning(format!("cannot watch for changes: {error}")).with_help("press F5 to reload")
}
