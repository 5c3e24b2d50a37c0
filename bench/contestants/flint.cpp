#include "bench/contestants/baselines.hpp"
#include "bench/contestants/chain.hpp"

// FLINT 3 declares its mpz functions only after gmp.h.
#include <flint/fmpz.h>
#include <flint/fmpz_mod.h>

namespace pmns::bench {
namespace {

class Fmpz {
 public:
  explicit Fmpz(const mpz_class& x) { fmpz_set_mpz(&value, x.get_mpz_t()); }
  Fmpz(Fmpz&& other) noexcept : value(std::exchange(other.value, 0)) {}
  ~Fmpz() { fmpz_clear(&value); }

  fmpz value = 0;
};

// FLINT keeps a pool of integers for each thread, and frees it only when asked.
struct PoolCleanup {
  ~PoolCleanup() { flint_cleanup(); }
};

class FmpzMod {
 public:
  explicit FmpzMod(const mpz_class& p) : context_(std::make_unique<Context>(Fmpz(p))) {}

  static Fmpz from_integer(const mpz_class& x) { return Fmpz(x); }

  static mpz_class to_integer(const Fmpz& a) {
    mpz_class x;
    fmpz_get_mpz(x.get_mpz_t(), &a.value);
    return x;
  }

  void mul(Fmpz& r, const Fmpz& a, const Fmpz& b) const {
    thread_local const PoolCleanup cleanup;
    fmpz_mod_mul(&r.value, &a.value, &b.value, context_->value);
  }

  void sqr(Fmpz& r, const Fmpz& a) const { mul(r, a, a); }

  void add(Fmpz& r, const Fmpz& a, const Fmpz& b) const {
    fmpz_mod_add(&r.value, &a.value, &b.value, context_->value);
  }

 private:
  struct Context {
    explicit Context(const Fmpz& p) { fmpz_mod_ctx_init(value, &p.value); }
    Context(const Context&) = delete;
    ~Context() { fmpz_mod_ctx_clear(value); }

    fmpz_mod_ctx_t value;
  };

  std::unique_ptr<Context> context_;
};

}  // namespace

std::unique_ptr<Contestant> flint_fmpz_mod(const Operands& operands) {
  return arithmetic_chain(FmpzMod(operands.modulus), operands);
}

}  // namespace pmns::bench
