//! What is on stage for each page.

use std::sync::LazyLock;

use bevy::prelude::*;

use super::{LeaveTour, Page, Tour};
use crate::app::notices::Notices;
use crate::app::playback::Playback;
use crate::app::race::NextRace;
use crate::app::screens::{Mode, Screen, place_of};
use crate::app::session::{BreedingShow, Session};
use crate::app::staging::{Replay, Rivals};
use crate::app::views::Focus;
use crate::compute::Compute;
use crate::evolution::Lineage;
use crate::settings::Settings;
use crate::sim::Run;
use crate::trials::Report;
use crate::work::Work;

/// The same for everyone, so that a class can talk about it: a run of usual length that rises step by step.
const SEED: u64 = 52;
/// Slow enough for a first try.
const PLAYERS_PACE: f32 = 0.6;

fn settings() -> Settings {
    static FLAPPY: LazyLock<Settings> =
        LazyLock::new(|| Settings::preset("flappy").expect("the preset is built in"));
    FLAPPY.clone()
}

pub fn scene() -> usize {
    place_of(&settings())
}

fn first_generation() -> Run {
    Run::new(settings(), SEED).expect("the preset makes sense")
}

pub fn prepare() -> Tour {
    let mut run = first_generation();
    let breeding = Work::in_slices(|slices, _| async move {
        let train = slices.repeat(|slice| {
            while !run.is_finished() && run.step_in(slice) {}
            run.is_finished().then(|| run.champion())
        });
        train.await?
    });
    Tour { breeding: Some(breeding), ..default() }
}

pub fn poll(mut commands: Commands, mut tour: ResMut<Tour>, mut notices: ResMut<Notices>) {
    match Work::poll(&mut tour.breeding) {
        Ok(Some(bird)) => {
            // The strongest line into the decision, so that changing it shows.
            let output = bird.network().and_then(|network| network.neurons().pop());
            let strength = |&gene: &usize| bird.genes()[gene].abs().to_bits();
            tour.gene = output
                .and_then(|output| {
                    output.links.into_iter().map(|(_, gene)| gene).max_by_key(strength)
                })
                .unwrap_or_default();
            tour.bird = Some(bird);
        }
        Ok(None) => {}
        Err(fault) => {
            notices.report_standing(fault);
            commands.trigger(LeaveTour);
        }
    }
}

pub fn set_stage(
    mut commands: Commands,
    mut tour: ResMut<Tour>,
    mut scenes: Query<(&mut Session, &mut Focus)>,
    mut playback: ResMut<Playback>,
    mut screen: Screen,
) {
    let page = tour.page;
    if tour.staged == Some(page) || page == Page::Genes && tour.bird.is_none() {
        return;
    }
    let Some((mut session, mut focus)) =
        scenes.iter_mut().find(|(session, _)| place_of(session.run().settings()) == scene())
    else {
        return;
    };
    let before = tour.staged.replace(page);
    tour.deeds = 0;
    if tour.shows_the_run() && matches!(before, Some(Page::Generations | Page::Farewell)) {
        return;
    }
    let first = first_generation();
    let (mut second, mut lineage) = (first.clone(), Lineage::default());
    second.finish_generation(&[], Compute::one_thread(), Some(&mut lineage));
    // The parents that the user has picked go on to be crossed.
    let show = session
        .breeding_show
        .take()
        .filter(|_| before == Some(Page::Selection))
        .or_else(|| BreedingShow::of(lineage, first.gene_space()));
    session.replace(if tour.shows_the_run() { second } else { first.clone() });
    session.branch.mark_kept();
    (*focus, *playback) = (Focus::Nobody, default());

    let mut lone_bird = None;
    match (page, tour.bird.clone()) {
        (Page::Senses, _) => {
            lone_bird = Some(Replay::race(
                first.environment().clone(),
                Vec::new(),
                SEED,
                Rivals::Player(PLAYERS_PACE),
            ));
        }
        (Page::Genes, Some(mut bird)) => {
            bird.environment.test =
                bird.environment.scene.trials().map(|trials| Report::test(trials, 1, SEED));
            tour.genes = bird.genes().to_vec();
            lone_bird = Some(Replay::of_champion(bird.environment, &tour.genes));
            playback.speed_index -= 1;
        }
        (Page::Flock, _) => {
            (playback.is_paused, playback.stays) = (true, true);
            playback.speed_index -= 1;
        }
        (Page::Selection | Page::Offspring, _) => {
            session.breeding_show = show;
            for show in session.breeding_show.iter_mut() {
                match page {
                    Page::Selection => show.play(0.0, BreedingShow::LINED_UP),
                    _ => show.play(BreedingShow::PAIRED, BreedingShow::PAIRED),
                };
            }
        }
        _ => {}
    }
    screen.show(scene(), if lone_bird.is_some() { Mode::Race } else { Mode::Evolving });
    if let Some(replay) = lone_bird {
        commands.insert_resource(NextRace(replay));
    }
}
