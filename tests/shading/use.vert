/* Calls the per-vertex shading as a GPU would, for glslangValidator. */
uniform Mirage mirage;
in vec3 clip;

void main()
{
    Wobbled moved = wobbled(mirage, clip.x, clip.y, clip.z);
    gl_Position = vec4(moved.x, clip.y, clip.z / moved.depth, clip.z);
}
