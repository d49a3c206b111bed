//! Fetches back, with untimed calls, what a rival's turn pushed out of the caches.

/// A first call that takes this many times the recent samples' has lost its data.
const COLD: f64 = 1.15;
/// One recovery that failed mustn't make a cold call look usual.
const RECENT: usize = 3;
/// A last-level cache may keep a line only once it has been asked for several times.
const MOST_CALLS: usize = 12;

/// Makes one call, and if that was slow, more for as long as they get faster. `call` returns its
/// time, and `samples` has that of a call in each sample so far.
pub(super) fn rewarm(mut call: impl FnMut() -> f64, samples: &[f64]) {
    let usual = samples.iter().rev().take(RECENT).copied().reduce(f64::min);
    let first = call();
    if usual.is_some_and(|usual| first <= usual * COLD) {
        return;
    }
    // Against the last but one, so that noise in a single call doesn't end a slow recovery.
    let mut earlier = [first, call()];
    for _ in earlier.len()..MOST_CALLS {
        let time = call();
        if time >= earlier[0] {
            return;
        }
        earlier = [earlier[1], time];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn calls(times: impl IntoIterator<Item = f64>, samples: &[f64]) -> usize {
        let (mut times, mut made) = (times.into_iter(), 0);
        rewarm(|| times.next().inspect(|_| made += 1).unwrap(), samples);
        made
    }

    #[test]
    fn calls_go_on_only_while_they_recover() {
        assert_eq!(calls([11.0], &[10.0]), 1);
        assert_eq!(
            calls([66.0, 39.0, 40.0, 13.0, 10.0, 10.0, 10.0], &[10.0]),
            7
        );
        // The machine has slowed down, or nothing is known yet.
        assert_eq!(calls([15.0; 3], &[10.0]), 3);
        assert_eq!(calls([15.0; 3], &[]), 3);
        assert_eq!(calls((1..99).rev().map(f64::from), &[]), MOST_CALLS);
    }

    #[test]
    fn a_cold_sample_doesnt_end_the_warming_but_a_slow_spell_does() {
        assert_eq!(calls([40.0, 20.0, 10.0, 10.0, 10.0], &[10.0, 40.0]), 5);
        assert_eq!(calls([40.0], &[10.0, 40.0, 40.0, 40.0]), 1);
    }
}
