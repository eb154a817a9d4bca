#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "gambol/core/monitor.h"

namespace gambol {

struct FetchOptions {
  /// A mirror in place of the pinned address: its root, its data folder, or the folder of the clips themselves.
  /// An http, https or file address, or a folder on this machine.
  std::string from;
};

struct FetchResult {
  std::vector<std::filesystem::path> downloaded;
  std::vector<std::filesystem::path> already_there;
};

/// Puts the 58 walks, runs and jumps of CMU's subject 16 in `folder`, as BVH, with the curl program.
/// A clip is kept only if it is whole and parses. If any is not, the rest are kept and an Error names it.
[[nodiscard]] FetchResult fetch_cmu(const std::filesystem::path& folder, const FetchOptions& options = {},
                                    const Monitor& monitor = {});

/// What CMU allows, and the credit that it asks for, in its own words. Show them to whoever fetches the clips.
inline constexpr std::string_view kCmuTerms =
    "This data is free for use in research projects. You may include this data in commercially-sold products, but you "
    "may not resell this data directly, even in converted form.";
inline constexpr std::string_view kCmuCredit =
    "The data used in this project was obtained from mocap.cs.cmu.edu. The database was created with funding from NSF "
    "EIA-0196217.";

}  // namespace gambol
