#version 330 core
#include "harmonics.glsl"
#include "harmonics_balls.glsl"
#include "harmonics_display.glsl"
uniform vec3 towardLight, backdrop;
uniform int highestBand;
out vec4 color;

void main() {
    Ball ball = ballInRow(2);
    float mu = dot(ball.n, normalize(towardLight));
    float E = ball.number == 0 ? max(mu, 0.0) : cosineFit(mu, highestBand);
    // Negative light cannot be shown, so it is painted blue.
    vec3 paint = E >= 0.0 ? E * vec3(0.94, 0.8, 0.6) : -E * vec3(0.3, 1.5, 7.0);
    color = vec4(mix(backdrop, display(paint), ball.coverage), 1.0);
}
