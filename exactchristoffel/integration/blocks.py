"""Gathers the curved conditions of a density into blocks, which the messages integrate out whole."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from ..algebra.names import Names
from ..algebra.polynomial import ONE, Poly
from ..geometry.cells import SPACE, Cell, curves, difference, envelope, make_cell, polynomials
from ..geometry.piecewise import Piece, check_pieces, multiply
from ..geometry.unbounded import UnboundedError
from ..graphs.interactions import components
from .curved.sets import IntegrableSet, NoRuleError, NotHandledError, combined, degree_in, without
from .curved.solver import Solver
from .factoring import Factored
from .messages import Block, Potential
from .regions import RegionReader
from .sliding import suits_messages


def _block(names: Names, factors: list[Potential], factored: Factored, reader: RegionReader) -> Block | None:
    """Return the block of some variables that conditions tie together, or None if its support has no volume."""
    box = SPACE.union(*(factored.box[name] for name in names))
    pieces = multiply([[Piece(box, ONE)], *(factor.pieces for factor in factors)])
    solver = Solver(reader)
    families = defaultdict(list)
    for cell, value in pieces:
        bent = frozenset(curve for curve in curves(cell) if degree_in(curve, names) > 1)
        families[bent, value].append(cell)
    terms: list[tuple[Poly, IntegrableSet]] = []
    support: list[Piece] = []
    for (bent, value), cells in families.items():
        with _blaming(bent or SPACE.union(*cells), reader):
            sets, cells = _union(cells, names, solver)
        terms += [(value, part) for part in sets]
        support += [Piece(cell, value) for cell in cells]
    if not terms:
        return None
    with _blaming(SPACE.union(*(cell for cell, _ in support)), reader):
        whole = combined(terms, names, reader.range)
    return Block(
        names,
        integrate=whole.integrate,
        pieces=support,
        bounds=make_cell(box | whole.box) or SPACE,
        groups=[factor.scope for factor in factors],
        conditions=tuple(curves(whole.conditions)),
    )


def _union(cells: list[Cell], names: Names, solver: Solver) -> tuple[list[IntegrableSet], list[Cell]]:
    """Return sets that make up disjoint cells with the same curved walls, and those cells that may have volume.

    A polytopal hole cuts an ellipsoid into cells that cannot be integrated one by one. Their union is then
    what they share, without the gaps between them.
    """
    try:
        sets_of = {cell: solver.sets(cell, names) for cell in cells}
    except NoRuleError as error:
        if len(cells) == 1:
            raise
        shared = envelope(cells)
        gaps = [shared]
        for cell in cells:
            gaps = [part for gap in gaps for part in difference(gap, cell)]
            check_pieces(len(gaps))
        solver = Solver(solver.reader)
        try:
            removed = [part for gap in gaps for part in solver.sets(gap, names)]
            sets = without(solver.sets(shared, names), removed, names, solver.range)
        except UnboundedError:
            raise error from None
        return sets, [cell for cell in cells if sets and not solver.is_empty(polynomials(cell))]
    return [part for sets in sets_of.values() for part in sets], [cell for cell in cells if sets_of[cell]]


@contextmanager
def _blaming(walls: Cell, reader: RegionReader) -> Iterator[None]:
    """Turn the failure of every rule into a refusal that names the walls."""
    try:
        yield
    except NoRuleError as error:
        reason = str(error) or (
            "in no order of the variables are its sections ellipsoids, or intervals whose ends are polynomials "
            "or fractional powers"
        )
        if any(name in reader.parameters for wall in walls for name in wall.degrees):
            reason += (
                ". If its walls cross only for some values of the parameters, state a range without those"
            )
        raise NotHandledError(walls, reason) from None


def with_blocks(variables: Names, factored: Factored, reader: RegionReader) -> Factored | None:
    """Return the density with its curved conditions in blocks, or None if a curved part has no volume."""
    conditional: list[Potential] = []
    plain: list[Potential] = []
    for factor in factored.factors:
        if not factor.scope:
            # A single piece only restricts the parameters, and is checked when they get values.
            if len(factor.pieces) > 1:
                for wall in curves(factor.pieces[0].cell):
                    reader.range.require_sign(wall)
                raise NotHandledError(
                    factor.pieces[0].cell, "it makes a case distinction on the parameters alone"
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
            own = [factor for factor in conditional if factor.scope[0] in names]
            if suits_messages(names, own, factored.box):
                continue
            block = _block(names, own, factored, reader)
            if block is None:
                return None
            blocks.append(block)
    taken = {name for block in blocks for name in block.names}
    return factored._replace(
        factors=[factor for factor in conditional if factor.scope[0] not in taken] + plain,
        box={name: cell for name, cell in factored.box.items() if name not in taken},
        blocks=blocks,
    )
