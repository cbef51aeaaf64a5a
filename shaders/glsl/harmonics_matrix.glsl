// Ramamoorthi and Hanrahan's M for colour channel k, from the nine coefficients of a probe.
mat4 irradianceMatrix(vec3 L[9], int k) {
    const float c1 = 0.429043, c2 = 0.511664, c3 = 0.743125, c4 = 0.886227, c5 = 0.247708;
    return mat4(c1 * L[8][k],  c1 * L[4][k], c1 * L[7][k], c2 * L[3][k],
                c1 * L[4][k], -c1 * L[8][k], c1 * L[5][k], c2 * L[1][k],
                c1 * L[7][k],  c1 * L[5][k], c3 * L[6][k], c2 * L[2][k],
                c2 * L[3][k],  c2 * L[1][k], c2 * L[2][k], c4 * L[0][k] - c5 * L[6][k]);
}
