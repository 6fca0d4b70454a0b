//! Follows a scene's edits, at a cost that grows with the edits and not with the scene.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use glam::{UVec2, UVec4, uvec4};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{
    families::{Block, Families, Member, MemberRef, Packing},
    groups::{GroupKey, Groups, Place},
    lighting::{Choice, Lights, Signature},
    meshes::{Meshes, Part},
    programs::Programs,
    records::Records,
    values::TextureHandles,
};
use crate::{
    math::Bounds,
    scene::{Changes, Id, MaterialId, Moved, Object, Properties, ReflectionProbe, Scene, Settings, Value},
    shader::LightMode,
};

/// Fewer objects than this are not worth handing to another thread.
pub(super) const OBJECTS_PER_TASK: usize = 4096;

/// A family's first items all go in one bucket, since each group costs the CPU a little in every frame.
const ITEMS_WORTH_BUCKETS: u32 = 2048;
const TEXTURE_BUCKETS: usize = 16;

/// An object's items, one for each material.
#[derive(Clone, Default)]
struct Placed {
    items: SmallVec<[Place; 1]>,
    mesh: u32,
    is_mirrored: bool,
}

/// A material that items use, which may have been removed since.
#[derive(Default)]
struct UsedMaterial {
    /// Its member, for objects that have no values of their own.
    plain: Option<MemberRef>,
    texture_bucket: Option<u8>,
    plain_users: u32,
    block_users: u32,
}

/// The GPU's view of a scene, and the groups that its frames are made of.
pub(crate) struct Batcher {
    pub records: Records,
    pub meshes: Meshes,
    pub lights: Lights,
    pub programs: Programs,
    pub(super) families: Families,
    pub(super) groups: Groups,
    pub(super) is_bindless: bool,
    pub(super) screen: UVec2,
    /// Members and items that the renderer's own draws needed in this frame.
    pub(super) borrowed: Vec<(MemberRef, u32)>,
    placed: Vec<Placed>,
    materials: HashMap<MaterialId, UsedMaterial>,
    material_in_slot: Vec<Option<MaterialId>>,
    family_items: HashMap<u32, u32>,
    /// By layer and ForwardAdd pass, with its record. It serves every object while no light is local.
    uniform_choices: HashMap<(u8, bool), (Choice, u32)>,
    globals: Properties,
    keywords: BTreeSet<String>,
    settings: Settings,
}

impl Batcher {
    pub fn new(scene: &Scene, is_bindless: bool, programs: Programs) -> Self {
        Self {
            records: Records::default(),
            meshes: Meshes::default(),
            lights: Lights::new(scene),
            programs,
            families: Families::default(),
            groups: Groups::default(),
            is_bindless,
            screen: UVec2::ONE,
            borrowed: Vec::new(),
            placed: Vec::new(),
            materials: HashMap::default(),
            material_in_slot: Vec::new(),
            family_items: HashMap::default(),
            uniform_choices: HashMap::default(),
            globals: scene.globals.clone(),
            keywords: scene.keywords.clone(),
            settings: scene.settings.clone(),
        }
    }

    /// Whether every variant and record would have to change.
    pub fn must_restart(&self, scene: &Scene) -> bool {
        self.settings.color_space != scene.settings.color_space || self.keywords != scene.keywords
    }

    /// How many objects have something to draw.
    pub fn object_count(&self) -> u64 {
        self.groups.all.iter().filter(|group| group.key.ordinal == 0).map(|group| u64::from(group.count)).sum()
    }

