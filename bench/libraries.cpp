#include "bench/libraries.h"

#include "bench/corpus.h"
#include "gambol/core/files.h"
#include "gambol/edit/glitches.h"
#include "gambol/io/io.h"
#include "gambol/starter/starter.h"

namespace gambol::bench {
namespace {

std::vector<SourceClip> originals() {
  std::vector<SourceClip> sources;
  const auto add = [&](const Character& character) {
    for (const Clip& clip : character.clips) sources.push_back({clip.name, {}, character.skeleton, clip});
  };
  if (!corpus().empty())
    for (const auto& file : find_files(corpus() / "mocap/cmu/16_*.bvh")) add(load(file));
  if (sources.empty()) add(starter_library());
  return sources;
}

SourceClip at_tempo(const SourceClip& source, double tempo) {
  const double start = performance_start(Figure(source.skeleton), source.clip);
  const Frames taken = sample_frames(source.skeleton, source.clip, kLibraryRate / tempo, start, source.clip.end());
  Frames played(taken.joints(), kLibraryRate);
  for (int frame = 0; frame < taken.size(); ++frame) played.push_back(taken[frame]);
  return {source.name, {}, source.skeleton, to_clip(source.skeleton, played, source.name)};
}

}  // namespace

std::vector<SourceClip> source_clips(int frames) {
  std::vector<SourceClip> sources = originals();
  const std::size_t count = sources.size();
  double seconds = 0;
  for (const SourceClip& source : sources) seconds += source.clip.duration();
  for (std::size_t copy = 0; 2 * kLibraryRate * seconds < frames; ++copy) {
    const std::size_t round = copy / count + 1;
    const double tempo = 0.88 + 0.24 * std::fmod(0.618 * static_cast<double>(round), 1);
    sources.push_back(at_tempo(sources[copy % count], tempo));
    seconds += sources.back().clip.duration();
  }
  return sources;
}

}  // namespace gambol::bench
