/* The wind's bend of a vertex, in its mesh's own space. */

INLINE Vec apply_bend(Bend bend, Vec position)
{
    real height = vec_dot(position, vec_of(bend.up)) + bend.base;
    return vec_add(position, vec_scale(vec_of(bend.offset), height * height));
}
