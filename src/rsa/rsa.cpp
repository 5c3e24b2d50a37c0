#include <algorithm>
#include <array>
#include <pmns/error.hpp>
#include <pmns/rsa.hpp>

#include "field/batch_errors.hpp"
#include "field/choice.hpp"
#include "math/gcd.hpp"
#include "parallel/batch.hpp"
#include "primality/baillie_psw.hpp"
#include "rsa/half.hpp"
#include "support/format.hpp"

namespace pmns {

using detail::Limbs;
using detail::LimbSpan;
using detail::RsaHalf;

namespace {

Field prime_field(const Parameters& parameters) {
  if (parameters.system().composite) throw Error("an RSA key needs a system for each prime");
  return Field(parameters);
}

Field prime_field(const mpz_class& prime, std::string_view name) {
  if (sgn(prime) > 0 && detail::bit_length(prime) > 1 && mpz_odd_p(prime.get_mpz_t()) != 0) {
    auto backend = detail::on_wiped_stack(mpz_size(prime.get_mpz_t()), [&] {
      return detail::integer_backend(
          prime, Method::automatic,
          {.features = detail::usable_features(), .set_up = detail::Timing::constant});
    });
    if (passes_baillie_psw(*backend, detail::Timing::constant)) {
      return detail::Access::make(
          std::make_shared<const detail::FieldState>(std::move(backend), FieldOptions{}));
    }
  }
  throw Error(detail::formatted("the {} of an RSA key must be an odd prime", name));
}

Limbs revealed(LimbSpan x) {
  Limbs copy(x.size());
  for (std::size_t i = 0; i < 64 * x.size(); ++i) {
    if (detail::reveal(detail::bits_at(x, i, 1))) copy[i / 64] |= mp_limb_t{1} << i % 64;
  }
  return copy;
}

}  // namespace

struct RsaKey::State {
  static std::shared_ptr<const State> make(const Field& p, const Field& q, const mpz_class& d,
                                           int threads) {
    const std::size_t limbs = (std::max(p.byte_length(), q.byte_length()) + 7) / 8;
    return detail::on_wiped_stack(limbs, [&] { return std::make_shared<State>(p, q, d, threads); });
  }

  State(const Field& p_field, const Field& q_field, const mpz_class& d, int thread_count)
      : halves{RsaHalf(p_field, d), RsaHalf(q_field, d)},
        threads(detail::checked_threads(thread_count)) {
    const auto& [p, q] = halves;
    auto [inverse, exists] = detail::invert_modulo(p.backend().divisor()(q.prime()), p.prime());
    if (!detail::reveal(exists)) throw Error("the two primes of an RSA key must differ");
    q_inverse = std::move(inverse);
    modulus = detail::integer_of(revealed(detail::product(p.prime(), q.prime())));
    // The check by a longer e would cost more than the one that needs none.
    const Limbs& e = p.inverse_exponent();
    const std::size_t short_bits = std::clamp<std::size_t>(4 * p.prime().size(), 17, 63);
    const Limbs low{detail::bits_at(e, 0, short_bits)};
    if (detail::reveal(detail::equal_mask(e, low) &
                       detail::equal_mask(q.inverse_exponent(), low))) {
      public_exponent = detail::integer_of(revealed(low));
    }
  }

  void check_input(const mpz_class& x) const {
    if (x < 0 || x >= modulus) throw Error("an RSA input must be in [0, modulus)");
  }

  /// Power 2 i + k is that of input i modulo prime k.
  [[nodiscard]] std::vector<Limbs> apply(std::span<const mpz_class> inputs) const {
    const bool vouched = public_exponent == 0;
    const auto input = [&](std::size_t i) { return detail::limbs_in_place(inputs[i / 2]); };
    std::vector<RsaHalf::Power> powers(2 * inputs.size());
    std::vector<detail::PowerSize> sizes(powers.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      sizes[i] = halves[i % 2].size();
      if (vouched) sizes[i].modulus_bits = 0;
    }
    const detail::Backend& backend = halves[0].backend();
    const detail::PowerGroups groups(sizes, backend.features(), backend.spec().kind, threads);
    detail::run_powers(
        groups, backend.features(), threads, Scheduler::pthread,
        {.alone =
             [&](std::size_t i) {
               const RsaHalf& half = halves[i % 2];
               powers[i] = vouched ? half.vouched_power(input(i)) : half.power(input(i));
             },
         .operands =
             [&](std::size_t i) { return halves[i % 2].in_lane(detail::limbs_of(input(i))); },
         .deliver = [&](std::size_t i, const Limbs& x) { powers[i] = {x}; }});

    std::vector<Limbs> results(inputs.size());
    const auto finish = [&](std::size_t i) {
      const Limbs& result = results[i / 2] = join(powers[i].value, powers[i + 1].value);
      detail::Mask right = ~detail::Mask{0};
      for (const std::size_t k : {i, i + 1}) {
        right &= vouched ? halves[k % 2].check(result, input(k), powers[k])
                         : halves[k % 2].check(result, input(k), public_exponent);
      }
      if (!detail::reveal(right)) {
        throw Error(
            "an RSA result failed its check, so the hardware or the key's memory is faulty");
      }
    };
    detail::for_each_index(inputs.size(), threads, Scheduler::pthread, [&](std::size_t i) {
      detail::on_wiped_stack(groups.most_limbs, [&] { finish(2 * i); });
    });
    return results;
  }

