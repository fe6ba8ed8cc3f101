#pragma once

// Solves a symmetric band that closes into a ring, by LDL', with another ring in each lane.
//
// The equations come in shares of `Width` unknowns, each `Step` further on. An unknown is eliminated as soon as its
// last share is in, so the matrix is never stored. The first `Kept` unknowns are the seam: they stay to the end, where
// the last ones turn out to be the same.

#include <trackgen/detail/line/term.hpp>

namespace trackgen::detail {
inline namespace TRACKGEN_ISA {

template <class P, int Width, int Step>
class RingSystem {
  static constexpr int kept = Width - Step;
  static constexpr int size = Width + kept;  // of the front: the unknowns in hand, and then the seam

 public:
  // What an elimination leaves: the unknown is row[0], less row[k] times the front's unknown k.
  static constexpr int row_size = size;

  // `rows` takes Step of them.
  KOKKOS_FORCEINLINE_FUNCTION void add(int share, const Equations<P, Width>& equations, P* rows) {
    TRACKGEN_UNROLL
    for (int i = 0; i < Width; ++i) {
      front_.right[i] = front_.right[i] + equations.right[i];
      // Or rounding could take a long straight's pivots below 0.
      front_.matrix[i][i] = front_.matrix[i][i] + equations.matrix[i][i] * (1 + 5e-7F);
      TRACKGEN_UNROLL
      for (int j = i + 1; j < Width; ++j) front_.matrix[i][j] = front_.matrix[i][j] + equations.matrix[i][j];
    }
    TRACKGEN_UNROLL
    for (int k = 0; k < Step; ++k) {
      const int unknown = share * Step + k;
      unknown < kept ? move_to_seam(k, unknown, rows + k * row_size) : eliminate(front_, k, rows + k * row_size);
    }
    move_on();
  }

  // After the last share of these lanes' rings.
  template <class Mask>
  KOKKOS_FORCEINLINE_FUNCTION void close(Mask lanes) {
    const auto& h = front_.matrix;
    TRACKGEN_UNROLL
    for (int i = 0; i < kept; ++i) {
      seam_.right[i] = select(lanes, front_.right[i] + front_.right[Width + i], seam_.right[i]);
      TRACKGEN_UNROLL
      for (int j = i; j < kept; ++j) {
        const P sum = (h[i][j] + h[Width + i][Width + j]) + (h[i][Width + j] + h[j][Width + i]);
        seam_.matrix[i][j] = select(lanes, sum, seam_.matrix[i][j]);
      }
    }
  }

  // Goes through the shares again, from the last to the first.
  class Solution {
   public:
    P unknowns[Width];  // of the share in hand

    KOKKOS_FORCEINLINE_FUNCTION explicit Solution(Equations<P, kept> seam) {
      P rows[kept][kept];
      TRACKGEN_UNROLL
      for (int k = 0; k < kept; ++k) eliminate(seam, k, rows[k]);
      TRACKGEN_UNROLL
      for (int k = kept - 1; k >= 0; --k) {
        seam_[k] = rows[k][0];
        TRACKGEN_UNROLL
        for (int j = k + 1; j < kept; ++j) seam_[k] = seam_[k] - rows[k][j - k] * seam_[j];
      }
      TRACKGEN_UNROLL
      for (int k = 0; k < Width; ++k) unknowns[k] = 0.0F;
    }

    // Before the last share of these lanes' rings.
    template <class Mask>
    KOKKOS_FORCEINLINE_FUNCTION void open(Mask lanes) {
      TRACKGEN_UNROLL
      for (int k = 0; k < kept; ++k) unknowns[k] = select(lanes, seam_[k], unknowns[k]);
    }

    KOKKOS_FORCEINLINE_FUNCTION void go_back(const P* rows) {
      TRACKGEN_UNROLL
      for (int k = Width - 1; k >= Step; --k) unknowns[k] = unknowns[k - Step];
      TRACKGEN_UNROLL
      for (int k = Step - 1; k >= 0; --k) {
        const P* const row = rows + k * row_size;
        P value = row[0];
        // The newest comes last, for a short chain.
        TRACKGEN_UNROLL
        for (int j = size - 1; j > k; --j) value = value - row[j - k] * (j < Width ? unknowns[j] : seam_[j - Width]);
        unknowns[k] = flushed(value);
      }
    }

   private:
    P seam_[kept];
  };

  KOKKOS_FORCEINLINE_FUNCTION Solution solution() const { return Solution(seam_); }

 private:
  // What dies out along the ring would else become subnormal, and slow.
  KOKKOS_FORCEINLINE_FUNCTION static P flushed(P x) { return (x + 1e-6F) - 1e-6F; }

  template <int Size>
  KOKKOS_FORCEINLINE_FUNCTION static void eliminate(Equations<P, Size>& front, int k, P* row) {
    auto& h = front.matrix;
    const P per_pivot = 1.0F / max(h[k][k], P(1e-9F));
    row[0] = per_pivot * front.right[k];
    TRACKGEN_UNROLL
    for (int i = k + 1; i < Size; ++i) {
      const P factor = row[i - k] = per_pivot * h[k][i];
      front.right[i] = front.right[i] - factor * front.right[k];
      TRACKGEN_UNROLL
      for (int j = i; j < Size; ++j) h[i][j] = h[i][j] - factor * h[k][j];
    }
  }

  // The front's unknown k is the seam's unknown `which`.
  KOKKOS_FORCEINLINE_FUNCTION void move_to_seam(int k, int which, P* row) {
    auto& h = front_.matrix;
    TRACKGEN_UNROLL
    for (int i = 0; i < size - k; ++i) row[i] = 0.0F;
    TRACKGEN_UNROLL
    for (int s = Width; s < size; ++s) {
      if (s != Width + which) continue;
      row[s - k] = -1.0F;
      front_.right[s] = front_.right[k];
      h[s][s] = h[k][k];
      TRACKGEN_UNROLL
      for (int i = k + 1; i < s; ++i) h[i][s] = h[k][i];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void move_on() {
    auto& h = front_.matrix;
    TRACKGEN_UNROLL
    for (int i = 0; i < Width; ++i) {
      front_.right[i] = i < kept ? front_.right[i + Step] : P(-0.0F);
      TRACKGEN_UNROLL
      for (int j = i; j < Width; ++j) h[i][j] = j < kept ? h[i + Step][j + Step] : P(-0.0F);
      TRACKGEN_UNROLL
      for (int j = Width; j < size; ++j) h[i][j] = i < kept ? flushed(h[i + Step][j]) : P(0.0F);
    }
  }

  Equations<P, size> front_;
  Equations<P, kept> seam_;
};

}  // namespace TRACKGEN_ISA
}  // namespace trackgen::detail
