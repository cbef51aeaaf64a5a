#version 330 core

in vec4 position;
in vec3 normal;
uniform mat4 modelView;
uniform mat4 projection;
uniform mat3 normalMatrix;
uniform vec4 lightPosition; // toward the light, in eye space
out vec3 N, L, E;

void main() {
    vec3 P = (modelView * position).xyz;
    N = normalize(normalMatrix * normal);
    L = normalize(lightPosition.xyz);
    E = normalize(-P);
    gl_Position = projection * vec4(P, 1.0);
}
