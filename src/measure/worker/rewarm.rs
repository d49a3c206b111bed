//! Fetches back, with untimed calls, what a rival's turn pushed out of the caches.

/// A first call that takes this many times the recent samples' has lost its data.
const COLD: f64 = 1.15;
/// One recovery that failed mustn't make a cold call look usual.
const RECENT: usize = 3;

/// Makes one call, or `calls_if_cold` in all if that was slow. They go on though they get no faster,
/// since a cache may keep a line only once it has been asked for several times. `call` returns its
/// time, and `samples` has that of a call in each sample so far.
pub(super) fn rewarm(mut call: impl FnMut() -> f64, calls_if_cold: u32, samples: &[f64]) {
    let usual = samples.iter().rev().take(RECENT).copied().reduce(f64::min);
    let first = call();
    if usual.is_none_or(|usual| first > usual * COLD) {
        (1..calls_if_cold).for_each(|_| _ = call());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn calls(time: f64, samples: &[f64]) -> usize {
        let mut made = 0;
        let call = || {
            made += 1;
            time
        };
        rewarm(call, 8, samples);
        made
    }

    #[test]
    fn calls_go_on_after_a_slow_one_or_where_nothing_is_known() {
        assert_eq!(
            [calls(11.0, &[10.0]), calls(15.0, &[10.0]), calls(11.0, &[])],
            [1, 8, 8]
        );
    }

    #[test]
    fn a_cold_sample_doesnt_end_the_warming_but_a_slow_spell_does() {
        assert_eq!(calls(40.0, &[10.0, 40.0]), 8);
        assert_eq!(calls(40.0, &[10.0, 40.0, 40.0, 40.0]), 1);
    }
}
