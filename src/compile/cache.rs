//! Compiled stages on disk.
//!
//! An entry is named by a hash of all that decides its contents, so none is ever stale. It appears in one step and
//! carries a checksum, so a torn or damaged one is only a miss. Every failure to read or write is one too.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use xxhash_rust::xxh3::xxh3_64_with_seed;

const DEFAULT_CAPACITY: u64 = 256 << 20;
/// Entries and their temporary files end so. Nothing else in the folder is ever deleted.
const SUFFIX: &str = ".shadewick-spv";

/// A folder of compiled programs. It may be shared between processes, and deleted at any time.
#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    /// In bytes.
    capacity: u64,
    /// How many more bytes may be written before the folder is measured again.
    allowance: Arc<AtomicU64>,
}

impl Cache {
    /// A cache of at most 256 MiB in `folder`, which is made when first written to.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), capacity: DEFAULT_CAPACITY, allowance: Arc::default() }
    }

    /// The cache in `$SHADEWICK_CACHE_DIR`, or else in the user's cache folder. An empty variable turns it off.
    pub fn for_user() -> Option<Self> {
        match std::env::var_os("SHADEWICK_CACHE_DIR") {
            Some(folder) => (!folder.is_empty()).then(|| Self::new(folder)),
            None => Some(Self::new(dirs::cache_dir()?.join("shadewick").join("programs"))),
        }
    }

    fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}{SUFFIX}"))
    }

    pub(super) fn get(&self, key: u128) -> Option<Vec<u32>> {
        let bytes = crate::files::read(&self.path(key), self.capacity).ok()?;
        let (stored, words) = bytes.split_first_chunk()?;
        (*stored == checksum(key, words)).then(|| bytemuck::pod_collect_to_vec(words))
    }

    pub(super) fn put(&self, key: u128, words: &[u32]) -> io::Result<()> {
        let bytes = bytemuck::cast_slice(words);
        fs::create_dir_all(&self.folder)?;
        // Not `files::write_atomic`: waiting for the disk would cost more than compiling again.
        let mut file = tempfile::Builder::new().suffix(SUFFIX).tempfile_in(&self.folder)?;
        file.write_all(&[&checksum(key, bytes)[..], bytes].concat())?;
        file.persist(self.path(key))?;
        let spend = |left: u64| left.checked_sub(bytes.len() as u64 + 8);
        if self.allowance.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_err() {
            self.allowance.store(self.capacity / 4, Ordering::Relaxed);
            self.trim(self.capacity - self.capacity / 4)?;
        }
        Ok(())
    }

    /// Deletes the oldest entries until at most `most` bytes are left.
    fn trim(&self, most: u64) -> io::Result<()> {
        let ours =
            fs::read_dir(&self.folder)?.flatten().filter(|entry| entry.file_name().to_string_lossy().ends_with(SUFFIX));
        let measured = ours.filter_map(|entry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        });
        let mut entries: Vec<_> = measured.collect();
        entries.sort_unstable();
        let mut kept = 0;
        for (_, bytes, path) in entries.into_iter().rev() {
            kept += bytes;
            if kept > most {
                // Another process may have been quicker.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

fn checksum(key: u128, bytes: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(bytes, key as u64).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_entry_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path().join("new"));
        cache.put(7, &[1, 2, 3]).unwrap();
        assert_eq!((cache.get(7), cache.get(8)), (Some(vec![1, 2, 3]), None));
        let whole = fs::read(cache.path(7)).unwrap();
        fs::write(cache.path(8), &whole).unwrap();
        assert_eq!(cache.get(8), None);
        for length in 0..whole.len() {
            fs::write(cache.path(7), &whole[..length]).unwrap();
            assert_eq!(cache.get(7), None);
        }
    }

    #[test]
    fn it_stays_within_its_capacity_and_deletes_only_its_own() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("notes.spv"), "mine").unwrap();
        let cache = Cache { capacity: 10_000, ..Cache::new(folder.path()) };
        for key in 0..200 {
            cache.put(key, &[0; 100]).unwrap();
            let bytes: u64 =
                fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().metadata().unwrap().len()).sum();
            assert!(bytes <= 10_004, "{bytes}");
        }
        assert!(cache.get(199).is_some() && cache.get(0).is_none() && folder.path().join("notes.spv").exists());
    }

    #[test]
    fn writers_that_share_a_folder_never_show_half_an_entry() {
        let folder = tempfile::tempdir().unwrap();
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    let cache = Cache::new(folder.path());
                    for _ in 0..50 {
                        // Windows refuses to replace a file that is open.
                        if cache.put(1, &[9; 5000]).is_ok() {
                            assert_eq!(cache.get(1), Some(vec![9; 5000]));
                        }
                    }
                });
            }
        });
    }
}
