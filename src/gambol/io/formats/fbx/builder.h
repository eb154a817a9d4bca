#pragma once

// Assembles a new tree: objects with fresh IDs, their connections, and the sections that every reader expects.

#include <deque>
#include <map>

#include "gambol/core/units.h"
#include "gambol/io/formats/fbx/scene.h"

namespace gambol::detail::fbx {

/// An object under construction.
struct NewObject {
  std::int64_t id;
  Node& node;
};

/// What a property's entry says between its name and its values.
struct PropertyType {
  const char* type;
  const char* label;
  const char* flags;  ///< A: can be animated. U: defined by the user.
};

inline constexpr PropertyType kInteger{"int", "Integer", ""};
inline constexpr PropertyType kEnum{"enum", "", ""};
inline constexpr PropertyType kBool{"bool", "", ""};
inline constexpr PropertyType kDouble{"double", "Number", ""};
inline constexpr PropertyType kNumber{"Number", "", "A"};
inline constexpr PropertyType kColour{"Color", "", "A"};
inline constexpr PropertyType kText{"KString", "", ""};
inline constexpr PropertyType kTime{"KTime", "Time", ""};

/// Returns the new entry, which has no values yet.
Node& add_property(Node& owner, std::string_view name, PropertyType type);
void set_property(Node& owner, std::string_view name, PropertyType type, Value value);
void set_triple(Node& owner, std::string_view name, PropertyType type, const Triple& value);

[[nodiscard]] std::int64_t to_ticks(double seconds);

/// The section that says how many objects there are of each kind.
[[nodiscard]] Node definitions_of(std::map<std::string, int> counts);

class Builder {
 public:
  struct Settings {
    double unit = 0.01;  ///< Metres.
    UpAxis up = UpAxis::Y;
    double fps = 30;
  };

  /// Several builders can make the parts of one file if each has its own number, from 1.
  explicit Builder(std::int64_t part = 0) : first_id_(part << 24) {}

  /// `family` is the class that follows an object's name, where it is not its kind.
  NewObject add(std::string_view kind, std::string_view name, std::string_view subkind = {},
                std::string_view family = {});
  void connect(std::int64_t source, std::int64_t destination, std::string_view property = {});
  /// Adds a stack with one layer, and returns the layer's ID.
  std::int64_t add_take(const std::string& name, double start, double end);

  [[nodiscard]] Tree finish(const Settings& settings) &&;
  /// Only the objects, and the connections.
  [[nodiscard]] std::array<std::vector<Node>, 2> finish_part() &&;

 private:
  struct TakeEntry {
    std::string name;
    std::int64_t start;
    std::int64_t end;
  };

  void add_settings(Node& root, const Settings& settings) const;

  std::int64_t first_id_;
  std::deque<Node> objects_;
  Node connections_{.name = "Connections", .braced = true};
  std::vector<TakeEntry> takes_;
};

}  // namespace gambol::detail::fbx
