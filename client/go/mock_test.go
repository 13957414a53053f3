package isoclass

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	"isoclass/internal/pb"
)

type script = []*pb.ResampleResponse

// A mock reads each upload, then sends what `answer` gives for that attempt, counted from 1.
type mock struct {
	pb.UnimplementedIsoclassServiceServer
	answer func(ctx context.Context, attempt int) (script, error)

	mutex   sync.Mutex
	uploads [][]*pb.ResampleRequest
	tokens  []string
}

func answering(responses script, err error) *mock {
	return &mock{answer: func(context.Context, int) (script, error) { return responses, err }}
}

func (m *mock) Resample(stream pb.IsoclassService_ResampleServer) error {
	var upload []*pb.ResampleRequest
	for {
		message, err := stream.Recv()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		upload = append(upload, message)
	}
	m.mutex.Lock()
	m.uploads = append(m.uploads, upload)
	m.tokens = metadata.ValueFromIncomingContext(stream.Context(), "authorization")
	attempt := len(m.uploads)
	m.mutex.Unlock()
	responses, ending := m.answer(stream.Context(), attempt)
	for _, response := range responses {
		if err := stream.Send(response); err != nil {
			return err
		}
	}
	return ending
}

func (m *mock) ListMethods(context.Context, *pb.ListMethodsRequest) (*pb.ListMethodsResponse, error) {
	return &pb.ListMethodsResponse{Methods: []*Method{{Name: "smote"}}}, nil
}

func (m *mock) serve(t *testing.T, opts ...grpc.ServerOption) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer(opts...)
	pb.RegisterIsoclassServiceServer(server, m)
	go server.Serve(listener)
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

func connect(t *testing.T, address string, opts ...Option) *Client {
	client, err := NewClient(address, append(opts, WithBackoff(time.Millisecond))...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}

// certificate returns one for 127.0.0.1, and the authority that vouches for it.
func certificate() (*tls.Certificate, *x509.CertPool) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	authority := x509.NewCertPool()
	authority.AddCert(server.Certificate())
	return &server.TLS.Certificates[0], authority
}

var (
	smallTable = Table{
		{Name: "n", Values: []int32{10, 20, 30}, Nulls: []bool{false, false, true}},
		{Name: "flag", Values: []bool{true, false, true}},
		{Name: "label", Values: []string{"a", "a", "b"}},
	}
	smallJob = Job{Label: "label"}
)

func int32s(values ...int32) []byte {
	encoded, _ := binary.Append(nil, binary.LittleEndian, values)
	return encoded
}

// goodReply drops row 1 of smallTable and adds a row from row 2: sizes, kept, rows, report.
func goodReply() script {
	chunk := &pb.Chunk{RowCount: 1, Columns: []*pb.ColumnChunk{
		{Values: int32s(0), Validity: []byte{0}}, {Values: []byte{1}}, {Values: int32s(1)},
	}}
	return script{
		{Part: &pb.ResampleResponse_Sizes{Sizes: &pb.Sizes{KeptRows: 2, AddedRows: 1}}},
		{Part: &pb.ResampleResponse_Kept{Kept: &pb.KeptRows{RowCount: 3, Bitmap: []byte{0b101}}}},
		{Part: &pb.ResampleResponse_Rows{Rows: &pb.OutputRows{
			Synthetic: true, Form: &pb.OutputRows_Chunk{Chunk: chunk}, Parents: int32s(2), Partners: int32s(0),
		}}},
		{Part: &pb.ResampleResponse_Report{Report: &Report{Classes: []string{"a", "b"}}}},
	}
}

func busy(delay time.Duration) error {
	detailed, _ := status.New(codes.ResourceExhausted, "busy").WithDetails(
		&errdetails.RetryInfo{RetryDelay: durationpb.New(delay)})
	return detailed.Err()
}

func requireCode(t *testing.T, err error, code codes.Code) *Error {
	t.Helper()
	var failure *Error
	if !errors.As(err, &failure) || failure.Code != code {
		t.Fatalf("got %v, want %v", err, code)
	}
	return failure
}
