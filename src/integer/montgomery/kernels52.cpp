// Montgomery's multiplication, a digit of b and of the quotient at each step.
#include <type_traits>

#include "integer/montgomery/kernels.hpp"
#include "simd/ifma.hpp"

namespace pmns::detail::PMNS_TARGET {
namespace {

__extension__ using Wide = unsigned __int128;

template <int Vectors>
struct Number {
  Octet at[static_cast<std::size_t>(Vectors)];

  template <class Vector>
  static PMNS_INLINE Number make(Vector vector) {
    Number x;
    PMNS_UNROLL
    for (int j = 0; j < Vectors; ++j) x.at[j] = vector(j);
    return x;
  }

  static PMNS_INLINE Number read(const Word* from) {
    return make([&](int j) PMNS_LAMBDA { return load<Octet>(from + kOctet * j); });
  }

  PMNS_INLINE void write(Word* to) const {
    PMNS_UNROLL
    for (int j = 0; j < Vectors; ++j) store(to + kOctet * j, at[j]);
  }

  // Each lane gives its bits from 52 on to the next. Returns those of the last.
  PMNS_INLINE std::uint64_t carry_once() {
    Octet below{};
    PMNS_UNROLL
    for (Octet& x : at) {
      const Octet carries = x >> 52;
      x = (x & octet_of(kMask52)) + window<kOctet - 1>(below, carries);
      below = carries;
    }
    return below[kOctet - 1];
  }

  // Leaves digits, and returns the carry out of the last. After one round a lane carries at most 1,
  // and one addition of masks finds how far each such carry runs.
  PMNS_INLINE std::uint64_t carry() {
    const std::uint64_t out = carry_once();
    using Lanes = std::conditional_t<(Vectors < 8), std::uint64_t, Wide>;
    Lanes carrying = 0;
    Lanes full_or_carrying = 0;
    PMNS_UNROLL
    for (int j = 0; j < Vectors; ++j) {
      carrying |= Lanes{lanes_above(at[j], octet_of(kMask52))} << kOctet * j;
      full_or_carrying |= Lanes{lanes_above(at[j], octet_of(kMask52 - 1))} << kOctet * j;
    }
    const Lanes taking = (carrying + full_or_carrying) ^ carrying ^ full_or_carrying;
    PMNS_UNROLL
    for (int j = 0; j < Vectors; ++j) {
      at[j] = add_where(static_cast<std::uint64_t>(taking >> kOctet * j), at[j], octet_of(1)) &
              octet_of(kMask52);
    }
    return out + static_cast<std::uint64_t>(taking >> kOctet * Vectors);
  }
};

// The sum of the rows of a * b and of q * n so far, over 2^52 for each step taken.
//
// The next digit of q hangs on the lowest column alone, which is therefore kept in a scalar. It
// reads the column above from the vectors a step early, so that their latency is spread over two.
template <int Vectors>
class Reduction {
 public:
  using Row = Number<Vectors>;

  PMNS_INLINE Reduction(const Row& row, Word digit, const Mont52System& system)
      : modulus_(system.modulus),
        lowest_digit_(static_cast<std::uint64_t>(modulus_[0])),
        to_quotient_(system.negated_inverse << 12),
        to_second_(system.negated_inverse * static_cast<std::uint64_t>(modulus_[1])),
        sum_(Row::make([&](int j)
                           PMNS_LAMBDA { return add_low(Octet{}, row.at[j], spread(digit)); })),
        column_(sum_.at[0][0]) {}

