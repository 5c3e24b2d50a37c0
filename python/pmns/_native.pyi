# Written by scripts/update-stubs, from the bindings in python/src.
"""The compiled part of pmns. Import its names from the package."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import SupportsIndex, final, overload

def powmod(x: SupportsIndex, y: SupportsIndex, m: SupportsIndex) -> int:
    """
    Return pow(x, y, m). The time depends on the values.

    A zero modulus, or a negative y where x has no inverse, is a ValueError.
    """

def powmod_sec(x: SupportsIndex, y: SupportsIndex, m: SupportsIndex) -> int:
    """
    Return pow(x, y, abs(m)), computed in constant time.

    As in gmpy2, y must be positive and m odd. powmod_batch has no such rule.
    """

def powmod_base_list(
    bases: Iterable[SupportsIndex],
    exponent: SupportsIndex,
    modulus: SupportsIndex,
    threads: SupportsIndex = 1,
) -> list[int]:
    """
    Return [powmod(x, exponent, modulus) for x in bases], several at a time.
    """

def powmod_exp_list(
    base: SupportsIndex,
    exponents: Iterable[SupportsIndex],
    modulus: SupportsIndex,
    threads: SupportsIndex = 1,
) -> list[int]:
    """Return [powmod(base, y, modulus) for y in exponents], from one table."""

def powmod_batch(
    bases: SupportsIndex | Iterable[SupportsIndex],
    exponents: SupportsIndex | Iterable[SupportsIndex],
    moduli: SupportsIndex | Iterable[SupportsIndex],
    threads: SupportsIndex = 1,
) -> list[int]:
    """
    Return pow(x, y, m) for each item, computed in constant time.

    The lists have equal lengths, but an integer or a list of one serves every item.
    """

def invert(x: SupportsIndex, m: SupportsIndex) -> int:
    """Return the inverse of x modulo abs(m), or raise ZeroDivisionError."""

def is_prime(x: SupportsIndex, n: SupportsIndex = 25) -> bool:
    """
    Return whether x is a probable prime. Nothing below 2 is.

    As in gmpy2, this is the Baillie-PSW test and n - 24 rounds of Miller-Rabin.
    """

def next_prime(x: SupportsIndex, threads: SupportsIndex = 1) -> int:
    """Return the least probable prime above x."""

def prev_prime(x: SupportsIndex, threads: SupportsIndex = 1) -> int:
    """Return the greatest probable prime below x, which is at least 3."""

def jacobi(x: SupportsIndex, y: SupportsIndex) -> int:
    """
    Return the Jacobi symbol of x over an odd y. The time depends on the values.
    """

def named_prime(name: str) -> int:
    """Return a standard prime, such as 'ffdhe2048' or 'p256'."""

def prime_names() -> list[str]:
    """Return the names that named_prime takes."""

@final
class Parameters:
    """A verified, immutable number system, from generate or from a file."""

    @property
    def method(self) -> str:
        """The method's name, such as 'red64'."""

    @property
    def modulus(self) -> int:
        """The modulus."""

    @property
    def composite(self) -> bool:
        """Whether the modulus is composite. The system then reveals its factors."""

    @property
    def n(self) -> int:
        """The degree of E."""

    @property
    def external(self) -> list[int]:
        """The coefficients of the monic polynomial E, lowest degree first."""

    @property
    def gamma(self) -> int:
        """A root of E modulo the modulus."""

    @property
    def rho(self) -> int:
        """Reduced coefficients are below rho in magnitude."""

    @property
    def delta(self) -> int:
        """The additions that an operand may hold."""

    @property
    def phi(self) -> int:
        """Montgomery's radix: an element is stored times phi."""

    @property
    def phi_bits(self) -> int:
        """
        phi is 2 ** phi_bits. An error for residue, whose phi is no power of two.
        """

    @property
    def bases(self) -> list[list[int]]:
        """For residue, the primes of its two bases. Otherwise both are empty."""

    @property
    def basis(self) -> list[list[int]]:
        """
        For red64 and red128, n polynomials that vanish at gamma. Otherwise empty.
        """

    @property
    def m(self) -> list[int]:
        """
        For the other methods, one polynomial that vanishes at gamma. Otherwise empty.
        """

    @property
    def shape(self) -> tuple[int, int, int]:
        """
        For spectral, (digits, digit_bits, phi_digits) of a coefficient. Otherwise zeros.
        """

    @property
    def automatic(self) -> bool:
        """Whether 'auto' chose the method."""

    @staticmethod
    def load(file: str | os.PathLike[str]) -> Parameters:
        """Read a parameter file, and verify it."""

    @staticmethod
    def from_json(text: str) -> Parameters:
        """Read the text of a parameter file, and verify it."""

    def save(self, file: str | os.PathLike[str]) -> None:
        """
        Replace the file atomically. Only its owner can read it, but for a named prime.
        """

    def to_json(self) -> str:
        """Return the text of the parameter file."""

    def describe(self) -> str:
        """Return the system and its margins, as lines of text."""

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __repr__(self) -> str: ...

