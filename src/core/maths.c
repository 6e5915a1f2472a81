/* Each function reduces its argument to a small range, and sums a Taylor series there. */
#include "core/maths.h"

#include <string.h>

/* ln 2 and pi / 2, split so that a whole multiple of the leading part is exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define HALF_PI_HIGH 0x1.921fb544p+0
#define HALF_PI_LOW 0x1.0b4611a626331p-34

static const double inverse_factorial[] = {1.0,
                                           1.0,
                                           1.0 / 2,
                                           1.0 / 6,
                                           1.0 / 24,
                                           1.0 / 120,
                                           1.0 / 720,
                                           1.0 / 5040,
                                           1.0 / 40320,
                                           1.0 / 362880,
                                           1.0 / 3628800,
                                           1.0 / 39916800,
                                           1.0 / 479001600,
                                           1.0 / 6227020800.0,
                                           1.0 / 87178291200.0,
                                           1.0 / 1307674368000.0,
                                           1.0 / 20922789888000.0,
                                           1.0 / 355687428096000.0};

/* sin(angle + quarter_turns * pi / 2) */
static double turned_sine(double angle, int64_t quarter_turns)
{
    if (!(fabs(angle) < 1e15))
        return NAN;
    const int64_t whole = wold_floor(angle * (2 / WOLD_PI) + 0.5);
    const double rest = (angle - (double)whole * HALF_PI_HIGH) - (double)whole * HALF_PI_LOW;
    const int64_t quadrant = (whole + quarter_turns) & 3;
    const int odd = !(quadrant & 1);
    double sum = 0;
    for (int power = 16; power >= 0; power -= 2)
        sum = inverse_factorial[power + odd] - sum * (rest * rest);
    sum = odd ? sum * rest : sum;
    return quadrant & 2 ? -sum : sum;
}

double wold_sin(double angle)
{
    return turned_sine(angle, 0);
}

double wold_cos(double angle)
{
    return turned_sine(angle, 1);
}

double wold_tan(double angle)
{
    return wold_sin(angle) / wold_cos(angle);
}

/* 1 + s / 3 + s^2 / 5 and so on, for |s| under 0.04: the series of both atan and atanh. */
static double odd_series(double s)
{
    static const double inverse_odd[] = {1.0,      1.0 / 3,  1.0 / 5,  1.0 / 7,
                                         1.0 / 9,  1.0 / 11, 1.0 / 13, 1.0 / 15,
                                         1.0 / 17, 1.0 / 19, 1.0 / 21, 1.0 / 23};
    double sum = 0;
    for (int term = 11; term >= 0; term--)
        sum = inverse_odd[term] + sum * s;
    return sum;
}

double wold_atan2(double y, double x)
{
    const double across = fabs(x), up = fabs(y);
    double t = up > across ? across / up : across > 0 ? up / across : up;
    /* Halve the angle twice. */
    t /= 1 + sqrt(1 + t * t);
    t /= 1 + sqrt(1 + t * t);
    double angle = 4 * t * odd_series(-t * t);
    if (up > across)
        angle = WOLD_PI / 2 - angle;
    if (x < 0)
        angle = WOLD_PI - angle;
    return y < 0 ? -angle : angle;
}

double wold_exp(double x)
{
    if (!(fabs(x) < 708))
        return x < 0 ? 0 : x * INFINITY;
    const int64_t whole = wold_floor(x * (1 / (LN2_HIGH + LN2_LOW)) + 0.5);
    const double rest = (x - (double)whole * LN2_HIGH) - (double)whole * LN2_LOW;
    double sum = 0;
    for (int power = 13; power >= 0; power--)
        sum = inverse_factorial[power] + sum * rest;
    const uint64_t bits = (uint64_t)(whole + 1023) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return sum * scale;
}

double wold_log(double x)
{
    if (!(x > 0 && x < INFINITY))
        return x == 0 ? -INFINITY : x > 0 ? x : NAN;
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.7071) {
        mantissa *= 2;
        exponent--;
    }
    const double t = (mantissa - 1) / (mantissa + 1);
    return exponent * LN2_HIGH + (2 * t * odd_series(t * t) + exponent * LN2_LOW);
}

double wold_pow(double base, double exponent)
{
    return exponent == 0 ? 1 : wold_exp(exponent * wold_log(base));
}
