#include "gambol/play/target.h"

#include "gambol/play/detail/unknown_name.h"

namespace gambol {
namespace {

std::vector<std::string> keys_of(const auto& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

}  // namespace

template class mixing::MixerOf<float>;
template class mixing::MixerOf<Vec3>;
template class mixing::MixerOf<Quat>;
template class mixing::MixerOf<Weights>;

Target& Target::add_mixer(const std::string& node, const std::string& property, std::unique_ptr<mixing::Mixer> mixer) {
  nodes_[node].properties[property].push_back(static_cast<int>(properties_.size()));
  properties_.push_back({node, property, std::move(mixer)});
  return *this;
}

Target& Target::set_parent(const std::string& node, const std::string& parent) {
  for (const std::string* above = &parent; above != nullptr; above = this->parent(*above))
    if (*above == node)
      throw Error(fmt::format("node \"{}\" would hang from itself through \"{}\"", node, parent),
                  "give it a parent that is not below it");
  nodes_[node].parent = &nodes_.try_emplace(parent).first->first;
  return *this;
}

const std::string* Target::parent(std::string_view node) const {
  const auto found = nodes_.find(node);
  return found == nodes_.end() ? nullptr : found->second.parent;
}

bool Target::has(std::string_view node, std::string_view property) const {
  const auto found = nodes_.find(node);
  return found != nodes_.end() && found->second.properties.contains(property);
}

void Target::require_node(std::string_view node) const {
  if (!nodes_.contains(node)) throw detail::unknown_name("node", node, keys_of(nodes_));
}

std::span<const int> Target::require(std::string_view node, std::string_view property) const {
  require_node(node);
  const auto& properties = nodes_.find(node)->second.properties;
  if (const auto found = properties.find(property); found != properties.end()) return found->second;
  throw Error(fmt::format("node \"{}\" has no property \"{}\"", node, property),
              properties.empty() ? "add the property to the target" : "it has " + listed(keys_of(properties)));
}

}  // namespace gambol
