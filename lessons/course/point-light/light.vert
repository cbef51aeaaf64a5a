#version 330 core

in vec4 position;
in vec3 normal;
uniform mat4 view, modelView, projection;
uniform mat3 normalMatrix;
uniform vec4 lightPosition; // in world space
#if PER_VERTEX
out float cosine;
#else
out vec3 N, toLight; // in eye space
#endif

void main() {
    vec4 P = modelView * position;
#if LIGHT_FOLLOWS_MODEL
    vec4 light = modelView * lightPosition;
#else
    vec4 light = view * lightPosition;
#endif
#if PER_VERTEX
    vec3 N, toLight;
#endif
    N = normalMatrix * normal;
#if VEC4_TO_VEC3
    toLight = light - P;
#else
    toLight = (light - P).xyz;
#endif
#if PER_VERTEX
    cosine = clamp(dot(normalize(N), normalize(toLight)), 0.0, 1.0);
#endif
    gl_Position = projection * P;
}
