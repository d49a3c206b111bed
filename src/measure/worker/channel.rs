//! A worker's line to the engine, which the measured code can't disturb.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::measure::protocol::{REPLY_MARK, Reply};

type Ends = (Box<dyn Read + Send>, Box<dyn Write + Send>);

pub(super) struct Channel {
    orders: Mutex<BufReader<Box<dyn Read + Send>>>,
    replies: Mutex<Box<dyn Write + Send>>,
}

impl Channel {
    /// Takes over standard input and output, and reports panics.
    pub(super) fn open() -> &'static Self {
        static CHANNEL: OnceLock<Channel> = OnceLock::new();
        let channel = CHANNEL.get_or_init(|| {
            let (orders, replies) =
                private_ends().unwrap_or_else(|_| (Box::new(io::stdin()), Box::new(io::stdout())));
            Self {
                orders: Mutex::new(BufReader::new(orders)),
                replies: Mutex::new(replies),
            }
        });
        // The code may catch its panic, so the engine only keeps this in case the worker ends.
        std::panic::set_hook(Box::new(|panic| {
            channel.send(&Reply::Panicked(panic.to_string()))
        }));
        channel
    }

    pub(super) fn send(&self, reply: &Reply) {
        let json = serde_json::to_string(reply).expect("replies have only string keys");
        let mut replies = self.replies.lock().unwrap_or_else(PoisonError::into_inner);
        let sent = replies.write_all(format!("\n{REPLY_MARK}{json}\n").as_bytes());
        let _ = sent.and_then(|()| replies.flush());
    }

    pub(super) fn stage(&self, doing: &str) {
        self.send(&Reply::Stage(doing.into()));
    }

    /// Waits for the engine's word, and ends the process if the engine has gone.
    pub(super) fn wait(&self) {
        let mut orders = self.orders.lock().unwrap_or_else(PoisonError::into_inner);
        if !orders.skip_until(b'\n').is_ok_and(|length| length > 0) {
            std::process::exit(0);
        }
    }

    /// Sends the last reply. Ending frees memory, which is work that mustn't fall into a rival's turn.
    pub(super) fn finish(&self, reply: &Reply) -> ! {
        self.send(reply);
        self.wait();
        std::process::exit(0)
    }

    pub(super) fn await_turn(&self) {
        self.send(&Reply::Waiting);
        self.wait();
    }
}

/// Copies of standard input and output, whose places `/dev/null` takes.
#[cfg(unix)]
fn private_ends() -> io::Result<Ends> {
    use std::fs::File;
    use std::os::fd::{AsFd, AsRawFd};

    let orders = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let replies = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let null = File::options().read(true).write(true).open("/dev/null")?;
    for standard in [libc::STDIN_FILENO, libc::STDOUT_FILENO] {
        // SAFETY: the descriptor stays open, and only leads elsewhere.
        unsafe { libc::dup2(null.as_raw_fd(), standard) };
    }
    Ok((Box::new(orders), Box::new(replies)))
}

#[cfg(not(unix))]
fn private_ends() -> io::Result<Ends> {
    Err(io::ErrorKind::Unsupported.into())
}
