//! One of Unity's serialised files, in either form.

use std::{path::Path, sync::Arc};

use foldhash::HashMap;

use super::{Guid, Value, binary, class, yaml};
use crate::{Diagnostic, import::read_asset};

/// The deepest nesting of fields.
pub(super) const MAX_DEPTH: usize = 64;

/// One object of a file.
#[derive(Debug)]
pub(super) struct Document {
    /// Its fileID.
    pub id: i64,
    pub class: i32,
    /// A placeholder for an object that a prefab instance brings.
    pub is_stripped: bool,
    pub fields: Arc<Value>,
}

/// The objects that [`class::is_read`].
#[derive(Debug)]
pub(super) struct UnityFile {
    pub documents: Vec<Document>,
    by_id: HashMap<i64, usize>,
}

impl UnityFile {
    /// References to assets embedded in the file are given `guid`, so that they hold wherever a prefab is placed.
    pub fn read(path: &Path, guid: Guid) -> Result<Self, Diagnostic> {
        let bytes = read_asset(path)?;
        // The binary header starts with a small big-endian size.
        let mut documents = if bytes[0] == 0 {
            binary::documents(&bytes).map_err(|cause| unreadable(&cause).in_file(path))?
        } else {
            yaml::documents(path, &encoding_rs::UTF_8.decode(&bytes).0)?
        };
        let assets = documents.iter().filter(|document| class::is_asset(document.class));
        let assets: foldhash::HashSet<_> = assets.map(|document| document.id).collect();
        if !assets.is_empty() {
            for document in &mut documents {
                Arc::make_mut(&mut document.fields).for_each_reference(&|reference| {
                    reference.file = reference.file.or(assets.contains(&reference.id).then_some(guid));
                });
            }
        }
        let by_id = documents.iter().enumerate().map(|(index, document)| (document.id, index)).collect();
        Ok(Self { documents, by_id })
    }

    pub fn first(&self, class: i32) -> Option<&Value> {
        self.documents.iter().find(|document| document.class == class).map(|document| &*document.fields)
    }

    /// The object with that fileID, or with none the first, if it is of one of the classes.
    pub fn find(&self, id: Option<i64>, classes: &[i32]) -> Option<&Document> {
        let fits = |document: &&Document| classes.contains(&document.class);
        match id {
            Some(id) => self.by_id.get(&id).map(|&index| &self.documents[index]).filter(fits),
            None => self.documents.iter().find(fits),
        }
    }
}

pub(super) fn unreadable(cause: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot read this Unity file: {cause}"))
}
