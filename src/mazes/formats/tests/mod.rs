mod pictures;

use proptest::prelude::*;

use super::*;
use crate::mazes::{Move, Point, Terrain};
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

fn with_legend(bytes: impl AsRef<[u8]>, legend: &str) -> Result<Maze> {
    let legend = Legend::parse(&legend.split_whitespace().map(str::to_owned).collect::<Vec<_>>())?;
    MazeFile::of(bytes.as_ref())?
        .read(&Choices { legend, ..Choices::default() })?
        .certain()?
        .finish()
}

/// The clean maze with these for its wall, floor, start and goal.
fn spelt(symbols: [&str; 4]) -> String {
    CLEAN.chars().map(|own| "#.SG".find(own).map_or("\n", |place| symbols[place])).collect()
}

/// Each row of `text` between two brackets, with commas after its cells.
fn rows_in(text: &str, [open, close]: [&str; 2], quote: &str) -> String {
    let row = |line: &str| {
        line.chars().map(|cell| format!("{quote}{cell}{quote}")).collect::<Vec<_>>().join(", ")
    };
    text.lines().map(|line| format!("  {open}{}{close},\n", row(line))).collect()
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
        spelt(["X", "-", "s", "e"]),
        spelt(["X", "O", "A", "B"]),
        spelt(["█", " ", "S", "E"]),
        spelt(["⬛\u{fe0f}", "⬜\u{fe0f}", "S", "G"]),
        spelt(["@", "~", "S", "G"]),
        spelt(["W", "o", "S", "G"]),
        spelt(["1", " ", "S", "G"]),
        spelt(["1", "0", "2", "3"]),
        spelt(["-1 ", "0 ", "S ", "G "]),
        spelt(["%", " ", "P", "."]).replacen("% % %", "%1%2%", 1),
        format!("5\n{CLEAN}"),
        format!("5\n5\n{}", numbers("", "")),
        format!("5 5\n1 1\n3 3\n{}", numbers(" ", "")),
        format!("0,1,2,3,4\n{}", numbers(",", "")),
        format!("maze = \"\"\"\n{CLEAN}\"\"\"\n"),
    ];
    for text in spellings {
        assert_eq!(write(&maze(&text)), CLEAN, "{text}");
    }
}

#[test]
fn arrays_from_source_code_are_mazes() {
    let digits = spelt(["1", "0", "2", "3"]);
    let strings: String = CLEAN.lines().map(|line| format!("    \"{line}\",\n")).collect();
    for text in [
        format!(
            "# it's small\nmaze = [  # rows\n{}]\nstart = (1, 1)\n",
            rows_in(&digits, ["[", "]"], "")
        ),
        format!(
            "int maze[5][5] = {{ /* a, b */\n{}}}; // done\n",
            rows_in(&digits, ["{", "}"], "")
        ),
        format!("{{\"size\": [5, 5], \"grid\": [\n{}]}}", rows_in(CLEAN, ["[", "]"], "\"")),
        format!("(\n{})", rows_in(&digits, ["(", ")"], "")),
        format!("(5,5)\n{}", rows_in(&digits, ["[", "]"], "").replace("],", "]")),
        format!("[{}]", rows_in(&digits, ["[", "]"], "").replace(',', "")),
        format!("vec![\n{}]", rows_in(CLEAN, ["vec![", "]"], "'")),
        format!("char *maze[] = {{\n{strings}}};"),
    ] {
        assert_eq!(write(&maze(&text)), CLEAN, "{text}");
    }
}

#[test]
fn lists_of_cells_have_thin_walls() {
    let pyamaze = "  cell  ,E,W,N,S\n\"(1, 1)\",1,0,0,0\n\"(2, 1)\",1,0,0,0\n\"(1, 2)\",1,1,0,0\n\"(2, 2)\",1,1,0,0\n\"(1, 3)\",0,1,0,1\n\"(2, 3)\",0,1,1,0\n";
    let mms = "0 0 1 0 1 1\n0 1 1 0 1 1\n1 0 1 0 1 0\n1 1 1 0 1 0\n2 0 0 1 1 0\n2 1 1 1 0 0\n";
    assert_eq!(
        write(&maze(pyamaze)),
        "+---+---+---+\n| G         |\n+---+---+   +\n|         S |\n+---+---+---+\n"
    );
    assert_eq!((maze(mms).grid, maze(mms).start), (maze(pyamaze).grid, Point { x: 0, y: 1 }));
    assert!(
        refusal(mms.replace("2 1 1 1 0 0", "2 1 1 1 1 0"))
            .contains("line 6, column 1: this line and line 5 disagree")
    );
    assert!(
        refusal(pyamaze.replace("\"(2, 3)\",0,1,1,0\n", "")).contains("only 5 of the 3 x 2 cells")
    );
}

#[test]
fn a_corridor_of_spaces_is_a_row() {
    assert_eq!(write(&maze("####\n####\n    \n####\n")), "####\n####\nS..G\n####\n");
    assert_eq!(maze("#S##\n    \n##G#\n# ##\n").grid.height, 4);
    assert!(
        refusal("####\n####\n\n####\n")
            .contains("line 3, column 1: this blank line could be a row")
    );
}

