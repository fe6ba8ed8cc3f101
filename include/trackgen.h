/* trackgen's C interface, for C, Fortran and ctypes. See docs/c-interface.md.
 *
 * Each call returns when its work is done. A failed call changes nothing, and leaves a message for
 * trackgen_last_error(). Calls from several threads run one after the other. */

#ifndef TRACKGEN_H
#define TRACKGEN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What the calls return. */
enum {
  TRACKGEN_OK = 0,
  TRACKGEN_FAILED = 1,
  TRACKGEN_BAD_ARGUMENT = 2,
  TRACKGEN_OUT_OF_MEMORY = 3,
  TRACKGEN_BAD_STATE = 4 /* too early or too late for this call */
};

/* Where a pipeline runs, and where its batches, masks and seeds are. Without a GPU the two are the same. */
enum { TRACKGEN_HOST = 0, TRACKGEN_DEVICE = 1 };

/* A batch's arrays. Env e owns the points [e * stride, (e + 1) * stride), which are NaN past its count. */
enum {
  TRACKGEN_CENTER = 0,     /* float [envs][stride][2] */
  TRACKGEN_LEFT = 1,       /* the same */
  TRACKGEN_RIGHT = 2,      /* the same */
  TRACKGEN_TANGENT = 3,    /* the same */
  TRACKGEN_CURVATURE = 4,  /* float [envs][stride] */
  TRACKGEN_ARCLENGTH = 5,  /* the same */
  TRACKGEN_COUNT = 6,      /* int32_t [envs] */
  TRACKGEN_LENGTH = 7,     /* float [envs] */
  TRACKGEN_SEED = 8,       /* int32_t [envs] */
  TRACKGEN_ATTEMPTS = 9,   /* int32_t [envs] */
  TRACKGEN_STATUS = 10,    /* uint8_t [envs] */
  TRACKGEN_ELEVATION = 11, /* float [envs][stride]; 0 on a flat track */
  TRACKGEN_BANKING = 12,   /* the same */
  TRACKGEN_BRIDGES = 13    /* int32_t [envs] */
};

/* The status of a sound track. */
enum { TRACKGEN_VALID = 1 };

typedef struct TrackgenPipeline TrackgenPipeline;
typedef struct TrackgenBatch TrackgenBatch;

const char* trackgen_version(void);

/* The cause of this thread's last failure. It lasts until the next one. */
const char* trackgen_last_error(void);

/* Why a track with this status is not sound, in words. */
const char* trackgen_explain_status(int32_t status);

/* Starts Kokkos, unless the host code has. With 0 threads, Kokkos chooses their number. */
int trackgen_initialize(int32_t threads);

/* Undoes one trackgen_initialize. The last one ends Kokkos, for good, if trackgen started it. */
int trackgen_finalize(void);

/* Applies `preset` and then the text `toml` to the default settings. Either may be null. */
int trackgen_pipeline_create(const char* preset, const char* toml, int32_t num_envs, int32_t where,
                             TrackgenPipeline** pipeline);
void trackgen_pipeline_destroy(TrackgenPipeline* pipeline);

/* A parameter that each env has its own value of, which docs/curriculum.md describes. `values` is float [envs], in the
 * memory `where`. It is read in every call that generates, so keep it while the pipeline or the course lasts. */
typedef struct {
  const char* key;
  const float* values;
  double least, greatest;
} TrackgenInput;

/* The settings of one pipeline, as for trackgen_pipeline_create, its weight in a mix, and its inputs if it has any. */
typedef struct {
  const char* preset;
  const char* toml;
  float weight;
  int32_t num_inputs;
  const TrackgenInput* inputs;
} TrackgenSource;

int trackgen_pipeline_create_from(const TrackgenSource* source, int32_t num_envs, int32_t where,
                                  TrackgenPipeline** pipeline);

/* An empty batch of the pipeline's shape, in the memory `where`. */
int trackgen_batch_create(const TrackgenPipeline* pipeline, int32_t where, TrackgenBatch** batch);

/* A batch with all tracks of a track file, and their channels. It fails in a build without the component io. */
int trackgen_batch_load(const char* path, int32_t where, TrackgenBatch** batch);

/* What `left` and `right` are: float [envs][stride], or float [envs][stride][2]. */
enum { TRACKGEN_HALF_WIDTHS = 0, TRACKGEN_BORDERS = 1 };

/* A batch with your own closed roads, from arrays on the host. `center` is float [envs][stride][2]. Env e has
 * counts[e] points, at least 4, or `stride` if `counts` is null. A point that repeats the one before it, or a last one
 * that repeats the first, is dropped. A road that is not sound is kept, and its status says why. */
