"""Flies a champion of the flappy-arcade preset in the flappy-bird-gymnasium package."""

import json
import math
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import flappy_bird_gymnasium  # noqa: F401
import gymnasium

Champion = dict[str, Any]

ACTIVATIONS: dict[str, Callable[[float], float]] = {
    "relu": lambda total: max(total, 0.0),
    "sigmoid": lambda total: (1 + math.tanh(total / 2)) / 2,
    "tanh": math.tanh,
}


def sense(world: dict[str, Any], observation: Sequence[float]) -> list[float]:
    """The package gives three pipes as left, gap top and gap bottom, then the bird's top and velocity."""
    pipes = sorted((int(observation[at]), observation[at + 1], observation[at + 2]) for at in range(0, 9, 3))
    left, gap_top, gap_bottom = min(pipe for pipe in pipes if pipe[0] + world["pipe_width"] > world["bird_left"])
    centre = observation[9] + world["bird_half_height"]
    height = world["height"]
    return [(gap_top - centre) / height, (centre - gap_bottom) / height, left / world["width"], observation[10] / 10]


def think(champion: Champion, inputs: list[float]) -> float:
    signals = [value * scale for value, scale in zip(inputs, champion["input_scale"])]
    for neuron in champion.get("neurons", []):
        total = neuron["bias"] + sum(weight * signals[source] for source, weight in neuron["links"])
        signals.append(ACTIVATIONS[neuron["activation"]](total))
    for layer in champion.get("layers", []):
        activate = ACTIVATIONS[layer["activation"]]
        neurons = zip(layer["weights"], layer["biases"])
        signals = [activate(bias + sum(w * s for w, s in zip(row, signals))) for row, bias in neurons]
    return signals[-1]


def main() -> None:
    saved = json.loads(Path(sys.argv[1]).read_bytes())
    champion: Champion = saved.get("champion", saved)
    options = {"use_lidar": False, "normalize_obs": False, "score_limit": 1000}
    env = gymnasium.make("FlappyBird-v0", disable_env_checker=True, **options)
    observation, info = env.reset(seed=0)
    crashed = finished = False
    while not (crashed or finished):
        flaps = think(champion, sense(champion["world"], observation.tolist())) > champion["flap_above"]
        observation, _, crashed, finished, info = env.step(int(flaps))
    print(f"{info['score']} pipes")


if __name__ == "__main__":
    main()
