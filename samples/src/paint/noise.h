/* Randomness that repeats: every value is a hash of where it is asked for. */
#ifndef PAINT_NOISE_H
#define PAINT_NOISE_H

/* A number from 0 up to 1 that depends on nothing but its arguments. */
double random_at(int seed, int a, int b);

/* Likewise, a whole number from 0 up to `limit`. */
int random_int(int seed, int a, int b, int limit);

/* Smooth noise from -1 to 1 that tiles with a background, on a grid of `columns` by `rows`. */
double noise(int seed, double x, double y, int columns, int rows);

/* `noise` with two finer octaves on top. */
double fractal_noise(int seed, double x, double y, int columns, int rows);

#endif
