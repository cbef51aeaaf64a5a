#include "harmonics.glsl"
#include "harmonics_matrix.glsl"

// The application has projected the probe into sceneProbe. Two of the mistakes spoil that here.
vec3 coefficient(int i) {
    vec3 c = sceneProbe[i];
#if UPSIDE_DOWN
    if (i == 1 || i == 4 || i == 5) // the functions that are odd in y
        c = -c;
#endif
    return c;
}

mat4 matrixOf(int k) {
    vec3 nine[9];
    for (int i = 0; i < 9; ++i) {
        nine[i] = coefficient(i);
#if NO_COSINE
        nine[i] *= PI / A[band(i)];
#endif
    }
    return irradianceMatrix(nine, k);
}

// The length of each band's red coefficients, taken as a vector.
vec3 redLengths() {
    vec3 squares = vec3(0.0);
    for (int i = 0; i < 9; ++i)
        squares[band(i)] += sceneProbe[i].r * sceneProbe[i].r;
    return sqrt(squares);
}
