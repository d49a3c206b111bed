//! A built program that holds benchmarks, in its present link order.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

#[cfg(feature = "notebook")]
use crate::cargo::BenchTarget;
use crate::cargo::LinkOrders;
use crate::error::{Error, Result};
use crate::os;

type Launch = dyn Fn(&Path) -> Command;

/// Its clones share their link order.
#[derive(Clone)]
pub(crate) struct Executable {
    program: PathBuf,
    /// A copy in another link order, which runs in its place.
    relinked: Rc<RefCell<Option<PathBuf>>>,
    launch: Rc<Launch>,
    /// Whether the process that is started is the benchmark's own, and so can be stopped.
    pub(super) is_direct: bool,
}

impl Executable {
    /// The running program, with the arguments that led it here.
    pub(crate) fn this() -> Result<Self> {
        Self::this_with(std::env::args_os().skip(1).collect())
    }

    pub(crate) fn this_with(arguments: Vec<OsString>) -> Result<Self> {
        let program = (os::system().this_program())
            .map_err(|cause| Error::input(format!("cannot find this program: {cause}")))?;
        Ok(Self::at(program, arguments))
    }

    /// Another build of the running program, with the same arguments.
    pub(crate) fn another_build(program: PathBuf) -> Self {
        Self::at(program, std::env::args_os().skip(1).collect())
    }

    fn at(program: PathBuf, arguments: Vec<OsString>) -> Self {
        let launch = move |program: &Path| {
            let mut command = Command::new(program);
            command.args(&arguments);
            command
        };
        Self {
            program,
            relinked: Rc::default(),
            launch: Rc::new(launch),
            is_direct: true,
        }
    }

    #[cfg(feature = "notebook")]
    pub(crate) fn of(target: &BenchTarget) -> Self {
        let own = target.clone();
        Self {
            program: target.program.clone(),
            relinked: Rc::default(),
            launch: Rc::new(move |program| own.command(program)),
            is_direct: !target.has_runner(),
        }
    }

    /// Links the executables in a new order, if there are `orders`, which must be for just these.
    pub(crate) fn relink<'a>(
        orders: Option<&mut LinkOrders>,
        executables: impl IntoIterator<Item = &'a Self>,
    ) -> Result<()> {
        let programs = orders.map(LinkOrders::draw).transpose()?;
        for (executable, program) in executables.into_iter().zip(programs.unwrap_or_default()) {
            executable.relinked.replace(Some(program));
        }
        Ok(())
    }

    /// Goes back to the program as it was built, since its link orders end with their rounds.
    #[cfg(feature = "notebook")]
    pub(crate) fn restore(&self) {
        self.relinked.take();
    }

    pub(crate) fn command(&self) -> Command {
        (self.launch)(self.relinked.borrow().as_ref().unwrap_or(&self.program))
    }
}
