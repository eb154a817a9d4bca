// Sampling and crowds. Lanes are joints while clips are read, and agents on the way down the hierarchy.
// Highway includes this once per instruction set, so it has no guard.

/// Two neighbouring frames of a clip, and how to mix them.
struct Interval {
  const std::int32_t* from;
  const std::int32_t* to;
  float fraction;
  int terms;
};

HWY_INLINE const std::int32_t* find_frame(const ClipData& clip, double time, float& fraction) {
  if (HWY_UNLIKELY(!(time >= 0 && time <= clip.duration))) time = fold_time(time, 0, clip.duration, clip.beyond, clip.beyond);
  const double place = time * clip.rate;
  const std::int32_t frame = HWY_MIN(static_cast<std::int32_t>(place), clip.last_interval);
  fraction = HWY_MIN(static_cast<float>(place - frame), 0.9999999f);
  return clip.frames + static_cast<std::size_t>(frame) * clip.stride;
}

HWY_INLINE Interval find_interval(const ClipData& clip, double time) {
  float fraction = 0;
  const std::int32_t* from = find_frame(clip, time, fraction);
  return {from, from + clip.stride, fraction, from[clip.stride - 1]};
}

/// The lower half of a word disturbs its upper half by less than a step, and packing allows for that.
HWY_INLINE Quad unpacked(WordVector xy, WordVector zw) {
  return {hn::ConvertTo(kFloats, xy), hn::ConvertTo(kFloats, hn::ShiftLeft<16>(xy)), hn::ConvertTo(kFloats, zw),
          hn::ConvertTo(kFloats, hn::ShiftLeft<16>(zw))};
}

template <bool kSparse>
HWY_INLINE Quad read_key(const ClipData& clip, const std::int32_t* frame, std::size_t joint, std::size_t padded) {
  if constexpr (!kSparse) {
    return unpacked(hn::LoadU(kWords, frame + joint), hn::LoadU(kWords, frame + clip.stored + joint));
  } else {
    const std::int32_t first = clip.ranks[joint];
    const WordVector ranks = hn::LoadU(kWords, clip.ranks + joint);
    const auto is_still = hn::Eq(ranks, hn::LoadU(kWords, clip.ranks + joint + 1));
    const auto lanes = hn::IndicesFromVec(kWords, hn::Sub(ranks, hn::Set(kWords, first)));
    const WordVector xy = hn::TableLookupLanes(hn::LoadU(kWords, frame + first), lanes);
    const WordVector zw = hn::TableLookupLanes(hn::LoadU(kWords, frame + clip.stored + first), lanes);
    return unpacked(hn::IfThenElse(is_still, hn::LoadU(kWords, clip.still + joint), xy),
                    hn::IfThenElse(is_still, hn::LoadU(kWords, clip.still + padded + joint), zw));
  }
}

/// sin(t a) / (t sin a) as a series in cos a - 1: Eberly, "A Fast and Accurate Algorithm for Computing SLERP".
HWY_INLINE Vector slerp_series(float t, Vector cosine_less_one, int terms) {
  static constexpr auto kShares = [] {
    std::array<std::array<float, 2>, kMostSlerpTerms + 1> shares{};
    for (int term = 1; term <= kMostSlerpTerms; ++term)
      shares[term] = {1.0f / static_cast<float>(term * (2 * term + 1)), static_cast<float>(term) / (2 * term + 1)};
    return shares;
  }();
  Vector sum = all(1);
  for (int term = terms; term > 0; --term)
    sum = hn::MulAdd(hn::Mul(cosine_less_one, all(t * t * kShares[term][0] - kShares[term][1])), sum, all(1));
  return sum;
}

/// The rotations of kWidth joints, of no particular length.
template <bool kSparse>
HWY_INLINE Quad read_rotations(const ClipData& clip, const Interval& interval, std::size_t joint, std::size_t padded) {
  const Quad from = read_key<kSparse>(clip, interval.from, joint, padded);
  const Quad to = read_key<kSparse>(clip, interval.to, joint, padded);
  const float t = interval.fraction;
  Vector ratio = all(t / (1 - t));
  if (HWY_UNLIKELY(interval.terms > 0)) {
    const Vector cosine_less_one = hn::MulSub(dot(from, to), all(1 / (kWordUnit * kWordUnit)), all(1));
    ratio = hn::Div(hn::Mul(ratio, slerp_series(t, cosine_less_one, interval.terms)),
                    slerp_series(1 - t, cosine_less_one, interval.terms));
  }
  return times_plus(to, ratio, from);
}

/// Calls `add(slot, difference from rest)` for each translation and scale component that has one.
template <class Add>
HWY_INLINE void read_values(const ClipData& clip, const Interval& interval, const Add& add) {
  const std::size_t first = 2 * clip.stored, moving = clip.moving_values, count = clip.values;
  const ValueSlot* slots = clip.slots;
  for (std::size_t slot = 0; slot < moving; ++slot) {
    const auto from = std::bit_cast<float>(interval.from[first + slot]);
    add(slots[slot], from + (std::bit_cast<float>(interval.to[first + slot]) - from) * interval.fraction);
  }
  for (std::size_t slot = moving; slot < count; ++slot) add(slots[slot], clip.still_values[slot]);
}

