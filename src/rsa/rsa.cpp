#include <algorithm>
#include <array>
#include <pmns/error.hpp>
#include <pmns/field.hpp>
#include <pmns/primes.hpp>
#include <pmns/rsa.hpp>
#include <vector>

#include "field/batch_errors.hpp"
#include "field/lane_batch.hpp"
#include "field/state.hpp"
#include "field/windows.hpp"
#include "parallel/batch.hpp"
#include "support/format.hpp"
#include "support/integers.hpp"
#include "support/limbs.hpp"

namespace pmns {
namespace {

using Bytes = std::vector<std::uint8_t>;

std::size_t length_in_bytes(const mpz_class& x) { return mpz_sizeinbase(x.get_mpz_t(), 256); }

/// Big-endian. Needs 0 <= x < 256^length.
Bytes padded_bytes(const mpz_class& x, std::size_t length) {
  Bytes bytes(length);
  mpz_export(&bytes[length - length_in_bytes(x)], nullptr, 1, 1, 0, 0, x.get_mpz_t());
  return bytes;
}

/// result = a * b + c, where c is no longer than a or b, by GMP's side-channel silent product.
void multiply_add(std::span<std::uint8_t> result, const Bytes& a, const Bytes& b, const Bytes& c) {
  detail::Limbs x = detail::limbs_of(a);
  detail::Limbs y = detail::limbs_of(b);
  if (x.size() < y.size()) x.swap(y);
  const auto x_size = static_cast<mp_size_t>(x.size());
  const auto y_size = static_cast<mp_size_t>(y.size());
  detail::Limbs sum(x.size() + y.size());
  detail::Limbs scratch(static_cast<std::size_t>(mpn_sec_mul_itch(x_size, y_size)));
  mpn_sec_mul(sum.data(), x.data(), x_size, y.data(), y_size, scratch.data());

  detail::Limbs addend = detail::limbs_of(c);
  addend.resize(sum.size());
  mpn_add_n(sum.data(), sum.data(), addend.data(), x_size + y_size);
  detail::write_bytes(result, sum);
}

/// The work modulo one prime.
class Half {
 public:
  Half(const Field& field, const mpz_class& d)
      : field_(field), radix_(field_.from_integer(mpz_class(1) << (8 * field_.byte_length()))) {
    const mpz_class order = field.modulus() - 1;
    if (d <= 0 || gcd(d, order) != 1) {
      throw Error("d is not an RSA private exponent: it must be positive and prime to (p-1)(q-1)");
    }
    exponent_ = detail::limbs_of(d % order, backend().modulus_limbs());
  }

  [[nodiscard]] const Field& field() const { return field_; }
  [[nodiscard]] const detail::Backend& backend() const { return *state().backend; }

  /// A big-endian number of any length, by Horner's rule: a division would leak the prime.
  [[nodiscard]] Element reduce(std::span<const std::uint8_t> bytes) const {
    const std::size_t length = field_.byte_length();
    Bytes padded((bytes.size() + length - 1) / length * length);
    std::copy_backward(bytes.begin(), bytes.end(), padded.end());
    Element x = field_.zero();
    for (std::size_t at = 0; at < padded.size(); at += length) {
      field_.mul(x, x, radix_);
      field_.add(x, x, field_.from_bytes(std::span(padded).subspan(at, length)));
    }
    return x;
  }

  [[nodiscard]] Element power(std::span<const std::uint8_t> input) const {
    const Element x = reduce(input);
    return state().make([&](detail::Word* out) {
      detail::power(backend(), out, state().read(x).data(), exponent_, 8 * field_.byte_length(),
                    detail::Threads::one);
    });
  }

  [[nodiscard]] detail::PowerSize size() const { return power_size(state(), exponent_.size()); }

  [[nodiscard]] detail::LanePower in_lane(std::span<const std::uint8_t> input) const {
    return {detail::limbs_of(input), exponent_, &field_.modulus()};
  }

  [[nodiscard]] Element from_limbs(const detail::Limbs& x) const {
    return state().make(
        [&](detail::Word* out) { backend().from_limbs(out, x, detail::Threads::one); });
  }

  [[nodiscard]] Bytes to_bytes(const Element& x) const {
    Bytes bytes(field_.byte_length());
    field_.to_bytes(bytes, x);
    return bytes;
  }

 private:
  [[nodiscard]] const detail::FieldState& state() const { return detail::Access::state(field_); }

  Field field_;
  Element radix_;
  detail::Limbs exponent_;
};

Field prime_field(const Parameters& parameters) {
  if (parameters.system().composite) throw Error("an RSA key needs a system for each prime");
  return Field(parameters);
}

// The field comes first, since it refuses a number that is too large to test quickly.
Field prime_field(const mpz_class& prime, std::string_view name) {
  if (prime > 2) {
    const Field field(prime);
    if (is_probable_prime(prime)) return field;
  }
  throw Error(detail::formatted("the {} of an RSA key must be an odd prime", name));
}

[[noreturn]] void refuse_input() { throw Error("an RSA input must be in [0, modulus)"); }

}  // namespace

struct RsaKey::State {
  State(const Field& p, const Field& q, const mpz_class& d, int thread_count)
      : halves{Half(p, d), Half(q, d)},
        modulus(p.modulus() * q.modulus()),
        modulus_bytes(padded_bytes(modulus, length_in_bytes(modulus))),
        q_bytes(padded_bytes(q.modulus(), length_in_bytes(q.modulus()))),
        threads(detail::checked_threads(thread_count)) {
    if (p.modulus() == q.modulus()) throw Error("the two primes of an RSA key must differ");
    halves[0].field().inverse(q_inverse, halves[0].reduce(q_bytes));
  }

