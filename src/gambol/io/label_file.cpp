#include "gambol/io/label_file.h"

#include <fmt/core.h>

#include "gambol/core/detail/fence.h"
#include "gambol/core/files.h"
#include "gambol/core/text.h"
#include "gambol/io/detail/json_reader.h"

namespace gambol {
namespace {

constexpr int kVersion = 1;

Label parse_label(const detail::JsonValue& entry) {
  entry.allow_keys({"clip", "name", "from", "to", "peak"});
  Label label{std::string(trimmed(entry["name"].text())), entry["from"].number(), entry["to"].number()};
  if (const auto peak = entry.find("peak")) label.peak = peak->number();
  try {
    validate(label);
  } catch (const Error& error) {
    throw error.within(entry.where());
  }
  return label;
}

/// Blender and other FBX exporters write the clip "Walk" as "Armature|Walk".
bool names_clip(const std::string& given, std::string_view clip_name) {
  return clip_name.empty() || clip_name == given || clip_name.ends_with("|" + given);
}

void insert(std::vector<Label>& labels, Label label) {
  std::erase_if(labels, [&](const Label& own) {
    return own.name == label.name && std::abs(own.from - label.from) + std::abs(own.to - label.to) < 1e-5;
  });
  const auto later = std::ranges::find_if(labels, [&](const Label& own) { return own.from > label.from; });
  labels.insert(later, std::move(label));
}

/// To the microsecond, so that the file shows no rounding noise.
std::string seconds(double time) { return fmt::format("{}", std::round(time * 1e6) / 1e6 + 0.0); }

}  // namespace

std::filesystem::path label_file_of(const std::filesystem::path& clip_file) {
  return std::filesystem::path(clip_file) += ".labels.json";
}

std::vector<Label> read_labels(const std::filesystem::path& clip_file, std::string_view clip_name) {
  const std::filesystem::path file = label_file_of(clip_file);
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return {};
  const auto root = detail::JsonValue::read(file);
  root.require_version(kVersion);
  root.allow_keys({"gambol", "labels"});
  std::vector<Label> labels;
  for (const detail::JsonValue& entry : root["labels"].items()) {
    Label label = parse_label(entry);
    if (const auto clip = entry.find("clip"); !clip || names_clip(clip->text(), clip_name))
      labels.push_back(std::move(label));
  }
  return labels;
}

void attach_labels(const std::filesystem::path& clip_file, std::span<Clip> clips) {
  for (Clip& clip : clips)
    for (Label& label : read_labels(clip_file, clip.name)) insert(clip.labels, std::move(label));
}

void write_labels(const std::filesystem::path& clip_file, std::span<const Clip> clips) {
  std::string lines;
  for (const Clip& clip : clips)
    for (const Label& label : clip.labels) {
      validate(label);
      // An only clip goes unnamed: in BVH its name is the file's, which may change.
      const std::string owner = clips.size() > 1 ? fmt::format("\"clip\": {}, ", detail::json_quoted(clip.name)) : "";
      lines += fmt::format(R"({}    {{{}"name": {}, "from": {}, "to": {}{}}})", lines.empty() ? "" : ",\n", owner,
                           detail::json_quoted(label.name), seconds(label.from), seconds(label.to),
                           label.peak ? ", \"peak\": " + seconds(*label.peak) : "");
    }
  const std::filesystem::path file = label_file_of(clip_file);
  detail::require_inside_fence(file);
  if (!lines.empty()) {
    write_file(file, fmt::format("{{\n  \"gambol\": {},\n  \"labels\": [\n{}\n  ]\n}}\n", kVersion, lines));
  } else if (std::error_code fault; !std::filesystem::remove(file, fault) && std::filesystem::exists(file, fault)) {
    throw Error({file}, "the old labels cannot be removed", "make the folder writable");
  }
}

void add_label(Clip& clip, Label label) {
  validate(label);
  if (const double frame = 1 / clip.fps;
      label.from < std::min(clip.start(), 0.0) - frame || label.to > clip.end() + frame)
    throw Error(fmt::format(R"(label "{}" runs from {:g} to {:g} s, but clip "{}" from {:g} to {:g} s)", label.name,
                            label.from, label.to, clip.name, clip.start(), clip.end()),
                "give times in seconds, within the clip");
  insert(clip.labels, std::move(label));
}

int remove_labels(Clip& clip, std::string_view name, std::optional<double> time) {
  return static_cast<int>(std::erase_if(clip.labels, [&](const Label& label) {
    return label.name == name && (!time || (*time >= label.from && *time <= label.to));
  }));
}

void validate(const Label& label) {
  if (trimmed(label.name).empty()) throw Error("a label has no name", "name it after its action, such as \"jump\"");
  if (!std::isfinite(label.to - label.from) || label.to < label.from)
    throw Error(fmt::format("label \"{}\" runs from {:g} s to {:g} s", label.name, label.from, label.to),
                "give two times in seconds, the earlier one first");
  if (label.peak && !(*label.peak >= label.from && *label.peak <= label.to))
    throw Error(fmt::format("label \"{}\" has its peak at {:g} s, outside {:g} to {:g} s", label.name, *label.peak,
                            label.from, label.to),
                "count the peak from the start of the file, like the other two times");
}

}  // namespace gambol
