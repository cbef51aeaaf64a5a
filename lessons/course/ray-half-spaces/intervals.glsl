// The top, right, front, bottom, left and back of a unit cube. The four sides lean in by `lean`.
vec4 cubePlane(int k, float lean) {
    vec3 n = vec3(k % 3 == 1, k % 3 == 0, k % 3 == 2) * (k < 3 ? 1.0 : -1.0);
    return vec4(k % 3 == 0 ? n : n + vec3(0.0, lean, 0.0), -0.5);
}

// The direction of the pinned pixel's ray.
vec3 pinnedRay() {
    vec2 onPlane = (2.0 * scene.pin - 1.0) / vec2(scene.projection[0][0], scene.projection[1][1]);
    return normalize(transpose(mat3(scene.view)) * vec3(onPlane, -1.0));
}

float heightAt(vec4 plane, float t) {
    return dot(plane, vec4(scene.eye + t * pinnedRay(), 1.0));
}

// A level line where the ray is inside half-space k, and a gap (NaN) elsewhere.
float bar(int k, int count, float lean, float t) {
    bool isInside = k < count && heightAt(cubePlane(k, lean), t) < 0.0;
    return isInside ? float(k + 1) : intBitsToFloat(0x7fc00000);
}

// A box around the stretch that all the bars share.
float overlap(int count, float lean, float t) {
    for (int k = 0; k < count; ++k)
        if (heightAt(cubePlane(k, lean), t) >= 0.0)
            return 0.0;
    return float(count) + 0.7;
}
