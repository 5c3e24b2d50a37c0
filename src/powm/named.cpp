#include "powm/named.hpp"

#include "pmns/method.hpp"
#include "residue/layout.hpp"
#include "simd/rounding.hpp"

namespace pmns::detail {
namespace {

struct NamedSystem {
  int bits;
  mp_limb_t mark;  // the second limb from the top
  int n;
  int lambda;
  int delta;
  std::string_view numbers;  // in hex: p, gamma, rho, the two bases, and M
};

constexpr NamedSystem kNamedSystems[] = {
#include "powm/named_systems.inc"
};

mpz_class next_number(std::string_view& numbers) {
  const std::string digits(numbers.substr(0, numbers.find(',')));
  numbers.remove_prefix(std::min(digits.size() + 1, numbers.size()));
  return mpz_class(digits, 16);
}

System system_of(const NamedSystem& entry) {
  std::string_view numbers = entry.numbers;
  System system{.method = Method::residue,
                .modulus = next_number(numbers),
                .external = Polynomial(index(entry.n + 1)),
                .gamma = next_number(numbers),
                .rho = next_number(numbers),
                .delta = entry.delta};
  system.external.front() = -entry.lambda;
  system.external.back() = 1;
  const auto primes = (std::ranges::count(numbers, ',') + 1 - entry.n) / 2;
  for (auto& base : system.bases) {
    while (std::ssize(base) < primes) base.push_back(next_number(numbers));
  }
  while (!numbers.empty()) system.m.push_back(next_number(numbers));
  return system;
}

// The portable kernels gain nothing.
bool suits(const NamedSystem& entry, const Features& features) {
  return (features.avx2 || features.neon) && (features.avx512 || entry.n != residue::kWideDegree);
}

// For each entry, and each of AVX2 or NEON, AVX-512 and IFMA. No destructor frees them, since other
// threads and exit handlers may still call. With no lock, a fork cannot leave one half made.
constinit std::atomic<const Backend*> made[std::size(kNamedSystems)][3];

const Backend* backend_once(const NamedSystem& entry, LimbSpan modulus, const Features& features,
                            bool may_make) {
  auto& slot = made[&entry - kNamedSystems][features.ifma ? 2 : features.avx512 ? 1 : 0];
  const Backend* known = slot.load();
  if (known != nullptr)
    return reveal(equal_mask(known->divisor().limbs(), modulus)) ? known : nullptr;
  std::string_view numbers = entry.numbers;
  if (!may_make || !reveal(equal_mask(limbs_in_place(next_number(numbers)), modulus)))
    return nullptr;
  const DefaultRounding rounding;
  auto fresh = kResidue.make_backend(kResidue, system_of(entry), {features});
  return slot.compare_exchange_strong(known, fresh.get()) ? fresh.release() : known;
}

}  // namespace

std::vector<System> named_systems() {
  std::vector<System> systems;
  for (const NamedSystem& entry : kNamedSystems) systems.push_back(system_of(entry));
  return systems;
}

// The cut-offs are Zen 3's, where the conversions take about ten products, and the set-up about 150
// of GMP's, or more for a small prime.
std::shared_ptr<const Backend> named_backend(LimbSpan modulus, const Features& features,
                                             std::size_t exponent_bits) {
  const std::size_t limbs = modulus.size();
  if (exponent_bits < (limbs >= 32 ? 16 : limbs >= 16 ? 64 : 256)) return nullptr;
  // At 1024 bits on AVX2, mont29 is level in products and ahead in squares.
  const bool loses_powers =
      loses_to_integers(features, limbs) || (limbs == 16 && features.avx2 && !features.avx512);
  if (loses_powers && exponent_bits != SIZE_MAX) return nullptr;
  for (const NamedSystem& entry : kNamedSystems) {
    if (index(entry.bits + 63) / 64 != limbs || !suits(entry, features) ||
        !reveal(zero_mask(modulus[limbs - 2] ^ entry.mark))) {
      continue;
    }
    const bool pays = exponent_bits >= std::max<std::size_t>(200, 7000 / limbs);
    return {std::shared_ptr<void>(), backend_once(entry, modulus, features, pays)};
  }
  return nullptr;
}

}  // namespace pmns::detail
