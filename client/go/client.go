// Package isoclass is the client of an isoclass server, which rebalances class-imbalanced tables.
package isoclass

import (
	"context"
	"encoding/binary"
	"io"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"

	"isoclass/internal/pb"
)

// A Client is safe for concurrent use. Keep one for many calls: they share its connection.
// Each call ends with its context, and is restarted while the server is unavailable or busy.
type Client struct {
	connection *grpc.ClientConn
	service    pb.IsoclassServiceClient
	backoff    time.Duration
}

// NewClient returns a client for HOST:PORT, or any other gRPC target. It connects on the first call.
func NewClient(address string, opts ...Option) (*Client, error) {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return nil, &Error{Code: codes.Unimplemented, Message: "the client needs a little-endian machine"}
	}
	chosen := options{backoff: defaultBackoff}
	for _, apply := range opts {
		apply(&chosen)
	}
	dial, err := chosen.dialOptions(address)
	if err != nil {
		return nil, err
	}
	connection, err := grpc.NewClient(address, dial...)
	if err != nil {
		return nil, invalid("address", "%v", err)
	}
	return &Client{connection, pb.NewIsoclassServiceClient(connection), chosen.backoff}, nil
}

// Close ends the connection and any calls on it.
func (c *Client) Close() error {
	if err := c.connection.Close(); err != nil {
		return asError(err)
	}
	return nil
}

// Resample returns the whole result, or an error and no part of it. The table must not change
// during the call.
func (c *Client) Resample(ctx context.Context, table Table, job Job) (*Result, error) {
	request, err := newUpload(table, job)
	if err != nil {
		return nil, err
	}
	return retry(ctx, c.backoff, func() (*Result, error) { return c.resampleOnce(ctx, request) })
}

// ListMethods describes every method that the server has.
func (c *Client) ListMethods(ctx context.Context) ([]*Method, error) {
	return retry(ctx, c.backoff, func() ([]*Method, error) {
		response, err := c.service.ListMethods(ctx, &pb.ListMethodsRequest{})
		return response.GetMethods(), err
	})
}

func (c *Client) resampleOnce(ctx context.Context, request *upload) (*Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := c.service.Resample(ctx)
	if err != nil {
		return nil, err
	}
	for message := range request.messages {
		if err := stream.Send(message); err == io.EOF {
			break // The call has ended, and Recv says why.
		} else if err != nil {
			return nil, err
		}
	}
	if err := stream.CloseSend(); err != nil {
		return nil, err
	}
	answer := reply{input: request}
	for {
		response, err := stream.Recv()
		if err == io.EOF {
			return answer.finish()
		}
		if err == nil {
			err = answer.add(response)
		}
		if err != nil {
			return nil, err
		}
	}
}
