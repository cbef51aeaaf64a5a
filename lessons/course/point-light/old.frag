#version 110

varying vec3 N, toLight;

void main() {
    vec3 n = normalize(N);
    vec3 l = normalize(toLight);
#if FLOAT_SUFFIX
    float cosine = clamp(dot(n, l), 0.0, 1.f);
#else
    float cosine = clamp(dot(n, l), 0.0, 1.0);
#endif
#if ALPHA_SCALED
    gl_FragColor = gl_Color * cosine;
#else
    gl_FragColor = vec4(gl_Color.rgb * cosine, gl_Color.a);
#endif
}
