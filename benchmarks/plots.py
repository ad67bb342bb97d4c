"""The time to draw a network with bars, from evidence to PNG, and to update the explorer."""

import itertools

import numpy as np
import pyagrum as gum

import bnkit
from benchmarks.common import agrum_net, best_time, report
from bnkit.plots import cards, layout, style

PICTURES = {"alarm": ({"BP": "LOW", "CVP": "HIGH"}, 1), "hepar2": ({"jaundice": "present"}, 3)}
EXPLORERS = {"fraud": ("Gas", 0.2), "asia": ("xray", 0.2)}


def check_bars(net, given, ax):
    engine = gum.LazyPropagation(agrum_net(net))
    engine.setEvidence({name: net.states(name).index(state) for name, state in given.items()})
    expected = np.concatenate([engine.posterior(name).toarray() for name in net.variables])
    bars = [bar.get_width() for bar in ax.patches if (bar.get_gid() or "").startswith("bar")]
    np.testing.assert_allclose(np.array(bars) / cards.TRACK, expected, atol=1e-6)


def picture_time(name, given):
    net = bnkit.load(name)

    def draw():
        layout.lay_out.cache_clear()
        style.to_png(net.plot(given, shown=False).figure)

    check_bars(net, given, net.plot(given, shown=False))
    return best_time(draw, 3)


def update_time(name, variable):
    menu, states = bnkit.load(name).explore().menus[variable], itertools.cycle([0, 1])
    return best_time(lambda: setattr(menu, "value", next(states)))


def run():
    rows = [
        (f"{name}: posteriors, layout and PNG", picture_time(name, given), target)
        for name, (given, target) in PICTURES.items()
    ]
    rows += [
        (f"{name}: one explorer update", update_time(name, variable), target)
        for name, (variable, target) in EXPLORERS.items()
    ]
    cells = [(work, f"{seconds:.2f} s", f"under {target} s") for work, seconds, target in rows]
    report("Plots", ["work", "time", "target"], cells)
