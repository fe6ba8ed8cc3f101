#include "handles.hpp"

using namespace trackgen;
using namespace trackgen::c;

namespace {

// Runs launch(pipeline, exec, batch, per_env), where per_env(pointer, name) wraps `size` of the caller's integers.
template <class Launch>
int run(const char* call, TrackgenPipeline* pipeline, TrackgenBatch* batch, std::size_t size, Launch launch) {
  const auto on_pair = [&](auto& maker, const auto& tracks) {
    using Maker = std::decay_t<decltype(maker)>;
    using Exec = typename Maker::execution_space;
    if constexpr (std::is_same_v<typename Maker::Batch, std::decay_t<decltype(tracks)>>) {
      const Exec exec;
      launch(maker, exec, tracks, [&](const std::int32_t* values, const char* name) {
        if (size > 0 && !detail::can_read<Exec>(&required(values, name)))
          detail::Check(call).fail(std::string(name) + " is in other memory", "the pipeline's");
        return typename Maker::PerEnv(values, size);
      });
      exec.fence();
    } else {
      detail::Check(call).fail("batch is in other memory", "the pipeline's");
    }
  };
  return with_kokkos([&] { std::visit(on_pair, required(pipeline, "pipeline").any, required(batch, "batch").any); });
}

}  // namespace

const char* trackgen_version() { return TRACKGEN_VERSION; }

const char* trackgen_last_error() { return last_error; }

const char* trackgen_explain_status(std::int32_t status) {
  return explain(static_cast<TrackStatus>(status >= 0 && status < UINT8_MAX ? status : UINT8_MAX));
}

int trackgen_initialize(std::int32_t threads) {
  return guarded([&] {
    detail::Check("trackgen_initialize").between("threads", threads, 0, detail::max_threads);
    if (detail::is_lost_in_fork()) throw detail::LostInFork("trackgen_initialize");
    if (!Kokkos::is_initialized()) {
      if (session.saw_kokkos || detail::kokkos_is_finalized())
        throw BadState("Kokkos has been finalised, and cannot start again");
      detail::start_kokkos(threads);
      session.owns_kokkos = true;
    }
    session.saw_kokkos = true;
    ++session.initializations;
  });
}

int trackgen_finalize() {
  return guarded([] {
    if (session.initializations == 0) throw BadState("trackgen_finalize has no matching trackgen_initialize");
    if (session.initializations == 1 && session.owns_kokkos && Kokkos::is_initialized() && !detail::is_lost_in_fork()) {
      if (session.handles > 0) {
        throw BadState("destroy all handles before trackgen_finalize; " + std::to_string(session.handles) +
                       " are left");
      }
      Kokkos::finalize();
    }
    --session.initializations;
  });
}

int trackgen_pipeline_create(const char* preset, const char* toml, std::int32_t num_envs, std::int32_t where,
                             TrackgenPipeline** pipeline) {
  const TrackgenSource source{preset, toml, 1, 0, nullptr};
  return trackgen_pipeline_create_from(&source, num_envs, where, pipeline);
}

int trackgen_pipeline_create_from(const TrackgenSource* source, std::int32_t num_envs, std::int32_t where,
                                  TrackgenPipeline** pipeline) {
  const char* const call = "trackgen_pipeline_create";
  return create(pipeline, "pipeline", [&] {
    return make_in<AnyPipeline>(
        call, where, [&](const auto& exec) { return pipeline_from(call, exec, required(source, "source"), num_envs); });
  });
}

void trackgen_pipeline_destroy(TrackgenPipeline* pipeline) { destroy(pipeline); }

int trackgen_batch_create(const TrackgenPipeline* pipeline, std::int32_t where, TrackgenBatch** batch) {
  return create(batch, "batch", [&] {
    const auto like = [&](const auto& maker) {
      return make_in<AnyBatch>("trackgen_batch_create", where, [&](const auto& exec) {
        using Batch = TrackBatch<typename std::decay_t<decltype(exec)>::memory_space>;
        Batch made(exec, maker.max_envs(), maker.capacity(), maker.channels());
        detail::targets_in("trackgen_batch_create", made, maker.parameter_keys());
        return made;
      });
    };
    return std::visit(like, required(pipeline, "pipeline").any);
  });
}

