#include <pmns/pmns.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(pmns_status status) {
  if (status == PMNS_OK) return;
  fprintf(stderr, "%s\n", pmns_last_error());
  exit(1);
}

int main(void) {
  pmns_params* params;
  pmns_field* field;
  pmns_element* a;
  mpz_t p, x;
  mpz_init(p);
  mpz_init_set_si(x, -12);

  check(pmns_named_prime(p, "p384"));
  check(pmns_generate(&params, p, NULL));
  check(pmns_field_new(&field, params, NULL));
  check(pmns_element_new(&a, field));
  check(pmns_from_mpz(field, a, x));
  check(pmns_mul(field, a, a, a));
  check(pmns_to_mpz(field, x, a));
  pmns_element_free(a);
  pmns_field_free(field);
  pmns_params_free(params);

  /* The generator's library fails, and the main one has to give the message. */
  const int right = mpz_cmp_ui(x, 144) == 0 &&
                    pmns_generate(&params, x, NULL) == PMNS_ERROR_INPUT &&
                    strstr(pmns_last_error(), "even") != NULL;
  mpz_clears(p, x, NULL);
  printf("  from_c: %s\n", right ? "right" : "wrong");
  return !right;
}
