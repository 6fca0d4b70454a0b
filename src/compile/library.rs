//! The include files and shaders that are built into the program.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, LazyLock},
};

use include_dir::{Dir, include_dir};

use crate::{
    cg::{Chunk, SourceFile},
    shaderlab,
};

/// Unity 5 put this before the names of older shaders, and still finds them without it.
pub(super) const LEGACY_PREFIX: &str = "Legacy Shaders/";
const BUILT_IN_FOLDER: &str = "<built-in>";
const GENERATED_FOLDER: &str = "<generated>";

type Shelf = LazyLock<BTreeMap<String, Arc<SourceFile>>>;

/// By file name in lower case.
static INCLUDES: Shelf = LazyLock::new(|| {
    static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/include");
    sources(&FILES).filter_map(|file| Some((file.path.file_name()?.to_str()?.to_lowercase(), file))).collect()
});

/// By the name after the `Shader` keyword.
static SHADERS: Shelf = LazyLock::new(|| {
    static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/shaders");
    sources(&FILES).filter_map(|file| Some((shaderlab::shader_name(&file.text)?, file))).collect()
});

fn sources(folder: &'static Dir) -> impl Iterator<Item = Arc<SourceFile>> {
    folder.files().filter_map(|file| {
        let path = Path::new(BUILT_IN_FOLDER).join(file.path());
        Some(Arc::new(SourceFile { path, text: file.contents_utf8()?.into() }))
    })
}

/// The include file of that name, in any letter case.
pub(super) fn include(name: &str) -> Option<Arc<SourceFile>> {
    INCLUDES.get(&name.to_lowercase()).cloned()
}

pub(super) fn include_names() -> impl Iterator<Item = &'static str> {
    INCLUDES.values().filter_map(|file| file.path.file_name()?.to_str())
}

/// The shader of that name, with or without [`LEGACY_PREFIX`].
pub(super) fn shader(name: &str) -> Option<Arc<SourceFile>> {
    SHADERS.get(name).or_else(|| SHADERS.get(&format!("{LEGACY_PREFIX}{name}"))).cloned()
}

pub(super) fn shader_names() -> impl Iterator<Item = &'static str> {
    SHADERS.keys().map(String::as_str)
}

/// Text that the compiler wrote.
pub(super) fn generated(name: &str, text: impl Into<String>) -> Chunk {
    Chunk::whole(Arc::new(SourceFile { path: Path::new(GENERATED_FOLDER).join(name), text: text.into() }))
}

pub(super) fn is_built_in(file: &SourceFile) -> bool {
    file.path.starts_with(BUILT_IN_FOLDER)
}

pub(super) fn is_generated(file: &SourceFile) -> bool {
    file.path.starts_with(GENERATED_FOLDER)
}
