//! Birds evolve networks that fly through gaps in pipes.

mod course;
mod exam;
mod export;
mod flock;
mod hard_courses;
mod rules;
mod settings;
mod systems;
#[cfg(test)]
mod tests;
mod title;
mod track;
#[cfg(feature = "gui")]
mod view;

use std::any::Any;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use self::course::Course;
use self::hard_courses::HardCourses;
use self::settings::{BrainSettings, CourseSettings, Goal, Physics, Start};
use self::title::Title;
use self::track::Track;
use crate::error::{Result, ensure};
use crate::evolution::{GeneSpace, Population, real_genes};
use crate::limits;
use crate::neural::{Network, Shape};
use crate::random::{Purpose, stream};
use crate::settings::{Preset, Schema, Settings};
use crate::sim::{
    Batch, Brain, Compute, Contender, Fitness, Judgement, Memory, Report, Results, Scene,
};
use crate::words::{count, counted};

#[derive(Clone)]
pub struct Flappy {
    physics: Arc<Physics>,
    track: Arc<Track>,
    shape: Arc<Shape>,
    space: GeneSpace,
    training: CourseSettings,
    goal: Goal,
    hard: HardCourses,
    title: Title,
    test: Test,
}

/// What a checkpoint holds of the scene.
#[derive(Serialize, Deserialize)]
struct Learnt {
    kept: HardCourses,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    deposed: Option<Contender>,
}

/// The flights that make up one fitness.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Test {
    ticks: u32,
    /// The hard ones come first.
    courses: Vec<Course>,
}

impl Scene for Flappy {
    fn schema() -> Schema {
        let groups = [
            real_genes(),
            Physics::declared(),
            BrainSettings::declared(),
            CourseSettings::declared(),
            Goal::declared(),
        ];
        Schema {
            name: "flappy",
            title: "Flappy",
            settings: groups.concat(),
            presets: vec![
                Preset { name: "flappy", text: include_str!("../../../configs/flappy.ron") },
                Preset {
                    name: "flappy-textbook",
                    text: include_str!("../../../configs/flappy-textbook.ron"),
                },
                Preset {
                    name: "flappy-arcade",
                    text: include_str!("../../../configs/flappy-arcade.ron"),
                },
            ],
        }
    }

    fn build(settings: &Settings) -> Result<Self> {
        let (physics, brain) = (Physics::read(settings), BrainSettings::read(settings));
        let (training, goal) = (CourseSettings::read(settings), Goal::read(settings));
        physics.check_passable()?;
        ensure!(
            settings.get::<usize>("evolution.population") * (training.fresh + training.hard + 1)
                <= limits::TOTAL_TRIALS,
            "the population times its courses is past the limit of {} flights a generation",
            count(limits::TOTAL_TRIALS as u64)
        );
        let shape = Shape {
            input_scale: brain.input_scale,
            hidden: brain.hidden,
            outputs: 1,
            activation: brain.activation,
        };
        let space = match brain.start {
            Start::Xavier => GeneSpace::weights(shape.xavier_bounds(), brain.weight_limit),
            Start::Uniform => GeneSpace::weights(vec![1.0; shape.gene_count()], brain.weight_limit),
        };
        Ok(Self {
            test: Test { ticks: training.ticks.min(physics.ticks), courses: Vec::new() },
            track: Arc::new(Track::new(&physics)),
            physics: Arc::new(physics),
            shape: Arc::new(shape),
            hard: HardCourses::default(),
            title: Title::default(),
            space,
            training,
            goal,
        })
    }

    #[cfg(feature = "gui")]
    fn view() -> Box<dyn crate::app::View> {
        Box::<view::FlappyView>::default()
    }

    fn genes(&self) -> GeneSpace {
        self.space.clone()
    }

    fn add_systems(&self, schedule: &mut Schedule) {
        systems::add_to(schedule);
    }

    fn add_brain(&self, agent: &mut EntityWorldMut<'_>, genes: &[f32]) {
        let network = Network::new(self.shape.clone(), genes)
            .expect("genes are checked when they are loaded");
        agent.insert(Brain(network));
    }

    fn set_stage(&self, world: &mut World, agents: &[Entity], round: usize) {
        systems::set_stage(
            world,
            agents,
            &self.physics,
            &self.test.courses[round],
            self.test.ticks,
        );
    }

    fn goal(&self) -> String {
        match self.goal.exam_courses {
            0 => format!(
                "score {} on every course of a generation",
                counted(self.goal.pipes.into(), "pipe")
            ),
            courses => format!("pass an exam of {}", counted(courses as u64, "fresh course")),
        }
    }

    fn ticks_per_second(&self) -> f32 {
        self.physics.ticks_per_second
    }

