//! Rivals' samples that were taken lap by lap.

use super::estimate::median;

/// More passes change next to nothing.
const PASSES: usize = 3;

/// Each rival's median sample, once whatever slowed a whole lap is divided out: Tukey's median polish,
/// on the logarithms. Every rival has a positive sample for each lap. For two rivals, the quotient
/// of the results is the median of the laps' ratios.
pub(crate) fn lap_medians(samples: &[&[f64]]) -> Vec<f64> {
    let logs: Vec<Vec<f64>> = samples
        .iter()
        .map(|own| own.iter().map(|sample| sample.ln()).collect())
        .collect();
    let mut laps = vec![0.0; logs.first().map_or(0, Vec::len)];
    let levels = |laps: &[f64]| -> Vec<f64> {
        let level = |own: &Vec<f64>| {
            median(&Vec::from_iter(
                own.iter().zip(laps).map(|(log, lap)| log - lap),
            ))
        };
        logs.iter().map(level).collect()
    };
    for _ in 0..PASSES {
        let levels = levels(&laps);
        for (index, lap) in laps.iter_mut().enumerate() {
            *lap = median(&Vec::from_iter(
                logs.iter()
                    .zip(&levels)
                    .map(|(own, level)| own[index] - level),
            ));
        }
    }
    let usual_lap = median(&laps);
    levels(&laps)
        .into_iter()
        .map(|level| (level + usual_lap).exp())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::lap_medians;

    #[test]
    fn a_change_of_speed_in_the_middle_lap_moves_no_ratio() {
        // The plain medians are 100 and 220.
        let [first, second] = lap_medians(&[
            &[100.0, 100.0, 100.0, 200.0, 200.0],
            &[110.0, 110.0, 220.0, 220.0, 220.0],
        ])[..] else {
            panic!("two rivals give two times");
        };
        assert!((second / first - 1.1).abs() < 1e-9, "{first} {second}");
        assert!((100.0..200.0).contains(&first), "{first}");
    }

    #[test]
    fn a_lone_rival_keeps_its_median() {
        assert!((lap_medians(&[&[3.0, 90.0, 5.0]])[0] - 5.0).abs() < 1e-9);
    }
}
