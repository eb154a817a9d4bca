#include "gambol/play/detail/packing.h"

#include <bit>
#include <numeric>

namespace gambol::kernels {
namespace {

constexpr float kStep = 1 / 32767.0f;

float value_of(const Transform& transform, std::size_t row) {
  return row < 3 ? transform.translation[static_cast<int>(row)] : transform.scale[static_cast<int>(row) - 3];
}

/// Two components in a word. The upper is chosen so that the whole word, read as a number, is nearest to it.
std::int32_t to_word(float upper, float lower) {
  const auto low = static_cast<std::uint16_t>(std::lround(lower / kStep));
  const auto high = static_cast<std::uint32_t>(std::lround(upper / kStep - low / 65536.0f));
  return static_cast<std::int32_t>(high << 16 | low);
}

void write_rotation(const Quat& rotation, std::int32_t* words, std::size_t row_length) {
  words[0] = to_word(rotation.x(), rotation.y());
  words[row_length] = to_word(rotation.z(), rotation.w());
}

/// What the kernels will read of a rotation.
Quat as_rounded(const Quat& rotation) {
  std::array<std::int32_t, 2> words{};
  write_rotation(rotation, words.data(), 1);
  const auto upper = [](std::int32_t word) { return static_cast<float>(word) / 65536; };
  const auto lower = [](std::int32_t word) { return static_cast<float>(static_cast<std::int16_t>(word)); };
  return Quat(lower(words[1]), upper(words[0]), lower(words[0]), upper(words[1])).normalized();
}

/// Lets each stored joint make up for the rounding of those above it, which would otherwise add up along a limb.
void offset_rounding(const Skeleton& skeleton, const std::vector<int>& stored, Frames& frames) {
  const Pose first(frames[0].begin(), frames[0].end());
  std::vector<Quat> shortfalls(first.size());  // From a joint's rounded rotation in the world to its true one.
  for (int frame = 0; frame < frames.size(); ++frame) {
    for (int joint = 0; joint < frames.joints(); ++joint) {
      Quat& rotation = frames[frame][joint].rotation;
      const int parent = skeleton.parent(joint);
      const Quat wanted = parent < 0 ? rotation : (shortfalls[parent] * rotation).normalized();
      const bool is_stored = std::ranges::binary_search(stored, joint);
      if (is_stored) rotation = wanted;
      shortfalls[joint] = as_rounded(is_stored ? wanted : first[joint].rotation).conjugate() * wanted;
    }
  }
}

void align_signs(Frames& frames) {
  for (int frame = 1; frame < frames.size(); ++frame)
    for (int joint = 0; joint < frames.joints(); ++joint)
      if (Quat& rotation = frames[frame][joint].rotation; rotation.dot(frames[frame - 1][joint].rotation) < 0)
        rotation.coeffs() *= -1;
}

/// How far a turn of one radian, or a doubling, of each joint moves what hangs from it. A last bone moves skin.
std::vector<float> find_levers(const Skeleton& skeleton, const Pose& world) {
  std::vector<float> levers(world.size(), 0.1f);
  for (int joint = skeleton.size() - 1; joint >= 0; --joint)
    if (const int parent = skeleton.parent(joint); parent >= 0)
      levers[parent] =
          std::max(levers[parent], levers[joint] + (world[joint].translation - world[parent].translation).norm());
  return levers;
}

/// How many terms of the kernel's series keep the way between two rotations within `allowed` radians of slerp.
int slerp_terms(const Quat& from, const Quat& to, float allowed) {
  constexpr double kWorst = 0.21;  // The fraction at which a straight line strays farthest from the arc.
  const double cosine = std::min(from.dot(to), 1.0f), angle = std::acos(cosine), sine = std::sin(angle);
  double ahead = kWorst, behind = 1 - kWorst, ahead_term = ahead, behind_term = behind;
  for (int terms = 1; terms <= kMostSlerpTerms; ++terms) {
    const double astray = 2 * std::abs(std::atan2(ahead * sine, behind + ahead * cosine) - kWorst * angle);
    // Halfway, the sag is at most half as much again.
    const double sag = 1.6 * (1 - square(ahead * sine) - square(behind + ahead * cosine));
    if (astray <= allowed && sag <= kMostSag) return terms - 1;
    const double factor = (cosine - 1) / (terms * (2 * terms + 1));
    ahead += ahead_term *= factor * (square(kWorst) - square(terms));
    behind += behind_term *= factor * (square(1 - kWorst) - square(terms));
  }
  return kMostSlerpTerms;
}

/// The joints whose rotation is kept on every frame.
std::vector<int> find_stored_joints(const Frames& frames) {
  std::vector<int> stored;
  for (int joint = 0; joint < frames.joints(); ++joint) {
    const Vec4 first = frames[0][joint].rotation.coeffs();
    bool moves = false;
    for (int frame = 1; frame < frames.size() && !moves; ++frame)
      moves = (frames[frame][joint].rotation.coeffs() - first).cwiseAbs().maxCoeff() > kStep / 4;
    if (moves) stored.push_back(joint);
  }
  return stored;
}

/// Lists the translation and scale components that move, then those that stand away from rest.
void find_slots(const Frames& frames, const Pose& world, ClipStore& store) {
  const SkeletonStore& skeleton = *store.skeleton;
  const std::size_t padded = skeleton.hierarchy.padded;
  std::vector<ValueSlot> still;
  for (int joint = 0; joint < frames.joints(); ++joint) {
    const int parent = skeleton.parents[joint];
    const float enlarged = parent < 0 ? 1 : std::max(world[parent].scale.cwiseAbs().maxCoeff(), 1e-6f);
    for (std::size_t row = 0; row < kValueRows; ++row) {
      // Exporters key every channel, and leave rounding noise on those that stand still.
      const float noise = row < 3 ? 2e-6f / enlarged : 4e-6f * std::abs(value_of(frames[0][joint], row));
      const float first = value_of(frames[0][joint], row);
      bool moves = false;
      for (int frame = 1; frame < frames.size() && !moves; ++frame)
        moves = std::abs(value_of(frames[frame][joint], row) - first) > noise;
      const ValueSlot slot{static_cast<std::uint32_t>(joint), static_cast<std::uint32_t>(row * padded + joint)};
      if (!moves && std::abs(first - skeleton.hierarchy.rest[slot.offset]) <= noise) continue;
      (moves ? store.slots : still).push_back(slot);
    }
  }
  store.data.moving_values = store.slots.size();
  store.slots.insert(store.slots.end(), still.begin(), still.end());
  store.data.values = store.slots.size();
}

float slot_value(const Hierarchy& hierarchy, std::span<const Transform> pose, ValueSlot slot) {
  return value_of(pose[slot.joint], slot.offset / hierarchy.padded);
}

/// Whether to store every joint's rotation on every frame. That is a third faster to read, so it is done where few
/// stand still and the clip stays within a third of its rotations and translations as floats.
bool suits_dense(const Frames& frames, std::size_t turning, const ClipStore& store) {
  constexpr std::size_t kFixedBytes = 512;
  const std::size_t joints = frames.joints(), words = 2 * joints + store.data.moving_values + 1;
  const std::size_t bytes = words * sizeof(std::int32_t) * frames.size() + kFixedBytes;
  return 4 * turning >= 3 * joints && 3 * bytes <= joints * frames.size() * (sizeof(Quat) + sizeof(Vec3));
}

/// Keeps once the rotations that no frame stores, and tells the kernel which those are.
void keep_still_rotations(std::span<const Transform> pose, const std::vector<int>& stored, ClipStore& store) {
  const std::size_t padded = store.skeleton->hierarchy.padded;
  store.still.resize(2 * padded);
  store.ranks.reserve(padded + 1);
  for (std::size_t joint = 0; joint <= padded; ++joint) {
    store.ranks.push_back(std::ranges::lower_bound(stored, static_cast<int>(joint)) - stored.begin());
    if (joint < pose.size()) write_rotation(pose[joint].rotation, &store.still[joint], padded);
  }
  store.data.ranks = store.ranks.data();
  store.data.still = store.still.data();
}

}  // namespace

std::shared_ptr<const SkeletonStore> pack_skeleton(const Skeleton& skeleton, const Table& table) {
  const auto store = std::make_shared<SkeletonStore>();
  const std::size_t joints = skeleton.size(), padded = (joints + kLanes - 1) / kLanes * kLanes;
  store->table = &table;
  store->skeleton = skeleton;
  store->traits.resize(joints);
  store->rest = zeroed_lines(kValueRows * padded);
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const int parent = skeleton.parent(joint);
    store->parents.push_back(parent);
    if (parent >= 0 && parent != joint - 1) store->traits[parent] |= kBranches;
    if (skeleton[joint].rest.scale != Vec3::Ones()) store->traits[joint] |= kScaled;
    for (std::size_t row = 0; row < kValueRows; ++row)
      floats_of(store->rest)[row * padded + joint] = value_of(skeleton[joint].rest, row);
  }
  store->hierarchy = {joints, padded, store->parents.data(), store->traits.data(), floats_of(store->rest)};
  return store;
}

