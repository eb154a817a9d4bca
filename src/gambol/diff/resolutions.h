#pragma once

// Ways to say how a merge's conflicts are to be settled: by a few words, or by a saved file.

#include <filesystem>
#include <string>
#include <string_view>

#include "gambol/diff/merge.h"

namespace gambol {

/// Settles each conflict that `selector` picks, and throws if there is none. It is a conflict's number, from 1; or a
/// clip, joint, channel or item's name, or several with slashes between, and then perhaps a time: "Run/LeftArm@0.7".
void settle_selected(Merge& merge, std::string_view selector, double theirs);

/// `{"gambol": 1, "conflicts": [those that are open], "settled": [the rest]}`. Each has a member "take", which is null,
/// "ours", "theirs" or the share of theirs.
[[nodiscard]] std::string resolutions_json(const Merge& merge);
void save_resolutions(const Merge& merge, const std::filesystem::path& file);

/// Settles what a file in that form says. An entry may leave out any member but "take", and then fits more conflicts;
/// later entries overrule earlier ones. One that fits nothing is a warning.
void load_resolutions(Merge& merge, const std::filesystem::path& file, const Monitor& monitor = {});

}  // namespace gambol
