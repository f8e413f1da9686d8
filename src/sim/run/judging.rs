//! Who is champion after a generation, and whether the goal has been reached.

use crate::compute::Compute;
use crate::ecs::Fitness;
use crate::evolution::Population;
use crate::sim::{ChampionRecord, Judgement, Results, Run};
use crate::trials::Played;

impl Run {
    fn results<'a>(
        &'a self,
        population: &'a Population,
        fitness: &'a [f32],
        best: usize,
        generation: u64,
    ) -> Results<'a> {
        let (archive, champion) = (self.archive(), self.progress.champion.as_ref());
        Results { population, fitness, best, archive, champion, generation, edits: self.edits_made }
    }

    /// For one fixed test, once the generation has been recorded. By default the best ever seen reigns.
    pub(super) fn judge(&self, best: usize) -> Judgement {
        let (population, fitness) = self.evolution.parents();
        let results = self.results(population, fitness, best, self.generations());
        let top = fitness[best];
        match self.scene().judge() {
            Some(judge) => judge.judge(&results),
            None => Judgement {
                champion: results.is_record(top.into()).then(|| {
                    results.new_champion(population.genome(best).to_vec(), top, top.into())
                }),
                is_solved: self.scene().goal_fitness().is_some_and(|goal| top >= goal),
                best: None,
            },
        }
    }

    /// For tests that vary: exams, and then play-offs. `None`, with the run as it was, if cancelled.
    pub(super) fn judge_by_trials(
        &mut self,
        rounds: &[Fitness],
        fitness: &[f32],
        best: usize,
        compute: Compute,
    ) -> Option<Judgement> {
        let runner = self.environment.runner(compute)?;
        let mut examiner = self.examiner.clone()?;
        let (population, test) = (self.population(), self.environment.test.as_ref()?);
        let exam = examiner.examine(
            &runner,
            Played { population, test, rounds },
            self.is_solved(),
            self.seed(),
            self.generations(),
        )?;
        let id = exam.best.unwrap_or(best);
        let challenger = self
            .results(population, fitness, best, self.current_generation())
            .new_champion(population.genome(id).to_vec(), fitness[id], fitness[id].into());
        let (mut champion, mut previous_champion) = (None, None);
        match &self.progress.champion {
            // Reaching the goal takes the title at once, and passing an exam keeps it.
            Some(_) if self.is_solved() && examiner.has_exam() => {}
            Some(holder) if !exam.reaches_goal => {
                for rival in self.progress.previous_champion.iter().chain([&challenger]) {
                    let genes = [&*champion.unwrap_or(holder).genes, &rival.genes];
                    if examiner.play_offs.challenger_wins(&runner, genes, self.seed())? {
                        champion = Some(rival);
                    }
                }
            }
            holder => {
                champion = Some(&challenger);
                previous_champion = holder.clone().filter(|_| !examiner.has_exam());
            }
        }
        let champion = champion.map(|record| ChampionRecord {
            test: record.test.clone().or_else(|| Some(test.clone())),
            ..record.clone()
        });
        drop(runner);
        self.progress.steps += examiner.steps;
        self.examiner = Some(examiner);
        self.progress.previous_champion = previous_champion;
        Some(Judgement { champion, is_solved: exam.reaches_goal, best: None })
    }
}
