//! Generational handles, and the storage behind them.

use std::{
    fmt,
    hash::{Hash, Hasher},
    marker::PhantomData,
    num::NonZeroU32,
    sync::atomic::{AtomicU32, Ordering},
};

use crate::{Error, Result};

/// Names one thing in one scene. It goes stale when the thing is removed.
pub struct Id<T> {
    slot: u32,
    generation: NonZeroU32,
    kind: PhantomData<fn() -> T>,
}

impl<T> Id<T> {
    /// A small number that no other living thing of this kind in the scene has. It is reused after a removal.
    pub fn index(self) -> usize {
        self.slot as usize
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.slot, self.generation) == (other.slot, other.generation)
    }
}

impl<T> Eq for Id<T> {}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.slot, self.generation).hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.slot)
    }
}

/// A set of slots, in the order in which they were first marked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    slots: Vec<u32>,
    is_marked: Vec<bool>,
}

impl Marks {
    pub fn mark(&mut self, slot: usize) {
        if slot >= self.is_marked.len() {
            self.is_marked.resize(slot + 1, false);
        }
        if !std::mem::replace(&mut self.is_marked[slot], true) {
            self.slots.push(slot as u32);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> + '_ {
        self.slots.iter().copied()
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.is_marked.get(slot) == Some(&true)
    }

    pub fn take(&mut self) -> Vec<u32> {
        self.slots.iter().for_each(|&slot| self.is_marked[slot as usize] = false);
        std::mem::take(&mut self.slots)
    }
}

/// A scene's things of one kind. It notes which of them change, so that a frame uploads only those.
#[derive(Clone, Debug)]
pub struct Pool<T> {
    entries: Vec<Option<(NonZeroU32, T)>>,
    free: Vec<u32>,
    changed: Marks,
    noun: &'static str,
}

impl<T> Pool<T> {
    pub(super) fn new(noun: &'static str) -> Self {
        Self { entries: Vec::new(), free: Vec::new(), changed: Marks::default(), noun }
    }

    /// Adds a thing.
    pub fn add(&mut self, value: T) -> Id<T> {
        // One counter for the process, so that another scene's handles are stale here too.
        static GENERATION: AtomicU32 = AtomicU32::new(1);
        let generation = NonZeroU32::new(GENERATION.fetch_add(1, Ordering::Relaxed)).unwrap_or(NonZeroU32::MAX);
        let slot = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() as u32 - 1
        });
        self.entries[slot as usize] = Some((generation, value));
        self.changed.mark(slot as usize);
        Id { slot, generation, kind: PhantomData }
    }

    /// Removes a thing and returns it. Whatever still refers to it is drawn as if it referred to nothing.
    pub fn remove(&mut self, id: Id<T>) -> Result<T> {
        self.get_mut(id)?;
        self.free.push(id.slot);
        self.entries[id.index()].take().map(|(_, value)| value).ok_or(Error::StaleHandle(self.noun))
    }

    /// Reads a thing.
    pub fn get(&self, id: Id<T>) -> Result<&T> {
        match self.entries.get(id.index()) {
            Some(Some((generation, value))) if *generation == id.generation => Ok(value),
            _ => Err(Error::StaleHandle(self.noun)),
        }
    }

    /// Borrows a thing to change it; the next frame reads it afresh.
    pub fn get_mut(&mut self, id: Id<T>) -> Result<&mut T> {
        match self.entries.get_mut(id.index()) {
            Some(Some((generation, value))) if *generation == id.generation => {
                self.changed.mark(id.index());
                Ok(value)
            }
            _ => Err(Error::StaleHandle(self.noun)),
        }
    }

    /// Every thing, by index.
    pub fn iter(&self) -> impl Iterator<Item = (Id<T>, &T)> {
        (0..self.entries.len()).filter_map(|slot| self.at(slot))
    }

    /// How many things there are.
    pub fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn at(&self, slot: usize) -> Option<(Id<T>, &T)> {
        let (generation, value) = self.entries.get(slot)?.as_ref()?;
        Some((Id { slot: slot as u32, generation: *generation, kind: PhantomData }, value))
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.entries.len()
    }

    /// The slots changed since the last call, or every slot.
    pub(super) fn take_changed(&mut self, everything: bool) -> Vec<u32> {
        let changed = self.changed.take();
        if everything { (0..self.entries.len() as u32).collect() } else { changed }
    }
}
