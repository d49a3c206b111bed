//! Reads TOML that may lack a value, or hold one of another type.

use toml::{Table, Value};

use crate::results::build::speed_flags;

pub(super) fn get<'a>(table: &'a Table, keys: &[&str]) -> Option<&'a Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter()
        .try_fold(table.get(*first)?, |value, key| value.get(key))
}

pub(super) fn entries(table: Option<&Value>) -> impl Iterator<Item = (&str, &Value)> {
    let entries = table.and_then(Value::as_table).into_iter().flatten();
    entries.map(|(key, value)| (&**key, value))
}

pub(super) fn strings(array: Option<&Value>) -> impl Iterator<Item = &str> {
    let values = array.and_then(Value::as_array).into_iter().flatten();
    values.filter_map(Value::as_str)
}

pub(super) fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(_) => speed_flags(strings(Some(value))),
        other => other.to_string(),
    }
}
