"""Small networks: their arithmetic against scikit-learn, their diagrams, and what an architecture cannot draw."""

import warnings

import numpy as np
import pytest
from scipy import ndimage
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

import quizgen as qg
from question_templates.nn import _diagram, _separating, capacity, forward
from question_templates.nn._network import Network, with_sums

VIEW = qg.View((0, 55), (0, 55))
T = np.linspace(0, 1, 200)
LINE = np.column_stack([55 * T, 10 + 30 * T])
PARABOLA = np.column_stack([55 * T, 5 + 160 * (T - 0.5) ** 2])
CIRCLE = np.round(27 + 14 * np.column_stack([np.cos(2 * np.pi * T), np.sin(2 * np.pi * T)]), 4)
SQUARE = np.array([(10, 10), (40, 10), (40, 40), (10, 40), (10, 10)])
X = np.array([2.0, -1.0])


def network(activation, units=2):
    sums = np.array([1.0, -2.0, 3.0])[:units]
    return with_sums(np.random.default_rng(2), X, sums, np.array([2.0, -3.0, 1.0])[:units], activation)


def test_the_xor_network():
    xor = Network(np.ones((2, 2)), np.array([0.0, -1.0]), np.array([1.0, -2.0]), 0.0, "relu")
    assert xor.predict(np.array([(0, 0), (0, 1), (1, 0), (1, 1)])).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize(("activation", "name"), [("relu", "relu"), ("sigmoid", "logistic"), ("tanh", "tanh")])
def test_a_forward_pass_agrees_with_scikit_learn(activation, name):
    net = network(activation)
    model = MLPRegressor(hidden_layer_sizes=(2,), activation=name, random_state=0).partial_fit([X], [0])
    model.coefs_ = [net.w, net.v[:, None]]
    model.intercepts_ = [net.b, np.array([net.c])]
    assert net.predict(X[None]) == pytest.approx(model.predict([X]))


def test_a_count_and_its_slips_worked_by_hand():
    """Layers of 8, 10, 5 and 3 have 145 weights, 18 biases and 1200 paths."""
    answer = forward.count_part([8, 10, 5, 3]).answer
    assert answer.value == 163
    [paths] = [slip for slip in answer.slips if slip.why.name == "paths"]
    assert paths.value == 1218
    assert "adds the biases" in paths.why.template


@pytest.mark.parametrize("activation", ["sigmoid", "tanh"])
@pytest.mark.parametrize("seed", range(4))
def test_a_slope_rounded_to_three_decimals_is_accepted(activation, seed):
    question = qg.generate("nn.gradient-step", seed=seed, ask="gradient", activation=activation)
    x1, x2, h1, h2, y, target = qg.Shown.numbers(question.stem.partition("For the input")[2])[:6]
    source, unit = (int(question.parts[1].prompt.partition(f"${name}_")[2][0]) for name in "xh")
    net = _diagram.read(qg.Shown({"activation": activation}, (), question.figure))
    h = (h1, h2)[unit - 1]
    slope = round(h * (1 - h) if activation == "sigmoid" else 1 - h**2, 3)
    gradient = (y - target) * net.weights[f"h_{unit}", "y"] * slope * (x1, x2)[source - 1]
    assert question.parts[1].answer.accepts(round(gradient, 2))


@pytest.mark.parametrize("units", [2, 3])
def test_a_diagram_reads_back_as_its_network(units):
    net = network("tanh", units)
    panel = _diagram.diagram(net)
    reading = _diagram.read(qg.Shown({"activation": "tanh"}, (), qg.Figure([panel], "")))
    assert reading.value("y", {"x_1": X[0], "x_2": X[1]}) == pytest.approx(net.predict(X))


def test_a_network_that_does_not_converge_is_redrawn_in_silence(monkeypatch):
    built = []
    fit = MLPClassifier.fit

    def first_is_cut_short(model, *data):
        built.append(model if built else model.set_params(max_iter=1))
        return fit(model, *data)

    monkeypatch.setattr(MLPClassifier, "fit", first_is_cut_short)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        qg.generate("nn.capacity", seed=0, ask="architecture")
    assert ConvergenceWarning not in [warning.category for warning in caught]
    assert len(built) > 3
    assert all(model.n_iter_ < model.max_iter for model in built[-3:])