    fn rounds(&self) -> usize {
        self.test.courses.len()
    }

    fn begin(&mut self, seed: u64, generation: u64) {
        self.test.courses =
            self.hard.line_up(self.training.hard, self.training_pipes(), seed, generation);
        let mut random = stream(seed, generation, Purpose::Courses);
        self.test.courses.extend((0..self.training.fresh).map(|_| Course::fresh(random.random())));
    }

    fn batch(&self) -> Option<&dyn Batch> {
        Some(self)
    }

    fn judge(&mut self, results: &Results<'_>) -> Option<Judgement> {
        let mut hard = self.hard.clone();
        hard.learn(&self.test, results, self.training.hard);
        let outcome = self.examine(results, &mut hard)?;
        let (champion, title) = self.award_title(results, &outcome)?;
        (self.hard, self.title) = (hard, title);
        Some(Judgement {
            champion: Some(champion),
            is_solved: outcome.reaches_goal,
            exam_steps: outcome.exam_steps,
            ..Judgement::default()
        })
    }

    fn memory(&self) -> Option<Memory> {
        Some(Memory::of(&Learnt { kept: self.hard.clone(), deposed: self.title.deposed.clone() }))
    }

    fn recall(&mut self, memory: &Memory) -> Result<()> {
        let Learnt { kept, deposed } = memory.read()?;
        if let Some(deposed) = &deposed {
            self.clone().rehearse(&deposed.genes, deposed.test.as_ref())?;
        }
        (self.hard, self.title.deposed) = (kept, deposed);
        Ok(())
    }

    fn inherit(&mut self, previous: &dyn Any, _population: &mut Arc<Population>) {
        if let Some(previous) = previous.downcast_ref::<Self>() {
            self.hard = previous.hard.clone();
            // Its recorded test might not fit a shorter flight.
            self.title.deposed = previous
                .title
                .deposed
                .clone()
                .filter(|_| previous.physics.ticks == self.physics.ticks);
        }
    }

    fn rehearse(&mut self, genes: &[f32], test: Option<&Memory>) -> Result<()> {
        Network::new(self.shape.clone(), genes)?;
        self.test = match test {
            Some(test) => test.read()?,
            None => Test { ticks: self.physics.ticks, courses: vec![Course::fresh(0)] },
        };
        ensure!(
            (1..=self.physics.ticks).contains(&self.test.ticks),
            "the test's ticks must be from 1 to `world.ticks`"
        );
        ensure!((1..=100).contains(&self.rounds()), "the test must have from 1 to 100 courses");
        Ok(())
    }

    fn brain(&self) -> Option<&Shape> {
        Some(&self.shape)
    }

    fn export(&self, genes: &[f32]) -> serde_json::Value {
        Network::new(self.shape.clone(), genes)
            .map(|network| export::bird(&network, &self.physics))
            .unwrap_or_default()
    }

    fn report(&self, genes: &[f32], count: usize, seed: u64, compute: Compute) -> Option<Report> {
        self.report_card(genes, count, seed, compute)
    }

    fn easier_world(&self, report: &Report) -> Option<String> {
        let (cause, _) = report.main_death()?;
        let remedies = [
            "a weaker `world.flap` or more `world.gravity`",
            "a stronger `world.flap` or less `world.gravity`",
            "a wider `world.gap` or a lower `world.pipe_speed`",
            "a wider `world.gap`, a lower `world.pipe_speed` or a stronger `world.flap`",
        ];
        Some(remedies[exam::DEATHS.iter().position(|death| death == cause)?].to_owned())
    }

    fn obstacle(&self) -> Option<String> {
        if self.physics.pipe_return + self.physics.pipe_width <= self.physics.bird_left {
            return Some(
                "Pipes return behind the birds, and so score without being passed.".to_owned(),
            );
        }
        let most = self.training_pipes();
        (self.goal.exam_courses == 0 && most < self.goal.pipes).then(|| {
            format!(
                "A training course has only {}, so no bird can score {}.",
                counted(most.into(), "pipe"),
                self.goal.pipes
            )
        })
    }
}

impl Flappy {
    /// The pipes that a bird scores on a whole training course.
    fn training_pipes(&self) -> u32 {
        self.track.pipes_scored(self.test.ticks)
    }
}

impl Batch for Flappy {
    fn evaluate(&self, population: &Population, rounds: &mut [Fitness], compute: Compute) {
        let flights = self.fly(population.genes(), &self.test.courses, self.test.ticks, compute);
        for (round, flight) in rounds.iter_mut().zip(flights.unwrap_or_default()) {
            let ticks = flight.ticks;
            *round = Fitness { score: rules::score(self.track.pipes_scored(ticks), ticks), ticks };
        }
    }
}
