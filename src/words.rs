//! Numbers and names as people read them.

/// `1234567` as `1,234,567`.
pub fn count(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `3` and `pipe` as `3 pipes`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {}", count(number), if number == 1 { noun.to_owned() } else { plural(noun) })
}

/// `pipe` as `pipes`.
pub fn plural(noun: &str) -> String {
    if noun == "mouse" { "mice".to_owned() } else { format!("{noun}s") }
}

/// As in `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// About five significant digits, without trailing zeros.
pub fn number(value: f64) -> String {
    if value.abs() >= 1000.0 {
        let sign = if value < 0.0 { "-" } else { "" };
        return format!("{sign}{}", count(value.abs().round() as u64));
    }
    if value.abs() < 0.0001 {
        return if value == 0.0 { "0".to_owned() } else { format!("{value:.1e}") };
    }
    let decimals = if value.abs() >= 10.0 { 1 } else { 4 };
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// A share as a percentage that reads 100% only when nothing is missing.
pub fn percent(share: f64) -> String {
    let tenths = (share * 1000.0).round().min(if share < 1.0 { 999.0 } else { f64::MAX });
    format!("{}%", tenths / 10.0)
}

/// `random_search` as `Random search`.
pub fn spelled_out(name: &str) -> String {
    if name == "neat" {
        return name.to_uppercase();
    }
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    let text: String =
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    text.replace("Map elites", "MAP-Elites").replace("Relu", "ReLU").replace("Cma es", "CMA-ES")
}

/// The start of a user's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    let start: String = line.chars().take(40).collect();
    if start.len() < text.len() { format!("{start}…") } else { start }
}

/// A user's text without what could end a line, steer a terminal or turn the text around it.
pub fn one_line(text: &str) -> String {
    let is_blank = |symbol: char| {
        symbol.is_whitespace()
            || symbol.is_control()
            || matches!(symbol, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

const SEPARATORS: [char; 4] = [',', '.', ' ', '\''];

/// The digits between a number's separators, if it has some and nothing else.
fn digit_groups(typed: &str) -> Option<Vec<&str>> {
    let groups: Vec<&str> = typed.trim_start_matches('-').split(SEPARATORS).collect();
    let is_digits =
        |group: &&str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    (groups.len() > 1 && groups.iter().all(is_digits)).then_some(groups)
}

/// Whether a number's separators could be those of thousands.
pub fn has_thousands(typed: &str) -> bool {
    digit_groups(typed).is_some_and(|groups| {
        groups[0].len() <= 3
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3)
    })
}

/// How to write a number that was typed with separators, such as `0,15`, `1,000` or `2.000`.
pub fn number_hint(typed: &str) -> Option<String> {
    digit_groups(typed)?;
    let joined = typed.replace(SEPARATORS, "");
    let decimal = typed.replace(',', ".").parse::<f64>().ok();
    match (has_thousands(typed), decimal) {
        (true, Some(decimal)) => Some(format!("write {joined} or {decimal}, whichever you mean")),
        (true, None) => Some(format!("write {joined}, without separators")),
        (false, Some(decimal)) if typed.contains(',') => {
            Some(format!("write {decimal}, with a point"))
        }
        (false, _) => None,
    }
}

/// How to write `typed`, if it is one of `known` but for its capitals.
pub fn case_hint<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let meant = known.into_iter().find(|name| name.eq_ignore_ascii_case(typed))?;
    Some(format!("write `{meant}` for `{typed}`, as capitals and small letters differ"))
}

/// A hint that names the closest of `known`, or lists them all when none is close.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    if let Some(hint) = case_hint(typed, known.iter().copied()) {
        return hint;
    }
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
    fn numbers_with_separators_get_their_plain_form() {
        let hint = |typed| number_hint(typed).unwrap_or_default();
        assert_eq!(
            ["0,15", "-0,125", "2.000", "1 000 000", "2.5", "a,b"].map(hint),
            [
                "write 0.15, with a point",
                "write -0.125, with a point",
                "write 2000 or 2, whichever you mean",
                "write 1000000, without separators",
                "",
                ""
            ]
        );
    }

    #[test]
    fn nearly_all_is_not_shown_as_all() {
        assert_eq!([0.74, 0.99999, 1.0].map(percent), ["74%", "99.9%", "100%"]);
    }
}
