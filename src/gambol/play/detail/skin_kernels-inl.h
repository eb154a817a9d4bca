// Skinning. Lanes are vertices that share joints, so each matrix entry is one broadcast and nothing is gathered.
// Highway includes this once per instruction set, so it has no guard.

void palette_kernel(const Matrix34* world, const int* joints, const Matrix34* binds, std::size_t count,
                    Matrix34* palette) {
  const hn::CappedTag<float, 4> row_tag;
  static constexpr float kLastRow[4] = {0, 0, 0, 1};
  for (std::size_t slot = 0; slot < count; ++slot) {
    const float* left = world[joints[slot]].values.data();
    const float* right = binds[slot].values.data();
    for (std::size_t column = 0; column < 4; column += hn::MaxLanes(row_tag)) {
      for (std::size_t row = 0; row < 12; row += 4) {
        auto sum = hn::Mul(hn::Set(row_tag, left[row + 3]), hn::LoadU(row_tag, kLastRow + column));
        sum = hn::MulAdd(hn::Set(row_tag, left[row]), hn::LoadU(row_tag, right + column), sum);
        sum = hn::MulAdd(hn::Set(row_tag, left[row + 1]), hn::LoadU(row_tag, right + 4 + column), sum);
        sum = hn::MulAdd(hn::Set(row_tag, left[row + 2]), hn::LoadU(row_tag, right + 8 + column), sum);
        hn::StoreU(sum, row_tag, &palette[slot].values[row + column]);
      }
    }
  }
}

/// The influences of kWidth vertices. There is at least one.
struct Influences {
  const std::uint32_t* slots;
  const float* weights;  ///< kLanes apart.
  std::size_t count;
};

HWY_INLINE Rows blend_linear(const Matrix34* palette, const Influences& influences) {
  const float* matrix = palette[influences.slots[0]].values.data();
  Vector weight = load(influences.weights);
  Rows sum{times(all_quad(matrix), weight), times(all_quad(matrix + 4), weight), times(all_quad(matrix + 8), weight)};
  for (std::size_t index = 1; index < influences.count; ++index) {
    matrix = palette[influences.slots[index]].values.data();
    weight = load(influences.weights + index * kLanes);
    sum = {times_plus(all_quad(matrix), weight, sum.x), times_plus(all_quad(matrix + 4), weight, sum.y),
           times_plus(all_quad(matrix + 8), weight, sum.z)};
  }
  return sum;
}

/// The rotation of each vertex's heaviest joint, which the others take their signs from.
HWY_INLINE Quad heaviest_rotation(const DualJoint* duals, const Influences& influences) {
  Quad pivot = zero_quad();
  Vector most = all(0);
  for (std::size_t index = 0; index < influences.count; ++index) {
    const Vector weight = load(influences.weights + index * kLanes);
    const Quad real = all_quad(duals[influences.slots[index]].real);
    const auto heavier = hn::Gt(weight, most);
    pivot = {hn::IfThenElse(heavier, real.x, pivot.x), hn::IfThenElse(heavier, real.y, pivot.y),
             hn::IfThenElse(heavier, real.z, pivot.z), hn::IfThenElse(heavier, real.w, pivot.w)};
    most = hn::Max(most, weight);
  }
  return pivot;
}

HWY_INLINE Quad add_stretch_row(const float* three, Vector weight, const Quad& sum) {
  return {hn::MulAdd(all(three[0]), weight, sum.x), hn::MulAdd(all(three[1]), weight, sum.y),
          hn::MulAdd(all(three[2]), weight, sum.z), sum.w};
}

