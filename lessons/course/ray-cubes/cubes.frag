#version 330 core
#include "ray_camera.glsl"

const int CUBES = 20;
uniform vec4 cubes[CUBES]; // centre and half-size
uniform vec3 cubeAmbient[CUBES];
uniform vec3 cubeDiffuse[CUBES];
uniform vec3 cubeSpecular[CUBES];
uniform vec3 towardLight[2];
uniform vec3 lightColor[2];
uniform float exponent;
uniform float reflectivity;
uniform vec3 background;
out vec4 fragColor;

const float MISS = 1000.0;

// Narrows [t0, t1] to the part of the ray between two opposite faces. False if nothing is left.
bool clipToSlab(vec3 axis, vec4 cube, vec3 origin, vec3 w, inout float t0, inout float t1,
                inout vec3 n) {
    float offset = dot(axis, cube.xyz - origin);
    float speed = dot(axis, w);
    if (speed != 0.0) {
        float pace = 1.0 / speed; // the same for every cube
        float entry = offset * pace - cube.w * abs(pace);
        float exit = offset * pace + cube.w * abs(pace);
        if (entry > t0) {
            t0 = entry;
            n = -sign(speed) * axis;
        }
        t1 = min(t1, exit);
    }
#if !PARALLEL_RAY
    else if (abs(offset) > cube.w) // parallel to both faces, and outside one
        t1 = -MISS;
#endif
    return t1 > max(t0, 0.0);
}

// A cube is where six half-spaces overlap, two on each axis. The ray is inside from its last entry
// t0 to its first exit t1.
float hitCube(vec4 cube, vec3 origin, vec3 w, out vec3 n) {
    float t0 = -MISS;
    float t1 = MISS;
    n = vec3(0.0);
    if (!clipToSlab(vec3(1, 0, 0), cube, origin, w, t0, t1, n) ||
        !clipToSlab(vec3(0, 1, 0), cube, origin, w, t0, t1, n) ||
        !clipToSlab(vec3(0, 0, 1), cube, origin, w, t0, t1, n))
        return MISS;
#if COUNT_EXITS
    return t0 > 0.0 ? t0 : t1; // from inside, the way out
#else
    return t0 > 0.0 ? t0 : MISS;
#endif
}

struct Hit {
    int cube; // −1 for a miss
    float t;
    vec3 n;
};

Hit nearestHit(vec3 origin, vec3 w) {
    Hit nearest = Hit(-1, MISS, vec3(0.0));
    for (int k = 0; k < CUBES; ++k) {
        vec3 n;
        float t = hitCube(cubes[k], origin, w, n);
        if (t < nearest.t)
            nearest = Hit(k, t, n);
    }
    return nearest;
}

bool inShadow(vec3 p, vec3 l) {
#if NO_OFFSET
    vec3 start = p;
#else
    vec3 start = p + 0.001 * l;
#endif
    vec3 n;
    for (int k = 0; k < CUBES; ++k)
        if (hitCube(cubes[k], start, l, n) < MISS)
            return true;
    return false;
}

vec3 phong(Hit hit, vec3 w, vec3 l, vec3 r, float diffuseShare) {
    return diffuseShare * cubeDiffuse[hit.cube] * max(dot(hit.n, l), 0.0)
         + cubeSpecular[hit.cube] * pow(max(dot(-w, r), 0.0), exponent);
}

// One bounce: half the diffuse light, no shadows, and no further bounce.
vec3 bounce(vec3 p, vec3 w) {
    Hit hit = nearestHit(p + 0.001 * w, w);
    if (hit.cube < 0)
        return vec3(0.0);
    vec3 c = cubeAmbient[hit.cube];
    for (int j = 0; j < LIGHTS; ++j) {
        vec3 l = normalize(towardLight[j]);
#if REFLECT_FACTOR
        vec3 r = 8.0 * dot(hit.n, l) * hit.n - l;
#else
        vec3 r = 2.0 * dot(hit.n, l) * hit.n - l;
#endif
        c += lightColor[j] * phong(hit, w, l, r, 0.5);
    }
    return c;
}

void main() {
    vec3 origin = rayOrigin();
    vec3 w = rayDirection();
    Hit hit = nearestHit(origin, w);
    vec3 c = background;
    if (hit.cube >= 0) {
        vec3 p = origin + hit.t * w;
        vec3 n = hit.n;
        c = cubeAmbient[hit.cube];
        for (int j = 0; j < LIGHTS; ++j) {
            vec3 l = normalize(towardLight[j]);
#if SHADOWS
            if (inShadow(p, l))
                continue;
#endif
            c += lightColor[j] * phong(hit, w, l, reflect(-l, n), 1.0);
        }
#if BOUNCE
        c += reflectivity * bounce(p, reflect(w, n));
#endif
    }
    fragColor = vec4(sqrt(c), 1.0);
}
