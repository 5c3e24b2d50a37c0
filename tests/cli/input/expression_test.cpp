#include "tests/cli/input/texts.hpp"

namespace pmns::cli {
namespace {

std::optional<mpz_class> value_of(const std::string& text) {
  Scope scope{.values = {{"k", 5}}};
  return evaluate(text, scope);
}

TEST(Expression, FollowsTheRulesOfArithmetic) {
  const std::pair<const char*, long> cases[] = {{"2^3^2", 512},
                                                {"2**3*2", 16},
                                                {"-2^2", -4},
                                                {"(-2)^3", -8},
                                                {"10-3-2", 5},
                                                {"24/4/2", 3},
                                                {"2+3*4", 14},
                                                {"0^0", 1},
                                                {"(-1)^(2^99+1)", -1},
                                                {"0x10*010", 160},
                                                {"(1<<k)-1", 31},
                                                {"1<<(k-1)", 16},
                                                {"1_000ULL", 1000},
                                                {"[2^10 pi]", 3216},
                                                {"floor(2^10 * e)", 2783},
                                                {"mpz(2)**k", 32},
                                                {"2^65535/2^65533", 4}};
  for (const auto& [text, value] : cases) EXPECT_EQ(value_of(text), mpz_class(value)) << text;
  EXPECT_EQ(value_of("p256^2"), mpz_class(named_prime("p256") * named_prime("p256")));
  for (const char* text : {"", "2^", "(2", "2)", "2 3", "2k", "x+1", "1e9+7", "1.5", "7%2", "9//3",
                           "f(2)", "k.k", "2^99999999 bits", "\"1\"*3", "int(\"1\", 37)"}) {
    EXPECT_FALSE(value_of(text)) << text;
  }
}

TEST(Expression, IsRefusedPastALimit) {
  std::string sum = "1";
  for (int i = 0; i <= kMaxOperations; ++i) sum += "+1";
  const std::pair<std::string, const char*> cases[] = {
      {"2^2^2^2^2^2", "65536 bits"},
      {"2^65536", "65536 bits"},
      {"3^60000", "65536 bits"},
      {"2^40000*2^40000", "65536 bits"},
      {"1<<18446744073709551617", "65536 bits"},
      {"[2^99999 pi]", "16384 bits"},
      {std::string(100'000, '('), "32 deep"},
      {cut(std::string(100'000, '1'), 1, "^"), "32 deep"},
      {sum, "2000 operations"},
      {"1/0", "zero"},
      {"7/2", "remainder"},
      {"2^-1", "negative"},
      {"1<<7-1", "brackets"}};
  for (const auto& one : cases) {
    EXPECT_THAT(message_of([&] { value_of(one.first); }), HasSubstr(one.second));
  }
}

}  // namespace
}  // namespace pmns::cli
