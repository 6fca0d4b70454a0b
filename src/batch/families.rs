//! Families: materials that differ only in what their records hold, and so can share every draw.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{Hash, Hasher},
    sync::Arc,
};

use foldhash::HashMap;
use glam::UVec2;
use rayon::prelude::*;

use super::{
    programs::{Compiled, Programs},
    records::Records,
    values::{TextureHandles, Values},
};
use crate::{
    scene::{MaterialId, Properties, Scene, TextureId, Value},
    shader::{
        DefaultTexture, DrawPass, PassAction, ProgramRequest, PropertyKind, RenderState, SamplerSource, Shader,
        TexturePlace, stock,
    },
};

bitflags::bitflags! {
    /// The keywords that the frame sets, under Unity's names.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Keywords: u32 {
        const DIRECTIONAL = 1;
        const DIRECTIONAL_COOKIE = 1 << 1;
        const POINT = 1 << 2;
        const POINT_COOKIE = 1 << 3;
        const SPOT = 1 << 4;
        const LIGHTPROBE_SH = 1 << 5;
        const VERTEXLIGHT_ON = 1 << 6;
        const SHADOWS_SCREEN = 1 << 7;
        const SHADOWS_DEPTH = 1 << 8;
        const SHADOWS_CUBE = 1 << 9;
        const SHADOWS_SOFT = 1 << 10;
        const FOG_LINEAR = 1 << 11;
        const FOG_EXP = 1 << 12;
        const FOG_EXP2 = 1 << 13;
        const UNITY_HDR_ON = 1 << 14;
        /// Ours: it compiles the shadow bias out of a caster that draws the depth texture.
        const SHADEWICK_NO_SHADOW_BIAS = 1 << 15;
        /// No keyword: the draw has no colour target.
        const DEPTH_ONLY = 1 << 16;
        const DEPTH_TEXTURE = Self::SHADOWS_DEPTH.bits() | Self::SHADEWICK_NO_SHADOW_BIAS.bits() | Self::DEPTH_ONLY.bits();
    }
}

/// Compares and hashes by address.
#[derive(Debug)]
pub(crate) struct Same<T: ?Sized>(pub Arc<T>);

impl<T: ?Sized> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: ?Sized> Eq for Same<T> {}

impl<T: ?Sized> Hash for Same<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).cast::<u8>().hash(state);
    }
}

/// Something of a material's that takes a descriptor, so that it cannot vary within a draw.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Resource {
    Texture(Option<TextureId>, DefaultTexture),
    Buffer(Same<[u32]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct FamilyKey {
    pub shader: Same<Shader>,
    keywords: BTreeSet<String>,
    pub queue: i32,
    /// For each pass; `None` if it is disabled.
    pub states: Vec<Option<RenderState>>,
    resources: BTreeMap<String, Resource>,
    is_bindless: bool,
}

/// Values that win over a material's.
#[derive(Clone, Debug)]
pub(super) enum Block {
    None,
    /// Those of the object in this slot.
    Object(u32),
    Own(Properties),
}

/// A material with a block. It has a record for each of its family's programs.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub material: MaterialId,
    pub block: Block,
}

impl Member {
    fn values<'a>(&'a self, scene: &'a Scene) -> Values<'a> {
        let material = scene.materials.get(self.material).ok();
        let block = match &self.block {
            Block::None => None,
            Block::Object(slot) => {
                scene.objects.at(*slot as usize).and_then(|(_, object)| object.properties.as_deref())
            }
            Block::Own(properties) => Some(properties),
        };
        let shader = material.and_then(|material| material.shader.as_ref()).unwrap_or(&stock::ERROR);
        Values { block, material: material.map(|material| &material.properties), shader, scene }
    }

    pub fn key(&self, scene: &Scene, may_be_bindless: bool) -> FamilyKey {
        let (material, values) = (scene.materials.get(self.material).ok(), self.values(scene));
        let shader = material.and_then(|material| material.shader.as_ref()).unwrap_or(&stock::ERROR);
        let is_bindless = may_be_bindless
            && shader
                .passes
                .iter()
                .all(|pass| !matches!(&pass.action, PassAction::Draw(draw) if !draw.source.can_be_bindless()));
        let set = values.material.into_iter().chain(values.block).flat_map(Properties::keys);
        let names = shader.properties.iter().map(|property| &property.name).chain(set);
        let resources = names.filter_map(|name| {
            let resource = match values.own(name) {
                Some(Value::Buffer(words)) => Resource::Buffer(Same(words.clone())),
                _ if is_bindless && shader.property(name).is_some() => return None,
                _ => values.texture(name).map(|(value, default)| Resource::Texture(value.texture, default))?,
            };
            Some((name.clone(), resource))
        });
        let states = shader.passes.iter().map(|pass| {
            let mut disabled = material.iter().flat_map(|material| &material.disabled_passes);
            let is_disabled = disabled.any(|name| name.eq_ignore_ascii_case(&format!("{:?}", pass.light_mode)));
            (!is_disabled).then(|| match &pass.action {
                PassAction::Draw(draw) => draw.state.resolve(|name| values.number(name)),
                PassAction::Grab(_) => RenderState::default(),
            })
        });
        FamilyKey {
            shader: Same(shader.clone()),
            keywords: material.map(|material| material.keywords.clone()).unwrap_or_default(),
            queue: material.and_then(|material| material.queue).unwrap_or(shader.queue),
            states: states.collect(),
            resources: resources.collect(),
            is_bindless,
        }
    }
}

