/* Small things that every folder uses. */
#ifndef RFX_BASE_COMMON_H
#define RFX_BASE_COMMON_H

#define RFX_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define RFX_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RFX_MAX(a, b) ((a) > (b) ? (a) : (b))
#define RFX_CLAMP(value, low, high) RFX_MIN(RFX_MAX(value, low), high)
#define RFX_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define RFX_CEIL_DIV(a, b) (((a) + (b)-1) / (b))

/* Points `item` at each of an array's items in turn. An empty array may be NULL. */
#define RFX_EACH(item, items, count) \
    for (__typeof__ (&*(items))(item) = (items); (item) && (item) < (items) + (count); (item)++)

#define RFX_PRINTF(text, first) __attribute__((format(printf, text, first)))

#endif
