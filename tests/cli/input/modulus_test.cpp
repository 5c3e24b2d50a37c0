#include "cli/input/modulus.hpp"

#include <gmock/gmock.h>

#include <pmns/pmns.hpp>

#include "tests/cli/workspace.hpp"

namespace pmns::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The text in pieces of `width`, with `separator` between them.
std::string cut(const std::string& text, std::size_t width, const std::string& separator) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); i += width) {
    result += (i == 0 ? "" : separator) + text.substr(i, width);
  }
  return result;
}

std::string as_in_an_rfc(const mpz_class& x) {
  return "      " + cut(cut(x.get_str(-16), 8, " "), 54, "\n      ") + "\n";
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// The ways in which editors and other systems save the same ASCII text.
std::vector<std::string> resaved(const std::string& text) {
  std::string little;
  std::string big;
  for (const char c : text) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  return {text,
          "\xEF\xBB\xBF" + text,
          "\xFF\xFE" + little,
          "\xFE\xFF" + big,
          little,
          replaced(text, "\n", "\r\n"),
          replaced(text, "\n", "\r"),
          "\n" + replaced(text, "\n", "\n\n"),
          replaced(text, "\n", " \t\n\t"),
          replaced(text, "\n", "\n\xC2\xA0")};
}

void expect_read_as(const std::string& text, const mpz_class& value) {
  for (const std::string& bytes : resaved(text)) {
    EXPECT_EQ(parse_modulus_file(bytes).value, value) << bytes;
  }
}

template <class Read>
std::string message_of(Read read) {
  try {
    read();
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

void expect_refused(const std::string& bytes, const std::string& cause) {
  EXPECT_THAT(message_of([&] { parse_modulus_file(bytes); }), HasSubstr(cause)) << bytes;
}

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
           cut(hex, 96, "\n"),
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
  const std::string rfc = as_in_an_rfc(named_prime("modp768"));
  expect_refused("", "empty");
  expect_refused(" \r\n", "empty");
  expect_refused("hello\n", "no decimal or hex number");
  expect_refused("1.7E+38\n", "no decimal or hex number");
  expect_refused("-101\n", "no decimal or hex number");
  expect_refused("g = 2\n", "no modulus");
  expect_refused(replaced(rfc, "29024E08", "29O24E08"), "line 2");
  expect_refused("12345\\\n", "cut short");
  expect_refused("00:ff:12:\n", "cut short");
  expect_refused("10000000 00000000 00000033\n", "put 0x before");
  expect_refused("{\"version\": 1}", "--params");
  expect_refused(std::string(200'000, '7'), "too many");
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
  EXPECT_THAT(read_factors("0x65, " + here.path("q.txt")), ElementsAre(101, 103));

  EXPECT_THAT(message_of([] { read_modulus("mdop2048"); }), HasSubstr("modp2048"));
  EXPECT_THAT(message_of([] { read_modulus("12ab"); }), HasSubstr("after 0x"));
  EXPECT_THAT(message_of([] { read_modulus(""); }), HasSubstr("empty"));
  EXPECT_THAT(message_of([&] { read_modulus(here.path("absent.pem")); }), HasSubstr("no file"));
  EXPECT_THAT(message_of([] { read_factors("101,1o3"); }), HasSubstr("'1o3'"));
}

TEST(KeyFile, ReadsGroupParameters) {
  const Workspace here;
  const mpz_class p = named_prime("ffdhe2048");
  expect_read_as(
      "Made on 2 May, for 101 hosts\n" +
          here.output("openssl genpkey -genparam -algorithm DH -pkeyopt group:ffdhe2048 | tee dh"),
      p);
  for (const char* options : {"-outform DER", "-text", "-text -noout"}) {
    const std::string bytes = here.output(std::string("openssl dhparam -in dh ") + options);
    EXPECT_EQ(parse_modulus_file(bytes).value, p) << options;
    EXPECT_FALSE(parse_modulus_file(bytes).public_key) << options;
  }

  const std::string dsa = here.output("openssl dsaparam 1024 | tee dsa");
  const mpz_class dsa_p(here.output("openssl asn1parse -in dsa | sed -n '2s/.*://p'"), 16);
  expect_read_as(dsa, dsa_p);
  expect_read_as(here.output("openssl dsaparam -in dsa -text -noout"), dsa_p);
  EXPECT_EQ(parse_modulus_file(here.output("openssl dsaparam -in dsa -outform DER")).value, dsa_p);
  expect_refused(dsa + here.read("dh"), "two candidate numbers");
  expect_refused(dsa.substr(0, 200), "cut short");
  expect_refused(dsa.substr(0, 100) + dsa.substr(170), "damaged");
}

TEST(KeyFile, ReadsAnRsaKeyWithItsFactors) {
  const Workspace here;
  here.output("openssl genrsa -primes 3 -out key 1024");
  const mpz_class n(here.output("openssl rsa -in key -modulus -noout | cut -d= -f2"), 16);
  for (const char* command :
       {"cat key", "openssl rsa -in key -traditional", "openssl rsa -in key -text -noout",
        "openssl rsa -in key -traditional -outform DER",
        "openssl pkcs8 -topk8 -nocrypt -in key -outform DER",
        "openssl req -x509 -key key -subj /CN=test && cat key"}) {
    const Modulus modulus = parse_modulus_file(here.output(command));
    EXPECT_EQ(modulus.value, n) << command;
    ASSERT_EQ(modulus.factors.size(), 3U) << command;
    EXPECT_EQ(modulus.factors[0] * modulus.factors[1] * modulus.factors[2], n) << command;
  }
}

TEST(KeyFile, SaysWhyAKeyIsOfNoUse) {
  const Workspace here;
  here.output("openssl genrsa -out key 1024");
  const std::pair<std::string, const char*> cases[] = {
      {"rsa -in key -pubout", "needs the factors"},
      {"rsa -in key -pubout -outform DER", "needs the factors"},
      {"rsa -in key -RSAPublicKey_out", "needs the factors"},
      {"rsa -in key -RSAPublicKey_out -outform DER", "needs the factors"},
      {"req -x509 -key key -subj /CN=test", "needs the factors"},
      {"req -x509 -key key -subj /CN=test -outform DER", "needs the factors"},
      {"rsa -in key -aes128 -passout pass:secret", "encrypted"},
      {"rsa -in key -traditional -aes128 -passout pass:secret", "encrypted"},
      {"pkcs8 -topk8 -in key -passout pass:secret -outform DER", "encrypted"},
      {"genpkey -algorithm EC -pkeyopt group:P-256", "type EC"},
      {"rsa -in key -outform DER | head -c 300", "damaged DER"},
  };
  for (const auto& [command, cause] : cases) {
    here.write("file", here.output("openssl " + command));
    EXPECT_THAT(message_of([&] { read_modulus(here.path("file")); }), HasSubstr(cause)) << command;
  }

  const Modulus key = read_modulus(here.path("key"));
  here.write("file", here.output("openssl rsa -in key -pubout"));
  const std::string factors = key.factors[0].get_str() + "," + key.factors[1].get_str();
  EXPECT_EQ(read_modulus(here.path("file"), factors).factors, key.factors);
}

}  // namespace
}  // namespace pmns::cli
