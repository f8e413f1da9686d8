use super::optimizer::{Context, Optimizer};
use super::*;
use crate::random::Random;

fn evolution(breeding: Breeding) -> Evolution {
    Evolution::new(
        GeneSpace::real(8, -1.0..=1.0),
        Breeding { population: 11, elites: 2, ..breeding },
        3,
    )
    .unwrap()
}

const FITNESS: [f32; 11] = [0.0, 5.0, 1.0, 9.0, 2.0, 5.0, 3.0, 1.0, 0.0, 4.0, 2.0];

#[test]
fn elites_pass_unchanged_and_ties_go_to_the_lowest_id() {
    let mut evolution = evolution(Breeding { mutation_rate: 1.0, ..Breeding::default() });
    let parents = evolution.generation().population.clone();
    evolution.tell(&FITNESS).unwrap();
    assert_eq!(evolution.ask().take(2).collect::<Vec<_>>(), [parents.genome(3), parents.genome(1)]);
}

#[test]
fn parents_that_do_not_cross_are_copied() {
    let mut evolution =
        evolution(Breeding { mutation_rate: 0.0, crossover_rate: 0.0, ..Breeding::default() });
    let parents = evolution.generation().population.clone();
    evolution.tell(&FITNESS).unwrap();
    assert!(evolution.ask().all(|child| parents.genomes().any(|parent| parent == child)));
}

#[test]
fn births_explain_every_gene_and_change_nothing() {
    let mut recorded = evolution(Breeding { crossover: Crossover::Uniform, ..Breeding::default() });
    let (mut plain, mut lineage) = (recorded.clone(), Lineage::default());
    plain.tell(&FITNESS).unwrap();
    recorded.record(&FITNESS, Some(9.0));
    recorded.breed(recorded.space().clone(), true, Some(&mut lineage));
    assert!(recorded.ask().eq(plain.ask()));
    assert_eq!(lineage.births.len(), 11);
    for (birth, child) in lineage.births.iter().zip(recorded.ask()).skip(2) {
        let Birth::Child { parents, share_of_second, mutated } = birth else { panic!("{birth:?}") };
        for (gene, &value) in child.iter().enumerate() {
            let inherited = lineage.parents.genome(parents[share_of_second[gene] as usize])[gene];
            assert_eq!(value != inherited, mutated.contains(&gene));
        }
    }
}

#[test]
fn a_stalled_population_is_drawn_afresh() {
    let mut evolution = evolution(Breeding { fresh_start: 2, ..Breeding::default() });
    let keeps_its_elite = [(); 4].map(|()| {
        let best = evolution.generation().population.genome(3).to_vec();
        evolution.tell(&FITNESS).unwrap();
        evolution.ask().any(|genes| genes == best)
    });
    assert_eq!(keeps_its_elite, [true, true, false, true]);
}

#[test]
fn values_that_a_file_may_not_hold_are_refused() {
    let usual = Breeding::default;
    for (breeding, cause) in [
        (
            Breeding { tournament_size: 0, ..usual() },
            "tournament_size` must be a whole number from 1",
        ),
        (Breeding { truncation_share: f64::NAN, ..usual() }, "truncation_share"),
        (Breeding { half_life: 0.0, ..usual() }, "half_life"),
        (Breeding { mutation_size: -0.1, ..usual() }, "not `-0.1`"),
        (Breeding { population: 5, ..usual() }, "must be less than"),
    ] {
        let refusals = [
            evolution(usual()).set_breeding(breeding.clone()),
            Evolution::new(GeneSpace::real(1, 0.0..=1.0), breeding, 1).map(drop),
        ];
        assert!(
            refusals.into_iter().all(|refusal| refusal.unwrap_err().to_string().contains(cause)),
            "{cause}"
        );
    }
}

#[test]
fn bad_fitness_is_refused() {
    let mut evolution = evolution(Breeding::default());
    assert!(evolution.tell(&[1.0]).is_err() && evolution.tell(&[f32::NAN; 11]).is_err());
    assert_eq!(evolution.generation().number, 0);
}

/// Breeds the fittest with no, one and two more genes.
#[derive(Clone)]
struct Lengthener;

impl Optimizer for Lengthener {
    fn ask(
        &mut self,
        context: Context<'_>,
        children: &mut Population,
        _: &mut Random,
        _: Option<&mut Lineage>,
    ) {
        let (parents, fitness) = context.parents.unwrap();
        let best =
            parents.genome((0..fitness.len()).min_by(selection::by_fitness(fitness)).unwrap());
        *children = (0..3).map(|extra| [best, &vec![0.5; extra]].concat()).collect();
    }
}

#[test]
fn a_strategy_may_breed_genomes_of_many_lengths() {
    let space = GeneSpace::real(1, 0.0..=1.0).of_any_length(99);
    let usual = Breeding::default();
    let mut evolution =
        Evolution::new(space.clone(), usual.clone(), 1).unwrap().with_optimizer(Lengthener);
    for _ in 0..4 {
        evolution
            .tell(&evolution.ask().map(|genes| genes.len() as f32).collect::<Vec<_>>())
            .unwrap();
    }
    assert_eq!(evolution.ask().map(<[f32]>::len).collect::<Vec<_>>(), [7, 8, 9]);
    assert!(evolution.best().unwrap().0.len() == 7 && evolution.diversity() == 0.0);

    let saved = ron::to_string(evolution.generation()).unwrap();
    let restore = |text: &str| {
        Evolution::restore(ron::from_str(text).unwrap(), None, space.clone(), usual.clone(), 1)
    };
    assert!(restore(&saved).unwrap().ask().eq(evolution.ask()));
    assert!(restore(&saved.replace("ends:[7,15,24]", "ends:[7,6,24]")).is_err());
}
