//! Where `#include` looks.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use super::{library, project};
use crate::{
    Diagnostic,
    cg::{Includes, SourceFile},
    files::{self, Sandbox},
};

/// These bind the engine's data, so no copy of the user's replaces them.
const PINNED: [&str; 4] =
    ["HLSLSupport.cginc", "UnityShaderVariables.cginc", "UnityShaderUtilities.cginc", "UnityInstancing.cginc"];

/// Parts of an include's path that mark a shader which cannot be drawn here, and what they mean.
const FOREIGN: [(&str, &str); 5] = [
    ("com.unity.render-pipelines.universal", "URP shaders"),
    ("com.unity.render-pipelines.lightweight", "LWRP shaders"),
    ("com.unity.render-pipelines.high-definition", "HDRP shaders"),
    ("com.unity.shadergraph", "Shader Graph shaders"),
    ("unitycustomrendertexture.cginc", "custom render textures"),
];

/// Every map behind a lock here is valid between any two steps, so a panic elsewhere does not spoil it.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The include folders and decoded files that all of a loader's shaders share.
pub(super) struct SharedFiles {
    pub include_dirs: Vec<PathBuf>,
    /// By real path.
    pub includes: Mutex<HashMap<PathBuf, Arc<SourceFile>>>,
}

impl SharedFiles {
    fn read(&self, path: PathBuf) -> Result<Arc<SourceFile>, Diagnostic> {
        if let Some(known) = lock(&self.includes).get(&path) {
            return Ok(known.clone());
        }
        let file = Arc::new(SourceFile { text: files::read_text(&path)?, path: path.clone() });
        Ok(lock(&self.includes).entry(path).or_insert(file).clone())
    }
}

/// Resolves the includes of one shader file.
pub(super) struct Resolver {
    shared: Arc<SharedFiles>,
    /// `None` for a built-in shader.
    shader: Option<PathBuf>,
    sandbox: OnceLock<Sandbox>,
    /// By including file and name, since each variant asks again.
    resolved: Mutex<HashMap<(PathBuf, String), Arc<SourceFile>>>,
}

impl Resolver {
    pub fn new(shared: Arc<SharedFiles>, shader: Option<PathBuf>) -> Self {
        Self { shared, shader, sandbox: OnceLock::new(), resolved: Mutex::default() }
    }

    pub fn sandbox(&self) -> &Sandbox {
        self.sandbox
            .get_or_init(|| Sandbox::around(self.shader.as_deref().unwrap_or("".as_ref()), &self.shared.include_dirs))
    }

    pub fn package_folder(&self, name: &str) -> Option<PathBuf> {
        project::package_folder(self.sandbox().home()?, self.shader.as_deref()?, name)
    }

    /// Beside the including file, beside the shader, from the project's root, in a package, then in the include folders.
    fn find_on_disk(&self, name: &str, from: &SourceFile) -> Option<PathBuf> {
        let from_root = name.trim_start_matches('/');
        let file_in = |folder: &Path, name| files::find(folder, name).filter(|path| !path.is_dir());
        // A file of the user's that happens to share a name must not change what the library includes.
        let own = self.shader.as_deref().filter(|_| !library::is_built_in(from)).and_then(|shader| {
            let including = (!library::is_generated(from)).then_some(from.path.as_path());
            let beside = including.into_iter().chain([shader]).find_map(|file| file_in(file.parent()?, name));
            beside.or_else(|| file_in(self.sandbox().home()?, from_root)).or_else(|| {
                let (package, rest) = from_root.strip_prefix("Packages/")?.split_once('/')?;
                file_in(&self.package_folder(package)?, rest)
            })
        });
        own.or_else(|| self.shared.include_dirs.iter().find_map(|folder| file_in(folder, from_root)))
    }

    fn find(&self, name: &str, from: &SourceFile) -> Result<Arc<SourceFile>, Diagnostic> {
        let name = name.replace('\\', "/");
        let lower_case = name.to_lowercase();
        if let Some((_, kind)) = FOREIGN.iter().find(|(mark, _)| lower_case.contains(mark)) {
            return Err(Diagnostic::unsupported(format!("{kind} are not supported")));
        }
        let is_pinned = PINNED.iter().any(|pinned| pinned.eq_ignore_ascii_case(&name));
        if !is_pinned && let Some(path) = self.find_on_disk(&name, from) {
            return self.shared.read(self.sandbox().admit(&path)?);
        }
        library::include(&name).ok_or_else(|| missing(&name))
    }
}

fn missing(name: &str) -> Diagnostic {
    const LEFT_OUT: [&str; 9] = [
        "SpeedTree",
        "TerrainSplatmap",
        "TerrainPreview",
        "TerrainTool",
        "UnityBuiltin",
        "UnityUIE",
        "UnityStandardParticle",
        "TextCore",
        "UnityRayTracing",
    ];
    if name.contains("com.unity.render-pipelines.") {
        return Diagnostic::unsupported("shaders for a Scriptable Render Pipeline are not supported");
    }
    if LEFT_OUT.iter().any(|prefix| name.starts_with(prefix)) {
        let failure = Diagnostic::unsupported(format!("Unity's `{name}` is not among the built-in includes"));
        return failure.with_help("name the CGIncludes folder of a Unity editor with `-I DIR`");
    }
    Diagnostic::error(format!("cannot find the include file `{name}`"))
        .with_help("put it beside the shader, or name its folder with `-I DIR`")
        .suggesting(name, library::include_names())
}

impl Includes for Resolver {
    fn resolve(&self, name: &str, from: &SourceFile) -> Result<Arc<SourceFile>, Diagnostic> {
        let key = (from.path.clone(), name.to_owned());
        if let Some(known) = lock(&self.resolved).get(&key) {
            return Ok(known.clone());
        }
        let file = self.find(name, from)?;
        lock(&self.resolved).insert(key, file.clone());
        Ok(file)
    }

    fn is_library(&self, file: &SourceFile) -> bool {
        library::is_built_in(file) || library::is_generated(file)
    }
}
