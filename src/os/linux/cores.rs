//! What Linux says of the processor's cores and caches.

use std::fs;
use std::path::Path;

pub(super) const DEVICES: &str = "/sys/devices";

/// Cores of one kind differ by a few percent in their top speed, and two kinds by a quarter or more.
const SAME_KIND: f64 = 0.85;

/// Those of `cores` that are of the fastest kind among them.
pub(super) fn fastest(mut cores: Vec<usize>, devices: &Path) -> Vec<usize> {
    let read = |name: &str| fs::read_to_string(devices.join(name)).ok();
    // Intel lists its performance cores.
    if let Some(list) = read("cpu_core/cpus")
        && cores.iter().any(|&core| is_listed(core, &list))
    {
        cores.retain(|&core| is_listed(core, &list));
    }
    // Arm states each core's capacity. AMD's compact cores show only in their frequency.
    for file in ["cpu_capacity", "cpufreq/cpuinfo_max_freq"] {
        let speed = |core: &usize| -> Option<f64> {
            let text = read(&format!("system/cpu/cpu{core}/{file}"))?;
            text.trim().parse().ok()
        };
        if let Some(speeds) = cores.iter().map(speed).collect::<Option<Vec<_>>>() {
            let least = SAME_KIND * speeds.iter().copied().fold(0.0, f64::max);
            let fast = (cores.iter().zip(speeds)).filter(|&(_, speed)| speed >= least);
            cores = fast.map(|(&core, _)| core).collect();
        }
    }
    cores
}

/// Reads a list such as `0-7,16`.
fn is_listed(core: usize, list: &str) -> bool {
    list.trim().split(',').any(|range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let ends = first.parse::<usize>().ok().zip(last.parse().ok());
        ends.is_some_and(|(first, last)| (first..=last).contains(&core))
    })
}

/// The level and the bytes of each of a core's caches that holds data.
pub(super) fn data_caches(core: usize, devices: &Path) -> Vec<(u8, u64)> {
    let cache = |index| {
        let folder = devices.join(format!("system/cpu/cpu{core}/cache/index{index}"));
        let fact = |name| fs::read_to_string(folder.join(name)).ok();
        let kibibytes: u64 = fact("size")?.trim().strip_suffix('K')?.parse().ok()?;
        let level = fact("level")?.trim().parse().ok()?;
        (fact("type")?.trim() != "Instruction").then_some((level, kibibytes << 10))
    };
    (0..8).filter_map(cache).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The fastest of `cores` on a machine that has these files, with a value for each core.
    fn fastest_on(cores: &[usize], intel: Option<&str>, files: &[(&str, [u32; 4])]) -> Vec<usize> {
        let devices = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let path = devices.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        };
        if let Some(list) = intel {
            write("cpu_core/cpus", list);
        }
        for (file, values) in files {
            for (core, value) in values.iter().enumerate() {
                write(&format!("system/cpu/cpu{core}/{file}"), &value.to_string());
            }
        }
        fastest(cores.to_vec(), devices.path())
    }

    const ALL: &[usize] = &[0, 1, 2, 3];
    const FREQUENCY: &str = "cpufreq/cpuinfo_max_freq";

    #[test]
    fn only_the_fastest_kind_of_core_is_chosen() {
        let close = (FREQUENCY, [4700, 4700, 4400, 4700]);
        assert_eq!(fastest_on(ALL, Some("0-1,3"), &[close]), [0, 1, 3]);
        let arm = ("cpu_capacity", [414, 414, 1024, 1002]);
        assert_eq!(fastest_on(ALL, None, &[arm, close]), [2, 3]);
        let amd = [
            ("cpu_capacity", [1024; 4]),
            (FREQUENCY, [5100, 3300, 5100, 3300]),
        ];
        assert_eq!(fastest_on(ALL, None, &amd), [0, 2]);
    }

    #[test]
    fn cores_of_one_kind_are_all_kept() {
        assert_eq!(fastest_on(ALL, None, &[]), ALL);
        let favoured = (FREQUENCY, [5800, 5500, 5500, 5200]);
        assert_eq!(fastest_on(ALL, None, &[favoured]), ALL);
    }

    #[test]
    fn a_run_that_is_confined_to_slow_cores_stays_on_them() {
        let speeds = (FREQUENCY, [5000, 5000, 3000, 3000]);
        assert_eq!(fastest_on(&[2, 3], Some("0-1"), &[speeds]), [2, 3]);
    }
}