  /// Blocks of byte_length() bytes, in place. Power 2 i + k is that of block i modulo prime k.
  void apply(std::span<std::uint8_t> blocks) const {
    const std::size_t length = modulus_bytes.size();
    const std::size_t count = blocks.size() / length;
    const auto block = [&](std::size_t i) { return blocks.subspan(i * length, length); };
    std::vector<Element> powers(2 * count);
    std::vector<detail::PowerSize> sizes(powers.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = halves[i % 2].size();
    const detail::Backend& backend = halves[0].backend();
    detail::run_powers(
        {sizes, backend.features(), backend.spec().kind, threads}, backend.features(), threads,
        Scheduler::pthread,
        {.alone = [&](std::size_t i) { powers[i] = halves[i % 2].power(block(i / 2)); },
         .operands = [&](std::size_t i) { return halves[i % 2].in_lane(block(i / 2)); },
         .deliver = [&](std::size_t i,
                        const detail::Limbs& x) { powers[i] = halves[i % 2].from_limbs(x); }});
    detail::for_each_index(count, threads, Scheduler::pthread, [&](std::size_t i) {
      join(block(i), powers[2 * i], powers[2 * i + 1]);
    });
  }

  // Garner: m = m_q + q * h, where h = (m_p - m_q) / q mod p. So m < pq with no final reduction.
  void join(std::span<std::uint8_t> result, const Element& power_p, const Element& power_q) const {
    const auto& [p, q] = halves;
    const Bytes m_q = q.to_bytes(power_q);
    Element h;
    p.field().sub(h, power_p, p.reduce(m_q));
    p.field().mul(h, h, q_inverse);
    multiply_add(result, q_bytes, p.to_bytes(h), m_q);
  }

  std::array<Half, 2> halves;
  mpz_class modulus;
  Bytes modulus_bytes;
  Bytes q_bytes;
  Element q_inverse;  ///< modulo p
  int threads;
};

RsaKey::RsaKey(const Parameters& p, const Parameters& q, const mpz_class& d, int threads)
    : state_(std::make_shared<const State>(prime_field(p), prime_field(q), d, threads)) {}

RsaKey::RsaKey(const mpz_class& p, const mpz_class& q, const mpz_class& d, int threads)
    : state_(std::make_shared<const State>(prime_field(p, "p"), prime_field(q, "q"), d, threads)) {}

const mpz_class& RsaKey::modulus() const { return state_->modulus; }

std::size_t RsaKey::byte_length() const { return state_->modulus_bytes.size(); }

void RsaKey::private_operation(std::span<std::uint8_t> result,
                               std::span<const std::uint8_t> input) const {
  if (result.size() != byte_length() || input.size() != byte_length()) {
    throw Error(detail::formatted("this RSA key takes and gives {} bytes, not {} and {}",
                                  byte_length(), input.size(), result.size()));
  }
  if (!std::ranges::lexicographical_compare(input, state_->modulus_bytes)) refuse_input();

  private_operation_batch(result, input);
}

mpz_class RsaKey::private_operation(const mpz_class& input) const {
  if (input < 0 || input >= modulus()) refuse_input();
  Bytes bytes = padded_bytes(input, byte_length());
  private_operation(bytes, bytes);
  mpz_class result;
  mpz_import(result.get_mpz_t(), bytes.size(), 1, 1, 0, 0, bytes.data());
  return result;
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
  const std::size_t count = inputs.size() / length;
  Bytes blocks(inputs.begin(), inputs.end());
  const auto block = [&](std::size_t i) { return std::span(blocks).subspan(i * length, length); };
  detail::check_items(count, [&](std::size_t i) {
    if (!std::ranges::lexicographical_compare(block(i), state_->modulus_bytes)) refuse_input();
  });
  state_->apply(blocks);
  std::ranges::copy(blocks, results.begin());
}

std::vector<mpz_class> RsaKey::private_operation_batch(std::span<const mpz_class> inputs) const {
  const std::size_t length = byte_length();
  Bytes blocks(inputs.size() * length);
  detail::check_items(inputs.size(), [&](std::size_t i) {
    if (inputs[i] < 0 || inputs[i] >= modulus()) refuse_input();
    std::ranges::copy(padded_bytes(inputs[i], length), &blocks[i * length]);
  });
  private_operation_batch(blocks, blocks);
  std::vector<mpz_class> results(inputs.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    mpz_import(results[i].get_mpz_t(), length, 1, 1, 0, 0, &blocks[i * length]);
  }
  return results;
}

}  // namespace pmns
