"""Definiteness is decided exactly."""

import pytest
from flint import fmpq_mat

from exactchristoffel.linalg.definiteness import is_positive_definite


@pytest.mark.parametrize(("change", "definite"), [(0, True), (-1, False), (-2, False)])
def test_definiteness_of_a_large_matrix_down_to_a_zero_pivot(change, definite):
    hilbert = fmpq_mat.hilbert(40, 40)
    hilbert[39, 39] += change / hilbert.inv()[39, 39]
    assert is_positive_definite(hilbert) is definite