std::shared_ptr<const ClipStore> pack_frames(std::shared_ptr<const SkeletonStore> skeleton, Frames frames,
                                             double duration, const PackOptions& options) {
  const auto store = std::make_shared<ClipStore>();
  store->skeleton = std::move(skeleton);
  const Hierarchy& hierarchy = store->skeleton->hierarchy;
  align_signs(frames);
  const Pose world = to_world(store->skeleton->skeleton, frames[0]);
  const std::vector<float> levers = find_levers(store->skeleton->skeleton, world);
  std::vector<int> stored = find_stored_joints(frames);
  find_slots(frames, world, *store);
  for (const ValueSlot slot : store->slots) store->first_values.push_back(slot_value(hierarchy, frames[0], slot));
  if (suits_dense(frames, stored.size(), *store)) {
    stored.resize(hierarchy.joints);
    std::iota(stored.begin(), stored.end(), 0);
  }
  if (stored.size() < hierarchy.joints) keep_still_rotations(frames[0], stored, *store);
  offset_rounding(store->skeleton->skeleton, stored, frames);

  ClipData& data = store->data;
  data.stored = stored.size();
  data.stride = 2 * data.stored + data.moving_values + 1;
  store->frames.resize(data.stride * frames.size() + kLanes);  // The last vector may be read past its joints.
  for (int frame = 0; frame < frames.size(); ++frame) {
    std::int32_t* words = &store->frames[data.stride * frame];
    const auto pose = frames[frame], next = frames[std::min(frame + 1, frames.size() - 1)];
    std::int32_t& terms = words[data.stride - 1];
    for (std::size_t rank = 0; rank < stored.size(); ++rank) {
      const int joint = stored[rank];
      write_rotation(pose[joint].rotation, words + rank, data.stored);
      const float allowed = options.tolerance / 4 / levers[joint];
      terms = std::max(terms, slerp_terms(pose[joint].rotation, next[joint].rotation, allowed));
    }
    for (std::size_t slot = 0; slot < data.moving_values; ++slot)
      words[2 * data.stored + slot] = std::bit_cast<std::int32_t>(slot_value(hierarchy, pose, store->slots[slot]));
  }
  data.hierarchy = &hierarchy;
  data.frames = store->frames.data();
  data.last_interval = frames.size() - 2;
  data.duration = duration;
  data.rate = duration > 0 ? (frames.size() - 1) / duration : 0;
  data.beyond = options.beyond;
  data.slots = store->slots.data();
  data.first_values = store->first_values.data();
  data.sample = data.ranks == nullptr ? store->skeleton->table->sample_dense : store->skeleton->table->sample_sparse;
  return store;
}

}  // namespace gambol::kernels
