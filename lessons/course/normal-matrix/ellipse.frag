#version 330 core
// The unit circle under M, with the tangent and the normal at one point of it.
#include "ink.glsl"

uniform mat2 M;
uniform float place; // degrees round the circle
out vec4 fragColor;

void main() {
    vec2 n = vec2(cos(radians(place)), sin(radians(place)));
    vec2 t = vec2(-n.y, n.x);
    vec2 p = M * n; // on the unit circle, the point is its own normal

    drawPaper();
    drawEllipse(M);

    vec2 tangent = M * t;
    drawTangent(p, tangent, GREEN);

    vec2 carried = M * n;
    drawNormal(p, carried, tangent, 0.3, ORANGE);
#if INVERSE_TRANSPOSE
    vec2 normal = transpose(inverse(M)) * n;
    drawNormal(p, normal, tangent, 0.2, BLUE);
#endif

    drawPoint(p);
    fragColor = vec4(canvas, 1.0);
}
