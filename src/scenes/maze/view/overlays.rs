//! The heat map of visits, the archive and its frontier, the best route and the shortest.

use std::sync::Arc;

use egui::{Color32, Mesh, Painter, Rect, Ui};
use finchlab::Run;
use finchlab::scene::Shot;
use finchlab::scene::mazes::{Move, Point, Terrain, Walk, moves};
use finchlab::scene::palette::{self, BLUE, Fade, GOLD, GREEN, PINK, unfaded};
use finchlab::scene::ui::Picture;

use super::super::MazeScene;
use finchlab::scene::ui::maze::Camera;

/// The moves of one generation that count towards the heat map.
const VISITS_BUDGET: usize = 100_000;
/// The cells that may be repainted in a second, which slows the overlays of a huge maze.
const CELLS_PER_SECOND: f64 = 2e6;

pub struct Overlays {
    pub shows_visits: bool,
    pub shows_frontier: bool,
    pub shows_best: bool,
    pub shows_shortest: bool,
    /// All below belongs to this maze and seed.
    subject: Option<(Arc<Terrain>, u64)>,
    visits: Vec<u32>,
    /// The generation whose visits were counted last.
    counted: Option<u64>,
    /// With the generation and the switches that it was painted for, and when.
    painted: Option<(Picture, (u64, bool, bool), f64)>,
    shortest: Option<Vec<Point>>,
    best: BestRoute,
}

/// The champion's, which is too long in a large maze to be walked on every frame.
#[derive(Default)]
pub struct BestRoute {
    genes: Vec<f32>,
    corners: Vec<Point>,
    pub walk: Walk,
}

impl Default for Overlays {
    fn default() -> Self {
        Self {
            shows_visits: false,
            shows_frontier: true,
            shows_best: true,
            shows_shortest: false,
            subject: None,
            visits: Vec::new(),
            counted: None,
            painted: None,
            shortest: None,
            best: Default::default(),
        }
    }
}

impl Overlays {
    /// Counts the visits of each generation that is shown.
    fn follow(&mut self, scene: &MazeScene, run: &Run) {
        let is_same = self.subject.as_ref().is_some_and(|(terrain, seed)| {
            Arc::ptr_eq(terrain, &scene.terrain) && *seed == run.seed()
        });
        if !is_same || self.counted > Some(run.generations()) {
            self.subject = Some((scene.terrain.clone(), run.seed()));
            self.best = Default::default();
            self.visits = vec![0; scene.terrain.maze.grid.cell_count()];
            self.counted = None;
            self.painted = None;
            self.shortest = None;
        }
        if self.counted.replace(run.generations()) != Some(run.generations()) {
            let population = run.population();
            for (id, genes) in population
                .genomes()
                .enumerate()
                .take(VISITS_BUDGET.div_ceil(population.genome_length()))
            {
                for (_, cell) in scene.terrain.trace(scene.start_of(population, id), moves(genes)) {
                    self.visits[cell as usize] = self.visits[cell as usize].saturating_add(1);
                }
            }
        }
    }

    pub fn on_the_ground(&mut self, ui: &Ui, camera: Camera, scene: &MazeScene, shot: &Shot<'_>) {
        let run = shot.run;
        self.follow(scene, run);
        let wanted =
            (run.generations(), self.shows_visits, self.shows_frontier && run.archive().is_some());
        let now = ui.input(|input| input.time);
        if !wanted.1 && !wanted.2 {
            return;
        }
        let is_too_soon =
            |painted_at: f64| now - painted_at < self.visits.len() as f64 / CELLS_PER_SECOND;
        match &self.painted {
            Some((_, shown, _)) if *shown == wanted => {}
            Some((_, _, painted_at)) if is_too_soon(*painted_at) => ui.ctx().request_repaint(),
            _ => self.painted = Some((self.picture(scene, run), wanted, now)),
        }
        if let Some((painted, ..)) = &self.painted {
            shot.canvas.picture(painted, camera.bounds);
        }
    }

    fn picture(&self, scene: &MazeScene, run: &Run) -> Picture {
        let grid = &scene.terrain.maze.grid;
        let mut pixels = vec![[0; 4]; grid.cell_count()];
        let archive = run.archive().filter(|_| self.shows_frontier);
        let [explored, frontier] = if grid.cell_count() > 10_000 {
            [BLUE.faded(0.2), PINK.faded(0.9)]
        } else {
            [BLUE.faded(0.13), PINK.faded(0.26)]
        }
        .map(unfaded);
        for &cell in archive.map(|archive| archive.found()).unwrap_or_default() {
            pixels[cell as usize] = explored;
        }
        if self.shows_visits {
            let most = libm::log1pf(self.visits.iter().copied().max().unwrap_or_default() as f32);
            for (pixel, &visits) in
                pixels.iter_mut().zip(&self.visits).filter(|(_, visits)| **visits > 0)
            {
                *pixel = unfaded(palette::heat(libm::log1pf(visits as f32) / most).faded(0.7));
            }
        }
        for cell in
            archive.iter().flat_map(|archive| archive.frontier()).take(10 * run.population().size())
        {
            pixels[cell as usize] = frontier;
        }
        Picture::new([grid.width, grid.height], pixels)
    }

    pub fn best_route(&mut self, scene: &MazeScene, run: &Run) -> Option<&BestRoute> {
        self.follow(scene, run);
        let (terrain, genes) = (&scene.terrain, run.champion_genes()?);
        if self.best.genes != genes {
            self.best = BestRoute {
                genes: genes.to_vec(),
                corners: corners(terrain, moves(genes)),
                walk: terrain.walk(terrain.start, moves(genes)),
            };
        }
        Some(&self.best)
    }

    pub fn routes(
        &mut self,
        painter: &Painter,
        camera: Camera,
        scene: &MazeScene,
        shot: &Shot<'_>,
    ) {
        let terrain = &*scene.terrain;
        let width = (0.1 * camera.cell).clamp(2.0, 6.0) * shot.boldness;
        if self.shows_shortest {
            let shortest =
                self.shortest.get_or_insert_with(|| corners(terrain, terrain.shortest_route()));
            route(
                painter,
                camera,
                shortest,
                2.2 * width,
                GREEN.lerp_to_gamma(palette::BACKDROP, 0.3),
            );
        }
        if self.shows_best
            && let Some(best) = self.best_route(scene, shot.run)
        {
            route(
                painter,
                camera,
                &best.corners,
                width,
                GOLD.lerp_to_gamma(palette::BACKDROP, 0.15),
            );
        }
    }
}

/// The start of a route, the cells at which it turns, and its end.
fn corners(terrain: &Terrain, moves: impl IntoIterator<Item = Move>) -> Vec<Point> {
    let (mut corners, mut heading) = (vec![terrain.maze.start], None);
    for (direction, cell) in terrain.trace(terrain.start, moves) {
        if heading.replace(direction) == Some(direction) {
            corners.pop();
        }
        corners.push(terrain.point(cell));
    }
    corners
}

fn route(painter: &Painter, camera: Camera, corners: &[Point], width: f32, colour: Color32) {
    let (mut mesh, mut from) = (Mesh::default(), camera.centre(corners[0]));
    for to in corners.iter().map(|&corner| camera.centre(corner)) {
        // Turns within the line's own width would not be seen.
        if (to - from).abs().max_elem() >= width.min(0.99 * camera.cell.max(2.0)) {
            let leg = Rect::from_two_pos(std::mem::replace(&mut from, to), to).expand(width / 2.0);
            if leg.intersects(camera.area) {
                mesh.add_colored_rect(leg, colour);
            }
        }
    }
    painter.add(mesh);
}
