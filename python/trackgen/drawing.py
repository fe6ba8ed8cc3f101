"""Tracks on Matplotlib's axes."""

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _checks
from .arrays import to_numpy
from .results import Status

if TYPE_CHECKING:
    from .tracks import TrackBatch


def plot(tracks: "TrackBatch", index: int = 0, ax: Any = None) -> Any:
    """Draws one track of a batch, with its start line and direction, and returns the axes. One that is not valid is red.

    Its racing line, if the batch has them, is coloured by speed. The default axes are pyplot's current ones.
    """
    from matplotlib import collections, patches, path

    if not hasattr(tracks, "center"):
        raise _checks.wrong_type("tracks", tracks, "a TrackBatch")
    index = _checks.integer("index", index, -len(tracks), len(tracks) - 1)
    count = int(to_numpy(tracks.count[index]))
    if count < 3:
        raise ValueError(f"index is {index}, expected that of a track with a road")
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
    left, right = to_numpy(tracks.left[index, :count]), to_numpy(tracks.right[index, :count])
    rings = (path.Path(np.vstack([border, border[:1]]), closed=True) for border in (left, right[::-1]))
    colour = "#3d434d" if to_numpy(tracks.status[index]) == Status.valid else "#d13b3b"
    ax.add_patch(patches.PathPatch(path.Path.make_compound_path(*rings), color=colour, linewidth=0.5))
    if tracks.lines is not None:
        line = to_numpy(tracks.lines.points[index, :count])
        chords = list(np.stack([line, np.roll(line, -1, axis=0)], axis=1))
        ax.add_collection(collections.LineCollection(chords, array=to_numpy(tracks.lines.speeds[index, :count])))
    middle, across = (left[0] + right[0]) / 2, left[0] - right[0]
    ax.plot(*np.transpose([left[0], right[0]]), color="white", linewidth=1.5, solid_capstyle="butt")
    arrow = {"arrowstyle": "-|>", "color": "#f5a623", "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", middle + 2 * np.array([across[1], -across[0]]), middle, arrowprops=arrow)
    ax.set_aspect("equal")
    ax.autoscale_view()
    return ax
