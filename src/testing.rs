//! Helpers for unit tests.

use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::random::{Purpose, Random, stream};
use crate::settings::{Changes, Kind, Numbers, Setting, Settings, Value};
use crate::sim::Run;

pub fn random(seed: u64) -> Random {
    stream(seed, 0, Purpose::Breeding)
}

/// Property tests that try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A preset with changes as typed after `--set`, separated by spaces.
pub fn settings(preset: &str, changes: &str) -> Settings {
    Settings::preset(preset).unwrap().changed(&self::changes(changes)).unwrap()
}

pub fn changes(text: &str) -> Changes {
    let pairs = text.split_whitespace().map(|change| change.split_once('=').unwrap());
    pairs.map(|(key, value)| (key.to_owned(), Value::parse(value))).collect()
}

/// The run after `generations` more, whether solved or not.
pub fn stepped(mut run: Run, generations: u64) -> Run {
    (0..generations).for_each(|_| run.step());
    run
}

pub fn finished(settings: &Settings, seed: u64) -> Run {
    let mut run = Run::new(settings.clone(), seed).unwrap();
    while !run.is_finished() {
        run.step();
    }
    run
}

/// Any value that the setting's control offers, and often one of its ends.
pub fn any_value(setting: &Setting, random: &mut Random) -> Option<Value> {
    let number = |numbers: &Numbers, random: &mut Random| {
        let (low, high) = numbers.usual.clone().into_inner();
        let number = low + (high - low) * random.random_range(-0.2..1.2_f64).clamp(0.0, 1.0);
        if numbers.whole { number.round() } else { number.min(high) }
    };
    Some(match &setting.kind {
        Kind::Number(numbers) => number(numbers, random).into(),
        Kind::Flag => random.random::<bool>().into(),
        Kind::Choice(names) => (*names.choose(random)?).into(),
        Kind::List { length, items } => Value::List(
            (0..random.random_range(length.clone())).map(|_| number(items, random)).collect(),
        ),
        Kind::Formula { examples, .. } => examples.choose(random)?.1[0].1.into(),
        Kind::Document => return None,
    })
}
