#version 330 core
#include "ray_camera.glsl"
// A floor, ray traced and cut out of a solid checkerboard of unit cubes.

uniform float height;
out vec4 fragColor;

const vec3 sky = vec3(0.08, 0.09, 0.11);

void main() {
    vec3 origin = rayOrigin();
    vec3 w = rayDirection();
    float t = (height - origin.y) / w.y;
    vec3 p = origin + t * w; // p.y is the height, give or take the last bit
    vec3 cube = floor(p);
    bool isOdd = mod(cube.x + cube.y + cube.z, 2.0) > 0.5;
    vec3 c = isOdd ? vec3(1.0, 0.8, 0.45) : vec3(0.15, 0.4, 0.6);
    fragColor = vec4(t > 0.0 ? mix(sky, c, exp(-0.004 * t * t)) : sky, 1.0);
}