template <bool kSparse>
HWY_INLINE void sample_rotations(const ClipData& clip, const Interval& interval, float* HWY_RESTRICT pose) {
  const std::size_t joints = clip.hierarchy->joints, padded = clip.hierarchy->padded;
  for (std::size_t joint = 0; joint < joints; joint += kWidth) {
    const Quad rotation = read_rotations<kSparse>(clip, interval, joint, padded);
    store_rows(times(rotation, over_root(1, dot(rotation, rotation))), pose + joint, padded);
  }
}

void sample_kernel(const ClipData& clip, double time, float* HWY_RESTRICT pose, bool with_scale) {
  const Interval interval = find_interval(clip, time);
  const std::size_t padded = clip.hierarchy->padded;
  const float* HWY_RESTRICT rest = clip.hierarchy->rest;
  float* values = pose + 4 * padded;
  const std::size_t count = (with_scale ? kValueRows : 3) * padded;
  for (std::size_t at = 0; at < count; at += 3 * kWidth) {
    store(load(rest + at), values + at);
    store(load(rest + at + kWidth), values + at + kWidth);
    store(load(rest + at + 2 * kWidth), values + at + 2 * kWidth);
  }
  read_values(clip, interval, [=](ValueSlot slot, float change) { values[slot.offset] = rest[slot.offset] + change; });
  if (clip.ranks != nullptr)
    sample_rotations<true>(clip, interval, pose);
  else
    sample_rotations<false>(clip, interval, pose);
}

/// Adds a clip to an agent's weighted sum of rotations. After the last, the sum goes to the agent's place in the batch.
template <bool kSparse>
HWY_INLINE void add_rotations(const CrowdJob& job, const ClipData& clip, const Interval& interval, float weight,
                              bool first, float* place) {
  const std::size_t joints = job.hierarchy->joints, padded = job.hierarchy->padded;
  float* HWY_RESTRICT sums = job.sums;
  for (std::size_t joint = 0; joint < joints; joint += kWidth) {
    Quad sum = read_rotations<kSparse>(clip, interval, joint, padded);
    const Vector share = over_root(weight, dot(sum, sum));
    if (first) {
      sum = times(sum, share);
    } else {
      const Quad before = load_rows(sums + 4 * joint, kWidth);
      sum = times_plus(sum, signed_as(share, dot(sum, before)), before);
    }
    if (place == nullptr)
      store_rows(sum, sums + 4 * joint, kWidth);
    else
      scatter(sum, [=](std::size_t lane) { return place + (joint + lane) * 4 * kWidth; });
  }
}

HWY_INLINE bool counts(const ClipSample& sample) { return sample.weight > 0 && sample.data() != nullptr; }

HWY_INLINE void blend_agent(const CrowdJob& job, std::size_t agent, std::size_t lane) {
  const ClipSample* samples = job.samples + agent * job.samples_per_agent;
  float total = 0;
  std::size_t last = 0;
  for (std::size_t index = 0; index < job.samples_per_agent; ++index) {
    if (!counts(samples[index])) continue;
    total += samples[index].weight;
    last = index;
  }
  bool first = true;
  for (std::size_t index = 0; index <= last; ++index) {
    if (!counts(samples[index])) continue;
    const ClipData& clip = *samples[index].data();
    const Interval interval = find_interval(clip, samples[index].time);
    const float weight = samples[index].weight / total;
    float* place = index == last ? job.rotations + 4 * place_of_lane(lane) : nullptr;
    if (clip.ranks != nullptr)
      add_rotations<true>(job, clip, interval, weight, first, place);
    else
      add_rotations<false>(job, clip, interval, weight, first, place);
    first = false;
    float* values = job.values + lane;
    std::uint8_t* touched = job.touched;
    read_values(clip, interval, [=](ValueSlot slot, float change) {
      values[slot.offset * kWidth] += weight * change;
      touched[slot.joint] = 1;
    });
  }
}

/// A crowd's frames and matrices outgrow the caches, so they are asked for ahead of use.
HWY_INLINE void prefetch_bytes(const void* start, std::size_t count) {
  for (std::size_t at = 0; at < count; at += 64) hwy::Prefetch(static_cast<const char*>(start) + at);
}

HWY_INLINE void prefetch_frames(const CrowdJob& job, std::size_t agent) {
  for (std::size_t index = 0; index < job.samples_per_agent; ++index) {
    const ClipSample& sample = job.samples[agent * job.samples_per_agent + index];
    if (!counts(sample)) continue;
    float fraction = 0;
    prefetch_bytes(find_frame(*sample.data(), sample.time, fraction), 8 * sample.data()->stride + 60);
  }
}

