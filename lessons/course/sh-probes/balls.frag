#version 330 core
#include "harmonics_irradiance.glsl"
#include "harmonics_balls.glsl"
#include "harmonics_display.glsl"
#include "panorama.glsl"
uniform sampler2D probe;
out vec4 color;

void main() {
    vec2 p = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
    vec3 behind = 0.3 * lookToward(probe, vec3(p, -2.0) * mat3(view)); // dimmed

    Ball ball = ballInRow(2);
    vec3 forward = vec3(0.0, 0.0, -1.0) * mat3(view);
    vec3 mirror = lookToward(probe, reflect(forward, ball.n));
    vec3 radiance = ball.number == 0 ? 0.8 * mirror : 0.8 * matte(irradiance(ball.n));
    color = vec4(mix(display(behind), display(radiance), ball.coverage), 1.0);
}
