// The systems of the named curves' fields. scripts/curve-systems writes this file.
#pragma once
#include <pmns/parameters.hpp>

namespace pmns::detail::curves {

struct BuiltInSystem {
  const char* prime;
  const char* gamma;
  Method method;
  int n;
  int lambda;
  long rho;
  long zeros[25];  ///< M, or for red64 the rows of the basis
};

// clang-format off
inline constexpr BuiltInSystem kBuiltInSystems[] = {
    {"jubjub",
     "25f31cd485c7acbe55db4f2f19a4f5a2c9bb0b09747345bb3ac724c44174c328",
     Method::toeplitz, 5, 2, 0x1851c5ef28329e,
     {0x58d62d4dd747b, -0x733758b51b99, 0x16e69858dd8d7, 0x38e20a73eea22,
      -0x3f27007a3807e}},
    {"brainpoolP256r1",
     "943916965b3654efdb7e8b0788bdf5234774963f26b4e3597724560d7e3e60ca",
     Method::red64, 5, 5, 0x1264772ea34034,
     {-0x2194120f3892c, 0x562c6cd5043c5, 0x1dd98c00cea63, 0xe0003361a043,
      -0x4984eda4b8c11,
      0xc9b45da7b539, -0x20621afa79c02, -0x85243147388dc, 0x2983c6841d6e7,
      -0x7b4d0dbf7d5,
      0x7245d664a833b, -0x1c19698fa3f76, 0x39f2f590729d9, -0x2bf2f25a58996,
      -0x1d91fb4a6027b,
      -0x2688144bd729, 0xc9b45da7b539, -0x20621afa79c02, -0x85243147388dc,
      0x2983c6841d6e7,
      -0x2124a763e515e, -0x607817de13bcd, 0x179676f8b99fb, -0x4f7bacfe644e,
      -0x953176693e2e9}},
    {"brainpoolP384r1",
     "2c71c73aae1521a9b14752c2c3b51b4821c67c9424d82f41d13ba14633298fcbb2a4eb8b43184043"
     "1d89d4291137e39f",
     Method::toeplitz, 8, -2, 0x2e019e695575a,
     {0x2f6c8e0abff, -0x27f6433cad11, 0x14a8546157f6, -0x16911b2edefc,
      0x9e5ed270699c, -0x21a4d74fb7b4, -0x4ed381cba4e9, -0xc8ab081ab70}},
    {"brainpoolP512r1",
     "2676756e8bdda44016a88ebe0970cb7aeb6c6ff8cfb43d58d9c25875688eef7793105ab17f3d481f"
     "422f77f8aa88440ca8845472a5db5b24c3c6a46b2d4e83d5",
     Method::toeplitz, 10, -2, 0x28f298a97be112,
     {-0x2390dca83e40b, 0x397cbe2c49b01, -0x79c727a7efb7, -0x3d9fd4bbef197,
      0x38f8731355b2, -0x124aacee60fd0, 0xad2ee91fdcc0, 0x3e96469eb83a9,
      0x23e4effca2e90, 0x33eaf84818db8}},
    {"p256",
     "1da5e5debe4400f5a83678b611fbc84a2151a2f960c0fb976717dc1a1bfb68c6",
     Method::toeplitz, 5, 3, 0x1f3b9520832456,
     {0x315bb0b210599, 0x2efae1544629b, -0xd7559605b37e, -0x552015f0c288d,
      -0x48ee521fcb98}},
    {"p384",
     "8df6a230633aff7b85c42f684f2f20006e743f43d492d9281f48658cb7c66649a217c8287da8f82a"
     "7c0423463b8bba6b",
     Method::toeplitz, 8, 2, 0x49021a715f25a,
     {0xd777924b367, -0x630a884fc219, -0x155c9f4a0f6e, -0x7d3c4e8fe993,
      -0x1094b6dad79b, 0x31589cb47c74, -0x805f80787004, -0x8964ccc7204b}},
    {"p521",
     "20000000000000000000000000000000000000000000000000000000000000000000000000000000"
     "00000000000000000000000000000000000000",
     Method::toeplitz, 10, 2, 0x20000000000000,
     {-1, 0x10000000000000}},
    {"secp256k1",
     "738e8640a32060003e44210f22587b00581b04735f90747673f152ba80f0476c",
     Method::toeplitz, 5, 2, 0x1b6bfa09757a7c,
     {0x43c1080d265d3, 0x196b79d9e0721, -0x2ae8b7235c0f3, 0x2460fb82e969e,
      0x50ca1fc4f2ba1}},
    {"bls12-377",
     "17d1725519adbe6b7e95a842ad03c9fb8a464b869c1dd51898aa5ba090077697598fccdcc030e657"
     "f2104298ece12b1",
     Method::toeplitz, 8, -1, 0x165ac16281484,
     {0x4ea050cf0bae, -0x181132c088d9, -0x2c7b3d3e27da, -0x7330092b79f,
      0x24468dd3706, 0x1a3fa1559319, 0x313aefd66251, -0x7d8d5abe7411}},
    {"curve25519",
     "8000000000000",
     Method::toeplitz, 5, 19, 0x6000000000000,
     {-0x8000000000000, 1}},
};
// clang-format on

}  // namespace pmns::detail::curves
