/* The GLSL side of shading/prelude.h. embed.cmake puts it before all other shader source. */
#define real float
#define mask bool
#define INLINE
#define STRUCT(name) struct name
#define R(value) (value)
#define R_OF_INT(value) float(value)

#define choose(condition, chosen, otherwise) ((condition) ? (chosen) : (otherwise))
#define both(a, b) ((a) && (b))
#define any_lane(condition) (condition)
#define minimum min
#define maximum max
#define absolute abs
#define round_down floor
#define square_root sqrt
#define log_base2 log2

#define Float4 vec4
#define Address uint
