//! Turning an expanded scene or prefab into objects.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use foldhash::{HashMap, HashSet};
use glam::{Affine3A, Quat, Vec3};

use super::{Referrer, Value, class, graph::Graph};
use crate::{
    Diagnostic,
    import::{
        InputKind,
        importer::{Importer, Result},
        stem,
    },
    math::Transform,
    scene::{LightId, Object, ObjectId, ShadowCasting},
};

/// A warning names this many things of a kind, and counts the rest.
const MOST_NAMED: usize = 12;
/// How many sorting orders each sorting layer gets.
const ORDERS_PER_LAYER: i64 = 2048;

/// An enabled component of an active game object.
pub(super) struct Component<'a> {
    pub index: usize,
    pub fields: &'a Value,
    pub game_object: &'a Value,
    pub object: ObjectId,
    pub by: Referrer<'a>,
}

/// One graph being added to the scene.
pub(super) struct Builder<'a, 'b> {
    pub importer: &'a mut Importer<'b>,
    pub path: &'a Path,
    pub graph: &'a Graph,
    /// For each game object and transform: its object, and whether it and all above it are active.
    placed: Vec<Option<(ObjectId, bool)>>,
    /// By their entity.
    pub lights: HashMap<usize, LightId>,
    /// What Unity would draw or run and we do not: the names of each kind.
    left_out: BTreeMap<&'static str, BTreeSet<String>>,
}

impl Importer<'_> {
    pub fn load_unity_scene(&mut self, path: &Path) -> Result<()> {
        self.in_project_of(path, |this| {
            this.apply_project_color_settings(path);
            let quality = this.apply_quality_settings(path);
            let (graph, file) = (this.graph(path)?, this.unity_file(path)?);
            let mut builder = Builder::new(this, path, &graph);
            builder.add_contents(None, &Object::default());
            builder.add_lights(quality);
            builder.apply_render_settings(&file);
            let cameras = builder.add_cameras();
            builder.finish();
            cameras
        })
    }

    /// Adds an empty copy of `like` with the prefab under it. Materials and properties of `like` replace the prefab's.
    pub fn place_prefab(&mut self, path: &Path, like: Object, transform: Transform) -> Result<ObjectId> {
        if !matches!(InputKind::of(path), Some(InputKind::Prefab | InputKind::Model)) {
            return Err(Diagnostic::error("expected a .prefab or a model"));
        }
        self.in_project_of(path, |this| {
            let graph = this.graph(path)?;
            let holder = this.scene.objects.add(Object { materials: Default::default(), ..like.clone() }, transform);
            let mut builder = Builder::new(this, path, &graph);
            builder.add_contents(Some(holder), &like);
            builder.add_lights(crate::scene::Shadows::Soft);
            builder.finish();
            Ok(holder)
        })
    }
}

impl<'a, 'b> Builder<'a, 'b> {
    fn new(importer: &'a mut Importer<'b>, path: &'a Path, graph: &'a Graph) -> Self {
        let placed = vec![None; graph.entities.len()];
        Self { importer, path, graph, placed, lights: HashMap::default(), left_out: BTreeMap::new() }
    }

