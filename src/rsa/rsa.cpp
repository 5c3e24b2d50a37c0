#include <pmns/rsa.hpp>

#include "algorithms/primality.hpp"
#include "parameters/registry.hpp"
#include "powm/powm.hpp"
#include "rsa/halves.hpp"

namespace pmns {

using namespace detail;

namespace {

RsaHalf half_of(const Parameters& parameters, const mpz_class& d) {
  if (parameters.system().composite) refuse("an RSA key needs a system for each prime");
  auto backend = pmns_backend(parameters, {});
  const bool lanes = parameters.system().automatic && has_rival_in_lanes(*backend);
  return {std::move(backend), lanes, d};
}

RsaHalf half_of(const mpz_class& prime, std::string_view name, const mpz_class& d) {
  if (sgn(prime) > 0 && bit_length(prime) > 1 && mpz_odd_p(prime.get_mpz_t()) != 0) {
    auto backend = integer_backend(prime, Method::automatic, {.set_up = Timing::constant});
    if (passes_baillie_psw(*backend, Timing::constant)) return {std::move(backend), true, d};
  }
  refuse("the {} of an RSA key must be an odd prime", name);
}

std::size_t longer_of(const mpz_class& p, const mpz_class& q) {
  return std::max(mpz_size(p.get_mpz_t()), mpz_size(q.get_mpz_t()));
}

Limbs revealed(LimbSpan x) {
  Limbs copy(x.size());
  for (std::size_t i = 0; i < 64 * x.size(); ++i) {
    if (reveal(bits_at(x, i, 1))) copy[i / 64] |= mp_limb_t{1} << i % 64;
  }
  return copy;
}

}  // namespace

struct RsaKey::State {
  State(std::array<RsaHalf, 2> both, Threads wanted) : halves(std::move(both)), threads(wanted) {
    const auto& [p, q] = halves;
    auto [inverse, exists] = invert_modulo(p.backend->divisor()(q.prime()), p.prime());
    if (!reveal(exists)) throw Error("the two primes of an RSA key must differ");
    q_inverse = std::move(inverse);
    modulus = integer_of(revealed(product(p.prime(), q.prime())));
    // The check by a longer e would cost more than the one that needs none.
    const Limbs& e = p.inverse_exponent;
    const std::size_t short_bits = std::clamp<std::size_t>(4 * p.prime().size(), 17, 63);
    const Limbs low{bits_at(e, 0, short_bits)};
    if (reveal(equal_mask(e, low) & equal_mask(q.inverse_exponent, low))) {
      public_exponent = integer_of(revealed(low));
    }
  }

  void check_input(const mpz_class& x) const {
    if (x < 0 || x >= modulus) throw Error("an RSA input must be in [0, modulus)");
  }

  /// Power 2 i + k is that of input i modulo prime k.
  [[nodiscard]] std::vector<Limbs> apply(std::span<const mpz_class> inputs) const {
    std::vector<Power> powers;
    powers.reserve(2 * inputs.size());
    for (std::size_t i = 0; i < 2 * inputs.size(); ++i) {
      powers.push_back(
          {halves[i % 2].prime(), halves[i % 2].exponent, halves[i % 2].may_use_lanes});
    }
    const Backend& rival = *halves[0].backend;
    const PowerGroups groups(powers, rival.features(), kind_as_rival(rival), threads);
    // Without lanes, and with no thread to spare, two halves share a kernel.
    const bool paired = groups.count() == powers.size() && inputs.size() >= threads.size() &&
                        rival.pairs_with(*halves[1].backend);
    const auto input = [&](std::size_t i) { return limbs_in_place(inputs[i / 2]); };
    const auto sum = [&](std::size_t i) { return LimbSpan(halves[i % 2].sum_of_blocks); };

    std::vector<std::unique_ptr<Backend>> lanes(groups.count());
    std::vector<std::optional<CheckedPowers>> work(groups.count());
    std::vector<Limbs> parts(powers.size());
    const auto start = [&](std::size_t k, PowerGroups::Group group) {
      if (group.size() > 1) lanes[k] = groups.lanes_for(group);
      const Backend& backend = lanes[k] ? *lanes[k] : *halves[group[0] % 2].backend;
      int bits = paired ? std::max(rival.divisor().bits(), halves[1].backend->divisor().bits()) : 0;
      for (std::size_t lane = 0; lane < group.size(); ++lane)
        bits = std::max(bits, backend.divisor(lane).bits());
      return &work[k].emplace(backend, per_lane(group, input), groups.exponents_of(group),
                              per_lane(group, sum), public_exponent, index(bits));
    };
    const auto finish = [&](std::size_t k, PowerGroups::Group group) {
      for (std::size_t lane = 0; Limbs & value : work[k]->values())
        parts[group[lane++]] = std::move(value);
    };
    groups.for_each([&](std::size_t k, PowerGroups::Group group) {
      if (paired && k % 2 != 0) return;
      if (paired) {
        CheckedPowers::raise({start(k, group), start(k + 1, groups[k + 1])});
        finish(k + 1, groups[k + 1]);
      } else {
        CheckedPowers::raise({start(k, group)});
      }
      finish(k, group);
    });

    std::vector<Limbs> results(inputs.size());
    on_wiped_stack(0, [&] {
      for (std::size_t i = 0; i < results.size(); ++i)
        results[i] = join(parts[2 * i], parts[2 * i + 1]);
    });
    groups.for_each([&](std::size_t k, PowerGroups::Group group) {
      const auto result = [&](std::size_t i) { return LimbSpan(results[i / 2]); };
      if (reveal(work[k]->vouch_for(per_lane(group, result), per_lane(group, input)))) return;
      refuse("an RSA result failed its check, so the hardware or the key's memory is faulty");
    });
    return results;
  }

