//! Finding many inputs and drawing each by itself, for `test` and `gallery`.

use std::{
    path::{Path, PathBuf},
    sync::mpsc,
};

use foldhash::HashSet;
use glam::UVec2;
use walkdir::WalkDir;

use super::{options::DeviceOptions, outcome::Outcome, progress_bar};
use crate::{
    Diagnostic, Error, Result,
    import::{self, InputKind, Library, LoadOptions, Loaded},
    render::{Picture, Renderer},
};

/// How many inputs are loaded ahead of the one being drawn.
const LOOKAHEAD: usize = 2;
/// Baselines have these sizes, so they must not change.
const PREVIEW_SIZE: UVec2 = UVec2::splat(512);
const SCENE_SIZE: UVec2 = UVec2::new(768, 432);

/// One input, drawn.
pub(super) struct Drawn {
    pub path: PathBuf,
    /// Its diagnostics include the renderer's.
    pub loaded: Loaded,
    /// `None` for an input that could not be read.
    pub picture: Result<Option<Picture>>,
}

/// The files that `paths` name, and those in the folders that it names for which `is_wanted` holds.
pub(super) fn search(
    paths: &[PathBuf],
    noun: &str,
    is_wanted: fn(&Path) -> bool,
    outcome: &mut Outcome,
) -> Vec<PathBuf> {
    let is_imported = |entry: &walkdir::DirEntry| {
        let is_unitys_own = entry.file_name() == "Library" && entry.path().with_file_name("Assets").is_dir();
        entry.depth() == 0 || !(import::is_ignored(entry.path()) || is_unitys_own)
    };
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let count_before = found.len();
        for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_imported) {
            match entry {
                Ok(entry) if entry.file_type().is_file() && is_wanted(entry.path()) => found.push(entry.into_path()),
                Ok(_) => {}
                Err(error) => {
                    outcome.report([Diagnostic::error(format!("cannot search the folder: {error}")).in_file(path)])
                }
            }
        }
        if found.len() == count_before {
            outcome.report([Diagnostic::error(format!("there are no {noun} in this folder")).in_file(path)]);
        }
    }
    let mut seen = HashSet::default();
    found.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    found
}

/// The shaders, materials and scenes under `paths`.
pub(super) fn find(paths: &[PathBuf], outcome: &mut Outcome) -> Vec<PathBuf> {
    let is_case = |path: &Path| match InputKind::of(path) {
        Some(InputKind::Shader | InputKind::Material | InputKind::UnityScene) => true,
        Some(InputKind::SceneFile) => import::looks_like_scene(path),
        _ => false,
    };
    search(paths, "shaders, materials or scenes", is_case, outcome)
}

/// Draws each input in order. It fails only if there is no device to begin with, or `take` fails.
pub(super) fn draw_each(
    paths: &[PathBuf],
    options: &LoadOptions,
    device: &DeviceOptions,
    mut take: impl FnMut(Drawn, &indicatif::ProgressBar) -> Result<()>,
) -> Result<()> {
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(LOOKAHEAD);
        scope.spawn(move || {
            let library = Library::new(&options.include_dirs);
            paths.iter().try_for_each(|path| {
                let is_scene = matches!(InputKind::of(path), Some(InputKind::SceneFile | InputKind::UnityScene));
                let options =
                    LoadOptions { default_size: if is_scene { SCENE_SIZE } else { PREVIEW_SIZE }, ..options.clone() };
                sender.send(library.load(std::slice::from_ref(path), &options)).ok()
            })
        });
        let mut renderer = Reopening::new(|| Renderer::new(&device.renderer()))?;
        let progress = progress_bar(paths.len(), "pictures");
        for (path, mut loaded) in paths.iter().cloned().zip(receiver) {
            let picture = loaded.is_drawable.then(|| {
                renderer.with(|renderer| {
                    let picture = renderer.picture(&mut loaded.scene, &device.frame(loaded.size));
                    loaded.diagnostics.extend(renderer.take_diagnostics());
                    picture
                })
            });
            take(Drawn { path, loaded, picture: picture.transpose() }, &progress)?;
            progress.inc(1);
        }
        Ok(())
    })
}

/// Holds something that a lost device ruins, and opens another for its next use.
struct Reopening<T, F> {
    open: F,
    held: Option<T>,
}

impl<T, F: FnMut() -> Result<T>> Reopening<T, F> {
    fn new(mut open: F) -> Result<Self> {
        Ok(Self { held: Some(open()?), open })
    }

    fn with<U>(&mut self, action: impl FnOnce(&mut T) -> Result<U>) -> Result<U> {
        let mut held = self.held.take().map_or_else(&mut self.open, Ok)?;
        let result = action(&mut held);
        self.held = (!matches!(result, Err(Error::DeviceLost))).then_some(held);
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lost_device_is_replaced() {
        let mut serial_numbers = 1..;
        let mut device = Reopening::new(|| Ok(serial_numbers.next().unwrap())).unwrap();
        assert!(device.with(|_| Err::<(), _>(Error::OutOfMemory)).is_err());
        assert_eq!(device.with(|serial| Ok(*serial)).unwrap(), 1);
        assert!(device.with(|_| Err::<(), _>(Error::DeviceLost)).is_err());
        assert_eq!(device.with(|serial| Ok(*serial)).unwrap(), 2);
    }
}
