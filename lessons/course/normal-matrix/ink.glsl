// Draws a diagram, one pixel at a time: each shape is a distance, negative inside it.

uniform vec2 resolution;

const vec3 GREEN = vec3(0.2, 0.85, 0.45);
const vec3 ORANGE = vec3(1.0, 0.5, 0.15);
const vec3 BLUE = vec3(0.25, 0.65, 1.0);
const float EXTENT = 2.25;

vec3 canvas = vec3(0.08, 0.09, 0.11);

vec2 here() {
    return EXTENT * (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
}

void paint(float d, vec3 color, float opacity) {
    float pixel = 2.0 * EXTENT / resolution.y;
    canvas = mix(canvas, color, opacity * clamp(0.5 - d / pixel, 0.0, 1.0));
}

// This pixel, measured from p along v and to the left of v.
vec2 from(vec2 p, vec2 v) {
    v = normalize(v);
    return (here() - p) * mat2(v, -v.y, v.x);
}

void drawPaper() {
    vec2 toLine = abs(fract(2.0 * here() + 0.5) - 0.5) / 2.0;
    paint(min(toLine.x, toLine.y) - 0.004, vec3(0.15, 0.17, 0.21), 1.0);
    paint(abs(length(here()) - 1.0) - 0.007, vec3(0.4, 0.43, 0.5), 1.0);
}

void drawEllipse(mat2 M) {
    vec2 q = inverse(M) * here();
    float slope = length(q * inverse(M)) / max(length(q), 1e-6);
    float d = (length(q) - 1.0) / max(slope, 1e-6);
    paint(d, vec3(0.5, 0.55, 0.7), 0.25);
    paint(abs(d) - 0.014, vec3(0.9, 0.92, 0.96), 1.0);
}

// Every arrow has the same length: only directions matter here.
void drawArrow(vec2 p, vec2 v, vec3 color) {
    vec2 q = from(p, v);
    float shaft = max(abs(q.y) - 0.022, abs(q.x - 0.3) - 0.3);
    float head = max(0.58 - q.x, dot(vec2(q.x - 0.8, abs(q.y)), vec2(0.35, 0.94)));
    paint(min(shaft, head), color, 1.0);
}

void drawTangent(vec2 p, vec2 t, vec3 color) {
    paint(abs(from(p, t).y) - 0.006, color, 0.55);
    drawArrow(p, t, color);
}

// With an arc for the angle from n to t.
void drawNormal(vec2 p, vec2 n, vec2 t, float radius, vec3 color) {
    float wedge = max(-from(p, n).y, from(p, t).y);
    paint(max(wedge, abs(distance(here(), p) - radius) - 0.012), color, 1.0);
    drawArrow(p, n, color);
}

void drawPoint(vec2 p) {
    paint(distance(here(), p) - 0.05, vec3(1.0), 1.0);
}
