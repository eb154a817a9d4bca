#pragma once

// The three-way merge of fields.

#include "gambol/diff/detail/three_way.h"

namespace gambol::detail {

class FieldMerger {
 public:
  using Sides = std::array<const Field*, 2>;

  /// `present` says which items the result has.
  FieldMerger(ThreeWay& work, std::vector<bool> present) : work_(work), present_(std::move(present)) {}

  /// Conflicts are reported as parts of `place`. `item` is the one whose fields they are, or -1.
  [[nodiscard]] std::optional<Field> merge(const Field* base, Sides sides, int item, const Conflict& place,
                                           const std::string& path = "");
  /// `field` without what links to items that are gone.
  [[nodiscard]] std::optional<Field> pruned(const Field* field) const;

  /// Meshes whose vertices must all come from one side.
  std::map<int, int> mesh_sides;
  /// Numbers that may be indices cannot be taken from theirs.
  bool renumbered = false;

 private:
  Field merge_parts(const Field* base, Sides sides, int item, const Conflict& place, const std::string& path);
  [[nodiscard]] bool is_kept_against(int side, const Field* base) const;
  [[nodiscard]] std::optional<int> forced_side(const Field& field, int item) const;

  ThreeWay& work_;
  std::vector<bool> present_;
};

}  // namespace gambol::detail
