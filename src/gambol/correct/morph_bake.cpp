#include "gambol/correct/morph_bake.h"

#include <fmt/core.h>

#include "gambol/correct/detail/geometry.h"
#include "gambol/correct/detail/shape_basis.h"
#include "gambol/correct/detail/smooth_normals.h"
#include "gambol/rig/skinning.h"
#include "gambol/tasks/detail/parallel.h"

namespace gambol {
namespace {

/// One frame of one shot.
struct Moment {
  const CorrectedShot* shot;
  std::size_t frame;
};

/// The vertices of one part that are baked.
struct Share {
  int part;
  std::size_t first_place;  ///< In CorrectedShot::vertices.
  std::vector<std::uint32_t> vertices;
};

/// A cache as a still character, and all of its motion as offsets from that.
CorrectedShot as_motion_of_first_frame(const CorrectedShot& corrected) {
  const MeshShot output = corrected.output();
  Character still = scene_at(corrected.input, 0);
  still.clips.push_back({.name = "Corrected", .fps = output.fps});
  const auto character = std::make_shared<const Character>(std::move(still));
  CorrectedShot motion{play_meshes(character, &character->clips[0], output.times)};
  const std::vector<Vec3> first = corrected.input.positions(0);
  motion.vertices.resize(first.size());
  std::iota(motion.vertices.begin(), motion.vertices.end(), 0);
  motion.offsets.resize(output.times.size());
  detail::for_each_in_parallel(output.times.size(), [&](std::size_t frame) {
    motion.offsets[frame] = Arithmetic<std::vector<Vec3>>::subtract(output.positions(frame), first);
  });
  return motion;
}

class Baker {
 public:
  Baker(std::span<const CorrectedShot> shots, const Monitor& monitor)
      : shots_(shots), source_(*shots[0].input.character), baked_(source_), monitor_(monitor) {
    for (const CorrectedShot& shot : shots) {
      if (shot.input.character.get() != &source_ || shot.input.clip == nullptr || shot.vertices != shots[0].vertices)
        throw Error("the shots are not clips of one character, corrected by one set", "bake each by itself");
      for (std::size_t frame = 0; frame < shot.offsets.size(); ++frame) moments_.push_back({&shot, frame});
    }
  }

  MorphBake bake(float tolerance, int most_targets) {
    MorphBake result{.tolerance = tolerance};
    for (const Share& share : shares()) {
      float stretch = 0;
      const std::vector<Eigen::VectorXf> frames = before_skinning(share, stretch);
      if (!(stretch > 0)) continue;
      const auto shapes = detail::find_shape_basis(frames, tolerance / stretch, most_targets, monitor_);
      if (!shapes.empty()) add_targets(share, shapes);
      result.targets += static_cast<int>(shapes.size());
    }
    measure(result);
    result.character = std::move(baked_);
    return result;
  }

 private:
  [[nodiscard]] std::vector<Share> shares() const {
    std::vector<Share> all;
    const std::vector<std::uint32_t>& vertices = shots_[0].vertices;
    std::size_t first = 0, place = 0;
    for (int part = 0; part < std::ssize(source_.parts); ++part) {
      const std::size_t end = first + source_.meshes[source_.parts[part].mesh].positions.size();
      Share share{part, place};
      for (; place < vertices.size() && vertices[place] < end; ++place)
        share.vertices.push_back(vertices[place] - first);
      if (!share.vertices.empty()) all.push_back(std::move(share));
      first = end;
    }
    return all;
  }

  /// A mesh in which each of the share's vertices is there four times: at the origin, and one step along each axis.
  /// Any skinning is affine in the point, so deforming it gives each vertex's matrix.
  [[nodiscard]] Character probe_for(const Share& share, float step) const {
    const Mesh& mesh = source_.meshes[source_.parts[share.part].mesh];
    Mesh probe{.influences_per_vertex = mesh.influences_per_vertex};
    for (const std::uint32_t vertex : share.vertices)
      for (int axis = 0; axis < 4; ++axis) {
        probe.positions.push_back(axis < 3 ? Vec3(step * Vec3::Unit(axis)) : Vec3(Vec3::Zero()));
        std::ranges::copy(mesh.influences_of(vertex), std::back_inserter(probe.influences));
        if (!mesh.dual_quaternion_shares.empty())
          probe.dual_quaternion_shares.push_back(mesh.dual_quaternion_shares[vertex]);
      }
    return {.meshes = {std::move(probe)}, .skins = source_.skins};
  }

