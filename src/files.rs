//! Reading users' files within bounds, and writing files whole or not at all.

use std::{
    fs,
    io::Write,
    path::{Component, Path, PathBuf},
};

use crate::{Diagnostic, Error, Result};

/// The largest shader, include or scene TOML, in bytes.
pub const MAX_TEXT_BYTES: u64 = 64 << 20;

/// Reads a regular file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let failure = |cause: String| Diagnostic::error(cause).in_file(path);
    let unreadable = |error| failure(format!("cannot read the file: {error}"));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(failure("this is not a regular file".into()));
    }
    if metadata.len() > limit {
        return Err(failure(format!("the file is larger than the limit of {} MiB", limit >> 20)));
    }
    fs::read(path).map_err(unreadable)
}

/// Reads text as UTF-8, or as its byte order mark says. Other encodings turn into replacement characters.
pub fn read_text(path: &Path) -> Result<String, Diagnostic> {
    Ok(encoding_rs::UTF_8.decode(&read(path, MAX_TEXT_BYTES)?).0.into_owned())
}

/// Replaces `path` in one step, creating its folder. A failure or a kill leaves the old file whole.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        // Through a symbolic link, replace the file and keep the link.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        match fs::metadata(&target) {
            Ok(old) if old.is_file() => file.as_file().set_permissions(old.permissions())?,
            Ok(_) => return Err(std::io::Error::other("it is not a regular file")),
            Err(_) => {}
        }
        file.write_all(bytes)?;
        file.as_file().sync_data()?;
        file.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Error::Environment(format!("cannot write {}: {error}", path.display())))
}

/// Encodes pixels, top row first, and writes them as [`write_atomic`] does.
#[cfg(any(feature = "cli", feature = "viewer"))]
pub(crate) fn write_image(
    path: &Path,
    pixels: &[u8],
    size: glam::UVec2,
    color: image::ExtendedColorType,
    format: image::ImageFormat,
) -> Result<()> {
    let mut file = std::io::Cursor::new(Vec::new());
    image::write_buffer_with_format(&mut file, pixels, size.x, size.y, color, format)
        .map_err(|error| Error::Environment(format!("cannot encode {}: {error}", path.display())))?;
    write_atomic(path, file.get_ref())
}

/// The Unity project that holds `path`: the parent of the nearest `Assets` folder above or beside it.
pub fn project_root(path: &Path) -> Option<PathBuf> {
    let path = fs::canonicalize(path).ok()?;
    let holds = |folder: &Path, name: &str| folder.join(name).is_dir();
    let root = path.ancestors().find(|folder| holds(folder, "Assets") && holds(folder, "ProjectSettings"));
    root.or_else(|| path.ancestors().filter(|folder| folder.ends_with("Assets")).last()?.parent()).map(Path::to_owned)
}

/// Follows `relative` from `base` as Windows would: with either slash, and in any letter case.
pub fn find(base: &Path, relative: &str) -> Option<PathBuf> {
    let relative = PathBuf::from(relative.replace('\\', "/"));
    let exact = base.join(&relative);
    if exact.exists() {
        return Some(exact);
    }
    relative.components().try_fold(base.to_owned(), |folder, component| {
        let exact = folder.join(component);
        let (Component::Normal(name), false) = (component, exact.exists()) else { return Some(exact) };
        let entries = fs::read_dir(folder.join(".")).ok()?.flatten();
        entries
            .filter(|entry| entry.file_name().eq_ignore_ascii_case(name))
            .map(|entry| folder.join(entry.file_name()))
            .min()
    })
}

/// `path` from the working folder if it lies under that, so that messages stay short.
pub fn shortened(path: &Path) -> PathBuf {
    fs::canonicalize(".").ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path).to_owned()
}

/// The folders that paths inside a stranger's file may reach.
#[derive(Clone, Debug)]
pub struct Sandbox {
    roots: Vec<PathBuf>,
}

impl Sandbox {
    /// The input's project, else its repository, else the parent of its folder; and the `allowed` folders.
    pub fn around(input: &Path, allowed: &[PathBuf]) -> Self {
        // The input may itself be a link out of its project, so only its folder is resolved.
        let folder = std::path::absolute(input)
            .and_then(|input| fs::canonicalize(if input.is_dir() { &input } else { input.parent().unwrap_or(&input) }));
        let home = folder.ok().map(|folder| {
            let repository = || folder.ancestors().find(|above| above.join(".git").exists());
            // The parent of a top-level folder would be the whole disk.
            let parent = || folder.parent().filter(|parent| parent.parent().is_some());
            project_root(&folder).unwrap_or_else(|| repository().or_else(parent).unwrap_or(&folder).to_owned())
        });
        Self {
            roots: home.into_iter().chain(allowed.iter().filter_map(|folder| fs::canonicalize(folder).ok())).collect(),
        }
    }

    /// The folder that the input belongs to.
    pub fn home(&self) -> Option<&Path> {
        self.roots.first().map(PathBuf::as_path)
    }

    /// Returns `path` with symbolic links resolved, if that is a regular file within reach.
    pub fn admit(&self, path: &Path) -> Result<PathBuf, Diagnostic> {
        let shown = path.display();
        let real =
            fs::canonicalize(path).map_err(|error| Diagnostic::error(format!("cannot read {shown}: {error}")))?;
        // A repository's own folder holds credentials in CI.
        let within = |root| real.strip_prefix(root).is_ok_and(|rest: &Path| rest.iter().all(|part| part != ".git"));
        if !self.roots.iter().any(within) {
            let refusal = Diagnostic::error(format!("{shown} is outside the project"));
            return Err(refusal.with_help("allow its folder with `-I DIR`"));
        }
        if real.is_file() { Ok(real) } else { Err(Diagnostic::error(format!("{shown} is not a regular file"))) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sandbox_ends_at_the_project() {
        let outer = tempfile::tempdir().unwrap();
        let [shader, include, secret, token] =
            ["game/Assets/a/x.shader", "game/Assets/b/x.cginc", "other/secret", "game/.git/config"].map(|name| {
                write_atomic(&outer.path().join(name), b"text").unwrap();
                outer.path().join(name)
            });
        let sandbox = Sandbox::around(&shader, &[]);
        assert!(sandbox.admit(&include).is_ok());
        assert!(sandbox.admit(&token).is_err());
        assert!(sandbox.admit(&secret).unwrap_err().to_string().contains("-I"));
        assert!(Sandbox::around(&shader, &[outer.path().join("other")]).admit(&secret).is_ok());
        assert_eq!(read_text(&find(outer.path(), "GAME\\assets/B/X.cginc").unwrap()).unwrap(), "text");
    }
}
