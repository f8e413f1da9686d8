//! Kangaroos look for the highest summit while the sea rises.

mod landscape;
#[cfg(feature = "gui")]
mod view;

use bevy_ecs::prelude::*;
use finchlab::scene::{
    Alive, Batch, Brain, Compute, Describe, Fitness, Population, Preset, Rounds, Scene, Schema,
    Setting, Settings, Step, real_genes,
};
use finchlab::{GeneSpace, Result};

use self::landscape::{Landscape, RANGE};

finchlab::settings! {
    struct Ground in "world" {
        /// The mountain range; the deceptive one slopes away from its highest summit.
        landscape: Landscape = Setting::choice("Landscape", Landscape::Classic).main().replays(),
    }
}

finchlab::settings! {
    struct Goal in "goal" {
        /// How far below the highest summit a kangaroo may stand and still have reached it.
        tolerance: f32 = Setting::number("Tolerance", 0.001, 0.000_001..=1.0).logarithmic().goal(),
    }
}

#[derive(Clone, Resource)]
pub struct Peaks {
    landscape: Landscape,
    tolerance: f32,
}

/// Where a kangaroo means to land.
#[derive(Clone, Copy)]
struct Spot(f32);

impl Scene for Peaks {
    fn schema() -> Schema {
        Schema {
            name: "peaks",
            title: "Peaks",
            settings: [real_genes(), Ground::declared(), Goal::declared()].concat(),
            presets: vec![Preset {
                name: "peaks",
                text: include_str!("../../../configs/peaks.ron"),
            }],
        }
    }

    fn build(settings: &Settings) -> Result<Self> {
        Ok(Self {
            landscape: Ground::read(settings).landscape,
            tolerance: Goal::read(settings).tolerance,
        })
    }

    #[cfg(feature = "gui")]
    fn view() -> Box<dyn finchlab::scene::View> {
        Box::<view::PeaksView>::default()
    }

    fn genes(&self) -> GeneSpace {
        GeneSpace::real(1, RANGE)
    }

    fn add_systems(&self, schedule: &mut Schedule) {
        schedule.add_systems(land.in_set(Step::Score));
    }

    fn add_brain(&self, agent: &mut EntityWorldMut<'_>, genes: &[f32]) {
        agent.insert(Brain(Spot(genes[0])));
    }

    fn set_stage(&self, world: &mut World, _agents: &[Entity], _round: usize) {
        world.insert_resource(self.clone());
    }

    fn goal_fitness(&self) -> Option<f32> {
        Some(self.landscape.height(self.landscape.summit()) - self.tolerance)
    }

    /// A kangaroo's whole life is one hop.
    fn rounds(&self) -> Rounds {
        Rounds { ticks_per_second: 1.5, ..Rounds::default() }
    }

    fn batch(&self) -> Option<&dyn Batch> {
        Some(self)
    }

    fn describe(&self) -> &dyn Describe {
        self
    }
}

impl Describe for Peaks {
    fn agent(&self) -> &'static str {
        "kangaroo"
    }

    fn goal(&self) -> Option<String> {
        Some(format!("come within {} of the highest summit", self.tolerance))
    }

    fn achievement(&self, genes: &[f32], fitness: f32) -> Option<String> {
        Some(format!("height {fitness:.4} at x = {:.4}", genes[0]))
    }

    fn export(&self, genes: &[f32]) -> Option<serde_json::Value> {
        Some(serde_json::json!({ "x": genes[0], "height": self.landscape.height(genes[0]) }))
    }
}

fn land(
    mut commands: Commands,
    peaks: Res<Peaks>,
    mut kangaroos: Query<(Entity, &Brain<Spot>, &mut Fitness), With<Alive>>,
) {
    for (entity, &Brain(Spot(x)), mut fitness) in &mut kangaroos {
        fitness.score = peaks.landscape.height(x);
        commands.entity(entity).remove::<Alive>();
    }
}

impl Batch for Peaks {
    fn evaluate(&self, population: &Population, rounds: &mut [Fitness], _compute: Compute) {
        for (round, genes) in rounds.iter_mut().zip(population.genomes()) {
            *round = Fitness { score: self.landscape.height(genes[0]), ticks: 1 };
        }
    }
}
