#include <trackgen/plugin.hpp>

#include "support/batches.hpp"
#include "support/refusals.hpp"
#include "support/tool_events.hpp"

using namespace trackgen;
using namespace trackgen::test;

namespace {

enum class Quirk { none, not_finite, idle, refuses_odd_seeds, knot, reads_arena, pinch };

struct QuirkParams {
  Quirk quirk = Quirk::none;

  void describe(const Parameters& p) {
    p.choice("quirk", quirk, {"none", "not_finite", "idle", "refuses_odd_seeds", "knot", "reads_arena", "pinch"},
             "what it does");
  }
};

struct QuirkyStage {
  using Params = QuirkParams;
  Quirk quirk;

  QuirkyStage(const StageSetup& /*setup*/, const Params& params) : quirk(params.quirk) {}
  static std::size_t arena_bytes() { return Arena::bytes(64); }
};

// Widest on the outline's left, and narrowest on its right.
struct Lopsided : QuirkyStage {
  static constexpr const char* name = "lopsided";
  static constexpr StageKind kind = StageKind::width;
  using QuirkyStage::QuirkyStage;

  template <class AnyTeam>
  KOKKOS_FUNCTION void operator()(const AnyTeam& team, Arena /*arena*/, Draft& draft) const {
    if (quirk == Quirk::idle) return;
    draft.set_width(team, [&](int i) {
      return Vec2{quirk == Quirk::pinch && i == 9 ? 0.0F : 7, quirk == Quirk::not_finite && i == 3 ? INFINITY : -7};
    });
  }
};

// Any loop becomes a circle of radius 1, or with a knot a figure of eight.
struct Rounding : QuirkyStage {
  static constexpr const char* name = "rounding";
  static constexpr StageKind kind = StageKind::relax;
  using QuirkyStage::QuirkyStage;

  template <class AnyTeam>
  KOKKOS_FUNCTION void operator()(const AnyTeam& team, Arena /*arena*/, Draft& draft) const {
    const env::Loop loop = draft.outline(team);
    // Point by point, which leaves it to set_outline to renew the wrap-around.
    team.for_each(loop.size, [&](int i) {
      const Vec2 point =
          ops::funcs::direction(ops::constants::TWO_PI * static_cast<float>(i) / static_cast<float>(loop.size));
      loop.set(i, quirk == Quirk::knot ? Vec2{point.x, point.x * point.y} : point);
    });
    draft.set_outline(team, loop);
  }
};

// What a stage sees of the road, to compare with what is stored.
struct Witness : QuirkyStage {
  static constexpr const char* name = "witness";
  static constexpr StageKind kind = StageKind::channel;
  using QuirkyStage::QuirkyStage;

  template <class AnyTeam>
  KOKKOS_FUNCTION void operator()(const AnyTeam& team, Arena arena, Draft& draft) const {
    if (quirk == Quirk::idle) return;
    const Span<int> unwritten = arena.take<int>(64);
    const int leftover = quirk == Quirk::reads_arena ? unwritten[3] % 1000 : 0;
    draft.set_channel(team, [&](int i) {
      if (quirk == Quirk::not_finite && i == 3) return INFINITY;
      return seen(draft.center(i), draft.left(i), draft.right(i), draft.arclength(i), draft.curvature(i),
                  draft.length()) +
             static_cast<float>(leftover);
    });
  }

  KOKKOS_FUNCTION static float seen(Vec2 center, Vec2 left, Vec2 right, float arclength, float curvature,
                                    float length) {
    return center.x + 2 * left.y + 4 * right.x + arclength + curvature + length;
  }
};

struct Picky : QuirkyStage {
  static constexpr const char* name = "picky";
  static constexpr StageKind kind = StageKind::check;
  using QuirkyStage::QuirkyStage;

  template <class AnyTeam>
  KOKKOS_FUNCTION bool operator()(const AnyTeam& /*team*/, Arena /*arena*/, Draft& draft) const {
    return quirk != Quirk::refuses_odd_seeds || draft.seed() % 2 == 0;
  }
};

struct NeedsWitness : Picky {
  static constexpr const char* name = "needy";
  NeedsWitness(const StageSetup& setup, const Params& params) : Picky(setup, params) { setup.channel_index("witness"); }
};

struct RenamedWitness : Witness {
  static inline const char* name = "";
  using Witness::Witness;
};

Registry<Device> with_stages() {
  return builtin_generators<Device>()
      .add_stage<Lopsided>()
      .add_stage<Rounding>()
      .add_stage<Witness>()
      .add_stage<Picky>()
      .add_stage<NeedsWitness>();
}

Settings with_all_stages() {
  Settings settings = with_stages().default_settings().set("generator", "polar").set("direction", "random");
  settings.set("width.left", Interval{0.5, 1.5}).set("width.right", Interval{0.25, 1}).set("width.profile", "lopsided");
  return settings.set("relax.method", "rounding").set("witness.enable", true).set("picky.enable", true);
}

HostTrackBatch generate_with_stages(const Settings& settings, int count, Runner runner = Runner::fastest) {
  return generate(with_stages().make_pipeline(Device(), settings, count, {}, runner));
}

int count_status(const HostTrackBatch& batch, TrackStatus status) {
  return static_cast<int>(std::count(batch.status().data(), batch.status().data() + batch.num_envs(), status));
}

}  // namespace

