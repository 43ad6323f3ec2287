#include "base/rational.h"

#include <assert.h>
#include <math.h>

static rfx_int128 gcd(rfx_int128 a, rfx_int128 b)
{
    while (b != 0) {
        const rfx_int128 rest = a % b;
        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}

static rfx_int128 floor_remainder(rfx_int128 value, rfx_int128 modulus)
{
    const rfx_int128 rest = value % modulus;
    return rest < 0 ? rest + modulus : rest;
}

rfx_rational rfx_rational_make(rfx_int128 num, rfx_int128 den)
{
    assert(den != 0);
    const rfx_int128 divisor = gcd(num, den) * (den < 0 ? -1 : 1);
    return (rfx_rational){num / divisor, den / divisor};
}

rfx_rational rfx_rational_add(rfx_rational a, rfx_rational b)
{
    return rfx_rational_make(a.num * b.den + b.num * a.den, a.den * b.den);
}

rfx_rational rfx_rational_sub(rfx_rational a, rfx_rational b)
{
    return rfx_rational_add(a, (rfx_rational){-b.num, b.den});
}

rfx_rational rfx_rational_mul(rfx_rational a, rfx_rational b)
{
    return rfx_rational_make(a.num * b.num, a.den * b.den);
}

rfx_rational rfx_rational_div(rfx_rational a, rfx_rational b)
{
    return rfx_rational_make(a.num * b.den, a.den * b.num);
}

rfx_rational rfx_rational_mod_int(rfx_rational value, int modulus)
{
    return rfx_rational_make(floor_remainder(value.num, value.den * modulus), value.den);
}

rfx_rational rfx_rational_from_double(double value, int64_t parts)
{
    return rfx_rational_make(llround(value * (double)parts), parts);
}

rfx_rational rfx_rational_limit(rfx_rational value)
{
    return value.den <= RFX_MAX_DENOMINATOR
               ? value
               : rfx_rational_from_double(rfx_rational_to_double(value), RFX_MAX_DENOMINATOR);
}

rfx_int128 rfx_rational_round(rfx_rational value)
{
    const rfx_int128 doubled = 2 * value.num + value.den;
    return (doubled - floor_remainder(doubled, 2 * value.den)) / (2 * value.den);
}