    /// `textures_replaced` says that some texture's handle or size is no longer what records hold.
    pub fn update(
        &mut self,
        scene: &Scene,
        changes: &Changes,
        screen: UVec2,
        textures: &dyn TextureHandles,
        textures_replaced: bool,
    ) {
        let mut records = std::mem::take(&mut self.records);
        let packing = &mut Packing { scene, screen, textures, records: &mut records };
        for (member, item) in std::mem::take(&mut self.borrowed) {
            self.families.leave(member, packing);
            packing.records.free(item, 1);
        }
        self.placed.resize_with(scene.objects.worlds().len(), Placed::default);
        let mut displaced = changes.objects.clone();
        displaced.iter().for_each(|&slot| self.remove_object(slot, packing));
        for slot in self.dependants(scene, changes, packing) {
            self.remove_object(slot, packing);
            displaced.push(slot);
        }
        self.meshes.update(&changes.meshes, &scene.meshes, packing.records);

        let is_resized = std::mem::replace(&mut self.screen, screen) != screen;
        if textures_replaced || is_resized || self.globals != scene.globals {
            let old = std::mem::replace(&mut self.globals, scene.globals.clone());
            let differs = |name: &str| old.get(name) != scene.globals.get(name);
            let is_stale = |name: &str| {
                let (texture, suffix) = name.rsplit_once('_').unwrap_or_default();
                textures_replaced || is_resized && suffix == "TexelSize" || differs(name) || differs(texture)
            };
            self.families.repack(is_stale, packing);
        }

        let relights_all = self.update_lights(scene, changes, textures_replaced, packing.records);
        let is_local = self.lights.has_local || !scene.reflection_probes.is_empty();
        let worlds = scene.objects.worlds();
        let is_outdated = |&slot: &u32| {
            let placed = &self.placed[slot as usize];
            !placed.items.is_empty()
                && (placed.is_mirrored != worlds[slot as usize].is_mirrored()
                    || (is_local || relights_all) && !self.is_lit_right(slot, scene, packing.records.quads()))
        };
        let outdated: Vec<u32> = match &changes.moved {
            Moved::These(slots) if !relights_all => {
                slots.par_iter().with_min_len(OBJECTS_PER_TASK).copied().filter(is_outdated).collect()
            }
            _ => (0..self.placed.len() as u32)
                .into_par_iter()
                .with_min_len(OBJECTS_PER_TASK)
                .filter(is_outdated)
                .collect(),
        };
        outdated.into_iter().for_each(|slot| self.regroup(slot, scene, packing.records));
        displaced.into_iter().for_each(|slot| self.add_object(slot, packing));
        self.records = records;
    }

    /// Forgets what this frame did not use.
    pub fn sweep(&mut self) {
        self.families.sweep(&mut self.records);
        self.records.free_outgrown();
        self.programs.sweep();
    }

    /// Repacks edited materials, and finds the objects whose mesh, or whose material's family, is no longer the same.
    fn dependants(&mut self, scene: &Scene, changes: &Changes, packing: &mut Packing) -> Vec<u32> {
        let is_drawn = |&slot: &u32| {
            self.meshes.by_slot.get(slot as usize).and_then(Option::as_ref).is_some_and(|mesh| mesh.users > 0)
        };
        let meshes: HashSet<u32> = changes.meshes.iter().copied().filter(is_drawn).collect();
        let mut materials = HashSet::default();
        self.material_in_slot.resize(scene.materials.slot_count(), None);
        for &slot in &changes.materials {
            let now = scene.materials.at(slot as usize).map(|(id, _)| id);
            let Some(id) = std::mem::replace(&mut self.material_in_slot[slot as usize], now) else { continue };
            let Some(used) = self.materials.get(&id) else { continue };
            let key = Member { material: id, block: Block::None }.key(scene, self.is_bindless);
            match used.plain {
                Some(member) if used.block_users == 0 && self.families[member.0].key == key => {
                    self.families.repack_member(member, packing)
                }
                _ => _ = materials.insert(id),
            }
        }
        if meshes.is_empty() && materials.is_empty() {
            return Vec::new();
        }
        let depends = |&slot: &u32| {
            let placed = &self.placed[slot as usize];
            let uses = |(_, object): (_, &Object)| object.materials.iter().any(|id| materials.contains(id));
            !placed.items.is_empty()
                && (meshes.contains(&placed.mesh) || scene.objects.at(slot as usize).is_some_and(uses))
        };
        (0..self.placed.len() as u32).into_par_iter().with_min_len(OBJECTS_PER_TASK).filter(depends).collect()
    }

