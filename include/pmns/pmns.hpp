// The whole C++ interface of pmns::pmns. The generator is in <pmns/generate.hpp>.
#pragma once
#include <pmns/error.hpp>
#include <pmns/field.hpp>
#include <pmns/fixed_base.hpp>
#include <pmns/parameters.hpp>
#include <pmns/powm.hpp>
#include <pmns/primes.hpp>
#include <pmns/rsa.hpp>
#include <pmns/watch.hpp>
#include <pmns/wiping.hpp>