int trackgen_batch_from_arrays(int32_t num_envs, int32_t stride, const int32_t* counts, const float* center,
                               int32_t sides, const float* left, const float* right, int32_t where,
                               TrackgenBatch** batch);

/* The same, with the centerline's `elevation`, and its `banking` in radians, which is positive if the left side is
 * higher. Both are float [envs][stride], or null for zeros. A road that crosses itself is valid if its levels are
 * `clearance` apart, or one half-width if that is 0. */
int trackgen_batch_from_arrays_3d(int32_t num_envs, int32_t stride, const int32_t* counts, const float* center,
                                  int32_t sides, const float* left, const float* right, const float* elevation,
                                  const float* banking, float clearance, int32_t where, TrackgenBatch** batch);

void trackgen_batch_destroy(TrackgenBatch* batch);

int trackgen_batch_shape(const TrackgenBatch* batch, int32_t* num_envs, int32_t* stride);

/* One of the arrays above. The pointer is good until the batch is destroyed. */
int trackgen_batch_array(const TrackgenBatch* batch, int32_t which, const void** data);

/* A batch has the named channels of its pipeline, such as friction, numbered from 0. */
typedef struct {
  const char* name;
  const float* values; /* float [envs][stride], in the batch's memory */
  int32_t held;        /* 1 if it is a label, which is not interpolated */
} TrackgenChannel;

int trackgen_batch_num_channels(const TrackgenBatch* batch, int32_t* count);
int trackgen_batch_find_channel(const TrackgenBatch* batch, const char* name, int32_t* index);

/* The pointers in `channel` are good until the batch is destroyed. */
int trackgen_batch_channel(const TrackgenBatch* batch, int32_t index, TrackgenChannel* channel);

/* The parameters that vary from env to env, and the values with which the present tracks were made. */
typedef struct {
  int32_t count;
  const char* keys[16];
  const float* values[16]; /* float [envs], in the batch's memory */
} TrackgenParameters;

/* The pointers in `parameters` are good until the batch is destroyed, or gets a copy of one with other keys. */
int trackgen_batch_parameters(const TrackgenBatch* batch, TrackgenParameters* parameters);

/* Between batches of one shape and the same channels, in either memory. */
int trackgen_batch_copy(TrackgenBatch* to, const TrackgenBatch* from);

/* Gives env e the track with index first + e of the base seed. */
int trackgen_generate(TrackgenPipeline* pipeline, TrackgenBatch* batch, uint32_t base, uint32_t first);

/* The same for the envs whose mask is positive. The others stay as they are. */
int trackgen_regenerate(TrackgenPipeline* pipeline, TrackgenBatch* batch, const int32_t* mask, size_t mask_size,
                        uint32_t base, uint32_t first);

/* With a seed for each env. A null mask selects them all. `size` is that of both arrays. */
int trackgen_regenerate_with_seeds(TrackgenPipeline* pipeline, TrackgenBatch* batch, const int32_t* mask,
                                   const int32_t* seeds, size_t size);

/* The queries, which docs/queries.md describes. Each env has `cars` cars, and arrays hold one env's after the
 * other's, in the batch's memory. `mask` has an element for each env, or is null for all. */

typedef struct {
  float x, y, heading;
} TrackgenPose;

/* Flagged if the segment is -1. One that is all zeros is no hint. */
typedef struct {
  float arclength, lateral, heading_error;
  int32_t segment, shortcut;
  uint32_t internal[2];
} TrackgenLocation;

typedef struct {
  float x, y, radius;
} TrackgenDisc;

typedef struct {
  float x, y, heading, length, width;
} TrackgenBox;

/* Clear if the clearance is at least 0, and flagged if it is NaN. */
typedef struct {
  float clearance, nearest[2], normal[2];
} TrackgenContact;

typedef struct {
  TrackgenContact contact;
  int32_t obstacle;
} TrackgenObstacleContact;

/* Fill it with zeros to reset a car. */
typedef struct {
  float reward;
  int32_t new_checkpoints, new_laps, wrong_way, flagged;
  float distance;
  int32_t checkpoints, laps;
  float lap_time, last_lap_time, best_lap_time;
  uint32_t internal[6];
} TrackgenProgress;

enum { TRACKGEN_GRID = 0, TRACKGEN_RANDOM = 1 };

typedef struct {
  int32_t kind;
  float gap, lateral, heading;
} TrackgenStart;

typedef struct {
  float lateral, acceleration, braking, top_speed;
} TrackgenSpeedLimits;

