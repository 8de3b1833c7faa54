//! A lazy sort, for trying candidates in order when the first usually succeeds.

use arrayvec::ArrayVec;

/// This is enough for every seat. If there are more candidates, the most costly are dropped.
const MAX_CANDIDATES: usize = 256;

/// Yields the candidates in order of cost. It allocates nothing, and sorts only as far as it is read.
pub(crate) fn cheapest_first<T>(candidates: impl Iterator<Item = (f32, T)>) -> impl Iterator<Item = T> {
    let by_cost = |a: &(usize, &(f32, T)), b: &(usize, &(f32, T))| a.1.0.total_cmp(&b.1.0);
    let mut left = ArrayVec::<(f32, T), MAX_CANDIDATES>::new();
    for candidate in candidates {
        if let Err(over) = left.try_push(candidate)
            && let Some((worst, _)) = left.iter().enumerate().max_by(by_cost)
        {
            let candidate = over.element();
            if candidate.0 < left[worst].0 {
                left[worst] = candidate;
            }
        }
    }
    std::iter::from_fn(move || {
        let (best, _) = left.iter().enumerate().min_by(by_cost)?;
        Some(left.swap_remove(best).1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cheapest_come_in_order_however_many_there_are() {
        let candidates = (0..1000).map(|index| index * 7 % 1000).map(|cost| (cost as f32, cost));
        assert!(cheapest_first(candidates).eq(0..MAX_CANDIDATES));
    }
}
