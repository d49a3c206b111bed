//! Callgrind's output, with a line for each instruction and nothing compressed.

use std::collections::{BTreeMap, HashMap};

use crate::results::counts::Counts;

#[derive(Debug, Default)]
pub(super) struct Profile {
    pub totals: Counts,
    /// By the path of the program or library, then by address in that file.
    pub objects: BTreeMap<String, HashMap<u64, Executed>>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Executed {
    pub times: u64,
    /// The function that it is in.
    pub function: String,
    /// The function that it called most, and how often.
    pub callee: Option<(u64, String)>,
}

impl Profile {
    /// The error is the cause.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut profile = Self::default();
        let (mut events, mut object, mut callee, mut calls) = (Vec::new(), "", "", None);
        let mut function = "";
        for line in text.lines() {
            let unreadable = || format!("`{line}` is no line of costs");
            if let Some(names) = line.strip_prefix("events:") {
                events = names.split_whitespace().collect();
            } else if let Some(path) = line.strip_prefix("ob=") {
                object = path;
            } else if let Some(name) = line.strip_prefix("fn=") {
                function = name;
            } else if let Some(name) = line.strip_prefix("cfn=") {
                callee = name;
            } else if let Some(call) = line.strip_prefix("calls=") {
                let times = call.split(' ').next().and_then(|times| times.parse().ok());
                calls = Some(times.ok_or_else(unreadable)?);
            } else if let Some(costs) = line.strip_prefix("0x") {
                let mut fields = costs.split_whitespace();
                let address = u64::from_str_radix(fields.next().unwrap_or_default(), 16);
                let instructions = profile.objects.entry(object.into()).or_default();
                let executed = instructions
                    .entry(address.map_err(|_| unreadable())?)
                    .or_default();
                function.clone_into(&mut executed.function);
                // The line after a call repeats the callee's costs.
                if let Some(times) = calls.take() {
                    executed.callee = executed.callee.take().max(Some((times, callee.into())));
                    continue;
                }
                for (&event, field) in events.iter().zip(fields) {
                    let count: u64 = field.parse().map_err(|_| unreadable())?;
                    let totals = &mut profile.totals;
                    match event {
                        "Ir" => {
                            totals.instructions += count;
                            executed.times += count;
                        }
                        "I1mr" | "D1mr" | "D1mw" => totals.first_level_misses += count,
                        "ILmr" | "DLmr" | "DLmw" => totals.last_level_misses += count,
                        "Bcm" | "Bim" => totals.wrong_branches += count,
                        _ => {}
                    }
                }
            }
        }
        if profile.totals.instructions == 0 {
            return Err("it holds no instructions, so the call wasn't made".into());
        }
        Ok(profile)
    }
}
