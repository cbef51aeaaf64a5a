#version 330 core

in vec4 position;
in vec3 normal;
uniform mat4 modelView;
uniform mat4 projection;
uniform mat4 view;
uniform mat3 normalMatrix;
uniform vec4 worldLight; // w = 0 for a directional light
out vec3 N, L, E;

void main() {
    vec3 P = (modelView * position).xyz;
    N = normalize(normalMatrix * normal);
    L = normalize(worldLight.xyz - P);
    E = normalize(-P);
    gl_Position = projection * vec4(P, 1.0);
}
