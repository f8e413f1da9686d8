//! Numbers and names as people read them.

/// `1234567` as `1,234,567`.
pub fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `3` and `pipe` as `3 pipes`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// About five significant digits, without trailing zeros.
pub fn number(value: f64) -> String {
    if value.abs() >= 1000.0 {
        let sign = if value < 0.0 { "-" } else { "" };
        return format!("{sign}{}", count(value.abs().round() as u64));
    }
    let decimals = if value.abs() >= 10.0 { 1 } else { 4 };
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A share as a percentage that reads 100% only when nothing is missing.
pub fn percent(share: f64) -> String {
    let tenths = (share * 1000.0).round().min(if share < 1.0 { 999.0 } else { f64::MAX });
    format!("{}%", tenths / 10.0)
}

/// The start of a user's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    let start: String = line.chars().take(40).collect();
    if start.len() < text.len() { format!("{start}…") } else { start }
}

/// A hint that names the closest of `known`, or lists them all when none is close.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let distance = |name: &str| {
        let last_part = name.rsplit('.').next().unwrap_or(name);
        strsim::levenshtein(typed, name).min(strsim::levenshtein(typed, last_part))
    };
    match known.iter().min_by_key(|name| distance(name)) {
        Some(closest) if distance(closest) <= 2 => format!("did you mean `{closest}`?"),
        _ => format!("choose from {}", known.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short() {
        assert_eq!(
            [0.0, 0.05, 3.85027, 120.0, 16400.0].map(number),
            ["0", "0.05", "3.8503", "120", "16,400"]
        );
    }

    #[test]
    fn nearly_all_is_not_shown_as_all() {
        assert_eq!([0.74, 0.99999, 1.0].map(percent), ["74%", "99.9%", "100%"]);
    }
}