def generate(
    modulus: SupportsIndex,
    *,
    method: str = "auto",
    n: SupportsIndex | None = None,
    least_n: bool = False,
    external: str | None = None,
    delta: SupportsIndex | None = None,
    factors: Iterable[SupportsIndex] = (),
    seed: SupportsIndex = 0,
    progress: Callable[[str, float], object] | None = None,
) -> Parameters:
    """
    Return a number system for an odd prime, or an odd product of known primes.

    method: 'auto', 'residue', 'red64', 'red128', 'toeplitz', 'toeplitz128' or 'spectral'.
    n: the degree of E. The default is the fastest, or the least with least_n.
    external: E itself, as in 'X^5 - 2'.
    delta: the additions that an operand may hold.
    factors: the prime factors of a composite modulus.
    seed: the same seed gives the same system.
    progress: called with a stage and the fraction of it done. It may raise to cancel.

    A build without FLINT raises NotImplementedError.
    """

@final
class Field:
    """
    Arithmetic modulo one number, prime or not. Calling it makes an Element.

    Fields with one modulus are equal, and their elements combine.
    """

    def __init__(
        self,
        modulus: Parameters | SupportsIndex,
        *,
        threads: SupportsIndex = 1,
        method: str = "auto",
        scheduler: str = "pthread",
        isa: str = "avx512",
    ) -> None:
        """
        Make the field of any modulus from 1 to 32768 bits, or that of a PMNS.

        threads: for batches, and for the multiplications of a PMNS.
        method: 'auto', 'twin', 'mont52', 'mont29', 'limbs', or for a named prime 'residue'.
        scheduler: 'pthread' or 'openmp'.
        isa: the most to use, of 'portable', 'avx2' and 'avx512'.
        """

    @property
    def modulus(self) -> int:
        """The modulus."""

    @property
    def parameters(self) -> Parameters | None:
        """The number system, or None for a field made from an integer."""

    @property
    def method(self) -> str:
        """The method in use."""

    @property
    def isa(self) -> str:
        """The instruction set in use."""

    @property
    def threads(self) -> int:
        """The count of threads."""

    @property
    def byte_length(self) -> int:
        """The length of the modulus in bytes."""

    @property
    def _options(self) -> tuple[str, str, str]:
        """The method, scheduler and instruction set that were asked for."""

    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __repr__(self) -> str: ...
    def __copy__(self) -> Field: ...
    def __deepcopy__(self, arg: object, /) -> Field: ...
    @overload
    def __call__(self, x: Iterable[Element | SupportsIndex]) -> list[Element]:
        """Return a list of elements, from any iterable."""

    @overload
    def __call__(self, x: Element | SupportsIndex) -> Element:
        """
        Return x as an element: any integer, or an element with the same modulus.
        """

    def zero(self) -> Element:
        """Return the element 0."""

    def one(self) -> Element:
        """Return the element 1."""

    def random(self) -> Element:
        """Return a uniform element, from the operating system's randomness."""

    def from_bytes(self, data: bytes | bytearray | memoryview) -> Element:
        """Return the element of byte_length big-endian bytes, in constant time."""

    def from_coefficients(self, coefficients: Iterable[SupportsIndex]) -> Element:
        """Return the element with these Element.coefficients. Needs a PMNS."""

    def multi_pow_vartime(
        self, bases: Iterable[Element | SupportsIndex], exponents: Iterable[SupportsIndex]
    ) -> Element:
        """Return the product of bases[i] ** exponents[i], for public exponents."""

    def dot(
        self, a: Iterable[Element | SupportsIndex], b: Iterable[Element | SupportsIndex]
    ) -> Element:
        """Return the sum of each a[i] * b[i], with few reductions."""

    def select(
        self, condition: int, a: Element | SupportsIndex, b: Element | SupportsIndex
    ) -> Element:
        """Return a if the condition holds and else b, with no branch on it."""

    def swap(
        self, condition: int, a: Element | SupportsIndex, b: Element | SupportsIndex
    ) -> tuple[Element, Element]:
        """
        Return (b, a) if the condition holds and else (a, b), with no branch on it.
        """

    def mul_batch(
        self, a: Iterable[Element | SupportsIndex], b: Iterable[Element | SupportsIndex]
    ) -> list[Element]:
        """Return each a[i] * b[i], on the field's threads."""

    def pow_batch(
        self, bases: Iterable[Element | SupportsIndex], exponents: Iterable[SupportsIndex]
    ) -> list[Element]:
        """
        Return each bases[i] ** exponents[i], in constant time, on the field's threads.
        """

    def inverse_batch(self, elements: Iterable[Element | SupportsIndex]) -> list[Element]:
        """
        Return the inverses, for the cost of one and three products each.

        An element with no inverse is a ValueError that names its index.
        """

