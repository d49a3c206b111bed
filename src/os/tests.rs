//! What every system must do. Each test starts copies of this test program, which play a part.

use std::hint::black_box;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use super::memory::Baseline;
use super::{Pinned, Tether, start_of_ancestor, system, take_standard_streams};

const PART: &str = "BENCHBOOK_TEST_PART";
const AMPLE: Duration = Duration::from_secs(120);
const MEGABYTE: usize = 1 << 20;

/// A copy of this program that runs the calling test again, in this part.
fn playing(part: &str) -> Command {
    let mut copy = Command::new(env::current_exe().unwrap());
    copy.args(["--exact", thread::current().name().unwrap(), "--nocapture"]);
    copy.env(PART, part);
    copy
}

fn part() -> String {
    env::var(PART).unwrap_or_default()
}

fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{text}");
    text
}

fn await_ready(child: &mut Child) -> BufReader<ChildStdout> {
    let mut output = BufReader::new(child.stdout.take().unwrap());
    assert!(
        (&mut output)
            .lines()
            .any(|line| line.unwrap().ends_with("ready"))
    );
    output
}

/// The pipe closes only when all that inherited it have ended.
fn assert_closes(mut output: impl Read + Send + 'static) {
    let (sender, closed) = mpsc::channel();
    thread::spawn(move || sender.send(io::copy(&mut output, &mut io::sink()).is_ok()));
    assert_eq!(closed.recv_timeout(AMPLE / 2), Ok(true));
}

fn touch(megabytes: usize) -> Vec<u8> {
    black_box(vec![1; megabytes * MEGABYTE])
}

/// Plays the parts of a benchmark that hangs, and of its own child.
fn hang() {
    match &*part() {
        "child" => _ = playing("grandchild").status(),
        _ => {
            println!("ready");
            thread::sleep(AMPLE);
        }
    }
}

#[test]
fn dropping_a_tether_ends_a_program_and_all_that_it_started() {
    if !part().is_empty() {
        return hang();
    }
    let mut tether = Tether::new().unwrap();
    let mut child = tether
        .spawn(playing("child").stdout(Stdio::piped()))
        .unwrap();
    let output = await_ready(&mut child);
    let patience = Duration::from_millis(20);
    assert!(system().wait(&mut child, patience).unwrap().is_none());
    drop(tether);
    assert_closes(output);
    child.wait().unwrap();
}

#[test]
fn nothing_outlives_a_holder_of_a_tether_that_is_killed() {
    match &*part() {
        "" => {
            let mut holder = playing("holder").stdout(Stdio::piped()).spawn().unwrap();
            let output = await_ready(&mut holder);
            holder.kill().unwrap();
            holder.wait().unwrap();
            assert_closes(output);
        }
        "holder" => {
            let mut tether = Tether::new().unwrap();
            _ = tether.spawn(&mut playing("child")).unwrap().wait();
        }
        _ => hang(),
    }
}

#[test]
fn a_stopped_program_goes_on_only_once_it_is_continued() {
    if !part().is_empty() {
        println!("ready");
        io::stdin().read_line(&mut String::new()).unwrap();
        std::process::exit(7);
    }
    let mut tether = Tether::new().unwrap();
    let mut command = playing("child");
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = tether.spawn(&mut command).unwrap();
    let _output = await_ready(&mut child);
    system().set_stopped(&child, true);
    // Stopping reaches each thread only a moment later.
    let moment = Duration::from_millis(500);
    assert!(system().wait(&mut child, moment).unwrap().is_none());
    drop(child.stdin.take());
    assert!(system().wait(&mut child, moment).unwrap().is_none());
    system().set_stopped(&child, false);
    let exit = system().wait(&mut child, AMPLE).unwrap().unwrap();
    assert_eq!(exit.status.code(), Some(7));
}

#[test]
fn a_calls_peak_memory_shows_below_an_earlier_peak() {
    if part().is_empty() {
        return drop(succeeds(&mut playing("child")));
    }
    let baseline = Baseline::now();
    drop(touch(120));
    let input = touch(10);
    let footprint = baseline.footprint_of(|| drop(touch(40))).unwrap();
    let [before, rise] = [footprint.before, footprint.rise].map(|bytes| bytes as usize / MEGABYTE);
    assert!(
        (8..=12).contains(&before) && (38..=42).contains(&rise),
        "{before}, {rise}"
    );
    drop(input);
}

#[test]
fn a_child_starts_on_the_core_that_we_are_pinned_to() {
    match &*part() {
        "" => drop(succeeds(&mut playing("parent"))),
        "parent" => {
            let (all, core) = (system().cores(), system().fastest_cores().pop());
            assert_eq!(core.is_none(), all.is_empty());
            let pinned = Pinned::to(core);
            let printed = succeeds(&mut playing("child"));
            assert!(
                printed.contains(&format!("on {:?}", Vec::from_iter(core))),
                "{printed}"
            );
            drop(pinned);
            assert_eq!(system().cores(), all);
        }
        _ => println!("on {:?}", system().cores()),
    }
}

#[test]
fn a_process_tells_how_it_was_started() {
    let folder = tempfile::tempdir().unwrap();
    if part().is_empty() {
        let mut child = playing("a=b c");
        return drop(succeeds(
            child.args(["--skip", "two words"]).current_dir(&folder),
        ));
    }
    let canonical = |path| dunce::canonicalize(path).unwrap();
    let start = start_of_ancestor(&canonical(env::current_exe().unwrap())).unwrap();
    assert_eq!(start.arguments, Vec::from_iter(env::args().skip(1)));
    assert_eq!(
        canonical(start.folder),
        canonical(env::current_dir().unwrap())
    );
    assert!(start.variables.contains(&(PART.into(), "a=b c".into())));
    assert_eq!(start_of_ancestor(folder.path()), None);
}

#[test]
fn printing_cannot_reach_the_streams_that_were_taken() {
    if part().is_empty() {
        let printed = succeeds(&mut playing("child"));
        return assert!(
            printed.contains("a reply") && !printed.contains("noise"),
            "{printed}"
        );
    }
    let (_, mut output) = take_standard_streams().unwrap();
    println!("noise");
    output.write_all(b"a reply").unwrap();
}
