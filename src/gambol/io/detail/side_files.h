#pragma once

// The files that a model names or leaves beside itself: material libraries and pictures.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gambol/io/detail/format.h"

namespace gambol::detail {

/// The file that `model` means by `named`, which may have backslashes, other case, or another machine's folders
/// before it. Only the model's folder and those below it are searched, so a model cannot pull in private files.
[[nodiscard]] std::optional<std::filesystem::path> find_beside(const std::filesystem::path& model,
                                                               std::string_view named);

/// As `find_beside`, but anywhere if the job allows outside files.
[[nodiscard]] std::optional<std::filesystem::path> find_named(const ReadJob& job, std::string_view named);

/// A picture's type, by its bytes or else by its name.
[[nodiscard]] std::string mime_type_of(const std::filesystem::path& file, std::string_view bytes,
                                       std::string_view otherwise = "application/octet-stream");

/// Warns if `image` has no bytes, or only a Git LFS pointer, which it drops.
void warn_if_absent(Image& image, const ReadJob& job);

/// The index in `images` of the picture that the job's file names, read the first time. A missing one is a warning.
[[nodiscard]] int add_image(std::vector<Image>& images, const ReadJob& job, std::string_view named);

/// Writes `image` beside `model` and returns its name there. A different file of that name is never replaced.
/// A picture with no bytes gives the path that it had.
[[nodiscard]] std::string write_image(const Image& image, const std::filesystem::path& model);

/// `name` with only the letters that are safe in a file's name and in the lists that hold one.
[[nodiscard]] std::string plain_file_name(std::string_view name);

}  // namespace gambol::detail
