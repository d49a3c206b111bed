//! A job: processes that Windows ends when our handle to them closes.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;
use std::{io, ptr};

use ntapi::ntpsapi::NtResumeProcess;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, PROCESS_POWER_THROTTLING_CURRENT_VERSION,
    PROCESS_POWER_THROTTLING_EXECUTION_SPEED, PROCESS_POWER_THROTTLING_STATE,
    ProcessPowerThrottling, SetProcessInformation,
};

use crate::os::Account;

pub(in crate::os) struct Group(OwnedHandle);

fn succeeded(outcome: i32) -> io::Result<()> {
    match outcome {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

impl Group {
    pub(in crate::os) fn new() -> io::Result<Self> {
        // SAFETY: both arguments may be null, and nothing else owns the handle that it returns.
        let job = unsafe {
            let job = CreateJobObjectW(ptr::null(), ptr::null());
            succeeded((!job.is_null()).into())?;
            OwnedHandle::from_raw_handle(job)
        };
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let (class, size) = (
            JobObjectExtendedLimitInformation,
            size_of_val(&limits) as u32,
        );
        // SAFETY: the call reads as many bytes as it is told.
        succeeded(unsafe {
            SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
        })?;
        Ok(Self(job))
    }

    pub(in crate::os) fn leader(&self) -> Option<u32> {
        None
    }

    pub(in crate::os) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        // Suspended, it can start nothing before it is in the job. Ctrl-C passes a new group by.
        let flags = CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP;
        let mut child = command.creation_flags(flags).spawn()?;
        let process = child.as_raw_handle();
        // SAFETY: both handles are open.
        let assigned =
            succeeded(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) });
        assigned.inspect_err(|_| _ = child.kill())?;

        // Windows 11 would move it to the efficiency cores once its window is in the background.
        let unthrottled = PROCESS_POWER_THROTTLING_STATE {
            Version: PROCESS_POWER_THROTTLING_CURRENT_VERSION,
            ControlMask: PROCESS_POWER_THROTTLING_EXECUTION_SPEED,
            StateMask: 0,
        };
        let (state, size) = (
            (&raw const unthrottled).cast(),
            size_of_val(&unthrottled) as u32,
        );
        // SAFETY: the handle is open, and the first call reads as many bytes as it is told.
        unsafe {
            SetProcessInformation(process, ProcessPowerThrottling, state, size);
            NtResumeProcess(process.cast());
        }
        Ok(child)
    }

    pub(in crate::os) fn add_descendants(&self, account: &mut Account) {
        let (mut totals, mut limits) = (
            JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default(),
            JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default(),
        );
        // SAFETY: each record is the one of its class.
        unsafe {
            self.read(JobObjectBasicAccountingInformation, &mut totals);
            self.read(JobObjectExtendedLimitInformation, &mut limits);
        }
        if totals.TotalProcesses > 1 {
            let [kernel, user] = [totals.TotalKernelTime, totals.TotalUserTime]
                .map(|steps| Duration::from_nanos(100 * steps as u64));
            account.time = account.time.max(kernel + user);
            account.system_time = kernel;
            // Of the others, Windows keeps only the most memory that one of them had committed.
            account.peak_bytes = account.peak_bytes.max(limits.PeakProcessMemoryUsed as u64);
        }
    }

    /// # Safety
    ///
    /// `T` must be the record of this `class`.
    unsafe fn read<T>(&self, class: JOBOBJECTINFOCLASS, record: &mut T) {
        let (job, record, size) = (
            self.0.as_raw_handle(),
            ptr::from_mut(record),
            size_of::<T>(),
        );
        // SAFETY: the call fills in no more bytes than it is told.
        unsafe {
            QueryInformationJobObject(job, class, record.cast(), size as u32, ptr::null_mut())
        };
    }
}
