//! Whether a table would fit, asked before it is allocated: a failed allocation aborts.

use std::path::{Path, PathBuf};
use std::{fs, hint::black_box};

/// Small tables aren't worth the system calls.
const ALWAYS_FITS: u64 = 1 << 20;

pub(crate) fn can_hold(bytes: u64) -> bool {
    let read = |path: &Path| fs::read_to_string(path).ok();
    bytes <= ALWAYS_FITS
        || (can_reserve(bytes) && available(&read).is_none_or(|free| bytes <= free))
}

/// Catches a limit on address space, such as `ulimit -v`.
fn can_reserve(bytes: u64) -> bool {
    let mut probe = Vec::<u8>::new();
    let reserved = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    black_box(&probe);
    reserved
}

/// Linux grants more than it has and kills the process later, so ask what is really there.
fn available(read: &impl Fn(&Path) -> Option<String>) -> Option<u64> {
    let meminfo = read(Path::new("/proc/meminfo"))?;
    let machine =
        bytes_in(&meminfo, "MemAvailable:")? + bytes_in(&meminfo, "SwapFree:").unwrap_or(0);
    let groups = read(Path::new("/proc/self/cgroup")).unwrap_or_default();
    let mounts = read(Path::new("/proc/self/mountinfo")).unwrap_or_default();
    let mut room = machine;
    for hierarchy in [VERSION_1, VERSION_2] {
        for folder in hierarchy.folders(&groups, &mounts) {
            room = room.min(hierarchy.room_in(&folder, read).unwrap_or(u64::MAX));
        }
    }
    Some(room)
}

/// How one version of control groups names things.
struct Hierarchy {
    file_system: &'static str,
    /// Empty where one hierarchy serves all controllers.
    controller: &'static str,
    limit: &'static str,
    usage: &'static str,
    /// The keys in `memory.stat` for cached files, which count as used but give way.
    cached: [&'static str; 2],
}

const VERSION_1: Hierarchy = Hierarchy {
    file_system: "cgroup",
    controller: "memory",
    limit: "memory.limit_in_bytes",
    usage: "memory.usage_in_bytes",
    cached: ["total_active_file ", "total_inactive_file "],
};

const VERSION_2: Hierarchy = Hierarchy {
    file_system: "cgroup2",
    controller: "",
    limit: "memory.max",
    usage: "memory.current",
    cached: ["active_file ", "inactive_file "],
};

impl Hierarchy {
    /// The folders of this process's group and of those above it, any of which may set a limit.
    fn folders(&self, groups: &str, mounts: &str) -> Vec<PathBuf> {
        let names_controller = |list: &str| list.split(',').any(|name| name == self.controller);
        let group = groups.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            names_controller(controllers).then_some(Path::new(group))
        });
        let mut folders = Vec::new();
        for mount in mounts.lines() {
            let fields: Vec<&str> = mount.split(' ').collect();
            let [_, _, _, top, folder, .., file_system, _, options] = fields[..] else {
                continue;
            };
            if file_system == self.file_system
                && (self.controller.is_empty() || names_controller(options))
            {
                // A container sees only its own part of the hierarchy.
                let inner = group.and_then(|group| group.strip_prefix(top).ok());
                let above = inner.unwrap_or(Path::new("")).ancestors();
                folders.extend(above.map(|group| Path::new(folder).join(group)));
            }
        }
        folders
    }

    /// What is left of a group's limit, if it has one.
    fn room_in(&self, folder: &Path, read: &impl Fn(&Path) -> Option<String>) -> Option<u64> {
        let number = |file: &str| read(&folder.join(file))?.trim().parse::<u64>().ok();
        let limit = number(self.limit)?;
        let statistics = read(&folder.join("memory.stat")).unwrap_or_default();
        let cached = (self.cached.iter()).filter_map(|key| number_in(&statistics, key));
        let used = number(self.usage).unwrap_or(0).saturating_sub(cached.sum());
        Some(limit.saturating_sub(used))
    }
}

/// A figure from one of `/proc`'s tables, whose lines read `Key: 123 kB`.
fn bytes_in(table: &str, key: &str) -> Option<u64> {
    Some(number_in(table, key)? * 1024)
}

fn number_in(table: &str, key: &str) -> Option<u64> {
    let line = table.lines().find_map(|line| line.strip_prefix(key))?;
    line.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    /// What is available on a machine with 1,024,000 bytes free, and these files.
    fn available(group: &str, mount: &str, files: &[(&str, &str)]) -> u64 {
        let process = [
            ("/proc/meminfo", "MemAvailable: 1000 kB\n"),
            ("/proc/self/cgroup", group),
            ("/proc/self/mountinfo", mount),
        ];
        let read = |path: &Path| {
            let mut all = process.iter().chain(files);
            let (_, text) = all.find(|(name, _)| Path::new(name) == path)?;
            Some(text.to_string())
        };
        super::available(&read).unwrap()
    }

    #[test]
    fn the_tightest_group_above_decides_and_cached_files_give_way() {
        let mount = "30 24 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";
        let files = [
            ("/cg/a/b/memory.max", "max\n"),
            ("/cg/a/memory.max", "5000\n"),
            ("/cg/a/memory.current", "3000\n"),
            ("/cg/a/memory.stat", "active_file 300\ninactive_file 700\n"),
            ("/cg/memory.max", "4000\n"),
        ];
        assert_eq!(available("0::/a/b\n", mount, &files), 3000);
        assert_eq!(available("0::/other\n", mount, &files), 4000);
        assert_eq!(available("0::/a/b\n", mount, &files[..1]), 1_024_000);
    }

    #[test]
    fn version_1_is_seen_from_the_host_and_from_a_container() {
        let group = "5:cpu:/\n4:blkio,memory:/docker/x\n0::/\n";
        for (top, folder) in [("/", "/cg/docker/x"), ("/docker/x", "/cg")] {
            let mount = format!("40 36 0:36 {top} /cg rw - cgroup cgroup rw,blkio,memory\n");
            let limit = format!("{folder}/memory.limit_in_bytes");
            let usage = format!("{folder}/memory.usage_in_bytes");
            let files = [(&*limit, "5000\n"), (&*usage, "1000\n")];
            assert_eq!(available(group, &mount, &files), 4000);
        }
    }
}
