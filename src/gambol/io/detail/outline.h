#pragma once

// A BVH, glTF or FBX document as items with fields, and lanes of keys. Items name each other by links, never by the
// file's own numbers, so two revisions compare whatever order they were exported in. Every field and lane points
// back at what the file stores, so an outline put together from several revisions is written with nothing lost.

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gambol/io/detail/lane.h"
#include "gambol/io/io.h"

namespace gambol::detail {

struct Field {
  enum class Role : std::uint8_t {
    Plain,
    Name,
    Parent,    ///< Links to a joint's parent, or to nothing.
    Axes,      ///< Says what a joint's keys mean.
    Timing,    ///< A clip's rate or span.
    Topology,  ///< A mesh's vertex count and faces.
  };

  std::string name;
  std::string text;                                   ///< What it says, or a digest of that.
  std::shared_ptr<const std::vector<float>> numbers;  ///< What it says in numbers that an exporter may round.
  std::uint64_t bits = 0;                             ///< A digest of just how it is stored.
  std::vector<int> links;                             ///< Items.
  std::vector<Field> parts;

  Role role = Role::Plain;
  bool branch = false;    ///< Its parts merge one by one.
  bool bag = false;       ///< A branch that is the same whether empty or absent.
  bool listed = false;    ///< Told from its neighbours by its first link.
  bool quiet = false;     ///< Bookkeeping, such as a time stamp: never a conflict or a difference.
  bool modelled = false;  ///< A Character holds all of it.
  bool loose = false;     ///< Can be written even if an item that it links to is gone.
  bool doubtful = false;  ///< Holds what may be the file's own numbers for items.
  bool guessed = false;   ///< Holds what is taken for the number of data that nothing else uses.
  int mesh = -1;          ///< The item whose topology it depends on.

  int tag = 0;  ///< The format's own, as are the rest.
  const Document* document = nullptr;
  std::shared_ptr<const void> source;

  [[nodiscard]] const Field* find(std::string_view part) const;
  [[nodiscard]] const Field* find(Role wanted) const;
  /// Calls `visit` with this field and all below it.
  void for_each(const std::function<void(const Field&)>& visit) const;
};

/// Whether two fields, either of which may be null, are stored alike.
[[nodiscard]] bool is_identical(const Field* a, const Field* b);
/// Whether they differ by no more than rounding and bookkeeping.
[[nodiscard]] bool is_equivalent(const Field* a, const Field* b);
/// A name for each of a field's parts that is unique among them. None for null.
[[nodiscard]] std::vector<std::string> part_keys(const Field* field);

/// "extras.author", from "extras" and a part of it.
[[nodiscard]] std::string field_path(const std::string& path, const Field& part);

enum class LaneKind : std::uint8_t { Translation, Rotation, Scale, Weights, Other };

struct Item {
  std::string kind;  ///< "joint", "clip", "material" and so on. Empty in a place that holds no item.
  std::string name;
  std::int64_t id = 0;   ///< The file's own number for it.
  int joint = -1;        ///< In the Character.
  int clip = -1;         ///< Likewise.
  bool spatial = false;  ///< Has lengths in the file's unit.
  Field content;
  std::array<Space, 3> spaces;  ///< Of a joint's translation, rotation and scale.

  [[nodiscard]] bool exists() const { return !kind.empty(); }
  /// `material "Skin"`, for messages.
  [[nodiscard]] std::string title() const;
};

/// What one clip does to one property of one item.
struct Lane {
  int clip = 0;
  int target = 0;
  int via = -1;  ///< The morph target or animation layer that it belongs to.
  std::string property;
  LaneKind kind = LaneKind::Other;
  int holder = -1;        ///< The joint under which it is reported.
  bool relative = false;  ///< Adds to a layer below, so it is not in its joint's space.
  double start = 0;
  double end = 0;
  std::uint64_t digest = 0;    ///< Of its keys.
  std::function<Keys()> read;  ///< Null if its keys can only be copied whole.
  Field details;               ///< All else that it stores.

  std::shared_ptr<const void> source;
  std::shared_ptr<const void> replaces;  ///< The source of the lane whose place in the file it takes.
  std::shared_ptr<const Keys> patch;     ///< Written in place of the source's keys.

  [[nodiscard]] Keys keys() const { return patch ? *patch : read(); }
};

struct SideFile {
  std::filesystem::path name;  ///< From the model's folder.
  std::string bytes;
};

/// Whether a side file's name stays in the model's folder or below it.
[[nodiscard]] bool is_below_folder(const std::filesystem::path& name);
/// Whether it can be put beside `model` without replacing a file that differs.
[[nodiscard]] bool has_room(const std::filesystem::path& model, const SideFile& file);

struct Packed {
  std::string bytes;
  std::vector<SideFile> side_files;
};

struct Destination {
  std::filesystem::path file;
  bool in_place = false;        ///< It is the outline's own file, whose side files may be replaced too.
  bool self_contained = false;  ///< Nothing may be put beside it.
};

struct Outline {
  std::string format;   ///< Its usual extension.
  std::string dialect;  ///< Parts of two files can be mixed only if this is the same.
  bool framed = false;  ///< Every lane has a key on every frame.
  /// The first is the file itself.
  std::vector<Item> items;
  std::vector<Lane> lanes;
  std::vector<SideFile> pictures;  ///< Those that were found beside it.
  bool has_side_data = false;      ///< Its keys or vertices are in another file.

  const Document* document = nullptr;
  std::shared_ptr<const void> source;
  Packed (*pack)(const Outline& outline, const Destination& destination) = nullptr;
};

/// Has no items unless `character` was read from BVH, glTF or FBX. The character must outlive it.
/// `bytes` are the file's; only BVH needs them, and has no items without.
[[nodiscard]] Outline read_outline(const Character& character, std::string_view bytes = {});

/// "glTF", "binary FBX" or "ASCII FBX", by the document that a character keeps; empty for any other.
[[nodiscard]] std::string encoding_of(const Character& character);

/// As `load`, for a file that is already in memory.
[[nodiscard]] Character load_bytes(std::string bytes, const std::filesystem::path& file, const LoadOptions& options,
                                   const Monitor& monitor);

[[nodiscard]] std::uint64_t digest_of(std::string_view bytes, std::uint64_t seed = 0);
template <class T>
[[nodiscard]] std::uint64_t digest_of(const std::vector<T>& values, std::uint64_t seed = 0) {
  return digest_of({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)}, seed);
}

[[nodiscard]] inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// A pointer to part of a document, which owns it.
[[nodiscard]] inline std::shared_ptr<const void> borrowed(const void* part) { return {std::shared_ptr<int>(), part}; }

namespace bvh {
[[nodiscard]] Outline outline_of(const Character& character, std::string_view bytes);
}
namespace gltf {
[[nodiscard]] bool has_document(const Character& character);
[[nodiscard]] Outline outline_of(const Character& character);
}  // namespace gltf
namespace fbx {
[[nodiscard]] Outline outline_of(const Character& character);
}

}  // namespace gambol::detail
