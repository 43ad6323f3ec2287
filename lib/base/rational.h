/* Exact fractions for times, rates and speeds, so that loops never drift. */
#ifndef RFX_BASE_RATIONAL_H
#define RFX_BASE_RATIONAL_H

#include "rasterfx.h"

/* The options' ranges keep a time times a speed inside 128 bits. */
__extension__ typedef __int128 rfx_int128;

/* Always in lowest terms, with a positive denominator. All zero bytes mean "not given". */
typedef struct rfx_rational {
    rfx_int128 num, den;
} rfx_rational;

rfx_rational rfx_ratio(rfx_int128 num, rfx_int128 den);
rfx_rational rfx_plus(rfx_rational a, rfx_rational b);
rfx_rational rfx_minus(rfx_rational a, rfx_rational b);
rfx_rational rfx_times(rfx_rational a, rfx_rational b);
rfx_rational rfx_over(rfx_rational a, rfx_rational b);

/* From 0 up to `modulus`, for a negative value too. */
rfx_rational rfx_modulo(rfx_rational value, int modulus);

static inline rfx_rational rfx_wrapped(rfx_rational value, rfx_rational length)
{
    return rfx_times(rfx_modulo(rfx_over(value, length), 1), length);
}

/* Finer fractions are rounded, which keeps later arithmetic inside 128 bits. It also turns a
 * script's 0.30000000000000004 back into 0.3. */
enum { RFX_FINEST = 1000000000 };

/* Rounds to the nearest multiple of 1/`parts`. */
rfx_rational rfx_nearest(double value, int64_t parts);

/* Rounds to a multiple of 1/RFX_FINEST, if the denominator is larger than that. */
rfx_rational rfx_coarsened(rfx_rational value);

/* Halves round up. */
rfx_int128 rfx_round(rfx_rational value);

static inline rfx_rational rfx_whole(rfx_int128 value)
{
    return (rfx_rational){value, 1};
}

static inline bool rfx_is_given(rfx_rational value)
{
    return value.den != 0;
}

static inline rfx_rational rfx_or_zero(rfx_rational value)
{
    return rfx_is_given(value) ? value : rfx_whole(0);
}

static inline bool rfx_is_less(rfx_rational a, rfx_rational b)
{
    return a.num * b.den < b.num * a.den;
}

static inline bool rfx_exceeds(rfx_rational value, int64_t limit)
{
    return value.num > value.den * limit;
}

static inline double rfx_to_double(rfx_rational value)
{
    return (double)value.num / (double)value.den;
}

static inline double rfx_given_or(rfx_rational value, double fallback)
{
    return rfx_is_given(value) ? rfx_to_double(value) : fallback;
}

static inline rfx_fraction rfx_to_fraction(rfx_rational value)
{
    return (rfx_fraction){(int64_t)value.num, (int64_t)value.den};
}

#endif
