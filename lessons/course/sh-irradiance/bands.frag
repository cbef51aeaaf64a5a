#version 330 core
#include "harmonics.glsl"
#include "harmonics_balls.glsl"
#include "harmonics_display.glsl"
uniform vec3 L[9];
uniform vec3 backdrop;
out vec4 color;

void main() {
    Ball ball = ballInRow(3);
    vec3 E = vec3(0.0);
    for (int i = 0; i < 9; ++i)
        if (band(i) <= ball.number)
            E += A[band(i)] * L[i] * Y(i, ball.n);
    color = vec4(mix(backdrop, display(matte(E)), ball.coverage), 1.0);
}
