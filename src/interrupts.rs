//! Ctrl-C, and the other signals that ask the program to end.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

static INTERRUPTED_AT: OnceLock<Instant> = OnceLock::new();
/// `timeout` and a closing terminal send several signals at once, which count as one.
const SAME_INTERRUPT: Duration = Duration::from_secs(1);

/// The first Ctrl-C or signal to end asks the work to stop and be saved. A later one ends the process.
pub fn catch_interrupts(on_interrupt: impl Fn() + Send + 'static) {
    let handler = move || {
        if INTERRUPTED_AT.get_or_init(Instant::now).elapsed() > SAME_INTERRUPT {
            std::process::exit(130);
        }
        on_interrupt();
    };
    // SAFETY: ignoring a signal runs no code.
    #[cfg(unix)]
    let earlier = unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    // A program that embeds this one may have a handler of its own.
    #[cfg_attr(not(unix), expect(unused_variables))]
    let is_ours = ctrlc::set_handler(handler).is_ok();
    // `nohup` starts a program with hang-ups ignored, and the handler has just undone that.
    #[cfg(unix)]
    if earlier == libc::SIG_IGN || !is_ours {
        // SAFETY: this is the handler that the process had a moment ago.
        unsafe { libc::signal(libc::SIGHUP, earlier) };
    }
}

pub fn is_interrupted() -> bool {
    INTERRUPTED_AT.get().is_some()
}

/// Whether an interrupt came more than `grace` ago.
pub fn is_overdue(grace: Duration) -> bool {
    INTERRUPTED_AT.get().is_some_and(|moment| moment.elapsed() >= grace)
}
