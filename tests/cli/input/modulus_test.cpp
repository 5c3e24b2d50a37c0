#include <random>

#include "tests/cli/input/texts.hpp"
#include "tests/cli/workspace.hpp"

namespace pmns::cli {
namespace {

TEST(ModulusText, ReadsEveryLayout) {
  const mpz_class p = named_prime("modp768");
  const std::string hex = p.get_str(16);
  const std::string decimal = p.get_str();
  const std::string colons = "    " + cut(cut("00" + hex, 2, ":"), 45, "\n    ") + "\n";
  for (const std::string& text : {
           decimal,
           hex + "\n",
           "0x" + hex + "\n",
           "0X" + p.get_str(-16) + "\n",
           "# the group\np = " + decimal + ";  // checked\n",
           "\"0x" + hex + "\"\n",
           cut(decimal, 68, "\\\n") + "\n",
           cut(p.get_str(-16), 68, "\\\n") + "\n",
           cut(decimal, 64, "\n"),
           cut(hex, 80, "\n"),
           cut(hex, 2, " "),
           as_in_an_rfc(p),
           colons,
           "DH Parameters: (768 bit)\n  prime:\n" + colons + "  generator: 2 (0x2)\n",
           "The prime is: 2^768 - 2^704 - 1 + 2^64 * { [2^638 pi] + 149686 }\n"
           "Its hexadecimal value is:\n" +
               as_in_an_rfc(p) + "The generator is: 2.\n",
           replaced(as_in_an_rfc(p), "EF9519B3", "\nTrack  [Page 5]\n\f\nRFC 3526  MODP\nEF9519B3"),
           std::string("MODP768\n"),
       }) {
    expect_read_as(text, p);
  }
}

TEST(ModulusText, ReadsShortNumbers) {
  expect_read_as("7\n", 7);
  expect_read_as("0101\n", 101);
  expect_read_as("0x101\n", 257);
  expect_read_as("1,000,003\n", 1'000'003);
  expect_read_as("1_000_003\n", 1'000'003);
  expect_read_as("1_000_003n\n", 1'000'003);
  expect_read_as("modulus: 0x10001UL\n", 65537);
  expect_refused("100003l\n", "line 1");
  expect_read_as("0x1 00000000 0000000D\n", (mpz_class(1) << 64) + 13);
  expect_read_as("p = 23\nq = 11\ng = 2\n", 23);
}

TEST(ModulusText, RefusesTwoCandidates) {
  const std::string p = named_prime("p256").get_str(16);
  const std::string q = named_prime("secp256k1").get_str(16);
  for (const std::string& text : std::vector<std::string>{
           "7\n3\n",
           "17 19",
           "101,103",
           "p = 101\nq = 103\n",
           p + "\n" + q,
           p + "\n\n" + q + "\n\n" + p,
           p + " " + q,
           "0x" + p + "\n0x" + q,
           p + "\n2\n",
           cut(p, 2, ":") + "\n" + cut(q, 2, ":"),
           cut(p, 40, "\\\n") + "\n" + cut(q, 40, "\\\n"),
           as_in_an_rfc(named_prime("modp768")) + "\nand\n" + as_in_an_rfc(named_prime("modp1536")),
           as_in_an_rfc(named_prime("modp768")) + "\n" + as_in_an_rfc(named_prime("modp1536")),
           as_in_an_rfc(named_prime("modp1024")) + "\n" + as_in_an_rfc(named_prime("modp768")),
       }) {
    expect_refused(text, "two candidate numbers");
  }
}

TEST(ModulusText, NamesOtherFaults) {
  expect_refused(
      R"({"x": )" + std::string(30'000, '[') + R"("kty")" + std::string(30'000, ']') + "}",
      "nested more than");
  const std::string rfc = as_in_an_rfc(named_prime("modp768"));
  expect_refused("", "empty");
  expect_refused(" \r\n", "empty");
  expect_refused("hello\n", "no decimal or hex number");
  expect_refused("1.7E+38\n", "line 1: '1.7E+38' cannot be read");
  expect_refused("-101\n", "negative");
  expect_refused("g = 2\n", "no modulus");
  expect_refused(replaced(rfc, "29024E08", "29O24E08"), "line 2");
  expect_refused("12345\\\n", "cut short");
  expect_refused("00:ff:12:\n", "cut short");
  expect_refused("10000000 00000000 00000033\n", "put 0x before");
  expect_refused("{\"version\": 1}", "no modulus");
  expect_refused("{\"format\": \"pmns-parameters\"}", "--params");
  expect_refused(std::string("7\0"
                             "3\0",
                             4),
                 "byte-order mark");
  expect_refused(std::string(200'000, '7'), "too many");
}

TEST(ModulusText, ReadsTheFormulasOfTheRfcs) {
  const mpz_class p = named_prime("ffdhe2048");
  const std::string formula = "p = 2^2048 - 2^1984 + {[2^1918 * e] + 560316 } * 2^64 - 1\n";
  const std::string page = "A.1.  ffdhe2048\n\nThe modulus is:\n\n" + formula +
                           "\nThe hexadecimal representation of p is:\n\n" + as_in_an_rfc(p) +
                           "\nThe generator is: g = 2\n\nThe group size is: q = (p-1)/2\n\n"
                           "The hexadecimal representation of q is:\n\n" +
                           as_in_an_rfc(p / 2) + "\nIts estimated strength is 103\nbits.\n";
  expect_read_as(page, p);
  expect_refused(replaced(page, "560316", "560317"), "two candidate numbers");
  expect_read_as("This prime is: 2^8192 - 2^8128 - 1 + 2^64 * { [2^8062 pi] +\n4743158 }\n",
                 named_prime("modp8192"));
}

TEST(ModulusText, JoinsACompositeByItsLayoutAlone) {
  gmp_randclass random(gmp_randinit_default);
  for (const std::size_t width : {32U, 60U, 64U, 76U, 80U, 128U}) {
    for (const std::size_t digits : {width + 7, 2 * width, 3 * width + 2, std::size_t{512}}) {
      for (const int base : {10, 16}) {
        mpz_class n;
        std::string text;
        do {  // Full lines that are each prime are a list.
          n = random.get_z_bits(4 * digits + 64);
          text = n.get_str(base).substr(0, digits);
        } while (mpz_probab_prime_p(mpz_class(text.substr(0, width), base).get_mpz_t(), 1) != 0);
        n = mpz_class(text, base);
        expect_exactly(cut(text, width, "\n"), n);
        expect_exactly(
            cut((base == 16 ? "n = 0x" : "n = ") + text, std::max(width, std::size_t{40}), "\r\n"),
            n);
        expect_exactly("bits = 2048\n" + cut(text, width, "\n"), n);
      }
    }
  }
  const mpz_class n = 3 * named_prime("modp1024");
  expect_exactly(as_in_an_rfc(n), n);
  expect_exactly(cut(n.get_str(16), 64, "\n\n"), n);
  expect_exactly("1,000,000\n", 1'000'000);
}

TEST(ModulusText, NeverJoinsOrCutsWhatCouldBeReadAnotherWay) {
  const std::string hex = mpz_class(named_prime("modp1536") / 5 * 2).get_str(16).substr(0, 320);
  const std::string a = hex.substr(20, 64);
  const std::string b = hex.substr(100, 64);
  for (const std::string& text :
       std::vector<std::string>{cut(hex, 160, "\n"), a + "\n\n" + b, a + ",\n" + b, a + " " + b,
                                a + "\n65537", a + "\n2", "2048\n" + cut(hex, 64, "\n"),
                                a + "\n" + b + "\n\n" + b + "\n" + a, "105,115"}) {
    expect_refused(text, "two candidate numbers");
  }
  for (const char* list : {"105, 115, 125", "0xff 0xff"}) expect_refused(list, "line 1");
  for (const char* last : {"12O4", "FFGF", "1234 (hex)", "abc...", "..."}) {
    expect_refused(a + "\n" + b + "\n" + last, "line 3");
  }
}

TEST(ModulusText, ReadsSourceCode) {
  const mpz_class n = 3 * named_prime("p384");
  const std::string hex = n.get_str(16);
  for (const std::string& text : {
           "BigInteger p = new BigInteger(\n  \"" + cut(hex, 30, "\" +\n  \"") + "\", 16);\n",
           "p = \"" + cut(hex, 20, "\"\n  + \"") + "\";\n",
           "P = int(\n  '" + cut(hex, 40, "'\n  '") + "',\n  16,\n)\n",
           "const n = BigInt(\"0x\" + \"" + hex + "\");\n",
           "const n = " + n.get_str() + "n;\n",
           "p, _ := new(big.Int).SetString(\"" + n.get_str() + "\", 10)\n",
           "BN_hex2bn(&p,\n  \"" + cut(hex, 64, "\"\n  \"") + "\");\n",
           "n = 0x" + hex + "L /* checked */\n",
           std::string("n = 3 * (2**384 - 2**128\n  - 2**96 + 2**32 - 1)\n"),
           std::string("n = 3 * 2**384 - 3 * 2**128 \\\n  - 3 * 2**96\n  + 3 * 2**32 - 3\n"),
       }) {
    expect_read_as(text, n);
  }
  expect_read_as("p = new BigInteger(\"101\", 16);\n", 257);
  expect_read_as("p = decode(\"\"\"\n" + as_in_an_rfc(n / 3) + "\"\"\")\n", n / 3);
  expect_read_as("p = 3\n  * 5\n* checked with Sage\n", 15);
  expect_refused("p = new BigInteger(\"101\")\n  .subtract(ONE);\n", "line 1");
  expect_refused("p = next_prime(\n" + n.get_str() + "\n)\n", "line 1");
  expect_refused("p = \"" + hex + "\" +\n  suffix\n", "line 1");
}

TEST(ModulusText, TakesTheValueThatIsNamedAsTheModulus) {
  const mpz_class p = (mpz_class(1) << 1279) - 1;
  for (const char* text :
       {"p = 2**1279 - 1\nthreshold = 3\n", "threshold = 3\nprime: 2^1279 - 1\n",
        "k = 1279; p = 2^k - 1, g = 5\n", "p =\n  2^1279 - 1  // a Mersenne prime\nR = 2^1280\n",
        "name = \"M1279\"\ndate = 2024-12-25\nprime_bits = 1279\np = (1 << 1279) - 1\n",
        "p = 2**1279 - 1\nq = (p - 1) // 2\nsecret = randrange(p)\n"}) {
    expect_read_as(text, p);
  }
  expect_read_as("p = 23, g = 5\n", 23);
  expect_read_as("p = 2^5 - 1 = 31\n", 31);
  EXPECT_THAT(parse_modulus_file("p = 61\nq = 53\nn = p^2 * q\n").factors, ElementsAre(61, 61, 53));
  for (const char* text : {"field = 2^127 - 1\nthreshold = 3\n", "n = 5\np = 2^127 - 1\n",
                           "n = 5\nfield = 2^127 - 1\n", "p = 23\n5\n", "p = 2^5 - 1 = 33\n"}) {
    expect_refused(text, "two candidate numbers");
  }
}

TEST(ModulusText, NeverFallsBackOnAnotherValue) {
  for (const std::string line : {"p = 2**1279 - k",
                                 "p = getPrime(512)",
                                 "p = FIELD",
                                 "p =",
                                 "p: 2^127 - x",
                                 "p: unknown",
                                 "field = next_prime(2^64)",
                                 "field = P",
                                 "2^127 - x",
                                 "p 1009",
                                 "the modulus is 1009",
                                 "p = (2**127 + 1) // 3",
                                 "p = 1009//3",
                                 "p = 23 g = 5",
                                 "p: 23 g = 5",
                                 "p -= 1",
                                 "p = 1e9",
                                 "p = 1e9 + 7",
                                 "p = 0b1111",
                                 "p = 16#FF#",
                                 "p = 1.5",
                                 "p = 1 << 127 - 1",
                                 "p = 7 / 2",
                                 "p = \"12\" + 3",
                                 "p = int(\"19\", 8)",
                                 "x = 12O45",
                                 "GROUP: modp_2049\np = ?"}) {
    expect_refused("# shares\n" + line + "\nthreshold = 3\n", "line ");
  }
  expect_refused("p = 23\nk = f(5)\n", "line 2");
}

TEST(ModulusText, ReadsWhatOpenSshAndOpenSslPrint) {
  const mpz_class p = named_prime("modp1024");
  const std::string line = "20260101000000 2 6 100 1023 5 " + p.get_str(-16) + "\n";
  expect_read_as("# Time Type Tests Tries Size Generator Modulus\n" + line, p);
  expect_refused(line.substr(0, 200), "its size is given as");
  expect_refused(line + replaced(line, "C90F", "C90E"), "lines 1 and 2");
  expect_read_as("DH Parameters: (2048 bit)\nGROUP: modp_2048\n", named_prime("modp2048"));
}

TEST(ModulusText, ReadsWhatPeopleType) {
  const mpz_class mersenne = (mpz_class(1) << 607) - 1;
  const std::pair<std::string, mpz_class> cases[] = {
      {"379#+1\n", primorial(mpz_class(379)) + 1},
      {"p = 31# - 1  # primorial\n", primorial(mpz_class(31)) - 1},
      {"73!+1", factorial(mpz_class(73)) + 1},
      {"M607\n", mersenne},
      {"M607 = " + mersenne.get_str(), mersenne},
      {"p = pow(2, 607) - 1\n", mersenne},
      {"$2^{607} - 1$\n", mersenne},
      {"? 2^607 - 1\n%1 = " + mersenne.get_str() + "\n", mersenne},
      {"Out[3]: " + mersenne.get_str() + "\n", mersenne},
      {"const P: u128 = 0x7fff_ffff; // 2^31 - 1\n", 0x7fffffff},
      {"p = 2147483647  // 2^31 - 1\n", 0x7fffffff},
      {"#define MOD 1000000007\n#define ROUNDS 20\n", 1'000'000'007},
      {"p = 1'000'000'007\n", 1'000'000'007},
      {"65,537\n", 65537},
      {"Prime (hex): 135\n", 0x135},
      {"P_HEX = \"135\"\n", 0x135},
      {"RSA-100 = 1522605027922533360535618378132637429718\n",
       mpz_class("1522605027922533360535618378132637429718")},
      {"{\n  \"group\": {\n    \"p\": \"0x65\",\n    \"g\": 2\n  }\n}\n", 101},
      {"/* Made in 2024.\n * 7 * 11\n */\np = 101\n", 101},
      {"RFC 5114 prime = " + as_in_an_rfc(mersenne), mersenne},
      {"The value of the prime is " + as_in_an_rfc(mersenne), mersenne}};
  for (const auto& [text, value] : cases) expect_read_as(text, value);
  expect_exactly("3\u00b72\u00b2\u00b2\u2070\u2078 + 1", (mpz_class(3) << 2208) + 1);
  expect_exactly("p = 2^448\n  \u2013 2^224 \u2013 1",
                 (mpz_class(1) << 448) - (mpz_class(1) << 224) - 1);
}

TEST(ModulusText, ShowsTheLineThatIsAmbiguous) {
  const std::string rows = as_in_an_rfc(named_prime("modp768"));
  expect_refused(rows + "   \u2026\n", "line 5: the number is cut short");
  expect_refused("p = 23# a prime\n", "line 1: 'p = 23# a prime'");
  expect_refused("379 #+1\n", "could be arithmetic");
  expect_refused("p = 1009 // 3\n", "could be arithmetic");
  expect_refused("p = pow(2, 5, 7)\n", "line 1");
  expect_refused("p = 7!!\n", "line 1");
  expect_refused("# in hex\n135\n", "speaks of hex");
  expect_refused("Prime (decimal): 13a\n", "has a letter");
  expect_refused("/*\n * p = 1234\n * 5678\n */\n", "no decimal or hex number");
  expect_refused("# the prime" + rows, "digits in this comment");
}

// A slip may make another good file, as a further digit or an operator does. The value that such a
// file spells has every digit in it, so a reading that lacks one dropped a character.
TEST(ModulusText, NeverDropsADigitAfterASlip) {
  std::mt19937 random(1);
  const auto below = [&](std::size_t limit) { return random() % limit; };
  const std::string strays = " \t\n\n\n,.;:=#'\"_\\/()[]{}<>?@$%&|~`gGlLnOxXzZ";
  int read = 0;
  for (int round = 0; round < 8000; ++round) {
    const int base = below(3) == 0 ? 10 : 16;
    std::string digits = base == 10 ? "9" : "c";
    for (auto left = 63 + below(2) * 64 + below(3) * 40 + below(2) * below(9); left > 0; --left) {
      digits += "0123456789abcdef"[below(static_cast<std::size_t>(base))];
    }
    const std::string layouts[] = {
        digits, cut(digits, 64, "\n"), cut(digits, 60, "\\\n"),
        cut(cut(digits, base == 10 ? 10 : 8, " "), base == 10 ? 55 : 54, "\n"),
        base == 10 ? cut(digits, 40, "\n") : "0x" + digits};
    const char* before[] = {"", "p = ", "prime:\n", "# our group\n", "g = 2\nn=", "The prime is "};
    const char* after[] = {"", "\n", "\ng = 2\n", "\ngenerator: 5\n", "\n\nThat is all.\n"};
    const std::string head = before[below(6)];
    std::string body = layouts[below(5)];
    std::string tail = after[below(5)];
    const std::size_t at = below(body.size() + 1);
    switch (below(5)) {
      case 0:  // A digit that is lost changes the number, and a separator does not.
        body.erase(std::min(at, body.size() - 1), 1);
        digits = body.substr(body.starts_with("0x") ? 2 : 0);
        std::erase_if(digits, [](unsigned char c) { return std::isxdigit(c) == 0; });
        break;
      case 1:
        body = cut(replaced(body, "\n", below(2) == 0 ? "" : " "), 20 + below(100), "\n");
        break;
      case 2:
        body = cut(replaced(body, "\n", below(2) == 0 ? "" : " ") + replaced(tail, "\n", " "),
                   20 + below(100), "\n");
        tail.clear();
        break;
      default:
        // Before the first digit # starts a comment, and after the last it is an operator.
        const char stray = strays[below(strays.size())];
        if (stray != '#' || (at > 0 && at < body.size() && body[at - 1] != '\n'))
          body.insert(at, 1, stray);
    }
    try {
      const std::string text = head + body + tail;
      const mpz_class value = parse_modulus_file(text).value;
      const bool divides = text.find('/') != text.npos;
      ASSERT_TRUE(divides || value == mpz_class(digits, base)) << value.get_str(base) << " from\n"
                                                               << text;
      ++read;
    } catch (const Error&) {
      continue;
    }
  }
  EXPECT_GT(read, 500);
}

TEST(ModulusText, NamesAByteArrayAndHowToConvertIt) {
  const mpz_class p = named_prime("p256");
  const std::string array =
      "unsigned char p[] = {\n  0x" + cut(p.get_str(16), 2, ", 0x") + "\n};\n";
  for (const std::string& text : {array, "b\"\\x" + cut(p.get_str(16), 2, "\\x") + "\"",
                                  std::string("[255, 255, 201, 15, 218, 162, 33, 104, 194]")}) {
    expect_refused(text, "byte array");
  }
  const Workspace here;
  here.write("FILE", array);
  const std::string message = message_of([&] { parse_modulus_file(array); });
  const auto start = message.find('`') + 1;
  expect_exactly(here.output(message.substr(start, message.size() - 1 - start)), p);
}

TEST(ModulusArgument, TakesNamesNumbersAndFiles) {
  const Workspace here;
  here.write("q.txt", "103\n");
  EXPECT_EQ(read_modulus("FFDHE2048").value, named_prime("ffdhe2048"));
  EXPECT_EQ(read_modulus("brainpoolp256R1").name, "brainpoolP256r1");
  EXPECT_EQ(read_modulus("0xFF1").value, 4081);
  EXPECT_EQ(read_modulus("011").value, 11);
  EXPECT_EQ(read_modulus(as_in_an_rfc(named_prime("p384"))).value, named_prime("p384"));
  EXPECT_EQ(read_modulus(here.path("q.txt")).value, 103);
  EXPECT_EQ(read_modulus("(2**7 + 1)/3").value, 43);
  EXPECT_THAT(read_factors("3^2,2^3-1,7"), ElementsAre(3, 3, 7, 7));
  EXPECT_THAT(read_factors("0x65, " + here.path("q.txt")), ElementsAre(101, 103));

  EXPECT_THAT(message_of([] { read_modulus("mdop2048"); }), HasSubstr("modp2048"));
  EXPECT_THAT(message_of([] { read_modulus("12ab"); }), HasSubstr("after 0x"));
  EXPECT_THAT(message_of([] { read_modulus(""); }), HasSubstr("empty"));
  EXPECT_THAT(message_of([&] { read_modulus(here.path("absent.pem")); }), HasSubstr("no file"));
  EXPECT_THAT(message_of([] { read_factors("101,1o3"); }), HasSubstr("'1o3'"));
}

}  // namespace
}  // namespace pmns::cli
