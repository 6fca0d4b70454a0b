//! Puts groups, and where it shows their items, in drawing order.

use foldhash::HashMap;
use glam::uvec4;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{Plan, Purpose, Segment, Step, Viewpoint, draws::Draw};
use crate::{
    batch::{
        Batcher, EngineMesh, Keywords, LightIndex, Part, TextureHandles,
        families::{Block, Member, Packing, PassRef},
        groups::Group,
        retained::OBJECTS_PER_TASK,
    },
    scene::{MaterialId, Properties, Scene},
    shader::{LightMode, PassAction, queue},
};

/// How a group's place among its queue's is found; each kind is drawn before the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ordering {
    /// Its order cannot show.
    Free,
    /// It has one pass, so its items follow each other just as they would in any order that Unity might choose.
    Whole,
    ByDistance,
}

enum Action<'a> {
    Draw { setup: usize, table: u32 },
    Grab(&'a Option<String>),
}

struct Entry<'a> {
    /// Whether it is transparent, its sorting order and its queue.
    rank: (bool, i16, i32, Ordering),
    group: &'a Group,
    actions: SmallVec<[Action<'a>; 4]>,
}

impl Entry<'_> {
    fn counts_objects(&self, action: usize) -> bool {
        self.group.key.ordinal == 0
            && self.actions.iter().position(|action| matches!(action, Action::Draw { .. })) == Some(action)
    }
}

impl Batcher {
    /// The draws of the opaque half, and those of the transparent half. Only [`Purpose::Color`] has a second half.
    pub fn plan(
        &mut self,
        scene: &Scene,
        textures: &dyn TextureHandles,
        purpose: Purpose,
        view: &Viewpoint,
    ) -> [Plan; 2] {
        let living = self.groups.all.iter().filter(|group| group.count > 0);
        let wanted: Vec<_> = living
            .map(|group| (group, self.draws(&group.key, purpose, view)))
            .filter(|(_, draws)| !draws.is_empty())
            .collect();
        let variants: Vec<_> = wanted
            .iter()
            .flat_map(|(group, draws)| draws.iter().map(|draw| (group.key.family, draw)))
            .filter(|(family, draw)| draw.grab(&self.families[*family]).is_none())
            .map(|(family, draw)| (family, draw.pass, draw.keywords))
            .collect();
        let packing = &mut Packing { scene, screen: self.screen, textures, records: &mut self.records };
        self.families.compile(variants.into_iter(), &mut self.programs, packing);

        let mut plans = [Plan::default(), Plan::default()];
        let mut setups = HashMap::default();
        let mut entries = Vec::with_capacity(wanted.len());
        for (group, draws) in wanted {
            let family = &self.families[group.key.family];
            let is_transparent = purpose == Purpose::Color && family.key.queue > queue::LAST_OPAQUE;
            let ordering = match &draws[..] {
                _ if is_transparent => Ordering::ByDistance,
                all if purpose != Purpose::Color || all.iter().all(|draw| draw.is_order_free(family)) => Ordering::Free,
                [only] if only.grab(family).is_none() => Ordering::Whole,
                _ => Ordering::ByDistance,
            };
            let plan = &mut plans[usize::from(is_transparent)];
            let actions = draws.iter().map(|draw| {
                draw.grab(family).map(Action::Grab).unwrap_or_else(|| {
                    let (setup, table) = self.setup(family, draw, Some(&group.key), purpose);
                    let setup = *setups.entry((is_transparent, setup.identity())).or_insert_with(|| {
                        plan.setups.push(setup);
                        plan.setups.len() - 1
                    });
                    Action::Draw { setup, table }
                })
            });
            // Depth alone is the same in any order, so casters merge across queues.
            let (order, queue) =
                if purpose == Purpose::Color { (group.key.sorting_order, family.key.queue) } else { (0, 0) };
            entries.push(Entry { rank: (is_transparent, order, queue, ordering), group, actions: actions.collect() });
        }
        entries.sort_by_key(|entry| entry.rank);
        for equals in entries.chunk_by(|a, b| a.rank == b.rank) {
            let (is_transparent, .., ordering) = equals[0].rank;
            let plan = &mut plans[usize::from(is_transparent)];
            match ordering {
                Ordering::Free | Ordering::Whole => by_pass(equals, plan),
                Ordering::ByDistance => self.by_distance(equals, scene, view, is_transparent, plan),
            }
        }
        plans
    }

