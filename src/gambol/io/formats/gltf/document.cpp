#include "gambol/io/formats/gltf/document.h"

#include <fmt/core.h>

namespace gambol::detail::gltf {
namespace {

constexpr double kLargestWhole = 1ULL << 40;  // Products with element sizes cannot overflow.
constexpr const char* kRemedy = "export the file again, or run gltf-validator on it for details";

bool is_whole(const Json& value) {
  if (!value.is_number()) return false;
  const auto number = value.get<double>();
  return number >= 0 && number <= kLargestWhole && number == std::floor(number);
}

}  // namespace

void damaged(std::string cause) { throw Error(std::move(cause), kRemedy); }

const Json& member(const Json& object, std::string_view key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

const Json& list(const Json& object, std::string_view key) {
  static const Json empty = Json::array();
  const Json& value = member(object, key);
  if (!value.is_null() && !value.is_array()) damaged(fmt::format("\"{}\" is not a list", key));
  return value.is_null() ? empty : value;
}

std::size_t whole(const Json& object, std::string_view key, std::size_t otherwise) {
  const Json& value = member(object, key);
  if (value.is_null()) return otherwise;
  if (!is_whole(value)) damaged(fmt::format("\"{}\" is not a whole number of a possible size", key));
  return value.get<std::size_t>();
}

int index_among(const Json& value, std::size_t count, std::string_view what) {
  if (!is_whole(value)) damaged(fmt::format("its {} is missing or not an index", what));
  if (value.get<std::size_t>() >= count)
    damaged(fmt::format("it uses {} {}, but the file has {}", what, value.get<std::size_t>(), count));
  return value.get<int>();
}

std::string text(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  if (!value.is_null() && !value.is_string()) damaged(fmt::format("\"{}\" is not text", key));
  return value.is_null() ? "" : value.get<std::string>();
}

void read_numbers(const Json& object, std::string_view key, std::span<float> values) {
  const Json& given = member(object, key);
  if (given.is_null()) return;
  const auto usable = [](const Json& value) { return value.is_number() && std::abs(value.get<double>()) < 3e38; };
  if (given.size() != values.size() || !std::all_of(given.begin(), given.end(), usable))
    damaged(fmt::format("\"{}\" is not {} finite number{}", key, values.size(), values.size() == 1 ? "" : "s"));
  std::transform(given.begin(), given.end(), values.begin(), [](const Json& value) { return value.get<float>(); });
}

std::string name_of(const Json& root, std::string_view kind, std::size_t index) {
  std::string name = text(list(root, kind)[index], "name");
  if (!name.empty() || (kind != "nodes" && kind != "animations")) return name;
  return fmt::format("{}{}", kind.substr(0, kind.size() - 1), index);
}

const Json& note(const Json& object, std::string_view key) {
  return member(member(member(object, "extras"), "gambol"), key);
}

void for_each_entry(const Json& root, std::string_view kind, const std::function<void(const Json&, int)>& visit) {
  const Json& entries = list(root, kind);
  for (int index = 0; index < std::ssize(entries); ++index) {
    const auto place = [&] { return FilePosition{.place = fmt::format("{}[{}]", kind, index)}; };
    try {
      if (!entries[index].is_object()) damaged("it is not an object");
      visit(entries[index], index);
    } catch (const Error& error) {
      throw error.within(place());
    } catch (const Json::exception& error) {
      const std::string_view message = error.what();
      throw Error(place(), fmt::format("a value is of the wrong kind ({})", message.substr(message.find("] ") + 2)),
                  kRemedy);
    }
  }
}

void forget_extension(Json& root, std::string_view name) {
  for (const char* key : {"extensionsUsed", "extensionsRequired"}) {
    if (list(root, key).empty()) continue;
    std::erase(root[key].get_ref<Json::array_t&>(), Json(name));
    if (root[key].empty()) root.erase(key);
  }
}

}  // namespace gambol::detail::gltf
