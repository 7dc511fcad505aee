package gateway

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"example.com/quarters/core/base/settings/netrule"
	"example.com/quarters/core/space/spacetest"
)

var must = spacetest.Must

func query(t testing.TB, name string, kind dnsmessage.Type) []byte {
	t.Helper()
	message := dnsmessage.Message{Questions: []dnsmessage.Question{{Name: dnsmessage.MustNewName(name), Type: kind, Class: dnsmessage.ClassINET}}}
	packed, err := message.Pack()
	must(t, err)
	return packed
}

// tape is a connection that reads from one buffer and writes to another.
type tape struct {
	net.Conn
	in  io.Reader
	out bytes.Buffer
}

func (t *tape) Read(p []byte) (int, error)  { return t.in.Read(p) }
func (t *tape) Write(p []byte) (int, error) { return t.out.Write(p) }

// helloFor returns a real client's hello, without the header of its record.
func helloFor(t testing.TB, name string) []byte {
	t.Helper()
	conn := &tape{in: bytes.NewReader(nil)}
	if err := tls.Client(conn, &tls.Config{ServerName: name, InsecureSkipVerify: true}).Handshake(); !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	return conn.out.Bytes()[5:]
}

func inRecords(message []byte, size int) (records []byte) {
	for fragment := range slices.Chunk(message, size) {
		records = append(append(records, handshakeRecord, 3, 1, byte(len(fragment)>>8), byte(len(fragment))), fragment...)
	}
	return records
}

func vector(lengthSize int, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	length := []byte{byte(len(body) >> 16), byte(len(body) >> 8), byte(len(body))}
	return append(length[3-lengthSize:], body...)
}

func TestOnlyAHelloWithOnePlainNameIsRead(t *testing.T) {
	name := func(text string) []byte { return append([]byte{0}, vector(2, []byte(text))...) }
	extension := func(names ...[]byte) []byte { return append([]byte{0, 0}, vector(2, vector(2, names...))...) }
	hello := func(rest ...[]byte) []byte {
		return append([]byte{clientHello}, vector(3, make([]byte, 34), vector(1), vector(2), vector(1), slices.Concat(rest...))...)
	}
	good := hello(vector(2, extension(name("a.test"))))
	const refused = "refused"
	for what, c := range map[string]struct {
		message []byte
		want    string
	}{
		"one name":           {good, "a.test"},
		"no extensions":      {hello(), ""},
		"a real one":         {helloFor(t, "Example.com"), "example.com"},
		"two names":          {hello(vector(2, extension(name("a.test"), name("b.test")))), refused},
		"two extensions":     {hello(vector(2, extension(name("a.test")), extension(name("b.test")))), refused},
		"a NUL":              {hello(vector(2, extension(name("b.test\x00.a.test")))), refused},
		"an empty name":      {hello(vector(2, extension(name("")))), refused},
		"more after its end": {hello(vector(2), extension(name("b.test"))), refused},
		"a second hello":     {slices.Concat(good, good), refused},
		"another message":    {append([]byte{2}, good[1:]...), refused},
		"a huge one":         {[]byte{clientHello, 0xff, 0, 0}, refused},
	} {
		got, err := serverName(bytes.NewReader(inRecords(c.message, 1<<14)))
		if errors.Is(err, errBadHello) {
			got = refused
		}
		if string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", what, got, err, c.want)
		}
	}
}

// FuzzHello sets the reader beside a real server's. A hello that passes must have the same name for both.
func FuzzHello(f *testing.F) {
	f.Add(inRecords(helloFor(f, "example.com"), 1<<14))
	f.Add(inRecords(helloFor(f, ""), 100))
	f.Fuzz(func(t *testing.T, data []byte) {
		name, err := serverName(bytes.NewReader(data))
		if err != nil {
			return
		}
		config := &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			if theirs, _ := netrule.ParseHost(hello.ServerName); hello.ServerName != "" && theirs != name {
				t.Errorf("the gateway reads %q, and a server %q", name, hello.ServerName)
			}
			return nil, io.EOF
		}}
		_ = tls.Server(&tape{in: bytes.NewReader(data)}, config).Handshake() // it is made to fail
	})
}

func TestOnlyAddressesAreAnswered(t *testing.T) {
	for kind, want := range map[dnsmessage.Type]int{dnsmessage.TypeA: 1, dnsmessage.TypeAAAA: 1, dnsmessage.TypeTXT: 0, dnsmessage.TypeALL: 0} {
		var message dnsmessage.Message
		must(t, message.Unpack(reply(query(t, "app.localhost.", kind), netrule.Host.Addresses)))
		if len(message.Answers) != want || message.RCode != dnsmessage.RCodeSuccess {
			t.Errorf("%v: got %v", kind, message.GoString())
		}
	}
}

func FuzzLookUp(f *testing.F) {
	for _, name := range []string{"example.com.", "A.b.", ".", "a\x00b.", "1.2.3.4."} {
		f.Add(query(f, name, dnsmessage.TypeA))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		packed := reply(data, func(name netrule.Host) []netip.Addr {
			if again, err := netrule.ParseHost(string(name)); again != name {
				t.Errorf("%q is read again as %q, %v", name, again, err)
			}
			return netrule.Localhost.Addresses()
		})
		var message dnsmessage.Message
		if packed != nil && (message.Unpack(packed) != nil || !message.Response || !bytes.Equal(packed[:2], data[:2])) {
			t.Errorf("the reply is %q", packed)
		}
	})
}
