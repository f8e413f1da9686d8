use crate::settings::Setting;

crate::settings! {
    /// The courses that each generation takes.
    pub struct Training in "courses" {
        /// How many new random courses each generation takes.
        fresh: usize = Setting::whole("Fresh courses", 1, 1..=32).scoring(),
        /// How many courses that good agents failed are kept, mutated and taken again; 0 keeps none.
        hard: usize = Setting::whole("Hard courses", 0, 0..=32).scoring(),
        /// The length of a training course, at most that of a full one.
        ticks: u32 = Setting::whole("Training ticks", 10_000, 1..=100_000).usually(100.0..=10_000.0).logarithmic().scoring(),
    }
}

crate::settings! {
    /// What a champion has to pass.
    pub struct Exam in "goal" {
        /// How many fresh full courses a champion must all finish; 0 means no exam.
        exam_courses: usize = Setting::whole("Exam courses", 0, 0..=100_000).usually(0.0..=5000.0).goal(),
    }
}

/// The settings that a scene with [`Trials`](super::Trials) has to declare.
pub fn trial_settings() -> Vec<Setting> {
    [Training::declared(), Exam::declared()].concat()
}