HWY_INLINE Rows load_matrix(const float* from) {
  return {load_rows(from, kWidth), load_rows(from + 4 * kWidth, kWidth), load_rows(from + 8 * kWidth, kWidth)};
}
HWY_INLINE void store_matrix(const Rows& rows, float* to) {
  store_rows(rows.x, to, kWidth);
  store_rows(rows.y, to + 4 * kWidth, kWidth);
  store_rows(rows.z, to + 8 * kWidth, kWidth);
}

HWY_INLINE Rows load_placements(const CrowdJob& job, std::size_t first, std::size_t count) {
  static constexpr Matrix34 kIdentity;
  float quads[3][4 * kWidth];
  for (std::size_t lane = 0; lane < kWidth; ++lane) {
    const Matrix34& placement = job.placements != nullptr && lane < count ? job.placements[first + lane] : kIdentity;
    for (std::size_t row = 0; row < 3; ++row)
      hwy::CopyBytes<16>(&placement.values[4 * row], &quads[row][4 * place_of_lane(lane)]);
  }
  return {transposed(load_rows(quads[0], kWidth)), transposed(load_rows(quads[1], kWidth)),
          transposed(load_rows(quads[2], kWidth))};
}

/// One translation or scale component of a joint, for every agent of the batch.
HWY_INLINE Vector take_value(const CrowdJob& job, std::size_t offset, bool touched) {
  const Vector rest = all(job.hierarchy->rest[offset]);
  if (!touched) return rest;
  const Vector change = load(job.values + offset * kWidth);
  store(all(0), job.values + offset * kWidth);
  return hn::Add(rest, change);
}

HWY_INLINE Rows local_matrix(const CrowdJob& job, std::size_t joint) {
  const Quad rotation = transposed(load_rows(job.rotations + joint * 4 * kWidth, kWidth));
  const Rows turn = rotation_rows(rotation, hn::Div(all(2), dot(rotation, rotation)));
  const bool touched = job.touched[joint] != 0;
  job.touched[joint] = 0;
  const std::size_t padded = job.hierarchy->padded;
  const Vector x = take_value(job, 3 * padded + joint, touched), y = take_value(job, 4 * padded + joint, touched),
               z = take_value(job, 5 * padded + joint, touched);
  return {{hn::Mul(turn.x.x, x), hn::Mul(turn.x.y, y), hn::Mul(turn.x.z, z), take_value(job, joint, touched)},
          {hn::Mul(turn.y.x, x), hn::Mul(turn.y.y, y), hn::Mul(turn.y.z, z), take_value(job, padded + joint, touched)},
          {hn::Mul(turn.z.x, x), hn::Mul(turn.z.y, y), hn::Mul(turn.z.z, z),
           take_value(job, 2 * padded + joint, touched)}};
}

/// Takes `count` agents from `first` down the hierarchy, and writes their matrices.
HWY_NOINLINE void finish_batch(const CrowdJob& shared_job, std::size_t first, std::size_t count) {
  const CrowdJob job = shared_job;  // A copy, which the compiler knows that no store changes.
  const Hierarchy hierarchy = *job.hierarchy;
  float* targets[kWidth];
  for (std::size_t lane = 0; lane < kWidth; ++lane)
    targets[lane] = lane < count ? job.matrices[(first + lane) * hierarchy.joints].values.data() : job.spare;
  Rows world = load_placements(job, first, count);
  store_matrix(world, job.worlds);
  for (std::size_t joint = 0; joint < hierarchy.joints; ++joint) {
    const std::size_t parent_place = hierarchy.parents[joint] + 1;
    if (parent_place != joint) world = load_matrix(job.worlds + 12 * kWidth * parent_place);
    world = product(world, local_matrix(job, joint));
    if (hierarchy.branches[joint] != 0) store_matrix(world, job.worlds + 12 * kWidth * (joint + 1));
    scatter(world.x, [&](std::size_t lane) { return targets[lane] + 12 * joint; });
    scatter(world.y, [&](std::size_t lane) { return targets[lane] + 12 * joint + 4; });
    scatter(world.z, [&](std::size_t lane) { return targets[lane] + 12 * joint + 8; });
  }
}

void crowd_kernel(const CrowdJob& job) {
  constexpr std::size_t kAgentsAhead = 2;
  const std::size_t joints = job.hierarchy->joints;
  for (std::size_t first = 0; first < job.agents; first += kWidth) {
    const std::size_t count = HWY_MIN(kWidth, job.agents - first);
    for (std::size_t lane = 0; lane < count; ++lane) {
      const std::size_t agent = first + lane;
      if (agent + kAgentsAhead < job.agents) prefetch_frames(job, agent + kAgentsAhead);
      prefetch_bytes(job.matrices + agent * joints, joints * sizeof(Matrix34));
      blend_agent(job, agent, lane);
    }
    finish_batch(job, first, count);
  }
}