#[test]
fn open_ground_at_the_sides_is_kept_where_lines_are_filled_out() {
    assert_eq!(write(&maze(" S#  \n  #G \n ##  \n")), ".S#..\n..#G.\n.##..\n");
    assert_eq!(write(&maze("S,#,,\n,,,\n,#,,G\n,,#,\n")), "S#..\n....\n.#.G\n..#.\n");
    assert_eq!(
        write(&maze("WWWWWW\nWSFFFW\nWFFFFW\nWFFFEW\nWWWWWW\n")),
        "######\n#S...#\n#....#\n#...G#\n######\n"
    );
}

#[test]
fn zero_is_the_wall_where_nothing_else_makes_sense() {
    assert_eq!(write(&maze(&spelt(["0", "1", "S", "G"]))), CLEAN);
    assert_eq!(write(&maze("01000\n01110\n00010\n00010\n")), "#S###\n#...#\n###.#\n###G#\n");
    let field = "000000\n0S1000\n000010\n0110G0\n000000\n";
    assert_eq!(write(&maze(field)), field.replace('0', ".").replace('1', "#"));
    let either_way = "000000\n0S1110\n000010\n0G1110\n000000\n";
    assert!(refusal(either_way).ends_with("add: --legend 0=wall --legend 1=open"));
    assert!(with_legend(either_way, "0=wall").unwrap().grid.is_solid(Point { x: 0, y: 0 }));
    assert!(!read_text(either_way).unwrap().grid.is_solid(Point { x: 0, y: 0 }));
}

#[test]
fn a_legend_settles_what_is_in_doubt_and_overrules_what_is_usual() {
    let text = spelt(["#", " ", "m", "$"]);
    assert_eq!(
        refusal(&text),
        "line 4, column 4: it is not clear what is meant by `$` and `m`. The file has `#` (17), `m` (1), \
         a space (6) and `$` (1). If this is right, add: --legend '$=start' --legend m=goal"
    );
    assert_eq!(with_legend(&text, "M=start $=goal space=open").unwrap(), maze(CLEAN));
    assert_eq!(with_legend(spelt(["#", ".", "E", "S"]), "E=start S=goal").unwrap(), maze(CLEAN));
    assert!(with_legend(CLEAN, "X=lava").unwrap_err().to_string().contains("SYMBOL=wall"));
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
    let doors = maze("+  +--+--+\n|        |\n+--+--+  +\n|         \n+--+--+--+\n");
    assert_eq!((doors.start, &*doors.goals), (Point { x: 0, y: 0 }, &[Point { x: 2, y: 1 }][..]));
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
        (CLEAN.replace("#.#.#", "#.x.#"), "line 3, column 3: it is not clear what is meant by `x`"),
        (CLEAN.replace("#.#.#", "#.#S#"), "line 3, column 4: there is a second start"),
        (CLEAN.replace("#.#.#", "#E#.#"), "what is meant by `G`"),
        (CLEAN.replace("#.#.#", "#.*.#"), "what is meant by `*`"),
        (CLEAN.replace("#.#.#", "#.#."), "line 3, column 5: this row has 4 cells"),
        (
            CLEAN.replace("#.#.#", "#.#.##").replace('.', " "),
            "line 3, column 6: this row has 6 cells",
        ),
        (CLEAN.replace('G', "."), "--goal"),
        (format!("4 9\n{CLEAN}"), "nor the size of the grid, which is 5 x 5"),
        (
            numbers(",", "").replace('8', "2"),
            "line 4, column 7: it is not clear what is meant by `2`",
        ),
        (numbers(" ", "").replace('8', "-1"), "what is meant by `1`"),
        (
            numbers(",", "").replacen("1,1,1", "#VALUE!,#VALUE!,#VALUE!", 1),
            "could be a title or a mistyped row",
        ),
        (
            numbers(",", "").replacen("1,1,", "", 1),
            "line 1, column 1: this line is neither a whole row",
        ),
        (
            "[[1, 0, 1],\n [1, 0],\n [1, 0, 1], [1, 0, 1]]".to_owned(),
            "line 2, column 2: this row has 2 cells",
        ),
        ("[[1, 0, 1],\n [1, 0, 1],\n [1, 0".to_owned(), "cut off"),
        ("{\"genes\": [1, 2]}".to_owned(), "JSON with no list of rows"),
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
        sample in 0_usize..5,
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[-#%*. ,;\t\n\r\"'01258SGPo+|é迷\\[\\]/]{0,3}"), 1..5),
    ) {
        let mut symbols: Vec<char> = [CLEAN, POSTS, &numbers(", ", "\""), "height 2\nwidth 2\nmap\n.@\n@.\n", &rows_in(CLEAN, ["[", "]"], "'")][sample].chars().collect();
        for (place, replacement) in edits {
            let place = place.index(symbols.len());
            symbols.splice(place..=place, replacement.chars());
        }
        if let Ok(opened) = read_text(&symbols.into_iter().collect::<String>()).and_then(MazeDraft::finish) {
            prop_assert_eq!(maze(&write(&opened)), opened);
        }
    }
}