HWY_INLINE Rows blend_dual(const DualJoint* duals, const Influences& influences) {
  const Quad pivot = heaviest_rotation(duals, influences);
  Quad real = zero_quad(), dual = zero_quad();
  Rows stretch{zero_quad(), zero_quad(), zero_quad()};
  for (std::size_t index = 0; index < influences.count; ++index) {
    const DualJoint& joint = duals[influences.slots[index]];
    const Vector weight = load(influences.weights + index * kLanes);
    const Vector aligned = signed_as(weight, dot(all_quad(joint.real), pivot));
    real = times_plus(all_quad(joint.real), aligned, real);
    dual = times_plus(all_quad(joint.dual), aligned, dual);
    stretch = {add_stretch_row(joint.stretch, weight, stretch.x), add_stretch_row(joint.stretch + 3, weight, stretch.y),
               add_stretch_row(joint.stretch + 6, weight, stretch.z)};
  }
  const Vector to_length = over_root(kRootOfTwo, dot(real, real));
  real = times(real, to_length);
  Rows rigid = rotation_rows(real);
  // The vector part of dual times the conjugate of real.
  rigid.x.w = hn::Mul(to_length, dot(dual, {real.w, hn::Neg(real.z), real.y, hn::Neg(real.x)}));
  rigid.y.w = hn::Mul(to_length, dot(dual, {real.z, real.w, hn::Neg(real.x), hn::Neg(real.y)}));
  rigid.z.w = hn::Mul(to_length, dot(dual, {hn::Neg(real.y), real.x, real.w, hn::Neg(real.z)}));
  return product(rigid, stretch);
}

HWY_INLINE Rows mixed(const Rows& from, const Rows& to, Vector share) {
  const Vector rest = hn::Sub(all(1), share);
  return {times_plus(to.x, share, times(from.x, rest)), times_plus(to.y, share, times(from.y, rest)),
          times_plus(to.z, share, times(from.z, rest))};
}

struct Triple {
  Vector x, y, z;
};

HWY_INLINE Triple load_triple(const float* from) { return {load(from), load(from + kLanes), load(from + 2 * kLanes)}; }
HWY_INLINE Triple add_offsets(const float* from, Vector weight, const Triple& sum) {
  const Triple offset = load_triple(from);
  return {hn::MulAdd(offset.x, weight, sum.x), hn::MulAdd(offset.y, weight, sum.y),
          hn::MulAdd(offset.z, weight, sum.z)};
}

HWY_INLINE void write_vertices(const Rows& m, const Triple& p, const Triple& n, const std::uint32_t* vertices,
                               float* output) {
  const Quad normal{dot3(m.x, n.x, n.y, n.z), dot3(m.y, n.x, n.y, n.z), dot3(m.z, n.x, n.y, n.z), all(0)};
  const Quad unit = times(normal, over_root(1, dot3(normal, normal.x, normal.y, normal.z, all(1e-30f))));
  const Vector z = dot3(m.z, p.x, p.y, p.z, m.z.w);
  // Six floats go out as two fours that overlap.
  scatter<2>([=](std::size_t lane) { return output + std::size_t{6} * vertices[lane]; },
             Quad{dot3(m.x, p.x, p.y, p.z, m.x.w), dot3(m.y, p.x, p.y, p.z, m.y.w), z, unit.x},
             Quad{z, unit.x, unit.y, unit.z});
}

template <bool kDual>
HWY_NOINLINE void skin_batches(const SkinJob& shared_job) {
  const SkinJob job = shared_job;  // A copy, which the compiler knows that no store changes.
  BatchEnds starts{0, 0};
  for (std::size_t index = 0; index < job.batch_count; ++index) {
    const VertexBatch& batch = job.batches[index];
    const BatchEnds ends = job.ends[index];
    for (std::size_t lane = 0; lane < kLanes; lane += kWidth) {
      const Influences influences{job.slots + starts.influences, job.weights + starts.influences * kLanes + lane,
                                  ends.influences - starts.influences};
      Rows matrix = kDual ? blend_dual(job.duals, influences) : blend_linear(job.palette, influences);
      if (kDual && job.dual_shares != nullptr)
        matrix = mixed(blend_linear(job.palette, influences), matrix, load(job.dual_shares + index * kLanes + lane));
      Triple position = load_triple(batch.rows[0] + lane), normal = load_triple(batch.rows[3] + lane);
      for (std::size_t morph = starts.morphs; morph < ends.morphs; ++morph) {
        const float weight = job.morph_weights[job.morph_targets[morph]];
        if (weight == 0) continue;
        const float* offsets = job.morph_offsets + morph * 6 * kLanes + lane;
        position = add_offsets(offsets, all(weight), position);
        normal = add_offsets(offsets + 3 * kLanes, all(weight), normal);
      }
      write_vertices(matrix, position, normal, batch.vertices + lane, job.output);
    }
    starts = ends;
  }
}

void skin_kernel(const SkinJob& job) {
  if (job.duals != nullptr)
    skin_batches<true>(job);
  else
    skin_batches<false>(job);
}
