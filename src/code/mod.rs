//! A champion's brain as one function in another language.

use crate::error::{Result, invalid};
use crate::neural::{Activation, Network, Neuron};
use crate::settings::Choice;
use crate::sim::Champion;

crate::choice! {
    pub enum Language {
        Rust = "rust",
        Python = "python",
        JavaScript = "javascript",
        CSharp = "csharp",
    }
}

const ABOUT_TANH: &str =
    "The brain evolved with this very formula. An exact tanh or sigmoid can change what it does.";
const ABOUT_NEURONS: &str = "A neuron is its bias, and then a weight for each value before it.";

/// How one language is written. In each text, a word after `$` stands for something to fill in.
struct Syntax {
    title: &'static str,
    file_name: &'static str,
    function: &'static str,
    comment: &'static str,
    /// What follows a number.
    suffix: &'static str,
    layer: &'static str,
    neuron: &'static str,
    /// A grown network has a statement for each neuron, and one for its outputs.
    statement: &'static str,
    outputs: &'static str,
}

impl Language {
    fn syntax(self) -> Syntax {
        match self {
            Self::Rust => Syntax {
                title: "Rust",
                file_name: "champion.rs",
                function: include_str!("rust.txt"),
                comment: "//",
                suffix: "",
                layer: "    let values = layer(&values, $ACTIVATION, [\n$NEURONS\n    ]);",
                neuron: "        &[$NUMBERS],",
                statement: "    let $NAME = $VALUE;",
                outputs: "    let values = [$NAMES];",
            },
            Self::Python => Syntax {
                title: "Python",
                file_name: "champion.py",
                function: include_str!("python.txt"),
                comment: "#",
                suffix: "",
                layer: "    values = layer(values, $ACTIVATION, [\n$NEURONS\n    ])",
                neuron: "        [$NUMBERS],",
                statement: "    $NAME = $VALUE",
                outputs: "    values = [$NAMES]",
            },
            Self::JavaScript => Syntax {
                title: "JavaScript",
                file_name: "champion.js",
                function: include_str!("javascript.txt"),
                comment: "//",
                suffix: "",
                layer: "  values = layer(values, $ACTIVATION, [\n$NEURONS\n  ]);",
                neuron: "    [$NUMBERS],",
                statement: "  const $NAME = $VALUE;",
                outputs: "  values = [$NAMES];",
            },
            Self::CSharp => Syntax {
                title: "C#",
                file_name: "Champion.cs",
                function: include_str!("csharp.txt"),
                comment: "//",
                suffix: "f",
                layer: "        values = layer(values, $ACTIVATION, new[] {\n$NEURONS\n        });",
                neuron: "            new[] { $NUMBERS },",
                statement: "        float $NAME = $VALUE;",
                outputs: "        values = new[] { $NAMES };",
            },
        }
    }

    pub fn title(self) -> &'static str {
        self.syntax().title
    }

    pub fn file_name(self) -> &'static str {
        self.syntax().file_name
    }

    /// A whole file, which explains itself.
    pub fn write(self, champion: &Champion) -> Result<String> {
        let network = champion.network().ok_or_else(|| {
            invalid!(
                "a champion of the {} scene has no network to write as code; export it as JSON instead, as `finchlab eval --json` does",
                champion.settings().schema().name
            )
        })?;
        let syntax = self.syntax();
        let comment =
            |line: &str| format!("{} {line}", syntax.comment).trim_end().to_owned() + "\n";
        Ok(introduction(champion, &network).lines().map(comment).collect::<String>()
            + &syntax.function(&network, champion.environment.scene.describe().compares_outputs()))
    }
}

fn introduction(champion: &Champion, network: &Network) -> String {
    let usage = champion.environment.scene.describe().usage().unwrap_or_else(|| {
        let inputs = champion.export()["inputs"].as_array().cloned().unwrap_or_default();
        let named =
            inputs.iter().enumerate().map(|(index, name)| format!("\ninputs[{index}]: {name}"));
        format!(
            "It takes the {} senses of its scene.{}",
            network.shape().input_scale.len(),
            named.collect::<String>()
        )
    });
    let range = if champion.environment.scene.describe().compares_outputs() {
        ""
    } else {
        " Each of its outputs is from 0 to 1."
    };
    // Python reads an encoding from the first two lines, and a page ends a script at `</script>`.
    let credit = champion.title().credit().replace('<', "‹");
    format!(
        "A brain that evolved in Finch Lab.{range}\n\n\"{credit}\", a champion of {}.\n\n{usage}",
        champion.settings().world_name()
    )
}

