//! A run as the end of a web address: `#preset=flappy&seed=5&evolution.population=60`.
//!
//! A run with more to it than a few settings has them all in one more field, as compressed RON.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::Lesson;
use crate::error::{Error, Result, ensure, invalid};
use crate::evolution::Breeding;
use crate::files::{Document, Version, parse, ron_options};
use crate::random::fresh_seed;
use crate::settings::{Changes, Settings, Value};
use crate::sim::{Edit, Run, RunSpec};
use crate::words::{count, excerpt};
use crate::{limits, scenes};

const PACKED: &str = "packed";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

pub struct Link {
    /// When it has been read, it is at its first generation, with its edits ahead.
    pub run: Run,
    pub lesson: Option<Lesson>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Packed {
    version: Version,
    /// Where they are not the preset's.
    settings: Changes,
    edits: Vec<Edit>,
    ancestor: Option<Arc<[f32]>>,
    /// As its file holds it.
    lesson: Option<String>,
}

impl Link {
    /// Whether the text is meant as a link, whole or not.
    pub fn resembles(text: &str) -> bool {
        text.starts_with('#') || text.contains("://")
    }

    /// Reads a whole address, whatever page it leads to, or the part from its `#` on.
    pub fn read(text: &str) -> Result<Self> {
        read(text).map_err(|error| invalid!("This link cannot be opened: {error}"))
    }

    /// The part of the address from its `#` on.
    pub fn write(&self) -> Result<String> {
        write(self.run.spec(), self.lesson.as_ref()).map_err(|error| {
            invalid!(
                "This run does not fit in a link: {error}. Save the whole run as a file instead."
            )
        })
    }
}

fn read(text: &str) -> Result<Link> {
    let (_, fields) = text.trim().split_once('#').ok_or_else(|| {
        invalid!("it names no run, as a link that ends in `#preset=flappy&seed=5` would")
    })?;
    check_length(fields)?;
    let mut preset = None;
    let mut seed = None;
    let mut packed = None;
    let mut changes = Changes::new();
    for field in fields.split('&').filter(|field| !field.is_empty()) {
        let (key, value) = field.split_once('=').ok_or_else(|| {
            invalid!("`{}` has no value; the link may have been cut off", excerpt(field))
        })?;
        let value = percent_decode_str(value).decode_utf8_lossy();
        let is_repeated = match key {
            "preset" => preset.replace(Settings::preset(&value)?).is_some(),
            "seed" => seed.replace(read_seed(&value)?).is_some(),
            PACKED => packed.replace(unpack(&value)?).is_some(),
            _ => changes.insert(key.to_owned(), Value::parse(&value)).is_some(),
        };
        ensure!(!is_repeated, "`{}` is given twice", excerpt(key));
    }
    let preset =
        preset.map_or_else(|| Settings::preset(scenes::all()[0].schema.presets[0].name), Ok)?;
    let Packed { mut settings, edits, ancestor, lesson, .. } = packed.unwrap_or_default();
    settings.append(&mut changes);
    let spec = RunSpec {
        seed: seed.unwrap_or_else(fresh_seed),
        settings: preset.changed(&settings)?,
        edits,
        ancestor,
    };
    check_size(&spec)?;
    let lesson = lesson.as_deref().map(Lesson::from_text).transpose()?;
    let scene = spec.settings.schema().name;
    ensure!(
        lesson.iter().all(|lesson| lesson.settings.schema().name == scene),
        "its lesson is for another scene"
    );
    Ok(Link { run: Run::start(spec)?, lesson })
}

fn read_seed(text: &str) -> Result<u64> {
    text.parse().map_err(|_| invalid!("the seed must be a whole number, not `{}`", excerpt(text)))
}

fn unpack(text: &str) -> Result<Packed> {
    let damaged = || invalid!("it is damaged or cut off; copy the whole of it again");
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(text).map_err(|_| damaged())?;
    let ron = decompress_to_vec_zlib_with_limit(&bytes, limits::LINK_UNPACKED_BYTES).map_err(
        |error| match error.status {
            TINFLStatus::HasMoreOutput => too_much_packed(),
            _ => damaged(),
        },
    )?;
    parse(str::from_utf8(&ron).map_err(|_| damaged())?)
}

fn write(spec: &RunSpec, lesson: Option<&Lesson>) -> Result<String> {
    check_size(spec)?;
    let settings = &spec.settings;
    let changes = settings.changes_from(&settings.base());
    let has_document = settings.documents().any(|(setting, _)| changes.contains_key(setting.key));
    let mut fields = format!("preset={}&seed={}", settings.preset_name(), spec.seed);
    if has_document || !spec.edits.is_empty() || spec.ancestor.is_some() || lesson.is_some() {
        let edits = spec.edits.clone();
        let ancestor = spec.ancestor.clone();
        let lesson = lesson.map(Lesson::to_ron).transpose()?;
        let packed =
            Packed { version: Version::default(), settings: changes, edits, ancestor, lesson };
        fields += &format!("&{PACKED}={}", pack(&packed)?);
    } else {
        for (key, value) in changes {
            let text = if let Value::Text(text) = value {
                text.to_string()
            } else {
                value.to_string().replace(' ', "")
            };
            fields += &format!("&{key}={}", utf8_percent_encode(&text, ESCAPED));
        }
    }
    check_length(&fields).map(|()| format!("#{fields}"))
}

fn pack(packed: &Packed) -> Result<String> {
    let ron = ron_options().to_string(packed).map_err(|error| invalid!("{error}"))?;
    ensure!(ron.len() <= limits::LINK_UNPACKED_BYTES, "{}", too_much_packed());
    Ok(BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(ron.as_bytes(), 9)))
}

