"""Grid worlds: where a move leads, the process that this defines, and the drawing."""

from collections.abc import Collection, Mapping, Sequence
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import grids

from ._mdp import Mdp

# A row and a column, counted from the top left.
Cell = tuple[int, int]
# Clockwise, so that the neighbours of a move in this order are its two sides.
STEPS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
ARROWS = {"up": r"$\uparrow$", "right": r"$\rightarrow$", "down": r"$\downarrow$", "left": r"$\leftarrow$"}
WALL_SHADE = 0.75
TERMINAL_SHADE = 0.15
FRAMED_SHADE = 0.1
CELL = (13, 13)


class Grid(NamedTuple):
    height: int
    width: int
    walls: Collection[Cell] = ()

    @property
    def cells(self) -> list[Cell]:
        return [cell for cell in product(range(self.height), range(self.width)) if cell not in self.walls]

    def after(self, cell: Cell, move: str) -> Cell:
        """A move into a wall or off the grid leaves the agent where it is."""
        row = cell[0] + STEPS[move][0]
        column = cell[1] + STEPS[move][1]
        is_free = 0 <= row < self.height and 0 <= column < self.width and (row, column) not in self.walls
        return (row, column) if is_free else cell

    def move_between(self, cell: Cell, target: Cell) -> str:
        return next(move for move in STEPS if self.after(cell, move) == target)

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [self.after(cell, move) for move in STEPS if self.after(cell, move) != cell]

    def process(self, terminals: Mapping[Cell, float], discount: float, living: float = 0, drift: float = 0) -> Mdp:
        """Each move earns `living`, and entering a terminal cell its reward. `drift` is the chance of veering to each side."""
        index = {cell: number for number, cell in enumerate(self.cells)}
        moves = np.zeros((len(index), len(STEPS), len(index)))
        rewards = np.zeros((len(index), len(STEPS)))
        for cell, (action, move) in product(index.keys() - terminals.keys(), enumerate(STEPS)):
            for actual, chance in outcomes(move, drift).items():
                target = self.after(cell, actual)
                moves[index[cell], action, index[target]] += chance
                rewards[index[cell], action] += chance * (living + terminals.get(target, 0))
        return Mdp(moves, rewards, discount)

    def panel(
        self,
        texts: Mapping[Cell, str | float],
        names: Mapping[Cell, str],
        *more: qg.Mark,
        terminals: Collection[Cell] = (),
        framed: Cell | None = None,
    ) -> qg.Panel:
        """`names` stand small in the corners, so the cell that a question is about is also `framed` and tinted."""
        rows = [[(row, column) for column in range(self.width)] for row in range(self.height)]
        shades = dict.fromkeys(self.walls, WALL_SHADE) | dict.fromkeys(terminals, TERMINAL_SHADE)
        if framed:
            shades[framed] = FRAMED_SHADE
            more = (grids.outline(*framed, reveal=False), *more)
        cells = qg.Cells(
            [[texts.get(cell, "") for cell in row] for row in rows],
            shade=[[shades.get(cell, 0) for cell in row] for row in rows],
            names=[names.get(cell, "") for row in rows for cell in row],
        )
        return grids.panel(cells, *more, cell=CELL)


def outcomes(move: str, drift: float) -> dict[str, float]:
    moves = list(STEPS)
    place = moves.index(move)
    return {move: round(1 - 2 * drift, 4), moves[place - 1]: drift, moves[(place + 1) % len(moves)]: drift}


def walled(draw: qg.Draw, height: int, width: int, walls: int) -> Grid:
    cells = Grid(height, width).cells
    return Grid(height, width, [cells[index] for index in draw.rng.choice(len(cells), walls, replace=False)])


def routes(grid: Grid, start: Cell, terminals: Collection[Cell]) -> dict[Cell, list[Cell]]:
    """A shortest route to each cell that can be reached, by breadth-first search."""
    found = {start: [start]}
    waiting = [start]
    for cell in waiting:
        for target in grid.neighbours(cell) if cell not in terminals else ():
            if target not in found:
                found[target] = [*found[cell], target]
                waiting.append(target)
    return found


def trail(route: Sequence[Cell], role: Literal["accent", "dashed"], legend: str) -> qg.Lines:
    """For the solution. It stops short of the middle of its first and last cells, which have text."""
    points = np.array([grids.centre(*cell) for cell in route])
    points[[0, -1]] += 0.3 * (points[[1, -2]] - points[[0, -1]])
    return qg.Lines([points], role, legend=legend, reveal=True)


class Reading(NamedTuple):
    """A drawn grid: the numbers in its cells, all their texts, and the cell of each name."""

    grid: Grid
    numbers: dict[Cell, float]
    texts: dict[Cell, str]
    names: dict[Cell, str]

    def move_in(self, cell: Cell) -> str:
        return next(move for move, arrow in ARROWS.items() if arrow in self.texts[cell])

    def cell_of(self, text: str) -> Cell:
        return next(cell for cell in self.grid.cells if text in self.texts[cell] + self.names[cell])


def read(shown: qg.Shown) -> Reading:
    [cells] = shown.panel.find(qg.Cells)
    every = Grid(*cells.shape).cells
    grid = Grid(*cells.shape, [cell for cell in every if cells.shade[cell] == WALL_SHADE])
    printed = cells.numbers()
    numbers = {cell: float(printed[cell]) for cell in every if not np.isnan(printed[cell])}
    texts = {(row, column): cells.texts[row][column] for row, column in every}
    return Reading(grid, numbers, texts, dict(zip(every, cells.names, strict=True)))
