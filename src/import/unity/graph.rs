//! A scene or prefab with every prefab instance in it expanded, and its overrides applied.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use foldhash::HashMap;

use super::{Reference, Referrer, Value, class, file::Document, mesh::severity_of_absence};
use crate::{
    Diagnostic,
    import::{
        InputKind,
        importer::{Importer, Result},
    },
};

const MAX_NESTING: usize = 64;
/// The most game objects and components that the prefab instances of one load may expand to.
const MAX_EXPANDED: usize = 4_000_000;
const MAX_LIST_OVERRIDE: i64 = 1024;

/// A game object or a component. Its links to others are indices into the graph.
#[derive(Clone)]
pub(super) struct Entity {
    pub class: i32,
    /// Shared with the prefab until an override changes them.
    pub fields: Arc<Value>,
    /// A component's game object.
    pub owner: Option<usize>,
    /// A transform's parent.
    pub father: Option<usize>,
    /// A skin's bones, or the renderers that a LOD group hides.
    pub members: Vec<Option<usize>>,
    pub is_removed: bool,
}

impl Entity {
    pub fn new(class: i32, fields: Arc<Value>) -> Self {
        Self { class, fields, owner: None, father: None, members: Vec::new(), is_removed: false }
    }

    pub fn is_transform(&self) -> bool {
        matches!(self.class, class::TRANSFORM | class::RECT_TRANSFORM)
    }
}

#[derive(Default)]
pub(super) struct Graph {
    pub entities: Vec<Entity>,
    /// By the fileIDs that other files know them by.
    pub by_id: HashMap<i64, usize>,
}

#[derive(Default)]
pub(super) struct Prefabs {
    expanded: HashMap<PathBuf, Result<Rc<Graph>>>,
    /// The files being expanded, outermost first.
    open: Vec<PathBuf>,
    entity_count: usize,
}

/// A prefab's entities, copied into a graph.
struct Instance {
    source: Rc<Graph>,
    start: usize,
}

impl Instance {
    fn find(&self, in_source: &Value) -> Option<usize> {
        Some(self.start + self.source.by_id.get(&in_source.reference()?.id)?)
    }
}

impl Importer<'_> {
    /// Expands a scene, prefab or model.
    pub(super) fn graph(&mut self, path: &Path) -> Result<Rc<Graph>> {
        let prefabs = &mut self.unity.prefabs;
        if let Some(known) = prefabs.expanded.get(path) {
            return known.clone();
        }
        if prefabs.open.iter().any(|open| open == path) || prefabs.open.len() == MAX_NESTING {
            let fault = format!("the prefab contains itself, or prefabs nest more than {MAX_NESTING} deep");
            return Err(Diagnostic::error(fault).in_file(path));
        }
        prefabs.open.push(path.into());
        let graph = match InputKind::of(path) {
            Some(InputKind::Prefab | InputKind::UnityScene) => self.expand(path),
            _ => self.model_graph(path),
        };
        self.unity.prefabs.open.pop();
        self.unity.prefabs.expanded.entry(path.into()).or_insert(graph.map(Rc::new)).clone()
    }

    fn expand(&mut self, path: &Path) -> Result<Graph> {
        let file = self.unity_file(path)?;
        let (instance_documents, others): (Vec<_>, Vec<_>) =
            file.documents.iter().partition(|document| document.class == class::PREFAB_INSTANCE);
        let mut graph = Graph::default();
        let mut instances = HashMap::default();
        for &document in &instance_documents {
            let fields = &document.fields;
            // Before Unity 2018.3 a prefab's own file had one of these too, with no source.
            let Some(source) = fields["m_SourcePrefab"].or(&fields["m_ParentPrefab"]).reference() else { continue };
            let source = self.source_graph(source, path, fields);
            self.unity.prefabs.entity_count += source.as_ref().map_or(0, |source| source.entities.len());
            if self.unity.prefabs.entity_count > MAX_EXPANDED {
                let fault = format!("prefabs expand to more than {MAX_EXPANDED} objects and components");
                return Err(Diagnostic::error(fault).in_file(path));
            }
            instances.extend(source.map(|source| (document.id, graph.instantiate(source, document))));
        }
        let mut own = Vec::new();
        for document in others.into_iter().filter(|document| !class::is_asset(document.class)) {
            let fields = &document.fields;
            let instance = fields["m_PrefabInstance"].or(&fields["m_PrefabInternal"]).local_id();
            let original = fields["m_CorrespondingSourceObject"].or(&fields["m_PrefabParentObject"]);
            // Older files hold whole copies of an instance's objects, which serve if the prefab is gone.
            let is_whole = !document.is_stripped && (fields["m_GameObject"].exists() || fields["m_Name"].exists());
            if let Some(index) = instance.and_then(|id| instances.get(&id)?.find(original)) {
                graph.by_id.insert(document.id, index);
            } else if is_whole {
                graph.by_id.insert(document.id, graph.entities.len());
                own.push(graph.entities.len());
                graph.entities.push(Entity::new(document.class, fields.clone()));
            }
        }
        own.into_iter().for_each(|index| graph.link(index));
        for document in instance_documents {
            if let Some(Instance { source, start }) = instances.get(&document.id) {
                let parent = graph.find(&document.fields["m_Modification"]["m_TransformParent"]);
                let roots = graph.entities[*start..][..source.entities.len()].iter_mut().filter(|e| e.father.is_none());
                roots.for_each(|root| root.father = parent);
            }
        }
        Ok(graph)
    }

    fn source_graph(&mut self, source: Reference, file: &Path, instance: &Value) -> Option<Rc<Graph>> {
        let graph = self.asset_path(source).and_then(|path| self.graph(&path)).map_err(|fault| {
            let overrides = instance["m_Modification"]["m_Modifications"].items();
            let renaming = overrides.iter().find(|change| change["propertyPath"].text() == "m_Name");
            let name = renaming.map_or("an instance", |change| change["value"].text());
            Referrer { file, name }.blame("prefab", severity_of_absence(&fault), fault)
        });
        self.attempt(graph)
    }
}

