//! A table of 16-bit values, each compared with a bar:
//! sixteen at a time where the processor has AVX2.

/// The instructions that [`Lanes::count_below`] uses here.
pub(crate) fn instruction_set() -> &'static str {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        return "AVX2";
    }
    "portable"
}

const ROW: usize = 64;

/// Four vectors, aligned so that none straddles a cache line.
#[repr(align(64))]
struct Row([i16; ROW]);

pub(super) struct Lanes {
    /// Padded with `i16::MAX`, which is below no bar.
    rows: Vec<Row>,
    len: u16,
}

impl Lanes {
    /// Takes fewer than 2^16 values, so a count fits a lane.
    pub(super) fn new(values: impl Iterator<Item = i16>) -> Self {
        let (mut rows, mut len) = (Vec::new(), 0);
        for value in values {
            let at = usize::from(len);
            if at % ROW == 0 {
                rows.push(Row([i16::MAX; ROW]));
            }
            rows[at / ROW].0[at % ROW] = value;
            len += 1;
        }
        Self { rows, len }
    }

    pub(super) fn len(&self) -> u64 {
        self.len.into()
    }

    pub(super) fn count_below(&self, bar: i16) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the function's one requirement is AVX2,
            // which this processor has just reported.
            return unsafe { self.count_below_avx2(bar) };
        }
        self.count_below_portable(bar)
    }

    pub(super) fn count_below_portable(&self, bar: i16) -> u64 {
        let mut counts = [0u16; ROW];
        for Row(values) in &self.rows {
            for (count, &value) in counts.iter_mut().zip(values) {
                *count += u16::from(value < bar);
            }
        }
        counts.iter().sum::<u16>().into()
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn count_below_avx2(&self, bar: i16) -> u64 {
        use std::arch::x86_64::*;

        let bar = _mm256_set1_epi16(bar);
        // Four counters, so no subtraction waits for another.
        let mut counts = [_mm256_setzero_si256(); 4];
        for Row(values) in &self.rows {
            let vectors: [__m256i; 4] = bytemuck::cast(*values);
            for (count, vector) in counts.iter_mut().zip(vectors) {
                // A lane that is below the bar becomes -1.
                let below = _mm256_cmpgt_epi16(bar, vector);
                *count = _mm256_sub_epi16(*count, below);
            }
        }
        let counts: [u16; ROW] = bytemuck::cast(counts);
        counts.iter().sum::<u16>().into()
    }
}
