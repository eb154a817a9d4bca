// Helpers that the kernels share. Highway includes this once per instruction set, so it has no guard.

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Words = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;
using WordVector = hn::Vec<Words>;
constexpr Floats kFloats;
constexpr Words kWords;
constexpr std::size_t kWidth = hn::MaxLanes(kFloats);
static_assert(kLanes % kWidth == 0);

/// Four rows: a quaternion in each lane, or one row of a matrix.
struct Quad {
  Vector x, y, z, w;
};

HWY_INLINE Vector all(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Vector load(const float* from) { return hn::LoadU(kFloats, from); }
HWY_INLINE void store(Vector value, float* to) { hn::StoreU(value, kFloats, to); }

HWY_INLINE Quad zero_quad() { return {all(0), all(0), all(0), all(0)}; }
HWY_INLINE Quad all_quad(const float* four) { return {all(four[0]), all(four[1]), all(four[2]), all(four[3])}; }
HWY_INLINE Quad load_rows(const float* from, std::size_t stride) {
  return {load(from), load(from + stride), load(from + 2 * stride), load(from + 3 * stride)};
}
HWY_INLINE void store_rows(const Quad& rows, float* to, std::size_t stride) {
  store(rows.x, to);
  store(rows.y, to + stride);
  store(rows.z, to + 2 * stride);
  store(rows.w, to + 3 * stride);
}

HWY_INLINE Vector dot3(const Quad& a, Vector x, Vector y, Vector z, Vector start) {
  return hn::MulAdd(a.x, x, hn::MulAdd(a.y, y, hn::MulAdd(a.z, z, start)));
}
HWY_INLINE Vector dot3(const Quad& a, Vector x, Vector y, Vector z) {
  return hn::MulAdd(a.x, x, hn::MulAdd(a.y, y, hn::Mul(a.z, z)));
}
/// Never quite 0 for a quad with itself, so that a length can be divided by.
HWY_INLINE Vector dot(const Quad& a, const Quad& b) {
  return dot3(a, b.x, b.y, b.z, hn::MulAdd(a.w, b.w, all(1e-30f)));
}
HWY_INLINE Quad times(const Quad& a, Vector factor) {
  return {hn::Mul(a.x, factor), hn::Mul(a.y, factor), hn::Mul(a.z, factor), hn::Mul(a.w, factor)};
}
HWY_INLINE Quad times_plus(const Quad& a, Vector factor, const Quad& b) {
  return {hn::MulAdd(a.x, factor, b.x), hn::MulAdd(a.y, factor, b.y), hn::MulAdd(a.z, factor, b.z),
          hn::MulAdd(a.w, factor, b.w)};
}
/// `value`, negated in the lanes where `sign` is negative.
HWY_INLINE Vector signed_as(Vector value, Vector sign) { return hn::Xor(value, hn::And(sign, hn::SignBit(kFloats))); }

/// `factor` over the square root of `x`, to about a float's precision.
HWY_INLINE Vector over_root(float factor, Vector x) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  const Vector guess = hn::ApproximateReciprocalSqrt(x);  // One step of Newton's method follows.
  return hn::Mul(guess, hn::MulAdd(hn::Mul(x, guess), hn::Mul(guess, all(-0.5f * factor)), all(1.5f * factor)));
#else
  return hn::Div(all(factor), hn::Sqrt(x));
#endif
}

/// The three rows of an affine matrix.
struct Rows {
  Quad x, y, z;
};

constexpr float kRootOfTwo = 1.41421356f;

/// The rotation of a quaternion of length kRootOfTwo, whose products need no doubling.
HWY_INLINE Rows rotation_rows(const Quad& q) {
  const Vector wx = hn::Mul(q.w, q.x), wy = hn::Mul(q.w, q.y), wz = hn::Mul(q.w, q.z);
  const Vector less_xx = hn::NegMulAdd(q.x, q.x, all(1)), less_yy = hn::NegMulAdd(q.y, q.y, all(1));
  return {{hn::NegMulAdd(q.z, q.z, less_yy), hn::MulSub(q.x, q.y, wz), hn::MulAdd(q.x, q.z, wy), all(0)},
          {hn::MulAdd(q.x, q.y, wz), hn::NegMulAdd(q.z, q.z, less_xx), hn::MulSub(q.y, q.z, wx), all(0)},
          {hn::MulSub(q.x, q.z, wy), hn::MulAdd(q.y, q.z, wx), hn::NegMulAdd(q.y, q.y, less_xx), all(0)}};
}

