/// Declares a group of settings and the struct that holds them.
///
/// A field's doc comment is its explanation in tooltips and files. The struct gains `declared()`,
/// `read(&Settings)`, `check()`, [`Default`], and `KEYS` with a [`Key`](crate::scene::Key) for each field.
///
/// ```
/// use finchlab::scene::Setting;
///
/// finchlab::settings! {
///     struct Weather in "world" {
///         /// How hard the wind blows.
///         wind: f32 = Setting::number("Wind", 0.5, 0.0..=2.0).replays(),
///     }
/// }
///
/// assert_eq!(Weather::default().wind, 0.5);
/// assert_eq!(Weather::KEYS.wind.name(), "world.wind");
/// ```
#[macro_export]
macro_rules! settings {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident in $group:literal {
            $($(#[doc = $help:literal])+ $field:ident: $type:ty = $setting:expr,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility struct $name {
            $($(#[doc = $help])+ pub $field: $type,)+
        }

        const _: () = {
            $visibility struct Keys {
                $($(#[doc = $help])+ pub $field: $crate::scene::Key<$type>,)+
            }

            impl $name {
                /// The key of each field.
                $visibility const KEYS: Keys = Keys {
                    $($field: $crate::scene::Key::new(concat!($group, ".", stringify!($field)))),+
                };
            }
        };

        impl $name {
            /// The settings of this group, for a scene's schema.
            pub fn declared() -> Vec<$crate::scene::Setting> {
                vec![$($setting.named(Self::KEYS.$field.name(), concat!($($help),+))),+]
            }

            /// This group's values in `settings`.
            pub fn read(settings: &$crate::scene::Settings) -> Self {
                Self { $($field: settings.get(Self::KEYS.$field)),+ }
            }

            /// Refuses values that were set in code, as a settings file's would be.
            #[allow(dead_code, reason = "most groups are only ever read from settings")]
            pub fn check(&self) -> $crate::Result<()> {
                $crate::scene::Setting::check_all(&Self::declared(), &self.to_values())
            }

            /// One for each of `declared()`.
            #[doc(hidden)]
            pub fn to_values(&self) -> Vec<$crate::scene::Value> {
                vec![$($crate::scene::FromValue::to_value(&self.$field)),+]
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $setting.default_value()),+ }
            }
        }
    };
}

/// Declares an enum that a setting can choose from, with each variant's name in files.
#[macro_export]
macro_rules! choice {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $crate::scene::Choice for $name {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }
    };
}
