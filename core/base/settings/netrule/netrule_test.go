package netrule_test

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/fault"
)

func TestARuleHasOneSpelling(t *testing.T) {
	for text, want := range map[string]netrule.Rule{
		"example.com": "example.com", " Example.COM. ": "example.com", "*.Example.com": "*.example.com", "my_db": "my_db",
		"example.com:22": "example.com:22", "example.com.:022": "example.com:22", "*.example.com:8443": "*.example.com:8443",
		"10.0.0.5:5432": "10.0.0.5:5432", "10.0.0.5": "10.0.0.5", "[::ffff:10.0.0.5]:1": "10.0.0.5:1",
		"2001:DB8:0::1": "2001:db8::1", "[2001:db8::1]": "2001:db8::1", "[2001:db8::1]:22": "[2001:db8::1]:22",
		"LOCALHOST:5432": "localhost:5432", "127.0.0.1:5432": "localhost:5432", "[::1]:5432": "localhost:5432",
		"app.localhost:80": "localhost:80", "127.0.0.2:80": "127.0.0.2:80",
		"*": "*", "*:22": "*:22", "@Agent": "@agent", "@packages": "@packages", "None": "none",
	} {
		if got, err := netrule.Parse(text); got != want || err != nil {
			t.Errorf("%q is %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestWhatIsNoRule(t *testing.T) {
	for text, want := range map[string]string{
		"": "empty", ".": "empty", ".example.com": "empty", "a..b": "empty", "example.com..": "empty", "*.": "empty",
		strings.Repeat("a", 64) + ".com": "too long", strings.Repeat("a.", 127) + "com": "too long",
		"example.com:": "a port is", "example.com:0": "a port is", "example.com:65536": "a port is", "example.com:*": "a port is",
		"example.com:80-90": "a port is", "example.com:+80": "a port is",
		"*example.com": "cannot hold '*'", "a.*.com": "cannot hold '*'", "example.com\x00.evil.test": `cannot hold '\x00'`,
		"10.0.0.0/8": "cannot hold '/'", "@agents": "cannot hold '@'", "fe80::1%eth0": "cannot hold ':'",
		"bücher.example": "xn--", "\u212aernel.org": "xn--",
		"2130706433": "whole address", "127.1": "whole address", "0x7f000001": "whole address", "010.0.0.1": "whole address",
		"localhost": "with its port", "127.0.0.1": "with its port", "*.localhost:80": "with its port",
		"*.10.0.0.1": "no names below", "0.0.0.0:80": "no host has", "[::]:80": "no host has", "224.0.0.251:5353": "no host has",
		"https://Example.com/a": "only its host: example.com", "http://localhost:3000": "only its host: localhost:3000",
		"a.com,b.com": "by itself",
	} {
		_, err := netrule.Parse(text)
		if !fault.Is(err, fault.InvalidInput) || !strings.Contains(err.Error()+fault.Of(err).Hint, want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func grantsOf(t *testing.T, rules string) netrule.Grants {
	t.Helper()
	parsed, err := netrule.ParseAll(strings.Fields(rules))
	if err != nil {
		t.Fatal(err)
	}
	meanings := netrule.Meanings{netrule.Packages: {netrule.Builtin("pypi.org"), netrule.Builtin("*.crates.io")}}
	return meanings.Expand(netrule.Set(parsed))
}

func TestWhatRulesAllow(t *testing.T) {
	const no, public, private, local = netrule.Nowhere, netrule.Public, netrule.Private, netrule.Local
	for rules, targets := range map[string]map[string]netrule.Reach{
		"":       {"example.com:443": no, "localhost:80": no, "192.0.2.1:80": no},
		"* none": {"example.com:443": no},
		"example.com": {
			"example.com:80": private, "EXAMPLE.com.:443": private, "example.com:22": no,
			"notexample.com:443": no, "www.example.com:443": no, "example.com.evil.test:443": no,
		},
		"*.example.com":               {"a.example.com:443": public, "a.b.example.com:80": public, "example.com:443": no, "notexample.com:443": no},
		"*.example.com a.example.com": {"a.example.com:443": private, "b.example.com:443": public},
		"example.com:22":              {"example.com:22": private, "example.com:443": no},
		"10.0.0.5:5432":               {"10.0.0.5:5432": local, "10.0.0.5:80": no, "10.0.0.6:5432": no},
		"localhost:5432": {
			"127.0.0.1:5432": local, "[::1]:5432": local, "localhost:5433": no, "127.0.0.2:5432": no, "example.com:5432": no,
		},
		"*": {
			"example.com:443": public, "192.0.2.1:80": public, "[2001:db8::1]:443": public, "example.com:22": no,
			"localhost:80": no, "a.localhost:80": no, "127.0.0.2:80": no, "10.0.0.5:80": no, "169.254.1.1:80": no, "intranet:80": no,
		},
		"@packages": {"pypi.org:443": public, "static.crates.io:443": public, "pypi.org:22": no},
		"@agent":    {"pypi.org:443": no},
	} {
		grants := grantsOf(t, rules)
		for text, want := range targets {
			target, ok := netrule.TargetOf(&url.URL{Host: text})
			if got := grants.Reach(target); !ok || got != want {
				t.Errorf("under %q, %s has the reach %d, want %d", rules, text, got, want)
			}
			if want != no && !slices.Contains(grants.Ports(target.Host), target.Port) {
				t.Errorf("under %q, the ports of %s are %v", rules, text, grants.Ports(target.Host))
			}
		}
	}
}

func TestWhatAnAddressNeeds(t *testing.T) {
	for want, addresses := range map[netrule.Reach]string{
		netrule.Public:  "192.0.2.1 198.51.100.1 203.0.113.1 2001:db8::1 198.18.0.1 172.32.0.1 100.128.0.1 64:ff9b::c000:201",
		netrule.Private: "10.1.2.3 172.31.0.1 192.168.1.1 100.64.0.1 fd12::1 fec0::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::7f00:1",
		netrule.Local:   "127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1 169.254.1.1 fe80::1%eth0 64:ff9b::7f00:1 fd00:ec2::1",
		netrule.Never:   "0.0.0.0 0.1.2.3 :: ::ffff:0.0.0.0 224.0.0.1 255.255.255.255 ff02::1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if got := netrule.Needs(netip.MustParseAddr(address)); got != want {
				t.Errorf("%s needs %d, want %d", address, got, want)
			}
		}
	}
}

func FuzzRule(f *testing.F) {
	for _, seed := range []string{"example.com", "*.a.b.:22", "[::1]:80", "*", "@agent", "https://a/b", "10.0.0.5", "a\x00b", "0x1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rule, err := netrule.Parse(text)
		if err != nil {
			return
		}
		if again, err := netrule.Parse(string(rule)); again != rule {
			t.Fatalf("%q is read as %q, and that as %q, %v", text, rule, again, err)
		}
		for _, grant := range (netrule.Meanings{}).Expand([]netrule.Rule{rule}) {
			target := netrule.Target{Host: grant.Host, Port: grant.Ports()[0]}
			if allowed := (netrule.Grants{grant}).Reach(target) != netrule.Nowhere; allowed == grant.Below {
				t.Errorf("%q allows %s: %t", rule, target, allowed)
			}
			if grant.Below && grant.Reach != netrule.Public {
				t.Errorf("the wildcard %q has the reach %d", rule, grant.Reach)
			}
		}
	})
}