/* What `shapes` points to: float[2], TrackgenDisc or TrackgenBox. */
enum { TRACKGEN_POINTS = 0, TRACKGEN_DISCS = 1, TRACKGEN_BOXES = 2 };

/* `hints` may be null, or `out` itself. */
int trackgen_localize(const TrackgenBatch* batch, int32_t cars, const TrackgenPose* poses,
                      const TrackgenLocation* hints, TrackgenLocation* out, const int32_t* mask);
int trackgen_place(const TrackgenBatch* batch, int32_t cars, const TrackgenLocation* locations, TrackgenPose* out,
                   const int32_t* mask);

/* The value of the channel with this index at each location. `out` is float [envs][cars]. */
int trackgen_channel(const TrackgenBatch* batch, int32_t cars, int32_t index, const TrackgenLocation* locations,
                     float* out, const int32_t* mask);

int trackgen_collide(const TrackgenBatch* batch, int32_t cars, int32_t shape, const void* shapes, TrackgenContact* out,
                     const int32_t* mask);

/* Each env has `discs` obstacles. */
int trackgen_collide_obstacles(const TrackgenBatch* batch, int32_t cars, const TrackgenBox* boxes, int32_t discs,
                               const TrackgenDisc* obstacles, TrackgenObstacleContact* out, const int32_t* mask);

int trackgen_advance(const TrackgenBatch* batch, int32_t cars, const TrackgenLocation* locations, float dt,
                     int32_t checkpoints, TrackgenProgress* progress, const int32_t* mask);

/* `ranges` is float [envs][cars][rays]. */
int trackgen_scan(const TrackgenBatch* batch, int32_t cars, const TrackgenPose* poses, int32_t rays,
                  float field_of_view, float range, float* ranges, const int32_t* mask);

/* `out` is float [envs][cars][points][5]. */
int trackgen_look_ahead(const TrackgenBatch* batch, int32_t cars, const TrackgenPose* poses,
                        const TrackgenLocation* locations, int32_t points, float spacing, float* out,
                        const int32_t* mask);

/* `start` is on the host, or null for the default grid. `seeds` has one for each env, or is null for the tracks'. */
int trackgen_start_poses(const TrackgenBatch* batch, int32_t cars, const TrackgenStart* start, const int32_t* seeds,
                         TrackgenPose* out, const int32_t* mask);

/* `limits` is on the host. `speeds` is float [envs][stride], and `lap_times` float [envs]. */
int trackgen_speed_profile(const TrackgenBatch* batch, const TrackgenSpeedLimits* limits, float* speeds,
                           float* lap_times, const int32_t* mask);

/* An index of a batch's borders, with which exact collision is faster. Update it after each generation. */
typedef struct TrackgenIndex TrackgenIndex;
int trackgen_index_create(const TrackgenBatch* batch, TrackgenIndex** index);
void trackgen_index_destroy(TrackgenIndex* index);
int trackgen_index_update(TrackgenIndex* index, const int32_t* mask);
int trackgen_index_collide(const TrackgenIndex* index, int32_t cars, int32_t shape, const void* shapes,
                           TrackgenContact* out, const int32_t* mask);

/* A distance field of width by height texels for each env, in the batch's memory. Bake it after each generation;
 * until then, the envs that changed are tested against their tracks, which is slower. */
typedef struct TrackgenField TrackgenField;
int trackgen_field_create(const TrackgenBatch* batch, int32_t width, int32_t height, TrackgenField** field);
void trackgen_field_destroy(TrackgenField* field);
int trackgen_field_bake(TrackgenField* field, const TrackgenBatch* batch, const int32_t* mask);
int trackgen_field_collide(const TrackgenField* field, int32_t cars, int32_t shape, const void* shapes,
                           TrackgenContact* out, const int32_t* mask);

/* The same queries with each car's location, which makes boxes and scans faster, and keeps a car to its own branch
 * where a road passes over itself. `hints` may be null. */
int trackgen_collide_from(const TrackgenBatch* batch, int32_t cars, int32_t shape, const void* shapes,
                          const TrackgenLocation* hints, TrackgenContact* out, const int32_t* mask);
int trackgen_index_collide_from(const TrackgenIndex* index, int32_t cars, int32_t shape, const void* shapes,
                                const TrackgenLocation* hints, TrackgenContact* out, const int32_t* mask);
int trackgen_field_collide_from(const TrackgenField* field, int32_t cars, int32_t shape, const void* shapes,
                                const TrackgenLocation* hints, TrackgenContact* out, const int32_t* mask);
int trackgen_scan_from(const TrackgenBatch* batch, int32_t cars, const TrackgenPose* poses,
                       const TrackgenLocation* hints, int32_t rays, float field_of_view, float range, float* ranges,
                       const int32_t* mask);

