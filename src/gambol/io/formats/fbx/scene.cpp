#include "gambol/io/formats/fbx/scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "gambol/core/text.h"

namespace gambol::detail::fbx {
namespace {

const Node& find_property(const Node& owner, std::string_view key) {
  const std::vector<Node>& entries = owner["Properties70"].children;
  // Of two with one name, the last holds.
  const auto found =
      std::find_if(entries.rbegin(), entries.rend(), [&](const Node& entry) { return entry.text() == key; });
  static const Node none;
  return found == entries.rend() ? none : *found;
}

/// Binary files store "Hips\0\1Model", and ASCII files "Model::Hips".
std::string_view without_class(std::string_view name, bool binary) {
  if (binary) return name.substr(0, name.find(std::string_view("\0\1", 2)));
  const std::size_t colons = name.find("::");
  return colons == std::string_view::npos ? name : name.substr(colons + 2);
}

}  // namespace

std::string clean_text(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char letter) { return letter < ' '; }, ' ');
  return decode_text(" " + result).substr(1);  // After a space, no letters can pass for a byte-order mark.
}

const Node& Object::own_property(std::string_view key) const { return find_property(*node, key); }

const Node& Object::property(std::string_view key) const {
  const Node& own = own_property(key);
  return own.exists() || defaults == nullptr ? own : find_property(*defaults, key);
}

double Object::number(std::string_view key, double otherwise) const {
  return property(key).real(kFirstValue, otherwise);
}

std::int64_t Object::integer(std::string_view key, std::int64_t otherwise) const {
  return property(key).integer(kFirstValue, otherwise);
}

Triple Object::triple(std::string_view key, Triple otherwise) const {
  const Node& entry = property(key);
  for (std::size_t axis = 0; axis < 3; ++axis) otherwise[axis] = entry.real(kFirstValue + axis, otherwise[axis]);
  return otherwise;
}

std::vector<const Object*> Object::members(std::string_view of_kind, std::string_view of_subkind) const {
  std::vector<const Object*> found;
  for (const Link& link : sources)
    if (link.property.empty() && !link.from_property && link.other->kind == of_kind &&
        (of_subkind.empty() || link.other->subkind == of_subkind))
      found.push_back(link.other);
  return found;
}

std::string Object::title() const {
  return name.empty() ? fmt::format("{} {}", clean_text(kind), id) : fmt::format("{} \"{}\"", clean_text(kind), name);
}

Scene::Scene(const Tree& tree, std::size_t file_size)
    : tree_(tree),
      root_{.node = &tree.root},
      settings_{.node = &tree.root["GlobalSettings"], .kind = "GlobalSettings"},
      allowance_(std::min(2e8 + 1000 * static_cast<double>(file_size), 2e9 + 50 * static_cast<double>(file_size))) {
  if (!tree.root["Objects"].exists()) damaged({}, "there is no Objects section");
  if (!tree.binary && !tree.root["Connections"].exists() && !tree.root["Objects"].children.empty())
    damaged({}, "there is no Connections section");
  // FBX 2019 brought an optional coarser tick; 127 asks for the old one.
  const Node& header = tree.root["FBXHeaderExtension"];
  if (header["FBXHeaderVersion"].integer() >= 1004 && header["OtherFlags"]["TCDefinition"].integer(0, 127) != 127)
    ticks_per_second_ = 141120000;
  const auto mode = static_cast<std::size_t>(settings_.integer("TimeMode", 0));
  fps_ =
      mode < kFrameRates.size() && kFrameRates[mode] > 0 ? kFrameRates[mode] : settings_.number("CustomFrameRate", 0);
  if (!(fps_ >= 1e-3 && fps_ <= 1e5)) fps_ = 30;
  index_objects();
  connect();
}

void Scene::index_objects() {
  std::map<std::string_view, const Node*> templates;
  for (const Node& type : tree_.root["Definitions"].children) templates.emplace(type.text(), &type["PropertyTemplate"]);
  by_id_[0] = &root_;
  for (const Node& node : tree_.root["Objects"].children) {
    if (node.values.empty() || !node.values[0].is_number()) continue;
    const auto defaults = templates.find(node.name);
    objects_.push_back({.node = &node,
                        .defaults = defaults == templates.end() ? nullptr : defaults->second,
                        .id = node.integer(),
                        .name = clean_text(without_class(node.text(1), tree_.binary)),
                        .kind = node.name,
                        .subkind = node.text(2)});
    if (by_id_.emplace(objects_.back().id, &objects_.back()).second) continue;
    note("objects with the ID of an earlier one are left out", objects_.back().title());
    objects_.pop_back();
  }
}

void Scene::connect() {
  for (const Node& connection : tree_.root["Connections"].children) {
    // Two letters say whether each end is an object, O, or a property, P, whose name then follows its object's ID.
    const std::string_view ends = connection.text();
    if (ends.size() != 2) continue;
    const bool from_property = ends[0] == 'P';
    const std::size_t second = from_property ? 3 : 2;
    const auto source = by_id_.find(connection.integer(1, -1));
    const auto destination = by_id_.find(connection.integer(second, -1));
    if (source == by_id_.end() || destination == by_id_.end()) continue;
    const std::string_view property = ends[1] == 'P' ? connection.text(second + 1) : std::string_view();
    destination->second->sources.push_back({source->second, property, from_property});
    source->second->destinations.push_back({destination->second, property, from_property});
  }
}

const Object* Scene::find(std::int64_t id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

bool Scene::written_by(std::string_view program) const {
  return tree_.root["FBXHeaderExtension"]["Creator"].text().starts_with(program);
}

void Scene::spend(double bytes, const Object& cause) {
  allowance_ -= bytes;
  if (!(allowance_ >= 0))
    throw Error({.place = cause.title()}, "it would take far more memory than a file of this size can need",
                "if the file is not damaged, export fewer takes, frames or blend shapes to it");
}

void Scene::note(const std::string& message, const std::string& name) { notes_[message].push_back(name); }

void Scene::report(const std::filesystem::path& file, const Monitor& monitor) const {
  for (const auto& [message, names] : notes_) {
    const std::set<std::string> unique(names.begin(), names.end());
    monitor.warn({file}, message + ": " + listed(std::vector(unique.begin(), unique.end()), 4));
  }
}

}  // namespace gambol::detail::fbx
