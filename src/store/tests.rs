use proptest::prelude::*;

use super::*;
use crate::error::Result;
use crate::files::{Document, FileKind, to_ron};
use crate::scenes;
use crate::settings::Settings;
use crate::sim::{Champion, Run};
use crate::testing::{changes, seeded, settings, stepped};

fn edited_run(preset: &str) -> Run {
    let mut run = stepped(Run::new(settings(preset, "evolution.population=6"), 3).unwrap(), 3);
    run.edit(changes("evolution.population=7")).unwrap();
    stepped(run, 2)
}

fn champion_text(run: &Run) -> String {
    run.champion().unwrap().to_ron().unwrap()
}

fn refusal<D: Document>(text: &str) -> String {
    D::from_text(text).map(drop).expect_err(text).to_string()
}

#[test]
fn every_presets_files_open_as_they_were_saved() {
    for (_, preset) in scenes::presets() {
        let run = edited_run(preset.name);
        for ending in ["\n", "\r\n"] {
            assert_eq!(
                &Settings::from_text(&run.settings().to_ron().unwrap().replace('\n', ending))
                    .unwrap(),
                run.settings()
            );
            let saved = run.champion().unwrap();
            let opened = Champion::from_text(&champion_text(&run).replace('\n', ending)).unwrap();
            assert_eq!(
                (opened.genes(), &opened.spec, opened.replay()),
                (saved.genes(), &saved.spec, saved.fitness())
            );
        }
    }
}

#[test]
fn a_partial_file_may_be_typed_loosely() {
    let expected = settings(
        "flappy",
        "evolution.selection=stochastic_universal world.gap=99 brain.hidden=[4]",
    );
    for text in [
        r#"Settings(version: 1, preset: "flappy", evolution: (selection: "stochastic_universal"), world: (gap: 99.000), brain: (hidden: [4]))"#,
        "// Mine\n(world: (gap: 99 /* px */,), preset: flappy,\n evolution: (selection: StochasticUniversal // fair\n), brain: (hidden: 4))",
    ] {
        assert_eq!(Settings::from_text(text).unwrap(), expected);
    }
}

#[test]
fn bad_settings_are_refused_with_the_place_or_key_and_what_is_allowed() {
    for (body, cause) in [
        ("evolution: (populaton: 5)", "did you mean `evolution.population`?"),
        (
            "evolutoin: (population: 5)",
            "line 1, column 29: there is no group of settings called `evolutoin`; did you mean `evolution`?",
        ),
        ("population: 5", "belongs in a group"),
        (
            "evolution: (mutation_rate: NaN)",
            "`evolution.mutation_rate` must be a number from 0 to 1, not `NaN`",
        ),
        ("evolution: (population: 2.5)", "a whole number from 2 to 1000000"),
        ("evolution: (elites: 96)", "must be less than `evolution.population`"),
        ("evolution: (mutation: bit_flip)", "one of gaussian, uniform_reset"),
        ("evolution: (population: 900000)", "past the limit"),
        ("world: (gap: 50, gap: 60)", "`gap` is given twice"),
        ("world: (gap 50)", "line 1, column"),
        ("evolution: (mutation_rate: 0,15)", "`0,15` is not a number here; write 0.15"),
        ("evolution: (elites: 1, population: 1,000, crossover: none)", "write 1000"),
        ("evolution: (population: 2.000)", "write 2000 or 2"),
        ("world: (ticks: 10.000.000)", "write 10000000"),
        ("version: 3", "newer Finch Lab"),
        (
            &format!("brain: (hidden: [{}])", "1,".repeat(2_000_000)),
            "past the limit of 1,200,000 values",
        ),
        (&format!("world: (gap: {}{})", "[".repeat(500), "]".repeat(500)), "nested too deeply"),
    ] {
        let message = refusal::<Settings>(&format!("(preset: \"flappy\", {body})"));
        assert!(message.contains(cause), "{message}");
    }
    assert!(refusal::<Settings>("(world: (gap: 50))").contains("name the preset"));
}

#[test]
fn wrong_damaged_and_newer_files_are_told_apart() {
    let run = edited_run("flappy");
    let text = champion_text(&run);
    for (text, cause) in [
        (run.to_ron().unwrap(), "this is a checkpoint, not a champion"),
        ("hello".to_owned(), "this is not a champion"),
        (text[..text.len() / 2].to_owned(), "cut off"),
        (text.replacen("version: 2,", "version: 9, wings: 2,", 1), "version 9 is from a newer"),
        (text.replacen("genes: [", "genes: [0.5, ", 1), "needs 37 genes, not 38"),
        (text.replacen("genes: [", "genes: [NaN, ", 1), "not a finite number"),
        (text.replacen("outputs: 1", "outputs: 2", 1), "`brain` is not"),
    ] {
        assert!(refusal::<Champion>(&text).contains(cause), "{}", refusal::<Champion>(&text));
    }
}