    /// Draws each visible item with all its passes: opaque ones front to back, transparent ones back to front.
    fn by_distance(&self, entries: &[Entry], scene: &Scene, view: &Viewpoint, is_transparent: bool, plan: &mut Plan) {
        let (records, worlds) = (self.records.quads(), scene.objects.worlds());
        // The key is distance, object and material, so that ties fall alike in every frame.
        let mut visible: Vec<(u64, u16, u32, u32)> = Vec::new();
        for (index, Entry { group, .. }) in (0..).zip(entries) {
            let addresses = (group.address..group.address + group.count).into_par_iter().with_min_len(OBJECTS_PER_TASK);
            visible.par_extend(addresses.filter_map(|address| {
                let item = records[address as usize];
                let bounds = Part::read(records, item.y).bounds.transformed(&worlds[item.x as usize - 1].affine());
                let offset = bounds.center - view.position;
                let distance = view.sort_axis.map_or(offset.length(), |axis| axis.dot(offset));
                let bits = if is_transparent { -distance } else { distance }.to_bits();
                let rising = if bits >> 31 == 1 { !bits } else { bits | 1 << 31 };
                let key = u64::from(rising) << 32 | u64::from(item.x);
                view.frustum.touches(&bounds).then_some((key, group.key.ordinal, index, address))
            }));
        }
        visible.par_sort_unstable_by_key(|&(key, ordinal, ..)| (key, ordinal));
        for (.., index, address) in visible {
            let entry = &entries[index as usize];
            let size = Part::read(records, records[address as usize].y).size();
            for (number, action) in entry.actions.iter().enumerate() {
                match *action {
                    Action::Draw { setup, table } => {
                        let (first, counts_objects) = (plan.listed.len() as u32, entry.counts_objects(number));
                        plan.listed.push(address);
                        plan.draw(setup, Segment { first, count: 1, is_listed: true, table, size, counts_objects });
                    }
                    // A named picture is taken once a frame.
                    Action::Grab(name)
                        if name.is_some()
                            && plan.steps.iter().any(|step| matches!(step, Step::Grab(taken) if taken == name)) => {}
                    Action::Grab(name) => plan.steps.push(Step::Grab(name.clone())),
                }
            }
        }
    }

    /// Draws the renderer's own geometry with a material: one pass, or else every pass.
    ///
    /// Its textures are bound for each draw, so that the frame can supply them.
    pub fn plan_own(&mut self, scene: &Scene, textures: &dyn TextureHandles, own: OwnDraw) -> Plan {
        let packing = &mut Packing { scene, screen: self.screen, textures, records: &mut self.records };
        let member = Member { material: own.material, block: Block::Own(own.values) };
        let key = member.key(scene, false);
        let passes = key.shader.0.passes.iter().enumerate().filter(|(index, pass)| {
            let is_chosen = own.pass.map_or(pass.light_mode != LightMode::ShadowCaster, |chosen| chosen == *index);
            is_chosen && matches!(pass.action, PassAction::Draw(_))
        });
        let draw = |(index, _)| Draw {
            pass: PassRef::Own(index),
            keywords: own.keywords,
            light: own.light,
            light_rank: 0,
            mode: LightMode::Always,
        };
        let draws: Vec<_> = passes.map(draw).collect();
        let mesh = if own.mesh == EngineMesh::SkySphere && draws.len() == 6 { EngineMesh::SkyBox } else { own.mesh };
        let mut items = Vec::new();
        for number in 0..draws.len() {
            let (family, index) = self.families.join(member.clone(), false, packing);
            let part = self.meshes.engine_part(mesh, number, packing.records);
            let item = packing.records.add(&[uvec4(0, part, index, 0)]);
            self.borrowed.push(((family, index), item));
            items.push((family, item, Part::read(packing.records.quads(), part).size()));
        }
        let variants = draws.iter().zip(&items).map(|(draw, &(family, ..))| (family, draw.pass, draw.keywords));
        self.families.compile(variants, &mut self.programs, packing);
        let mut plan = Plan::default();
        for (number, (draw, (family, item, size))) in draws.iter().zip(items).enumerate() {
            let (setup, table) = self.setup(&self.families[family], draw, None, Purpose::Color);
            plan.setups.push(setup);
            plan.listed.push(item);
            plan.draw(
                number,
                Segment { first: number as u32, count: 1, is_listed: true, table, size, counts_objects: false },
            );
        }
        plan
    }
}

/// The skybox, or one step of an image effect.
pub(crate) struct OwnDraw {
    pub material: MaterialId,
    pub values: Properties,
    pub pass: Option<usize>,
    pub mesh: EngineMesh,
    pub light: LightIndex,
    pub keywords: Keywords,
}

/// Draws every group's first pass, then every second pass, and so on, with equal setups together.
fn by_pass(entries: &[Entry], plan: &mut Plan) {
    let mut draws = Vec::new();
    for entry in entries {
        for (number, action) in entry.actions.iter().enumerate() {
            let Action::Draw { setup, table } = *action else { continue };
            let Group { address: first, count, size, .. } = *entry.group;
            let segment =
                Segment { first, count, is_listed: false, table, size, counts_objects: entry.counts_objects(number) };
            draws.push(((entry.group.key.coat, number, setup), segment));
        }
    }
    draws.sort_by_key(|&(order, _)| order);
    draws.into_iter().for_each(|((.., setup), segment)| plan.draw(setup, segment));
}