/* What each box met of the borders on its way from a pose. `hints` are the locations of those poses, or null. */
int trackgen_sweep(const TrackgenBatch* batch, int32_t cars, const TrackgenPose* from, const TrackgenBox* boxes,
                   const TrackgenLocation* hints, TrackgenContact* out, const int32_t* mask);

/* Each box against the others of its env. `hints` and `from` may be null. */
int trackgen_collide_cars(const TrackgenBatch* batch, int32_t cars, const TrackgenBox* boxes,
                          const TrackgenLocation* hints, const TrackgenPose* from, TrackgenObstacleContact* out,
                          const int32_t* mask);

/* Shortens the ranges of a scan whose rays meet another box of the env, or one of its `discs` obstacles. */
int trackgen_occlude(const TrackgenBatch* batch, int32_t cars, const TrackgenBox* boxes, const TrackgenLocation* hints,
                     int32_t discs, const TrackgenDisc* obstacles, int32_t rays, float field_of_view, float range,
                     float* ranges, const int32_t* mask);

typedef struct {
  float radius, passage, start_gap;
} TrackgenObstacleRules;

/* Draws `discs` obstacles for each env. `rules` is on the host, or null for the defaults. `seeds` may be null. */
int trackgen_place_obstacles(const TrackgenBatch* batch, int32_t discs, const TrackgenObstacleRules* rules,
                             const int32_t* seeds, TrackgenDisc* out, const int32_t* mask);

/* Hills and bridges, which docs/heights.md describes. */

/* Flagged if the height is NaN. */
typedef struct {
  float height, normal[3];
} TrackgenSurface;

/* trackgen_localize with each car's `z`, float [envs][cars], which chooses the level of a bridge. */
int trackgen_localize_at_height(const TrackgenBatch* batch, int32_t cars, const TrackgenPose* poses, const float* z,
                                const TrackgenLocation* hints, TrackgenLocation* out, const int32_t* mask);

/* `points` is float [envs][cars][wheels][2], and `out` has a surface for each. `hints` has one for each car, or is
 * null. */
int trackgen_surface(const TrackgenBatch* batch, int32_t cars, int32_t wheels, const float* points,
                     const TrackgenLocation* hints, TrackgenSurface* out, const int32_t* mask);

/* The ground around each env's road, as width by height texels in the batch's memory. Bake it after each generation. */
typedef struct TrackgenTerrain TrackgenTerrain;
int trackgen_terrain_create(const TrackgenBatch* batch, int32_t width, int32_t height, TrackgenTerrain** terrain);
void trackgen_terrain_destroy(TrackgenTerrain* terrain);
int trackgen_terrain_bake(TrackgenTerrain* terrain, const TrackgenBatch* batch, const int32_t* mask);

/* `points` is float [envs][count][2], and `out` float [envs][count]. */
int trackgen_terrain_height(const TrackgenTerrain* terrain, int32_t count, const float* points, float* out,
                            const int32_t* mask);

/* Texel (i, j) has its centre at origin + (i + 0.5, j + 0.5) times texel. */
typedef struct {
  float origin[2], texel[2];
} TrackgenFrame;

/* float [envs][height][width], and a frame for each env. Either may be null. */
int trackgen_terrain_arrays(const TrackgenTerrain* terrain, const float** heights, const TrackgenFrame** frames);

/* Racing lines, which docs/racing-line.md describes. */

typedef struct TrackgenLines TrackgenLines;

enum { TRACKGEN_LEAST_TIME = 0, TRACKGEN_LEAST_CURVATURE = 1 };

/* A margin or a limit of -1 is automatic. */
typedef struct {
  int32_t objective;
  float margin, lateral, acceleration, braking, top_speed, relative_margin;
} TrackgenLineOptions;

enum {
  TRACKGEN_LINE_NO_TRACK = 0,
  TRACKGEN_LINE_FOUND = 1,
  TRACKGEN_LINE_TOO_NARROW = 2,
  TRACKGEN_LINE_TOO_SPARSE = 3,
  TRACKGEN_LINE_TOO_LONG = 4,
  TRACKGEN_LINE_NOT_CONVERGED = 5,
  TRACKGEN_LINE_TOO_STEEP = 6
};

typedef struct {
  int32_t status;
  float lap_time;
  TrackgenSpeedLimits limits;
  float margin;
  uint32_t stamp;
} TrackgenLineResult;

typedef struct {
  float offset, heading_error, speed;
} TrackgenLineLocation;

int trackgen_line_options_init(TrackgenLineOptions* options);

