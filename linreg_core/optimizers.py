"""Update rules, with the constants that PyTorch documents.

Each turns a gradient g and its own state into a direction and the next state. The loop then takes
θ ← θ − rate × direction. A state is a tuple that starts as zeros, and t counts steps from 1.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from linreg_core.arrays import Array

State = tuple[Array, ...]
MOMENTUM = 0.9
RMSPROP_ALPHA = 0.99
ADAM_BETAS = (0.9, 0.999)
EPS = 1e-8


def plain(g: Array, state: State, t: int) -> tuple[Array, State]:
    """Straight downhill."""
    return g, state


def momentum(g: Array, state: State, t: int) -> tuple[Array, State]:
    """v ← μv + g, and move along v."""
    velocity = MOMENTUM * state[0] + g
    return velocity, (velocity,)


def nesterov(g: Array, state: State, t: int) -> tuple[Array, State]:
    """v ← μv + g, and move along g + μv: a look ahead to where the velocity leads."""
    velocity, state = momentum(g, state, t)
    return g + MOMENTUM * velocity, state


def rmsprop(g: Array, state: State, t: int) -> tuple[Array, State]:
    """s ← αs + (1 − α)g², and move along g/(√s + ε)."""
    square = RMSPROP_ALPHA * state[0] + (1 - RMSPROP_ALPHA) * g**2
    return g / (np.sqrt(square) + EPS), (square,)


def adam(g: Array, state: State, t: int) -> tuple[Array, State]:
    """m ← β₁m + (1 − β₁)g and s ← β₂s + (1 − β₂)g². Move along m̂/(√ŝ + ε), corrected for starting at 0."""
    beta1, beta2 = ADAM_BETAS
    mean = beta1 * state[0] + (1 - beta1) * g
    square = beta2 * state[1] + (1 - beta2) * g**2
    return mean / (1 - beta1**t) / (np.sqrt(square / (1 - beta2**t)) + EPS), (mean, square)


@dataclass(frozen=True)
class Optimizer:
    update: Callable[[Array, State, int], tuple[Array, State]]
    state_size: int
    # Both are values of rate × λmax. Adaptive rules rescale their own steps, so they have neither.
    overshoots_above: float | None = None
    diverges_above: float | None = None


OPTIMIZERS: Mapping[str, Optimizer] = MappingProxyType(
    {
        "gd": Optimizer(plain, 0, 1.0, 2.0),
        "momentum": Optimizer(momentum, 1, (1 - MOMENTUM**0.5) ** 2, 2 * (1 + MOMENTUM)),
        "nesterov": Optimizer(
            nesterov, 1, ((1 - MOMENTUM) / (1 + MOMENTUM)) ** 2, 2 * (1 + MOMENTUM) / (1 + 2 * MOMENTUM)
        ),
        "rmsprop": Optimizer(rmsprop, 1),
        "adam": Optimizer(adam, 2),
    }
)
