//! Arithmetic on ranges of positions, and on sorted lists of them.

use std::ops::Range;

/// The part of `run` inside `span`.
#[inline]
pub(crate) fn clipped(run: &Range<usize>, span: &Range<usize>) -> Range<usize> {
    run.start.max(span.start)..run.end.min(span.end)
}

/// Where the windows of `width` that lie inside `span` start.
#[inline]
pub(crate) fn window_starts(span: &Range<usize>, width: usize) -> Range<usize> {
    span.start..(span.end + 1).saturating_sub(width)
}

/// `span` cut into consecutive pieces of at most `size`.
pub(crate) fn pieces(span: Range<usize>, size: usize) -> impl DoubleEndedIterator<Item = Range<usize>> + Clone {
    span.clone().step_by(size).map(move |start| start..span.end.min(start + size))
}

/// As `partition_point`, for a point near the start. It reads memory in order, where a search would wait for each item.
#[inline]
pub(crate) fn count_leading<T>(items: &[T], holds: impl Fn(&T) -> bool) -> usize {
    const STRIDE: usize = 24;
    let passed = STRIDE * items.chunks_exact(STRIDE).take_while(|chunk| holds(&chunk[STRIDE - 1])).count();
    passed + items[passed..].iter().take(STRIDE).filter(|item| holds(item)).count()
}

/// Those of the sorted `runs` that overlap `span`, whole.
pub(crate) fn overlapping(runs: &[Range<usize>], span: Range<usize>) -> &[Range<usize>] {
    if span.is_empty() {
        return &[];
    }
    let rest = &runs[runs.partition_point(|run| run.end <= span.start)..];
    &rest[..rest.partition_point(|run| run.start < span.end)]
}

/// What is left of the sorted `spans` outside the sorted `holes`.
pub(super) fn without(spans: impl Iterator<Item = Range<usize>>, mut holes: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut left = Vec::with_capacity(spans.size_hint().0);
    for Range { mut start, end } in spans {
        while let Some(hole) = holes.first().filter(|hole| hole.start < end) {
            if start < hole.start {
                left.push(start..hole.start);
            }
            start = start.max(hole.end);
            if hole.end > end {
                // The hole reaches into the next span too.
                break;
            }
            holes = &holes[1..];
        }
        if start < end {
            left.push(start..end);
        }
    }
    left
}
