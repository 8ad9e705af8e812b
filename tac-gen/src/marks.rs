//! A set of handles that is emptied in constant time, so that it can serve each of a million variables in turn.

use tac_ir::EntityRef;

pub(crate) struct Marks<K> {
    /// A handle is a member if its stamp is `now`.
    stamps: Vec<u32>,
    now: u32,
    members: Vec<K>,
}

impl<K: EntityRef> Marks<K> {
    /// An empty set, for handles below `size`.
    pub(crate) fn new(size: usize) -> Self {
        Self {
            stamps: vec![0; size],
            now: 1,
            members: Vec::new(),
        }
    }

    /// Leaves only these in the set.
    pub(crate) fn reset(&mut self, members: impl IntoIterator<Item = K>) {
        self.now += 1;
        self.members.clear();
        for key in members {
            self.insert(key);
        }
    }

    /// Adds a handle, and says whether it is new.
    #[inline]
    pub(crate) fn insert(&mut self, key: K) -> bool {
        let is_new = !self.contains(key);
        if is_new {
            self.stamps[key.index()] = self.now;
            self.members.push(key);
        }
        is_new
    }

    #[inline]
    pub(crate) fn contains(&self, key: K) -> bool {
        self.stamps[key.index()] == self.now
    }

    /// The members, oldest first.
    #[inline]
    pub(crate) fn members(&self) -> &[K] {
        &self.members
    }
}
