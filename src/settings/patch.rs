//! A small change to a large document, such as one stroke in a maze, as a list of numbers.
//!
//! Each pair is an offset and the byte that it now holds.

use super::Value;
use crate::error::{Result, ensure, invalid};

/// `None` if the new text itself is the better record.
pub fn between(old: &str, new: &str) -> Option<Value> {
    let differences = old.bytes().zip(new.bytes()).enumerate().filter(|(_, (old, new))| old != new);
    let is_small = old.len() == new.len() && 20 * differences.clone().count() < new.len();
    is_small.then(|| {
        Value::List(
            differences.flat_map(|(offset, (_, byte))| [offset as f64, byte.into()]).collect(),
        )
    })
}

pub fn apply(old: &str, patch: &[f64]) -> Result<Value> {
    let (mut bytes, (pairs, rest)) = (old.as_bytes().to_vec(), patch.as_chunks());
    let misfit = || invalid!("an edit does not fit the text that it changes");
    ensure!(rest.is_empty() && patch.iter().all(|number| number.fract() == 0.0), "{}", misfit());
    for &[offset, byte] in pairs {
        *bytes.get_mut(offset as usize).ok_or_else(misfit)? = byte as u8;
    }
    Ok(str::from_utf8(&bytes).map_err(|_| misfit())?.into())
}
