#include "gambol/correct/set_file.h"

#include <fmt/core.h>

#include "gambol/core/files.h"
#include "gambol/io/detail/byte_order.h"
#include "gambol/io/detail/json_reader.h"
#include "gambol/io/formats/gltf/uri.h"
#include "gambol/io/io.h"

namespace gambol {
namespace {

using detail::json_quoted;
using detail::JsonValue;
using Numbers = std::vector<std::uint32_t>;

constexpr int kVersion = 1;
constexpr const char* kRestore = "the file is damaged: restore it, or make the set again";

std::string bytes_text(const std::string& bytes) {
  return "\"data:application/octet-stream;base64," + detail::gltf::encode_base64(bytes) + '"';
}

std::string array_text(const Numbers& numbers) {
  std::string bytes;
  for (const std::uint32_t number : numbers) detail::append_word(bytes, number);
  return bytes_text(bytes);
}

std::string array_text(const std::vector<Vec3>& points) {
  std::string bytes;
  for (const Vec3& point : points)
    for (const float value : point) detail::append_word(bytes, value);
  return bytes_text(bytes);
}

std::string read_bytes(const JsonValue& value, std::size_t entry_size) {
  const std::string text = value.text();
  std::optional<std::string> bytes;
  try {
    bytes = detail::gltf::decode_data_uri(text);
  } catch (const Error&) {
    bytes.reset();
  }
  if (!bytes || bytes->size() % entry_size != 0) value.fail("this is not a whole array in base64", kRestore);
  return std::move(*bytes);
}

Numbers read_numbers(const JsonValue& value) {
  const std::string bytes = read_bytes(value, 4);
  Numbers numbers(bytes.size() / 4);
  for (std::size_t index = 0; index < numbers.size(); ++index)
    numbers[index] = detail::word_at<std::uint32_t>(bytes, 4 * index);
  return numbers;
}

std::vector<Vec3> read_points(const JsonValue& value) {
  const std::string bytes = read_bytes(value, 12);
  std::vector<Vec3> points(bytes.size() / 12);
  for (std::size_t index = 0; index < 3 * points.size(); ++index)
    points[index / 3].data()[index % 3] = detail::word_at<float>(bytes, 4 * index);
  return points;
}

float read_float(const JsonValue& value) { return static_cast<float>(std::clamp(value.number(), -1e30, 1e30)); }

Mesh read_rest(const JsonValue& entry) {
  entry.allow_keys({"positions", "face_sizes", "corners"});
  Mesh mesh{.positions = read_points(entry["positions"])};
  const Numbers corners = read_numbers(entry["corners"]);
  for (const std::uint32_t size : read_numbers(entry["face_sizes"])) {
    if (size > corners.size() - mesh.corners.size()) entry.fail("its faces need more corners than it has", kRestore);
    mesh.add_face(std::span(corners).subspan(mesh.corners.size(), size));
  }
  return mesh;
}

Correction read_correction(const JsonValue& entry) {
  entry.allow_keys({"name", "muted", "scale", "from", "to", "fade", "mirrored", "made_on", "posed", "patches"});
  Correction correction{.name = entry["name"].text(), .posed = read_points(entry["posed"])};
  if (const auto mirrored = entry.find("mirrored")) correction.mirrored = mirrored->boolean();
  if (const auto muted = entry.find("muted")) correction.muted = muted->boolean();
  if (const auto scale = entry.find("scale")) correction.scale = read_float(*scale);
  if (const auto from = entry.find("from")) correction.span.from = from->number();
  if (const auto to = entry.find("to")) correction.span.to = to->number();
  if (const auto fade = entry.find("fade")) correction.span.fade = fade->number();
  if (const auto made_on = entry.find("made_on"))
    for (const auto& [name, weights] : made_on->members())
      std::ranges::transform(weights.items(), std::back_inserter(correction.made_on[name]), read_float);
  for (const JsonValue& patch : entry["patches"].items()) {
    patch.allow_keys({"region", "moved", "offsets"});
    correction.patches.push_back(
        {read_numbers(patch["region"]), read_numbers(patch["moved"]), read_points(patch["offsets"])});
  }
  return correction;
}

/// `text` with `entry` as the next of a list.
void append_entry(std::string& text, const std::string& entry, const char* gap = ", ") {
  text += text.empty() ? entry : gap + entry;
}

/// The settings share the first line, so that a diff shows a change to them alone.
std::string correction_text(const Correction& correction) {
  std::string settings = fmt::format(R"("name": {}, "muted": {}, "scale": {})", json_quoted(correction.name),
                                     correction.muted, correction.scale);
  const auto& [from, to, fade] = correction.span;
  if (std::isfinite(from)) settings += fmt::format(R"(, "from": {})", from);
  if (std::isfinite(to)) settings += fmt::format(R"(, "to": {})", to);
  if (fade > 0) settings += fmt::format(R"(, "fade": {})", fade);
  if (correction.mirrored) settings += R"(, "mirrored": true)";
  std::string made_on, patches;
  for (const auto& [name, weights] : correction.made_on) {
    std::string list;
    for (const float weight : weights) append_entry(list, fmt::format("{}", weight));
    append_entry(made_on, fmt::format("{}: [{}]", json_quoted(name), list));
  }
  if (!made_on.empty()) settings += fmt::format(R"(, "made_on": {{{}}})", made_on);
  for (const SculptPatch& patch : correction.patches)
    append_entry(patches,
                 fmt::format("\n      {{\"region\": {},\n       \"moved\": {},\n       \"offsets\": {}}}",
                             array_text(patch.region), array_text(patch.moved), array_text(patch.offsets)),
                 ",");
  return fmt::format("\n    {{{},\n     \"posed\": {},\n     \"patches\": [{}]}}", settings,
                     array_text(correction.posed), patches);
}

}  // namespace

CorrectionSet load_corrections(const std::filesystem::path& file) {
  if (std::error_code ignored; !std::filesystem::exists(file, ignored))
    throw Error({file}, "there is no such set", "check the path, or make one with `gambol correct new`");
  if (std::ranges::count(readable_extensions(), extension_of(file)) > 0)
    throw Error({file}, "this is a model, and not a set of corrections", "name the set's file first");
  const auto root = JsonValue::read(file);
  root.require_version(kVersion);
  if (!root.find("corrections") || !root.find("rest"))
    root.fail("this is not a set of corrections", "make one with `gambol correct new`");
  root.allow_keys({"gambol", "rest", "corrections"});
  CorrectionSet set{read_rest(root["rest"])};
  std::ranges::transform(root["corrections"].items(), std::back_inserter(set.corrections), read_correction);
  try {
    validate(set);
  } catch (const Error& error) {
    throw error.within({file});
  }
  return set;
}

void save_corrections(const CorrectionSet& set, const std::filesystem::path& file) {
  validate(set);
  const Mesh rest = joined_surface(std::span(&set.rest, 1));
  Numbers sizes(rest.faces.size());
  std::ranges::transform(rest.faces, sizes.begin(), &Face::size);
  std::string corrections;
  for (const Correction& correction : set.corrections) append_entry(corrections, correction_text(correction), ",");
  write_file(file, fmt::format(
                       "{{\n  \"gambol\": {},\n  \"corrections\": [{}\n  ],\n  \"rest\": {{\n    \"positions\": {},\n"
                       "    \"face_sizes\": {},\n    \"corners\": {}\n  }}\n}}\n",
                       kVersion, corrections, array_text(rest.positions), array_text(sizes), array_text(rest.corners)));
}

}  // namespace gambol
