//! Compiled programs on disk.

use std::path::PathBuf;

/// A folder of compiled programs. It may be shared between processes, and deleted at any time.
#[derive(Clone, Debug)]
pub struct Cache {
    _folder: PathBuf,
}

impl Cache {
    /// A cache in `folder`, which is made when first written to.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { _folder: folder.into() }
    }

    /// The cache in `$SHADEWICK_CACHE_DIR`, or else in the user's cache folder. An empty variable turns it off.
    pub fn for_user() -> Option<Self> {
        match std::env::var_os("SHADEWICK_CACHE_DIR") {
            Some(folder) => (!folder.is_empty()).then(|| Self::new(folder)),
            None => Some(Self::new(dirs::cache_dir()?.join("shadewick").join("programs"))),
        }
    }
}