/// A pass to draw a family with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum PassRef {
    Own(usize),
    DepthNormals { is_cutout: bool },
}

#[derive(Clone, Debug)]
pub(super) struct Variant {
    pub compiled: Arc<Compiled>,
    /// The family's resources that the program reads.
    pub resources: Arc<[(String, Resource)]>,
    /// It stands in for a variant that did not compile.
    pub is_error: bool,
    table: usize,
}

/// The address of each member's record for one program.
struct Table {
    compiled: Arc<Compiled>,
    address: u32,
    quads: u32,
}

pub(super) struct Family {
    pub key: FamilyKey,
    pub name: Arc<str>,
    members: Vec<Option<Member>>,
    free_members: Vec<u32>,
    tables: Vec<Table>,
    variants: HashMap<(PassRef, Keywords), Variant>,
}

impl Family {
    pub fn shader(&self) -> &Shader {
        &self.key.shader.0
    }

    pub fn member(&self, index: u32) -> Option<&Member> {
        self.members[index as usize].as_ref()
    }

    /// A variant that [`Families::compile`] has been asked for, and the address of its table.
    pub fn variant(&self, pass: PassRef, keywords: Keywords) -> (&Variant, u32) {
        let variant = &self.variants[&(pass, keywords)];
        (variant, self.tables[variant.table].address)
    }

    /// Whether a caster puts its vertices in the standard place but for the shadow bias. The depth texture's variant,
    /// which differs in that alone, shows it.
    pub fn casts_in_place(&self, pass: PassRef) -> bool {
        let unbiased = self.variants.get(&(pass, Keywords::DEPTH_TEXTURE));
        unbiased.is_some_and(|variant| variant.compiled.program.traits.standard_position)
    }

    fn request(&self, draw: &DrawPass, engine: Keywords, scene: &Scene) -> ProgramRequest {
        let is_enabled = |keyword: &str| match Keywords::from_name(keyword) {
            Some(flag) if engine.difference(Keywords::DEPTH_ONLY).contains(flag) => true,
            _ => self.key.keywords.contains(keyword) || scene.keywords.contains(keyword),
        };
        let textures =
            self.shader().properties.iter().filter(|property| matches!(property.kind, PropertyKind::Texture(..)));
        ProgramRequest {
            keywords: draw.select_keywords(is_enabled),
            color_space: scene.settings.color_space,
            is_depth_only: engine.contains(Keywords::DEPTH_ONLY),
            bindless_textures: textures
                .filter(|_| self.key.is_bindless)
                .map(|property| property.name.clone())
                .collect(),
        }
    }

    /// Writes the records of these members into one table.
    fn pack(&mut self, table: usize, members: impl IntoIterator<Item = u32>, packing: &mut Packing) {
        let Table { compiled, address, quads } = &mut self.tables[table];
        let needed = (self.members.len() as u32).div_ceil(4).next_power_of_two();
        if needed > *quads {
            *address = packing.records.grow(*address, *quads, needed);
            (*quads..needed).for_each(|quad| *packing.records.edit(*address + quad) = glam::UVec4::ZERO);
            *quads = needed;
        }
        let mut record = Vec::new();
        for index in members {
            let new = self.members[index as usize].as_ref().map_or(0, |member| {
                member.values(packing.scene).pack(&compiled.program, packing.screen, packing.textures, &mut record);
                packing.records.share(&record)
            });
            let (quad, word) = (*address + index / 4, index as usize % 4);
            let old = packing.records.quads()[quad as usize][word];
            if old != new {
                packing.records.edit(quad)[word] = new;
            }
            packing.records.release(old);
        }
    }

    fn pack_member(&mut self, index: u32, packing: &mut Packing) {
        (0..self.tables.len()).for_each(|table| self.pack(table, [index], packing));
    }
}

/// What packing a record needs.
pub(super) struct Packing<'a> {
    pub scene: &'a Scene,
    pub screen: UVec2,
    pub textures: &'a dyn TextureHandles,
    pub records: &'a mut Records,
}

/// A family's index and a member's index in it.
pub(super) type MemberRef = (u32, u32);

#[derive(Default)]
pub(super) struct Families {
    families: Vec<Option<Family>>,
    by_key: HashMap<FamilyKey, u32>,
    free: Vec<u32>,
}

impl std::ops::Index<u32> for Families {
    type Output = Family;

    fn index(&self, index: u32) -> &Family {
        self.families[index as usize].as_ref().expect("a family lives as long as its members")
    }
}

impl Families {
    fn get_mut(&mut self, index: u32) -> &mut Family {
        self.families[index as usize].as_mut().expect("a family lives as long as its members")
    }