  // Takes one of the digits. Adds the high halves of its row, from vector First on, and the low
  // halves of the next digit's row, from vector Next on.
  template <int First, int Next>
  PMNS_INLINE void step(const Row& row, const Row& next_row, const Word*& digits) {
    asm("" : "+r"(digits));  // Keeps the loop rolled, and the broadcasts from memory.
    const Word digit = *digits++;
    const Word next_digit = Next < Vectors ? *digits : 0;
    const std::uint64_t shifted_quotient = column_ * to_quotient_;
    const Octet quotient = octet_of(shifted_quotient >> 12);
    column_ = ((column_ + kMask52) >> 52) + (column_ * to_second_ & kMask52) + sum_.at[0][1] +
              static_cast<std::uint64_t>(Wide{shifted_quotient} * lowest_digit_ >> 64);
    Octet low = add_low(sum_.at[0], load<Octet>(modulus_), quotient);
    PMNS_UNROLL
    for (int j = 0; j < Vectors; ++j) {
      Octet rows{};
      if (j >= First) rows = add_high(rows, row.at[j], spread(digit));
      if (j >= Next) rows = add_low(rows, next_row.at[j], spread(next_digit));
      if (j == 0 && First == 0) column_ += rows[0];
      Octet above{};
      if (j + 1 < Vectors) {
        above = add_low(sum_.at[j + 1], load<Octet>(modulus_ + kOctet * (j + 1)), quotient);
      }
      sum_.at[j] =
          window<1>(low, above) + add_high(rows, load<Octet>(modulus_ + kOctet * j), quotient);
      low = above;
    }
  }

  PMNS_INLINE void finish(Word* r) {
    sum_.at[0] = add_where(1, sum_.at[0], octet_of(column_) - sum_.at[0]);
    sum_.carry();
    sum_.write(r);
  }

 private:
  static PMNS_INLINE Octet spread(Word digit) {
    return octet_of(static_cast<std::uint64_t>(digit));
  }

  const Word* modulus_;
  std::uint64_t lowest_digit_;
  std::uint64_t to_quotient_;  // The column times this is the digit of q, times 2^12.
  std::uint64_t to_second_;    // The column times this is that digit times n's second, mod 2^52.
  Row sum_;
  std::uint64_t column_;
};

// One product on its way. `row` is what the digits multiply.
template <int Vectors>
struct Work {
  PMNS_INLINE Work(const Number<Vectors>& first_row, const Word* digits, const Mont52System& system)
      : row(first_row), start(digits), digit(digits), reduction(row, digits[0], system) {}

  template <int First, int Next>
  PMNS_INLINE void step() {
    reduction.template step<First, Next>(row, row, digit);
  }

  // In a square, from the last digit of vector Block to the first of the next.
  template <int Block>
  PMNS_INLINE void step_to_next_block() {
    Number<Vectors> next = row;
    next.at[Block + 1] = load<Octet>(start + kOctet * (Block + 1));
    if constexpr (Block + 2 < Vectors) {
      // It holds the bit that the vector below carried when that was doubled.
      Octet& above = next.at[Block + 2];
      above = add_where(1, above, octet_of(0) - (above & octet_of(1)));
    }
    reduction.template step<Block, Block + 1>(row, next, digit);
    row = next;
  }

