"""sRGB's curve and premultiplied alpha, in double precision."""
import numpy as np


def to_linear(levels):
    """From 0..255 to light, which runs from 0 to 1."""
    value = levels / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def to_srgb(light):
    return 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def premultiplied(pixels):
    return np.concatenate([pixels[..., :3] * (pixels[..., 3:] / 255), pixels[..., 3:]], axis=-1)
