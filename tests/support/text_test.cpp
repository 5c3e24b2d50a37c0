#include "support/text.hpp"

#include "tests/support.hpp"

namespace pmns::test {
namespace {

using namespace std::string_view_literals;

TEST(Text, IsDecodedFromUtf16) {
  EXPECT_EQ(detail::decode_text("\xff\xfep\0\x12\x22\x35\xd8\x5d\xdc"sv), "p\u2212\U0001D45D");
  EXPECT_EQ(detail::decode_text("\xfe\xff\0p\x22\x12"sv), "p\u2212");
  for (const auto bytes : {"\xff\xfep\0q"sv, "\xfe\xff\xd8\x35\0p"sv}) {
    EXPECT_THAT(error_of([&] { detail::decode_text(bytes); }), HasSubstr("truncated or damaged"));
  }
}

TEST(Text, HoldsAnIntegerOrNone) {
  EXPECT_EQ(detail::parse_integer(" 010\n"), mpz_class(10));
  EXPECT_EQ(detail::parse_integer("-0XfF"), mpz_class(-255));
  for (const char* text : {"", "-", "0x", "ff", "1 2", "--1", "0x-1", "1.0"}) {
    EXPECT_FALSE(detail::parse_integer(text)) << text;
  }
}

}  // namespace
}  // namespace pmns::test
