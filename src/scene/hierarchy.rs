//! Which object is under which. A scene with no parents pays nothing for it.

#[derive(Clone, Copy, Debug, Default)]
struct Links {
    parent: Option<u32>,
    first_child: Option<u32>,
    previous: Option<u32>,
    next: Option<u32>,
}

/// Parents and children by slot. Every change takes constant time.
#[derive(Clone, Debug, Default)]
pub(super) struct Hierarchy {
    links: Vec<Links>,
}

impl Hierarchy {
    fn links(&self, slot: u32) -> Links {
        self.links.get(slot as usize).copied().unwrap_or_default()
    }

    pub fn parent(&self, slot: u32) -> Option<u32> {
        self.links(slot).parent
    }

    pub fn ancestors(&self, slot: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(self.parent(slot), |&above| self.parent(above))
    }

    pub fn children(&self, slot: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(self.links(slot).first_child, |&child| self.links(child).next)
    }

    /// The slots that have a parent.
    pub fn all_children(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.links.len() as u32).filter(|&slot| self.parent(slot).is_some())
    }

    pub fn set_parent(&mut self, slot: u32, parent: Option<u32>) {
        let old = self.links(slot);
        if let Some(old_parent) = old.parent {
            match old.previous {
                Some(previous) => self.links[previous as usize].next = old.next,
                None => self.links[old_parent as usize].first_child = old.next,
            }
            old.next.inspect(|&next| self.links[next as usize].previous = old.previous);
            self.links[slot as usize] = Links { first_child: old.first_child, ..Links::default() };
        }
        if let Some(above) = parent {
            self.links.resize(self.links.len().max(slot.max(above) as usize + 1), Links::default());
            let next = self.links[above as usize].first_child.replace(slot);
            next.inspect(|&next| self.links[next as usize].previous = Some(slot));
            self.links[slot as usize] = Links { parent, next, previous: None, first_child: old.first_child };
        }
    }
}
