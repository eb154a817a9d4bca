// PC2, little-endian: "POINTCACHE2\0", version, vertices, start frame, frames per sample, samples; then the positions.
// MDD, big-endian: frames, vertices, the time of each frame in seconds; then the positions.

#include "gambol/io/vertex_cache.h"

#include <fmt/core.h>

#include <fstream>

#include "gambol/core/detail/fence.h"
#include "gambol/core/detail/lfs.h"
#include "gambol/core/files.h"
#include "gambol/io/detail/byte_order.h"

namespace gambol {
namespace {

namespace fs = std::filesystem;
using detail::append_word;
using detail::word_at;

constexpr std::string_view kPc2Mark("POINTCACHE2\0", 12);
constexpr std::size_t kPc2Header = 32;
constexpr std::size_t kMddHeader = 8;
constexpr std::size_t kVertexBytes = 12;
constexpr const char* kExportAgain = "export or copy the cache again";

bool is_pc2(const fs::path& file) { return extension_of(file) == ".pc2"; }

std::string read_bytes(const fs::path& file, std::size_t first, std::size_t count) {
  detail::require_inside_fence(file);
  std::string bytes(count, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.seekg(static_cast<std::streamoff>(first)).read(bytes.data(), static_cast<std::streamsize>(count)))
    throw Error({file}, "cannot be read", "check the file's permissions");
  return bytes;
}

/// As a double, since counts that lie may overflow.
double size_for(double first_byte, double frames, double vertices) {
  return first_byte + frames * vertices * kVertexBytes;
}

void check_counts(const fs::path& file, std::size_t size, double first_byte, int frames, int vertices,
                  const Monitor& monitor) {
  const std::string counts = fmt::format("its header gives {} frames of {} vertices", frames, vertices);
  if (frames < 1 || vertices < 1) throw Error({file}, counts, kExportAgain);
  const double needed = size_for(first_byte, frames, vertices);
  if (needed > static_cast<double>(size))
    throw Error({file}, fmt::format("{}, which take {:.0f} bytes, but it has {}", counts, needed, size), kExportAgain);
  if (needed < static_cast<double>(size))
    monitor.warn({file}, fmt::format("{}; the {:.0f} bytes after them are not read", counts, size - needed));
}

std::string pc2_header(const fs::path& file, std::span<const double> times, double fps, std::size_t vertices) {
  const double step =
      times.size() > 1 ? (times.back() - times.front()) / static_cast<double>(times.size() - 1) : 1 / fps;
  for (std::size_t frame = 0; frame < times.size(); ++frame)
    if (std::abs(times[frame] - times.front() - static_cast<double>(frame) * step) > 0.1 * step)
      throw Error({file}, fmt::format("PC2 holds evenly spaced frames, and the one at {:g} s is not", times[frame]),
                  "write an .mdd, which holds any times");
  const auto in_frames = [&](double seconds) {  // MDD's times are floats, which miss whole frames by a little.
    const double frames = seconds * fps;
    return static_cast<float>(std::abs(frames - std::round(frames)) < 1e-4 ? std::round(frames) : frames);
  };
  std::string bytes(kPc2Mark);
  append_word(bytes, 1);
  append_word(bytes, static_cast<int>(vertices));
  append_word(bytes, in_frames(times.front()));
  append_word(bytes, in_frames(step));
  append_word(bytes, static_cast<int>(times.size()));
  return bytes;
}

std::string mdd_header(std::span<const double> times, std::size_t vertices) {
  std::string bytes;
  append_word(bytes, static_cast<int>(times.size()), true);
  append_word(bytes, static_cast<int>(vertices), true);
  for (const double time : times) append_word(bytes, static_cast<float>(time), true);
  return bytes;
}

void check_rate(double fps) {
  if (!(fps > 0) || !std::isfinite(fps))
    throw Error(fmt::format("the frame rate is {:g}", fps), "give frames a second, such as 24");
}

}  // namespace

bool is_vertex_cache(const fs::path& file) { return is_pc2(file) || extension_of(file) == ".mdd"; }

VertexCache::VertexCache(fs::path file, double fps, const Monitor& monitor) : file_(std::move(file)) {
  check_rate(fps);
  detail::require_inside_fence(file_);
  std::error_code failure;
  const std::size_t size = fs::file_size(file_, failure);
  if (failure) throw Error({file_}, "cannot be opened: " + failure.message(), "check the path and its permissions");
  const std::string head = read_bytes(file_, 0, std::min(size, kPc2Header));
  detail::refuse_lfs_pointer(head, file_);
  const bool pc2 = head.starts_with(kPc2Mark.substr(0, 11));
  if (size < (pc2 ? kPc2Header : kMddHeader)) throw Error({file_}, "it is cut off in its header", kExportAgain);
  if (!pc2 && is_pc2(file_)) throw Error({file_}, "it does not start with POINTCACHE2, so it is not PC2", kExportAgain);
  if (pc2) {
    if (const int version = word_at<int>(head, 12); version != 1)
      throw Error({file_}, fmt::format("it is PC2 of version {}", version), "export version 1");
    const int vertices = word_at<int>(head, 16), frames = word_at<int>(head, 28);
    check_counts(file_, size, kPc2Header, frames, vertices, monitor);
    const double start = word_at<float>(head, 20), step = word_at<float>(head, 24);
    for (int frame = 0; frame < frames; ++frame) times_.push_back((start + frame * step) / fps);
    vertex_count_ = vertices;
    first_byte_ = kPc2Header;
  } else {
    // A few exporters write their machine's own byte order.
    const double swapped_frames = word_at<int>(head, 0);
    big_endian_ =
        size_for(kMddHeader + 4 * swapped_frames, swapped_frames, word_at<int>(head, 4)) != static_cast<double>(size);
    const int frames = word_at<int>(head, 0, big_endian_), vertices = word_at<int>(head, 4, big_endian_);
    check_counts(file_, size, kMddHeader + 4.0 * frames, frames, vertices, monitor);
    const std::string stamps = read_bytes(file_, kMddHeader, std::size_t{4} * frames);
    for (std::size_t at = 0; at < stamps.size(); at += 4) times_.push_back(word_at<float>(stamps, at, big_endian_));
    vertex_count_ = vertices;
    first_byte_ = kMddHeader + stamps.size();
  }
  if (std::ranges::all_of(times_, [](double time) { return std::isfinite(time); }) &&
      std::ranges::adjacent_find(times_, std::greater_equal{}) == times_.end())
    return;
  monitor.warn({file_}, fmt::format("its times do not rise, so it is played at {:g} frames a second", fps));
  for (std::size_t frame = 0; frame < times_.size(); ++frame) times_[frame] = static_cast<double>(frame) / fps;
}

std::vector<Vec3> VertexCache::frame(std::size_t index) const {
  if (index >= times_.size())
    throw Error({file_}, fmt::format("there is no frame {}", index), fmt::format("use 0 to {}", times_.size() - 1));
  const std::size_t frame_bytes = vertex_count_ * kVertexBytes;
  const std::string bytes = read_bytes(file_, first_byte_ + index * frame_bytes, frame_bytes);
  std::vector<Vec3> positions(vertex_count_);
  for (std::size_t vertex = 0; vertex < vertex_count_; ++vertex) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      positions[vertex].data()[axis] = word_at<float>(bytes, vertex * kVertexBytes + 4 * axis, big_endian_);
    if (!positions[vertex].allFinite())
      throw Error({file_, 0, fmt::format("frame {}", index)}, fmt::format("vertex {} is not finite", vertex),
                  "mend the simulation, and export the cache again");
  }
  return positions;
}

