package isoclass

import (
	"context"
	"crypto/tls"
	"regexp"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
)

// An Option configures a [Client].
type Option func(*options)

// WithTLS connects by TLS. An empty config trusts the system's authorities.
func WithTLS(config *tls.Config) Option {
	return func(o *options) { o.tls = credentials.NewTLS(config) }
}

// WithToken sends a bearer token with every call. Beyond loopback it needs [WithTLS].
func WithToken(token string) Option { return func(o *options) { o.token = &token } }

// WithBackoff sets the wait before the first retry, which then doubles. The default is 200 ms.
func WithBackoff(first time.Duration) Option { return func(o *options) { o.backoff = max(first, 0) } }

type options struct {
	tls     credentials.TransportCredentials
	token   *string
	backoff time.Duration
}

var (
	loopbackAddress = regexp.MustCompile(`^(localhost|127\.0\.0\.1|\[::1\]):\d+$`)
	visibleASCII    = regexp.MustCompile(`^[!-~]+$`)
)

func (o *options) dialOptions(address string) ([]grpc.DialOption, error) {
	transport := o.tls
	if transport == nil {
		transport = insecure.NewCredentials()
	}
	// An attempt fails at once unless the channel has reconnected, so it must do that sooner.
	reconnect := backoff.DefaultConfig
	reconnect.BaseDelay, reconnect.MaxDelay = 100*time.Millisecond, time.Second
	dial := []grpc.DialOption{
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: 20 * time.Second}),
		grpc.WithTransportCredentials(transport),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 30 * time.Second, Timeout: 20 * time.Second}),
		grpc.WithDisableRetry(),
		grpc.WithDisableServiceConfig(),
		grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"round_robin": {}}]}`),
		grpc.WithReadBufferSize(chunkBytes / 4),
		grpc.WithWriteBufferSize(chunkBytes / 4),
	}
	loopback := loopbackAddress.MatchString(address)
	if loopback {
		dial = append(dial, grpc.WithNoProxy())
	}
	switch {
	case o.token == nil:
		return dial, nil
	case !visibleASCII.MatchString(*o.token):
		return nil, invalid("token", "the token must be visible ASCII, without spaces or line ends")
	case o.tls == nil && !loopback:
		return nil, invalid("token", "a token for %s needs TLS, or it would travel in clear text", address)
	}
	return append(dial, grpc.WithPerRPCCredentials(bearer(*o.token))), nil
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

// RequireTransportSecurity is false to allow loopback. dialOptions refuses the other cases.
func (bearer) RequireTransportSecurity() bool { return false }
