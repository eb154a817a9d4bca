#include "gambol/starter/starter.h"

#include "gambol/starter/detail/figure.h"
#include "gambol/starter/detail/performer.h"
#include "gambol/starter/detail/repertoire.h"
#include "gambol/starter/mannequin.h"

namespace gambol {

Character starter_library() {
  Character character = make_mannequin(detail::figure_skeleton());
  for (const auto& [name, score] : detail::repertoire())
    character.clips.push_back(to_clip(character.skeleton, detail::perform(score, character.skeleton), name));
  return character;
}

}  // namespace gambol
