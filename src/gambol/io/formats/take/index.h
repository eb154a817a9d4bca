#pragma once

#include <string>
#include <vector>

#include "gambol/play/take.h"

namespace gambol::detail::take {

inline constexpr std::string_view kMagic = "\x89TAKE\r\n\x1A";

/// Without its clips.
[[nodiscard]] std::string encode_character(const Character& character);
[[nodiscard]] Character decode_character(std::string_view bytes);

/// What a take holds, with each thing listed once however many copies there are of it, in order of first use.
/// Whatever is written from this is the same for a take that was solved whole, gathered or read back.
struct Index {
  struct Figure {
    const Character* character;
    std::string bytes;
  };
  /// Takes may hold different frames of one reel.
  struct Clip {
    const Reel* reel;
    std::vector<const Transform*> frames;  ///< Null for those that no motion needs.
  };
  struct Part {
    const Role* role;
    std::size_t character;
    std::vector<Clip> reels;
  };
  struct Move {
    const Motion* motion;
    std::size_t role;
    std::vector<std::uint32_t> reels;  ///< For each piece, among its role's.
  };

  explicit Index(const Take& take);

  [[nodiscard]] const Part& role_of(std::size_t agent) const { return roles[motions[motion_of[agent]].role]; }

  std::vector<Figure> characters;
  std::vector<Part> roles;
  std::vector<Move> motions;
  std::vector<std::uint32_t> motion_of;  ///< By agent.
};

}  // namespace gambol::detail::take
