//! What the processor and the operating system are called, and how the machine is set up.
//!
//! On the commonest platform two files say so, which spares each study the compiling of sysinfo.

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub(crate) use from_files::{processor, system};
#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
pub(crate) use from_sysinfo::{processor, system};

/// The level and the bytes of each cache that holds data. Only Linux is asked.
pub(crate) fn data_caches() -> Vec<(u8, u64)> {
    #[cfg(target_os = "linux")]
    return super::linux::data_caches();
    #[cfg(not(target_os = "linux"))]
    Vec::new()
}

/// When Linux gives a program huge pages unasked.
pub(crate) fn huge_pages() -> Option<String> {
    let modes = std::fs::read_to_string("/sys/kernel/mm/transparent_hugepage/enabled").ok()?;
    modes.split(['[', ']']).nth(1).map(String::from)
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod from_files {
    pub(crate) fn processor() -> Option<String> {
        field("/proc/cpuinfo", "model name", ':')
    }

    pub(crate) fn system() -> Option<String> {
        let [name, version] = ["NAME", "VERSION_ID"].map(|key| field("/etc/os-release", key, '='));
        Some(match (name, version) {
            (Some(name), Some(version)) => format!("Linux ({name} {version})"),
            (Some(name), None) => format!("Linux ({name})"),
            (None, _) => "Linux".into(),
        })
    }

    fn field(path: &str, key: &str, separator: char) -> Option<String> {
        let text = std::fs::read_to_string(path).ok()?;
        let mut fields = text.lines().filter_map(|line| line.split_once(separator));
        let (_, value) = fields.find(|(name, _)| name.trim() == key)?;
        Some(value.trim().trim_matches('"').into())
    }

    /// Or results measured by an earlier release would seem to come from another machine.
    #[test]
    fn both_ways_give_the_same_names() {
        assert_eq!(processor(), super::from_sysinfo::processor());
        assert_eq!(system(), super::from_sysinfo::system());
    }
}

#[cfg(any(test, not(all(target_os = "linux", target_arch = "x86_64"))))]
mod from_sysinfo {
    use sysinfo::{CpuRefreshKind, RefreshKind, System};

    pub(crate) fn processor() -> Option<String> {
        let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(wanted);
        Some(system.cpus().first()?.brand().trim().into())
    }

    pub(crate) fn system() -> Option<String> {
        System::long_os_version()
    }
}