    pub fn join(&mut self, member: Member, may_be_bindless: bool, packing: &mut Packing) -> MemberRef {
        let index = *self.by_key.entry(member.key(packing.scene, may_be_bindless)).or_insert_with_key(|key| {
            let index = self.free.pop().unwrap_or(self.families.len() as u32);
            self.families.resize_with(self.families.len().max(index as usize + 1), || None);
            self.families[index as usize] = Some(Family {
                key: key.clone(),
                name: key.shader.0.name.as_str().into(),
                members: Vec::new(),
                free_members: Vec::new(),
                tables: Vec::new(),
                variants: HashMap::default(),
            });
            index
        });
        let family = self.get_mut(index);
        let place = family.free_members.pop().unwrap_or_else(|| {
            family.members.push(None);
            family.members.len() as u32 - 1
        });
        family.members[place as usize] = Some(member);
        family.pack_member(place, packing);
        (index, place)
    }

    /// An emptied family stays until [`Self::sweep`], since an edited material often rejoins it.
    pub fn leave(&mut self, (index, place): MemberRef, packing: &mut Packing) {
        let family = self.get_mut(index);
        family.members[place as usize] = None;
        family.free_members.push(place);
        family.pack_member(place, packing);
    }

    pub fn sweep(&mut self, records: &mut Records) {
        for (index, slot) in self.families.iter_mut().enumerate() {
            if let Some(family) = slot.take_if(|family| family.free_members.len() == family.members.len()) {
                family.tables.iter().for_each(|table| records.free(table.address, table.quads));
                self.by_key.remove(&family.key);
                self.free.push(index as u32);
            }
        }
    }

    pub fn repack_member(&mut self, (index, place): MemberRef, packing: &mut Packing) {
        self.get_mut(index).pack_member(place, packing);
    }

    /// Packs again every record of the programs that read a uniform or texture whose name `is_stale`.
    pub fn repack(&mut self, is_stale: impl Fn(&str) -> bool, packing: &mut Packing) {
        for family in self.families.iter_mut().flatten() {
            for table in 0..family.tables.len() {
                let program = &family.tables[table].compiled.program;
                let mut names =
                    program.uniforms.iter().map(|u| &u.name).chain(program.textures.iter().map(|t| &t.name));
                if names.any(|name| is_stale(name)) {
                    family.pack(table, 0..family.members.len() as u32, packing);
                }
            }
        }
    }

    /// Makes sure that these variants exist, compiling the missing ones on all cores.
    pub fn compile(
        &mut self,
        wanted: impl Iterator<Item = (u32, PassRef, Keywords)>,
        programs: &mut Programs,
        packing: &mut Packing,
    ) {
        let mut seen = foldhash::HashSet::default();
        let is_missing = |&(family, pass, keywords): &_| !self[family].variants.contains_key(&(pass, keywords));
        let missing: Vec<_> = wanted.filter(is_missing).filter(|want| seen.insert(*want)).collect();
        if missing.is_empty() {
            return;
        }
        let scene = packing.scene;
        let compile = |family: &Family, shader: &Shader, pass: usize, keywords| match &shader.passes[pass].action {
            PassAction::Draw(draw) => draw.source.program(&family.request(draw, keywords, scene)),
            PassAction::Grab(_) => Err(Vec::new()),
        };
        let results = missing.par_iter().map(|&(family, pass, keywords)| match pass {
            PassRef::Own(pass) => compile(&self[family], self[family].shader(), pass, keywords),
            PassRef::DepthNormals { is_cutout } => {
                compile(&self[family], &stock::DEPTH_NORMALS, is_cutout.into(), keywords)
            }
        });
        for (result, (index, pass, keywords)) in results.collect::<Vec<_>>().into_iter().zip(missing) {
            let family = self.get_mut(index);
            let is_error = result.is_err();
            let program = result.unwrap_or_else(|diagnostics| {
                diagnostics.into_iter().for_each(|diagnostic| programs.report(diagnostic));
                compile(family, &stock::ERROR, 0, keywords).expect("the error shader is precompiled")
            });
            let compiled = programs.identify(program, family.shader());
            let program = &compiled.program;
            let is_read = |name: &String| {
                program.textures.iter().any(|slot| slot.name == *name && matches!(slot.place, TexturePlace::Bound(_)))
                    || program
                        .samplers
                        .iter()
                        .any(|slot| matches!(&slot.source, SamplerSource::Texture(of) if of == name))
                    || program.buffers.iter().any(|slot| slot.name == *name)
            };
            let resources = family.key.resources.iter().filter(|(name, _)| is_read(name));
            let resources = resources.map(|(name, resource)| (name.clone(), resource.clone())).collect();
            let table = family.tables.iter().position(|table| table.compiled.id == compiled.id).unwrap_or_else(|| {
                family.tables.push(Table { compiled: compiled.clone(), address: 0, quads: 0 });
                family.pack(family.tables.len() - 1, 0..family.members.len() as u32, packing);
                family.tables.len() - 1
            });
            family.variants.insert((pass, keywords), Variant { compiled, resources, is_error, table });
        }
    }
}