/* Finds the lines of a batch's tracks, in its memory. `options` may be null. Update them when the tracks change. */
int trackgen_lines_create(const TrackgenBatch* batch, const TrackgenLineOptions* options, TrackgenLines** lines);
int trackgen_lines_update(TrackgenLines* lines, const int32_t* mask);
void trackgen_lines_destroy(TrackgenLines* lines);

/* float [envs][stride][2], float [envs][stride], and a result for each env. Any of the three may be null. */
int trackgen_lines_arrays(const TrackgenLines* lines, const float** points, const float** speeds,
                          const TrackgenLineResult** results);

int trackgen_locate_on_line(const TrackgenLines* lines, int32_t cars, const TrackgenPose* poses,
                            const TrackgenLocation* locations, TrackgenLineLocation* out, const int32_t* mask);

/* `out` is float [envs][cars][points][3]. */
int trackgen_look_along_line(const TrackgenLines* lines, int32_t cars, const TrackgenPose* poses,
                             const TrackgenLocation* locations, int32_t points, float spacing, float* out,
                             const int32_t* mask);

/* The cars, which docs/cars.md describes. */

enum { TRACKGEN_KINEMATIC = 0, TRACKGEN_DYNAMIC = 1, TRACKGEN_SATURATING = 2 };

typedef struct {
  float mu, c_sf, c_sr, lf, lr, h, m, inertia;
  float s_min, s_max, sv_min, sv_max, v_min, v_max, a_max, v_switch, v_kinematic;
  float length, width;
} TrackgenVehicle;

typedef struct {
  float x, y, steering, speed, heading, yaw_rate, slip;
} TrackgenCarState;

typedef struct {
  float steering_rate, acceleration;
} TrackgenCarInput;

/* Gives the parameters of an F1TENTH car. */
int trackgen_vehicle_init(TrackgenVehicle* vehicle);
int trackgen_vehicle_set(TrackgenVehicle* vehicle, const char* name, float value);

/* Takes `count` states on by dt seconds. `vehicle` is on the host, or null for the default. The arrays are in the
 * memory `where`, and `friction` may be null. */
int trackgen_integrate(int32_t where, int32_t model, const TrackgenVehicle* vehicle, int32_t count,
                       TrackgenCarState* states, const TrackgenCarInput* inputs, const float* friction, float dt);

/* The same on the surface under each car. Without `surfaces`, the ground is level. */
int trackgen_integrate_on(int32_t where, int32_t model, const TrackgenVehicle* vehicle, int32_t count,
                          TrackgenCarState* states, const TrackgenCarInput* inputs, const float* friction,
                          const TrackgenSurface* surfaces, float dt);

/* A course, which docs/course.md and docs/races.md describe. */

typedef struct TrackgenCourse TrackgenCourse;

enum { TRACKGEN_NEW_TRACK_IF_FINISHED = 0, TRACKGEN_NEW_TRACK_ALWAYS = 1, TRACKGEN_NEW_TRACK_NEVER = 2 };
enum { TRACKGEN_AUTORESET_NEXT_STEP = 0, TRACKGEN_AUTORESET_OFF = 1 };

typedef struct {
  int32_t model, substeps;
  float dt;
  int32_t laps, max_steps, new_track, autoreset, drivers;
  float pace;
} TrackgenRaceRules;

typedef struct {
  int32_t cars;
  float car_length, car_width; /* in a race, leave them 0 and set the vehicle's */
  int32_t checkpoints;
  TrackgenStart start;
  int32_t rays; /* 0: no lidar */
  float field_of_view, range;
  int32_t look_ahead_points; /* 0: none */
  float look_ahead_spacing;
  TrackgenSpeedLimits speed_limits;  /* all 0: none */
  int32_t field_width, field_height; /* both 0: exact contacts */
  int32_t obstacles;
  TrackgenObstacleRules obstacle_rules;
  int32_t opponents, lidar_sees_traffic; /* 1, 0, or -1 for only in a race */
  int32_t is_race;
  TrackgenRaceRules race;
  TrackgenVehicle vehicle;
  uint32_t base, first;             /* the run's base seed, and the global index of env 0 */
  uint32_t first_track, num_tracks; /* the range of tracks; both 0: all */
  int32_t has_line;
  TrackgenLineOptions line;
  int32_t line_look_ahead_points; /* 0: none */
  float line_look_ahead_spacing;
  int32_t follow_line;                   /* 1, 0, or -1 for whenever there is a line */
  int32_t terrain_width, terrain_height; /* both 0: none */
} TrackgenCourseOptions;

