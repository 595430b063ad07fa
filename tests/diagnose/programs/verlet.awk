# Velocity Verlet, as kick, drift and kick, on the scene "spiral". The variable `slip` names a slip to make.
BEGIN {
    h = 0.1; x = 1; y = 0; vx = 0; vy = (slip == "start") ? 0.5 : 1
    for (n = 0; n <= 60; n++) {
        if (slip != "late") printf "t = %.2f  x = %.6f  y = %.6f\n", n * h, x, y
        vx -= h / 2 * x; vy -= h / 2 * y
        x += h * vx; y += h * vy
        kick = (slip == "kick") ? h : h / 2
        vx -= kick * x; vy -= kick * y
        if (slip == "late") printf "t = %.2f  x = %.6f  y = %.6f\n", n * h, x, y
    }
}
