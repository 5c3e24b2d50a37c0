// With the trap flag set, the CPU raises SIGTRAP after each instruction. The handler decodes the
// next one, and works out its addresses from the saved registers.
#include "tests/constant_time/trace.hpp"

#include <Zydis/Zydis.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <memory>
#include <random>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace pmns::test {
namespace {

constexpr greg_t kTrapFlag = 0x100;
constexpr std::size_t kMostSteps = 1 << 24;

struct Step {
  const void* instruction;
  std::uint64_t addresses;  // a hash of those of all its operands
};

struct Trace {
  std::size_t size;
  const void* unchecked;  // a gather or a scatter, whose addresses are in a vector
  std::array<Step, kMostSteps> steps;
};

Trace* recording = nullptr;
volatile std::sig_atomic_t stepping = 0;
ZydisDecoder decoder;

// Zero for no register, and for RIP, which is compared anyway.
std::uint64_t value_of(ZydisRegister name, const greg_t* saved) {
  static constexpr int kPlaces[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                    REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                    REG_R12, REG_R13, REG_R14, REG_R15};
  const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
  if (whole < ZYDIS_REGISTER_RAX || whole > ZYDIS_REGISTER_R15) return 0;
  return static_cast<std::uint64_t>(saved[kPlaces[whole - ZYDIS_REGISTER_RAX]]);
}

void record_step(int /*signal*/, siginfo_t* /*info*/, void* context) {
  greg_t* saved = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  saved[REG_EFL] = stepping != 0 ? saved[REG_EFL] | kTrapFlag : saved[REG_EFL] & ~kTrapFlag;
  if (recording->size == kMostSteps) _exit(1);
  Step& step = recording->steps[recording->size++];
  step.instruction = reinterpret_cast<const void*>(saved[REG_RIP]);

  ZydisDecodedInstruction instruction;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
  if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, step.instruction, ZYDIS_MAX_INSTRUCTION_LENGTH,
                                         &instruction, operands))) {
    recording->unchecked = step.instruction;
    return;
  }
  if (instruction.mnemonic == ZYDIS_MNEMONIC_NOP) return;  // Padding has the form of a load.
  for (const ZydisDecodedOperand& operand : std::span(operands, instruction.operand_count)) {
    if (operand.type != ZYDIS_OPERAND_TYPE_MEMORY) continue;
    if (operand.mem.type == ZYDIS_MEMOP_TYPE_VSIB) recording->unchecked = step.instruction;
    if (operand.mem.type != ZYDIS_MEMOP_TYPE_MEM) continue;  // `lea` only adds.
    step.addresses = step.addresses * 0x9e3779b97f4a7c15 + value_of(operand.mem.base, saved) +
                     value_of(operand.mem.index, saved) * operand.mem.scale;
  }
}

[[noreturn]] void record(Trace& trace, const std::function<void(Secret)>& action,
                         Secret secret) noexcept {
  recording = &trace;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  struct sigaction handler {};
  handler.sa_sigaction = record_step;
  handler.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &handler, nullptr);
  stepping = 1;
  asm volatile("int3" ::: "memory");
  action(secret);
  stepping = 0;
  _exit(0);
}

std::string describe(const char* what, const void* instruction) {
  Dl_info file{};
  dladdr(instruction, &file);
  std::ostringstream text;
  text << what << " at " << (file.dli_fname != nullptr ? file.dli_fname : "") << "+0x" << std::hex
       << static_cast<const char*>(instruction) - static_cast<const char*>(file.dli_fbase);
  return text.str();
}

std::string first_difference(const Trace& a, const Trace& b) {
  for (std::size_t i = 1; i < std::max(a.size, b.size); ++i) {
    if (a.steps[i].instruction != b.steps[i].instruction) {
      return describe("branch", a.steps[i - 1].instruction);
    }
    if (a.steps[i].addresses != b.steps[i].addresses) {
      return describe("address", a.steps[i].instruction);
    }
  }
  return a.unchecked == nullptr ? "" : describe("unchecked", a.unchecked);
}

}  // namespace

Comparison compare_traces(std::size_t secret_bytes, const std::function<void(Secret)>& action) {
  using Traces = std::array<Trace, 2>;
  void* shared = mmap(nullptr, sizeof(Traces), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (shared == MAP_FAILED) throw std::runtime_error("no room for the traces");
  const auto unmap = [](Traces* mapped) { munmap(mapped, sizeof(Traces)); };
  const std::unique_ptr<Traces, decltype(unmap)> traces(static_cast<Traces*>(shared), unmap);

  std::vector<std::uint8_t> secret(secret_bytes);
  action(secret);  // Symbols are bound, and tables made, on first use.

  // Nothing is allocated between the forks, so both runs get the same addresses.
  std::array<pid_t, 2> children{};
  std::mt19937 random(1);
  for (std::size_t run = 0; run < 2; ++run) {
    children[run] = fork();
    if (children[run] == 0) record((*traces)[run], action, secret);
    for (std::uint8_t& byte : secret) byte = static_cast<std::uint8_t>(random());
  }
  bool finished = true;
  for (const pid_t child : children) {
    int status = -1;
    finished = child > 0 && waitpid(child, &status, 0) == child && status == 0 && finished;
  }
  if (!finished) throw std::runtime_error("a traced run did not finish");
  return {(*traces)[0].size, first_difference((*traces)[0], (*traces)[1])};
}

}  // namespace pmns::test
