#include <algorithm>
#include <array>

#include "gambol/core/text.h"
#include "gambol/rig/body.h"

namespace gambol {
namespace {

bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower(char letter) { return (letter >= 'a' && letter <= 'z') || (letter & 0x80) != 0; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Splits at punctuation, digits and capitals: "LHipJoint_01" is l, hip, joint, 01.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char letter = name[at], before = at > 0 ? name[at - 1] : ' ',
               after = at + 1 < name.size() ? name[at + 1] : ' ';
    if (!is_upper(letter) && !is_lower(letter) && !is_digit(letter)) continue;
    const bool continues = is_digit(letter)   ? is_digit(before)
                           : is_lower(letter) ? is_lower(before) || is_upper(before)
                                              : is_upper(before) && !is_lower(after);
    if (!continues) words.emplace_back();
    words.back() += lower_case({&letter, 1});
  }
  return words;
}

int side_of(std::string_view word) {
  if (word == "l" || word == "left" || word == "lf" || word == "lt") return kLeft;
  if (word == "r" || word == "right" || word == "rt") return kRight;
  return -1;
}

/// Sides that run into the part, as in "leftfoot" and Acclaim's "rtibia".
void split_joined_side(JointName& name) {
  constexpr auto kParts = std::to_array<std::string_view>(
      {"hip",      "femur", "tibia",  "foot",  "toe",     "clavicle", "humerus", "radius",
       "wrist",    "hand",  "finger", "thumb", "thigh",   "knee",     "shin",    "ankle",
       "shoulder", "elbow", "collar", "arm",   "forearm", "upleg",    "leg",     "eye"});
  for (const std::string_view side : {"left", "right", "l", "r"}) {
    if (!name.part.starts_with(side)) continue;
    const std::string rest = name.part.substr(side.size());
    if (side.size() > 1 || std::ranges::any_of(kParts, [&](auto part) { return rest.starts_with(part); })) {
      name.part = rest;
      name.side = side_of(side);
      return;
    }
  }
}

}  // namespace

JointName parse_joint_name(std::string_view name) {
  constexpr auto kPrefixes =
      std::to_array<std::string_view>({"def", "org", "bip", "mixamorig", "b", "j", "jnt", "bn", "bind", "cc", "base",
                                       "skeleton", "character", "valve", "biped", "bone"});
  constexpr auto kSuffixes = std::to_array<std::string_view>({"jnt", "jt", "bn", "bind", "bone", "def", "skin"});
  if (const auto colon = name.find_last_of(":|/"); colon != std::string_view::npos) name.remove_prefix(colon + 1);
  JointName result;
  for (const std::string& word : words_of(name)) {
    if (is_digit(word[0])) {
      if (!result.part.empty()) result.number += word;
    } else if (result.side < 0 && side_of(word) >= 0) {
      result.side = side_of(word);
    } else if (result.part.empty() ? std::ranges::count(kPrefixes, word) == 0
                                   : std::ranges::count(kSuffixes, word) == 0) {
      result.part += word;
    }
  }
  if (result.side < 0) split_joined_side(result);
  return result;
}

}  // namespace gambol
