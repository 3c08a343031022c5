# A workload for the gate's benchmark: words counted, sorted, joined and rewritten.
my %counts;
my $seed = 1;
for (1 .. 14) {
    my @words = map { $seed = $seed * 48271 % 2147483647; "w" . $seed % 5000 } 1 .. 60000;
    $counts{$_}++ for @words;
    my $text = join " ", sort @words;
    $text =~ s/(\d)(\d)/$2$1/g;
}
