"""The update rules, with the constants that PyTorch documents. Everything about a rule is stated here.

A rule turns the gradient g and its own state into a direction d and the next state. The state starts
as zeros, and t counts the steps from 1. Exported scripts copy these functions as they stand.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linreg_core.numerics.arrays import Array

State = tuple[Array, ...]
Update = Callable[..., tuple[Array, State]]


@dataclass(frozen=True)
class Optimizer:
    label: str
    update: Update
    formula: str  # LaTeX, in which <name> stands for the value of that constant
    state: tuple[str, ...] = ()  # the symbols of what the rule remembers
    limits: Callable[..., tuple[float, float]] | None = None  # the rate × λmax at which it overshoots, and diverges
    strides: float = 1.0  # with no limits, the automatic rate crosses to the optimum in this many steps

    @property
    def constants(self) -> dict[str, float]:
        return dict(self.update.__kwdefaults__ or {})


def plain(g: Array, state: State, t: int) -> tuple[Array, State]:
    """Go straight downhill."""
    return g, state


def with_momentum(g: Array, state: State, t: int, *, momentum: float = 0.9) -> tuple[Array, State]:
    """Keep most of the last step's velocity v, as a rolling ball does."""
    v = momentum * state[0] + g
    return v, (v,)


def nesterov(g: Array, state: State, t: int, *, momentum: float = 0.9) -> tuple[Array, State]:
    """Keep a velocity v, and look ahead to where it leads."""
    v = momentum * state[0] + g
    return g + momentum * v, (v,)


def adagrad(g: Array, state: State, t: int, *, eps: float = 1e-10) -> tuple[Array, State]:
    """Divide each gradient by the size of all its gradients so far, so that the steps shrink by themselves."""
    s = state[0] + g**2
    return g / (np.sqrt(s) + eps), (s,)


def rmsprop(g: Array, state: State, t: int, *, alpha: float = 0.99, eps: float = 1e-8) -> tuple[Array, State]:
    """Divide each gradient by its recent size, so that every parameter moves at about the same pace."""
    s = alpha * state[0] + (1 - alpha) * g**2
    return g / (np.sqrt(s) + eps), (s,)


def adam(
    g: Array, state: State, t: int, *, beta1: float = 0.9, beta2: float = 0.999, eps: float = 1e-8
) -> tuple[Array, State]:
    """Divide the recent mean gradient m by its recent size √s, both corrected for starting at 0."""
    m = beta1 * state[0] + (1 - beta1) * g
    s = beta2 * state[1] + (1 - beta2) * g**2
    return m / (1 - beta1**t) / (np.sqrt(s / (1 - beta2**t)) + eps), (m, s)


OPTIMIZERS = {
    "gd": Optimizer("Plain descent", plain, "d = g", limits=lambda: (1, 2)),
    "momentum": Optimizer(
        "Momentum", with_momentum, r"v \gets <momentum> v + g; d = v", ("v",),
        limits=lambda momentum: ((1 - momentum**0.5) ** 2, 2 * (1 + momentum)),
    ),
    "nesterov": Optimizer(
        "Nesterov", nesterov, r"v \gets <momentum> v + g; d = g + <momentum> v", ("v",),
        limits=lambda momentum: (((1 - momentum) / (1 + momentum)) ** 2, 2 * (1 + momentum) / (1 + 2 * momentum)),
    ),
    "adagrad": Optimizer("AdaGrad", adagrad, r"s \gets s + g^2; d = g / (\sqrt{s} + <eps>)", ("s",), strides=3),
    "rmsprop": Optimizer(
        "RMSprop", rmsprop, r"s \gets <alpha> s + (1 - <alpha>) g^2; d = g / (\sqrt{s} + <eps>)", ("s",), strides=100
    ),
    "adam": Optimizer(
        "Adam", adam,
        r"m \gets <beta1> m + (1 - <beta1>) g; s \gets <beta2> s + (1 - <beta2>) g^2; "
        r"d = \frac{m / (1 - <beta1>^t)}{\sqrt{s / (1 - <beta2>^t)} + <eps>}",
        ("m", "s"), strides=25,
    ),
}  # fmt: skip
