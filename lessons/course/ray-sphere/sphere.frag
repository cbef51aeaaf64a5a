#version 330 core
#include "ray_camera.glsl"

uniform vec3 center;
uniform float radius;
uniform vec3 lamp;
uniform vec3 sphereColor;
uniform float ambient;
uniform float exponent;
out vec4 fragColor;

// How far along w the ray meets the sphere. Negative for a miss.
float hitSphere(vec3 origin, vec3 w) {
    vec3 C = center - origin;
    float b = dot(w, C);
    float discriminant = b * b - dot(C, C) + radius * radius;
    if (discriminant < 0.0)
        return -1.0;
    float t = b - sqrt(discriminant);
#if !NEAR_ROOT_ONLY
    if (t < 0.0) // the eye is inside
        t = b + sqrt(discriminant);
#endif
    return t;
}

vec3 shade(vec3 p, vec3 n, vec3 w) {
    vec3 l = normalize(lamp - p);
    float NoL = dot(n, l);
    vec3 c = sphereColor * (ambient + max(NoL, 0.0));
#if SHOW >= 3
    vec3 r = 2.0 * NoL * n - l;
#if UNCLAMPED_POW
    float cosine = dot(-w, r);
#else
    float cosine = max(dot(-w, r), 0.0);
#endif
#if UNLIT_SPECULAR
    c += pow(cosine, exponent);
#else
    if (NoL > 0.0)
        c += pow(cosine, exponent);
#endif
#endif
    return c;
}

void main() {
    vec3 origin = rayOrigin();
    vec3 w = rayDirection();
    float t = hitSphere(origin, w);
    if (t <= 0.0)
        discard;
#if SHOW == 0
    vec3 c = sphereColor;
#else
    vec3 p = origin + t * w;
    vec3 n = normalize(p - center);
    if (dot(n, w) > 0.0) // seen from inside
        n = -n;
#if SHOW == 1
    vec3 c = (0.5 + 0.5 * n) * (0.5 + 0.5 * n); // squared, as its root is shown
#else
    vec3 c = shade(p, n, w);
#endif
#endif
#if NO_GAMMA
    fragColor = vec4(c, 1.0);
#else
    fragColor = vec4(sqrt(c), 1.0);
#endif
}
