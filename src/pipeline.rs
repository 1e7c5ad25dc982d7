//! Overlaps parallel work with the writing of its results.

use crate::Result;

/// Gives `consume` what `produce` makes of each item, in order, while the thread pool works on the next item.
pub fn pipelined<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    produce: impl Fn(I) -> Result<T> + Sync,
    mut consume: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    if rayon::current_num_threads() == 1 {
        return items.into_iter().try_for_each(|item| consume(produce(item)?));
    }
    let mut ready = None;
    for item in items {
        let mut next = None;
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| next = Some(produce(item)));
            ready.take().map_or(Ok(()), &mut consume)
        })?;
        ready = next.transpose()?;
    }
    ready.map_or(Ok(()), consume)
}
