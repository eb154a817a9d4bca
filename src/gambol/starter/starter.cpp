#include "gambol/starter/starter.h"

#include "gambol/starter/detail/figure.h"
#include "gambol/starter/detail/performer.h"
#include "gambol/starter/detail/repertoire.h"
#include "gambol/starter/mannequin.h"

namespace gambol {
namespace {

Clip clip_of(const detail::Piece& piece, const Skeleton& skeleton) {
  Frames frames = detail::perform(piece.score, skeleton);
  std::vector<Label> labels = piece.score.labels();
  if (piece.backwards) {
    const int last = frames.size() - 1;
    const Vec3 origin(0, 0, frames[last][detail::kHips].translation.z());
    for (int frame = 0; frame <= last; ++frame) frames[frame][detail::kHips].translation -= origin;
    for (int frame = 0; frame < last - frame; ++frame) std::ranges::swap_ranges(frames[frame], frames[last - frame]);
    const double end = last / frames.fps();
    for (Label& label : labels) label = {label.name, end - label.to, end - label.from};
  }
  Clip clip = to_clip(skeleton, frames, piece.name);
  clip.labels = std::move(labels);
  return clip;
}

}  // namespace

Character starter_library() {
  Character character = make_mannequin(detail::figure_skeleton());
  for (const detail::Piece& piece : detail::repertoire()) character.clips.push_back(clip_of(piece, character.skeleton));
  return character;
}

}  // namespace gambol
