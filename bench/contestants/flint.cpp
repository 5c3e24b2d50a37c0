#include "bench/contestants/baselines.hpp"
#include "bench/contestants/chain.hpp"

// FLINT 3 declares its mpz functions only after gmp.h.
#include <flint/fmpz.h>
#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_mat.h>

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

  [[nodiscard]] const fmpz_mod_ctx_struct* context() const { return context_->value; }

 private:
  struct Context {
    explicit Context(const Fmpz& p) { fmpz_mod_ctx_init(value, &p.value); }
    Context(const Context&) = delete;
    ~Context() { fmpz_mod_ctx_clear(value); }

    fmpz_mod_ctx_t value;
  };

  std::unique_ptr<Context> context_;
};

// From version 3.1 on, a matrix takes a context in each call, and no modulus.
#if __FLINT_RELEASE >= 30100
#define PMNS_MODULUS_OR_CONTEXT field_.context()
#define PMNS_AND_CONTEXT , field_.context()
#else
#define PMNS_MODULUS_OR_CONTEXT fmpz_mod_ctx_modulus(field_.context())
#define PMNS_AND_CONTEXT
#endif

class MatrixChain final : public Contestant {
 public:
  explicit MatrixChain(const Operands& operands)
      : Contestant(operands), field_(operands.modulus), n_(static_cast<long>(operands.rows())) {
    for (auto* matrix : {x_, factor_, product_})
      fmpz_mod_mat_init(matrix, n_, n_, PMNS_MODULUS_OR_CONTEXT);
    for (long i = 0; const mpz_class& y : operands.bases) {
      fmpz_set_mpz(fmpz_mod_mat_entry(factor_, i % n_, i / n_), y.get_mpz_t());
      ++i;
    }
    restart();
  }
  ~MatrixChain() override {
    for (auto* matrix : {x_, factor_, product_}) fmpz_mod_mat_clear(matrix PMNS_AND_CONTEXT);
  }

 private:
  void advance(long steps) override {
    thread_local const PoolCleanup cleanup;
    for (long i = 0; i < steps; ++i) {
      fmpz_mod_mat_mul(product_, x_, factor_ PMNS_AND_CONTEXT);
      std::swap(x_[0], product_[0]);
    }
  }
  void restart() override {
    for (long i = 0; const mpz_class& x : operands().starts) {
      fmpz_set_mpz(fmpz_mod_mat_entry(x_, i / n_, i % n_), x.get_mpz_t());
      ++i;
    }
  }
  [[nodiscard]] Integers values() const override {
    Integers all;
    for (long i = 0; i < n_ * n_; ++i)
      fmpz_get_mpz(all.emplace_back().get_mpz_t(), fmpz_mod_mat_entry(x_, i / n_, i % n_));
    return all;
  }

  FmpzMod field_;
  long n_;
  fmpz_mod_mat_t x_, factor_, product_;
};

}  // namespace

std::unique_ptr<Contestant> flint_fmpz_mod(const Operands& operands) {
  if (operands.op == Op::matrix) return std::make_unique<MatrixChain>(operands);
  return arithmetic_chain(FmpzMod(operands.modulus), operands);
}

}  // namespace pmns::bench