  // Garner: m = m_q + q * h, where h = (m_p - m_q) / q mod p. So m < pq with no final reduction.
  [[nodiscard]] Limbs join(const Limbs& m_p, const Limbs& m_q) const {
    const auto& [p, q] = halves;
    const Divisor& modulo_p = p.backend->divisor();
    Limbs difference = modulo_p(m_q);
    negate_modulo(difference, p.prime(), ~Mask{0});
    difference.push_back(0);
    add_to(difference, m_p);
    Limbs m = product(modulo_p(product(difference, q_inverse)), q.prime());
    add_to(m, m_q);
    return m;
  }

  std::array<RsaHalf, 2> halves;
  Threads threads;
  Limbs q_inverse;  ///< modulo p
  mpz_class modulus;
  mpz_class public_exponent;  ///< 0 if it is long
};

RsaKey::RsaKey(const Parameters& p, const Parameters& q, const mpz_class& d, int threads)
    : state_(on_wiped_stack(longer_of(p.modulus(), q.modulus()), [&] {
        return std::make_shared<State>(std::array{half_of(p, d), half_of(q, d)}, threads);
      })) {}

RsaKey::RsaKey(const mpz_class& p, const mpz_class& q, const mpz_class& d, int threads)
    : state_(on_wiped_stack(longer_of(p, q), [&] {
        return std::make_shared<State>(std::array{half_of(p, "p", d), half_of(q, "q", d)}, threads);
      })) {}

const mpz_class& RsaKey::modulus() const { return state_->modulus; }

std::size_t RsaKey::byte_length() const { return mpz_sizeinbase(modulus().get_mpz_t(), 256); }

void RsaKey::private_operation(std::span<std::uint8_t> result,
                               std::span<const std::uint8_t> input) const {
  if (result.size() != byte_length() || input.size() != byte_length()) {
    refuse("this RSA key takes and gives {} bytes, not {} and {}", byte_length(), input.size(),
           result.size());
  }
  const mpz_class x = integer_of(limbs_of(input));
  state_->check_input(x);
  write_bytes(result, state_->apply({&x, 1})[0]);
}

mpz_class RsaKey::private_operation(const mpz_class& input) const {
  state_->check_input(input);
  return integer_of(state_->apply({&input, 1})[0]);
}

void RsaKey::private_operation_batch(std::span<std::uint8_t> results,
                                     std::span<const std::uint8_t> inputs) const {
  const std::size_t length = byte_length();
  if (results.size() != inputs.size() || inputs.size() % length != 0) {
    refuse(
        "this RSA key takes and gives equal counts of {}-byte blocks, not {} and {} bytes: the "
        "block at index {} is not whole",
        length, inputs.size(), results.size(), std::min(inputs.size(), results.size()) / length);
  }
  std::vector<mpz_class> x(inputs.size() / length);
  check_items(x.size(), [&](std::size_t i) {
    x[i] = integer_of(limbs_of(inputs.subspan(i * length, length)));
    state_->check_input(x[i]);
  });
  const std::vector<Limbs> y = state_->apply(x);
  for (std::size_t i = 0; i < y.size(); ++i) {
    write_bytes(results.subspan(i * length, length), y[i]);
  }
}

std::vector<mpz_class> RsaKey::private_operation_batch(std::span<const mpz_class> inputs) const {
  check_items(inputs.size(), [&](std::size_t i) { state_->check_input(inputs[i]); });
  std::vector<mpz_class> results;
  for (const Limbs& y : state_->apply(inputs)) results.push_back(integer_of(y));
  return results;
}

}  // namespace pmns