  Number<Vectors> row;
  const Word* start;
  const Word* digit;
  Reduction<Vectors> reduction;
};

// Each of these takes one product, or two, whose steps then alternate and hide each other's waits.
template <int First, int Vectors, class... Others>
PMNS_INLINE void steps_up_to(int last, Work<Vectors>& work, Others&... others) {
  PMNS_ROLLED
  for (const Word* end = work.start + last; work.digit != end;) {
    work.template step<First, First>();
    (others.template step<First, First>(), ...);
  }
}

template <int First, int Vectors, class... Others>
PMNS_INLINE void last_steps(int digits, Work<Vectors>& work, Others&... others) {
  steps_up_to<First>(digits - 1, work, others...);
  work.template step<First, Vectors>();
  (others.template step<First, Vectors>(), ...);
}

// The digits of vector Block multiply that vector and twice all above it, and nothing below.
template <int Block, int Vectors, class... Others>
PMNS_INLINE void square_from(int digits, Work<Vectors>& work, Others&... others) {
  if constexpr (Block + 1 == Vectors) {
    last_steps<Block>(digits, work, others...);
  } else {
    if constexpr (Vectors <= 5 && sizeof...(Others) == 0) {
      // Short steps do not hide the ends of so many loops.
      PMNS_UNROLL
      for (int i = 1; i < kOctet; ++i) work.template step<Block, Block>();
    } else {
      steps_up_to<Block>(kOctet * Block + kOctet - 1, work, others...);
    }
    work.template step_to_next_block<Block>();
    (others.template step_to_next_block<Block>(), ...);
    square_from<Block + 1>(digits, work, others...);
  }
}

template <int Vectors>
PMNS_INLINE Number<Vectors> row_of_square(const Word* a) {
  const auto digits = Number<Vectors>::read(a);
  auto row = Number<Vectors>::make(
      [&](int j) PMNS_LAMBDA { return j == 0 ? Octet{} : digits.at[j] + digits.at[j]; });
  row.carry_once();  // A doubled digit is even, so the bit that it takes runs no further.
  row.at[0] = digits.at[0];
  return row;
}

template <int Vectors>
void mul(Word* r, const Word* a, const Word* b, const Mont52System& system) {
  Work work(Number<Vectors>::read(a), b, system);
  last_steps<0>(system.digits, work);
  work.reduction.finish(r);
}

template <int Vectors>
void sqr(Word* r, const Word* a, const Mont52System& system) {
  Work work(row_of_square<Vectors>(a), a, system);
  square_from<0>(system.digits, work);
  work.reduction.finish(r);
}

template <int Vectors>
void mul_pair(const Mont52Product& x, const Mont52Product& y) {
  Work first(Number<Vectors>::read(x.a), x.b, *x.system),
      second(Number<Vectors>::read(y.a), y.b, *y.system);
  last_steps<0>(x.system->digits, first, second);
  first.reduction.finish(x.r);
  second.reduction.finish(y.r);
}

template <int Vectors>
void sqr_pair(const Mont52Product& x, const Mont52Product& y) {
  Work first(row_of_square<Vectors>(x.a), x.a, *x.system),
      second(row_of_square<Vectors>(y.a), y.a, *y.system);
  square_from<0>(x.system->digits, first, second);
  first.reduction.finish(x.r);
  second.reduction.finish(y.r);
}

// a - b, or a + b - 2n, in two's complement. Then 2n is added if that is negative.
template <int Vectors>
void combine(Word* r, const Word* a, const Word* b, bool subtract, const Mont52System& system) {
  const auto twice = Number<Vectors>::read(system.twice_modulus);
  auto sum = Number<Vectors>::make([&](int j) PMNS_LAMBDA {
    const Octet x = load<Octet>(a + kOctet * j) + octet_of(kMask52);
    const auto y = load<Octet>(b + kOctet * j);
    return subtract ? x - y : x + y - twice.at[j];
  });
  sum.at[0] = add_where(1, sum.at[0], octet_of(1));
  std::uint64_t negative = sum.carry() - 1;
  asm("" : "+r"(negative));  // hides that it is all or nothing, so that it cannot be a branch
  sum = Number<Vectors>::make(
      [&](int j) PMNS_LAMBDA { return sum.at[j] + (twice.at[j] & octet_of(negative)); });
  sum.carry();
  sum.write(r);
}

template <int Vectors>
constexpr Mont52Kernels kFor = [] {
  Mont52Kernels kernels{mul<Vectors>, sqr<Vectors>, combine<Vectors>, nullptr, nullptr};
  if constexpr (Vectors <= kMaxPairedVectors) {
    kernels.mul_pair = mul_pair<Vectors>;
    kernels.sqr_pair = sqr_pair<Vectors>;
  }
  return kernels;
}();

}  // namespace

const Mont52Table kMont52Kernels = {kFor<1>, kFor<2>, kFor<3>, kFor<4>, kFor<5>,
                                    kFor<6>, kFor<7>, kFor<8>, kFor<9>, kFor<10>};

}  // namespace pmns::detail::PMNS_TARGET
