#include <pmns/powm.hpp>
#include <pmns/primes.hpp>

#include "algorithms/primality.hpp"
#include "integer/lanes/lanes.hpp"
#include "integer/methods.hpp"
#include "primes/primes.hpp"
#include "primes/sieve.hpp"
#include "simd/rounding.hpp"

namespace pmns {
namespace detail {
namespace {

// Below this size no prime is a secret, and GMP has its answer before a sieve is set up.
constexpr std::size_t kLeastSieveBits = 120;

// A search for a safe prime finds about one prime among this many survivors, or fewer.
constexpr std::size_t kSurvivorsPerPrime = 16;

// One more prime in the sieve should cost as much as the tests that it saves. A test grows nearly
// as the cube of the size, and a division as the size. No candidate may be one of those primes.
std::uint32_t sieve_limit(std::uint64_t bits, bool safe) {
  bits = std::min<std::uint64_t>(bits, 1 << 15);
  const std::uint64_t best = std::max(bits * bits * bits >> (safe ? 13 : 15), 4 * bits);
  return static_cast<std::uint32_t>(
      std::min(best, std::uint64_t{1} << (std::clamp<std::uint64_t>(bits, 2, 27) - 2)));
}

// The length in bits of a candidate is public, and so is its being odd.
Wiped<mpz_class> odd_integer(Limbs x) {
  x[0] |= 1;
  while (!reveal(x.back())) x.pop_back();
  mp_limb_t top = mp_limb_t{1} << 63;
  while (!reveal(x.back() & top)) top >>= 1;
  x.back() = top | (x.back() & (top - 1));
  return integer_of(x);
}

void move_by(Limbs& x, std::uint64_t distance, bool down) {
  Limbs step(x.size());
  step[0] = distance;
  (down ? mpn_sub_n : mpn_add_n)(x.data(), x.data(), step.data(), std::ssize(x));
}

class Seeker {
 public:
  Seeker(std::size_t bits, const PrimeSearch& request, bool down = false)
      : request_(request),
        down_(down),
        bits_(bits),
        group_(index(lane_kernels(usable_features()).lanes) * Threads(request.threads).size()),
        sieve_(sieve_limit(bits, request.safe), request.safe, down) {}

  /// The survivors that one round tests, and the places that nearly always hold that many.
  [[nodiscard]] std::size_t round_size() const {
    return request_.safe ? kSurvivorsPerPrime * group_ : group_;
  }
  [[nodiscard]] std::size_t round_places() const {
    const std::size_t places = round_size() * (request_.safe ? 128 : 32);
    return (places + PlaceSet::kStep - 1) / PlaceSet::kStep * PlaceSet::kStep;
  }

  /// The first prime among `count` candidates from `start` on. With `once`, it looks only at the
  /// first round of survivors, and takes the same time wherever among them the prime is.
  std::optional<Wiped<mpz_class>> first_prime(const Limbs& start, std::size_t count, bool once) {
    start_ = &start;
    PlaceSet left = sieve_.survivors(start, count, request_.threads);
    do {
      PlaceSet likely = passing(left, round_size(), 0);
      do {
        PlaceSet found =
            request_.safe ? passing(likely, group_, 1) : std::exchange(likely, {count, false});
        while (reveal(found.any())) {
          const std::size_t place = found.take();
          if (is_prime(place, 0) && (!request_.safe || is_prime(place, 1))) {
            return candidate(place, 0);
          }
        }
      } while (!once && reveal(likely.any()));
    } while (!once && reveal(left.any()));
    return std::nullopt;
  }

 private:
  // p, or for a shift of 1, (p - 1) / 2.
  [[nodiscard]] Wiped<mpz_class> candidate(std::size_t place, std::size_t shift) const {
    Limbs p = *start_;
    move_by(p, place * sieve_.step(), down_);
    return odd_integer(slice(p, shift, 64 * p.size()));
  }

  [[nodiscard]] bool is_prime(std::size_t place, std::size_t shift) const {
    return passes_baillie_psw(*secret_backend(candidate(place, shift)), Timing::constant);
  }

