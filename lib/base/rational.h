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

rfx_rational rfx_rational_make(rfx_int128 num, rfx_int128 den);
rfx_rational rfx_rational_add(rfx_rational a, rfx_rational b);
rfx_rational rfx_rational_sub(rfx_rational a, rfx_rational b);
rfx_rational rfx_rational_mul(rfx_rational a, rfx_rational b);
rfx_rational rfx_rational_div(rfx_rational a, rfx_rational b);

/* From 0 up to `modulus`, for a negative value too. */
rfx_rational rfx_rational_mod_int(rfx_rational value, int modulus);

static inline rfx_rational rfx_rational_mod(rfx_rational value, rfx_rational length)
{
    return rfx_rational_mul(rfx_rational_mod_int(rfx_rational_div(value, length), 1), length);
}

/* Finer fractions are rounded, which keeps later arithmetic inside 128 bits. It also turns a
 * script's 0.30000000000000004 back into 0.3. */
enum { RFX_MAX_DENOMINATOR = 1000000000 };

/* Rounds to the nearest multiple of 1/`parts`. */
rfx_rational rfx_rational_from_double(double value, int64_t parts);

/* Rounds to a multiple of 1/RFX_MAX_DENOMINATOR, if the denominator is larger than that. */
rfx_rational rfx_rational_limit(rfx_rational value);

/* Halves round up. */
rfx_int128 rfx_rational_round(rfx_rational value);

static inline rfx_rational rfx_rational_int(rfx_int128 value)
{
    return (rfx_rational){value, 1};
}

static inline bool rfx_rational_is_set(rfx_rational value)
{
    return value.den != 0;
}

static inline rfx_rational rfx_rational_or_zero(rfx_rational value)
{
    return rfx_rational_is_set(value) ? value : rfx_rational_int(0);
}

static inline bool rfx_rational_less(rfx_rational a, rfx_rational b)
{
    return a.num * b.den < b.num * a.den;
}

static inline bool rfx_rational_exceeds(rfx_rational value, int64_t limit)
{
    return value.num > value.den * limit;
}

static inline double rfx_rational_to_double(rfx_rational value)
{
    return (double)value.num / (double)value.den;
}

static inline double rfx_rational_double_or(rfx_rational value, double fallback)
{
    return rfx_rational_is_set(value) ? rfx_rational_to_double(value) : fallback;
}

static inline rfx_fraction rfx_rational_to_fraction(rfx_rational value)
{
    return (rfx_fraction){(int64_t)value.num, (int64_t)value.den};
}

#endif
