#version 330 core
#include "blinn_phong.glsl"

in vec4 position;
in vec3 normal;
uniform mat4 modelView;
uniform mat4 projection;
uniform mat3 normalMatrix;
uniform vec4 lightPosition; // in eye space; w = 0 for a directional light
#if GOURAUD
out vec3 color;
#else
out vec3 N, L, E;
#endif

void main() {
#if NEGATED_POSITION
    vec3 P = -(modelView * position).xyz;
#else
    vec3 P = (modelView * position).xyz;
#endif
#if NORMAL_W_ONE
    vec3 n = normalize((modelView * vec4(normal, 1.0)).xyz);
#elif MODEL_VIEW_NORMALS
    vec3 n = normalize(mat3(modelView) * normal);
#else
    vec3 n = normalize(normalMatrix * normal);
#endif
    vec3 l = lightPosition.xyz;
#if IGNORES_W
    l = normalize(l - P);
#else
    l = normalize(lightPosition.w == 0.0 ? l : l - P);
#endif
#if DISTANT_VIEWER
    vec3 e = vec3(0.0, 0.0, 1.0);
#else
    vec3 e = normalize(-P);
#endif

#if GOURAUD
    color = shade(n, l, e);
#else
    N = n;
    L = l;
    E = e;
#endif
    gl_Position = projection * modelView * position;
}