  // Takes `count` places, and returns those that pass Fermat's test, which is all that most
  // composites need. In the form (-2)^p = -2, the length of a result does not show which passed.
  PlaceSet passing(PlaceSet& from, std::size_t count, std::size_t shift) {
    if (shift == 0) report(count);
    Wiped<std::vector<mpz_class>> numbers;
    WipedVector<std::pair<Mask, std::size_t>> taken;
    for (std::size_t i = 0; i < count; ++i) {
      const Mask real = from.any();
      numbers.push_back(candidate(taken.emplace_back(real, from.take()).second, shift));
    }
    const Wiped powers =
        powm_batch(std::array<mpz_class, 1>{-2}, numbers, numbers, request_.threads);
    PlaceSet passed(from.count(), false);
    for (std::size_t i = 0; i < count; ++i) {
      Limbs sum = limbs_of(powers[i], limbs_in_place(numbers[i]).size());
      add_to(sum, Limbs{2});
      passed.insert_if(taken[i].first & equal_mask(sum, limbs_in_place(numbers[i])),
                       taken[i].second);
    }
    return passed;
  }

  // By Mertens' theorem, a survivor is prime with the chance 1.78 ln(limit) / ln(p).
  void report(std::size_t count) {
    const DefaultRounding rounding;
    const double chance = std::min(1.0, 1.78 * std::log2(sieve_limit(bits_, request_.safe) + 1.0) /
                                            static_cast<double>(bits_));
    if (request_.progress) {
      request_.progress(
          1 - std::exp(-static_cast<double>(tested_) * chance * (request_.safe ? chance : 1)));
    }
    tested_ += count;
  }

  const PrimeSearch& request_;
  bool down_;
  std::size_t bits_;
  std::size_t group_;  // of powers that run at once
  Sieve sieve_;
  const Limbs* start_ = nullptr;
  std::size_t tested_ = 0;
};

// Makes x the first candidate from x on.
void align(Limbs& x, bool safe) { x[0] |= safe ? 3 : 1; }

// A search that goes down is for no safe prime, and starts far above the sieve's primes.
mpz_class nearest_prime(const mpz_class& n, const PrimeSearch& request, bool down) {
  const auto bits = index(bit_length(n));
  Seeker search(bits, request, down);
  // The least of each kind is the only one outside its progression.
  const int least = request.safe ? 5 : 2;
  if (sgn(n) < 0 || (bits < 4 && n < least)) return least;
  // Most gaps between primes are shorter than twice the count of bits.
  const std::size_t count = std::max(request.safe ? 4 * search.round_places() : 0,
                                     (bits / PlaceSet::kStep + 1) * PlaceSet::kStep);
  return on_wiped_stack(0, [&]() -> mpz_class {
    Limbs start = limbs_of(n, bits / 64 + 2);
    for (move_by(start, down ? 2 : 1, down);;
         move_by(start, count * (request.safe ? 4 : 2), down)) {
      align(start, request.safe);
      if (auto prime = search.first_prime(start, count, false)) return *std::move(prime);
    }
  });
}

}  // namespace

mpz_class prime_above(const mpz_class& n, const PrimeSearch& request) {
  return nearest_prime(n, request, false);
}

// Each round has a start of its own, so those that fail say nothing of the one that does not.
mpz_class random_prime(std::size_t bits, const PrimeSearch& request) {
  Seeker search(bits, request);
  return on_wiped_stack(0, [&]() -> mpz_class {
    for (;;) {
      Limbs start = random_limbs((bits + 63) / 64);
      start.back() = (start.back() | mp_limb_t{1} << 63) >> (-bits % 64);
      start.push_back(0);
      align(start, request.safe);
      auto prime = search.first_prime(start, search.round_places(), true);
      if (prime && index(bit_length(*prime)) == bits) return *std::move(prime);
    }
  });
}

}  // namespace detail

mpz_class next_prime(const mpz_class& n, int threads) {
  const detail::Threads checked(threads);
  if (mpz_sizeinbase(n.get_mpz_t(), 2) >= detail::kLeastSieveBits) {
    return detail::prime_above(n, {.threads = checked.count});
  }
  mpz_class prime;
  mpz_nextprime(prime.get_mpz_t(), n.get_mpz_t());
  return prime;
}

mpz_class prev_prime(const mpz_class& n, int threads) {
  const detail::Threads checked(threads);
  if (sgn(n) > 0 && mpz_sizeinbase(n.get_mpz_t(), 2) >= detail::kLeastSieveBits) {
    return detail::nearest_prime(n, {.threads = checked.count}, true);
  }
  if (n < 3) throw Error("there is no prime below a number that is less than 3");
  mpz_class prime = n - 1;
  while (!is_probable_prime(prime)) --prime;
  return prime;
}

}  // namespace pmns
