use fearless_simd::Level;

use crate::recall::Recall;

/// How much of the machine long work may use, and whether it is still wanted. It never changes a
/// result.
#[derive(Clone, Copy)]
pub struct Compute<'a> {
    /// The vector instructions to dispatch to.
    pub level: Level,
    /// Whether to spread a generation over the current rayon pool.
    is_parallel: bool,
    is_cancelled: &'a (dyn Fn() -> bool + Sync),
    /// Where there is one thread, which the work has to give up now and then.
    pub(crate) recall: Option<&'a Recall>,
}

impl Default for Compute<'_> {
    /// The widest vectors that the processor has, on all threads.
    fn default() -> Self {
        Self { level: Level::new(), is_parallel: true, is_cancelled: &|| false, recall: None }
    }
}

impl<'a> Compute<'a> {
    /// The same, for work that is dropped once `is_cancelled` says so. It must then keep saying so.
    pub fn until<'b>(self, is_cancelled: &'b (dyn Fn() -> bool + Sync)) -> Compute<'b>
    where
        'a: 'b,
    {
        Compute { is_cancelled, ..self }
    }

    /// Whether the work should stop. What it has found by then is thrown away.
    pub fn is_cancelled(self) -> bool {
        (self.is_cancelled)() || self.recall.is_some_and(Recall::is_paused)
    }

    /// The widest vectors, on the calling thread alone.
    pub fn one_thread() -> Self {
        Self::default().on_one_thread()
    }

    pub(crate) fn on_one_thread(self) -> Self {
        Self { is_parallel: false, ..self }
    }

    /// One for each vector instruction set that the processor has, widest first, with its name.
    pub fn every_width() -> Vec<(&'static str, Self)> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("AVX-512", best.as_avx512().map(Level::Avx512)),
            ("AVX2", best.as_avx2().map(Level::Avx2)),
            ("SSE4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("SSE2", best.as_sse2().map(Level::Sse2)),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [("native", Some(best))];
        levels
            .into_iter()
            .filter_map(|(name, level)| Some((name, Self { level: level?, ..Self::default() })))
            .collect()
    }

    /// How many threads of the current rayon pool may be used.
    pub fn threads(self) -> usize {
        if self.is_parallel && self.recall.is_none() { rayon::current_num_threads() } else { 1 }
    }
}
