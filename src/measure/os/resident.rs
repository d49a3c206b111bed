//! Reads another process's data, for the sake of the caches alone.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

/// About what the last level of a cache holds. Of a larger block, nothing tells which part was there.
const MOST_BYTES: u64 = 32 << 20;
/// A last-level cache may keep a line only once it has been asked for several times. Fewer
/// passes leave a call slower than if it had never stopped, and more leave it faster.
const MOST_PASSES: u64 = 3;
/// In all the passes. More data than a shared cache would have kept gets fewer of them.
const MOST_REPEATED_BYTES: u64 = 24 << 20;

pub(super) fn read_through(process: u32) -> io::Result<()> {
    let memory = File::open(format!("/proc/{process}/mem"))?;
    let stretches = stretches(process)?;
    let bytes: u64 = stretches.iter().map(|each| each.end - each.start).sum();
    let passes = (MOST_REPEATED_BYTES / bytes.max(1)).clamp(1, MOST_PASSES);
    let mut buffer = [0; 16 << 10];
    for stretch in (0..passes).flat_map(|_| &stretches) {
        for start in stretch.clone().step_by(buffer.len()) {
            let length = buffer.len().min((stretch.end - start) as usize);
            memory.read_at(&mut buffer[..length], start)?;
        }
    }
    Ok(())
}

/// The addresses to read, in order. Reading a page that isn't in memory would map it, and so change
/// the page faults that the process is charged for.
fn stretches(process: u32) -> io::Result<Vec<Range<u64>>> {
    let maps = fs::read(format!("/proc/{process}/maps"))?;
    let page_map = File::open(format!("/proc/{process}/pagemap"))?;
    // SAFETY: the call takes a number.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as u64;
    let mut stretches: Vec<Range<u64>> = Vec::new();
    for block in blocks(&String::from_utf8_lossy(&maps)) {
        let mut entries = vec![0; ((block.end - block.start) / page * 8) as usize];
        page_map.read_exact_at(&mut entries, block.start / page * 8)?;
        for (entry, start) in entries
            .as_chunks()
            .0
            .iter()
            .zip(block.step_by(page as usize))
        {
            let is_present = u64::from_ne_bytes(*entry) >> 63 == 1;
            match stretches.last_mut() {
                _ if !is_present => {}
                Some(last) if last.end == start => last.end += page,
                _ => stretches.push(start..start + page),
            }
        }
    }
    Ok(stretches)
}

/// As many of the process's own writable mappings as fit. The smallest, whose every line is the
/// likeliest to be needed, are chosen first and read last.
fn blocks(maps: &str) -> Vec<Range<u64>> {
    let block = |line: &str| {
        let (addresses, rest) = line.split_once(' ')?;
        let (start, end) = addresses.split_once('-')?;
        let [start, end] = [start, end].map(|hex| u64::from_str_radix(hex, 16).ok());
        // Reading a device can have effects.
        (rest.starts_with("rw-p") && !rest.contains(" /dev/")).then_some(start?..end?)
    };
    let mut blocks: Vec<Range<u64>> = maps.lines().filter_map(block).collect();
    blocks.sort_unstable_by_key(|block| Reverse(block.end - block.start));
    let mut bytes = 0;
    let too_large = blocks.iter().rposition(|block| {
        bytes += block.end - block.start;
        bytes > MOST_BYTES
    });
    blocks.split_off(too_large.map_or(0, |at| at + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_private_blocks_are_chosen_and_come_last() {
        let maps = "\
1000-3000 r-xp 00000000 fe:00 1 /bin/program
3000-4000 rw-p 00002000 fe:00 1 /bin/program
10000-20000 rw-p 00000000 00:00 0 [heap]
30000-31000 rw-s 00000000 00:01 2 /shared
40000-41000 rw-p 00000000 00:05 3 /dev/card
10000000-11800000 rw-p 00000000 00:00 0
20000000-21000000 rw-p 00000000 00:00 0
";
        let expected = [0x2000_0000..0x2100_0000, 0x10000..0x20000, 0x3000..0x4000];
        assert_eq!(blocks(maps), expected);
    }

    #[test]
    fn a_childs_pages_are_read_and_none_is_added() {
        use std::io::Read;
        use std::process::{Command, Stdio};

        let mut shell = Command::new("sh");
        shell.args(["-c", "echo; read line"]);
        let mut child = (shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()).unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let state = || fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        while !state().contains(") S ") {}
        let before = stretches(child.id()).unwrap();
        read_through(child.id()).unwrap();
        assert!(!before.is_empty());
        assert_eq!(stretches(child.id()).unwrap(), before);
        child.wait().unwrap();
    }
}