    /// Returns whether objects that stood still may need other lights now.
    fn update_lights(
        &mut self,
        scene: &Scene,
        changes: &Changes,
        textures_replaced: bool,
        records: &mut Records,
    ) -> bool {
        if !changes.lights && !textures_replaced && self.settings == scene.settings {
            return changes.reflection_probes;
        }
        self.settings = scene.settings.clone();
        let had_local = std::mem::replace(&mut self.lights, Lights::new(scene)).has_local;
        let choose =
            |layer, can_add| self.lights.choose(&Bounds::default(), layer, can_add, scene.settings.color_space);
        let is_same = !had_local
            && !self.lights.has_local
            && self.uniform_choices.iter().all(|(&(layer, can_add), (choice, _))| choose(layer, can_add) == *choice);
        if !is_same {
            self.uniform_choices.drain().for_each(|(_, (_, record))| records.release(record));
        }
        !is_same || changes.reflection_probes
    }

    fn can_add(&self, family: u32) -> bool {
        self.families[family].shader().passes.iter().any(|pass| pass.light_mode == LightMode::ForwardAdd)
    }

    fn world_bounds(scene: &Scene, records: &[UVec4], item: UVec4) -> Bounds {
        Part::read(records, item.y).bounds.transformed(&scene.objects.worlds()[item.x as usize - 1].affine())
    }

    fn is_lit_right(&self, slot: u32, scene: &Scene, records: &[UVec4]) -> bool {
        self.placed[slot as usize].items.iter().all(|&place| {
            let (key, item) =
                (&self.groups.all[place.group as usize].key, records[self.groups.address(place) as usize]);
            let bounds = Self::world_bounds(scene, records, item);
            let choice = self.lights.choose(&bounds, key.layer, self.can_add(key.family), scene.settings.color_space);
            key.lights == choice.signature
                && records[item.w as usize..].starts_with(&choice.record)
                && key.probe == choose_probe(scene, &bounds)
        })
    }

    /// Gives an item its lighting record, and its key the lights and the probe.
    fn light(&mut self, item: &mut UVec4, key: &mut GroupKey, scene: &Scene, records: &mut Records) {
        let (can_add, space) = (self.can_add(key.family), scene.settings.color_space);
        let bounds = |records: &Records| Self::world_bounds(scene, records.quads(), *item);
        key.probe = if scene.reflection_probes.is_empty() { None } else { choose_probe(scene, &bounds(records)) };
        (key.lights, item.w) = if self.lights.has_local {
            let choice = self.lights.choose(&bounds(records), key.layer, can_add, space);
            (choice.signature, records.share(&choice.record))
        } else {
            let (choice, record) = self.uniform_choices.entry((key.layer, can_add)).or_insert_with(|| {
                let choice = self.lights.choose(&Bounds::default(), key.layer, can_add, space);
                let record = records.share(&choice.record);
                (choice, record)
            });
            (choice.signature.clone(), records.share_again(*record))
        };
    }

    /// Moves an object's items to the groups that its new place or lights call for.
    fn regroup(&mut self, slot: u32, scene: &Scene, records: &mut Records) {
        let is_mirrored = scene.objects.worlds()[slot as usize].is_mirrored();
        self.placed[slot as usize].is_mirrored = is_mirrored;
        for ordinal in 0..self.placed[slot as usize].items.len() {
            let place = self.placed[slot as usize].items[ordinal];
            let address = self.groups.address(place);
            let mut key = GroupKey { is_mirrored, ..self.groups.all[place.group as usize].key.clone() };
            let mut item = records.quads()[address as usize];
            let old_lighting = item.w;
            self.light(&mut item, &mut key, scene, records);
            records.release(old_lighting);
            if key == self.groups.all[place.group as usize].key {
                *records.edit(address) = item;
            } else {
                self.remove_item(place, records);
                self.placed[slot as usize].items[ordinal] = self.groups.insert(key, item, records);
            }
        }
    }

