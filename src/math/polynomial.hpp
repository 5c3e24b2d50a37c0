// Exact arithmetic modulo E, and E as text.
#pragma once
#include <pmns/parameters.hpp>

namespace pmns::detail {

inline constexpr int kMinDegree = 2;
inline constexpr int kMaxDegree = 256;

using Matrix = std::vector<Polynomial>;

inline int degree(const Polynomial& x) { return static_cast<int>(x.size()) - 1; }

/// Reads forms such as "X^189 - 2", "x**8 - 3*x + 1" and "X^64+X^32+5".
Polynomial parse_polynomial(std::string_view text);
std::string to_string(const Polynomial& x);

/// Throws unless E is monic, of a supported degree, and has coefficients below 2^31.
void check_external(const Polynomial& external);

/// Whether E = X^n - lambda for some lambda other than 0.
bool is_binomial(const Polynomial& external);

mpz_class evaluate(const Polynomial& x, const mpz_class& at, const mpz_class& modulus);
mpz_class max_norm(const Polynomial& x);

/// X * x mod E
Polynomial rotated(Polynomial x, const Polynomial& external);
/// The matrix of multiplication by x: row i is X^i * x mod E.
Matrix rotations(const Polynomial& x, const Polynomial& external);
/// Row i is X^(n + i) mod E, for i below n - 1.
Matrix external_reduction(const Polynomial& external);
/// w[j] * max|A| * max|B| bounds coefficient j of A * B mod E.
Polynomial growth(const Polynomial& external);

}  // namespace pmns::detail
