//! A worker's line to the engine, which the measured code can't disturb.

use std::io::{self, BufRead, BufReader, Read, Write};

use crate::measure::protocol::{Order, REPLY_MARK, Reply};
use crate::os;
use crate::study::subject::Subject;

type Ends = (Box<dyn Read>, Box<dyn Write>);

pub(super) struct Channel {
    orders: BufReader<Box<dyn Read>>,
    replies: Box<dyn Write>,
}

impl Channel {
    /// Takes over standard input and output.
    pub(super) fn open() -> Self {
        let (orders, replies): Ends = match os::take_standard_streams() {
            Ok((input, output)) => (Box::new(input), Box::new(output)),
            Err(_) => (Box::new(io::stdin()), Box::new(io::stdout())),
        };
        Self {
            orders: BufReader::new(orders),
            replies,
        }
    }

    pub(super) fn send(&mut self, reply: &Reply) {
        let json = serde_json::to_string(reply).expect("replies have only string keys");
        let sent = (self.replies).write_all(format!("\n{REPLY_MARK}{json}\n").as_bytes());
        let _ = sent.and_then(|()| self.replies.flush());
    }

    pub(super) fn stage(&mut self, doing: &str) {
        self.send(&Reply::Stage(doing.into()));
    }

    /// Has the subject compare its answer, and says so first, as the witness may be what fails.
    pub(super) fn compare(
        &mut self,
        subject: &mut dyn Subject,
        witness: Option<&str>,
    ) -> Result<(), String> {
        self.stage(&format!(
            "being checked against {}",
            witness.unwrap_or("the known answer")
        ));
        subject.compare(witness)
    }

    /// Waits for the engine's order, and ends the process if the engine has gone.
    pub(super) fn wait(&mut self) -> Order {
        let mut line = String::new();
        let _ = self.orders.read_line(&mut line);
        serde_json::from_str(&line).unwrap_or_else(|_| std::process::exit(0))
    }

    /// Sends the last reply. Ending frees memory, which is work that mustn't fall into a rival's turn.
    pub(super) fn finish(&mut self, reply: &Reply) -> ! {
        self.send(reply);
        self.wait();
        std::process::exit(0)
    }

    pub(super) fn await_turn(&mut self) {
        self.send(&Reply::Waiting);
        self.wait();
    }
}
