#include "harmonics.glsl"
#include "harmonics_matrix.glsl"

// Three of Paul Debevec's probes, as Ramamoorthi and Hanrahan projected them, to two decimals.
const vec3 grace[9] = vec3[](
    vec3(0.79, 0.44, 0.54),
    vec3(0.39, 0.35, 0.60), vec3(-0.34, -0.18, -0.27), vec3(-0.29, -0.06, 0.01),
#if COEFFICIENT_SIGN
    vec3(-0.11, -0.05, 0.12),
#else
    vec3(-0.11, -0.05, -0.12),
#endif
    vec3(-0.26, -0.22, -0.47), vec3(-0.16, -0.09, -0.15), vec3(0.56, 0.21, 0.14),
    vec3(0.21, -0.05, -0.30));

const vec3 eucalyptus[9] = vec3[](
    vec3(0.38, 0.43, 0.45),
    vec3(0.29, 0.36, 0.41), vec3(0.04, 0.03, 0.01), vec3(-0.10, -0.10, -0.09),
    vec3(-0.06, -0.06, -0.04), vec3(0.01, -0.01, -0.05), vec3(-0.09, -0.13, -0.15),
    vec3(-0.06, -0.05, -0.04), vec3(0.02, 0.00, -0.05));

const vec3 stPeters[9] = vec3[](
    vec3(0.36, 0.26, 0.23),
    vec3(0.18, 0.14, 0.13), vec3(-0.02, -0.01, 0.00), vec3(0.03, 0.02, 0.01),
    vec3(0.02, 0.01, 0.00), vec3(-0.05, -0.03, -0.01), vec3(-0.09, -0.08, -0.07),
    vec3(0.01, 0.00, 0.00), vec3(-0.08, -0.03, 0.00));

vec3 coefficient(int i) {
    if (table == 0) return grace[i];
    if (table == 1) return eucalyptus[i];
    if (table == 2) return stPeters[i];
    return vec3(i == 0 ? 2.0 * sqrt(PI) : 0.0); // a radiance of 1 all round
}

mat4 matrixOf(int k) {
    vec3 nine[9];
    for (int i = 0; i < 9; ++i)
        nine[i] = coefficient(i);
    return irradianceMatrix(nine, k);
}

vec3 irradianceAt(vec3 normal) {
    vec4 n = vec4(normalize(normal), 1.0);
    return vec3(dot(n, matrixOf(0) * n), dot(n, matrixOf(1) * n), dot(n, matrixOf(2) * n));
}

vec3 fromPole(float degrees) {
    return vec3(sin(radians(degrees)), 0.0, cos(radians(degrees)));
}