HWY_INLINE Quad row_times(const Quad& row, const Rows& m) {
  return {dot3(row, m.x.x, m.y.x, m.z.x), dot3(row, m.x.y, m.y.y, m.z.y), dot3(row, m.x.z, m.y.z, m.z.z),
          dot3(row, m.x.w, m.y.w, m.z.w, row.w)};
}
HWY_INLINE Rows product(const Rows& a, const Rows& b) {
  return {row_times(a.x, b), row_times(a.y, b), row_times(a.z, b)};
}

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE Quad transposed(const Quad& rows) { return rows; }
constexpr std::size_t place_of_lane(std::size_t lane) { return lane; }

template <std::size_t kApart, class Address, class... Quads>
HWY_INLINE void store_transposed(const Address& address, const Quads&... quads) {
  float* to = address(0);
  ((store_rows(quads, to, 1), to += kApart), ...);
}

#else

/// Transposes each 128-bit block of four rows. Whole vectors would take twice the shuffles.
HWY_INLINE Quad transposed(const Quad& rows) {
  const hn::Repartition<std::uint64_t, Floats> pairs;
  const auto xy_low = hn::BitCast(pairs, hn::InterleaveLower(kFloats, rows.x, rows.y));
  const auto xy_high = hn::BitCast(pairs, hn::InterleaveUpper(kFloats, rows.x, rows.y));
  const auto zw_low = hn::BitCast(pairs, hn::InterleaveLower(kFloats, rows.z, rows.w));
  const auto zw_high = hn::BitCast(pairs, hn::InterleaveUpper(kFloats, rows.z, rows.w));
  return {hn::BitCast(kFloats, hn::InterleaveLower(pairs, xy_low, zw_low)),
          hn::BitCast(kFloats, hn::InterleaveUpper(pairs, xy_low, zw_low)),
          hn::BitCast(kFloats, hn::InterleaveLower(pairs, xy_high, zw_high)),
          hn::BitCast(kFloats, hn::InterleaveUpper(pairs, xy_high, zw_high))};
}

/// Where, in a run of kWidth quads, the one must lie that `transposed` is to bring into `lane`.
constexpr std::size_t place_of_lane(std::size_t lane) { return lane % 4 * (kWidth / 4) + lane / 4; }

/// Writes block after block of each of `vectors`, to the address of every fourth lane and `kApart` floats on for each.
template <std::size_t kApart, class Tag, class Address, class... Vectors>
HWY_INLINE void store_blocks(Tag tag, std::size_t lane, const Address& address, Vectors... vectors) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    float* to = address(lane);
    ((hn::StoreU(vectors, tag, to), to += kApart), ...);
  } else {
    const hn::Half<Tag> half;
    store_blocks<kApart>(half, lane, address, hn::LowerHalf(half, vectors)...);
    store_blocks<kApart>(half, lane + hn::MaxLanes(half), address, hn::UpperHalf(half, vectors)...);
  }
}

template <std::size_t kApart, class Address, class... Quads>
HWY_INLINE void store_transposed(const Address& address, const Quads&... blocks) {
  store_blocks<kApart>(kFloats, 0, address, blocks.x...);
  store_blocks<kApart>(kFloats, 1, address, blocks.y...);
  store_blocks<kApart>(kFloats, 2, address, blocks.z...);
  store_blocks<kApart>(kFloats, 3, address, blocks.w...);
}

#endif

/// Writes each lane's four floats of each of `quads` to `address(lane)`, every quad `kApart` floats after the last.
template <std::size_t kApart = 4, class Address, class... Quads>
HWY_INLINE void scatter(const Address& address, const Quads&... quads) {
  store_transposed<kApart>(address, transposed(quads)...);
}
