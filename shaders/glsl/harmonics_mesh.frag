#version 330 core
#include "harmonics_irradiance.glsl"
#include "harmonics_display.glsl"
uniform vec3 albedo;
in vec3 worldNormal;
out vec4 color;

void main() {
    vec3 E = irradiance(normalize(worldNormal));
    color = vec4(display(albedo * matte(E)), 1.0);
}