    pub fn components(&self, wanted: impl Fn(i32) -> bool) -> Vec<Component<'a>> {
        let entities = self.graph.entities.iter().enumerate();
        let components =
            entities.filter(|(_, entity)| wanted(entity.class) && !entity.is_removed).filter_map(|(index, entity)| {
                let (object, is_active) = self.placed[entity.owner?]?;
                let (fields, game_object) = (&*entity.fields, &*self.graph.entities[entity.owner?].fields);
                let by = Referrer { file: self.path, name: game_object["m_Name"].text() };
                (is_active && fields["m_Enabled"].flag() != Some(false)).then_some(Component {
                    index,
                    fields,
                    game_object,
                    object,
                    by,
                })
            });
        components.collect()
    }

    pub fn leave_out(&mut self, kind: &'static str, name: &str) {
        self.left_out.entry(kind).or_default().insert(name.into());
    }

    /// An object's position and rotation in the world. As in Unity, scales do not bend the rotation.
    pub fn pose_of(&mut self, id: ObjectId) -> (Vec3, Quat) {
        let objects = &mut self.importer.scene.objects;
        let position = objects.world_matrix(id).unwrap_or(Affine3A::IDENTITY).translation.into();
        let lineage = std::iter::successors(Some(id), |&id| objects.parent(id).ok()?);
        let rotations = lineage.filter_map(|id| objects.transform(id).ok()).map(|transform| transform.rotation);
        (position, rotations.fold(Quat::IDENTITY, |below, above| above * below).normalize())
    }

    fn add_contents(&mut self, holder: Option<ObjectId>, like: &Object) {
        self.add_hierarchy(holder, like.visible);
        self.add_renderers(like);
        for component in self.components(|class| class::undrawn_name(class).is_some()) {
            let class = self.graph.entities[component.index].class;
            let script = component.fields["m_Script"].reference().and_then(|script| script.file);
            let script = script.and_then(|guid| self.importer.project().find(guid).map(stem));
            let name = script.unwrap_or_else(|| format!("on `{}`", component.by.name));
            self.leave_out(class::undrawn_name(class).unwrap_or_default(), &name);
        }
    }

    fn add_hierarchy(&mut self, holder: Option<ObjectId>, is_active: bool) {
        let entities = &self.graph.entities;
        let mut children = HashMap::<_, Vec<_>>::default();
        for (index, entity) in entities.iter().enumerate().filter(|(_, entity)| entity.is_transform()) {
            children.entry(entity.father.filter(|&father| entities[father].is_transform())).or_default().push(index);
        }
        let mut pending = std::collections::VecDeque::from([(None, holder, is_active)]);
        while let Some((father, parent, is_parent_active)) = pending.pop_front() {
            for index in children.remove(&father).unwrap_or_default() {
                let (fields, owner) = (&entities[index].fields, entities[index].owner.unwrap_or(index));
                let game_object = &entities[owner].fields;
                let mut transform = Transform {
                    position: fields["m_LocalPosition"].vec3().unwrap_or_default(),
                    rotation: fields["m_LocalRotation"].rotation().unwrap_or_default(),
                    scale: fields["m_LocalScale"].vec3().unwrap_or(Vec3::ONE),
                };
                if father.is_none() && holder.is_some() {
                    // A prefab's own position is only where it stood when it was saved.
                    transform.position = Vec3::ZERO;
                }
                let layer = game_object["m_Layer"].int().unwrap_or(0) as u8 & 31;
                let is_own_active = game_object["m_IsActive"].flag() != Some(false) && !entities[owner].is_removed;
                let visible = is_parent_active && is_own_active;
                let object = Object { name: game_object["m_Name"].text().into(), layer, visible, ..Object::default() };
                let id = self.importer.scene.objects.add(object, transform);
                let linked = self.importer.set_parent(id, parent);
                self.importer.attempt(linked);
                (self.placed[index], self.placed[owner]) = (Some((id, visible)), Some((id, visible)));
                pending.push_back((Some(index), Some(id), visible));
            }
        }
        if !children.is_empty() {
            self.importer
                .diagnostics
                .push(Diagnostic::error("some transforms are their own ancestors").in_file(self.path));
        }
    }

    fn add_renderers(&mut self, like: &Object) {
        let entities = &self.graph.entities;
        let filters = self.components(|class| class == class::MESH_FILTER);
        let filters: HashMap<_, _> = filters.into_iter().map(|filter| (filter.object, filter.fields)).collect();
        let groups = self.components(|class| class == class::LOD_GROUP);
        let coarse: HashSet<_> = groups.iter().flat_map(|group| &entities[group.index].members).flatten().collect();
        let is_renderer =
            |class| matches!(class, class::MESH_RENDERER | class::SKINNED_MESH_RENDERER | class::SPRITE_RENDERER);
        for renderer in self.components(is_renderer).into_iter().filter(|renderer| !coarse.contains(&renderer.index)) {
            let (entity, fields) = (&entities[renderer.index], renderer.fields);
            let (mesh, properties) = match entity.class {
                class::SPRITE_RENDERER => self.importer.sprite_mesh(fields, renderer.by).unzip(),
                class => {
                    let holder =
                        if class == class::MESH_RENDERER { filters.get(&renderer.object) } else { Some(&fields) };
                    let reference = holder.and_then(|holder| holder["m_Mesh"].reference());
                    (reference.and_then(|to| self.importer.referred_mesh(to, renderer.by)), None)
                }
            };
            let Some(mesh) = mesh else { continue };
            let slots = fields["m_Materials"].items().iter().enumerate();
            let materials = slots.map(|(slot, material)| match like.materials.get(slot).or(like.materials.last()) {
                Some(&replacement) => replacement,
                None => self.importer.referred_material(material.reference(), renderer.by),
            });
            let materials = materials.collect();
            let [layer, order] =
                ["m_SortingLayer", "m_SortingOrder"].map(|field| fields[field].int().unwrap_or(0) as i16);
            let Ok(object) = self.importer.scene.objects.get_mut(renderer.object) else { continue };
            (object.mesh, object.materials) = (Some(mesh.id), materials);
            object.properties = like.properties.clone();
            properties.into_iter().for_each(|own| object.properties.get_or_insert_default().extend(own));
            object.receive_shadows = like.receive_shadows && fields["m_ReceiveShadows"].flag() != Some(false);
            object.cast_shadows = match fields["m_CastShadows"].int() {
                Some(0) => ShadowCasting::Off,
                Some(2) => ShadowCasting::TwoSided,
                Some(3) => ShadowCasting::ShadowsOnly,
                _ => like.cast_shadows,
            };
            let order = i64::from(layer) * ORDERS_PER_LAYER + i64::from(order);
            object.sorting_order = order.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
            if let Some((skin, names)) = mesh.skin.filter(|_| !entity.members.is_empty()) {
                let bones = self.bones(&entity.members, &names);
                let posed = self.importer.pose(renderer.object, &skin, bones.into_iter());
                self.importer.attempt(posed.map_err(|fault| fault.in_file(self.path)));
            }
            if fields["m_BlendShapeWeights"].items().iter().any(|weight| weight.float() != Some(0.0)) {
                self.leave_out("blend shapes", &format!("on `{}`", renderer.by.name));
            }
        }
    }

    /// Unity may list a model's bones in another order than its file does, so they are matched by name if all can be.
    fn bones(&self, listed: &[Option<usize>], names: &[String]) -> Vec<Option<ObjectId>> {
        let listed: Vec<_> = listed.iter().map(|&bone| Some(self.placed[bone?]?.0)).collect();
        let objects = &self.importer.scene.objects;
        let by_name: HashMap<_, _> =
            listed.iter().flatten().filter_map(|&id| Some((&*objects.get(id).ok()?.name, id))).collect();
        let matched: Vec<_> = names.iter().map(|name| by_name.get(name.as_str()).copied()).collect();
        if by_name.len() == listed.len() && matched.iter().flatten().count() == listed.len() { matched } else { listed }
    }

    fn finish(self) {
        let kinds = self.left_out.into_iter().map(|(kind, names)| {
            let mut shown: Vec<_> = names.iter().take(MOST_NAMED).filter(|name| !name.is_empty()).cloned().collect();
            shown.extend((names.len() > MOST_NAMED).then(|| format!("{} more", names.len() - MOST_NAMED)));
            if shown.is_empty() { kind.into() } else { format!("{kind} ({})", shown.join(", ")) }
        });
        let kinds: Vec<_> = kinds.collect();
        if !kinds.is_empty() {
            let warning = Diagnostic::warning(format!("not run or drawn: {}", kinds.join("; "))).in_file(self.path);
            self.importer.diagnostics.push(warning);
        }
    }
}