void save_vertex_cache(const fs::path& file, std::span<const double> times, double fps,
                       const std::function<std::vector<Vec3>(std::size_t)>& frame, const Monitor& monitor) {
  check_rate(fps);
  if (!is_vertex_cache(file)) throw Error({file}, "this is not the name of a cache", "end it with .pc2 or .mdd");
  if (times.empty()) throw Error({file}, "there is no frame to write", "give at least one");
  const bool pc2 = is_pc2(file);
  AtomicFile output(file);
  std::size_t vertices = 0;
  std::string bytes;
  for (std::size_t index = 0; index < times.size(); ++index) {
    monitor.progress("Writing", static_cast<double>(index) / static_cast<double>(times.size()));
    const std::vector<Vec3> positions = frame(index);
    if (index == 0) {
      vertices = positions.size();
      output.write(pc2 ? pc2_header(file, times, fps, vertices) : mdd_header(times, vertices));
    }
    if (positions.size() != vertices)
      throw Error({file}, fmt::format("frame {} has {} vertices, and the first {}", index, positions.size(), vertices),
                  "give every frame the same mesh");
    bytes.clear();
    for (const Vec3& position : positions)
      for (const float value : position) append_word(bytes, value, !pc2);
    output.write(bytes);
  }
  output.commit();
  monitor.progress("Writing", 1);
}

}  // namespace gambol
