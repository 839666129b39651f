// The usual numbers. Leave this file out if a pasted source brings its own.

// Half a turn, in radians.
const PI = 3.141592653589793;
// A whole turn, in radians.
const TAU = 6.283185307179586;
// The golden ratio.
const PHI = 1.618033988749895;
