//! The flock in the window.

mod scenery;
mod senses;

use bevy_ecs::prelude::*;
use egui::{
    Align2, Color32, FontId, InputState, Key, Painter, Pos2, Rect, Sense, Ui, Vec2, pos2, vec2,
};
use finchlab::scene::palette::{BACKDROP, Fade, INK, RED};
use finchlab::scene::ui::art::{burst, swell};
use finchlab::scene::ui::network_diagram;
use finchlab::scene::ui::widgets::note;
use finchlab::scene::ui::{Art, Pose};
use finchlab::scene::words::counted;
use finchlab::scene::{
    Alive, Brain, Fitness, Ghost, Request, Shot, Stage, Value, View, Wiring, switched_on,
};
use finchlab::{Network, Run};

use super::rules::INPUT_NAMES;
use super::settings::Physics;
use super::systems::{Bird, Crashed, Flap, Pipe, Senses, Sky};

/// More birds than this only hide each other.
const MOST_BIRDS: usize = 250;
/// More names than this do not fit beside their birds.
const MOST_TAGS: usize = 4;
const HATCHING_TICKS: f32 = 14.0;
const FADING_TICKS: f32 = 36.0;
/// The strip of ground below the floor, as a share of the floor's depth.
const GROUND: f32 = 0.07;

static FINCH: Art = Art { svg: include_str!("../../../../assets/finch.svg"), cells: 3 };

#[derive(Default)]
pub struct FlappyView {
    /// How far the scenery has scrolled in earlier rounds, so that it never jumps.
    travelled: f32,
    last_tick: f32,
}

/// From the world's pixels to the screen's.
#[derive(Clone, Copy)]
struct Camera {
    area: Rect,
    origin: Pos2,
    scale: f32,
}

impl Camera {
    fn fit(area: Rect, physics: &Physics) -> Self {
        let scale =
            (area.height() / (physics.floor * (1.0 + GROUND))).min(area.width() / physics.width);
        let behind = ((area.width() - physics.width * scale) * 0.3).max(0.0);
        Self {
            area,
            scale,
            origin: pos2(
                area.left() + behind,
                area.bottom() - physics.floor * (1.0 + GROUND) * scale,
            ),
        }
    }

    fn at(self, x: f32, y: f32) -> Pos2 {
        self.origin + vec2(x, y) * self.scale
    }

    fn world_x(self, screen_x: f32) -> f32 {
        (screen_x - self.origin.x) / self.scale
    }
}

impl View for FlappyView {
    fn draw(&mut self, ui: &mut Ui, shot: &Shot<'_>, requests: &mut Vec<Request>) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click());
        let world = shot.stage.world();
        let Some(sky) = world.get_resource::<Sky>().filter(|_| response.rect.is_positive()) else {
            return;
        };
        let camera = Camera::fit(response.rect, &sky.physics);
        shot.canvas.fit_camera(camera.origin, camera.scale);
        // How many ticks the picture lags behind the simulation.
        let lag = if shot.stage.ticks() == 0 { 0.0 } else { 1.0 - shot.blend };
        let tick = shot.stage.ticks() as f32 - lag;
        self.travelled = (self.travelled
            + (tick - self.last_tick).max(0.0) * sky.physics.pipe_speed)
            % scenery::PERIOD;
        self.last_tick = tick;

        let columns: Vec<_> = world
            .try_query::<(Entity, &Pipe)>()
            .map(|mut pipes| pipes.iter(world).map(|(entity, pipe)| (entity, pipe.0)).collect())
            .unwrap_or_default();
        let ahead = sky.physics.column_ahead(columns.iter().map(|&(_, column)| column));
        let inspected =
            shot.focus.and_then(|id| shot.stage.agent(id)).filter(EntityRef::contains::<Alive>);
        scenery::backdrop(ui, shot.canvas, camera, &sky.physics, self.travelled);
        if let Some(bird) = inspected {
            senses::flap_map(&shot.canvas.layer(ui), camera, sky, ahead, bird);
        }
        for &(pipe, column) in &columns {
            scenery::pipes(shot.canvas, pipe, camera, sky, column, lag);
        }
        let foreground = shot.canvas.layer(ui);
        scenery::ground(&foreground, camera, &sky.physics, self.travelled);
        let places = birds([&foreground, &painter], camera, &sky.physics, shot, lag);
        if let Some(bird) = inspected {
            senses::sensors([&foreground, &painter], camera, sky, ahead, bird, lag, shot.boldness);
        }
        headline(&painter, camera, sky);

        requests.extend(Request::select(&response, &places, 40.0 * camera.scale));
    }

