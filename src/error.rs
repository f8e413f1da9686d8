use std::path::{Path, PathBuf};

/// What went wrong, in words that a user can act on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value, or the content of a file, is not allowed.
    #[error("{0}")]
    Invalid(String),
    /// The operating system refused a read or a write.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Another error, and the file that caused it.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file that was being read or written.
        path: PathBuf,
        /// What was wrong with it.
        cause: Box<Error>,
    },
}

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Formats an [`Error::Invalid`].
macro_rules! invalid {
    ($($message:tt)+) => { $crate::Error::Invalid(format!($($message)+)) };
}

/// Returns an [`Error::Invalid`], formatted from the other arguments, unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => return Err($crate::Error::Invalid(format!($($message)+))),
        }
    };
}

pub(crate) use {ensure, invalid};

pub(crate) trait InFile<T> {
    /// Names the file in the error, if there is one.
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::File { path: path.to_owned(), cause: Box::new(cause.into()) })
    }
}
