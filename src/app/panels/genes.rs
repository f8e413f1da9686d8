//! Pictures of genes: one genome as a strip, and a population as a heat map.

use egui::{Color32, ColorImage, Mesh, Painter, Rect, TextureHandle, TextureOptions, Ui, pos2};

use crate::evolution::{GeneSpace, Population};
use crate::sim::View;
use crate::ui::palette::{self, BLUE, Fade, GOLD, GREEN, LINE, PINK};
use crate::ui::widgets::{canvas, key, note};

const MOST_CELLS: usize = 256;
const SMALLEST_MARKED: f32 = 6.0;

fn colour(gene: f32, space: &GeneSpace) -> Color32 {
    let (low, high) = space.bounds();
    match space.bits_per_gene() {
        Some(_) => [BLUE, GOLD, GREEN, palette::INK][gene as usize % 4],
        // Steep in the middle, where the weights of a first generation all lie.
        None => {
            let value = 2.0 * (gene - low) / (high - low) - 1.0;
            LINE.lerp_to_gamma(
                if value < 0.0 { BLUE } else { GOLD },
                (1.15 * value.abs() / (value.abs() + 0.15)).min(1.0),
            )
        }
    }
}

/// One gene as it is shown.
pub struct Tile {
    pub place: Rect,
    pub gene: f32,
    pub opacity: f32,
}

/// How a scene's genes look.
#[derive(Clone, Copy)]
pub struct GeneStyle<'a> {
    pub space: &'a GeneSpace,
    pub view: &'a dyn View,
}

impl GeneStyle<'_> {
    /// Paints a tile for each of `length` genes, or for an even sample of a long genome. A gene
    /// that is NaN leaves a gap.
    pub fn strip(
        self,
        painter: &Painter,
        rect: Rect,
        length: usize,
        tile: impl Fn(usize, Rect) -> Option<Tile>,
    ) {
        let (cells, mut mesh) = (length.min(MOST_CELLS), Mesh::default());
        let tiles: Vec<Tile> = (0..cells)
            .filter_map(|index| tile(index * length / cells, slot(rect, index, cells)))
            .filter(|tile| !tile.gene.is_nan())
            .collect();
        for tile in &tiles {
            mesh.add_colored_rect(tile.place, colour(tile.gene, self.space).faded(tile.opacity));
        }
        painter.add(mesh);
        for tile in tiles.iter().filter(|tile| tile.place.width() >= SMALLEST_MARKED) {
            self.view.mark_gene(painter, tile.place, tile.gene);
        }
    }

    pub fn genome(self, painter: &Painter, rect: Rect, genes: &[f32]) {
        self.strip(painter, rect, genes.len(), |gene, place| {
            Some(Tile { place, gene: genes[gene], opacity: 1.0 })
        });
    }
}

pub fn slot(rect: Rect, index: usize, cells: usize) -> Rect {
    let width = rect.width() / cells as f32;
    let left = rect.left() + index as f32 * width;
    Rect::from_x_y_ranges(left..=left + width - f32::from(width > 4.0), rect.y_range())
}

/// Rings the genes that mutated.
pub fn mark_mutations(
    painter: &Painter,
    rect: Rect,
    length: usize,
    mutated: &[usize],
    opacity: f32,
) {
    for &gene in mutated.iter().take(MOST_CELLS) {
        painter.rect_stroke(
            slot(rect, gene, length),
            1.0,
            (2.0, PINK.faded(opacity)),
            egui::StrokeKind::Outside,
        );
    }
}

/// The population with one column for each agent and one row for each gene.
#[derive(Default)]
pub struct GeneMap {
    picture: Option<((u64, u64), TextureHandle)>,
}

impl GeneMap {
    /// `version` changes whenever the population does. Returns an agent that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        population: &Population,
        space: &GeneSpace,
        version: (u64, u64),
    ) -> Option<usize> {
        ui.horizontal(|ui| {
            if space.bits_per_gene().is_none() {
                key(ui, BLUE, "low");
                key(ui, GOLD, "high");
            }
            note(ui, match space.grown_for(population.genome(0)) {
                Some(_) => "One column for each agent and one row for each innovation, the newest lowest.",
                None => "One column for each agent and one row for each gene. Rows of one colour mean that the population has converged.",
            });
        });
        let (_, texture) = match self.picture.take().filter(|(shown, _)| *shown == version) {
            Some(picture) => self.picture.insert(picture),
            None => self.picture.insert((
                version,
                ui.ctx().load_texture("genes", picture(population, space), TextureOptions::NEAREST),
            )),
        };
        let (rect, response) = canvas(ui, ui.available_height());
        ui.painter().image(
            texture.id(),
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        let across = (response.interact_pointer_pos().filter(|_| response.clicked())?.x
            - rect.left())
            / rect.width();
        Some(((across * population.size() as f32) as usize).min(population.size() - 1))
    }
}

fn picture(population: &Population, space: &GeneSpace) -> ColorImage {
    let agents = population.size();
    let columns = population.size().min(2 * MOST_CELLS);
    let sample: Vec<_> =
        (0..columns).map(|column| population.genome(column * agents / columns)).collect();
    let sample = space.align(&sample);
    let genes = sample.iter().map(|genes| genes.len()).max().unwrap_or(0);
    let rows = genes.min(MOST_CELLS / 2);
    let pixel = |index: usize| {
        let gene = sample[index % columns].get(index / columns * genes / rows);
        gene.filter(|gene| !gene.is_nan()).map_or(Color32::TRANSPARENT, |&gene| colour(gene, space))
    };
    ColorImage::new([columns, rows], (0..columns * rows).map(pixel).collect())
}
