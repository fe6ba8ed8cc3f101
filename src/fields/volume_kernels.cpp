#include <trackgen/exec/launch.hpp>
#include <trackgen/fields/volume_ops.hpp>

#include "fields/volume_blocks.hpp"

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

struct LookupVoxel {
  GridRef grid;
  const Vec3i* voxels;
  std::int32_t* out;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const nanovdb::Coord voxel(voxels[i].x, voxels[i].y, voxels[i].z);
    out[i] = Brick::around(grid, voxel).slot(grid, voxel);
  }
};

template <class S>
struct VolumePoints {
  GridRef grid;
  const Vec3* points;
  std::int64_t size;
  Filter filter;
  VoxelData<S> data;

  KOKKOS_FORCEINLINE_FUNCTION Cell cell(std::int64_t i) const { return {grid, points[i], filter}; }
};

// A CPU finds the cells of a run of points first, so that their data is fetched while it walks the tree.
template <class S, int Run>
struct SampleVolume {
  VolumePoints<S> in;
  S* out;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const VolumePoints<S> own = in;  // which no store can change
    const std::int64_t first = item * Run;
    const auto count = static_cast<int>(min<std::int64_t>(own.size - first, Run));
    const int components = own.data.components;
    Cell cells[Run];
    for (int k = 0; k < count; ++k) {
      cells[k].find_parent(own.grid, own.points[first + k], own.filter);
      if (Run > 1) prefetch(own.points + first + k, Run * sizeof(Vec3));
    }
    for (int k = 0; k < count; ++k) cells[k].find_bricks(own.grid);
    for (int k = 0; k < count; ++k) {
      cells[k].find_slots(own.grid);
      for (int corner = 0; corner < (cells[k].corners == 8 ? 4 : 0); ++corner)
        prefetch(own.data.values, cells[k].slots[corner] * sizeof(S) * components);
    }
    for (int k = 0; k < count; ++k) {
      for (int component = 0; component < components; ++component)
        out[(first + k) * components + component] = own.data.sample(cells[k], component);
    }
  }
};

// The commonest case on a CPU. An item is many blocks, which share what they learn of the tree.
template <class P>
struct SampleVolumeBlocks {
  using Blocks = VolumeBlocks<P>;
  static constexpr int run = 32 * Blocks::block;
  VolumePoints<float> in;
  float* out;

  bool applies() const {
    return in.filter == Filter::linear && in.data.components == 1 && !in.grid.whole_leaves && in.data.size > 0;
  }

  void operator()(std::int64_t item) const {
    Blocks blocks(in.grid, in.data);
    const std::int64_t end = min((item + 1) * run, in.size);
    std::int64_t i = item * run;
    for (; i + Blocks::block <= end; i += Blocks::block) blocks.sample(in.points + i, out + i);
    for (; i < end; ++i) out[i] = in.data.sample(in.cell(i), 0);
  }
};

// The data's gradient is a sum over points. It is taken in integers, which may be added in any order, at a
// scale set by the largest cotangent. `sums` has the background's components, then each slot's, then that largest one.
template <class S>
struct VolumeAdjointStep {
  enum class Step { clear, measure, scatter, convert, spoil };

