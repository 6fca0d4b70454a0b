//! Finding a Unity project's packages, and its shaders by name.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use crate::{files, shaderlab};

/// Files and folders. A shader outside any project has the folder above its own searched, which may hold anything.
const MAX_SCANNED: usize = 500_000;

/// The folder of the package called `name`: one that holds `shader`, is embedded in `project`, or is in its cache.
pub(super) fn package_folder(project: &Path, shader: &Path, name: &str) -> Option<PathBuf> {
    let shader = fs::canonicalize(shader).unwrap_or_default();
    let above = shader.ancestors().take_while(|folder| folder.starts_with(project)).map(Path::to_owned);
    let installed = ["Packages", "Library/PackageCache"].into_iter().flat_map(|folder| {
        fs::read_dir(project.join(folder)).into_iter().flatten().flatten().map(|entry| entry.path())
    });
    above.chain(installed).find(|folder| {
        let folder_name = folder.file_name().and_then(|name| name.to_str()?.split('@').next());
        folder_name == Some(name) || declares_package(folder, name)
    })
}

fn declares_package(folder: &Path, name: &str) -> bool {
    files::read_text(&folder.join("package.json")).is_ok_and(|manifest| {
        // Split at quotes, an entry reads: key, colon, value.
        let pieces: Vec<_> = manifest.split('"').collect();
        pieces.windows(3).any(|entry| entry[0] == "name" && entry[2] == name)
    })
}

/// The `.shader` files under one folder, by the name that each declares.
#[derive(Default)]
pub(super) struct ShaderIndex(HashMap<String, Vec<PathBuf>>);

impl ShaderIndex {
    pub fn scan(root: &Path) -> Self {
        let is_source = |entry: &walkdir::DirEntry| {
            let is_unitys_cache =
                entry.path().parent() == Some(&root.join("Library")) && entry.file_name() != "PackageCache";
            entry.depth() == 0 || !(is_unitys_cache || entry.file_name().as_encoded_bytes().starts_with(b"."))
        };
        let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_source);
        let paths = (entries.take(MAX_SCANNED).flatten())
            .filter(|entry| entry.file_type().is_file())
            .map(walkdir::DirEntry::into_path)
            .filter(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("shader")));
        let name = |path: PathBuf| Some((shaderlab::shader_name(&files::read_text(&path).ok()?)?, path));
        let mut index = Self::default();
        for (name, path) in paths.filter_map(name) {
            index.0.entry(name).or_default().push(path);
        }
        index
    }

    /// Of the shaders called `name`, the one that shares most folders with `from`, other than `from` itself if possible.
    pub fn nearest(&self, name: &str, from: &Path) -> Option<&Path> {
        let closeness = |path: &&PathBuf| (*path != from, path.iter().zip(from).take_while(|(a, b)| a == b).count());
        self.0.get(name)?.iter().rev().max_by_key(closeness).map(PathBuf::as_path)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}