TEST_CASE("a width stage's pinch at one point of the outline is kept") {
  Settings settings = with_stages().default_settings().set("generator", "polar").set("width.profile", "lopsided");
  settings.set("width.left", Interval{0.25, 1}).set("width.right", Interval{0.25, 1}).set("lopsided.quirk", "pinch");
  const HostTrackBatch batch = generate_with_stages(settings, 6);
  for (int env = 0; env < batch.num_envs(); ++env) {
    REQUIRE(batch.valid(env));
    std::vector<float> widths(batch.count()(env));
    for (std::size_t i = 0, k = batch.first_point(env); i < widths.size(); ++i, ++k)
      widths[i] = detail::length(batch.left()(k) - batch.center()(k));
    std::sort(widths.begin(), widths.end());
    CHECK(std::abs(widths[0] - 0.025) < 1e-5);
    CHECK(std::abs(widths[3] - 0.1) < 1e-5);
  }
}

TEST_CASE("stages that are not chosen change no track, and are not in use") {
  const Settings settings = with_stages().default_settings();
  check_refused("picky.quirk has no effect while picky.enable is false",
                [&] { generate_with_stages(Settings(settings).set("picky.quirk", "refuses_odd_seeds"), 1); });
  CHECK(digest(generate_with_stages(settings, 20)) == digest(generate(default_settings(), 20)));
  for (const char* key : {"picky.quirk", "picky.enable", "rounding.quirk", "relax.method", "width.profile",
                          "friction.range", "friction.span"})
    CHECK(!settings.in_use(key));
  for (const char* key :
       {"picky.quirk", "picky.enable", "rounding.quirk", "relax.method", "width.profile", "relax.iters"})
    CHECK(with_all_stages().in_use(key));
}

TEST_CASE("stages of each kind shape the road, and see it as it is stored") {
  const HostTrackBatch batch = generate_with_stages(with_all_stages(), 16);
  REQUIRE(count_status(batch, TrackStatus::valid) == 16);
  int reversed = 0;
  for (int env = 0; env < 16; ++env) {
    const bool is_reversed = batch.curvature()(batch.first_point(env)) < 0;
    reversed += is_reversed ? 1 : 0;
    int wrong = 0;
    for (std::size_t k = batch.first_point(env); k < batch.first_point(env) + batch.count()(env); ++k) {
      const Vec2 center = batch.center()(k);
      const auto is = [](Vec2 way, float length, float tolerance) {
        return std::abs(std::hypot(way.x, way.y) - length) < tolerance;
      };
      const bool shaped = is(center, 1, 5e-3F) && is(batch.left()(k) - center, is_reversed ? 0.05F : 0.15F, 1e-5F) &&
                          is(batch.right()(k) - center, is_reversed ? 0.1F : 0.025F, 1e-5F);
      const float seen = Witness::seen(center, batch.left()(k), batch.right()(k), batch.arclength()(k),
                                       batch.curvature()(k), batch.length()(env));
      wrong += shaped && batch.channel("witness")(k) == seen ? 0 : 1;
    }
    CHECK(wrong == 0);
  }
  CHECK((reversed > 2 && reversed < 14));
}

TEST_CASE("a refusal is retried, and is the status if it is the last attempt's") {
  Settings settings = with_all_stages().set("picky.quirk", "refuses_odd_seeds");
  const HostTrackBatch retried = generate_with_stages(settings, 20);
  const HostTrackBatch once = generate_with_stages(settings.set("max_attempts", 1), 20);
  for (int env = 0; env < 20; ++env) {
    int attempts = 1;
    while (detail::TrackChoice().seed_of(env, attempts) % 2 != 0) ++attempts;
    CHECK((retried.valid(env) && retried.seed()(env) % 2 == 0 && retried.attempts()(env) == attempts));
    CHECK(once.status()(env) == (attempts == 1 ? TrackStatus::valid : TrackStatus::rejected));
  }
}

