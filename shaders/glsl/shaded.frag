#version 330 core
#include "blinn_phong.glsl"

#if GOURAUD
in vec3 color;
#else
in vec3 N, L, E;
#endif
out vec4 fragColor;

void main() {
#if NO_RENORMALIZE
    vec3 color = shade(N, L, E);
#elif !GOURAUD
    vec3 color = shade(normalize(N), normalize(L), normalize(E));
#endif
    fragColor = vec4(color, 1.0);
}