@final
class Element:
    """
    An immutable value of a Field, with the operators + - * / ** and ==.

    The other operand may be an integer. The operators take constant time, but a
    factor, divisor or exponent that is an int below 2**20 in size, other than 0 and
    1, is public. Write a secret one as x * F(k) or x.pow(k).
    int() gives the value in range(modulus), and str() its decimal digits.
    """

    def __copy__(self) -> Element: ...
    def __deepcopy__(self, arg: object, /) -> Element: ...
    @property
    def field(self) -> Field:
        """The field that made this element."""

    def __add__(self, arg: Element | SupportsIndex, /) -> Element: ...
    def __radd__(self, arg: Element | SupportsIndex, /) -> Element: ...
    def __sub__(self, arg: Element | SupportsIndex, /) -> Element: ...
    def __rsub__(self, arg: Element | SupportsIndex, /) -> Element: ...
    def __mul__(self, arg: Element | SupportsIndex, /) -> Element: ...
    def __rmul__(self, arg: Element | SupportsIndex, /) -> Element: ...
    def __truediv__(self, arg: Element | SupportsIndex, /) -> Element: ...
    def __rtruediv__(self, arg: Element | SupportsIndex, /) -> Element: ...
    def __pow__(self, arg: SupportsIndex, /) -> Element: ...
    def __neg__(self) -> Element: ...
    def __pos__(self) -> Element: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def _sympy_(self) -> None:
        """
        Keep SymPy from taking this for an integer, as it does anything with __int__.
        """

    def __bool__(self) -> bool: ...
    def __int__(self) -> int: ...
    def __str__(self) -> str: ...
    def __repr__(self) -> str: ...
    def sqr(self) -> Element:
        """Return the square, faster than a product."""

    def reduce(self) -> Element:
        """Return the same value, reduced: quicker as a factor, after a long sum."""

    def sqr_repeated(self, count: SupportsIndex) -> Element:
        """Return self ** (2 ** count)."""

    def is_zero(self) -> bool:
        """Return whether this is 0."""

    def jacobi(self) -> int:
        """Return the Jacobi symbol, in constant time. Needs an odd modulus."""

    def jacobi_vartime(self) -> int:
        """Return the same faster, for a public element."""

    def sqrt(self) -> Element | None:
        """
        Return the smaller square root, or None if there is none. Needs a prime modulus.
        """

    def pow(self, exponent: SupportsIndex) -> Element:
        """Return self ** exponent, in constant time for any exponent."""

    def pow_vartime(self, exponent: SupportsIndex) -> Element:
        """Return self ** exponent, faster, for a public exponent."""

    def inverse(self) -> Element:
        """Return 1 / self in constant time, or raise ZeroDivisionError."""

    def inverse_vartime(self) -> Element:
        """Return 1 / self faster, for a public element."""

    def to_bytes(self) -> bytes:
        """
        Return the value as field.byte_length big-endian bytes, in constant time.
        """

    def coefficients(self) -> list[int]:
        """
        Return the stored polynomial A, with A(gamma) = self * phi. Needs a PMNS.
        """

