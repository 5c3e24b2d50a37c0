// Owners for the FLINT types that the generator uses. They suit FLINT 2.9 and 3.
#pragma once
#include <gmpxx.h>
// FLINT wants GMP first.
#include <flint/flint.h>
#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly.h>

#include <pmns/parameters.hpp>

namespace pmns::detail {

/// FLINT keeps caches for each thread. This frees the calling thread's when it exits, and no
/// sooner, since the host may be using them too.
void free_flint_caches_at_thread_exit();

/// Runs `release` at the end of the scope.
template <class Release>
class Finally {
 public:
  explicit Finally(Release release) : release_(release) {}
  ~Finally() { release_(); }
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;

 private:
  Release release_;
};

template <class Value, void (*Clear)(Value*)>
class Owned {
 public:
  Owned() = default;
  ~Owned() { Clear(&value_); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  Value* get() { return &value_; }

 private:
  Value value_{};
};

inline mpz_class to_mpz(const fmpz* x) {
  mpz_class value;
  fmpz_get_mpz(value.get_mpz_t(), x);
  return value;
}

inline void clear_integer(fmpz* x) { fmpz_clear(x); }

struct FlintInteger : Owned<fmpz, clear_integer> {
  explicit FlintInteger(const mpz_class& x) { fmpz_set_mpz(get(), x.get_mpz_t()); }
};

struct FlintMatrix : Owned<fmpz_mat_struct, fmpz_mat_clear> {
  FlintMatrix(long rows, long columns) { fmpz_mat_init(get(), rows, columns); }
  fmpz* at(long row, long column) { return fmpz_mat_entry(get(), row, column); }
};

struct FlintPolynomial : Owned<fmpz_poly_struct, fmpz_poly_clear> {
  explicit FlintPolynomial(const Polynomial& x) {
    fmpz_poly_init(get());
    long i = 0;
    for (const mpz_class& c : x) fmpz_poly_set_coeff_fmpz(get(), i++, FlintInteger(c).get());
  }
};

inline Polynomial to_polynomial(const fmpz_poly_struct* x) {
  Polynomial coefficients;
  for (long i = 0; i < fmpz_poly_length(x); ++i) {
    coefficients.push_back(to_mpz(fmpz_poly_get_coeff_ptr(x, i)));
  }
  return coefficients;
}

}  // namespace pmns::detail
