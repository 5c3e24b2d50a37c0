#include "math/polynomial.hpp"

#include <algorithm>

#include "support/integers.hpp"
#include "support/text.hpp"

namespace pmns::detail {

Polynomial parse_polynomial(std::string_view text) {
  std::string_view rest = trim(text);
  const auto skip = [&](std::size_t count) { rest = trim(rest.substr(count)); };
  const auto take = [&](std::string_view token) {
    const bool found = rest.starts_with(token);
    if (found) skip(token.size());
    return found;
  };
  const auto number = [&] {
    const auto digits = rest.substr(0, rest.find_first_not_of("0123456789"));
    skip(digits.size());
    return parse_integer(digits, 10);
  };
  const auto fail = [&](std::string_view expected) {
    refuse("E = {} is malformed: expected {} at character {}; write it as in 'X^189 - 2'",
           excerpt(text), expected,
           (rest.empty() ? text.size() : index(static_cast<int>(rest.data() - text.data()))) + 1);
  };

  Polynomial sum;
  do {
    const bool negative = take("-") || take("\u2212") || take("\u2013");
    if (!negative && !take("+") && !sum.empty()) fail("+ or -");
    const std::optional<mpz_class> factor = number();
    const bool starred = factor && take("*");
    const bool variable = take("X") || take("x");
    if (!variable && (starred || !factor)) fail(starred ? "X" : "a number or X");
    const auto power =
        variable && (take("^") || take("**")) ? number() : mpz_class(variable ? 1 : 0);
    if (!power) fail("an exponent");
    if (*power > kMaxDegree) {
      refuse("E = {} is too large: its degree may be at most {}", excerpt(text), kMaxDegree);
    }
    sum.resize(std::max(sum.size(), power->get_ui() + 1));
    sum[power->get_ui()] += factor.value_or(1) * (negative ? -1 : 1);
  } while (!rest.empty());
  while (sum.size() > 1 && sum.back() == 0) sum.pop_back();
  return sum;
}

std::string to_string(const Polynomial& x) {
  std::string text;
  for (std::size_t i = x.size(); i-- > 0;) {
    if (x[i] == 0) continue;
    if (text.empty()) {
      if (x[i] < 0) text += '-';
    } else {
      text += x[i] < 0 ? " - " : " + ";
    }
    if (abs(x[i]) != 1 || i == 0) text += mpz_class(abs(x[i])).get_str();
    if (i > 0) text += i == 1 ? "X" : formatted("X^{}", i);
  }
  return text.empty() ? "0" : text;
}

void check_external(const Polynomial& external) {
  if (degree(external) < kMinDegree || degree(external) > kMaxDegree) {
    refuse("E has degree {}, but n must be from {} to {}", std::max(degree(external), 0),
           kMinDegree, kMaxDegree);
  }
  if (bit_length(max_norm(external)) > 31) {
    throw Error("E is too large for the bounds: its coefficients must be small, as in 'X^189 - 2'");
  }
  if (external.back() != 1) {
    refuse("E = {} is not monic: its leading coefficient must be 1", to_string(external));
  }
}

bool is_binomial(const Polynomial& external) {
  return external[0] != 0 &&
         std::all_of(external.begin() + 1, external.end() - 1, [](auto& c) { return c == 0; });
}

mpz_class evaluate(const Polynomial& x, const mpz_class& at, const mpz_class& modulus) {
  mpz_class value;
  for (std::size_t i = x.size(); i-- > 0;) value = modulo(value * at + x[i], modulus);
  return value;
}

mpz_class max_norm(const Polynomial& x) {
  mpz_class largest;
  for (const mpz_class& coefficient : x) {
    if (mpz_cmpabs(coefficient.get_mpz_t(), largest.get_mpz_t()) > 0) largest = abs(coefficient);
  }
  return largest;
}

Polynomial rotated(Polynomial x, const Polynomial& external) {
  const mpz_class top = std::move(x.back());
  x.pop_back();
  x.emplace(x.begin());
  for (std::size_t j = 0; j < x.size(); ++j) {
    if (external[j] != 0) x[j] -= top * external[j];
  }
  return x;
}

Matrix rotations(const Polynomial& x, const Polynomial& external) {
  Matrix rows{x};
  while (rows.size() < x.size()) rows.push_back(rotated(rows.back(), external));
  return rows;
}

Matrix external_reduction(const Polynomial& external) {
  Polynomial highest(external.size() - 1);
  highest.back() = 1;
  Matrix rows = rotations(highest, external);
  rows.erase(rows.begin());
  return rows;
}

Polynomial growth(const Polynomial& external) {
  const std::size_t n = external.size() - 1;
  Polynomial w;
  for (std::size_t j = 0; j < n; ++j) w.emplace_back(j + 1);
  // The rows of `external_reduction`, one at a time: the generator asks this of thousands of E.
  Polynomial row(n);
  row.back() = 1;
  for (std::size_t terms = n - 1; terms > 0; --terms) {
    row = rotated(std::move(row), external);
    for (std::size_t j = 0; j < n; ++j) {
      if (row[j] != 0) w[j] += terms * abs(row[j]);
    }
  }
  return w;
}

}  // namespace pmns::detail
