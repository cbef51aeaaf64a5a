#version 330 core

uniform vec3 ambientProduct;
uniform vec3 diffuseProduct;
uniform vec3 specularProduct;
uniform float shininess;
in vec3 N, L, E;
out vec4 fragColor;

void main() {
    vec3 n = N, l = L, e = E;
    float diffuse = dot(n, l);
    float specular = 0.0;
    fragColor = vec4(ambientProduct + diffuseProduct * diffuse + specularProduct * specular, 1.0);
}
