// Sampling and crowds. Lanes are joints while clips are read, and agents on the way down the hierarchy.
// Highway includes this once per instruction set, so it has no guard.

/// Two neighbouring frames of a clip, and how to mix them.
struct Interval {
  const std::int32_t* from;
  const std::int32_t* to;
  float fraction;

  [[nodiscard]] int terms() const { return to[-1]; }
};

/// `time` must lie within the clip.
HWY_INLINE Interval find_interval(const ClipData& clip, double time) {
  const double place = time * clip.rate;
  const std::int64_t frame = HWY_MIN(static_cast<std::int64_t>(place), clip.last_interval);
  const std::int32_t* from = clip.frames + frame * clip.stride;
  return {from, from + clip.stride, static_cast<float>(place - static_cast<double>(frame))};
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

/// sin(t a) / (t sin a) for t and 1 - t, as series in cos a - 1: Eberly, "A Fast and Accurate Algorithm for Computing
/// SLERP" (2011). Multiplies the weights of the two keys by them.
HWY_INLINE void bend_to_arc(const Interval& interval, Vector cosine_less_one, Vector& from_weight, Vector& to_weight) {
  static constexpr auto kShares = [] {
    std::array<std::array<float, 2>, kMostSlerpTerms + 1> shares{};
    for (int term = 1; term <= kMostSlerpTerms; ++term)
      shares[term] = {1.0f / static_cast<float>(term * (2 * term + 1)), static_cast<float>(term) / (2 * term + 1)};
    return shares;
  }();
  const Vector ahead = all(interval.fraction), behind = hn::Sub(all(1), ahead);
  const Vector ahead_squared = hn::Mul(ahead, ahead), behind_squared = hn::Mul(behind, behind);
  Vector from_term = from_weight, to_term = to_weight;
  for (int term = 1; term <= interval.terms(); ++term) {
    const Vector times_square = hn::Mul(cosine_less_one, all(kShares[term][0]));
    const Vector less = hn::Mul(cosine_less_one, all(kShares[term][1]));
    from_term = hn::Mul(from_term, hn::MulSub(behind_squared, times_square, less));
    to_term = hn::Mul(to_term, hn::MulSub(ahead_squared, times_square, less));
    from_weight = hn::Add(from_weight, from_term);
    to_weight = hn::Add(to_weight, to_term);
  }
}

/// The rotations of kWidth joints, whose squared lengths are within kMostSag of 1.
template <bool kSparse>
HWY_INLINE Quad read_rotations(const ClipData& clip, const Interval& interval, std::size_t joint, std::size_t padded) {
  const Quad from = read_key<kSparse>(clip, interval.from, joint, padded);
  const Quad to = read_key<kSparse>(clip, interval.to, joint, padded);
  Vector to_weight = all(interval.fraction * (1 / kWordUnit)), from_weight = hn::Sub(all(1 / kWordUnit), to_weight);
  if (HWY_UNLIKELY(interval.terms() > 0))
    bend_to_arc(interval, hn::MulSub(dot(from, to), all(1 / (kWordUnit * kWordUnit)), all(1)), from_weight, to_weight);
  return times_plus(to, to_weight, times(from, from_weight));
}

/// 1 over a length that is so near 1 that three terms of a series do for a square root.
HWY_INLINE Vector over_near_length(const Quad& q) {
  const Vector sag =
      hn::Add(hn::MulAdd(q.x, q.x, hn::MulAdd(q.y, q.y, all(-1))), hn::MulAdd(q.z, q.z, hn::Mul(q.w, q.w)));
  return hn::MulAdd(sag, hn::MulAdd(sag, all(0.375f), all(-0.5f)), all(1));
}

/// Calls `take(slot, value)` for each translation and scale component that moves.
template <class Take>
HWY_INLINE void read_values(const ClipData& clip, const Interval& interval, const Take& take) {
  const std::int32_t *from = interval.from + 2 * clip.stored, *to = interval.to + 2 * clip.stored;
  const ValueSlot* slots = clip.slots;
  for (std::size_t slot = 0, count = clip.moving_values; slot < count; ++slot) {
    const auto first = std::bit_cast<float>(from[slot]);
    take(slots[slot], first + (std::bit_cast<float>(to[slot]) - first) * interval.fraction);
  }
}

template <bool kSparse>
void sample_kernel(const ClipData& clip, double time, float* HWY_RESTRICT pose) {
  const Interval interval = find_interval(clip, time);
  const std::size_t joints = clip.hierarchy->joints, padded = clip.hierarchy->padded;
  float* values = pose + 4 * padded;
  read_values(clip, interval, [=](ValueSlot slot, float value) { values[slot.offset] = value; });
  std::size_t joint = 0;
  do {
    const Quad rotation = read_rotations<kSparse>(clip, interval, joint, padded);
    store_rows(times(rotation, over_near_length(rotation)), pose + 4 * (joint - joint % kLanes) + joint % kLanes,
               kLanes);
    joint += kWidth;
  } while (joint < joints);
}

/// A crowd's frames and matrices outgrow the caches, so they are asked for ahead of use.
HWY_INLINE void prefetch_bytes(const void* start, std::size_t count) {
  for (const char *at = static_cast<const char*>(start), *end = at + count; at < end; at += 128) {
    hwy::Prefetch(at);
    hwy::Prefetch(at + 64);
  }
}

/// The samples of one agent that have any weight. There is at least one.
struct Readings {
  struct Reading {
    const ClipData* clip;
    Interval interval;
    float weight;
  };
  std::size_t count;
  float total;
  Reading each[kMostSamples];
};

HWY_INLINE void find_readings(const CrowdJob& job, std::size_t agent, Readings& readings) {
  std::size_t count = 0;
  float total = 0;
  for (const ClipSample& sample : std::span(job.samples + agent * job.samples_per_agent, job.samples_per_agent)) {
    if (!(sample.weight > 0) || sample.data() == nullptr) continue;
    const ClipData& clip = *sample.data();
    const Interval interval = find_interval(clip, clip.within(sample.time));
    prefetch_bytes(interval.from, 2 * clip.stride * sizeof(std::int32_t));
    readings.each[count++] = {&clip, interval, sample.weight};
    total += sample.weight;
  }
  readings.count = count;
  readings.total = total;
}

HWY_INLINE Quad read_any(const Readings::Reading& reading, std::size_t joint, std::size_t padded) {
  if (reading.clip->ranks == nullptr) return read_rotations<false>(*reading.clip, reading.interval, joint, padded);
  return read_rotations<true>(*reading.clip, reading.interval, joint, padded);
}

/// Writes an agent's weighted sum of rotations, and its differences from the rest values, to its lane of the batch.
HWY_INLINE void blend_agent(const CrowdJob& job, const Readings& readings, std::size_t lane) {
  const std::size_t joints = job.hierarchy->joints, padded = job.hierarchy->padded;
  const float over_total = 1 / readings.total;
  float* place = job.rotations + 4 * place_of_lane(lane);
  for (std::size_t joint = 0; joint < joints; joint += kWidth, place += 4 * kWidth * kWidth) {
    Quad sum = read_any(readings.each[0], joint, padded);
    sum = times(sum, hn::Mul(over_near_length(sum), all(readings.each[0].weight * over_total)));
    for (std::size_t index = 1; index < readings.count; ++index) {
      const Quad next = read_any(readings.each[index], joint, padded);
      const Vector share = hn::Mul(over_near_length(next), all(readings.each[index].weight * over_total));
      sum = times_plus(next, signed_as(share, dot(next, sum)), sum);
    }
    scatter([=](std::size_t of_joint) { return place + of_joint * 4 * kWidth; }, sum);
  }
  const float* rest = job.hierarchy->rest;
  float* values = job.values + lane;
  std::uint32_t* touched = job.touched;
  for (std::size_t index = 0; index < readings.count; ++index) {
    const ClipData& clip = *readings.each[index].clip;
    const float weight = readings.each[index].weight * over_total;
    const auto add = [=](ValueSlot slot, float value) {
      values[slot.offset * kWidth] += weight * (value - rest[slot.offset]);
      touched[slot.joint] = 1;
    };
    read_values(clip, readings.each[index].interval, add);
    for (std::size_t slot = clip.moving_values; slot < clip.values; ++slot)
      add(clip.slots[slot], clip.first_values[slot]);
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

/// Turns each joint's sums into rows by agent, of the length that rotation_rows takes. It is a loop of its own, and
/// short, so that the processor can overlap the square roots.
HWY_INLINE void normalise_batch(const CrowdJob& job) {
  for (std::size_t joint = 0; joint < job.hierarchy->joints; ++joint) {
    float* rows = job.rotations + joint * 4 * kWidth;
    const Quad sum = transposed(load_rows(rows, kWidth));
    store_rows(times(sum, over_root(kRootOfTwo, dot(sum, sum))), rows, kWidth);
  }
}

HWY_INLINE Rows local_matrix(const CrowdJob& job, const Hierarchy& hierarchy, std::size_t joint) {
  const Rows turn = rotation_rows(load_rows(job.rotations + joint * 4 * kWidth, kWidth));
  const std::size_t padded = hierarchy.padded;
  const float* rest = hierarchy.rest + joint;
  if (HWY_LIKELY((job.touched[joint] | (hierarchy.traits[joint] & kScaled)) == 0))
    return {{turn.x.x, turn.x.y, turn.x.z, all(rest[0])},
            {turn.y.x, turn.y.y, turn.y.z, all(rest[padded])},
            {turn.z.x, turn.z.y, turn.z.z, all(rest[2 * padded])}};
  job.touched[joint] = 0;
  Vector values[kValueRows];
  for (std::size_t row = 0; row < kValueRows; ++row) {
    float* changes = job.values + (row * padded + joint) * kWidth;
    values[row] = hn::Add(all(rest[row * padded]), load(changes));
    store(all(0), changes);
  }
  return {{hn::Mul(turn.x.x, values[3]), hn::Mul(turn.x.y, values[4]), hn::Mul(turn.x.z, values[5]), values[0]},
          {hn::Mul(turn.y.x, values[3]), hn::Mul(turn.y.y, values[4]), hn::Mul(turn.y.z, values[5]), values[1]},
          {hn::Mul(turn.z.x, values[3]), hn::Mul(turn.z.y, values[4]), hn::Mul(turn.z.z, values[5]), values[2]}};
}

/// Takes `count` agents from `first` down the hierarchy, and writes their matrices.
HWY_NOINLINE void finish_batch(const CrowdJob& shared_job, std::size_t first, std::size_t count) {
  const CrowdJob job = shared_job;  // A copy, which the compiler knows that no store changes.
  const Hierarchy hierarchy = *job.hierarchy;
  normalise_batch(job);
  float* targets[kWidth];
  for (std::size_t lane = 0; lane < kWidth; ++lane)
    targets[lane] = lane < count ? job.matrices[(first + lane) * hierarchy.joints].values.data() : job.spare;
  Rows world = load_placements(job, first, count);
  store_matrix(world, job.worlds);
  for (std::size_t joint = 0; joint < hierarchy.joints; ++joint) {
    if (joint + 2 < hierarchy.joints) {
#pragma GCC unroll 16
      for (const float* target : targets) hwy::Prefetch(target + 12 * (joint + 2) + 11);
    }
    const std::size_t parent_place = hierarchy.parents[joint] + 1;
    if (parent_place != joint) world = load_matrix(job.worlds + 12 * kWidth * parent_place);
    world = product(world, local_matrix(job, hierarchy, joint));
    if ((hierarchy.traits[joint] & kBranches) != 0) store_matrix(world, job.worlds + 12 * kWidth * (joint + 1));
    scatter([&](std::size_t lane) { return targets[lane] + 12 * joint; }, world.x, world.y, world.z);
  }
}

void crowd_kernel(const CrowdJob& shared_job) {
  const CrowdJob job = shared_job;
  constexpr std::size_t kAhead = 2, kRing = 4;
  const std::size_t joints = job.hierarchy->joints;
  Readings ring[kRing];
  for (std::size_t agent = 0; agent < job.agents + kAhead; ++agent) {
    if (agent < job.agents) find_readings(job, agent, ring[agent % kRing]);
    if (agent < kAhead) continue;
    const std::size_t due = agent - kAhead, lane = due % kWidth;
    prefetch_bytes(job.matrices + due * joints, 2 * sizeof(Matrix34));
    blend_agent(job, ring[due % kRing], lane);
    if (lane + 1 == kWidth || due + 1 == job.agents) finish_batch(job, due - lane, lane + 1);
  }
}
