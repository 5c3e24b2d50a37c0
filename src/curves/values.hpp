// Field elements as values, whose magnitudes are known when compiling. A product has magnitude 1,
// and a sum or a difference has the sum of its operands'. A formula that could pass its budget, or
// that stores more than its coordinate allows, does not compile.
//
// Products are the back end's. A field F says how elements lie in memory, and how they add without
// being reduced. Kernel sources include this: all of it depends on F, so no code is shared between
// instruction sets.
#pragma once
#include "curves/kernels.hpp"

namespace pmns::detail::curves {

/// The field F for formulas in which no product of magnitudes passes Budget.
template <class F, int Budget>
struct Budgeted : F {
  static constexpr int kBudget = Budget;
};

template <class F, int Magnitude>
struct Value {
  using Field = F;
  static constexpr int kMagnitude = Magnitude;

  [[gnu::always_inline]] explicit Value(const Context& c) : context(c) {}

  const Context& context;
  alignas(64) typename F::Unit units[F::kCapacity];
};

template <class T>
concept Operand = requires(const T& x) {
  T::kMagnitude;
  x.units;
};

/// An element that lies in a buffer: number `place` of those from `words` on.
template <class F, int Magnitude>
struct View {
  using Field = F;
  static constexpr int kMagnitude = Magnitude;

  [[gnu::always_inline]] View(const Context& c, const Word* words, int place = 0)
      : context(c), units(reinterpret_cast<const typename F::Unit*>(words) + place * F::size(c)) {}

  /// Another operand of no greater magnitude, for as long as it lives.
  template <Operand A>
  requires(A::kMagnitude <= Magnitude) [[gnu::always_inline]] View(const A& a)
      : context(a.context), units(a.units) {}

  const Context& context;
  const typename F::Unit* units;
};

template <class F, Constant Name>
[[gnu::always_inline]] inline auto constant(const Context& c) {
  return View < F, Name == kZero ? 0 : 1 > (c, c.constants, Name);
}

/// Stores x as element `place` of a buffer whose readers take its magnitude to be Limit.
template <int Limit, Operand A>
[[gnu::always_inline]] inline void put(Word* words, int place, const A& x) {
  static_assert(A::kMagnitude <= Limit);
  using F = typename A::Field;
  const int size = F::size(x.context);
  auto* const to = reinterpret_cast<typename F::Unit*>(words) + place * size;
  __builtin_memcpy(to, x.units, sizeof *to * static_cast<std::size_t>(size));
}

/// The same in the lanes of the mask only.
template <int Limit, Operand A>
[[gnu::always_inline]] inline void put_where(Word* words, int place, const A& x, LaneMask lanes) {
  static_assert(A::kMagnitude <= Limit);
  using F = typename A::Field;
  F::copy_where(x.context, reinterpret_cast<typename F::Unit*>(words) + place * F::size(x.context),
                x.units, lanes);
}

template <Operand A>
[[gnu::always_inline]] inline auto copy_of(const A& a) {
  Value<typename A::Field, A::kMagnitude> r(a.context);
  put<A::kMagnitude>(reinterpret_cast<Word*>(r.units), 0, a);
  return r;
}

template <Operand A, Operand B>
[[gnu::always_inline]] inline auto operator+(const A& a, const B& b) {
  static_assert(A::kMagnitude + B::kMagnitude <= kMaxMagnitude);
  Value<typename A::Field, A::kMagnitude + B::kMagnitude> r(a.context);
  A::Field::add(a.context, r.units, a.units, b.units);
  return r;
}

template <Operand A, Operand B>
[[gnu::always_inline]] inline auto operator-(const A& a, const B& b) {
  static_assert(A::kMagnitude + B::kMagnitude <= kMaxMagnitude && B::kMagnitude <= kMaxSubtracted);
  Value<typename A::Field, A::kMagnitude + B::kMagnitude> r(a.context);
  A::Field::template sub<B::kMagnitude>(a.context, r.units, a.units, b.units);
  return r;
}

template <Operand A>
[[gnu::always_inline]] inline auto operator-(const A& a) {
  return constant<typename A::Field, kZero>(a.context) - a;
}

template <Operand A>
[[gnu::always_inline]] inline auto doubled(const A& a) {
  return a + a;
}

template <Operand A>
[[gnu::always_inline]] inline auto tripled(const A& a) {
  return a + a + a;
}

template <Operand A, Operand B>
[[gnu::always_inline]] inline auto product_by(decltype(DirectKernels::mul) kernel, const A& a,
                                              const B& b) {
  Value<typename A::Field, 1> r(a.context);
  kernel(reinterpret_cast<Word*>(r.units), reinterpret_cast<const Word*>(a.units),
         reinterpret_cast<const Word*>(b.units), a.context.ring.system);
  return r;
}

/// The larger operand goes first, as a PMNS needs. Past F::kExactBudget, its digits are carried.
template <Operand A, Operand B>
[[gnu::always_inline]] inline auto operator*(const A& a, const B& b)
    -> Value<typename A::Field, 1> {
  using F = typename A::Field;
  static_assert(A::kMagnitude * B::kMagnitude <= F::kBudget);
  if constexpr (A::kMagnitude < B::kMagnitude) {
    return b * a;
  } else if constexpr (A::kMagnitude * B::kMagnitude > F::kExactBudget) {
    Value<F, 1> carried(a.context);
    F::carry(a.context, carried.units, a.units);
    return carried * b;
  } else {
    return product_by(a.context.ring.mul, a, b);
  }
}

template <Operand A>
[[gnu::always_inline]] inline auto square(const A& a) {
  static_assert(A::kMagnitude * A::kMagnitude <= A::Field::kBudget);
  if constexpr (A::kMagnitude * A::kMagnitude > A::Field::kExactBudget) {
    return a * a;
  } else {
    return product_by(a.context.ring.sqr, a, a);
  }
}

}  // namespace pmns::detail::curves
