#include "gambol/puppet/handles_file.h"

#include <fmt/format.h>

#include "gambol/core/text.h"
#include "gambol/io/detail/json_reader.h"
#include "gambol/puppet/detail/file_parts.h"
#include "gambol/puppet/detail/stored_limits.h"

namespace gambol::puppet {
namespace {

using gambol::detail::JsonValue;

constexpr int kHandlesVersion = 1;
constexpr float kUsualFloppiness = 0.5f;

std::array<JsonValue, 2> read_pair(const JsonValue& list, const char* example) {
  const std::vector<JsonValue> items = list.items();
  if (items.size() != 2)
    list.fail(fmt::format("this lists {} values", items.size()), fmt::format("write two: {}", example));
  return {items[0], items[1]};
}

float read_real(const JsonValue& value) {
  if (std::abs(value.number()) > kLargestOfAHandle) value.fail("this number is too large", "keep it under a million");
  return static_cast<float>(value.number());
}

Vec2 read_position(const JsonValue& list) {
  const auto [x, y] = read_pair(list, "[x, y] in pixels");
  return {read_real(x), read_real(y)};
}

/// A number, or true or false.
float read_floppiness(const JsonValue& value) {
  try {
    return read_real(value);
  } catch (const Error&) {
    try {
      return value.boolean() ? kUsualFloppiness : 0;
    } catch (const Error&) {
      value.fail("this does not say how floppy the handle is", "write true, or a number from 0 to 1");
    }
  }
}

Handle read_handle(const JsonValue& value) {
  if (value.is_list()) return {.at = read_position(value)};
  value.allow_keys({"name", "at", "pinned", "floppy", "depth"});
  Handle handle{.at = read_position(value["at"])};
  if (const auto name = value.find("name")) handle.name = name->text();
  if (const auto pinned = value.find("pinned")) handle.pinned = pinned->boolean();
  if (const auto floppy = value.find("floppy")) handle.floppy = read_floppiness(*floppy);
  if (const auto depth = value.find("depth")) handle.depth = read_real(*depth);
  return handle;
}

/// By name, or by index from 0.
int read_end(const JsonValue& value, const Handles& handles) {
  if (value.is_text()) {
    if (const int found = handles.find(value.text()); found >= 0) return found;
    if (!parse_number(value.text())) {
      std::vector<std::string> names;
      for (const Handle& handle : handles.points)
        if (!handle.name.empty()) names.push_back(handle.name);
      value.fail(
          fmt::format("no handle is named \"{}\"", value.text()),
          names.empty() ? "name one so" : fmt::format("the nearest is \"{}\"", nearest_word(value.text(), names)));
    }
  }
  const double index = value.number();
  if (index < 0 || index >= static_cast<double>(handles.points.size()) || index != std::floor(index))
    value.fail(fmt::format("there is no handle {}", index), "give a name, or count the handles from 0");
  return static_cast<int>(index);
}

}  // namespace

Handles load_handles(const std::filesystem::path& file) { return read_handles(JsonValue::read(file)); }

Handles read_handles(const JsonValue& object) {
  object.require_version(kHandlesVersion);
  object.allow_keys({"gambol", "handles", "bones"});
  Handles handles;
  for (const JsonValue& item : object["handles"].items()) handles.points.push_back(read_handle(item));
  if (const auto bones = object.find("bones"))
    for (const JsonValue& item : bones->items()) {
      const auto [from, to] = read_pair(item, R"(["hips", "neck"])");
      handles.bones.push_back({read_end(from, handles), read_end(to, handles)});
    }
  try {
    validate(handles);
  } catch (const Error& error) {
    throw error.within(object.where());
  }
  return handles;
}

std::string handles_json(const Handles& handles) {
  validate(handles);
  const auto end = [&](int index) {
    const std::string& name = handles.points[index].name;
    return name.empty() ? std::to_string(index) : gambol::detail::json_quoted(name);
  };
  std::vector<std::string> points, bones;
  for (int index = 0; index < std::ssize(handles.points); ++index) {
    const Handle& handle = handles.points[index];
    std::string& line = points.emplace_back("\n    {");
    if (!handle.name.empty()) line += fmt::format(R"("name": {}, )", end(index));
    line += fmt::format(R"("at": [{}, {}])", handle.at.x(), handle.at.y());
    if (handle.pinned) line += R"(, "pinned": true)";
    if (handle.floppy != 0) line += fmt::format(R"(, "floppy": {})", handle.floppy);
    if (handle.depth != 0) line += fmt::format(R"(, "depth": {})", handle.depth);
    line += "}";
  }
  bones.reserve(handles.bones.size());
  for (const auto [from, to] : handles.bones) bones.push_back(fmt::format("\n    [{}, {}]", end(from), end(to)));
  return fmt::format("{{\n  \"gambol\": {},\n  \"handles\": [{}\n  ],\n  \"bones\": [{}\n  ]\n}}\n", kHandlesVersion,
                     fmt::join(points, ","), fmt::join(bones, ","));
}

}  // namespace gambol::puppet
