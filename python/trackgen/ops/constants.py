"""The numbers that the built-in generators share."""

from .. import _native

#: The size across of a loop that the default road suits.
TARGET_EXTENT: float = round(_native.TARGET_EXTENT, 6)
#: What an env's `size` is clamped to.
SIZE_BOUNDS: tuple[float, float] = (round(_native.SIZE_BOUNDS[0], 6), round(_native.SIZE_BOUNDS[1], 6))
#: As a float32.
TWO_PI: float = _native.TWO_PI