@pytest.mark.parametrize(
    ("limit", "within", "beyond"),
    [
        (capacity.PARALLEL, [LINE, LINE + 12], [LINE, LINE[:, ::-1]]),
        (capacity.PARALLEL, [LINE], [PARABOLA]),
        (capacity.OPEN, [PARABOLA], [CIRCLE]),
        (capacity.POLYGON, [SQUARE], [CIRCLE]),
    ],
)
def test_each_limit_tells_its_shapes_apart(limit, within, beyond):
    assert not limit.breach(qg.Panel(VIEW, [qg.Lines(within)])).met
    assert limit.breach(qg.Panel(VIEW, [qg.Lines(beyond)])).met


def encloses_an_area(net):
    """At any of several thresholds. Specks are left out, since the grid breaks a thin wedge into them."""
    grid = np.mgrid[-4:4:80j, -4:4:80j].transpose(1, 2, 0)
    scores = net.predict(grid)
    for threshold in np.quantile(scores, [0.03, 0.1, 0.9, 0.97]):
        for region in (scores > threshold, scores < threshold):
            if (ndimage.binary_fill_holes(region, np.ones((3, 3))) & ~region).sum() > 30:
                return True
    return False


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_it_takes_three_units_to_enclose_an_area(activation):
    rng = np.random.default_rng(0)

    def enclosing(units):
        draws = rng.normal(size=(150, 4, units))
        return sum(encloses_an_area(Network(each[:2], each[2], each[3], 0, activation)) for each in draws)

    assert enclosing(2) == 0
    assert enclosing(3) > 0


def separates(layers, data):
    """Whether any of a few training runs of a tanh network does."""
    models = (MLPClassifier(layers, "tanh", solver="lbfgs", max_iter=100, random_state=seed) for seed in range(3))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return any(model.fit(*data).score(*data) == 1 for model in models)


@pytest.mark.parametrize("shape", ["bands", "ring"])
def test_training_separates_the_classes_with_the_able_networks_only(shape):
    data, _ = _separating.sample(np.random.default_rng(0), shape)
    for kind, layers in {"single": (1, 1), "bottleneck": (1, 6), "two": (2,), "enough": (4, 1)}.items():
        assert separates(layers, data) == (kind in _separating.ABLE[shape])


@pytest.mark.parametrize("seed", range(6))
def test_the_largest_network_on_offer_cannot_separate_the_classes(seed):
    answer = qg.generate("nn.capacity", seed=seed, ask="separating").parts[0].answer
    assert max(answer.letters, key=lambda letter: sum(qg.Shown.numbers(answer.option(letter).text))) not in answer.key


@pytest.mark.parametrize("seed", range(6))
def test_a_width_of_one_occurs_in_able_and_unable_networks(seed):
    answer = qg.generate("nn.capacity", seed=seed, ask="separating").parts[0].answer
    narrow = [letter for letter in answer.letters if 1 in qg.Shown.numbers(answer.option(letter).text)]
    assert {letter in answer.key for letter in narrow} == {True, False}


@pytest.mark.parametrize("activation", ["relu", "sigmoid"])
def test_a_rising_curve_does_not_have_the_fewest_minus_signs(activation):
    surplus_signs = []
    for seed in range(12):
        question = qg.generate("nn.weights", seed=seed, ask="weights", activation=activation)
        [curve] = question.figure.panels[0].paths()
        answer = question.parts[0].answer
        signs = {letter: answer.option(letter).text.count("-") for letter in answer.letters}
        if curve[-1, 1] > curve[0, 1] + 0.2 and len(set(signs.values())) > 1:
            surplus_signs.append(signs[answer.key] - min(signs.values()))
    assert min(surplus_signs) > 0


def test_counting_units_misplaces_every_network():
    straight, open_ended, closed = ([sum(design.layers) for design in pool] for pool in capacity.ARCHITECTURES)
    assert max(open_ended) < min(closed)
    assert max(closed) < min(straight)
