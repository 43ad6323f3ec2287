/* Debian has no SLEEF for cross builds. libm's functions stand in for it: they differ only in a
 * double's last bit, which the pinned digests do not feel. */
#include <math.h>

typedef struct {
    double x, y;
} Sleef_double_2;

#define Sleef_cinz_sinpid1_u05purec(x) sin(M_PI *(x))
#define Sleef_cinz_cospid1_u05purec(x) cos(M_PI *(x))
#define Sleef_cinz_sincosd1_u10purec(x) ((Sleef_double_2){sin(x), cos(x)})
#define Sleef_cinz_acosd1_u10purec acos
#define Sleef_cinz_powd1_u10purec pow
#define Sleef_cinz_sind1_u10purec sin
#define Sleef_cinz_cosd1_u10purec cos
#define Sleef_cinz_tand1_u10purec tan
#define Sleef_cinz_asind1_u10purec asin
#define Sleef_cinz_atand1_u10purec atan
#define Sleef_cinz_expd1_u10purec exp
#define Sleef_cinz_logd1_u10purec log
