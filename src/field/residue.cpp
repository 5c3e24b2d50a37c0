#include "field/residue.hpp"

namespace pmns::detail {

Buffer residue(const Backend& backend, const mpz_class& x) {
  const auto n = limbs_in_place(backend.modulus());
  Limbs limbs = limbs_of(x, std::max(n.size(), mpz_size(x.get_mpz_t())));
  Limbs scratch(static_cast<std::size_t>(mpn_sec_div_r_itch(std::ssize(limbs), std::ssize(n))));
  mpn_sec_div_r(limbs.data(), std::ssize(limbs), n.data(), std::ssize(n), scratch.data());
  limbs.resize(n.size());
  // n - x may be n itself, which a back end takes.
  if (mpz_sgn(x.get_mpz_t()) < 0) mpn_sub_n(limbs.data(), n.data(), limbs.data(), std::ssize(n));
  Buffer r = backend.element();
  backend.from_limbs(r.data(), std::move(limbs), Threads::one);
  return r;
}

}  // namespace pmns::detail
