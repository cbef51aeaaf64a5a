#version 110

varying vec3 N, toLight;

void main() {
    vec4 P = gl_ModelViewMatrix * gl_Vertex;
    vec4 light = gl_LightSource[0].position; // OpenGL keeps it in eye space
    N = gl_NormalMatrix * gl_Normal;
#if VEC4_TO_VEC3
    toLight = light - P;
#else
    toLight = (light - P).xyz;
#endif
    gl_FrontColor = gl_FrontMaterial.diffuse;
    gl_Position = gl_ProjectionMatrix * P;
}
