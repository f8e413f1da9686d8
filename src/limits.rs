//! The largest inputs that Finch Lab accepts. `docs/files.md` lists them for users.

pub const FILE_BYTES: u64 = 256 << 20;
pub const MAZE_FILE_BYTES: u64 = 32 << 20;
/// Numbers and other values in a checkpoint: the genes, and the largest archive.
pub const FILE_VALUES: usize = 24_000_000;
/// The same in a settings file or a lesson: room for a maze written with commas.
pub const SETTINGS_VALUES: usize = 1_200_000;
pub const SETTINGS_KEYS: usize = 1000;
pub const NESTING: usize = 32;
pub const POPULATION: usize = 1_000_000;
/// Population times genome length. A checkpoint of this many stays under [`FILE_BYTES`].
pub const TOTAL_GENES: usize = 16_000_000;
/// Population times courses.
pub const TOTAL_TRIALS: usize = 16_000_000;
/// Where a round is ended unless its scene says otherwise: half an hour at 60 ticks a second.
pub const ROUND_TICKS: u32 = 100_000;
pub const MAZE_SIDE: usize = 1024;
pub const MAZE_SYMBOLS: usize = 32;
pub const PICTURE_PIXELS: u64 = 25_000_000;
pub const PICTURE_SIDE: u32 = 20_000;
pub const REPORT_COURSES: usize = 1_000_000;
pub const NAME_CHARACTERS: usize = 60;
pub const LEAGUE_FILES: usize = 5000;
/// Room for a champion with the largest maze.
pub const LEAGUE_FILE_BYTES: u64 = 64 << 20;
pub const FIGURE_SIDES: std::ops::RangeInclusive<u32> = 300..=8000;
pub const STUDY_ARMS: usize = 400;
pub const STUDY_RUNS_PER_ARM: usize = 10_000;
pub const STUDY_RUNS: usize = 100_000;
/// After the `#`. Every browser takes an address of this length.
pub const LINK_CHARACTERS: usize = 64_000;
pub const LINK_UNPACKED_BYTES: usize = 1 << 20;
pub const LINK_EDITS: usize = 1000;
/// A maze's text times its number of edits, each of which reads it again.
pub const LINK_REBUILT_BYTES: usize = 32 << 20;
pub const LINK_POPULATION: usize = 20_000;
/// The files in a folder of mazes, and their cells together.
pub const FOLDER_MAZES: usize = 10_000;
pub const FOLDER_CELLS: usize = 1 << 25;
/// Of a formula.
pub const FORMULA_LETTERS: usize = 10_000;
pub const FORMULA_NESTING: usize = 32;
pub const FORMULA_VARIABLES: usize = 100;
/// What a network may gain under NEAT.
pub const GROWN_NEURONS: usize = 32;
pub const GROWN_LINKS: usize = 256;