impl Graph {
    /// The entity that a reference within the file points at.
    pub fn find(&self, reference: &Value) -> Option<usize> {
        self.by_id.get(&reference.local_id()?).copied()
    }

    fn link(&mut self, index: usize) {
        let fields = self.entities[index].fields.clone();
        let renderers = |level: &Value| -> Vec<_> {
            level["renderers"].items().iter().map(|entry| self.find(&entry["renderer"])).collect()
        };
        let members = match fields["m_LODs"].items() {
            [finest, coarser @ ..] => {
                let shown: foldhash::HashSet<_> = renderers(finest).into_iter().collect();
                coarser.iter().flat_map(renderers).filter(|renderer| !shown.contains(renderer)).collect()
            }
            [] => fields["m_Bones"].items().iter().map(|bone| self.find(bone)).collect(),
        };
        let (owner, father) = (self.find(&fields["m_GameObject"]), self.find(&fields["m_Father"]));
        let entity = &mut self.entities[index];
        (entity.owner, entity.father, entity.members) = (owner, father, members);
    }

    fn instantiate(&mut self, source: Rc<Graph>, document: &Document) -> Instance {
        let start = self.entities.len();
        let shift = |link: Option<usize>| link.map(|index| index + start);
        self.entities.extend(source.entities.iter().map(|entity| Entity {
            owner: shift(entity.owner),
            father: shift(entity.father),
            members: entity.members.iter().copied().map(shift).collect(),
            fields: entity.fields.clone(),
            ..*entity
        }));
        // This is how files outside name the objects of a nested prefab.
        self.by_id.extend(source.by_id.iter().map(|(id, index)| ((id ^ document.id) & i64::MAX, index + start)));
        let (instance, changes) = (Instance { source, start }, &document.fields["m_Modification"]);
        for change in changes["m_Modifications"].items() {
            if let Some(target) = instance.find(&change["target"]) {
                apply_override(Arc::make_mut(&mut self.entities[target].fields), change);
            }
        }
        let removals =
            ["m_RemovedComponents", "m_RemovedGameObjects"].into_iter().flat_map(|list| changes[list].items());
        removals.filter_map(|removal| instance.find(removal)).for_each(|index| self.entities[index].is_removed = true);
        instance
    }
}

fn apply_override(fields: &mut Value, change: &Value) {
    let (path, value, reference) = (change["propertyPath"].text(), &change["value"], &change["objectReference"]);
    if let Some(list) = path.strip_suffix(".Array.size") {
        if let (Some(Value::List(items)), Some(size @ 0..=MAX_LIST_OVERRIDE)) = (fields.at_path(list), value.int()) {
            // As in the inspector, new items repeat the last.
            items.resize(size as usize, items.last().cloned().unwrap_or_default());
        }
    } else if let Some(field) = fields.at_path(path) {
        let is_reference = reference.reference().is_some() || matches!(field, Value::Reference(_));
        field.clone_from(if is_reference { reference } else { value });
    }
}
