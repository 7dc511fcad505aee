package outbound

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	socks "golang.org/x/net/proxy"

	"example.com/quarters/core/base/settings/netrule"
)

var errNoTunnel = errors.New("the proxy gives no tunnel to there")

// tunnel asks a proxy to connect to the target.
func (d *Dialer) tunnel(ctx context.Context, proxy *Proxy, target netrule.Target) (*net.TCPConn, error) {
	conn, err := d.direct(ctx, proxy.Target, netrule.Local)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	ask := proxy.askByHTTP
	if proxy.SOCKS {
		ask = proxy.askBySOCKS
	}
	if err := ask(conn, target); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (p *Proxy) askByHTTP(conn net.Conn, target netrule.Target) error {
	if _, err := io.WriteString(conn, fmt.Sprintf("CONNECT %s HTTP/1.1\r\nHost: %[1]s\r\n%s\r\n", target, p.loginLine())); err != nil {
		return err
	}
	lines, err := readHead(conn)
	if err != nil {
		return err
	}
	const loginNeeded = "407"
	switch _, status, _ := strings.Cut(lines[0], " "); {
	case strings.HasPrefix(status, "2"):
		return nil
	case strings.HasPrefix(status, loginNeeded):
		return errors.New("the proxy did not take the login")
	}
	return errNoTunnel
}

func (p *Proxy) loginLine() string {
	if p.User == "" && p.Password == "" {
		return ""
	}
	return "Proxy-Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(p.User+":"+p.Password)) + "\r\n"
}

func (p *Proxy) askBySOCKS(conn net.Conn, target netrule.Target) error {
	var login *socks.Auth
	if p.User != "" {
		login = &socks.Auth{User: p.User, Password: p.Password}
	}
	client, err := socks.SOCKS5("tcp", p.String(), login, dialled{conn})
	if err == nil {
		_, err = client.Dial("tcp", target.String())
	}
	return err
}

// dialled gives the SOCKS client the connection that is already made.
type dialled struct{ conn net.Conn }

func (d dialled) Dial(_, _ string) (net.Conn, error) { return d.conn, nil }