/* Gives the defaults. Where a call takes options, null stands for these. */
int trackgen_course_options_init(TrackgenCourseOptions* options);

/* A course that generates its tracks, from one pipeline or from a mix of `count`, ... */
int trackgen_course_create(const char* preset, const char* toml, int32_t num_envs, int32_t where,
                           const TrackgenCourseOptions* options, TrackgenCourse** course);
int trackgen_course_create_mix(const TrackgenSource* sources, int32_t count, int32_t num_envs, int32_t where,
                               const TrackgenCourseOptions* options, TrackgenCourse** course);
/* ... one that draws them from a copy of a batch, ... */
int trackgen_course_create_pool(const TrackgenBatch* pool, int32_t num_envs, int32_t where,
                                const TrackgenCourseOptions* options, TrackgenCourse** course);
/* ... and one on the batch itself, in its memory, which needs trackgen_course_refresh. */
int trackgen_course_create_on(const TrackgenBatch* batch, const TrackgenCourseOptions* options,
                              TrackgenCourse** course);
void trackgen_course_destroy(TrackgenCourse* course);

/* `size` elements in the course's memory: bytes if `of_bools` is 1, or else int32_t. A null mask selects everything. */
typedef struct {
  const void* elements;
  size_t size;
  int32_t of_bools;
} TrackgenMask;

/* Begins a run in the selected envs. Env e gets the track with index first + e of the base seed. */
int trackgen_course_generate(TrackgenCourse* course, const TrackgenMask* mask, uint32_t base, uint32_t first);

/* These three begin the next episode: on a new track, on one that you have changed, and on the same one. For a reset,
 * the mask may be of cars, and `poses` may be null. */
int trackgen_course_regenerate(TrackgenCourse* course, const TrackgenMask* mask);
int trackgen_course_refresh(TrackgenCourse* course, const TrackgenMask* mask);
int trackgen_course_reset(TrackgenCourse* course, const TrackgenMask* mask, const TrackgenPose* poses);

/* `poses` is double [envs][cars][3]. */
int trackgen_course_set_poses(TrackgenCourse* course, const TrackgenMask* mask, const double* poses);

/* After you have moved the poses for the time dt. */
int trackgen_course_step(TrackgenCourse* course, float dt);

typedef struct {
  float steering, throttle;
} TrackgenAction;

/* One step of a race, and the next episode at once for the envs that have ended. */
int trackgen_course_act(TrackgenCourse* course, const TrackgenAction* actions);
int trackgen_course_restart(TrackgenCourse* course);

/* How a car's race stands. All that follow TRACKGEN_FINISHED are crashes. */
enum {
  TRACKGEN_RACING = 0,
  TRACKGEN_FINISHED = 1,
  TRACKGEN_OFF_ROAD = 2,
  TRACKGEN_HIT_OBSTACLE = 3,
  TRACKGEN_HIT_CAR = 4,
  TRACKGEN_SPUN = 5,
  TRACKGEN_BAD_INPUT = 6
};

/* A course's arrays. Write only to the poses and the altitudes, or in a race to the states and the vehicles. */
enum {
  TRACKGEN_COURSE_POSES = 0,             /* TrackgenPose [envs][cars] */
  TRACKGEN_COURSE_LOCATIONS = 1,         /* TrackgenLocation [envs][cars] */
  TRACKGEN_COURSE_CONTACTS = 2,          /* TrackgenContact [envs][cars] */
  TRACKGEN_COURSE_OBSTACLE_CONTACTS = 3, /* TrackgenObstacleContact [envs][cars] */
  TRACKGEN_COURSE_CAR_CONTACTS = 4,      /* the same */
  TRACKGEN_COURSE_PROGRESS = 5,          /* TrackgenProgress [envs][cars] */
  TRACKGEN_COURSE_PLACES = 6,            /* int32_t [envs][cars] */
  TRACKGEN_COURSE_RANGES = 7,            /* float [envs][cars][rays] */
  TRACKGEN_COURSE_LOOK_AHEAD = 8,        /* float [envs][cars][points][5] */
  TRACKGEN_COURSE_OBSTACLES = 9,         /* TrackgenDisc [envs][obstacles] */
  TRACKGEN_COURSE_SPEEDS = 10,           /* float [envs][stride] */
  TRACKGEN_COURSE_IDEAL_LAP_TIMES = 11,  /* float [envs] */
  TRACKGEN_COURSE_STATES = 12,           /* TrackgenCarState [envs][cars] */
  TRACKGEN_COURSE_OUTCOMES = 13,         /* int32_t [envs][cars] */
  TRACKGEN_COURSE_OBSERVATIONS = 14,     /* float [envs][cars][as docs/races.md says] */
  TRACKGEN_COURSE_VEHICLES = 15,         /* TrackgenVehicle [envs] */
  TRACKGEN_COURSE_REWARDS = 16,          /* float [envs] */
  TRACKGEN_COURSE_TERMINATED = 17,       /* uint8_t [envs] */
  TRACKGEN_COURSE_TRUNCATED = 18,        /* the same */
  TRACKGEN_COURSE_STEPS = 19,            /* int32_t [envs] */
  TRACKGEN_COURSE_LINE_POINTS = 20,      /* float [envs][stride][2] */
  TRACKGEN_COURSE_LINE_SPEEDS = 21,      /* float [envs][stride] */
  TRACKGEN_COURSE_LINE_RESULTS = 22,     /* TrackgenLineResult [envs] */
  TRACKGEN_COURSE_LINE_LOCATIONS = 23,   /* TrackgenLineLocation [envs][cars] */
  TRACKGEN_COURSE_LINE_LOOK_AHEAD = 24,  /* float [envs][cars][points][3] */
  TRACKGEN_COURSE_ALTITUDES = 25,        /* float [envs][cars] */
  TRACKGEN_COURSE_SURFACES = 26,         /* TrackgenSurface [envs][cars] */
  TRACKGEN_COURSE_TERRAIN = 27,          /* float [envs][terrain_height][terrain_width] */
  TRACKGEN_COURSE_TERRAIN_FRAMES = 28    /* TrackgenFrame [envs] */
};

