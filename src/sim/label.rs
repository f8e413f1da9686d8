use crate::limits;
use crate::words::one_line;

/// What a champion is called, and by whom. Either may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    name: String,
    author: String,
}

impl Label {
    /// Each becomes one short line, wherever it came from.
    pub fn new(name: &str, author: &str) -> Self {
        let tidy = |text| one_line(text).chars().take(limits::NAME_CHARACTERS).collect();
        Self { name: tidy(name), author: tidy(author) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn author(&self) -> &str {
        &self.author
    }

    /// The same, with `name` if it has none.
    pub fn or_named(&self, name: &str) -> Self {
        if self.name.is_empty() { Self::new(name, &self.author) } else { self.clone() }
    }

    /// As in `Swift, by Class 4`.
    pub fn credit(&self) -> String {
        match self.author() {
            "" => self.name.clone(),
            author => format!("{}, by {author}", self.name),
        }
    }
}
