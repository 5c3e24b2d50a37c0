// The raw RSA private operation, from standard input to standard output, on two threads.
// rsa_against_openssl runs it with a key from the openssl program.
//
//   rsa KEY < INPUT > OUTPUT    KEY holds d, p and q in hex.
#include <cstdint>
#include <fstream>
#include <iostream>
#include <iterator>
#include <pmns/generate.hpp>
#include <pmns/pmns.hpp>
#include <vector>

int main(int argc, char** argv) {
  try {
    mpz_class d;
    mpz_class p;
    mpz_class q;
    std::ifstream numbers(argc == 2 ? argv[1] : "");
    if (!(numbers >> std::hex >> d >> p >> q)) {
      throw pmns::Error("usage: rsa KEY < INPUT > OUTPUT, where KEY holds d, p and q in hex");
    }
    const pmns::RsaKey key(pmns::generate(p), pmns::generate(q), d, /*threads=*/2);

    std::vector<std::uint8_t> block(std::istreambuf_iterator<char>(std::cin), {});
    key.private_operation(block, block);
    for (const std::uint8_t byte : block) std::cout.put(static_cast<char>(byte));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
