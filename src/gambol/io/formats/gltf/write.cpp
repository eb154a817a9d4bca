#include <charconv>

#include "gambol/io/formats/gltf/writer.h"

namespace gambol::detail::gltf {
namespace {

const Json& root_of(const GltfDocument* document) {
  static const Json empty = Json::object();
  return document != nullptr ? document->root : empty;
}

}  // namespace

Draft::Draft(const WriteJob& write_job)
    : job(write_job),
      character(job.character),
      document(dynamic_cast<const GltfDocument*>(character.document.get())),
      source(root_of(document)),
      output(document),
      root(Json::object()) {
  constexpr std::array<std::string_view, 11> kRebuilt = {"accessors", "animations", "bufferViews", "buffers",
                                                         "images",    "materials",  "meshes",      "nodes",
                                                         "scene",     "scenes",     "skins"};
  for (auto part = source.begin(); part != source.end(); ++part)
    if (std::ranges::count(kRebuilt, part.key()) == 0) root[part.key()] = part.value();
  root["asset"]["version"] = "2.0";
  root["asset"]["generator"] = "Gambol";
}

std::vector<int> Draft::match(std::string_view kind, const std::vector<std::string>& names,
                              std::span<const int> order) const {
  const std::size_t count = list(source, kind).size();
  const auto entry_at = [&](std::size_t place) { return order.empty() ? static_cast<int>(place) : order[place]; };
  std::multimap<std::string, int> unused;
  for (std::size_t place = 0; place < count; ++place)
    unused.emplace(name_of(source, kind, entry_at(place)), entry_at(place));
  std::vector<int> matches(names.size(), -1);
  std::vector<bool> taken(count);
  for (std::size_t place = 0; place < names.size(); ++place) {
    const auto same = unused.lower_bound(names[place]);
    if (same == unused.end() || same->first != names[place]) continue;
    taken[matches[place] = same->second] = true;
    unused.erase(same);
  }
  for (std::size_t place = 0; place < count && names.size() == count; ++place)
    if (matches[place] < 0 && !taken[entry_at(place)]) matches[place] = entry_at(place);
  return matches;
}

Json Draft::entry(std::string_view kind, int index, const std::string& name) const {
  Json json = index < 0 ? Json::object() : source[kind][index];
  if (name != (index < 0 ? "" : name_of(source, kind, index))) json["name"] = name;
  return json;
}

int Draft::append(std::string_view kind, Json entry) {
  Json& entries = root[kind];
  entries.push_back(std::move(entry));
  return static_cast<int>(entries.size()) - 1;
}

Json to_json(std::span<const float> values) {
  Json numbers = Json::array();
  for (const float value : values) {
    std::array<char, 32> digits{};
    double shortest = 0;
    if (std::isfinite(value))
      std::from_chars(digits.begin(), std::to_chars(digits.begin(), digits.end(), value).ptr, shortest);
    numbers.push_back(shortest);
  }
  return numbers;
}

void put_numbers(Json& object, const char* key, std::span<const float> values, std::span<const float> usual) {
  const Json& old = member(object, key);
  const auto same = [](const Json& number, float value) { return number.is_number() && number.get<float>() == value; };
  if (!values.empty() && std::equal(old.begin(), old.end(), values.begin(), values.end(), same)) return;
  if (std::ranges::equal(values, usual)) {
    if (!old.is_null()) object.erase(key);
  } else {
    object[key] = usual.size() == 1 ? to_json(values)[0] : to_json(values);
  }
}

void put_note(Json& object, const char* key, Json value) {
  if (value.empty()) {
    if (note(object, key).is_null()) return;
    Json& extras = object["extras"];
    extras["gambol"].erase(key);
    if (extras["gambol"].empty()) extras.erase("gambol");
    if (extras.empty()) object.erase("extras");
  } else if (const Json& extras = member(object, "extras"); extras.is_null() || extras.is_object()) {
    Json& notes = object["extras"]["gambol"];
    if (!notes.is_object()) notes = Json::object();
    notes[key] = std::move(value);
  }
}

void write(const WriteJob& job) {
  try {
    Draft draft(job);
    write_materials(draft);
    write_meshes(draft);
    write_nodes(draft);
    write_clips(draft);
    draft.output.save(std::move(draft.root), job.file);
  } catch (const Json::exception& error) {  // Parts that are only copied were not checked when they were read.
    const std::string_view message = error.what();
    damaged("the glTF that this came from has a value of the wrong kind (" +
            std::string(message.substr(message.find("] ") + 2)) + ")");
  }
}

}  // namespace gambol::detail::gltf
