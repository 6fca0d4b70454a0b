//! Finding a project's assets by GUID and by name.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use foldhash::HashMap;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::Guid;

/// A `.meta` file gives its GUID in its second line.
const META_HEAD_BYTES: usize = 160;

/// The projects met so far, by their root.
#[derive(Default)]
pub(in crate::import) struct Projects(Mutex<HashMap<PathBuf, Arc<Project>>>);

impl Projects {
    /// `root` is a project, or any folder of assets. Assets in the `extra` folders count as its own.
    pub fn get(&self, root: &Path, extra: &[PathBuf]) -> Arc<Project> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let project = known.entry(root.into()).or_insert_with(|| {
            let own = match root.join("Assets").is_dir() {
                true => ["Assets", "Packages", "Library/PackageCache"].map(|name| root.join(name)).into(),
                false => vec![root.to_owned()],
            };
            Arc::new(Project { folders: [own, extra.to_vec()].concat(), ..Project::default() })
        });
        project.clone()
    }
}

/// It is indexed when the first asset is looked for.
#[derive(Default)]
pub(in crate::import) struct Project {
    folders: Vec<PathBuf>,
    assets: OnceLock<Vec<(Guid, PathBuf)>>,
    /// Indices of `assets` by file name in lower case.
    by_name: OnceLock<HashMap<String, Vec<usize>>>,
}

impl Project {
    /// The path that a `.meta` file gives the GUID to. The asset itself may be gone.
    pub fn find(&self, guid: Guid) -> Option<&Path> {
        let assets = self.assets();
        let claimants = assets[assets.partition_point(|(other, _)| *other < guid)..].iter();
        let mut paths = claimants.take_while(|(other, _)| *other == guid).map(|(_, path)| path.as_path());
        paths.clone().find(|path| path.exists()).or(paths.next())
    }

    /// Of the assets with this file name, the one whose path shares most with `near`.
    pub fn find_named(&self, name: &str, near: &Path) -> Option<PathBuf> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = HashMap::<_, Vec<_>>::default();
            for (index, (_, path)) in self.assets().iter().enumerate() {
                by_name
                    .entry(path.file_name().unwrap_or_default().to_string_lossy().to_lowercase())
                    .or_default()
                    .push(index);
            }
            by_name
        });
        let near = near.canonicalize().ok()?;
        let paths = by_name.get(&name.to_lowercase())?.iter().map(|&index| &self.assets()[index].1);
        let shared = |path: &&PathBuf| path.iter().zip(&near).take_while(|(a, b)| a == b).count();
        paths.filter(|path| path.is_file()).max_by_key(shared).cloned()
    }

    fn assets(&self) -> &[(Guid, PathBuf)] {
        self.assets.get_or_init(|| {
            let entries = self.folders.iter().flat_map(|folder| {
                WalkDir::new(folder).into_iter().filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry.path()))
            });
            let metas = entries.flatten().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
            let metas: Vec<_> = metas.filter(|path| path.extension().is_some_and(|ending| ending == "meta")).collect();
            let mut assets: Vec<_> =
                metas.into_par_iter().filter_map(|meta| Some((read_guid(&meta)?, meta.with_extension("")))).collect();
            assets.par_sort_unstable();
            assets
        })
    }
}

/// Unity skips hidden files, and those whose names end in `~`.
pub(crate) fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b".") || name.ends_with(b"~")
}

fn read_guid(meta: &Path) -> Option<Guid> {
    let mut head = [0; META_HEAD_BYTES];
    let length = File::open(meta).ok()?.read(&mut head).ok()?;
    Guid::parse(String::from_utf8_lossy(&head[..length]).split_once("guid:")?.1.split_whitespace().next()?)
}
