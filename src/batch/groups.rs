//! Groups: items that take part in the same draws, kept together in the records.

use foldhash::HashMap;
use glam::{U64Vec2, UVec4};

use super::{lighting::Signature, meshes::Part, records::Records};
use crate::scene::{Id, ReflectionProbe, ShadowCasting};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct GroupKey {
    pub family: u32,
    /// Which of its object's materials the item draws.
    pub ordinal: u16,
    /// How many of them drew the same submesh before it, and so must come first.
    pub coat: u16,
    /// For speed alone: a GPU samples fastest when neighbouring triangles share their bindless textures.
    pub texture_bucket: u8,
    pub is_mirrored: bool,
    pub layer: u8,
    pub sorting_order: i16,
    pub casting: ShadowCasting,
    pub receives_shadows: bool,
    pub lights: Signature,
    pub probe: Option<Id<ReflectionProbe>>,
}

pub(super) struct Group {
    pub key: GroupKey,
    pub address: u32,
    pub count: u32,
    capacity: u32,
    /// The clusters and triangles of all its items.
    pub size: U64Vec2,
}

/// Where an item is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub group: u32,
    pub index: u32,
}

#[derive(Default)]
pub(super) struct Groups {
    /// Empty ones are spare.
    pub all: Vec<Group>,
    by_key: HashMap<GroupKey, u32>,
    spare: Vec<u32>,
    /// Neighbouring objects mostly join the same group, which saves a look-up.
    last_joined: u32,
}

impl Groups {
    pub fn address(&self, place: Place) -> u32 {
        self.all[place.group as usize].address + place.index
    }

    pub fn insert(&mut self, key: GroupKey, item: UVec4, records: &mut Records) -> Place {
        if !self.all.get(self.last_joined as usize).is_some_and(|group| group.count > 0 && group.key == key) {
            self.last_joined = *self.by_key.entry(key).or_insert_with_key(|key| {
                let group = Group { key: key.clone(), address: 0, count: 0, capacity: 0, size: U64Vec2::ZERO };
                let index = self.spare.pop().unwrap_or(self.all.len() as u32);
                match self.all.get_mut(index as usize) {
                    Some(spare) => *spare = group,
                    None => self.all.push(group),
                }
                index
            });
        }
        let group = &mut self.all[self.last_joined as usize];
        if group.count == group.capacity {
            let capacity = (group.capacity * 2).max(1);
            group.address = records.grow(group.address, group.capacity, capacity);
            group.capacity = capacity;
        }
        *records.edit(group.address + group.count) = item;
        group.size += Part::read(records.quads(), item.y).size();
        group.count += 1;
        Place { group: self.last_joined, index: group.count - 1 }
    }

    /// Fills the gap with the group's last item. Returns the removed item, and the object and old place of the moved one.
    pub fn remove(&mut self, place: Place, records: &mut Records) -> (UVec4, Option<(u32, Place)>) {
        let group = &mut self.all[place.group as usize];
        group.count -= 1;
        let [removed, last] = [place.index, group.count].map(|index| records.quads()[(group.address + index) as usize]);
        group.size -= Part::read(records.quads(), removed.y).size();
        if group.count == 0 {
            records.free(group.address, group.capacity);
            self.by_key.remove(&group.key);
            self.spare.push(place.group);
        }
        let moved = (place.index != group.count).then(|| {
            *records.edit(group.address + place.index) = last;
            (last.x, Place { index: group.count, ..place })
        });
        (removed, moved)
    }
}
