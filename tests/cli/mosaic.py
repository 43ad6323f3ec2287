"""A statement of the mosaic, for the effect's tests and the transition's."""

import numpy as np
from light import premultiplied


def mosaic(picture, side):
    """Blocks from the centre, each of which is the alpha-weighted mean of its pixels."""
    means = premultiplied(picture)
    for axis in (0, 1):
        length = picture.shape[axis]
        blocks = np.floor((np.arange(length) + 0.5 - length / 2) / side)
        shares = blocks[:, None] == blocks
        means = np.moveaxis(
            np.tensordot(shares / shares.sum(1)[:, None], means, (1, axis)), 0, axis
        )
    means[..., :3] *= 255 / np.maximum(means[..., 3:], 1e-9)
    return means
