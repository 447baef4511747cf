//! Many short lists in two allocations.

/// One list for each key from 0 up.
#[derive(Clone, Debug)]
pub struct Lists<T> {
    /// Where each list starts in `items`, and where the last one ends.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Sorts items into lists by their keys, keeping their order. The items are walked twice.
    pub fn group<I: Iterator<Item = (usize, T)>>(keys: usize, items: impl Fn() -> I) -> Self {
        // Counts stand two places up. Summing makes that the starts one place up, and filling moves them home.
        let mut starts = vec![0u32; keys + 2];
        items().for_each(|(key, _)| starts[key + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut sorted = items().next().map_or(Vec::new(), |(_, filler)| vec![filler; starts[keys + 1] as usize]);
        items().for_each(|(key, item)| {
            sorted[starts[key + 1] as usize] = item;
            starts[key + 1] += 1;
        });
        starts.pop();
        Self { starts, items: sorted }
    }

    /// Takes the lists in the order of their keys.
    pub fn from_lists(lists: impl ExactSizeIterator<Item = impl Iterator<Item = T>>) -> Self {
        let (mut starts, mut items) = (Vec::with_capacity(lists.len() + 1), Vec::with_capacity(2 * lists.len()));
        starts.push(0);
        for list in lists {
            items.extend(list);
            starts.push(items.len() as u32);
        }
        Self { starts, items }
    }

    /// The list of `key`; empty for a key beyond the last.
    #[inline]
    pub fn get(&self, key: usize) -> &[T] {
        match self.starts.get(key..key + 2) {
            Some(&[start, end]) => &self.items[start as usize..end as usize],
            _ => &[],
        }
    }
}
