# The node's end of the tunnel: see tunnel.py. It is in Perl because every Debian image has that, and no Python.
use strict;
use IO::Select;
use IO::Socket::INET;
use IO::Socket::UNIX;

my ($folder, $etcd, $metrics) = @ARGV;
$SIG{PIPE} = $SIG{CHLD} = 'IGNORE';
mkdir $folder;
unlink "$folder/egress.sock";
my $listener = IO::Socket::UNIX->new(Local => "$folder/egress.sock", Listen => 64) or die "$folder: $!";
my $watched = IO::Select->new(\*STDIN, $listener);
my ($received, $last_even, %socket_of, %number_of) = ('', 0);

sub put {
    my ($to, $bytes) = @_;
    while (length $bytes) {
        my $sent = syswrite($to, $bytes) or return;
        substr($bytes, 0, $sent, '');
    }
    return 1;
}

sub tell_host { put(\*STDOUT, pack('N N/a*', @_)) }

sub follow {
    my ($number, $socket) = @_;
    ($socket_of{$number}, $number_of{$socket}) = ($socket, $number);
    $watched->add($socket);
}

sub drop {
    my $socket = delete $socket_of{$_[0]} or return;
    delete $number_of{$socket};
    $watched->remove($socket);
    close $socket;
}

# In a process of its own, so that a long `kubectl exec` or `cp` holds nothing else up.
sub join_directly {
    my ($near, $target) = @_;
    return if fork;
    close $_ for $watched->handles, \*STDOUT;
    my $far = IO::Socket::INET->new(PeerAddr => $target, Timeout => 10);
    put($near, $far ? "HTTP/1.1 200 OK\r\n\r\n" : "HTTP/1.1 502 $target does not answer\r\n\r\n");
    exit unless $far;
    ($near, $far) = ($far, $near) if fork;
    while (sysread($near, my $bytes, 65536)) { put($far, $bytes) or last }
    shutdown $far, 1;
    exit;
}

sub take_caller {
    my $caller = $listener->accept or return;
    my $head = '';
    sysread($caller, $head, 4096, length $head) or return until $head =~ /\r\n\r\n/;
    my ($target) = $head =~ /^CONNECT (\S+)/ or return;
    return join_directly($caller, $target) if -e "$folder/has-real-nodes" and $target ne $metrics;
    follow($last_even += 2, $caller);
    tell_host($last_even, $head);
}

sub hear_host {
    sysread(STDIN, $received, 65536, length $received) or exit;
    while (length $received >= 8) {
        my ($number, $length) = unpack 'N N', $received;
        return if length $received < 8 + $length;
        my $bytes = substr(substr($received, 0, 8 + $length, ''), 8);
        if ($length and $number % 2 and not $socket_of{$number}) {
            my $socket = IO::Socket::INET->new($etcd);
            $socket ? follow($number, $socket) : tell_host($number, '');
        }
        if (not $length) { drop($number) } elsif ($socket_of{$number}) { put($socket_of{$number}, $bytes) }
    }
}

tell_host(0, '');
while (1) {
    for my $ready ($watched->can_read) {
        if ($ready == $listener) { take_caller() }
        elsif ($ready == \*STDIN) { hear_host() }
        elsif (my $number = $number_of{$ready}) {
            sysread($ready, my $bytes, 65536);
            tell_host($number, $bytes // '');
            drop($number) unless length $bytes;
        }
    }
}
