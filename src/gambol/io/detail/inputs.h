#pragma once

// A result never replaces a file that it is made from, which holds more than the result does.

#include <filesystem>
#include <string_view>

namespace gambol {
struct AnimatorFile;
}

namespace gambol::detail {

/// `role` says what `input` is, as in "the shot's ground".
void require_other_file(const std::filesystem::path& output, const std::filesystem::path& input, std::string_view role);
void require_no_part_of(const AnimatorFile& file, const std::filesystem::path& output);

}  // namespace gambol::detail
