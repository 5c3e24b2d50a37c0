/* Uses pmns_curves from C. Its errors must reach pmns_last_error, which is in the other library. */
#include <pmns/curves.h>
#include <string.h>

int main(void) {
  pmns_curve* curve = NULL;
  pmns_point point;
  mpz_t order;
  int passed = pmns_curve_named(&curve, "none") == PMNS_ERROR_INPUT &&
               strstr(pmns_last_error(), "unknown curve") != NULL;
  pmns_point_init(&point);
  mpz_init(order);
  passed = passed && pmns_curve_named(&curve, "p256") == PMNS_OK &&
           pmns_curve_generator(curve, &point) == PMNS_OK && !point.infinity &&
           pmns_curve_order(curve, order) == PMNS_OK &&
           pmns_curve_mul(curve, &point, &point, order) == PMNS_OK && point.infinity;
  mpz_clear(order);
  pmns_point_clear(&point);
  pmns_curve_free(curve);
  return passed ? 0 : 1;
}
