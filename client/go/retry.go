package isoclass

import (
	"context"
	"math/rand/v2"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

const (
	maxAttempts    = 5
	defaultBackoff = 200 * time.Millisecond
)

// retry restarts a whole call while the server is unavailable or busy, since gRPC's own retry
// replays no more than 256 KiB. If a wait would outlast the deadline, the last failure is returned.
func retry[T any](ctx context.Context, backoff time.Duration, call func() (T, error)) (T, error) {
	var none T
	for attempt := 1; ; attempt++ {
		value, err := call()
		if err == nil {
			return value, nil
		}
		failure := asError(err)
		busy := failure.Code == codes.ResourceExhausted && failure.retryDelay != nil
		if attempt == maxAttempts || !busy && failure.Code != codes.Unavailable {
			return none, failure
		}
		wait := backoff << (attempt - 1)
		if failure.retryDelay != nil {
			wait = max(wait, *failure.retryDelay)
		}
		wait += rand.N(wait/2 + 1)
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= wait {
			return none, failure
		}
		select {
		case <-ctx.Done():
			return none, asError(status.FromContextError(ctx.Err()).Err())
		case <-time.After(wait):
		}
	}
}
