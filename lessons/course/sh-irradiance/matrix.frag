#version 330 core
#include "harmonics_irradiance.glsl"
#include "harmonics_balls.glsl"
#include "harmonics_display.glsl"
uniform vec3 marked, backdrop;
out vec4 color;

void main() {
    Ball ball = ballInRow(1);
    vec3 lit = display(matte(irradiance(ball.n)));
    float ring = smoothstep(0.008, 0.014, abs(distance(ball.n, normalize(marked)) - 0.07));
    color = vec4(mix(backdrop, mix(vec3(1.0), lit, ring), ball.coverage), 1.0);
}