@final
class FixedBase:
    """Many powers of one base, from tables. g ** e is g.pow(e)."""

    def __init__(
        self,
        field: Field,
        base: Element | SupportsIndex,
        exponent_bits: SupportsIndex,
        table_bytes: SupportsIndex = 4194304,
    ) -> None:
        """
        Build tables of at most table_bytes, for exponents of up to exponent_bits.

        Longer and negative exponents are right too, but slower.
        """

    def __copy__(self) -> FixedBase: ...
    def __deepcopy__(self, arg: object, /) -> FixedBase: ...
    def pow(self, exponent: SupportsIndex) -> Element:
        """Return base ** exponent, in constant time."""

    def __pow__(self, arg: SupportsIndex, /) -> Element: ...
    def pow_batch(self, exponents: Iterable[SupportsIndex]) -> list[Element]:
        """
        Return base ** e for each exponent, in constant time, on the field's threads.
        """

    def pow_vartime(self, exponent: SupportsIndex) -> Element:
        """
        Return the same faster, for a public exponent. The first call builds its table.
        """

    @property
    def field(self) -> Field:
        """The field of the powers."""

    @property
    def base(self) -> Element:
        """The base."""

    @property
    def exponent_bits(self) -> int:
        """The length of exponent that the tables serve."""

    @property
    def _room(self) -> int:
        """The table_bytes that were asked for."""

    @property
    def table_bytes(self) -> int:
        """What the tables take once both are built."""

    def __repr__(self) -> str: ...

@final
class RsaKey:
    """
    The raw RSA private operation pow(x, d, p * q), in constant time.

    It checks each result for faults. Padding and blinding are up to the caller.
    """

    @overload
    def __init__(
        self, p: Parameters, q: Parameters, d: SupportsIndex, threads: SupportsIndex = 1
    ) -> None:
        """Make a key from a number system for each prime."""

    @overload
    def __init__(
        self, p: SupportsIndex, q: SupportsIndex, d: SupportsIndex, threads: SupportsIndex = 1
    ) -> None:
        """Make a key from the primes. With two threads, the halves run at once."""

    @property
    def modulus(self) -> int:
        """The product p * q."""

    @property
    def byte_length(self) -> int:
        """The length of the modulus in bytes."""

    @overload
    def private_operation(self, x: bytes | bytearray | memoryview) -> bytes:
        """Apply the key to a big-endian block of byte_length bytes."""

    @overload
    def private_operation(self, x: SupportsIndex) -> int:
        """Apply the key to an integer in range(modulus)."""

    def private_operation_batch(self, inputs: Iterable[SupportsIndex]) -> list[int]:
        """Apply the key to many integers, on the key's threads."""

    def __repr__(self) -> str: ...

def curve_names() -> list[str]:
    """The names that Curve takes."""

@final
class PreparedBases:
    """Points that Curve.prepare has checked and converted, for many sums."""

    def msm(
        self, scalars: Iterable[SupportsIndex], threads: SupportsIndex = 1
    ) -> tuple[int, int] | None:
        """The sum of each scalar times its point. Not constant time."""

    def __len__(self) -> int: ...
    def __repr__(self) -> str: ...

