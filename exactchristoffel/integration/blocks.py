"""Gathers the curved conditions of a density into blocks, which the messages integrate out whole."""

from functools import partial

from ..algebra.names import Names
from ..algebra.polynomial import ONE
from ..geometry.cells import SPACE, curves, extent, hull, interval, make_cell
from ..geometry.piecewise import Piece, multiply
from ..graphs.interactions import components
from .curved import NotHandledError, integrable_sets, weighted_sum
from .factoring import Factored
from .messages import Block, Potential
from .regions import RegionReader


def _block(names: Names, factors: list[Potential], factored: Factored, reader: RegionReader) -> Block | None:
    """Return the block of some variables that conditions tie together, or None if its support has no volume."""
    box = SPACE.union(*(factored.box[name] for name in names))
    pieces = multiply([[Piece(box, ONE)], *(factor.pieces for factor in factors)])
    parts = [(piece, region) for piece in pieces for region in integrable_sets(piece.cell, names, reader)]
    if not parts:
        return None
    regions = [region for _, region in parts]
    unit, conditions = regions[0].unit, regions[0].conditions
    all_constraints = SPACE.union(*(piece.cell for piece, _ in parts))
    terms = []
    for piece, region in parts:
        ratio = region.unit.ratio(unit)
        if ratio is None:
            raise NotHandledError(all_constraints, ": its parts have volumes in an irrational ratio")
        terms.append((piece.value * ratio, region.integrate))
    if any(region.conditions != conditions for region in regions):
        raise NotHandledError(all_constraints, ": which limits apply depends on the parameters")
    bounds = [interval(name, *hull(extent(region.box, name) for region in regions)) for name in names]
    return Block(
        names,
        integrate=partial(weighted_sum, terms, names),
        pieces=list(dict.fromkeys(piece for piece, _ in parts)),
        bounds=make_cell(box.union(*bounds)) or SPACE,
        groups=[factor.scope for factor in factors],
        unit=unit.as_expr(),
        conditions=tuple(curves(conditions)),
    )


def with_blocks(variables: Names, factored: Factored, reader: RegionReader) -> Factored | None:
    """Return the density with its curved conditions in blocks, or None if a curved part has no volume."""
    conditional: list[Potential] = []
    plain: list[Potential] = []
    for factor in factored.factors:
        if not factor.scope:
            # A single piece only restricts the parameters, and is checked when they get values.
            if len(factor.pieces) > 1:
                raise NotHandledError(
                    factor.pieces[0].cell, ": it makes a case distinction on the parameters alone"
                )
        elif any(cell != SPACE for cell, _ in factor.pieces):
            conditional.append(factor)
        else:
            plain.append(factor)
    curved = {
        name for scope, pieces, _ in conditional if any(curves(cell) for cell, _ in pieces) for name in scope
    }
    blocks = []
    if curved:
        for names in components(variables, (factor.scope for factor in conditional)):
            if curved.isdisjoint(names):
                continue
            block = _block(
                names, [factor for factor in conditional if factor.scope[0] in names], factored, reader
            )
            if block is None:
                return None
            blocks.append(block)
    taken = {name for block in blocks for name in block.names}
    return factored._replace(
        factors=[factor for factor in conditional if factor.scope[0] not in taken] + plain,
        box={name: cell for name, cell in factored.box.items() if name not in taken},
        blocks=blocks,
    )
