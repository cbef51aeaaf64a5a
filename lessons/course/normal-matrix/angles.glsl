// The angle between M t and G n, in degrees, at a place on the unit circle.
float angleToTangent(mat2 M, mat2 G, float place) {
    vec2 n = vec2(cos(radians(place)), sin(radians(place)));
    vec2 t = vec2(-n.y, n.x);
    return degrees(acos(dot(normalize(M * t), normalize(G * n))));
}
