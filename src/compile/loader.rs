//! Shaders by path and by name, each loaded once.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use super::{
    assemble::Assembler,
    cache::Cache,
    includes::{Resolver, SharedFiles, lock},
    library,
    project::ShaderIndex,
};
use crate::{Diagnostic, cg::SourceFile, files, shader::Shader};

/// The longest chain of `UsePass` and `Fallback`.
const MAX_CHAIN: usize = 32;

/// A shader or its errors, with the warnings from loading it.
#[derive(Clone)]
pub(crate) struct Loaded {
    pub shader: Result<Arc<Shader>, Vec<Diagnostic>>,
    pub warnings: Vec<Diagnostic>,
}

impl From<Diagnostic> for Loaded {
    fn from(failure: Diagnostic) -> Self {
        Self { shader: Err(vec![failure]), warnings: Vec::new() }
    }
}

/// Loads `.shader` files and the built-in shaders. It reads each file once, so make a new loader to see changes.
pub struct ShaderLoader {
    pub(super) files: Arc<SharedFiles>,
    pub(super) cache: Option<Cache>,
    /// By real path.
    loaded: Mutex<HashMap<PathBuf, Loaded>>,
    indices: Mutex<HashMap<PathBuf, Arc<OnceLock<ShaderIndex>>>>,
    warnings: Mutex<Vec<Diagnostic>>,
}

impl ShaderLoader {
    /// A loader that also looks for includes in `include_dirs`, where they take over from the built-in ones.
    pub fn new(include_dirs: Vec<PathBuf>) -> Self {
        Self {
            files: Arc::new(SharedFiles { include_dirs, includes: Mutex::default() }),
            cache: Cache::for_user(),
            loaded: Mutex::default(),
            indices: Mutex::default(),
            warnings: Mutex::default(),
        }
    }

    /// Keeps compiled programs in `cache`, or nowhere, instead of in [`Cache::for_user`].
    pub fn with_cache(self, cache: Option<Cache>) -> Self {
        Self { cache, ..self }
    }

    /// Reads a shader. Its programs are compiled later, so errors in Cg come from [`check`](super::check) or from drawing.
    pub fn load(&self, path: &Path) -> Result<Arc<Shader>, Vec<Diagnostic>> {
        self.load_with_warnings(path).shader
    }

    /// As [`Self::load`], with `text` in place of the file, which need not exist. The result is not remembered.
    pub fn load_source(&self, path: &Path, text: &str) -> Result<Arc<Shader>, Vec<Diagnostic>> {
        let loaded = self.assemble(Arc::new(SourceFile { path: path.into(), text: text.into() }), &[real_path(path)]);
        lock(&self.warnings).extend(loaded.warnings);
        loaded.shader
    }

    /// The built-in shader of that name, such as `Standard` or `Legacy Shaders/Diffuse`.
    pub fn builtin(&self, name: &str) -> Option<Arc<Shader>> {
        self.load_builtin(library::shader(name)?, &[]).shader.ok()
    }

    /// The names of all built-in shaders, in order.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        library::shader_names()
    }

    /// The warnings from loading, since the last call.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut lock(&self.warnings))
    }

    /// The shaders and includes that were read so far, in order of path. Compiling a variant may add includes.
    pub fn files_read(&self) -> Vec<PathBuf> {
        let mut paths: Vec<_> = lock(&self.loaded).keys().filter(|path| path.is_absolute()).cloned().collect();
        paths.extend(lock(&self.files.includes).keys().cloned());
        paths.sort();
        paths.dedup();
        paths
    }

    pub(crate) fn load_with_warnings(&self, path: &Path) -> Loaded {
        self.load_file(path, &[])
    }

    fn load_file(&self, path: &Path, chain: &[PathBuf]) -> Loaded {
        self.load_once(real_path(path), chain, || {
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("shadergraph")) {
                return Err(Diagnostic::unsupported("Shader Graph shaders are not supported").in_file(path));
            }
            Ok(Arc::new(SourceFile { path: path.into(), text: files::read_text(path)? }))
        })
    }

    fn load_builtin(&self, file: Arc<SourceFile>, chain: &[PathBuf]) -> Loaded {
        self.load_once(file.path.clone(), chain, || Ok(file))
    }

    /// `chain` holds the shaders that are waiting for this one. No lock is held meanwhile, so threads cannot deadlock.
    fn load_once(
        &self,
        key: PathBuf,
        chain: &[PathBuf],
        read: impl FnOnce() -> Result<Arc<SourceFile>, Diagnostic>,
    ) -> Loaded {
        if let Some(known) = lock(&self.loaded).get(&key) {
            return known.clone();
        }
        let loaded = match read() {
            Ok(file) => self.assemble(file, &[chain, std::slice::from_ref(&key)].concat()),
            Err(failure) => failure.into(),
        };
        let mut known = lock(&self.loaded);
        let first = known.entry(key).or_insert_with(|| {
            lock(&self.warnings).extend(loaded.warnings.iter().cloned());
            loaded
        });
        first.clone()
    }

    fn assemble(&self, file: Arc<SourceFile>, chain: &[PathBuf]) -> Loaded {
        let mut assembler = Assembler::new(self, file, chain);
        let shader = assembler.shader().map(Arc::new);
        // Passes that share a block or a tag repeat what there is to say about it.
        let mut seen = HashSet::new();
        assembler.warnings.retain(|warning| seen.insert(warning.clone()));
        Loaded { shader, warnings: assembler.warnings }
    }

    /// The shader that `UsePass` or `Fallback` means in the last shader of `chain`. The outer error has no place yet.
    pub(super) fn load_named(&self, name: &str, from: &Resolver, chain: &[PathBuf]) -> Result<Loaded, Diagnostic> {
        if chain.len() >= MAX_CHAIN {
            return Err(Diagnostic::error(format!("more than {MAX_CHAIN} shaders lead one to another from here")));
        }
        if let Some(file) = library::shader(name) {
            return Ok(self.load_builtin(file, chain));
        }
        let built_in = library::shader_names().flat_map(|name| [name, name.trim_start_matches(library::LEGACY_PREFIX)]);
        let mut missing = Diagnostic::error(format!("cannot find a shader called `{name}`")).suggesting(name, built_in);
        let asking = chain.last().map_or(Path::new(""), PathBuf::as_path);
        let included = self.files.include_dirs.iter().map(PathBuf::as_path);
        for root in from.sandbox().home().into_iter().chain(included) {
            let slot = lock(&self.indices).entry(root.into()).or_default().clone();
            let index = slot.get_or_init(|| ShaderIndex::scan(root));
            let Some(path) = index.nearest(name, asking) else {
                missing = missing.suggesting(name, index.names());
                continue;
            };
            let path = from.sandbox().admit(path)?;
            if chain.contains(&path) {
                return Err(Diagnostic::error(format!("`{name}` leads back to this shader")));
            }
            return Ok(self.load_file(&path, chain));
        }
        Err(missing)
    }
}

fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}
