use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::random::Random;
use crate::testing::{random, seeded};

fn at(text: &str, x: f64) -> f64 {
    Formula::new(text, &["x"]).unwrap_or_else(|error| panic!("{text}: {error}")).at(&[x])
}

#[test]
fn formulas_mean_what_people_mean() {
    for (text, expected) in [
        ("-x^2", -9.0),
        ("2^-x * 8", 1.0),
        ("2^-(x - 1)", 0.25),
        ("12 / -x * 2", -8.0),
        ("--x - -x", 6.0),
        ("x - 2 + 1", 2.0),
        ("x / 3 / 2 * 4", 2.0),
        ("x**2 + 1e-1 + .5E1", 14.1),
        ("−x² × 2", -18.0),
        ("COS(PI) + ln(e)", 0.0),
        ("min(x, max(1, 2) + min(5, 0), 7) * 2", 4.0),
        ("-mod(-1, x)^2", -4.0),
        ("-abs(x - 5)^3 + 2^-abs(x - 4)", -7.5),
        ("\u{feff} x +\r\n\t1\u{a0}", 4.0),
    ] {
        assert!((at(text, 3.0) - expected).abs() < 1e-12, "{text} is {}", at(text, 3.0));
    }
    assert!(at("min(sqrt(x), 0)", -1.0).is_nan() && at("max(0, ln(x))", -1.0).is_nan());
}

#[test]
fn a_mistake_has_its_place_and_says_what_to_write() {
    let deep = "(".repeat(40);
    let many = (0..101).map(|number| format!("v{number}")).collect::<Vec<_>>().join("+");
    for (text, marked, hint) in [
        ("1 + 2x", "x", "`2*x`"),
        ("x(1 + x)", "(", "`x*(`"),
        ("a*b + ab", "ab", "`a*b`"),
        ("xy", "xy", "`x*y`"),
        ("sinx + cost", "sinx", "`sin(x)`"),
        ("sin x", "sin", "`sin(x)`"),
        ("sine(x)", "sine", "did you mean `sin`"),
        ("0,5 * x", ",", "with a point"),
        ("f(x) = 2x", "=", "leave out"),
        ("x^2^3", "^", "whichever you mean"),
        ("(x + (1)", "(", "never closed"),
        ("x)", ")", "never opened"),
        ("x *", "*", "missing after"),
        ("x + * 2", "*", "missing before"),
        ("pow(x)", ")", "needs two"),
        ("x + 1.2.3", "1.2.3", "not a number"),
        ("x + 1e999", "1e999", "not a number"),
        ("3", "", "needs a variable"),
        (" ", "", "empty"),
        (&deep, "(", "32 deep"),
        (&many, "v100", "100 variables"),
        (&"x+".repeat(6000), "", "10,000 characters"),
    ] {
        let Mistake { place, message } = Formula::parse(text, &[]).unwrap_err();
        assert!(&text[place] == marked && message.contains(hint), "{text}: {message}");
    }
    assert!(
        Formula::new("100*pipe", &["pipes"])
            .unwrap_err()
            .to_string()
            .starts_with("at character 5, `pipe` is not known")
    );
}

#[test]
fn variables_are_in_their_natural_order() {
    let formula = Formula::new("y - x10 / x2 + x", &[]).unwrap();
    assert_eq!(formula.variables(), ["x", "x2", "x10", "y"]);
    assert_eq!(formula.at(&[1.0, 2.0, 8.0, 20.0]), 17.0);
}

/// A formula with only the brackets that it needs, its value at `x`, and how tightly it binds.
fn any_formula(random: &mut Random, depth: u32, x: f64) -> (String, f64, u8) {
    let kind = random.random_range(0..if depth == 0 { 2 } else { 10 });
    if kind < 2 {
        let number = f64::from(random.random_range(1..9)) / 2.0;
        return if kind == 0 { ("x".to_owned(), x, 5) } else { (number.to_string(), number, 5) };
    }
    let mut part = |least: u8| {
        let (text, value, binding) = any_formula(random, depth - 1, x);
        (if binding < least { format!("({text})") } else { text }, value)
    };
    let ((left, a), (right, b)) = match kind {
        2 | 3 => (part(1), part(2)),
        4 | 5 => (part(2), part(3)),
        6 => (part(5), part(5)),
        7 => (part(3), part(0)),
        _ => (part(0), part(0)),
    };
    match kind {
        2 => (format!("{left} + {right}"), a + b, 1),
        3 => (format!("{left} - {right}"), a - b, 1),
        4 => (format!("{left} * {right}"), a * b, 2),
        5 => (format!("{left} / {right}"), a / b, 2),
        6 => (format!("{left}^-{right}"), libm::pow(a, -b), 4),
        7 => (format!("-{left}"), -a, 3),
        8 => (format!("sin({left})"), libm::sin(a), 5),
        _ => (format!("hypot({left}, {right})"), libm::hypot(a, b), 5),
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_formula_gives_the_same_bits_alone_and_among_others(seed: u64, x in -3.0..3.0_f64) {
        let (text, expected, _) = any_formula(&mut random(seed), 5, x);
        let (formula, mut values) = (Formula::new(&text, &["x"]).unwrap(), vec![0.0; 15]);
        formula.at_each((0..15).map(|point| [if point == 13 { x } else { 0.5 }]), |point, value| values[point] = value);
        for value in [formula.at(&[x]), values[13]] {
            prop_assert!(value == expected || value.is_nan() && expected.is_nan(), "{}: {} for {}", text, value, expected);
        }
    }

    #[test]
    fn any_text_is_a_formula_or_has_a_mistake_within_it(text in "([-+*/^(),xy2.e² ]|min\\(|sin\\(|\\PC){0,12}") {
        match Formula::parse(&text, &[]) {
            Ok(formula) => _ = formula.at(&vec![0.5; formula.variables().len()]),
            Err(Mistake { place, message }) => prop_assert!(text.get(place).is_some() && !message.contains("cannot be read"), "{}", text),
        }
    }
}