  Step step;
  VolumePoints<S> in;
  const S* cotangents;
  std::int64_t* sums;
  std::int64_t num_sums;
  int headroom;  // 2^headroom terms may meet in one sum
  Vec3* to_points;
  S* to_data;
  S* to_background;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const int components = in.data.components;
    if (step == Step::clear) {
      sums[i] = 0;
    } else if (step == Step::convert) {
      result(i) = static_cast<S>(static_cast<double>(sums[i]) * power_of_two(-shift()));
    } else if (step == Step::measure) {
      int exponent = 0;
      for (int c = 0; c < components; ++c) exponent = max(exponent, exponent_of(cotangents[i * components + c]) % 2047);
      // The read spares most points the atomic, and a stale value does no harm.
      if (exponent > *static_cast<volatile std::int64_t*>(&sums[num_sums]) && is_finite_point(in.points[i]))
        Kokkos::atomic_fetch_max(&sums[num_sums], std::int64_t{exponent});
    } else {
      spread(i, cotangents + i * components);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void spread(std::int64_t i, const S* cotangent) const {
    const int components = in.data.components;
    bool finite = true;
    for (int c = 0; c < components; ++c) finite = finite && exponent_of(cotangent[c]) < 2047;
    if (step == Step::spoil && finite) return;
    const Cell cell = in.cell(i);
    if (step == Step::scatter) to_points[i] = in.data.gradient(cell, cotangent);
    const double scale = power_of_two(shift());
    for (int corner = 0; corner < cell.corners; ++corner) {
      for (int c = 0; c < components; ++c) {
        const std::int64_t k = std::int64_t{cell.slots[corner] + 1} * components + c;
        if (exponent_of(cotangent[c]) == 2047) {
          if (step == Step::spoil) result(k) = NAN;
        } else if (step == Step::scatter) {
          Kokkos::atomic_add(&sums[k], static_cast<std::int64_t>(cotangent[c] * scale * cell.weight(corner)));
        }
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION S& result(std::int64_t k) const {
    return k < in.data.components ? to_background[k] : to_data[k - in.data.components];
  }

  KOKKOS_FORCEINLINE_FUNCTION int shift() const {
    return min(61 - headroom - (static_cast<int>(sums[num_sums]) - 1023), 1000);
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool is_finite_point(Vec3 p) {
    return is_finite(p.x) && is_finite(p.y) && is_finite(p.z);
  }

  // As a double stores it: 2047 if x is not finite.
  KOKKOS_FORCEINLINE_FUNCTION static int exponent_of(double x) {
    std::uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return static_cast<int>(bits >> 52U & 2047U);
  }

  KOKKOS_FORCEINLINE_FUNCTION static double power_of_two(int exponent) {
    const auto bits = static_cast<std::uint64_t>(exponent + 1023) << 52U;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
};

}  // namespace TRACKGEN_ISA

namespace {

template <class S>
VolumePoints<S> checked_points(const Check& check, const VolumeSamples& samples) {
  check.usable({"the volume", samples.storage});
  check.usable({"points", samples.points});
  check.at_least({"data", samples.data}, samples.voxel_count);
  if (std::is_integral_v<S> && samples.filter == Filter::linear) check.fail("filter is linear", "closest for integers");
  VoxelData<S> data{address_as<const S>(samples.data), samples.data.size, samples.components, {}};
  memcpy(data.background, samples.background, samples.components * sizeof(S));
  return {samples.grid, samples.points.data, static_cast<std::int64_t>(samples.points.size), samples.filter, data};
}

}  // namespace

template <class ExecSpace>
void lookup_voxels(const ExecSpace& exec, GridRef grid, const ArrayInfo& storage, const ViewOf<const Vec3i>& voxels,
                   const ViewOf<std::int32_t>& out) {
  const Call check(exec, "trackgen::ops::volume_lookup_index");
  check.usable({"the volume", storage});
  check.usable({"voxels", voxels});
  check.exactly({"out", out}, voxels.size);
  check.apart({{"out", out}}, {{"voxels", voxels}});
  detail::each_element(exec, check.call(), static_cast<std::int64_t>(out.size),
                       LookupVoxel{grid, voxels.data, out.data});
}

template <class S, class ExecSpace>
void sample_volume(const ExecSpace& exec, const VolumeSamples& samples, const ArrayInfo& out) {
  const Call check(exec, "trackgen::ops::volume_sample_index");
  const VolumePoints<S> in = checked_points<S>(check, samples);
  check.exactly({"out", out}, in.size);
  check.apart({{"out", out}}, {{"points", samples.points}, {"data", samples.data}});
  using P = std::conditional_t<runs_on_host<ExecSpace>, HostPack, float>;
  if constexpr (Lanes<P>::count > 1 && std::is_same_v<S, float>) {
    using Body = SampleVolumeBlocks<P>;
    if (const Body body{in, address_as<S>(out)}; body.applies())
      return detail::each_element(exec, check.call(), (in.size + Body::run - 1) / Body::run, body);
  }
  constexpr int run = runs_on_host<ExecSpace> ? 32 : 1;
  detail::each_element(exec, check.call(), (in.size + run - 1) / run, SampleVolume<S, run>{in, address_as<S>(out)});
}

template <class S, class ExecSpace>
void sample_volume_adjoint(const ExecSpace& exec, const VolumeSamples& samples, const VolumeGradients& gradients) {
  const Call check(exec, "trackgen::ops::volume_sample_index_adjoint");
  const VolumePoints<S> in = checked_points<S>(check, samples);
  const std::int64_t num_sums = (std::int64_t{samples.voxel_count} + 1) * samples.components;
  const Named to_points{"gradients.points", gradients.points};
  const Named to_data{"gradients.data", gradients.data};
  const Named to_background{"gradients.background", gradients.background};
  const Named sums{"gradients.scratch", gradients.sums};
  check.exactly({"cotangents", gradients.cotangents}, in.size);
  check.exactly(to_points, in.size);
  check.exactly(to_data, samples.voxel_count);
  check.exactly(to_background, 1);
  check.at_least(sums, num_sums + 1);
  check.apart({to_points, to_data, to_background, sums},
              {{"points", samples.points}, {"data", samples.data}, {"cotangents", gradients.cotangents}});
  // A point's weights add up to 1.
  int headroom = 0;
  while (std::int64_t{1} << headroom < in.size) ++headroom;

  using Step = typename VolumeAdjointStep<S>::Step;
  for (const Step step : {Step::clear, Step::measure, Step::scatter, Step::convert, Step::spoil}) {
    const std::int64_t size = step == Step::clear ? num_sums + 1 : step == Step::convert ? num_sums : in.size;
    detail::each_element(exec, check.call(), size,
                         VolumeAdjointStep<S>{step, in, address_as<const S>(gradients.cotangents), gradients.sums.data,
                                              num_sums, headroom, gradients.points.data, address_as<S>(gradients.data),
                                              address_as<S>(gradients.background)});
  }
}

#define TRACKGEN_INSTANTIATE(Space)                                                                       \
  template void lookup_voxels(const Space&, GridRef, const ArrayInfo&, const ViewOf<const Vec3i>&,        \
                              const ViewOf<std::int32_t>&);                                               \
  template void sample_volume<float>(const Space&, const VolumeSamples&, const ArrayInfo&);               \
  template void sample_volume<double>(const Space&, const VolumeSamples&, const ArrayInfo&);              \
  template void sample_volume<std::int32_t>(const Space&, const VolumeSamples&, const ArrayInfo&);        \
  template void sample_volume<std::uint32_t>(const Space&, const VolumeSamples&, const ArrayInfo&);       \
  template void sample_volume<std::int64_t>(const Space&, const VolumeSamples&, const ArrayInfo&);        \
  template void sample_volume_adjoint<float>(const Space&, const VolumeSamples&, const VolumeGradients&); \
  template void sample_volume_adjoint<double>(const Space&, const VolumeSamples&, const VolumeGradients&);
TRACKGEN_FOR_EACH_SPACE(TRACKGEN_INSTANTIATE)

}  // namespace trackgen::detail
