#include "gambol/graph/detail/cache.h"

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>

#include "gambol/core/files.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace gambol {

std::filesystem::path default_graph_cache() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  if (auto given = variable("GAMBOL_CACHE"); !given.empty()) return given;
  for (const char* name : {"XDG_CACHE_HOME", "LOCALAPPDATA"})
    if (const auto folder = variable(name); !folder.empty()) return folder / "gambol" / "graphs";
  const auto home = variable("HOME");
  return home.empty() ? home : home / ".cache" / "gambol" / "graphs";
}

namespace detail {
namespace {

// Raise this whenever the same features would give other transitions.
constexpr std::uint64_t kMethod = 5;

template <class T>
std::uint64_t hash_of(std::span<const T> values, std::uint64_t seed) {
  return XXH64(values.data(), values.size_bytes(), seed);
}

}  // namespace

GraphCache::GraphCache(const Library& library, const TransitionMap& map, const GraphOptions& options)
    : frames_(library.size()) {
  if (options.cache.empty()) return;
  key_ = hash_of<float>(std::array{options.density, library.figure.size}, kMethod);
  for (int frame = 0; frame < frames_; ++frame) {
    const LibraryFrame& own = library.frames[frame];
    key_ = hash_of(map.features(frame), key_);
    key_ = hash_of<std::uint64_t>(std::array<std::uint64_t, 5>{own.labels, static_cast<unsigned>(own.clip), own.usable,
                                                               own.in_action, own.uneven},
                                  key_);
  }
  for (const Action& action : library.actions) key_ = hash_of<int>({&action.peak, 1}, key_);
  file_ = options.cache / fmt::format("{:016x}.graph", key_);
}

// The file is a checksum, seeded with the key, and then the transitions as they lie in memory.
std::optional<std::vector<Transition>> GraphCache::read(const Monitor& monitor) const {
  if (std::error_code ignored; file_.empty() || !std::filesystem::is_regular_file(file_, ignored)) return std::nullopt;
  std::string bytes;
  try {
    bytes = read_file(file_);
  } catch (const Error& error) {
    monitor.warn({file_}, error.cause() + "; the graph is built again");
    return std::nullopt;
  }
  std::uint64_t checksum = 0;
  if (bytes.size() > sizeof checksum && (bytes.size() - sizeof checksum) % sizeof(Transition) == 0) {
    std::vector<Transition> transitions((bytes.size() - sizeof checksum) / sizeof(Transition));
    std::memcpy(&checksum, bytes.data(), sizeof checksum);
    std::memcpy(transitions.data(), bytes.data() + sizeof checksum, bytes.size() - sizeof checksum);
    const auto fits = [&](const Transition& one) {
      return one.from >= 0 && one.from < frames_ && one.to > 0 && one.to <= frames_ - kSettleFrames;
    };
    if (checksum == hash_of<Transition>(transitions, key_) && std::ranges::all_of(transitions, fits))
      return transitions;
  }
  monitor.warn({file_}, "this cached graph is damaged, and is built again");
  return std::nullopt;
}

void GraphCache::write(std::span<const Transition> transitions, const Monitor& monitor) const {
  if (file_.empty() || transitions.empty()) return;
  const std::uint64_t checksum = hash_of(transitions, key_);
  try {
    AtomicFile file(file_);
    file.write({reinterpret_cast<const char*>(&checksum), sizeof checksum});
    file.write({reinterpret_cast<const char*>(transitions.data()), transitions.size_bytes()});
    file.commit();
  } catch (const Error& error) {
    monitor.warn({file_}, error.cause() + "; the graph is not cached");
  }
}

}  // namespace detail
}  // namespace gambol
