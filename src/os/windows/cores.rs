//! The cores of the whole process, since a child inherits those and not its thread's.

use windows_sys::Win32::System::SystemInformation::{
    GetSystemCpuSetInformation, SYSTEM_CPU_SET_INFORMATION,
};
use windows_sys::Win32::System::Threading::{
    GetActiveProcessorGroupCount, GetProcessAffinityMask, SetProcessAffinityMask,
};

use super::this_process;

/// A mask has a bit for each core of one group.
const MOST: usize = usize::BITS as usize;

/// None on a machine with several groups of cores, where no mask could undo the pinning.
pub(super) fn allowed() -> Vec<usize> {
    let (mut mask, mut of_machine) = (0, 0);
    // SAFETY: the call fills in the two numbers.
    unsafe {
        if GetActiveProcessorGroupCount() == 1 {
            GetProcessAffinityMask(this_process(), &mut mask, &mut of_machine);
        }
    }
    Vec::from_iter((0..MOST).filter(|core| mask >> core & 1 == 1))
}

pub(super) fn pin(cores: &[usize]) {
    let mask = cores.iter().fold(0, |mask, core| mask | 1 << core);
    // SAFETY: the call takes only numbers.
    unsafe { SetProcessAffinityMask(this_process(), mask) };
}

/// Those of `cores` that are of the fastest kind among them.
pub(super) fn fastest(mut cores: Vec<usize>) -> Vec<usize> {
    let mut records = [SYSTEM_CPU_SET_INFORMATION::default(); MOST];
    let (room, mut used) = (size_of_val(&records) as u32, 0);
    // SAFETY: the call fills in no more bytes than it is told.
    unsafe { GetSystemCpuSetInformation(records.as_mut_ptr(), room, &mut used, this_process(), 0) };
    // A higher class is faster. A record that wasn't filled in has no size.
    let class = |&core: &usize| {
        let filled =
            (records.iter()).take_while(|record| record.Size as usize == size_of_val(*record));
        // SAFETY: the union has one member.
        let mut sets = filled.map(|record| unsafe { record.Anonymous.CpuSet });
        let set = sets.find(|set| usize::from(set.LogicalProcessorIndex) == core)?;
        Some(set.EfficiencyClass)
    };
    let best = cores.iter().filter_map(class).max();
    cores.retain(|core| class(core) == best);
    cores
}
