// Compiles the kernels once per instruction set, and chooses among them.

#include "gambol/play/detail/kernels.h"

#include <hwy/cache_control.h>

#include <bit>
#include <span>

#include "gambol/core/error.h"
#include "gambol/core/text.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gambol/play/detail/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gambol::kernels::HWY_NAMESPACE {
namespace {

#include "gambol/play/detail/lanes-inl.h"
#include "gambol/play/detail/pose_kernels-inl.h"
#include "gambol/play/detail/skin_kernels-inl.h"

constexpr Table kTable{sample_kernel<false>, sample_kernel<true>, crowd_kernel, palette_kernel, skin_kernel};

}  // namespace
}  // namespace gambol::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gambol {
namespace kernels {
namespace {

struct Choice {
  std::string name;
  const Table* table;
};

std::vector<Choice> find_choices() {
  const std::int64_t supported = HWY_SUPPORTED_TARGETS;
  std::vector<Choice> choices;
  const auto offer = [&](std::int64_t target, const char* name, const Table* table) {
    if (table != nullptr && (supported & target) != 0) choices.push_back({name, table});
  };
  offer(HWY_AVX3_DL, "avx512-dl", HWY_CHOOSE_AVX3_DL(kTable));
  offer(HWY_AVX3, "avx512", HWY_CHOOSE_AVX3(kTable));
  offer(HWY_AVX2, "avx2", HWY_CHOOSE_AVX2(kTable));
  offer(HWY_SSE4, "sse4", HWY_CHOOSE_SSE4(kTable));
  offer(HWY_NEON, "neon", HWY_CHOOSE_NEON(kTable));
  offer(HWY_WASM, "wasm", HWY_CHOOSE_WASM(kTable));
#if HWY_TARGETS & (HWY_SCALAR | HWY_EMU128)
  choices.push_back({"scalar", HWY_CHOOSE_FALLBACK(kTable)});
#endif
  return choices;
}

const std::vector<Choice>& choices() {
  static const std::vector<Choice> found = find_choices();
  return found;
}

}  // namespace

const Table& table(std::string_view instruction_set) {
  for (const Choice& choice : choices())
    if (instruction_set.empty() || instruction_set == choice.name) return *choice.table;
  throw Error("the instruction set \"" + std::string(instruction_set) + "\" is not available",
              "use one of " + listed(instruction_sets()));
}

}  // namespace kernels

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const auto& choice : kernels::choices()) names.push_back(choice.name);
  return names;
}

}  // namespace gambol
#endif