  /// Each moment's offsets in the mesh's own space. `stretch` gets the most that skinning lengthens one.
  [[nodiscard]] std::vector<Eigen::VectorXf> before_skinning(const Share& share, float& stretch) const {
    Part part = source_.parts[share.part];
    const float step = 100 * std::max(detail::extent_of(source_.meshes[part.mesh].positions), 1e-6f);
    const Character probe = probe_for(share, step);
    part.mesh = 0;
    std::vector<Eigen::VectorXf> frames(moments_.size());
    std::vector<float> stretches(moments_.size());
    detail::for_each_in_parallel(moments_.size(), [&](std::size_t index) {
      const auto& [shot, frame] = moments_[index];
      frames[index] = Eigen::VectorXf::Zero(3 * std::ssize(share.vertices));
      const auto offsets = std::span(shot->offsets[frame]).subspan(share.first_place, share.vertices.size());
      if (std::ranges::all_of(offsets, [](const Vec3& offset) { return offset.isZero(0); })) return;
      const Pose pose = sample_pose(source_.skeleton, *shot->input.clip, shot->input.times[frame]);
      const std::vector<Vec3> ends = deform(probe, part, world_matrices(source_.skeleton, pose), {});
      for (int place = 0; place < std::ssize(offsets); ++place) {
        Mat3 matrix;
        for (int axis = 0; axis < 3; ++axis) matrix.col(axis) = (ends[4 * place + axis] - ends[4 * place + 3]) / step;
        const float size = matrix.colwise().norm().maxCoeff();
        if (!(size > 0) || !std::isfinite(size)) continue;
        matrix /= size;
        // Damped, since a skin that is twisted half round is flat, and no target can lift it.
        const Mat3 normal = matrix.transpose() * matrix + 1e-5f * Mat3::Identity();
        frames[index].segment<3>(3 * place) = normal.inverse() * (matrix.transpose() * offsets[place]) / size;
        stretches[index] = std::max(stretches[index], size);
      }
    });
    stretch = std::ranges::max(stretches);
    return frames;
  }

  /// Targets belong to a mesh and their weights to its holder, so the part must share neither.
  void set_apart(Part& part) {
    if (std::ranges::count(baked_.parts, part.mesh, &Part::mesh) > 1) {
      baked_.meshes.push_back(Mesh(baked_.meshes[part.mesh]));
      part.mesh = static_cast<int>(baked_.meshes.size()) - 1;
    }
    if (std::ranges::count(baked_.parts, part.joint, &Part::joint) == 1) return;
    std::vector<Joint> joints = baked_.skeleton.joints();
    joints.push_back(
        {.name = fmt::format("{}_corrected{}", joints[part.joint].name, joints.size()), .parent = part.joint});
    for (Clip& clip : baked_.clips) {
      clip.tracks.resize(joints.size());
      clip.tracks.back().weights = clip.tracks[part.joint].weights;
    }
    part.joint = static_cast<int>(joints.size()) - 1;
    baked_.skeleton = Skeleton(std::move(joints));
  }

  static void add_normals(const Mesh& mesh, const detail::SmoothNormals& normals, const std::vector<Vec3>& before,
                          MorphTarget& target) {
    if (mesh.normals.empty()) return;
    std::vector<Vec3> shape = mesh.positions;
    for (std::size_t vertex = 0; vertex < shape.size(); ++vertex) shape[vertex] += target.offsets[vertex];
    const std::vector<Vec3> after = normals.on(shape);
    target.normal_offsets.assign(mesh.normals.values.size(), Vec3::Zero());
    for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
      const std::uint32_t vertex = mesh.corners[corner];
      target.normal_offsets[mesh.normals.indices.empty() ? vertex : mesh.normals.indices[corner]] =
          after[vertex] - before[vertex];
    }
  }

