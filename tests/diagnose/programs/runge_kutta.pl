# The classical Runge-Kutta method on the scene "probe". The argument names a slip to make.
use strict;
use warnings;

my $slip = $ARGV[0] // '';
my ($c, $k, $A, $h) = ($slip eq 'sign' ? -0.4 : 0.4, 1.5, 0.9, 0.25);

sub f {
    my ($t, $p, $q, $vp, $vq) = @_;
    $t = 0 if $slip eq 'clock';
    return ($vp, $vq, -sin($p) - $c * $vp + $k * ($q - $p) + $A * cos(1.7 * $t), -sin($q) - $c * $vq + $k * ($p - $q));
}

my @u = (1.2, -0.7, 0.3, 0.6);
sub along { my ($length, @slope) = @_; return map { $u[$_] + $length * $slope[$_] } 0 .. 3; }

print "time,p,q,vp,vq\n";
for my $n (0 .. 40) {
    my $t = $n * $h;
    print join(',', $t, @u), "\n";
    my @k1 = f($t, @u);
    my @k2 = f($t + $h / 2, along($h / 2, @k1));
    my @k3 = f($t + $h / 2, along($h / 2, $slip eq 'k1' ? @k1 : @k2));
    my @k4 = f($t + $h, along($h, @k3));
    my $twice = $slip eq 'weights' ? 1 : 2;
    @u = along($h / 6, map { $k1[$_] + $twice * $k2[$_] + $twice * $k3[$_] + $k4[$_] } 0 .. 3);
}
