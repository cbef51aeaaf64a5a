// For the plots. Angles are from the normal: the eye is at x, and the light at −incidence.

float phongLobe(float x, float incidence, float exponent) {
    return incidence > PI / 2.0 ? 0.0 : pow(max(cos(x - incidence), 0.0), exponent);
}

float blinnLobe(float x, float incidence, float exponent) {
    return incidence > PI / 2.0 ? 0.0 : pow(max(cos((x - incidence) / 2.0), 0.0), exponent);
}

// A line from the centre of a polar plot to its rim. NaN leaves the rest undrawn.
float spoke(float x, float angle) {
    return abs(x - angle) > 0.03 ? intBitsToFloat(0x7fc00000) : step(angle, x);
}

float blendedLength(float t) {
    return length(mix(vec2(1.0, 0.0), vec2(cos(PI / 3.0), sin(PI / 3.0)), t));
}
