//! Embedded, mdBook logs most failures and returns Ok. This listens to the log.

use std::fmt::{Debug, Write};
use std::sync::mpsc::{Sender, channel};

use tracing::field::Field;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::error::{Diagnostic, Error, Kind, Result};
use crate::text::say;

/// Fails on a logged error, and passes warnings on.
pub(super) fn strictly<T>(
    work: impl FnOnce() -> mdbook_preprocessor::errors::Result<T>,
) -> Result<T> {
    let (sender, log) = channel();
    let outcome = tracing::subscriber::with_default(
        tracing_subscriber::registry().with(Listener(sender)),
        work,
    );
    let fault = |message: String| Diagnostic::in_file("mdBook", message);
    let mut errors = Vec::new();
    for (level, message) in log.try_iter() {
        match level {
            Level::ERROR => errors.push(fault(message)),
            _ => say!("warning: {}", fault(message)),
        }
    }
    match outcome {
        Ok(value) if errors.is_empty() => return Ok(value),
        Ok(_) => {}
        Err(cause) => errors.push(fault(format!("{cause:#}"))),
    }
    Err(Error::faults(Kind::Input, errors))
}

struct Listener(Sender<(Level, String)>);

impl<S: Subscriber> Layer<S> for Listener {
    fn enabled(&self, metadata: &tracing::Metadata, _: Context<S>) -> bool {
        *metadata.level() <= Level::WARN
    }

    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut message = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| {
            let _ = write!(message, "{value:?}");
        });
        let _ = self.0.send((*event.metadata().level(), message));
    }
}
