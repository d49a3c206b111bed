//! Compares every bar with every value, a byte to a
//! lane: 32 at a time where the processor has AVX2.

/// Four vectors of bars, which stay in registers.
pub(super) const ROW: usize = 128;
pub(super) type Row = [i8; ROW];

/// The pairs of value and bar with the value below.
/// Takes at most 255 values, so a count fits a lane.
pub(super) fn count_below(values: &[i8], rows: &[Row]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the function's one requirement is AVX2,
        // which this processor has just reported.
        return unsafe { count_below_avx2(values, rows) };
    }
    count_below_portable(values, rows)
}

#[cfg(target_arch = "x86_64")]
// ANCHOR: avx2
#[target_feature(enable = "avx2")]
fn count_below_avx2(values: &[i8], rows: &[Row]) -> u64 {
    use std::arch::x86_64::*;

    let zero = _mm256_setzero_si256();
    let mut sums = zero;
    for &row in rows {
        let bars: [__m256i; 4] = bytemuck::cast(row);
        let mut counts = [zero; 4];
        for &value in values {
            let value = _mm256_set1_epi8(value);
            for (count, bar) in counts.iter_mut().zip(bars) {
                // A lane that is below its bar becomes -1.
                let below = _mm256_cmpgt_epi8(bar, value);
                *count = _mm256_sub_epi8(*count, below);
            }
        }
        for count in counts {
            let by_eights = _mm256_sad_epu8(count, zero);
            sums = _mm256_add_epi64(sums, by_eights);
        }
    }
    bytemuck::cast::<_, [u64; 4]>(sums).iter().sum()
}
// ANCHOR_END: avx2

pub(super) fn count_below_portable(values: &[i8], rows: &[Row]) -> u64 {
    let mut sum = 0;
    for bars in rows.as_flattened().as_chunks::<64>().0 {
        let mut counts = [0u8; 64];
        for &value in values {
            for (count, &bar) in counts.iter_mut().zip(bars) {
                *count += u8::from(value < bar);
            }
        }
        sum += u64::from(counts.map(u16::from).iter().sum::<u16>());
    }
    sum
}
