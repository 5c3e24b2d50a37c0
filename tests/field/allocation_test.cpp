// Counts calls of operator new and of GMP's allocator, and makes those of operator new fail: GMP
// cannot recover from a failure. Builds with sanitizers leave this out.
#include <atomic>
#include <cstdlib>
#include <thread>

#include "math/polynomial.hpp"
#include "parameters/registry.hpp"
#include "pmns/scratch.hpp"
#include "tests/support.hpp"

namespace {

std::atomic<long> allocations{0};

// If positive, the call of operator new that takes it to zero fails.
std::atomic<long> calls_until_failure{0};

void fail_if_due() {
  if (calls_until_failure > 0 && --calls_until_failure == 0) throw std::bad_alloc();
}

void* counted(void* memory) {
  ++allocations;
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

void* operator new(std::size_t size) {
  fail_if_due();
  return counted(std::malloc(size));
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  fail_if_due();
  return counted(std::aligned_alloc(static_cast<std::size_t>(alignment), size));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }

namespace pmns::test {
namespace {

TEST(Allocation, ArithmeticDoesNone) {
  mp_set_memory_functions([](std::size_t size) { return counted(std::malloc(size)); }, nullptr,
                          nullptr);
  for (const Method method : kMethods) {
    // The 128-bit methods take their scratch from the heap at this n, and the others from the
    // stack.
    const Parameters parameters = generate(named_prime("modp1536"), {.method = method, .n = 64});
    for (const int threads : {1, 2}) {
      const Field field(parameters, {.threads = threads});
      const long at_first = allocations;
      Element a = field.from_integer(12345);
      const long before = allocations;
      EXPECT_GT(before, at_first);
      field.mul(a, a, a);
      field.sqr(a, a);
      for (int i = 0; i < 100; ++i) field.add(a, a, a);
      field.neg(a, a);
      field.sub(a, a, a);
      field.mul(a, a, a);  // of a loose sum
      EXPECT_EQ(allocations, before) << to_string(method);
    }
  }
}

TEST(Allocation, ScratchGrowsOnlyWithTheThreadsThatNeedItAtOnce) {
  const detail::ScratchPool pool(100);
  const auto allocations_of_two_leases = [&] {
    const long before = allocations;
    auto &first = pool.take(), &second = pool.take();
    first.give_back();
    second.give_back();
    return &first == &second ? -1 : allocations - before;
  };
  EXPECT_GT(allocations_of_two_leases(), 0);
  EXPECT_EQ(allocations_of_two_leases(), 0);
  std::thread([&] { EXPECT_EQ(allocations_of_two_leases(), 0); }).join();

  pool.take();
  pool.take();
  calls_until_failure = 1;
  EXPECT_NE(pool.take().words.data(), nullptr);
  EXPECT_EQ(calls_until_failure, 0);
}

// Makes each allocation of each operation fail in turn, with destinations that are empty, hold an
// addition, or are an operand.
class Failures {
 public:
  Failures(const Field& field, const Parameters* parameters)
      : field_(field), parameters_(parameters) {}

  void check_every_operation() {
    const Field& f = field_;
    const mpz_class e = 1234567;
    const std::vector<mpz_class> exponents = {e, -e};
    const std::vector<std::uint8_t> bytes(f.byte_length(), 0x5a);
    const FixedBase fixed(f, 3, 64);
    std::mt19937 random;
    const std::pair<const char*, Operation> operations[] = {
        {"mul", [&](auto r, auto a) { f.mul(r[0], a[0], a[1]); }},
        {"sqr", [&](auto r, auto a) { f.sqr(r[0], a[0]); }},
        {"add", [&](auto r, auto a) { f.add(r[0], a[0], a[1]); }},
        {"sub", [&](auto r, auto a) { f.sub(r[0], a[0], a[1]); }},
        {"neg", [&](auto r, auto a) { f.neg(r[0], a[0]); }},
        {"reduce", [&](auto r, auto a) { f.reduce(r[0], a[0]); }},
        {"inverse", [&](auto r, auto a) { f.inverse(r[0], a[0]); }},
        {"inverse_vartime", [&](auto r, auto a) { f.inverse_vartime(r[0], a[0]); }},
        {"pow", [&](auto r, auto a) { f.pow(r[0], a[0], e); }},
        {"negative pow", [&](auto r, auto a) { f.pow(r[0], a[0], -e); }},
        {"pow_bytes", [&](auto r, auto a) { f.pow_bytes(r[0], a[0], bytes); }},
        {"pow_vartime", [&](auto r, auto a) { f.pow_vartime(r[0], a[0], -e); }},
        {"sqr_repeated", [&](auto r, auto a) { f.sqr_repeated(r[0], a[0], 5); }},
        {"multi_pow_vartime", [&](auto r, auto a) { f.multi_pow_vartime(r[0], a, exponents); }},
        {"mul_batch", [&](auto r, auto a) { f.mul_batch(r, a, a); }},
        {"pow_batch", [&](auto r, auto a) { f.pow_batch(r, a, exponents); }},
        {"inverse_batch", [&](auto r, auto a) { f.inverse_batch(r, a); }},
        {"fixed pow", [&](auto r, auto) { fixed.pow(r[0], -e); }},
        {"fixed pow_bytes", [&](auto r, auto) { fixed.pow_bytes(r[0], bytes); }},
        {"fixed pow_vartime", [&](auto r, auto) { FixedBase(f, 3, 32).pow_vartime(r[0], e); }},
        {"from_integer", [&](auto r, auto) { r[0] = f.from_integer(-e); }},
        {"from_bytes", [&](auto r, auto) { r[0] = f.from_bytes(bytes); }},
        {"randomised",
         [&](auto r,
             auto) { r[0] = parameters_ != nullptr ? f.from_integer(e, random) : f.one(); }},
        {"assignment", [&](auto r, auto a) { r[0] = a[1]; }}};
    for (const auto& operation : operations) {
      SCOPED_TRACE(operation.first);
      EXPECT_GT(check(operation.second, Start::empty), 0);
      check(operation.second, Start::sum);
      check(operation.second, Start::operand);
    }
  }

 private:
  using Operation = std::function<void(std::span<Element> r, std::span<const Element> a)>;
  enum class Start { empty, sum, operand };

  // An invertible sum. In a PMNS its coefficients are too large for magnitude 1.
  [[nodiscard]] Element sum(int x) const {
    Element a = field_.from_integer(x);
    if (parameters_ != nullptr) {
      Polynomial coefficients = field_.coefficients(a);
      coefficients[0] = parameters_->system().rho - 1;
      a = field_.from_coefficients(coefficients);
    }
    field_.add(a, a, field_.modulus() % 2 == 0 ? field_.zero() : a);
    return a;
  }

  // The value, or -1 for an element that is still empty.
  [[nodiscard]] mpz_class checked_value(const Element& r) const {
    if (r.magnitude() == 0) return -1;
    mpz_class x = field_.to_integer(r);
    if (parameters_ != nullptr) {
      EXPECT_LE(detail::max_norm(field_.coefficients(r)),
                (parameters_->system().rho - 1) * r.magnitude());
    }
    Element square;
    field_.sqr(square, r);
    EXPECT_EQ(field_.to_integer(square), x * x % field_.modulus());
    return x;
  }

  // Returns the count of allocations.
  long check(const Operation& operation, Start start) const {
    const std::vector<Element> operands = {sum(7), sum(11)};
    const std::vector<Element> before = start == Start::empty ? std::vector<Element>(2)
                                        : start == Start::sum ? std::vector{sum(13), sum(17)}
                                                              : operands;
    const auto run = [&](std::vector<Element>& r) {
      operation(r, start == Start::operand ? r : operands);
    };
    std::vector<Element> results = before;
    run(results);
    for (long call = 1;; ++call) {
      std::vector<Element> r = before;
      bool threw = false;
      calls_until_failure = call;
      try {
        run(r);
      } catch (const std::bad_alloc&) {
        threw = true;
      }
      const bool failed = calls_until_failure.exchange(0) <= 0;
      for (std::size_t i = 0; i < r.size(); ++i) {
        const mpz_class x = checked_value(r[i]);
        const bool kept = x == checked_value(before[i]) || (start == Start::empty && x == 0);
        EXPECT_TRUE(x == checked_value(results[i]) || (threw && kept)) << "allocation " << call;
      }
      if (!failed) return call - 1;
    }
  }

  const Field& field_;
  const Parameters* parameters_;
};

TEST(Allocation, AFailureLeavesEveryDestinationOfAPmnsValid) {
  for (const Method method :
       {Method::red64, Method::toeplitz128, Method::spectral, Method::residue}) {
    SCOPED_TRACE(to_string(method));
    const Parameters parameters = generate(named_prime("p256"), {.method = method, .delta = 3});
    Failures(Field(parameters, {.threads = method == Method::spectral ? 2 : 1}), &parameters)
        .check_every_operation();
  }
}

TEST(Allocation, AFailureLeavesEveryDestinationOfAnyModulusValid) {
  for (const mpz_class& n :
       Polynomial{named_prime("p256"), named_prime("p256") << 70, named_prime("modp1024")}) {
    for (const detail::IntegerMethod* method : detail::integer_methods()) {
      SCOPED_TRACE(method->spec.name);
      std::optional<Field> field;
      const std::string error =
          error_of([&] { field.emplace(n, FieldOptions{.method = method->spec.method}); });
      EXPECT_TRUE(field || method->spec.method != Method::limbs)
          << error;  // The others may refuse.
      if (field) Failures(*field, nullptr).check_every_operation();
    }
  }
}

}  // namespace
}  // namespace pmns::test