    fn add_object(&mut self, slot: u32, packing: &mut Packing) {
        let scene = packing.scene;
        let Some((_, object)) = scene.objects.at(slot as usize).filter(|(_, object)| object.visible) else { return };
        let Some(mesh) = object.mesh.filter(|&mesh| scene.meshes.get(mesh).is_ok()) else { return };
        let is_mirrored = scene.objects.worlds()[slot as usize].is_mirrored();
        self.placed[slot as usize] = Placed { items: SmallVec::new(), mesh: mesh.index() as u32, is_mirrored };
        for (ordinal, &material) in (0..u16::MAX).zip(&object.materials) {
            let Some(resident) = &mut self.meshes.by_slot[mesh.index()] else { return };
            resident.users += 1;
            let (part, coat) =
                (resident.part(ordinal.into()), u32::from(ordinal).saturating_sub(resident.part_count - 1) as u16);
            let used = self.materials.entry(material).or_default();
            let mut join = |block| self.families.join(Member { material, block }, self.is_bindless, packing);
            let (family, member) = if object.properties.is_some() {
                used.block_users += 1;
                join(Block::Object(slot))
            } else {
                used.plain_users += 1;
                *used.plain.get_or_insert_with(|| join(Block::None))
            };
            let items = self.family_items.entry(family).or_default();
            *items += 1;
            let texture_bucket = match *items > ITEMS_WORTH_BUCKETS {
                true => *used.texture_bucket.get_or_insert_with(|| texture_bucket(scene, material)),
                false => 0,
            };
            let mut key = GroupKey {
                family,
                ordinal,
                coat,
                texture_bucket,
                is_mirrored,
                layer: object.layer & 31,
                sorting_order: object.sorting_order,
                casting: object.cast_shadows,
                receives_shadows: object.receive_shadows,
                lights: Signature::default(),
                probe: None,
            };
            let mut item = uvec4(slot + 1, part, member, 0);
            self.light(&mut item, &mut key, scene, packing.records);
            self.placed[slot as usize].items.push(self.groups.insert(key, item, packing.records));
        }
    }

    fn remove_item(&mut self, place: Place, records: &mut Records) -> UVec4 {
        let (item, moved) = self.groups.remove(place, records);
        if let Some((object, old)) = moved {
            self.placed[object as usize - 1]
                .items
                .iter_mut()
                .filter(|known| **known == old)
                .for_each(|known| *known = place);
        }
        item
    }

    fn remove_object(&mut self, slot: u32, packing: &mut Packing) {
        while let Some(place) = self.placed[slot as usize].items.pop() {
            let family = self.groups.all[place.group as usize].key.family;
            let item = self.remove_item(place, packing.records);
            packing.records.release(item.w);
            self.family_items.entry(family).and_modify(|items| *items -= 1);
            if let Some(mesh) = &mut self.meshes.by_slot[self.placed[slot as usize].mesh as usize] {
                mesh.users -= 1;
            }
            let Some(Member { material, block }) = self.families[family].member(item.z) else { continue };
            let (material, is_plain) = (*material, matches!(block, Block::None));
            let used = self.materials.entry(material).or_default();
            *if is_plain { &mut used.plain_users } else { &mut used.block_users } -= 1;
            if !is_plain || used.plain.take_if(|_| used.plain_users == 0).is_some() {
                self.families.leave((family, item.z), packing);
            }
            if used.plain_users + used.block_users == 0 {
                self.materials.remove(&material);
            }
        }
    }
}

fn texture_bucket(scene: &Scene, material: MaterialId) -> u8 {
    let mut values = scene.materials.get(material).into_iter().flat_map(|material| material.properties.values());
    let first = values.find_map(|value| if let Value::Texture(value) = value { value.texture } else { None });
    first.map_or(0, |texture| (texture.index() % TEXTURE_BUCKETS) as u8)
}

/// The most important probe that the box touches; of equals, the smallest.
fn choose_probe(scene: &Scene, bounds: &Bounds) -> Option<Id<ReflectionProbe>> {
    let touches = |probe: &ReflectionProbe| {
        (probe.bounds.center - bounds.center).abs().cmple(probe.bounds.extents + bounds.extents).all()
    };
    let rank = |probe: &ReflectionProbe| {
        (std::cmp::Reverse(probe.importance), probe.bounds.extents.element_product().to_bits())
    };
    scene
        .reflection_probes
        .iter()
        .filter(|(_, probe)| touches(probe))
        .min_by_key(|(_, probe)| rank(probe))
        .map(|(id, _)| id)
}