/* The pointers are good until the course is destroyed. An array that the options leave out has 0 bytes, and `bytes` may
 * be null. */
int trackgen_course_array(const TrackgenCourse* course, int32_t which, void** data, size_t* bytes);
int trackgen_course_channel(const TrackgenCourse* course, int32_t index, const float** values);

/* A new handle to the course's own tracks, for the calls on batches. */
int trackgen_course_tracks(const TrackgenCourse* course, TrackgenBatch** batch);

/* The course's state, on the host, as one record for each env after the other. `bytes` is the size of them all. */
int trackgen_course_record_bytes(const TrackgenCourse* course, size_t* bytes_of_one);
int trackgen_course_save(const TrackgenCourse* course, void* records, size_t bytes);
int trackgen_course_restore(TrackgenCourse* course, const void* records, size_t bytes);

/* Gate courses for drones, which docs/gates.md describes. */

/* A batch with a gate course for each env. */
typedef struct TrackgenGates TrackgenGates;

/* Its arrays. An env's gates and points are NaN past its counts. */
enum {
  TRACKGEN_GATES_POSITION = 0,     /* float [envs][max_gates][3] */
  TRACKGEN_GATES_ORIENTATION = 1,  /* float [envs][max_gates][4]: x, y, z, w */
  TRACKGEN_GATES_SIZE = 2,         /* float [envs][max_gates][2]: width, height */
  TRACKGEN_GATES_FRAME = 3,        /* the same: bar, depth */
  TRACKGEN_GATES_PATH = 4,         /* float [envs][path_stride][3] */
  TRACKGEN_GATES_ARCLENGTH = 5,    /* float [envs][path_stride] */
  TRACKGEN_GATES_COUNT = 6,        /* int32_t [envs] */
  TRACKGEN_GATES_LENGTH = 7,       /* float [envs] */
  TRACKGEN_GATES_SEED = 8,         /* int32_t [envs] */
  TRACKGEN_GATES_ATTEMPTS = 9,     /* int32_t [envs] */
  TRACKGEN_GATES_STATUS = 10,      /* uint8_t [envs] */
  TRACKGEN_GATES_PATH_COUNT = 11,  /* int32_t [envs] */
  TRACKGEN_GATES_DRONE_RADIUS = 12 /* float [envs] */
};

/* Gives env e the course with index first + e of the base seed. `preset` and `toml` change the settings of gates. */
int trackgen_gates_generate(const char* preset, const char* toml, int32_t num_envs, int32_t where, uint32_t base,
                            uint32_t first, TrackgenGates** gates);

/* All courses of a file. It fails in a build without the component io. */
int trackgen_gates_load(const char* path, int32_t where, TrackgenGates** gates);
void trackgen_gates_destroy(TrackgenGates* gates);

int trackgen_gates_shape(const TrackgenGates* gates, int32_t* num_envs, int32_t* max_gates, int32_t* path_stride);
int trackgen_gates_array(const TrackgenGates* gates, int32_t which, const void** data);
int trackgen_gates_parameters(const TrackgenGates* gates, TrackgenParameters* parameters);