    fn inspect(&mut self, ui: &mut Ui, shot: &Shot<'_>, agent: EntityRef<'_>) {
        let Some(&Senses(senses)) = agent.get() else { return };
        let Some((Brain(network), &Wiring(switches))) =
            agent.get::<Brain<Network>>().zip(agent.get())
        else {
            return senses::meters(ui, senses);
        };
        let meaning = |_, output: f32| if output > 0.5 { "flap" } else { "glide" };
        let (senses, count) = switched_on(senses, switches);
        let (names, _) = switched_on(INPUT_NAMES, switches);
        network_diagram(ui, shot, network, (&senses[..count], &names[..count]), meaning);
        if shot.focus.is_some() {
            note(ui, "Arrows in the sky mark where it would flap at its present velocity.");
        }
    }

    fn portrait(&self, painter: &Painter, rect: Rect, colour: Color32) {
        for (cell, colour) in (0..).zip([colour, colour, Color32::WHITE]) {
            FINCH.paint(painter, cell, rect, colour);
        }
    }

    fn challenge(&self, run: &Run) -> Option<(&'static str, &'static str, Value)> {
        let physics = Physics::read(run.settings());
        let narrower = (physics.gap * 0.85).round();
        (narrower > 3.0 * physics.bird_half_height)
            .then(|| ("Narrow the gap", Physics::KEYS.gap.name(), f64::from(narrower).into()))
    }

    fn controls(&self) -> Option<(&'static str, f32)> {
        Some(("You are the pink bird. Press Space or click to flap.", 1.0))
    }

    fn steer(
        &self,
        input: &InputState,
        is_stage_pressed: bool,
        player: &mut EntityWorldMut<'_>,
    ) -> bool {
        let is_fresh_press = |event: &egui::Event| {
            matches!(
                event,
                egui::Event::Key {
                    key: Key::Space | Key::ArrowUp,
                    pressed: true,
                    repeat: false,
                    ..
                }
            )
        };
        let flaps = is_stage_pressed || input.events.iter().any(is_fresh_press);
        if flaps {
            player.insert(Flap(true));
        }
        flaps
    }

    fn standing(&self, _stage: Stage<'_>, agent: EntityRef<'_>) -> f64 {
        agent.get::<Fitness>().map_or(0.0, |fitness| fitness.ticks.into())
    }

    fn result(&self, stage: Stage<'_>, agent: EntityRef<'_>) -> String {
        let flight = stage.world().get_resource::<Sky>().zip(agent.get::<Fitness>());
        let pipes = counted(
            flight.map_or(0, |(sky, fitness)| sky.track.pipes_scored(fitness.ticks)).into(),
            "pipe",
        );
        if agent.contains::<Crashed>() { format!("{pipes}, crashed") } else { pipes }
    }
}

