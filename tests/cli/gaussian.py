"""A true Gaussian blur, in double precision."""
import numpy as np
from light import premultiplied


def blurred(planes, sigma, mode):
    """`mode` is np.pad's, for what lies past the edges."""
    reach = int(5 * sigma) + 1
    weights = np.exp(-(np.arange(-reach, reach + 1) ** 2) / (2 * sigma**2))
    for axis in (0, 1):
        padded = np.pad(np.eye(planes.shape[axis]), [(reach, reach), (0, 0)], mode)
        matrix = np.apply_along_axis(np.convolve, 0, padded, weights / weights.sum(), "valid")
        planes = np.moveaxis(np.tensordot(matrix, planes, (1, axis)), 0, axis)
    return planes


def gaussian(picture, sigma, mode="edge"):
    return blurred(premultiplied(picture), sigma, mode)