typedef struct {
  float position[3], orientation[4];
} TrackgenDronePose;

/* Fill it with zeros to reset a drone. */
typedef struct {
  int32_t new_gates, new_laps, wrong_way, wrong_gate, flagged;
  float gain;
  int32_t next_gate;
  float distance;
  int32_t gates, laps;
  float lap_time, last_lap_time, best_lap_time;
  uint32_t internal[5];
} TrackgenGateProgress;

/* Clear if the gate is -1 and the fraction 1, and flagged if the fraction is NaN. */
typedef struct {
  int32_t gate;
  float fraction;
} TrackgenGateContact;

/* Flagged if the segment is -1. One that is all zeros is no hint. */
typedef struct {
  float arclength, distance;
  int32_t segment;
  uint32_t internal;
} TrackgenPathLocation;

/* The queries, for `drones` drones in each env. Positions are float [envs][drones][3]. */
int trackgen_gates_advance(const TrackgenGates* gates, int32_t drones, const float* positions, float dt,
                           TrackgenGateProgress* progress, const int32_t* mask);
int trackgen_gates_collide(const TrackgenGates* gates, int32_t drones, const float* from, const float* to, float radius,
                           TrackgenGateContact* out, const int32_t* mask);

/* `hints` may be null, or `out` itself. */
int trackgen_gates_localize(const TrackgenGates* gates, int32_t drones, const float* positions,
                            const TrackgenPathLocation* hints, TrackgenPathLocation* out, const int32_t* mask);
int trackgen_gates_place(const TrackgenGates* gates, int32_t drones, const float* arclengths, TrackgenDronePose* out,
                         const int32_t* mask);

/* `out` is float [envs][drones][ahead][11]. */
int trackgen_gates_look_ahead(const TrackgenGates* gates, int32_t drones, const TrackgenDronePose* poses,
                              const TrackgenGateProgress* progress, int32_t ahead, float* out, const int32_t* mask);

/* Gate courses with drones on them. Its calls mirror those of a TrackgenCourse. */
typedef struct TrackgenGateCourse TrackgenGateCourse;

typedef struct {
  int32_t drones;
  float radius; /* -1: that for which each course was proven */
  int32_t gates_ahead;
  uint32_t base, first; /* the run's base seed, and the global index of env 0 */
} TrackgenGateCourseOptions;

int trackgen_gate_course_options_init(TrackgenGateCourseOptions* options);

/* One that generates its courses, and one on a batch, in its memory, which needs trackgen_gate_course_reset. */
int trackgen_gate_course_create(const char* preset, const char* toml, int32_t num_envs, int32_t where,
                                const TrackgenGateCourseOptions* options, TrackgenGateCourse** course);
int trackgen_gate_course_create_from(const TrackgenSource* source, int32_t num_envs, int32_t where,
                                     const TrackgenGateCourseOptions* options, TrackgenGateCourse** course);
int trackgen_gate_course_create_on(const TrackgenGates* gates, const TrackgenGateCourseOptions* options,
                                   TrackgenGateCourse** course);
void trackgen_gate_course_destroy(TrackgenGateCourse* course);

int trackgen_gate_course_generate(TrackgenGateCourse* course, const TrackgenMask* mask, uint32_t base, uint32_t first);
int trackgen_gate_course_regenerate(TrackgenGateCourse* course, const TrackgenMask* mask);

/* The mask may be of drones. `poses` and `next_gates` have an element for each drone, or are null. */
int trackgen_gate_course_reset(TrackgenGateCourse* course, const TrackgenMask* mask, const TrackgenDronePose* poses,
                               const int32_t* next_gates);

/* After you have moved the poses for the time dt. */
int trackgen_gate_course_step(TrackgenGateCourse* course, float dt);

/* Its arrays, each with an element for [envs][drones]. Write only to the poses. */
enum {
  TRACKGEN_DRONE_POSES = 0,     /* TrackgenDronePose */
  TRACKGEN_DRONE_PROGRESS = 1,  /* TrackgenGateProgress */
  TRACKGEN_DRONE_CONTACTS = 2,  /* TrackgenGateContact */
  TRACKGEN_DRONE_LOCATIONS = 3, /* TrackgenPathLocation */
  TRACKGEN_DRONE_LOOK_AHEAD = 4 /* float [gates_ahead][11] */
};

int trackgen_gate_course_array(const TrackgenGateCourse* course, int32_t which, void** data, size_t* bytes);

/* A new handle to the course's own gates. */
int trackgen_gate_course_gates(const TrackgenGateCourse* course, TrackgenGates** gates);

#ifdef __cplusplus
}
#endif

#endif
