#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "gambol/rig/clip.h"

namespace gambol {

/// Where a file's labels are stored: "walk.bvh.labels.json" for "walk.bvh".
[[nodiscard]] std::filesystem::path label_file_of(const std::filesystem::path& clip_file);

/// The labels stored beside `clip_file` for this clip or for no clip in particular; none if there is no label file.
/// An empty `clip_name` takes them all. Times are on the file's own time line.
[[nodiscard]] std::vector<Label> read_labels(const std::filesystem::path& clip_file, std::string_view clip_name);

/// Adds the stored labels to each of the clips that were loaded from `clip_file`.
void attach_labels(const std::filesystem::path& clip_file, std::span<Clip> clips);

/// Stores the labels of all the clips of `clip_file`, in place of any from before. Without labels there is no file.
void write_labels(const std::filesystem::path& clip_file, std::span<const Clip> clips);

/// Adds a label in order of time, in place of any with its name and span. One outside the clip is an error.
void add_label(Clip& clip, Label label);

/// Removes the labels with this name, or only those that hold `time`, and says how many there were.
int remove_labels(Clip& clip, std::string_view name, std::optional<double> time = {});

/// Throws unless the label has a name and its times are in order.
void validate(const Label& label);

}  // namespace gambol
