//! The names and bounds of records.

use std::ops::Range;

use crate::Result;
use crate::memory::fallibly;

#[derive(Debug)]
pub(super) struct Records {
    /// Each record's start, then the last one's end.
    bounds: Vec<usize>,
    /// All names, end to end.
    names: String,
    name_bounds: Vec<usize>,
    /// Only some records have one. They are in order.
    descriptions: Vec<Description>,
}

/// What follows the name in a header.
#[derive(Debug)]
struct Description {
    record: usize,
    text: Box<str>,
}

impl Records {
    pub fn new() -> Self {
        Self { bounds: Vec::new(), names: String::new(), name_bounds: vec![0], descriptions: Vec::new() }
    }

    pub fn push(&mut self, name: &str, start: usize) -> Result<()> {
        fallibly(|| self.bounds.try_reserve(2))?;
        fallibly(|| self.name_bounds.try_reserve(1))?;
        fallibly(|| self.names.try_reserve(name.len()))?;
        self.bounds.push(start);
        self.names.push_str(name);
        self.name_bounds.push(self.names.len());
        Ok(())
    }

    /// Gives the last record a description.
    pub fn describe(&mut self, text: &str) -> Result<()> {
        fallibly(|| self.descriptions.try_reserve(1))?;
        self.descriptions.push(Description { record: self.count() - 1, text: text.into() });
        Ok(())
    }

    /// Ends the last record and makes names unique. Returns the new names of those that had to change.
    pub fn finish(&mut self, end: usize) -> Result<Vec<String>> {
        let renamed = crate::text::tell_apart((0..self.count()).map(|record| self.name(record)));
        if !renamed.is_empty() {
            let mut unique = Self::new();
            let mut changes = renamed.iter().peekable();
            for record in 0..self.count() {
                let name = match changes.next_if(|(changed, _)| *changed == record) {
                    Some((_, new_name)) => new_name,
                    None => self.name(record),
                };
                unique.push(name, self.bounds[record])?;
            }
            self.names = unique.names;
            self.name_bounds = unique.name_bounds;
        }
        self.bounds.push(end);
        Ok(renamed.into_iter().map(|(_, new_name)| new_name).collect())
    }

    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        self.bounds.windows(2).map(|pair| pair[0]..pair[1])
    }

    pub fn count(&self) -> usize {
        self.name_bounds.len() - 1
    }

    #[inline]
    pub fn span(&self, record: usize) -> Range<usize> {
        self.bounds[record]..self.bounds[record + 1]
    }

    #[inline]
    pub fn at(&self, position: usize) -> usize {
        self.bounds.partition_point(|&start| start <= position).min(self.count()).saturating_sub(1)
    }

    #[inline]
    pub fn at_or_after(&self, from: usize, position: usize) -> usize {
        from + super::count_leading(&self.bounds[from + 1..], |&end| end <= position)
    }

    #[inline]
    pub fn name(&self, record: usize) -> &str {
        &self.names[self.name_bounds[record]..self.name_bounds[record + 1]]
    }

    /// Empty if the record has none.
    pub fn description(&self, record: usize) -> &str {
        let found = self.descriptions.binary_search_by_key(&record, |description| description.record);
        found.map_or("", |index| &self.descriptions[index].text)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.bounds[..])
            + self.names.len()
            + size_of_val(&self.name_bounds[..])
            + self
                .descriptions
                .iter()
                .map(|description| size_of::<Description>() + description.text.len())
                .sum::<usize>()
    }
}