/// Opens a file of any kind and uses it.
fn exercise(text: &str) -> Result<()> {
    let step = |run: Run| {
        // A damaged number may well be a valid, huge population.
        if run.settings().get_named::<usize>("evolution.population").unwrap() < 2000 {
            let run = stepped(run, 2);
            bevy_tasks::block_on(
                crate::sim::Timeline::new(run.clone())
                    .seek(2, &crate::work::Slices::whole(|| false)),
            );
            Run::from_text(&run.to_ron().unwrap()).unwrap();
        }
    };
    match FileKind::of(text) {
        Some(FileKind::Champion) => Champion::from_text(text)
            .map(|champion| drop((champion.replay(), champion.export(), champion.describe()))),
        Some(FileKind::Checkpoint) => Run::from_text(text).map(step),
        Some(FileKind::Lesson) => Lesson::from_text(text).map(drop),
        _ => Settings::from_text(text).and_then(|settings| Run::new(settings, 1)).map(step),
    }
}

static SAMPLES: std::sync::LazyLock<Vec<String>> = std::sync::LazyLock::new(|| {
    let files =
        |run: Run| [to_ron(run.settings()).unwrap(), champion_text(&run), run.to_ron().unwrap()];
    let lessons = Lesson::built_in().into_iter().take(2).map(|lesson| lesson.to_ron().unwrap());
    scenes::presets()
        .flat_map(|(_, preset)| files(edited_run(preset.name)))
        .chain(lessons)
        .collect()
});

proptest! {
    #![proptest_config(seeded(1500))]

    /// Each case replaces one value, or some punctuation, with something awkward.
    #[test]
    fn damaged_files_are_refused_or_work(
        sample: prop::sample::Index,
        place: prop::sample::Index,
        replacement in prop::sample::select(&["", "0", "1", "-1", "3", "99", "0.5", "1e38", "-3e38", "4294967295", "18446744073709551615", "NaN", "inf", "[]", "()", "None", "\"\"", "[0]", "(", "\"", "é"][..]),
    ) {
        let text = sample.get(&SAMPLES);
        let starts: Vec<usize> = text.match_indices([':', '[']).map(|(at, _)| at + 1).collect();
        let start = *place.get(&starts);
        let is_list = text[start..].starts_with(" [");
        let end = start + text[start..].find(|c| c == ']' || !is_list && ",)".contains(c)).map_or(0, |at| at + usize::from(is_list));
        if let Err(error) = exercise(&format!("{}{replacement}{}", &text[..start], &text[end..])) {
            prop_assert!((10..2000).contains(&error.to_string().len()), "{error}");
        }
    }
}

#[test]
fn a_lesson_and_waypoints_of_format_2_open() {
    let lesson = Lesson::from_text(include_str!("../../tests/saved/v2/lesson.ron")).unwrap();
    assert_eq!(lesson.study(2, 1).unwrap().unwrap().arms.len(), 2);
    let run = Run::from_text(include_str!("../../tests/saved/v2/neat-run.ron")).unwrap();
    assert_eq!(stepped(run.at_waypoint_in(0..130).unwrap(), 2).digest(), run.digest());
}

#[test]
fn a_lesson_of_format_1_opens() {
    let lesson = Lesson::from_text(include_str!("../../tests/saved/v1/lesson.ron")).unwrap();
    assert_eq!(lesson.settings, settings("maze-textbook", "evolution.mutation_rate=0.08"));
    assert_eq!(lesson.comparison.unwrap().changes, changes("evolution.elites=5"));
}

#[test]
fn tails_in_a_checkpoint_of_another_strategy_are_taken_as_whole_routes() {
    let text = edited_run("maze").to_ron().unwrap().replace("\"map_elites\"", "\"genetic\"");
    assert_eq!(Run::from_text(&text).unwrap().population().parent_cell(0), None);
}

const TYPED_LESSON: &str = r#"Lesson(
    title: "Wide gaps",
    text: "She said “easy”,
        and it was.

        Was it?",
    question: "Does it matter?",
    seed: 4,
    settings: (preset: "flappy"),
    sliders: ["world.gap"],
    comparison: (a: "A", b: "B", changes: {"world.gap": 200}, measure: unseen),
)"#;

#[test]
fn a_lesson_needs_no_answer_and_keeps_its_paragraphs() {
    let lesson = Lesson::from_text(TYPED_LESSON).unwrap();
    assert_eq!((&*lesson.text, &*lesson.answer), ("She said “easy”, and it was.\n\nWas it?", ""));
    assert_eq!(Lesson::from_text(&lesson.to_ron().unwrap()).unwrap(), lesson);
}

#[test]
fn a_typed_lesson_is_told_of_its_curly_quotes_and_capitals() {
    for (right, typed, cause) in [
        ("\"Wide gaps\"", "“Wide gaps”", "line 2: “ is a curly quote"),
        ("matter?\"", "matter?”", "line 7: ” is a curly quote"),
        ("[\"world.gap\"]", "[„world.gap“]", "line 10: „ is a curly quote"),
        ("Lesson(", "lesson(", "write `Lesson` for `lesson`"),
        ("question:", "Question:", "write `question` for `Question`"),
        ("unseen", "Unseen", "write `unseen` for `Unseen`"),
        ("preset:", "Preset:", "write `preset` for `Preset`"),
        ("\"flappy\"", "\"FLAPPY\"", "write `flappy` for `FLAPPY`"),
        ("[\"world.gap", "[\"World.Gap", "write `world.gap` for `World.Gap`"),
        ("seed: 4,", "seed: 4", "line 9, column"),
        ("\"flappy\"", "\"flappy\", seed: 1", "goes beside `settings`"),
    ] {
        let message = refusal::<Lesson>(&TYPED_LESSON.replace(right, typed));
        assert!(message.contains(cause), "{typed}: {message}");
    }
}
