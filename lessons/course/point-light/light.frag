#version 330 core

#if PER_VERTEX
in float cosine;
#elif RENAMED_INPUT
in vec3 N, lightVector;
#else
in vec3 N, toLight;
#endif
uniform vec4 baseColor;
out vec4 fragColor;

void main() {
#if !PER_VERTEX
    vec3 n = normalize(N);
#if RENAMED_INPUT
    vec3 l = normalize(lightVector);
#else
    vec3 l = normalize(toLight);
#endif
    float cosine = clamp(dot(n, l), 0.0, 1.0);
#endif
#if ALPHA_SCALED
    fragColor = baseColor * cosine;
#else
    fragColor = vec4(baseColor.rgb * cosine, baseColor.a);
#endif
}
