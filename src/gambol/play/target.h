#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "gambol/play/ground_move.h"
#include "gambol/play/property_mixer.h"

namespace gambol {

/// Anything that can be animated: named nodes, each with named properties of any Animatable type.
/// Several nodes may share a name, and a curve for that name drives them all.
class Target {
 public:
  Target() = default;
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  virtual ~Target() = default;

  /// A variable, which must outlive this. Its present value is its base state.
  template <Animatable T>
  Target& add(const std::string& node, const std::string& property, T& variable) {
    return add<T>(node, property, variable, [&variable](const T& value) { variable = value; });
  }
  /// A property that is set through a function.
  template <Animatable T>
  Target& add(const std::string& node, const std::string& property, const T& base,
              std::type_identity_t<std::function<void(const T&)>> set) {
    return add_mixer(node, property, std::make_unique<mixing::MixerOf<T>>(base, std::move(set)));
  }
  /// Hangs `node` from `parent`, so that a layer's mask reaches it through its ancestors.
  Target& set_parent(const std::string& node, const std::string& parent);

  [[nodiscard]] bool has(std::string_view node, std::string_view property) const;
  /// Throws, naming the nearest node, unless there is one with this name.
  void require_node(std::string_view node) const;
  /// Null for a root.
  [[nodiscard]] const std::string* parent(std::string_view node) const;

  /// Called after every property has been written, with where root motion has brought the target.
  virtual void finish(const GroundMove& /*placement*/) {}

  // For players.

  struct Property {
    std::string node;
    std::string name;
    std::unique_ptr<mixing::Mixer> mixer;
  };
  [[nodiscard]] std::span<const Property> properties() const { return properties_; }
  /// Indices of the properties with these names. If there is none, the error names the nearest.
  [[nodiscard]] std::span<const int> require(std::string_view node, std::string_view property) const;

 private:
  struct Node {
    std::map<std::string, std::vector<int>, std::less<>> properties;
    const std::string* parent = nullptr;
  };

  Target& add_mixer(const std::string& node, const std::string& property, std::unique_ptr<mixing::Mixer> mixer);

  std::map<std::string, Node, std::less<>> nodes_;
  std::vector<Property> properties_;
};

}  // namespace gambol
