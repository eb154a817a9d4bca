#include "gambol/fetch/cmu.h"

#include <fmt/core.h>

#include <deque>

#include "gambol/core/text.h"
#include "gambol/fetch/detail/download.h"
#include "gambol/io/io.h"

namespace gambol {
namespace {

namespace fs = std::filesystem;
using detail::Download;

constexpr std::string_view kPinnedFolder =
    "https://raw.githubusercontent.com/una-dinosauria/cmu-mocap/5d98bb6b62b4735d89ff5f53e96899de2b92d8b4/data/016";
constexpr int kClips = 58;
constexpr std::size_t kAtOnce = 4;
/// With this many clips failed and none found, the address is wrong and the rest are not asked for.
constexpr std::size_t kMostProbes = 3;

/// The folders in which a mirror may hold the clips, the likeliest first.
std::vector<std::string> candidate_folders(const std::string& from) {
  if (from.empty()) return {std::string(kPinnedFolder)};
  const std::string base = detail::to_address(from);
  if (lower_case(base).ends_with(".bvh")) return {base.substr(0, base.rfind('/'))};
  if (base.ends_with("/016")) return {base};
  if (base.ends_with("/data")) return {base + "/016", base, base + "/data/016"};
  return {base + "/data/016", base + "/016", base};
}

/// The count on a BVH file's "Frames:" line. The reader forgives one that is off; a download must not.
double stated_frames(const fs::path& file) {
  constexpr std::string_view kLabel = "frames:";
  const std::string text = lower_case(decode_text(read_file(file)));
  const auto label = text.rfind(kLabel);
  if (label == std::string::npos) return 0;
  const std::size_t from = label + kLabel.size();
  return parse_number(trimmed(text.substr(from, text.find_first_of("\r\n", from) - from))).value_or(0);
}

std::optional<std::string> fault_in(const fs::path& file) {
  try {
    const Character character = load(file, {.native = true});
    const Clip& clip = character.clip();
    const double frames = std::round(clip.duration() * clip.fps) + 1, stated = stated_frames(file);
    if (frames < stated) return fmt::format("it is cut off after {:g} of {:g} frames", frames, stated);
    return std::nullopt;
  } catch (const Error& error) {
    return "it is not a BVH clip: " + error.cause();
  }
}

class Fetcher {
 public:
  Fetcher(fs::path folder, const FetchOptions& options, const Monitor& monitor)
      : folder_(std::move(folder)), sources_(candidate_folders(options.from)), monitor_(monitor) {}

  FetchResult fetch() {
    list_wanted();
    bool found = false;
    while (!found && !wanted_.empty() && failed_.size() < kMostProbes) found = probe();
    if (found) fetch_rest();
    monitor_.progress("fetching", 1);
    if (failed_.empty()) return std::move(result_);
    if (!wanted_.empty())
      throw Error(fmt::format("there is no usable {} in {}: {}", failed_.front(), listed(sources_), first_fault_),
                  "give --from the address of a copy of una-dinosauria/cmu-mocap, or of its folder data/016");
    throw Error({folder_},
                fmt::format("{} of {} clips did not arrive: {} ({}: {})", failed_.size(), kClips, listed(failed_, 6),
                            failed_.front(), first_fault_),
                "the others are kept, so run this again to fetch only these");
  }

 private:
  void list_wanted() {
    for (int trial = 1; trial <= kClips; ++trial) {
      const std::string name = fmt::format("16_{:02}.bvh", trial);
      std::error_code ignored;
      const bool exists = fs::exists(folder_ / name, ignored);
      const auto fault = exists ? fault_in(folder_ / name) : std::nullopt;
      if (fault) monitor_.warn({folder_ / name}, *fault + "; it is fetched again");
      if (exists && !fault)
        result_.already_there.push_back(folder_ / name);
      else
        wanted_.push_back(name);
    }
  }

  /// Keeps the download if it is a whole clip, and otherwise says why not.
  std::optional<std::string> receive(Download& download, const std::string& name) {
    monitor_.progress("fetching " + name, 1 - static_cast<double>(wanted_.size()) / kClips);
    if (auto fault = download.wait(monitor_)) return fault;
    if (auto fault = fault_in(download.draft())) return fault;
    download.keep();
    result_.downloaded.push_back(folder_ / name);
    return std::nullopt;
  }

  void record_failure(const std::string& name, const std::string& fault) {
    if (failed_.empty()) first_fault_ = fault;
    failed_.push_back(name);
  }

  /// Tries the next clip in each source. The one that has it becomes the only source.
  bool probe() {
    const std::string name = wanted_.front();
    std::string telling_fault;
    for (const std::string& source : std::vector(sources_)) {
      Download download(fmt::format("{}/{}", source, name), folder_ / name);
      const auto fault = receive(download, name);
      if (!fault) {
        sources_ = {source};
        wanted_.pop_front();
        return true;
      }
      if (telling_fault.empty() || telling_fault.ends_with("404")) telling_fault = *fault;
    }
    record_failure(name, telling_fault);
    wanted_.pop_front();
    return false;
  }

  void fetch_rest() {
    for (std::deque<Download> running; !wanted_.empty(); running.pop_front(), wanted_.pop_front()) {
      while (running.size() < std::min(kAtOnce, wanted_.size())) {
        const std::string& name = wanted_[running.size()];
        running.emplace_back(fmt::format("{}/{}", sources_.front(), name), folder_ / name);
      }
      if (const auto fault = receive(running.front(), wanted_.front())) record_failure(wanted_.front(), *fault);
    }
  }

  fs::path folder_;
  std::vector<std::string> sources_;
  const Monitor& monitor_;
  std::deque<std::string> wanted_;
  std::vector<std::string> failed_;
  std::string first_fault_;
  FetchResult result_;
};

}  // namespace

FetchResult fetch_cmu(const fs::path& folder, const FetchOptions& options, const Monitor& monitor) {
  if (std::error_code ignored; fs::exists(folder, ignored) && !fs::is_directory(folder, ignored))
    throw Error({folder}, "this is a file", "name a folder for the clips");
  return Fetcher(folder, options, monitor).fetch();
}

}  // namespace gambol