impl Syntax {
    fn numbers<'a>(&self, numbers: impl IntoIterator<Item = &'a f32>) -> String {
        numbers
            .into_iter()
            .map(|number| format!("{number:?}{}", self.suffix))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// `activations` has a name for the hidden neurons and one for the outputs.
    fn layers(&self, network: &Network, activations: [&str; 2]) -> Vec<String> {
        let layer = |(index, neurons): (usize, std::slice::ChunksExact<'_, f32>)| {
            let neurons = neurons.filter_map(<[f32]>::split_last).map(|(bias, weights)| {
                self.neuron.replace("$NUMBERS", &self.numbers([bias].into_iter().chain(weights)))
            });
            self.layer
                .replace(
                    "$ACTIVATION",
                    activations[usize::from(index == network.shape().hidden.len())],
                )
                .replace("$NEURONS", &neurons.collect::<Vec<_>>().join("\n"))
        };
        network.layers().enumerate().map(layer).collect()
    }

    fn statements(&self, network: &Network, activations: [&str; 2]) -> Vec<String> {
        let shape = network.shape();
        let genes = network.genes();
        let hidden = network.size().hidden;
        let inputs = shape.input_scale.len();
        let name = |place: usize| match place.checked_sub(inputs) {
            None => format!("values[{place}]"),
            Some(neuron) if neuron < hidden => format!("hidden{neuron}"),
            Some(neuron) => format!("output{}", neuron - hidden),
        };
        let statement = |(index, neuron): (usize, &Neuron)| {
            let terms = neuron.links.iter().map(|&(source, gene)| {
                let sign = if genes[gene] < 0.0 { '-' } else { '+' };
                format!(" {sign} {} * {}", self.numbers([&genes[gene].abs()]), name(source))
            });
            let sum = self.numbers([&genes[neuron.bias]]) + &terms.collect::<String>();
            let value = format!("{}({sum})", activations[usize::from(index >= hidden)]);
            self.statement.replace("$NAME", &name(inputs + index)).replace("$VALUE", &value)
        };
        let outputs: Vec<String> = (inputs + hidden..).take(shape.outputs).map(name).collect();
        let outputs = self.outputs.replace("$NAMES", &outputs.join(", "));
        network.neurons().iter().enumerate().map(statement).chain([outputs]).collect()
    }

    fn function(&self, network: &Network, gives_sums: bool) -> String {
        let shape = network.shape();
        let activations =
            [shape.activation.name(), if gives_sums { "unchanged" } else { "sigmoid" }];
        let used = &activations[usize::from(network.size().hidden == 0)..];
        let body = match network.is_grown() {
            true => self.statements(network, activations),
            false => self.layers(network, activations),
        };
        let unused: Vec<_> = ["sigmoid", "relu", "unchanged"]
            .into_iter()
            .filter(|name| !used.contains(name))
            .collect();
        // The sigmoid is made of tanh, whose definition stands just before it.
        let needs_tanh = used.contains(&"tanh") || used.contains(&"sigmoid");
        let mut is_in_tanh = false;
        let mut is_in_layer = false;
        let function = self.function.lines().filter(|line| {
            is_in_layer =
                line.contains("$ABOUT_NEURONS") || is_in_layer && !line.contains("$SCALE");
            is_in_tanh = line.contains("$ABOUT_TANH") || is_in_tanh && !line.contains("sigmoid");
            let is_needless = is_in_tanh && !needs_tanh || is_in_layer && network.is_grown();
            !is_needless && !unused.iter().any(|name| line.contains(name))
        });
        let parts = [
            ("ABOUT_TANH", ABOUT_TANH.to_owned()),
            ("ABOUT_NEURONS", ABOUT_NEURONS.to_owned()),
            ("INPUTS", shape.input_scale.len().to_string()),
            ("OUTPUTS", shape.outputs.to_string()),
            ("SCALE", self.numbers(&shape.input_scale)),
            ("LAYERS", body.join("\n")),
        ];
        let constants = Activation::TANH.map(|(name, value)| (name, self.numbers([&value])));
        let function: String = function.flat_map(|line| [line, "\n"]).collect();
        constants
            .into_iter()
            .chain(parts)
            .fold(function, |text, (name, part)| text.replace(&format!("${name}"), &part))
    }
}
