//! Black-and-white PNGs, at one pixel a cell.

use std::io::Cursor;

use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, Limits};

use super::super::grid::{Grid, MazeDraft, Point, Style};
use super::marks::between_openings;
use crate::error::{Result, ensure, invalid};

pub fn read(bytes: &[u8]) -> Result<MazeDraft> {
    let damaged = |error: ImageError| invalid!("the PNG is damaged: {error}");
    let decoder =
        PngDecoder::with_limits(Cursor::new(bytes), Limits::default()).map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let mut grid = Grid::open(width as usize, height as usize, Style::Blocks)?;
    for (x, y, pixel) in
        DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8().enumerate_pixels()
    {
        let [colour @ .., alpha] = pixel.0;
        let is_black = colour.iter().all(|&channel| channel < 64);
        ensure!(
            alpha > 191 && (is_black || colour.iter().all(|&channel| channel > 191)),
            "pixel {x},{y} is neither black nor white; a maze picture has black walls and white paths, at one pixel a cell"
        );
        grid.set_solid(Point { x: x as usize, y: y as usize }, is_black);
    }
    Ok(between_openings(MazeDraft::unmarked(grid)))
}