  void add_targets(const Share& share, const std::vector<detail::WeightedShape>& shapes) {
    Part& part = baked_.parts[share.part];
    set_apart(part);
    Mesh& mesh = baked_.meshes[part.mesh];
    const detail::SmoothNormals normals(mesh);
    const std::vector<Vec3> before = normals.on(mesh.positions);
    for (const detail::WeightedShape& shape : shapes) {
      MorphTarget target{.name = fmt::format("correction_{}", mesh.morph_targets.size()),
                         .offsets = std::vector<Vec3>(mesh.positions.size(), Vec3::Zero())};
      for (int place = 0; place < std::ssize(share.vertices); ++place)
        target.offsets[share.vertices[place]] = shape.shape.segment<3>(3 * place);
      add_normals(mesh, normals, before, target);
      mesh.morph_targets.push_back(std::move(target));
    }
    std::size_t moment = 0;
    for (const CorrectedShot& shot : shots_) {
      std::vector<Weights> keys;
      for (const double time : shot.input.times) {
        Weights& key = keys.emplace_back(morph_weights(source_, source_.parts[share.part], shot.input.clip, time));
        for (const detail::WeightedShape& shape : shapes) key.push_back(shape.weights[moment]);
        ++moment;
      }
      Clip& clip = baked_.clips[shot.input.clip - source_.clips.data()];
      clip.tracks.resize(baked_.skeleton.size());
      clip.tracks[part.joint].weights = Curve<Weights>(KeyTimes(shot.input.times), std::move(keys));
    }
  }

  /// Plays the baked character as an engine would.
  void measure(MorphBake& result) const {
    const std::shared_ptr<const Character> played(std::shared_ptr<void>(), &baked_);
    std::vector<float> worst(moments_.size());
    std::vector<double> squares(moments_.size());
    detail::for_each_in_parallel(moments_.size(), monitor_, "Measuring", [&](std::size_t index) {
      const auto& [shot, frame] = moments_[index];
      const Clip& clip = baked_.clips[shot->input.clip - source_.clips.data()];
      const std::vector<Vec3> found = play_meshes(played, &clip, {shot->input.times[frame]}).positions(0);
      const std::vector<Vec3> plain = shot->input.positions(frame);
      for (std::size_t place = 0; place < shot->vertices.size(); ++place) {
        const float gap =
            (found[shot->vertices[place]] - plain[shot->vertices[place]] - shot->offsets[frame][place]).norm();
        worst[index] = std::max(worst[index], gap);
        squares[index] += square(gap);
      }
    });
    result.error = std::ranges::max(worst);
    const auto count = static_cast<double>(std::max<std::size_t>(moments_.size() * shots_[0].vertices.size(), 1));
    result.mean_error = static_cast<float>(std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0) / count));
  }

  std::span<const CorrectedShot> shots_;
  const Character& source_;
  Character baked_;
  const Monitor& monitor_;
  std::vector<Moment> moments_;
};

}  // namespace

MorphBake bake_to_morphs(std::span<const CorrectedShot> shots, const MorphBakeOptions& options,
                         const Monitor& monitor) {
  if (shots.empty() || !shots[0].input.character) throw Error("there is no shot to bake", "correct one first");
  if (options.most_targets < 1) throw Error("no morph target is allowed", "allow 1 or more");
  if (options.tolerance && !(*options.tolerance > 0))
    throw Error("the tolerance is not above 0", "give metres, such as 0.001");
  float longest = 0;
  for (const CorrectedShot& shot : shots) longest = std::max(longest, shot.longest_offset());
  const std::vector<Vec3> first = shots[0].input.positions(0);
  const float usual = longest > 0 ? 0.01f * longest : 1e-4f * detail::extent_of(first);
  const float tolerance = std::max(options.tolerance.value_or(usual), detail::rounding_of(first));
  if (shots.size() > 1 || shots[0].input.clip != nullptr)
    return Baker(shots, monitor).bake(tolerance, options.most_targets);
  const CorrectedShot motion = as_motion_of_first_frame(shots[0]);
  return Baker(std::span(&motion, 1), monitor).bake(tolerance, options.most_targets);
}

}  // namespace gambol
