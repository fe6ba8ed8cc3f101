"""Closed race tracks for batched simulators, and a Gymnasium environment that races on them.

>>> import gymnasium, trackgen
>>> tracks = trackgen.generate(1000, seed=7, preset="f1tenth")
>>> env = gymnasium.make_vec("trackgen/Race-v0", num_envs=1024)
"""

import gymnasium

from . import ops
from ._batch import concatenate
from ._settings import gate_presets, presets
from .arrays import Array, DeviceArray, array
from .cars import integrate, vehicle_parameters
from .context import BuildInfo, LaunchContext, build_info, num_threads, set_num_threads
from .course import Course
from .drawing import plot
from .env import RaceEnv, RaceVectorEnv
from .files import export_formats, import_gates, import_tracks, load, load_gates
from .gate_course import GateCourse
from .gates import GateBatch, generate_gates
from .options import Lidar, LookAhead, Obstacles, RaceRules, RacingLine, SpeedLimits, Start
from .results import (
    Contacts,
    DriveOutcome,
    DriveResults,
    GateContacts,
    GateProgress,
    ImportRemarks,
    LineLocations,
    Lines,
    LineStatus,
    Locations,
    ObstacleContacts,
    Outcome,
    PathLocations,
    Progress,
    ShapeStatistics,
    Status,
    Surfaces,
    Terrain,
)
from .rollout import Rollout
from .textures import Texture, TextureBatch
from .tracks import TrackBatch, drive, generate
from .volumes import TrackVolume, Volume, VolumeBuilder, bake_volume, load_volume

__version__ = build_info().version

__all__ = [
    "Array",
    "BuildInfo",
    "Contacts",
    "Course",
    "DeviceArray",
    "DriveOutcome",
    "DriveResults",
    "GateBatch",
    "GateContacts",
    "GateCourse",
    "GateProgress",
    "ImportRemarks",
    "LaunchContext",
    "Lidar",
    "LineLocations",
    "LineStatus",
    "Lines",
    "Locations",
    "LookAhead",
    "ObstacleContacts",
    "Obstacles",
    "Outcome",
    "PathLocations",
    "Progress",
    "RaceEnv",
    "RaceRules",
    "RaceVectorEnv",
    "RacingLine",
    "Rollout",
    "ShapeStatistics",
    "SpeedLimits",
    "Start",
    "Status",
    "Surfaces",
    "Terrain",
    "Texture",
    "TextureBatch",
    "TrackBatch",
    "TrackVolume",
    "Volume",
    "VolumeBuilder",
    "array",
    "bake_volume",
    "build_info",
    "concatenate",
    "drive",
    "export_formats",
    "gate_presets",
    "generate",
    "generate_gates",
    "import_gates",
    "import_tracks",
    "integrate",
    "load",
    "load_gates",
    "load_volume",
    "num_threads",
    "ops",
    "plot",
    "presets",
    "set_num_threads",
    "vehicle_parameters",
]

gymnasium.register(
    "trackgen/Race-v0",
    entry_point="trackgen.env:RaceEnv",
    vector_entry_point="trackgen.env:RaceVectorEnv",
    max_episode_steps=RaceRules.max_steps,
)