TEST_CASE("no stage can pass off an unsound road or an unset width or channel as valid") {
  const auto status_with = [](const char* key, const char* quirk) {
    const HostTrackBatch batch = generate_with_stages(with_all_stages().set("max_attempts", 2).set(key, quirk), 4);
    CHECK(count_status(batch, batch.status()(0)) == 4);
    return batch.status()(0);
  };
  CHECK(status_with("rounding.quirk", "knot") == TrackStatus::tangled);
  CHECK(status_with("lopsided.quirk", "not_finite") == TrackStatus::rejected);
  CHECK(status_with("lopsided.quirk", "idle") == TrackStatus::rejected);
  CHECK(status_with("witness.quirk", "not_finite") == TrackStatus::rejected);
  CHECK(status_with("witness.quirk", "idle") == TrackStatus::rejected);
}

TEST_CASE("both runners give the same bytes, in several waves and under a mask") {
  constexpr int count = 301;
  const Kokkos::View<std::int32_t*, Device::memory_space> mask("mask", count);
  const auto chosen = Kokkos::create_mirror_view(mask);
  for (int env = 0; env < count; ++env) chosen(env) = env % 4;
  Kokkos::deep_copy(mask, chosen);
  const Settings plain =
      with_stages().default_settings().set("friction.range", Interval{0.5, 1}).set("max_attempts", 3);
  for (const Settings& settings : {with_all_stages().set("picky.quirk", "refuses_odd_seeds").set("max_attempts", 3),
                                   Settings(plain).set("relax.iters", 4),
                                   Settings(plain)
                                       .set("generator", "circuit")
                                       .set("scale", 0.3)
                                       .set("circuit.corners", Interval{3, 6})
                                       .set("capacity", 400)}) {
    const auto made_by = [&](Runner runner) {
      auto pipeline = with_stages().make_pipeline(Device(), settings, count, {}, runner);
      const auto batch = pipeline.make_batch(Device());
      pipeline.generate(Device(), batch, SeedRange{1});
      pipeline.regenerate(Device(), batch, mask, SeedRange{2});
      return snapshot(batch);
    };
    const HostTrackBatch fastest = made_by(Runner::fastest);
    CHECK(digest(made_by(Runner::rounds)) == digest(fastest));
    CHECK(count_status(fastest, TrackStatus::valid) > 20);
    CHECK(*std::max_element(fastest.attempts().data(), fastest.attempts().data() + count) > 1);
  }
}

TEST_CASE("the runner in rounds only launches kernels", "[tools]") {
  const Device exec = own_instance();
  auto pipeline = with_stages().make_pipeline(exec, with_all_stages().set("max_attempts", 2), 9, {}, Runner::rounds);
  const auto batch = pipeline.make_batch(exec);
  record_events([&] {
    pipeline.generate(exec, batch, SeedRange{});
  }).check_only_kernels(exec, "trackgen::generate::polar");
  exec.fence();
}

TEST_CASE("check_stage passes sound stages, and finds one that reads what it has not written") {
  const StageReport sound = check_stage(Device(), with_stages(), with_all_stages());
  CHECK((sound.passed() && sound.problems.empty() && sound.valid == 64));
  const StageReport stale = check_stage(Device(), with_stages(), with_all_stages().set("witness.quirk", "reads_arena"));
  // A GPU has only one runner for these.
  if (!has_gpu) CHECK((!stale.passed() && !stale.runners_agree && !stale.problems.empty()));
  const StageReport idle =
      check_stage(Device(), with_stages(), with_all_stages().set("witness.quirk", "idle").set("max_attempts", 2));
  CHECK((!idle.passed() && idle.valid == 0));
  check_refused("no stage of yours", [] { check_stage(Device(), with_stages(), with_stages().default_settings()); });
}

TEST_CASE("settings that a pipeline could not obey are refused") {
  const Settings defaults = with_stages().default_settings();
  for (const char* key : {"witness.enable", "picky.enable"})
    check_refused(key + std::string(" is true"),
                  [&] { make_pipeline(Device(), Settings(defaults).set(key, true), 1); });
  check_refused("relax.method is \"rounding\"",
                [&] { make_pipeline(Device(), Settings(defaults).set("relax.method", "rounding"), 1); });
  check_refused("width.left or width.right",
                [&] { generate_with_stages(Settings(defaults).set("width.profile", "lopsided"), 1); });
  check_refused("there is no channel \"witness\"",
                [&] { generate_with_stages(Settings(defaults).set("needy.enable", true), 1); });
  auto pipeline = with_stages().make_pipeline(Device(), with_all_stages(), 1);
  check_refused("expected the channel witness", [&] {
    pipeline.generate(Device(), Pipeline<Device>::Batch(Device(), 1, pipeline.capacity()), SeedRange{});
  });
}

TEST_CASE("a registry refuses a stage's name that is taken or cannot be a channel's") {
  for (const char* name :
       {"witness", "friction", "polar", "width", "9lives", "with-dash", "a_name_of_more_than_32_characters"}) {
    RenamedWitness::name = name;
    check_refused(name, [] { with_stages().add_stage<RenamedWitness>(); });
  }
}
