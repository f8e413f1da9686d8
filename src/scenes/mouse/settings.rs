use finchlab::scene::Setting;
use finchlab::scene::mazes::Layout;
use finchlab::scene::trials::Exam;

finchlab::settings! {
    /// In the order of the network's inputs. Each is a number for one way out of the mouse's cell.
    pub struct Senses in "senses" {
        /// 1 if the way is to the right, -1 if to the left, and otherwise 0.
        turn: bool = Setting::flag("Left or right", true).main().restarts(),
        /// 1 if the way is behind the mouse.
        back: bool = Setting::flag("Behind", true).main().restarts(),
        /// 1 if the way leads towards the cheese, walls aside, and -1 if away from it.
        compass: bool = Setting::flag("Towards cheese", true).main().restarts(),
        /// Chalk: 1 if the mouse has been in the cell beyond.
        visited: bool = Setting::flag("Chalk: been there", true).main().restarts(),
        /// Chalk: how often the mouse has left by this way, up to 8.
        taken: bool = Setting::flag("Chalk: times out", true).main().restarts(),
        /// Chalk: how often the mouse has come in by this way, up to 8.
        arrived_by: bool = Setting::flag("Chalk: times in", true).main().restarts(),
        /// Chalk: 1 if the mouse first came into this cell by this way.
        first_entrance: bool = Setting::flag("Chalk: first way in", true).main().restarts(),
    }
}

impl Senses {
    pub const NAMES: [&str; 7] =
        ["turn", "back", "compass", "visited", "taken", "arrived_by", "first_entrance"];

    pub fn switches(&self) -> [bool; 7] {
        [
            self.turn,
            self.back,
            self.compass,
            self.visited,
            self.taken,
            self.arrived_by,
            self.first_entrance,
        ]
    }
}

finchlab::settings! {
    /// The generated mazes.
    pub struct Mazes in "world" {
        /// The cells along each side of a generated maze.
        size: usize = Setting::whole("Maze size", 16, 4..=32).main().replays().used_when(generates),
        /// Roughly the largest share of a generated maze's walls that is removed. Loops defeat a hand on the wall.
        loops: f64 = Setting::number("Loops", 0.16, 0.0..=1.0).usually(0.0..=0.5).main().replays().used_when(generates),
        /// How many walls are moved onto the shortest route after a beetle has learnt it by heart. It then joins the baselines.
        moved_walls: usize = Setting::whole("Walls moved", 0, 0..=5).replays().used_when(generates),
    }
}

fn generates(settings: &finchlab::Settings) -> bool {
    settings.get(Layout::KEYS.maze).trim().is_empty()
}

pub fn own_maze() -> Setting {
    let help = "A maze to test a champion in, as the text of a maze file. Without one, mazes are generated.";
    let reason = "mice are bred in generated mazes only, so that they learn to explore and not one route; \
                  give the maze to a champion, as `finchlab eval --maze` does";
    Setting::document("Maze", "").for_champions(reason).named(Layout::KEYS.maze.name(), help)
}

finchlab::settings! {
    pub struct Goal in "goal" {
        /// The most moves that a champion may average in its exam, as a share of what Trémaux's method averages in such mazes.
        pace: f64 = Setting::number("Share of Trémaux's moves", 1.0, 0.1..=10.0).usually(0.4..=1.5).goal()
            .used_when(|settings| settings.get(Exam::KEYS.exam_courses) > 0),
    }
}
