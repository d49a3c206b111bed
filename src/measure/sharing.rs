//! Lets two programs that time themselves by the clock share one core, in equal slots.
//!
//! Each then meets the same machine as the other. Its clock runs on while it is stopped.

use std::io;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::os::{self, Pinned};
use super::quiet::Lookout;
use super::tether::{Tether, Tethered};
use super::turns;

/// Runs the program once, to see whether it works on one thread without waiting.
pub(crate) fn can_share(command: &mut Command, limit: Duration) -> bool {
    let judge = |command: &mut Command| -> io::Result<bool> {
        let tether = Tether::new()?;
        let started = Instant::now();
        let mut run = tether.spawn(silent(command))?;
        let exit = os::system()
            .wait(&mut run, limit)?
            .filter(|exit| exit.status.success());
        // A harness has a few short-lived threads and waits of its own.
        Ok(exit.is_some_and(|exit| {
            exit.account.is_some_and(|account| {
                let busy = account.main_thread_time + account.queued;
                account.main_thread_time > account.time.mul_f64(0.85)
                    && busy > (exit.at - started).mul_f64(0.8)
            })
        }))
    };
    os::system().can_slice() && judge(command).unwrap_or(false)
}

/// Returns whether both ended well within the limit. One keeps to its own slots when the other is done.
pub(crate) fn share_core(
    commands: &mut [Command; 2],
    slot: Duration,
    limit: Duration,
) -> io::Result<bool> {
    let (tether, core, started) = (Tether::new()?, Lookout::default().core(), Instant::now());
    let mut runs: [Option<Tethered>; 2] = [None, None];
    let (mut ended, mut given) = ([false; 2], [Duration::ZERO; 2]);
    for side in turns::drawn_order(2).into_iter().cycle() {
        match &runs[side] {
            Some(child) if !ended[side] => os::system().set_stopped(child, false),
            Some(_) => {}
            None => {
                // Only the child stays on that core: from another, our signals are punctual.
                let _pinned = Pinned::to(core.as_slice());
                runs[side] = Some(tether.spawn(silent(&mut commands[side]))?);
            }
        }
        // Sleeps overrun, so each slot makes up for the last ones.
        let (began, due) = (Instant::now(), given[1 - side] + slot / 2);
        thread::sleep(due.saturating_sub(given[side]).max(slot / 4));
        let child = runs[side].as_mut().expect("it has been started");
        match child.try_wait()? {
            Some(status) if !status.success() => break,
            Some(_) => ended[side] = true,
            None => os::system().set_stopped(child, true),
        }
        given[side] += began.elapsed();
        if ended == [true; 2] || started.elapsed() > limit {
            break;
        }
    }
    Ok(ended == [true; 2])
}

fn silent(command: &mut Command) -> &mut Command {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    const LIMIT: Duration = Duration::from_secs(60);

    fn shell(script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        command
    }

    #[test]
    fn both_run_on_one_core_and_a_failure_is_told() {
        let on_one_core = "grep -q '^Cpus_allowed_list:.[0-9]*$' /proc/$$/status";
        let share = |second| {
            share_core(
                &mut [shell(on_one_core), shell(second)],
                Duration::from_millis(1),
                LIMIT,
            )
            .unwrap()
        };
        assert!(share(on_one_core) && !share("exit 1"));
    }

    #[test]
    fn a_program_that_waits_is_not_shared() {
        assert!(!can_share(&mut shell("sleep 2"), LIMIT));
    }
}
