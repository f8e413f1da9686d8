//! `eval` in each maze of a folder.

use rayon::prelude::*;
use serde_json::{Value, json};

use super::terminal::{aligned, skipped_lines};
use crate::compute::Compute;
use crate::error::Result;
use crate::league::MazeFolder;
use crate::settings::Settings;
use crate::sim::{Baseline, Champion};
use crate::words::{count, one_line, spelled_out};

pub struct FolderResults {
    folder: MazeFolder,
    /// For each maze, the champion's result, and that in words.
    own: Vec<(Baseline, String)>,
    /// Over all of them: the champion's, and then the known methods'.
    totals: Vec<Baseline>,
}

impl FolderResults {
    pub fn of(champion: &Champion, world: &Settings, folder: MazeFolder) -> Result<Self> {
        let test = |world: Result<Settings>| {
            let environment = champion.environment_in(&world?)?;
            let genes = champion.genes();
            let compute = Compute::one_thread();
            let round = environment.rounds_of(genes, compute)[0];
            let (unit, mean) = environment.score(genes, round);
            let finished = usize::from(environment.succeeds(round) == Some(true));
            let own = Baseline { name: "Champion", courses: 1, finished, unit, mean };
            Ok((
                (own, environment.achievement(genes, round.score)),
                environment.baselines(1, 0, compute),
            ))
        };
        let worlds: Vec<_> = folder.worlds(world).collect();
        let (own, methods): (Vec<_>, Vec<_>) =
            worlds.into_par_iter().map(test).collect::<Result<_>>()?;
        let mut totals: Vec<Baseline> = Vec::new();
        for result in own.iter().map(|(own, _)| own).chain(methods.iter().flatten()) {
            match totals.iter_mut().find(|total| total.name == result.name) {
                Some(total) => total.join(result),
                None => totals.push(result.clone()),
            }
        }
        Ok(Self { folder, own, totals })
    }

    pub fn summary(&self) -> String {
        let mazes = self
            .folder
            .mazes
            .iter()
            .zip(&self.own)
            .map(|((file, _), (_, words))| [one_line(file), words.clone()]);
        let totals = self.totals.iter().map(|total| {
            let solved =
                format!("{} of {}", count(total.finished as u64), count(total.courses as u64));
            [total.name.to_owned(), solved, format!("{:.1}", total.mean)]
        });
        let titles = [
            String::new(),
            "Solved".to_owned(),
            spelled_out(&format!("mean {}", self.totals[0].unit)),
        ];
        let mut lines = vec![String::new()];
        lines.extend(aligned(&mazes.collect::<Vec<_>>(), |_| false));
        lines.extend(skipped_lines(&self.folder.skipped).chain([String::new()]));
        lines.extend(aligned(&[titles].into_iter().chain(totals).collect::<Vec<_>>(), |column| {
            column > 0
        }));
        lines.join("\n")
    }

    pub fn to_json(&self, champion: &Champion) -> Value {
        let maze = |((file, _), (own, _)): (&(String, _), &(Baseline, _))| json!({ "file": file, "solved": own.finished > 0, "score": own.mean });
        let own = &self.totals[0];
        json!({
            "scene": champion.settings().schema().name,
            "name": champion.name(),
            "courses": own.courses,
            "survived": own.finished,
            format!("mean_{}", own.unit): own.mean,
            "mazes": self.folder.mazes.iter().zip(&self.own).map(maze).collect::<Value>(),
            "baselines": self.totals[1..],
            "skipped": self.folder.skipped,
            "champion": champion.export(),
        })
    }
}