fn check_length(fields: &str) -> Result<()> {
    let most = limits::LINK_CHARACTERS;
    ensure!(fields.len() <= most, "it is past the limit of {} characters", count(most as u64));
    Ok(())
}

fn too_much_packed() -> Error {
    invalid!(
        "its maze, edits and lesson are past the limit of {} MB",
        limits::LINK_UNPACKED_BYTES >> 20
    )
}

/// A link is opened with one click, so it must not be able to ask for minutes of work at once.
fn check_size(spec: &RunSpec) -> Result<()> {
    let (most_edits, most) = (limits::LINK_EDITS, limits::LINK_POPULATION);
    ensure!(
        spec.edits.len() <= most_edits,
        "it is past the limit of {} edits",
        count(most_edits as u64)
    );
    let (mut settings, mut rebuilt_bytes) = (spec.settings.clone(), 0);
    for changes in [&Changes::new()].into_iter().chain(spec.edits.iter().map(|edit| &edit.changes))
    {
        settings = settings.changed(changes)?;
        ensure!(
            settings.get(Breeding::KEYS.population) <= most,
            "its population is past the limit of {}",
            count(most as u64)
        );
        let texts = settings
            .documents()
            .map(|(_, value)| if let Value::Text(text) = value { text.len() } else { 0 });
        rebuilt_bytes += texts.sum::<usize>();
        ensure!(
            rebuilt_bytes <= limits::LINK_REBUILT_BYTES,
            "it has too many edits for so large a maze"
        );
    }
    spec.settings_after(spec.edits.len()).map(drop)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{any_value, changes, random, seeded, settings, stepped};

    fn link_to(run: Run) -> Result<String> {
        Link { run, lesson: None }.write()
    }

    fn refusal(text: &str) -> String {
        Link::read(text).err().expect(text).to_string()
    }

    fn packed(ron: &str) -> String {
        format!(
            "#preset=maze&packed={}",
            BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(ron.as_bytes(), 6))
        )
    }

    fn edited_maze() -> Run {
        let mut run = stepped(
            Run::new(settings("maze-textbook", "world.maze=S.........G"), u64::MAX).unwrap(),
            3,
        );
        run.edit(changes("evolution.mutation_rate=0.2 world.maze=S........G.")).unwrap();
        stepped(run, 4)
    }

    #[test]
    fn a_plain_run_has_a_link_that_can_be_typed() {
        let text = "#preset=flappy&seed=5&evolution.population=60";
        let run = Run::new(settings("flappy", "evolution.population=60"), 5).unwrap();
        assert_eq!(link_to(run.clone()).unwrap(), text);
        for typed in [text.to_owned(), format!(" https://example.org/class/?a=b{text}&\r\n")] {
            assert_eq!(Link::read(&typed).unwrap().run.spec(), run.spec());
        }
    }

    #[test]
    fn a_link_holds_the_maze_the_edits_the_ancestor_and_the_lesson() {
        let run = edited_maze();
        let lesson =
            Lesson::built_in().into_iter().find(|lesson| lesson.settings.schema().name == "maze");
        let opened =
            Link::read(&Link { run: run.clone(), lesson: lesson.clone() }.write().unwrap())
                .unwrap();
        assert_eq!((stepped(opened.run, 7).digest(), opened.lesson), (run.digest(), lesson));

        let bird = stepped(Run::new(settings("flappy", ""), 1).unwrap(), 1);
        let spec =
            RunSpec { ancestor: bird.champion_genes().map(Arc::from), ..bird.spec().clone() };
        assert_eq!(
            Link::read(&link_to(Run::start(spec.clone()).unwrap()).unwrap()).unwrap().run.spec(),
            &spec
        );
    }

    #[test]
    fn every_setting_survives_a_link() {
        let (mut random, mut tried) = (random(1), 0);
        for preset in scenes::all().iter().flat_map(|known| &known.schema.presets) {
            let preset = settings(preset.name, "");
            for setting in &preset.schema().settings {
                let changed = any_value(setting, &mut random)
                    .and_then(|value| preset.with(setting.key, value).ok());
                let Some(run) = changed.and_then(|settings| Run::new(settings, 1).ok()) else {
                    continue;
                };
                assert_eq!(
                    Link::read(&link_to(run.clone()).unwrap()).unwrap().run.spec(),
                    run.spec()
                );
                tried += 1;
            }
        }
        assert!(tried > 100);
    }

    #[test]
    fn a_bad_link_is_refused_with_its_cause() {
        let edits = |edit: &str, times| packed(&format!("(edits: [{}])", edit.repeat(times)));
        let wide =
            format!("S{}G", ".".repeat(1022)) + &format!("\\n{}", ".".repeat(1024)).repeat(500);
        let redrawn = "(generation: 1, changes: {}),".repeat(100);
        for (text, cause) in [
            ("https://example.org/".to_owned(), "names no run"),
            ("#preset=flapy".to_owned(), "flappy"),
            ("#preset=flappy&seed".to_owned(), "cut off"),
            ("#seed=-1".to_owned(), "whole number"),
            ("#seed=1&seed=2".to_owned(), "twice"),
            ("#evolution.populaton=5".to_owned(), "evolution.population"),
            ("#evolution.population=20001".to_owned(), "limit of 20,000"),
            (format!("#preset=maze&world.maze={}", "S".repeat(64_000)), "64,000 characters"),
            (packed(&" ".repeat(30 << 20)), "limit of 1 MB"),
            (packed("(version: 2)"), "newer Finch Lab"),
            (packed("(ancestor: [NaN])"), "finite"),
            (edits("(generation: 1, changes: {}),", 1001), "1,000 edits"),
            (
                edits("(generation: 9, changes: {\"evolution.population\": 50000})", 1),
                "limit of 20,000",
            ),
            (
                packed(&format!("(settings: {{\"world.maze\": \"{wide}\"}}, edits: [{redrawn}])")),
                "so large a maze",
            ),
        ] {
            assert!(refusal(&text).contains(cause), "{cause}: {}", refusal(&text));
        }
        let crowded = Run::new(settings("peaks", "evolution.population=30000"), 1).unwrap();
        assert!(link_to(crowded).unwrap_err().to_string().contains("Save the whole run"));
    }

    #[test]
    fn a_packed_field_that_is_cut_short_or_altered_never_opens() {
        let text = link_to(edited_maze()).unwrap();
        for place in text.find("packed").unwrap() + 1..text.len() {
            refusal(&text[..place]);
            let mut altered = text.clone();
            altered
                .replace_range(place..=place, if &text[place..=place] == "A" { "g" } else { "A" });
            assert!(
                Link::read(&altered).map_or(true, |link| link.run.spec() == edited_maze().spec())
            );
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn damaged_contents_are_refused_or_run(
            preset in prop::sample::select(vec!["flappy-textbook", "maze", "maze-textbook", "peaks"]),
            ancestor in prop::collection::vec(-1e9_f32..1e9, 0..80),
            generation in prop::sample::select(vec![0, 1, 2, u64::MAX]),
            patch in prop::collection::vec(-5..300, 0..4),
        ) {
            let edit = format!("(generation: {generation}, changes: {{\"world.maze\": {patch:?}}})");
            for ron in [format!("(ancestor: {ancestor:?})"), format!("(edits: [{edit}])")] {
                match Link::read(&packed(&ron).replacen("maze", preset, 1)) {
                    Ok(link) => prop_assert_eq!(stepped(link.run, 2).generations(), 2),
                    Err(error) => prop_assert!(error.to_string().starts_with("This link")),
                }
            }
        }
    }
}