@final
class Curve:
    """
    An elliptic curve. A point is (x, y), and infinity is None.

    This is research code with no audit.
    """

    @overload
    def __init__(self, name: str) -> None:
        """Make one of curve_names()."""

    @overload
    def __init__(
        self,
        *,
        p: SupportsIndex,
        a: SupportsIndex,
        b: SupportsIndex | None = None,
        d: SupportsIndex | None = None,
        generator: Sequence[SupportsIndex] | None | None,
        order: SupportsIndex,
        cofactor: SupportsIndex = 1,
        parameters: Parameters | None = None,
        form: str | None = None,
    ) -> None:
        """
        Define y^2 = x^3 + ax + b, or ax^2 + y^2 = 1 + dx^2y^2, modulo p.

        With form='jacobi_quartic' it is y^2 = dx^4 + 2ax^2 + 1.
        """

    @property
    def form(self) -> str:
        """One of 'weierstrass', 'edwards' and 'jacobi_quartic'."""

    @property
    def p(self) -> int:
        """The prime of the coordinates."""

    @property
    def a(self) -> int:
        """The coefficient a."""

    @property
    def b(self) -> int | None:
        """The coefficient b of a Weierstrass curve."""

    @property
    def d(self) -> int | None:
        """The coefficient d of an Edwards curve or a quartic."""

    @property
    def generator(self) -> tuple[int, int]:
        """The base point."""

    @property
    def order(self) -> int:
        """The prime order of the generator."""

    @property
    def cofactor(self) -> int:
        """The count of points over the order."""

    @property
    def field(self) -> str:
        """The arithmetic that works on single points."""

    @property
    def msm_field(self) -> str:
        """The arithmetic that adds the buckets of msm."""

    @property
    def parameters(self) -> Parameters | None:
        """The PMNS of the field, if it is one."""

    def contains(self, point: Sequence[SupportsIndex] | None | None) -> bool:
        """Whether the other methods take this point."""

    def add(
        self, p: Sequence[SupportsIndex] | None | None, q: Sequence[SupportsIndex] | None | None
    ) -> tuple[int, int] | None:
        """The sum of two points."""

    def neg(self, point: Sequence[SupportsIndex] | None | None) -> tuple[int, int] | None:
        """The opposite point."""

    def mul(
        self, point: Sequence[SupportsIndex] | None | None, scalar: SupportsIndex
    ) -> tuple[int, int] | None:
        """Any multiple of a point, by steps that do not depend on the scalar."""

    def mul_vartime(
        self, point: Sequence[SupportsIndex] | None | None, scalar: SupportsIndex
    ) -> tuple[int, int] | None:
        """The same for a public scalar, and faster."""

    def msm(
        self,
        points: Iterable[Sequence[SupportsIndex] | None],
        scalars: Iterable[SupportsIndex],
        threads: SupportsIndex = 1,
    ) -> tuple[int, int] | None:
        """The sum of each scalar times its point. Not constant time."""

    def prepare(
        self, points: Iterable[Sequence[SupportsIndex] | None], threads: SupportsIndex = 1
    ) -> PreparedBases:
        """Check and convert points once, for many sums."""

    def ecdsa_sign(
        self,
        secret: SupportsIndex,
        digest: bytes | bytearray | memoryview,
        nonce: SupportsIndex | None = None,
    ) -> tuple[int, int]:
        """
        Sign a digest, and return (r, s). By default the operating system draws the nonce.
        """

    def ecdsa_verify(
        self,
        public: Sequence[SupportsIndex] | None | None,
        digest: bytes | bytearray | memoryview,
        signature: Sequence[SupportsIndex],
    ) -> bool:
        """Whether (r, s) is valid for this key."""

    def __repr__(self) -> str: ...
    def encode(
        self, point: Sequence[SupportsIndex] | None | None, compressed: bool = True
    ) -> bytes:
        """The point as in SEC 1, or for an Edwards curve RFC 8032."""

    def decode(self, data: bytes | bytearray | memoryview) -> tuple[int, int] | None:
        """The point of that encoding, compressed or not."""

    def ecdsa_verify_der(
        self,
        public: Sequence[SupportsIndex] | None | None,
        digest: bytes | bytearray | memoryview,
        der: bytes | bytearray | memoryview,
    ) -> bool:
        """Whether these bytes are DER, and a valid signature."""

    def eddsa_public(self, seed: bytes | bytearray | memoryview) -> bytes:
        """Ed25519's public key for a secret seed of 32 bytes."""

    def eddsa_sign(
        self, seed: bytes | bytearray | memoryview, message: bytes | bytearray | memoryview
    ) -> bytes:
        """Ed25519's signature, of 64 bytes."""

    def eddsa_verify(
        self,
        public: bytes | bytearray | memoryview,
        message: bytes | bytearray | memoryview,
        signature: bytes | bytearray | memoryview,
    ) -> bool:
        """Whether Ed25519's signature is valid for this key."""

def signature_to_der(signature: Sequence[SupportsIndex]) -> bytes:
    """Return ECDSA's (r, s) in DER."""

def signature_from_der(der: bytes | bytearray | memoryview) -> tuple[int, int]:
    """Return ECDSA's (r, s) from DER."""

@final
class CurveMap:
    """A curve in another form, and the map between them."""

    def __init__(self, source: Curve, form: str) -> None:
        """Raises Error if the curve has no such form over its field."""

    @property
    def target(self) -> Curve:
        """The curve in that form."""

    def forward(self, point: Sequence[SupportsIndex] | None | None) -> tuple[int, int] | None:
        """The target's point for one of the source's."""

    def backward(self, point: Sequence[SupportsIndex] | None | None) -> tuple[int, int] | None:
        """The reverse."""
