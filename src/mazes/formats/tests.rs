use proptest::prelude::*;

use super::super::grid::{Grid, Move};
use super::*;
use crate::testing::seeded;

const CLEAN: &str = "#####\n#S..#\n#.#.#\n#..G#\n#####\n";
const POSTS: &str = "o---o---o---o\n|       |   |\no   o---o   o\n|           |\no---o   o   o\n|       |   |\no---o---o---o\n";

fn maze(text: &str) -> Maze {
    read(text.as_bytes())
        .and_then(MazeDraft::finish)
        .unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes.as_ref())
        .and_then(MazeDraft::finish)
        .map(|maze| write(&maze))
        .expect_err("it should be refused")
        .to_string()
}

fn numbers(separator: &str, quote: &str) -> String {
    let cell = |symbol| {
        format!("{quote}{}{quote}", "1058".chars().nth("#.SG".find(symbol).unwrap()).unwrap())
    };
    CLEAN
        .lines()
        .map(|line| line.chars().map(cell).collect::<Vec<_>>().join(separator) + "\n")
        .collect()
}

fn png(width: u32, height: u32, shade: impl Fn(u32, u32) -> u8) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let picture = image::GrayImage::from_fn(width, height, |x, y| [shade(x, y)].into());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn every_spelling_of_a_grid_gives_the_same_maze() {
    let spellings = [
        CLEAN.replace('#', "*").replace('.', " ").replace('S', "A").replace('G', "B"),
        CLEAN.replace('#', "%").replace('.', " ").replace('S', "P").replace('G', "."),
        CLEAN.replace('#', "1").replace('.', "0").replace('G', "F"),
        CLEAN
            .lines()
            .map(|line| {
                line.chars().flat_map(|symbol| [symbol, ' ']).chain(['\n']).collect::<String>()
            })
            .collect(),
        format!("5 5\n{CLEAN}"),
        numbers("", ""),
        numbers(", ", ""),
        numbers(";", "\""),
        numbers("\t", ""),
        numbers(" ", "").replace(' ', ".000e+00 "),
        format!("```\n{CLEAN}```\n"),
        format!("Maze 2011-01-10,,,,\n{}", numbers(",", "")),
        numbers("  ", "'"),
    ];
    for text in spellings {
        assert_eq!(write(&maze(&text)), CLEAN, "{text}");
    }
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    for clean in [CLEAN, &CLEAN.replace('.', " "), &numbers(",", ""), POSTS] {
        let variants = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', "\n\n"),
            clean.replace('\n', "  \n"),
            clean.replacen('\n', "\n\n", 1),
            clean.to_lowercase(),
            format!("\u{feff}{clean}"),
            format!("My first maze (v2)\n\n{clean}\n\n"),
            format!("迷宫\n{}", clean.trim_end()),
            clean.lines().map(|line| format!("    {line}\n")).collect(),
        ];
        for text in variants {
            assert_eq!(maze(&text), maze(clean), "{text:?}");
        }
        let utf16: Vec<u8> =
            format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(read(&utf16).unwrap().finish().unwrap(), maze(clean));
    }
    assert_eq!(maze(&numbers(",", "").replace('\n', ",\n")), maze(CLEAN));
}

#[test]
fn unmarked_mazes_get_the_usual_ends() {
    let contest = maze(POSTS);
    assert_eq!(
        (contest.start, &*contest.goals),
        (Point { x: 0, y: 2 }, &[Point { x: 1, y: 1 }][..])
    );
    assert!(
        contest.grid.has_wall(Point { x: 1, y: 0 }, Move::East)
            && !contest.grid.has_wall(Point { x: 1, y: 1 }, Move::South)
    );
    assert_eq!(write(&maze("# ##\n#  \n####")), "#S##\n#..G\n####\n");
    assert_eq!(write(&maze("#\t#\t#\t#\n\t\t\t#\n#\t#\t\t#\n")), "####\nS..#\n##G#\n");
    let picture = png(3, 3, |x, _| if x == 1 { 255 } else { 0 });
    assert_eq!(write(&read(&picture).unwrap().finish().unwrap()), "#S#\n#.#\n#G#\n");
}

