//! A list for each key, stored one after the other: the successors of each block, say, or the uses of each value.

use std::marker::PhantomData;
use std::ops::Index;

use tac_ir::EntityRef;

/// A list for each key, all in one allocation.
#[derive(Clone, Debug)]
pub struct Lists<K, T> {
    /// Where each key's list starts in `items`, and at last where they all end.
    starts: Vec<u32>,
    items: Vec<T>,
    key: PhantomData<K>,
}

impl<K: EntityRef, T: Copy> Lists<K, T> {
    /// Groups items by their keys, of which there are `keys`. Each list keeps the order of its items.
    pub fn new(keys: usize, pairs: impl Iterator<Item = (K, T)> + Clone) -> Self {
        // A counting sort. The count of key `k` goes to `starts[k + 2]`, so that after the sums `starts[k + 1]` is where
        // its list starts. Filling the list moves that on to its end, which is the start of the next.
        let mut starts = vec![0u32; keys + 2];
        for (key, _) in pairs.clone() {
            starts[key.index() + 2] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut items = match pairs.clone().next() {
            Some((_, filler)) => vec![filler; total as usize],
            None => Vec::new(),
        };
        for (key, item) in pairs {
            let next = &mut starts[key.index() + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        starts.pop();
        Self {
            starts,
            items,
            key: PhantomData,
        }
    }

    /// How many items there are in all the lists.
    pub fn total(&self) -> usize {
        self.items.len()
    }
}

impl<K: EntityRef, T> Index<K> for Lists<K, T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: K) -> &[T] {
        &self.items[self.starts[key.index()] as usize..self.starts[key.index() + 1] as usize]
    }
}
