import warnings
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPClassifier

import quizgen as qg
from question_templates._ml import nearest_neighbours as knn
from question_templates._ml.small_networks import Network, with_whole_numbers
from question_templates.evaluation import which_model
from question_templates.knn import _on_the_grid as grid
from question_templates.nn import _diagram, capacity
from quizgen.kit.elimination import STRAIGHT, only_pairing

ACTIVATIONS = ["relu", "sigmoid", "tanh"]
VIEW = qg.View((0, 55), (0, 55))
T = np.linspace(0, 1, 200)
LINE = np.column_stack([55 * T, 10 + 30 * T])
PARABOLA = np.column_stack([55 * T, 5 + 160 * (T - 0.5) ** 2])
WAVE = np.column_stack([55 * T, 27 + 15 * np.sin(8 * T)])
CIRCLE = np.round(27 + 14 * np.column_stack([np.cos(2 * np.pi * T), np.sin(2 * np.pi * T)]), 4)
SQUARE = np.array([(10, 10), (40, 10), (40, 40), (10, 40), (10, 10)])


def drawn(path):
    return qg.Panel(VIEW, [qg.Lines([path])])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
def test_the_sign_of_the_lead_is_the_majority_vote(metric):
    rng = np.random.default_rng(0)
    points, labels, queries = rng.random((60, 2)), np.arange(60) % 2, rng.random((300, 2))
    leads = knn.leads(points, labels, queries, 21, metric)
    for k in (1, 3, 9, 21):
        assert ((leads[:, k // 2] > 0) == knn.classifier(points, labels, k, metric).predict(queries)).all()


@pytest.mark.parametrize("k", [1, 3, 4])
def test_regression_steps_jump_where_the_prediction_does(k):
    samples, x = np.random.default_rng(1).random((15, 2)), np.linspace(0, 1, 500)
    expected = KNeighborsRegressor(k).fit(samples[:, :1], samples[:, 1]).predict(x[:, None])
    assert np.interp(x, *knn.regression_steps(samples, k, (0, 1)).T) == pytest.approx(expected)


def test_a_tie_for_the_last_vote_fails_the_margin():
    panel = qg.Panel(VIEW, [qg.Points([(3, 4), (9, 9)], group=0), qg.Points([(5, 0)], group=1)])
    assert not grid.no_tie((grid.neighbours(panel, (0, 0), "euclidean"), 1)).met
    assert grid.no_tie((grid.neighbours(panel, (0, 0), "manhattan"), 1)).met


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("seed", range(3))
def test_no_distance_or_vote_ties_on_the_grid(metric, seed):
    def untied(panel, query, ranks):
        offsets = np.abs(panel.points() - query).astype(int)
        ranked = sorted((offsets ** (2 if metric == "euclidean" else 1)).sum(axis=1))
        return all(ranked[rank - 1] < ranked[rank] for rank in ranks)

    question = qg.generate("knn.predict", seed=seed, metric=metric, ask="probability")
    (panel,), k = question.figure.panels, int(qg.Shown.numbers(question.parts[1].prompt)[0])
    p, q = panel.points("query")
    assert k % 2 == 1 and untied(panel, p, (1, 3, 5)) and untied(panel, q, [k])
    for neighbours in (1, 3):
        (panel,) = qg.generate("knn.leave-one-out", seed=seed, metric=metric, neighbours=neighbours).figure.panels
        assert all(untied(panel, point, (3, neighbours + 1)) for point in panel.points())


@pytest.mark.parametrize("seed", range(4))
def test_no_area_ties_under_any_norm(seed):
    panel = qg.generate("knn.metric", seed=seed, ask="norm").figure.panels[0]
    across, up = np.abs(panel.points(group=0)[:, None] - panel.points(group=1)).T
    assert across.all() and up.all() and (across != up).all()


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
        (STRAIGHT, LINE, PARABOLA),
        (which_model.ONE_WAY, PARABOLA, WAVE),
        (which_model.ONE_WAY, CIRCLE, WAVE),
        (which_model.STEPS, SQUARE, LINE),
        (capacity.OPEN, PARABOLA, CIRCLE),
        (capacity.POLYGON, SQUARE, CIRCLE),
        (capacity.SMOOTH, CIRCLE, SQUARE),
    ],
)
def test_each_limit_tells_its_shapes_apart(limit, within, beyond):
    assert not limit.breach(drawn(within)).met and limit.breach(drawn(beyond)).met


def test_a_flexible_model_that_imitates_a_simple_one_is_not_verified():
    pair = partial(only_pairing, {"linear": STRAIGHT, "quadratic": which_model.ONE_WAY, "kernel": None})
    clear = pair({"A": drawn(WAVE), "B": drawn(LINE), "C": drawn(PARABOLA)})
    assert clear.answer == {"linear": "B", "quadratic": "C", "kernel": "A"} and clear.margins[0].met
    assert not pair({"A": drawn(CIRCLE), "B": drawn(LINE), "C": drawn(PARABOLA)}).margins[0].met
    assert pair({"A": drawn(WAVE), "B": drawn(CIRCLE), "C": drawn(PARABOLA)}).answer == {}


@pytest.mark.parametrize("seed", range(4))
def test_only_the_nearest_neighbour_panel_is_free_of_mistakes(seed):
    for panel in qg.generate("evaluation.which-model", seed=seed, ask="boundaries").figure.panels:
        assert (which_model.clear_mistakes(panel) == 0) == (panel.note == "1-NN")
