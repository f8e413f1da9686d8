use super::Setting;
use crate::error::{Result, invalid};
use crate::words;

/// A scene's name, its settings and its presets.
#[derive(Debug)]
pub struct Schema {
    /// The name in files and JSON, such as `flappy`.
    pub name: &'static str,
    /// The name on the scene's tab.
    pub title: &'static str,
    /// Every setting, in the order of the panel. Start from [`real_genes`](crate::scene::real_genes).
    pub settings: Vec<Setting>,
    /// At least one. The scene opens on the first.
    pub presets: Vec<Preset>,
}

/// A named settings file that is built into the program.
#[derive(Debug)]
pub struct Preset {
    /// The name on the command line and in the menu.
    pub name: &'static str,
    /// The RON text. Its opening comment describes the preset.
    pub text: &'static str,
}

impl Schema {
    pub(crate) fn index_of(&self, key: &str) -> Result<usize> {
        self.settings.iter().position(|setting| setting.key == key).ok_or_else(|| {
            let key = words::excerpt(key);
            let hint = words::suggestion(&key, self.settings.iter().map(Setting::key));
            invalid!("the {} scene has no setting `{key}`; {hint}", self.name)
        })
    }

    pub(crate) fn setting(&self, key: &str) -> Result<&Setting> {
        Ok(&self.settings[self.index_of(key)?])
    }

    /// Each group's name with its settings, in order of first appearance.
    pub(crate) fn groups(&self) -> Vec<(&'static str, Vec<&Setting>)> {
        let mut groups: Vec<(&str, Vec<&Setting>)> = Vec::new();
        for setting in &self.settings {
            let (group, _) = setting.path();
            match groups.iter_mut().find(|(name, _)| *name == group) {
                Some((_, members)) => members.push(setting),
                None => groups.push((group, vec![setting])),
            }
        }
        groups
    }
}

impl Preset {
    /// The lines of the opening comment, without their slashes.
    pub(crate) fn description(&self) -> impl Iterator<Item = &'static str> {
        self.text.lines().map_while(|line| line.strip_prefix("//")).map(str::trim)
    }
}
