"""From residues to rational solutions of M X = B, with a proof."""

from collections.abc import Iterator, Sequence

from flint import fmpz, fmpz_mat

PRIME_BITS = 62
_TELLING_BITS = 48
"""A quotient of this length in Euclid's algorithm hardly arises by chance."""
_BLOCK_BITS = 1000


def primes() -> Iterator[int]:
    return (p for p in range(2**PRIME_BITS - 1, 2, -2) if fmpz(p).is_prime())


def likely_denominator(value: fmpz, modulus: fmpz) -> fmpz | None:
    """The denominator of a fraction with this residue that is much shorter than the modulus. Only a guess.

    This is Euclid's algorithm, with runs of steps taken on the leading digits alone (Lehmer).
    """
    (large, before), (small, denominator) = (modulus, fmpz(0)), (value % modulus, fmpz(1))
    while large.bit_length() - small.bit_length() <= _TELLING_BITS:
        if not small:
            return None
        shift = max(large.bit_length() - 2 * _BLOCK_BITS, 0)
        x, y, a, b, c, d = int(large >> shift), int(small >> shift), 1, 0, 0, 1
        while (
            y >> (_BLOCK_BITS + _TELLING_BITS if shift else 0)
            and x.bit_length() - y.bit_length() <= _TELLING_BITS
        ):
            quotient, remainder = divmod(x, y)
            x, y, a, b, c, d = y, remainder, c, d, a - quotient * c, b - quotient * d
        rows = [(large * i + small * j, before * i + denominator * j) for i, j in ((a, b), (c, d))]
        (small, denominator), (large, before) = sorted((-r, -t) if r < 0 else (r, t) for r, t in rows)
    return abs(denominator)


def bits(values: Sequence[fmpz]) -> int:
    return max(value.bit_length() for value in values)


def recover(
    residues: Sequence[fmpz], modulus: fmpz, denominator: fmpz, matrix_bits: int, right_bits: int
) -> tuple[list[fmpz], fmpz] | None:
    """Integers N and a multiple D of `denominator` with M N = D B, or None if the modulus is too short.

    The residues solve M X = denominator B modulo the modulus. Then M N - D B is a multiple of the modulus,
    and it is zero once the lengths of the four show that it is smaller. `matrix_bits` bounds M's row sums.
    """
    extra, half, room = fmpz(1), modulus >> 1, modulus.bit_length() - 3
    found = []
    for residue in residues:
        while (value := (residue * extra + half) % modulus - half).bit_length() + matrix_bits > room:
            if (missing := likely_denominator(value, modulus)) in (None, 1) or extra.bit_length() > room:
                return None
            extra *= missing
        found.append((value, extra))
    numerators = [value if own == extra else value * (extra // own) for value, own in found]
    denominator *= extra
    if max(bits(numerators) + matrix_bits, denominator.bit_length() + right_bits) > room:
        return None
    return numerators, denominator


def confirm_solution(product: fmpz_mat | Sequence[fmpz], expected: fmpz_mat | Sequence[fmpz]) -> None:
    """The proof in `recover` trusts the residues. Multiplying back does not, so a faulty worker shows here."""
    if product != expected:
        raise ArithmeticError("a reconstructed solution fails when multiplied back; please report this")
