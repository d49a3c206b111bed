//! Chooses the few instructions that do most of a call's work.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use super::disassembly::{self, Instruction};
use super::lines;
use super::profile::Profile;
use crate::error::Result;
use crate::results::counts::HotInstruction;

/// About as many as are read at a glance.
const MOST: usize = 24;
/// A loop may be a little longer, if that shows it whole.
const LONGEST_LOOP: usize = 32;
/// A loop's rarer paths are left out: those taken less than once in this many turns.
const RARE: u64 = 10;
/// The share of all instructions at which enough is shown, and below which a piece isn't worth it.
const ENOUGH: f64 = 0.9;
const TRIFLE: f64 = 0.02;

/// The hottest loops and blocks, in the program's order.
pub(super) fn instructions(profile: &Profile) -> Result<Vec<HotInstruction>> {
    let (mut binaries, mut all) = (Vec::new(), Vec::new());
    let fewest = fewest_times(profile);
    for (path, executed) in &profile.objects {
        // Valgrind also names code that has no file.
        if Path::new(path).is_file() {
            all.extend(disassembly::decode(path, binaries.len(), executed, fewest)?);
            binaries.push(path);
        }
    }
    let chosen = choose(&all, profile.totals.instructions);
    let shown: Vec<&Instruction> = chosen.into_iter().map(|at| &all[at]).collect();
    let mut hot = listed(&shown, profile.totals.instructions);
    let mut rows = hot.iter_mut();
    for run in shown.chunk_by(|a, b| a.object == b.object) {
        let addresses: Vec<u64> = run.iter().map(|instruction| instruction.address).collect();
        for (line, row) in lines::at(binaries[run[0].object], &addresses)?
            .into_iter()
            .zip(&mut rows)
        {
            row.line = line.or(row.line.take());
        }
    }
    Ok(hot)
}

/// An instruction that ran less often is on the common path of no piece that could be shown.
fn fewest_times(profile: &Profile) -> u64 {
    let executed = profile.objects.values().flat_map(|object| object.values());
    let most = executed.map(|each| each.times).max().unwrap_or(0);
    let trifling = profile.totals.instructions as f64 * TRIFLE / LONGEST_LOOP as f64;
    most.min(trifling as u64) / RARE
}

/// Positions in `all`, which is in the program's order.
pub(super) fn choose(all: &[Instruction], total: u64) -> BTreeSet<usize> {
    let weight = |piece: &[usize]| piece.iter().map(|&at| all[at].times).sum::<u64>();
    let share = |piece: &[usize]| weight(piece) as f64 / total as f64;
    let mut pieces = [loops(all), blocks(all)].concat();
    pieces.sort_by_cached_key(|piece| Reverse(weight(piece)));
    let (mut chosen, mut covered) = (BTreeSet::new(), 0.0);
    for mut piece in pieces {
        piece.retain(|at| !chosen.contains(at));
        if chosen.is_empty() && piece.len() > LONGEST_LOOP {
            // The ends of a long block only save and restore registers.
            piece.drain(..(piece.len() - MOST) / 2);
            piece.truncate(MOST);
        }
        let is_worth_it = chosen.len() + piece.len() <= MOST && share(&piece) >= TRIFLE;
        if chosen.is_empty() || is_worth_it && covered < ENOUGH {
            covered += share(&piece);
            chosen.extend(piece);
        }
    }
    chosen
}

/// The common path of each short loop.
fn loops(all: &[Instruction]) -> Vec<Vec<usize>> {
    let mut loops = Vec::new();
    for (end, jump) in all.iter().enumerate() {
        let place = |instruction: &Instruction| (instruction.object, Some(instruction.address));
        let Ok(start) = all[..end].binary_search_by_key(&(jump.object, jump.target), place) else {
            continue;
        };
        let turns = all[start..=end].iter().map(|inner| inner.times).max();
        let is_common = |at: &usize| Some(all[*at].times.saturating_mul(RARE)) >= turns;
        let path: Vec<usize> = (start..=end).filter(is_common).collect();
        if path.len() <= LONGEST_LOOP && is_common(&start) && is_common(&end) {
            loops.push(path);
        }
    }
    // A way out of a loop may jump backwards too. What it spans holds only the start of that loop.
    let ends = Vec::from_iter(loops.iter().map(|path| (path[0], path[path.len() - 1])));
    loops.retain(|path| {
        let (start, end) = (path[0], path[path.len() - 1]);
        !(ends.iter()).any(|other| start < other.0 && other.0 <= end && end < other.1)
    });
    loops
}

/// The runs of neighbours that were executed equally often.
fn blocks(all: &[Instruction]) -> Vec<Vec<usize>> {
    let positions = Vec::from_iter(0..all.len());
    let runs = positions.chunk_by(|&a, &b| all[b].follows(&all[a]) && all[a].times == all[b].times);
    runs.map(<[usize]>::to_vec).collect()
}

/// The instructions as they are stored, with labels in place of addresses.
pub(super) fn listed(shown: &[&Instruction], total: u64) -> Vec<HotInstruction> {
    let is_target = |of: &Instruction, jump: &Instruction| {
        of.object == jump.object && Some(of.address) == jump.target
    };
    let mut targets = shown.to_vec();
    targets.retain(|instruction| shown.iter().any(|jump| is_target(instruction, jump)));
    let label = |position: usize| format!("L{}", position + 1);
    let mut hot = Vec::new();
    for (at, &instruction) in shown.iter().enumerate() {
        let mut text = instruction.text.clone();
        if instruction.target.is_some() {
            let position = targets
                .iter()
                .position(|target| is_target(target, instruction));
            text = format!("{text} {}", position.map_or("elsewhere".into(), label));
        }
        if let Some(position) = targets.iter().position(|&target| target == instruction) {
            text = format!("{}: {text}", label(position));
        }
        hot.push(HotInstruction {
            text,
            share: crate::text::units::round(instruction.times as f64 / total as f64, 3),
            line: instruction
                .function
                .as_ref()
                .map(|name| format!("in {name}")),
            after_gap: at > 0 && !instruction.follows(shown[at - 1]),
        });
    }
    hot
}