  // Garner: m = m_q + q * h, where h = (m_p - m_q) / q mod p. So m < pq with no final reduction.
  [[nodiscard]] Limbs join(const Limbs& m_p, const Limbs& m_q) const {
    const auto& [p, q] = halves;
    const detail::Divisor& modulo_p = p.backend().divisor();
    Limbs difference = modulo_p(m_q);
    detail::negate_modulo(difference, p.prime(), ~detail::Mask{0});
    difference.push_back(0);
    detail::add_to(difference, m_p);
    Limbs m = detail::product(modulo_p(detail::product(difference, q_inverse)), q.prime());
    detail::add_to(m, m_q);
    return m;
  }

  std::array<RsaHalf, 2> halves;
  int threads;
  Limbs q_inverse;  ///< modulo p
  mpz_class modulus;
  mpz_class public_exponent;  ///< 0 if it is long
};

RsaKey::RsaKey(const Parameters& p, const Parameters& q, const mpz_class& d, int threads)
    : state_(State::make(prime_field(p), prime_field(q), d, threads)) {}

RsaKey::RsaKey(const mpz_class& p, const mpz_class& q, const mpz_class& d, int threads)
    : state_(State::make(prime_field(p, "p"), prime_field(q, "q"), d, threads)) {}

const mpz_class& RsaKey::modulus() const { return state_->modulus; }

std::size_t RsaKey::byte_length() const { return mpz_sizeinbase(modulus().get_mpz_t(), 256); }

void RsaKey::private_operation(std::span<std::uint8_t> result,
                               std::span<const std::uint8_t> input) const {
  if (result.size() != byte_length() || input.size() != byte_length()) {
    throw Error(detail::formatted("this RSA key takes and gives {} bytes, not {} and {}",
                                  byte_length(), input.size(), result.size()));
  }
  const mpz_class x = detail::integer_of(detail::limbs_of(input));
  state_->check_input(x);
  detail::write_bytes(result, state_->apply({&x, 1})[0]);
}

mpz_class RsaKey::private_operation(const mpz_class& input) const {
  state_->check_input(input);
  return detail::integer_of(state_->apply({&input, 1})[0]);
}

void RsaKey::private_operation_batch(std::span<std::uint8_t> results,
                                     std::span<const std::uint8_t> inputs) const {
  const std::size_t length = byte_length();
  if (results.size() != inputs.size() || inputs.size() % length != 0) {
    throw Error(detail::formatted(
        "this RSA key takes and gives equal counts of {}-byte blocks, not {} and {} bytes: the "
        "block at index {} is not whole",
        length, inputs.size(), results.size(), std::min(inputs.size(), results.size()) / length));
  }
  std::vector<mpz_class> x(inputs.size() / length);
  detail::check_items(x.size(), [&](std::size_t i) {
    x[i] = detail::integer_of(detail::limbs_of(inputs.subspan(i * length, length)));
    state_->check_input(x[i]);
  });
  const std::vector<Limbs> y = state_->apply(x);
  for (std::size_t i = 0; i < y.size(); ++i) {
    detail::write_bytes(results.subspan(i * length, length), y[i]);
  }
}

std::vector<mpz_class> RsaKey::private_operation_batch(std::span<const mpz_class> inputs) const {
  detail::check_items(inputs.size(), [&](std::size_t i) { state_->check_input(inputs[i]); });
  std::vector<mpz_class> results;
  for (const Limbs& y : state_->apply(inputs)) results.push_back(detail::integer_of(y));
  return results;
}

}  // namespace pmns
