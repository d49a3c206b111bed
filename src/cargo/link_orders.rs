//! Links programs anew for each round, with their functions in another order.
//!
//! Where a loop happens to lie changes its speed, and any edit moves it. With a new order in each
//! round, that is noise which the interval covers, and no longer a bias.

use std::path::{Path, PathBuf};
use std::{env, thread};

use super::functions::{self, Function};
use super::invocation::Invocation;
use super::linker::{self, Linker};
use crate::error::{Error, Result};

pub(crate) struct LinkOrders {
    /// A program's functions are listed only where another build of it must get a like order.
    programs: Vec<(Linker, Vec<Function>)>,
}

impl LinkOrders {
    /// For the study that is running. The error is the reason why it has only one order.
    pub(crate) fn of_this_program() -> std::result::Result<Self, String> {
        require_linux()?;
        let cargo = Invocation::of_this_process().ok_or("`cargo bench` didn't start it")?;
        let program = env::current_exe().map_err(|cause| cause.to_string())?;
        Self::of_program(&cargo, &program)
    }

    /// For a program that `cargo` has built.
    pub(super) fn of_program(
        cargo: &Invocation,
        program: &Path,
    ) -> std::result::Result<Self, String> {
        require_linux()?;
        Self::tried(linker::learn(cargo, &[program])?)
    }

    /// Builds of one bench target get orders in which their unchanged functions lie alike.
    /// The error is the reason why some target has only one order.
    #[cfg(feature = "notebook")]
    pub(crate) fn of(targets: &[&super::BenchTarget]) -> std::result::Result<Self, String> {
        require_linux()?;
        let mut linkers = Vec::new();
        // One cargo command for each build, which compiles its targets side by side.
        for target in targets {
            let of_build = targets.iter().filter(|other| other.cargo == target.cargo);
            let mut programs = Vec::from_iter(of_build.map(|other| &*other.program));
            programs.sort_by_key(|&program| (program != target.program, program));
            programs.dedup();
            linkers.push(linker::learn(&target.cargo, &programs)?.swap_remove(0));
        }
        let mut orders = Self::tried(linkers)?;

        // The program as it was built may have been stripped of its symbols.
        let copies = orders.programs.iter().map(|(linker, _)| linker.copy());
        let listed: Vec<_> =
            (copies.map(|copy| functions::of(&copy))).collect::<std::result::Result<_, _>>()?;
        for (index, target) in targets.iter().enumerate() {
            let builds = (targets.iter().zip(&listed))
                .filter(|(other, _)| {
                    (&other.package, &other.name) == (&target.package, &target.name)
                })
                .map(|(_, functions)| &functions[..]);
            orders.programs[index].1 = functions::compared(&listed[index], builds);
        }
        Ok(orders)
    }

    /// Links each program once, since only lld can shuffle.
    fn tried(linkers: Vec<Linker>) -> std::result::Result<Self, String> {
        let programs = Vec::from_iter(linkers.into_iter().map(|linker| (linker, Vec::new())));
        let orders = Self { programs };
        orders.link().map(|()| orders)
    }

    /// A program for each target, in a new order. They replace those of the last draw.
    pub(crate) fn draw(&mut self) -> Result<Vec<PathBuf>> {
        self.link().map_err(Error::input)?;
        Ok(Vec::from_iter(
            self.programs.iter().map(|(linker, _)| linker.copy()),
        ))
    }

    fn link(&self) -> std::result::Result<(), String> {
        // lld reads 0 as any.
        let seed = fastrand::u32(1..=i32::MAX as u32);
        let cores = thread::available_parallelism().map_or(1, usize::from);
        self.programs.chunks(cores).try_for_each(|programs| {
            thread::scope(|scope| {
                let links = Vec::from_iter(programs.iter().map(|(linker, functions)| {
                    scope.spawn(move || linker.link(&functions::draw(functions, seed), seed))
                }));
                (links.into_iter()).try_for_each(|link| link.join().expect("linking doesn't panic"))
            })
        })
    }
}

fn require_linux() -> std::result::Result<(), String> {
    if crate::os::HAS_LINK_ORDERS {
        Ok(())
    } else {
        Err("link orders need Linux".into())
    }
}
