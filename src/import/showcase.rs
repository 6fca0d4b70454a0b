//! The scene that is shown when no input is named. It is built into the program, so it opens from any folder.

use std::path::PathBuf;

use include_dir::{Dir, include_dir};
use tempfile::TempDir;

use crate::{Error, Result};

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/examples");
const SCENE: &str = "showcase.toml";

/// The showcase's files, in a folder that is deleted with this.
pub(crate) struct Showcase(TempDir);

impl Showcase {
    pub fn unpack() -> Result<Self> {
        let unpack = || {
            tempfile::Builder::new()
                .prefix("shadewick")
                .tempdir()
                .and_then(|folder| EXAMPLES.extract(&folder).map(|()| folder))
        };
        unpack().map(Self).map_err(|error| Error::Environment(format!("cannot unpack the showcase: {error}")))
    }

    pub fn scene(&self) -> PathBuf {
        self.0.path().join(SCENE)
    }

    /// Writes the shaders and images that the scene names into `folder`. It overwrites nothing.
    #[cfg(feature = "viewer")]
    pub fn copy_parts(folder: &std::path::Path) -> Result<()> {
        use crate::files;

        let scene = EXAMPLES.get_file(SCENE).and_then(|file| file.contents_utf8()).unwrap_or_default();
        for part in EXAMPLES.files().filter(|file| file.path().to_str().is_some_and(|name| scene.contains(name))) {
            let path = folder.join(part.path());
            match files::read(&path, files::MAX_TEXT_BYTES) {
                _ if path.symlink_metadata().is_err() => files::write_atomic(&path, part.contents())?,
                Ok(bytes) if bytes == part.contents() => {}
                _ => {
                    return Err(Error::Environment(format!("{} is in the way: choose another folder", path.display())));
                }
            }
        }
        Ok(())
    }
}
