import warnings
from itertools import combinations

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import quizgen as qg
from question_templates._ml.small_networks import Network, with_whole_numbers
from question_templates.nn import _diagram, capacity

ACTIVATIONS = ["relu", "sigmoid", "tanh"]
VIEW = qg.View((0, 55), (0, 55))
T = np.linspace(0, 1, 200)
PARABOLA = np.column_stack([55 * T, 5 + 160 * (T - 0.5) ** 2])
CIRCLE = np.round(27 + 14 * np.column_stack([np.cos(2 * np.pi * T), np.sin(2 * np.pi * T)]), 4)
SQUARE = np.array([(10, 10), (40, 10), (40, 40), (10, 40), (10, 10)])


def drawn(path):
    return qg.Panel(VIEW, [qg.Lines([path])])


def test_the_xor_network():
    xor = Network(np.ones((2, 2)), np.array([0.0, -1.0]), np.array([1.0, -2.0]), 0.0, "relu")
    assert xor.predict(np.array([(0, 0), (0, 1), (1, 0), (1, 1)])).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_a_step_is_the_chain_rule_with_the_old_weights(activation):
    x = np.array([2.0, -1.0])
    net = with_whole_numbers(np.random.default_rng(2), x, 2, activation)
    h = net.hidden(x)
    error = h @ net.v + net.c - 4
    slopes = {"relu": h > 0, "sigmoid": h * (1 - h), "tanh": 1 - h**2}[activation]
    stepped = net.stepped(x, 4, 0.1)
    assert stepped.v == pytest.approx(net.v - 0.1 * error * h)
    assert stepped.w == pytest.approx(net.w - 0.1 * np.outer(x, error * net.v * slopes))


@pytest.mark.parametrize("activation", ["sigmoid", "tanh"])
@pytest.mark.parametrize("seed", range(5))
def test_working_from_the_printed_forward_pass_is_accepted(activation, seed):
    question = qg.generate("nn.gradient-step", seed=seed, ask="gradient", activation=activation)
    x1, x2, h1, h2, y, target = qg.Shown.numbers(question.stem.partition("For the input")[2])[:6]
    source, unit = (int(question.parts[1].prompt.partition(f"${name}_")[2][0]) for name in "xh")
    net, h = _diagram.read(qg.Shown({"activation": activation}, (), question.figure)), (h1, h2)[unit - 1]
    slope = round(h * (1 - h) if activation == "sigmoid" else 1 - h**2, 3)
    gradient = (y - target) * net.weights[f"h_{unit}", "y"] * slope * (x1, x2)[source - 1]
    assert question.parts[1].answer.accepts(round(gradient, 2))


@pytest.mark.parametrize("units", [2, 3])
def test_a_diagram_reads_back_as_its_network_with_labels_apart(units):
    x = np.array([1.0, -2.0])
    net = with_whole_numbers(np.random.default_rng(3), x, units, "tanh")
    panel = _diagram.diagram(net)
    reading = _diagram.read(qg.Shown({"activation": "tanh"}, (), qg.Figure([panel], "")))
    assert reading.value("y", {"x_1": 1, "x_2": -2}) == pytest.approx(net.predict(x[None])[0])
    assert all(np.linalg.norm(a.xy - b.xy) > 5 for a, b in combinations(panel.find(qg.Label), 2))


def test_a_network_that_does_not_converge_is_redrawn_in_silence(monkeypatch):
    built, fit = [], MLPClassifier.fit

    def first_is_cut_short(model, *data):
        built.append(model if built else model.set_params(max_iter=1))
        return fit(model, *data)

    monkeypatch.setattr(MLPClassifier, "fit", first_is_cut_short)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        qg.generate("nn.capacity", seed=0, ask="activation")
    assert ConvergenceWarning not in [warning.category for warning in caught]
    assert len(built) > 3 and all(model.n_iter_ < model.max_iter for model in built[-3:])


@pytest.mark.parametrize(
    ("limit", "within", "beyond"),
    [
        (capacity.OPEN, PARABOLA, CIRCLE),
        (capacity.POLYGON, SQUARE, CIRCLE),
        (capacity.SMOOTH, CIRCLE, SQUARE),
    ],
)
def test_each_limit_tells_its_shapes_apart(limit, within, beyond):
    assert not limit.breach(drawn(within)).met and limit.breach(drawn(beyond)).met
