use std::io::Cursor;

use image::imageops::{FilterType, resize};
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};

use super::*;
use crate::mazes::{Pattern, generate};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

#[derive(Clone, Copy)]
struct Look {
    room: u32,
    wall: u32,
    margin: u32,
    colours: [[u8; 4]; 2],
}

const PLAIN: Look = Look { room: 14, wall: 2, margin: 0, colours: [BLACK, WHITE] };

fn encoded(picture: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let picture = DynamicImage::from(picture.clone());
    let picture = if format == ImageFormat::Jpeg { picture.into_rgb8().into() } else { picture };
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// With a door above its start and below its goal.
fn with_doors(width: usize, height: usize, seed: u64) -> Maze {
    let grid = generate(Pattern::Perfect, width, height, seed).unwrap().grid;
    Maze { grid, start: Point { x: 1, y: 0 }, goals: vec![Point { x: width - 2, y: height - 1 }] }
}

fn is_wall(maze: &Maze, x: usize, y: usize) -> bool {
    let grid = &maze.grid;
    let room = Point { x: x.saturating_sub(1) / 2, y: y.saturating_sub(1) / 2 };
    match (x % 2, y % 2) {
        (1, 1) => false,
        (0, 0) => true,
        (0, _) => x == 0 || grid.has_wall(room, Move::East),
        _ if y == 0 => room != maze.start,
        _ => grid.has_wall(room, Move::South) && room != maze.goals[0],
    }
}

fn draw(maze: &Maze, Look { room, wall, margin, colours: [ink, paper] }: Look) -> RgbaImage {
    let [width, height] =
        [maze.grid.width, maze.grid.height].map(|cells| cells as u32 * (room + wall) + wall);
    let square = |at: u32, side: u32| {
        let at = at.checked_sub(margin).filter(|&at| at < side)?;
        Some((2 * (at / (room + wall)) + u32::from(at % (room + wall) >= wall)) as usize)
    };
    RgbaImage::from_fn(width + 2 * margin, height + 2 * margin, |x, y| {
        let is_ink =
            square(x, width).zip(square(y, height)).is_some_and(|(x, y)| is_wall(maze, x, y));
        Rgba(if is_ink { ink } else { paper })
    })
}

fn opened(picture: &RgbaImage, format: ImageFormat) -> Maze {
    read(&encoded(picture, format)).and_then(MazeDraft::finish).unwrap()
}

#[test]
fn a_picture_of_20_by_20_rooms_is_not_322_by_322_cells() {
    let maze = with_doors(20, 20, 1);
    let picture = draw(&maze, PLAIN);
    assert_eq!((picture.width(), opened(&picture, ImageFormat::Png)), (322, maze));
}

#[test]
fn thin_walls_are_found_in_any_format_colour_and_scale() {
    use ImageFormat::{Bmp, Gif, Jpeg, Png};
    for (seed, (look, scale, format)) in (1..).zip([
        (Look { margin: 31, ..PLAIN }, 0.8, Jpeg),
        (Look { room: 9, wall: 1, margin: 2, ..PLAIN }, 1.0, Gif),
        (Look { colours: [[0, 80, 40, 255], [250, 240, 200, 255]], ..PLAIN }, 1.45, Bmp),
        (Look { colours: [WHITE, [0, 0, 60, 255]], margin: 12, ..PLAIN }, 1.0, Png),
        (Look { colours: [BLACK, [0; 4]], margin: 5, ..PLAIN }, 1.3, Png),
        (Look { colours: [WHITE, [0; 4]], ..PLAIN }, 1.0, Png),
    ]) {
        let maze = with_doors(13, 8, seed);
        let picture = draw(&maze, look);
        let [width, height] =
            [picture.width(), picture.height()].map(|side| (side as f32 * scale) as u32);
        assert_eq!(
            opened(&resize(&picture, width, height, FilterType::Triangle), format),
            maze,
            "{seed}"
        );
    }
}

#[test]
fn blocks_are_cells_at_any_scale_and_either_way_round() {
    let maze = with_doors(9, 6, 2);
    for (side, margin, colours) in [
        (1, 0, [BLACK, WHITE]),
        (1, 3, [BLACK, WHITE]),
        (11, 25, [BLACK, WHITE]),
        (7, 0, [WHITE, BLACK]),
        (7, 10, [WHITE, BLACK]),
    ] {
        let found = opened(
            &draw(&maze, Look { room: side, wall: side, margin, colours }),
            ImageFormat::Png,
        );
        assert_eq!(
            (found.grid.width, found.start, &*found.goals),
            (19, Point { x: 3, y: 0 }, &[Point { x: 15, y: 12 }][..])
        );
        assert!(
            found
                .grid
                .points()
                .all(|cell| found.grid.is_solid(cell) == is_wall(&maze, cell.x, cell.y))
        );
    }
}

#[test]
fn coloured_marks_are_the_ends_unless_a_legend_says_otherwise() {
    let mut picture = draw(&with_doors(8, 8, 3), PLAIN);
    for (x, y) in (0..64).map(|pixel| (pixel % 8, pixel / 8)) {
        picture.put_pixel(5 + x + 16 * 2, 5 + y + 16, Rgba([220, 30, 30, 255]));
        picture.put_pixel(5 + x + 16 * 4, 5 + y + 16 * 6, Rgba([20, 170, 40, 255]));
    }
    let bytes = encoded(&picture, ImageFormat::Png);
    let ends = [Point { x: 4, y: 6 }, Point { x: 2, y: 1 }];
    let found =
        |legend: &str| with_legend(&bytes, legend).map(|maze| [maze.start, maze.goals[0]]).unwrap();
    assert_eq!([found(""), found("#ff0000=start #00a028=goal")], [ends, [ends[1], ends[0]]]);
}

#[test]
fn a_round_maze_is_traced_only_when_asked() {
    let rings = RgbaImage::from_fn(300, 300, |x, y| {
        let radius = ((x.abs_diff(150).pow(2) + y.abs_diff(150).pow(2)) as f32).sqrt();
        let is_gap =
            x.abs_diff(150) < 10 && (y < 150) == ((radius / 28.0) as u32).is_multiple_of(2);
        Rgba(if radius % 28.0 > 24.0 && radius < 141.0 && !is_gap { BLACK } else { WHITE })
    });
    let bytes = encoded(&rings, ImageFormat::Jpeg);
    assert!(refusal(&bytes).contains("no grid") && refusal(&bytes).contains("--trace"));
    let choices = Choices {
        trace: Some(60),
        start: Some(Point { x: 30, y: 0 }),
        goal: Some(Point { x: 30, y: 30 }),
        ..Choices::default()
    };
    let reading = MazeFile::of(&bytes).unwrap().read(&choices).unwrap();
    assert!(reading.account().starts_with("Traced at 60 cells across"));
    let route = Terrain::new(reading.certain().unwrap().finish().unwrap()).shortest().unwrap();
    assert!(route > 200, "{route} moves cut through a wall");
}

#[test]
fn a_picture_past_the_limit_is_refused_from_its_header() {
    let mut bytes = encoded(&RgbaImage::new(1, 1), ImageFormat::Gif);
    bytes[6..10].copy_from_slice(&[0x70, 0x17, 0x70, 0x17]);
    assert!(refusal(&bytes).contains("6000 x 6000 pixels, past the limit"));
    let whole = encoded(&draw(&with_doors(5, 5, 1), PLAIN), ImageFormat::Png);
    assert!(refusal(&whole[..whole.len() / 2]).contains("the PNG is damaged"));
    assert!(refusal(encoded(&RgbaImage::new(9, 9), ImageFormat::Png)).contains("one colour"));
    assert!(refusal(b"RIFF\0\0\0\0WEBPVP8 ").contains("a WEBP picture cannot be opened"));
}
