#pragma once

#include <span>
#include <string>
#include <vector>

#include "gambol/rig/character.h"

namespace gambol::detail {

/// Whether both were read from glTF, or both from FBX of one encoding.
[[nodiscard]] bool have_like_documents(const Character& a, const Character& b);

/// A line for each difference between two like documents that is not one of joints, rest pose, vertices, skins or
/// their keys. The spans hold, for each of a's joints and clips, its index in b or -1.
[[nodiscard]] std::vector<std::string> unmodelled_differences(const Character& a, const Character& b,
                                                              std::span<const int> joint_in_b,
                                                              std::span<const int> clip_in_b);

}  // namespace gambol::detail