void trackgen_batch_destroy(TrackgenBatch* batch) { destroy(batch); }

int trackgen_batch_shape(const TrackgenBatch* batch, std::int32_t* num_envs, std::int32_t* stride) {
  return guarded([&] {
    std::tie(required(num_envs, "num_envs"), required(stride, "stride")) = std::visit(
        [](const auto& tracks) { return std::pair(tracks.num_envs(), tracks.stride()); }, required(batch, "batch").any);
  });
}

int trackgen_batch_array(const TrackgenBatch* batch, std::int32_t which, const void** data) {
  return with_kokkos(
      [&] { required(data, "data") = column_of("trackgen_batch_array", required(batch, "batch").any, which); });
}

int trackgen_batch_num_channels(const TrackgenBatch* batch, std::int32_t* count) {
  const auto number = [](const auto& tracks) { return tracks.num_channels(); };
  return guarded([&] { required(count, "count") = std::visit(number, required(batch, "batch").any); });
}

int trackgen_batch_find_channel(const TrackgenBatch* batch, const char* name, std::int32_t* index) {
  const auto find = [&](const auto& tracks) { return tracks.channel_index(&required(name, "name")); };
  return with_kokkos([&] { required(index, "index") = std::visit(find, required(batch, "batch").any); });
}

int trackgen_batch_channel(const TrackgenBatch* batch, std::int32_t index, TrackgenChannel* channel) {
  const auto describe = [&](const auto& tracks) {
    return TrackgenChannel{tracks.channel_name(index), tracks.channel(index).data(),
                           tracks.channel_interpolation(index) == Interpolation::hold ? 1 : 0};
  };
  return with_kokkos([&] { required(channel, "channel") = std::visit(describe, required(batch, "batch").any); });
}

int trackgen_batch_parameters(const TrackgenBatch* batch, TrackgenParameters* parameters) {
  return with_kokkos([&] { required(parameters, "parameters") = parameters_of(required(batch, "batch").any); });
}

int trackgen_batch_copy(TrackgenBatch* to, const TrackgenBatch* from) {
  return with_kokkos([&] {
    std::visit([](const auto& mine, const auto& theirs) { deep_copy(Device(), mine, theirs); }, required(to, "to").any,
               required(from, "from").any);
    Kokkos::fence();
  });
}

int trackgen_generate(TrackgenPipeline* pipeline, TrackgenBatch* batch, std::uint32_t base, std::uint32_t first) {
  return run("trackgen_generate", pipeline, batch, 0,
             [&](auto& maker, const auto& exec, const auto& tracks, auto /*per_env*/) {
               maker.generate(exec, tracks, SeedRange{base, first});
             });
}

int trackgen_regenerate(TrackgenPipeline* pipeline, TrackgenBatch* batch, const std::int32_t* mask,
                        std::size_t mask_size, std::uint32_t base, std::uint32_t first) {
  return run("trackgen_regenerate", pipeline, batch, mask_size,
             [&](auto& maker, const auto& exec, const auto& tracks, auto per_env) {
               maker.regenerate(exec, tracks, per_env(mask, "mask"), SeedRange{base, first});
             });
}

int trackgen_regenerate_with_seeds(TrackgenPipeline* pipeline, TrackgenBatch* batch, const std::int32_t* mask,
                                   const std::int32_t* seeds, std::size_t size) {
  return run("trackgen_regenerate_with_seeds", pipeline, batch, size,
             [&](auto& maker, const auto& exec, const auto& tracks, auto per_env) {
               if (mask == nullptr) return maker.generate(exec, tracks, per_env(seeds, "seeds"));
               maker.regenerate(exec, tracks, per_env(mask, "mask"), per_env(seeds, "seeds"));
             });
}
