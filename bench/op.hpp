// The operations that can be timed, and what is true of each. docs/benchmark.md defines them.
#pragma once
#include "support/text.hpp"

namespace pmns::bench {

using detail::refuse;

enum class Op {
  mul,
  sqr,
  add,
  convert_in,
  convert_out,
  pow,
  pow_vartime,
  mul_batch,
  pow_batch,
  setup,
  inverse,
  inverse_vartime,
  powm,
  powm_sec,
  powm_batch,
  fixed_pow,
  fixed_pow_vartime,
  fixed_setup,
  multi_pow,
  sqr_repeated,
  inverse_batch,
  is_prime,
  next_prime,
  rsa,
  rsa_batch,
  jacobi,
  jacobi_vartime,
  fixed_batch,
  dot,
  ladder,
  matrix,
  shamir,
};

class OpSet {
 public:
  template <class... Ops>
  constexpr explicit OpSet(Ops... ops) : bits_(((1UL << static_cast<unsigned>(ops)) | ... | 0UL)) {}

  [[nodiscard]] constexpr bool operator()(Op op) const { return (bits_ & OpSet(op).bits_) != 0; }

  constexpr OpSet operator|(OpSet other) const {
    other.bits_ |= bits_;
    return other;
  }

  /// The names, as "a, b and c".
  [[nodiscard]] std::string names() const;

 private:
  std::uint64_t bits_;
};

inline constexpr OpSet has_phases(Op::mul, Op::sqr);
inline constexpr OpSet is_conversion(Op::convert_in, Op::convert_out);
inline constexpr OpSet is_inversion(Op::inverse, Op::inverse_vartime, Op::inverse_batch);
inline constexpr OpSet is_setup(Op::setup, Op::fixed_setup);
inline constexpr OpSet is_fixed_power(Op::fixed_pow, Op::fixed_pow_vartime, Op::fixed_batch);
inline constexpr OpSet is_rsa(Op::rsa, Op::rsa_batch);
inline constexpr OpSet is_jacobi(Op::jacobi, Op::jacobi_vartime);

/// Several operations together, as a user would write them.
inline constexpr OpSet is_program(Op::dot, Op::ladder, Op::matrix, Op::shamir);

/// Threads share out its items, so the baselines get as many threads.
inline constexpr OpSet is_batch(Op::mul_batch, Op::pow_batch, Op::powm_batch, Op::multi_pow,
                                Op::inverse_batch, Op::rsa_batch, Op::fixed_batch);

/// The caller may say how many items a step has.
inline constexpr OpSet is_counted =
    is_batch | OpSet(Op::sqr_repeated, Op::next_prime, Op::dot, Op::matrix, Op::shamir);

/// The caller may say how long the exponent is.
inline constexpr OpSet has_exponent =
    is_fixed_power | OpSet(Op::pow, Op::pow_vartime, Op::pow_batch, Op::powm, Op::powm_sec,
                           Op::powm_batch, Op::fixed_setup, Op::multi_pow);

/// A function of the library that takes integers and no Field, and chooses its own arithmetic.
inline constexpr OpSet is_function(Op::powm, Op::powm_sec, Op::powm_batch, Op::is_prime,
                                   Op::next_prime);

/// An algorithm of the library's that can run on GMP's products too.
inline constexpr OpSet is_algorithm =
    is_fixed_power | OpSet(Op::fixed_setup, Op::multi_pow, Op::sqr_repeated, Op::inverse_batch);

/// No thread could help.
inline constexpr OpSet is_serial = is_conversion | is_jacobi | is_program |
                                   OpSet(Op::add, Op::setup, Op::inverse, Op::inverse_vartime,
                                         Op::powm, Op::powm_sec, Op::is_prime);

/// Its time is also given in GMP's multiplications.
inline constexpr OpSet is_priced = is_conversion | is_setup;

/// Many multiplications an item: it is shown in microseconds.
inline constexpr OpSet is_long = has_exponent | is_rsa | is_function | is_jacobi |
                                 OpSet(Op::inverse, Op::inverse_vartime, Op::matrix, Op::shamir);

std::vector<Op> all_ops();

std::string_view to_string(Op op);

/// One operation, or the two that "conversion" or "batch" stands for. An unknown name is an Error.
std::vector<Op> parse_ops(std::string_view name);

}  // namespace pmns::bench