#[test]
fn movingai_letters_are_terrain() {
    let draft = read(b"type octile\nheight 2\nwidth 4\nmap\n.GS@\nTWO.\n").unwrap();
    let solid: Vec<bool> = draft.grid.points().map(|point| draft.grid.is_solid(point)).collect();
    assert_eq!(solid, [false, false, false, true, true, true, true, false]);
    assert_eq!((draft.start, draft.goals.len()), (None, 0));
}

#[test]
fn doubtful_files_are_refused_with_the_place_and_the_cause() {
    let cases = [
        (CLEAN.replace("#.#.#", "#.x.#"), "line 3, column 3: `x` has no meaning"),
        (CLEAN.replace("#.#.#", "#.#S#"), "line 3, column 4: a second start"),
        (CLEAN.replace("#.#.#", "#E#.#"), "both `E` and `G`"),
        (CLEAN.replace("#.#.#", "#.*.#"), "`*` has no meaning"),
        (CLEAN.replace("#.#.#", "#.#."), "line 3, column 5: this row has 4 cells"),
        (
            CLEAN.replace("#.#.#", "#.#.##").replace('.', " "),
            "line 3, column 6: this row has 6 cells",
        ),
        (CLEAN.replace('G', "."), "--goal"),
        (format!("4 9\n{CLEAN}"), "reads as the size"),
        (numbers(",", "").replace('8', "2"), "line 4, column 7: `2` has no meaning"),
        (numbers(" ", "").replace('8', "-1"), "`-1` is not a cell"),
        (POSTS.replace("o   o---o", "o   o-- o"), "line 3, column 8"),
        (POSTS[..POSTS.len() - 14].to_owned(), "must end with a row of posts"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n".to_owned(), "promises 3 rows"),
        ("type octile\nheight 99999\nwidth 99999\nmap\n".to_owned(), "past the limit"),
        ("#".repeat(1025) + "\n" + &"#".repeat(1025), "past the limit"),
        ("o---o---o---o\n|           |\no   o   o   o\n".to_owned(), "may have been cut off"),
        (
            format!("# My maze\n#\n{}", CLEAN.replace('.', " ")),
            "line 2, column 2: this row has 1 cells",
        ),
        (numbers(",", "").replacen('1', "NaN", 1), "line 1, column 1: this line could be a title"),
        ("Dear reader,\nthis is a letter.".to_owned(), "not a maze"),
        (String::new(), "empty"),
    ];
    for (text, cause) in cases {
        assert!(refusal(&text).contains(cause), "{} lacks {cause}", refusal(&text));
    }
    assert!(
        refusal(png(3, 3, |x, y| if (x, y) == (2, 1) { 128 } else { 0 })).contains("pixel 2,1")
    );
    assert!(refusal(png(1025, 1, |_, _| 0)).contains("past the limit"));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_block_maze_opens_as_it_was_saved(width in 1_usize..9, solid in prop::collection::vec(any::<bool>(), 18..60), ends: [prop::sample::Index; 2]) {
        let mut grid = Grid::open(width, solid.len() / width, Style::Blocks).unwrap();
        let [start, goal] = ends.map(|end| grid.point(end.index(grid.cell_count())));
        for (point, is_solid) in grid.points().zip(solid) {
            grid.set_solid(point, is_solid && point != start && point != goal);
        }
        let saved = Maze { grid, start, goals: vec![goal] };
        prop_assert!(start == goal || maze(&write(&saved)) == saved);
    }

    #[test]
    fn damaged_text_is_refused_or_gives_a_maze_that_saves(
        sample in 0_usize..4,
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[-#%*. ,;\t\n\r\"'01258SGPo+|é迷]{0,3}"), 1..5),
    ) {
        let mut symbols: Vec<char> = [CLEAN, POSTS, &numbers(", ", "\""), "height 2\nwidth 2\nmap\n.@\n@.\n"][sample].chars().collect();
        for (place, replacement) in edits {
            let place = place.index(symbols.len());
            symbols.splice(place..=place, replacement.chars());
        }
        if let Ok(opened) = read_text(&symbols.into_iter().collect::<String>()).and_then(MazeDraft::finish) {
            prop_assert_eq!(maze(&write(&opened)), opened);
        }
    }
}