/// Draws the birds, and returns where each one is.
fn birds(
    [behind, painter]: [&Painter; 2],
    camera: Camera,
    physics: &Physics,
    shot: &Shot<'_>,
    lag: f32,
) -> Vec<(usize, Pos2)> {
    let dead_for =
        |bird: &EntityRef<'_>| match bird.get::<Fitness>().filter(|_| bird.contains::<Crashed>()) {
            Some(fitness) => shot.time() - fitness.ticks as f32,
            None => -1.0,
        };
    let size = vec2(1.5 * (physics.bird_right - physics.bird_left), 3.3 * physics.bird_half_height)
        * camera.scale;
    let has_player = shot.player().is_some();
    let hatched = shot.time() / HATCHING_TICKS;
    let (mut places, mut ghosts) = (Vec::new(), Vec::new());
    for (id, agent) in shot.cast(MOST_BIRDS, |bird| dead_for(bird) < FADING_TICKS) {
        let Some(&Bird { y, velocity, .. }) = agent.get::<Bird>() else { continue };
        let dead_for = dead_for(&agent);
        let fallen = dead_for.max(0.0);
        let height = y - if dead_for < 0.0 { velocity * lag } else { -0.12 * fallen * fallen };
        let place = camera.at(
            physics.bird_left.midpoint(physics.bird_right) - fallen * physics.pipe_speed,
            height.min(physics.floor - physics.bird_half_height),
        );
        let tilt = (velocity * 0.065).clamp(-0.5, 0.9) + 0.06 * fallen;
        // The wing beats down with a flap and rises again as the bird slows.
        let stroke = (-velocity / physics.flap.max(0.1)).clamp(-0.6, 1.0);
        let is_star = id == shot.leader || Some(id) == shot.focus;
        let opacity = if fallen > 0.0 {
            0.6 * (1.0 - fallen / FADING_TICKS)
        } else if is_star {
            1.0
        } else if agent.contains::<Ghost>() && has_player {
            0.7
        } else {
            0.96
        };
        let colour =
            if fallen > 0.0 { Color32::LIGHT_GRAY } else { shot.colour(id, &agent) }.faded(opacity);
        let pose = Pose { place, size: size * swell(hatched), angle: tilt, colour };
        let wing = Pose { angle: tilt - 0.8 * stroke, ..pose };
        let face = Pose { colour: Color32::WHITE.faded(opacity), ..pose };
        for (cell, pose) in (0..).zip([pose, wing, face]) {
            shot.canvas.sprite(Some(agent.id()), &FINCH, cell, pose);
        }
        // A few birds' feathers stand for the flock's.
        if is_star || id % 4 == 0 {
            let crash = camera.at(
                physics.bird_left.midpoint(physics.bird_right) - fallen * physics.pipe_speed,
                y.min(physics.floor),
            );
            burst(
                behind,
                crash,
                0.9 * size.x,
                shot.colour(id, &agent),
                1.5 * fallen / FADING_TICKS,
                id,
            );
        }
        ghosts.extend((agent.contains::<Ghost>() && fallen == 0.0).then_some((id, place)));
        places.push((id, place));
    }
    let nest = camera.at(
        physics.bird_left.midpoint(physics.bird_right) - shot.time() * physics.pipe_speed,
        physics.start_y,
    );
    (0..2).for_each(|shell| burst(behind, nest, 1.5 * size.x, INK, hatched / 2.0, shell));
    if ghosts.len() > MOST_TAGS {
        let column = camera.area.with_max_x(camera.at(physics.bird_left, 0.0).x - 1.2 * size.x);
        shot.name_column(painter, &ghosts, column.shrink(8.0));
    } else {
        shot.name_tags(painter, &ghosts, 0.7 * size.x);
    }
    if let Some(&(_, place)) = places.iter().find(|(id, _)| Some(*id) == shot.focus) {
        painter.circle_stroke(place, 0.56 * size.max_elem(), (1.5 * shot.boldness, Color32::WHITE));
    }
    places
}

/// The pipes scored, and a warning on a hard course.
fn headline(painter: &Painter, camera: Camera, sky: &Sky) {
    let size = (camera.area.height() * 0.1).clamp(26.0, 64.0).round();
    for (offset, colour) in
        [(Vec2::splat(size / 20.0), BACKDROP.faded(0.8)), (Vec2::ZERO, Color32::WHITE)]
    {
        let place = camera.area.center_top() + vec2(0.0, 6.0) + offset;
        let figure = painter.text(
            place,
            Align2::CENTER_TOP,
            sky.pipes_scored,
            FontId::proportional(size),
            colour,
        );
        let unit = if sky.pipes_scored == 1 { "pipe" } else { "pipes" };
        painter.text(
            figure.center_bottom() - vec2(0.0, size / 8.0),
            Align2::CENTER_TOP,
            unit,
            FontId::proportional((size / 3.0).max(12.0).round()),
            colour,
        );
    }
    if sky.course.is_hard() {
        let text = painter.layout_no_wrap(
            "Hard course: it has killed good birds".to_owned(),
            FontId::proportional(12.5),
            BACKDROP,
        );
        let place = Align2::RIGHT_BOTTOM
            .anchor_size(camera.area.right_bottom() - vec2(16.0, 7.0), text.size());
        painter.rect_filled(place.expand2(vec2(8.0, 3.0)), 10.0, RED);
        painter.galley(place.min, text, BACKDROP);
    }
}
