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
    box = SPACE.union(*(factored.box[name] for name in names))
    pieces = multiply([[Piece(box, ONE)], *(factor.pieces for factor in factors)])
    found = [(piece, solid) for piece in pieces for solid in integrable_sets(piece.cell, names, reader)]
    if not found:
        return None
    everything = SPACE.union(*(piece.cell for piece, _ in found))
    unit, terms = found[0][1].unit, []
    for piece, solid in found:
        if (ratio := solid.unit.ratio(unit)) is None:
            raise NotHandledError(everything, ": its parts have volumes in an irrational ratio")
        terms.append((piece.value * ratio, solid.integrate))
    conditions = curves(found[0][1].conditions)
    if any(solid.conditions != found[0][1].conditions for _, solid in found):
        raise NotHandledError(everything, ": which limits apply depends on the parameters")
    bounds = [interval(name, *hull(extent(solid.box, name) for _, solid in found)) for name in names]
    kept = list(dict.fromkeys(piece for piece, _ in found))
    return Block(
        names,
        partial(weighted_sum, terms, names),
        kept,
        make_cell(box.union(*bounds)) or SPACE,
        [factor.scope for factor in factors],
        unit.as_expr(),
        tuple(conditions),
    )


def with_blocks(variables: Names, factored: Factored, reader: RegionReader) -> Factored | None:
    """None if a curved part of the support has no volume."""
    conditional: list[Potential] = []
    plain: list[Potential] = []
    for factor in factored.factors:
        if factor.scope:
            (conditional if any(cell for cell, _ in factor.pieces) else plain).append(factor)
        elif len(factor.pieces) > 1:
            raise NotHandledError(
                factor.pieces[0].cell, ": it makes a case distinction on the parameters alone"
            )
        # What is left restricts the parameters alone, and is checked when they get values.
    bent = {
        name for scope, pieces, _ in conditional if any(curves(cell) for cell, _ in pieces) for name in scope
    }
    blocks = []
    for names in components(variables, (factor.scope for factor in conditional)) if bent else ():
        if not bent.isdisjoint(names):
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
