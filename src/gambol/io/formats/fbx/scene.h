#pragma once

// An index over a tree: its objects, their properties and the connections between them.

#include <array>
#include <deque>
#include <filesystem>
#include <map>
#include <unordered_map>

#include "gambol/core/monitor.h"
#include "gambol/io/formats/fbx/tree.h"

namespace gambol::detail::fbx {

using Triple = std::array<double, 3>;

inline constexpr double kTicksPerSecond = 46186158000;
/// Frames per second for each TimeMode. 0 leaves it to CustomFrameRate.
inline constexpr std::array<double, 19> kFrameRates = {30,         120,        100,        60, 50,   48,         30, 30,
                                                       30 / 1.001, 30 / 1.001, 25,         24, 1000, 24 / 1.001, 0,  96,
                                                       72,         60 / 1.001, 120 / 1.001};

struct Object;

struct Link {
  const Object* other;
  std::string_view property;  ///< Of the destination; empty for the object as a whole.
  bool from_property = false;
};

struct Object {
  const Node* node = nullptr;
  const Node* defaults = nullptr;  ///< The file's template for objects of this kind.
  std::int64_t id = 0;
  std::string name;
  std::string_view kind;     ///< "Model", "Geometry", "Deformer" and so on.
  std::string_view subkind;  ///< "LimbNode", "Shape", "Cluster" and so on.
  std::vector<Link> sources;
  std::vector<Link> destinations;

  [[nodiscard]] const Node& operator[](std::string_view child) const { return (*node)[child]; }
  /// Its own entry for a property, else the template's, else an empty node. Values start at `kFirstValue`.
  [[nodiscard]] const Node& property(std::string_view key) const;
  [[nodiscard]] const Node& own_property(std::string_view key) const;
  [[nodiscard]] double number(std::string_view key, double otherwise) const;
  [[nodiscard]] std::int64_t integer(std::string_view key, std::int64_t otherwise) const;
  [[nodiscard]] Triple triple(std::string_view key, Triple otherwise = {}) const;

  /// What is connected to it, in the file's order. An empty subkind matches all.
  [[nodiscard]] std::vector<const Object*> members(std::string_view of_kind, std::string_view of_subkind = {}) const;
  /// `Model "Hips"`, for messages.
  [[nodiscard]] std::string title() const;

  static constexpr std::size_t kFirstValue = 4;
};

/// The file's text as UTF-8 with no control characters.
[[nodiscard]] std::string clean_text(std::string_view text);

class Scene {
 public:
  /// `tree` must outlive the scene. `file_size` bounds what the file may make a reader allocate.
  Scene(const Tree& tree, std::size_t file_size);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  [[nodiscard]] const Tree& tree() const { return tree_; }
  [[nodiscard]] const std::deque<Object>& objects() const { return objects_; }
  /// What top-level models are connected to.
  [[nodiscard]] const Object& root() const { return root_; }
  [[nodiscard]] const Object& settings() const { return settings_; }
  [[nodiscard]] const Object* find(std::int64_t id) const;
  [[nodiscard]] double seconds(std::int64_t ticks) const { return static_cast<double>(ticks) / ticks_per_second_; }
  [[nodiscard]] double fps() const { return fps_; }
  [[nodiscard]] bool written_by(std::string_view program) const;

  /// Call before allocating more than the file stores, as sparse or shared data needs. Throws past all reason.
  void spend(double bytes, const Object& cause);
  /// Notes something that was not understood. Notes with one message become one warning that lists the names.
  void note(const std::string& message, const std::string& name);
  void report(const std::filesystem::path& file, const Monitor& monitor) const;

 private:
  void index_objects();
  void connect();

  const Tree& tree_;
  Object root_;
  Object settings_;
  std::deque<Object> objects_;
  std::unordered_map<std::int64_t, Object*> by_id_;
  double ticks_per_second_ = kTicksPerSecond;
  double fps_ = 30;
  double allowance_;
  std::map<std::string, std::vector<std::string>> notes_;
};

}  // namespace gambol::detail::fbx
